//! A batch or a log, worked through on all cores and in order.

use std::{collections::BTreeMap, fmt};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use serde_json::Value;
use willfit::{
    Engine, Error, ErrorReport, Request, Result, Route,
    interface::{Entries, Line},
};

use crate::{
    exit::{Exit, Fault},
    input::Input,
    output::{Output, json_line},
    parallel::in_parallel,
    progress::PROGRESS_DELAY,
    show::{number, plain},
};

/// Sums up the answers of a batch.
pub(crate) trait Totals<T> {
    /// Notes the `custom_id` of the next line. Returns true if that changed the line's `answer`.
    fn identify(&mut self, _id: &Value, _answer: Option<&mut T>) -> bool {
        false
    }

    /// Notes where an answer or an error is.
    fn locate(&mut self, _place: &Place, _answer: Result<&T, &Error>) {}

    /// Adds an answer, and gives the exit that it calls for.
    fn add(&mut self, answer: &T) -> Exit;

    fn summary(&self) -> String;
}

/// A line of a batch.
pub(crate) struct Place<'a> {
    line: usize,
    custom_id: Option<&'a Value>,
    /// Whether it is a line of a provider's batch file.
    pub(crate) in_batch: bool,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.custom_id.and_then(Value::as_str) {
            Some(id) => write!(f, "line {} ({id:.64})", self.line),
            None => write!(f, "line {}", self.line),
        }
    }
}

/// Prints one JSON line for each entry of `inputs`, and then the totals to standard error.
pub(crate) fn answer<T: Serialize + Send>(
    out: &Output,
    engine: &Engine,
    inputs: &[Input],
    flags: &Route,
    mut totals: impl Totals<T>,
    judge: impl Fn(&Request, &Route) -> Result<T> + Sync,
) -> Exit {
    let work = |number, line: &[u8]| {
        let line = Line::with_request(line, engine);
        let ids: Ids = line.iter().flat_map(Line::ids).collect();
        let request = line.and_then(|line| line.into_shared(engine, flags));
        let in_batch = request.as_ref().is_ok_and(|(request, _)| request.in_batch);
        let answer = request.and_then(|(request, route)| judge(&request, &route));
        let body = match &answer {
            Ok(answer) => Body::Answer(answer),
            Err(error) => Body::Error { line: number, report: error.report() },
        };
        (json_line(&Row { ids: &ids, body }), ids, answer, (number, in_batch))
    };
    let (mut exit, mut errors, mut has_rows) = (Exit::Yes, 0, false);
    for &input in inputs {
        let read = each_chunk(out, input, work, |rows| {
            let mut text = Vec::new();
            has_rows = true;
            for (mut line, ids, mut answer, (number, in_batch)) in rows {
                if ids.get("custom_id").is_some_and(|id| totals.identify(id, answer.as_mut().ok()))
                    && let Ok(answer) = &answer
                {
                    line = json_line(&Row { ids: &ids, body: Body::Answer(answer) });
                }
                let place = Place { line: number, custom_id: ids.get("custom_id"), in_batch };
                totals.locate(&place, answer.as_ref());
                text.extend(line);
                errors += u64::from(answer.is_err());
                exit = exit.max(answer.map_or_else(|it| Exit::from(&it), |it| totals.add(&it)));
            }
            out.raw(&text);
        });
        if let Err(fault) = read {
            exit = exit.max(out.fault(&fault));
        }
    }
    // After a fault that left nothing to answer, totals of zero would only hide it.
    if !out.is_closed() && (has_rows || exit == Exit::Yes) {
        let failed =
            if errors > 0 { format!("; {} failed", number(errors)) } else { String::new() };
        out.status(format_args!("{}{failed}", totals.summary()));
    }
    exit
}

type Ids = BTreeMap<&'static str, Value>;

#[derive(Serialize)]
struct Row<'a, T> {
    #[serde(flatten)]
    ids: &'a Ids,
    #[serde(flatten)]
    body: Body<'a, T>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a, T> {
    Answer(&'a T),
    Error {
        line: usize,
        #[serde(flatten)]
        report: ErrorReport<'a>,
    },
}

/// Runs `work` on each entry, with the number of its line, and hands the results to `take`.
pub(crate) fn each_chunk<T: Send>(
    out: &Output,
    input: Input,
    work: impl Fn(usize, &[u8]) -> T + Sync,
    mut take: impl FnMut(Vec<T>),
) -> Result<(), Fault> {
    let (bytes, size) = input.open()?;
    let progress = progress_bar(input, size);
    let mut entries = Entries::new(
        willfit::interface::decoded(progress.wrap_read(bytes)),
        rayon::current_num_threads(),
    );
    while !out.is_closed() {
        let (chunk, text) = entries.next_chunk().map_err(|error| input.fault(error))?;
        if chunk.is_empty() {
            break;
        }
        let results = in_parallel(&chunk, |it| work(it.line, &text[it.span.clone()]));
        progress.suspend(|| take(results));
        if progress.is_hidden() && progress.elapsed() > PROGRESS_DELAY {
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
    progress.finish_and_clear();
    Ok(())
}

fn progress_bar(input: Input, size: Option<u64>) -> ProgressBar {
    let template = match size {
        Some(_) => "{msg} [{wide_bar:.cyan}] {bytes}/{total_bytes}, {eta} left",
        None => "{spinner:.cyan} {msg} {bytes}",
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden())
        .with_style(style.progress_chars("=> "))
        .with_message(plain(input.name()))
}
