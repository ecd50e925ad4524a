use std::path::PathBuf;

use serde_json::json;
use willfit::{
    BilledRequest, CalibrationOutcome, CalibrationReport, Calibrator, Engine, Error, Layer,
    LoggedBills, Result, Route, interface::Line,
};

use crate::{
    args::ReadArgs,
    batch,
    context::Context,
    exit::{Exit, Fault, Outcome},
    input::Input,
    online::{self, user_store},
    output::Output,
    parallel::in_parallel,
    show::{calibration_summary, counted},
};

/// Past this many, bad lines are only counted.
const MOST_WARNINGS: u64 = 20;

/// Learn how a model is billed, so that its counts are tight
///
/// With a model, it sends up to 60 small, made-up requests to the provider's counting endpoint,
/// which is free. With --from, it learns from logged bills instead, offline. What it learns is
/// stored, and used by every later count for that model at that provider and address.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  willfit calibrate claude-opus-9             Ask Anthropic's counting endpoint
  willfit calibrate --paid ollama/qwen3:4b    Make real calls, as there is no such endpoint
  willfit calibrate --from calls.jsonl        Every model in a log
  willfit calibrate --forget claude-opus-9

Exit codes: 0 done; 1 there was nothing to forget; 2 error; 3 too few bills for any model")]
pub(crate) struct Args {
    /// The model, as provider/id or a bare id; with --from, only this one of the log's
    #[arg(required_unless_present_any = ["from", "forget"])]
    model: Option<String>,
    /// Learn from the bills in this log; `-` is standard input. May be repeated
    #[arg(long, value_name = "LOG")]
    from: Vec<PathBuf>,
    /// Remove this model's calibration
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["model", "from", "paid", "toml", "no_store"])]
    forget: Option<String>,
    /// Make real calls with tiny replies, which may cost money; the most is printed first
    #[arg(long, conflicts_with = "from")]
    paid: bool,
    /// Print the calibration as configuration, to share
    #[arg(long, conflicts_with = "json")]
    toml: bool,
    /// Do not store it
    #[arg(long)]
    no_store: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Outcome {
    let (engine, flags, out) = (context.engine()?, args.read.route(), &context.out);
    let resolve = |name: &String| engine.catalog().resolve(name, flags.provider.as_deref());
    if let Some(name) = &args.forget {
        let id = resolve(name)?.id.clone();
        let had = user_store()?.update(|store| Ok(store.forget_calibration(&id)))?;
        match (out.wants_json, had) {
            (true, _) => out.json(&json!({"model": id, "forgotten": had})),
            (false, true) => {
                out.line(crate::show::plain(format_args!("{id}: calibration removed")))
            }
            (false, false) => out.note(format_args!("{id} has no stored calibration")),
        }
        return Ok(if had { Exit::Yes } else { Exit::No });
    }
    let store = (!args.no_store).then(user_store).transpose()?;
    let named = args.model.as_ref().map(resolve).transpose()?;
    let results = match &named {
        Some(model) if args.from.is_empty() => {
            let calibrator = engine.calibrator(model.id.as_str())?;
            let report = online::probe(out, &engine, &calibrator, args.paid)?;
            vec![(calibrator, report)]
        }
        _ => {
            let bills = read_logs(out, &engine, &args.from, &flags)?;
            let wanted =
                bills.iter().filter(|(id, _)| named.as_ref().is_none_or(|it| it.id == **id));
            let fit = |&(id, bills): &(&willfit::ModelId, &[BilledRequest])| {
                let calibrator = engine.calibrator(id.as_str())?;
                let report = calibrator.fit(bills);
                Ok((calibrator, report))
            };
            in_parallel(&wanted.collect::<Vec<_>>(), fit).into_iter().collect::<Result<Vec<_>>>()?
        }
    };
    if results.is_empty() {
        return Err(Error::config("there is no request with a bill to learn from").into());
    }
    // Printed first, so that a store that cannot be written loses nothing that was paid for.
    print(out, &results, args.toml);
    if let Some(store) = store {
        store.update(|store| {
            results.iter().for_each(|(calibrator, report)| calibrator.record(report, store));
            Ok(())
        })?;
    }
    let is_settled = |(_, it): &(_, CalibrationReport)| {
        !matches!(it.outcome, CalibrationOutcome::TooFewBills | CalibrationOutcome::Stale)
    };
    Ok(if results.iter().any(is_settled) { Exit::Yes } else { Exit::CannotTell })
}

fn read_logs(
    out: &Output,
    engine: &Engine,
    logs: &[PathBuf],
    flags: &Route,
) -> Result<LoggedBills, Fault> {
    let (mut bills, mut bad) = (LoggedBills::default(), 0);
    let bill = |number, line: &[u8]| {
        let line = Line::with_request(line, engine);
        (number, line.and_then(|it| BilledRequest::of(engine, it.into(), flags)))
    };
    for input in Input::all(logs) {
        batch::each_chunk(out, input, bill, |lines| {
            for (number, line) in lines {
                bad += u64::from(line.is_err());
                match line {
                    Ok(Some((model, bill))) => bills.add(model, bill),
                    Err(error) if bad <= MOST_WARNINGS => {
                        out.warn(format_args!("{}:{number}: {error}", input.name()));
                    }
                    _ => {}
                }
            }
        })?;
    }
    if bad > 0 {
        out.warn(format_args!("{} left out", counted(bad, "bad line")));
    }
    Ok(bills)
}

fn print(out: &Output, results: &[(Calibrator, CalibrationReport)], as_toml: bool) {
    let reports = results.iter().map(|it| &it.1);
    if out.wants_json {
        out.json(&json!({"models": reports.collect::<Vec<_>>()}));
    } else if as_toml {
        reports.clone().for_each(|report| out.status(calibration_summary(report)));
        let rows: Vec<_> = reports.filter_map(CalibrationReport::to_toml).collect();
        out.raw(rows.join("\n").as_bytes());
    } else {
        out.line(reports.map(calibration_summary).collect::<Vec<_>>().join("\n\n"));
    }
    for model in results.iter().map(|it| it.0.model()) {
        if model.sources.get("calibration").is_some_and(|it| it.layer == Layer::Configured) {
            out.warn(format_args!(
                "{} has a calibration in the configuration, which wins",
                model.id
            ));
        }
    }
}
