//! The block that defines the tools and the output format, and the choice of a tool.

use willfit_core::{OutputFormat, Request, Span, ToolChoice};

use super::{
    calls, margins,
    models::Generation,
    namespaces::Namespaces,
    prompt::{Api, MESSAGE, Prompt, ToolStyle},
    schema::{self, Writer},
};
use crate::{
    families::turns,
    tally::{Share, Tally},
};

/// The name that a schema gets when it is sent without one.
const UNNAMED: &str = "response";

/// Counts the block, and returns whether that block is part of the first message.
pub(super) fn count(prompt: Prompt, tally: &mut Tally) -> bool {
    let has_format = matches!(prompt.request.output, Some(OutputFormat::Schema { .. }));
    let rules = (prompt.tool_style(), has_format);
    let (has_tools, writer) = tally.tools(prompt.request, rules, tools);
    output_format(prompt, has_tools, tally);
    if has_tools {
        heading(prompt, tally);
        choice(prompt, tally);
    }
    Namespaces::new(prompt.tool_style(), writer).finish(prompt, tally);
    if prompt.api == Api::Responses || (!has_tools && !has_format) {
        return false;
    }
    let shares_first =
        prompt.request.messages.first().is_some_and(|first| {
            first.role.is_system() && first.texts().count() == first.parts.len()
        });
    if !shares_first {
        tally.fixed(Share::Framing, MESSAGE);
    }
    shares_first
}

/// Counts the request's own tools. Returns whether any is shown, and the writer to go on with.
fn tools(
    &(style, has_format): &(ToolStyle, bool),
    request: &Request,
    tally: &mut Tally,
) -> (bool, Writer) {
    let mut namespaces = Namespaces::new(style, Writer::new(style.titles));
    let mut text = namespaces.of_request(request, tally);
    let is_shown = !text.is_empty();
    if is_shown {
        text.push_str(if has_format { "\n\n" } else { "" });
        tally.joined(Share::Tools, &text, namespaces.definitions());
    }
    (is_shown, namespaces.writer)
}

fn heading(prompt: Prompt, tally: &mut Tally) {
    let generation = prompt.model.generation;
    let heading = prompt.model.tools;
    let is_serial = prompt.request.parallel_tool_calls == Some(false);
    match (prompt.api, generation) {
        // Their reply opens with one token fewer when it may be a call.
        (Api::Chat, Generation::Gpt4 | Generation::Gpt4o) => {
            tally.fixed(Share::Tools, heading.saturating_sub(1))
        }
        (Api::Chat, Generation::OSeries) => tally.fixed(Share::Tools, heading),
        (Api::Chat, Generation::Gpt5) => {
            tally.fixed(Share::Tools, heading);
            if is_serial {
                tally.widen(
                    margins::SECTION_JOINT,
                    "no bills are known for this model with parallel calls off",
                );
            }
        }
        (Api::Responses, _) => responses_heading(prompt, is_serial, tally),
    }
}

/// Responses does not bill its preamble on parallel calls, and the heading is part of that.
fn responses_heading(prompt: Prompt, is_serial: bool, tally: &mut Tally) {
    let why = "few bills show whether Responses includes the heading of these tools";
    let heading = prompt.model.tools;
    let span = match (prompt.model.responses_tools, prompt.model.generation) {
        (Some(stated), _) => stated,
        (None, Generation::Gpt4o | Generation::Gpt5) if !is_serial => return,
        (None, _) => Span::new(0, heading, heading + margins::BLANK_LINE),
    };
    tally.figure(Share::Tools, span, why);
}

/// A forced call is begun for the model, and billed. Reasoning models must think first.
fn choice(prompt: Prompt, tally: &mut Tally) {
    if matches!(prompt.model.generation, Generation::OSeries | Generation::Gpt5) {
        return;
    }
    let forced = match (&prompt.request.tool_choice, &turns::functions(prompt.request)[..]) {
        (Some(ToolChoice::Named(name)), _) => name,
        (Some(ToolChoice::Required), &[only]) if prompt.api == Api::Responses => &only.name,
        (Some(ToolChoice::None), _) => {
            let why = "few bills are known for this choice of tool";
            return tally.guess(Share::Tools, margins::NO_TOOL_CHOICE, why);
        }
        _ => return,
    };
    tally.fixed(Share::Tools, prompt.model.forced_tool);
    calls::recipient(forced, Share::Tools, tally);
}

fn output_format(prompt: Prompt, has_tools: bool, tally: &mut Tally) {
    let Some(OutputFormat::Schema { name, description, schema, .. }) = &prompt.request.output
    else {
        return;
    };
    let name = name.as_deref().unwrap_or(UNNAMED);
    let comment = schema::comment(description.as_deref().unwrap_or_default());
    let json = schema::output(&schema.value, tally);
    tally.text(Share::Schema, &format!("# Response Formats\n\n## {name}\n\n{comment}{json}"));
    // With no tool to call instead, the reply is opened in that format.
    if !has_tools && prompt.is(Generation::Gpt4o, Api::Chat) {
        let tag = format_tag(prompt, tally);
        tally.fixed(Share::Schema, tag);
    } else if !has_tools && prompt.is(Generation::Gpt4o, Api::Responses) {
        tally.fixed(Share::Schema, 1);
    } else if prompt.model.generation == Generation::OSeries {
        tally.widen(
            margins::SECTION_JOINT,
            "no bills are known for this model with an output schema",
        );
    } else if has_tools && prompt.is(Generation::Gpt5, Api::Chat) {
        tally.widen(
            margins::SECTION_JOINT,
            "no bills are known for this model with both tools and a schema",
        );
    }
}

/// What it costs to mark an assistant's message as being in the output format.
pub(super) fn format_tag(prompt: Prompt, tally: &mut Tally) -> u64 {
    match &prompt.request.output {
        Some(OutputFormat::Schema { name, .. }) if prompt.api == Api::Chat => {
            2 + tally.measure(name.as_deref().unwrap_or(UNNAMED)).tokens
        }
        _ => 0,
    }
}
