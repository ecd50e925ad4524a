//! A provider's stream, relayed from a server of this process: once whole, and once in small pieces.

#![no_main]

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{LazyLock, Mutex},
    thread,
    time::Duration,
};

use fastrand::Rng;
use futures_util::StreamExt;
use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use willfit::{Format, Model, Reply, Request, wire};
use willfit_adapter::{Adapter, Auth, Endpoint, Http, RelayBody, RelayEvent, RelayOptions, Route};
use willfit_fuzz::{ENGINE, json, mutate_as_json, rng};

const CHAT: &str = r#"{"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 9}"#;
/// A model for each format that is relayed, and a request in that format.
const PROVIDERS: [(&str, Format, &str); 4] = [
    ("openai/gpt-4o", Format::OpenAiChat, CHAT),
    ("openai/gpt-5", Format::OpenAiResponses, r#"{"input": "Hi"}"#),
    ("anthropic/claude-haiku-4-5", Format::Anthropic, CHAT),
    ("gemini/gemini-2.5-flash", Format::Gemini, r#"{"contents": [{"parts": [{"text": "Hi"}]}]}"#),
];

/// The HTTP answer to the next request.
static ANSWER: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());
static HTTP: LazyLock<Http> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        listener.incoming().flatten().for_each(|it| drop(thread::spawn(move || serve(&it))));
    });
    Http::new(Endpoint::new("acme", &url).unwrap(), Auth::Bearer).unwrap()
});

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let rng = &mut rng(input);
    let (name, format, body) = rng.choice(PROVIDERS).unwrap();
    let is_translated = format != Format::OpenAiChat && rng.bool();
    let (body, own) = if is_translated { (CHAT, Format::OpenAiChat) } else { (body, format) };
    let request = wire::read(body, Some(own), |_| Default::default()).unwrap().with_stream(true);
    let mut options = RelayOptions::default();
    // No timer may decide what is relayed.
    options.hold = Duration::from_secs(3600);
    options.as_array = own == Format::Gemini && rng.bool();
    let sent = if options.as_array { input.to_vec() } else { framed(input, rng) };

    let mut relay = |longest| {
        *ANSWER.lock().unwrap() = chunked(&sent, longest, rng);
        let model = ENGINE.model(name).unwrap();
        RUNTIME.block_on(relayed(Provider(format), &model, &request, &options))
    };
    let (whole, pieces) = (relay(sent.len().max(1)), relay(24));
    let reply = |it: &Relayed| it.reply.as_ref().map(|it| (it.text.clone(), it.usage));
    assert_eq!(reply(&whole), reply(&pieces), "{format}");
    if whole.reply.is_none() {
        return;
    }
    if is_translated {
        return assert_translates(&pieces);
    }
    // The only edits are of a finish reason, and of the usage in Chat Completions.
    let (text, out) = (String::from_utf8_lossy(&sent), String::from_utf8_lossy(&pieces.bytes));
    let may_edit = format == Format::OpenAiChat
        || whole.reply.as_ref().is_some_and(|it| !it.cut_off_calls.is_empty())
        || ["tool_use", "function_call"].iter().any(|it| text.contains(it));
    assert!(may_edit || pieces.bytes == sent, "{format}: {out}");
    assert_eq!(events(&whole.bytes), events(&pieces.bytes), "{format}");
});

/// The fields of each event. One that is left out may leave the end of a torn CRLF, which is only
/// another blank line.
fn events(bytes: &[u8]) -> Vec<Vec<String>> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let is_field = |line: &&str| !line.trim().is_empty() && !line.starts_with(':');
    let fields = |event: &str| Vec::from_iter(event.lines().filter(is_field).map(String::from));
    text.split("\n\n").map(fields).filter(|fields| !fields.is_empty()).collect()
}

/// The caller's SDK reads a translation as the reply that the provider gave.
fn assert_translates(relayed: &Relayed) {
    let mut decoder = wire::StreamDecoder::new(Format::OpenAiChat);
    let text = str::from_utf8(&relayed.bytes).expect("a translation is text");
    for data in text.lines().filter_map(|line| line.strip_prefix("data: ")) {
        decoder.push(data).expect("a translated event");
    }
    let (read, given) =
        (decoder.finish().expect("a whole stream"), relayed.reply.as_ref().unwrap());
    assert!(given.finish.is_complete() || !read.finish.is_complete(), "{text}");
}

/// The items of a JSON array as server-sent events. Any other input is the answer itself.
fn framed(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    if serde_json::from_slice::<Vec<Value>>(input).is_err() {
        return input.to_vec();
    }
    let end = rng.choice(["\n", "\r\n", "\r"]).unwrap();
    let event = |data: String| {
        let first = rng.choice(["", "", "event: e\n", ": ping\n", ": ping\n\n", "\n"]).unwrap();
        format!("{first}data: {data}\n\n").replace('\n', end)
    };
    json::lines(input).into_iter().map(event).collect::<String>().into()
}

/// The client hands on each chunk of the transfer encoding by itself, so the pieces replay.
fn chunked(mut body: &[u8], longest: usize, rng: &mut Rng) -> Vec<u8> {
    let mut answer = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n".to_vec();
    while !body.is_empty() {
        let length = if longest >= body.len() { body.len() } else { rng.usize(1..=longest) };
        let piece = body.split_off(..length).unwrap();
        answer.extend([format!("{length:x}\r\n").as_bytes(), piece, b"\r\n"].concat());
    }
    [&answer, &b"0\r\n\r\n"[..]].concat()
}

fn serve(mut connection: &TcpStream) -> io::Result<()> {
    let (mut reader, mut length) = (BufReader::new(connection), 0);
    loop {
        let mut line = String::new();
        if reader.read_line(&mut line)? == 0 {
            return Ok(());
        } else if let Some(stated) = line.strip_prefix("content-length:") {
            length = stated.trim().parse().unwrap();
        } else if line == "\r\n" {
            reader.read_exact(&mut vec![0; length])?;
            connection.write_all(&ANSWER.lock().unwrap())?;
        }
    }
}

#[derive(Debug)]
struct Provider(Format);

impl Adapter for Provider {
    fn http(&self) -> &Http {
        &HTTP
    }

    fn route(&self, model: &Model, _: &Request, _: bool) -> Option<Route> {
        Some(Route::new(HTTP.url(&[]), self.0, model.host))
    }
}

#[derive(Default)]
struct Relayed {
    bytes: Vec<u8>,
    reply: Option<Box<Reply>>,
}

async fn relayed(
    by: Provider,
    model: &Model,
    request: &Request,
    options: &RelayOptions,
) -> Relayed {
    let (mut relayed, mut outcomes) = (Relayed::default(), 0);
    let Ok(relay) = by.relay(model, request, options).await else { return relayed };
    let RelayBody::Stream(mut events) = relay.body else { panic!("a stream was asked for") };
    while let Some(event) = events.next().await {
        outcomes += usize::from(!matches!(event, Ok(RelayEvent::Bytes(_))));
        match event {
            Ok(RelayEvent::Bytes(bytes)) => relayed.bytes.extend(bytes),
            Ok(RelayEvent::Reply(reply)) => relayed.reply = Some(reply),
            _ => {}
        }
    }
    assert_eq!(outcomes, 1, "a stream has one reply or one failure");
    relayed
}
