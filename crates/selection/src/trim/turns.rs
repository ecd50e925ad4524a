//! Which messages go together, and in what order they go.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use willfit_core::{Content, Error, Message, Request, Result, Role};

/// A conversation cut into exchanges: a user's message, or a reply with its tool results.
pub(super) struct Turns {
    pub(super) exchanges: Vec<Range<usize>>,
    /// For each message, the step at which it is dropped; `None` if it stays.
    steps: Vec<Option<usize>>,
    /// For each message, its position in the body's list, which top-level system text lacks.
    positions: Vec<Option<usize>>,
    /// How many steps there are.
    pub(super) len: usize,
}

impl Turns {
    /// An earlier turn goes in one step, so that what is left opens with the user. The last turn
    /// can be a long tool loop, and its exchanges go one at a time.
    pub(super) fn of(request: &Request, pinned: &[usize]) -> Result<Self> {
        let messages = &request.messages;
        let positions = positions(request);
        let mut pins: BTreeSet<_> = pinned.iter().collect();
        let mut held: Vec<_> =
            positions.iter().map(|it| it.is_some_and(|it| pins.remove(&it))).collect();
        if let Some(pin) = pins.first() {
            return Err(Error::config(format!("there is no message {pin} to pin")));
        }
        let last_from_user = messages.iter().rposition(has_users_words);
        let last = messages.iter().rposition(|message| !message.role.is_system());
        last_from_user.into_iter().chain(last).for_each(|at| held[at] = true);

        let exchanges = exchanges(messages);
        let (mut steps, mut len) = (vec![None; messages.len()], 0);
        let mut turns = exchanges.chunk_by(|_, next| !opens_turn(&messages[next.start])).peekable();
        while let Some(turn) = turns.next() {
            let is_held = |exchange: &Range<usize>| held[exchange.clone()].contains(&true);
            // What stays of a turn needs the message that opened it.
            let keeps_opener = turn.iter().any(is_held) && opens_turn(&messages[turn[0].start]);
            let droppable = turn.iter().skip(keeps_opener.into()).filter(|it| !is_held(it));
            let (one_by_one, first) = (turns.peek().is_none(), len);
            for exchange in droppable {
                len = if one_by_one { len + 1 } else { first + 1 };
                let spoken = exchange.clone().filter(|&at| !messages[at].role.is_system());
                spoken.for_each(|at| steps[at] = Some(len - 1));
            }
        }
        Ok(Self { exchanges, steps, positions, len })
    }

    pub(super) fn step_of(&self, message: usize) -> Option<usize> {
        self.steps[message]
    }

    /// Whether a message is left after the first `cut` steps.
    pub(super) fn stays(&self, message: usize, cut: usize) -> bool {
        self.steps[message].is_none_or(|step| step >= cut)
    }

    /// The messages that are in the body's list, each with its position there.
    pub(super) fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.positions.iter().enumerate().filter_map(|(at, position)| Some((at, (*position)?)))
    }
}

fn positions(request: &Request) -> Vec<Option<usize>> {
    let position =
        |(at, it): (usize, &Message)| if request.origin.is_some() { it.index } else { Some(at) };
    request.messages.iter().enumerate().map(position).collect()
}

fn exchanges(messages: &[Message]) -> Vec<Range<usize>> {
    let mut exchanges: Vec<Range<usize>> = Vec::new();
    let mut calls = HashMap::new();
    for (at, message) in messages.iter().enumerate().filter(|(_, it)| !it.role.is_system()) {
        let previous = exchanges.last().map(|exchange| exchange.end - 1);
        let continues = match message.role {
            // Responses gives reasoning, text and each call of one reply as items of their own.
            Role::Assistant => previous.is_some_and(|it| messages[it].role == Role::Assistant),
            _ => !opens_turn(message),
        };
        let answered =
            message.tool_results().filter_map(|it| calls.get(it.call_id.as_ref()?).copied());
        let joins = answered.chain(previous.filter(|_| continues)).min().unwrap_or(at);
        let mut start = at;
        while let Some(joined) = exchanges.pop_if(|exchange| exchange.end > joins) {
            start = joined.start;
        }
        exchanges.push(start..at + 1);
        calls.extend(message.tool_calls().filter_map(|call| Some((call.id.as_ref()?, at))));
    }
    exchanges
}

fn opens_turn(message: &Message) -> bool {
    message.role == Role::User && message.tool_results().next().is_none()
}

fn has_users_words(message: &Message) -> bool {
    let only_results = message.parts.iter().all(|it| matches!(it.content, Content::ToolResult(_)));
    opens_turn(message) || (message.role == Role::User && !only_results)
}
