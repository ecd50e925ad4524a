//! The offline calls.

use std::{
    io::Read,
    sync::{Arc, OnceLock},
};

use serde_json::json;
use willfit::{
    Config, CostOptions, CostReport, CountReport, Error, History, ModelFilter, ModelReport, Pricer,
    Result, Route, SplitOptions, Store, TrimOptions, interface::Tracker, operation_of,
};

use crate::{
    Call, Fault, Input, Options,
    options::invalid,
    reports::{Models, Split, to_json},
};

/// The facade's engine, with the earlier calls that a log or a guard has shown it. Clones share
/// those calls.
#[derive(Clone, Debug, Default)]
pub struct Engine {
    plain: willfit::Engine,
    /// Begun by the first earlier call. Until then a check has no cache forecast, as on the command
    /// line without `--after`.
    memory: Arc<OnceLock<Memory>>,
}

#[derive(Debug)]
struct Memory {
    history: History,
    tracker: Tracker,
}

impl From<willfit::Engine> for Engine {
    fn from(plain: willfit::Engine) -> Self {
        Self { plain, memory: Arc::default() }
    }
}

impl Engine {
    /// An engine from the text of a configuration and that of a store's file.
    pub fn from_texts(config: Option<&str>, store: Option<String>) -> Result<Self> {
        let mut builder = willfit::Engine::builder();
        if let Some(toml) = config {
            builder = builder.config(Config::from_toml(toml.trim_start_matches('\u{feff}'))?);
        }
        if let Some(text) = store {
            builder = builder.store(Store::parse(text).map_err(|it| Error::file("the store", it))?);
        }
        Ok(builder.build().into())
    }

    /// The switches of the configuration that could not be read, and so enforce.
    pub fn warnings(&self) -> &[String] {
        &self.plain.config().warnings
    }

    /// The result of `call`, as JSON.
    pub fn run(
        &self,
        call: Call,
        input: Option<Input>,
        options: &Options,
    ) -> Result<String, Fault> {
        match (call, input) {
            (Call::Split, Some(input)) => Ok(self.split(&input.text()?, options)?),
            (call, input) => self.run_unless_split(call, input, options),
        }
    }

    /// As [`run`](Self::run), for a program that must not link the large dictionaries of `split`.
    pub fn run_unless_split(
        &self,
        call: Call,
        input: Option<Input>,
        options: &Options,
    ) -> Result<String, Fault> {
        let (engine, route) = (self.current(), options.route());
        let input = match (call, input) {
            (Call::Select, input) => return self.select(input, options),
            (Call::Models, _) => return Ok(self.models(options)?),
            (_, input) => {
                input.ok_or_else(|| invalid(format!("{} needs an input", call.name())))?
            }
        };
        Ok(match call {
            Call::Count => to_json(&engine.count(&*input.request(engine, &route)?, route)?),
            Call::CountText => to_json(&self.count_text(&input.text()?, route)?),
            Call::Check => {
                let engine = options.at.map_or_else(|| engine.clone(), |time| engine.at(time));
                let check = engine.check(&*input.request(&engine, &route)?, route)?;
                to_json(&check.with_limit(options.limit))
            }
            Call::Explain => {
                let names = input.file_names();
                let mut explanation = engine.explain(&*input.request(engine, &route)?, route)?;
                explanation.name_files(|_, part| names.get(part).cloned());
                to_json(&explanation)
            }
            Call::Trim => {
                let Options { to, down_to, clip, .. } = *options;
                let cut = TrimOptions { to, down_to, pinned: options.pin.clone(), clip };
                to_json(&engine.trim(&*input.request(engine, &route)?, route, &cut)?)
            }
            Call::Cost => self.cost(input.reader()?, options),
            Call::Learn => to_json(&self.memory().history.read_from(input.reader()?, route)?),
            Call::Select | Call::Models | Call::Split | Call::Guard => {
                Err(invalid("this call has no result"))
            }
        }?)
    }

    /// As [`run`](Self::run) for [`Call::CountText`], with no copy of the text and no JSON.
    /// [`to_json`] gives the latter.
    pub fn count_text(&self, text: &str, route: Route) -> Result<CountReport> {
        self.current().count_text(text, route)
    }

    pub(crate) fn current(&self) -> &willfit::Engine {
        self.memory.get().map_or(&self.plain, |memory| memory.tracker.engine())
    }

    pub(crate) fn tracker(&self) -> &Tracker {
        &self.memory().tracker
    }

    fn memory(&self) -> &Memory {
        self.memory.get_or_init(|| {
            let history = History::new(&self.plain);
            Memory { tracker: Tracker::new(history.engine()), history }
        })
    }

    /// As [`run`](Self::run) for [`Call::Split`].
    pub fn split(&self, text: &str, options: &Options) -> Result<String> {
        let mut sizes = SplitOptions::default();
        (sizes.to, sizes.overlap) = (options.to, options.overlap.unwrap_or(0));
        let mut cutting = self.current().chunks(text, options.route(), sizes)?;
        let chunks = cutting.by_ref().collect::<Result<_>>()?;
        let (model, notes) = (&cutting.model().id, cutting.notes());
        to_json(&Split { model, to: cutting.limit(), chunks, notes })
    }

    fn select(&self, input: Option<Input>, options: &Options) -> Result<String, Fault> {
        let (engine, route) = (self.current(), options.route());
        let request = input.map(|it| it.request(engine, &route)).transpose()?;
        let operation =
            route.operation.or(request.as_deref().map(operation_of)).ok_or_else(|| {
                invalid("select needs a request to choose for, or the option `operation`")
            })?;
        let selection =
            engine.select_for(&route, options.criteria(), operation, request.as_deref())?;
        match &selection.outcome {
            Ok(_) => Ok(to_json(&selection.report(options.explain))?),
            Err(error) if options.explain => {
                Err(Fault::from(error.clone()).with("candidates", json!(selection.candidates)))
            }
            Err(error) => Err(error.clone().into()),
        }
    }

    fn cost(&self, calls: impl Read, options: &Options) -> Result<String> {
        let pricing = CostOptions::default()
            .with_route(options.route())
            .with_as_model(options.as_model.clone())
            .with_list_prices(options.list_prices);
        let pricer = Pricer::new(&self.plain, pricing)?;
        let mut report = CostReport::new(&pricer, options.by);
        pricer.price_all(calls, |line, call| report.add(&call, format_args!("line {line}")))?;
        to_json(&report.or_unreadable()?)
    }

    fn models(&self, options: &Options) -> Result<String> {
        let mut filter = ModelFilter::default();
        filter.query.clone_from(&options.query);
        filter.providers.clone_from(&options.providers);
        filter.capabilities.clone_from(&options.capabilities);
        let models = self.plain.models(&filter)?;
        to_json(&Models { models: models.iter().map(|it| ModelReport(it)).collect() })
    }
}
