//! The switches, which fail closed: whatever cannot be read enforces, with a warning.

use toml::{Spanned, Value};
use willfit_selection::Enforcement;

use super::source::{Source, unknown};

const KEY: &str = "operation_capability_enforcement";

pub(super) fn routing(
    routing: Option<Spanned<Value>>,
    source: &Source,
    warnings: &mut Vec<String>,
) -> Enforcement {
    let Some(routing) = routing else { return Enforcement::Enforce };
    let faults: Vec<String> = match routing.as_ref() {
        Value::Table(table) => {
            let fault = |(key, value): (&String, _)| match key == KEY {
                true => fault(&format!("routing.{KEY}"), value),
                false => Some(format!("under `routing`, {}", unknown("key", key, &[KEY]))),
            };
            table.iter().filter_map(fault).collect()
        }
        other => vec![format!("`routing` is {other}, not a table")],
    };
    let setting = routing.as_ref().get(KEY).and_then(Value::as_str).filter(|_| faults.is_empty());
    warnings.extend(faults.iter().map(|fault| enforcing(source, &routing, fault)));
    Enforcement::from_setting(setting)
}

pub(super) fn fit_check(
    value: Option<Spanned<Value>>,
    source: &Source,
    warnings: &mut Vec<String>,
) -> Enforcement {
    let Some(value) = value else { return Enforcement::Enforce };
    warnings
        .extend(fault("fit_check", value.as_ref()).map(|fault| enforcing(source, &value, &fault)));
    Enforcement::from_setting(value.as_ref().as_str())
}

fn fault(name: &str, value: &Value) -> Option<String> {
    let is_sound = matches!(value.as_str(), Some("enforce" | "observe"));
    (!is_sound).then(|| format!("`{name}` is {value}, not \"enforce\" or \"observe\""))
}

fn enforcing(source: &Source, value: &Spanned<Value>, fault: &str) -> String {
    source.at(value.span(), format_args!("{fault} (enforcing)"))
}
