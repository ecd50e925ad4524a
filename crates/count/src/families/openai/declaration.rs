//! One tool as the model is shown it, whether it stands in `tools`, in a namespace or in an item.

use serde_json::{Map, Value};
use willfit_core::{Tool, ToolKind};

use super::{
    margins,
    prompt::{Api, ToolStyle},
    schema::{self, Writer},
};
use crate::{
    items::Piece,
    margin::Margin,
    passed::as_json,
    tally::{Share, Tally},
};

/// The provider's words around a custom tool's grammar, less the two that stand in for them.
const GRAMMAR_PROSE: u64 = 40;
/// The fields of a tool, or of an item that brings some, that are written or cost nothing.
#[rustfmt::skip]
const WRITTEN: &[&str] = &[
    "call_id", "defer_loading", "description", "execution", "format", "id", "name", "parameters",
    "role", "status", "strict", "tools", "type",
];

#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    /// The tool's `type`.
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) description: &'a str,
    pub(super) piece: Piece,
    parameters: Option<&'a Value>,
    strict: Option<bool>,
    fields: &'a Map<String, Value>,
}

impl<'a> Declaration<'a> {
    pub(super) fn of_tool(tool: &'a Tool) -> Self {
        let passed = Self::of_json(&tool.extra);
        Self {
            kind: match &tool.kind {
                ToolKind::Hosted(kind) => kind,
                ToolKind::Custom => "custom",
                _ => "function",
            },
            name: &tool.name,
            piece: tool.into(),
            description: tool.description.as_deref().unwrap_or(passed.description),
            parameters: tool.parameters.as_ref().map(|it| &it.value).or(passed.parameters),
            strict: tool.strict,
            fields: &tool.extra,
        }
    }

    pub(super) fn of_json(fields: &'a Map<String, Value>) -> Self {
        let text = |key| fields.get(key).and_then(Value::as_str).unwrap_or_default();
        Self {
            kind: text("type"),
            name: text("name"),
            piece: fields.into(),
            description: text("description"),
            parameters: fields.get("parameters"),
            strict: fields.get("strict").and_then(Value::as_bool),
            fields,
        }
    }

    /// The tools of a namespace, or of an item that brings some.
    pub(super) fn members(self) -> impl Iterator<Item = Self> {
        let members = self.fields.get("tools").and_then(Value::as_array).into_iter().flatten();
        members.filter_map(Value::as_object).map(Self::of_json)
    }

    pub(super) fn is_function(self) -> bool {
        matches!(self.kind, "function" | "custom")
    }

    pub(super) fn is_deferred(self) -> bool {
        self.fields.get("defer_loading").is_some_and(|it| it == true)
    }

    /// Whether this is a search for tools that the caller defines and runs.
    pub(super) fn is_callers_search(self) -> bool {
        self.kind == "tool_search" && self.fields.get("execution").is_some_and(|it| it == "client")
    }

    /// Widens the range by the fields that no reader has looked at, and that are not written.
    pub(super) fn weigh_other_fields(self, tally: &mut Tally) {
        let others = self.fields.iter().filter(|(name, _)| !WRITTEN.contains(&name.as_str()));
        for (_, value) in others.filter(|(_, value)| !value.is_null()) {
            let most = as_json(value, tally);
            tally.doubt(0, most, "a tool has a field that may reach the prompt");
        }
    }

    /// The tool's comment and type.
    pub(super) fn write(self, style: ToolStyle, writer: &mut Writer, tally: &mut Tally) -> String {
        let mut description = self.description;
        if style.describes_tools && description.is_empty() {
            description = self.name;
            let name = tally.measure(description).high;
            tally.widen(
                Margin::below(name) + margins::COMMENT_MARKS,
                "Bedrock seems to describe an undescribed tool by its name",
            );
        }
        if self.kind == "custom" {
            return self.custom(description, tally);
        }
        // Unless told not to, Responses makes a schema strict before it writes it.
        let normalised = style.api == Api::Responses && self.strict.unwrap_or(!style.is_moved);
        let name = if self.is_callers_search() { "tool_search_tool" } else { self.name };
        writer.function(name, description, self.parameters, normalised)
    }

    fn custom(self, description: &str, tally: &mut Tally) -> String {
        let format = self.fields.get("format").map(|it| it.get("grammar").unwrap_or(it));
        let grammar = format.and_then(|it| it.get("definition")?.as_str());
        // The grammar stands inside a sentence, and its ends merge with that.
        let comment = schema::comment(&match grammar {
            Some(grammar) => format!("{description}\ngrammar {grammar}. End."),
            None => description.to_owned(),
        });
        tally.fixed(Share::Tools, if grammar.is_some() { GRAMMAR_PROSE } else { 0 });
        tally.widen(margins::CUSTOM_TOOL, "few bills are known for custom tools");
        format!("{comment}type {} = (FREEFORM) => any;", self.name)
    }
}
