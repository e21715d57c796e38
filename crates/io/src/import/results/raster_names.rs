//! What the names in a folder of rasters say: which quantity each holds, and at what time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsStr;

use super::times;
use crate::import::Location;

const EXTENSIONS: [&str; 5] = ["tif", "tiff", "asc", "wd", "elev"];
/// In one time: from its year to its second.
const MOST_NUMBERS: usize = 6;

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
    /// A name that is only a number, as `simulate --every` writes, or one with a unit.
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
    /// One raster alone is a flood of one time, whatever numbers its name has.
    pub(super) fn alone(file: Location) -> Self {
        let stem = lower(file.path().file_stem());
        Self::new(file, (When::Never, stem))
    }

    fn new(file: Location, (when, series): (When, String)) -> Self {
        let extension = lower(file.path().extension());
        let holds = match (extension.as_str(), holds(&series)) {
            ("wd" | "max", _) => Holds::Depths,
            ("elev" | "mxe", _) => Holds::Levels,
            (_, Holds::Unnamed) => {
                let folder = lower(file.parent().path().file_name());
                // A numbered stage is one of a project's.
                let is_numbered = folder.contains("stage") && folder.contains(is_digit);
                Some(holds(&folder))
                    .filter(|&it| it != Holds::Other && !is_numbered)
                    .unwrap_or(Holds::Unnamed)
            }
            (_, holds) => holds,
        };
        Self { file, holds, when, series: format!("{series}.{extension}") }
    }
}

fn lower(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_digit(it: char) -> bool {
    it.is_ascii_digit()
}

fn holds(name: &str) -> Holds {
    let words = name.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
    let mut spaced = format!(" {} ", Vec::from_iter(words).join(" "));
    // These name a scenario, and not a quantity.
    for phrase in ["climate change", "climatechange", "surface water", "surfacewater", "sea level"]
    {
        spaced = spaced.replace(phrase, "");
    }
    let has = |parts: &[&str]| parts.iter().any(|it| spaced.contains(it));
    if has(&["veloc", "speed", "hazard", "arrival", "shear", "duration", "change"])
        || name.contains(" _ v")
    {
        Holds::Other
    } else if has(&["depth"]) {
        Holds::Depths
    } else if has(&["level", "stage", "surface", " wse ", " wsel ", " wl ", " zs "]) {
        Holds::Levels
    } else if has(&[" dem ", " dtm "]) {
        Holds::Other
    } else if has(&[" d ", " wd "]) {
        Holds::Depths
    } else {
        Holds::Unnamed
    }
}

/// Each way to read a time from a name, with the rest of the name. The likeliest is first.
fn readings(stem: &str) -> Vec<(When, String)> {
    // RAS Mapper adds the name of the terrain's tile after the brackets.
    if let Some((before, (within, _))) =
        stem.split_once('(').and_then(|(a, b)| Some((a, b.split_once(')')?)))
    {
        return vec![match times::hec_date(within) {
            Some(date) => (When::Date(date), before.to_owned()),
            None => (When::Never, format!("{before}({within})")),
        }];
    }
    if let (true, Ok(second)) = (stem.chars().all(|it| is_digit(it) || it == '.'), stem.parse()) {
        return vec![(When::Second(second), String::new())];
    }
    let is_edge = |&at: &usize| {
        stem.is_char_boundary(at)
            && stem[..at].ends_with(is_digit) != stem[at..].starts_with(is_digit)
    };
    let edges = Vec::from_iter((0..=stem.len()).filter(is_edge));
    let numbers = edges.as_chunks::<2>().0;
    // Each run of numbers: those that end last come first, and of them the longest.
    let spans = (0..numbers.len()).rev().flat_map(|last| {
        (last.saturating_sub(MOST_NUMBERS - 1)..=last)
            .map(move |first| numbers[first][0]..numbers[last][1])
    });
    let spans = Vec::from_iter(spans);
    let mut all = Vec::new();
    for read in [date, number, hours_and_minutes] {
        all.extend(spans.iter().filter_map(|span| {
            let when = read(&stem[span.clone()], &stem[span.end..])?;
            Some((when, format!("{}#{}", &stem[..span.start], &stem[span.end..])))
        }));
    }
    all.push((When::Never, stem.to_owned()));
    all
}

fn date(text: &str, _: &str) -> Option<When> {
    let digits = String::from_iter(text.chars().filter(char::is_ascii_digit));
    let is_date = matches!(digits.len(), 8 | 10 | 12 | 14)
        && text.chars().all(|it| is_digit(it) || "-_. t".contains(it));
    is_date.then(|| times::date(&format!("{}T{:0<6}", &digits[..8], &digits[8..])))?.map(When::Date)
}

/// With a unit after it, as in `0.5h`, it is a time. A `d` would as often mean depth.
fn number(text: &str, after: &str) -> Option<When> {
    let value = text.parse().ok().filter(|_| !text.contains('e'))?;
    let unit = after.split(|it: char| !it.is_alphabetic()).next().filter(|&it| it != "d");
    Some(unit.and_then(times::seconds_in).map_or(When::Count(value), |it| When::Second(value * it)))
}

/// As TUFLOW writes them: `001_30`.
fn hours_and_minutes(text: &str, _: &str) -> Option<When> {
    let (hours, minutes) = text.split_once('_').filter(|(a, b)| (a.len(), b.len()) == (3, 2))?;
    let (hours, minutes) = (hours.parse::<u32>().ok()?, minutes.parse::<u32>().ok()?);
    (minutes < 60 && minutes % 5 == 0).then(|| When::Second(f64::from(hours * 3600 + minutes * 60)))
}

/// The series of rasters in a folder, each in order of time, with the longest first.
pub(super) fn series_in(folder: &Location) -> Vec<Vec<Named>> {
    let files = folder.list().unwrap_or_default().into_iter().map(|name| folder.join(name));
    let files = files.filter(|it| EXTENSIONS.contains(&&*lower(it.path().extension())));
    let files = Vec::from_iter(files.map(|it| (readings(&lower(it.path().file_stem())), it)));
    // The time is the part of a name in which it differs from the most other names.
    let mut counts = BTreeMap::<&str, usize>::new();
    for (_, rest) in files.iter().flat_map(|(readings, _)| readings) {
        *counts.entry(rest).or_default() += 1;
    }
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for (readings, file) in &files {
        let best = readings.iter().min_by_key(|(_, rest)| Reverse(counts[&**rest]));
        if let Some(named) = best.map(|it| Named::new(file.clone(), it.clone())) {
            series.entry(named.series.clone()).or_default().push(named);
        }
    }
    let mut series = Vec::from_iter(series.into_values().filter(|it| it[0].holds != Holds::Other));
    series.iter_mut().for_each(|it| it.sort_by(|a, b| a.when.value().total_cmp(&b.when.value())));
    series.sort_by_key(|it| (Reverse(it.len()), !it[0].series.contains("max"), it[0].holds));
    series
}

/// `simulate` keeps its series one folder down.
pub(super) fn folder_of_series(folder: &Location) -> Location {
    Some(folder.join("depth"))
        .filter(|it| folder.is_folder() && it.is_folder())
        .unwrap_or(folder.clone())
}

/// Whether a folder is plainly a flood over time, and not a terrain's numbered tiles.
pub(super) fn is_series(folder: &Location) -> bool {
    series_in(&folder_of_series(folder)).iter().map(|series| &series[0]).any(|it| match it.when {
        When::Date(_) | When::Second(_) => {
            it.holds == Holds::Depths || it.series.starts_with("wse")
        }
        When::Count(_) | When::Never => it.series.ends_with(".wd"),
    })
}
