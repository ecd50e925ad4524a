//! A model's name, resolved in the built-in catalog and counted by the rules that it implies.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use willfit::{Counter, Engine, Host, Request, TokenCounter};
use willfit_fuzz::{assert_sound, pick};

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::new);

fuzz_target!(|input: &[u8]| {
    let Ok(name) = str::from_utf8(input) else { return };
    let catalog = ENGINE.catalog();
    // A bare name that nobody lists is compared with every id, which is slow, so most get a provider.
    let has_provider = name.split_once('/').is_some_and(|it| catalog.host(it.0).is_some());
    let stands_alone = has_provider || *pick(&Vec::from_iter(0..50), input) == 0;
    let provider = (!stands_alone).then(|| *pick(Host::NAMES, input));
    let Ok(model) = catalog.resolve(name, provider) else { return };

    assert!(!model.id.as_str().contains(char::is_control), "{model:?}");
    assert!(model.known || model.facts.limits == Default::default(), "{model:?}");
    assert_eq!(catalog.resolve(model.id.as_str(), None).as_ref(), Ok(&model));
    let shouted = catalog.resolve(&format!(" {}\n", name.to_ascii_uppercase()), provider);
    assert_eq!(shouted.as_ref().map(|it| &it.facts), Ok(&model.facts));

    let request = Request::builder().system("Be brief.").user("Hi").build();
    assert_sound(&Counter::new().count(&request, &model).unwrap(), name);
});
