use willfit_core::{Model, Request};

use crate::tally::Tally;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Rules;

impl Rules {
    pub(super) fn of(_model: &Model) -> Self {
        Self
    }

    pub(super) fn count(&self, request: &Request, tally: &mut Tally) {
        super::generic::count(request, tally);
    }
}
