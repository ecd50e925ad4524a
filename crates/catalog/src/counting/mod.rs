//! Finds the built-in row of counting rules for a model, by its maker's name for it.

mod rows;
#[cfg(test)]
mod tests;

use willfit_core::{Counting, Host, Model, RuleSet};

use self::rows::{FAMILIES, FamilyRows, Name, Row};
use crate::spelling::base_name;

/// The family, vocabulary and row of the model `id` of `host`, as far as its name tells.
pub fn counting_of(host: Host, id: &str) -> Counting {
    let base = base_name(host, id);
    let name = Name::new(&base);
    let found = FAMILIES.iter().find_map(|it| Some((it.family, it.find(host.as_str(), name)?)));
    let mut counting = Counting::default();
    if let Some((family, row)) = found {
        counting.family = family;
        counting.vocabulary = row.vocabulary;
        counting.assumed = !name.is_in(row.matches);
        counting.row = Some(row.name);
        counting.base = Some(base);
    }
    counting
}

/// Puts the built-in rules beneath those that `model`'s layers state. This comes last, because any
/// layer may change the family, and a base model's host is not this one's.
pub(crate) fn fill_in(model: &mut Model) {
    let (host, counting) = (model.host.as_str(), &mut model.facts.counting);
    let name = Name::new(counting.base.as_deref().unwrap_or_default());
    let families =
        || FAMILIES.iter().filter(|it| it.family.is_none() || it.family == counting.family);
    let row = families().find_map(|family| {
        let named = |name| family.models.iter().find(|row| row.name == name);
        let own = counting.row.and_then(named);
        own.or_else(|| family.find(host, name)).or_else(|| named(family.fallback))
    });

    let mut rules = RuleSet::default();
    rules.extend(row.map_or(&[][..], |row| row.rules).iter().copied());
    let id = model.id.wire().to_ascii_lowercase();
    let id = Name::new(&id);
    for variant in families().flat_map(|family| family.variants) {
        let applies = variant.is_for(host)
            && (variant.rows.is_empty() || row.is_some_and(|it| variant.rows.contains(&it.name)))
            && variant.when.iter().all(|it| rules.get(it.0).is_some_and(|now| now.value == it.1))
            && (variant.matches.is_empty() || name.is_in(variant.matches))
            && (variant.ids.is_empty() || id.is_in(variant.ids));
        if applies {
            rules.extend(variant.rules.iter().copied());
        }
    }
    rules.extend(counting.rules.iter().copied());
    (counting.row, counting.rules) = (row.map(|row| row.name), rules);
}

/// How `model` would be counted by each built-in row, with what its host changes.
pub fn counting_by_each_row(model: &Model) -> Vec<Counting> {
    let rows = FAMILIES.iter().flat_map(|it| it.models.iter().map(|row| (it.family, row)));
    let mut blank = Model::new(model.id.clone());
    blank.host = model.host;
    let by_row = |(family, row): (_, &Row)| {
        let mut other = blank.clone();
        let counting = &mut other.facts.counting;
        (counting.family, counting.vocabulary) = (family, row.vocabulary);
        (counting.row, counting.base) = (Some(row.name), model.facts.counting.base.clone());
        fill_in(&mut other);
        other.facts.counting
    };
    rows.map(by_row).collect()
}

impl FamilyRows {
    fn find(&self, host: &str, name: Name) -> Option<&'static Row> {
        let is_it = |row: &&Row| name.is_in(row.matches) || name.is_in(row.resembles);
        self.models.iter().filter(is_it).find(|row| row.is_for(host))
    }
}
