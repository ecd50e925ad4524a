//! The built-in facts, against the providers' own figures.

use serde_json::json;
use willfit_catalog::Catalog;
use willfit_core::{Capability, Host, Overflow};

use crate::{builtin, limits, prices};

#[test]
fn the_three_limits_are_kept_apart() {
    for (name, expected) in [
        ("gpt-5", [400_000, 272_000, 128_000]),
        ("gpt-5.5", [1_050_000, 922_000, 128_000]),
        ("gpt-6.3-astra", [1_050_000, 922_000, 128_000]),
        ("azure/gpt-5.5", [1_050_000, 922_000, 128_000]),
        ("openrouter/openai/gpt-5", [400_000, 272_000, 128_000]),
        ("gpt-4o", [128_000, 0, 16_384]),
        ("claude-sonnet-4-5", [200_000, 0, 64_000]),
        ("claude-opus-5-6", [1_000_000, 0, 0]),
        ("gemini-3.6-flash", [0, 1_048_576, 65_536]),
        ("gemini-4-carbon", [0, 1_048_576, 0]),
        ("codestral-latest", [256_000, 0, 0]),
        ("mistral-medium-2508", [131_072, 0, 0]),
        ("grok-4.7", [500_000, 0, 0]),
        ("deepseek-v4-pro", [1_000_000, 0, 393_216]),
        ("text-embedding-3-small", [0, 8192, 0]),
    ] {
        assert_eq!(limits(&builtin(name)), expected, "{name}");
    }
}

#[test]
fn prices_are_decimals_per_million_with_cache_rates_and_tiers() {
    assert_eq!(
        prices(&builtin("claude-haiku-4-5")),
        json!({"input": "1", "output": "5", "cache_read": "0.1", "cache_write": "1.25",
               "cache_write_hour": "2"})
    );
    assert_eq!(
        prices(&builtin("gpt-5.5"))["tiers"],
        json!([{"above": 272_000, "input": "10", "output": "45", "cache_read": "1"}])
    );
}

#[test]
fn embedding_models_carry_the_limits_of_a_batch() {
    let batch = builtin("text-embedding-3-large").facts.batch;
    assert_eq!(json!(batch), json!({"max_inputs": 2048, "max_tokens": 300_000}));
}

#[test]
fn models_state_whether_they_chat_or_embed() {
    for (name, chat, embeddings) in [
        ("gpt-5.4", true, false),
        ("claude-opus-5-6", true, false),
        ("mistral-embed", false, true),
        ("whisper-1", false, false),
        ("gpt-image-2", false, false),
        ("omni-moderation-latest", false, false),
        ("mistral-ocr-latest", false, false),
        ("groq/meta-llama/llama-prompt-guard-2-22m", false, false),
    ] {
        let stated = builtin(name).facts.capabilities;
        let stated = [Capability::Chat, Capability::Embeddings].map(|it| stated.get(it));
        assert_eq!(stated, [Some(chat), Some(embeddings)], "{name}");
    }
}

#[test]
fn only_claude_from_4_5_shortens_its_reply() {
    for (name, expected) in [
        ("claude-haiku-4-5", Overflow::ShortensReply),
        ("bedrock/us.anthropic.claude-opus-4-8", Overflow::ShortensReply),
        ("claude-opus-4-1", Overflow::Rejects),
        ("claude-sonnet-4-0", Overflow::Rejects),
        ("openrouter/anthropic/claude-opus-5", Overflow::Rejects),
        ("gpt-4o", Overflow::Rejects),
    ] {
        assert_eq!(builtin(name).facts.overflow, Some(expected), "{name}");
    }
}

#[test]
fn retired_models_still_resolve_and_say_so() {
    for (name, longest) in [
        ("claude-3-haiku", 200_000),
        ("claude-3-5-sonnet-20241022", 200_000),
        ("claude-sonnet-4-0", 200_000),
        ("gpt-3.5-turbo", 16_385),
        ("gemini-2.0-flash", 1_048_576),
    ] {
        let model = builtin(name);
        assert_eq!(limits(&model).into_iter().max(), Some(longest), "{name}");
        let past = model.facts.retires.is_some_and(|day| Some(day) < Catalog::builtin().date());
        assert!(past || model.facts.retired == Some(true), "{name}");
    }
}

#[test]
fn a_local_model_is_free_unless_it_runs_in_the_cloud() {
    for name in ["ollama/qwen3:4b", "llamacpp/m.gguf", "ollama/cloud"] {
        assert_eq!(prices(&builtin(name))["output"], "0", "{name}");
    }
    for name in ["ollama/gpt-oss:120b-cloud", "ollama/team/glm-5:cloud"] {
        assert_eq!(prices(&builtin(name)), json!({}), "{name}");
    }
}

#[test]
fn every_row_is_listed_in_order_and_makes_sense() {
    let catalog = Catalog::builtin();
    assert!(catalog.models().is_sorted_by(|a, b| a.id < b.id));
    for model in catalog.models() {
        let (id, [window, input, _], prices) = (&model.id, limits(model), &model.facts.prices);
        let stated = model.facts.capabilities.stated().count();
        assert!(stated > 0 || window > 0 || input > 0, "{id} has no facts");
        assert!(window == 0 || input <= window, "{id}");
        assert!(model.host != Host::Gemini || window == 0, "{id}");
        assert!(prices.tiers.is_sorted_by_key(|tier| tier.above), "{id}");
        let free = prices.base.input.is_some_and(|price| price.is_zero());
        assert!(!free || id.wire().ends_with(":free"), "{id}");
    }
    assert_eq!(Catalog::empty().models(), []);
    assert_eq!(Catalog::empty().date(), None);
}
