use std::fmt;

use willfit_core::Error;

use crate::json::Fault;

/// Why a provider's answer gave no reply.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplyError {
    /// The answer, or an event of the stream, reports an error.
    #[error("the provider reported an error")]
    Reported {
        /// The JSON that reports it. It may quote the prompt, so it is never printed.
        body: String,
    },
    /// The answer is not what the format prescribes.
    #[error("the provider's answer cannot be read: {cause}")]
    Malformed {
        /// What is wrong with it.
        cause: String,
    },
    /// The answer stops before the model did.
    #[error("the provider's answer ended early")]
    EndedEarly,
}

impl ReplyError {
    pub(crate) fn malformed(cause: impl fmt::Display) -> Self {
        Self::Malformed { cause: cause.to_string() }
    }
}

impl fmt::Debug for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Error> for ReplyError {
    fn from(error: Error) -> Self {
        Self::malformed(error)
    }
}

impl From<Fault> for ReplyError {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}
