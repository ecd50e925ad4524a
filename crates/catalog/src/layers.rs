//! Turns the rows that were found for an id into a model, from the weakest layer to the strongest.

use willfit_core::{
    Counting, Decimal, Error, Facts, Family, Host, Hosting, Layer, Model, ModelId, NaiveDate,
    Prices, Rates, Result, Source,
};

use crate::{
    Catalog, Declaration, builtin,
    counting::counting_of,
    grammar::{Kin, undated},
    merge::Merged,
    provider::Found,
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
        model.known = found.is_known();
        model.unlisted = listed_on.is_some() && !matches!(found.listed, Some((Kin::Alias, _)));

        let base = self.base_model(&model.id, &found.declared, pending)?;
        let named = counting_by_name(&found);
        // A deployment may be named after one model and serve another.
        let misnamed = base.as_ref().is_some_and(|base| stem(&base.facts.counting) != stem(&named));
        let (kin, lines) = found.bulk.filter(|_| !misnamed).unwrap_or((Kin::Alias, [None; 3]));
        let [built_in, imported, mut correction] = lines.map(|it| it.and_then(Line::decode::<Row>));
        let overruling = correction.take_if(|row| row.overrules_listing);

        let mut merged = Merged::default();
        if base.is_none() {
            merged.lay(Facts { counting: named, ..Facts::default() }, BUILT_IN);
        }
        if runs_locally(&found) {
            merged.lay(free_of_charge(), BUILT_IN);
        }
        let source = |layer, date: Option<NaiveDate>| Source { layer, date };
        let import = source(Layer::Imported, imported.as_ref().and_then(|row| row.date));
        for (row, source) in [(built_in, BUILT_IN), (imported, import), (correction, CORRECTION)] {
            row.into_iter().for_each(|row| merged.lay(inherit(row.facts, kin), source));
        }
        // Beneath the listing, because a server may serve less than the base model allows.
        if let Some(base) = base {
            merged.lay(inherit(base.facts, Kin::Untuned), CONFIGURED);
        }
        if let Some((kin, Row { mut facts, .. })) = found.listed {
            // A provider that lists a model serves it, whatever a data set concluded.
            if kin == Kin::Alias && merged.facts.retired == Some(true) {
                facts.retired.get_or_insert(false);
            }
            facts.counting.base = None;
            merged.lay(inherit(facts, kin), source(Layer::Discovered, listed_on));
        }
        if let Some(row) = overruling {
            merged.lay(inherit(row.facts, kin), CORRECTION);
        }
        for &(kin, declaration) in found.declared.iter().rev() {
            // The operator's price holds in every region.
            let kin = if kin == Kin::Regionless { Kin::Alias } else { kin };
            merged.lay(inherit(declaration.facts.clone(), kin), CONFIGURED);
        }
        (model.facts, model.sources) = (merged.facts, merged.sources);
        Ok(model)
    }

    /// The model that the nearest declaration with a `base_model` names.
    fn base_model(
        &self,
        id: &ModelId,
        declared: &[(Kin, &Declaration)],
        pending: &[&Declaration],
    ) -> Result<Option<Model>> {
        let named = |&(kin, it): &(Kin, _)| Some((kin, it, Declaration::base(it)?));
        let Some((kin, declaration, name)) = declared.iter().find_map(named) else {
            return Ok(None);
        };
        let fault = |cause: &str| Error::config(format!("base_model {name:?} of {id} {cause}"));
        let repeated = pending.iter().any(|&it| std::ptr::eq(it, declaration));
        if repeated && kin != Kin::Alias {
            // A model may name its own snapshot.
            return Ok(None);
        } else if repeated || pending.len() >= MAX_BASES {
            return Err(fault("leads back to itself; name a model that the catalog knows"));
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

impl Declaration {
    fn base(&self) -> Option<&str> {
        self.base_model.as_deref()
    }
}

/// What holds for a model of the facts of its `kin`.
fn inherit(mut facts: Facts, kin: Kin) -> Facts {
    if kin >= Kin::Regionless {
        facts.prices = Prices::default();
    }
    if kin == Kin::Untuned {
        (facts.retires, facts.retired, facts.hosting) = (None, None, None);
    }
    facts
}

fn counting_by_name(found: &Found<'_>) -> Counting {
    let host = found.provider.host;
    // A server may tell which model is behind the name that it serves.
    let told = found.listed.as_ref().and_then(|(_, row)| row.facts.counting.base.as_deref());
    let told = told.map(|name| counting_of(host, name)).filter(|it| it.family.is_some());
    let mut counting = told.unwrap_or_else(|| counting_of(host, &found.wire));
    // Open weights are what their name says. A closed model that neither its host nor its maker
    // is known to have is newer than the catalog, or a private name that only resembles one.
    let maker = match (counting.family, counting.base.as_deref()) {
        (Some(Family::OpenAi), _) => Host::OpenAi,
        (Some(Family::Claude), _) => Host::Anthropic,
        (Some(Family::Gemini), Some(base)) if base.starts_with("gemini") => Host::Gemini,
        _ => return counting,
    };
    let made = |name: Option<&str>| name.and_then(|it| builtin::models(maker).get(it)).is_some();
    counting.assumed |=
        found.bulk.is_none() && !made(counting.base.as_deref()) && !made(stem(&counting));
    counting
}

/// The maker's name for a model, without its date.
fn stem(counting: &Counting) -> Option<&str> {
    counting.base.as_deref().map(|name| undated(name).unwrap_or(name))
}

fn runs_locally(found: &Found<'_>) -> bool {
    let declared = found.declared.iter().map(|(_, it)| &it.facts);
    let mut stated = declared.chain(found.listed.as_ref().map(|(_, row)| &row.facts));
    let tag = found.wire.rsplit_once(':').map_or("", |(_, tag)| tag).to_ascii_lowercase();
    let cloud = tag == "cloud" || tag.ends_with("-cloud");
    matches!(found.provider.host, Host::Ollama | Host::LlamaCpp)
        && stated.find_map(|facts| facts.hosting).map_or(!cloud, |it| it == Hosting::Local)
}

fn free_of_charge() -> Facts {
    let zero = Some(Decimal::ZERO);
    let base = Rates {
        input: zero,
        output: zero,
        cache_read: zero,
        cache_write: zero,
        cache_write_hour: zero,
    };
    Facts { prices: Prices { base, tiers: Vec::new() }, ..Facts::default() }
}
