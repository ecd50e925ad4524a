//! Loads a file's objects, within a bound on the memory that they take.

use std::{cell::RefCell, fmt::Write};

use lopdf::{Document, LoadOptions, Object, ObjectId, ObjectStream, Stream, dictionary};
use memchr::memmem;
use willfit_core::{Error, Result};

use super::effort::{Effort, MOST_TABLE_BYTES, readable, too_large};

/// A value takes over a hundred bytes in memory.
const MOST_VALUES: usize = 5_000_000;

thread_local! {
    /// This thread's load, or why it must end. lopdf's filter is a bare function, so it has no
    /// other place to count. On a thread that is not loading, nothing is counted.
    static LOAD: RefCell<Option<Result<Load>>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Load {
    effort: Effort,
    values: usize,
    /// What streams may still hold for free. Only those that overlap hold more than the file does.
    room: usize,
    /// The streams whose length is in an object that was yet to be read, and where they start.
    unread: Vec<(ObjectId, usize)>,
}

/// The document, or `None` if the file is damaged or needs a password.
pub(super) fn load(
    bytes: &[u8],
    options: LoadOptions,
    effort: &mut Effort,
) -> Result<Option<Document>> {
    survey(bytes, effort)?;
    let options = LoadOptions {
        filter: Some(admit),
        max_decompressed_size: Some(MOST_TABLE_BYTES),
        ..options
    };
    LOAD.set(Some(Ok(Load { effort: *effort, room: bytes.len(), ..Load::default() })));
    let loaded = Document::load_mem_with_options(bytes, options);
    let mut load = LOAD.take().transpose()?.unwrap_or_default();
    let mut document = readable(loaded, MOST_TABLE_BYTES)?.filter(|it| !it.is_encrypted());
    if let Some(document) = &mut document {
        load.finish(document, bytes)?;
    }
    *effort = load.effort;
    Ok(document)
}

/// Looks at what lopdf takes in whole before its filter can object: each object, and the packed
/// tables of offsets.
fn survey(bytes: &[u8], effort: &mut Effort) -> Result<()> {
    let is_header = |&at: &usize| at > 0 && bytes[at - 1].is_ascii_digit();
    let mut starts = memmem::find_iter(bytes, b" obj").filter(is_header).peekable();
    while let Some(start) = starts.next() {
        let object = &bytes[start + " obj".len()..starts.peek().map_or(bytes.len(), |&it| it)];
        let before = |text: &[u8], word| memmem::find(text, word).unwrap_or(text.len());
        let object = &object[..before(object, b"stream")];
        let object = &object[..before(object, b"endobj")];
        if object.len() > MOST_TABLE_BYTES && matches!(object.trim_ascii(), [b'[' | b'<', ..]) {
            return Err(too_large(MOST_TABLE_BYTES));
        }
        if memmem::find(object, b"/XRef").is_some()
            && let Some(Object::Dictionary(table)) = parse(object)
        {
            let counts: Vec<_> = match table.get(b"Index") {
                Ok(Object::Array(index)) => index.iter().skip(1).step_by(2).collect(),
                _ => table.get(b"Size").into_iter().collect(),
            };
            let counts = counts.iter().filter_map(|it| usize::try_from(it.as_i64().ok()?).ok());
            // An entry has three bytes or more, so a greater number is only damage.
            effort.step(counts.fold(0, usize::saturating_add).min(MOST_TABLE_BYTES / 3))?;
        }
    }
    Ok(())
}

fn admit(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    LOAD.with_borrow_mut(|state| {
        if let Some(Ok(load)) = state
            && let Err(error) = load.admit(id, object)
        {
            *state = Some(Err(error));
        }
        (!matches!(state, Some(Err(_)))).then(|| (id, object.clone()))
    })
}

impl Load {
    fn admit(&mut self, id: ObjectId, object: &mut Object) -> Result<()> {
        self.values += self.weigh(object, 0)?;
        let Object::Stream(stream) = object else { return Ok(()) };
        self.hold(stream.content.len())?;
        if stream.content.is_empty() {
            self.unread.extend(stream.start_position.take().map(|start| (id, start)));
        }
        if stream.dict.has_type(b"ObjStm") { self.repack(stream) } else { Ok(()) }
    }

    /// Reads the streams that lopdf would read after its filter has seen them.
    fn finish(&mut self, document: &mut Document, file: &[u8]) -> Result<()> {
        let file = &file[memmem::find(file, b"%PDF-").unwrap_or(0)..];
        for (id, start) in std::mem::take(&mut self.unread) {
            let stream = document.get_object(id).and_then(Object::as_stream);
            let length =
                stream.and_then(|it| it.dict.get_deref(b"Length", document)?.as_float_f64());
            let content = length.ok().and_then(|it| file.get(start..)?.get(..it as usize));
            if let (Some(content), Ok(Object::Stream(stream))) =
                (content, document.get_object_mut(id))
            {
                self.hold(content.len())?;
                stream.set_content(content.to_vec());
            }
        }
        Ok(())
    }

    fn hold(&mut self, bytes: usize) -> Result<()> {
        let free = bytes.min(self.room);
        self.room -= free;
        self.effort.spend(bytes - free)
    }

    /// The values in `object`, if there is room for them and for `others`.
    fn weigh(&mut self, object: &Object, others: usize) -> Result<usize> {
        let values = values(object);
        if self.values + others + values > MOST_VALUES {
            return Err(Error::TooLarge {
                what: "a PDF",
                limit: MOST_VALUES as u64,
                unit: "values",
            });
        }
        self.effort.step(values).map(|()| values)
    }

    /// Leaves a stream of objects with those that end before the next begins. lopdf would parse
    /// the same bytes again for each of a million offsets into them.
    fn repack(&mut self, stream: &mut Stream) -> Result<()> {
        let content = self.effort.unpack(stream, MOST_TABLE_BYTES)?.unwrap_or_default();
        let first = stream.dict.get(b"First").and_then(Object::as_i64).unwrap_or_default();
        let (index, body) = content.split_at_checked(first as usize).unwrap_or_default();
        let members = members(index);
        self.effort.step(members.len())?;

        let (mut index, mut kept, mut values) = (String::new(), Vec::new(), 0);
        let ends = members.iter().skip(1).map(|&(offset, _)| offset).chain([body.len()]);
        for (&(start, id), end) in members.iter().zip(ends) {
            let text = body.get(start..end.min(body.len())).unwrap_or_default();
            let Some(member) = parse(text) else { continue };
            values += self.weigh(&member, values)?;
            let _ = write!(index, "{id} {} ", kept.len());
            kept.extend(text.iter().chain(b"\n"));
        }
        *stream = packed(&index, &kept);
        Ok(())
    }
}

/// The offsets and numbers in the index of a stream of objects, by offset.
fn members(index: &[u8]) -> Vec<(usize, usize)> {
    let index = String::from_utf8_lossy(index);
    let words = index.split(['\r', '\n']).filter_map(|line| line.split('%').next());
    let numbers: Vec<_> = words.flat_map(str::split_whitespace).map(|it| it.parse().ok()).collect();
    let mut members: Vec<_> = numbers.chunks_exact(2).filter_map(|it| it[1].zip(it[0])).collect();
    members.sort_unstable();
    members
}

/// The object that `text` begins with. lopdf offers its parser in no other way.
fn parse(text: &[u8]) -> Option<Object> {
    ObjectStream::new(&packed("1 0 ", text)).ok()?.objects.into_values().next()
}

fn packed(index: &str, body: &[u8]) -> Stream {
    let (count, first) = (index.split_whitespace().count() as i64 / 2, index.len() as i64);
    let keys = dictionary! { "Type" => "ObjStm", "N" => count, "First" => first };
    Stream::new(keys, [index.as_bytes(), body].concat())
}

fn values(object: &Object) -> usize {
    1 + match object {
        Object::Array(items) => items.iter().map(values).sum(),
        Object::Dictionary(fields) => fields.iter().map(|(_, field)| values(field)).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_kept_once_a_file_has_too_many_values() {
        let mut three = Object::Array(vec![Object::Null, Object::Null]);
        LOAD.set(Some(Ok(Load { values: MOST_VALUES - 3, ..Load::default() })));
        assert!(admit((1, 0), &mut three).is_some());
        assert!(admit((2, 0), &mut Object::Null).is_none());
    }

    #[test]
    fn objects_that_share_their_bytes_are_read_once() {
        let mut stream = packed("8 9 5 0 6 1 7 1 % 9 0\n", b" [1 2 3] /Name");
        Load::default().repack(&mut stream).unwrap();
        let list = Object::Array(vec![1.into(), 2.into(), 3.into()]);
        let objects = ObjectStream::new(&stream).unwrap().objects;
        assert_eq!(objects, [((7, 0), list), ((8, 0), "Name".into())].into());
    }
}
