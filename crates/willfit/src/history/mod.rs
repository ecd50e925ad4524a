//! The earlier calls of an application, from which its next requests are counted.

mod past_call;

use std::{fmt, io::Read, sync::Arc};

use willfit_core::{Error, Request, Result, Usage};
use willfit_count::Bills;
use willfit_selection::CacheLog;
use willfit_wire::Receipt;

pub use self::past_call::PastCall;
use crate::{
    Engine, Route,
    calibration::{Revised, Watch},
    entries::Entries,
    line::Line,
    recall::Recall,
    text::decoded,
};

/// Earlier calls and their bills. Its [`engine`](Self::engine) counts on from them, so that a
/// conversation's next count is uncertain only in its newest turn, and predicts the prompt cache.
///
/// The calls may be of many conversations and models, but must have one owner: a bill counts for
/// every request that extends its prompt. It keeps figures and keyed digests, never text, and forgets
/// the oldest calls in the end. Clones share their calls.
///
/// ```
/// use serde_json::json;
/// use willfit::{Engine, History, PastCall, Route};
///
/// let history = History::new(&Engine::new());
/// let engine = history.engine();
/// let first = engine.read_value(&json!({"model": "gpt-4.1", "input": "Hi"}), Route::default())?;
/// let response = json!({"id": "resp_1", "usage": {"input_tokens": 8, "output_tokens": 500}});
/// history.add(PastCall::new(engine, first, Route::default(), &response)?)?;
///
/// let next = json!({"model": "gpt-4.1", "previous_response_id": "resp_1", "input": "Go on."});
/// let count = engine.count(&engine.read_value(&next, Route::default())?, Route::default())?;
/// assert!(count.tokens > 508 && count.high.is_some());
/// # Ok::<(), willfit::Error>(())
/// ```
#[derive(Clone)]
pub struct History {
    engine: Engine,
    recall: Arc<Recall>,
    watch: Arc<Watch>,
}

impl History {
    /// A history with no calls, for the models and the counter of `engine`.
    pub fn new(engine: &Engine) -> Self {
        Self::with_cache(engine, Some(CacheLog::new()))
    }

    fn with_cache(engine: &Engine, cache: Option<CacheLog>) -> Self {
        let watch = Arc::new(Watch::new(engine.by_rules()));
        let counter = Arc::new(Revised::new(engine.by_rules(), watch.clone()));
        let recall = Arc::new(Recall::new(counter, Bills::new(), cache));
        Self { engine: engine.recalling(Arc::clone(&recall)), recall, watch }
    }

    /// The engine that knows these calls, and those that are added later.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Adds a call. Calls must be added in the order in which they were made.
    pub fn add(&self, call: PastCall) -> Result<()> {
        if let Some((cache, time)) = self.recall.cache.as_ref().zip(call.time) {
            cache.advance(time.timestamp());
        }
        let Some(billed) = call.billed else { return Ok(()) };
        self.watch.see(&billed.request, &billed.model, billed.receipt.usage.input)?;
        let open = self.recall.open(&billed.request, &billed.model)?;
        self.recall.settle(&open, &billed.model, &billed.receipt, billed.reply.as_ref());
        Ok(())
    }

    /// Adds the calls of a log, in any form that the command line reads. `defaults` serve the lines
    /// that name no model or format.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidRequest`], with the number of the first line that cannot be read. All the
    /// other lines are added even so.
    pub fn read(&self, log: &str, defaults: impl Into<Route>) -> Result<()> {
        self.read_from(log.as_bytes(), defaults)
    }

    /// As [`read`](Self::read), from a file or a pipe. JSON Lines are read in constant memory.
    pub fn read_from(&self, log: impl Read, defaults: impl Into<Route>) -> Result<()> {
        let defaults = defaults.into();
        let (mut entries, mut outcome) = (Entries::new(decoded(log), 1), Ok(()));
        loop {
            let (chunk, text) = entries.next_chunk()?;
            if chunk.is_empty() {
                return outcome;
            }
            for entry in chunk {
                let line = Line::with_request(&text[entry.span], &self.engine);
                let call = line.and_then(|it| PastCall::logged(&self.engine, it.into(), &defaults));
                let at_line = |error| Error::invalid(format_args!("line {}", entry.line), error);
                outcome = outcome.and(call.and_then(|call| self.add(call)).map_err(at_line));
            }
        }
    }
}

impl Engine {
    /// This engine, knowing that `earlier` was billed `input_tokens` (cached ones included). In a
    /// request that extends it, only the new turns are then uncertain. A [`History`] takes many
    /// calls, with all that their replies report.
    ///
    /// ```
    /// # use willfit::{Engine, Request};
    /// let first = Request::builder().user("Hello");
    /// let second = first.clone().assistant("Hi.").user("Go on.").build();
    /// let engine = Engine::new().after(first.build(), "gpt-5.4", 500)?;
    /// assert!(engine.count(&second, "gpt-5.4")?.tokens > 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn after(
        &self,
        earlier: Request,
        route: impl Into<Route>,
        input_tokens: u64,
    ) -> Result<Self> {
        // One bill says nothing of the cache.
        let history = History::with_cache(self, None);
        let receipt = Receipt::new(Usage::default().with_input(input_tokens));
        history.add(PastCall::with_receipt(self, earlier, &route.into(), receipt, None)?)?;
        Ok(history.engine)
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History").field("cache", &self.recall.cache).finish_non_exhaustive()
    }
}
