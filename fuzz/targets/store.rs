//! The store, filled from a public data set, from a JSON array of listed models, from a
//! calibration, or from its own lines behind a checksum that vouches for them.

#![no_main]

use libfuzzer_sys::fuzz_target;
use willfit::{
    Calibration, Catalog, Engine, Host, ListedModel, Listing, NaiveDate, Request, Store,
};
use willfit_fuzz::{ENGINE, check_soundly, models, mutate_as_json, pick};

const CHAT: &str = include_str!("../../examples/chat.json");
const AGENT: &str = include_str!("../../examples/support-agent.json");

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    if let Ok(calibration) = serde_json::from_str(text) {
        return calibrates(calibration, pick::<&str>(&models(input), input));
    }
    let well_known: Vec<_> =
        Host::ALL.iter().copied().filter(|&host| host != Host::OpenAiCompatible).collect();
    let (host, today) = (*pick(&well_known, input), NaiveDate::default());
    drop(Store::parse(text.to_owned()));
    let (mut store, mut listed) = (Store::default(), Vec::new());
    if let Ok(models) = serde_json::from_str::<Vec<ListedModel>>(text) {
        listed.extend(models.iter().map(|model| model.id.clone()));
        let listing = Listing::default().with_models(models);
        store.record(host.as_str(), host, listing.clone(), today);
        let again = store.record(host.as_str(), host, listing, today);
        assert!(again.is_empty(), "{again:?}");
    } else if store.import_for(text, today, &["acme"]).is_err() {
        assert_eq!(store, Store::default());
        if text.contains(|it: char| it.is_control() && it != '\t' && it != '\n') {
            return;
        }
        let header = format!("willfit-store 1 {:08x}\n", crc32fast::hash(input));
        store = Store::parse(header + text).expect("a right checksum");
    }
    assert_eq!(Store::parse(store.to_text()).as_ref(), Ok(&store));

    let engine = Engine::builder().catalog(Catalog::empty()).store(store).build();
    let (catalog, request) = (engine.catalog(), Request::builder().user("Hi").build());
    let is_plain = |id: &&String| id.len() < 200 && id.bytes().all(|it| it.is_ascii_graphic());
    for id in listed.iter().filter(is_plain).filter(|id| !id.is_empty()) {
        assert!(catalog.resolve(id, Some(host.as_str())).is_ok_and(|it| it.known), "{host}: {id}");
    }
    let stored = [catalog.models(), &catalog.calibrated()].concat();
    for model in stored.iter().filter(|it| it.facts.counting.tokenizer_path.is_none()) {
        assert!(!model.id.as_str().contains(char::is_control), "{model:?}");
        check_soundly(&engine, &request, model.id.as_str());
    }
});

fn calibrates(calibration: Calibration, name: &str) {
    let (mut store, model) = (Store::default(), ENGINE.model(name).unwrap());
    ENGINE.catalog().record_calibration(&mut store, &model, calibration.clone());
    let saved = Store::parse(store.to_text()).expect("a store as it was written");
    let engine = Engine::builder().catalog(ENGINE.catalog().clone()).store(saved).build();
    assert_eq!(engine.model(name).unwrap().facts.calibration.as_deref(), Some(&calibration));
    for body in [CHAT, AGENT] {
        check_soundly(&engine, &engine.read(body, name).unwrap(), name).expect("a small request");
    }
    assert!(store.forget_calibration(&model.id));
    assert_eq!(store, Store::default());
}
