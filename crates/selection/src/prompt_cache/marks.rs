//! Where a request asks for its prompt to be cached, and for how long.

use serde_json::{Map, Value};
use willfit_core::{CacheMode, CacheRules, CacheTtl, Content, Message, Part, Request};
use willfit_wire::Position;

pub(super) const HOUR: u64 = 3600;

/// A breakpoint that a request asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// The block after which the prefix ends.
    pub(super) position: Position,
    /// The seconds that it asks for, if not the provider's usual ones.
    pub(super) lifetime: Option<u64>,
    /// Whether the provider sets it without being asked.
    pub(super) is_implicit: bool,
}

/// The breakpoints of `request` under `mode`, in the order of the prompt.
pub(super) fn marks(request: &Request, mode: CacheMode) -> Vec<Mark> {
    let name = match mode {
        CacheMode::Marks => "cache_control",
        CacheMode::Breakpoints => "prompt_cache_breakpoint",
        _ => return Vec::new(),
    };
    // A mark is `Some` of its lifetime, and a longer one wins.
    let in_fields = |fields: &Map<String, Value>| {
        fields.get(name).filter(|it| it.is_object()).map(|mark| seconds(&mark["ttl"]))
    };
    let typed = |ttl: Option<CacheTtl>| {
        ttl.filter(|_| mode == CacheMode::Marks).map(|it| (it == CacheTtl::Hour).then_some(HOUR))
    };
    let on_part = |part: &Part| {
        let inside = match &part.content {
            Content::Other { value, .. } => value.as_object().and_then(in_fields),
            _ => None,
        };
        typed(part.cache).max(in_fields(&part.extra)).max(inside)
    };
    let (mut marks, mut last) = (Vec::new(), None);
    for position in Position::all(request) {
        let mark = match position {
            Position::Tool(at) => {
                typed(request.tools[at].cache).max(in_fields(&request.tools[at].extra))
            }
            Position::Part { message, part } => {
                let message = &request.messages[message];
                let on_message =
                    in_fields(&message.extra).filter(|_| part + 1 >= message.parts.len());
                let parts = message.parts.get(part).into_iter().flat_map(Part::with_nested);
                parts.map(on_part).fold(on_message, Ord::max)
            }
        };
        marks.extend(mark.map(|lifetime| Mark { position, lifetime, is_implicit: false }));
        last = Some(position);
    }
    let at_end = match mode {
        CacheMode::Marks => in_fields(&request.extra),
        _ => (!is_explicit_only(request)).then_some(None),
    };
    if let Some((position, lifetime)) = last.zip(at_end)
        && marks.last().is_none_or(|it| it.position != position)
    {
        marks.push(Mark { position, lifetime, is_implicit: mode != CacheMode::Marks });
    }
    marks
}

/// Whether `request` has any place for a breakpoint that is not implicit. Most have none.
pub(super) fn may_have_marks(request: &Request) -> bool {
    let on_part = |part: &Part| {
        part.cache.is_some()
            || !part.extra.is_empty()
            || matches!(part.content, Content::Other { .. })
    };
    let on_message = |message: &Message| {
        !message.extra.is_empty() || message.parts.iter().any(|it| it.with_nested().any(on_part))
    };
    request.extra.get("cache_control").is_some()
        || request.tools.iter().any(|tool| tool.cache.is_some() || !tool.extra.is_empty())
        || request.messages.iter().any(on_message)
}

/// Whether the request turns off OpenAI's implicit breakpoint.
pub(super) fn is_explicit_only(request: &Request) -> bool {
    request.extra.get("prompt_cache_options").is_some_and(|it| it["mode"] == "explicit")
}

/// The seconds that the entries of `request` last, unless a mark says otherwise.
pub(super) fn lifetime(request: &Request, rules: &CacheRules) -> Option<u64> {
    let asked = match rules.mode {
        Some(CacheMode::Breakpoints) => {
            request.extra.get("prompt_cache_options").map(|it| &it["ttl"])
        }
        Some(CacheMode::Automatic) => request.extra.get("prompt_cache_retention"),
        _ => None,
    };
    asked.and_then(seconds).or(rules.lifetime.map(Into::into))
}

/// The seconds in a lifetime such as `5m` or `24h`.
fn seconds(lifetime: &Value) -> Option<u64> {
    let text = lifetime.as_str()?.trim().to_ascii_lowercase();
    let in_unit =
        |(unit, seconds)| text.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(seconds);
    [('s', 1), ('m', 60), ('h', HOUR)].into_iter().find_map(in_unit)
}
