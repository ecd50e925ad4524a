//! Checks an async-openai request as it is. Any type that serialises to a request body will do.
//!
//! cargo run --example sdk_request

use std::error::Error;

use async_openai::types::chat::{
    ChatCompletionRequestUserMessage, CreateChatCompletionRequestArgs,
};
use willfit::{Check, Engine, Route};

fn check() -> Result<Check, Box<dyn Error>> {
    let body = CreateChatCompletionRequestArgs::default()
        .model("gpt-5.4")
        .max_completion_tokens(500u32)
        .messages([ChatCompletionRequestUserMessage::from("Why is the sky blue?").into()])
        .build()?;
    let engine = Engine::new();
    Ok(engine.check(&engine.read_value(&body, Route::default())?, Route::default())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let check = check()?;
    println!("{} tokens on {}: {}", check.count.tokens, check.model, check.verdict);
    Ok(())
}

#[test]
fn the_sdk_s_model_text_and_cap_are_all_seen() {
    let check = check().unwrap();
    // Six tokens of text, four for the message and two for the reply.
    assert_eq!((check.count.tokens, check.reserved_output), (12, 500));
}
