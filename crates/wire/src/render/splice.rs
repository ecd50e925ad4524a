//! Puts a request's present messages into the text of the body that it was read from.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::{Value, value::RawValue};
use willfit_core::{Message, Result, Role};

use super::{Job, edit::shell};
use crate::{
    json::{span, spells},
    layout::{Layout, SystemHolds},
};

/// The messages that go in the top-level system text, and those that go in the list. `read` are
/// the messages that the body had.
pub(super) fn split<'a>(
    layout: &Layout,
    messages: &'a [Message],
    read: &[Message],
) -> (Vec<&'a Message>, Vec<&'a Message>) {
    let is_unlisted = |it: &Message| it.index.is_none() && it.role.is_system();
    let leading = messages.iter().take_while(|it| is_unlisted(it)).count();
    let is_plain = |it: &Message| it.role == Role::System && it.texts().count() == it.parts.len();
    let had_text = read.first().is_some_and(is_unlisted);
    let is_top_level = |at: usize, message: &Message| match layout.system_holds {
        SystemHolds::All => message.role.is_system(),
        SystemHolds::Leading => at < leading,
        SystemHolds::Text => {
            at == 0 && leading > 0 && had_text && (is_plain(message) || *message == read[0])
        }
    };
    let (system, listed): (Vec<_>, Vec<_>) =
        messages.iter().enumerate().partition(|(at, message)| is_top_level(*at, message));
    [system, listed].map(|it| it.into_iter().map(|(_, message)| message).collect()).into()
}

/// The value of the top-level system text.
pub(super) fn system(job: &Job<'_>, messages: &[&Message]) -> Result<Option<Value>> {
    if job.spec.layout.system_holds == SystemHolds::Text {
        return Ok(messages.first().map(|message| message.texts().collect::<String>().into()));
    }
    let messages = messages.iter().map(|&it| it.clone().with_index(None)).collect();
    let mut written = job.write(&shell(job.request).with_messages(messages))?;
    Ok(written.remove(job.spec.layout.system))
}

/// A copy of `message` that a writer leaves in the list even if it is a system message.
pub(super) fn in_list(message: &Message) -> Message {
    let index = message.index.or(message.role.is_system().then_some(0));
    message.clone().with_index(index)
}

/// `body` with `messages` as its list, and every other byte as it was. `None` if its content is
/// not a list of the messages that were `read`.
pub(super) fn list(
    job: &Job<'_>,
    body: &str,
    messages: &[&Message],
    read: &[Message],
) -> Result<Option<String>> {
    let read: Vec<_> = read.iter().filter(|message| message.index.is_some()).collect();
    let items =
        item_spans(body, &job.spec.layout).filter(|it| !it.is_empty() && it.len() == read.len());
    let Some(items) = items else { return Ok(None) };
    // Each item after the first brings the comma and the indent that stood before it.
    let before = |index: usize| match index.max(1).min(items.len() - 1) {
        0 => ",",
        at => &body[items[at - 1].end..items[at].start],
    };
    let (mut spliced, mut is_first) = (body[..items[0].start].to_owned(), true);
    let mut push = |index: usize, item: &str| {
        spliced.push_str(if std::mem::take(&mut is_first) { "" } else { before(index) });
        spliced.push_str(item);
    };
    // New messages are written together, since a format may gather a reply or its results.
    for run in messages.chunk_by(|a, b| a.index.is_none() && b.index.is_none()) {
        match run[0].index.filter(|&index| read.get(index) == Some(&run[0])) {
            Some(index) => push(index, &body[items[index].clone()]),
            None => {
                let messages = run.iter().copied().map(in_list).collect();
                let written = job.write(&shell(job.request).with_messages(messages))?;
                let written = written.get(job.spec.layout.list).and_then(Value::as_array);
                written.into_iter().flatten().for_each(|item| push(usize::MAX, &item.to_string()));
            }
        }
    }
    Ok(Some(spliced + &body[items[items.len() - 1].end..]))
}

/// Where in `body` each item of its list of messages lies.
fn item_spans(body: &str, layout: &Layout) -> Option<Vec<Range<usize>>> {
    let wrapped = layout.wrapper.and_then(|wrapper| field(body, wrapper));
    let mut objects = wrapped.into_iter().chain([body]);
    let list = objects.find_map(|object| field(object, layout.list)).unwrap_or(body);
    let items: Vec<&RawValue> = serde_json::from_str(list).ok()?;
    items.into_iter().map(|item| span(body, item.get())).collect()
}

fn field<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    let fields: IndexMap<String, Option<&RawValue>> = serde_json::from_str(object).ok()?;
    fields.into_iter().rfind(|(written, _)| spells(written, name))?.1.map(RawValue::get)
}
