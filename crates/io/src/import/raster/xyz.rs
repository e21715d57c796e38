//! Grids written as a point to a line: easting, northing and height, in any order of lines and with
//! any left out. The text is read once to find the grid, and again for the heights.

use glam::DVec2;

use super::text::{Words, number};
use super::{Format, Raster, Samples, Storage, north_up};
use crate::diagnostic::Result;
use crate::geo::Area;
use crate::import::source::Source;

/// What a header may call the easting, the northing and the height.
const NAMES: [&[&str]; 3] = [
    &["x", "e", "east", "easting", "lon", "long", "lng", "longitude"],
    &["y", "n", "north", "northing", "lat", "latitude"],
    &["z", "h", "height", "elev", "elevation", "alt", "altitude"],
];
/// Lines of title and header that may come before the first point.
const MAX_PREAMBLE: usize = 100;
/// A point lies within this fraction of a cell of its sample, however its coordinates were rounded.
const TOLERANCE: f64 = 0.25;
/// Points that fill less than this fraction of their grid are scattered, not gridded.
const MIN_FILL: f64 = 0.01;
/// More columns or rows than a file of text could fill.
const MAX_LINES: usize = 1 << 20;
/// Points have no header, so all are read before anything can be said of them.
const MAX_BYTES: u64 = 2 << 30;

/// A line's fields. A comma separates them unless something else does, when it is a decimal point.
fn fields<'a>(line: &'a str, into: &mut Vec<&'a str>) {
    let line = line.trim_matches([' ', '\u{a0}']);
    into.clear();
    if line.contains([';', '|']) {
        into.extend(line.split([';', '|']));
    } else if line.contains("\",\"") {
        into.extend(line.split("\",\""));
    } else {
        match line.contains('\t') && !line.contains("\t\t") && !line.starts_with('\t') {
            true => into.extend(line.split('\t')),
            false => into.extend(line.split_whitespace()),
        }
        let is_parted = |field: &&str| {
            let is_decimal = || number(field).is_some() || line.contains('\t');
            field.starts_with(',') || field.ends_with(',') || field.contains(',') && !is_decimal()
        };
        if into.len() < 3 || into.iter().any(is_parted) {
            into.clear();
            match line.contains(',') {
                true => into.extend(line.split(',')),
                false => into.extend(line.split_whitespace()),
            }
        }
    }
    into.iter_mut().for_each(|field| *field = field.trim().trim_matches(['"', '\'']).trim());
}

/// The columns that a header names, if it names all three.
fn header(fields: &[&str]) -> Option<[usize; 3]> {
    let is_one_of = |field: &str, names: &[&str]| {
        let mut words = field.split(|letter: char| !letter.is_alphabetic());
        words.find(|word| !word.is_empty()).is_some_and(|it| names.contains(&&*it.to_lowercase()))
    };
    let [x, y, z] = NAMES.map(|names| fields.iter().position(|field| is_one_of(field, names)));
    let (x, y) = (x?, y?);
    Some([x, y, z.or((x.max(y) + 1..fields.len()).next())?])
}

/// The columns of a line that is a point with no header above it: its first three that are not empty.
fn first_point(fields: &[&str]) -> Option<[usize; 3]> {
    let first = fields.iter().position(|field| !field.is_empty())?;
    let are_numbers = fields.get(first..first + 3)?.iter().all(|field| number(field).is_some());
    are_numbers.then_some([first, first + 1, first + 2])
}

pub(super) fn begins(start: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    let mut parts = Vec::new();
    let points = text.split(['\n', '\r']).filter(|line| {
        fields(line, &mut parts);
        (3..=8).contains(&parts.len()) && parts.iter().filter_map(|it| number(it)).count() >= 3
    });
    !text.contains(['\0', '<']) && points.count() >= 4
}

fn for_each_point(source: &Source, mut visit: impl FnMut(DVec2, f32) -> Result<()>) -> Result<()> {
    let mut lines = Words::new(source)?;
    let (mut columns, mut has_begun) = (None, false);
    loop {
        lines.advance_line()?;
        if lines.word.is_empty() {
            return Ok(());
        }
        let mut parts = Vec::with_capacity(4);
        fields(&lines.word, &mut parts);
        if parts.iter().all(|field| field.is_empty()) || parts[0].starts_with('#') && has_begun {
            continue;
        }
        let at = |columns: [usize; 3]| columns.map(|it| parts.get(it).copied().unwrap_or_default());
        let is_point = columns.is_some_and(|it| at(it)[..2].iter().all(|it| number(it).is_some()));
        if !is_point {
            // A header comes again where files were joined.
            if let Some(named) = header(&parts) {
                columns = Some(named);
                continue;
            }
            // Under a header may come a line of units, but one with digits is a faulty point.
            let has_digits = |field: &&str| field.contains(|it: char| it.is_ascii_digit());
            if !has_begun && !columns.is_some_and(|it| at(it).iter().any(has_digits)) {
                match first_point(&parts) {
                    Some(first) => columns = Some(first),
                    None if lines.line <= MAX_PREAMBLE => continue,
                    None => {}
                }
            }
        }
        has_begun = true;
        let [x, y, z] = at(columns.unwrap_or([0, 1, 2]));
        let coordinate = |field| {
            number(field).filter(|it| it.is_finite()).ok_or_else(|| lines.not_a_number(field))
        };
        let place = DVec2::new(coordinate(x)?, coordinate(y)?);
        let is_absent =
            ["", "na", "n/a", "#n/a", "null"].iter().any(|it| it.eq_ignore_ascii_case(z));
        let height = if is_absent { Some(f64::NAN) } else { number(z) };
        visit(place, height.ok_or_else(|| lines.not_a_number(z))? as f32)?;
    }
}

/// The eastings, or the northings, that points have.
#[derive(Default)]
struct Axis {
    values: Vec<f64>,
    distinct: usize,
}

impl Axis {
    /// Whether there are still few enough for a grid.
    fn add(&mut self, value: f64) -> bool {
        if self.values.last() != Some(&value) {
            self.values.push(value);
        }
        if self.values.len() > 4 * self.distinct + 4096 {
            self.sort_unique();
        }
        self.distinct <= MAX_LINES
    }

    fn sort_unique(&mut self) {
        self.values.sort_by(f64::total_cmp);
        self.values.dedup_by(|a, b| (*a - *b).abs() <= 1e-12 * a.abs());
        self.distinct = self.values.len();
    }

    /// The least, the step and the count of the even spacing that they lie on.
    fn spacing(mut self) -> Option<(f64, f64, u64)> {
        self.sort_unique();
        let gaps = || self.values.array_windows().map(|[a, b]| b - a);
        let least_gap = gaps().reduce(f64::min)?;
        // Rounded coordinates make gaps differ, so the step is their mean.
        let single = Vec::from_iter(gaps().filter(|gap| *gap < 1.5 * least_gap));
        let rough = single.iter().sum::<f64>() / single.len() as f64;
        let steps: f64 = gaps().map(|gap| (gap / rough).round()).sum();
        let (least, most) = (self.values[0], self.values[self.distinct - 1]);
        let step = (most - least) / steps;
        let is_on_it = |value: &f64| {
            let index = (value - least) / step;
            (index - index.round()).abs() <= TOLERANCE
        };
        self.values.iter().all(is_on_it).then_some((least, step, (steps as u64).saturating_add(1)))
    }
}

pub(super) fn open(source: &Source) -> Result<Raster> {
    if source.length > MAX_BYTES {
        return Err(source.error(
            "it is past the limit of 2 GiB for points; convert it with `gdal_translate IN OUT.tif`",
        ));
    }
    let scattered =
        || source.error("its points do not lie on an even grid; make one of them with `gdal_grid`");
    let (mut eastings, mut northings, mut points) = (Axis::default(), Axis::default(), 0_u64);
    for_each_point(source, |place, _| {
        points += 1;
        if eastings.add(place.x) && northings.add(place.y) { Ok(()) } else { Err(scattered()) }
    })?;
    if points < 4 {
        return Err(
            source.error("it holds no grid; each line must be an easting, a northing and a height")
        );
    }
    let (west, dx, columns) = eastings.spacing().ok_or_else(scattered)?;
    let (south, dy, rows) = northings.spacing().ok_or_else(scattered)?;
    if (points as f64) < MIN_FILL * columns as f64 * rows as f64 {
        return Err(scattered());
    }
    let mut raster = Raster::new(source, [columns, rows], Format::Xyz)?;
    let first = DVec2::new(west, south + dy * (rows - 1) as f64);
    raster.map_from_sample = Some(north_up(first, DVec2::new(dx, dy)));
    raster.band_info.is_survey = true;
    Ok(raster)
}

pub(super) fn read(raster: &Raster, area: Area) -> Result<Samples> {
    let sample_from_map = raster.map_from_sample.unwrap_or_default().inverse();
    let (mut values, size) = (vec![f32::NAN; area.count()], area.size());
    for_each_point(&raster.source, |place, height| {
        let at =
            (sample_from_map.transform_point2(place) - area.first.as_dvec2()).round().as_ivec2();
        if at.min_element() >= 0 && at.cmplt(size).all() && !height.is_nan() {
            values[at.y as usize * size.x as usize + at.x as usize] = height;
        }
        Ok(())
    })?;
    Ok(Samples { values, storage: Storage::Float })
}
