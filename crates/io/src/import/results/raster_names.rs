//! What the names in a folder of rasters say: which quantity each holds, and at what time.

use std::collections::BTreeMap;

use super::times;
use crate::import::Location;

const EXTENSIONS: [&str; 5] = ["tif", "tiff", "asc", "wd", "elev"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holds {
    Depths,
    Levels,
    Unnamed,
    /// Such as speeds.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    /// Seconds since 1970.
    Date(f64),
    /// A name that is only a number, as `simulate --every` writes.
    Second(f64),
    /// Such as LISFLOOD-FP's count of saves.
    Count(f64),
    Never,
}

impl When {
    pub(super) fn value(self) -> f64 {
        match self {
            Self::Date(value) | Self::Second(value) | Self::Count(value) => value,
            Self::Never => 0.0,
        }
    }
}

#[derive(Clone)]
pub(super) struct Named {
    pub file: Location,
    pub holds: Holds,
    pub when: When,
    /// The name without its time, which the files of one series share.
    pub series: String,
}

impl Named {
    pub(super) fn new(file: Location) -> Self {
        let lower =
            |it: Option<&std::ffi::OsStr>| it.unwrap_or_default().to_string_lossy().to_lowercase();
        let (stem, extension) = (lower(file.path().file_stem()), lower(file.path().extension()));
        let (when, series) = when(&stem);
        let holds = match (extension.as_str(), holds(&series)) {
            ("wd" | "max", _) => Holds::Depths,
            ("elev" | "mxe", _) => Holds::Levels,
            (_, Holds::Unnamed) => match holds(&lower(file.parent().path().file_name())) {
                Holds::Other => Holds::Unnamed,
                holds => holds,
            },
            (_, holds) => holds,
        };
        Self { file, holds, when, series: format!("{series}.{extension}") }
    }
}

fn holds(name: &str) -> Holds {
    let words = Vec::from_iter(name.split(|it: char| !it.is_alphabetic()));
    let has = |parts: &[&str], whole: &[&str]| {
        parts.iter().any(|it| name.contains(it)) || whole.iter().any(|it| words.contains(it))
    };
    if has(
        &["veloc", "speed", "hazard", "arrival", "shear", "duration", "change", " _ v"],
        &["dem", "dtm"],
    ) {
        Holds::Other
    } else if has(&["depth"], &["d", "wd"]) {
        Holds::Depths
    } else if has(&["level", "stage", "surface"], &["wse", "wsel", "wl", "zs"]) {
        Holds::Levels
    } else {
        Holds::Unnamed
    }
}

/// And the rest of the name.
fn when(stem: &str) -> (When, String) {
    // RAS Mapper adds the name of the terrain's tile after the brackets.
    if let Some((before, (within, _))) =
        stem.split_once('(').and_then(|(a, b)| Some((a, b.split_once(')')?)))
    {
        return match times::hec_date(within) {
            Some(date) => (When::Date(date), before.to_owned()),
            None => (When::Never, format!("{before}({within})")),
        };
    }
    if let (true, Ok(second)) =
        (stem.bytes().all(|it| it.is_ascii_digit() || it == b'.'), stem.parse())
    {
        return (When::Second(second), String::new());
    }
    let is_digit = |it: char| it.is_ascii_digit();
    let Some(end) = stem.rfind(is_digit).map(|it| it + 1) else {
        return (When::Never, stem.to_owned());
    };
    let without = |start: usize| format!("{}{}", &stem[..start], &stem[end..]);
    let begins_number =
        |&at: &usize| stem.as_bytes()[at].is_ascii_digit() && !stem[..at].ends_with(is_digit);
    let starts = Vec::from_iter((0..end).filter(begins_number));
    let dated = starts.iter().find_map(|&start| {
        let text = &stem[start..end];
        let digits = String::from_iter(text.chars().filter(char::is_ascii_digit));
        let is_date = matches!(digits.len(), 8 | 10 | 12 | 14)
            && text.chars().all(|it| is_digit(it) || "-_. t".contains(it));
        let date =
            is_date.then(|| times::date(&format!("{}T{:0<6}", &digits[..8], &digits[8..])))??;
        Some((When::Date(date), without(start)))
    });
    let start = starts.last().copied().unwrap_or_default();
    dated.unwrap_or_else(|| (When::Count(stem[start..end].parse().unwrap_or(0.0)), without(start)))
}

/// The series of rasters in a folder, each in order of time, with the longest first.
pub(super) fn series_in(folder: &Location) -> Vec<Vec<Named>> {
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for file in folder.list().unwrap_or_default().into_iter().map(|name| folder.join(name)) {
        let extension = file.path().extension().unwrap_or_default();
        if EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            let named = Named::new(file);
            series.entry(named.series.clone()).or_default().push(named);
        }
    }
    let mut series = Vec::from_iter(series.into_values().filter(|it| it[0].holds != Holds::Other));
    series.iter_mut().for_each(|it| it.sort_by(|a, b| a.when.value().total_cmp(&b.when.value())));
    series.sort_by_key(|it| {
        (std::cmp::Reverse(it.len()), !it[0].series.contains("max"), it[0].holds)
    });
    series
}

/// Whether a folder is plainly a flood over time, and not a terrain's numbered tiles.
pub(super) fn is_series(folder: &Location) -> bool {
    series_in(folder).iter().map(|series| &series[0]).any(|it| match it.when {
        When::Date(_) | When::Second(_) => {
            it.holds == Holds::Depths || it.series.starts_with("wse")
        }
        When::Count(_) | When::Never => it.series.ends_with(".wd"),
    })
}
