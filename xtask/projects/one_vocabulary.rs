//! Only the vocabulary that was asked for counts exactly.

use willfit::{Engine, Request};

fn main() -> willfit::Result<()> {
    let (engine, request) = (Engine::new(), Request::builder().user("Hello").build());
    for model in ["gpt-4o", "gpt-4", "claude-sonnet-5"] {
        println!("{model}: {}", engine.count(&request, model)?.grade);
    }
    Ok(())
}
