//! ESRI ASCII grids: a few `name value` lines, then the samples from the north-west.

use std::collections::HashMap;

use glam::DVec2;

use super::text::Words;
use super::{Format, Raster, Samples, Storage, north_up};
use crate::diagnostic::Result;
use crate::geo::Area;
use crate::import::source::Source;

const KEYWORDS: [&str; 12] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "xdim",
    "ydim",
    "nodata_value",
];

type Header = HashMap<&'static str, f64>;

fn keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word))
}

pub(super) fn begins(start: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    text.split_whitespace().next().and_then(keyword).is_some()
}

/// The header, and the columns and rows that it gives. `words` is left at the first sample.
fn header(source: &Source, words: &mut Words) -> Result<(Header, [u64; 2])> {
    let mut header = Header::new();
    words.advance()?;
    while let Some(keyword) = keyword(&words.word) {
        words.advance()?;
        header.insert(keyword, words.number()?);
        words.advance()?;
    }
    let count = |keyword| match header.get(keyword) {
        Some(&count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => Err(source.error_at(
            words.line,
            format!("the header lacks a whole `{keyword}`; export it as an ESRI ASCII grid"),
        )),
    };
    let size = [count("ncols")?, count("nrows")?];
    Ok((header, size))
}

pub(super) fn open(source: &Source) -> Result<Raster> {
    let (header, size) = header(source, &mut Words::new(source)?)?;
    let mut raster = Raster::new(source, size, Format::Asc)?;
    raster.map_from_sample = corner_and_spacing(&header).map(|(corner, spacing)| {
        north_up(corner + spacing * DVec2::new(0.5, size[1] as f64 - 0.5), spacing)
    });
    raster.band_info.no_data = header.get("nodata_value").map(|&value| value as f32);
    raster.band_info.is_survey = true;
    Ok(raster)
}

pub(super) fn read(source: &Source, area: Area) -> Result<Samples> {
    let mut words = Words::new(source)?;
    let (_, [columns, rows]) = header(source, &mut words)?;
    let miscounted = |line: usize, found: &str| {
        let message = format!(
            "the header promises {columns} x {rows} samples, but there are {found}; correct ncols \
             and nrows, or export it again"
        );
        Err(source.error_at(line, message))
    };
    let mut values = Vec::with_capacity(area.count().min(source.length as usize / 2));
    for row in 0..area.end.y {
        for column in 0..columns as i32 {
            if words.word.is_empty() {
                return miscounted(words.line, &(row as u64 * columns + column as u64).to_string());
            }
            if row >= area.first.y && column >= area.first.x && column < area.end.x {
                values.push(words.number()? as f32);
            }
            words.advance()?;
        }
    }
    if area.end.y as u64 == rows && !words.word.is_empty() {
        return miscounted(words.line, "more");
    }
    Ok(Samples { values, storage: Storage::Float })
}

/// The outer south-west corner, and the size of a cell.
fn corner_and_spacing(header: &Header) -> Option<(DVec2, DVec2)> {
    let any = |names: [&str; 3]| names.iter().find_map(|name| header.get(name).copied());
    let spacing = DVec2::new(any(["dx", "xdim", "cellsize"])?, any(["dy", "ydim", "cellsize"])?);
    let edge = |corner, centre, size: f64| {
        let from_centre = header.get(centre).map(|centre| centre - size / 2.0);
        header.get(corner).copied().or(from_centre).unwrap_or(0.0)
    };
    let west = edge("xllcorner", "xllcenter", spacing.x);
    Some((DVec2::new(west, edge("yllcorner", "yllcenter", spacing.y)), spacing))
}
