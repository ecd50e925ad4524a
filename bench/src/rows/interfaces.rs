//! Each call through each interface, beside the library, on texts that nothing was tuned to.

use std::{
    fs,
    hint::black_box,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::{Map, Value, json};
use willfit::{
    CostOptions, CostReport, Criteria, Engine, Operation, Pricer, Route, SplitOptions, TrimOptions,
};

use crate::{
    Bench,
    corpus::{Corpus, Kind},
    report::{Line, Unit},
};

const MODEL: &str = "claude-sonnet-5";
const CALLS: [&str; 7] = ["count", "check", "explain", "trim", "split", "select", "cost"];
const SIZES: [(&str, usize); 2] = [("10 KB", 10_000), ("2 MB", 2_000_000)];

/// A call as the interfaces name it. Its first input warms up, and no input comes twice.
#[derive(Serialize)]
struct Job {
    call: &'static str,
    size: &'static str,
    options: Map<String, Value>,
    inputs: Vec<PathBuf>,
}

pub(super) fn measure(bench: &Bench) -> Result<Vec<Line>> {
    let mut corpus = Corpus::of_repository(&bench.repository)?;
    let all = CALLS.iter().flat_map(|&call| SIZES.map(|size| (call, size)));
    let jobs: Vec<_> =
        all.map(|(call, size)| Job::new(bench, &mut corpus, call, size)).collect::<Result<_>>()?;
    let listed = serde_json::to_string(&jobs)?;

    let engine = Engine::new();
    let library: Vec<_> = jobs.iter().map(|it| it.in_library(&engine)).collect::<Result<_>>()?;
    let command = jobs.iter().map(|it| Ok(bench.run(&it.arguments())?.seconds));
    let interfaces = [
        ("command line", command.collect::<Result<_>>()?),
        ("HTTP", over_http(bench, &listed)?),
        ("Python", seconds(&mut python(bench, &listed))?),
        ("JavaScript", in_javascript(bench, &listed)?),
    ];
    let mut lines = Vec::new();
    for (at, Job { call, size, .. }) in jobs.iter().enumerate() {
        for (interface, times) in &interfaces {
            let work = format!("`{call}`, {size}, {interface}");
            lines.push(Line::beside(&work, times[at], ("the library", library[at]), Unit::Time));
        }
    }
    Ok(lines)
}

impl Job {
    fn new(
        bench: &Bench,
        corpus: &mut Corpus,
        call: &'static str,
        (size, bytes): (&'static str, usize),
    ) -> Result<Self> {
        let options = match call {
            "select" | "cost" => json!({}),
            "trim" => json!({"model": MODEL, "to": 2200 + bytes / 10, "clip": true}),
            "split" => json!({"model": MODEL, "to": 512}),
            _ => json!({"model": MODEL}),
        };
        let write = |round| {
            let name = format!("interfaces/{call}-{bytes}-{round}");
            bench.write(&name, input(corpus, call, bytes))?;
            Ok(bench.scratch().join(name))
        };
        let inputs = (0..=bench.repeats).map(write).collect::<Result<_>>()?;
        Ok(Self { call, size, options: serde_json::from_value(options)?, inputs })
    }

    fn arguments(&self) -> String {
        let flag = |(name, value): (&String, &Value)| match value {
            Value::Bool(_) => format!(" --{name}"),
            Value::String(text) => format!(" --{name} {text}"),
            number => format!(" --{name} {number}"),
        };
        let name = self.inputs[0].file_name().unwrap_or_default().display();
        let flags: String = self.options.iter().map(flag).collect();
        format!("{} --json{flags} interfaces/{name}", self.call)
    }

    fn in_library(&self, engine: &Engine) -> Result<f64> {
        let time = |path: &PathBuf| {
            let (input, clock) = (fs::read_to_string(path)?, Instant::now());
            self.call_library(engine, input)?;
            Ok(clock.elapsed().as_secs_f64())
        };
        let times: Vec<_> = self.inputs.iter().map(time).collect::<Result<_>>()?;
        times.into_iter().skip(1).reduce(f64::min).context("there are no repeats")
    }

    fn call_library(&self, engine: &Engine, input: String) -> Result<()> {
        let to = self.options.get("to").and_then(Value::as_u64);
        match self.call {
            "count" => _ = black_box(engine.count(&engine.read(input, MODEL)?, MODEL)?),
            "check" => _ = black_box(engine.check(&engine.read(input, MODEL)?, MODEL)?),
            "explain" => _ = black_box(engine.explain(&engine.read(input, MODEL)?, MODEL)?),
            "trim" => {
                let options = TrimOptions { to, clip: true, ..TrimOptions::default() };
                black_box(engine.trim(&engine.read(input, MODEL)?, MODEL, &options)?);
            }
            "split" => {
                let options = SplitOptions::default().with_to(to.context("no size is given")?);
                black_box(engine.split(&input, MODEL, options)?);
            }
            "select" => {
                let request = engine.read(input, Route::default())?;
                let profile = Criteria::default().into();
                black_box(engine.select(&profile, Some(Operation::Chat), Some(&request)));
            }
            "cost" => {
                let pricer = Pricer::new(engine, CostOptions::default())?;
                let mut report = CostReport::new(&pricer, None);
                pricer.price_all(input.as_bytes(), |line, call| report.add(&call, line))?;
            }
            other => bail!("the library has no call `{other}`"),
        }
        Ok(())
    }
}

/// About `bytes` of what `call` takes. A body names no model, so `select` chooses among all.
fn input(corpus: &mut Corpus, call: &str, bytes: usize) -> String {
    let response = |number: usize| {
        let usage = json!({"input_tokens": 1000 + number, "output_tokens": 200});
        let content = json!([{"type": "text", "text": corpus.take(Kind::Prose, 800)}]);
        format!("{}\n", json!({"model": MODEL, "content": content, "usage": usage}))
    };
    match call {
        "cost" => (0..bytes / 1000).map(response).collect(),
        "split" => corpus.take(Kind::Prose, bytes).into(),
        _ => {
            let mut body = corpus.agent(3, bytes / 4000, 2900);
            body.as_object_mut().map(|fields| fields.shift_remove("model"));
            body.to_string()
        }
    }
}

fn python(bench: &Bench, jobs: &str) -> Command {
    let mut python = Command::new(&bench.python);
    python.args(["-c", include_str!("interfaces_trial.py"), jobs]);
    python.env_clear().env("HOME", bench.scratch());
    python
}

fn over_http(bench: &Bench, jobs: &str) -> Result<Vec<f64>> {
    let mut serve = Command::new(&bench.willfit);
    serve.args(["serve", "--listen", "0"]).env_clear().env("HOME", bench.scratch());
    let mut service = serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut said = BufReader::new(service.stdout.take().context("the service has no output")?);
    let mut first = String::new();
    said.read_line(&mut first)?;
    let port = first.trim_end().rsplit(':').next().unwrap_or_default();
    let times = seconds(python(bench, jobs).arg(port));
    service.kill().and_then(|()| service.wait())?;
    times
}

fn in_javascript(bench: &Bench, jobs: &str) -> Result<Vec<f64>> {
    let project: &Path = bench.javascript.as_ref().context("this row needs --javascript")?;
    let script = project.join("interfaces.mjs");
    fs::write(&script, include_str!("../../../js/scripts/bench-interfaces.js"))?;
    seconds(Command::new(&bench.node).arg(script).arg(jobs))
}

/// What `script` prints: the least seconds of each job.
fn seconds(script: &mut Command) -> Result<Vec<f64>> {
    let output = script.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{} failed", script.get_program().display());
    Ok(serde_json::from_slice(&output.stdout)?)
}
