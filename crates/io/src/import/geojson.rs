//! Lines and rings from GeoJSON: RFC 7946, and the older files that name a map of their own.

use geojson::{GeoJson, Geometry, Position};
use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use super::heightmap::Heightmap;
use super::source::Source;
use crate::diagnostic::Result;
use crate::geo::Crs;
use crate::import::Location;

const MAX_BYTES: u64 = 16 << 20;
/// No point is more metres from the terrain's centre than a scene can write.
pub(super) const FARTHEST: f64 = 1e7;

/// The x and z of the points of every line, and of every ring of a polygon. There is at least one.
pub fn lines(location: &Location, survey: &Heightmap) -> Result<Vec<Vec<DVec2>>> {
    let source = Source::new(location)?;
    if source.length > MAX_BYTES {
        return Err(source.error(
            "it is past the limit of 16 MiB for GeoJSON; keep only the lines that you need",
        ));
    }
    let not_geojson = |cause| {
        source.error(format!(
            "it is not GeoJSON ({cause}); `ogr2ogr OUT.geojson IN` converts other formats"
        ))
    };
    let mut document: Value =
        serde_json::from_str(&source.text(MAX_BYTES)?).map_err(not_geojson)?;
    recase_types(&mut document);
    let mut lines = Vec::new();
    // Scripts often save a bare list of features.
    for object in document.as_array().map_or(std::slice::from_ref(&document), Vec::as_slice) {
        let geometries = match GeoJson::deserialize(object).map_err(not_geojson)? {
            GeoJson::Geometry(geometry) => vec![geometry],
            GeoJson::Feature(feature) => Vec::from_iter(feature.geometry),
            GeoJson::FeatureCollection(all) => {
                all.into_iter().filter_map(|it| it.geometry).collect()
            }
        };
        lines.extend(geometries.into_iter().flat_map(lines_of));
    }
    let point = |position: &Position| Some(DVec2::from_slice(position.as_slice().get(..2)?));
    let lines = lines.iter().map(|line| line.iter().map(point).collect());
    let mut lines: Vec<Vec<DVec2>> = lines.collect::<Option<_>>().ok_or_else(|| {
        source.error("some of its coordinates are not lists of two numbers; export it again")
    })?;
    lines.retain(|line| line.len() >= 2);
    if lines.is_empty() {
        return Err(source.error("it holds no line or polygon"));
    }
    let is_on_globe = lines.iter().flatten().all(|it| it.x.abs() <= 360.0 && it.y.abs() <= 90.0);
    let named = document["crs"]["properties"]["name"].as_str();
    let crs = coordinate_system(&source, survey, named, is_on_globe, "give the points as [x, z]")?;
    for point in lines.iter_mut().flatten() {
        let place = match &crs {
            Some(crs) => survey.place_from(*point, crs),
            None => survey.place_from_map(*point),
        };
        *point = place.filter(|place| place.abs().max_element() <= FARTHEST).ok_or_else(|| {
            source.error(format!("its point {point} is far from the terrain; {ORDER}"))
        })?;
    }
    let reach = -survey.lattice().first + survey.cell_size;
    let (least, most) = (lines.iter().flatten())
        .fold((DVec2::MAX, DVec2::MIN), |(least, most), &it| (least.min(it), most.max(it)));
    if least.cmpgt(reach).any() || most.cmplt(-reach).any() {
        return Err(source.error(format!("it lies wholly outside the terrain; {ORDER}")));
    }
    Ok(lines)
}

pub(super) const ORDER: &str = "check that longitude comes before latitude";

/// That of a file's points, or None if they are on the terrain's own map. `is_on_globe` says that
/// they could be degrees, and `remedy` what to do if the terrain has no map.
pub(super) fn coordinate_system(
    source: &Source,
    survey: &Heightmap,
    named: Option<&str>,
    is_on_globe: bool,
    remedy: &str,
) -> Result<Option<Crs>> {
    let Some(terrain) = survey.georeference.as_ref().map(|place| &place.crs) else {
        return Err(source.error(format!("the terrain has no map coordinates; {remedy}")));
    };
    let named = named.and_then(|name| Crs::parse(name).0);
    // Other coordinates can only be the terrain's own.
    let crs = named.filter(Crs::is_on_earth).or(is_on_globe.then(|| Crs::lon_lat().clone()));
    let crs = crs.filter(|_| is_on_globe || terrain.is_on_earth());
    if crs.is_some() && !terrain.is_on_earth() {
        let message = "it is in longitude and latitude, but the terrain's coordinate system is not \
                       known; set terrain.crs";
        return Err(source.error(message));
    }
    if crs.as_ref().is_some_and(|crs| crs.lacks_shift_to(terrain)) {
        return Err(source.error(Crs::UNKNOWN_SHIFT));
    }
    Ok(crs)
}

/// Scripts write `"linestring"` too, which GDAL takes.
fn recase_types(value: &mut Value) {
    const TYPES: &str = "Feature FeatureCollection GeometryCollection Point MultiPoint LineString \
                         MultiLineString Polygon MultiPolygon";
    if let Some(Value::String(name)) = value.get_mut("type")
        && let Some(standard) = TYPES.split(' ').find(|it| it.eq_ignore_ascii_case(name))
    {
        *name = standard.to_owned();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(recase_types),
        Value::Object(fields) => fields.values_mut().for_each(recase_types),
        _ => {}
    }
}

fn lines_of(geometry: Geometry) -> Vec<Vec<Position>> {
    use geojson::GeometryValue::*;
    match geometry.value {
        Point { .. } | MultiPoint { .. } => Vec::new(),
        LineString { coordinates } => vec![coordinates],
        MultiLineString { coordinates } | Polygon { coordinates } => coordinates,
        MultiPolygon { coordinates } => coordinates.concat(),
        GeometryCollection { geometries } => geometries.into_iter().flat_map(lines_of).collect(),
    }
}
