//! Splits a text table into lines and cells, and reads numbers as spreadsheets write them.

use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

use super::dates;

/// Of two that suit a file equally, the earlier is taken.
pub(super) const SEPARATORS: [u8; 5] = *b"\t;|, ";
/// Enough lines to tell the separator and the layout by.
pub(super) const SAMPLE_ROWS: usize = 200;
const COMMENT_MARKS: [char; 5] = ['#', '%', '!', '/', '*'];
/// What spreadsheets, loggers and the USGS write for a missing value, in lower case.
#[rustfmt::skip]
const MISSING_WORDS: [&str; 23] = [
    "nan", "-nan", "na", "n/a", "n.a.", "null", "none", "nil", "missing", "nodata", "no data", "m",
    "mm", "ice", "eqp", "ssn", "bkw", "dis", "mnt", "rat", "fld", "pr", "tst",
];
#[rustfmt::skip]
const MISSING_NUMBERS: [f64; 15] = [
    -99.9, -99.99, -901.0, -902.0, -999.0, -999.9, -999.99, -7999.0, -9999.0, -9999.9, -9999.99,
    -32_767.0, -32_768.0, -99_999.0, -999_999.0,
];

pub(super) struct Row {
    /// Counts from 1.
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    /// Empty past the end of the row.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// The column and kind of the cell that is likeliest to be its time, if it looks like data.
    pub(super) fn time_cell(&self) -> Option<(usize, Kind)> {
        let kinds = Vec::from_iter(self.cells().map(Kind::of));
        let is_data = kinds.contains(&Kind::Number)
            && kinds.iter().filter(|&&kind| kind != Kind::Text).count() >= 2;
        let first = |kind| Some((kinds.iter().position(|&it| it == kind)?, kind));
        [Kind::Date, Kind::Clock, Kind::Number].into_iter().find_map(first).filter(|_| is_data)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Date,
    /// Such as `14:30`.
    Clock,
    Number,
    Text,
}

impl Kind {
    pub(super) fn of(cell: &str) -> Self {
        match cell {
            _ if number(cell).is_some() => Self::Number,
            _ if !cell.contains(|it: char| it.is_ascii_digit()) => Self::Text,
            _ if dates::is_date(cell) => Self::Date,
            _ if cell.contains(':') && dates::is_clock(cell) => Self::Clock,
            _ => Self::Text,
        }
    }
}

/// Reads each line as a CSV file of its own, so that a stray quote cannot take in the next.
pub(super) struct Splitter {
    reader: csv::Reader<Cursor<Vec<u8>>>,
    separator: u8,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(Cursor::default()), separator }
    }

    /// The separator that makes data of the most lines, and then the fewest cells of text.
    pub(super) fn for_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let has_digit = |line: &&str| line.contains(|it: char| it.is_ascii_digit());
        let sample = Vec::from_iter(lines.filter(has_digit).take(SAMPLE_ROWS));
        let score = |&separator: &u8| {
            let mut splitter = Self::new(separator);
            let rows = sample.iter().map(|line| splitter.split(0, line));
            let data = Vec::from_iter(rows.filter(|row| row.time_cell().is_some()));
            let is_text = |cell: &&str| !cell.is_empty() && Kind::of(cell) == Kind::Text;
            let texts = data.iter().flat_map(Row::cells).filter(is_text).count();
            (data.len(), std::cmp::Reverse(texts))
        };
        Self::new(SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(b','))
    }

    pub(super) fn is_spaced(&self) -> bool {
        self.separator == b' '
    }

    pub(super) fn split(&mut self, line: usize, text: &str) -> Row {
        let is_spaced = self.is_spaced();
        let buffer = self.reader.get_mut().get_mut();
        buffer.clear();
        buffer.extend(text.bytes().map(|it| if is_spaced && it == b'\t' { b' ' } else { it }));
        let mut cells = StringRecord::new();
        // Neither can fail on UTF-8 in memory.
        let _ = self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let _ = self.reader.read_record(&mut cells);
        Row { line, cells: if is_spaced { join_brackets(&cells) } else { cells } }
    }
}

/// Drops the empty cells between spaces, and keeps `time (min)` as one.
fn join_brackets(words: &StringRecord) -> StringRecord {
    let (mut cells, mut is_open) = (Vec::<String>::new(), false);
    for word in words.iter().filter(|word| !word.is_empty()) {
        let continues = is_open || word.starts_with(['(', '[']);
        match cells.last_mut().filter(|last| continues && !last.starts_with(['(', '['])) {
            Some(last) if is_open || number(last).is_none() => last.extend([" ", word]),
            _ => cells.push(word.to_owned()),
        }
        is_open = (is_open || word.contains(['(', '['])) && !word.contains([')', ']']);
    }
    cells.into()
}

/// The text after the mark, if the line is a comment.
pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_comment = line.starts_with(COMMENT_MARKS) && !is_spreadsheet_error(line);
    is_comment.then(|| line.trim_start_matches(COMMENT_MARKS).trim_start_matches(' '))
}

fn is_spreadsheet_error(text: &str) -> bool {
    ["#N/A", "#NV", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"]
        .iter()
        .any(|error| text.starts_with(error))
}

pub(super) fn is_missing(cell: &str) -> bool {
    match number(cell) {
        Some(value) => MISSING_NUMBERS.contains(&value) || value.abs() > 1e29,
        None => {
            !cell.contains(char::is_alphanumeric)
                || is_spreadsheet_error(cell)
                || MISSING_WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
        }
    }
}

/// A lone point or comma is taken as the decimal mark; `may_have_thousands` checks that.
pub(super) fn number(cell: &str) -> Option<f64> {
    let unusual = || {
        let cell = cell.replace('−', "-").replace(['\u{a0}', '\u{202f}', '\u{2009}', '’'], "'");
        let is_lone = |&at: &usize| cell.matches(&cell[at..=at]).count() == 1;
        let mark = cell.rfind(['.', ',']).filter(is_lone);
        let (whole, decimals) = mark.map_or((&*cell, ""), |at| (&cell[..at], &cell[at + 1..]));
        let groups = Vec::from_iter(whole.split(['.', ',', '\'']));
        let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
        is_grouped.then(|| format!("{}.{decimals}", groups.concat()).parse().ok())?
    };
    cell.parse().ok().or_else(unusual).filter(|number: &f64| number.is_finite())
}

/// Whether a number's only mark is `mark`, and that might separate thousands: `3,600`.
pub(super) fn may_have_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches('-').split_once(mark).is_some_and(|(whole, rest)| {
        let is_digits = |part: &str| part.bytes().all(|it| it.is_ascii_digit());
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}

pub(super) fn has_decimal_comma(cell: &str) -> bool {
    cell.matches(',').count() == 1
        && cell.rfind(',') > cell.rfind('.')
        && !may_have_thousands(cell, ',')
        && number(cell).is_some()
}

/// A number such as `1,250.5` shows which mark separates thousands, and so settles `2,400`.
pub(super) fn remove_thousands(rows: &mut [Row]) {
    let has_both = |cell: &&str| cell.contains(',') && cell.contains('.') && number(cell).is_some();
    let example = rows.iter().flat_map(Row::cells).find(has_both);
    let Some(mark) = example.and_then(|cell| cell.chars().find(|it| matches!(it, ',' | '.')))
    else {
        return;
    };
    for row in rows {
        let plain = |cell: &str| {
            if may_have_thousands(cell, mark) { cell.replace(mark, "") } else { cell.to_owned() }
        };
        row.cells = row.cells().map(plain).collect();
    }
}
