use serde::Deserialize;
use toml::Spanned;
use willfit_core::{Capability, Result};
use willfit_selection::{Criteria, Profile};

use super::{
    numbers::{Dollars, Limit},
    source::Source,
    switch,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(super) struct Section {
    model: Option<String>,
    #[serde(default)]
    fallbacks: Vec<String>,
    fit_check: Option<Spanned<toml::Value>>,
    #[serde(default)]
    providers: Vec<String>,
    #[serde(default)]
    capabilities: Vec<Capability>,
    min_context_window: Option<Limit>,
    max_input_price: Option<Dollars>,
    max_cost: Option<Dollars>,
    #[serde(default)]
    prefer: Vec<String>,
}

impl Section {
    pub(super) fn check(
        self,
        name: &Spanned<String>,
        source: &Source,
        warnings: &mut Vec<String>,
    ) -> Result<Profile> {
        let criteria = Criteria {
            providers: self.providers,
            capabilities: self.capabilities,
            min_context_window: self.min_context_window.map(|it| it.0.get()),
            max_input_price: self.max_input_price.map(|it| it.0),
            max_cost: self.max_cost.map(|it| it.0),
            prefer: self.prefer,
        };
        let mut profile = match self.model {
            None => Profile::from(criteria),
            Some(model) if criteria == Criteria::default() => Profile::fixed(model),
            Some(_) => {
                let cause = format!(
                    "profile `{name}` has both a `model` and criteria, which would be ignored; \
                     remove them, or list the model under `prefer`"
                );
                return Err(source.error(name.span(), cause));
            }
        };
        profile.fallbacks = self.fallbacks.iter().map(|it| it.trim().to_owned()).collect();
        profile.fit_check = switch::fit_check(self.fit_check, source, warnings);
        Ok(profile.named(name.as_ref()))
    }
}
