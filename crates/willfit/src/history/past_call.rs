use std::{fmt, sync::Arc};

use chrono::{DateTime, Utc};
use serde_json::Value;
use willfit_core::{Message, Model, Request, Result};
use willfit_wire::{Receipt, read_receipt, read_reply, reply_format};

use crate::{Engine, LoggedCall, Route};

/// A call that has ended, to add to a [`History`](crate::History). Calls can be read on many
/// threads, and then added in order.
#[derive(Default)]
pub struct PastCall {
    pub(super) time: Option<DateTime<Utc>>,
    pub(super) billed: Option<Billed>,
}

pub(super) struct Billed {
    pub(super) request: Request,
    pub(super) model: Arc<Model>,
    pub(super) receipt: Receipt,
    pub(super) reply: Option<Message>,
}

impl PastCall {
    /// `request` with the provider's own `response`, of which only the usage is needed. A response
    /// with no usage is that of a call that failed.
    pub fn new(
        engine: &Engine,
        request: Request,
        route: impl Into<Route>,
        response: &Value,
    ) -> Result<Self> {
        match read_receipt(request.format(), response) {
            Some(receipt) => {
                Self::with_receipt(engine, request, &route.into(), receipt, Some(response))
            }
            None => Ok(Self::default()),
        }
    }

    /// A line of a log. The line wins over `defaults`, because a log may hold other models' calls.
    pub fn logged(engine: &Engine, call: LoggedCall<'_>, defaults: &Route) -> Result<Self> {
        let (time, response) = (call.time()?, call.response()?);
        let Some(receipt) = call.receipt_in(response.as_ref())?.filter(|_| call.has_request())
        else {
            return Ok(Self { time, billed: None });
        };
        let model = call.model()?;
        let mut overrides = Route::default();
        let has_provider = |name: &String| {
            let first = model.as_deref().and_then(|it| it.split_once('/'));
            first.is_some_and(|it| it.0.eq_ignore_ascii_case(name))
        };
        overrides.provider = defaults.provider.clone().filter(|name| !has_provider(name));
        overrides.format = call.format()?.or(defaults.format);
        overrides.betas = call.betas()?.or_else(|| defaults.betas.clone());
        let (request, mut route) = call.into_request(engine, &overrides)?;
        if route.model.is_none() && request.model.is_none() {
            (route.model, route.profile) = (defaults.model.clone(), defaults.profile.clone());
        }
        Ok(Self {
            time,
            ..Self::with_receipt(engine, request, &route, receipt, response.as_ref())?
        })
    }

    /// This call, made at `time`. Without a time, it follows the call before at once.
    #[must_use]
    pub fn at(self, time: DateTime<Utc>) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Whether the call has both a request and a bill, without which it tells only the time.
    pub fn is_billed(&self) -> bool {
        self.billed.is_some()
    }

    pub(super) fn with_receipt(
        engine: &Engine,
        mut request: Request,
        route: &Route,
        receipt: Receipt,
        response: Option<&Value>,
    ) -> Result<Self> {
        route.apply(&mut request);
        let model = engine.model_for(&request, route)?;
        let whole = |it: &Value| read_reply(reply_format(it)?, it.to_string().as_bytes()).ok();
        let reply = response.and_then(whole).map(|it| it.message);
        Ok(Self { time: None, billed: Some(Billed { request, model, receipt, reply }) })
    }
}

impl fmt::Debug for PastCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.billed.as_ref().map(|it| &it.model.id);
        f.debug_struct("PastCall").field("model", &model).field("time", &self.time).finish()
    }
}
