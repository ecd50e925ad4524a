//! Faults in a configuration that show only against the catalog.

use std::collections::BTreeSet;

use willfit_core::{Advice, Request};
use willfit_selection::{Profile, Target};

use crate::{Config, Engine, config::unknown};

impl Engine {
    /// What in the configuration cannot work: a `base_model` or tokenizer that is not there, a
    /// profile that no model can satisfy, a fallback that names nothing, a cycle of fallbacks.
    ///
    /// ```
    /// # use willfit::{Config, Engine};
    /// let config = Config::from_toml("[profiles.main]\nmodel = 'gpt-5.4'\nfallbacks = ['spare']")?;
    /// let problems = Engine::builder().config(config).build().config_problems();
    /// assert!(problems[0].contains("unknown fallback `spare`"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn config_problems(&self) -> Vec<String> {
        let config = self.config();
        let mut problems = Vec::new();
        let probe = Request::builder().user("Hello").build();
        for id in config.models.keys() {
            let counted = self.count(&probe, id.as_str());
            problems.extend(counted.err().map(|error| format!("model `{id}`: {error}")));
        }
        let names: Vec<_> = config.profiles.keys().map(String::as_str).collect();
        for (name, profile) in &config.profiles {
            let missing = profile.fallbacks.iter().filter(|it| !config.profiles.contains_key(*it));
            let faults = self.unsatisfiable(profile).into_iter();
            let faults = faults.chain(missing.map(|it| unknown("fallback", it, &names)));
            problems.extend(faults.map(|fault| format!("profile `{name}`: {fault}")));
        }
        let mut done = BTreeSet::new();
        for name in names {
            cycles(config, name, &mut Vec::new(), &mut done, &mut problems);
        }
        problems
    }

    fn unsatisfiable(&self, profile: &Profile) -> Option<String> {
        if matches!(&profile.target, Target::Criteria(it) if self.selector().has_candidate(it)) {
            return None;
        }
        let mut alone = profile.clone();
        alone.fallbacks.clear();
        let selection = self.select(&alone, None, None);
        match (selection.outcome, &profile.target) {
            (Err(error), _) => Some(error.to_string()),
            (Ok(None), Target::Criteria(_)) if selection.candidates.is_empty() => Some(format!(
                "no model meets its criteria: its providers have none, so {} or declare some",
                Advice::Discover
            )),
            (Ok(None), _) => Some(format!("no model meets its criteria; {}", Advice::Explain)),
            (Ok(Some(_)), _) => None,
        }
    }
}

fn cycles<'a>(
    config: &'a Config,
    name: &'a str,
    path: &mut Vec<&'a str>,
    done: &mut BTreeSet<&'a str>,
    problems: &mut Vec<String>,
) {
    if let Some(start) = path.iter().position(|earlier| *earlier == name) {
        problems.push(format!("fallbacks form a cycle: {} -> {name}", path[start..].join(" -> ")));
    } else if let Some(profile) = config.profiles.get(name).filter(|_| done.insert(name)) {
        path.push(name);
        profile.fallbacks.iter().for_each(|next| cycles(config, next, path, done, problems));
        path.pop();
    }
}
