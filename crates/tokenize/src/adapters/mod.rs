//! Other libraries' tokenizers behind this crate's traits.

#[cfg(feature = "huggingface")]
pub(crate) mod huggingface;
#[cfg(feature = "tiktoken")]
pub(crate) mod tiktoken;

use std::panic::{AssertUnwindSafe, catch_unwind};

use willfit_core::{Error, Result};

/// Turns a panic in `library` into an error. Its message is left out, as it may quote the text.
fn contain<T>(library: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::counter(format_args!("{library} panicked on this input"))))
}
