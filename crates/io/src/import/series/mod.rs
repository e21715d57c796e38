//! Time series of discharge, level and rain, from the text tables that gauges, loggers, spreadsheets
//! and other models write.

mod cells;
mod columns;
mod dates;
mod heading;
mod rain;
mod table;
#[cfg(test)]
mod tests;
mod times;
mod units;

pub use dates::{DateOrder, Timestamp};

use super::Location;
use super::source::{Source, quoted};
use crate::diagnostic::{Error, Result};
use table::Table;
use units::Unit;

const MAX_BYTES: u64 = 32 << 20;

/// What a series measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Given in cubic metres a second.
    Discharge,
    /// Given in metres.
    Level,
    /// Rain or infiltration, given in millimetres an hour.
    DepthRate,
}

impl Quantity {
    fn takes(self, unit: Unit) -> bool {
        matches!(
            (self, unit),
            (Self::Discharge, Unit::Discharge(_))
                | (Self::Level, Unit::Length(_))
                | (Self::DepthRate, Unit::Speed(_) | Unit::Length(_))
        )
    }

    fn units(self) -> &'static str {
        match self {
            Self::Discharge => "discharge, such as m3/s, cfs or l/s",
            Self::Level => "level, such as m, cm or ft",
            Self::DepthRate => "rain, such as mm/h, in/hr, mm or cumulative mm",
        }
    }

    /// That of a file that names none, and its name.
    fn usual_unit(self) -> (Unit, &'static str) {
        match self {
            Self::Discharge => (Unit::Discharge(1.0), "m3/s"),
            Self::Level => (Unit::Length(1.0), "metres"),
            Self::DepthRate => (Unit::MM_AN_HOUR, "mm/h"),
        }
    }

    fn unknown_unit(self, name: &str) -> Fault {
        let (name, known) = (quoted(name), self.units());
        Fault::new(format!(
            "{name} is not a known unit of {known}; give one with {{ file = ..., unit = ... }}"
        ))
    }
}

/// One column of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeSeries {
    /// Seconds and a value, in rising time; at least one.
    pub points: Vec<[f64; 2]>,
    /// The seconds of the file's first and last rows.
    pub span: [f64; 2],
    /// The date that the seconds count from, which is that of the first row, if it has dates.
    pub origin: Option<Timestamp>,
}

/// A file of one series or several, which is parsed once for all of them.
pub struct SeriesFile {
    source: Source,
    table: Table,
}

/// What is wrong with a file, before its name is added.
struct Fault {
    line: Option<usize>,
    message: String,
}

impl Fault {
    fn new(message: String) -> Self {
        Self { line: None, message }
    }

    fn at(line: usize, message: String) -> Self {
        Self { line: Some(line), message }
    }
}

/// Runs `read`, and names the file in its notices and its error.
fn about<T>(
    source: &Source,
    notices: &mut Vec<String>,
    read: impl FnOnce(&mut Vec<String>) -> Result<T, Fault>,
) -> Result<T, Error> {
    let mut own = Vec::new();
    let result = read(&mut own);
    notices.extend(own.into_iter().map(|notice| source.remark(notice)));
    result.map_err(|Fault { line, message }| match line {
        Some(line) => source.error_at(line, message),
        None => source.error(message),
    })
}

impl SeriesFile {
    pub fn read(
        location: &Location,
        order: Option<DateOrder>,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let source = Source::new(location)?;
        if source.length > MAX_BYTES {
            return Err(source.error("it is past the limit of 32 MiB for a series; thin it out"));
        }
        let text = source.text(MAX_BYTES)?;
        let table = about(&source, notices, |notices| Table::parse(&text, order, notices))?;
        Ok(Self { source, table })
    }

    /// `unit` overrides the file's own.
    pub fn series(
        &self,
        quantity: Quantity,
        column: Option<&str>,
        unit: Option<&str>,
        notices: &mut Vec<String>,
    ) -> Result<TimeSeries> {
        about(&self.source, notices, |notices| {
            let table = &self.table;
            let points = table.points(quantity, table.column(column)?, unit, notices)?;
            let span = [0, table.rows.len() - 1].map(|row| table.seconds[row]);
            Ok(TimeSeries { points, span, origin: table.origin })
        })
    }
}

impl Table {
    fn points(
        &self,
        quantity: Quantity,
        column: usize,
        given: Option<&str>,
        notices: &mut Vec<String>,
    ) -> Result<Vec<[f64; 2]>, Fault> {
        let (stated, is_cumulative) = match given {
            Some(name) => {
                let unit = units::unit_named(name).filter(|&unit| quantity.takes(unit));
                let is_cumulative = units::is_cumulative(name) || self.is_cumulative(column);
                (Some(unit.ok_or_else(|| quantity.unknown_unit(name))?), is_cumulative)
            }
            None => (self.unit(column, quantity, notices)?, self.is_cumulative(column)),
        };
        let is_rain = quantity == Quantity::DepthRate;
        let (usual, usual_name) = match quantity.usual_unit() {
            _ if is_rain && is_cumulative => (Unit::Length(1e-3), "mm"),
            usual => usual,
        };
        // A dated file comes from a gauge, which may use any unit.
        if stated.is_none() && self.origin.is_some() {
            notices.push(format!(
                "it names no unit, so it is taken as {usual_name}; `unit` settles it"
            ));
        }
        let rows = self.values(column, is_rain, notices)?;
        let mut points = Vec::from_iter(rows.iter().filter_map(|&(time, it)| Some([time, it?])));
        // Undated times count from the flow's start, before which no rain falls.
        let earliest = if self.origin.is_some() { f64::NEG_INFINITY } else { 0.0 };
        let (mut points, size) = match stated.unwrap_or(usual) {
            Unit::Length(metres) if is_rain && is_cumulative => {
                points
                    .splice(..0, (points[0][0] > 0.0 && self.origin.is_none()).then_some([0.0; 2]));
                let (rates, falls) = rain::from_totals(&points);
                notices.extend((falls > 0).then(|| {
                    format!("its total falls {falls} times; a fall by over half is taken as a reset to 0")
                }));
                (rates, metres)
            }
            Unit::Length(metres) if is_rain => (rain::from_depths(&rows, earliest), metres),
            Unit::Length(size) | Unit::Volume(size) | Unit::Speed(size) | Unit::Discharge(size) => {
                (points, size)
            }
        };
        let factor = if is_rain { size / units::MM_AN_HOUR } else { size };
        points.iter_mut().for_each(|point| point[1] *= factor);
        Ok(points)
    }

    /// Each row's time, and its value unless that is missing. At least one has a value.
    fn values(
        &self,
        column: usize,
        is_rain: bool,
        notices: &mut Vec<String>,
    ) -> Result<Vec<(f64, Option<f64>)>, Fault> {
        self.check_decimal_marks(column)?;
        let (mut values, mut lines) = (Vec::<(f64, Option<f64>)>::new(), Vec::new());
        for (row, &time) in self.rows.iter().zip(&self.seconds) {
            let value = match row.cell(column) {
                cell if cells::is_missing(cell) => None,
                // A trace.
                "T" if is_rain => Some(0.0),
                cell => Some(cells::number(cell).ok_or_else(|| {
                    let remedy = "correct it, or leave it empty for a gap";
                    Fault::at(row.line, format!("{} is not a number; {remedy}", quoted(cell)))
                })?),
            };
            // Loggers repeat a time to record an event, and joined downloads repeat a row.
            match values.last_mut().filter(|last| last.0 == time) {
                Some((_, last)) if last.is_none() || value.is_none() || *last == value => {
                    *last = last.or(value);
                }
                _ => {
                    values.push((time, value));
                    lines.push(row.line);
                }
            }
        }
        if let Some((index, message)) = out_of_order(values.iter().map(|it| it.0)) {
            let remedy = "if clocks were put back here, give each date its zone";
            let message =
                if self.origin.is_some() { format!("{message}; {remedy}") } else { message };
            return Err(Fault::at(lines[index], message));
        }
        let gaps = Vec::from_iter(values.iter().zip(lines).filter(|(it, _)| it.1.is_none()));
        match gaps[..] {
            [] => {}
            _ if gaps.len() == values.len() => {
                return Err(Fault::new("every value in its column is missing".into()));
            }
            [(_, line)] => {
                notices.push(format!("line {line} has no value, and the gap is bridged"))
            }
            [(_, line), ..] => notices.push(format!(
                "{} rows have no value, from line {line} on, and the gaps are bridged",
                gaps.len()
            )),
        }
        Ok(values)
    }
}

/// The first time that does not rise, and what to say of it.
pub fn out_of_order(times: impl Iterator<Item = f64> + Clone) -> Option<(usize, String)> {
    let mut pairs = (1..).zip(times.clone().zip(times.skip(1)));
    let (index, (earlier, time)) = pairs.find(|(_, (earlier, time))| time <= earlier)?;
    let remedy = if time == earlier { "for a jump, put them a moment apart" } else { "sort them" };
    Some((index, format!("times must rise, but {time} s follows {earlier} s; {remedy}")))
}

/// Linear between points in rising time, and held beyond them. None if there are no points.
pub fn interpolate(points: &[[f64; 2]], time: f64) -> Option<f64> {
    let next = points.partition_point(|point| point[0] <= time);
    let [a, b] = [next.max(1) - 1, next.min(points.len().checked_sub(1)?)].map(|it| points[it]);
    Some(if a[0] < b[0] { a[1] + (b[1] - a[1]) * (time - a[0]) / (b[0] - a[0]) } else { a[1] })
}
