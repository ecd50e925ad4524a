//! Known ids that resemble a name.

use willfit_core::ModelId;

use crate::{Catalog, spelling::maker};

const MAX_SUGGESTIONS: usize = 3;

/// The least Jaro-Winkler similarity that is worth showing.
const MIN_SIMILARITY: f64 = 0.85;

/// A longer name is no slip of the finger, and comparing it takes quadratic time.
const MAX_COMPARED: usize = 128;

impl Catalog {
    /// Up to three known models whose names resemble `name`, the likeliest first. If `name` names
    /// a provider, its models lead; otherwise those of the maker's own service do.
    pub fn suggest(&self, name: &str) -> Vec<ModelId> {
        let name = name.trim().to_ascii_lowercase();
        let named = name.split_once('/').and_then(|(provider, _)| self.provider(provider));
        let wanted = last_part(&name);
        if wanted.len() > MAX_COMPARED {
            return Vec::new();
        }
        let mut similar = Vec::new();
        for provider in self.providers() {
            for id in provider.ids() {
                let similarity = strsim::jaro_winkler(wanted, &last_part(id).to_ascii_lowercase());
                if similarity >= MIN_SIMILARITY {
                    let home = match named {
                        Some(named) => named.name == provider.name,
                        None => maker(id).is_none_or(|host| host == provider.host),
                    };
                    let bonus = if home && !id.contains('/') { 0.04 } else { 0.0 };
                    similar.push((similarity + bonus, ModelId::new(provider.name, id)));
                }
            }
        }
        similar.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        similar.dedup();
        similar.into_iter().take(MAX_SUGGESTIONS).map(|(_, id)| id).collect()
    }
}

fn last_part(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}
