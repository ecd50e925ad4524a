use serde_json::json;

use crate::support::{ACME, Home};

#[test]
fn json_has_every_capability_and_each_fact_s_source() {
    let report = Home::with_config(ACME).run("models acme/n --json", "").exits(0).json();
    let [model] = report["models"].as_array().unwrap().as_slice() else { panic!("{report}") };
    assert_eq!(model["limits"]["context_window"], 500);
    assert_eq!(model["capabilities"].as_object().unwrap().len(), 11);
    assert_eq!(
        json!([model["capabilities"]["tools"], model["sources"]["tools"]]),
        json!([false, "configured"])
    );
}

#[test]
fn it_filters_by_name_provider_and_capability() {
    let home = Home::with_config(ACME);
    let names = |args: &str| {
        let report = home.run(&format!("models --json {args}"), "").json();
        report["models"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["model"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names("ACME"), ["acme/m", "acme/n"]);
    assert_eq!(names("--provider acme --capability tools"), ["acme/m"]);
    assert_eq!(names("claude-sonnet-5")[0], "anthropic/claude-sonnet-5");
}

#[test]
fn one_model_shows_its_facts_with_their_dates() {
    let run = Home::new().run("models anthropic/claude-sonnet-5", "").exits(0);
    let window = run.stdout.lines().find(|line| line.starts_with("context_window")).unwrap();
    assert!(window.contains("1,000,000") && window.contains("built-in  20"), "{window}");
}

#[test]
fn a_miss_is_a_no_with_suggestions() {
    Home::new().run("models claude-sonet-5", "").exits(1).says(&["anthropic/claude-sonnet-5"]);
}
