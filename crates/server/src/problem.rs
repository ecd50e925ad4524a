//! Errors as HTTP answers.
//!
//! The SDKs retry on 408, 409, 429 and 5xx. So a fault that only the operator can mend gets 424,
//! and its details, which can name paths and addresses, go to the log.

use std::{fmt::Display, time::Duration};

use axum::{
    Json,
    http::{
        HeaderValue, StatusCode,
        header::{RETRY_AFTER, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use willfit::{Error, Failure, FailureClass};

/// Whose envelope an error is put in.
#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    Willfit,
    OpenAi,
    Anthropic,
}

#[derive(Debug)]
pub(crate) struct Problem {
    status: StatusCode,
    /// The object under `error`, as the command line prints it.
    error: Box<Value>,
    /// OpenAI's name for it, where that differs from its `kind`.
    code: Option<&'static str>,
    retry_after: Option<Duration>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, kind: &'static str, message: impl Display) -> Self {
        let error = json!({"kind": kind, "message": message.to_string()}).into();
        Self { status, error, code: None, retry_after: None }
    }

    pub(crate) fn overloaded() -> Self {
        let message = "the service has all the work that it can hold; try again";
        let problem = Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", message);
        Self { retry_after: Some(Duration::from_secs(1)), ..problem }
    }

    pub(crate) fn panicked() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "the service failed on this request",
        )
    }

    /// A fault in the operator's files or settings.
    pub(crate) fn misconfigured(error: &Error) -> Self {
        tracing::error!("{}", error.to_string().escape_debug());
        let message = match error {
            Error::Config { cause } => format!("the service is not set up for this: {cause}"),
            _ => "the service cannot use one of its files; its log says which".to_owned(),
        };
        Self::new(StatusCode::FAILED_DEPENDENCY, "misconfigured", message)
    }

    /// One of a fixed set of words, and so fit for a metric's label.
    pub(crate) fn kind(&self) -> &str {
        self.error["kind"].as_str().unwrap_or_default()
    }

    pub(crate) fn envelope(&self, dialect: Dialect) -> Value {
        let mut error = (*self.error).clone();
        match dialect {
            Dialect::Willfit => json!({"error": error}),
            Dialect::OpenAi => {
                error["type"] = self.sort().into();
                error["code"] = self.code.unwrap_or(self.kind()).into();
                error["param"] = self.error["place"].clone();
                json!({"error": error})
            }
            Dialect::Anthropic => {
                error["type"] = self.sort().into();
                json!({"type": "error", "error": error})
            }
        }
    }

    pub(crate) fn answer(&self, dialect: Dialect) -> Response {
        let mut response = (self.status, Json(self.envelope(dialect))).into_response();
        let headers = response.headers_mut();
        if let Some(wait) = self.retry_after {
            headers.insert(RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
        }
        match self.status {
            StatusCode::UNAUTHORIZED => {
                headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            StatusCode::INTERNAL_SERVER_ERROR => {
                headers.insert("x-should-retry", HeaderValue::from_static("false"))
            }
            _ => None,
        };
        response
    }

    fn sort(&self) -> &'static str {
        match self.status.as_u16() {
            401 => "authentication_error",
            402 => "billing_error",
            403 => "permission_error",
            404 => "not_found_error",
            413 => "request_too_large",
            429 => "rate_limit_error",
            503 => "overloaded_error",
            424 | 500.. => "api_error",
            _ => "invalid_request_error",
        }
    }

    fn of_provider(mut self, failure: &Failure) -> Self {
        tracing::warn!("{}", failure.to_string().escape_debug());
        // Only what a provider says of the caller's own request is passed on.
        let (status, instead) = match failure.class {
            FailureClass::Connection => (StatusCode::BAD_GATEWAY, Some("did not answer")),
            FailureClass::RateLimited => (StatusCode::TOO_MANY_REQUESTS, Some("limits the rate")),
            FailureClass::Overloaded => {
                (StatusCode::SERVICE_UNAVAILABLE, Some("is overloaded or at fault"))
            }
            FailureClass::Auth => {
                (StatusCode::FAILED_DEPENDENCY, Some("refuses the service's key"))
            }
            FailureClass::NoCredit => (StatusCode::PAYMENT_REQUIRED, Some("has no credit left")),
            FailureClass::UnknownModel => {
                (StatusCode::NOT_FOUND, Some("does not serve this model"))
            }
            FailureClass::ContextOverflow
            | FailureClass::CapTooLarge
            | FailureClass::TooLarge
            | FailureClass::Unsupported
            | FailureClass::BadRequest => (StatusCode::BAD_REQUEST, None),
            _ => (StatusCode::FAILED_DEPENDENCY, Some("gave an answer that cannot be read")),
        };
        if let Some(words) = instead {
            let message =
                format!("{} {words}; the service's log has the details", failure.provider);
            self.error["message"] = message.into();
        }
        let code = match failure.class {
            FailureClass::ContextOverflow => OVERFLOW,
            FailureClass::UnknownModel => NO_MODEL,
            FailureClass::RateLimited => "rate_limit_exceeded",
            FailureClass::NoCredit => "insufficient_quota",
            other => other.as_str(),
        };
        let retry_after = failure.retry_after.filter(|_| failure.class.is_passing());
        Self { status, code: Some(code), retry_after, ..self }
    }
}

const OVERFLOW: &str = "context_length_exceeded";
const NO_MODEL: &str = "model_not_found";

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (status, code) = match error {
            Error::File { .. } => return Self::misconfigured(&error),
            Error::TokenLimitReached(_) => (StatusCode::BAD_REQUEST, Some(OVERFLOW)),
            Error::UnknownModel { .. } => (StatusCode::NOT_FOUND, Some(NO_MODEL)),
            Error::TooLarge { .. } => (StatusCode::PAYLOAD_TOO_LARGE, None),
            _ => (StatusCode::BAD_REQUEST, None),
        };
        let described = json!(error.report())["error"].take();
        let problem = Self { status, error: described.into(), code, retry_after: None };
        match &error {
            Error::Provider(failure) => problem.of_provider(failure),
            _ => problem,
        }
    }
}
