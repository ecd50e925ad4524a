//! Shortens one tool result or drops one image, and leaves a marker that says so.

use serde_json::Value;
use willfit_core::{Content, MediaKind, Part};

const IMAGE_MARKER: &str = "[... image clipped ...]";
/// A cut of fewer bytes would save little more than its marker takes.
const LEAST_CUT: usize = 80;
/// A list or an object with no more entries than this is a record, whose entries all stay.
const RECORD: usize = 16;

/// The bytes of the longest text or JSON value in `part` that can be shortened.
pub(super) fn length(part: &Part) -> usize {
    let own = |part: &Part| match &part.content {
        Content::Text(text) => text.len(),
        Content::Json(value) => value.to_string().len(),
        _ => 0,
    };
    match &part.content {
        Content::ToolResult(result) => result.parts.iter().map(own).max().unwrap_or(0),
        Content::Other { kind, value } if is_command_output(kind) => {
            value["output"].to_string().len()
        }
        _ => 0,
    }
}

/// How many images `part` has that can be dropped.
pub(super) fn images(part: &Part) -> usize {
    // Gemini's JSON response may refer to an image by its name.
    let has_json = part.with_nested().any(|it| matches!(it.content, Content::Json(_)));
    let is_free = |it: &&Part| match &it.content {
        Content::Media(media) => {
            media.kind == MediaKind::Image && !(has_json && media.name.is_some())
        }
        _ => false,
    };
    part.with_nested().filter(is_free).count()
}

/// `part` without its images, and with about `keep` bytes of each text.
pub(super) fn shortened(part: &Part, keep: usize) -> Part {
    let marker =
        |image: &Part| Part::from(Content::Text(IMAGE_MARKER.into())).with_cache(image.cache);
    let is_image =
        |it: &Part| matches!(&it.content, Content::Media(it) if it.kind == MediaKind::Image);
    let drops_images = images(part) == part.with_nested().filter(|it| is_image(it)).count();
    if is_image(part) {
        return marker(part);
    }
    let mut short = part.clone();
    match &mut short.content {
        Content::ToolResult(result) => {
            for inner in &mut result.parts {
                if drops_images && is_image(inner) {
                    *inner = marker(inner);
                    continue;
                }
                match &mut inner.content {
                    Content::Text(text) => shorten_text(text, keep),
                    Content::Json(value) => shorten_json(value, keep),
                    _ => {}
                }
            }
            // Beside such a response there is no place for a text.
            if let [Part { content: Content::Json(value), .. }, rest @ ..] = &mut result.parts[..]
                && let Value::Object(fields) = &mut **value
                && rest.iter().any(|it| it.as_text() == Some(IMAGE_MARKER))
            {
                fields.entry("clipped").or_insert(IMAGE_MARKER.into());
                result.parts.retain(|it| it.as_text() != Some(IMAGE_MARKER));
            }
        }
        Content::Other { value, .. } => match value.get_mut("output") {
            Some(Value::Array(runs)) => runs.iter_mut().for_each(|run| shorten_json(run, keep)),
            output => output.into_iter().for_each(|it| shorten_json(it, keep)),
        },
        _ => {}
    }
    short
}

/// The items in which Responses takes the output of a command that the caller ran.
fn is_command_output(kind: &str) -> bool {
    matches!(kind, "shell_call_output" | "local_shell_call_output" | "apply_patch_call_output")
}

/// Keeps the head and the tail, in whole lines where that costs little.
fn shorten_text(text: &mut String, keep: usize) {
    if text.len() < keep.saturating_add(LEAST_CUT) {
        return;
    }
    let (half, slack) = (keep / 2, (keep / 16).min(200));
    let (head, tail) = (text.floor_char_boundary(half), text.ceil_char_boundary(text.len() - half));
    let head = text[..head].rfind('\n').filter(|at| head - at <= slack).unwrap_or(head);
    let tail = text[tail..].find('\n').filter(|&at| at < slack).map_or(tail, |at| tail + at + 1);
    let marker = format!("\n[... {} characters clipped ...]\n", characters(&text[head..tail]));
    *text = [&text[..head], &marker, &text[tail..]].concat();
}

/// The characters that `cut` stands for, with those that an earlier marker in it tells of.
fn characters(cut: &str) -> usize {
    let earlier = cut.split_once(" characters clipped ...]\n").and_then(|(before, after)| {
        let (before, number) = before.rsplit_once("\n[... ")?;
        number.parse::<usize>().ok()?.checked_add(before.chars().count() + after.chars().count())
    });
    earlier.unwrap_or_else(|| cut.chars().count())
}

/// Keeps the shape of `value`: long strings are cut, and long lists lose their middle.
fn shorten_json(value: &mut Value, keep: usize) {
    let marker = |gone: usize| Value::from(format!("[... {gone} entries clipped ...]"));
    match value {
        Value::String(text) => shorten_text(text, keep),
        Value::Array(items) => {
            items.iter_mut().for_each(|item| shorten_json(item, keep));
            if let Some(gone) = middle(items.iter().map(|it| it.to_string().len()), keep) {
                items.splice(gone.clone(), [marker(gone.len())]);
            }
        }
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| shorten_json(field, keep));
            let sizes = fields.iter().map(|(name, it)| name.len() + it.to_string().len());
            if let Some(gone) = middle(sizes, keep) {
                let mut entries: Vec<_> = std::mem::take(fields).into_iter().collect();
                entries.splice(gone.clone(), [("...".to_owned(), marker(gone.len()))]);
                fields.extend(entries);
            }
        }
        _ => {}
    }
}

/// The entries, of these `sizes`, between a head and a tail of half of `keep` each. The first and
/// the last always stay.
fn middle(
    sizes: impl ExactSizeIterator<Item = usize>,
    keep: usize,
) -> Option<std::ops::Range<usize>> {
    let sizes: Vec<_> = Some(sizes).filter(|it| it.len() > RECORD)?.collect();
    let fitting = |sizes: &mut dyn Iterator<Item = &usize>| {
        let sums = sizes.scan(0, |sum, size| {
            *sum += size + 1;
            Some(*sum)
        });
        sums.take_while(|&sum| sum <= keep / 2).count().max(1)
    };
    let gone = fitting(&mut sizes.iter())..sizes.len() - fitting(&mut sizes.iter().rev());
    (sizes.get(gone.clone())?.iter().sum::<usize>() >= LEAST_CUT).then_some(gone)
}
