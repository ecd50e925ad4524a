//! Google's open models, wherever Google does not serve them itself.

use willfit_core::{Model, Request, Span};

use super::template::{self, Layout, Template, Thoughts, Tools, Trust};
use crate::tally::Tally;

/// Gemma 3 puts the system text into the user's first turn, and has no notation for tools.
const GEMMA: Template = Template {
    start: 1,
    system: 1,
    no_system: 0,
    user: 5,
    assistant: 5,
    reply: 3,
    call: 8,
    result: 8,
    thoughts: Thoughts::Current,
    tools: Tools::new(8, Layout::Compact),
    trust: Trust::Published,
};

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Rules(Template);

impl Rules {
    pub(super) fn of(model: &Model) -> Self {
        Self(Template { trust: Trust::at(model.host), ..GEMMA })
    }

    pub(super) fn count(&self, request: &Request, tally: &mut Tally) {
        // 256 tokens and their markers; Gemma 4 can be set to spend from 70 to 1,120.
        let image = |_, _| Span::new(64, 260, 1300);
        self.0.count(request, &|media, tally| template::image(media, tally, image), tally);
    }
}
