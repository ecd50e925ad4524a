//! Lets a model read a long report page by page. Before each call the oldest pages are trimmed
//! away, so the loop never overflows the window.
//!
//! cargo run --example tool_loop --features client -- claude-sonnet-5

use std::env;

use serde_json::json;
use willfit::{Client, Error, Message, Request, Result, Tool, ToolCall, TrimOptions};

const MAX_TURNS: usize = 20;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let model = env::args().nth(1).ok_or_else(|| Error::config("usage: tool_loop MODEL"))?;
    let client = Client::of_user()?;
    let schema = json!({"type": "object", "properties": {"page": {"type": "integer"}}});
    let mut request = Request::builder()
        .user("Read the report from page 1 on, until you find the winner. Who is it?")
        .tool(Tool::function("read_page", "Gives one page of the report", schema))
        .max_tokens(500)
        .build();
    // Each cut goes well below the limit, so the provider's prompt cache lasts for some turns.
    let budget = TrimOptions { to: Some(4000), down_to: Some(2500), ..TrimOptions::default() };

    for _ in 0..MAX_TURNS {
        request = client.engine().trim(&request, &*model, &budget)?.request;
        let reply = client.request(request.clone()).model(&model).generate().await?.output;
        // A call that was cut off is not among these, so it is never run.
        if reply.tool_calls.is_empty() {
            println!("{}", reply.text);
            return Ok(());
        }
        request.messages.push(reply.message);
        let results = reply.tool_calls.iter().map(|it| Message::tool_result(it, read_page(it)));
        request.messages.extend(results);
    }
    Err(Error::config("the model did not come to an end"))
}

fn read_page(call: &ToolCall) -> String {
    match call.arguments.to_json().and_then(|arguments| arguments["page"].as_u64()) {
        Some(page @ 1..8) => format!("Page {page} of 8. {}", "The jury met again. ".repeat(150)),
        Some(8) => "Page 8 of 8. The winner is the blue team.".to_owned(),
        _ => "The pages are 1 to 8.".to_owned(),
    }
}
