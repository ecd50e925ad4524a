use std::num::NonZeroU64;

use willfit::{Capability, Config, Enforcement, Engine, Error, Operation, Request, Route, Verdict};

fn engine(toml: &str) -> Engine {
    Engine::builder().config(Config::from_toml(toml).expect("it is valid")).build()
}

#[track_caller]
fn fault(toml: &str) -> String {
    Config::from_toml(toml).expect_err("it is not valid").to_string()
}

#[test]
fn the_switch_fails_closed_and_names_the_bad_value() {
    const KEY: &str = "[routing]\noperation_capability_enforcement";
    let cases = [
        (format!("{KEY} = \"Observe\""), "\"Observe\""),
        (format!("{KEY} = \"observe \""), "\"observe \""),
        (format!("{KEY} = \"obsrve\""), "obsrve"),
        (format!("{KEY} = false"), "false"),
        (format!("{KEY} = [\"observe\"]"), "[\"observe\"]"),
        (format!("{KEY}s = \"observe\""), "did you mean `operation_capability_enforcement`"),
        (format!("{KEY} = \"observe\"\nother = 1"), "other"),
        ("routing = \"observe\"".to_owned(), "not a table"),
        ("[[routing]]\noperation_capability_enforcement = \"observe\"".to_owned(), "not a table"),
    ];
    for (toml, named) in cases {
        let config = Config::from_toml(&toml).unwrap();
        assert_eq!(config.enforcement, Enforcement::Enforce, "{toml}");
        assert!(config.warnings[0].contains(named), "{:?}", config.warnings);
    }
    for (toml, expected) in [
        (String::new(), Enforcement::Enforce),
        ("[routing]".to_owned(), Enforcement::Enforce),
        (format!("{KEY} = \"enforce\""), Enforcement::Enforce),
        (format!("{KEY} = \"observe\""), Enforcement::Observe),
        ("routing.operation_capability_enforcement = 'observe'".to_owned(), Enforcement::Observe),
    ] {
        let config = Config::from_toml(&toml).unwrap();
        assert_eq!((config.enforcement, config.warnings.len()), (expected, 0), "{toml}");
    }
}

#[test]
fn settings_that_could_not_be_read_enforce() {
    assert_eq!(Config::from_toml("not toml").unwrap_or_default().enforcement, Enforcement::Enforce);
}

#[test]
fn a_profile_s_fit_check_fails_closed() {
    let config =
        Config::from_toml("[profiles.a]\nfit_check = 'observe'\n[profiles.b]\nfit_check = 'off'")
            .unwrap();
    assert_eq!(config.profiles["a"].fit_check, Enforcement::Observe);
    assert_eq!(config.profiles["b"].fit_check, Enforcement::Enforce);
    assert!(
        config.warnings[0].starts_with("line 4: `fit_check` is \"off\""),
        "{:?}",
        config.warnings
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        (
            "[models.\"acme/m\"]\n\ncontext_windw = 5",
            "line 3: unknown key `context_windw`; did you mean `context_window`?",
        ),
        ("[profile.a]", "line 1: unknown key `profile`; did you mean `profiles`?"),
        (
            "[models.\"acme/m\"]\nmax_input = 0",
            "line 2: `max_input`: expected a whole number of at least 1",
        ),
        ("[models.\"acme/m\"]\nmax_input = 1.5", "line 2: `max_input`: expected a whole number"),
        ("[models.\"acme/m\"]\ninput_price = -1", "line 2: `input_price`: expected a number"),
        ("[models.\"acme/m\"]\ninput_price = nan", "line 2: `input_price`: expected a number"),
        (
            "[models.\"acme/m\"]\ntokenizer = 'o200'",
            "line 2: unknown tokenizer `o200`; did you mean `o200k`?",
        ),
        ("[models.\"acme/m\"]\ncapabilities = { tool = true }", "unknown capability \"tool\""),
        ("[models.m]", "line 1: write the model as provider/id"),
        ("[providers.acme]", "line 1: provider `acme` needs a `kind`"),
        ("[providers.ollama]\nbase_url = 'localhost:1'", "must start with http://"),
        ("[providers.groq]\nbetas = ['a']", "line 1: `groq` has `betas`"),
        ("[profiles.a]\nmodel = 'acme/m'\nmax_cost = 1", "line 1: profile `a` has both"),
    ];
    for (toml, expected) in cases {
        assert!(fault(toml).contains(expected), "{}", fault(toml));
    }
}

#[test]
fn a_pasted_key_is_never_repeated() {
    const KEY: &str = "gsk_0123456789abcdefghijABCDEFGHIJ0123456789";
    for line in [
        format!("api_key = '{KEY}'"),
        format!("api_key_env = '{KEY}'"),
        format!("api_key_env = {KEY}"),
    ] {
        let message = fault(&format!("[providers.groq]\n{line}"));
        assert!(message.contains("api_key") && !message.contains("0123456789"), "{message}");
    }
}

#[test]
fn a_key_in_place_of_a_section_or_inside_a_broken_url_is_never_repeated() {
    assert_eq!(
        fault("[providers]\ngroq = 'gsk_zebra'"),
        "line 2: `groq`: expected a table, not a string"
    );
    let message = fault("[providers.groq]\nbase_url = 'https://me:zebra@example.com/?v=1");
    assert!(message.starts_with("line 2: ") && !message.contains("zebra"), "{message}");
}

#[test]
fn a_warning_stays_on_one_line() {
    let config = Config::from_toml("[routing]\n\"a\\nb\" = 1").unwrap();
    assert!(config.warnings[0].contains("unknown key `a\\nb`"), "{:?}", config.warnings);
}

#[test]
fn numbers_and_names_read_the_same_however_they_are_written() {
    let clean = Config::from_toml(
        "[models.\"acme/m\"]\ncontext_window = 200000\ninput_price = 0.1\ntokenizer = 'o200k'",
    );
    for window in ["200_000", "2e5", "200000.0", "'200000'"] {
        let toml = format!(
            "[models.\" Acme/m \"]\r\n\r\ncontext_window = {window}\r\ninput_price = 1e-1\r\ntokenizer = 'O200K_base'"
        );
        assert_eq!(Config::from_toml(&toml), clean);
    }
    let model = Engine::builder().config(clean.unwrap()).build().model("acme/m").unwrap();
    assert_eq!(model.facts.limits.context_window, NonZeroU64::new(200_000));
    assert_eq!(model.facts.prices.base.input.unwrap().to_string(), "0.1");
}

#[test]
fn a_private_name_is_unknown_until_it_has_a_base_model() {
    let request = Request::builder().user("Hello").build();
    let bare = Engine::new().check(&request, "azure/team-prod").unwrap();
    assert_eq!((bare.verdict, bare.cost.input), (Verdict::Unknown, None));
    assert!(bare.notes[0].contains("base_model"));

    let engine = engine("[models.\"azure/team-prod\"]\nbase_model = 'openai/gpt-5.4'");
    let (check, base) = (
        engine.check(&request, "azure/team-prod").unwrap(),
        engine.check(&request, "gpt-5.4").unwrap(),
    );
    assert_eq!(
        (check.verdict, check.limits, check.count.tokens),
        (Verdict::Fits, base.limits, base.count.tokens)
    );
}

#[test]
fn correcting_a_well_known_model_does_not_opt_its_provider_in() {
    let engine = engine("[models.\"openai/gpt-5.4\"]\ninput_price = 0.001\n[models.\"acme/m\"]");
    let selection =
        engine.select_for(&Route::default(), Default::default(), Operation::Chat, None).unwrap();
    assert_eq!(
        selection.candidates.iter().map(|it| it.model.as_str()).collect::<Vec<_>>(),
        ["acme/m"]
    );
}

#[test]
fn config_problems_show_what_cannot_work() {
    let engine = engine(
        r#"
        [models."acme/m"]
        capabilities = { tools = false }
        [models."azure/x"]
        base_model = "openai/no-such-model"
        [profiles.a]
        model = "acme/m"
        fallbacks = ["b", "cheep"]
        [profiles.b]
        model = "acme/m"
        fallbacks = ["a"]
        [profiles.cheap]
        capabilities = ["tools"]
        "#,
    );
    let problems = engine.config_problems();
    let expected = [
        "model `azure/x`",
        "did you mean `cheap`",
        "profile `cheap`: no model meets",
        "cycle: a -> b -> a",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    assert!(
        problems.iter().zip(expected).all(|(problem, it)| problem.contains(it)),
        "{problems:#?}"
    );
    assert!(matches!(engine.model("azure/x"), Err(Error::Config { .. })));
    assert_eq!(
        engine.model("acme/m").unwrap().facts.capabilities.get(Capability::Tools),
        Some(false)
    );
}
