//! A text file read as a heading, rows, and a time for each row.

use std::collections::BTreeMap;

use super::Fault;
use super::cells::{self, Kind, Row, SAMPLE_ROWS, Splitter, is_missing, number};
use super::dates::{DateOrder, Timestamp};
use super::heading::{Heading, Line, names_time};
use super::times::{TimeColumns, Times};
use crate::import::source::quoted;

const MAX_LINE_BYTES: usize = 1 << 18;

pub(super) struct Table {
    pub heading: Heading,
    /// At least one.
    pub rows: Vec<Row>,
    pub seconds: Vec<f64>,
    /// The date of the first row, if the rows are dated.
    pub origin: Option<Timestamp>,
    pub time_columns: Vec<usize>,
    has_decimal_commas: bool,
}

impl Table {
    pub(super) fn parse(
        text: &str,
        order: Option<DateOrder>,
        notices: &mut Vec<String>,
    ) -> Result<Self, Fault> {
        // Old DOS tools end a file with a control character.
        let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n");
        let lines = || (1..).zip(text.split(['\n', '\r'])).filter(|it| has_content(it.1));
        let plain = || lines().filter(|(_, text)| cells::comment(text).is_none());
        if let Some((line, _)) = plain().find(|(_, text)| text.len() > MAX_LINE_BYTES) {
            return Err(Fault::at(line, "it is past the limit of 256 KiB for a line".into()));
        }
        let mut splitter = Splitter::for_lines(plain().map(|(_, text)| text));
        let mut rows = Vec::from_iter(plain().map(|(line, text)| splitter.split(line, text)));
        let no_rows = || {
            Fault::new("it has no rows of a time and a number; a time is a number, or a date such as 2024-09-14 06:00".into())
        };
        let (full, time_cell) = first_full_row(&rows).ok_or_else(no_rows)?;
        // The first rows may lack their value, or have a bad time.
        let is_heading = |row: &Row| {
            row.cells().any(names_time) && row.cells().filter(|it| !it.is_empty()).count() > 1
        };
        let heading_row = rows[..full].iter().rposition(is_heading);
        let is_data = |index: usize| {
            let (row, cell) = (&rows[index], rows[index].cell(time_cell.0));
            let is_under_heading = heading_row.is_some_and(|it| it < index && index <= it + 2);
            let has_bad_time = is_under_heading || (!cell.is_empty() && is_missing(cell));
            Kind::of(cell) == time_cell.1 || (has_bad_time && has_number(row))
        };
        let first = (0..full).rfind(|&index| !is_data(index)).map_or(0, |index| index + 1);
        let above = lines().take_while(|(line, _)| *line < rows[first].line).map(|(_, text)| {
            let comment = cells::comment(text);
            Line { text: comment.unwrap_or(text), is_comment: comment.is_some() }
        });
        let mut heading =
            Heading::new(&Vec::from_iter(above), &mut splitter, rows[full].cells.len());
        let columns = TimeColumns::find(&mut heading, &rows[full], time_cell);
        rows.drain(..first);
        drop_notes(&mut rows, columns.columns[0], &heading, notices);
        if rows.is_empty() {
            return Err(no_rows());
        }
        check_one_station(&rows, &heading)?;
        cells::remove_thousands(&mut rows);

        let Times { mut seconds, origin } = columns.read(&rows, &heading, order, notices)?;
        // Many services list the newest reading first.
        if origin.is_some() && !seconds.is_sorted() && seconds.iter().rev().is_sorted() {
            rows.reverse();
            seconds.reverse();
        }
        let has_decimal_commas = rows.iter().flat_map(Row::cells).any(cells::has_decimal_comma);
        let time_columns = columns.columns;
        let table = Self { heading, rows, seconds, origin, time_columns, has_decimal_commas };
        table.check_decimal_marks(table.time_columns[0])?;
        Ok(table)
    }

    /// Refuses a column in which a comma or a point might separate thousands.
    pub(super) fn check_decimal_marks(&self, column: usize) -> Result<(), Fault> {
        let mark = if self.has_decimal_commas { '.' } else { ',' };
        let doubtful =
            self.rows.iter().find(|row| cells::may_have_thousands(row.cell(column), mark));
        doubtful.map_or(Ok(()), |row| {
            Err(Fault::at(
                row.line,
                format!(
                    "{} may have decimals or thousands; write decimals with a point, and nothing \
                 between thousands",
                    quoted(row.cell(column))
                ),
            ))
        })
    }
}

fn has_content(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

fn has_number(row: &Row) -> bool {
    row.cells().any(|cell| number(cell).is_some())
}

/// The first row with a time and a number where most rows have them, and the time's column and kind.
fn first_full_row(rows: &[Row]) -> Option<(usize, (usize, Kind))> {
    let full = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.time_cell()?)));
    let mut layouts = BTreeMap::new();
    for (index, layout) in full.take(SAMPLE_ROWS) {
        layouts.entry(layout).or_insert((0, index)).0 += 1;
    }
    layouts.into_iter().max_by_key(|&(_, count)| count).map(|(layout, (_, index))| (index, layout))
}

/// Drops repeated headings, the rest of a remark that spans lines, and a summary under the table.
fn drop_notes(rows: &mut Vec<Row>, column: usize, heading: &Heading, notices: &mut Vec<String>) {
    let is_worded = |row: &Row| {
        let cell = if row.cell(column).is_empty() { row.cell(0) } else { row.cell(column) };
        Kind::of(cell) == Kind::Text && !is_missing(cell) && !cell.starts_with(char::is_numeric)
    };
    rows.retain(|row| {
        let is_heading = row.cells().eq(heading.names.iter().map(String::as_str));
        !is_heading && (row.cell(column).starts_with(char::is_numeric) || has_number(row))
    });
    let end = rows.iter().rposition(|row| !is_worded(row)).map_or(0, |last| last + 1);
    if let Some(row) = rows.drain(end..).next() {
        notices.push(format!("the rows from line {} on have no time, and are left out", row.line));
    }
}

fn check_one_station(rows: &[Row], heading: &Heading) -> Result<(), Fault> {
    let names = ["site_no", "station", "station_id", "monitoring_location_id", "parameter_code"];
    for name in names {
        let column = heading.names.iter().position(|it| it.eq_ignore_ascii_case(name));
        let differs =
            |it: &&Row| column.is_some_and(|column| it.cell(column) != rows[0].cell(column));
        if let Some(row) = rows.iter().find(differs) {
            let message = format!("`{name}` changes here; keep the rows of one series in a file");
            return Err(Fault::at(row.line, message));
        }
    }
    Ok(())
}
