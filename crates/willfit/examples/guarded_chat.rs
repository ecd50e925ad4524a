//! Asks a model about some files, unless they do not fit it.
//!
//! cargo run --example guarded_chat --features client -- claude-sonnet-5 "Sum this up" notes.md

use std::env;

use willfit::{Client, Error, Result};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [model, prompt, files @ ..] = args.as_slice() else {
        return Err(Error::config("usage: guarded_chat MODEL PROMPT [FILE]..."));
    };
    let call = Client::of_user()?.prompt(prompt).system("Be brief.").max_tokens(500).model(model);

    match files.iter().fold(call, |call, file| call.file(file)).generate().await {
        Ok(answer) => {
            println!("{}", answer.text);
            if answer.finish.is_cut_off() {
                eprintln!("The reply was cut off.");
            }
            if let Some(cost) = answer.cost {
                eprintln!("It cost ${cost}.");
            }
        }
        Err(Error::TokenLimitReached(over)) => eprintln!("Too long: {over}"),
        Err(other) => return Err(other),
    }
    Ok(())
}
