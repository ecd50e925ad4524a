use std::{fmt, ops::Deref};

use serde::{Serialize, Serializer};
use willfit_core::{Failure, ModelId};
use willfit_selection::{Plan, Step};

/// What a call gave, which this dereferences to, and how it came about.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The model that answered: the plan's first choice, or one of its fallbacks.
    pub model: ModelId,
    /// The reply, the stream or the vectors.
    #[serde(flatten)]
    pub output: T,
    /// Each attempt, in order. Vectors that all came from the cache took none.
    pub attempts: Vec<Attempt>,
    /// The call's one resolution.
    pub plan: Plan,
}

impl<T> Answer<T> {
    /// The plan's step for the model that answered, with its predicted count.
    pub fn step(&self) -> &Step {
        self.plan.steps().find(|it| it.model().id == self.model).unwrap_or(self.plan.primary())
    }

    /// The same answer with another output, such as the whole reply that a stream ended in.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        let Self { model, output, attempts, plan } = self;
        Answer { model, output: change(output), attempts, plan }
    }
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.output
    }
}

// A stream has no `Debug`.
impl<T> fmt::Debug for Answer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, attempts, .. } = self;
        f.debug_struct("Answer")
            .field("model", model)
            .field("attempts", attempts)
            .finish_non_exhaustive()
    }
}

/// One try at one model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The model.
    pub model: ModelId,
    /// Why it failed; `None` if it did not.
    #[serde(serialize_with = "with_message")]
    pub failure: Option<Failure>,
}

fn with_message<S: Serializer>(failure: &Option<Failure>, to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Described<'a> {
        #[serde(flatten)]
        failure: &'a Failure,
        message: &'a str,
    }
    failure.as_ref().map(|failure| Described { failure, message: &failure.message }).serialize(to)
}
