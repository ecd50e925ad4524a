use willfit_adapter::{Adapter, Http, Route};
use willfit_core::{Host, Model, Request, RequestKind};

use crate::Groq;

impl Adapter for Groq {
    fn http(&self) -> &Http {
        &self.http
    }

    fn route(&self, _: &Model, request: &Request, _stream: bool) -> Option<Route> {
        (request.kind == RequestKind::Chat)
            .then(|| Route::openai(self.http.url(&[]), Host::Groq, request.kind))
    }
}
