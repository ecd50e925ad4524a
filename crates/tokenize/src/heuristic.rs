use willfit_core::Span;

/// A range that holds the tokens of `text` in any vocabulary.
pub fn estimate(text: &str) -> Span {
    let bytes = text.len() as u64;
    Span::new(bytes.min(1), bytes.div_ceil(4), bytes)
}
