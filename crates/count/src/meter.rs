//! Text to a range of tokens, by the best means that there is for a model.

use willfit_core::{Result, Span, Vocabulary};
use willfit_tokenize::Tokenizer;

use crate::{
    governor,
    json::Style,
    memo::{Form, Memo},
    short_texts::ShortText,
    tally::ToolMemo,
};

/// The heuristic's id in the memo: no vocabulary's number, and no tokenizer's address.
const HEURISTIC: usize = usize::MAX;
/// The vocabulary that stands in best for one that is not known.
const TYPICAL: Vocabulary = Vocabulary::O200k;

#[derive(Clone, Copy)]
pub(crate) struct Meter<'a> {
    means: Means<'a>,
    /// What tells these means from the others in the memo.
    id: usize,
    memo: &'a Memo,
    remembers: bool,
    /// The built-in vocabulary that counts, if one does.
    vocabulary: Option<Vocabulary>,
}

#[derive(Clone, Copy)]
enum Means<'a> {
    Tokenizer {
        tokenizer: &'a dyn Tokenizer,
        /// Whether it only stands in for the model's own.
        assumed: bool,
    },
    Heuristic {
        why: &'static str,
    },
}

impl<'a> Meter<'a> {
    pub(crate) fn builtin(vocabulary: Option<Vocabulary>, assumed: bool, memo: &'a Memo) -> Self {
        let estimate = |why| Self::new(Means::Heuristic { why }, HEURISTIC, memo);
        let Some(vocabulary) = vocabulary else {
            return estimate("the model's vocabulary is not known; text is estimated");
        };
        let Some(tokenizer) = willfit_tokenize::builtin(vocabulary) else {
            return estimate(willfit_tokenize::missing_note(vocabulary));
        };
        let meter = Self::new(Means::Tokenizer { tokenizer, assumed }, vocabulary as usize, memo);
        Self { vocabulary: Some(vocabulary), ..meter }
    }

    /// For a tokenizer that lives as long as `memo`, so that its address tells it from others.
    pub(crate) fn own(tokenizer: &'a dyn Tokenizer, memo: &'a Memo) -> Self {
        let id = std::ptr::from_ref(tokenizer).addr();
        Self::new(Means::Tokenizer { tokenizer, assumed: false }, id, memo)
    }

    fn new(means: Means<'a>, id: usize, memo: &'a Memo) -> Self {
        Self { means, id, memo, remembers: true, vocabulary: None }
    }

    /// This meter, for texts that are not expected to come again. To keep one is to hash and copy it.
    pub(crate) fn forgetful(self) -> Self {
        Self { remembers: false, ..self }
    }

    /// The tokens of `text`, or `None` once a tokenizer has found them to be more than `limit`.
    pub(crate) fn measure(&self, text: &str, limit: u64) -> Result<Option<Span>> {
        let Means::Tokenizer { tokenizer, .. } = self.means else {
            let estimate =
                || governor::work(text.len()).map(|()| Some(willfit_tokenize::estimate(text)));
            let range = self.remembered(Form::AsItIs, text, estimate)?;
            return Ok(range.map(|range| self.refined(range, text, limit)));
        };
        let count = || {
            governor::work(text.len())?;
            Ok(tokenizer.count_up_to(text, limit)?.map(Span::exact))
        };
        let short =
            self.vocabulary.filter(|_| self.remembers).and_then(|it| ShortText::of(text, it));
        let span = match short {
            Some(short) if let Some(tokens) = short.tokens() => Some(Span::exact(tokens)),
            Some(short) => count()?.inspect(|span| short.remember(span.tokens)),
            None => self.remembered(Form::AsItIs, text, count)?,
        };
        Ok(span.filter(|span| span.tokens <= limit))
    }

    /// The tokens of `text` once it is parsed and written compactly, or as it is if it is not JSON.
    pub(crate) fn measure_compact(&self, text: &str) -> Result<Option<Span>> {
        self.remembered(Form::CompactJson, text, || {
            let compact = serde_json::from_str(text).ok().map(|it| Style::COMPACT.render(&it));
            self.measure(compact.as_deref().unwrap_or(text), u64::MAX)
        })
    }

    fn remembered(
        &self,
        form: Form,
        text: &str,
        measure: impl FnOnce() -> Result<Option<Span>>,
    ) -> Result<Option<Span>> {
        match self.remembers {
            true => self.memo.get_or_measure((self.id, form), text, measure),
            false => measure(),
        }
    }

    /// The heuristic's `range`, with the count of a typical vocabulary as its best figure where that
    /// one is compiled in. Bills of other vocabularies are closer to it than to the heuristic's.
    fn refined(&self, range: Span, text: &str, limit: u64) -> Span {
        let typical =
            Self { remembers: self.remembers, ..Self::builtin(Some(TYPICAL), false, self.memo) };
        if range.low > limit || matches!(typical.means, Means::Heuristic { .. }) {
            return range;
        }
        match typical.measure(text, range.high) {
            Ok(Some(count)) => Span { tokens: count.tokens.max(range.low), ..range },
            _ => range,
        }
    }

    pub(crate) fn tokenizer(&self) -> Option<&'a dyn Tokenizer> {
        match self.means {
            Means::Tokenizer { tokenizer, .. } => Some(tokenizer),
            Means::Heuristic { .. } => None,
        }
    }

    /// This meter with `same` in place of its tokenizer, whose counts it must give.
    pub(crate) fn through(mut self, same: &'a dyn Tokenizer) -> Self {
        if let Means::Tokenizer { tokenizer, .. } = &mut self.means {
            *tokenizer = same;
        }
        self
    }

    /// What tells this meter from those that measure otherwise.
    pub(crate) fn id(&self) -> usize {
        self.id
    }

    pub(crate) fn tool_memo(&self) -> &'a ToolMemo {
        &self.memo.tools
    }

    /// Why text is not counted exactly, if it is not.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        match self.means {
            Means::Tokenizer { assumed, .. } => assumed.then_some(
                "the model's vocabulary is not confirmed; the nearest known one is used",
            ),
            Means::Heuristic { why } => Some(why),
        }
    }

    /// How far below and above `tokens` the model's own vocabulary may come out.
    pub(crate) fn margins(&self, tokens: u64) -> (u64, u64) {
        match self.means {
            // The largest change between generations so far is Claude 4.7's, at about a third more.
            Means::Tokenizer { assumed: true, .. } => (tokens / 5, tokens.div_ceil(3)),
            _ => (0, 0),
        }
    }
}
