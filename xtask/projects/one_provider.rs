//! Calls a stand-in on loopback through one provider's crate.

use std::{
    error::Error,
    io::{self, Read, Write},
    net::TcpListener,
    thread,
};

use willfit_adapter::{Adapter, Endpoint};
use willfit_anthropic::Anthropic;
use willfit_core::{Model, ModelId, Request};

const REPLY: &str = r#"{"role": "assistant", "stop_reason": "end_turn",
    "content": [{"type": "text", "text": "Hello there"}]}"#;

fn main() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let endpoint = Endpoint::new("anthropic", &format!("http://{}", listener.local_addr()?))?;
    thread::spawn(move || answer(&listener));

    let provider = Anthropic::new(endpoint)?;
    let model = Model::new(ModelId::new("anthropic", "m"));
    let request = Request::builder().user("Hello").max_tokens(100).build();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    println!("{}", runtime.block_on(provider.send(&model, &request))?.text);
    Ok(())
}

fn answer(listener: &TcpListener) -> io::Result<u64> {
    let (mut stream, _) = listener.accept()?;
    stream.read_exact(&mut [0; 4])?;
    write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{REPLY}", REPLY.len())?;
    // To close with the request unread would reset the connection.
    io::copy(&mut stream, &mut io::sink())
}
