use std::path::PathBuf;

use willfit::{
    Check, Engine, Error, Files, Request, RequestKind, Route,
    interface::{limit, whole},
};

use super::{
    check_rows::{self, Row},
    check_totals::{Sum, exit},
};
use crate::{
    after::AfterArgs,
    args::ReadArgs,
    batch,
    context::Context,
    exit::{Fault, Outcome},
    folders::{FolderArgs, Listing},
    input::Input,
    output::Output,
    show::{self, BAD, BOLD, DIM, HINT, counted, dollars, mark, number, paint, plain, window_bar},
    subject::Subject,
    wording::with_flags,
};

/// Tell whether a request fits its model, and what it will cost
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  willfit check request.json                        Against the body's model
  willfit check -m claude-sonnet-5 request.json     The same body, as Claude will bill it
  willfit check -m gpt-5.5 --max-tokens 4000 a.txt  A text, as one user message
  willfit check -m gpt-5.5 src/ spec.pdf            Files and folders, together
  willfit check -m gpt-5.5 -m claude-sonnet-5 a.md  A row for each model
  willfit check -m gpt-5.5 --limit 2000 --each *.md Fail if any file is above 2,000 tokens
  willfit check --batch batch.jsonl                 One JSON line for each request
  willfit check --after calls.jsonl next.json       From earlier bills, with the prompt cache
  willfit check --strict request.json               Also fail on what is not about size

Exit codes: 0 fits, 1 exceeds (or, with --strict, has a problem), 2 error, 3 uncertain or unknown")]
pub(crate) struct Args {
    /// A request body; or texts, PDFs, images, audio and folders [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model, as provider/id or a bare id; may be repeated [default: the body's `model`]
    #[arg(short, long = "model", value_name = "MODEL", value_delimiter = ',')]
    models: Vec<String>,
    /// A profile from the configuration
    #[arg(long, value_name = "NAME", conflicts_with_all = ["models", "provider"])]
    profile: Option<String>,
    /// The output cap, which is reserved in the window [default: the body's]
    #[arg(long, value_name = "N", value_parser = whole)]
    max_tokens: Option<u64>,
    #[command(flatten)]
    read: ReadArgs,
    /// Also fail above this many input tokens
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<u64>,
    /// Check each file by itself, and not all of them together
    #[arg(long, conflicts_with = "batch")]
    each: bool,
    /// Read JSON Lines of bodies, batch-file lines or log lines
    #[arg(long)]
    batch: bool,
    /// Exit with 1 if the provider will refuse the request for another reason than its size
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    after: AfterArgs,
    #[command(flatten)]
    folders: FolderArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Outcome {
    let (mut routes, out) = (args.read.routes(&args.models, args.profile.as_ref()), &context.out);
    routes.iter_mut().for_each(|route| route.max_tokens = args.max_tokens);
    let engine = args.after.engine(context, &routes[0])?;
    if args.batch {
        let [flags] = routes.as_slice() else {
            return Err(Error::config("--batch takes one model at most").into());
        };
        let check = |request: &Request, route: &Route| {
            engine.check(request, route).map(|it| it.with_limit(args.limit))
        };
        let totals = Sum::new(args.strict);
        return Ok(batch::answer(out, &engine, &Input::all(&args.files), flags, totals, check));
    }
    let listing = Listing::of(&args.files, &args.folders);
    let exit_of = |check: &Check| exit(check, args.strict);
    if args.each {
        let rows = check_rows::each_file(out, &engine, &listing, &routes, args.limit)?;
        return Ok(check_rows::print(out, &rows, exit_of));
    }
    let mut subject = Subject::of(out, &engine, &listing, &routes)?;
    let exit = if let [route] = routes.as_slice() {
        let request = subject.take_request(&engine, route)?;
        let row = row(&subject, &engine, &request, route, args)?;
        match out.wants_json {
            true => out.json(&row),
            false => report(out, &row.check, &request, subject.files()),
        }
        exit_of(&row.check)
    } else {
        let rows: Vec<_> = routes
            .iter()
            .map(|route| row(&subject, &engine, &*subject.request(&engine, route)?, route, args))
            .collect();
        check_rows::print(out, &rows, exit_of)
    };
    Ok(exit.max(subject.exit()))
}

fn row<'a>(
    subject: &'a Subject,
    engine: &Engine,
    request: &Request,
    route: &Route,
    args: &Args,
) -> Result<Row<'a>, Fault> {
    Ok(Row::new(subject.check(engine, request, route)?.with_limit(args.limit), subject.files()))
}

fn report(out: &Output, check: &Check, request: &Request, files: Option<&Files>) {
    let row = |label: &str, text: String| {
        out.line(format_args!("  {} {text}", paint(DIM, format!("{label:7}"))))
    };
    let excess = check.exceeded.map(|it| format!(": over {} by {}", it.limit, number(it.by)));
    let problems = match check.problems.len() as u64 {
        0 => String::new(),
        problems => format!("; {}", paint(BAD, counted(problems, "problem"))),
    };
    let model = paint(BOLD, plain(&check.model));
    out.line(format_args!(
        "{} {model}{}{problems}\n",
        show::verdict(check.verdict),
        excess.unwrap_or_default()
    ));

    if let Some(files) = files {
        row("files", number(files.contents.len()));
    }
    let count = &check.count;
    let mark = if out.is_terminal { mark(count.grade) } else { "" };
    row("input", format!("{mark}{} ({})", counted(count.tokens, "token"), show::grade(count)));
    let is_embedding = request.kind == RequestKind::Embeddings;
    if is_embedding {
        row(
            "batch",
            format!(
                "{}, the longest of {}",
                counted(request.inputs.len() as u64, "input"),
                number(count.longest())
            ),
        );
    } else {
        let room = check.output_room.map(|room| format!("; room for {}", number(room)));
        row(
            "output",
            format!("{} reserved{}", number(check.reserved_output), room.unwrap_or_default()),
        );
    }
    if let Some(room) = check.unseen_room {
        row("unseen", format!("room for {}", counted(room, "token")));
    }
    row("limits", limits(check));
    if let Some(cache) = &check.cache {
        row("cache", show::cache_split(cache, check.cost.expected_input));
    }
    row(
        "cost",
        match (check.cost.input, check.cost.max) {
            (None, _) => "unknown".to_owned(),
            (input, None) => format!("{} for the input; the most is unknown", dollars(input)),
            (input, max) => {
                format!("{} for the input; at most {} in all", dollars(input), dollars(max))
            }
        },
    );
    // The bar shows one window.
    if !is_embedding && request.prompts() == 1 {
        out.line("");
        window_bar(check).iter().for_each(|line| out.line(format_args!("  {line}")));
    }

    let mut notes = check.notes.iter();
    if let Some(remedy) = check.exceeded.and_then(|_| notes.next()) {
        out.line(format_args!("\n{} {}", paint(HINT, "to fit:"), plain(with_flags(remedy))));
    }
    if let Some(miss) = check.cache.as_ref().and_then(|it| it.miss.as_ref()) {
        out.line(format_args!("\n{} {}", paint(HINT, "cache miss:"), show::cache_miss(miss)));
    }
    list_problems(out, check);
    let is_new = |note: &&String| check.problems.iter().all(|problem| problem.message != **note);
    notes.filter(is_new).for_each(|note| out.note(note));
    count.notes.iter().for_each(|note| out.note(note));
}

fn list_problems(out: &Output, check: &Check) {
    const SHOWN: usize = 10;
    if !check.problems.is_empty() {
        out.line("");
    }
    for problem in check.problems.iter().take(SHOWN) {
        out.line(format_args!("{} {}", paint(BAD, "problem:"), plain(problem)));
    }
    if let more @ 1.. = check.problems.len().saturating_sub(SHOWN) {
        out.line(format_args!("and {} more, which --json lists", number(more)));
    }
}

fn limits(check: &Check) -> String {
    let limits = [
        ("window", check.limits.context_window),
        ("input", check.limits.max_input),
        ("output", check.limits.max_output),
        ("trained for", check.trained_window),
    ];
    let known: Vec<_> =
        limits.iter().filter_map(|&(name, it)| Some(format!("{name} {}", number(it?)))).collect();
    if known.is_empty() { "unknown".to_owned() } else { known.join("; ") }
}
