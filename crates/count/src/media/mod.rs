//! What the headers of images, sounds and documents say about their size.

#[cfg(feature = "audio-video")]
mod container;
mod decoded;
#[cfg(feature = "pdf")]
mod pdf;
mod size;
#[cfg(test)]
mod tests;
mod wav;

use std::{
    cell::RefCell,
    collections::HashMap,
    io::{BufRead, Seek},
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    sync::Arc,
};

use willfit_core::{Base64, Media, MediaSource, Result};

use self::decoded::Decoded;
#[cfg(feature = "pdf")]
pub(crate) use self::pdf::Pdf;
pub use self::size::FileSizes;
use crate::memo::Memo;

/// No provider takes an image with a longer side, so a header that states one is damaged.
const LONGEST_SIDE: u32 = 65_535;

/// What could be learnt about a piece of media without fetching anything. The bytes decide what
/// it is, whatever type the request declares. Sizes, durations and page counts are above zero.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(all(feature = "audio-video", feature = "pdf")), allow(dead_code))]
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
        pages: Arc<[Page]>,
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
pub(crate) struct Measurements<'a> {
    #[cfg_attr(not(feature = "pdf"), expect(dead_code))]
    memo: Option<&'a Memo>,
    known: RefCell<HashMap<*const Media, Result<Rc<Measured>>>>,
    #[cfg(feature = "pdf")]
    effort: RefCell<pdf::Effort>,
}

impl<'a> Measurements<'a> {
    /// For a request whose PDFs may be in `memo`.
    pub(crate) fn with(memo: &'a Memo) -> Self {
        Self { memo: Some(memo), ..Self::default() }
    }

    pub(crate) fn of(&self, media: &Media) -> Result<Rc<Measured>> {
        if let Some(known) = self.known.borrow().get(&std::ptr::from_ref(media)) {
            return known.clone();
        }
        let measured = self.measure(media).map(Rc::new);
        self.known.borrow_mut().insert(media, measured.clone());
        measured
    }

    fn measure(&self, media: &Media) -> Result<Measured> {
        Ok(match &media.source {
            MediaSource::Inline(data) => self.read(data)?,
            MediaSource::Text(text) => Measured::Text(text.clone()),
            _ => Measured::Remote,
        })
    }

    fn read(&self, data: &Base64) -> Result<Measured> {
        let file = Decoded::new(data.as_str());
        let bytes = file.len();
        // The parsers are other people's, and a damaged file must not end the caller's thread.
        let measured = catch_unwind(AssertUnwindSafe(|| self.identify(data, file)));
        let measured = measured.unwrap_or(Ok(None))?.unwrap_or(Measured::Unreadable { bytes });
        data.dimensions().get_or_init(|| size::dimensions(&measured));
        Ok(measured)
    }

    #[cfg_attr(not(feature = "pdf"), expect(unused_variables))]
    fn identify(&self, data: &Base64, mut file: Decoded) -> Result<Option<Measured>> {
        let Ok(head) = file.fill_buf() else { return Ok(None) };
        let is_wav = head.get(8..12) == Some(b"WAVE") && matches!(&head[..4], b"RIFF" | b"RF64");
        // Readers take a PDF whose marker is anywhere in the first kilobyte.
        let is_pdf = memchr::memmem::find(&head[..head.len().min(1024)], b"%PDF-").is_some();
        let is_text = !head.iter().any(|byte| matches!(byte, 0..=6 | 14..=25));
        if is_wav {
            return Ok(wav::seconds(&mut file).map(|seconds| Measured::Audio { seconds }));
        }
        if is_pdf {
            #[cfg(feature = "pdf")]
            return Ok(pdf::pages(data, &mut self.effort.borrow_mut(), self.memo)?
                .map(|pages| Measured::Pdf { pages }));
            #[cfg(not(feature = "pdf"))]
            return Ok(None);
        }
        if is_text && let Some(text) = text(&mut file) {
            return Ok(Some(text));
        }
        if file.rewind().is_ok()
            && let Ok(size) = imagesize::reader_size(&mut file)
        {
            return Ok(image(size));
        }
        #[cfg(feature = "audio-video")]
        return Ok(container::measure(file));
        #[cfg(not(feature = "audio-video"))]
        Ok(None)
    }
}

fn text(file: &mut Decoded) -> Option<Measured> {
    let text = String::from_utf8(file.read_all().ok()?).ok()?;
    (!text.is_empty()).then_some(Measured::Text(text))
}

fn image(size: imagesize::ImageSize) -> Option<Measured> {
    let side = |side| u32::try_from(side).ok().filter(|it| (1..=LONGEST_SIDE).contains(it));
    Some(Measured::Image { width: side(size.width)?, height: side(size.height)? })
}
