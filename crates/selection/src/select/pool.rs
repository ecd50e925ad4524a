//! Which models are considered at all. Nobody's prompt goes to a provider that they did not name.

use std::{collections::BTreeSet, sync::Arc};

use willfit_core::{ConfigErrorKind, Model, Result};

use super::criteria;
use crate::{Criteria, Rejection, Selector, rejection::withdrawn};

pub(super) struct Pool<'a> {
    pub(super) preferred: Vec<Arc<Model>>,
    /// The models of each provider, which may include preferred ones.
    lists: Vec<&'a [Arc<Model>]>,
    /// Whether no provider was named anywhere, so that these are all the catalog's models.
    pub(super) is_whole_catalog: bool,
}

impl<'a> Pool<'a> {
    pub(super) fn of(selector: &Selector<'a>, criteria: &Criteria) -> Result<Self> {
        let Selector { catalog, policy, .. } = *selector;
        let mut preferred: Vec<Arc<Model>> = Vec::new();
        for name in &criteria.prefer {
            let model = catalog.resolve(name, None)?;
            if preferred.iter().all(|earlier| earlier.id != model.id) {
                preferred.push(model);
            }
        }

        let mut providers = BTreeSet::new();
        for name in &criteria.providers {
            providers.extend(catalog.providers_named(name)?);
        }
        if criteria.providers.is_empty() {
            providers.extend(preferred.iter().map(|model| model.id.provider()));
        }
        let is_named = !criteria.providers.is_empty() || !preferred.is_empty();
        if !is_named {
            providers.extend(policy.providers.keys().map(String::as_str));
        }

        let is_whole_catalog = !is_named && providers.is_empty();
        let lists = if !is_whole_catalog {
            providers.into_iter().map(|it| catalog.models_at(it)).collect()
        } else if selector.can_send.is_some() {
            return Err(ConfigErrorKind::InvalidSetting.error(
                "no provider is named, so nothing is sent; list some under `providers` in the \
                 profile, or add a [providers.NAME] section to the configuration",
            ));
        } else {
            vec![catalog.models()]
        };
        Ok(Self { preferred, lists, is_whole_catalog })
    }

    /// The preferred models in their order, then the others.
    pub(super) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        let is_new = |model: &&Arc<Model>| self.preferred.iter().all(|it| it.id != model.id);
        self.preferred.iter().chain(self.lists.iter().copied().flatten().filter(is_new))
    }

    /// Why the model at the position `at` does not meet `criteria`.
    pub(super) fn unmet(&self, criteria: &Criteria, at: usize, model: &Model) -> Option<Rejection> {
        let only_by_name = criteria::only_by_name(model).filter(|_| at >= self.preferred.len());
        only_by_name.or_else(|| criteria::unmet(criteria, model))
    }
}

impl Selector<'_> {
    /// Whether any model that is still served meets `criteria`. It stops at the first, where
    /// [`select`](Self::select) ranks them all.
    pub fn has_candidate(&self, criteria: &Criteria) -> bool {
        Pool::of(self, criteria).is_ok_and(|pool| {
            pool.models().enumerate().any(|(at, model)| {
                withdrawn(model, self.today).or_else(|| pool.unmet(criteria, at, model)).is_none()
            })
        })
    }
}
