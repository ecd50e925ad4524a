use serde_json::{Value, json};

use crate::support::{ACME, Home, chat};

fn home() -> Home {
    Home::with_config(&format!(
        "{ACME}\n[profiles.all]\n[profiles.small]\nprefer = ['acme/n']\nmax_input_price = 1"
    ))
}

fn with_tool() -> Value {
    let mut body = chat(10);
    body["tools"] = json!([{"type": "function", "function": {"name": "f"}}]);
    body
}

#[test]
fn it_prints_the_cheapest_model_that_can_serve() {
    let home = home();
    let chosen = |body: Value| home.run("select --profile all", body.to_string()).exits(0).stdout;
    assert_eq!(
        [chosen(chat(10)), chosen(chat(600)), chosen(with_tool())],
        ["acme/n\n", "acme/m\n", "acme/m\n"]
    );
}

#[test]
fn json_has_the_documented_shape() {
    let report = home()
        .run("select --profile all --json --explain", with_tool().to_string())
        .exits(0)
        .json();
    let head = json!([
        report["model"],
        report["operation"],
        report["enforcement"],
        report["check"]["verdict"]
    ]);
    assert_eq!(head, json!(["acme/m", "tools", "enforce", "fits"]));
    let candidates: Vec<_> = report["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["model"], it["rejected"]["reason"]]))
        .collect();
    assert_eq!(candidates, [json!(["acme/m", null]), json!(["acme/n", "operation_unsupported"])]);
}

#[test]
fn the_four_outcomes_stay_distinct() {
    let home = home();
    let outcome = |args: &str, body: Value| {
        home.run(&format!("select --json {args}"), body.to_string()).exits(1).json()
    };
    let nothing = outcome("--min-context-window 5e3", chat(10));
    assert!(nothing["model"].is_null() && nothing.get("error").is_none());

    let mut unsupported = outcome("--profile small", with_tool())["error"].take();
    unsupported["message"] = json!("…");
    let expected = json!({"kind": "unsupported_feature", "message": "…", "profile": "small", "capability": "tools", "operation": "tools"});
    assert_eq!(unsupported, expected);
    assert_eq!(outcome("--profile all", chat(2000))["error"]["kind"], "token_limit_reached");
    assert_eq!(outcome("--max-cost 0.0001", chat(10))["error"]["kind"], "over_budget");
}

#[test]
fn it_needs_a_request_or_an_operation() {
    home().run("select", "").exits(2).says(&["--operation"]);
    assert_eq!(home().run("select --operation TOOLS", "").exits(0).stdout, "acme/m\n");
    assert_eq!(
        home().run("select --operation chat --profile all", chat(600).to_string()).exits(0).stdout,
        "acme/m\n"
    );
}

#[test]
fn an_observed_mismatch_and_a_bad_switch_are_warnings() {
    let with_switch = |value| {
        let config = format!("[routing]\noperation_capability_enforcement = '{value}'\n{ACME}");
        Home::with_config(&config).run("select --operation tools", "").exits(0)
    };
    assert_eq!(with_switch("observe").says(&["warning", "lacks `tools`"]).stdout, "acme/n\n");
    assert_eq!(with_switch("Observe").says(&["warning", "\"Observe\""]).stdout, "acme/m\n");
}

#[test]
fn with_no_provider_named_it_advises_from_the_whole_catalog_and_sums_up_the_reasons() {
    let run = Home::new()
        .run("select --operation vision --explain", "")
        .exits(0)
        .says(&["whole catalog"]);
    assert!(
        run.stdout.lines().count() < 30 && run.stdout.contains("operation_unsupported"),
        "{}",
        run.stdout
    );
}
