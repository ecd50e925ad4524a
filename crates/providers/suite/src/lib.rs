//! A mock provider on loopback, for tests.
//!
//! ```
//! use willfit_suite::{Answer, Server, healthy};
//!
//! // Overloaded once, and well from then on.
//! let server = Server::start(|request| match request.number {
//!     0 => Answer::text(503, "Overloaded"),
//!     _ => healthy(request),
//! });
//! assert!(server.url().starts_with("http://127.0.0.1:"));
//! assert!(server.received().is_empty());
//! ```

mod answer;
mod healthy;
mod server;

pub use crate::{
    answer::{Answer, Ending},
    healthy::{events, healthy},
    server::{Received, Server},
};
