//! A body and a series of near copies, read by one engine that reuses what repeats.

#![no_main]

use fastrand::Rng;
use libfuzzer_sys::fuzz_target;
use serde_json::{Map, Value};
use willfit::{Engine, Format, Request, Result, Route, interface::Line};
use willfit_fuzz::{fresh_engine, json, models, mutate_as_json, rng};

const BODIES: usize = 10;
/// The blanks in a list of turns. The reader keeps only a list of 4 KiB or more.
const PADDING: usize = 4200;
const LISTS: [&str; 3] = ["messages", "input", "contents"];

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let Ok(mut body @ Value::Object(_)) = serde_json::from_slice(input) else { return };
    let (rng, models, engine) = (&mut rng(input), models(input), fresh_engine());
    let mut route = Route::from(*rng.choice(&models).unwrap());
    let turns = LISTS.iter().filter_map(|list| body[list].as_array()).map(Vec::len).max();
    let turns = turns.unwrap_or(0).max(1);
    let (padding, mut shown) = (" ".repeat(PADDING / turns.div_ceil(2)), turns.div_ceil(2));
    // Turns move on to the next request only if nobody holds the last.
    let mut held = Vec::new();
    for step in 0..BODIES {
        // What has come twice is kept.
        match rng.u8(..10) {
            _ if step < 2 => {}
            0..3 => json::alter(&mut body, rng),
            3 => route.model = rng.choice(&models).map(|it| it.to_string()),
            4 => route.format = rng.choice(Format::ALL).copied().filter(|_| rng.bool()),
            5 => shown = rng.usize(..=turns),
            _ => shown += 1,
        }
        let Some(fields) = body.as_object() else { return };
        let mut text = written(fields, shown, &padding, rng);
        if step >= 2 && rng.u8(..8) == 0 {
            damage(&mut text, rng);
        }
        let fresh = fresh_engine();
        let (read, expected) = match rng.u8(..4) {
            0 => {
                let line = if rng.bool() { format!(r#"{{"body": {text}}}"#) } else { text };
                let read = Line::with_request(line.as_bytes(), &engine)
                    .and_then(|it| it.into_shared(&engine, &route));
                let expected = Line::parse(&line).and_then(|it| it.into_request(&fresh, &route));
                (read.map(|it| it.0), expected.map(|it| it.0))
            }
            1 => {
                (engine.read(&text, route.clone()).map(Into::into), fresh.read(text, route.clone()))
            }
            _ => (engine.read_shared(&text, route.clone()), fresh.read(text, route.clone())),
        };
        assert_eq!(read.as_deref(), expected.as_ref(), "body {step}");
        if let (Ok(read), Ok(expected)) = (read, expected) {
            let judge = |engine: &Engine, request: &Request| -> Result<_> {
                let explained = (step % 3 == 0).then(|| engine.explain(request, route.clone()));
                Ok((engine.check(request, route.clone())?, explained))
            };
            assert_eq!(judge(&engine, &read), judge(&fresh, &expected), "body {step}");
            held.extend(rng.bool().then_some((read, expected)));
        }
    }
    assert!(held.iter().all(|(read, expected)| **read == *expected));
});

/// The body with its first `turns`. Now and then a field comes twice.
fn written(fields: &Map<String, Value>, turns: usize, padding: &str, rng: &mut Rng) -> String {
    let field = |(name, value): (&String, &Value)| {
        let value = match value.as_array().filter(|_| LISTS.contains(&name.as_str())) {
            Some(all) => {
                let items = all.iter().take(turns).map(|item| format!("{padding}{item}"));
                format!("[{}]", items.collect::<Vec<_>>().join(","))
            }
            None => value.to_string(),
        };
        format!("{}:{value}", Value::from(name.as_str()))
    };
    let again = rng.choice(fields).filter(|_| rng.u8(..16) == 0);
    format!("{{{}}}", fields.iter().chain(again).map(field).collect::<Vec<_>>().join(","))
}

/// Replaces a bracket or a comma, where the parser goes on after what it has stepped over.
fn damage(text: &mut String, rng: &mut Rng) {
    let places: Vec<_> = text.match_indices(['[', ']', '{', '}', ',']).map(|it| it.0).collect();
    let by = rng.choice(["", ",", ",,", "]", "}", "},", "],", "}]", "},1", "[", "\n"]).unwrap();
    rng.choice(places).into_iter().for_each(|at| text.replace_range(at..=at, by));
}
