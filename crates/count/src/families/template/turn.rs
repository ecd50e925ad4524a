//! The content of one turn: its texts, reasoning, calls, results and media.

use std::borrow::Cow;

use willfit_core::{Content, Media, Message, Part, Role, Rule, RuleSet, Span, ToolCall};

use super::{
    calls::{self, Calls},
    margins,
    tools::Tools,
    trust::{Trust, UNSEEN},
};
use crate::{
    families::turns::{self, Marked},
    items::Piece,
    margin::Margin,
    tally::{Share, Tally},
};

/// Adds a piece of media.
pub(crate) type MediaRule<'r> = &'r dyn Fn(&Media, &mut Tally);

/// How a template writes what is in a turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Notation {
    pub(super) calls: Calls,
    /// What stands between the texts of a turn.
    joint: &'static str,
    trims_assistant: bool,
    trims_others: bool,
    /// Around reasoning that is kept, where the row states it.
    reasoning_tags: Option<u64>,
    tags_empty_reasoning: bool,
}

impl Notation {
    pub(super) fn of(rules: &RuleSet) -> Option<Self> {
        let trims = rules.word(Rule::TrimsTexts);
        Some(Self {
            calls: rules.word(Rule::CallLayout).map_or(Some(Calls::Plain), Calls::named)?,
            joint: match rules.word(Rule::TextJoint) {
                Some("nothing") => "",
                Some("lines") => "\n",
                _ => "\n\n",
            },
            trims_assistant: matches!(trims, Some("assistant" | "all")),
            trims_others: trims == Some("all"),
            reasoning_tags: rules.number(Rule::ReasoningTags),
            tags_empty_reasoning: rules.is_on(Rule::TagsEmptyReasoning),
        })
    }

    /// Whether two neighbouring messages are one turn. Some formats give each call and each result
    /// a message, so those always are.
    pub(super) fn is_one_turn(&self, first: &Message, second: &Message) -> bool {
        first.role == second.role
            && (self.joint == "\n\n" || matches!(first.role, Role::Assistant | Role::Tool))
    }

    fn text<'p>(&self, parts: impl Iterator<Item = &'p Part>) -> Cow<'p, str> {
        let join = |all: Cow<str>, next: Cow<str>| (all.into_owned() + self.joint + &next).into();
        parts.filter_map(turns::text).reduce(join).unwrap_or_default()
    }

    fn trimmed<'t>(&self, text: &'t str, role: Role) -> &'t str {
        let trims = if role == Role::Assistant { self.trims_assistant } else { self.trims_others };
        if trims { text.trim() } else { text }
    }
}

/// Counts the content of a request's turns.
pub(super) struct Writer<'r> {
    pub(super) notation: Notation,
    pub(super) tools: Tools,
    pub(super) trust: Trust,
    /// The row's tokens around each call, and around each result.
    pub(super) call: u64,
    pub(super) result: u64,
    pub(super) media: MediaRule<'r>,
}

impl Writer<'_> {
    /// Adds a turn that is not the assistant's, with `suffix` after its text.
    pub(super) fn prompt(&self, turn: &[Message], role: Role, suffix: &str, tally: &mut Tally) {
        let (share, text) = (turns::share(role), self.notation.text(turns::parts(turn)));
        let texts = turns::texts(turns::parts(turn));
        match self.notation.trimmed(&text, role) {
            text if suffix.is_empty() => tally.joined(share, text, texts),
            text => tally.joined(share, &[text, suffix].concat(), texts),
        };
        self.calls("", turn, tally);
        self.attachments(turns::parts(turn), share, tally);
    }

    pub(super) fn reply(&self, turn: &[Message], keeps_reasoning: bool, tally: &mut Tally) {
        let text = self.notation.text(turns::parts(turn));
        let has_tags = self.notation.reasoning_tags.is_some();
        // A search from the end is slow, so it runs only where it will find something.
        let is_split = (has_tags || !keeps_reasoning) && text.contains("</think>");
        let (inline, said) = match is_split.then(|| text.rsplit_once("</think>")).flatten() {
            Some((thought, said)) if has_tags => {
                (thought.trim_start().trim_start_matches("<think>"), said.trim_start_matches('\n'))
            }
            split => split.unwrap_or(("", &text)),
        };
        let first = Piece::first_text(turns::parts(turn));
        tally.about(first, |it| self.calls(self.notation.trimmed(said, Role::Assistant), turn, it));
        tally.redivide(first, turns::texts(turns::parts(turn)));

        let thoughts = turn.iter().flat_map(turns::reasoning).chain([(first, inline)]);
        let mut thoughts = thoughts.filter(|(_, text)| !text.is_empty()).peekable();
        if thoughts.peek().is_none() && keeps_reasoning && self.notation.tags_empty_reasoning {
            let tags = self.notation.reasoning_tags.unwrap_or(0);
            tally.add(Share::Framing, Span::new(0, tags, tags));
        }
        for (piece, thought) in thoughts {
            tally.about(piece, |tally| self.reasoning(thought, keeps_reasoning, tally));
        }
        for part in turns::parts(turn) {
            if let Content::Thought(thought) = &part.content
                && let Some(encrypted) = &thought.encrypted
            {
                let bytes = encrypted.len() as u64;
                tally.about(part, |tally| encrypted_reasoning(bytes, keeps_reasoning, tally));
            }
        }
        self.attachments(turns::parts(turn), Share::Messages, tally);
    }

    fn reasoning(&self, text: &str, is_kept: bool, tally: &mut Tally) {
        let tags = self.notation.reasoning_tags.unwrap_or(margins::THOUGHT_TAGS);
        let own = tally.measure(&self.notation.calls.reasoning(text)) + Span::exact(tags);
        let tokens = if is_kept { own.tokens } else { 0 };
        let span = Span::new(0, tokens, own.high + margins::THOUGHT_TAGS);
        tally.guess(Share::Messages, span, "earlier reasoning may or may not be kept");
    }

    /// Adds what is `said` in a turn, and the calls after it.
    fn calls(&self, said: &str, turn: &[Message], tally: &mut Tally) {
        let all: Vec<_> = turn.iter().flat_map(Message::tool_calls).collect();
        tally.fixed(Share::Framing, self.call * all.len() as u64);
        let layout = self.notation.calls;
        if layout == Calls::Plain {
            tally.text(Share::Messages, said);
        } else {
            Marked::count(tally, Share::Messages, |out| layout.write(said, &all, &self.tools, out));
        }
        for call in all {
            let outer = tally.turn_to(call);
            let arguments = calls::json(call, &self.tools);
            let written = if layout == Calls::Plain {
                tally.text(Share::Messages, &call.name);
                tally.text(Share::Messages, &arguments)
            } else {
                tally.measure(&arguments)
            };
            self.allow_for_call(call, written, tally);
            tally.turn_to(outer);
        }
    }

    /// The allowance covers the result too, whose frame may hold the call's id.
    fn allow_for_call(&self, call: &ToolCall, arguments: Span, tally: &mut Tally) {
        let margin = match self.trust {
            Trust::Confirmed => return,
            Trust::Fitted | Trust::Known if self.notation.calls != Calls::Plain => {
                // A host may give a call an id of its own, in the call and in its result.
                let id = call.id.as_deref().filter(|_| self.notation.calls == Calls::KimiK2);
                margins::KNOWN_CALL
                    + margins::KNOWN_ARGUMENTS.of_range(arguments)
                    + Margin::below(tally.measure(id.unwrap_or_default()).high).times(2)
            }
            Trust::Fitted => {
                margins::FITTED_CALL
                    + Margin::below(self.call / 2)
                    + margins::FITTED_ARGUMENTS.of_range(arguments)
            }
            _ => {
                Margin::below(self.call)
                    + margins::UNSEEN_CALL
                    + margins::UNSEEN_ARGUMENTS.of_range(arguments)
            }
        };
        tally.widen(margin, UNSEEN);
    }

    /// Adds the results, the media and the unknown parts among `parts`.
    pub(super) fn attachments<'p>(
        &self,
        parts: impl Iterator<Item = &'p Part>,
        share: Share,
        tally: &mut Tally,
    ) {
        for part in parts.flat_map(Part::with_nested) {
            tally.about(part, |tally| match &part.content {
                Content::Text(_) | Content::Json(_) | Content::ToolCall(_) => {}
                Content::Thought(_) => {}
                Content::Media(media) => (self.media)(media, tally),
                Content::ToolResult(result) => {
                    tally.fixed(Share::Framing, self.result);
                    let text = self.notation.text(result.parts.iter());
                    let text = self.notation.trimmed(&text, Role::Tool);
                    tally.text(share, &self.notation.calls.result(result, text));
                }
                Content::Other { kind, value } => tally.unknown_part(share, kind, value),
                _ => tally.unknown_variant(),
            });
        }
    }
}

fn encrypted_reasoning(bytes: u64, is_kept: bool, tally: &mut Tally) {
    let tokens = if is_kept { bytes / margins::ENCRYPTED_TOKEN } else { 0 };
    let span = Span::new(0, tokens, bytes / margins::SHORTEST_ENCRYPTED_TOKEN);
    tally.guess(Share::Messages, span, "encrypted reasoning is estimated from its size");
}
