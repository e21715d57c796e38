//! The files that lie beside a grid: a world file, such as `.tfw`, for its place; a `.prj` for its
//! map; a `.msk` for its gaps; and GDAL's `.aux.xml`, which overrides the grid's own header.

use glam::DAffine2;

use super::text::number;
use super::{Raster, from_geotransform, tiff};
use crate::diagnostic::Result;
use crate::geo::{Crs, Vertical, metres_in};
use crate::import::context::ReadContext;
use crate::import::source::Source;

/// Histograms make an `.aux.xml` long.
const MAX_BYTES: u64 = 1 << 24;

pub(super) fn read(raster: &mut Raster, context: &ReadContext) -> Result<()> {
    let grid = raster.source.clone();
    let (stem, extension) = (grid.stem(), grid.extension());
    let beside = |ending: &str| context.beside(&grid, &format!("{stem}.{ending}"));
    if raster.map_from_sample.is_none() {
        let letters = extension.chars().next().into_iter().chain(extension.chars().last());
        let endings = [String::from_iter(letters) + "w", format!("{extension}w"), "wld".into()];
        if let Some(file) = endings.iter().find_map(|ending| beside(ending)) {
            raster.map_from_sample = world_file(&file.text(MAX_BYTES)?);
            if raster.map_from_sample.is_none() {
                context
                    .notice(&grid, "the world file beside it is not six numbers, and is left out");
            }
        }
    }
    if !raster.crs.as_ref().is_some_and(Crs::is_on_earth)
        && let Some(file) = beside("prj").or_else(|| beside(&format!("{extension}.prj")))
    {
        let (crs, vertical) = context.crs(&file.text(MAX_BYTES)?);
        raster.crs = crs.or(raster.crs.take());
        raster.band_info.vertical = raster.band_info.vertical.or(vertical);
    }
    if let Some(file) = beside(&format!("{extension}.aux.xml")) {
        auxiliary(&file, raster, context)?;
    }
    if let Some(file) = beside(&format!("{extension}.msk")) {
        let mask = tiff::open_mask(&file)?;
        if mask.size != raster.size {
            return Err(file.error("it is not of the size of the grid that it masks; remove it"));
        }
        raster.mask = Some((file, mask));
    }
    Ok(())
}

/// Six numbers: the step of a column, the step of a row, and the first centre.
fn world_file(text: &str) -> Option<DAffine2> {
    let numbers = text.split_whitespace().map(number).collect::<Option<Vec<f64>>>()?;
    Some(DAffine2::from_cols_array(&numbers.try_into().ok()?))
}

fn auxiliary(file: &Source, raster: &mut Raster, context: &ReadContext) -> Result<()> {
    let text = file.text(MAX_BYTES)?;
    let document = match roxmltree::Document::parse(text.trim()) {
        Ok(document) => document,
        Err(cause) => {
            context.notice(file, format!("it is not XML ({cause}), and is left out"));
            return Ok(());
        }
    };
    let root = document.root_element();
    let child = |parent: roxmltree::Node, name: &str| {
        Some(parent.children().find(|node| node.has_tag_name(name))?.text()?.trim().to_owned())
    };
    if let Some(text) = child(root, "GeoTransform") {
        let numbers = text.split(',').map(|word| word.trim().parse().ok());
        let numbers = numbers.collect::<Option<Vec<f64>>>().and_then(|it| it.try_into().ok());
        raster.map_from_sample = numbers.map(from_geotransform).or(raster.map_from_sample);
    }
    let band_info = &mut raster.band_info;
    let by_arcgis = root.descendants().find_map(|node| child(node, "WKT"));
    if let Some(text) = child(root, "SRS").or(by_arcgis) {
        let (crs, vertical) = context.crs(&text);
        raster.crs = crs.or(raster.crs.take());
        band_info.vertical = vertical.or(band_info.vertical);
    }
    let is_first_band = |node: &roxmltree::Node| {
        node.has_tag_name("PAMRasterBand") && node.attribute("band").is_none_or(|it| it == "1")
    };
    let Some(band) = root.children().find(is_first_band) else { return Ok(()) };
    let value = |name| child(band, name).and_then(|text| number(&text));
    band_info.factor = value("Scale").filter(|it| it.is_finite()).or(band_info.factor);
    band_info.offset = value("Offset").filter(|it| it.is_finite()).or(band_info.offset);
    band_info.no_data = value("NoDataValue").map(|value| value as f32).or(band_info.no_data);
    let metres = child(band, "UnitType").and_then(|name| metres_in(&name));
    band_info.vertical = Vertical { metres, is_depth: false }.or(band_info.vertical);
    Ok(())
}
