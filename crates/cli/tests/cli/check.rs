use serde_json::json;

use crate::support::{ACME, Home, Run, chat, words};

#[test]
fn json_has_the_documented_shape() {
    let run = Home::with_config(ACME).run("check --json --max-tokens 500", chat(600).to_string());
    let report = run.exits(1).json();
    let expected = json!({
        "model": "acme/m", "verdict": "exceeds",
        "limits": {"context_window": 1000, "max_input": null, "max_output": 800},
        "reserved_output": 500, "output_room": 400, "exceeded": {"limit": "context_window", "by": 100},
        "cost": {"input": "0.0012", "max": "0.0062"},
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
    assert_eq!(report["count"]["tokens"], 600);
}

#[test]
fn the_exit_code_is_the_verdict() {
    let home = Home::with_config(ACME);
    home.run("check", chat(1000).to_string()).exits(0);
    home.run("check", chat(1001).to_string()).exits(1);
    home.run("check -m azure/team-prod-7", words(150_000)).exits(3).says(&["base_model"]);
    let remote = json!([{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "https://example.com/a"}}]}]);
    home.run("check -m acme/m", remote.to_string()).exits(3);
}

#[test]
fn the_report_shows_the_window_s_use_and_the_remedy() {
    let run = Home::with_config(ACME).run("check --max-tokens 500", chat(600).to_string()).exits(1);
    for shown in [
        "exceeds acme/m",
        "by 100",
        "messages 593",
        "reserved 500",
        "110.0% of 1,000",
        "cap of 400 would fit",
    ] {
        assert!(run.stdout.contains(shown), "no {shown:?} in {}", run.stdout);
    }
}

#[test]
fn colour_shows_only_where_it_is_wanted() {
    let home = Home::with_config(ACME);
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(home.command("check").envs(variables.iter().copied()), chat(10).to_string())
            .stdout
            .contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_text_is_one_user_message() {
    let report = Home::with_config(ACME).run("check --json -m acme/m", words(10)).exits(0).json();
    assert_eq!(report["count"]["tokens"], 17);
}

#[test]
fn an_embedding_batch_gets_its_split_points_or_the_input_at_fault() {
    let check = |inputs: Vec<String>| {
        let body = json!({"model": "text-embedding-3-small", "input": inputs});
        Home::new().run("check --json", body.to_string()).exits(1).json()
    };
    assert_eq!(check(vec![words(1000); 400])["splits"], json!([300]));
    assert_eq!(check(vec![words(1), words(9000)])["exceeded"]["index"], 1);
}

#[test]
fn bad_input_gets_exit_2_with_the_file_the_place_and_the_cause() {
    let home = Home::new();
    let cases: [(&[u8], &[&str]); 6] = [
        (b"{\"messages\": [\n{\"role\": }]}", &["line 2", "--format text"]),
        (
            br#"{"model": "gpt-4o", "messages": [{"role": "user", "content": 5}]}"#,
            &["messages[0].content"],
        ),
        (br#"{"model": "gpt-4o", "messages": "SECRET"}"#, &["messages"]),
        (b"\x89PNG\r\n\x1a\n", &["binary"]),
        (b"h\0i\0", &["UTF-16"]),
        (br#"{"messages": [{"role": "user", "content": "SECRET"}]}"#, &["no model"]),
    ];
    for (content, words) in cases {
        home.write("in.json", content);
        let run = home.run("check in.json", "").exits(2).says(&["in.json"]).says(words);
        assert!(!run.stderr.contains("SECRET") && run.stdout.is_empty());
    }
    home.run("check missing.json", "").exits(2).says(&["missing.json"]);
    home.run("check -m sonet-5", "Hi").exits(2).says(&["unknown model"]);
}

#[test]
fn with_json_every_error_is_json() {
    let home = Home::new();
    for (args, kind) in
        [("check --json", "invalid_request"), ("check --json --no-such-flag", "config")]
    {
        let report = home.run(args, "{").exits(2).json();
        assert_eq!(report["error"]["kind"], kind);
        assert!(report["error"]["message"].is_string());
    }
}

#[test]
fn the_configuration_comes_from_the_flag_the_variable_or_the_user_s_folder_and_never_from_here() {
    let home = Home::with_config(ACME);
    let window = |size| format!("[models.\"acme/m\"]\ncontext_window = {size}");
    home.write("flag.toml", window(1));
    home.write("variable.toml", window(2));
    for name in ["willfit.toml", "config.toml", "willfit/config.toml"] {
        home.write(name, window(3));
    }
    let found = |args: &str, variable: &str| {
        let mut command = home.command(&format!("check --json -m acme/m {args}"));
        Run::of(command.env("WILLFIT_CONFIG", variable), "Hi").json()["limits"]["context_window"]
            .clone()
    };
    assert_eq!(
        [found("--config flag.toml", "variable.toml"), found("", "variable.toml"), found("", "")],
        [1, 2, 1000]
    );
    home.run("check --config missing.toml", "Hi").exits(2).says(&["missing.toml"]);
}

#[test]
fn config_check_gives_the_file_the_line_and_a_suggestion() {
    Home::new().run("config check", "").exits(0);
    assert_eq!(Home::with_config(ACME).run("config check --json", "").exits(0).json()["ok"], true);
    let misspelt = Home::with_config("[models.\"acme/m\"]\nmax_ouput = 5");
    misspelt.run("config check", "").exits(2).says(&["config.toml", "line 2", "`max_output`"]);
    let looping = Home::with_config("[profiles.a]\nmodel = 'gpt-5.4'\nfallbacks = ['a']");
    looping.run("config check", "").exits(2).says(&["cycle"]);
}

#[test]
fn each_of_several_prompts_has_its_own_window_and_its_own_replies() {
    let home = Home::with_config(&ACME.replace("gpt-4o", "gpt-3.5-turbo-instruct"));
    let body = |longest| {
        let prompts = [words(500), words(longest), words(400)];
        json!({"model": "acme/m", "prompt": prompts, "max_tokens": 400, "n": 2}).to_string()
    };
    let report = home.run("check --json", body(600)).exits(0).json();
    assert_eq!((&report["count"]["tokens"], &report["output_room"]), (&json!(1500), &json!(400)));
    // 1,500 in at $2, and 3 × 2 × 400 out at $10.
    assert_eq!(report["cost"]["max"], "0.027");
    assert_eq!(home.run("check --json", body(601)).exits(1).json()["exceeded"]["by"], 1);
    home.run("select", body(601)).exits(1).says(&["601 input tokens"]);
    home.run("trim", body(601)).exits(2).says(&["each prompt"]);
}
