//! Ways of reading a conversation that several families share.

use std::borrow::Cow;

use willfit_core::{Content, Message, Part, Request, Role, Tool, ToolChoice, ToolKind};

use crate::{
    items::Piece,
    json::Style,
    tally::{Share, Tally},
};

/// Where the text of `role` is accounted for.
pub(crate) fn share(role: Role) -> Share {
    if role.is_system() { Share::System } else { Share::Messages }
}

/// The parts of several messages, in order.
pub(super) fn parts(turn: &[Message]) -> impl Iterator<Item = &Part> + Clone {
    turn.iter().flat_map(|message| &message.parts)
}

/// What `part` says, if it is text or JSON and is not empty.
pub(super) fn text(part: &Part) -> Option<Cow<'_, str>> {
    match &part.content {
        Content::Text(text) if !text.is_empty() => Some(Cow::Borrowed(text)),
        Content::Json(value) => Some(Cow::Owned(Style::SPACED.render(value))),
        _ => None,
    }
}

/// The texts among `parts`, each with its part, for [`Tally::joined`].
pub(super) fn texts<'a>(
    parts: impl IntoIterator<Item = &'a Part>,
) -> impl Iterator<Item = (Piece, Cow<'a, str>)> {
    parts.into_iter().filter_map(|part| Some((part.into(), text(part)?)))
}

/// `texts` with a blank line between them. A lone text is not copied.
pub(super) fn joined<'a>(texts: impl Iterator<Item = Cow<'a, str>>) -> Cow<'a, str> {
    texts.reduce(|all, next| Cow::Owned(all.into_owned() + "\n\n" + &next)).unwrap_or_default()
}

/// The texts among `parts`, joined.
pub(super) fn paragraphs<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Cow<'a, str> {
    joined(parts.into_iter().filter_map(text))
}

/// The position of the user's last message that is more than tool results. What follows it is the
/// turn in progress, whose reasoning most models keep.
pub(crate) fn last_prompt(request: &Request) -> usize {
    request.messages.iter().rposition(is_prompt).unwrap_or(0)
}

/// Whether the user speaks in `message`, which opens a new turn.
pub(crate) fn is_prompt(message: &Message) -> bool {
    message.role == Role::User && message.tool_results().count() < message.parts.len()
}

/// The texts of the reasoning in `message`. OpenRouter's `reasoning_details` stand for them where it
/// has no other.
pub(crate) fn reasoning(message: &Message) -> Vec<(Piece, &str)> {
    let thoughts = message.parts.iter().filter_map(|part| match &part.content {
        Content::Thought(thought) if !thought.text.is_empty() => {
            Some((part.into(), &*thought.text))
        }
        _ => None,
    });
    let mut texts: Vec<_> = thoughts.collect();
    if texts.is_empty() {
        let details = message.extra.get("reasoning_details").and_then(|it| it.as_array());
        let carried = details.into_iter().flatten().filter_map(|detail| detail["text"].as_str());
        texts.extend(carried.map(|text| (Piece::carried_reasoning(message), text)));
    }
    texts
}

/// The tools that the caller defines.
pub(crate) fn functions(request: &Request) -> Vec<&Tool> {
    request.tools.iter().filter(|tool| !matches!(tool.kind, ToolKind::Hosted(_))).collect()
}

/// The tools that are left by a provider that shows the model only those that it may call.
pub(super) fn callable(request: &Request) -> Vec<&Tool> {
    let mut tools = functions(request);
    match &request.tool_choice {
        Some(ToolChoice::None) => tools.clear(),
        Some(ToolChoice::Named(name)) => tools.retain(|tool| tool.name == *name),
        _ => {}
    }
    tools
}

/// Whether the reply must call a tool.
pub(crate) fn is_forced(request: &Request) -> bool {
    use ToolChoice::{Among, Named, Required};
    matches!(request.tool_choice, Some(Required | Named(_) | Among { required: true, .. }))
}

/// The characters of `text` that are not ASCII, on which related vocabularies differ most.
pub(crate) fn foreign_characters(text: &str) -> u64 {
    // A sum that fits in a byte is taken over whole vectors.
    let in_chunk = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte >= 0xC0)).sum::<u8>();
    text.as_bytes().chunks(128).map(|chunk| u64::from(in_chunk(chunk))).sum()
}

/// Writes text among special tokens, each of which costs one and ends the text before it.
pub(super) struct Marked<'t, 'a> {
    tally: &'t mut Tally<'a>,
    share: Share,
    pending: String,
    /// Where in `pending` the text of each earlier piece ends.
    ends: Vec<(Piece, usize)>,
}

impl<'t, 'a> Marked<'t, 'a> {
    /// Adds to `share` all that `write` writes.
    pub(super) fn count(tally: &'t mut Tally<'a>, share: Share, write: impl FnOnce(&mut Self)) {
        let outer = tally.piece();
        let mut marked = Self { tally, share, pending: String::new(), ends: Vec::new() };
        write(&mut marked);
        marked.flush();
        marked.tally.turn_to(outer);
    }

    /// Ascribes what is written from here on to `piece`.
    pub(super) fn turn_to(&mut self, piece: impl Into<Piece>) -> &mut Self {
        let before = self.tally.turn_to(piece);
        if self.tally.is_itemized() && !self.pending.is_empty() {
            self.ends.push((before, self.pending.len()));
        }
        self
    }

    fn flush(&mut self) {
        if self.ends.is_empty() {
            self.tally.text(self.share, &self.pending);
        } else {
            self.ends.push((self.tally.piece(), self.pending.len()));
            let (pending, mut start) = (&self.pending, 0);
            let own =
                |(piece, end)| (piece, pending[std::mem::replace(&mut start, end)..end].into());
            self.tally.joined(self.share, pending, self.ends.drain(..).map(own));
        }
        self.pending.clear();
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.pending.push_str(text);
        self
    }

    pub(super) fn special(&mut self) -> &mut Self {
        self.flush();
        self.tally.fixed(self.share, 1);
        self
    }

    /// Writes `text` between two special tokens, without copying it.
    pub(super) fn enclosed(&mut self, text: &str) -> &mut Self {
        self.special();
        self.tally.text(self.share, text);
        self.special()
    }
}
