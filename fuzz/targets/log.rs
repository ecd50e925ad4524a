//! A log, a batch's output or a saved stream: priced, audited, counted on from and calibrated by.

#![no_main]

use std::io::Read;

use libfuzzer_sys::fuzz_target;
use willfit::{
    BilledRequest, CallCost, CallOutcome, Config, CostOptions, CostReport, Grouping, History,
    LoggedBills, LoggedCall, Pricer, Route,
    interface::{Audit, Sample},
};
use willfit_fuzz::{ENGINE, check_soundly, json, models, mutate_as_json, pick};

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let lines = json::lines(input);
    let log = lines.join("\n");
    let as_model =
        pick(&[true, false, false], input).then(|| pick(&models(input), input).to_string());
    let pricer = Pricer::new(&ENGINE, CostOptions::default().with_as_model(as_model)).unwrap();
    drop(calls(&pricer, input));
    prices(&pricer, &log, input);
    audits(&lines);
    counts_on(&lines);
    // A fit takes as long as hundreds of other inputs.
    if *pick(&Vec::from_iter(0..100), input) == 0 {
        calibrates(&lines);
    }
});

fn calls(pricer: &Pricer, input: impl Read) -> Option<Vec<(usize, CallCost)>> {
    let mut calls = Vec::new();
    pricer.price_all(input, |line, call| calls.push((line, call))).ok().map(|()| calls)
}

fn prices(pricer: &Pricer, log: &str, input: &[u8]) {
    let whole = calls(pricer, log.as_bytes());
    let (head, tail) = log.as_bytes().split_at(*pick(&Vec::from_iter(0..=log.len()), input));
    assert_eq!(calls(pricer, head.chain(tail)), whole, "read in two pieces");
    let grouping = *pick(&[Grouping::Model, Grouping::Day], input);
    let mut report = CostReport::new(pricer, Some(grouping));
    for (line, call) in whole.iter().flatten() {
        assert!((1..=log.lines().count()).contains(line), "{line}: {call:?}");
        let is_priced = matches!(call.outcome, CallOutcome::Stated | CallOutcome::Listed);
        assert_eq!(call.cost.is_some(), is_priced, "{call:?}");
        assert_eq!(call.reason.is_none(), is_priced, "{call:?}");
        assert!(call.cost.is_none_or(|it| it.is_sign_positive() || it.is_zero()), "{call:?}");
        report.add(call, line);
    }
    let (groups, total) = (report.groups(), &report.total);
    assert_eq!(groups.iter().map(|it| it.total.priced()).sum::<u64>(), total.priced());
    assert!(groups.iter().all(|it| it.total.cost <= total.cost));
    assert_eq!(report.unpriced_calls().iter().map(|it| it.calls).sum::<u64>(), total.unpriced);
    serde_json::to_string(&report).expect("a report");
}

fn logged(lines: &[String]) -> impl Iterator<Item = LoggedCall<'_>> {
    lines.iter().filter_map(|line| LoggedCall::parse(line).ok())
}

fn audits(lines: &[String]) {
    let (mut audit, route) = (Audit::default(), Route::default());
    let samples = logged(lines).filter_map(|call| Sample::of(&ENGINE, call, &route).ok()?);
    let added = samples.map(|sample| audit.add(&sample, "a line")).count();
    drop(audit.to_calibrate(&ENGINE));
    let report = audit.report();
    assert_eq!(report.rows.iter().map(|row| row.requests).sum::<usize>(), added);
    assert!(report.total.median_error <= report.total.p95_error, "{report:?}");
}

/// Checks each request after the calls before it, and the last one after its own bill too.
fn counts_on(lines: &[String]) {
    let history = History::new(&ENGINE);
    for line in lines.iter().chain(lines.last()) {
        let read =
            LoggedCall::parse(line).and_then(|it| it.into_request(&ENGINE, &Route::default()));
        if let Ok((request, route)) = read {
            check_soundly(history.engine(), &request, route);
        }
        drop(history.read(line, Route::default()));
    }
}

fn calibrates(lines: &[String]) {
    let (mut bills, route) = (LoggedBills::default(), Route::default());
    let billed = logged(lines).filter_map(|call| BilledRequest::of(&ENGINE, call, &route).ok()?);
    billed.for_each(|(model, bill)| bills.add(model, bill));
    for (model, bills) in bills.iter() {
        let report = ENGINE.calibrator(model.as_str()).unwrap().fit(bills);
        let engine = ENGINE.with_calibration(&report).unwrap();
        for bill in bills {
            check_soundly(&engine, &bill.request, model.as_str());
        }
        if let Some(calibration) = &report.calibration {
            let config = Config::from_toml(&report.to_toml().unwrap()).expect("its own settings");
            assert_eq!(config.models[model].facts.calibration.as_deref(), Some(calibration));
        }
    }
}
