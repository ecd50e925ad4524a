//! Requests made of the real texts.

use std::{fs, path::Path};

use anyhow::Result;
use serde_json::{Value, json};
use walkdir::WalkDir;

/// Hands out prose, code and JSON, never the same stretch twice until a text runs out.
pub(crate) struct Corpus {
    texts: [(String, usize); 3],
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Prose,
    Code,
    Json,
}

impl Corpus {
    pub(crate) fn read(data: &Path) -> Result<Self> {
        let text = |name| fs::read_to_string(data.join(format!("{name}.txt"))).map(|it| (it, 0));
        Ok(Self { texts: [text("prose")?, text("code")?, text("JSON")?] })
    }

    /// The manual, the code and the JSON of Django's repository.
    pub(crate) fn of_repository(folder: &Path) -> Result<Self> {
        let text = |below, extension: &str| {
            let mut text = String::new();
            for entry in WalkDir::new(folder.join(below)).sort_by_file_name() {
                let path = entry?.into_path();
                if path.is_file() && path.extension().is_some_and(|it| it == extension) {
                    text += &String::from_utf8_lossy(&fs::read(path)?);
                }
            }
            anyhow::Ok((text, 0))
        };
        Ok(Self { texts: [text("docs", "txt")?, text("django", "py")?, text("tests", "json")?] })
    }

    pub(crate) fn take(&mut self, kind: Kind, bytes: usize) -> &str {
        let (text, at) = &mut self.texts[kind as usize];
        let start = if *at + bytes > text.len() { text.floor_char_boundary(*at % 97) } else { *at };
        *at = text.floor_char_boundary(start + bytes);
        &text[start..*at]
    }

    /// A body with `tools` tools and `turns` turns, each with a call whose result has `bytes`.
    pub(crate) fn agent(&mut self, tools: usize, turns: usize, bytes: usize) -> Value {
        let tools: Vec<_> = (0..tools).map(|number| self.tool(number)).collect();
        let mut messages = vec![json!({"role": "system", "content": self.take(Kind::Prose, 3000)})];
        for turn in 0..turns {
            let id = format!("call_{turn}");
            let arguments = json!({"query": self.take(Kind::Prose, 60), "limit": turn}).to_string();
            let call = json!({"id": id, "type": "function", "function": {"name": "tool_0", "arguments": arguments}});
            let result = [Kind::Code, Kind::Json, Kind::Prose][turn % 3];
            messages.extend([
                json!({"role": "user", "content": self.take(Kind::Prose, 200)}),
                json!({"role": "assistant", "content": self.take(Kind::Prose, 400), "tool_calls": [call]}),
                json!({"role": "tool", "tool_call_id": id, "content": self.take(result, bytes)}),
            ]);
        }
        json!({"model": "gpt-5.4", "max_tokens": 1000, "tools": tools, "messages": messages})
    }

    /// The bodies of a 60-turn conversation that grows to 500 KB.
    pub(crate) fn agent_turns(&mut self) -> Vec<String> {
        let mut body = self.agent(10, 60, 6900);
        let messages = body["messages"].take();
        let messages = messages.as_array().map_or(&[][..], Vec::as_slice);
        let after = |turn: usize| {
            body["messages"] = json!(messages[..1 + 3 * turn]);
            body.to_string()
        };
        (1..=60).map(after).collect()
    }

    /// Bodies of 64 KB that share their tools and system text, and have one turn of their own each.
    pub(crate) fn agent_batch(&mut self, requests: usize) -> impl Iterator<Item = Value> {
        let tools: Value = (0..76).map(|number| self.tool(number)).collect();
        let system = json!(self.take(Kind::Prose, 14_000));
        (0..requests).map(move |number| {
            let mut body = self.agent(0, 1, 600);
            (body["tools"], body["messages"][0]["content"]) = (tools.clone(), system.clone());
            // The corpus comes round again, and no turn may.
            for at in 1..4 {
                let text = &mut body["messages"][at]["content"];
                *text = json!(format!("{number} {}", text.as_str().unwrap_or_default()));
            }
            body
        })
    }

    /// A body of `turns` questions and answers of `bytes` each, and a last question.
    pub(crate) fn chat(&mut self, turns: usize, bytes: usize) -> Value {
        let message = |at: usize| json!({"role": (["user", "assistant"][at % 2]), "content": self.take(Kind::Prose, bytes)});
        json!({"model": "gpt-5.4", "messages": (0..=2 * turns).map(message).collect::<Vec<_>>()})
    }

    fn tool(&mut self, number: usize) -> Value {
        let query = json!({"type": "string", "description": self.take(Kind::Prose, 100)});
        let properties = json!({"query": query, "limit": {"type": "integer"}});
        json!({"type": "function", "function": {
            "name": format!("tool_{number}"),
            "description": self.take(Kind::Prose, 300),
            "parameters": {"type": "object", "properties": properties, "required": ["query"]},
        }})
    }
}
