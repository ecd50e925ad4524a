//! A request, with all that decides how OpenAI writes it out.

use willfit_core::Request;

use super::models::{Constants, Generation};
use crate::families::access::Access;

/// What a message costs besides its text: a start, a role, a separator and an end.
pub(super) const MESSAGE: u64 = 4;

/// The namespace of the functions that name none.
pub(super) const FUNCTIONS: &str = "functions";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Api {
    Chat,
    Responses,
}

/// A request on its way to a model through one API.
#[derive(Clone, Copy)]
pub(super) struct Prompt<'a> {
    pub(super) request: &'a Request,
    pub(super) model: &'a Constants,
    pub(super) access: Access,
    pub(super) api: Api,
    /// Whether the request is translated for Responses, which leaves no tool strict by default.
    pub(super) is_moved: bool,
}

/// All that decides how a tool is written. Many models share one, and so one count of their tools.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ToolStyle {
    pub(super) generation: Generation,
    pub(super) titles: bool,
    pub(super) describes_tools: bool,
    pub(super) api: Api,
    pub(super) is_moved: bool,
}

impl Prompt<'_> {
    pub(super) fn tool_style(self) -> ToolStyle {
        let Constants { generation, titles, describes_tools, .. } = *self.model;
        ToolStyle { generation, titles, describes_tools, api: self.api, is_moved: self.is_moved }
    }

    /// Whether this is `generation` on `api`.
    pub(super) fn is(self, generation: Generation, api: Api) -> bool {
        self.model.generation == generation && self.api == api
    }
}
