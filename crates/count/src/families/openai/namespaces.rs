//! Tools grouped by namespace: the request's own, and those that items of the history bring.

use std::borrow::Cow;

use willfit_core::{Content, Request};

use super::{
    declaration::Declaration,
    hosted, margins,
    models::Generation,
    prompt::{FUNCTIONS, MESSAGE, Prompt, ToolStyle},
    schema::{self, Writer},
};
use crate::{
    items::Piece,
    tally::{HOSTED_TOOL_PROSE, Share, Tally},
};

/// Where a list of tools stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// In the request's `tools`, where the deferred ones are not shown.
    Request,
    /// In an `additional_tools` item.
    Added,
    /// In a `tool_search_output` item, where a function outside a namespace gets its own.
    Found,
}

struct Namespace<'a> {
    name: &'a str,
    description: &'a str,
    functions: Vec<String>,
}

/// Writes all the tools of one request.
pub(super) struct Namespaces {
    style: ToolStyle,
    pub(super) writer: Writer,
    /// The text of each of the request's own tools, where a ledger needs it.
    definitions: Vec<(Piece, String)>,
}

impl Namespaces {
    pub(super) fn new(style: ToolStyle, writer: Writer) -> Self {
        Self { style, writer, definitions: Vec::new() }
    }

    /// The text of the request's `tools`, which is empty if none is shown.
    pub(super) fn of_request(&mut self, request: &Request, tally: &mut Tally) -> String {
        let tools = request.tools.iter().map(Declaration::of_tool);
        self.write(tools, Source::Request, tally)
    }

    /// What each tool contributes to the text of [`of_request`](Self::of_request).
    pub(super) fn definitions(&self) -> impl Iterator<Item = (Piece, Cow<'_, str>)> {
        self.definitions.iter().map(|(piece, text)| (*piece, text.into()))
    }

    /// Counts the tools that items bring. Each item is a message with a heading of its own.
    pub(super) fn finish(mut self, prompt: Prompt, tally: &mut Tally) {
        let outer = tally.piece();
        for content in prompt.request.contents() {
            let Content::Other { kind, value } = content else { continue };
            let (source, item) = match (kind.as_str(), value.as_object()) {
                ("additional_tools", Some(item)) => (Source::Added, Declaration::of_json(item)),
                ("tool_search_output", Some(item)) => (Source::Found, Declaration::of_json(item)),
                _ => continue,
            };
            tally.turn_to(content);
            item.weigh_other_fields(tally);
            let text = self.write(item.members(), source, tally);
            let heading = MESSAGE + prompt.model.tools;
            if text.is_empty() {
                tally.doubt(0, heading, "an item that brings no tools may still have a heading");
                continue;
            }
            tally.fixed(Share::Tools, heading);
            tally.text(Share::Tools, &text);
            tally
                .widen(margins::SECTION_JOINT, "few bills are known for tools that an item brings");
        }
        tally.turn_to(outer);
        self.writer.report(tally);
    }

    fn write<'a>(
        &mut self,
        tools: impl Iterator<Item = Declaration<'a>>,
        source: Source,
        tally: &mut Tally,
    ) -> String {
        let mut all = vec![Namespace { name: FUNCTIONS, description: "", functions: Vec::new() }];
        let outer = tally.piece();
        // The tools that an item brings are part of that item.
        let piece = |tool: Declaration| if source == Source::Request { tool.piece } else { outer };
        for tool in tools {
            tally.turn_to(piece(tool));
            if source != Source::Request || tool.kind == "namespace" {
                tool.weigh_other_fields(tally);
            }
            let (name, description, functions) = if tool.kind == "namespace" {
                let members = tool.members().filter_map(|member| {
                    tally.turn_to(piece(member));
                    member.weigh_other_fields(tally);
                    self.function(member, source, tally)
                });
                (tool.name, tool.description, members.collect())
            } else if tool.is_function() || tool.is_callers_search() {
                let name = match (tool.is_function(), source) {
                    (false, _) => tool.kind,
                    (true, Source::Found) => tool.name,
                    (true, _) => FUNCTIONS,
                };
                (name, "", Vec::from_iter(self.function(tool, source, tally)))
            } else {
                hosted::definition(self.style.generation, tool.kind, tally);
                // `passed` bounds the definitions in the request's own list.
                if source != Source::Request {
                    tally.doubt(0, HOSTED_TOOL_PROSE, "an item brings a tool of the provider's");
                }
                continue;
            };
            if name == FUNCTIONS {
                all[0].functions.extend(functions);
                if !description.is_empty() {
                    all[0].description = description;
                }
            } else if functions.is_empty() && tool.kind == "namespace" {
                hidden(tool, tally);
            } else {
                all.push(Namespace { name, description, functions });
            }
        }
        tally.turn_to(outer);
        all.retain(|it| !it.functions.is_empty());
        all.iter().map(|it| self.section(it, tally)).collect::<Vec<_>>().join("\n\n")
    }

    fn function(&mut self, tool: Declaration, source: Source, tally: &mut Tally) -> Option<String> {
        if tool.is_deferred() && source != Source::Found {
            hidden(tool, tally);
            return None;
        }
        if !self.style.titles {
            let why = "the older models write tools in a slightly different way";
            tally.widen(margins::TOOL_OF_2023, why);
        }
        let text = tool.write(self.style, &mut self.writer, tally);
        if source == Source::Request && tally.is_itemized() {
            self.definitions.push((tool.piece, format!("{text}\n\n")));
        }
        Some(text)
    }

    fn section(&self, namespace: &Namespace, tally: &mut Tally) -> String {
        let (name, description) = (namespace.name, namespace.description.trim());
        let functions = namespace.functions.join("\n\n");
        if name != FUNCTIONS || !description.is_empty() {
            tally.widen(margins::NAMESPACE, "few bills are known for tools in a namespace");
        }
        if self.style.generation != Generation::Gpt5 {
            let comment = schema::comment(description);
            return format!(
                "## {name}\n\n{comment}namespace {name} {{\n\n{functions}\n\n}} // namespace {name}"
            );
        }
        let description = match description {
            "" => String::new(),
            text => format!("### Description\n{text}\n\n"),
        };
        format!(
            "## Namespace: {name}\n\n### Target channel: commentary\n\n\
             {description}### Tool definitions\n{functions}"
        )
    }
}

/// A tool that is not loaded shows its name and description at most, in a list to search.
fn hidden(tool: Declaration, tally: &mut Tally) {
    let most = tally.measure(tool.name).high + tally.measure(tool.description).high;
    tally.doubt(0, most + margins::LISTED_TOOL, "a deferred tool may be listed by name");
}
