//! A configuration file, and an engine that checks and selects by it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use willfit::{Catalog, Config, Engine, Operation, Request};
use willfit_fuzz::assert_sound;

fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    let Ok(config) = Config::from_toml(text) else { return };
    // A string of several lines keeps its line ends.
    if !text.contains('\r') && !text.contains("'''") && !text.contains("\"\"\"") {
        let from_windows = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        assert_eq!(Config::from_toml(&from_windows.replace('\n', "\r\n")).as_ref(), Ok(&config));
    }
    let engine = Engine::builder().catalog(Catalog::empty()).config(config.clone()).build();
    let request = Request::builder().user("Hi").max_tokens(100).build();
    for id in config.models.keys() {
        let Ok(model) = engine.model(id.as_str()) else { continue };
        assert!(model.known, "{model:?}");
        if let Ok(check) = engine.check(&request, id.as_str()) {
            assert_sound(&check.count, id.as_str());
            assert!(check.cost.max.is_none_or(|max| Some(max) >= check.cost.input), "{check:?}");
        }
    }
    for profile in config.profiles.values() {
        drop(engine.select(profile, Some(Operation::Chat), Some(&request)).into_plan());
    }
});
