//! Known ids that resemble a name.

use willfit_core::{Host, IdGrammar, ModelId};

use crate::{Catalog, foreign::is_tag, spelling::maker, table::is_key};

const MAX_SUGGESTIONS: usize = 3;

/// The least Jaro-Winkler similarity that is worth showing.
const MIN_SIMILARITY: f64 = 0.85;

/// A longer name is no slip of the finger, and comparing it takes quadratic time.
const MAX_COMPARED: usize = 128;

impl Catalog {
    /// Up to three known models whose names resemble `name`, the likeliest first. If `name` names
    /// a provider, its models lead; otherwise those of the maker's own service do. A name in
    /// another tool's spelling, such as `openai:gpt-4o`, gives the one model that it means there.
    pub fn suggest(&self, name: &str) -> Vec<ModelId> {
        if let Some(id) = self.respelt(name.trim()) {
            return vec![id];
        }
        let name = name.trim().to_ascii_lowercase();
        let name = match name.split_once(':') {
            Some((provider, id)) if self.provider(provider).is_some() => format!("{provider}/{id}"),
            _ => name,
        };
        if last_part(&name).len() > MAX_COMPARED {
            return Vec::new();
        }
        match name.len() > 2 * MAX_COMPARED {
            true => self.resembling(&name),
            false => self.recent().get_or_suggest(&name, || self.resembling(&name)),
        }
    }

    fn resembling(&self, name: &str) -> Vec<ModelId> {
        let named = name.split_once('/').and_then(|(provider, _)| self.provider(provider));
        let wanted = last_part(name);
        let (bound, mut similar) = (Bound::of(wanted), Vec::new());
        for provider in self.providers() {
            for id in provider.ids() {
                if bound.most_similarity(last_part(id)) < MIN_SIMILARITY {
                    continue;
                }
                let similarity = strsim::jaro_winkler(wanted, &last_part(id).to_ascii_lowercase());
                if similarity >= MIN_SIMILARITY {
                    let home = match named {
                        Some(named) => named.name == provider.name,
                        None => maker(id).map_or(provider.host.row().claims_bare_ids, |host| {
                            host == provider.host
                        }),
                    };
                    let bonus = if home && !id.contains('/') { 0.04 } else { 0.0 };
                    // The provider that has the very id leads those that have its last part.
                    let bonus = if id.eq_ignore_ascii_case(name) { 0.05 } else { bonus };
                    similar.push((similarity + bonus, ModelId::new(provider.name, id)));
                }
            }
        }
        similar.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        similar.dedup();
        similar.into_iter().take(MAX_SUGGESTIONS).map(|(_, id)| id).collect()
    }

    fn respelt(&self, name: &str) -> Option<ModelId> {
        let (_, id) = name.split_once([':', '/']).filter(|_| is_key(name))?;
        if !name.contains('/') && is_tag(id) {
            let tagged = Host::ALL.iter().find(|host| host.row().ids == IdGrammar::Ollama)?;
            return Some(ModelId::new(self.provider(tagged.as_str())?.name, name));
        }
        let is_ours = name.split_once('/').is_some_and(|it| self.provider(it.0).is_some());
        let found = self.locate_foreign(name).filter(|_| !is_ours)?;
        let is_sound = found.is_known() || found.provider.host.row().ids == IdGrammar::Ollama;
        is_sound.then(|| ModelId::new(found.provider.name, &found.wire))
    }
}

fn last_part(id: &str) -> &str {
    id.bytes().rposition(|byte| byte == b'/').map_or(id, |at| &id[at + 1..])
}

/// Rules out most ids in a fraction of the time that comparing them takes.
struct Bound<'a> {
    name: &'a str,
    /// How often each byte is in `name`, which is in lower case and at most [`MAX_COMPARED`] long.
    counts: [u8; 256],
}

impl<'a> Bound<'a> {
    fn of(name: &'a str) -> Self {
        let mut counts = [0; 256];
        name.bytes().for_each(|byte| counts[usize::from(byte)] += 1);
        Self { name, counts }
    }

    /// The Jaro-Winkler similarity if all the letters that `id` shares with the name matched, in order.
    fn most_similarity(&self, id: &str) -> f64 {
        if self.name.is_empty() || id.is_empty() || !self.name.is_ascii() || !id.is_ascii() {
            return 1.0;
        }
        let (letters, mut left) = (id.bytes().map(|it| it.to_ascii_lowercase()), self.counts);
        let mut shared = 0.0;
        for letter in letters.clone().map(usize::from) {
            shared += f64::from(left[letter].min(1));
            left[letter] = left[letter].saturating_sub(1);
        }
        let jaro = (shared / self.name.len() as f64 + shared / id.len() as f64 + 1.0) / 3.0;
        let prefix = letters.zip(self.name.bytes()).take(4).take_while(|(a, b)| a == b).count();
        // The margin is for rounding.
        jaro + 0.1 * prefix as f64 * (1.0 - jaro) + 1e-9
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_similarity_is_above_its_bound(name in "[a-dé4-]{0,12}", id in "[a-dA-Dé4-]{0,12}") {
        let similarity = strsim::jaro_winkler(&name, &id.to_ascii_lowercase());
        proptest::prop_assert!(similarity <= Bound::of(&name).most_similarity(&id));
    }
}
