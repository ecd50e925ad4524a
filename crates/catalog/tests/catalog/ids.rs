//! From names to models.

use serde_json::json;
use willfit_catalog::Catalog;
use willfit_core::{Error, Host};

use crate::{builtin, declare, discovered, id, limits, prices, resolve};

fn acme() -> Catalog {
    let mut catalog = Catalog::empty();
    declare(&mut catalog, "acme/m-4", json!({"limits": {"context_window": 1000}}));
    declare(&mut catalog, "acme/m-4-mini", json!({"limits": {"context_window": 500}}));
    catalog
}

#[test]
fn a_longer_name_is_not_matched_by_prefix() {
    let Err(Error::UnknownModel { suggestions, .. }) = acme().resolve("m-4.1", None) else {
        panic!("m-4.1 resolved");
    };
    assert_eq!(suggestions[0], id("acme/m-4"));
    for name in ["acme/m-4.1", "acme/m-4-mini-2", "acme/m-4-2026-13-45", "acme/m-4-0613"] {
        let model = resolve(&acme(), name);
        assert_eq!((model.known, limits(&model)), (false, [0; 3]), "{name}");
    }
}

#[test]
fn a_dated_snapshot_takes_the_facts_of_its_model() {
    for name in ["m-4-mini-2026-03-01", "m-4-mini-20260301"] {
        let model = resolve(&acme(), name);
        assert_eq!((model.id.wire(), limits(&model)), (name, [500, 0, 0]));
    }
}

#[test]
fn a_snapshot_with_its_own_row_keeps_its_own_facts() {
    let first = builtin("gpt-4o-2024-05-13");
    assert_eq!(limits(&first), [128_000, 0, 4096]);
    assert_eq!(prices(&first), json!({"input": "5", "output": "15"}));
}

#[test]
fn hosted_ids_resolve_and_keep_their_wire_spelling() {
    for name in [
        "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0",
        "bedrock/anthropic.claude-haiku-4-5-20251001",
        "bedrock/arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0",
        "vertex/claude-haiku-4-5@20251001",
        "vertex/claude-haiku-4-5@20991231",
        "vertex/publishers/anthropic/models/claude-haiku-4-5",
        "openrouter/anthropic/claude-haiku-4.5:nitro",
        "openrouter/anthropic/claude-haiku-4-5",
        "azure/claude-haiku-4-5",
    ] {
        let model = builtin(name);
        assert_eq!((model.id.as_str(), limits(&model)[0]), (name, 200_000));
    }
}

#[test]
fn a_region_without_a_row_has_limits_and_no_price() {
    let model = builtin("bedrock/kr.anthropic.claude-haiku-4-5-20251001-v1:0");
    assert_eq!((limits(&model)[0], prices(&model)), (200_000, json!({})));
}

#[test]
fn another_version_or_variant_is_another_model() {
    for name in [
        "bedrock/anthropic.claude-haiku-4-5-20251001-v2:0",
        "openrouter/anthropic/claude-haiku-4.5:free",
        "mistral/mistral-large-2799",
    ] {
        assert!(!builtin(name).known, "{name}");
    }
}

#[test]
fn a_fine_tune_has_the_limits_of_its_base_and_no_price() {
    let base = builtin("gpt-4o-mini-2024-07-18");
    for name in ["ft:gpt-4o-mini-2024-07-18:acme::abc123", "azure/gpt-4o-mini-2024-07-18.ft-abc"] {
        let model = builtin(name);
        assert_eq!((limits(&model), prices(&model)), ([128_000, 0, 16_384], json!({})));
        assert_eq!(model.facts.counting, base.facts.counting);
    }
}

#[test]
fn a_bare_id_means_its_maker_or_the_only_provider_that_lists_it() {
    for (name, expected) in [
        ("claude-sonnet-5", "anthropic/claude-sonnet-5"),
        ("o3", "openai/o3"),
        ("grok-4.3", "xai/grok-4.3"),
        ("models/gemini-3.5-flash", "gemini/gemini-3.5-flash"),
        ("Models/Gemini-3.5-Flash", "gemini/gemini-3.5-flash"),
        ("gpt-35-turbo", "azure/gpt-35-turbo"),
        ("claude-haiku-4-5@20251001", "vertex/claude-haiku-4-5@20251001"),
        ("amazon.nova-micro-v1:0", "bedrock/amazon.nova-micro-v1:0"),
        ("z-ai/glm-4.6", "openrouter/z-ai/glm-4.6"),
        ("openrouter/auto", "openrouter/openrouter/auto"),
        ("  OpenAI/GPT-5.4 \n", "openai/gpt-5.4"),
        ("azure/phi-4", "azure/Phi-4"),
    ] {
        let model = builtin(name);
        assert_eq!((model.id.as_str(), model.known), (expected, true));
    }
}

#[test]
fn a_bare_id_that_several_providers_list_names_the_choices() {
    let error = Catalog::builtin().resolve("qwen/qwen3-32b", None).unwrap_err();
    let choices = vec![id("groq/qwen/qwen3-32b"), id("openrouter/qwen/qwen3-32b")];
    assert_eq!(error, Error::AmbiguousModel { name: "qwen/qwen3-32b".into(), choices });
}

#[test]
fn a_named_provider_takes_the_whole_name_as_its_id() {
    let catalog = Catalog::builtin();
    let model = catalog.resolve("openai/gpt-oss-20b", Some("Groq")).unwrap();
    assert_eq!((model.id.as_str(), model.known), ("groq/openai/gpt-oss-20b", true));
    assert!(!resolve(&catalog, "openai/gpt-oss-20b").known);
    assert!(matches!(catalog.resolve("m", Some("grok")), Err(Error::Config { .. })));
}

#[test]
fn new_and_private_names_have_no_limits_and_no_price() {
    for name in ["azure/team-prod-7", "gpt-7", "claude-opus-7", "mistral/m-next"] {
        let model = builtin(name);
        assert_eq!((model.known, limits(&model), prices(&model)), (false, [0; 3], json!({})));
    }
}

#[test]
fn a_slip_suggests_the_model_at_the_named_provider_or_its_maker() {
    for (name, expected) in [
        ("cluade-sonnet-5", "anthropic/claude-sonnet-5"),
        ("claude-sonnet-4.6", "anthropic/claude-sonnet-4-6"),
        ("antropic/claude-opus-5", "anthropic/claude-opus-5"),
        ("gpt4o", "openai/gpt-4o"),
        ("openai:gpt-4o", "openai/gpt-4o"),
        ("vertex_ai/gemini-2.5-flash", "vertex/gemini-2.5-flash"),
        ("ollama_chat/qwen3:4b", "ollama/qwen3:4b"),
        ("anthropic:claude-sonet-5", "anthropic/claude-sonnet-5"),
        ("mistral:7b", "ollama/mistral:7b"),
        ("qwen3:4b", "ollama/qwen3:4b"),
        ("azure/gpt-5.4-minni", "azure/gpt-5.4-mini"),
    ] {
        assert_eq!(Catalog::builtin().suggest(name).first(), Some(&id(expected)), "{name}");
    }
    assert_eq!(Catalog::builtin().suggest("zzzzzz"), []);
}

#[test]
fn names_that_cannot_be_ids_are_refused() {
    let catalog = Catalog::builtin();
    for name in ["", " ", "openai/", "/", "openai/gpt\n4", "openai/\u{1b}[2J"] {
        assert!(matches!(catalog.resolve(name, None), Err(Error::UnknownModel { .. })), "{name:?}");
    }
    assert!(matches!(catalog.resolve(&"a".repeat(5000), None), Err(Error::TooLarge { .. })));
}

#[test]
fn a_provider_has_the_models_of_its_kind() {
    let mut catalog = Catalog::builtin();
    catalog.add_provider("work", Host::Anthropic);
    catalog.add_provider("gateway", Host::OpenAiCompatible);
    assert_eq!(limits(&resolve(&catalog, "work/claude-haiku-4-5")), [200_000, 0, 64_000]);
    assert_eq!(catalog.models_of("work").len(), catalog.models_of("anthropic").len());

    let relayed = resolve(&catalog, "gateway/gpt-4o");
    assert_eq!((limits(&relayed), prices(&relayed)), ([0; 3], json!({})));
    assert_eq!(catalog.models_of("gateway"), []);
    assert_eq!(catalog.host("openai-compatible"), None);
}

#[test]
fn an_ollama_name_without_a_tag_means_latest_and_no_other_tag() {
    let models = json!([{"id": "qwen3:latest", "facts": {"trained_window": 40960}}]);
    let catalog = discovered("ollama", Host::Ollama, models);
    let model = resolve(&catalog, "qwen3");
    assert_eq!((model.id.as_str(), model.unlisted), ("ollama/qwen3", false));
    assert_eq!(model.facts.trained_window.map(u64::from), Some(40_960));

    let other = resolve(&catalog, "ollama/qwen3:14b");
    assert_eq!((other.id.wire(), other.facts.trained_window), ("qwen3:14b", None));
}

#[test]
fn ids_that_differ_only_in_case_stay_apart() {
    let model = |id, window| json!({"id": id, "facts": {"limits": {"context_window": window}}});
    let catalog = discovered("acme", Host::OpenAiCompatible, json!([model("M", 1), model("m", 2)]));
    assert_eq!(["acme/M", "acme/m"].map(|name| limits(&resolve(&catalog, name))[0]), [1, 2]);
}
