//! Which messages must stay.

use std::collections::BTreeSet;

use serde::{Deserialize, de::IgnoredAny};
use willfit_core::{ConfigErrorKind, Family, Format, Message, Model, Request, Result, Role};

use super::{
    exchanges::{answers_call, has_part, has_summary, has_users_words, is_instruction},
    thinking::is_bound_to_prefix,
};

/// How much a cut keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// Also what the provider does not demand but the model would miss.
    Wanted,
    /// Only what the caller and the provider demand.
    Required,
}

/// The messages that stay, before their exchanges and turns are taken into account.
pub(super) struct Retention {
    pub(super) is_retained: Vec<bool>,
    /// For an instruction that is valid only in its place, the message that it goes or stays with.
    pub(super) anchors: Vec<Option<usize>>,
    /// Whether a reply without thinking needs the last reply before it that has some.
    pub(super) needs_thinking: bool,
    /// Whether a summary that is an item of its own needs the message that opened its turn.
    pub(super) summary_needs_opener: bool,
    /// Whether the user may not speak twice in a row, as in Bedrock's Converse.
    pub(super) roles_alternate: bool,
}

impl Retention {
    pub(super) fn of(
        request: &Request,
        model: &Model,
        pinned: &[usize],
        keep: Keep,
    ) -> Result<Self> {
        let (messages, is_wanted) = (&request.messages, keep == Keep::Wanted);
        let mut is_retained = pins(request, pinned)?;
        let last_user = messages.iter().rposition(has_users_words);
        let last = messages.iter().rposition(|it| !is_instruction(it));
        let last_summary = messages.iter().rposition(has_summary);
        // The stored conversation ends with the call, and the provider demands its result.
        let first = messages.iter().position(|it| !is_instruction(it));
        let pending_result = first.filter(|&at| {
            answers_call(&messages[at]) && !willfit_wire::server_state(request).is_empty()
        });
        [last_user, last, last_summary, pending_result]
            .into_iter()
            .flatten()
            .for_each(|at| is_retained[at] = true);

        let is_anthropic =
            matches!(request.format(), Some(Format::Anthropic | Format::BedrockConverse));
        let is_claude = is_anthropic || model.facts.counting.family == Some(Family::Claude);
        let anchors = anchors(messages, is_anthropic, is_claude);
        let last_of_user_role = messages.iter().rposition(|it| it.role == Role::User);
        for (at, message) in messages.iter().enumerate() {
            // Later calls depend on a change of tools.
            let changes_tools = [
                "tool_addition",
                "tool_removal",
                "toolAddition",
                "toolRemoval",
                "configuration_update",
            ]
            .iter()
            .any(|kind| has_part(message, kind));
            let has_expired = last_of_user_role > Some(at)
                && message.extra.get("clear_at").is_some_and(|it| it == "next_user_message");
            let is_in_force = (is_instruction(message) && !has_expired) || has_summary(message);
            if is_retained[at] || changes_tools || (is_wanted && is_in_force) {
                is_retained[anchors[at].unwrap_or(at)] = true;
            }
        }
        let needs_thinking = (is_wanted || is_claude) && !is_bound_to_prefix(request, model);
        Ok(Self {
            is_retained,
            anchors,
            needs_thinking,
            summary_needs_opener: is_wanted,
            roles_alternate: request.format() == Some(Format::BedrockConverse),
        })
    }
}

/// How many of the first messages are top-level system text, which is not in the body's list.
pub(super) fn unlisted(request: &Request) -> usize {
    #[derive(Deserialize)]
    struct ChatBody {
        system: Option<IgnoredAny>,
    }
    let leading =
        request.messages.iter().take_while(|it| it.role.is_system() && it.index.is_none()).count();
    match (&request.origin, request.format()) {
        (None, _) => 0,
        // Only some gateways have the field. Without it, system text that is added goes in the list.
        (Some(origin), Some(Format::OpenAiChat)) if leading > 0 => {
            serde_json::from_str(&origin.body).is_ok_and(|it: ChatBody| it.system.is_some()).into()
        }
        _ => leading,
    }
}

fn pins(request: &Request, pinned: &[usize]) -> Result<Vec<bool>> {
    let (mut is_retained, unlisted) = (vec![false; request.messages.len()], unlisted(request));
    for &pin in pinned.iter().collect::<BTreeSet<_>>() {
        let missing =
            || ConfigErrorKind::InvalidArgument.error(format!("there is no message {pin} to pin"));
        *is_retained[unlisted..].get_mut(pin).ok_or_else(missing)? = true;
    }
    Ok(is_retained)
}

/// Claude takes a system message among the turns only after the user's and before a reply or the
/// end. Whatever stays before a reply ends with the user, so the reply can be the anchor.
fn anchors(messages: &[Message], is_anthropic: bool, is_claude: bool) -> Vec<Option<usize>> {
    let (mut anchors, mut at) = (vec![None; messages.len()], 0);
    for run in messages.chunk_by(|a, b| is_instruction(a) && is_instruction(b)) {
        let (start, end) = (at, at + run.len());
        at = end;
        if !is_instruction(&run[0]) {
            continue;
        }
        let next = messages.get(end).map(|it| it.role);
        for (anchor, message) in anchors[start..end].iter_mut().zip(run) {
            *anchor = match next {
                // Two updates of a Responses body's settings must not come to stand side by side.
                Some(_) if !message.role.is_system() => Some(end),
                // One that opens the conversation, or only sets the effort, needs no neighbour.
                _ if start == 0 || message.parts.is_empty() => None,
                Some(Role::Assistant) if is_claude => Some(end),
                _ => is_anthropic.then(|| start - 1),
            };
        }
    }
    anchors
}
