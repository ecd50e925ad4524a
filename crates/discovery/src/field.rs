use std::num::NonZeroU64;

use serde_json::Value;
use willfit_core::{Decimal, NaiveDate};

/// Reads a listing's field as a fact. Whatever is absent, null or of an unexpected type is
/// `None`, so a provider that changes one field does not cost a model its other facts.
pub trait Field {
    /// A number of tokens, however it is spelled: `8192`, `8192.0` or `"8192"`. Zero is unknown.
    fn limit(&self) -> Option<NonZeroU64>;

    /// Whether a list names `name`. A list that is present is a statement, so this is `None`
    /// only where there is no list.
    fn lists(&self, name: &str) -> Option<bool>;

    /// The strings of a list.
    fn names(&self) -> Vec<String>;

    /// The day of a date or of an RFC 3339 time.
    fn day(&self) -> Option<NaiveDate>;

    /// A price, multiplied by `factor`. A negative one is unknown.
    fn price(&self, factor: Decimal) -> Option<Decimal>;

    /// A price in dollars for one token, as dollars for a million.
    fn token_price(&self) -> Option<Decimal> {
        self.price(Decimal::from(1_000_000))
    }
}

impl Field for Value {
    fn limit(&self) -> Option<NonZeroU64> {
        NonZeroU64::new(decimal(self).filter(Decimal::is_integer)?.try_into().ok()?)
    }

    fn lists(&self, name: &str) -> Option<bool> {
        Some(self.as_array()?.iter().any(|it| it == name))
    }

    fn names(&self) -> Vec<String> {
        self.as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect()
    }

    fn day(&self) -> Option<NaiveDate> {
        Some(NaiveDate::parse_and_remainder(self.as_str()?, "%Y-%m-%d").ok()?.0)
    }

    fn price(&self, factor: Decimal) -> Option<Decimal> {
        let stated = decimal(self).filter(|price| *price >= Decimal::ZERO)?;
        Some(stated.checked_mul(factor)?.normalize())
    }
}

fn decimal(value: &Value) -> Option<Decimal> {
    let text = match value {
        Value::Number(number) => &number.to_string(),
        Value::String(text) => text.trim(),
        _ => return None,
    };
    text.parse().or_else(|_| Decimal::from_scientific(text)).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_limit_is_a_positive_whole_number_in_any_spelling() {
        for value in [json!(8000), json!(8000.0), json!("8000"), json!("8e3")] {
            assert_eq!(value.limit(), NonZeroU64::new(8000), "{value}");
        }
        for value in [json!(0), json!(-1), json!(1.5), json!(null), json!("big"), json!(1e40)] {
            assert_eq!(value.limit(), None, "{value}");
        }
    }

    #[test]
    fn an_empty_list_says_no_and_an_absent_one_says_nothing() {
        assert_eq!(json!(["tools"]).lists("tools"), Some(true));
        assert_eq!(json!([]).lists("tools"), Some(false));
        assert_eq!(json!(null).lists("tools"), None);
    }

    #[test]
    fn a_price_keeps_its_digits_and_a_negative_one_is_unknown() {
        assert_eq!(json!("0.0000000375").token_price(), "0.0375".parse().ok());
        assert_eq!(json!(3e-7).token_price(), "0.3".parse().ok());
        assert_eq!(json!("0").token_price(), Some(Decimal::ZERO));
        assert_eq!(json!("-1").token_price(), None);
    }
}
