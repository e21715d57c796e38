//! What the readers give, as the files of a pack. Each is read back to the last bit, and has
//! nothing else of the user's file in it: no metadata, no comment and nothing beyond the crop.

mod grid;
mod mesh;
#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::io::Cursor;

use chrono::FixedOffset;
use glam::DVec2;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageFormat, Rgb32FImage, RgbImage, RgbaImage};
use serde::{Deserialize, Serialize};

pub use grid::{overlay, survey};
pub(super) use grid::{read_overlay, read_survey};
pub use mesh::model;
pub(super) use mesh::read_model;

use super::{Location, Lut, TimeSeries, Timestamp, out_of_order};
use crate::diagnostic::Result;
use crate::pack::{ArrayReader, ArrayWriter, cannot_pack};

/// The extensions of a pack's own files.
pub const GRID: &str = "grid";
pub const LINES: &str = "lines";
pub const MESH: &str = "mesh";
pub const SERIES: &str = "series";

/// No place is more metres from the terrain's centre than a scene can write.
const FARTHEST: f64 = 1e7;

pub fn png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    let written = if picture.pixels().all(|pixel| pixel[3] == u8::MAX) {
        image::buffer::ConvertBuffer::<RgbImage>::convert(picture).write_with_encoder(encoder)
    } else {
        picture.write_with_encoder(encoder)
    };
    written.map_err(cannot_pack).map(|()| bytes)
}

pub fn exr(sky: &Rgb32FImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    sky.write_to(&mut bytes, ImageFormat::OpenExr).map_err(cannot_pack)?;
    Ok(bytes.into_inner())
}

pub fn cube(lut: &Lut) -> String {
    lut.colors.iter().fold(format!("LUT_3D_SIZE {}\n", lut.side), |mut text, color| {
        let _ = writeln!(text, "{} {} {}", color.x, color.y, color.z);
        text
    })
}

#[derive(Serialize, Deserialize)]
struct LinesHeader {}

pub fn lines(lines: &[Vec<DVec2>]) -> Result<Vec<u8>> {
    let lengths = Vec::from_iter(lines.iter().map(|line| line.len() as u32));
    ArrayWriter::new(LINES, &LinesHeader {}).with(&lengths).with(&lines.concat()).finish()
}

/// None for any other kind of file.
pub fn read_lines(location: &Location) -> Result<Option<Vec<Vec<DVec2>>>> {
    let Some(mut file) = ArrayReader::open(location, LINES)? else { return Ok(None) };
    let (lengths, points) = (file.array::<u32>()?, file.array::<DVec2>()?);
    let is_whole = !lengths.is_empty()
        && lengths.iter().all(|&length| length >= 2)
        && lengths.iter().map(|&it| u64::from(it)).sum::<u64>() == points.len() as u64;
    file.require(is_whole, "its lines do not match its points")?;
    let is_near = |point: &DVec2| point.abs().cmple(DVec2::splat(FARTHEST)).all();
    file.require(points.iter().all(is_near), "a point is out of range")?;
    let mut points = points.into_iter();
    Ok(Some(lengths.iter().map(|&it| points.by_ref().take(it as usize).collect()).collect()))
}

#[derive(Serialize, Deserialize)]
struct SeriesHeader {
    span: [f64; 2],
    /// The local date of time 0, as in 2024-09-14T06:00:00.
    origin: Option<String>,
    /// Seconds east of UTC.
    zone: Option<i32>,
}

pub fn series(series: &TimeSeries) -> Result<Vec<u8>> {
    let header = SeriesHeader {
        span: series.span,
        origin: series.origin.map(|it| format!("{:?}", it.local)),
        zone: series.origin.and_then(|it| it.zone).map(|zone| zone.local_minus_utc()),
    };
    ArrayWriter::new(SERIES, &header).with(&series.points).finish()
}

/// None for any other kind of file.
pub fn read_series(location: &Location) -> Result<Option<TimeSeries>> {
    let Some(mut file) = ArrayReader::open(location, SERIES)? else { return Ok(None) };
    let (SeriesHeader { span, origin, zone }, points) = (file.header()?, file.array::<[f64; 2]>()?);
    let is_sound = !points.is_empty()
        && points.as_flattened().iter().chain(&span).all(|it| it.is_finite())
        && out_of_order(points.iter().map(|point| point[0])).is_none();
    file.require(is_sound, "its times do not rise, or a value is not a number")?;
    let local = origin.map(|text| text.parse()).transpose();
    file.require(local.is_ok(), "its origin is not a date")?;
    let zone = zone.and_then(FixedOffset::east_opt);
    let origin = local.ok().flatten().map(|local| Timestamp { local, zone });
    Ok(Some(TimeSeries { points, span, origin }))
}

/// A shader without its comments, on the same lines. WGSL's block comments nest.
pub fn without_comments(text: &str) -> String {
    let (mut code, mut depth, mut rest) = (String::new(), 0, text);
    while let Some(letter) = rest.chars().next() {
        let length = if rest.starts_with("/*") {
            depth += 1;
            2
        } else if depth > 0 && rest.starts_with("*/") {
            depth -= 1;
            code.push(' ');
            2
        } else if depth == 0 && rest.starts_with("//") {
            let is_break = |it| matches!(it, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
            rest.find(is_break).unwrap_or(rest.len())
        } else {
            code.extend((depth == 0 || letter == '\n').then_some(letter));
            letter.len_utf8()
        };
        rest = &rest[length..];
    }
    code
}
