//! Which cells of a table hold its times, and the time of each row.

use chrono::{FixedOffset, NaiveDate, TimeDelta};

use super::Fault;
use super::cells::{self, Kind, Row, number};
use super::columns::is_label;
use super::dates::{self, DateOrder, Timestamp};
use super::heading::{Heading, names_time};
use super::units::{self, DAY, Stated, has_word};
use crate::import::source::quoted;

/// No flow lasts this long, so a larger time counts from 1970.
const UNIX_SECONDS: f64 = 1e9;
const UNIX_MILLISECONDS: f64 = 1e11;
/// The years 1954 to 2119 in a spreadsheet's count of days.
const SERIAL_DAYS: std::ops::Range<f64> = 20_000.0..80_000.0;
#[rustfmt::skip]
const DATE_PARTS: [&[&str]; 6] = [
    &["year", "yyyy", "yy", "yr"], &["month", "mm", "mo", "mon"], &["day", "dd", "dy"],
    &["hour", "hh", "hr"], &["minute", "min", "mm", "mn"], &["second", "sec", "ss"],
];

pub(super) struct TimeColumns {
    /// The first is the main one; the others continue it with a time of day, a zone and so on.
    pub columns: Vec<usize>,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Dates,
    /// A column each for the year, the month, the day and so on.
    DateParts,
    Clocks,
    Numbers,
}

pub(super) struct Times {
    /// For each row. With an `origin`, the least is 0.
    pub seconds: Vec<f64>,
    pub origin: Option<Timestamp>,
}

impl TimeColumns {
    /// `first` is the first full row of data, and `(column, kind)` its likeliest time.
    pub(super) fn find(heading: &mut Heading, first: &Row, (column, kind): (usize, Kind)) -> Self {
        let mut columns = Vec::new();
        for names in DATE_PARTS {
            let is_part = |&it: &usize| names.contains(&&*heading.name(it).to_lowercase());
            let from = columns.last().map_or(0, |last| last + 1);
            let Some(next) = (from..heading.names.len()).find(is_part) else { break };
            columns.push(next);
        }
        if columns.len() >= 3 && kind == Kind::Number {
            return Self { columns, layout: Layout::DateParts };
        }
        let numbers = || (0..first.cells.len()).filter(|&it| number(first.cell(it)).is_some());
        let (column, layout) = match kind {
            Kind::Date => (column, Layout::Dates),
            Kind::Clock if column > 0 && dates::is_date(first.cell(column - 1)) => {
                (column - 1, Layout::Dates)
            }
            Kind::Clock => (column, Layout::Clocks),
            _ => {
                let named = numbers().find(|&it| names_time(heading.name(it)));
                let found = named.or_else(|| numbers().find(|&it| !is_label(heading.name(it))));
                let column = found.unwrap_or(column);
                // Such as 20210304.
                let is_date = dates::is_date(first.cell(column))
                    && !matches!(units::time_unit(heading.name(column)), Stated::Known(_));
                (column, if is_date { Layout::Dates } else { Layout::Numbers })
            }
        };
        let continues = |&next: &usize| {
            let cell = first.cell(next);
            match Kind::of(cell) {
                _ if layout != Layout::Dates => false,
                Kind::Clock => true,
                Kind::Number => has_word(heading.name(next), &["time", "hour", "hhmm"]),
                _ => {
                    ["AM", "PM"].contains(&&*cell.to_uppercase())
                        || has_word(heading.name(next), &["tz", "zone", "timezone"])
                        || dates::zone(cell).is_some()
                }
            }
        };
        let rest = (column + 1..first.cells.len()).take(3).take_while(continues);
        let columns = Vec::from_iter([column].into_iter().chain(rest));
        let unnamed = first.cells.len().saturating_sub(heading.names.len());
        if !heading.names.is_empty() && !names_time(heading.name(column + 1)) {
            heading.widen(column, unnamed.min(columns.len() - 1));
        }
        Self { columns, layout }
    }

    pub(super) fn read(
        &self,
        rows: &[Row],
        heading: &Heading,
        order: Option<DateOrder>,
        notices: &mut Vec<String>,
    ) -> Result<Times, Fault> {
        let labels = self.columns.iter().flat_map(|&it| heading.labels(it));
        let label = Vec::from_iter(labels).join(" ");
        let mut about_zones = heading.comments.iter().filter(|comment| {
            has_word(comment, &["zone", "timezone", "tz", "times", "dates", "timestamps"])
        });
        let zone = dates::zone_in(&label).or_else(|| about_zones.find_map(|it| dates::zone_in(it)));
        match self.layout {
            Layout::Numbers => self.numbers(rows, heading, (&label, zone), notices),
            Layout::Clocks => {
                let unit = if label.to_lowercase().contains("(mm:ss") { 1.0 / 60.0 } else { 1.0 };
                let seconds = self.each(rows, "a time such as 1:30", dates::elapsed)?;
                if seconds[0] > 0.0 {
                    let first = quoted(rows[0].cell(self.columns[0]));
                    notices
                        .push(format!("it has no dates, so {first} counts from the flow's start"));
                }
                Ok(Times { seconds: seconds.iter().map(|it| it * unit).collect(), origin: None })
            }
            _ => self.dates(rows, order.or(DateOrder::in_heading(&label)), zone),
        }
    }

    fn text(&self, row: &Row) -> String {
        let cells = self.columns.iter().map(|&it| row.cell(it));
        if self.layout == Layout::DateParts {
            let mut parts = cells.chain(std::iter::repeat("0"));
            return ["-", "-", " ", ":", ":", ""]
                .map(|after| format!("{}{after}", parts.next().unwrap_or_default()))
                .concat();
        }
        // A spreadsheet saves the time 0015 as 15.
        let padded = cells.enumerate().map(|(index, cell)| match cell.parse::<u16>() {
            Ok(time) if index == 1 => format!("{time:04}"),
            _ => cell.to_owned(),
        });
        Vec::from_iter(padded).join(" ").trim_end().to_owned()
    }

    fn each<T>(
        &self,
        rows: &[Row],
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>, Fault> {
        let read = |row: &Row| {
            let text = self.text(row);
            parse(&text).ok_or_else(|| {
                Fault::at(
                    row.line,
                    format!("{} is not {wanted}; correct or remove the row", quoted(&text)),
                )
            })
        };
        rows.iter().map(read).collect()
    }

    fn numbers(
        &self,
        rows: &[Row],
        heading: &Heading,
        (label, zone): (&str, Option<FixedOffset>),
        notices: &mut Vec<String>,
    ) -> Result<Times, Fault> {
        let numbers =
            self.each(rows, "a time", |it| number(it).filter(|_| !cells::is_missing(it)))?;
        let stated = heading.labels(self.columns[0]).map(units::time_unit);
        let stated = stated.fold(Stated::Nothing, Stated::or);
        let commented = heading.comments.iter().find_map(|it| units::time_unit_in_comment(it));
        let midnight = |year, month, day, zone| {
            let local = NaiveDate::from_ymd_opt(year, month, day)?.and_hms_opt(0, 0, 0)?;
            Some(Timestamp { local, zone })
        };
        let since = label
            .split_once(" since ")
            .and_then(|(_, date)| Timestamp::parse(date.trim_end_matches([')', ']', ' ']), None));
        let unix = midnight(1970, 1, 1, FixedOffset::east_opt(0));
        let is_serial = SERIAL_DAYS.contains(&numbers[0])
            && has_word(label, &["date", "datetime", "timestamp", "datum"]);
        let (unit, epoch) = match (stated, commented) {
            _ if numbers[0] >= UNIX_MILLISECONDS && since.is_none() => (1e-3, unix),
            _ if numbers[0] >= UNIX_SECONDS && since.is_none() => (1.0, unix),
            _ if is_serial => (DAY, midnight(1899, 12, 30, zone)),
            (Stated::Known(unit), _) => (unit, since),
            (Stated::Unknown(name), _) => {
                return Err(Fault::new(format!(
                    "{} is not a known unit of time; head the column with s, min, h or d",
                    quoted(&name)
                )));
            }
            (Stated::Nothing, Some(unit)) => {
                notices.extend(
                    (unit != 1.0).then(|| format!("by its comment, each time counts {unit} s")),
                );
                (unit, None)
            }
            (Stated::Nothing, None) => (1.0, None),
        };
        let seconds = Vec::from_iter(numbers.iter().map(|time| time * unit));
        let Some(epoch) = epoch else { return Ok(Times { seconds, origin: None }) };
        // A count of days is seldom exact to less than a second.
        let step = if unit == DAY { 1000.0 } else { 1.0 };
        let stamp = |(row, seconds): (&Row, f64)| {
            let delta = TimeDelta::try_milliseconds(((seconds * 1e3 / step).round() * step) as i64);
            let local = delta.and_then(|delta| epoch.local.checked_add_signed(delta));
            let local = local.ok_or_else(|| Fault::at(row.line, "its time is no date".into()))?;
            Ok(Timestamp { local, ..epoch })
        };
        Ok(Times::of(&rows.iter().zip(seconds).map(stamp).collect::<Result<Vec<_>, _>>()?))
    }

    fn dates(
        &self,
        rows: &[Row],
        order: Option<DateOrder>,
        zone: Option<FixedOffset>,
    ) -> Result<Times, Fault> {
        let read = |order| {
            let wanted = "a date such as 2024-09-14 06:00, or with its zone 2024-09-14T06:00+02:00";
            let mut stamps = self.each(rows, wanted, |text| Timestamp::parse(text, order))?;
            let mut zone = zone.or(stamps.iter().find_map(|it| it.zone));
            for stamp in &mut stamps {
                zone = stamp.zone.or(zone);
                stamp.zone = zone;
            }
            Ok::<_, Fault>(Times::of(&stamps))
        };
        let mut fault = match read(order) {
            Err(fault) if order.is_none() => fault,
            settled => return settled,
        };
        // Few put a short year first, so with slashes that is tried only if the last number varies.
        let last_number = |row: &Row| {
            let date = row.cell(self.columns[0]).split([' ', 'T']).next().unwrap_or_default();
            date.rsplit_once('/').map(|(_, last)| last.to_owned())
        };
        let [first, last] = [0, rows.len() - 1].map(|it| last_number(&rows[it]));
        let orders = &DateOrder::ALL[..if first.is_some() && first == last { 2 } else { 3 }];
        let mut readings = Vec::new();
        for &order in orders {
            match read(Some(order)) {
                Ok(times) => readings.push(times),
                Err(later) if later.line > fault.line => fault = later,
                Err(_) => {}
            }
        }
        let is_sorted = |it: &Times| it.seconds.is_sorted() || it.seconds.iter().rev().is_sorted();
        if readings.iter().any(is_sorted) {
            readings.retain(is_sorted);
        }
        readings.dedup_by(|a, b| a.origin == b.origin && a.seconds == b.seconds);
        if readings.len() > 1 {
            return Err(Fault::at(
                rows[0].line,
                format!(
                    "the day and month of dates such as {} could be read both ways; write them like \
                 2024-09-14, or give the series a `date_order` of \"dmy\" or \"mdy\"",
                    quoted(rows[0].cell(self.columns[0]))
                ),
            ));
        }
        readings.pop().ok_or(fault)
    }
}

impl Times {
    fn of(stamps: &[Timestamp]) -> Self {
        let origin = stamps.iter().copied().min_by(|a, b| a.seconds().total_cmp(&b.seconds()));
        let first = origin.map_or(0.0, Timestamp::seconds);
        Self { seconds: stamps.iter().map(|stamp| stamp.seconds() - first).collect(), origin }
    }
}
