//! A date and a time of day, with its offset from UTC.

use chrono::{DateTime, FixedOffset, SecondsFormat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::visit_mut::{VisitMut, visit_value_mut};
use toml_edit::{Datetime, DocumentMut, Value};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline, extend("title" = "date"))]
pub struct Date(pub DateTime<FixedOffset>);

impl Date {
    /// Since 1970.
    pub fn seconds(self) -> f64 {
        self.0.timestamp_millis() as f64 / 1e3
    }

    /// Another time, in the same zone.
    pub fn with_seconds(self, seconds: f64) -> Self {
        let utc = DateTime::from_timestamp_millis((seconds * 1e3).round() as i64);
        utc.map_or(self, |utc| Self(utc.with_timezone(self.0.offset())))
    }
}

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refuse = |cause| format!("{text} {cause}; write it like 2024-06-21T18:30:00+02:00");
        let mut written: Datetime = text.parse().map_err(|_| refuse("is not a date"))?;
        match (written.date, &mut written.time, written.offset) {
            (None, ..) => return Err(refuse("has no day")),
            (_, None, _) => return Err(refuse("has no time of day")),
            (.., None) => return Err(refuse("does not give its offset from UTC")),
            (Some(day), ..) if !(1..=3000).contains(&day.year) => {
                return Err(refuse("is not in the years 1 to 3000"));
            }
            (_, Some(time), _) => time.second = time.second.or(Some(0)),
        }
        let parsed = DateTime::parse_from_rfc3339(&written.to_string());
        parsed.map(Self).map_err(|_| refuse("is not a date"))
    }
}

impl From<Date> for String {
    fn from(date: Date) -> Self {
        date.0.to_rfc3339_opts(SecondsFormat::AutoSi, true)
    }
}

/// Puts a document's dates in quotes, since JSON and its schemas have no other way to hold one.
pub(super) fn quote_all(document: &mut DocumentMut) {
    struct Quoter;
    impl VisitMut for Quoter {
        fn visit_value_mut(&mut self, value: &mut Value) {
            match value.as_datetime() {
                Some(date) => *value = date.to_string().into(),
                None => visit_value_mut(self, value),
            }
        }
    }
    Quoter.visit_document_mut(document);
}

/// The reverse, for a value that is to be written into a file.
pub(super) fn unquote(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(unquote),
        Value::String(text) if Date::try_from(text.value().clone()).is_ok() => {
            let decor = text.decor().clone();
            *value = text.value().parse().unwrap_or_else(|_| value.clone());
            *value.decor_mut() = decor;
        }
        _ => {}
    }
}
