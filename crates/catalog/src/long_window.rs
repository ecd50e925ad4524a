//! Claude Code's `NAME[1m]`, which asks for the window of a million tokens.

use std::{num::NonZeroU64, sync::Arc};

use fast_glob::glob_match;
use willfit_core::{Family, Layer, Model, Rates, Tier};

pub(crate) const SUFFIX: &str = "[1m]";

const LONG_WINDOW: Option<NonZeroU64> = NonZeroU64::new(1_000_000);

/// The models that have the long window only on request. Later ones always have it.
const ON_REQUEST: &str = "claude-sonnet-4{,-0,-5,-20*,-5-20*}";

/// The beta feature that is that request.
const BETA: &str = "context-1m-2025-08-07";

/// `name` without the suffix, if it has it. A client may add one to a name that has it already.
pub(crate) fn strip(name: &str) -> Option<&str> {
    std::iter::successors(strip_one(name), |rest| strip_one(rest)).last()
}

fn strip_one(name: &str) -> Option<&str> {
    let name = name.trim();
    let (stem, end) = name.split_at_checked(name.len().checked_sub(SUFFIX.len())?)?;
    end.eq_ignore_ascii_case(SUFFIX).then_some(stem)
}

/// Gives `model` its long window. One that has none, or whose window the operator set, keeps its own.
pub(crate) fn open(model: &mut Model) {
    let is_set =
        model.sources.get("context_window").is_some_and(|it| it.layer == Layer::Configured);
    let offers = model.is_first_party(Family::Claude)
        && model.facts.counting.base.as_ref().is_some_and(|name| glob_match(ON_REQUEST, name));
    if !offers {
        return;
    }
    Arc::make_mut(model.configured_betas.get_or_insert_default()).extend([BETA]);
    let facts = &mut model.facts;
    let Some(usual) = facts.limits.context_window.filter(|&it| !is_set && Some(it) < LONG_WINDOW)
    else {
        return;
    };
    facts.limits.context_window = LONG_WINDOW;
    facts.limits.max_input = None;
    // A longer prompt costs more, so the base price must not be taken to hold for it.
    if facts.prices.tiers.is_empty() {
        facts.prices.tiers.push(Tier { above: usual.get(), rates: Rates::default() });
    }
}
