//! What a handler is given.

use std::sync::{Arc, LazyLock};

use axum::{
    body::Body,
    extract::Request,
    http::{HeaderValue, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use willfit::{
    Client, Content, Error, Format, Route,
    adapter::{RelayOptions, with_memory_limit},
    interface::write_json,
};

use crate::{
    attempt,
    background::Background,
    body,
    decoded::Decoded,
    http_error::{ErrorShape, HttpError},
    memory::{ALLOWANCE, Lease},
    metrics::Metrics,
    pool::Lane,
    query::Query,
    records::Records,
    service::Service,
    wording::WORDING,
};

pub(super) type HandlerResult = Result<Response, HttpError>;

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json");

/// A request that was let in. Of its headers only those for features are kept, so a caller's
/// credentials can go no further.
pub(super) struct Call {
    pub(super) service: Arc<Service>,
    pub(super) query: Query,
    pub(super) lease: Arc<Lease>,
    /// The route's own path, with `{model}` in place of a name.
    pub(super) path: &'static str,
    pub(super) shape: ErrorShape,
    /// What stands for `{model}` in the path.
    pub(super) model: String,
    pub(super) options: RelayOptions,
    body: Body,
}

/// A call whose body has come, on a counting thread.
#[derive(Clone)]
pub(super) struct Work {
    service: Arc<Service>,
    pub(super) client: Arc<Client>,
    lease: Arc<Lease>,
}

impl Call {
    pub(super) fn new(
        service: &Arc<Service>,
        request: Request,
        (path, shape): (&'static str, ErrorShape),
        model: String,
    ) -> Self {
        let query = Query::parse(request.uri().query(), request.headers());
        let options = RelayOptions::default().with_headers(request.headers());
        let (service, body) = (Arc::clone(service), request.into_body());
        Self { lease: service.budget.lease(), service, query, path, shape, model, options, body }
    }

    /// The route of a call to Gemini's API, whose path names the model.
    pub(super) fn gemini_route(&mut self) -> willfit::Result<Route> {
        let mut route = self.query.for_sdk(Format::Gemini)?;
        // The gate has checked it.
        self.query.one("key", str::parse::<String>)?;
        route.model.get_or_insert_with(|| self.model.clone());
        Ok(route)
    }

    /// Receives the body, and runs `work` on its text in the pool. Work that turns out to be
    /// heavy is begun again in the slow lane, so it must change nothing before its counts are done.
    pub(super) async fn with_body<T: Send + 'static>(
        self,
        work: impl FnOnce(Work, String) -> Result<T, HttpError> + Clone + Send + 'static,
    ) -> Result<T, HttpError> {
        self.with_decoded(work).await
    }

    /// As [`with_body`](Self::with_body), for a body that may also be a PDF, an image or the like.
    pub(super) async fn with_content(
        self,
        work: impl FnOnce(Work, Content) -> HandlerResult + Clone + Send + 'static,
    ) -> HandlerResult {
        self.with_decoded(work).await
    }

    /// As [`with_body`](Self::with_body), for a body of any sort.
    pub(super) async fn with_decoded<B: Decoded, T: Send + 'static>(
        self,
        work: impl FnOnce(Work, B) -> Result<T, HttpError> + Clone + Send + 'static,
    ) -> Result<T, HttpError> {
        self.query.finish()?;
        let bytes = body::receive(self.body, Arc::clone(&self.service), Arc::clone(&self.lease));
        let bytes = self.service.background.handle.once_heavy(&self.lease, bytes).await?;
        let context = Work::new(&self.service, &self.lease);
        attempt::run(&self.service, &self.lease, bytes, |body| work(context, body)).await
    }

    /// Runs `work`, which has no input, in a `lane` of the pool.
    pub(super) async fn without_body(
        self,
        lane: Lane,
        work: impl FnOnce(Work) -> HandlerResult + Send + 'static,
    ) -> HandlerResult {
        self.query.finish()?;
        let context = Work::new(&self.service, &self.lease);
        self.service.pool.run(lane, async { Ok(()) }, || work(context)).await
    }
}

impl Work {
    fn new(service: &Arc<Service>, lease: &Arc<Lease>) -> Self {
        Self { service: Arc::clone(service), client: service.client(), lease: Arc::clone(lease) }
    }

    pub(super) fn records(&self) -> &Records {
        &self.service.records
    }

    pub(super) fn metrics(&self) -> &Metrics {
        // Work that was stopped will be done again, and must be counted once.
        static DISCARDED: LazyLock<Metrics> = LazyLock::new(Metrics::new);
        if attempt::is_stopped() { &DISCARDED } else { &self.service.metrics }
    }

    pub(super) fn background(&self) -> Background {
        self.service.background.handle.clone()
    }

    /// Has the call sent in the background, though it was quick to count.
    pub(super) fn mark_slow(&self) {
        self.lease.mark_slow();
    }

    /// Awaits a call to a provider, whose answer is paid for from the memory budget. The call moves
    /// to the background as soon as its request or its answer is heavy.
    pub(super) async fn drive<T: Send + 'static>(
        &self,
        call: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let call = with_memory_limit(Arc::clone(&self.lease) as _, call);
        self.service.background.handle.once_heavy(&self.lease, call).await
    }

    /// Answers with `value` as JSON.
    pub(super) fn answer(self, value: &impl Serialize) -> HandlerResult {
        let mut json = Vec::with_capacity(1024);
        write_json(&mut json, value, WORDING).map_err(Error::config)?;
        json.shrink_to(ALLOWANCE);
        self.lease.cover_answer(json.len())?;
        Ok(([(CONTENT_TYPE, JSON)], json).into_response())
    }
}
