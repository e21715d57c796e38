//! Which column of a table holds the values, and in what unit.

use super::cells::{is_missing, number};
use super::table::Table;
use super::units::{self, Stated, Unit, has_word, words};
use super::{Fault, Quantity};
use crate::import::source::quoted;

/// The most columns that a message lists.
const MAX_LISTED: usize = 12;
/// A column whose name ends in one of these, or is one, holds no measurement.
#[rustfmt::skip]
const LABEL_WORDS: [&str; 22] = [
    "cd", "code", "id", "no", "nr", "number", "index", "record", "ordinate", "flag", "flags", "qc",
    "quality", "qualifier", "status", "note", "notes", "remark", "remarks", "comment", "comments",
    "grade",
];

/// Whether a column of this name holds flags, codes or row numbers.
pub(super) fn is_label(name: &str) -> bool {
    let words = words(&units::brackets(name).0);
    matches!(name, "#")
        || ["station", "site", "row"].iter().any(|it| name.eq_ignore_ascii_case(it))
        || words.last().is_some_and(|last| LABEL_WORDS.contains(&last.as_str()))
}

impl Table {
    /// The columns that hold measurements.
    fn value_columns(&self) -> Vec<usize> {
        let mut has_numbers = Vec::new();
        for (column, cell) in self.rows.iter().flat_map(|row| row.cells().enumerate()) {
            has_numbers.resize(has_numbers.len().max(column + 1), false);
            has_numbers[column] = has_numbers[column] || number(cell).is_some();
        }
        let names = &self.heading.names;
        // NOAA follows a level with its standard deviation, and then with flags.
        let sigma = names.iter().position(|name| name.eq_ignore_ascii_case("sigma"));
        let is_value = |&column: &usize| {
            let is_row_number = column < self.time_columns[0]
                && !names.is_empty()
                && self.heading.name(column).is_empty();
            has_numbers[column]
                && !self.time_columns.contains(&column)
                && !is_label(self.heading.name(column))
                && !is_row_number
                && !sigma.is_some_and(|sigma| (sigma..names.len()).contains(&column))
        };
        let mut columns = Vec::from_iter((0..has_numbers.len()).filter(is_value));
        // A number under no name, beside a gap, is a remark on that gap.
        if let [first, second] = columns[..]
            && self.heading.name(second).is_empty()
            && self.rows.iter().all(|it| is_missing(it.cell(first)) || is_missing(it.cell(second)))
        {
            columns.pop();
        }
        columns
    }

    /// `wanted` is a name, a part of one, or a position that counts from 1.
    pub(super) fn column(&self, wanted: Option<&str>) -> Result<usize, Fault> {
        let Some(wanted) = wanted.map(str::trim) else {
            return match &self.value_columns()[..] {
                [only] => Ok(*only),
                [] => Err(Fault::new("it has no column of values beside its times".into())),
                several => Err(Fault::new(format!(
                    "it has several columns of values ({}); choose one with {{ file = ..., column = ... }}",
                    self.list(several)
                ))),
            };
        };
        let (heading, parts) = (&self.heading, words(wanted));
        let has_part = |text: &str| {
            !parts.is_empty() && words(text).windows(parts.len()).any(|run| run == parts)
        };
        let position = wanted.parse::<usize>().ok().filter(|_| !wanted.starts_with('0'));
        let tests: [&dyn Fn(usize) -> bool; 5] = [
            &|it| heading.name(it) == wanted,
            &|it| heading.name(it).to_lowercase() == wanted.to_lowercase(),
            &|it| words(&units::brackets(heading.name(it)).0) == parts,
            &|it| position == Some(it + 1),
            &|it| {
                !is_label(heading.name(it))
                    && heading.labels(it).chain(heading.description(it)).any(has_part)
            },
        ];
        let width = heading.names.len().max(self.rows[0].cells.len());
        let columns = || (0..width).filter(|it| !self.time_columns.contains(it));
        let mut matches = tests.iter().map(|test| Vec::from_iter(columns().filter(|&it| test(it))));
        let (how_many, listed) = match matches.find(|found| !found.is_empty()) {
            Some(found) if found.len() == 1 => return Ok(found[0]),
            Some(found) => ("more than one", found),
            None => ("no", self.value_columns()),
        };
        Err(Fault::new(format!(
            "it has {how_many} column {}; choose from {}, by name or by position from 1",
            quoted(wanted),
            self.list(&listed)
        )))
    }

    fn list(&self, columns: &[usize]) -> String {
        let named = columns.iter().take(MAX_LISTED).map(|&column| {
            match (self.heading.name(column), self.heading.description(column)) {
                ("", _) => (column + 1).to_string(),
                (name, None) => quoted(name),
                (name, Some(description)) => {
                    format!("{} for {}", quoted(name), quoted(description))
                }
            }
        });
        let more = (columns.len() > MAX_LISTED).then(|| "...".to_owned());
        Vec::from_iter(named.chain(more)).join(", ")
    }

    /// The first row's cell in the column with one of these names.
    fn cell_under(&self, names: &[&str]) -> Option<&str> {
        let is_wanted = |name: &String| names.iter().any(|it| name.eq_ignore_ascii_case(it));
        Some(self.rows[0].cell(self.heading.names.iter().position(is_wanted)?))
    }

    /// As the heading gives it, or else the comments.
    pub(super) fn unit(
        &self,
        column: usize,
        quantity: Quantity,
        notices: &mut Vec<String>,
    ) -> Result<Option<Unit>, Fault> {
        let heading = &self.heading;
        let named = |text: &str| {
            units::unit_named(text).map_or_else(|| Stated::Unknown(text.to_owned()), Stated::Known)
        };
        let coded = [heading.name(column)].into_iter().chain(self.cell_under(&["parameter_code"]));
        let in_cells = heading.unit_cell(column).into_iter();
        let in_cells = in_cells.chain(self.cell_under(&["unit", "units", "unit_of_measure"]));
        let labels = heading.labels(column).chain(heading.description(column));
        let stated = (in_cells.filter(|it| !it.is_empty()).map(named))
            .chain(labels.map(units::value_unit))
            .chain(coded.filter_map(units::usgs_parameter).map(Stated::Known))
            .fold(Stated::Nothing, Stated::or);
        match (stated, heading.description(column)) {
            (Stated::Known(unit), _) if quantity.takes(unit) => Ok(Some(unit)),
            (Stated::Known(_), _) => Err(Fault::new(format!(
                "column {} is not in a unit of {}; choose another `column`, or give its `unit`",
                self.list(&[column]),
                quantity.units()
            ))),
            (Stated::Unknown(name), _) => Err(quantity.unknown_unit(&name)),
            (Stated::Nothing, Some(description)) => Err(quantity.unknown_unit(description)),
            (Stated::Nothing, None) => self.unit_in_comments(quantity, notices),
        }
    }

    fn unit_in_comments(
        &self,
        quantity: Quantity,
        notices: &mut Vec<String>,
    ) -> Result<Option<Unit>, Fault> {
        let comments = &self.heading.comments;
        let clauses =
            || comments.iter().flat_map(|it| it.split([',', ';', '(', ')', '[', ']', '\t']));
        let mentions =
            clauses().flat_map(|it| units::units_among(it).into_iter().map(move |unit| (unit, it)));
        let mut suitable = Vec::from_iter(mentions.filter(|(unit, _)| quantity.takes(*unit)));
        suitable.dedup_by_key(|(unit, _)| *unit);
        let declares_unit = |comment: &&String| {
            has_word(comment, &["unit", "units"])
                && comment.contains([':', '=', ','])
                && units::time_unit_in_comment(comment).is_none()
        };
        match (&suitable[..], comments.iter().find(declares_unit)) {
            ([], None) => Ok(None),
            ([], Some(comment)) => Err(quantity.unknown_unit(comment.trim())),
            ([(unit, clause)], _) => {
                notices
                    .push(format!("its unit is taken from the comment {}", quoted(clause.trim())));
                Ok(Some(*unit))
            }
            ([(_, first), (_, second), ..], _) => Err(Fault::new(format!(
                "its comments name several units, in {} and {}; give the series a `unit`",
                quoted(first.trim()),
                quoted(second.trim())
            ))),
        }
    }

    /// Whether the heading, or a comment, calls a column's depths cumulative.
    pub(super) fn is_cumulative(&self, column: usize) -> bool {
        let heading = &self.heading;
        let mut labels = heading.labels(column).chain(heading.description(column));
        // Among several columns, a comment may be about another.
        labels.any(units::is_cumulative)
            || (heading.comments.iter().any(|it| units::is_cumulative(it))
                && self.value_columns().len() == 1)
    }
}
