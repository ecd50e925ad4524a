//! Models whose bill is more than their listed rates for text, whatever the request.

use willfit_core::{Layer, Model};

use super::{
    media::OUTPUTS,
    pricing::Pricing,
    settings::asks_for_text_alone,
    unpriced::{Kind, Unpriced},
};

/// Words in the names of models that answer with images, speech, music or video.
const MAKES_MEDIA: &[&str] =
    &["banana", "image", "imagen", "imagine", "live", "lyria", "realtime", "sora", "tts", "veo"];
/// Pieces of the names of models that search or run other models, for a fee.
const RUNS_TOOLS: &[&str] = &[
    ":online",
    "deep-research",
    "groq/compound",
    "multi-agent",
    "search-api",
    "search-preview",
    "sonar",
];

const MEDIA_MODEL: Unpriced = Kind::Tokens.because(
    "the model's rate for audio, image or video output is not known",
    "choose a model that writes text, or set its `output_price` to that rate in the configuration",
);
const AGENT_MODEL: Unpriced = Kind::Fee.because(
    "the fees of the searches or agents that the model runs by itself are not known",
    "choose a model that does not run them",
);
const REDIRECTED: Unpriced = Kind::InputRate.because(
    "xAI serves a retired id with a newer model, whose price is not known",
    "name a model that is not retired",
);

pub(super) fn unpriced(pricing: &Pricing, model: &Model) -> Option<Unpriced> {
    let base = &model.facts.prices.base;
    // The operator knows better what a model costs than its name does.
    if pricing.replies == 0 || base.input.is_none() || has_operators_price(model) {
        return None;
    }
    let is_retired = || pricing.selector.is_some_and(|it| model.facts.is_retired(it.today));
    if model.host.row().redirects_retired && is_retired() {
        Some(REDIRECTED)
    } else if names(model).any(runs_tools) {
        Some(AGENT_MODEL)
    } else {
        // A request for media is reported by the rate that it lacks.
        let is_unlisted =
            pricing.asked.outputs.is_empty() && OUTPUTS.iter().all(|&rate| base[rate].is_none());
        (is_unlisted && makes_media_unasked(pricing, model)).then_some(MEDIA_MODEL)
    }
}

/// Whether `model`, by its name, answers with media, and the request does not rule that out.
pub(super) fn makes_media_unasked(pricing: &Pricing, model: &Model) -> bool {
    let is_media_word =
        |word: &[u8]| MAKES_MEDIA.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()));
    let makes_media = |name: &str| {
        name.as_bytes().split(|byte| matches!(byte, b'-' | b'/' | b':' | b'_')).any(is_media_word)
            || has_any(name, &["native-audio", "gemini-omni"])
    };
    names(model).any(makes_media) && !asks_for_text_alone(pricing.request)
}

/// Whether `model`, by its name, searches or runs other models for fees that its prices leave out.
pub(super) fn runs_own_tools(model: &Model) -> bool {
    runs_tools(model.id.wire()) && !has_operators_price(model)
}

fn runs_tools(name: &str) -> bool {
    has_any(name, RUNS_TOOLS)
}

// This runs for every candidate, and `str::contains` takes longer to prepare than to search a name.
fn has_any(name: &str, pieces: &[&str]) -> bool {
    let name = name.as_bytes();
    pieces
        .iter()
        .map(|it| it.as_bytes())
        .any(|piece| memchr::memchr_iter(piece[0], name).any(|at| name[at..].starts_with(piece)))
}

fn names(model: &Model) -> impl Iterator<Item = &str> {
    [model.id.wire()].into_iter().chain(model.facts.counting.base.as_deref())
}

/// Whether the configuration states the model's price for output.
pub(super) fn has_operators_price(model: &Model) -> bool {
    model.sources.get("output_price").is_some_and(|source| source.layer == Layer::Configured)
}
