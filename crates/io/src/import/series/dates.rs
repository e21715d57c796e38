//! Dates, times of day and time zones, as gauges and spreadsheets write them.

use chrono::{Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Formats that can be read only one way.
#[rustfmt::skip]
const PLAIN_FORMATS: [&str; 16] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d %B %Y", "%d %B %y", "%d-%B-%Y",
    "%d-%B-%y", "%d/%B/%Y", "%Y-%B-%d", "%B %d, %Y", "%B %d %Y", "%A, %d %B %Y", "%A, %B %d, %Y",
    "%Y%m%d",
];
#[rustfmt::skip]
const CLOCK_FORMATS: [&str; 7] =
    ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H.%M.%S", "%H%M%S", "%H%M"];
/// Hours ahead of UTC. A name that several countries use has the meaning that the USGS gives it.
#[rustfmt::skip]
const ZONES: [(&[&str], f64); 18] = [
    (&["Z", "UTC", "GMT", "WET"], 0.0), (&["CET", "MEZ", "BST"], 1.0), (&["CEST", "MESZ", "EET"], 2.0),
    (&["EEST"], 3.0), (&["AWST"], 8.0), (&["JST", "KST"], 9.0), (&["ACST"], 9.5), (&["AEST"], 10.0),
    (&["AEDT"], 11.0), (&["NZST"], 12.0), (&["NZDT"], 13.0), (&["AST", "EDT"], -4.0),
    (&["EST", "CDT"], -5.0), (&["CST", "MDT"], -6.0), (&["MST", "PDT"], -7.0),
    (&["PST", "AKDT"], -8.0), (&["AKST", "HDT"], -9.0), (&["HST"], -10.0),
];

/// The order of day, month and year in a date such as 03/04/2021.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub(super) const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    fn formats(self) -> &'static [&'static str] {
        match self {
            Self::Dmy => &["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y"],
            Self::Mdy => &["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y", "%m.%d.%Y", "%m.%d.%y"],
            Self::Ymd => &["%y/%m/%d", "%y-%m-%d", "%y.%m.%d"],
        }
    }

    /// As a heading such as `Date (dd/mm/yyyy)` states it.
    pub(super) fn in_heading(heading: &str) -> Option<Self> {
        let heading = heading.to_lowercase();
        let [day, month, year] = ["dd", "mm", "yy"].map(|part| heading.find(part));
        let (day, month, year) = (day?, month?, year?);
        Some(match (year < day, day < month) {
            (true, _) => Self::Ymd,
            (false, true) => Self::Dmy,
            (false, false) => Self::Mdy,
        })
    }
}

/// A date and time as a file gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timestamp {
    pub local: NaiveDateTime,
    pub zone: Option<FixedOffset>,
}

impl Timestamp {
    /// With no `order`, only formats that can be read one way are tried.
    pub(in crate::import) fn parse(text: &str, order: Option<DateOrder>) -> Option<Self> {
        let mut formats = order.map_or(&[][..], DateOrder::formats).iter().chain(&PLAIN_FORMATS);
        formats.find_map(|&format| {
            let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
            let is_whole = match format {
                "%Y%m%d" => text.len() - rest.len() == 8 && (1800..2200).contains(&date.year()),
                _ => (1000..=3000).contains(&date.year()) && !rest.starts_with(char::is_numeric),
            };
            let rest =
                Some(rest.trim_start_matches(['T', ' ', ',', '_', ':'])).filter(|_| is_whole)?;
            let (time, rest) = time_of_day(rest).unwrap_or((TimeDelta::zero(), rest));
            let zone = if rest.trim().is_empty() { None } else { Some(zone(rest.trim())?) };
            Some(Self { local: date.and_time(NaiveTime::MIN) + time, zone })
        })
    }

    /// Since 1970. One with no zone counts as UTC.
    pub fn seconds(self) -> f64 {
        let ahead = self.zone.map_or(0, |zone| zone.local_minus_utc());
        self.local.and_utc().timestamp_millis() as f64 / 1e3 - f64::from(ahead)
    }
}

/// The time since midnight at the start of `text`, and the rest of it.
fn time_of_day(text: &str) -> Option<(TimeDelta, &str)> {
    // HEC's programs end a day at 24:00.
    if let Some(rest) = ["24:00:00", "24:00", "2400"].iter().find_map(|it| text.strip_prefix(it)) {
        return Some((TimeDelta::days(1), rest));
    }
    if let (2, Ok(hour @ 0..=24)) = (text.len(), text.parse()) {
        return Some((TimeDelta::hours(hour), ""));
    }
    let (time, rest) =
        CLOCK_FORMATS.iter().find_map(|it| NaiveTime::parse_and_remainder(text, it).ok())?;
    Some((time - NaiveTime::MIN, rest))
}

pub(super) fn is_date(cell: &str) -> bool {
    DateOrder::ALL.into_iter().any(|order| Timestamp::parse(cell, Some(order)).is_some())
}

pub(super) fn is_clock(cell: &str) -> bool {
    elapsed(cell).is_some()
        || time_of_day(cell).is_some_and(|(_, rest)| rest.is_empty() || zone(rest.trim()).is_some())
}

/// The seconds in `H:MM` or `H:MM:SS`, whose hours may pass 24.
pub(super) fn elapsed(cell: &str) -> Option<f64> {
    let (hours, rest) = cell.split_once(':')?;
    let past = ["%H:%M:%S%.f", "%H:%M"]
        .iter()
        .find_map(|format| NaiveTime::parse_from_str(&format!("0:{rest}"), format).ok())?;
    let hours: u32 = hours.parse().ok()?;
    Some(f64::from(hours) * 3600.0 + (past - NaiveTime::MIN).as_seconds_f64())
}

/// From a name such as `EDT`, an offset such as `+02:00`, or both: `GMT-4`.
pub(super) fn zone(text: &str) -> Option<FixedOffset> {
    let Some(sign) = text.find(['+', '-']) else {
        let (_, hours) = ZONES.iter().find(|(names, _)| names.contains(&text))?;
        return FixedOffset::east_opt((hours * 3600.0) as i32);
    };
    let (name, digits) = (text[..sign].trim(), &text[sign + 1..]);
    let offset = match digits.split_once(':') {
        Some((hours, minutes)) => format!("{hours:0>2}:{minutes}"),
        None if digits.len() <= 2 => format!("{digits:0>2}:00"),
        None => digits.to_owned(),
    };
    let is_offset = ["", "UTC", "GMT"].contains(&name) && !digits.is_empty() && offset.len() <= 5;
    is_offset.then(|| format!("{}{offset}", &text[sign..=sign]).parse().ok())?
}

/// The zone that a heading or a comment names.
pub(super) fn zone_in(text: &str) -> Option<FixedOffset> {
    let text = text.to_uppercase().replace(" +", "+").replace(" -", "-");
    let words = text.split(|it: char| !it.is_alphanumeric() && !"+-:".contains(it));
    words.map(|word| word.trim_matches(':')).filter(|word| word.len() > 1).find_map(zone)
}
