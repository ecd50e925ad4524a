//! Lists of messages, each of which opens with turns of an earlier one.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use jiter::Peek;
use willfit_core::{Format, Message, Request};

use super::{VALUE_BYTES, doorkeeper::Doorkeeper};
use crate::json::{Json, Outline, Parser, Step};

const MOST_CONVERSATIONS: usize = 64;
const CAPACITY: usize = 24 << 20;
/// A shorter list is parsed in microseconds anyway.
const SHORTEST: usize = 4 << 10;
const LONGEST: usize = CAPACITY / 4;
/// Two lists are first compared at this many places, for this many bytes.
const SAMPLES: usize = 8;
const SAMPLE_BYTES: usize = 64;
/// Telling the format looks no deeper into a message than at the type of a call's arguments.
const OUTLINE_DEPTH: usize = 4;

#[derive(Default)]
pub(in crate::read) struct Conversations {
    /// The newest is first.
    recent: Mutex<VecDeque<Arc<Conversation>>>,
    doorkeeper: Doorkeeper,
}

struct Conversation {
    written: Written,
    format: Format,
    /// Its last messages are those of the list.
    request: Arc<Request>,
    weight: usize,
}

/// A list as it is written, from its bracket to the end of its last item.
#[derive(Default)]
struct Written {
    text: Vec<u8>,
    /// The bytes and the JSON values up to the end of each item.
    ends: Vec<(usize, usize)>,
    depth: usize,
    outline: Outline,
}

/// A list whose first items, if any, were stepped over.
pub(super) struct Turns<'a> {
    written: Written,
    /// The format in which those items were read, and their messages.
    earlier: Option<(Format, Vec<Message>)>,
    new: Vec<Json<'a>>,
}

/// A list that has been read.
pub(in crate::read) struct Continued {
    written: Written,
    format: Format,
    pub(in crate::read) messages: Vec<Message>,
}

impl Conversations {
    /// Parses a list, but for the items with which a recent one opens too.
    pub(super) fn parse<'a>(&self, parser: &mut Parser<'a>) -> Step<(Json<'a>, Option<Turns<'a>>)> {
        let (text, values, depth) = (parser.rest(), parser.values(), parser.depth());
        let of_objects = text[1..].trim_ascii_start().starts_with('{');
        if !of_objects || !(SHORTEST..=LONGEST).contains(&text.len()) {
            return Ok((parser.value(Peek::Array)?, None));
        }
        let (written, earlier) = self.resume(text.as_bytes(), depth).unzip();
        let mut written = written.unwrap_or_default();
        let (skipped, plain_before) = (written.ends.last().copied(), parser.plain_bytes());
        let new = parser.array(skipped, |parser| {
            written.ends.push((text.len() - parser.rest().len(), parser.values() - values));
        })?;
        let end = written.ends.last().map_or(0, |end| end.0);
        // Inline media is parsed faster than it is copied to be kept.
        let plain = parser.plain_bytes() - plain_before;
        let is_worth_keeping = end - plain >= SHORTEST.max(plain / 8);
        let opening = text.as_bytes().get(..SHORTEST).filter(|_| is_worth_keeping);
        if earlier.is_none() && !opening.is_some_and(|it| self.doorkeeper.has_seen(it)) {
            return Ok((Json::Array(new), None));
        }
        written.text.extend_from_slice(&text.as_bytes()[written.text.len()..end]);
        Arc::make_mut(&mut written.outline).extend(new.iter().map(|it| it.outline(OUTLINE_DEPTH)));
        written.depth = depth;
        Ok((Json::Outline(Arc::clone(&written.outline)), Some(Turns { written, earlier, new })))
    }

    /// The items with which both `text` and a recent list open.
    fn resume(&self, text: &[u8], depth: usize) -> Option<(Written, (Format, Vec<Message>))> {
        let mut recent = self.recent();
        let alike = recent.iter().enumerate().rev().filter(|(_, it)| it.written.depth >= depth);
        let (likeness, at) = alike.map(|(at, it)| (it.written.likeness(text), at)).max()?;
        // A conversation needs only its latest turn, but one that merely opens alike goes on too.
        let is_continued = 2 * likeness > recent[at].written.text.len();
        let earlier = match is_continued {
            true => recent.remove(at)?,
            false => Arc::clone(recent.get(at).filter(|_| likeness > 0)?),
        };
        drop(recent);
        let (format, listed) = (earlier.format, earlier.written.ends.len());
        let items = Some(earlier.written.items_in(text)).filter(|&items| items > 0)?;
        let (written, request) = match Arc::try_unwrap(earlier) {
            Ok(own) => (own.written.cut_to(items), own.request),
            Err(shared) => (shared.written.copy_of(items), Arc::clone(&shared.request)),
        };
        let first = request.messages.len() - listed;
        let messages = match Arc::try_unwrap(request) {
            Ok(Request { mut messages, .. }) => {
                messages.truncate(first + items);
                messages.drain(..first);
                messages
            }
            Err(request) => request.messages[first..first + items].to_vec(),
        };
        Some((written, (format, messages)))
    }

    /// Keeps `list`, whose messages are the last of `request`.
    pub(in crate::read) fn keep(&self, list: Continued, request: Arc<Request>) {
        let Continued { written, format, .. } = list;
        let body = request.origin.as_ref().map_or(0, |it| it.body.capacity());
        let values = written.ends.last().map_or(0, |end| end.1);
        // The body's other fields may be held a second time, as they were read.
        let weight = written.text.capacity() + 2 * body + values * VALUE_BYTES;
        if weight > CAPACITY {
            return;
        }
        let (mut recent, mut total) = (self.recent(), 0);
        recent.push_front(Arc::new(Conversation { written, format, request, weight }));
        let fits = |it: &&Arc<Conversation>| {
            total += it.weight;
            total <= CAPACITY
        };
        let kept = recent.iter().take(MOST_CONVERSATIONS).take_while(fits).count();
        // Freeing them takes long enough to hold up other threads.
        let _dropped: Vec<_> = recent.drain(kept..).collect();
        drop(recent);
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Arc<Conversation>>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Written {
    /// About how many bytes `text` opens with too, judged by samples.
    fn likeness(&self, text: &[u8]) -> usize {
        let stride = self.text.len() / SAMPLES;
        let is_same =
            |&at: &usize| self.text.get(at..at + SAMPLE_BYTES) == text.get(at..at + SAMPLE_BYTES);
        // Any two lists may open with the same boilerplate, so the first sample counts for nothing.
        (0..SAMPLES).map(|sample| sample * stride).take_while(is_same).last().unwrap_or(0)
    }

    /// How many items `text` opens with too, to the byte. Each is an object, so it ends by itself.
    fn items_in(&self, text: &[u8]) -> usize {
        let mut start = 0;
        let is_same = |&&(end, _): &&(usize, usize)| {
            let span = std::mem::replace(&mut start, end)..end;
            text.get(span.clone()) == Some(&self.text[span])
        };
        self.ends.iter().take_while(is_same).count()
    }

    fn cut_to(mut self, items: usize) -> Self {
        self.ends.truncate(items);
        self.text.truncate(self.ends[items - 1].0);
        Arc::make_mut(&mut self.outline).truncate(items);
        self
    }

    fn copy_of(&self, items: usize) -> Self {
        let (ends, outline) = (self.ends[..items].to_vec(), self.outline[..items].to_vec().into());
        Self { text: self.text[..ends[items - 1].0].to_vec(), ends, outline, depth: self.depth }
    }
}

impl<'a> Turns<'a> {
    /// Has `read` read the new items. `None` if it fails, or the earlier ones are another format's.
    pub(super) fn read(
        self,
        format: Format,
        read: impl FnOnce(Json<'a>) -> Option<Vec<Message>>,
    ) -> Option<Continued> {
        let Self { written, earlier, new } = self;
        let (_, mut messages) =
            Some(earlier.unwrap_or((format, Vec::new()))).filter(|it| it.0 == format)?;
        let numbered = read(Json::Array(new))?.into_iter().zip(messages.len()..);
        messages.extend(numbered.map(|(message, index)| message.with_index(Some(index))));
        (messages.len() == written.ends.len()).then_some(Continued { written, format, messages })
    }
}

#[cfg(all(test, feature = "openai"))]
mod tests {
    use super::*;
    use crate::{Hint, Reader};

    #[test]
    fn what_is_kept_is_bounded() {
        let reader = Reader::default();
        let read = |number: usize, turns: usize, length: usize| {
            let text = format!("{number:03}\\n").repeat(length / 5);
            let turns = vec![format!(r#"{{"role": "user", "content": "{text}"}}"#); turns];
            let body = format!(r#"{{"messages": [{}]}}"#, turns.join(","));
            reader.read(&*body, None, |_| Hint::default()).unwrap().share();
        };
        let kept = || reader.memory.conversations.recent().len();
        (0..100).for_each(|number| read(number, 1, 10_000));
        assert_eq!(kept(), 0, "a list that comes once is not kept");
        (100..200).for_each(|number| (1..4).for_each(|turns| read(number, turns, 10_000)));
        assert_eq!(kept(), MOST_CONVERSATIONS);
        (0..5).for_each(|number| (1..4).for_each(|turns| read(number, turns, 750_000)));
        assert_eq!(kept(), 3, "a longer turn replaces its conversation's last");
    }
}
