use willfit_adapter::{Adapter, Http, Route};
use willfit_core::{Host, Model, Request, RequestKind};

use crate::Mistral;

impl Adapter for Mistral {
    fn http(&self) -> &Http {
        &self.http
    }

    fn route(&self, _: &Model, request: &Request, _stream: bool) -> Option<Route> {
        (request.kind != RequestKind::Completion)
            .then(|| Route::openai(self.http.url(&[]), Host::Mistral, request.kind))
    }
}
