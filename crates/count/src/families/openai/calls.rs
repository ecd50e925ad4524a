//! Earlier tool calls and their results.

use foldhash::HashMap;
use serde_json::{Value, json};
use willfit_core::{Arguments, Content, Message, Part, Role, Span, ToolCall, ToolResult};

use super::{
    content, margins,
    models::Generation,
    prompt::{Api, FUNCTIONS, MESSAGE, Prompt},
};
use crate::{
    families::result_json::{ValueBudget, count_unparsed},
    items::Piece,
    json::Style,
    tally::{Share, Tally},
};

/// The channel and content type of a call, and the channel of its result.
const CHANNELS: u64 = 6;
/// `<|constrain|>json` as the model itself writes it.
const CONSTRAINT: u64 = 3;
/// The call of `multi_tool_use.parallel` and the message that answers it, on Chat Completions.
const CHAT_WRAPPER: u64 = 20;
/// The same on Responses, where each result also has a message of its own.
const RESPONSES_WRAPPER: u64 = 16;
const RESPONSES_WRAPPED_RESULT: u64 = 3;

/// Follows the calls and results of a conversation, in order.
pub(super) struct Calls<'a> {
    prompt: Prompt<'a>,
    has_media: bool,
    /// How many of the next messages have had their calls counted with an earlier one's.
    counted_ahead: usize,
    /// Whether the last calls were wrapped in one.
    wrapped: bool,
    /// The results of wrapped calls, which Chat Completions writes as one array.
    results: Vec<(Piece, Value)>,
    budget: ValueBudget,
    /// The namespace of each call that names one, by the call's id.
    namespaces: HashMap<&'a str, &'a str>,
}

impl<'a> Calls<'a> {
    pub(super) fn new(prompt: Prompt<'a>) -> Self {
        let has_media = prompt.request.contents().any(|it| matches!(it, Content::Media(_)));
        let namespaces = prompt.request.messages.iter().filter_map(|item| {
            let namespace = item.extra.get("namespace")?.as_str()?;
            Some((item.tool_calls().next()?.id.as_deref()?, namespace))
        });
        let (namespaces, (results, budget)) = (namespaces.collect(), Default::default());
        Self { prompt, has_media, counted_ahead: 0, wrapped: false, results, budget, namespaces }
    }

    /// The tool's `name` with the namespace of the call `id`.
    fn qualified(&self, id: Option<&str>, name: &str) -> String {
        let namespace = id.and_then(|id| self.namespaces.get(id).copied());
        [namespace.unwrap_or(FUNCTIONS), ".", name].concat()
    }

    /// Counts the calls of the turn that the first of `messages` opens, if it opens one.
    pub(super) fn message(&mut self, messages: &[Message], tally: &mut Tally) {
        if self.counted_ahead > 0 {
            self.counted_ahead -= 1;
            return;
        }
        // Responses has an item for each call of a turn.
        let most = if self.prompt.api == Api::Chat { 1 } else { usize::MAX };
        let turn = messages.iter().take(most).take_while(|it| it.tool_calls().next().is_some());
        let calls: Vec<_> = turn.clone().flat_map(Message::tool_calls).collect();
        if !calls.is_empty() || messages[0].role == Role::Assistant {
            self.finish(tally);
            self.counted_ahead = turn.count().saturating_sub(1);
            self.wrapped = calls.len() > 1 && self.rewrites();
        }
        match (self.prompt.api, &calls[..]) {
            (_, []) => {}
            _ if self.wrapped => self.parallel(&calls, tally),
            (Api::Chat, _) => tally.about(calls[0], |tally| self.chat_call(calls[0], tally)),
            (Api::Responses, [call]) => {
                tally.about(*call, |tally| self.lone_item(call, &messages[0], tally))
            }
            (Api::Responses, _) => {
                calls.iter().for_each(|&call| tally.about(call, |tally| self.call(call, tally)));
                if self.prompt.model.channels {
                    let why = "this model's parallel calls may be wrapped in one";
                    tally.widen(
                        margins::CALL_WRAPPER + margins::WRAPPED_CALL.times(calls.len() as u64),
                        why,
                    );
                }
            }
        }
    }

    pub(super) fn result(&mut self, result: &ToolResult, tally: &mut Tally) {
        let name = result.name.as_deref().unwrap_or_default();
        match self.prompt.api {
            Api::Chat if self.wrapped => {
                let text = content::joined(&result.parts);
                if !self.budget.admits(&text) {
                    count_unparsed(&text, tally);
                    return content::attachments(self.prompt, &result.parts, tally);
                }
                let parsed = serde_json::from_str(&text).ok();
                if parsed.as_ref().is_some_and(|it: &Value| !it.is_object()) {
                    let why = "few bills show that a parallel result is parsed if it is JSON";
                    tally.widen(
                        margins::RESULT_QUOTES + margins::RESULT_ESCAPES.of(text.len() as u64),
                        why,
                    );
                }
                self.results.push((result.into(), parsed.unwrap_or_else(|| text.into())));
                return content::attachments(self.prompt, &result.parts, tally);
            }
            Api::Chat => {
                tally.fixed(Share::Framing, MESSAGE);
                tally.text(Share::Framing, name);
            }
            Api::Responses => {
                let wrapping = if self.wrapped { RESPONSES_WRAPPED_RESULT } else { 0 };
                // The name stands where the role would.
                tally.fixed(Share::Framing, MESSAGE - 1 + wrapping);
                tally.text(Share::Framing, &self.qualified(result.call_id.as_deref(), name));
            }
        }
        if result.name.is_none() {
            tally.widen(
                margins::UNKNOWN_TOOL_NAME,
                "a tool result answers a call that is not in the request",
            );
        }
        let is_media = |part: &&Part| matches!(part.content, Content::Media(_));
        if let media @ 1.. = result.parts.iter().filter(is_media).count() as u64 {
            tally.widen(
                margins::MEDIA_IN_RESULT.times(media),
                "few bills are known for media in a tool's result",
            );
        }
        content::body(self.prompt, &result.parts, Share::Messages, tally);
    }

    /// Counts the results that have been held back.
    pub(super) fn finish(&mut self, tally: &mut Tally) {
        if !self.results.is_empty() {
            let (pieces, results): (Vec<_>, Vec<_>) = self.results.drain(..).unzip();
            let list = Value::Array(results);
            self.budget = ValueBudget::default();
            rewritten(Style::SPACED, &list, (&pieces, &list), tally);
        }
    }

    /// Whether the server parses the calls and writes them anew.
    fn rewrites(&self) -> bool {
        self.prompt.api == Api::Chat || self.prompt.model.rewrites_calls
    }

    fn call(&self, call: &ToolCall, tally: &mut Tally) {
        let header = if self.prompt.api == Api::Chat { self.prompt.model.call } else { MESSAGE };
        tally.fixed(Share::Framing, header);
        self.channels(tally);
        let name = self.qualified(call.id.as_deref(), &call.name);
        tally.text(Share::Framing, &[" to=", &name].concat());
        match &call.arguments {
            // Such arguments stay ASCII, so no escaping is in doubt.
            Arguments::Encoded(text)
                if self.rewrites() && text.is_ascii() && !text.contains("\\u") =>
            {
                tally.compact_json(Share::Messages, text);
            }
            arguments => match self.rewrites().then(|| arguments.to_json()).flatten() {
                Some(value) => rewritten(Style::COMPACT, &value, (&[], &Value::Null), tally),
                None => _ = tally.text(Share::Messages, &arguments.to_text()),
            },
        }
        if matches!(call.arguments, Arguments::Freeform(_)) {
            tally.widen(margins::CALL_HEADER, "the framing of a custom tool's call is not known");
        }
    }

    fn chat_call(&self, call: &ToolCall, tally: &mut Tally) {
        self.call(call, tally);
        if self.prompt.model.generation == Generation::OSeries {
            tally.doubt(CONSTRAINT, 0, "this model's calls are not always billed with their type");
        }
        if call.id.is_none() {
            tally.widen(
                margins::CALL_HEADER,
                "no bills are known for a `function_call` in the history",
            );
        }
        if self.has_media && self.prompt.model.channels {
            let why = "a call has cost one token more in requests that hold media";
            tally.guess(Share::Framing, margins::CALL_BESIDE_MEDIA, why);
        }
    }

    /// The only call of its turn, on Responses.
    fn lone_item(&self, call: &ToolCall, item: &Message, tally: &mut Tally) {
        self.call(call, tally);
        let id = item.extra.get("id").and_then(Value::as_str).unwrap_or_default();
        if matches!(call.arguments, Arguments::Freeform(_)) {
            // Its input is not JSON, so it has no constraint.
        } else if self.prompt.model.rewrites_calls {
            tally.fixed(Share::Framing, CONSTRAINT);
        } else if id.starts_with("fc_") {
            let is_stored = self.prompt.request.extra.get("store").is_none_or(|it| it != false);
            let span = Span::new(0, if is_stored { CONSTRAINT } else { 0 }, 2 * CONSTRAINT);
            let why =
                "a stored call is replayed as the model wrote it, which the item does not show";
            tally.guess(Share::Framing, span, why);
        }
    }

    fn parallel(&self, calls: &[&ToolCall], tally: &mut Tally) {
        let one = |call: &&ToolCall| {
            let arguments = call.arguments.to_json();
            let arguments =
                arguments.map_or_else(|| call.arguments.to_text().into(), |it| it.into_owned());
            json!({"recipient_name": self.qualified(call.id.as_deref(), &call.name), "parameters": arguments})
        };
        let uses: Value = calls.iter().map(one).collect();
        let wrapper = json!({"tool_uses": uses});
        let pieces: Vec<_> = calls.iter().map(|&call| Piece::from(call)).collect();
        rewritten(Style::COMPACT, &wrapper, (&pieces, &wrapper["tool_uses"]), tally);
        if self.prompt.api == Api::Responses {
            return tally.fixed(Share::Framing, RESPONSES_WRAPPER);
        }
        tally.fixed(Share::Framing, CHAT_WRAPPER);
        self.channels(tally);
    }

    fn channels(&self, tally: &mut Tally) {
        if self.prompt.model.channels {
            tally.fixed(Share::Framing, CHANNELS);
        }
    }
}

/// Adds JSON that the server has parsed and written anew. Where it gathers several `pieces`, `list`
/// is the array in it that has an item for each.
fn rewritten(style: Style, value: &Value, (pieces, list): (&[Piece], &Value), tally: &mut Tally) {
    let text = style.render(value);
    let each =
        pieces.iter().enumerate().map(|(at, &piece)| (piece, style.render(&list[at]).into()));
    let plain = tally.joined(Share::Messages, &text, each);
    if !text.is_ascii() {
        let escaped = tally.measure(&style.ascii().render(value));
        let why = "text that is not ASCII may be escaped when tool calls or results are rewritten";
        tally.doubt(0, escaped.tokens.saturating_sub(plain.tokens), why);
    }
}

/// Adds the address of a call to `name`.
pub(in crate::families) fn recipient(name: &str, share: Share, tally: &mut Tally) {
    tally.text(share, &format!(" to={FUNCTIONS}.{name}"));
}
