//! Derives the built-in catalog from pinned data sets and our corrections to them.

mod corrections;
mod sources;

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroU64,
};

use anyhow::{Result, ensure};
use willfit_catalog::derive::{Row, SPLIT_WINDOWS, counting_of, update, write_table};
use willfit_core::{Capability, Facts, Family, Host};
use xshell::Shell;

use self::{corrections::Corrections, sources::Sources};

const DATA: &str = "crates/catalog/data";

/// Facts by wire id.
type Models = BTreeMap<String, Facts>;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Change nothing; fail if the committed files are not current
    #[arg(long)]
    check: bool,
}

pub(crate) fn run(shell: &Shell, args: Args) -> Result<()> {
    let sources = Sources::fetch(shell)?;
    let corrections: Corrections =
        toml::from_str(&shell.read_file(format!("{DATA}/corrections.toml"))?)?;
    let hosts = sources.litellm.models.keys();
    let mut catalog = hosts.map(|&host| (host, derive(&sources, host))).collect();

    let mut files = vec![("corrections.tsv".to_owned(), corrections.apply(&mut catalog)?)];
    for (host, models) in catalog {
        let rows = models.into_iter().map(|(id, facts)| (id, Row::from(facts)));
        files.push((format!("models/{host}.tsv"), write_table(rows)));
    }
    for (name, text) in files {
        let path = format!("{DATA}/{name}");
        if args.check {
            ensure!(shell.read_file(&path)? == text, "{path} is stale; run `cargo xtask catalog`");
        } else {
            shell.write_file(path, text)?;
        }
    }
    Ok(())
}

fn derive(sources: &Sources, host: Host) -> Models {
    let Sources { earlier_litellm, genai_prices, models_dev, litellm } = sources;
    let none = Models::new();
    let [earlier, genai, models_dev, litellm] =
        [earlier_litellm, genai_prices, models_dev, litellm]
            .map(|set| set.models.get(&host).unwrap_or(&none));
    // From the weakest to the strongest. genai-prices rounds windows, but it alone follows
    // OpenRouter's listing, of which LiteLLM has little.
    let (current, tracker) = match host {
        Host::OpenRouter => ([models_dev, genai, litellm], models_dev),
        _ => ([genai, models_dev, litellm], litellm),
    };
    let ids: BTreeSet<_> = current.into_iter().chain([earlier]).flat_map(Models::keys).collect();
    let derived = ids.into_iter().map(|id| {
        let mut facts = Facts::default();
        // LiteLLM drops a model once it is retired.
        let dropped = earlier.get(id).filter(|_| !tracker.contains_key(id));
        if let Some(dropped) = dropped {
            facts = Facts { retired: Some(true), ..dropped.clone() };
        }
        for stated in current.iter().filter_map(|models| models.get(id)) {
            let mut stated = stated.clone();
            complete_limits(host, id, &mut stated);
            update(&mut facts, stated);
        }
        complete_limits(host, id, &mut facts);
        (id.clone(), facts)
    });
    derived.collect()
}

/// Gives a lone input limit the total that its maker documents: GPT-5 and later have a larger one,
/// Gemini and embedding models have none, and the other families have a single shared window.
fn complete_limits(host: Host, id: &str, facts: &mut Facts) {
    let limits = &mut facts.limits;
    let Some(input) = limits.max_input.filter(|_| limits.context_window.is_none()) else { return };
    let family = counting_of(host, id).family;
    let split = SPLIT_WINDOWS.iter().find(|it| it.1 == input.get());
    let shared = matches!(host, Host::Mistral | Host::Groq | Host::OpenRouter | Host::Xai)
        || family.is_some_and(|family| family != Family::Gemini);
    if let (Some(Family::OpenAi), Some(&(total, _))) = (family, split) {
        limits.context_window = NonZeroU64::new(total);
    } else if shared && facts.capabilities.get(Capability::Embeddings) != Some(true) {
        limits.context_window = limits.max_input.take();
    }
}
