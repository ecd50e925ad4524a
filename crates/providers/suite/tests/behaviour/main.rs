//! What every provider crate must do, tried against loopback servers.

#![allow(clippy::unwrap_used, reason = "the tests' helpers may panic too")]

mod bodies;
mod conformance;
mod discovery;
mod failures;
mod listings;
mod local_listings;
mod sending;
mod streams;
mod subjects;
