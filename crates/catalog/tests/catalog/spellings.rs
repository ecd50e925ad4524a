//! Names as other tools and other hosts write them.

use serde_json::json;
use willfit_catalog::{Catalog, Store};
use willfit_core::{Error, Host};

use crate::{DAY, builtin, declare, discovered, id, limits, prices, resolve, with_store};

#[test]
fn another_tools_spelling_resolves_to_ours() {
    let haiku = "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0";
    let fireworks = "fireworks/accounts/fireworks/models/gpt-oss-120b";
    for (name, expected) in [
        ("vertex_ai/gemini-2.5-flash", "vertex/gemini-2.5-flash"),
        ("google_vertexai:gemini-2.5-flash", "vertex/gemini-2.5-flash"),
        ("google-gla:gemini-2.5-flash", "gemini/gemini-2.5-flash"),
        ("Google_GenAI:models/gemini-2.5-flash", "gemini/gemini-2.5-flash"),
        ("openai:gpt-4o", "openai/gpt-4o"),
        ("openai-responses:gpt-5.4", "openai/gpt-5.4"),
        ("openai/responses/gpt-5.4", "openai/gpt-5.4"),
        ("azure/o_series/o3", "azure/o3"),
        ("azure_ai/claude-haiku-4-5", "azure/claude-haiku-4-5"),
        ("anthropic/claude-sonnet-4.6", "anthropic/claude-sonnet-4-6"),
        ("mistralai:mistral-large-latest", "mistral/mistral-large-latest"),
        ("groq:openai/gpt-oss-20b", "groq/openai/gpt-oss-20b"),
        ("bedrock/converse/us.anthropic.claude-haiku-4-5-20251001-v1:0", haiku),
        ("bedrock/invoke/us.anthropic.claude-haiku-4-5-20251001-v1:0", haiku),
        ("bedrock_converse:us.anthropic.claude-haiku-4-5-20251001-v1:0", haiku),
        ("amazon-bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0", haiku),
        ("together_ai/openai/gpt-oss-120b", "together/openai/gpt-oss-120b"),
        ("fireworks_ai/gpt-oss-120b", fireworks),
        ("fireworks-ai/accounts/fireworks/models/gpt-oss-120b", fireworks),
        ("accounts/fireworks/models/gpt-oss-120b", fireworks),
        ("fireworks/kimi-k3-fast", "fireworks/accounts/fireworks/routers/kimi-k3-fast"),
        ("huggingface/groq/openai/gpt-oss-120b", "huggingface/openai/gpt-oss-120b:groq"),
        ("moonshotai:kimi-k2.6", "moonshot/kimi-k2.6"),
        ("cohere_chat/command-a-03-2025", "cohere-api/command-a-03-2025"),
        ("vercel_ai_gateway/openai/gpt-4o", "vercel/openai/gpt-4o"),
    ] {
        let model = builtin(name);
        assert_eq!((model.id.as_str(), model.known), (expected, true), "{name}");
    }
}

#[test]
fn a_spelling_that_names_the_provider_resolves_for_a_new_id_too() {
    let profile = "arn:aws:bedrock:us-east-1:1:application-inference-profile/abc";
    for (name, expected) in [
        ("openai:gpt-7", "openai/gpt-7"),
        ("openai/responses/gpt-7", "openai/gpt-7"),
        ("ollama_chat/qwen3:4b", "ollama/qwen3:4b"),
        ("ollama:llama3:8b", "ollama/llama3:8b"),
        ("together_ai/acme/m", "together/acme/m"),
        ("accounts/fireworks/models/m", "fireworks/accounts/fireworks/models/m"),
        (profile, &format!("bedrock/{profile}")),
        (&format!("bedrock/converse/{profile}"), &format!("bedrock/{profile}")),
    ] {
        let model = builtin(name);
        assert_eq!((model.id.as_str(), model.known), (expected, false), "{name}");
    }
}

#[test]
fn a_tag_or_a_makers_folder_names_no_provider() {
    for name in ["llama3:8b", "mistral:7b", "mistral:instruct", "google/m", "nvidia/m", "openai:"] {
        let resolved = Catalog::builtin().resolve(name, None);
        assert!(matches!(resolved, Err(Error::UnknownModel { .. })), "{name}: {resolved:?}");
    }
    let catalog = discovered("ollama", Host::Ollama, json!([{"id": "mistral:nemo", "facts": {}}]));
    assert_eq!(resolve(&catalog, "mistral:nemo").id, id("ollama/mistral:nemo"));
}

#[test]
fn a_region_a_deployment_or_a_pinned_provider_gives_limits_and_no_price() {
    for name in [
        "bedrock/us-gov-west-1/amazon.nova-micro-v1:0",
        "azure/eu/gpt-4o",
        "huggingface/openai/gpt-oss-120b:groq",
        "fireworks/accounts/fireworks/models/gpt-oss-120b#accounts/acme/deployments/d1",
    ] {
        let model = builtin(name);
        assert_eq!((model.id.as_str(), prices(&model)), (name, json!({})));
        assert!(limits(&model)[0] >= 128_000, "{name}");
    }
}

#[test]
fn the_makers_name_is_recognised_on_every_host() {
    for (name, expected) in [
        ("huggingface/openai/gpt-oss-120b:groq", "gpt-oss-120b"),
        ("fireworks/accounts/fireworks/models/llama-v3p1-8b-instruct", "llama-3.1-8b-instruct"),
        ("fireworks/accounts/fireworks/models/qwen2p5-72b#accounts/a/deployments/d", "qwen2.5-72b"),
        ("cerebras/qwen-3-32b", "qwen3-32b"),
        ("cerebras/zai-glm-4.7", "glm-4.7"),
        ("bedrock/moonshot.kimi-k2-thinking", "kimi-k2-thinking"),
        ("ovhcloud/Meta-Llama-3_3-70B-Instruct", "llama-3.3-70b-instruct"),
        ("databricks/databricks-gpt-5-4-mini", "gpt-5.4-mini"),
        ("databricks/databricks-meta-llama-3-8b", "llama-3-8b"),
        ("databricks/databricks-claude-sonnet-4-5", "claude-sonnet-4-5"),
        ("dashscope/qwen2-5-72b-instruct", "qwen2.5-72b-instruct"),
        ("ollama/llama3:8b-q4_0", "llama3-8b-q4_0"),
    ] {
        assert_eq!(builtin(name).facts.counting.base.as_deref(), Some(expected), "{name}");
    }
}

#[test]
fn the_long_window_suffix_means_that_model_and_is_not_sent() {
    assert_eq!(builtin("claude-sonnet-4-6[1m]"), builtin("claude-sonnet-4-6"));
    assert_eq!(builtin("claude-sonnet-4-6[1m][1m]"), builtin("claude-sonnet-4-6"));
    assert_eq!(limits(&builtin("anthropic/claude-sonnet-4-6[1M]"))[0], 1_000_000);
    assert_eq!(limits(&builtin("claude-haiku-4-5[1m]"))[0], 200_000);
    assert_eq!(limits(&builtin("claude-opus-7[1m]")), [0; 3]);

    let (mut catalog, name) = (Catalog::builtin(), "anthropic/claude-sonnet-4-5-20250929[1m]");
    let long = resolve(&catalog, name);
    assert_eq!((long.id.wire(), limits(&long)[0]), ("claude-sonnet-4-5-20250929", 1_000_000));
    assert_eq!(prices(&long)["tiers"][0]["above"], 200_000);
    assert_eq!(catalog.name_of(&long), name);

    declare(&mut catalog, long.id.as_str(), json!({"limits": {"context_window": 1000}}));
    assert_eq!(limits(&resolve(&catalog, name))[0], 1000);
}

#[test]
fn no_later_host_changes_what_a_bare_id_means() {
    let catalog = Catalog::builtin();
    let claims = |provider: &str| catalog.host(provider).is_some_and(|it| it.row().claims_bare_ids);
    let claimed = catalog.models().iter().filter(|model| claims(model.id.provider()));
    for id in claimed.map(|model| model.id.wire()) {
        let meant = match catalog.resolve(id, None) {
            Err(Error::AmbiguousModel { choices, .. }) => choices,
            resolved => vec![resolved.unwrap().id.clone()],
        };
        assert!(meant.iter().all(|it| claims(it.provider())), "{id}: {meant:?}");
    }
    for name in ["google/gemini-2.5-pro", "minimax/minimax-m2", "baseten/bison-1"] {
        assert_eq!(builtin(name).host, Host::OpenRouter, "{name}");
    }
}

#[test]
fn a_bare_id_means_a_later_host_only_if_it_is_the_maker_or_is_configured() {
    assert_eq!(builtin("glm-4.6").id, id("zai/glm-4.6"));
    let mut store = Store::default();
    let row = json!({"litellm_provider": "together_ai", "max_input_tokens": 9});
    store.import(&json!({"together_ai/acme/m": row}).to_string(), DAY).unwrap();
    let mut catalog = with_store(store);
    let Err(Error::UnknownModel { suggestions, .. }) = catalog.resolve("acme/m", None) else {
        panic!("the id went to a provider that was not named");
    };
    assert_eq!(suggestions[0], id("together/acme/m"));
    catalog.add_provider("together", Host::Together);
    assert_eq!(resolve(&catalog, "acme/m").id, id("together/acme/m"));
}

#[test]
fn a_gateways_id_stays_its_own_when_it_opens_with_a_later_hosts_name() {
    let name = "cerebras/gpt-oss-120b";
    let catalog = discovered("acme", Host::OpenAiCompatible, json!([{"id": name, "facts": {}}]));
    assert_eq!(resolve(&catalog, name).id.provider(), "acme");
    let direct = catalog.resolve("gpt-oss-120b", Some("cerebras")).unwrap();
    assert_eq!(resolve(&catalog, &catalog.name_of(&direct)).host, Host::Cerebras);
}
