//! Loads a file's objects, within a bound on the memory that they take.

use std::cell::Cell;

use lopdf::{Document, LoadOptions, Object, ObjectId};
use willfit_core::{Error, Result};

use super::{MOST_TABLE_BYTES, readable};

/// A value takes over a hundred bytes in memory, and a few kilobytes can unpack to millions.
const MOST_VALUES: usize = 5_000_000;

thread_local! {
    /// The values that this thread's load has met. lopdf's filter is a bare function, so it has
    /// no other place to count. On a thread that is not loading, nothing is counted.
    static VALUES: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The document, or `None` if the file is damaged or needs a password.
pub(super) fn load(bytes: &[u8], options: LoadOptions) -> Result<Option<Document>> {
    let options = LoadOptions {
        filter: Some(admit),
        max_decompressed_size: Some(MOST_TABLE_BYTES),
        ..options
    };
    VALUES.set(Some(0));
    let loaded = Document::load_mem_with_options(bytes, options);
    if VALUES.take() > Some(MOST_VALUES) {
        return Err(Error::TooLarge { what: "a PDF", limit: MOST_VALUES as u64, unit: "values" });
    }
    Ok(readable(loaded, MOST_TABLE_BYTES)?.filter(|document| !document.is_encrypted()))
}

fn admit(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    VALUES.set(VALUES.get().map(|met| met + values(object)));
    (VALUES.get() <= Some(MOST_VALUES)).then(|| (id, object.clone()))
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
        VALUES.set(Some(MOST_VALUES - 3));
        assert!(admit((1, 0), &mut three).is_some());
        assert!(admit((2, 0), &mut Object::Null).is_none());
    }
}
