//! What the lines above a table's data say: each column's name and unit, and the comments.

use super::cells::{Kind, Row, SEPARATORS, Splitter};
use super::units::{self, Stated, has_word, words};

/// Loggers put rows of units and of types between the names and the data.
const MAX_ROWS: usize = 6;
/// Longer text is cut off before it is searched for units.
const MAX_LETTERS: usize = 400;
#[rustfmt::skip]
const TIME_WORDS: [&str; 17] = [
    "t", "time", "times", "date", "datetime", "timestamp", "seconds", "elapsed", "zeit", "datum",
    "temps", "fecha", "tiempo", "year", "yy", "yyyy", "epoch",
];
/// These make a line such as `Time step,15` a comment.
const SETTING_WORDS: [&str; 8] =
    ["zone", "step", "interval", "start", "end", "unit", "units", "retrieved"];

/// A line above the data.
pub(super) struct Line<'a> {
    /// Without its comment mark.
    pub text: &'a str,
    pub is_comment: bool,
}

#[derive(Default)]
pub(super) struct Heading {
    /// Empty where a column has none.
    pub names: Vec<String>,
    /// The rows between the names and the data.
    pub details: Vec<Vec<String>>,
    /// All other lines.
    pub comments: Vec<String>,
}

pub(super) fn names_time(cell: &str) -> bool {
    let name = units::brackets(cell).0;
    has_word(&name, &TIME_WORDS) && !has_word(&name, &SETTING_WORDS)
}

fn shortened(text: &str) -> String {
    text.chars().take(MAX_LETTERS).collect()
}

impl Heading {
    /// `width` is the number of cells in the first row of data.
    pub(super) fn new(lines: &[Line], splitter: &mut Splitter, width: usize) -> Self {
        let first = lines.len().saturating_sub(MAX_ROWS);
        let rows = Vec::from_iter(lines[first..].iter().map(|it| cells(it, splitter, width)));
        let has_names = |row: &Option<Vec<String>>| {
            row.iter().flatten().any(|cell| names_time(cell))
                && row.iter().flatten().all(|cell| Kind::of(cell) != Kind::Date)
        };
        let last = |is_wanted: &dyn Fn(usize) -> bool| (0..rows.len()).rfind(|&it| is_wanted(it));
        let is_plain = |index: usize| !lines[first + index].is_comment;
        let found = last(&|it| is_plain(it) && has_names(&rows[it]))
            .or_else(|| last(&|it| is_plain(it) && rows[it].is_some()))
            .or_else(|| last(&|it| has_names(&rows[it])))
            .or_else(|| last(&|it| rows[it].is_some()));
        let mut heading = Self::default();
        let mut rows = std::iter::repeat_n(None, first).chain(rows);
        for (index, line) in lines.iter().enumerate() {
            let place = found.map(|found| index.cmp(&(first + found)));
            match (rows.next().flatten(), place) {
                (Some(row), Some(std::cmp::Ordering::Equal)) => heading.names = row,
                (Some(row), Some(std::cmp::Ordering::Greater)) => {
                    heading.details.extend((!is_rdb_format(&row)).then_some(row));
                }
                _ => heading.comments.push(shortened(line.text)),
            }
        }
        heading
    }

    pub(super) fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    /// A column's name, and what stands under it.
    pub(super) fn labels(&self, column: usize) -> impl Iterator<Item = &str> {
        let rows = [&self.names].into_iter().chain(&self.details);
        rows.filter_map(move |row| Some(row.get(column)?.as_str()))
    }

    /// A column's cell in the row that gives units, if there is one.
    pub(super) fn unit_cell(&self, column: usize) -> Option<&str> {
        let gives_units = |row: &&Vec<String>| {
            has_word(&row[0], &["unit", "units", "ts"])
                || matches!(units::time_unit(&row[0]), Stated::Known(_))
        };
        let cell = self.details.iter().find(gives_units)?.get(column)?;
        cell.contains(char::is_alphabetic).then_some(cell)
    }

    /// What a USGS file's comments say of a column such as `121787_00060`.
    pub(super) fn description(&self, column: usize) -> Option<&str> {
        let codes = Vec::from_iter(self.name(column).split('_'));
        let describes = |comment: &&String| {
            codes.len() >= 2 && comment.split_whitespace().take(codes.len()).eq(codes.clone())
        };
        let comment = self.comments.iter().find(describes)?;
        Some(comment.trim_start_matches(|it: char| !it.is_alphabetic()).trim_end())
    }

    /// Makes room for a date and a time that fill several cells under one name.
    pub(super) fn widen(&mut self, column: usize, extra: usize) {
        for row in [&mut self.names].into_iter().chain(&mut self.details) {
            let at = row.len().min(column + 1);
            row.splice(at..at, vec![String::new(); extra]);
        }
    }
}

/// None for a title or a comment. A heading may be a comment, or have another separator than the
/// data; it must then fit the data and name its times.
fn cells(line: &Line, splitter: &mut Splitter, width: usize) -> Option<Vec<String>> {
    let texts = |row: Row| Vec::from_iter(row.cells().map(shortened));
    let own = texts(splitter.split(0, line.text));
    if !line.is_comment && own.iter().skip(1).any(|cell| !cell.is_empty()) {
        // Split at its spaces, a title has too many cells.
        return (!splitter.is_spaced() || own.len() <= width + 1).then_some(own);
    }
    let others = SEPARATORS.into_iter().map(|it| texts(Splitter::new(it).split(0, line.text)));
    [own].into_iter().chain(others).find(|row| {
        (2..=width).contains(&row.len())
            && (row.len() == width || row[0].to_lowercase().contains("date"))
            && row.iter().all(|cell| Kind::of(cell) == Kind::Text)
            && (row.iter().any(|cell| names_time(cell))
                || matches!(units::time_unit(&row[0]), Stated::Known(_)))
    })
}

/// The row `5s 15s 20d 14n` of a USGS file, which gives each column's width and type.
fn is_rdb_format(row: &[String]) -> bool {
    row.iter().all(|cell| matches!(&words(cell)[..], [_, kind] if kind.len() == 1))
        && row.iter().all(|cell| cell.starts_with(char::is_numeric))
}
