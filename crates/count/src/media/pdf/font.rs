//! What a font's codes stand for, and how wide they are.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Encoding, Object};

/// In thousandths of an em, for the standard fonts, which state no widths.
const USUAL_WIDTH: f32 = 550.0;

#[derive(Default)]
pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    two_byte: bool,
    /// By the first code of a run of equally wide glyphs: its last code, and the width.
    widths: BTreeMap<u32, (u32, f32)>,
    default_width: Option<f32>,
}

impl<'a> Font<'a> {
    pub(super) fn new(
        document: &'a Document,
        font: &'a Dictionary,
        encoding: Option<Encoding<'a>>,
    ) -> Self {
        let list = |object: &'a Object| document.dereference(object).ok()?.1.as_array().ok();
        let field = |of: &'a Dictionary, key: &[u8]| of.get_deref(key, document).ok();
        let mut this = Self { encoding, ..Self::default() };
        let descendant = field(font, b"DescendantFonts").and_then(list).and_then(|it| it.first());
        if let Some(Ok((_, Object::Dictionary(font)))) =
            descendant.map(|it| document.dereference(it))
        {
            this.two_byte = true;
            this.default_width = Some(field(font, b"DW").map_or(1000.0, number));
            let mut entries = field(font, b"W").and_then(list).into_iter().flatten();
            while let (Some(first), Some(next)) = (entries.next(), entries.next()) {
                if let Some(widths) = list(next) {
                    this.insert(first, widths);
                } else if let Some(width) = entries.next() {
                    this.widths.insert(number(first) as u32, (number(next) as u32, number(width)));
                }
            }
        } else if let (Some(first), Some(widths), None) =
            // A font that has its own matrix does not measure in thousandths.
            (
                field(font, b"FirstChar"),
                field(font, b"Widths").and_then(list),
                field(font, b"FontMatrix"),
            )
        {
            this.insert(first, widths);
        }
        this
    }

    /// Without a usable encoding, a character for each code keeps the length right.
    pub(super) fn text(&self, codes: &[u8]) -> String {
        let text = self.encoding.as_ref().and_then(|it| it.bytes_to_string(codes).ok());
        text.unwrap_or_else(|| String::from_utf8_lossy(codes).into_owned())
    }

    /// In ems.
    pub(super) fn width(&self, codes: &[u8]) -> f32 {
        let width = |code: &[u8]| {
            let code = code.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
            let run = self.widths.range(..=code).next_back().filter(|(_, run)| code <= run.0);
            run.map(|(_, run)| run.1).or(self.default_width).unwrap_or(USUAL_WIDTH)
        };
        codes.chunks(1 + usize::from(self.two_byte)).map(width).sum::<f32>() / 1000.0
    }

    /// How many entries its table of widths has.
    pub(super) fn entries(&self) -> usize {
        self.widths.len()
    }

    fn insert(&mut self, first: &Object, widths: &[Object]) {
        let codes = number(first) as u32..=u16::MAX.into();
        self.widths.extend(codes.zip(widths).map(|(code, width)| (code, (code, number(width)))));
    }
}

pub(super) fn number(object: &Object) -> f32 {
    object.as_float().unwrap_or_default()
}
