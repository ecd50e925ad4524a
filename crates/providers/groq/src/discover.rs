use serde_json::Value;
use willfit_core::{Capability, Facts, ListedModel, Listing, Result};
use willfit_discovery::{Discoverer, Field, async_trait, listed, read_listing};

use crate::Groq;

/// Each capability, the list that can name it, and its name there.
const LISTS: [(Capability, &str, &str); 7] = [
    (Capability::Chat, "output_modalities", "text"),
    (Capability::Vision, "input_modalities", "image"),
    (Capability::Audio, "input_modalities", "audio"),
    (Capability::Tools, "supported_features", "tools"),
    (Capability::JsonMode, "supported_features", "json_mode"),
    (Capability::StructuredOutput, "supported_features", "structured_outputs"),
    (Capability::Reasoning, "supported_features", "reasoning"),
];

#[async_trait]
impl Discoverer for Groq {
    async fn discover(&self) -> Result<Listing> {
        let answer = self.http.get(self.http.url(&["models"])).await?;
        read_listing(self.http.provider(), &answer["data"], model)
    }
}

fn model(entry: &Value) -> Option<ListedModel> {
    let either = |name: &str, other: &str| entry[name].limit().or(entry[other].limit());
    let mut facts = Facts::default();
    facts.limits.context_window = either("context_window", "context_length");
    facts.limits.max_output = either("max_completion_tokens", "max_output_length");
    facts.retired = entry["active"].as_bool().map(|active| !active);
    for (capability, list, name) in LISTS {
        facts.capabilities.set(capability, entry[list].lists(name));
    }
    // A speech model's price is not known to be for a token.
    if facts.capabilities.get(Capability::Chat) != Some(false) {
        let (pricing, rates) = (&entry["pricing"], &mut facts.prices.base);
        rates.input = pricing["prompt"].token_price();
        rates.output = pricing["completion"].token_price();
        rates.cache_read = pricing["input_cache_read"].token_price();
    }
    listed(entry["id"].as_str()?, facts)
}
