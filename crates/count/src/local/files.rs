//! A model's own tokenizer and chat templates, from a folder, a `tokenizer.json` or a GGUF file.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use serde_json::Value;
use willfit_core::{Error, Result};
use willfit_tokenize::{Gguf, GgufTokenizer, HuggingFace, PromptTokenizer};

use super::{jinja::Fault, template::Template};

const TOKENIZER: &str = "tokenizer.json";
/// The largest published `tokenizer_config.json` has little over 1 MB.
const MAX_SETTINGS_BYTES: u64 = 8 << 20;

pub(super) struct Files {
    pub(super) tokenizer: OwnTokenizer,
    /// The spellings of `bos_token`, `eos_token` and the like, by those names.
    pub(super) specials: Vec<(&'static str, String)>,
    pub(super) adds_bos: bool,
    pub(super) adds_eos: bool,
    /// How many tokens go around a text that has no template.
    pub(super) framing: u64,
    template: Option<Unread>,
    tool_template: Option<Unread>,
}

pub(super) enum OwnTokenizer {
    HuggingFace(Box<HuggingFace>),
    Gguf(Box<GgufTokenizer>),
}

/// A template is compiled when a chat needs it, so a broken one does not stop other counts.
struct Unread(String, OnceLock<Result<Arc<Template>, Fault>>);

impl Files {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { main_file(path)? } else { path.to_owned() };
        let mut magic = Vec::new();
        let read = open(&path).and_then(|file| file.take(4).read_to_end(&mut magic));
        read.map_err(|cause| Error::file(&path, cause))?;
        // Ollama's blobs have no extension.
        if magic == b"GGUF" || is_gguf(&path) {
            Self::gguf(&path)
        } else {
            Self::hugging_face(&path)
        }
    }

    pub(super) fn template(&self, has_tools: bool) -> Option<Result<Arc<Template>, Fault>> {
        let for_tools = self.tool_template.as_ref().filter(|_| has_tools);
        let Unread(source, compiled) = for_tools.or(self.template.as_ref())?;
        Some(compiled.get_or_init(|| Template::new(source).map(Arc::new)).clone())
    }

    pub(super) fn special(&self, name: &str) -> Option<&str> {
        self.specials.iter().find(|(it, _)| *it == name).map(|(_, spelling)| &**spelling)
    }

    fn gguf(path: &Path) -> Result<Self> {
        let gguf = Gguf::open(path)?;
        let tokenizer = gguf.tokenizer()?.ok_or_else(|| {
            let kind = gguf.tokenizer_kind().unwrap_or("none");
            let advice = "name the model's tokenizer.json instead";
            Error::file(path, format_args!("its tokenizer, {kind:?}, is not supported; {advice}"))
        })?;
        let specials = [("bos_token", gguf.bos()), ("eos_token", gguf.eos())].into_iter();
        Ok(Self {
            tokenizer: OwnTokenizer::Gguf(tokenizer.into()),
            specials: specials.filter_map(|(name, it)| Some((name, it?.to_owned()))).collect(),
            adds_bos: gguf.adds_bos(),
            adds_eos: gguf.adds_eos(),
            framing: u64::from(gguf.adds_bos()) + u64::from(gguf.adds_eos()),
            template: gguf.chat_template().and_then(Unread::new),
            tool_template: gguf.tool_template().and_then(Unread::new),
        })
    }

    fn hugging_face(path: &Path) -> Result<Self> {
        let tokenizer = HuggingFace::open(path)?;
        let beside = |name| path.with_file_name(name);
        let config = json(&beside("tokenizer_config.json"))?;
        let older = json(&beside("special_tokens_map.json"))?;
        let processor = json(&beside("chat_template.json"))?;

        let spelling = |token: &Value| Some(token.as_str().or(token["content"].as_str())?.into());
        let special = |name| Some((name, spelling(&config[name]).or(spelling(&older[name]))?));
        let names = ["bos_token", "eos_token", "unk_token", "pad_token", "sep_token", "cls_token"];
        let template = |file, name| {
            let listed = || named(&config, name).or(named(&processor, name)).map(str::to_owned);
            Ok::<_, Error>(text(&beside(file))?.or_else(listed).as_deref().and_then(Unread::new))
        };
        let framing = tokenizer.framing()?;
        let adds_eos = config["add_eos_token"] == true;
        Ok(Self {
            tokenizer: OwnTokenizer::HuggingFace(tokenizer.into()),
            specials: names.into_iter().filter_map(special).collect(),
            adds_bos: config["add_bos_token"].as_bool().unwrap_or(framing > adds_eos.into()),
            adds_eos,
            framing,
            template: template("chat_template.jinja", "default")?,
            tool_template: template("additional_chat_templates/tool_use.jinja", "tool_use")?,
        })
    }
}

impl OwnTokenizer {
    pub(super) fn get(&self) -> &dyn PromptTokenizer {
        match self {
            Self::HuggingFace(tokenizer) => &**tokenizer,
            Self::Gguf(tokenizer) => &**tokenizer,
        }
    }

    /// Why a server may split `text` otherwise.
    pub(super) fn doubt(&self, text: &str) -> Option<&str> {
        match self {
            Self::HuggingFace(_) => None,
            Self::Gguf(tokenizer) => tokenizer.doubt(text),
        }
    }
}

impl Unread {
    fn new(source: &str) -> Option<Self> {
        (!source.trim().is_empty()).then(|| Self(source.to_owned(), OnceLock::new()))
    }
}

/// The template called `name` in settings that hold one template or a list of them.
fn named<'a>(settings: &'a Value, name: &str) -> Option<&'a str> {
    match &settings["chat_template"] {
        Value::Array(list) => list.iter().find(|it| it["name"] == name)?["template"].as_str(),
        Value::Object(by_name) => by_name.get(name)?.as_str(),
        only => only.as_str().filter(|_| name == "default"),
    }
}

fn main_file(folder: &Path) -> Result<PathBuf> {
    if folder.join(TOKENIZER).exists() {
        return Ok(folder.join(TOKENIZER));
    }
    let entries = fs::read_dir(folder).map_err(|cause| Error::file(folder, cause))?;
    let mut models = entries.flatten().map(|entry| entry.path()).filter(|path| is_gguf(path));
    let why = match (models.next(), models.next()) {
        (Some(only), None) => return Ok(only),
        (Some(_), Some(_)) => "the folder has several GGUF files; name one of them",
        (None, _) => "the folder has no tokenizer.json and no GGUF file",
    };
    Err(Error::file(folder, why))
}

fn is_gguf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gguf"))
}

/// Opens a regular file. A pipe would block, and could not be read twice.
fn open(path: &Path) -> std::io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(std::io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// The text of a file that a model may not have.
fn text(path: &Path) -> Result<Option<String>> {
    let mut text = String::new();
    match open(path).and_then(|file| file.take(MAX_SETTINGS_BYTES + 1).read_to_string(&mut text)) {
        Ok(bytes) if bytes as u64 > MAX_SETTINGS_BYTES => {
            Err(Error::file(path, format_args!("over the limit of {MAX_SETTINGS_BYTES} bytes")))
        }
        Ok(_) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::file(path, cause)),
    }
}

fn json(path: &Path) -> Result<Value> {
    let Some(text) = text(path)? else { return Ok(Value::Null) };
    let parsed = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    parsed.map_err(|cause| Error::file(path, cause))
}
