//! What the headers of images, sounds and documents say about their size.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use willfit_core::{Media, MediaSource, Result};

/// What could be learnt about a piece of media without fetching anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measured {
    Image {
        width: u32,
        height: u32,
    },
    Audio {
        seconds: f64,
    },
    Video {
        seconds: f64,
    },
    Pdf {
        pages: Vec<Page>,
    },
    /// A file of plain text.
    Text(String),
    /// It is in the request, but is damaged or of a type that cannot be read.
    Unreadable {
        bytes: u64,
    },
    /// It is at a URL or with the provider.
    Remote,
}

/// A page of a PDF.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Page {
    /// In points, of which an inch has 72.
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) text: String,
}

/// The media of one request, each measured once. Entries are keyed by address, which is sound
/// because the request is borrowed for as long as this lives.
#[derive(Default)]
pub(crate) struct Measurements(RefCell<HashMap<*const Media, Rc<Measured>>>);

impl Measurements {
    pub(crate) fn of(&self, media: &Media) -> Result<Rc<Measured>> {
        if let Some(known) = self.0.borrow().get(&std::ptr::from_ref(media)) {
            return Ok(Rc::clone(known));
        }
        let measured = Rc::new(measure(media)?);
        self.0.borrow_mut().insert(media, Rc::clone(&measured));
        Ok(measured)
    }
}

fn measure(media: &Media) -> Result<Measured> {
    Ok(match &media.source {
        MediaSource::Inline(data) => {
            Measured::Unreadable { bytes: data.as_str().len() as u64 / 4 * 3 }
        }
        MediaSource::Text(text) => Measured::Text(text.clone()),
        MediaSource::Url(_) | MediaSource::File(_) => Measured::Remote,
    })
}
