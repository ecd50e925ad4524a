use serde_json::Value;
use willfit_core::{Capability, Error, Facts, FailureClass, ListedModel, Listing, Result};
use willfit_discovery::{Discoverer, Field, Page, all_pages, async_trait, listed, read_listing};

use crate::{OpenRouter, prices::prices};

const INPUTS: &str = "/architecture/input_modalities";
const OUTPUTS: &str = "/architecture/output_modalities";
const PARAMETERS: &str = "/supported_parameters";

/// Each capability, the list that can name it, and its name there.
const LISTS: [(Capability, &str, &str); 9] = [
    (Capability::Chat, OUTPUTS, "text"),
    (Capability::Embeddings, OUTPUTS, "embeddings"),
    (Capability::Vision, INPUTS, "image"),
    (Capability::Audio, INPUTS, "audio"),
    (Capability::Pdf, INPUTS, "file"),
    (Capability::Tools, PARAMETERS, "tools"),
    (Capability::JsonMode, PARAMETERS, "response_format"),
    (Capability::StructuredOutput, PARAMETERS, "structured_outputs"),
    (Capability::Reasoning, PARAMETERS, "reasoning"),
];

#[async_trait]
impl Discoverer for OpenRouter {
    async fn discover(&self) -> Result<Listing> {
        let entries = all_pages(self.http.provider(), |link| self.page(link)).await?;
        self.check_key().await?;
        read_listing(self.http.provider(), &entries, model)
    }
}

impl OpenRouter {
    async fn page(&self, link: Option<String>) -> Result<Page> {
        let mut url = self.http.url(&["models"]);
        match link {
            // Only the link's query is taken, so that it cannot lead to another host.
            Some(link) => url.set_query(link.split_once('?').map(|(_, query)| query)),
            // Without this, embedding models are left out.
            None => drop(url.query_pairs_mut().append_pair("output_modalities", "all")),
        }
        let page = self.http.get(url).await?;
        let next = page["links"]["next"].as_str().map(Into::into);
        Ok(Page { entries: page["data"].clone(), next })
    }

    /// The listing is public, so it does not show that a key is bad.
    async fn check_key(&self) -> Result<()> {
        if !self.http.endpoint().has_key() {
            return Ok(());
        }
        match self.http.look_up(self.http.url(&["key"]), None).await {
            Err(Error::Provider(it)) if it.class == FailureClass::Auth => Err(it.into()),
            _ => Ok(()),
        }
    }
}

fn model(entry: &Value) -> Option<ListedModel> {
    let top = &entry["top_provider"];
    let windows = [entry["context_length"].limit(), top["context_length"].limit()];
    let mut facts = Facts::default();
    facts.limits.context_window = windows.into_iter().flatten().min();
    facts.limits.max_output = top["max_completion_tokens"].limit();
    facts.prices = prices(&entry["pricing"]);
    facts.retires = entry["expiration_date"].day();
    for (capability, list, name) in LISTS {
        facts.capabilities.set(capability, entry.pointer(list).and_then(|it| it.lists(name)));
    }
    listed(entry["id"].as_str()?, facts)
}
