//! The library as its users call it.

#[cfg(feature = "client")]
mod client;
mod config;
mod engine;
mod store;
