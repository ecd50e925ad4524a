use std::{
    any::Any,
    fmt,
    ops::Range,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{Arc, OnceLock},
};

use crate::Dimensions;

/// An image, a sound, a video or a document in a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Media {
    /// Whether it is an image, a sound, a video or a document.
    pub kind: MediaKind,
    /// Where its bytes are.
    pub source: MediaSource,
    /// The media type that the body declares, such as `image/png`. OpenAI's audio `format`
    /// becomes `audio/wav` or `audio/mp3`.
    pub mime: Option<String>,
    /// The file name or title.
    pub name: Option<String>,
    /// The detail or resolution asked for, as written.
    pub detail: Option<String>,
}

setters!(Media {
    with_kind(kind: MediaKind),
    with_source(source: MediaSource),
    with_mime(mime: Option<String>),
    with_name(name: Option<String>),
    with_detail(detail: Option<String>),
});

impl Media {
    /// Media with no declared type, name or detail.
    pub fn new(kind: MediaKind, source: MediaSource) -> Self {
        Self { kind, source, mime: None, name: None, detail: None }
    }
}

named! {
    /// What sort of thing a piece of media is.
    #[non_exhaustive]
    pub enum MediaKind as "kind of media" {
        /// A picture.
        Image = "image",
        /// A sound.
        Audio = "audio",
        /// A film.
        Video = "video",
        /// A PDF or another file.
        Document = "document",
    }
}

/// Where the bytes of a piece of media are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MediaSource {
    /// In the request, without any `data:` prefix.
    Inline(Base64),
    /// In the request, as plain text.
    Text(String),
    /// At a URL, which willfit never fetches.
    Url(String),
    /// With the provider, under this id.
    File(String),
}

/// Base64 text. It can point into the request's body, so that large media is not copied.
#[derive(Clone)]
pub struct Base64 {
    backing: Arc<String>,
    range: Range<usize>,
    dimensions: Arc<OnceLock<Dimensions>>,
    content: Arc<OnceLock<Parsed>>,
}

type Parsed = Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>;

impl Base64 {
    /// The given range of `backing`, or `None` if that is not a range of it.
    pub fn shared(backing: Arc<String>, range: Range<usize>) -> Option<Self> {
        backing.get(range.clone())?;
        Some(Self { backing, range, dimensions: Arc::default(), content: Arc::default() })
    }

    /// A cache of the file's dimensions, so that it is parsed only once. Clones share it.
    #[doc(hidden)]
    pub fn dimensions(&self) -> &OnceLock<Dimensions> {
        &self.dimensions
    }

    /// The same for a document's content, in a type of the crate that parses it.
    #[doc(hidden)]
    pub fn content(&self) -> &OnceLock<Parsed> {
        &self.content
    }

    /// The encoded text.
    pub fn as_str(&self) -> &str {
        &self.backing[self.range.clone()]
    }
}

impl From<String> for Base64 {
    fn from(text: String) -> Self {
        let (range, backing) = (0..text.len(), Arc::new(text));
        Self { backing, range, dimensions: Arc::default(), content: Arc::default() }
    }
}

impl PartialEq for Base64 {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Base64 {}

impl fmt::Debug for Base64 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Base64({} bytes)", self.range.len())
    }
}
