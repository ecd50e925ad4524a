use std::{mem, num::NonZeroUsize};

use async_stream::try_stream;
use bytes::Bytes;
use futures_util::stream::BoxStream;
use sse_core::{SseDecoder, SseEvent};
use willfit_core::{Error, Format, Result, StreamEvent};
use willfit_wire::{ReplyError, StreamDecoder, read_reply};

use crate::{Http, Route, answer::Answer, http::MAX_REPLY_BYTES};

/// A streamed reply. Its last item is [`StreamEvent::Done`] or an error.
pub type ReplyStream = BoxStream<'static, Result<StreamEvent>>;

pub(crate) async fn open(http: &Http, route: Route, body: String) -> Result<ReplyStream> {
    let (http, format, patience) = (http.clone(), route.format, http.endpoint().timeouts.reply);
    let answer = http.within(patience, http.open(route.url, Some(body))).await?;
    let mut frames = Frames::new(answer, format);
    let mut decoder = StreamDecoder::new(format);
    Ok(Box::pin(try_stream! {
        while !decoder.is_done() {
            // Comments that keep the connection alive do not put the time-out off.
            let Some(data) = http.within(patience, frames.next()).await? else { break };
            for event in decoder.push(&data).map_err(|error| frames.unreadable(&data, error))? {
                yield event;
            }
        }
        let reply = match &frames.unframed {
            // A server that cannot stream, or that fails at once, sends one plain body.
            Some(body) if !body.trim_ascii_start().starts_with(b":") => {
                let reply = read_reply(format, body);
                let reply = reply.map_err(|error| frames.answer.unreadable(body, error))?;
                yield StreamEvent::Text(reply.text.clone());
                reply
            }
            _ => decoder.finish().map_err(|error| frames.answer.failure(error))?,
        };
        yield StreamEvent::Done(Box::new(reply));
    }))
}

/// Cuts an answer into the data of its events.
struct Frames {
    answer: Answer,
    framing: Framing,
    unread: Bytes,
    /// All that has come, until it turns out to hold an event.
    unframed: Option<Vec<u8>>,
    has_ended: bool,
}

enum Framing {
    Events(SseDecoder),
    /// One JSON object on each line. This holds the line so far.
    Lines(Vec<u8>),
}

impl Frames {
    fn new(answer: Answer, format: Format) -> Self {
        let framing = match format {
            Format::Ollama => Framing::Lines(Vec::new()),
            // The limit on the whole answer bounds each event too.
            _ => Framing::Events(SseDecoder::with_limit(NonZeroUsize::MAX)),
        };
        Self { answer, framing, unread: Bytes::new(), unframed: Some(Vec::new()), has_ended: false }
    }

    async fn next(&mut self) -> Result<Option<String>> {
        loop {
            if let Some(data) = self.framing.next(&mut self.unread) {
                self.unframed = None;
                return Ok(Some(data));
            }
            if self.has_ended {
                return Ok(None);
            }
            let chunk = self.answer.chunk(MAX_REPLY_BYTES).await?;
            if let (Some(unframed), Some(chunk)) = (&mut self.unframed, &chunk) {
                unframed.extend_from_slice(chunk);
            }
            self.has_ended = chunk.is_none();
            // Some servers leave the last event unclosed.
            self.unread = chunk.unwrap_or(Bytes::from_static(b"\n\n"));
        }
    }

    /// An event that the end of the answer tore is no sign of a bad server.
    fn unreadable(&self, data: &str, error: ReplyError) -> Error {
        match self.has_ended {
            true => self.answer.unreadable(data.trim_end().as_bytes(), error),
            false => self.answer.failure(error),
        }
    }
}

impl Framing {
    /// The next event's data, or `None` once `bytes` is used up.
    fn next(&mut self, bytes: &mut Bytes) -> Option<String> {
        match self {
            Self::Events(decoder) => loop {
                if let Ok(SseEvent::Message(message)) = decoder.next(bytes)? {
                    return Some(message.data);
                }
            },
            Self::Lines(line) => {
                let end = memchr::memchr(b'\n', bytes);
                line.extend_from_slice(&bytes.split_to(end.map_or(bytes.len(), |end| end + 1)));
                end.map(|_| String::from_utf8_lossy(&mem::take(line)).into_owned())
            }
        }
    }
}
