//! Files as people really save them give the result of the clean file.

use serde_json::json;

use crate::support::{ACME, Home, chat};

/// The ways to save `text` that mean the same, for a format in which line ends do not matter.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        format!("\u{feff}{text}").into_bytes(),
        format!("\n\n{}\r\n \r\n", text.replace('\n', "\r\n\r\n")).into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn requests_batches_logs_and_configurations_read_alike_however_they_are_saved() {
    let home = Home::with_config(ACME);
    home.write("request.json", chat(20).to_string());
    let line = json!({"model": "acme/m", "request": chat(20), "input_tokens": 20});
    let files = [
        ("check --json file", format!("{:#}", chat(20))),
        ("check --batch file", format!("{line}\n{line}\n")),
        ("audit --json file", format!("{line}\n{line}\n")),
        ("check --json --config file request.json", ACME.to_owned()),
    ];
    for (args, text) in files {
        home.write("file", &text);
        let clean = home.run(args, "").exits(0).stdout;
        for saved in savings(&text) {
            home.write("file", saved);
            assert_eq!(home.run(args, "").exits(0).stdout, clean, "{args}");
        }
    }
}

#[test]
fn a_text_loses_its_byte_order_mark_and_nothing_else() {
    let home = Home::new();
    let count = |bytes: &[u8]| home.run("count -m gpt-4", bytes).exits(0).stdout;
    let utf16: Vec<_> = "\u{feff}één twee".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(count(&utf16), count("één twee".as_bytes()));
    assert_eq!(count("\u{feff}één twee".as_bytes()), count("één twee".as_bytes()));
    assert_ne!(count(b"one\rtwo\r"), count(b"one two"));
}

#[test]
fn nulls_exponents_and_loosely_typed_names_change_nothing() {
    let home = Home::new();
    let check = |body: &str| home.run("check --json", body).exits(0).stdout;
    assert_eq!(
        check(
            r#"{"model": " GPT-5.4 ", "max_tokens": 1e3, "tools": null, "n": null, "messages": [{"role": "user", "content": "Hi", "name": null}]}"#
        ),
        check(
            r#"{"model": "gpt-5.4", "max_tokens": 1000, "messages": [{"role": "user", "content": "Hi"}]}"#
        ),
    );
}

#[test]
fn a_lone_surrogate_is_named() {
    let body = r#"{"model": "gpt-5.4", "messages": [{"role": "user", "content": "\ud83d"}]}"#;
    Home::new().run("check", body).exits(2).says(&["surrogate"]);
}

#[test]
fn a_body_that_is_not_bare_is_never_taken_for_text_in_silence() {
    let (home, body) = (Home::with_config(ACME), chat(20));
    for wrapped in [
        format!("```json\n{body}\n```"),
        format!("// mine\n{body}"),
        json!({"body": body}).to_string(),
    ] {
        home.run("check -m acme/m", &wrapped).says(&["counted as text"]);
        home.run("check", &wrapped).exits(2).says(&["plain text"]);
        assert_eq!(home.run("count -m acme/m --format text", &wrapped).exits(0).stderr, "");
    }
    home.run("check", format!("{body}\n{body}\n")).exits(2).says(&["--batch"]);
}
