//! A TIFF's size, from its first directory alone. The `tiff` crate loads every tile's offset before
//! it tells the size, which for a continent is hundreds of megabytes.

use std::io::SeekFrom;

use super::source::Source;
use crate::diagnostic::Result;

const BIGTIFF: u64 = 43;
const WIDTH: u64 = 256;
const LENGTH: u64 = 257;
const STRIP_OFFSETS: u64 = 273;
const TILE_OFFSETS: u64 = 324;
/// The offsets of this many strips or tiles take about 100 MB.
const MAX_CHUNKS: u64 = 1_500_000;

/// Refuses a TIFF that is past the limit. Any other fault, or kind of file, is left to its reader.
pub(super) fn check(source: &Source) -> Result<()> {
    size(source).map_or(Ok(()), |[columns, rows, _]| source.check_sides(columns, rows))
}

/// Refuses a TIFF that is too large even to crop.
pub(super) fn check_chunks(source: &Source) -> Result<()> {
    match size(source) {
        Some([columns, rows, chunks]) if chunks > MAX_CHUNKS => Err(source.error(format!(
            "{columns} x {rows} samples in {chunks} tiles is past the limit of 1,500,000 tiles; cut \
             a part out with `gdal_translate -projwin WEST NORTH EAST SOUTH IN OUT.tif`"
        ))),
        _ => Ok(()),
    }
}

/// Its columns, its rows, and its strips or tiles.
fn size(source: &Source) -> Option<[u64; 3]> {
    let mut file = source.open().ok()?;
    let mut number_at = |at: u64, length: u64, big_endian: bool| {
        let mut bytes = vec![0; length as usize];
        file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        if !big_endian {
            bytes.reverse();
        }
        Some(bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let big_endian = match &(number_at(0, 2, true)? as u16).to_be_bytes() {
        b"MM" => true,
        b"II" => false,
        _ => return None,
    };
    let mut number_at = |at, length| number_at(at, length, big_endian);
    let (word, count_length) = if number_at(2, 2)? == BIGTIFF { (8, 8) } else { (4, 2) };
    let directory = number_at(word, word)?;
    let count = number_at(directory, count_length)?.min(u16::MAX.into());
    // An entry is a tag, a type, a count and a value.
    let entries = (0..count).map(|entry| directory + count_length + entry * (4 + 2 * word));
    let is_offsets = |at: &u64| matches!(number_at(*at, 2), Some(STRIP_OFFSETS | TILE_OFFSETS));
    let chunks = entries.clone().find(is_offsets).and_then(|at| number_at(at + 4, word));
    let mut value = |tag| {
        let at = entries.clone().find(|&at| number_at(at, 2) == Some(tag))?;
        let length = match number_at(at + 2, 2)? {
            3 => 2,
            4 => 4,
            _ => word,
        };
        number_at(at + 4 + word, length)
    };
    Some([value(WIDTH)?, value(LENGTH)?, chunks.unwrap_or(0)])
}
