//! Server-sent events as they were saved, where the data of each event is one line.

use serde_json::Value;
use willfit_wire::SavedStream;

/// One line of such a stream.
pub(crate) enum Sse<'a> {
    Data(&'a str),
    /// OpenAI's mark for the end.
    Done,
    /// An event's name or id, or a comment.
    Other,
}

/// `None` if `line` is no part of such a stream.
pub(crate) fn read(line: &str) -> Option<Sse<'_>> {
    let (field, value) = line.trim().split_once(':')?;
    match (field, value.trim()) {
        ("data", "[DONE]") => Some(Sse::Done),
        // With carriage returns alone for line ends, a whole stream would pass for one name.
        ("" | "event" | "id" | "retry", value) if !value.contains('\r') => Some(Sse::Other),
        ("data", "") => Some(Sse::Other),
        ("data", data) => Some(Sse::Data(data)),
        _ => None,
    }
}

/// The usage and the ids in the text of one saved stream, as a reply; `None` if it has no event.
pub(crate) fn reply(text: &str) -> Option<Value> {
    let data = text.lines().filter_map(|line| match read(line)? {
        Sse::Data(data) => serde_json::from_str(data).ok(),
        _ => None,
    });
    reply_of_events(data)
}

/// As [`reply`], from events that are parsed already.
pub(crate) fn reply_of_events(events: impl IntoIterator<Item = Value>) -> Option<Value> {
    let mut stream = SavedStream::default();
    events.into_iter().for_each(|event| drop(stream.push(event)));
    stream.finish()
}
