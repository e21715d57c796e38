//! SRTM tiles: one degree square of big-endian 16-bit metres, with no header. The name, such as
//! N44W072, gives the centre of the south-west sample.

use glam::{DVec2, IVec2};

use super::{Format, Raster, Samples, Storage, north_up, raw};
use crate::diagnostic::Result;
use crate::geo::Crs;
use crate::import::source::Source;

const VOID: i16 = i16::MIN;

pub(super) fn open(source: &Source) -> Result<Raster> {
    let side = (source.length / 2).isqrt();
    source.check_sides(side, side)?;
    let (columns, rows) = match source.length / 2 {
        // Above 50 degrees, some one-second tiles keep every other column.
        count if count == 1801 * 3601 => (1801, 3601),
        _ if side * side * 2 == source.length => (side, side),
        _ => return Err(source.damaged(format!("{} bytes is not a square tile", source.length))),
    };
    let mut raster = Raster::new(source, [columns, rows], Format::Hgt)?;
    let spacing = 1.0 / (raster.size - 1).as_dvec2();
    raster.map_from_sample =
        south_west_corner(&source.stem()).map(|corner| north_up(corner + DVec2::Y, spacing));
    raster.crs = Some(Crs::lon_lat().clone());
    raster.band_info.no_data = Some(VOID.into());
    raster.band_info.is_survey = true;
    Ok(raster)
}

pub(super) fn read(source: &Source, size: IVec2) -> Result<Samples> {
    let metres = |bytes| i16::from_be_bytes(bytes).into();
    let values = raw::samples(source, size.x as usize, size.y as usize, metres)?;
    Ok(Samples { values, storage: Storage::Integer { full_scale: i16::MAX.into() } })
}

/// Longitude and latitude, from anywhere in the name.
fn south_west_corner(name: &str) -> Option<DVec2> {
    let degrees = |text: &[u8], [positive, negative]: [u8; 2]| {
        let size = f64::from(str::from_utf8(&text[1..]).ok()?.parse::<u8>().ok()?);
        (text[0] == positive).then_some(size).or((text[0] == negative).then_some(-size))
    };
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(|text| {
        Some(DVec2::new(degrees(&text[3..], *b"EW")?, degrees(&text[..3], *b"NS")?))
    })
}
