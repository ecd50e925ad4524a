//! Checks on recorded requests.

use std::{collections::BTreeMap, env, fs, path::Path};

use serde_json::Value;
use willfit_core::{Error, Family, Format, Request};
use willfit_wire::{Hint, read};

struct Recording {
    place: String,
    model: String,
    format: Format,
    body: String,
}

impl Recording {
    fn all() -> Vec<Self> {
        let folder = env::var("WILLFIT_RECORDINGS").expect("WILLFIT_RECORDINGS is set");
        let mut all = Vec::new();
        for entry in fs::read_dir(Path::new(&folder).join("billed")).expect("a folder") {
            let path = entry.expect("a folder entry").path();
            if path.extension().is_none_or(|it| it != "jsonl") {
                continue;
            }
            for (line, number) in fs::read_to_string(&path).expect("text").lines().zip(1..) {
                let line: Value = serde_json::from_str(line).expect("JSON");
                let text = |name: &str| line[name].as_str().expect("a string");
                all.push(Self {
                    place: format!("{}:{number}", path.display()),
                    model: text("model").to_owned(),
                    format: text("format").parse().expect("a format"),
                    body: line["request"].to_string(),
                });
            }
        }
        assert!(!all.is_empty());
        all
    }

    fn request(&self) -> Request {
        let request = read(&self.body, Some(self.format), |_| Hint::default());
        request.unwrap_or_else(|error| panic!("{}: {error}", self.place))
    }

    fn hint(&self) -> Hint {
        Hint {
            host: self.model.split('/').next().and_then(|provider| provider.parse().ok()),
            family: self.model.contains("claude").then_some(Family::Claude),
            embeddings: Some(self.format == Format::OpenAiEmbeddings),
        }
    }
}

#[test]
#[ignore = "needs the recordings"]
fn every_recording_is_recognised_or_read_to_the_same_request() {
    let mut outcomes = BTreeMap::<String, usize>::new();
    let mut wrong = Vec::new();
    for recording in Recording::all() {
        let named = Request { origin: None, ..recording.request() };
        assert!(!named.messages.is_empty() || !named.inputs.is_empty(), "{}", recording.place);
        let outcome = match read(&recording.body, None, |_| recording.hint()) {
            Ok(found) if found.format() == Some(recording.format) => "recognised".to_owned(),
            Ok(found) => {
                let outcome = format!("{} read alike as {:?}", recording.format, found.format());
                if named != (Request { origin: None, ..found }) {
                    wrong.push(recording.place);
                }
                outcome
            }
            Err(Error::AmbiguousFormat { .. }) => "ambiguous".to_owned(),
            Err(error) => panic!("{}: {error}", recording.place),
        };
        *outcomes.entry(outcome).or_default() += 1;
    }
    println!("{outcomes:#?}");
    assert_eq!(wrong, [""; 0]);
}
