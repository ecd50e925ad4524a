//! The route that prices calls which were made, with the command line's JSON.

use willfit::{CostOptions, CostReport, Pricer, Route};

use super::call::{Call, HandlerResult};
use crate::decoded::SavedCalls;

pub(super) async fn cost(mut call: Call) -> HandlerResult {
    let (query, mut route) = (&mut call.query, Route::default());
    route.model = query.one("model", str::parse)?;
    route.provider = query.one("provider", str::parse)?;
    route.format = query.one("format", str::parse)?;
    let options = CostOptions::default()
        .with_route(route)
        .with_as_model(query.one("as", str::parse)?)
        .with_list_prices(query.switch("list_prices")?);
    let grouping = query.one("by", str::parse)?;
    call.with_decoded(move |work, SavedCalls(body)| {
        let pricer = Pricer::new(work.client.engine(), options)?;
        let mut report = CostReport::new(&pricer, grouping);
        pricer.price_all(body.as_bytes(), |line, call| {
            report.add(&call, format_args!("line {line}"))
        })?;
        work.answer(&report.or_unreadable()?)
    })
    .await
}
