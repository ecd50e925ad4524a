//! Times as logs and people write them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};

/// A number above this is in milliseconds: as seconds, it would be after the year 5000.
const MOST_SECONDS: f64 = 1e11;

/// The time by the system's clock, or by the one that a build for WebAssembly has set.
pub fn now() -> DateTime<Utc> {
    willfit_count::clock::now().into()
}

/// A time in RFC 3339, a date, or seconds or milliseconds since 1970. With no offset it is in UTC.
/// The error says what was expected.
pub fn parse_time(text: &str) -> Result<DateTime<Utc>, &'static str> {
    let mut text = text.trim().to_ascii_uppercase();
    // ISO 8601 allows a comma before the fraction of a second, and Python's logging writes one.
    if text.contains(':') {
        text = text.replacen(',', ".", 1);
    }
    let in_utc = || {
        let day = || text.parse::<NaiveDate>().map(|it| it.and_time(NaiveTime::MIN));
        text.replacen(' ', "T", 1).parse::<NaiveDateTime>().or_else(|_| day()).ok()
    };
    let since_1970 = || {
        let number = text.parse::<f64>().ok().filter(|it| *it >= 0.0)?;
        let millis = if number > MOST_SECONDS { number } else { number * 1000.0 };
        DateTime::from_timestamp_millis(millis as i64)
    };
    let time = text.parse().ok().or_else(|| Some(in_utc()?.and_utc())).or_else(since_1970);
    time.ok_or("expected a time such as 2027-01-02T10:00:00Z")
}
