//! A provider's answer in every format: one body, or a JSON array of a stream's events.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use willfit::{
    Arguments, Finish, Format, Reply, StreamEvent, Usage,
    wire::{self, StreamDecoder},
};
use willfit_fuzz::{ENGINE, json, mutate_as_json};

const FORMATS: [Format; 5] = [
    Format::OpenAiChat,
    Format::OpenAiResponses,
    Format::Anthropic,
    Format::Gemini,
    Format::Ollama,
];

mutate_as_json!();

fuzz_target!(|input: &[u8]| {
    let events = json::lines(input);
    serde_json::from_slice(input).iter().for_each(bills);
    drop(wire::read_count(input));
    for format in FORMATS {
        wire::read_reply(format, input).iter().for_each(assert_sound);
        wire::read_embeddings(format, input)
            .iter()
            .flat_map(|it| &it.usage)
            .for_each(assert_adds_up);
        streams(format, &events);
    }
});

/// The service logs an excerpt in place of the reply, and `cost` must price that alike, as long as
/// the figures are where providers put them.
fn bills(reply: &Value) {
    let fields =
        ["cost", "model", "service_tier", "usage", "usageMetadata", "output", "candidates"];
    let usual = fields.iter().filter_map(|&name| Some((name, reply.get(name)?.clone())));
    let usual: Value = usual.filter(|(_, value)| !value.is_null()).collect();
    let excerpt = wire::bill_excerpt(&usual, |_| {});
    assert_eq!(wire::read_bill(None, &excerpt), wire::read_bill(None, &usual));
    wire::read_bill(None, reply).iter().for_each(|bill| assert_adds_up(&bill.usage()));
    for &format in Format::ALL {
        wire::read_receipt(Some(format), reply).iter().for_each(|it| assert_adds_up(&it.usage));
    }
}

fn streams(format: Format, events: &[String]) {
    let (mut decoder, mut shown, mut has_failed) =
        (StreamDecoder::new(format), String::new(), false);
    for event in events {
        let pushed = decoder.push(event);
        assert!(!has_failed || pushed.is_err(), "{format} went on after an error");
        has_failed = pushed.is_err();
        for event in pushed.into_iter().flatten() {
            if let StreamEvent::Text(text) = event {
                shown += &text;
            }
        }
    }
    let Ok(reply) = decoder.finish() else { return };
    assert!(!has_failed, "{format} finished after an error");
    assert_sound(&reply);
    // The last event of a Responses stream holds the whole reply anew. Elsewhere the reply has
    // no text that was not shown.
    if format != Format::OpenAiResponses {
        assert!(reply.text.len() <= shown.len(), "{format}");
    }
}

fn assert_sound(reply: &Reply) {
    let was_stopped = reply.finish.is_cut_off() || reply.finish == Finish::Filtered;
    // A call that breaks off also marks the reply as cut off, and leaves the other calls whole.
    let one_broke_off = !reply.cut_off_calls.is_empty();
    assert!(reply.tool_calls.is_empty() || !was_stopped || one_broke_off, "{reply:?}");
    for call in &reply.tool_calls {
        let is_free = matches!(call.arguments, Arguments::Freeform(_));
        assert!(is_free || call.arguments.to_json().is_some(), "{reply:?}");
    }
    let has_ended_well = matches!(reply.finish, Finish::Stop | Finish::ToolCalls);
    assert!(reply.cut_off_calls.is_empty() || !has_ended_well, "{reply:?}");
    assert!(reply.message.tool_calls().eq(&reply.tool_calls), "{reply:?}");
    reply.usage.iter().for_each(assert_adds_up);
}

fn assert_adds_up(usage: &Usage) {
    let cost = ENGINE.cost("anthropic/claude-haiku-4-5", usage).unwrap();
    assert!(cost.is_none_or(|cost| cost.is_sign_positive()), "{usage:?}");
    assert!(usage.cache_read.saturating_add(usage.cache_write) <= usage.input, "{usage:?}");
    assert!(usage.cache_write_hour <= usage.cache_write, "{usage:?}");
    assert!(usage.reasoning <= usage.output, "{usage:?}");
}
