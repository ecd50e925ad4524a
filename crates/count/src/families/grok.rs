//! xAI's Grok. Its template is not published, so every figure is fitted to bills.

use willfit_core::{Model, OutputFormat, Request, Span};

use super::template::{self, Layout, Template, Thoughts, Tools, Trust};
use crate::{
    json::Style,
    tally::{Share, Tally},
};

const GROK_2: Template = Template {
    start: 0,
    system: 3,
    no_system: 0,
    user: 3,
    assistant: 4,
    reply: 3,
    call: 20,
    result: 4,
    thoughts: Thoughts::Current,
    tools: Tools::new(72, Layout::Spaced),
    trust: Trust::Open,
};
/// Later models come with a system text of xAI's, whose length changes without notice.
const GROK_3: Template =
    Template { start: 124, tools: Tools { each: 1, ..Tools::new(40, Layout::Spaced) }, ..GROK_2 };
/// The instruction that goes with an output schema.
const SCHEMA: u64 = 24;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Rules(Template);

impl Rules {
    pub(super) fn of(model: &Model) -> Self {
        let name = model.facts.counting.base.as_deref().unwrap_or_default();
        Self(if name.starts_with("grok-2") { GROK_2 } else { GROK_3 })
    }

    pub(super) fn count(&self, request: &Request, tally: &mut Tally) {
        if let Some(OutputFormat::Schema { schema, .. }) = &request.output {
            let written =
                tally.measure(&Style::COMPACT.render(&schema.value)) + Span::exact(SCHEMA);
            tally.add(Share::Schema, Span { low: 0, ..written });
        }
        self.0.count(request, &|media, tally| template::image(media, tally, tiles), tally);
    }
}

/// Up to six tiles of 448 px and the whole image, at 256 tokens each.
fn tiles(width: u64, height: u64) -> Span {
    let tiles = (width.div_ceil(448) * height.div_ceil(448)).min(6);
    Span::new(64, 256 * (tiles + u64::from(tiles > 1)) + 1, 2600)
}
