//! Numbers as people type them: `200000`, `200_000` and `2e5` are the same. Each error says what
//! was expected.

use willfit_core::Decimal;

/// A number of at least 0, such as a sum of dollars.
pub fn amount(text: &str) -> Result<Decimal, &'static str> {
    let number = text.trim().parse().or_else(|_| Decimal::from_scientific(text.trim()));
    number.ok().filter(|it| *it >= Decimal::ZERO).ok_or("expected a number of at least 0")
}

/// A whole number.
pub fn whole(text: &str) -> Result<u64, &'static str> {
    let number = amount(text).ok().filter(Decimal::is_integer);
    number.and_then(|it| it.try_into().ok()).ok_or("expected a whole number")
}

/// A whole number of at least 1.
pub fn limit(text: &str) -> Result<u64, &'static str> {
    whole(text).ok().filter(|&it| it > 0).ok_or("expected a whole number of at least 1")
}
