//! A grid of floats as a GeoTIFF on the terrain's map.

use std::io::{self, Cursor, Write};

use geotiff_core::geokeys::{
    GEOGRAPHIC_TYPE, GT_CITATION, GT_MODEL_TYPE, GT_RASTER_TYPE, GeoKeyDirectory, GeoKeyValue,
    PROJ_CITATION, PROJ_LINEAR_UNITS, PROJECTED_CS_TYPE,
};
use glam::DVec2;
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder};
use tiff::tags::Tag;

use super::GENERATOR;
use crate::geo::{Crs, FOOT, Georeference, MapUnit};
use crate::import::{Heightmap, Lattice};

const NO_DATA: f32 = -9999.0;
const GDAL_METADATA: Tag = Tag::Unknown(42_112);
const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const USER_DEFINED: u16 = 32_767;

/// Writes metres for each sample of `lattice`, row by row. NaN is no data.
pub fn geotiff(
    file: &mut dyn Write,
    survey: &Heightmap,
    lattice: &Lattice,
    values: &[f32],
) -> io::Result<()> {
    labelled_geotiff(file, survey, lattice, values, "metre", "")
}

/// The same in any `unit`, and with a `description` unless that is empty.
pub fn labelled_geotiff(
    file: &mut dyn Write,
    survey: &Heightmap,
    lattice: &Lattice,
    values: &[f32],
    unit: &str,
    description: &str,
) -> io::Result<()> {
    let bytes = encode(&survey.georeference_of(lattice), values, unit, description)
        .map_err(io::Error::other)?;
    file.write_all(&bytes)
}

fn encode(
    place: &Georeference,
    values: &[f32],
    unit: &str,
    description: &str,
) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let mut bytes = Cursor::new(Vec::new());
    let mut tiff =
        TiffEncoder::new(&mut bytes)?.with_compression(Compression::Deflate(DeflateLevel::Fast));
    let mut image = tiff.new_image::<Gray32Float>(place.size.x as u32, place.size.y as u32)?;
    let tags = image.encoder();
    let (corner, axes) = (place.map(DVec2::splat(-0.5)), place.map_from_sample.matrix2);
    let [xx, yx, xy, yy] = axes.to_cols_array();
    if yx == 0.0 && xy == 0.0 {
        tags.write_tag(Tag::ModelPixelScaleTag, &[xx, -yy, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, corner.y, 0.0][..])?;
    } else {
        let rows =
            [[xx, xy, 0.0, corner.x], [yx, yy, 0.0, corner.y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        tags.write_tag(Tag::ModelTransformationTag, rows.as_flattened())?;
    }
    if let Some(keys) = geokeys(&place.crs) {
        let (directory, _, citations) = keys.serialize()?;
        tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
        if !citations.is_empty() {
            tags.write_tag(Tag::GeoAsciiParamsTag, &*citations)?;
        }
    }
    tags.write_tag(Tag::GdalNodata, &*NO_DATA.to_string())?;
    let metadata = format!(
        r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">{unit}</Item></GDALMetadata>"#
    );
    tags.write_tag(GDAL_METADATA, &*metadata)?;
    tags.write_tag(Tag::Software, GENERATOR)?;
    if !description.is_empty() {
        tags.write_tag(Tag::ImageDescription, description)?;
    }
    let stored = values.iter().map(|&value| if value.is_nan() { NO_DATA } else { value });
    image.write_data(&Vec::from_iter(stored))?;
    Ok(bytes.into_inner())
}

/// None for a map of which nothing is known.
fn geokeys(crs: &Crs) -> Option<GeoKeyDirectory> {
    let mut keys = GeoKeyDirectory::new();
    let mut set = |key, value| keys.set(key, GeoKeyValue::Short(value));
    set(GT_RASTER_TYPE, PIXEL_IS_AREA);
    let code = crs.code.and_then(|code| u16::try_from(code).ok());
    match (code, &crs.wkt, crs.unit) {
        (Some(code), _, MapUnit::Length(_)) => {
            set(GT_MODEL_TYPE, MODEL_PROJECTED);
            set(PROJECTED_CS_TYPE, code);
        }
        (Some(code), _, MapUnit::Angle(_)) => {
            set(GT_MODEL_TYPE, MODEL_GEOGRAPHIC);
            set(GEOGRAPHIC_TYPE, code);
        }
        // ArcGIS's way to say any system, which GDAL reads too.
        (None, Some(wkt), _) => {
            set(GT_MODEL_TYPE, USER_DEFINED);
            let text = wkt.replace(|it: char| !it.is_ascii() || it.is_control() || it == '|', " ");
            keys.set(PROJ_CITATION, GeoKeyValue::Ascii(format!("ESRI PE String = {text}")));
        }
        (None, None, MapUnit::Length(metres)) if (metres - FOOT).abs() < 1e-3 => {
            set(PROJ_LINEAR_UNITS, if metres == FOOT { 9002 } else { 9003 });
            keys.set(GT_CITATION, GeoKeyValue::Ascii("unknown".to_owned()));
        }
        _ => return None,
    }
    Some(keys)
}
