//! Advises trimming only where a trial shows that it works.

use willfit_core::{Advice, Format, Model, Request, RequestKind};
use willfit_count::TokenCounter;

use crate::{
    Check,
    fit::Fit,
    trim::{Cures, cures},
};

impl Check {
    /// Advises trimming or clipping in the remedy for an excess, if a trial shows that it cures it.
    pub fn add_trim_advice(
        &mut self,
        counter: &dyn TokenCounter,
        request: &Request,
        model: &Model,
    ) {
        let (Some(_), Some(remedy)) = (self.exceeded, self.notes.first_mut()) else { return };
        let Cures { trims, clips } = if request.kind == RequestKind::Embeddings {
            return;
        } else if request.format() == Some(Format::Text) {
            Cures { trims: takes_one_character(counter, request, model), clips: false }
        } else {
            cures(counter, request, model, &self.count)
        };
        for (cures, advice) in [(trims, Advice::Trim), (clips, Advice::Clip)] {
            if cures {
                *remedy += &format!("; {advice}");
            }
        }
    }
}

/// A text can be cut down to its first character.
fn takes_one_character(counter: &dyn TokenCounter, request: &Request, model: &Model) -> bool {
    let least = Request::builder().user(".").build().with_max_tokens(request.max_tokens);
    counter.count(&least, model).is_ok_and(|it| Fit::of(&least, model, &it) == Fit::Fits)
}
