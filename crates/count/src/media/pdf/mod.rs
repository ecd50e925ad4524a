//! The pages of a PDF, with their sizes and text.

mod cmap;
mod effort;
mod font;
mod lines;
mod load;
mod scan;
mod text;

use std::{any::Any, sync::Arc};

use lopdf::{Dictionary, Document, Object};
use willfit_core::{Base64, Error, Result};

pub(super) use self::effort::Effort;
use self::{load::load, text::Extractor};
use super::{Page, decoded::Decoded};
use crate::memo::Memo;

/// Five times what the most generous provider takes.
const MOST_PAGES: usize = 5000;
/// The deepest nesting of page trees and forms that is followed.
const DEEPEST: usize = 32;
const US_LETTER: (f64, f64) = (612.0, 792.0);

/// A file's pages, and the [`Effort`] that reading them took.
pub(crate) struct Pdf {
    pages: Arc<[Page]>,
    bytes: usize,
    steps: usize,
}

impl Pdf {
    /// The bytes that it holds.
    pub(crate) fn memory(&self) -> usize {
        self.pages.iter().map(|it| size_of::<Page>() + it.text.capacity()).sum()
    }
}

/// The pages, or `None` if the file is damaged or needs a password. They stay with `file`, for
/// another model or a trial of `trim`, and in `memo`, for another request.
pub(super) fn pages(
    file: &Base64,
    effort: &mut Effort,
    memo: Option<&Memo>,
) -> Result<Option<Arc<[Page]>>> {
    let own = file.content().get().and_then(|it| (&**it as &dyn Any).downcast_ref::<Arc<Pdf>>());
    let pdf = match own.cloned().or_else(|| memo?.pdf(file.as_str())) {
        Some(pdf) => {
            // The limits of a request do not depend on what was read before it.
            effort.spend(pdf.bytes)?;
            effort.step(pdf.steps)?;
            pdf
        }
        None => {
            let Some(pdf) = read(file, effort)?.map(Arc::new) else { return Ok(None) };
            // The budgets of memory allow for a copy of each string in a body, which base64 does not need.
            if pdf.memory() > file.as_str().len() {
                return Ok(Some(Arc::clone(&pdf.pages)));
            }
            memo.inspect(|memo| memo.keep_pdf(file.as_str(), Arc::clone(&pdf)));
            pdf
        }
    };
    file.content().get_or_init(|| Box::new(Arc::clone(&pdf)));
    Ok(Some(Arc::clone(&pdf.pages)))
}

fn read(file: &Base64, effort: &mut Effort) -> Result<Option<Pdf>> {
    let (before, Ok(bytes)) = (*effort, Decoded::new(file.as_str()).read_all()) else {
        return Ok(None);
    };
    let pages = parse(bytes, effort)?;
    let (bytes, steps) = (effort.bytes - before.bytes, effort.steps - before.steps);
    Ok(pages.map(|pages| Pdf { pages: pages.into(), bytes, steps }))
}

fn parse(bytes: Vec<u8>, effort: &mut Effort) -> Result<Option<Vec<Page>>> {
    let Some(document) = load(&bytes, effort)? else { return Ok(None) };
    drop(bytes);
    if document.page_iter().nth(MOST_PAGES).is_some() {
        return Err(Error::TooLarge { what: "a PDF", limit: MOST_PAGES as u64, unit: "pages" });
    }
    let mut extractor = Extractor::new(&document, effort);
    let mut pages = Vec::new();
    for id in document.page_iter() {
        let Ok(page) = document.get_dictionary(id) else { return Ok(None) };
        let (width, height) = size(&document, page).unwrap_or(US_LETTER);
        let resources = inherited(&document, page, b"Resources").and_then(|it| it.as_dict().ok());
        let Some(mut text) = extractor.page(id, resources)? else { return Ok(None) };
        text.shrink_to_fit();
        pages.push(Page { width, height, text });
    }
    Ok((!pages.is_empty()).then_some(pages))
}

fn size(document: &Document, page: &Dictionary) -> Option<(f64, f64)> {
    let corners = inherited(document, page, b"MediaBox")?.as_array().ok()?;
    let at = |at: usize| document.dereference(corners.get(at)?).ok()?.1.as_float_f64().ok();
    // The format allows no side over 200 inches.
    let side = |side: f64| Some(side.abs()).filter(|side| (1.0..=14_400.0).contains(side));
    let (width, height) = (side(at(2)? - at(0)?)?, side(at(3)? - at(1)?)?);
    let turn = inherited(document, page, b"Rotate").and_then(|it| it.as_i64().ok());
    Some(if turn.unwrap_or(0) % 180 == 0 { (width, height) } else { (height, width) })
}

fn inherited<'a>(document: &'a Document, page: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
    let parent = |node: &&'a Dictionary| document.get_dict_in_dict(node, b"Parent").ok();
    std::iter::successors(Some(page), parent)
        .take(DEEPEST)
        .find_map(|node| node.get_deref(key, document).ok())
}
