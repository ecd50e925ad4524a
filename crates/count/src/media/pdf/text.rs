//! Follows a page's drawing operations to collect its text.
//!
//! lopdf's own `extract_text` skips forms, which hold all the text of many files, joins the last
//! word of a line to the first of the next, and parses every font anew for each page.

use std::{cell::Cell, collections::HashMap, rc::Rc};

use lopdf::{
    Dictionary, Document, Object, ObjectId, Stream,
    content::{Content, Operation},
};
use willfit_core::Result;

use super::{
    DEEPEST, MOST_BYTES, MOST_TABLE_BYTES,
    font::{Font, number},
    lines::{Lines, Matrix},
    readable, too_large,
};

/// What opening a stream is charged at the least, so that forms that draw forms come to an end.
const STREAM_COST: usize = 256;
/// The bytes that a glyph's width takes in memory.
const WIDTH_COST: usize = 16;
/// The most bytes of drawing operations that are parsed in one go.
const STRETCH: usize = 1 << 20;

pub(super) struct Extractor<'a> {
    document: &'a Document,
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    /// The forms that are being drawn, outermost first.
    forms: Vec<*const Stream>,
    lines: Lines,
    /// The bytes that have been unpacked or written.
    spent: &'a Cell<usize>,
}

/// The part of the graphics state that places text.
#[derive(Clone)]
struct Pen<'a> {
    page: Matrix,
    line: Matrix,
    run: Matrix,
    font: Rc<Font<'a>>,
    size: f32,
    leading: f32,
    spacing: f32,
}

impl Pen<'_> {
    fn start_line(&mut self, at: Matrix) {
        (self.line, self.run) = (at, at);
    }
}

impl<'a> Extractor<'a> {
    pub(super) fn new(document: &'a Document, spent: &'a Cell<usize>) -> Self {
        Self { document, fonts: HashMap::new(), forms: Vec::new(), lines: Lines::default(), spent }
    }

    /// The text of a page, or `None` if its content is missing or cannot be unpacked.
    pub(super) fn page(
        &mut self,
        id: ObjectId,
        resources: Option<&'a Dictionary>,
    ) -> Result<Option<String>> {
        if !self.document.get_page_contents(id).into_iter().all(|id| self.document.has_object(id)) {
            return Ok(None);
        }
        let content = self.document.get_page_content_with_limit(id, self.room());
        let Some(content) = readable(content, MOST_BYTES)? else { return Ok(None) };
        let (one, font) = (Matrix::IDENTITY, Rc::default());
        let pen =
            Pen { page: one, line: one, run: one, font, size: 1.0, leading: 0.0, spacing: 0.0 };
        self.draw(&content, resources, pen)?;
        Ok(Some(std::mem::take(&mut self.lines).finish()))
    }

    fn draw(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut pen: Pen<'a>,
    ) -> Result<()> {
        self.spend(content.len().max(STREAM_COST))?;
        let mut saved = Vec::new();
        for operation in operations(content) {
            let operands = operation.operands.as_slice();
            let at = |at| operands.get(at).map_or(0.0, number);
            match operation.operator.as_str() {
                "q" if saved.len() < DEEPEST => saved.push(pen.clone()),
                "Q" => pen = saved.pop().unwrap_or(pen),
                "cm" => pen.page = Matrix(std::array::from_fn(at)).then(pen.page),
                "BT" => pen.start_line(Matrix::IDENTITY),
                "Tm" => pen.start_line(Matrix(std::array::from_fn(at))),
                "Td" => pen.start_line(pen.line.shifted(at(0), at(1))),
                "TD" => {
                    pen.leading = -at(1);
                    pen.start_line(pen.line.shifted(at(0), at(1)));
                }
                "TL" => pen.leading = at(0),
                "Tc" => pen.spacing = at(0),
                "Tf" => {
                    pen.size = at(1);
                    pen.font = self.font(self.resource(resources, b"Font", operands))?;
                }
                "Tj" | "TJ" => self.show(operands, &mut pen)?,
                "T*" | "'" | "\"" => {
                    pen.start_line(pen.line.shifted(0.0, -pen.leading));
                    self.show(&operands[operands.len().saturating_sub(1)..], &mut pen)?;
                }
                "Do" => {
                    if let Some(Object::Stream(it)) = self.resource(resources, b"XObject", operands)
                    {
                        self.form(it, resources, &pen)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn show(&mut self, items: &[Object], pen: &mut Pen) -> Result<()> {
        for item in items {
            match item {
                Object::String(codes, _) => {
                    let text = pen.font.text(codes);
                    self.spend(text.len())?;
                    let spacing = pen.spacing * text.chars().count() as f32;
                    let width = pen.font.width(codes) * pen.size + spacing;
                    self.lines.write(&text, pen.run.then(pen.page), pen.size, width);
                    pen.run = pen.run.shifted(width, 0.0);
                }
                Object::Array(items) => self.show(items, pen)?,
                step => pen.run = pen.run.shifted(-number(step) / 1000.0 * pen.size, 0.0),
            }
        }
        Ok(())
    }

    fn form(
        &mut self,
        form: &'a Stream,
        outer: Option<&'a Dictionary>,
        pen: &Pen<'a>,
    ) -> Result<()> {
        let is_form =
            form.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|it| it == b"Form");
        if !is_form || self.forms.len() == DEEPEST || self.forms.contains(&std::ptr::from_ref(form))
        {
            return Ok(());
        }
        if let Some(content) = readable(form.get_plain_content_with_limit(self.room()), MOST_BYTES)?
        {
            let own = self.document.get_dict_in_dict(&form.dict, b"Resources").ok();
            self.forms.push(form);
            self.draw(&content, own.or(outer), pen.clone())?;
            self.forms.pop();
        }
        Ok(())
    }

    fn font(&mut self, font: Option<&'a Object>) -> Result<Rc<Font<'a>>> {
        let Some(Object::Dictionary(font)) = font else { return Ok(Rc::default()) };
        if let Some(known) = self.fonts.get(&std::ptr::from_ref(font)) {
            return Ok(known.clone());
        }
        // Any number of fonts can share one table, and each parses it again.
        if let Ok(Object::Stream(table)) = font.get_deref(b"ToUnicode", self.document) {
            let table = table.get_plain_content_with_limit(MOST_TABLE_BYTES);
            self.spend(readable(table, MOST_TABLE_BYTES)?.map_or(0, |table| table.len()))?;
        }
        let encoding = font.get_font_encoding_with_limit(self.document, MOST_TABLE_BYTES);
        let parsed = Rc::new(Font::new(self.document, font, readable(encoding, MOST_TABLE_BYTES)?));
        self.spend(parsed.entries() * WIDTH_COST)?;
        self.fonts.insert(font, Rc::clone(&parsed));
        Ok(parsed)
    }

    /// The resource of that kind which the first operand names.
    fn resource(
        &self,
        resources: Option<&'a Dictionary>,
        kind: &[u8],
        operands: &[Object],
    ) -> Option<&'a Object> {
        let named = self.document.get_dict_in_dict(resources?, kind).ok()?;
        named.get_deref(operands.first()?.as_name().ok()?, self.document).ok()
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent.update(|spent| spent.saturating_add(bytes));
        if self.spent.get() > MOST_BYTES { Err(too_large(MOST_BYTES)) } else { Ok(()) }
    }

    fn room(&self) -> usize {
        MOST_BYTES.saturating_sub(self.spent.get())
    }
}

/// Parsed operands take a hundred times their bytes, so the parser sees only some lines at a time.
/// That can lose an operation that is written over several, which the count's range allows for.
fn operations(mut content: &[u8]) -> impl Iterator<Item = Operation> {
    let stretches = std::iter::from_fn(move || {
        let length = content.get(..STRETCH).map_or(content.len(), |most| {
            memchr::memrchr2(b'\n', b'\r', most).map_or(STRETCH, |end| end + 1)
        });
        content.split_off(..length).filter(|stretch| !stretch.is_empty())
    });
    stretches.flat_map(|stretch| Content::decode_iter(stretch).map_while(std::result::Result::ok))
}
