//! What chat templates expect of Python and of `transformers`.

use std::{fmt::Write, sync::LazyLock};

use minijinja::{
    Environment, Error, ErrorKind, State, Value, filters,
    value::{Kwargs, StringInput, ValueKind},
};
use minijinja_contrib::pycompat;

use super::{guard::pay, source::ONE};
use crate::json::Style;

/// The kind of error that `raise_exception` gives. The engine never does, as it loads no files.
pub(super) const RAISED: ErrorKind = ErrorKind::TemplateNotFound;
/// Set in a run's state once it has read the clock.
pub(super) const DATED: &str = "dated";

const MAX_INDENT: usize = 16;

pub(super) fn environment() -> Environment<'static> {
    static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
        let mut environment = Environment::new();
        // Room for a macro that follows a schema 30 levels down.
        environment.set_recursion_limit(250);
        environment.set_unknown_method_callback(method);
        environment.remove_global("debug");
        environment.remove_filter("pprint");
        environment.add_global(ONE, 1);
        environment.add_filter("tojson", tojson);
        environment.add_filter("trim", trim);
        environment.add_function("strftime_now", strftime_now);
        environment.add_function("raise_exception", |message: String| {
            Err::<(), _>(Error::new(RAISED, message))
        });
        environment.add_test("iterable", is_collection);
        environment.add_test("sequence", is_collection);
        environment
    });
    ENVIRONMENT.clone()
}

/// In Python a string and a dictionary are both iterable and sequences, and `None` is neither.
fn is_collection(value: &Value) -> bool {
    use ValueKind::{Iterable, Map, Seq, String, Undefined};
    matches!(value.kind(), Seq | Iterable | Map | String | Undefined)
}

fn method(state: &mut State, value: &Value, name: &str, args: &[Value]) -> Result<Value, Error> {
    if let (Some(pattern), "format") = (value.as_str(), name) {
        // The engine charges only afterwards for what this repeats or pads.
        let longest = args.iter().map(|it| it.to_string().len()).max().unwrap_or(0);
        let numbers = pattern.split(|it: char| !it.is_ascii_digit());
        let widest = numbers.filter_map(|it| it.parse::<usize>().ok()).max().unwrap_or(0);
        pay(state, pattern.matches('{').count().saturating_mul(longest.max(widest)))?;
    }
    if let (Some(text), "strip" | "lstrip" | "rstrip", [set]) = (value.as_str(), name, args) {
        pay_to_strip(state, text, set.as_str())?;
    }
    pycompat::unknown_method_callback(state, value, name, args)
}

fn trim(state: &State, value: &Value, set: Option<&str>) -> Result<Value, Error> {
    let text = StringInput::new(state, value)?;
    pay_to_strip(state, text.as_str(), set)?;
    Ok(filters::trim(text, set.map(Into::into)))
}

/// Each character of `text` may be looked for in all of `set`. The usual sets go free.
fn pay_to_strip(state: &State, text: &str, set: Option<&str>) -> Result<(), Error> {
    pay(state, text.len().saturating_mul(set.map_or(0, str::len) / 16))
}

/// Python's `json.dumps`, which unlike Jinja's own filter escapes no HTML and sorts no keys.
fn tojson(
    state: &State,
    value: &Value,
    ascii: Option<bool>,
    named: Kwargs,
) -> Result<String, Error> {
    let separators: Option<Vec<String>> = named.get("separators")?;
    let mut style = match named.get::<Option<usize>>("indent")? {
        Some(spaces) if spaces > MAX_INDENT => return Err(ErrorKind::OutOfFuel.into()),
        Some(spaces) => Style::indented(spaces),
        None if separators.is_some_and(|it| it == [",", ":"]) => Style::COMPACT,
        None => Style::SPACED,
    };
    if named.get::<Option<bool>>("sort_keys")? == Some(true) {
        style = style.sorted();
    }
    if named.get::<Option<bool>>("ensure_ascii")?.or(ascii) == Some(true) {
        style = style.ascii();
    }
    let value = serde_json::to_value(value).map_err(|_| ErrorKind::BadSerialization)?;
    let json = style.render(&value);
    // Walking a value is slower than copying its bytes.
    pay(state, json.len() * 4).map(|()| json)
}

fn strftime_now(state: &mut State, pattern: &str) -> Result<String, Error> {
    state.set_temp(DATED, true.into());
    let mut date = String::new();
    write!(date, "{}", chrono::Utc::now().format(pattern)).map_err(Error::from)?;
    Ok(date)
}
