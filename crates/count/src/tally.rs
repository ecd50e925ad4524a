//! The running total that a family's rules add to.

mod attribution;
mod tools;

use std::{borrow::Cow, rc::Rc};

use serde_json::Value;
use willfit_core::{Count, Error, Grade, Media, Parts, Result, Span};

use self::attribution::Cause;
pub(crate) use self::tools::ToolMemo;
use crate::{
    hidden::{Block, HiddenReasoning, Kept},
    items::{Ledger, Piece},
    margin::Margin,
    media::{Measured, Measurements},
    meter::Meter,
    passed::as_json,
};

/// Rules may take away this many tokens more than they add later on, so a count that stops at a
/// limit goes on until it is this far past it.
const SLACK: u64 = 1024;

/// The most that a provider writes into the prompt to define one of its own tools. The longest
/// that is recorded, OpenAI's for searching the web, is about 8,500 tokens.
pub(crate) const HOSTED_TOOL_PROSE: u64 = 10_000;

/// Notes can quote the request's names, of which there may be any number.
const MOST_NOTES: usize = 16;

/// Where tokens come from: a field of [`Parts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Share {
    System,
    Messages,
    Tools,
    Schema,
    Media,
    Framing,
}

/// A count in progress. It is `exact` until a rule says otherwise.
///
/// After a failure, or past the limit, text is no longer tokenized and [`finish`](Self::finish)
/// reports why. Rules therefore have no errors to pass on.
pub(crate) struct Tally<'a> {
    meter: Meter<'a>,
    media: &'a Measurements<'a>,
    hidden: Option<&'a HiddenReasoning>,
    limit: u64,
    shares: [u64; 6],
    /// How far the bill may lie below and above the sum of the shares.
    below: u64,
    above: u64,
    /// The share of the sum that came from the meter.
    metered: u64,
    grade: Grade,
    /// Whether the prompt as it is sent holds input that cannot be seen.
    has_unseen: bool,
    notes: Vec<Cow<'static, str>>,
    /// For each note, what gave rise to it.
    causes: Vec<Cause>,
    /// What the rules are counting.
    piece: Piece,
    ledger: Option<Box<Ledger>>,
    billing_only: u64,
    inputs: Vec<Span>,
    stopped: Option<Result<()>>,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(meter: Meter<'a>, media: &'a Measurements<'a>, limit: u64) -> Self {
        Self {
            meter,
            media,
            hidden: None,
            limit,
            shares: [0; 6],
            below: 0,
            above: 0,
            metered: 0,
            grade: Grade::Exact,
            has_unseen: false,
            notes: Vec::new(),
            causes: Vec::new(),
            piece: Piece::NONE,
            ledger: None,
            billing_only: 0,
            inputs: Vec::new(),
            stopped: None,
        }
    }

    /// This tally, with the sizes that earlier replies reported for their reasoning.
    pub(crate) fn knowing(self, hidden: Option<&'a HiddenReasoning>) -> Self {
        Self { hidden, ..self }
    }

    /// Adds a block of encrypted reasoning, at the size that its reply reported or else at `estimate`.
    pub(crate) fn reasoning(
        &mut self,
        signature: &str,
        estimate: Span,
        kept: Kept,
        why: &'static str,
    ) {
        let reported = self.hidden.and_then(|it| it.size(signature, estimate));
        let block = Block { size: reported.unwrap_or(estimate), kept };
        self.hidden.inspect(|it| it.note_counted(signature, block));
        let why = reported.map_or(why, |_| "earlier reasoning is counted as its reply reported it");
        self.guess(Share::Messages, block.added(), why);
    }

    /// Adds the tokens of `text`, and gives them. Long texts are remembered between calls, so pass
    /// each message alone wherever the cut is a true token boundary.
    pub(crate) fn text(&mut self, share: Share, text: &str) -> Span {
        let room = self.limit.saturating_add(SLACK).saturating_sub(self.tokens());
        let span = self.metered_by(text, |meter| meter.measure(text, room));
        self.add_text(share, span)
    }

    /// As [`text`](Self::text), for JSON that the server parses and writes compactly. One that is
    /// remembered is not parsed again.
    pub(crate) fn compact_json(&mut self, share: Share, text: &str) -> Span {
        let span = self.metered_by(text, |meter| meter.measure_compact(text));
        self.add_text(share, span)
    }

    fn add_text(&mut self, share: Share, span: Span) -> Span {
        self.metered = self.metered.saturating_add(span.tokens);
        self.add(share, span);
        span
    }

    /// The tokens of `text`, without adding them.
    pub(crate) fn measure(&mut self, text: &str) -> Span {
        self.metered_by(text, |meter| meter.measure(text, u64::MAX))
    }

    /// Gives the tokens of the text so far, and drops the allowance that an assumed vocabulary
    /// would get for them: for rules whose bills show how far off that vocabulary is.
    pub(crate) fn take_metered(&mut self) -> u64 {
        std::mem::take(&mut self.metered)
    }

    /// Adds tokens by a confirmed rule.
    pub(crate) fn fixed(&mut self, share: Share, tokens: u64) {
        self.add(share, Span::exact(tokens));
    }

    /// Adds a span that came from [`measure`](Self::measure) or [`apart`](Self::apart).
    pub(crate) fn add(&mut self, share: Share, span: Span) {
        let total = &mut self.shares[share as usize];
        *total = total.saturating_add(span.tokens);
        self.below = self.below.saturating_add(span.tokens.saturating_sub(span.low));
        self.above = self.above.saturating_add(span.high.saturating_sub(span.tokens));
        self.credit(self.piece, share, span.tokens);
    }

    /// Takes away tokens that were added: from `share` as far as it goes, then from the others.
    pub(crate) fn subtract(&mut self, share: Share, mut tokens: u64) {
        for at in std::iter::once(share as usize).chain((0..self.shares.len()).rev()) {
            let taken = tokens.min(self.shares[at]);
            self.shares[at] -= taken;
            tokens -= taken;
        }
    }

    /// Adds tokens by a rule that is not confirmed.
    pub(crate) fn guess(&mut self, share: Share, span: Span, why: impl Into<Cow<'static, str>>) {
        self.add(share, span);
        self.lower_grade(Grade::Estimated, why.into());
    }

    /// Adds a span that is confirmed if it is a single figure, and else a guess.
    pub(crate) fn figure(&mut self, share: Share, span: Span, why: &'static str) {
        if span.low == span.high { self.add(share, span) } else { self.guess(share, span, why) }
    }

    /// Widens the range, without moving the best figure.
    pub(crate) fn doubt(&mut self, below: u64, above: u64, why: impl Into<Cow<'static, str>>) {
        self.below = self.below.saturating_add(below);
        self.above = self.above.saturating_add(above);
        self.lower_grade(Grade::Estimated, why.into());
    }

    /// Widens the range by a named margin, without moving the best figure.
    pub(crate) fn widen(&mut self, margin: Margin, why: impl Into<Cow<'static, str>>) {
        self.doubt(margin.below, margin.above, why);
    }

    /// Grades the count `estimated`, where its range already allows for the reason.
    pub(crate) fn mark_estimated(&mut self, why: impl Into<Cow<'static, str>>) {
        self.lower_grade(Grade::Estimated, why.into());
    }

    /// Records that the prompt holds input that is not in the request.
    pub(crate) fn unseen(&mut self, why: impl Into<Cow<'static, str>>) {
        self.has_unseen = true;
        self.lower_grade(Grade::Partial, why.into());
    }

    /// Records a variant of a core type that is newer than these rules. Its size has no bound.
    pub(crate) fn unknown_variant(&mut self) {
        self.unseen("the request holds something that no counting rule covers");
    }

    /// Records that the bill has no bound, though the prompt that the provider admits has.
    pub(crate) fn added_in_call(&mut self, why: impl Into<Cow<'static, str>>) {
        self.lower_grade(Grade::Partial, why.into());
    }

    /// Records that the model comes with a tool that the provider runs.
    pub(crate) fn built_in_tool(&mut self, why: &'static str) {
        self.above = self.above.saturating_add(HOSTED_TOOL_PROSE);
        self.added_in_call(why);
    }

    /// Records a file that is not in the request.
    pub(crate) fn remote_file(&mut self) {
        self.unseen("a file at a URL or with the provider is not fetched");
    }

    /// Counts a part that no rule covers, by the text in it, which may be billed or not. Whether
    /// the part stands for more than that is for [`passed`](crate::passed) to say.
    pub(crate) fn unknown_part(&mut self, share: Share, kind: &str, value: &Value) {
        let (tokens, most) = (self.measure(&value.to_string()).tokens, as_json(value, self));
        let why = format!("a part of type `{}` is estimated from its text", excerpt(kind, 48));
        self.guess(share, Span::new(0, tokens, most), why);
    }

    /// Marks tokens, already added, as billing units that are not known to fill the window.
    pub(crate) fn billing_only(&mut self, tokens: u64) {
        self.billing_only = self.billing_only.saturating_add(tokens);
    }

    /// Runs `rules` on their own, and gives what they add without adding it: for weighing two
    /// ways that a request may be billed. Their notes and grade carry over.
    pub(crate) fn apart(&mut self, rules: impl FnOnce(&mut Tally<'a>)) -> Span {
        let mut inner = Tally::new(self.meter, self.media, u64::MAX).knowing(self.hidden);
        inner.stopped.clone_from(&self.stopped);
        rules(&mut inner);
        let span = inner.span();
        self.stopped = inner.stopped;
        self.has_unseen |= inner.has_unseen;
        for note in inner.notes {
            // A second count of the whole request repeats notes whose causes are known.
            let is_repeat = self.piece == Piece::NONE && self.notes.contains(&note);
            self.lower_grade(inner.grade, if is_repeat { "".into() } else { note });
        }
        span
    }

    /// Adds one input of an embedding request, or one of several prompts.
    pub(crate) fn input(&mut self, span: Span) {
        self.add(Share::Messages, span);
        self.inputs.push(span);
    }

    /// What the header of `media` says. It is read once, however many models are counted.
    pub(crate) fn media(&mut self, media: &Media) -> Rc<Measured> {
        self.media.of(media).unwrap_or_else(|error| {
            self.fail(error);
            Rc::new(Measured::Remote)
        })
    }

    /// Ends the count with an error.
    pub(crate) fn fail(&mut self, error: Error) {
        self.stopped.get_or_insert(Err(error));
    }

    /// Whether the outcome is settled, so that there is no use in rendering more.
    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// Whether a further note would be kept.
    pub(crate) fn takes_notes(&self) -> bool {
        self.notes.len() < MOST_NOTES
    }

    /// The sum so far.
    pub(crate) fn tokens(&self) -> u64 {
        self.shares.iter().fold(0, |sum, share| sum.saturating_add(*share))
    }

    /// The count, or `None` if it is over the limit.
    pub(crate) fn finish(mut self) -> Result<Option<Count>> {
        if let Some(stopped) = self.stopped {
            return stopped.map(|()| None);
        }
        if let Some(why) = self.meter.doubt() {
            self.lower_grade(Grade::Estimated, why.into());
        }
        let span = self.span();
        let mut count = match self.grade {
            Grade::Exact if span.low == span.high => Count::exact(span.tokens),
            Grade::Exact | Grade::Estimated => Count::estimated(span),
            Grade::Partial => Count::partial(span),
        };
        count.is_prompt_visible = self.grade == Grade::Partial && !self.has_unseen;
        let [system, messages, tools, schema, media, framing] = self.shares;
        count.parts = Parts::default()
            .with_system(system)
            .with_messages(messages)
            .with_tools(tools)
            .with_schema(schema)
            .with_media(media)
            .with_framing(framing);
        (count.notes, count.inputs, count.billing_only) =
            (self.notes, self.inputs, self.billing_only);
        Ok((count.tokens <= self.limit).then_some(count))
    }

    fn span(&self) -> Span {
        let (tokens, (below, above)) = (self.tokens(), self.meter.margins(self.metered));
        let low = tokens.saturating_sub(self.below.saturating_add(below));
        Span::new(low, tokens, tokens.saturating_add(self.above).saturating_add(above))
    }

    fn metered_by(
        &mut self,
        text: &str,
        measure: impl FnOnce(Meter) -> Result<Option<Span>>,
    ) -> Span {
        if text.is_empty() || self.is_stopped() {
            return Span::default();
        }
        match measure(self.meter) {
            Ok(Some(span)) => return span,
            outcome => self.stopped = Some(outcome.map(drop)),
        }
        Span::default()
    }

    fn lower_grade(&mut self, grade: Grade, why: Cow<'static, str>) {
        self.grade = self.grade.max(grade);
        if why.is_empty() {
            return;
        }
        self.note_on(self.piece, || why.clone());
        self.note(why, Cause::new(self.piece));
    }

    fn note(&mut self, why: Cow<'static, str>, cause: Cause) {
        if let Some(at) = self.notes.iter().position(|note| *note == why) {
            self.causes[at].add(cause);
        } else if self.takes_notes() {
            self.notes.push(why);
            self.causes.push(cause);
        }
    }
}

/// The start of a name from the request, escaped so that a note stays text.
pub(crate) fn excerpt(name: &str, most: usize) -> String {
    name.chars().take(most).flat_map(char::escape_debug).collect()
}
