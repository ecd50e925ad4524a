//! One provider's share of each layer, and the search for the rows that speak of an id.

use willfit_core::{Host, IdGrammar, NaiveDate};

use crate::{
    Declaration, Store, builtin,
    catalog::Declarations,
    dataset::Owner,
    grammar::{self, Relation},
    table::{Line, Row, Table},
};

/// The most ids that one search follows, whatever aliases a listing claims.
const MAX_RELATIVES: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Provider<'a> {
    pub(crate) name: &'a str,
    pub(crate) host: Host,
    /// The day of its listing, if it has been asked for one.
    pub(crate) listed_on: Option<NaiveDate>,
    /// The built-in, imported and corrected rows, in that order.
    bulk: [Table<'a>; 3],
    listing: Table<'a>,
    pub(crate) calibrations: Table<'a>,
    declared: Option<&'a Declarations>,
}

/// What each layer holds for an id, under that id or a relative.
pub(crate) struct Found<'a> {
    pub(crate) provider: Provider<'a>,
    /// The id, in the provider's own letter case where that is known.
    pub(crate) wire: String,
    /// Whether the listing has it only as another model's alias.
    pub(crate) alias: bool,
    /// The built-in, imported and corrected rows. They are all of one id, so that a snapshot with
    /// a row of its own takes nothing from the model that has since replaced it.
    pub(crate) bulk: Option<(Relation, [Option<Line<'a>>; 3])>,
    pub(crate) listed: Option<(Relation, Row)>,
    /// The operator's declarations, the nearest first.
    pub(crate) declared: Vec<(Relation, &'a Declaration)>,
}

impl Found<'_> {
    pub(crate) fn is_known(&self) -> bool {
        self.bulk.is_some() || self.listed.is_some() || !self.declared.is_empty()
    }
}

impl<'a> Provider<'a> {
    pub(crate) fn new(
        name: &'a str,
        host: Host,
        builtin: bool,
        store: &'a Store,
        declared: Option<&'a Declarations>,
    ) -> Self {
        let [models, corrections] = match builtin {
            true => [builtin::models(host), builtin::corrections(host)],
            false => Default::default(),
        };
        let (listed_on, listing) = store.listing(name, host).unzip();
        let bulk = [models, store.imported(&Owner::of(name, host)), corrections];
        let (listing, calibrations) = (listing.unwrap_or_default(), store.calibrations(name));
        Self { name, host, listed_on, bulk, listing, calibrations, declared }
    }

    /// The ids of every layer, unsorted and with repeats.
    pub(crate) fn ids(self) -> impl Iterator<Item = &'a str> {
        let declared =
            self.declared.into_iter().flat_map(|it| it.values().flat_map(|it| it.keys()));
        let stored = self.tables().flat_map(Table::lines).map(|line| line.key);
        stored.chain(declared.map(String::as_str))
    }

    /// As [`find`](Self::find), but Gemini's bodies and listings write the resource's name, of
    /// which the id is the last part.
    pub(crate) fn find_resource(self, id: &str) -> Found<'a> {
        let is_resource = |&(collection, id): &(&str, &str)| {
            self.host.row().ids == IdGrammar::Gemini
                && collection.eq_ignore_ascii_case("models")
                && !id.is_empty()
        };
        self.find(id.split_once('/').filter(is_resource).map_or(id, |(_, id)| id))
    }

    /// Searches outward from `id` through its aliases and the provider's grammar.
    pub(crate) fn find(self, id: &str) -> Found<'a> {
        let listed = self.listing.get(id);
        let mut found = Found {
            provider: self,
            wire: listed.map(|it| it.key).or_else(|| self.spelling(id)).unwrap_or(id).to_owned(),
            alias: false,
            bulk: None,
            listed: None,
            declared: Vec::new(),
        };
        let mut queue = vec![(found.wire.clone(), Relation::Alias)];
        let mut next = 0;
        while let Some((id, relation)) = queue.get(next).filter(|_| next < MAX_RELATIVES).cloned() {
            let first = next == 0;
            next += 1;
            let listed = if first { listed } else { self.listing.get(&id) };
            let same_as = self.visit(&mut found, (&id, listed), relation, first);
            let complete = found.bulk.is_some() && self.listing.is_empty();
            if complete && self.declared.is_none() {
                break;
            }
            let id = id.to_ascii_lowercase();
            let snapshot = first.then(|| self.newest_snapshot(&id)).flatten();
            let aliases = same_as.into_iter().chain(snapshot).map(|id| (id, Relation::Alias));
            for (id, step) in aliases.take(MAX_RELATIVES).chain(grammar::relatives(self.host, &id))
            {
                if !queue.iter().any(|(seen, _)| seen.eq_ignore_ascii_case(&id)) {
                    queue.push((id, relation.max(step)));
                }
            }
            queue[next..].sort_by_key(|&(_, relation)| relation);
        }
        found
    }

    /// Adds the rows of `id` to `found`, and gives the other names that the listing has for it.
    fn visit(
        self,
        found: &mut Found<'a>,
        (id, listed): (&str, Option<Line<'a>>),
        relation: Relation,
        first: bool,
    ) -> Vec<String> {
        let mut same_as = Vec::new();
        if let Some(mut row) = listed.and_then(Line::decode::<Row>) {
            same_as = std::mem::take(&mut row.same_as);
            found.alias |= first && row.alias;
            if !row.alias
                && found.listed.is_none()
                && (relation == Relation::Alias || found.bulk.is_none())
            {
                found.listed = Some((relation, row));
            }
        }
        // The rows of a `-latest` name may describe an earlier target. They give way to those of
        // the present one, and say nothing about any other id.
        let stale =
            relation == Relation::Alias && found.bulk.is_some_and(|(_, lines)| is_moving(&lines));
        if (found.bulk.is_none() || stale) && (first || !grammar::is_moving(id)) {
            let lines = self.bulk.map(|table| table.get(id));
            if lines.iter().any(Option::is_some) {
                found.bulk = Some((relation, lines));
            }
        }
        if relation < Relation::OtherRegion {
            found.declared.extend(self.declaration(id).map(|(_, it)| (relation, it)));
        }
        same_as
    }

    /// Anthropic takes `NAME`, `NAME-0` and `NAME-latest` for the newest `NAME-DATE`, and lists
    /// only that.
    fn newest_snapshot(self, id: &str) -> Option<String> {
        if self.host.row().ids != IdGrammar::Anthropic {
            return None;
        }
        let name = ["-latest", "-0"].iter().find_map(|end| id.strip_suffix(end)).unwrap_or(id);
        let prefix = [name, "-20"].concat();
        let ids = self.tables().flat_map(|table| table.starting(&prefix)).map(|line| line.key);
        ids.filter(|id| grammar::undated(id) == Some(name)).max().map(str::to_owned)
    }

    /// How the data sets, or else the operator, spell `id`.
    fn spelling(self, id: &str) -> Option<&'a str> {
        let stored = self.bulk.iter().find_map(|table| table.get(id)).map(|line| line.key);
        stored.or_else(|| Some(self.declaration(id)?.0.as_str()))
    }

    fn declaration(self, id: &str) -> Option<(&'a String, &'a Declaration)> {
        let spellings = self.declared?.get(&id.to_ascii_lowercase())?;
        spellings.get_key_value(id).or_else(|| spellings.first_key_value())
    }

    fn tables(self) -> impl Iterator<Item = Table<'a>> {
        [self.listing].into_iter().chain(self.bulk)
    }
}

fn is_moving(lines: &[Option<Line<'_>>]) -> bool {
    lines.iter().flatten().any(|line| grammar::is_moving(line.key))
}
