//! A configuration file, and an engine that checks and selects by it.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use willfit::{Catalog, Config, Engine, Operation, Request, Route};
use willfit_fuzz::check_soundly;

/// It has tools, so that most of a model's counting rules are used.
static AGENT: LazyLock<Request> = LazyLock::new(|| {
    let body = include_str!("../../examples/support-agent.json");
    Engine::new().read(body, Route::default()).expect("an example")
});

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
        check_soundly(&engine, &request, id.as_str());
        check_soundly(&engine, &AGENT, id.as_str());
    }
    for profile in config.profiles.values() {
        drop(engine.select(profile, Some(Operation::Chat), Some(&request)).into_plan());
    }
});
