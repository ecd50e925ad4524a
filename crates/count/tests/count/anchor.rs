use std::sync::Arc;

use willfit_catalog::Catalog;
use willfit_core::Request;
use willfit_count::{Anchored, Counter, TokenCounter};

#[test]
fn a_bill_moves_only_its_own_models_count_however_it_is_asked_for() {
    let resolve = |name| Catalog::builtin().resolve(name, None).unwrap();
    let (billed, twin) = (resolve("openai/gpt-4o"), resolve("azure/gpt-4o"));
    let earlier = Request::builder().user("Hi");
    let later = earlier.clone().assistant("Hi").user("Hi").build();
    // The rules give 8 and 18, and the bill is 2 lower.
    let counter = Anchored::new(Arc::new(Counter::new()), billed.id.clone(), earlier.build(), 6);

    let each: Vec<_> = counter.count_each(&later, &[&twin, &billed]).iter().cloned().collect();
    assert_eq!(each, [counter.count(&later, &twin), counter.count(&later, &billed)]);
    let within = |model| counter.count_up_to(&later, model, 17).unwrap().map(|it| it.tokens);
    assert_eq!((within(&twin), within(&billed)), (None, Some(16)));
}
