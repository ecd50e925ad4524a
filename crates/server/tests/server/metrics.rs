use crate::support::{CHAT, Service, chat, overlong, streamed, with_tool};

fn value(service: &Service, series: &str) -> Option<u64> {
    let text = service.get("/metrics").is(200).text;
    text.lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok())
}

#[test]
fn verdicts_refusals_mismatches_and_latency_are_counted() {
    let service = Service::start();
    service.post("/v1/check", overlong("acme/m")).is(200);
    service.post(CHAT, overlong("acme/m")).is(400);
    service.post(CHAT, with_tool("acme/m")).is(200);
    service.post("/v1/select", with_tool("profile/small")).is(400);
    for (series, expected) in [
        (r#"verdicts_total{verdict="exceeds"}"#, 1),
        (r#"verdicts_total{verdict="fits"}"#, 1),
        (r#"refusals_total{route="/v1/chat/completions",kind="token_limit_reached"}"#, 1),
        (r#"refusals_total{route="/v1/select",kind="unsupported_feature"}"#, 1),
        (r#"observed_mismatches_total{provider="acme",capability="tools"}"#, 1),
        (r#"requests_total{route="/v1/chat/completions",status="400"}"#, 1),
        (r#"request_duration_seconds_count{route="/v1/chat/completions"}"#, 2),
    ] {
        assert_eq!(value(&service, &format!("willfit_{series}")), Some(expected), "{series}");
    }
}

#[test]
fn predicted_tokens_stand_beside_billed_ones() {
    let service = Service::start();
    let reply = service.post(CHAT, chat("acme/m", "Hi")).is(200);
    service.post(CHAT, streamed("acme/m")).is(200);
    let predicted: u64 = reply.header("x-willfit-tokens").unwrap().parse().unwrap();
    let labels =
        format!(r#"{{provider="acme",grade="{}"}}"#, reply.header("x-willfit-grade").unwrap());
    assert_eq!(
        value(&service, &format!("willfit_predicted_tokens_total{labels}")),
        Some(2 * predicted)
    );
    assert_eq!(value(&service, &format!("willfit_billed_tokens_total{labels}")), Some(18));
}

#[test]
fn callers_cannot_make_up_labels() {
    let service = Service::start();
    for model in ["madeup", "acme/madeup", "madeup/m", "profile/madeup"] {
        service.post(CHAT, chat(model, "Hi"));
        service.post("/v1/check?provider=madeup", chat(model, "Hi"));
    }
    service.ask("madeup", "/madeup?madeup", "").send().is(404);
    let text = service.get("/metrics").is(200).text;
    assert!(text.contains(r#"route="other""#) && !text.contains("madeup"), "{text}");
}
