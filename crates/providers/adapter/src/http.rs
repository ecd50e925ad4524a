use std::{
    borrow::Cow,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::{FutureExt, future::BoxFuture};
use reqwest::{
    Client,
    header::{CONTENT_TYPE, HeaderMap},
};
use serde_json::Value;
use tokio::time::{sleep, timeout};
use url::Url;
use willfit_core::{Betas, ConfigErrorKind, Error, Failure, FailureClass, Model, Request, Result};
use willfit_wire::{ReplyError, read_count};

use crate::{
    Auth, Endpoint, Route,
    connect::{self, Redirects},
    descriptors,
    key::Credential,
    response::Response,
    stakes::Stakes,
};

const MIB: usize = 1 << 20;
/// The largest real listing is under 1 MiB, and the largest public data set under 10.
const MAX_LOOKUP_BYTES: usize = 64 * MIB;
/// A full batch of the longest embeddings is about 130 MiB of JSON.
pub(crate) const MAX_REPLY_BYTES: usize = 256 * MIB;
/// How long a call waits before it tries again for a file descriptor.
const DESCRIPTOR_PAUSE: Duration = Duration::from_millis(50);
/// `openssl req -x509` makes an authority's certificate unless it is told otherwise.
const SELF_SIGNED: &str = "the server's certificate is marked as an authority's; make it again with \
    `openssl req -x509 -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:HOST`, \
    and name it in SSL_CERT_FILE";

/// The HTTP client of one endpoint. It talks to no other origin, even when redirected.
/// Clones share their connections.
#[derive(Clone, Debug)]
pub struct Http {
    client: Client,
    endpoint: Arc<Endpoint>,
    pub(crate) credential: Option<Credential>,
    /// How the key is sent, unless a route says otherwise.
    auth: Auth,
}

impl Http {
    /// A client that sends the endpoint's key and headers with every request. It opens no
    /// connection yet, and fails if the key is missing.
    pub fn new(endpoint: Endpoint, auth: Auth) -> Result<Self> {
        let credential = endpoint.key.read(endpoint.provider())?;
        // A key that cannot stand in a header is refused now, and not at the first call.
        credential.as_ref().map(|it| it.header(endpoint.provider(), auth)).transpose()?;
        let client = connect::client(&endpoint, endpoint.headers.clone(), Redirects::SameOrigin)?;
        Ok(Self { client, endpoint: endpoint.into(), credential, auth })
    }

    /// A client that sends no key, and follows redirects to other origins.
    pub(crate) fn for_public_file(endpoint: Endpoint) -> Result<Self> {
        let client = connect::client(&endpoint, HeaderMap::new(), Redirects::Anywhere)?;
        Ok(Self { client, endpoint: endpoint.into(), credential: None, auth: Auth::Bearer })
    }

    /// The endpoint that it talks to.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The provider's name.
    pub fn provider(&self) -> &str {
        self.endpoint.provider()
    }

    /// The base URL with `segments` appended.
    pub fn url(&self, segments: &[&str]) -> Url {
        self.endpoint.url(segments)
    }

    /// Gets the JSON at `url`, with retries.
    // This future and the next two are boxed, or each provider's crate would compile them again.
    pub fn get(&self, url: Url) -> BoxFuture<'_, Result<Value>> {
        self.endpoint.retry().run(move || self.look_up(url.clone(), None)).boxed()
    }

    /// Asks a quick question that generates nothing, once: a POST of `body`, or a GET.
    pub fn look_up(&self, url: Url, body: Option<String>) -> BoxFuture<'_, Result<Value>> {
        let fetch = self.fetch(url, None, body, read_json);
        self.within(self.endpoint.timeouts.lookup, Stakes::Free, fetch).boxed()
    }

    /// Asks the counting endpoint at `route` about `request`, once.
    pub fn count<'a>(
        &'a self,
        route: &'a Route,
        model: &'a Model,
        request: &'a Request,
    ) -> BoxFuture<'a, Result<u64>> {
        Box::pin(async move {
            let (body, route) =
                (route.count_body(model, request)?, &route.clone().with_betas_of(model, request));
            let fetch = self.fetch(route.url.clone(), Some(route), Some(body), read_count);
            self.within(self.endpoint.timeouts.lookup, Stakes::Free, fetch).await
        })
    }

    /// Posts `body` to a model, once, and reads the whole answer.
    pub(crate) async fn post<T>(
        &self,
        route: &Route,
        body: String,
        stakes: Stakes,
        read: impl FnOnce(&[u8]) -> Result<T, ReplyError>,
    ) -> Result<T> {
        let fetch = async {
            let response = self.open(route.url.clone(), Some(route), Some(body), stakes).await?;
            response.whole(MAX_REPLY_BYTES, read).await
        };
        self.within(self.endpoint.timeouts.reply, stakes, fetch).await
    }

    /// Asks a question that costs nothing, and reads the whole answer.
    pub(crate) async fn fetch<T>(
        &self,
        url: Url,
        route: Option<&Route>,
        body: Option<String>,
        read: impl FnOnce(&[u8]) -> Result<T, ReplyError>,
    ) -> Result<T> {
        self.open(url, route, body, Stakes::Free).await?.whole(MAX_LOOKUP_BYTES, read).await
    }

    /// Sends a request, and gives its answer if the status is good.
    pub(crate) async fn open(
        &self,
        url: Url,
        route: Option<&Route>,
        body: Option<String>,
        stakes: Stakes,
    ) -> Result<Response> {
        let mut response = self.execute(url, route, body, stakes).await?;
        response.refused().await.map_or(Ok(response), |(error, _)| Err(error))
    }

    /// Sends a request, and gives its answer whatever the status.
    pub(crate) async fn execute(
        &self,
        url: Url,
        route: Option<&Route>,
        body: Option<String>,
        stakes: Stakes,
    ) -> Result<Response> {
        if url.origin() != self.endpoint.base_url().origin() {
            return Err(ConfigErrorKind::InvalidSetting
                .error(format!("{}: a URL is not its own", self.provider())));
        }
        let sent = body.map(Bytes::from);
        let request = match sent.clone() {
            Some(body) => self.client.post(url).header(CONTENT_TYPE, "application/json").body(body),
            None => self.client.get(url),
        };
        let mut request = request.build().map_err(|error| self.broken(error))?;
        if let Some(credential) = &self.credential {
            let auth = route.and_then(|it| it.auth).unwrap_or(self.auth);
            let (name, value) = credential.header(self.provider(), auth)?;
            // A password in the URL is already in `authorization`, and keeps that place.
            request.headers_mut().entry(name).or_insert(value);
        }
        if let Some(route) = route {
            request.headers_mut().extend(route.headers.clone());
            self.ask_for_betas(route, request.headers_mut())?;
        }
        let response = self.transmit(request, stakes).await?;
        let mut response = Response::new(self.clone(), response, sent.unwrap_or_default(), stakes);
        if route.is_some_and(|it| it.gives_vectors) {
            response.expect_vectors();
        }
        Ok(response)
    }

    /// Sends `request`. While the process has no file descriptor for it, it waits, for up to half
    /// of its time-out.
    async fn transmit(
        &self,
        request: reqwest::Request,
        stakes: Stakes,
    ) -> Result<reqwest::Response> {
        let timeouts = &self.endpoint.timeouts;
        let patience = if stakes == Stakes::Free { timeouts.lookup } else { timeouts.reply } / 2;
        let (first_start, mut next) = (Instant::now(), Some(request));
        while let Some(request) = next {
            next = request.try_clone().filter(|_| first_start.elapsed() < patience);
            let start = Instant::now();
            match self.client.execute(request).await {
                Ok(response) => return Ok(response),
                Err(error) if descriptors::ran_out(&error) => sleep(DESCRIPTOR_PAUSE).await,
                Err(error) if error.is_connect() => return Err(self.broken(error)),
                Err(error) => return Err(stakes.unanswered(self.broken(error), start.elapsed())),
            }
        }
        Err(ConfigErrorKind::System.error(format_args!(
            "{} was not asked, because this process has run out of file descriptors",
            self.provider()
        )))
    }

    /// A request's header replaces the endpoint's, so it repeats the endpoint's betas.
    fn ask_for_betas(&self, route: &Route, headers: &mut HeaderMap) -> Result<()> {
        let Some(name) = route.host.row().beta_header.filter(|_| !route.betas.is_empty()) else {
            return Ok(());
        };
        let mut betas = route.betas.clone();
        betas.extend(self.endpoint.headers.get(name).and_then(|it| it.to_str().ok()));
        // A caller's own header stays as it is written, unless it lacks some.
        let written = headers.get_all(name).iter().filter_map(|it| it.to_str().ok());
        if written.collect::<Betas>().includes(&betas) {
            return Ok(());
        }
        let value = betas.to_string().try_into().map_err(|_| {
            Error::invalid("betas", "a name has a character that cannot stand in a header")
        })?;
        headers.insert(name, value);
        Ok(())
    }

    /// Gives up on `work` after `limit`. A connection that cannot be made has failed by then.
    pub(crate) async fn within<T>(
        &self,
        limit: Duration,
        stakes: Stakes,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        timeout(limit, work)
            .await
            .unwrap_or_else(|_| Err(stakes.accepted(self.timed_out(limit), false)))
    }

    pub(crate) fn timed_out(&self, limit: Duration) -> Error {
        let cause = format!("timed out after {limit:?} waiting for {}", self.endpoint.origin());
        self.failure(FailureClass::Connection, cause)
    }

    /// The key and the secret parts of the base URL, which no message may show.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.endpoint.secrets().chain(self.credential.as_ref().map(|it| it.key.expose().into()))
    }

    /// A failure of this provider.
    pub fn failure(&self, class: FailureClass, message: impl Into<String>) -> Error {
        Failure::new(self.provider(), class, message).into()
    }

    /// The error for a provider that has no counting endpoint.
    pub fn cannot_count(&self) -> Error {
        ConfigErrorKind::Unsupported
            .error(format!("{} has no counting endpoint; count offline", self.provider()))
    }

    pub(crate) fn broken(&self, error: reqwest::Error) -> Error {
        let error = error.without_url();
        let causes =
            std::iter::successors(Some(&error as &dyn std::error::Error), |&it| it.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let origin = self.endpoint.origin();
        let cause = if cause.contains("CaUsedAsEndEntity") { SELF_SIGNED } else { &cause };
        self.failure(
            FailureClass::Connection,
            format!("the connection to {origin} failed: {cause}"),
        )
    }
}

fn read_json(body: &[u8]) -> Result<Value, ReplyError> {
    let malformed = |_| ReplyError::Malformed { cause: "it is not JSON".into() };
    let response: Value = serde_json::from_slice(body).map_err(malformed)?;
    match response["error"] {
        Value::Null => Ok(response),
        _ => Err(ReplyError::Reported { body: response.to_string() }),
    }
}
