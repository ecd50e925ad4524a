//! Predicts the input tokens that an LLM provider will bill for a request.
//!
//! ```
//! use willfit_core::{Grade, Model, ModelId, Request};
//! use willfit_count::{Counter, TokenCounter};
//!
//! let request = Request::builder().user("How far away is the moon?").build();
//! let model = Model::new(ModelId::new("acme", "m"));
//! let count = Counter::new().count(&request, &model)?;
//!
//! // Nothing is known about this model, so the count is a range.
//! assert_eq!(count.grade, Grade::Estimated);
//! assert!(count.low <= count.tokens && Some(count.tokens) <= count.high);
//! # Ok::<(), willfit_core::Error>(())
//! ```

mod calibrated;
pub mod clock;
mod completion;
mod counter;
mod delegated;
mod embeddings;
mod families;
mod governor;
mod hidden;
mod history;
mod items;
mod json;
#[cfg_attr(not(feature = "templates"), path = "local/disabled.rs")]
mod local;
mod margin;
mod media;
mod memo;
mod meter;
mod passed;
mod short_texts;
mod tally;

use willfit_core::{Count, Model, Request, Result};

#[doc(hidden)]
pub use crate::calibrated::{Shape, format_sent};
pub use crate::{
    counter::Counter,
    delegated::TextCount,
    governor::{Governor, governed},
    hidden::HiddenReasoning,
    history::{Anchored, Bills, OpenBill},
    items::{Entry, Itemized, Source},
    media::FileSizes,
};

/// Turns a request into a graded count. [`Counter`] is the built-in one; a closure with the
/// arguments of [`count`](Self::count) is one too.
pub trait TokenCounter: Send + Sync {
    /// The input tokens that `model`'s provider will bill for `request`.
    fn count(&self, request: &Request, model: &Model) -> Result<Count>;

    /// As [`count`](Self::count), with the sizes that earlier replies reported for the reasoning that
    /// `request` carries in encrypted form. By default they are not used.
    fn count_with(&self, request: &Request, model: &Model, _: &HiddenReasoning) -> Result<Count> {
        self.count(request, model)
    }

    /// The tokens of a text alone, with no framing. By default, those of a user's message.
    fn count_text(&self, text: &str, model: &Model) -> Result<Count> {
        self.count(&Request::builder().user(text).build(), model)
    }

    /// The count, or `None` if its `tokens` are more than `limit`. It may stop as soon as they are.
    fn count_up_to(&self, request: &Request, model: &Model, limit: u64) -> Result<Option<Count>> {
        Ok(Some(self.count(request, model)?).filter(|count| count.tokens <= limit))
    }

    /// The count, divided among the tools and parts that it comes from. By default it is divided no
    /// further than its `parts`.
    fn itemize(&self, request: &Request, model: &Model) -> Result<Itemized> {
        self.count(request, model).map(Itemized::by_parts)
    }

    /// Counts one request for many models, doing shared work once.
    fn count_each(&self, request: &Request, models: &[&Model]) -> Counts {
        let distinct = models.iter().map(|model| self.count(request, model)).collect();
        Counts { distinct, positions: (0..models.len()).collect() }
    }
}

impl<F: Fn(&Request, &Model) -> Result<Count> + Send + Sync> TokenCounter for F {
    fn count(&self, request: &Request, model: &Model) -> Result<Count> {
        self(request, model)
    }
}

/// The counts of one request for many models. Models that count alike share one.
#[derive(Clone, Debug)]
pub struct Counts {
    distinct: Vec<Result<Count>>,
    positions: Vec<usize>,
}

impl Counts {
    /// Gives the model at that `position` another count.
    ///
    /// # Panics
    ///
    /// If there is no such model.
    pub fn replace(&mut self, position: usize, count: Result<Count>) {
        self.positions[position] = self.distinct.len();
        self.distinct.push(count);
    }

    /// A count for each model, in the models' order.
    pub fn iter(&self) -> impl Iterator<Item = &Result<Count>> {
        self.positions.iter().map(|&at| &self.distinct[at])
    }
}
