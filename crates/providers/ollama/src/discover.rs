use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use willfit_core::{Error, Facts, FailureClass, Hosting, Listing, Result};
use willfit_discovery::{Discoverer, async_trait, listed, read_listing};

use crate::{Ollama, facts::facts, host::is_cloud};

/// How many models are asked about at once.
const PARALLEL: usize = 4;

#[async_trait]
impl Discoverer for Ollama {
    async fn discover(&self) -> Result<Listing> {
        let tags = self.http.get(self.http.url(&["api", "tags"])).await?;
        let mut listing = read_listing(self.http.provider(), &tags["models"], |tag| {
            listed(name(tag)?, Facts::default())
        })?;
        let loaded = self.detail("ps", None).await?.unwrap_or_default();
        let bodies: Vec<_> = listing.models.iter().map(|it| json!({"model": it.id})).collect();
        let shown = stream::iter(bodies).map(|body| self.detail("show", Some(body.to_string())));
        let shown: Vec<_> = shown.buffered(PARALLEL).try_collect().await?;

        for (model, shown) in listing.models.iter_mut().zip(shown) {
            if shown.is_none() {
                listing.warnings.push(format!("the server could not describe {}", model.id));
                listing.undescribed.push(model.id.clone());
            }
            let (tag, loaded) = (entry(&tags, &model.id), entry(&loaded, &model.id));
            model.facts = facts(tag, &shown.unwrap_or_default(), loaded);
            if is_cloud(self.http.endpoint()) {
                model.facts.hosting = Some(Hosting::Relayed);
            }
        }
        Ok(listing)
    }
}

impl Ollama {
    /// `None` if the server answers but cannot tell, as for a model whose file is damaged. A
    /// server that is only busy fails the listing, so that what it stated before is kept.
    async fn detail(&self, route: &str, body: Option<String>) -> Result<Option<Value>> {
        let ask = || self.http.look_up(self.http.url(&["api", route]), body.clone());
        match self.http.endpoint().retry().run(ask).await {
            Err(Error::Provider(it))
                if matches!(it.status, Some(400 | 404 | 500))
                    || it.class == FailureClass::BadAnswer =>
            {
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }
}

fn name(entry: &Value) -> Option<&str> {
    entry["name"].as_str().or(entry["model"].as_str())
}

fn entry<'a>(list: &'a Value, id: &str) -> &'a Value {
    let mut entries = list["models"].as_array().into_iter().flatten();
    entries.find(|entry| name(entry) == Some(id)).unwrap_or(&Value::Null)
}
