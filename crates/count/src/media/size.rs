//! The sizes of inline files, for the limits that providers set on them.

use willfit_core::{Base64, Dimensions};

use super::{Measured, Measurements, decoded::Decoded};

/// Measures the inline files of one request, which share one allowance of work.
#[derive(Default)]
pub struct FileSizes(Measurements<'static>);

impl FileSizes {
    /// The dimensions of `file`. A file that was counted or measured before is not read again.
    pub fn dimensions(&self, file: &Base64) -> Dimensions {
        let read = || self.0.read(file).as_ref().map_or(Dimensions::Unreadable, dimensions);
        file.dimensions().get().copied().unwrap_or_else(read)
    }

    /// The bytes of `file` once it is decoded.
    pub fn bytes(file: &Base64) -> u64 {
        Decoded::new(file.as_str()).len()
    }
}

impl std::fmt::Debug for FileSizes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FileSizes").finish_non_exhaustive()
    }
}

pub(super) fn dimensions(measured: &Measured) -> Dimensions {
    match *measured {
        Measured::Image { width, height } => Dimensions::Image { width, height },
        Measured::Pdf { ref pages } => Dimensions::Pdf { pages: pages.len() as u64 },
        Measured::Unreadable { .. } => Dimensions::Unreadable,
        _ => Dimensions::Other,
    }
}

#[test]
fn a_file_that_was_measured_for_a_count_is_not_read_again() {
    use willfit_core::{Media, MediaKind, MediaSource};

    let file = Base64::from("iVBORw0KGgoAAAANSUhEUgAAABAAAAAg".to_owned());
    let media = Media::new(MediaKind::Image, MediaSource::Inline(file.clone()));
    Measurements::default().of(&media).unwrap();
    assert_eq!(file.dimensions().get(), Some(&Dimensions::Image { width: 16, height: 32 }));

    let noted = Base64::from("AAAA".to_owned());
    noted.dimensions().get_or_init(|| Dimensions::Pdf { pages: 7 });
    assert_eq!(FileSizes::default().dimensions(&noted), Dimensions::Pdf { pages: 7 });
}
