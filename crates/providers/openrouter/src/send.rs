use willfit_adapter::{Adapter, Http, Route};
use willfit_core::{Host, Model, Request};

use crate::OpenRouter;

impl Adapter for OpenRouter {
    fn http(&self) -> &Http {
        &self.http
    }

    fn route(&self, _: &Model, request: &Request, _stream: bool) -> Option<Route> {
        Some(Route::openai(self.http.url(&[]), Host::OpenRouter, request.kind))
    }
}
