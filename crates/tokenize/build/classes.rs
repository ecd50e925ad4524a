//! Prepares the class of every code point.

use std::path::Path;

use regex_syntax::hir::{Class, HirKind};

use crate::{Result, class::DEFINITIONS};

pub(crate) fn prepare(out: &Path) -> Result<()> {
    let mut classes = vec![0; char::MAX as usize + 1];
    for (bit, definition) in DEFINITIONS {
        let HirKind::Class(Class::Unicode(class)) = regex_syntax::parse(definition)?.into_kind()
        else {
            return Err(format!("{definition} is not a class").into());
        };
        for range in class.ranges() {
            classes[range.start() as usize..=range.end() as usize].fill(bit);
        }
    }
    Ok(std::fs::write(out.join("classes"), classes)?)
}
