use std::time::SystemTime;

use chrono::{DateTime, Utc};
use serde_json::Value;
use willfit_core::{Capability, Facts, ListedModel, Listing, NaiveDate, Result};
use willfit_discovery::{Discoverer, Field, Page, all_pages, async_trait, listed, read_listing};

use crate::Anthropic;

/// None of the listing's flags is about ordinary tools.
const FLAGS: [(Capability, &str); 4] = [
    (Capability::Vision, "image_input"),
    (Capability::Pdf, "pdf_input"),
    (Capability::StructuredOutput, "structured_outputs"),
    (Capability::Reasoning, "thinking"),
];

#[async_trait]
impl Discoverer for Anthropic {
    async fn discover(&self) -> Result<Listing> {
        let entries = all_pages(self.http.provider(), |after| self.page(after)).await?;
        let today = DateTime::<Utc>::from(SystemTime::now()).date_naive();
        read_listing(self.http.provider(), &entries, |entry| model(entry, today))
    }
}

impl Anthropic {
    async fn page(&self, after: Option<String>) -> Result<Page> {
        let mut url = self.http.url(&["models"]);
        let after = after.map(|id| ("after_id", id));
        url.query_pairs_mut().append_pair("limit", "1000").extend_pairs(after);
        let page = self.http.get(url).await?;
        let last_listed = || page["data"].as_array()?.last()?["id"].as_str();
        let last = page["last_id"].as_str().or_else(last_listed);
        let next = last.filter(|_| page["has_more"] == true).map(Into::into);
        Ok(Page { entries: page["data"].clone(), next })
    }
}

fn model(entry: &Value, today: NaiveDate) -> Option<ListedModel> {
    let mut facts = Facts::default();
    // Despite its name, this window holds the output too.
    facts.limits.context_window = entry["max_input_tokens"].limit();
    facts.limits.max_output = entry["max_tokens"].limit();
    for (capability, flag) in FLAGS {
        facts.capabilities.set(capability, entry["capabilities"][flag]["supported"].as_bool());
    }
    facts.retired = entry["lifecycle"].as_str().map(|stage| stage == "retired");
    // A model that is still served has outlived a date in the past.
    let is_served = facts.retired == Some(false);
    facts.retires = entry["retires_at"].day().filter(|day| *day > today || !is_served);
    listed(entry["id"].as_str()?, facts)
}
