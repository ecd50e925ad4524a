//! Reading the bodies of conversations, each of which repeats the one before it.

use std::{
    collections::VecDeque,
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use willfit_core::{Format, Request, Result};

use super::{Body, Hint, interpret, json_of};
use crate::json::{LongString, Strings};

/// A shorter body is parsed in microseconds anyway.
const SHORTEST: usize = 8 << 10;
/// How many bodies are kept, and their bytes. Their decoded strings take as much again at most.
const MOST_BODIES: usize = 32;
const MOST_BYTES: usize = 16 << 20;
/// Two bodies are compared at this many places, for this many bytes.
const SAMPLES: usize = 4;
const SAMPLE_BYTES: usize = 64;

/// Reads as [`read`](crate::read) does, and faster where a body repeats a recent one.
///
/// It keeps recent bodies, in 32 MiB at most. A string is taken from one only where it is the same
/// to the byte, so no result depends on what was read before.
#[derive(Default)]
pub struct Reader {
    /// The newest is first.
    recent: Mutex<VecDeque<Arc<Earlier>>>,
}

struct Earlier {
    text: Arc<String>,
    strings: Vec<LongString>,
}

impl Reader {
    /// See [`read`](crate::read).
    pub fn read(
        &self,
        input: impl Into<String>,
        format: Option<Format>,
        hint: impl FnOnce(Option<&str>) -> Hint,
    ) -> Result<Request> {
        let body = Body::new(input.into())?;
        let text = &body.text;
        let is_kept = text.len() >= SHORTEST && text.capacity() <= MOST_BYTES;
        // Strings are copied out only once a body has been seen to come again.
        let earlier = is_kept.then(|| self.likest(text)).flatten();
        let mut strings = earlier.as_ref().map(|it| Strings::new(text, &it.text, &it.strings));
        let request = interpret(json_of(text, format, strings.as_mut())?, &body, format, hint)?;
        if is_kept && request.format() != Some(Format::Text) {
            let strings = strings.map(|it| it.found).unwrap_or_default();
            self.keep(Earlier { text: Arc::clone(text), strings });
        }
        Ok(request)
    }

    fn likest(&self, text: &str) -> Option<Arc<Earlier>> {
        let recent = self.recent();
        let alike = recent.iter().rev().map(|it| (it.likeness(text), it)).filter(|it| it.0 > 0);
        alike.max_by_key(|it| it.0).map(|it| Arc::clone(it.1))
    }

    fn keep(&self, body: Earlier) {
        let (mut recent, mut bytes) = (self.recent(), 0);
        // A conversation needs only its latest turn.
        recent.retain(|it| it.likeness(&body.text) < SAMPLES);
        recent.truncate(MOST_BODIES - 1);
        recent.push_front(Arc::new(body));
        recent.retain(|it| {
            bytes += it.text.capacity();
            bytes <= MOST_BYTES
        });
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Arc<Earlier>>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Earlier {
    /// How many samples of this body `text` has in the same place.
    fn likeness(&self, text: &str) -> usize {
        let (own, other) = (self.text.as_bytes(), text.as_bytes());
        let starts = (0..SAMPLES).map(|sample| sample * own.len() / SAMPLES);
        starts
            .filter(|&at| own.get(at..at + SAMPLE_BYTES) == other.get(at..at + SAMPLE_BYTES))
            .count()
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "openai"))]
mod tests {
    use super::*;

    #[test]
    fn what_is_kept_is_bounded() {
        let reader = Reader::default();
        let read = |number: usize, length: usize| {
            let text = format!("{number:04} ").repeat(length / 5);
            let body = format!(r#"[{{"role": "user", "content": "{text}"}}]"#);
            reader.read(&*body, None, |_| Hint::default()).unwrap();
        };
        (0..100).for_each(|number| read(number, 10_000));
        assert_eq!(reader.recent().len(), MOST_BODIES);
        (0..4).for_each(|number| read(number, 5_000_000));
        assert_eq!(reader.recent().len(), 3);
        read(3, 6_000_000);
        assert_eq!(reader.recent().len(), 3, "a longer turn replaces its conversation's last");
    }
}
