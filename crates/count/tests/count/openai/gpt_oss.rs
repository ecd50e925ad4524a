use serde_json::json;
use willfit_core::Grade;

use super::{chat, tokens, user};

const MODEL: &str = "openrouter/openai/gpt-oss-20b";
const SYSTEM: &str = "|system|You are ChatGPT, a large language model trained by OpenAI.\n\
    Knowledge cutoff: 2024-06\nCurrent date: 2027-01-02\n\nReasoning: medium\n\n\
    # Valid channels: analysis, commentary, final. Channel must be included for every message.";

/// The tokens of a transcript in which `|` stands for each special token.
fn harmony(transcript: &str) -> u64 {
    transcript.split('|').map(|text| tokens(text) + 1).sum::<u64>() - 1
}

#[test]
fn a_conversation_is_counted_in_the_harmony_format_without_earlier_reasoning() {
    let reply = json!({"role": "assistant", "content": "yes", "reasoning": "Let me think."});
    let count = chat(MODEL, json!({"messages": [user("hi"), reply, user("no")]}));
    let turns = "||user|hi||assistant|final|yes||user|no||assistant";
    assert_eq!((count.grade, count.tokens), (Grade::Estimated, harmony(&[SYSTEM, turns].concat())));
}

#[test]
fn tools_and_calls_are_counted_in_the_harmony_format() {
    let parameters =
        json!({"type": "object", "properties": {"n": {"type": "integer", "default": 1}}});
    let count = chat(
        MODEL,
        json!({
            "tools": [{"type": "function", "function": {"name": "add", "description": "Adds.", "parameters": parameters}}],
            "messages": [
                user("hi"),
                {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "add", "arguments": "{}"}}]},
                {"role": "tool", "tool_call_id": "a", "content": "2"},
            ],
        }),
    );
    let rest = "\nCalls to these tools must go to the commentary channel: 'functions'.\
        ||developer|# Tools\n\n## functions\n\nnamespace functions {\n\n// Adds.\n\
        type add = (_: {\nn?: number, // default: 1\n}) => any;\n\n} // namespace functions\
        ||user|hi||assistant to=functions.add|commentary json|{}\
        ||functions.add to=assistant|commentary|2||assistant";
    assert_eq!(count.tokens, harmony(&[SYSTEM, rest].concat()));
}
