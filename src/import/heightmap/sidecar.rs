//! The small text files that lie beside a grid: a `.prj` for its units, and a world file, such as
//! `.tfw`, for the place of an image that does not hold its own.

use glam::{DAffine2, DVec2};

use super::epsg;
use super::placement::{MapUnit, Placement, US_SURVEY_FOOT, guess_unit, metres_in};
use crate::import::source::Source;
use crate::scene::Terrain;

const MAX_BYTES: u64 = 1 << 16;

fn text(grid: &Source, extension: &str) -> Option<String> {
    let location = grid.neighbour(&format!("{}.{extension}", grid.stem()));
    Source::new(&location).and_then(|file| file.text(MAX_BYTES)).ok()
}

/// A world file is six numbers: the step of a column, the step of a row, and the first centre.
pub(super) fn placement(
    image: &Source,
    extension: &str,
    keys: &Terrain,
    assumed: &mut Vec<String>,
) -> Option<Placement> {
    let text = text(image, extension).or_else(|| text(image, "wld"))?;
    let numbers = text.split_whitespace().map(|word| word.replace(',', ".").parse().ok());
    let Some(Ok(numbers)) = numbers.collect::<Option<Vec<f64>>>().map(<[f64; 6]>::try_from) else {
        assumed.push("the world file beside it is not six numbers, and is left out".into());
        return None;
    };
    let map_from_sample = DAffine2::from_cols_array(&numbers);
    let unit = units(image).0.unwrap_or_else(|| {
        let spacing = DVec2::new(numbers[0], numbers[3]);
        guess_unit(map_from_sample.translation, spacing, keys, assumed)
    });
    Placement::new(map_from_sample, unit)
}

/// The map's unit and the metres in the heights' unit, from well-known text or ArcInfo's keywords.
pub(super) fn units(grid: &Source) -> (Option<MapUnit>, Option<f64>) {
    let text = text(grid, "prj").unwrap_or_default().to_uppercase();
    let vertical_at = ["VERT_CS", "VERTCS", "VERTCRS"].iter().find_map(|name| text.find(name));
    let (horizontal, vertical) = text.split_at(vertical_at.unwrap_or(text.len()));
    // A system's own unit follows those of the systems that it is built on.
    let last_unit = |text: &str| -> Option<f64> {
        text.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()
    };
    let keyword = |name| text.split_whitespace().skip_while(|&word| word != name).nth(1);
    let named_length = |name| if name == "FEET" { Some(US_SURVEY_FOOT) } else { metres_in(name) };
    let map_unit = if epsg::names_web_mercator(horizontal) {
        Some(MapUnit::WebMercator)
    } else if ["PROJCS", "PROJCRS", "LOCAL_CS"].iter().any(|name| horizontal.contains(name)) {
        last_unit(horizontal).map(MapUnit::Length)
    } else if horizontal.contains("GEOG") {
        Some(MapUnit::Angle(if keyword("UNITS") == Some("DS") { 1.0 / 3600.0 } else { 1.0 }))
    } else {
        keyword("UNITS").and_then(named_length).map(MapUnit::Length)
    };
    (map_unit, last_unit(vertical).or_else(|| keyword("ZUNITS").and_then(named_length)))
}
