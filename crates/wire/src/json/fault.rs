use std::fmt;

use willfit_core::Error;

pub(crate) type Parsed<T> = Result<T, Fault>;

/// What is wrong with a value. Its path grows as the fault passes outwards, so that a sound body
/// pays nothing for paths.
#[derive(Debug)]
pub(crate) struct Fault {
    path: String,
    cause: String,
}

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self { path: String::new(), cause: cause.to_string() }
    }

    pub(crate) fn missing(name: &str) -> Self {
        Self::new("this field is required").in_field(name)
    }

    pub(crate) fn in_field(self, name: &str) -> Self {
        Self { path: format!(".{name}{}", self.path), ..self }
    }

    pub(crate) fn in_item(self, index: usize) -> Self {
        Self { path: format!("[{index}]{}", self.path), ..self }
    }
}

impl From<Fault> for Error {
    fn from(Fault { path, cause }: Fault) -> Self {
        let place = (!path.is_empty()).then(|| path.trim_start_matches('.').to_owned());
        Self::InvalidRequest { place, cause }
    }
}
