use std::collections::HashMap;

use willfit_core::{Count, Model, Request, RequestKind, Result, Vocabulary};

use crate::{
    Counts, TokenCounter, embeddings,
    families::Rules,
    media::Measurements,
    memo::Memo,
    meter::Meter,
    tally::{Share, Tally},
};

/// Counts a request by the rules of its model's family.
///
/// It remembers the counts of recent texts, so keep one for as long as the program runs.
#[derive(Debug, Default)]
pub struct Counter {
    memo: Memo,
}

impl Counter {
    /// A counter that remembers nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn tally<'a>(&'a self, text: TextRules, media: &'a Measurements, limit: u64) -> Tally<'a> {
        Tally::new(Meter::builtin(text.vocabulary, text.assumed, &self.memo), media, limit)
    }

    fn run(
        &self,
        request: &Request,
        method: &Method,
        media: &Measurements,
        limit: u64,
    ) -> Result<Option<Count>> {
        let mut tally = self.tally(method.text, media, limit);
        match &method.framing {
            Framing::Chat(rules) => rules.count(request, &mut tally),
            Framing::Embeddings(rules) => rules.count(request, &mut tally),
        }
        for field in &request.server_state {
            tally.unseen(format!("`{field}` brings in input that only the provider can see"));
        }
        tally.finish()
    }

    fn run_whole(&self, request: &Request, method: &Method, media: &Measurements) -> Result<Count> {
        self.run(request, method, media, u64::MAX).and_then(whole)
    }
}

impl TokenCounter for Counter {
    fn count(&self, request: &Request, model: &Model) -> Result<Count> {
        self.run_whole(request, &Method::of(request, model), &Measurements::default())
    }

    fn count_text(&self, text: &str, model: &Model) -> Result<Count> {
        let media = Measurements::default();
        let mut tally = self.tally(TextRules::of(model), &media, u64::MAX);
        tally.text(Share::Messages, text);
        tally.finish().and_then(whole)
    }

    fn count_up_to(&self, request: &Request, model: &Model, limit: u64) -> Result<Option<Count>> {
        self.run(request, &Method::of(request, model), &Measurements::default(), limit)
    }

    fn count_each(&self, request: &Request, models: &[&Model]) -> Counts {
        let media = Measurements::default();
        let (mut distinct, mut seen) = (Vec::new(), HashMap::new());
        let position = |model: &&Model| {
            *seen.entry(Method::of(request, model)).or_insert_with_key(|method| {
                distinct.push(self.run_whole(request, method, &media));
                distinct.len() - 1
            })
        };
        let positions = models.iter().map(position).collect();
        Counts { distinct, positions }
    }
}

fn whole(count: Option<Count>) -> Result<Count> {
    count.ok_or_else(|| willfit_core::Error::counter("the count is too large for 64 bits"))
}

/// All that a count depends on besides the request. The counting code never sees the model, so
/// models with equal methods are sure to count alike.
#[derive(PartialEq, Eq, Hash)]
struct Method {
    text: TextRules,
    framing: Framing,
}

impl Method {
    fn of(request: &Request, model: &Model) -> Self {
        let framing = match request.kind {
            RequestKind::Embeddings => Framing::Embeddings(embeddings::Rules::of(model)),
            RequestKind::Chat | RequestKind::Completion => Framing::Chat(Rules::of(model)),
        };
        Self { text: TextRules::of(model), framing }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Framing {
    Chat(Rules),
    Embeddings(embeddings::Rules),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TextRules {
    vocabulary: Option<Vocabulary>,
    assumed: bool,
}

impl TextRules {
    fn of(model: &Model) -> Self {
        Self { vocabulary: model.facts.counting.vocabulary, assumed: model.facts.counting.assumed }
    }
}
