use std::path::PathBuf;

use willfit::{CountReport, Counter, Error, Grade, Request, Route, tokenize::Tokenizer};

use super::count_rows::{self, explain, figure};
use crate::{
    after::AfterArgs,
    args::ReadArgs,
    batch::{self, Totals},
    context::Context,
    exit::{Exit, Outcome},
    folders::{FolderArgs, Listing},
    input::Input,
    online,
    parallel::in_parallel,
    show::{counted, mark, number},
};

/// Count the tokens of requests, texts, media files or folders
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  willfit count request.json                       What the body's model will bill
  willfit count -m gpt-5.5 -m claude-opus-5 *.md   Each file in two vocabularies
  willfit count -m claude-sonnet-5 src/ spec.pdf   Each file of a folder, and a PDF
  git diff | willfit count -m gemini-3.5-flash     Standard input
  willfit count --batch requests.jsonl             One JSON line for each request")]
pub(crate) struct Args {
    /// Request bodies, texts, PDFs, images, audio or folders [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model; may be repeated [default: the body's `model`, or o200k_base for a text]
    #[arg(short, long = "model", value_name = "MODEL", value_delimiter = ',')]
    models: Vec<String>,
    /// Count for the model that this profile would choose
    #[arg(long, value_name = "NAME", conflicts_with_all = ["models", "provider"])]
    profile: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
    /// Read JSON Lines, or a JSON list, of bodies, batch-file lines or log lines
    #[arg(long)]
    batch: bool,
    /// Send the request to the provider's own counting endpoint
    #[arg(long, conflicts_with_all = ["batch", "after"])]
    remote: bool,
    #[command(flatten)]
    after: AfterArgs,
    #[command(flatten)]
    folders: FolderArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Outcome {
    let (routes, out) = (args.read.routes(&args.models, args.profile.as_ref()), &context.out);
    let engine = context.engine()?.with_counter(Counter::new().with_text_count(on_all_cores));
    let engine = args.after.applied_to(engine, context, &routes[0])?;
    let count = |request: &Request, route: &Route| match args.remote {
        true => online::remote_count(&engine, request, route),
        false => engine.count(request, route),
    };
    if args.batch {
        let [flags] = routes.as_slice() else {
            return Err(Error::config("--batch takes one model at most").into());
        };
        let inputs = Input::all(&args.files);
        return Ok(batch::answer(out, &engine, &inputs, flags, Sum::default(), count));
    }
    let listing = Listing::of(&args.files, &args.folders);
    if args.remote && listing.has_folder {
        return Err(Error::config("--remote takes no folder; name the files to send").into());
    }
    if let (Some(input), [route]) = (listing.single(), routes.as_slice()) {
        let report = count(&*input.request_or_batch(&engine, route)?, route)
            .map_err(|it| input.fault(it))?;
        if out.wants_json {
            out.json(&report);
        } else {
            out.line(figure(out, report.tokens, report.grade));
            explain(out, &report, "");
        }
        return Ok(Exit::Yes);
    }
    count_rows::run(out, &engine, &listing, &routes, count)
}

/// Shares a large text among the cores. Each has to learn the text's words for itself, so a
/// smaller one is counted as quickly by one.
fn on_all_cores(tokenizer: &dyn Tokenizer, text: &str) -> willfit::Result<u64> {
    const PART: usize = 1 << 20;
    if text.len() < 2 * PART {
        return tokenizer.count(text);
    }
    in_parallel(&tokenizer.parts(text, PART), |part| tokenizer.count(part)).into_iter().sum()
}

#[derive(Default)]
struct Sum {
    tokens: u64,
    by_grade: [u64; Grade::ALL.len()],
}

impl Sum {
    fn requests(&self) -> u64 {
        self.by_grade.iter().sum()
    }

    fn grades(&self) -> impl Iterator<Item = (Grade, u64)> {
        Grade::ALL.iter().copied().zip(self.by_grade).filter(|&(_, requests)| requests > 0)
    }

    fn grade(&self) -> Grade {
        self.grades().last().map_or(Grade::Exact, |(grade, _)| grade)
    }
}

impl Totals<CountReport> for Sum {
    fn add(&mut self, report: &CountReport) -> Exit {
        self.tokens = self.tokens.saturating_add(report.tokens);
        self.by_grade[report.grade as usize] += 1;
        Exit::Yes
    }

    fn summary(&self) -> String {
        let grades: String =
            self.grades().map(|(grade, it)| format!(", {} {grade}", number(it))).collect();
        let (requests, tokens) = (counted(self.requests(), "request"), self.tokens);
        format!("{}{tokens} tokens in {requests}{grades}", mark(self.grade()))
    }
}
