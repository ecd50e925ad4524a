use serde_json::Value;

use crate::{
    json::JsonMap,
    reply::{Assembler, Events},
};

/// The last event holds the whole response.
#[derive(Default)]
pub(super) struct Stream(Option<Value>);

impl Assembler for Stream {
    fn push(&mut self, mut event: JsonMap, events: &mut Events) {
        match event.get("type").and_then(Value::as_str).unwrap_or_default() {
            "response.output_text.delta" | "response.refusal.delta" => {
                events.text(event.get("delta"))
            }
            "response.reasoning_text.delta" | "response.reasoning_summary_text.delta" => {
                events.thought(event.get("delta"));
            }
            "response.completed" | "response.incomplete" => self.0 = event.swap_remove("response"),
            _ => {}
        }
    }

    fn is_done(&self) -> bool {
        self.0.is_some()
    }

    fn into_reply(self: Box<Self>) -> Option<Value> {
        self.0
    }
}
