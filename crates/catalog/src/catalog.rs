use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use willfit_core::{
    Betas, CacheRules, ConfigErrorKind, Facts, Host, Model, ModelId, NaiveDate, Quirks, Region,
    Result, Service,
};

use crate::{Store, builtin, provider::Provider, recent::Recent, store::checksum};

/// Every layer of facts about models, and the providers that serve them.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub(crate) builtin: bool,
    pub(crate) store: Arc<Store>,
    /// The providers that were added, by their name in lower case.
    added: BTreeMap<String, (String, Host)>,
    /// The quirks that the operator has set, by the provider's name in lower case.
    quirks: BTreeMap<String, Arc<Quirks>>,
    /// The beta features that the operator has set, likewise.
    betas: BTreeMap<String, Arc<Betas>>,
    /// The regions that the operator's accounts are held to, by the provider's name in lower case.
    regions: BTreeMap<String, Region>,
    /// A digest of each address that is not its host's usual one, by the provider's name in lower
    /// case. An address can hold a password.
    pub(crate) addresses: BTreeMap<String, String>,
    /// The cache rules that the operator has set, by the provider's name in lower case.
    cache_rules: BTreeMap<String, CacheRules>,
    /// The operator's layer, by the provider's name in lower case.
    declared: BTreeMap<String, Declarations>,
    decoded: Decoded,
}

/// The models that have been asked for since the last change.
#[derive(Clone, Debug, Default)]
struct Decoded {
    by_name: Recent,
    all: OnceLock<Vec<Arc<Model>>>,
    by_provider: OnceLock<BTreeMap<String, OnceLock<Vec<Arc<Model>>>>>,
}

/// What the operator states about a model. It wins over every other layer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// The facts.
    pub facts: Facts,
    /// A model whose counting rules, limits and capabilities it takes, but not its prices.
    pub base_model: Option<String>,
}

impl Declaration {
    /// Sets [`facts`](field@Self::facts).
    #[must_use]
    pub fn with_facts(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    /// Sets [`base_model`](field@Self::base_model).
    #[must_use]
    pub fn with_base_model(self, base_model: Option<String>) -> Self {
        Self { base_model, ..self }
    }
}

/// One provider's declarations, by the wire id in lower case and then as it was written.
pub(crate) type Declarations = BTreeMap<String, BTreeMap<String, Declaration>>;

impl Catalog {
    /// The catalog that ships with willfit. Making it decodes nothing.
    pub fn builtin() -> Self {
        Self { builtin: true, ..Self::empty() }
    }

    /// A catalog without any model. Names still tell how a model is counted.
    pub fn empty() -> Self {
        Self {
            builtin: false,
            store: Arc::default(),
            added: BTreeMap::new(),
            quirks: BTreeMap::new(),
            betas: BTreeMap::new(),
            regions: BTreeMap::new(),
            addresses: BTreeMap::new(),
            cache_rules: BTreeMap::new(),
            declared: BTreeMap::new(),
            decoded: Decoded::default(),
        }
    }

    /// The date of the newest bulk facts, built in or imported.
    pub fn date(&self) -> Option<NaiveDate> {
        builtin::DATE.filter(|_| self.builtin).max(self.store.imported_on())
    }

    /// Makes `name` a provider, with the built-in models of `host`.
    pub fn add_provider(&mut self, name: &str, host: Host) {
        self.added.insert(name.to_ascii_lowercase(), (name.to_owned(), host));
        self.decoded = Decoded::default();
    }

    /// Gives the models of `provider` these quirks, in place of those in its host's row.
    pub fn set_quirks(&mut self, provider: &str, quirks: Quirks) {
        self.quirks.insert(provider.to_ascii_lowercase(), Arc::new(quirks));
        self.decoded = Decoded::default();
    }

    /// States that every call to `provider` asks for these beta features.
    pub fn set_betas(&mut self, provider: &str, betas: Betas) {
        self.betas.insert(provider.to_ascii_lowercase(), Arc::new(betas));
        self.decoded = Decoded::default();
    }

    /// Prices the calls to `provider` that name no region as calls in `region`.
    pub fn set_region(&mut self, provider: &str, region: Region) {
        self.regions.insert(provider.to_ascii_lowercase(), region);
        self.decoded = Decoded::default();
    }

    /// States that `provider` is not at its host's usual address. A calibration holds only at the
    /// address at which it was made.
    pub fn set_address(&mut self, provider: &str, address: &str) {
        let digest = checksum(address.trim().trim_end_matches('/'));
        self.addresses.insert(provider.to_ascii_lowercase(), digest);
        self.decoded = Decoded::default();
    }

    /// Lays `rules` over the published cache rules of the models of `provider`.
    pub fn set_cache_rules(&mut self, provider: &str, rules: CacheRules) {
        self.cache_rules.insert(provider.to_ascii_lowercase(), rules);
        self.decoded = Decoded::default();
    }

    /// The sort of service that `provider` is; `None` if there is no such provider.
    pub fn host(&self, provider: &str) -> Option<Host> {
        self.name_and_host(provider).map(|(_, host)| host)
    }

    /// The name of `provider` as the catalog spells it; `None` if there is no such provider.
    pub fn provider_name(&self, provider: &str) -> Option<&str> {
        self.name_and_host(provider).map(|(name, _)| name)
    }

    /// The providers that have `word` as their name or their kind.
    ///
    /// # Errors
    ///
    /// [`Error::Config`] if `word` is neither. A kind that no provider has gives none.
    ///
    /// [`Error::Config`]: willfit_core::Error::Config
    pub fn providers_named(&self, word: &str) -> Result<Vec<&str>> {
        let (named, kind) = (self.provider_name(word), word.parse::<Host>().ok());
        if named.is_none() && kind.is_none() {
            return Err(ConfigErrorKind::UnknownProvider.error(format!(
                "{word:?} is neither a configured provider nor a kind of provider ({})",
                Host::NAMES.join(", ")
            )));
        }
        let added = self.added.values().filter(|(_, host)| Some(*host) == kind);
        let others = added.map(|(name, _)| name.as_str()).filter(|&name| Some(name) != named);
        Ok(named.into_iter().chain(others).collect())
    }

    /// The `openai-compatible` providers, which have no built-in models.
    pub fn custom_providers(&self) -> Vec<&str> {
        let custom = self.added.values().filter(|(_, host)| host.row().service == Service::Custom);
        custom.map(|(name, _)| name.as_str()).collect()
    }

    /// Declares a model, or overrides facts of a known one, in place of any earlier declaration
    /// of `id`. A provider that does not exist yet is added as `openai-compatible`.
    pub fn declare(&mut self, id: ModelId, declaration: Declaration) {
        if self.host(id.provider()).is_none() {
            self.add_provider(id.provider(), Host::OpenAiCompatible);
        }
        let (provider, wire) = (id.provider().trim(), id.wire().trim());
        let models = self.declared.entry(provider.to_ascii_lowercase()).or_default();
        models.entry(wire.to_ascii_lowercase()).or_default().insert(wire.to_owned(), declaration);
        self.decoded = Decoded::default();
    }

    /// Uses the imported and discovered facts of `store`. A listing counts only while a provider
    /// of its name and kind exists.
    pub fn set_store(&mut self, store: Store) {
        self.store = Arc::new(store);
        self.decoded = Decoded::default();
    }

    /// Every model of every layer, sorted by id. The first call decodes them all. A model whose
    /// `base_model` does not resolve is left out; [`resolve`](Self::resolve) gives the reason.
    pub fn models(&self) -> &[Arc<Model>] {
        self.decoded.all.get_or_init(|| {
            let mut models: Vec<_> =
                self.providers().flat_map(|it| self.models_of(it.name)).collect();
            models.sort_by(|a, b| a.id.cmp(&b.id));
            models
        })
    }

    /// The models of one provider, sorted by id. They are decoded once, and no others with them.
    pub fn models_of(&self, provider: &str) -> Vec<Arc<Model>> {
        self.models_at(provider).to_vec()
    }

    /// As [`models_of`](Self::models_of), without a copy.
    pub fn models_at(&self, provider: &str) -> &[Arc<Model>] {
        let lists = self.decoded.by_provider.get_or_init(|| {
            self.providers().map(|it| (it.name.to_owned(), OnceLock::new())).collect()
        });
        let list = self.provider_name(provider).and_then(|name| lists.get(name));
        let decode = || self.provider(provider).map(|it| self.list(it)).unwrap_or_default();
        list.map_or(&[], |list| list.get_or_init(decode))
    }

    fn list(&self, provider: Provider<'_>) -> Vec<Arc<Model>> {
        let mut ids: Vec<_> = provider.ids().collect();
        ids.sort_unstable();
        ids.dedup();
        let found = ids.into_iter().map(|id| provider.find(id)).filter(|found| !found.alias);
        let mut models: Vec<_> =
            found.filter_map(|found| self.assemble(found, &[]).ok().map(Arc::new)).collect();
        // Layers may spell one id in different letter case.
        models.sort_by(|a, b| a.id.cmp(&b.id));
        models.dedup_by(|a, b| a.id == b.id);
        models
    }

    pub(crate) fn configured_cache_rules(&self, provider: &str) -> Option<CacheRules> {
        self.cache_rules.iter().find(|it| it.0.eq_ignore_ascii_case(provider)).map(|it| *it.1)
    }

    pub(crate) fn configured_quirks(&self, provider: &str) -> Option<Arc<Quirks>> {
        of_provider(&self.quirks, provider)
    }

    pub(crate) fn configured_betas(&self, provider: &str) -> Option<Arc<Betas>> {
        of_provider(&self.betas, provider)
    }

    /// Whether the operator has added `provider`, as opposed to its being there by default.
    pub(crate) fn is_added(&self, provider: &str) -> bool {
        self.added.contains_key(&provider.to_ascii_lowercase())
    }

    pub(crate) fn region(&self, provider: &str) -> Option<Region> {
        self.regions.iter().find(|(name, _)| name.eq_ignore_ascii_case(provider)).map(|it| *it.1)
    }

    pub(crate) fn recent(&self) -> &Recent {
        &self.decoded.by_name
    }

    pub(crate) fn provider(&self, name: &str) -> Option<Provider<'_>> {
        let (name, host) = self.name_and_host(name)?;
        let declared = self.declared.get(&name.to_ascii_lowercase());
        Some(Provider::new(name, host, self.builtin, &self.store, declared))
    }

    pub(crate) fn providers(&self) -> impl Iterator<Item = Provider<'_>> {
        let standard = Host::NAMES.iter().copied().filter(|&name| !self.added.contains_key(name));
        standard.chain(self.added.keys().map(String::as_str)).filter_map(|name| self.provider(name))
    }

    fn name_and_host(&self, name: &str) -> Option<(&str, Host)> {
        match self.added.get(&name.trim().to_ascii_lowercase()) {
            Some((name, host)) => Some((name, *host)),
            None => {
                let host = name
                    .parse::<Host>()
                    .ok()
                    .filter(|host| host.row().service != Service::Custom)?;
                Some((host.as_str(), host))
            }
        }
    }
}

fn of_provider<T>(settings: &BTreeMap<String, Arc<T>>, provider: &str) -> Option<Arc<T>> {
    settings.iter().find(|(name, _)| name.eq_ignore_ascii_case(provider)).map(|it| it.1.clone())
}
