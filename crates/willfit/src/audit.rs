//! Compares counts with what providers billed.

use std::collections::BTreeMap;

use serde::Serialize;
use willfit_core::{Error, Grade, ModelId, Result};

use crate::{Engine, LoggedCall, Prediction, Route, calibration::is_confirmed};

/// How many of its worst cases a row keeps.
const WORST: usize = 3;
/// The name of a row that takes in every provider or every group.
const ALL: &str = "all";

/// One logged request: its count beside its bill.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The model.
    pub model: ModelId,
    /// The group that the log gives it.
    pub group: Option<String>,
    /// The input tokens that the provider reported.
    pub billed: u64,
    /// The count's best figure.
    pub tokens: u64,
    /// The bottom of its range.
    pub low: u64,
    /// The top of its range.
    pub high: Option<u64>,
    /// Its grade.
    pub grade: Grade,
}

impl Sample {
    /// Counts the call's request or, if the line has none, takes its prediction. `None` means that
    /// the call failed, and has no bill.
    pub fn of(engine: &Engine, call: LoggedCall, overrides: &Route) -> Result<Option<Self>> {
        let Some(billed) = call.billed_input()? else { return Ok(None) };
        let group = call.group()?;
        let logged = if call.has_request() { None } else { call.prediction()? };
        let (model, Prediction { tokens, low, high, grade }) = match logged {
            Some(prediction) => {
                let name = overrides.model.clone().or(call.model()?);
                let name = name.ok_or_else(|| Error::invalid("model", "expected a string"))?;
                let model = engine.catalog().resolve(&name, overrides.provider.as_deref())?;
                (model.id.clone(), prediction)
            }
            None => {
                let (_, model, count) = call.counted(engine, overrides)?;
                (model, Prediction::from(&count))
            }
        };
        Ok(Some(Self { model, group, billed, tokens, low, high, grade }))
    }

    /// Whether the count is the bill.
    pub fn is_exact(&self) -> bool {
        self.tokens == self.billed
    }

    /// Whether the count is within 2% or 3 tokens of the bill.
    pub fn is_close(&self) -> bool {
        self.tokens.abs_diff(self.billed) <= (self.billed / 50).max(3)
    }

    /// Whether the bill is inside the count's range.
    pub fn is_in_range(&self) -> bool {
        self.low <= self.billed && self.high.is_none_or(|high| self.billed <= high)
    }

    /// How far the count is off, as a share of the bill.
    pub fn error(&self) -> f64 {
        self.tokens.abs_diff(self.billed) as f64 / self.billed.max(1) as f64
    }
}

/// Gathers samples by provider and group.
#[derive(Debug, Default)]
pub struct Audit {
    rows: BTreeMap<(String, String), Totals>,
    total: Totals,
    /// For each model, how many counts have a range, how many of those are only estimated, and how
    /// many bills are outside it.
    models: BTreeMap<ModelId, [usize; 3]>,
}

impl Audit {
    /// Adds a sample. `place` says where in the logs it is.
    pub fn add(&mut self, sample: &Sample, place: &str) {
        let group = sample.group.as_deref().unwrap_or(ALL);
        let row = self.rows.entry((sample.model.provider().to_owned(), group.to_owned()));
        row.or_default().add(sample, place);
        self.total.add(sample, place);
        if sample.high.is_some() {
            let [bounded, estimated, outside] =
                self.models.entry(sample.model.clone()).or_default();
            *bounded += 1;
            *estimated += usize::from(sample.grade != Grade::Exact);
            *outside += usize::from(!sample.is_in_range());
        }
    }

    /// The models that a calibration would help, each with whether it has one that a bill refutes.
    pub fn to_calibrate(&self, engine: &Engine) -> Vec<(ModelId, bool)> {
        let advice = |(id, &[bounded, estimated, outside]): (&ModelId, &[usize; 3])| {
            let model = engine.catalog().resolve(id.wire(), Some(id.provider())).ok()?;
            match &model.facts.calibration {
                Some(it) => (it.stale || outside > 0).then(|| (id.clone(), true)),
                // A few bills of a confirmed model are off for reasons of their own.
                None if outside >= 3 && outside * 5 >= bounded => Some((id.clone(), false)),
                None => (estimated > 0 && !is_confirmed(&model)).then(|| (id.clone(), false)),
            }
        };
        self.models.iter().filter_map(advice).collect()
    }

    /// The figures of the samples that were added.
    pub fn report(self) -> AuditReport {
        let rows =
            self.rows.into_iter().map(|((provider, group), totals)| totals.row(provider, group));
        AuditReport { rows: rows.collect(), total: self.total.row(ALL.to_owned(), ALL.to_owned()) }
    }
}

/// How counts compare with bills.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// A row for each provider and group.
    pub rows: Vec<AuditRow>,
    /// All rows together.
    pub total: AuditRow,
}

/// The figures of one provider and group. Shares and errors are fractions of 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditRow {
    /// The provider.
    pub provider: String,
    /// The group; `all` for requests that have none.
    pub group: String,
    /// How many requests there are.
    pub requests: usize,
    /// The share whose count is the bill.
    pub exact: f64,
    /// The share within 2% or 3 tokens.
    pub close: f64,
    /// The share whose bill is inside the count's range.
    pub in_range: f64,
    /// The median error.
    pub median_error: f64,
    /// The error that 95% of requests are within.
    pub p95_error: f64,
    /// The largest misses: first those outside their range.
    pub worst: Vec<Miss>,
}

/// A request whose count was not its bill.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Miss {
    /// Where in the logs it is.
    pub place: String,
    /// The count and the bill.
    #[serde(flatten)]
    pub sample: Sample,
}

#[derive(Debug, Default)]
struct Totals {
    exact: usize,
    close: usize,
    in_range: usize,
    errors: Vec<f64>,
    worst: Vec<Miss>,
}

impl Totals {
    fn add(&mut self, sample: &Sample, place: &str) {
        self.exact += usize::from(sample.is_exact());
        self.close += usize::from(sample.is_close());
        self.in_range += usize::from(sample.is_in_range());
        self.errors.push(sample.error());
        let badness = |it: &Sample| (!it.is_in_range(), it.error());
        let at = self.worst.partition_point(|miss| badness(&miss.sample) >= badness(sample));
        if at < WORST && !sample.is_exact() {
            self.worst.insert(at, Miss { place: place.to_owned(), sample: sample.clone() });
            self.worst.truncate(WORST);
        }
    }

    fn row(mut self, provider: String, group: String) -> AuditRow {
        self.errors.sort_by(f64::total_cmp);
        let requests = self.errors.len();
        let share = |part: usize| part as f64 / requests.max(1) as f64;
        let percentile = |percent: usize| {
            let rank = (requests * percent).div_ceil(100).saturating_sub(1);
            self.errors.get(rank).copied().unwrap_or_default()
        };
        AuditRow {
            provider,
            group,
            requests,
            exact: share(self.exact),
            close: share(self.close),
            in_range: share(self.in_range),
            median_error: percentile(50),
            p95_error: percentile(95),
            worst: self.worst,
        }
    }
}
