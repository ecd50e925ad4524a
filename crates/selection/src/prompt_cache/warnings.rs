//! Breakpoints that can do nothing, whatever came before the request.

use willfit_core::{CacheMode, Model, Request, RequestKind, Service};
use willfit_count::TokenCounter;
use willfit_wire::Position;

use super::{
    marks::{is_explicit_only, marks, may_have_marks},
    sizes::Sizes,
};
use crate::Check;

/// A provider takes no more breakpoints than this, so further ones are not measured.
const MOST_MEASURED: usize = 4;
/// A prefix with this many bytes of text for each token of the minimum is not counted.
const BYTES_PER_TOKEN: u64 = 8;

impl Check {
    /// Adds a note for each breakpoint of `request` that can cache nothing on `model`.
    pub fn add_cache_warnings(
        &mut self,
        counter: &dyn TokenCounter,
        request: &Request,
        model: &Model,
    ) {
        let rules = model.facts.prompt_cache;
        let Some(mode) = rules.mode.filter(|_| request.kind == RequestKind::Chat) else { return };
        let is_marked = may_have_marks(request);
        let written = |mode| {
            let all = if is_marked { marks(request, mode) } else { Vec::new() };
            all.into_iter().filter(|it| !it.is_implicit)
        };
        let (own, id): (Vec<_>, _) = (written(mode).collect(), &model.id);
        if own.is_empty() && mode == CacheMode::Breakpoints && is_explicit_only(request) {
            self.notes.push(
                "`prompt_cache_options` has the mode `explicit` and no block has a \
                 `prompt_cache_breakpoint`, so nothing is cached"
                    .into(),
            );
        }
        // A router rewrites one maker's marks as another's.
        let others =
            [CacheMode::Marks, CacheMode::Breakpoints].into_iter().filter(|&it| it != mode);
        let is_router = model.host.row().service == Service::Router;
        if let Some(mark) = others.filter(|_| own.is_empty() && !is_router).flat_map(written).next()
        {
            let path = mark.position.pointer(request);
            self.notes.push(format!(
                "the breakpoint at `{path}` does nothing: {id} takes none of its kind"
            ));
        }
        let Some(minimum) = rules.minimum else { return };
        let sizes = Sizes { counter, request, model };
        for mark in own.iter().take(MOST_MEASURED) {
            let is_short = self.count.prompt_high().is_some_and(|it| it < minimum);
            if !is_short
                && text_bytes(request, mark.position) > minimum.saturating_mul(BYTES_PER_TOKEN)
            {
                return;
            }
            // A prefix that cannot be counted alone gets no warning.
            match sizes.through(mark.position, None) {
                Ok(size) if size.high < minimum => self.notes.push(format!(
                    "the breakpoint at `{}` does nothing: the prefix has about {} tokens, and {id} \
                     caches none under {minimum}",
                    mark.position.pointer(request),
                    size.tokens
                )),
                _ => return,
            }
        }
    }
}

/// The bytes of the descriptions and the plain texts through `last`.
fn text_bytes(request: &Request, last: Position) -> u64 {
    let bytes = |position| match position {
        Position::Tool(at) => request.tools[at].description.as_ref().map_or(0, String::len),
        part => {
            let parts = part.part(request).into_iter().flat_map(|it| it.with_nested());
            parts.filter_map(|it| it.as_text()).map(str::len).sum()
        }
    };
    Position::all(request).take_while(|it| *it <= last).map(bytes).sum::<usize>() as u64
}
