use serde_json::json;
use willfit_core::{Error, Operation, Request};
use willfit_selection::{Plan, Profile};

use crate::support::{World, any, names, priced, saying, tool};

fn world() -> World {
    let mut world = World::of([
        ("acme/first", priced("1", json!({}))),
        ("acme/second", priced("2", json!({}))),
        ("acme/small", json!({"limits": {"context_window": 2}})),
        ("acme/no-tools", json!({"capabilities": {"tools": false}})),
    ]);
    for name in ["first", "second", "small", "no-tools"] {
        add(&mut world, name, Profile::fixed(format!("acme/{name}")), &[]);
    }
    add(&mut world, "any", any().into(), &[]);
    world
}

fn add(world: &mut World, name: &str, mut profile: Profile, fallbacks: &[&str]) -> Profile {
    profile.fallbacks = names(fallbacks);
    world.policy.profiles.insert(name.to_owned(), profile.clone().named(name));
    profile.named(name)
}

fn plan(
    mut world: World,
    fallbacks: &[&str],
    operation: Operation,
    request: &Request,
) -> Result<Plan, Error> {
    let main = add(&mut world, "main", Profile::fixed("acme/first"), fallbacks);
    world.select(main, operation, request).into_plan()
}

fn models(plan: &Plan) -> Vec<&str> {
    plan.steps().map(|step| step.model().id.wire()).collect()
}

#[test]
fn a_fallback_that_cannot_serve_is_left_out_with_its_reason() {
    let request = saying(5).tool(tool()).build();
    let plan = plan(world(), &["small", "no-tools", "first", "second"], Operation::Tools, &request)
        .unwrap();
    assert_eq!(models(&plan), ["first", "second"]);
    let reasons: Vec<_> =
        plan.left_out().iter().map(|it| (it.profile.as_str(), it.reason)).collect();
    assert_eq!(
        reasons,
        [("small", "exceeds"), ("no-tools", "operation_unsupported"), ("first", "already_in_plan")]
    );
}

#[test]
fn a_fallback_with_criteria_takes_its_best_other_model() {
    let plan = plan(world(), &["any"], Operation::Chat, &saying(5).build()).unwrap();
    assert_eq!(models(&plan), ["first", "second"]);
}

#[test]
fn the_chain_is_followed_and_a_cycle_ends() {
    let mut world = world();
    add(&mut world, "second", Profile::fixed("acme/second"), &["main", "small"]);
    let plan = plan(world, &["second", "no-tools"], Operation::Chat, &saying(1).build()).unwrap();
    assert_eq!(models(&plan), ["first", "second", "small", "no-tools"]);
}

#[test]
fn embeddings_never_fall_back_to_another_model() {
    let request = Request::builder().embed(["a"]).build();
    assert_eq!(
        models(&plan(world(), &["second"], Operation::Embedding, &request).unwrap()),
        ["first"]
    );
}

#[test]
fn a_refusal_never_leads_to_a_fallback() {
    let mut world = world();
    let main = add(&mut world, "main", Profile::fixed("acme/small"), &["first"]);
    let outcome = world.select(main, Operation::Chat, &saying(5).build()).outcome;
    assert!(matches!(outcome, Err(Error::TokenLimitReached(_))));
}

#[test]
fn a_fallback_that_names_nothing_is_an_error() {
    let outcome = plan(world(), &["nothing"], Operation::Chat, &saying(1).build());
    assert!(matches!(outcome, Err(Error::Config { .. })));
}
