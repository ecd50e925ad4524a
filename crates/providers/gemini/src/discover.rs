use serde_json::Value;
use willfit_core::{Capability, Facts, ListedModel, Listing, Result};
use willfit_discovery::{Discoverer, Field, Page, all_pages, async_trait, listed, read_listing};

use crate::Gemini;

#[async_trait]
impl Discoverer for Gemini {
    async fn discover(&self) -> Result<Listing> {
        let entries = all_pages(self.http.provider(), |token| self.page(token)).await?;
        read_listing(self.http.provider(), &entries, model)
    }
}

impl Gemini {
    async fn page(&self, token: Option<String>) -> Result<Page> {
        let is_first = token.is_none();
        let mut url = self.http.url(&["models"]);
        let token = token.map(|token| ("pageToken", token));
        url.query_pairs_mut().append_pair("pageSize", "1000").extend_pairs(token);
        let page = self.http.get(url).await?;
        // Google's JSON leaves out an empty list, as a last page can have.
        let entries = match &page["models"] {
            Value::Null if !is_first => Value::Array(Vec::new()),
            models => models.clone(),
        };
        Ok(Page { entries, next: page["nextPageToken"].as_str().map(Into::into) })
    }
}

fn model(entry: &Value) -> Option<ListedModel> {
    let methods = &entry["supportedGenerationMethods"];
    let generates = methods.lists("generateContent");
    let embeds = methods.lists("embedContent");
    let mut facts = Facts::default();
    facts.limits.max_input = entry["inputTokenLimit"].limit();
    // An embedding model's output limit of 1 is its one vector.
    facts.limits.max_output = entry["outputTokenLimit"].limit().filter(|_| embeds != Some(true));
    // Speech, image and music models generate content too, so only the method's absence tells.
    facts.capabilities.set(Capability::Chat, generates.filter(|generates| !generates));
    facts.capabilities.set(Capability::Embeddings, embeds);
    facts.capabilities.set(Capability::Reasoning, entry["thinking"].as_bool());
    let name = entry["name"].as_str()?;
    listed(name.strip_prefix("models/").unwrap_or(name), facts)
}
