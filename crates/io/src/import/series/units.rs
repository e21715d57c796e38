//! Finds the units of time, discharge, level and rain in headings and comments.

use crate::geo::{FOOT, metres_in};

const HOUR: f64 = 3600.0;
pub(super) const MM_AN_HOUR: f64 = 1e-3 / HOUR;
pub(super) const DAY: f64 = 86_400.0;
const CUBIC_FOOT: f64 = FOOT * FOOT * FOOT;
const US_GALLON: f64 = 0.003_785_411_784;
const ACRE_FOOT: f64 = 43_560.0 * CUBIC_FOOT;

#[rustfmt::skip]
const TIMES: [(&[&str], f64); 6] = [
    (&["ms", "msec", "millisecond", "milliseconds"], 1e-3),
    (&["s", "sec", "secs", "second", "seconds", "sekunden", "secondes", "segundos"], 1.0),
    (&["min", "mins", "minute", "minutes", "minuten", "minutos"], 60.0),
    (&["h", "hr", "hrs", "hour", "hours", "std", "stunden", "heures", "horas"], HOUR),
    (&["d", "day", "days", "tage", "jours", "dias"], DAY),
    (&["week", "weeks"], 7.0 * DAY),
];
#[rustfmt::skip]
const ABBREVIATIONS: [(&[&str], Unit); 15] = [
    (&["cms", "cumec", "cumecs", "m3s", "m3ps", "m3sec"], Unit::Discharge(1.0)),
    (&["cmh", "m3h"], Unit::Discharge(1.0 / HOUR)),
    (&["cmd", "m3d"], Unit::Discharge(1.0 / DAY)),
    (&["cfs", "cusec", "cusecs", "ft3s"], Unit::Discharge(CUBIC_FOOT)),
    (&["kcfs"], Unit::Discharge(1e3 * CUBIC_FOOT)),
    (&["cfm"], Unit::Discharge(CUBIC_FOOT / 60.0)),
    (&["lps", "ls"], Unit::Discharge(1e-3)),
    (&["lpm"], Unit::Discharge(1e-3 / 60.0)),
    (&["mld"], Unit::Discharge(1e3 / DAY)),
    (&["gpm"], Unit::Discharge(US_GALLON / 60.0)),
    (&["mgd"], Unit::Discharge(1e6 * US_GALLON / DAY)),
    (&["mmh", "mmhr", "mmph"], Unit::MM_AN_HOUR),
    (&["mmd", "mmday"], Unit::Speed(1e-3 / DAY)),
    (&["inhr", "iph"], Unit::Speed(FOOT / 12.0 / HOUR)),
    (&["maod", "mod", "masl", "mahd", "mnn", "mnhn", "mnap"], Unit::Length(1.0)),
];
/// USGS parameter codes.
#[rustfmt::skip]
const PARAMETERS: [(&[&str], Unit); 5] = [
    (&["00060", "00061", "72137"], Unit::Discharge(CUBIC_FOOT)),
    (&["30208", "30209"], Unit::Discharge(1.0)),
    (&["00062", "00065", "62614", "62615", "62619", "62620", "63158", "63160"], Unit::Length(FOOT)),
    (&["00072", "30207"], Unit::Length(1.0)),
    (&["00045"], Unit::Length(FOOT / 12.0)),
];
/// The starts of words that may stand beside a unit, or in brackets, and are not one.
#[rustfmt::skip]
const QUALIFIERS: [&str; 32] = [
    "navd", "ngvd", "mllw", "mhhw", "msl", "amsl", "asl", "aod", "ahd", "nap", "above", "datum",
    "tot", "sum", "avg", "mean", "max", "inst", "cum", "accum", "incr", "obs", "sim", "model",
    "measured", "predicted", "verified", "provisional", "elapsed", "upstream", "downstream", "station",
];

/// Each holds its size in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Length(f64),
    Volume(f64),
    Speed(f64),
    Discharge(f64),
}

impl Unit {
    pub(super) const MM_AN_HOUR: Self = Self::Speed(MM_AN_HOUR);

    /// The unit that `words` begin with, and the words after it.
    fn at_start(words: &[String]) -> Option<(Self, &[String])> {
        let word = |index: usize| words.get(index).map_or("", String::as_str);
        let length = |word: &str| {
            metres_in(word).filter(|_| word != "ms" && word.chars().all(char::is_alphabetic))
        };
        let (unit, used) = match (word(0), word(1)) {
            (short, _) if let Some(unit) = look_up(&ABBREVIATIONS, short) => (unit, 1),
            ("cubic" | "cu", side) => (Self::Volume(length(side)?.powi(3)), 2),
            ("acre" | "ac", "ft" | "feet" | "foot") => (Self::Volume(ACRE_FOOT), 2),
            ("l" | "litre" | "litres" | "liter" | "liters", _) => (Self::Volume(1e-3), 1),
            ("ml" | "megalitres" | "megaliters", _) => (Self::Volume(1e3), 1),
            ("gal" | "gallon" | "gallons", _) => (Self::Volume(US_GALLON), 1),
            (cube, _) if let Some(side) = cube.strip_suffix('3') => {
                (Self::Volume(length(side)?.powi(3)), 1)
            }
            (name, _) => (Self::Length(length(name)?), 1),
        };
        // Such as `mm/h`, `mm_h`, `mm h-1` and `mm per 15 min`.
        let is_per = word(used) == "per";
        let next = used + usize::from(is_per);
        let count = word(next).parse::<u16>().ok().filter(|&count| is_per && count > 0);
        let next = next + usize::from(count.is_some());
        let seconds = look_up(&TIMES, word(next)).map(|it| it * f64::from(count.unwrap_or(1)));
        let end = next + 1 + usize::from(word(next + 1) == "1");
        let (unit, used) = match (unit, seconds) {
            (Self::Length(size), Some(seconds)) => (Self::Speed(size / seconds), end),
            (Self::Volume(size), Some(seconds)) => (Self::Discharge(size / seconds), end),
            _ if ["step", "interval", "timestep"].contains(&word(next)) => (unit, next + 1),
            _ => (unit, used),
        };
        let is_divided_again = word(used) == "per" && !["cum", "aver"].contains(&word(used + 1));
        (!is_divided_again).then(|| (unit, &words[used..]))
    }
}

/// What a heading says of its column's unit.
#[derive(Debug, PartialEq)]
pub(super) enum Stated<T> {
    Nothing,
    Known(T),
    Unknown(String),
}

impl<T> Stated<T> {
    /// A known unit wins over an unknown one.
    pub(super) fn or(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Nothing, _) | (Self::Unknown(_), Self::Known(_)) => other,
            _ => self,
        }
    }
}

fn look_up<T: Copy>(table: &[(&[&str], T)], word: &str) -> Option<T> {
    table.iter().find(|(names, _)| names.contains(&word)).map(|it| it.1)
}

/// In lower case, with `per` for a slash. `TimeHours` and `15min` are two words each.
pub(super) fn words(text: &str) -> Vec<String> {
    let text = text.replace(['^', '*'], "").replace('³', "3").replace('¹', "1");
    let (mut spaced, mut recent) = (String::new(), [' '; 2]);
    for letter in text.replace('/', " per ").chars() {
        let is_new_word = match recent {
            [before, last] if last.is_ascii_digit() => {
                !before.is_alphabetic() && letter.is_alphabetic()
            }
            _ => recent.iter().all(|it| it.is_lowercase()) && letter.is_uppercase(),
        };
        spaced.extend(is_new_word.then_some(' ').into_iter().chain(letter.to_lowercase()));
        recent = [recent[1], letter];
    }
    let words = spaced.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub(super) fn has_word(text: &str, wanted: &[&str]) -> bool {
    words(text).iter().any(|word| wanted.contains(&word.as_str()))
}

/// The text outside brackets, and that inside each pair.
pub(super) fn brackets(heading: &str) -> (String, Vec<&str>) {
    let mut parts = heading.split(['(', '[', '{']);
    let (mut outside, mut inside) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts {
        let (within, after) = part.split_once([')', ']', '}']).unwrap_or((part, ""));
        inside.push(within.trim());
        outside.extend([" ", after]);
    }
    (outside.trim().to_owned(), inside)
}

fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.iter().any(|start| word.starts_with(start))
}

fn is_number(word: &str) -> bool {
    word.chars().all(|it| it.is_ascii_digit())
}

/// Whether bracketed text is a remark, such as `(observed)` or `(2)`, and so no unknown unit.
fn is_remark(text: &str) -> bool {
    let words = words(text);
    words.iter().all(|it| is_number(it)) || words.iter().any(|it| is_qualifier(it))
}

/// Text that should be a unit and little else: `m3/s`, `ft NAVD88`, `cumulative mm`.
pub(super) fn unit_named(text: &str) -> Option<Unit> {
    let words = words(text);
    let first = words.iter().position(|it| !is_qualifier(it) || it.starts_with("cumec"))?;
    let is_preposition = words[first] == "in" && Unit::at_start(&words[first + 1..]).is_some();
    Unit::at_start(&words[first + usize::from(is_preposition)..]).map(|(unit, _)| unit)
}

/// The units among ordinary words. One that follows a number is a measurement, and is left out.
pub(super) fn units_among(text: &str) -> Vec<Unit> {
    let (words, mut found) = (words(text), Vec::new());
    let mut index = 0;
    while index < words.len() {
        let before = index.checked_sub(1).map_or("", |it| words[it].as_str());
        index += 1;
        let Some((unit, rest)) = Unit::at_start(&words[index - 1..]) else { continue };
        let is_preposition = words[index - 1] == "in"
            && words.get(index).is_some_and(|next| {
                next != "per" && next.len() > 2 && look_up(&TIMES, next).is_some()
            });
        // Short names of lengths are also ordinary words: `Ft Smith`, `flow in river`.
        let stands_alone = matches!(unit, Unit::Speed(_) | Unit::Discharge(_))
            || (before == "in" || words[index - 1].len() > 3)
            || rest.first().is_none_or(|next| is_qualifier(next));
        let is_measurement = !before.is_empty() && is_number(before);
        if stands_alone && !is_preposition && !is_measurement && before != "per" {
            found.push(unit);
        }
        index = words.len() - rest.len();
    }
    found
}

pub(super) fn usgs_parameter(text: &str) -> Option<Unit> {
    // The first number of `121787_00060` is that of the series.
    words(text).iter().rev().find_map(|word| look_up(&PARAMETERS, word))
}

pub(super) fn value_unit(heading: &str) -> Stated<Unit> {
    let (outside, inside) = brackets(heading);
    // `Flow in` names an inflow more often than it names inches.
    let is_inflow = has_word(&outside, &["flow", "q"]) && outside.to_lowercase().ends_with("in");
    let is_letter = outside.len() == 1 && outside != "m";
    let bare = || units_among(&outside).pop().filter(|_| !is_inflow && !is_letter);
    let known = inside.iter().find_map(|it| unit_named(it)).or_else(bare);
    let ratio = outside.split([' ', '_']).find(|word| word.len() > 2 && word.contains('/'));
    match (known, inside.into_iter().find(|it| !is_remark(it)).or(ratio)) {
        (Some(unit), _) => Stated::Known(unit),
        (None, Some(text)) => Stated::Unknown(text.to_owned()),
        (None, None) => Stated::Nothing,
    }
}

/// The seconds in the unit of a column of times.
pub(super) fn time_unit(heading: &str) -> Stated<f64> {
    let among = |text: &str| {
        let words = words(text);
        let is_unit = |&index: &usize| {
            index == 0 || !(is_number(&words[index - 1]) || words[index - 1] == "per")
        };
        (0..words.len()).filter(is_unit).find_map(|index| look_up(&TIMES, &words[index]))
    };
    let (outside, inside) = brackets(heading);
    let known = inside.iter().find_map(|it| among(it)).or_else(|| among(&outside));
    let is_long = |word: &String| ["month", "year"].iter().any(|it| word.starts_with(it));
    let unknown = inside.into_iter().find(|it| !is_remark(it)).map(str::to_owned);
    match (known, unknown.or_else(|| words(&outside).into_iter().find(is_long))) {
        (Some(seconds), _) => Stated::Known(seconds),
        (None, Some(text)) => Stated::Unknown(text),
        (None, None) => Stated::Nothing,
    }
}

/// From a comment such as `time in hours` or `Time unit: min`.
pub(super) fn time_unit_in_comment(comment: &str) -> Option<f64> {
    let words = words(comment);
    let is_filler = |word: &&String| {
        ["in", "is", "are", "unit", "units", "given", "elapsed", "column"].contains(&word.as_str())
    };
    let after = |index: usize| {
        look_up(&TIMES, words[index + 1..].iter().take(4).find(|it| !is_filler(it))?)
    };
    let is_lead = |&index: &usize| ["t", "time", "times", "units"].contains(&&*words[index]);
    (0..words.len()).filter(is_lead).find_map(after)
}

/// HEC's `PER-CUM` is the depth of each period, and its `INST-CUM` the depth so far.
pub(super) fn is_cumulative(text: &str) -> bool {
    let words = words(text);
    let says_so = |word: &String| {
        word == "cum" || ["cumul", "accum", "kumul"].iter().any(|start| word.starts_with(start))
    };
    let is_denied = |index: usize| ["per", "non", "not"].contains(&words[index].as_str());
    (0..words.len()).any(|at| says_so(&words[at]) && !at.checked_sub(1).is_some_and(is_denied))
}
