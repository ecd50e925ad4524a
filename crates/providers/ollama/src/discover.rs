use std::num::NonZeroU64;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use willfit_core::{
    Capability, Counting, Error, Facts, FailureClass, Family, Hosting, Listing, Result, Vocabulary,
};
use willfit_discovery::{Discoverer, Field, async_trait, listed, read_listing};

use crate::{Ollama, host::is_cloud};

/// How many models are asked about at once.
const PARALLEL: usize = 4;

const NAMES: [(Capability, &str); 6] = [
    (Capability::Chat, "completion"),
    (Capability::Tools, "tools"),
    (Capability::Vision, "vision"),
    (Capability::Embeddings, "embedding"),
    (Capability::Reasoning, "thinking"),
    (Capability::Audio, "audio"),
];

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
            }
            let (tag, loaded) = (entry(&tags, &model.id), entry(&loaded, &model.id));
            model.facts = facts(tag, &shown.unwrap_or_default(), loaded, self.hosting(tag));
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

    fn hosting(&self, tag: &Value) -> Hosting {
        let is_relayed = is_remote(tag) || is_cloud(self.http.endpoint());
        if is_relayed { Hosting::Relayed } else { Hosting::Local }
    }
}

fn name(entry: &Value) -> Option<&str> {
    entry["name"].as_str().or(entry["model"].as_str())
}

fn entry<'a>(list: &'a Value, id: &str) -> &'a Value {
    let mut entries = list["models"].as_array().into_iter().flatten();
    entries.find(|entry| name(entry) == Some(id)).unwrap_or(&Value::Null)
}

fn is_remote(entry: &Value) -> bool {
    entry["remote_host"].as_str().is_some_and(|host| !host.is_empty())
}

fn facts(tag: &Value, shown: &Value, loaded: &Value, hosting: Hosting) -> Facts {
    let info = &shown["model_info"];
    let architecture = info["general.architecture"].as_str().unwrap_or_default();
    let trained = info[format!("{architecture}.context_length")].limit();
    let trained = trained.or(tag["details"]["context_length"].limit());
    // The parameter comes first, because a request reloads the model to honour it.
    let served = num_ctx(shown).or(loaded["context_length"].limit());

    let mut facts =
        Facts { trained_window: trained, counting: counting(shown), ..Facts::default() };
    facts.limits.context_window = served.map(|served| served.min(trained.unwrap_or(served)));
    facts.hosting = Some(if is_remote(shown) { Hosting::Relayed } else { hosting });
    for (capability, name) in NAMES {
        let stated = shown["capabilities"].lists(name).or(tag["capabilities"].lists(name));
        facts.capabilities.set(capability, stated);
    }
    facts
}

fn num_ctx(shown: &Value) -> Option<NonZeroU64> {
    let mut lines = shown["parameters"].as_str()?.lines();
    // Go prints a million as `1e+06`.
    Value::from(lines.find_map(|line| line.trim().strip_prefix("num_ctx"))?).limit()
}

/// The model file names its tokenizer. The architecture alone does not: many models that are
/// built like Llama have a vocabulary of their own.
fn counting(shown: &Value) -> Counting {
    let text = |key: &str| shown["model_info"][key].as_str().unwrap_or_default();
    let (family, vocabulary) = match (text("general.architecture"), text("tokenizer.ggml.pre")) {
        ("gptoss" | "gpt-oss", _) => (Some(Family::GptOss), Some(Vocabulary::O200k)),
        ("gemma3" | "gemma3n", _) => (None, Some(Vocabulary::Gemma)),
        (_, "llama-bpe" | "llama3") => (None, Some(Vocabulary::Llama3)),
        (_, "qwen2" | "deepseek-r1-qwen") => (None, Some(Vocabulary::Qwen)),
        (_, "tekken") => (None, Some(Vocabulary::Tekken)),
        (_, "deepseek-v3") => (None, Some(Vocabulary::DeepSeek)),
        _ => (None, None),
    };
    // Most of Ollama's templates are Go's, which has no `{%`.
    let jinja = shown["template"].as_str().filter(|template| template.contains("{%"));
    let system = shown["system"].as_str().filter(|system| !system.is_empty());
    Counting {
        family,
        vocabulary,
        chat_template: jinja.map(Into::into),
        default_system: system.map(Into::into),
        ..Counting::default()
    }
}
