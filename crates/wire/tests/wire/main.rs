//! The crate's behaviour, through its public functions.

mod conformance;
