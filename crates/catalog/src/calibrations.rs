//! The calibrations in the store. Each belongs to one provider, address and model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use willfit_core::{Calibration, Host, Layer, Model, ModelId, Source};

use crate::{
    Catalog, Store,
    resolve::is_id,
    store::checksum,
    table::{Table, is_key},
};

/// The first key of a calibration's line. Release 0.1.0 passes over such a line and keeps it.
const CALIBRATED: &str = "calibrated";

#[derive(Serialize, Deserialize)]
struct Stored {
    host: Host,
    /// The digest of the provider's address; empty for its host's usual one.
    address: String,
    /// A digest of the settings that the calibration's offsets were fitted on top of.
    settings: String,
    calibration: Calibration,
}

impl Catalog {
    /// Writes `calibration` to `store`, in place of any that `model` had. It holds for as long as
    /// the model's provider keeps its kind and [address](Self::set_address).
    pub fn record_calibration(&self, store: &mut Store, model: &Model, calibration: Calibration) {
        let (host, address) = (model.host, self.address_digest(model.id.provider()));
        let settings = settings_digest(model, &calibration);
        if is_key(model.id.provider()) && is_id(model.id.wire()) {
            store.set(&key(&model.id), Stored { host, address, settings, calibration });
        }
    }

    /// This catalog, with `calibration` as if it were in the store.
    #[must_use]
    pub fn with_calibration(&self, model: &Model, calibration: Calibration) -> Self {
        let (mut catalog, mut store) = (self.clone(), Store::clone(&self.store));
        self.record_calibration(&mut store, model, calibration);
        catalog.set_store(store);
        catalog
    }

    /// The models that have a calibration in the store, whether or not any layer knows them.
    pub fn calibrated(&self) -> Vec<Arc<Model>> {
        let ids = self.providers().flat_map(|provider| {
            self.store.calibrations(provider.name).lines().map(move |it| (provider.name, it.key))
        });
        let models = ids.filter_map(|(provider, id)| self.resolve(id, Some(provider)).ok());
        models.filter(|model| model.facts.calibration.is_some()).collect()
    }

    /// Gives `model` its stored calibration, unless the configuration has one.
    pub(crate) fn add_calibration(&self, model: &mut Model, calibrations: Table<'_>) {
        let line = calibrations.get(model.id.wire());
        let line = line.filter(|_| model.facts.calibration.is_none());
        let Some(Stored { host, address, settings, mut calibration }) =
            line.and_then(|it| it.decode())
        else {
            return;
        };
        if host == model.host && address == self.address_digest(model.id.provider()) {
            calibration.stale |= settings != settings_digest(model, &calibration);
            let source = Source { layer: Layer::Calibrated, date: Some(calibration.date) };
            model.sources.insert("calibration", source);
            model.facts.calibration = Some(Arc::new(calibration));
        }
    }

    fn address_digest(&self, provider: &str) -> String {
        self.addresses.get(&provider.to_ascii_lowercase()).cloned().unwrap_or_default()
    }
}

impl Store {
    /// Removes the calibration of the model `id`, and tells whether there was one.
    pub fn forget_calibration(&mut self, id: &ModelId) -> bool {
        let had = self.calibrations(id.provider()).get(id.wire()).is_some();
        if had {
            self.splice(&key(id), "");
        }
        had
    }

    /// Marks the calibration of the model `id` as stale, if it still is `calibration`.
    pub fn mark_stale(&mut self, id: &ModelId, calibration: &Calibration) {
        let line = self.calibrations(id.provider()).get(id.wire());
        let stored = line.and_then(|it| it.decode::<Stored>());
        if let Some(mut stored) = stored.filter(|it| it.calibration == *calibration) {
            stored.calibration.stale = true;
            self.set(&key(id), stored);
        }
    }

    pub(crate) fn calibrations(&self, provider: &str) -> Table<'_> {
        self.table().section(CALIBRATED).section(provider)
    }
}

fn key(id: &ModelId) -> String {
    format!("{CALIBRATED}\t{}\t{}", id.provider(), id.wire())
}

/// What the operator and the server state about counting `model`, as far as `calibration` uses it.
fn settings_digest(model: &Model, calibration: &Calibration) -> String {
    let counting = &model.facts.counting;
    let is_configured =
        |fact| model.sources.get(fact).is_some_and(|it| it.layer == Layer::Configured);
    let rules = counting.rules.iter().filter(|it| is_configured(it.rule.fact()));
    let settings = serde_json::json!([
        counting.vocabulary.filter(|_| is_configured("vocabulary")),
        rules.map(|it| (it.rule, it.value)).collect::<Vec<_>>(),
        counting.tokenizer_path.as_ref().and_then(|it| it.file_name()?.to_str()),
        counting.chat_template.as_ref().filter(|_| calibration.own_template),
        counting.default_system,
    ]);
    checksum(&settings.to_string())
}
