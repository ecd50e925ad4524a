use std::{borrow::Cow, cell::OnceCell, path::Path};

use foldhash::HashMap;
use willfit_core::{Betas, Count, Message, Model, Request, RequestKind, Result, Rule, Vocabulary};
use willfit_wire::Adaptation;

use crate::{
    Counts, HiddenReasoning, Itemized, TokenCounter,
    calibrated::{self, Subject},
    delegated::{Delegated, TextCount},
    embeddings,
    families::Rules,
    governor,
    local::{Library, Local},
    media::Measurements,
    memo::Memo,
    meter::Meter,
    passed,
    tally::{Share, Tally},
};

/// Counts a request by the rules of its model's family.
///
/// With the feature `templates`, a model's own tokenizer and chat template take their place.
///
/// It keeps those files and the counts of recent texts, so keep one for as long as the program runs.
#[derive(Debug, Default)]
pub struct Counter {
    memo: Memo,
    library: Library,
    text_count: Option<TextCount>,
}

impl Counter {
    /// A counter that remembers nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// This counter, leaving it to `count` to apply the tokenizer in
    /// [`count_text`](TokenCounter::count_text). It can share the
    /// [`parts`](willfit_tokenize::Tokenizer::parts) of a large text among threads.
    #[must_use]
    pub fn with_text_count(self, count: TextCount) -> Self {
        Self { text_count: Some(count), ..self }
    }

    fn open(&self, text: &TextRules) -> Result<Option<Local>> {
        text.sources.map(|sources| self.library.open(sources)).transpose()
    }

    fn meter<'a>(&'a self, text: &TextRules, local: Option<&'a Local>) -> Meter<'a> {
        match local.and_then(Local::tokenizer) {
            Some(tokenizer) => Meter::own(tokenizer, &self.memo),
            None => Meter::builtin(text.vocabulary, text.assumed, &self.memo),
        }
    }

    fn run(
        &self,
        request: &Request,
        method: &Method,
        media: &Measurements,
        hidden: Option<&HiddenReasoning>,
        limit: u64,
    ) -> Result<Option<Count>> {
        Ok(self.pass(request, method, media, hidden, limit, false)?.map(|(count, _)| count))
    }

    /// The one pass over `request`, which also keeps a ledger if it `itemizes`.
    fn pass(
        &self,
        request: &Request,
        method: &Method,
        media: &Measurements,
        hidden: Option<&HiddenReasoning>,
        limit: u64,
        itemizes: bool,
    ) -> Result<Option<(Count, Option<Itemized>)>> {
        governor::pass()?;
        // Measurements belong to one request, so a changed one gets its own.
        let changed = method.change(request).map(|it| (it, Measurements::with(&self.memo)));
        let (request, media) = changed.as_ref().map_or((request, media), |it| (&it.0, &it.1));
        let local = self.open(&method.text)?;
        let mut tally =
            Tally::new(self.meter(&method.text, local.as_ref()), media, limit).knowing(hidden);
        if itemizes {
            tally.itemize(request, method.default_system.is_some().into());
        }
        let by_family = |tally: &mut Tally| match &method.framing {
            Framing::Chat(rules) => rules.count(request, tally),
            Framing::Embeddings(rules) => rules.count(request, tally),
        };
        match &local {
            Some(local) => local.count(request, &mut tally, by_family),
            None => by_family(&mut tally),
        }
        let has_rule = |name: &str| match &method.framing {
            _ if local.as_ref().is_some_and(|local| local.has_rule(request, name)) => true,
            Framing::Chat(rules) => rules.has_rule(request, name),
            Framing::Embeddings(_) => false,
        };
        passed::account(request, has_rule, &mut tally);
        tally.finish_for(request)
    }

    fn run_whole(&self, request: &Request, method: &Method, media: &Measurements) -> Result<Count> {
        self.run(request, method, media, None, u64::MAX).and_then(whole)
    }

    fn run_text(&self, text: &str, model: &Model) -> Result<Count> {
        let (rules, media) = (TextRules::of(model), Measurements::with(&self.memo));
        let local = self.open(&rules)?;
        let meter = self.meter(&rules, local.as_ref()).forgetful();
        let delegated = meter.tokenizer().zip(self.text_count).map(|(it, by)| Delegated(it, by));
        let meter = delegated.as_ref().map_or(meter, |it| meter.through(it));
        let mut tally = Tally::new(meter, &media, u64::MAX);
        tally.text(Share::Messages, text);
        if let Some(local) = &local {
            local.vouch(text, &mut tally);
        }
        tally.finish().and_then(whole)
    }

    fn run_calibrated(
        &self,
        request: &Request,
        model: &Model,
        hidden: Option<&HiddenReasoning>,
    ) -> Result<Count> {
        let media = Measurements::with(&self.memo);
        let plain = |model: &Model| {
            self.run(request, &Method::of(request, model), &media, hidden, u64::MAX).and_then(whole)
        };
        match &model.facts.calibration {
            Some(it) => calibrated::count(Subject::Request(request), model, it, plain),
            None => plain(model),
        }
    }
}

impl TokenCounter for Counter {
    fn count(&self, request: &Request, model: &Model) -> Result<Count> {
        self.run_calibrated(request, model, None)
    }

    fn count_with(
        &self,
        request: &Request,
        model: &Model,
        hidden: &HiddenReasoning,
    ) -> Result<Count> {
        self.run_calibrated(request, model, Some(hidden))
    }

    fn count_text(&self, text: &str, model: &Model) -> Result<Count> {
        let plain = |model: &Model| self.run_text(text, model);
        match &model.facts.calibration {
            Some(it) => calibrated::count(Subject::Text(text), model, it, plain),
            None => plain(model),
        }
    }

    fn itemize(&self, request: &Request, model: &Model) -> Result<Itemized> {
        let (media, first) = (Measurements::with(&self.memo), OnceCell::new());
        let itemize = |model: &Model| {
            let pass =
                self.pass(request, &Method::of(request, model), &media, None, u64::MAX, true);
            whole(pass?.and_then(|(_, itemized)| itemized))
        };
        let Some(calibration) = &model.facts.calibration else { return itemize(model) };
        // A calibration moves its first count, and uses any others only for the range.
        let plain = |model: &Model| match first.get() {
            None => itemize(model).map(|itemized| first.get_or_init(|| itemized).count.clone()),
            Some(_) => self.run_whole(request, &Method::of(request, model), &media),
        };
        let count = calibrated::count(Subject::Request(request), model, calibration, plain)?;
        Ok(whole(first.into_inner())?.corrected_to(count))
    }

    fn count_up_to(&self, request: &Request, model: &Model, limit: u64) -> Result<Option<Count>> {
        if is_calibrated(model) {
            // Its offsets may bring a count that is over the limit back under it.
            return Ok(Some(self.count(request, model)?).filter(|count| count.tokens <= limit));
        }
        self.run(request, &Method::of(request, model), &Measurements::with(&self.memo), None, limit)
    }

    fn count_each(&self, request: &Request, models: &[&Model]) -> Counts {
        let media = Measurements::with(&self.memo);
        let (mut distinct, mut seen) = (Vec::new(), HashMap::default());
        let (mut positions, mut order) = (vec![0; models.len()], Vec::from_iter(0..models.len()));
        // The memo may not hold a long request's texts for all the vocabularies at once.
        order.sort_by_cached_key(|&at| models[at].facts.counting.vocabulary.map(|it| it as u8));
        let mut keep = |count| {
            distinct.push(count);
            distinct.len() - 1
        };
        for at in order {
            positions[at] = match Method::of(request, models[at]) {
                _ if is_calibrated(models[at]) => keep(self.count(request, models[at])),
                method => *seen
                    .entry(method)
                    .or_insert_with_key(|method| keep(self.run_whole(request, method, &media))),
            };
        }
        Counts { distinct, positions }
    }
}

fn is_calibrated(model: &Model) -> bool {
    model.facts.calibration.is_some()
}

fn whole<T>(count: Option<T>) -> Result<T> {
    count.ok_or_else(|| willfit_core::Error::counter("the count is too large for 64 bits"))
}

/// All that a count depends on besides the request. The counting code never sees the model, so
/// models with equal methods are sure to count alike.
#[derive(PartialEq, Eq, Hash)]
struct Method<'a> {
    text: TextRules<'a>,
    framing: Framing,
    /// Whether a prompt is sent as a turn of a chat.
    as_chat: bool,
    /// The system text that the server puts before this request.
    default_system: Option<&'a str>,
    /// The beta features that the provider's section adds to the request's own.
    betas: Option<&'a Betas>,
    adaptation: Adaptation,
}

impl<'a> Method<'a> {
    fn of(request: &Request, model: &'a Model) -> Self {
        let rules = &model.facts.counting.rules;
        let adaptation = Adaptation::of(request, model);
        let framing = match request.kind {
            RequestKind::Embeddings => Framing::Embeddings(embeddings::Rules::of(rules)),
            _ => {
                Framing::Chat(Rules::of(rules).moved_to_responses(adaptation.moves_to_responses()))
            }
        };
        let as_chat = request.kind == RequestKind::Completion && !model.completes();
        let lacks_system = (as_chat || request.kind == RequestKind::Chat)
            && request.messages.first().is_none_or(|first| !first.role.is_system());
        let default_system =
            model.facts.counting.default_system.as_deref().filter(|_| lacks_system);
        let betas = model.configured_betas.as_deref().filter(|it| !request.has_betas(it));
        Self { text: TextRules::of(model), framing, as_chat, default_system, betas, adaptation }
    }

    /// The request as the model gets it, if that is not as it was written.
    fn change(&self, request: &Request) -> Option<Request> {
        let adapted = self.adaptation.apply(request);
        let is_adapted = matches!(adapted, Cow::Owned(_));
        (is_adapted || self.as_chat || self.default_system.is_some() || self.betas.is_some()).then(
            || {
                let kind = if self.as_chat { RequestKind::Chat } else { request.kind };
                let mut changed = adapted.into_owned().with_kind(kind);
                self.betas.into_iter().for_each(|betas| changed.add_betas(betas.iter()));
                changed.messages.splice(..0, self.default_system.map(Message::system));
                changed
            },
        )
    }
}

#[derive(PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate for each count")]
enum Framing {
    Chat(Rules),
    Embeddings(embeddings::Rules),
}

#[derive(PartialEq, Eq, Hash)]
struct TextRules<'a> {
    vocabulary: Option<Vocabulary>,
    assumed: bool,
    sources: Option<Sources<'a>>,
}

/// Where a model's own tokenizer and chat template come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sources<'a> {
    pub(crate) path: Option<&'a Path>,
    pub(crate) template: Option<&'a str>,
    /// The value of [`Rule::TemplateEngine`].
    pub(crate) engine: Option<&'static str>,
}

impl<'a> TextRules<'a> {
    fn of(model: &'a Model) -> Self {
        let counting = &model.facts.counting;
        let path = counting.tokenizer_path.as_deref();
        let template = counting.chat_template.as_deref();
        let has_own = path.is_some() || template.is_some();
        let sources = has_own.then(|| Sources {
            path,
            template,
            engine: counting.rules.word(Rule::TemplateEngine),
        });
        Self { vocabulary: counting.vocabulary, assumed: counting.assumed, sources }
    }
}

#[cfg(test)]
mod tests {
    use willfit_core::Counting;

    use super::*;

    fn count(request: &Request, state: impl FnOnce(&mut Counting)) -> Result<Count> {
        let model = willfit_catalog::Catalog::builtin().resolve("llamacpp/m", None).unwrap();
        let mut model = Model::clone(&model);
        model.facts.counting.vocabulary = Some(Vocabulary::Llama3);
        state(&mut model.facts.counting);
        Counter::new().count(request, &model)
    }

    fn hello() -> Request {
        Request::builder().user("Hello").build()
    }

    #[test]
    fn a_servers_default_system_text_counts_unless_the_chat_has_its_own() {
        let counting = |it: &mut Counting| it.default_system = Some("one two three".into());
        let own = Request::builder().system("one").user("Hello").build();
        assert_eq!(count(&hello(), counting).unwrap().parts.system, 3);
        assert_eq!(count(&own, counting).unwrap().parts.system, 1);
    }

    #[test]
    fn a_prompt_for_a_model_that_only_chats_counts_as_a_chat() {
        let tokens = |name| {
            let model = willfit_catalog::Catalog::builtin().resolve(name, None).unwrap();
            let prompt = hello().with_kind(RequestKind::Completion);
            Counter::new().count(&prompt, &model).unwrap().tokens
        };
        assert_eq!((tokens("openai/gpt-4o"), tokens("openai/gpt-3.5-turbo-instruct")), (8, 1));
    }

    #[test]
    #[cfg(feature = "templates")]
    fn a_servers_template_alone_gives_an_estimate() {
        let with = |template: &str| {
            let counting = |it: &mut Counting| it.chat_template = Some(template.into());
            count(&hello(), counting).unwrap()
        };
        let framed = with(
            "{{ bos_token }}<|start_header_id|>user<|end_header_id|>\n\n{{ messages[0].content }}[END]",
        );
        assert_eq!(
            (framed.low, framed.tokens, framed.grade),
            (7, 7, willfit_core::Grade::Estimated)
        );
        assert!(framed.high > Some(7));
        assert!(with("{% broken").notes[0].contains("cannot be read"));
    }

    #[test]
    #[cfg(not(feature = "templates"))]
    fn a_path_is_an_error_without_the_feature() {
        let counting = |it: &mut Counting| it.tokenizer_path = Some("model".into());
        assert!(count(&hello(), counting).unwrap_err().to_string().contains("`templates`"));
    }
}
