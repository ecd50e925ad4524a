//! Splits a text into chunks of at most 20 of an embedding model's tokens.
//!
//! cargo run --example split_text --features text-splitter

use text_splitter::{ChunkConfig, TextSplitter};
use willfit::{Engine, Result};

const MODEL: &str = "text-embedding-3-small";
const TEXT: &str = "Feed the starter the night before. In the morning, mix it with flour and \
                    water, and let the dough rest for an hour. Add the salt. Fold it four times, \
                    half an hour apart, and leave it until it has grown by half.";

fn chunks(engine: &Engine) -> Result<Vec<&'static str>> {
    let splitter = TextSplitter::new(ChunkConfig::new(20).with_sizer(engine.sizer(MODEL)?));
    Ok(splitter.chunks(TEXT).collect())
}

fn main() -> Result<()> {
    let engine = Engine::new();
    for chunk in chunks(&engine)? {
        println!("{:2} {chunk}", engine.count_text(chunk, MODEL)?.tokens);
    }
    Ok(())
}

#[test]
fn no_chunk_is_over_the_capacity_and_nothing_is_lost() {
    let engine = Engine::new();
    let chunks = chunks(&engine).unwrap();
    assert!(chunks.iter().all(|chunk| engine.count_text(chunk, MODEL).unwrap().tokens <= 20));
    assert_eq!(chunks.concat().replace(' ', ""), TEXT.replace(' ', ""));
}
