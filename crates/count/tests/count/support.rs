use serde_json::Value;
use willfit_catalog::Catalog;
use willfit_core::{Count, Format};
use willfit_count::{Counter, TokenCounter};

/// Counts `body` for a model of the built-in catalog.
#[track_caller]
pub(crate) fn count(model: &str, format: Format, body: &Value) -> Count {
    let model = Catalog::builtin().resolve(model, None).expect("the model resolves");
    let request = willfit_wire::read(body.to_string(), Some(format), |_| Default::default());
    Counter::new().count(&request.expect("the body is valid"), &model).expect("it can be counted")
}
