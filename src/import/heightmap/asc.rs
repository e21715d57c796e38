//! ESRI ASCII grids: a few `name value` lines, then the samples from the north-west, with the
//! units in a `.prj` file alongside. The text is streamed, being several times the grid's size.

use std::collections::HashMap;
use std::io::BufRead;

use glam::DVec2;

use super::placement::{Placement, guess_height_scale, guess_unit};
use super::{Raster, Scale, Storage, sidecar};
use crate::diagnostic::Result;
use crate::import::source::{Reader, Source, quoted};
use crate::scene::Terrain;

/// Longer than any number or keyword.
const MAX_WORD: usize = 400;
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

pub(super) fn read(source: &Source, keys: &Terrain, assumed: &mut Vec<String>) -> Result<Raster> {
    let mut words = Words::new(source)?;
    let mut header = HashMap::new();
    while let Some(keyword) = KEYWORDS.into_iter().find(|k| k.eq_ignore_ascii_case(&words.word)) {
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
    let (columns, rows) = (count("ncols")?, count("nrows")?);
    source.check_sides(columns, rows)?;
    let (columns, rows) = (columns as usize, rows as usize);

    let no_data = header.get("nodata_value").map(|&value| value as f32);
    let mut values = Vec::with_capacity((columns * rows).min(source.length as usize / 2));
    while !words.word.is_empty() && values.len() < columns * rows {
        let value = words.number()? as f32;
        values.push(if Some(value) == no_data { f32::NAN } else { value });
        words.advance()?;
    }
    if values.len() < columns * rows || !words.word.is_empty() {
        let found = if words.word.is_empty() { values.len().to_string() } else { "more".into() };
        let message = format!(
            "the header promises {columns} x {rows} samples, but there are {found}; correct ncols \
             and nrows, or export it again"
        );
        return Err(source.error_at(words.line, message));
    }

    let (map_unit, height_unit) = sidecar::units(source);
    let placement = corner_and_spacing(&header).and_then(|(corner, spacing)| {
        let unit = map_unit.unwrap_or_else(|| guess_unit(corner, spacing, keys, assumed));
        Placement::north_up(corner + spacing * DVec2::new(0.5, rows as f64 - 0.5), spacing, unit)
    });
    let scale = match (height_unit, map_unit) {
        (Some(factor), _) => Scale { factor, offset: 0.0 },
        (None, Some(unit)) => guess_height_scale(unit, Storage::Float, keys, assumed),
        (None, None) => Scale::METRES,
    };
    Ok(Raster { columns, rows, values, storage: Storage::Float, scale: Some(scale), placement })
}

/// The outer south-west corner, and the size of a cell.
fn corner_and_spacing(header: &HashMap<&str, f64>) -> Option<(DVec2, DVec2)> {
    let any = |names: [&str; 3]| names.iter().find_map(|name| header.get(name).copied());
    let spacing = DVec2::new(any(["dx", "xdim", "cellsize"])?, any(["dy", "ydim", "cellsize"])?);
    let edge = |corner, centre, size: f64| {
        let from_centre = header.get(centre).map(|centre| centre - size / 2.0);
        header.get(corner).copied().or(from_centre).unwrap_or(0.0)
    };
    let west = edge("xllcorner", "xllcenter", spacing.x);
    Some((DVec2::new(west, edge("yllcorner", "yllcenter", spacing.y)), spacing))
}

/// The file's words, one at a time.
struct Words<'a> {
    source: &'a Source,
    file: Box<dyn Reader>,
    decoder: encoding_rs::Decoder,
    /// A stretch of the file, of which `used` bytes have been read.
    text: String,
    used: usize,
    line_ends: usize,
    /// Empty at the end of the file.
    word: String,
    line: usize,
}

impl<'a> Words<'a> {
    fn new(source: &'a Source) -> Result<Self> {
        let mut words = Self {
            source,
            file: source.open()?,
            decoder: encoding_rs::UTF_8.new_decoder(),
            text: String::with_capacity(1 << 16),
            used: 0,
            line_ends: 0,
            word: String::new(),
            line: 1,
        };
        words.advance()?;
        Ok(words)
    }

    fn advance(&mut self) -> Result<()> {
        // Old DOS tools end a file with the control character 1A.
        let is_gap = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0x1a;
        self.word.clear();
        while self.word.len() <= MAX_WORD && (self.used < self.text.len() || self.refill()?) {
            let rest = &self.text.as_bytes()[self.used..];
            let length = rest.iter().position(is_gap).unwrap_or(rest.len());
            if length > 0 {
                self.word.push_str(&self.text[self.used..self.used + length]);
                self.line = self.line_ends + 1;
                self.used += length;
            } else if self.word.is_empty() {
                self.line_ends += usize::from(rest[0] == b'\n');
                self.used += 1;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Whether there was more to read.
    fn refill(&mut self) -> Result<bool> {
        self.text.clear();
        self.used = 0;
        while self.text.is_empty() {
            let bytes = self.file.fill_buf().map_err(|cause| self.source.damaged(cause))?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let (_, read, _) = self.decoder.decode_to_string(bytes, &mut self.text, false);
            self.file.consume(read);
        }
        Ok(true)
    }

    /// ArcGIS writes decimal commas where the computer's language has them.
    fn number(&self) -> Result<f64> {
        self.word.parse().or_else(|_| self.word.replacen(',', ".", 1).parse()).map_err(|_| {
            let message = format!("{} is not a number; correct or remove it", quoted(&self.word));
            self.source.error_at(self.line, message)
        })
    }
}
