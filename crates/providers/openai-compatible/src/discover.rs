use serde_json::Value;
use willfit_core::{Decimal, Facts, ListedModel, Listing, Prices, Rates, Result, Tier};
use willfit_discovery::{Discoverer, Field, async_trait, listed, read_listing};

use crate::{OpenAiCompatible, lm_studio};

#[async_trait]
impl Discoverer for OpenAiCompatible {
    async fn discover(&self) -> Result<Listing> {
        let answer = self.http.get(self.http.url(&["models"])).await?;
        // Some servers give the bare list.
        let entries = answer.get("data").unwrap_or(&answer);
        let mut listing = read_listing(self.http.provider(), entries, model)?;
        if listing.models.iter().all(|model| model.facts == Facts::default()) {
            lm_studio::describe(&self.http, &mut listing.models).await;
        }
        Ok(listing)
    }
}

fn model(entry: &Value) -> Option<ListedModel> {
    let id = entry["id"].as_str()?;
    let mut facts = Facts { prices: xai_prices(entry), ..Facts::default() };
    facts.limits.context_window =
        entry["max_model_len"].limit().or(entry["context_length"].limit());
    // vLLM names the repository behind a model that it serves under another name.
    let repository = entry["root"].as_str().filter(|root| *root != id).and_then(repository_name);
    facts.counting.base = repository.map(str::to_lowercase);
    Some(ListedModel { aliases: entry["aliases"].names(), ..listed(id, facts)? })
}

/// The `name` of `owner/name`. A folder's name says nothing about the model in it.
fn repository_name(root: &str) -> Option<&str> {
    let (owner, name) = root.split_once('/')?;
    (owner.starts_with(char::is_alphanumeric) && !name.contains('/')).then_some(name)
}

/// xAI states cents for a hundred million tokens, and zero for a price that does not apply.
fn xai_prices(entry: &Value) -> Prices {
    let rates = |suffix: &str| {
        let rate = |kind: &str| {
            let stated =
                entry[format!("{kind}_text_token_price{suffix}")].price(Decimal::new(1, 4));
            stated.filter(|price| !price.is_zero())
        };
        let [input, output, cache_read] = ["prompt", "completion", "cached_prompt"].map(rate);
        Rates { input, output, cache_read, ..Rates::default() }
    };
    let tier = |above: u64| Tier { above, rates: rates("_long_context") };
    let tier = entry["long_context_threshold"].limit().map(|above| tier(above.get()));
    Prices { base: rates(""), tiers: tier.into_iter().collect() }
}
