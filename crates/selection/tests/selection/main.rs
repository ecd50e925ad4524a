//! Fit, cost, selection and trimming, on invented models and a counter of words.

mod cost;
mod fallbacks;
mod fit;
mod properties;
mod select;
mod support;
mod trim;
