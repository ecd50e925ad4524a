//! The tokenizer and chat template in a GGUF file, read as llama.cpp reads them.

mod metadata;
mod pre;
mod tokenizer;
mod vocabulary;

use std::{
    fmt,
    fs::File,
    io::{BufReader, ErrorKind},
    path::{Path, PathBuf},
};

use willfit_core::{Error, Result};

pub use self::tokenizer::GgufTokenizer;
use self::{metadata::Metadata, pre::PreTokenizer};

// Kinds of token.
const NORMAL: u8 = 1;
const UNKNOWN: u8 = 2;
const CONTROL: u8 = 3;
const USER_DEFINED: u8 = 4;

/// The metadata of a GGUF file. Its weights are never read.
///
/// ```no_run
/// use willfit_tokenize::{Gguf, PromptTokenizer};
///
/// let gguf = Gguf::open("model.gguf")?;
/// if let Some(tokenizer) = gguf.tokenizer()? {
///     let prompt = "<|im_start|>user\nHello";
///     let tokens = tokenizer.count_prompt(prompt)? + u64::from(gguf.adds_bos());
///     println!("{tokens} tokens; {}", tokenizer.doubt(prompt).unwrap_or("exact"));
/// }
/// # Ok::<(), willfit_core::Error>(())
/// ```
pub struct Gguf {
    path: PathBuf,
    metadata: Metadata,
}

impl Gguf {
    /// The most bytes that the metadata may have. The largest published vocabularies take 16 MB.
    pub const MAX_METADATA_BYTES: u64 = 64 << 20;

    /// Reads the metadata of the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, limit) = (path.as_ref(), Self::MAX_METADATA_BYTES);
        match File::open(path).and_then(|file| Metadata::read(BufReader::new(file), limit)) {
            Ok(metadata) => Ok(Self { path: path.to_owned(), metadata }),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => Err(Error::file(
                path,
                format_args!("the GGUF header is damaged, or over the limit of {limit} bytes"),
            )),
            Err(error) => Err(Error::file(path, error)),
        }
    }

    /// Prepares the tokenizer. `None` means that its [kind](Self::tokenizer_kind) is not one of
    /// `gpt2` (byte-level BPE), `llama` (SentencePiece BPE) and `gemma4`.
    pub fn tokenizer(&self) -> Result<Option<GgufTokenizer>> {
        GgufTokenizer::new(self).map_err(|cause| Error::file(&self.path, cause))
    }

    /// The kind of tokenizer that the file names, such as `gpt2` or `bert`.
    pub fn tokenizer_kind(&self) -> Option<&str> {
        self.metadata.text("tokenizer.ggml.model")
    }

    /// The Jinja chat template.
    pub fn chat_template(&self) -> Option<&str> {
        self.metadata.text("tokenizer.chat_template")
    }

    /// The template that some models have for requests with tools.
    pub fn tool_template(&self) -> Option<&str> {
        self.metadata.text("tokenizer.chat_template.tool_use")
    }

    /// The spelling of the token that begins a sequence.
    pub fn bos(&self) -> Option<&str> {
        self.token("tokenizer.ggml.bos_token_id", 1)
    }

    /// The spelling of the token that ends a sequence.
    pub fn eos(&self) -> Option<&str> {
        self.token("tokenizer.ggml.eos_token_id", 2)
    }

    /// Whether a server puts [`bos`](Self::bos) before the prompt. No count includes it.
    pub fn adds_bos(&self) -> bool {
        let usual =
            || self.is_sentencepiece() || self.pre_tokenizer().is_some_and(|it| it.adds_bos);
        self.metadata.flag("tokenizer.ggml.add_bos_token").unwrap_or_else(usual)
    }

    /// Whether a server puts [`eos`](Self::eos) after the prompt. No count includes it.
    pub fn adds_eos(&self) -> bool {
        self.metadata.flag("tokenizer.ggml.add_eos_token").unwrap_or(false)
    }

    fn token(&self, key: &str, in_sentencepiece: usize) -> Option<&str> {
        let stated = self.metadata.number(key).map(|id| id as usize);
        let id = stated.or(self.is_sentencepiece().then_some(in_sentencepiece))?;
        self.tokens().get(id).map(String::as_str)
    }

    fn tokens(&self) -> &[String] {
        self.metadata.texts("tokenizer.ggml.tokens")
    }

    /// Each token with its kind.
    fn kinds(&self) -> impl Iterator<Item = (&str, u8)> {
        let stated = self.metadata.numbers("tokenizer.ggml.token_type").iter().map(|&it| it as u8);
        self.tokens().iter().map(String::as_str).zip(stated.chain(std::iter::repeat(NORMAL)))
    }

    fn is_sentencepiece(&self) -> bool {
        self.tokenizer_kind() == Some("llama")
    }

    fn pre_tokenizer_name(&self) -> &str {
        self.metadata.text("tokenizer.ggml.pre").unwrap_or_default()
    }

    fn pre_tokenizer(&self) -> Option<PreTokenizer> {
        PreTokenizer::named(self.pre_tokenizer_name())
    }
}

impl fmt::Debug for Gguf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gguf").field("path", &self.path).finish_non_exhaustive()
    }
}
