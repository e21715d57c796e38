//! A series of times and values, from two columns of text as loggers and spreadsheets save them.

use super::source::{Source, quoted};
use crate::diagnostic::Result;
use crate::import::Location;

const MAX_BYTES: u64 = 32 << 20;
/// Of two that suit a file as well as each other, the earlier is taken.
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// Rows enough to tell the separator by.
const SAMPLE_ROWS: usize = 200;
/// Words for units of time in a heading, and their seconds.
const TIME_UNITS: [(&[&str], f64); 4] = [
    (&["s", "sec", "secs", "second", "seconds"], 1.0),
    (&["min", "mins", "minute", "minutes"], 60.0),
    (&["h", "hr", "hrs", "hour", "hours"], 3600.0),
    (&["d", "day", "days"], 86_400.0),
];

/// A line's number, and those of its fields that are not empty, less any remarks after the second.
struct Row {
    line: usize,
    fields: Vec<String>,
}

impl Row {
    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| number(field).is_some()).count()
    }

    fn is_data(&self) -> bool {
        self.fields.len() >= 2 && self.numbers() == self.fields.len()
    }
}

/// Points of seconds and a value, in rising time; at least one.
pub fn series(location: &Location, notices: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let source = Source::new(location)?;
    if source.length > MAX_BYTES {
        return Err(source.error("it is past the limit of 32 MiB for a series; thin it out"));
    }
    let text = source.text(MAX_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
    let suits =
        |&separator: &u8| rows(&text, separator).take(SAMPLE_ROWS).filter(Row::is_data).count();
    let separator = SEPARATORS.into_iter().rev().max_by_key(suits).unwrap_or(b',');
    let rows = Vec::from_iter(rows(&text, separator));

    // Titles may hold anything, but the last line before the data must be a heading.
    let first = rows.iter().position(Row::is_data).unwrap_or(rows.len());
    let heading = rows[..first].iter().rposition(|row| row.numbers() == 0);
    let data = &rows[heading.map_or(0, |index| index + 1)..];
    if data.is_empty() {
        return Err(source.error("it has no rows of two numbers: seconds, then the value"));
    }
    let heading = heading.map_or(&[][..], |index| &rows[index].fields);
    let (time_column, unit) = time_column(heading);
    if unit != 1.0 {
        let name = quoted(&heading[time_column]);
        notices
            .push(source.remark(format!("its times are headed {name}, so each counts {unit} s")));
    }

    let mut points: Vec<[f64; 2]> = Vec::with_capacity(data.len());
    for row in data {
        let fail = |message: String| source.error_at(row.line, message);
        if let Some(word) = row.fields.iter().find(|field| number(field).is_none()) {
            let word = quoted(word);
            return Err(fail(format!("{word} is not a number; a row is seconds, then the value")));
        }
        if row.fields.len() != 2 {
            let count = row.fields.len();
            return Err(fail(format!("a row needs 2 numbers, seconds and the value, not {count}")));
        }
        let [time, value] = [time_column, 1 - time_column].map(|it| number(&row.fields[it]));
        let point = [time.unwrap_or_default() * unit, value.unwrap_or_default()];
        points.push(point);
    }
    check_decimal_marks(&source, data)?;
    match out_of_order(&points) {
        Some((index, message)) => Err(source.error_at(data[index].line, message)),
        None => Ok(points),
    }
}

/// The first point whose time does not rise, and what to say of it.
pub fn out_of_order(points: &[[f64; 2]]) -> Option<(usize, String)> {
    let index = points.windows(2).position(|pair| pair[1][0] <= pair[0][0])? + 1;
    let (time, earlier) = (points[index][0], points[index - 1][0]);
    let remedy = if time == earlier { "for a jump, put them a moment apart" } else { "sort them" };
    Some((index, format!("times must rise, but {time} s follows {earlier} s; {remedy}")))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let rows = records.map(move |record| {
        // The reader places a record before the blank lines that lead up to it.
        let (line, byte) = record.position().map_or((1, 0), |it| (it.line(), it.byte()));
        let blank = text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n').count();
        let mut fields: Vec<String> = Vec::new();
        for field in record.iter().filter(|field| !field.is_empty()) {
            // Between spaces, the unit of a heading stands alone: `time (min)`.
            let is_unit = separator == b' ' && field.starts_with(['(', '[']);
            match fields.last_mut().filter(|last| is_unit && number(last).is_none()) {
                Some(last) => *last += &format!(" {field}"),
                None => fields.push(field.to_owned()),
            }
        }
        if fields.iter().skip(2).all(|field| number(field).is_none()) {
            fields.truncate(2);
        }
        Row { line: line as usize + blank, fields }
    });
    rows.filter(|row| row.fields.first().is_some_and(|first| !first.starts_with('#')))
}

/// With a point or a comma before its decimals.
fn number(field: &str) -> Option<f64> {
    let plain = field.replace(',', ".").replace('−', "-");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Which of two columns holds the times, and the seconds in their unit.
fn time_column(heading: &[String]) -> (usize, f64) {
    let words = |column: usize| {
        let name = heading.get(column).filter(|_| heading.len() == 2);
        let name = name.map(|name| name.to_lowercase()).unwrap_or_default();
        Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).map(str::to_owned))
    };
    let is_time =
        |column| words(column).iter().any(|word| ["t", "time", "seconds"].contains(&&**word));
    let column = usize::from(is_time(1) && !is_time(0));
    let words = words(column);
    let unit = TIME_UNITS.iter().find(|(names, _)| words.iter().any(|it| names.contains(&&**it)));
    (column, unit.map_or(1.0, |(_, seconds)| *seconds))
}

/// Refuses a file in which a comma or a point might part thousands.
fn check_decimal_marks(source: &Source, data: &[Row]) -> Result<()> {
    let with = |mark: char| {
        let fields = data.iter().flat_map(|row| row.fields.iter().map(|field| (row.line, field)));
        fields.filter(move |(_, field)| field.contains(mark))
    };
    let may_be_thousands = |field: &str, mark: char| {
        field.trim_start_matches('-').split_once(mark).is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
    };
    let are_decimal = with(',').any(|(_, field)| !may_be_thousands(field, ','));
    let (line, field) = match with(if are_decimal { '.' } else { ',' }).next() {
        Some(doubtful) => doubtful,
        None => return Ok(()),
    };
    let message = "may have decimals or thousands; write decimals with a point, and nothing \
                   between thousands";
    Err(source.error_at(line, format!("{} {message}", quoted(field))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<[f64; 2]>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("series.csv");
        std::fs::write(&path, text).unwrap();
        series(&Location::Disk(path), &mut Vec::new())
    }

    #[test]
    fn a_series_reads_alike_however_it_was_saved() {
        for text in [
            "0,1.5\n1800,-2",
            "\u{feff}time,level\r\n0,1.5\r\n\r\n1800,-2\r\n,\r\n",
            "sep=;\nZeit;Pegel\n0;1,5\n1800;-2",
            "Flood of 1959,,\nStation,1234,\n\n\"time, s\",\"level, m\",\n\"0\",\"1.5\",\n1800, −2,",
            "# a note\n  0   1.5\r1.8e3   -2\r",
            "0\t1,5\n1800\t-2",
            "Time (hours),level\n0,1.5\n0.5,-2",
            "time (min) rain (mm/h)\n0 1.5\n30 -2",
            "hours,level,quality\n0,1.5,checked\n0.5,-2,",
            "rain_mm_h,time_min\n1.5,0\n-2,30",
        ] {
            assert_eq!(read(text).unwrap(), [[0.0, 1.5], [1800.0, -2.0]], "{text:?}");
        }
    }

    #[test]
    fn a_doubtful_series_is_refused_at_its_line() {
        for (text, words) in [
            ("time,rate\n", "no rows"),
            ("time,rate\n0,x\n60,2", ":2: \"x\" is not a number"),
            ("0,1\n\n\n60,nan", ":4: \"nan\" is not a number"),
            ("time,rate\n00:00,1\n01:00,2", ":2: \"00:00\" is not a number"),
            ("0,1\n60,", ":2: a row needs 2 numbers"),
            ("0,1,5\n60,2,5", ":1: a row needs 2 numbers"),
            ("0,1\n60,2\n30,3", ":3: times must rise"),
            ("0;1\n3,600;2", ":2: \"3,600\" may have decimals or thousands"),
            ("0;1,5\n3.600;2", ":2: \"3.600\" may have decimals or thousands"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
