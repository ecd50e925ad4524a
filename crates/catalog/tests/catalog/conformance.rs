//! The catalog against recorded requests and the providers' own listings.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::Value;
use willfit_catalog::Catalog;
use willfit_core::Host;

use crate::{limits, resolve};

fn recordings(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("WILLFIT_RECORDINGS").expect("WILLFIT_RECORDINGS")).join(path)
}

#[test]
#[ignore = "needs the recordings"]
fn every_billed_id_is_itself_or_unknown() {
    let mut requests = BTreeMap::<String, usize>::new();
    for entry in fs::read_dir(recordings("billed")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "jsonl") {
            for line in fs::read_to_string(path).unwrap().lines() {
                let row: Value = serde_json::from_str(line).unwrap();
                *requests.entry(row["model"].as_str().unwrap().to_owned()).or_default() += 1;
            }
        }
    }
    let catalog = Catalog::builtin();
    let (mut hosted, mut known) = ([0; 2], [0; 2]);
    for (name, count) in requests {
        let model = resolve(&catalog, &name);
        assert_eq!(model.id.as_str(), name);
        assert!(model.known || limits(&model) == [0; 3], "{name} has borrowed limits");
        if model.facts.counting.family.is_none() {
            println!("no counting family: {name} ({count})");
        }
        // A local model is known only once its server has been asked.
        if model.host != Host::Ollama {
            hosted = [hosted[0] + 1, hosted[1] + count];
            match limits(&model) {
                [0, 0, _] => println!("no limits: {name} ({count})"),
                _ => known = [known[0] + 1, known[1] + count],
            }
        }
    }
    println!("hosted [ids, requests] with limits: {known:?} of {hosted:?}");
    assert!(known[1] * 100 >= hosted[1] * 99);
}

#[test]
#[ignore = "needs the recordings"]
fn chat_windows_agree_with_the_providers_listings() {
    let catalog = Catalog::builtin();
    let (mut compared, mut equal) = (0, 0);
    for (provider, month, list, name, window) in [
        ("anthropic", "05", "data", "id", "max_input_tokens"),
        ("gemini", "08", "models", "name", "inputTokenLimit"),
        ("groq", "08", "data", "id", "context_window"),
        ("mistral", "08", "data", "id", "max_context_length"),
        ("openrouter", "08", "data", "id", "context_length"),
    ] {
        let path = recordings(&format!("providers/listings/{provider}/models-2026-{month}.json"));
        let listing: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        for entry in listing[list].as_array().unwrap() {
            let model = catalog.resolve(entry[name].as_str().unwrap(), Some(provider)).unwrap();
            if model.facts.capabilities.get(willfit_core::Capability::Chat) == Some(true) {
                let [total, input, _] = limits(&model);
                compared += 1;
                if entry[window] == total.max(input) {
                    equal += 1;
                } else {
                    println!("{}: {} here, {} listed", model.id, total.max(input), entry[window]);
                }
            }
        }
    }
    println!("{equal} of {compared} windows equal the listed one");
    assert!(equal * 100 >= compared * 97);
}
