//! Asks LLM providers which models they serve.
//!
//! A [`Discoverer`] states only what its provider's API substantiates. [`Field`] reads a listing
//! in that spirit, and [`read_listing`] keeps one odd entry from losing the others.
//!
//! ```
//! use serde_json::json;
//! use willfit_core::Facts;
//! use willfit_discovery::{Field, listed, read_listing};
//!
//! let answer = json!({"data": [{"id": "m", "window": 8192}, {"id": "n", "window": 0}, 7]});
//! let listing = read_listing("acme", &answer["data"], |entry| {
//!     let mut facts = Facts::default();
//!     facts.limits.context_window = entry["window"].limit();
//!     listed(entry["id"].as_str()?, facts)
//! })?;
//!
//! assert_eq!(listing.models[0].facts.limits.context_window, 8192.try_into().ok());
//! assert_eq!(listing.models[1].facts.limits.context_window, None);
//! assert_eq!(listing.warnings.len(), 1);
//! # Ok::<(), willfit_core::Error>(())
//! ```

mod discoverer;
mod field;
mod listing;

pub use async_trait::async_trait;

pub use crate::{
    discoverer::{Discoverer, discover_all},
    field::Field,
    listing::{Page, all_pages, listed, read_listing},
};
