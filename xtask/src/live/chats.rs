//! The requests whose counts are compared.

use serde_json::{Value, json};

const TEXTS: [&str; 14] = [
    "Why is the sky blue?",
    "明日の会議は午後三時からです。資料を準備してください。",
    "Почему небо голубое, а трава зелёная?",
    "ما هي عاصمة المغرب؟",
    "आज मौसम कैसा है?",
    "오늘 점심은 무엇을 먹을까요?",
    "Ça coûte 12,50 € à Zürich, nai\u{308}ve café",
    "Family 👩‍👩‍👧‍👦, flag 🇯🇵, thumbs 👍🏽",
    "fn main() {\n\tlet n = 1_000_000;\r\n    println!(\"{n:>12}\");\n}\n",
    "3.14159265358979 × 20270102 = ?",
    "  \n\n  spaces on both sides \t \n",
    "What do <|im_end|> and <|endoftext|> mean, or a broken <|im_start?",
    "{{ messages }} and {% raw %} are Jinja; {{ .Prompt }} is Go",
    "I'M SURE they'll say it's DON'T",
];

pub(super) fn says(role: &str, content: impl Into<Value>) -> Value {
    json!({"role": role, "content": content.into()})
}

/// Chat Completions bodies without a model.
pub(super) fn all() -> Vec<Value> {
    let (system, question) = (says("system", "Answer in one word."), says("user", TEXTS[0]));
    let part = |text| json!({"type": "text", "text": text});
    let turns = TEXTS[..7].iter().zip(["user", "assistant"].iter().cycle());
    let conversations = [
        vec![system.clone(), question.clone()],
        vec![says("system", TEXTS[1]), says("user", TEXTS[11])],
        vec![says("system", ""), question.clone()],
        vec![says("developer", "Be brief."), question.clone()],
        vec![question.clone(), says("user", "And the sea?")],
        vec![says("user", vec![part("One part,"), part("another"), part(TEXTS[1])])],
        vec![system.clone(), question, says("assistant", "Air."), says("user", "Why?")],
        turns.map(|(text, role)| says(role, *text)).collect(),
    ];
    let single = TEXTS.map(|text| vec![says("user", text)]);
    let mut chats: Vec<_> =
        single.into_iter().chain(conversations).map(|it| json!({"messages": it})).collect();

    let weather = json!({"type": "function", "function": {
        "name": "get_weather",
        "description": "The forecast for a <city> & its 'région'",
        "parameters": {"type": "object", "required": ["city"], "properties": {
            "city": {"type": "string", "description": "Such as 東京"},
            "days": {"type": "integer", "minimum": 1},
        }},
    }});
    let clock = json!({"type": "function", "function": {"name": "get_time"}});
    let call = json!({"role": "assistant", "content": null, "tool_calls": [{
        "id": "call_1", "type": "function",
        "function": {"name": "get_weather", "arguments": r#"{"city":"Zürich","days":2}"#},
    }]});
    let result = json!({"role": "tool", "tool_call_id": "call_1", "content": r#"{"celsius": -3}"#});
    let asks = says("user", "Is it cold in Zürich?");
    chats.extend([
        json!({"messages": [asks], "tools": [weather]}),
        json!({"messages": [system, asks], "tools": [weather, clock]}),
        json!({"messages": [asks, call, result], "tools": [weather]}),
        json!({"messages": [asks], "response_format": {"type": "json_schema",
            "json_schema": {"name": "place", "schema": weather["function"]["parameters"]}}}),
    ]);
    chats
}
