//! One track, as a function of time. Whatever its values are, it moves the numbers in them.

use serde_json::Value;

use super::timing::Trackable;
use super::{Color, Date, Ease, Keys, Track};
use crate::math::{hermite, monotone_slope};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Curve {
    pub times: Vec<f64>,
    /// The numbers in each value.
    rows: Vec<Vec<f64>>,
    /// The first value, whose form they all have.
    form: Value,
    /// The key of each number, colour and date in a value, as for `--set`, in the order of the rows.
    leaves: Vec<String>,
    ease: Ease,
    is_whole: bool,
}

/// Gives a value of the same form, each of whose numbers has gone through `change`. None if it
/// holds anything but numbers, colours and dates.
fn with_numbers(value: &Value, change: &mut impl FnMut(f64) -> f64) -> Option<Value> {
    Some(match value {
        Value::Number(number) => change(number.as_f64()?).into(),
        Value::Array(list) => {
            list.iter().map(|it| with_numbers(it, change)).collect::<Option<_>>()?
        }
        Value::Object(table) => {
            let mut sorted = Vec::from_iter(table);
            sorted.sort_by_key(|(name, _)| *name);
            let changed = sorted
                .into_iter()
                .map(|(name, it)| Some((name.clone(), with_numbers(it, change)?)));
            Value::Object(changed.collect::<Option<_>>()?)
        }
        Value::String(text) => match Color::try_from(text.clone()) {
            Ok(Color(bytes)) => {
                String::from(Color(bytes.map(|it| change(it.into()).round() as u8)))
            }
            Err(_) => {
                let date = Date::try_from(text.clone()).ok()?;
                String::from(date.with_seconds(change(date.seconds())))
            }
        }
        .into(),
        _ => return None,
    })
}

/// In the order in which `with_numbers` meets them.
fn leaves(key: &str, value: &Value) -> Vec<String> {
    let mut inner: Vec<(String, &Value)> = match value {
        Value::Array(list) => (0..).map(|index: usize| index.to_string()).zip(list).collect(),
        Value::Object(table) => table.iter().map(|(name, it)| (name.clone(), it)).collect(),
        _ => return vec![key.to_owned()],
    };
    if value.is_object() {
        inner.sort_by(|a, b| a.0.cmp(&b.0));
    }
    inner.into_iter().flat_map(|(name, it)| leaves(&format!("{key}.{name}"), it)).collect()
}

impl Curve {
    /// The track has a value for each time. The error is the number of the value at fault, and why.
    pub(super) fn new(track: &Track, is_whole: bool) -> Result<Self, (usize, &'static str)> {
        let (mut rows, mut blanks) = (Vec::new(), Vec::new());
        for (index, value) in track.values.iter().enumerate() {
            let mut row = Vec::new();
            let blank = with_numbers(value, &mut |number| {
                row.push(number);
                0.0
            });
            let cause = "only numbers, lists of numbers, places, colours and dates can move";
            // Dates may be in different zones.
            blanks.push(Some(blank.ok_or((index, cause))?).filter(|it| !it.is_string()));
            if blanks[index] != blanks[0] {
                return Err((index, "write this value in the same form as the first"));
            }
            rows.push(row);
        }
        let (times, form) = (track.times.clone(), track.values[0].clone());
        let leaves = leaves(track.key.trim(), &form);
        Ok(Self { times, rows, form, leaves, ease: track.ease, is_whole })
    }

    /// One that stays as this is at `time`.
    pub(super) fn held(&self, time: f64) -> Self {
        let row = (0..self.rows[0].len()).map(|column| self.number(column, time)).collect();
        Self {
            times: vec![time],
            rows: vec![row],
            form: self.form.clone(),
            leaves: self.leaves.clone(),
            ..*self
        }
    }

    /// Gives its key the value of `time`. The error is a part of the value that the key lacks.
    pub(super) fn apply(&self, keys: &mut Keys, time: f64) -> Result<(), &str> {
        let mut columns = 0..;
        let mut next = || columns.next().map_or(0.0, |column| self.number(column, time));
        self.leaves
            .iter()
            .try_for_each(|key| keys.leaf(key).map(|it| it.set(&mut next)).ok_or(&**key))
    }

    pub(super) fn value(&self, time: f64) -> Value {
        if self.is_whole {
            return (self.number(0, time).round() as i64).into();
        }
        let mut columns = 0..;
        let mut next = |_| columns.next().map_or(0.0, |column| self.number(column, time));
        with_numbers(&self.form, &mut next).unwrap_or_default()
    }

    /// Its first number at each of its times.
    pub(super) fn firsts(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().map(|row| row[0])
    }

    pub(super) fn number(&self, column: usize, time: f64) -> f64 {
        let (times, last) = (&self.times, self.times.len() - 1);
        let value = |index: usize| self.rows[index][column];
        let next = times.partition_point(|&it| it <= time);
        if next == 0 || next > last {
            return value(next.min(last));
        }
        let (from, to, seconds) = (value(next - 1), value(next), times[next] - times[next - 1]);
        let share = (time - times[next - 1]) / seconds;
        let pace = |end: usize| (value(end) - value(end - 1)) / (times[end] - times[end - 1]);
        let slope = |index: usize| match index {
            0 => 0.0,
            _ if index == last => 0.0,
            _ => monotone_slope(pace(index), pace(index + 1)) * seconds,
        };
        let eased = match self.ease {
            Ease::Step => from,
            Ease::Linear => from + (to - from) * share,
            Ease::Smooth => hermite([from, to], [slope(next - 1), slope(next)], share),
        };
        eased.max(from.min(to)).min(from.max(to))
    }
}
