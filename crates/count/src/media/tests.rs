use base64::{Engine, engine::general_purpose::STANDARD};
use willfit_core::{Media, MediaKind, MediaSource, Result};

use super::{Measured, Measurements};

fn measured(bytes: &[u8]) -> Result<Measured> {
    measured_after(bytes, &Measurements::default())
}

/// Declares every file to be a PNG, which must make no difference.
fn measured_after(bytes: &[u8], earlier: &Measurements) -> Result<Measured> {
    let mut media =
        Media::new(MediaKind::Image, MediaSource::Inline(STANDARD.encode(bytes).into()));
    media.mime = Some("image/png".into());
    earlier.measure(&media)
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

    use super::{Measured, Measurements, measured, measured_after};
    use crate::media::Page;

    fn pdf(pages: usize, content: &str, form: &str) -> Vec<u8> {
        let resources = "/XObject<</X 4 0 R>>";
        file(pages, resources, &stream("", content), &stream("/Subtype/Form", form))
    }

    fn stream(keys: &str, content: &str) -> String {
        format!("<<{keys}/Length {}>>stream\n{content}\nendstream", content.len())
    }

    /// A file with no table of offsets, whose A4 pages all draw `content`. Object 4 is `other`.
    fn file(pages: usize, resources: &str, content: &str, other: &str) -> Vec<u8> {
        let kids: String = (0..pages).map(|page| format!("{} 0 R ", page + 5)).collect();
        let mut objects = vec![
            "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
            format!("<</Type/Pages/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<<{resources}>>>>"),
            content.to_owned(),
            other.to_owned(),
        ];
        objects.resize(pages + 4, "<</Type/Page/Parent 2 0 R/Contents 3 0 R>>".into());
        let body: String =
            (1..).zip(objects).map(|(id, it)| format!("{id} 0 obj\n{it}\nendobj\n")).collect();
        format!("%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF").into_bytes()
    }

    fn pages(count: usize, text: &str) -> Measured {
        Measured::Pdf {
            pages: vec![Page { width: 595.0, height: 842.0, text: text.into() }; count].into(),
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

    /// A request that has room for only so many more bytes and steps.
    fn nearly_spent(bytes: usize, steps: usize) -> Measurements<'static> {
        let earlier = Measurements::default();
        earlier.effort.borrow_mut().bytes = (256 << 20) - bytes;
        earlier.effort.borrow_mut().steps = 20_000_000 - steps;
        earlier
    }

    #[test]
    fn a_file_is_parsed_once_and_paid_for_each_time() {
        use base64::{Engine, prelude::BASE64_STANDARD};
        use willfit_core::Base64;

        let file = |pages, text: &str| {
            let content = format!("BT /F 10 Tf ({text}) Tj ET");
            Base64::from(BASE64_STANDARD.encode(pdf(pages, &content, "")))
        };
        let is_shared = |file: &Base64| match [(); 2].map(|()| Measurements::default().read(file)) {
            [Ok(Measured::Pdf { pages: a }), Ok(Measured::Pdf { pages: b })] => {
                std::sync::Arc::ptr_eq(&a, &b)
            }
            other => panic!("{other:?}"),
        };
        let (plain, expanding) = (file(1, "Hi"), file(50, &"word ".repeat(1000)));
        assert!(is_shared(&plain) && !is_shared(&expanding));
        for (bytes, steps) in [(1, 10_000), (100_000, 1)] {
            let read = nearly_spent(bytes, steps).read(&plain);
            assert!(matches!(read, Err(Error::TooLarge { .. })), "{read:?}");
        }

        let memo = crate::memo::Memo::default();
        let of_new_request = |text| match Measurements::with(&memo).read(&file(1, text)) {
            Ok(Measured::Pdf { pages }) => pages,
            other => panic!("{other:?}"),
        };
        assert!(std::sync::Arc::ptr_eq(&of_new_request("Hi"), &of_new_request("Hi")));
        assert_eq!(of_new_request("Ho")[0].text, "Ho");
        let later = Measurements { memo: Some(&memo), ..nearly_spent(1, 1) }.read(&file(1, "Hi"));
        assert!(matches!(later, Err(Error::TooLarge { .. })), "{later:?}");
    }

    /// The unit of the limit that `file` passes where 100,000 bytes and 10,000 steps are left.
    fn limit_passed(file: &[u8]) -> Option<&'static str> {
        match measured_after(file, &nearly_spent(100_000, 10_000)) {
            Err(Error::TooLarge { unit, .. }) => Some(unit),
            _ => None,
        }
    }

    /// A page that writes the code 0x0041 in each of so many fonts.
    fn with_fonts(count: usize, keys: &str, other: &str) -> Vec<u8> {
        let fonts: String = (0..count).map(|at| format!("/F{at}<</Type/Font{keys}>>")).collect();
        let content: String = (0..count).map(|at| format!("/F{at} 9 Tf <0041> Tj\n")).collect();
        file(1, &format!("/Font<<{fonts}>>"), &stream("", &content), other)
    }

    #[test]
    fn the_files_of_a_request_share_the_limit_on_what_they_unpack_to() {
        let (file, earlier) = (pdf(1, &" ".repeat(600), ""), nearly_spent(1000, 1000));
        assert_eq!(measured_after(&file, &earlier), Ok(pages(1, "")));
        assert!(matches!(measured_after(&file, &earlier), Err(Error::TooLarge { .. })));
    }

    #[test]
    fn what_is_shared_or_thrown_away_counts_each_time_it_is_unpacked() {
        let blanks = format!("{}>", "20".repeat(10_000));
        let twice_packed = stream("/Filter[/ASCIIHexDecode/ASCIIHexDecode]", &blanks);
        let objects = stream("/Type/ObjStm/N 1/First 4", &format!("9 0 1{}", " ".repeat(200_000)));
        let widths = format!("[{}]", "1 ".repeat(500));
        let same_widths = format!("/DescendantFonts[<</W[{}]>>]", "0 4 0 R ".repeat(20));
        let differences = format!("<</Differences[{}]>>", "0/a ".repeat(250));
        for (case, file) in [
            ("filters", file(20, "", &twice_packed, "null")),
            ("empty streams", file(1, "", &format!("[{}]", "4 0 R ".repeat(500)), &stream("", ""))),
            ("objects", file(1, "", &stream("", ""), &objects)),
            ("widths", with_fonts(1, &same_widths, &widths)),
            ("differences", with_fonts(20, "/Encoding 4 0 R", &differences)),
        ] {
            assert_eq!(limit_passed(&file), Some("bytes"), "{case}");
        }
    }

    #[test]
    fn short_operations_count_by_their_number() {
        assert_eq!(limit_passed(&pdf(1, &"q Q\n".repeat(6000), "")), Some("values and operations"));
    }

    #[test]
    fn fonts_with_the_same_table_of_characters_pay_for_it_once() {
        let table = "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n\
            /CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n\
            1 beginbfrange\n<0000> <FFFF> <0020>\nendbfrange\n\
            endcmap CMapName currentdict /CMap defineresource pop end end";
        let keys = "/Subtype/Type0/DescendantFonts[<<>>]/Encoding/Identity-H/ToUnicode 4 0 R";
        let file = with_fonts(9, keys, &stream("", table));
        assert_eq!(measured_after(&file, &nearly_spent(3 << 20, 1000)), Ok(pages(1, "aaaaaaaaa")));
        assert_eq!(limit_passed(&file), Some("bytes"));
    }

    #[test]
    fn a_stream_is_read_though_its_length_comes_later() {
        let content = "<</Length 4 0 R>>stream\n(late) Tj\nendstream";
        assert_eq!(measured(&file(1, "", content, "9.0")), Ok(pages(1, "late")));
    }

    #[test]
    fn the_last_version_of_an_object_holds_and_words_in_strings_and_streams_are_no_objects() {
        let decoy = format!("endstream endobj 3 0 obj {} endobj", stream("", "(decoy) Tj"));
        let update = format!(
            "\n3\r\n0\r\nobj{}endobj 8 0 obj ({decoy}) endobj 9 0 obj {} endobj\n\
             10 0 obj<</Length 11 0 R>>stream\n{decoy}\nendstream endobj 11 0 obj {} endobj",
            stream("", "(new) Tj"),
            stream("", &decoy),
            decoy.len(),
        );
        let file = [pdf(1, "(old) Tj", ""), update.into()].concat();
        assert_eq!(measured(&file), Ok(pages(1, "new")));
    }

    #[test]
    fn a_file_is_read_despite_a_wrong_length_an_open_string_and_no_trailer() {
        let file = file(1, "", "<</Length 2>>stream\n(text) Tj\nendstream", "(never closed");
        assert_eq!(measured(&file[..file.len() - 28]), Ok(pages(1, "text")));
    }

    #[test]
    fn an_encrypted_file_is_read_unless_it_needs_a_password() {
        use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions};

        let encrypted = |user_password| {
            let mut document = Document::load_mem(&pdf(1, "(secret) Tj", "")).unwrap();
            document.trailer.set("ID", vec![Object::string_literal("id"); 2]);
            let version = EncryptionVersion::V2 {
                document: &document,
                owner_password: "owner",
                user_password,
                key_length: 128,
                permissions: Permissions::all(),
            };
            let (state, mut file) = (EncryptionState::try_from(version).unwrap(), Vec::new());
            document.encrypt(&state).unwrap();
            document.save_to(&mut file).unwrap();
            file
        };
        assert_eq!(measured(&encrypted("")), Ok(pages(1, "secret")));
        assert!(super::unreadable(&encrypted("user")));
    }

    #[test]
    fn too_many_values_are_refused_before_they_are_parsed_however_they_are_hidden() {
        let list = format!("[{}]", "[]".repeat(2_600_000));
        for hidden in [
            format!("9 0\nobj{list}"),
            format!("9 0 obj %\n[(stream endobj) {list}]"),
            format!("trailer<</Root 1 0 R/More{list}>>"),
        ] {
            let file = [pdf(1, "", ""), format!("\n{hidden}").into()].concat();
            assert!(matches!(measured(&file), Err(Error::TooLarge { limit: 5_000_000, .. })));
        }
    }

    #[test]
    fn a_table_of_characters_pays_for_the_lists_that_its_entries_would_copy() {
        let (list, entries) = ("<0041>".repeat(200), "<0001> <0042>\n".repeat(50));
        let table = |entries: &str| {
            let table = format!("<0000> <FFFF> [{list}]\n{entries}");
            with_fonts(1, "/ToUnicode 4 0 R", &stream("", &table))
        };
        assert_eq!(
            (limit_passed(&table("")), limit_passed(&table(&entries))),
            (None, Some("bytes"))
        );
    }

    #[test]
    fn a_long_chain_of_filters_is_refused() {
        let content = stream(&format!("/Filter[{}]", "/FlateDecode".repeat(9)), "");
        assert_eq!(limit_passed(&file(1, "", &content, "null")), Some("filters"));
    }

    #[test]
    fn one_huge_object_is_refused_before_it_is_parsed() {
        let file = file(1, "", &stream("", ""), &format!("[{}]", "0 ".repeat(8 << 20)));
        assert!(matches!(measured(&file), Err(Error::TooLarge { limit: 16_777_216, .. })));
    }

    #[test]
    fn too_many_pages_are_refused() {
        assert!(matches!(measured(&pdf(5001, "", "")), Err(Error::TooLarge { limit: 5000, .. })));
    }
}
