//! Turns the rows that were found for an id into a model, from the weakest layer to the strongest.

use willfit_core::{
    CacheRules, ConfigErrorKind, Facts, Layer, Model, ModelId, Prices, Result, Service, Source,
};

use crate::{
    Catalog, Declaration, accepts, builtin, counting,
    dataset::discard_false_prices,
    grammar::Relation,
    implied::{self, stem},
    merge::Merged,
    prompt_cache,
    provider::Found,
    size_limits,
    table::{Line, Row},
};

const BUILT_IN: Source = Source { layer: Layer::BuiltIn, date: builtin::DATE };
const CORRECTION: Source = Source { layer: Layer::Correction, date: builtin::DATE };
const CONFIGURED: Source = Source { layer: Layer::Configured, date: None };

/// The longest chain of `base_model` settings.
const MAX_BASES: usize = 32;

impl Catalog {
    /// `pending` holds the declarations whose `base_model` is being resolved.
    pub(crate) fn assemble(&self, found: Found<'_>, pending: &[&Declaration]) -> Result<Model> {
        let (host, listed_on) = (found.provider.host, found.provider.listed_on);
        let mut model = Model::new(ModelId::new(found.provider.name, &found.wire));
        model.host = host;
        model.configured_quirks = self.configured_quirks(found.provider.name);
        model.configured_betas = self.configured_betas(found.provider.name);
        model.known = found.is_known();
        model.unlisted = listed_on.is_some() && !matches!(found.listed, Some((Relation::Alias, _)));

        let base = self.base_model(&model.id, &found.declared, pending)?;
        let own = implied::counting(&found);
        let counting = base.as_ref().map_or(&own, |base| &base.facts.counting);
        // A deployment may be named after one model and serve another.
        let bulk = found.bulk.filter(|_| stem(counting) == stem(&own));
        let (relation, lines) = bulk.unwrap_or((Relation::Alias, [None; 3]));
        let [built_in, mut imported, mut correction] =
            lines.map(|it| it.and_then(Line::decode::<Row>));
        if let Some(row) = &mut imported {
            // The store may have been written under laxer rules.
            discard_false_prices(host, &found.wire, &mut row.facts);
        }
        let overruling = correction.take_if(|row| row.overrules_listing);

        let mut merged = Merged::default();
        merged.lay(implied::facts(&found, counting.clone()), BUILT_IN);
        let import =
            Source { layer: Layer::Imported, date: imported.as_ref().and_then(|it| it.date) };
        for (row, source) in [(built_in, BUILT_IN), (imported, import), (correction, CORRECTION)] {
            row.into_iter().for_each(|row| merged.lay(inherit(row.facts, relation), source));
        }
        // Beneath the listing, because a server may serve less than the base model allows.
        if let Some(base) = base {
            let mut facts = base.facts.with_overflow(None).with_calibration(None);
            // One host's published limits are not another's. Only a gateway may be in front of it.
            facts
                .size_limits
                .retain(|_, it| it.source.is_none() || host.row().service == Service::Custom);
            if host.row().service != Service::Custom {
                facts.prompt_cache = CacheRules::default();
            }
            // A gateway may mend what the model itself would refuse.
            facts.accepts.retain(|_, it| it.source.is_none());
            merged.lay(inherit(facts, Relation::Untuned), CONFIGURED);
        }
        if let Some((relation, Row { mut facts, .. })) = found.listed {
            // A provider that lists a model serves it, whatever a data set concluded.
            if relation == Relation::Alias && merged.facts.retired == Some(true) {
                facts.retired.get_or_insert(false);
            }
            // Where the name rules know the model, they have its maker's spelling.
            facts.counting.base.take_if(|_| merged.facts.counting.base.is_some());
            merged.lay(
                inherit(facts, relation),
                Source { layer: Layer::Discovered, date: listed_on },
            );
        }
        if let Some(row) = overruling {
            merged.lay(inherit(row.facts, relation), CORRECTION);
        }
        if let Some(rules) = self.configured_cache_rules(found.provider.name) {
            merged.lay(Facts::default().with_prompt_cache(rules), CONFIGURED);
        }
        for &(relation, declaration) in found.declared.iter().rev() {
            // The operator's price holds in every region.
            let relation =
                if relation == Relation::Regionless { Relation::Alias } else { relation };
            merged.lay(inherit(declaration.facts.clone(), relation), CONFIGURED);
        }
        (model.facts, model.sources) = (merged.facts, merged.sources);
        let prices = &mut model.facts.prices;
        prices.default_region = prices.default_region.or(self.region(found.provider.name));
        // A base model lends its row and what its layers state, but not what its host changes.
        if pending.is_empty() {
            counting::fill_in(&mut model);
            self.add_calibration(&mut model, found.provider.calibrations);
        }
        if self.builtin {
            size_limits::fill_in(&mut model);
            prompt_cache::fill_in(&mut model);
            accepts::fill_in(&mut model);
        }
        Ok(model)
    }

    /// The model that the nearest declaration with a `base_model` names.
    fn base_model(
        &self,
        id: &ModelId,
        declared: &[(Relation, &Declaration)],
        pending: &[&Declaration],
    ) -> Result<Option<Model>> {
        let named = declared
            .iter()
            .find_map(|&(relation, it)| Some((relation, it, it.base_model.as_ref()?)));
        let Some((relation, declaration, name)) = named else {
            return Ok(None);
        };
        let fault = |cause: &str| {
            ConfigErrorKind::InvalidSetting.error(format!("base_model {name:?} of {id} {cause}"))
        };
        let repeated = pending.iter().any(|&it| std::ptr::eq(it, declaration));
        if repeated && relation != Relation::Alias {
            // A model may name its own snapshot.
            return Ok(None);
        } else if repeated {
            return Err(fault("leads back to itself; name a model that the catalog knows"));
        } else if pending.len() >= MAX_BASES {
            return Err(fault(&format!("makes a chain of over {MAX_BASES}; name its last model")));
        }
        match self.locate(name, None) {
            Ok(base) if base.is_known() => {
                self.assemble(base, &[pending, &[declaration]].concat()).map(Some)
            }
            Ok(_) => Err(fault(&format!("does not resolve: {}", self.unknown(name)))),
            Err(error) => Err(fault(&format!("does not resolve: {error}"))),
        }
    }
}

/// What holds for a model of the facts of its `relation`.
fn inherit(mut facts: Facts, relation: Relation) -> Facts {
    if relation >= Relation::Regionless {
        facts.prices = Prices::default();
    }
    if relation == Relation::Untuned {
        (facts.retires, facts.retired, facts.hosting) = (None, None, None);
    }
    facts
}
