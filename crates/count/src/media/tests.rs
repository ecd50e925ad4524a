use std::cell::Cell;

use base64::{Engine, engine::general_purpose::STANDARD};
use willfit_core::{Media, MediaKind, MediaSource, Result};

use super::{Measured, measure};

fn measured(bytes: &[u8]) -> Result<Measured> {
    measured_after(bytes, &Cell::new(0))
}

/// Declares every file to be a PNG, which must make no difference.
fn measured_after(bytes: &[u8], unpacked: &Cell<usize>) -> Result<Measured> {
    let mut media =
        Media::new(MediaKind::Image, MediaSource::Inline(STANDARD.encode(bytes).into()));
    media.mime = Some("image/png".into());
    measure(&media, unpacked)
}

fn unreadable(bytes: &[u8]) -> bool {
    measured(bytes) == Ok(Measured::Unreadable { bytes: bytes.len() as u64 })
}

fn gif(width: u16, height: u16) -> Vec<u8> {
    [b"GIF89a", &width.to_le_bytes()[..], &height.to_le_bytes(), &[0; 20]].concat()
}

/// One and a half seconds at 16,000 bytes a second.
fn wav(stated: u32) -> Vec<u8> {
    let format =
        b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0";
    [&format[..], b"LIST\x01\0\0\0x\0data", &stated.to_le_bytes(), &[0; 24_000]].concat()
}

#[test]
fn the_bytes_decide_what_a_file_is() {
    assert_eq!(measured(&gif(300, 200)), Ok(Measured::Image { width: 300, height: 200 }));
    assert_eq!(measured(b"BMI,age\n21,40\n"), Ok(Measured::Text("BMI,age\n21,40\n".into())));
}

#[test]
fn a_streamed_wav_lasts_as_long_as_the_bytes_that_are_there() {
    for stated in [24_000, 0xFFFF_FFFF, 0x7FFF_F000, 0] {
        assert_eq!(measured(&wav(stated)), Ok(Measured::Audio { seconds: 1.5 }));
    }
    assert_eq!(measured(&wav(8000)), Ok(Measured::Audio { seconds: 0.5 }));
}

#[test]
fn a_damaged_file_is_unreadable() {
    assert!(unreadable(b""));
    assert!(unreadable(&gif(0, 200)));
    assert!(unreadable(&wav(24_000)[..40]));
    assert!(unreadable(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xff\xff\xff\xff\xff\xff\xff"));
    assert!(unreadable(b"%PDF-1.4\nand nothing more"));
}

#[cfg(feature = "audio-video")]
#[test]
fn an_mp3_of_varying_bit_rate_with_no_header_is_measured_by_its_frames() {
    // At 48 kHz a frame lasts 24 ms, and takes 3 bytes for each kbit/s.
    let frame = |code: u8, kbits: usize| {
        [&[0xFF, 0xFB, code << 4 | 4, 0xC0][..], &vec![0; kbits * 3 - 4]].concat()
    };
    let file = [frame(1, 32).repeat(50), frame(9, 128).repeat(75)].concat();
    let Ok(Measured::Audio { seconds }) = measured(&file) else { panic!("it is not audio") };
    assert!((seconds - 3.0).abs() < 1e-6, "{seconds}");
}

#[cfg(feature = "pdf")]
mod pdf {
    use willfit_core::Error;

    use super::{Cell, Measured, measured, measured_after};
    use crate::media::Page;

    /// A file with no table of offsets, whose A4 pages all draw `content`. `/X` is `form`.
    fn pdf(pages: usize, content: &str, form: &str) -> Vec<u8> {
        let kids: String = (0..pages).map(|page| format!("{} 0 R ", page + 5)).collect();
        let stream =
            |keys, it: &str| format!("<<{keys}/Length {}>>stream\n{it}\nendstream", it.len());
        let mut objects = vec![
            "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
            format!(
                "<</Type/Pages/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</XObject<</X 4 0 R>>>>>>"
            ),
            stream("", content),
            stream("/Subtype/Form", form),
        ];
        objects.resize(pages + 4, "<</Type/Page/Parent 2 0 R/Contents 3 0 R>>".into());
        let body: String =
            (1..).zip(objects).map(|(id, it)| format!("{id} 0 obj\n{it}\nendobj\n")).collect();
        format!("%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF").into_bytes()
    }

    fn pages(count: usize, text: &str) -> Measured {
        Measured::Pdf {
            pages: vec![Page { width: 595.0, height: 842.0, text: text.into() }; count],
        }
    }

    #[test]
    fn gaps_become_spaces_and_lines_but_kerning_does_not() {
        let content = "BT /F 10 Tf 50 700 Td [(Wi) 20 (de) -300 (gap)] TJ 0 -12 Td (below) Tj ET";
        assert_eq!(measured(&pdf(2, content, "")), Ok(pages(2, "Wide gap\nbelow")));
    }

    #[test]
    fn a_form_that_draws_itself_gives_its_text_once() {
        let file = pdf(1, "/X Do", "BT /F 10 Tf (inside) Tj ET /X Do");
        assert_eq!(measured(&file), Ok(pages(1, "inside")));
    }

    #[test]
    fn text_is_found_after_operands_that_never_end() {
        let content = format!("[{}BT /F 10 Tf (after) Tj ET", "1000000\n".repeat(200_000));
        assert_eq!(measured(&pdf(1, &content, "")), Ok(pages(1, "after")));
    }

    #[test]
    fn the_files_of_a_request_share_the_limit_on_what_they_unpack_to() {
        let (file, unpacked) = (pdf(1, &" ".repeat(600), ""), Cell::new((256 << 20) - 1000));
        assert_eq!(measured_after(&file, &unpacked), Ok(pages(1, "")));
        assert!(matches!(measured_after(&file, &unpacked), Err(Error::TooLarge { .. })));
    }

    #[test]
    fn too_many_pages_are_refused() {
        assert!(matches!(measured(&pdf(5001, "", "")), Err(Error::TooLarge { limit: 5000, .. })));
    }
}
