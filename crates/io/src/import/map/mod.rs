//! The features of a map, in the scene's x and z: from OpenStreetMap's XML, from GeoJSON, or from
//! anything else by way of the user's `ogr2ogr`.

mod geojson;
mod ogr;
mod osm;
pub mod rings;

use std::io::Read;
use std::path::Path;

use glam::DVec2;
use rayon::prelude::*;
use serde_json::{Value, json};

use rings::bounds;

use super::context::{ReadContext, Record};
use super::geojson::{FARTHEST, ORDER, coordinate_system};
use super::heightmap::Heightmap;
use super::source::Source;
use crate::diagnostic::Result;
use crate::import::Location;

const MAX_BYTES: u64 = 1 << 30;
/// As the name of a file's `crs`, it says that the coordinates are the scene's own x and z.
const SCENE_CRS: &str = "eyewall:scene";
const EXTENSIONS: [&str; 11] =
    ["osm", "pbf", "geojson", "geojsonl", "geojsons", "json", "shp", "gpkg", "fgb", "kml", "gml"];
/// OpenStreetMap's keys for things that are areas when their outline is closed.
const AREA_KEYS: [&str; 6] =
    ["building", "building:part", "landuse", "natural", "leisure", "amenity"];

pub type Properties = serde_json::Map<String, Value>;

/// What one file has on the terrain.
#[derive(Clone, Debug, Default)]
pub struct Map {
    pub features: Vec<Feature>,
    /// Whether their properties are OpenStreetMap's tags.
    pub is_tagged: bool,
    /// The name of its coordinate system, while it is being read.
    crs: Option<String>,
    /// Rings that had to be left out.
    broken: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Feature {
    pub properties: Properties,
    pub points: Vec<DVec2>,
    pub lines: Vec<Vec<DVec2>>,
    /// Closed rings: the outer one, anticlockwise seen from above, then its holes, clockwise.
    pub polygons: Vec<Vec<Vec<DVec2>>>,
}

/// Whether a file is a map by its name.
pub fn is_map(path: &Path) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Reads a map, and keeps the features that reach onto the survey.
pub fn map(location: &Location, survey: &Heightmap, record: &mut Record) -> Result<Map> {
    ReadContext::run(record, |context| {
        let source = context.source(location)?;
        let mut map = parse(&source, context)?;
        map.is_tagged |= map.features.iter().any(Feature::has_tags);
        if map.features.is_empty() && map.broken == 0 {
            context.notice(&source, "it holds no features");
        }
        let had_features = !map.features.is_empty();
        map.project(&source, survey)?;
        if had_features && map.features.is_empty() {
            context.notice(&source, format!("it lies wholly outside the terrain; {ORDER}"));
        }
        let is_tagged = map.is_tagged;
        map.broken += map.features.par_iter_mut().map(|it| it.mend(is_tagged)).sum::<usize>();
        map.features.retain(|feature| feature.places().next().is_some());
        if map.broken > 0 {
            let rings = if map.broken == 1 { "ring" } else { "rings" };
            let causes = "incomplete, with no area, or crossing itself";
            context.notice(&source, format!("skipped {} broken {rings} ({causes})", map.broken));
        }
        Ok(map)
    })
}

/// By what the file begins with, whatever it is called.
fn parse(source: &Source, context: &ReadContext) -> Result<Map> {
    let mut start = Vec::new();
    source.open()?.take(4096).read_to_end(&mut start).map_err(|cause| source.damaged(cause))?;
    let start = encoding_rs::UTF_8.decode(&start).0;
    let own_text = || {
        text(source).inspect(|text| {
            if text.contains(char::REPLACEMENT_CHARACTER) {
                context.notice(
                    source,
                    "some of its letters are not UTF-8, and are lost; save it as that",
                );
            }
        })
    };
    match start.trim_start_matches(geojson::is_separator).chars().next() {
        None => Err(source.error("it is empty; export it again")),
        Some('{' | '[') => geojson::parse(source, &own_text()?),
        Some('<') if start.contains("<osm") => osm::parse(source, &own_text()?),
        Some(_) => ogr::parse(source, context),
    }
}

fn text(source: &Source) -> Result<String> {
    if source.length > MAX_BYTES {
        return Err(source.error("it is past the limit of 1 GiB for a map; export a smaller area"));
    }
    source.text(MAX_BYTES)
}

impl Map {
    /// From the file's coordinates to the scene's, leaving out what is off the terrain.
    fn project(&mut self, source: &Source, survey: &Heightmap) -> Result<()> {
        let named = self.crs.take();
        if named.as_deref() != Some(SCENE_CRS) && !self.features.is_empty() {
            // Most of them, so that one stray point does not decide it.
            let firsts = self.features.iter().filter_map(|it| it.places().next());
            let votes =
                firsts.map(|it| if it.x.abs() > 360.0 || it.y.abs() > 90.0 { -1 } else { 1 });
            let is_on_globe = votes.sum::<i64>() > 0;
            let remedy = "give it a world file, and set terrain.crs";
            let crs = coordinate_system(source, survey, named.as_deref(), is_on_globe, remedy)?;
            self.features.par_iter_mut().flat_map_iter(Feature::places_mut).for_each(|point| {
                let place = match &crs {
                    Some(crs) => survey.place_from(*point, crs),
                    None => survey.place_from_map(*point),
                };
                *point = place.unwrap_or(DVec2::NAN);
            });
        }
        let reach = survey.cell_size / 2.0 - survey.lattice().first;
        self.features.retain(|feature| {
            let [least, most] = bounds(feature.places().filter(|it| is_sound(it)));
            least.cmple(reach).all() && most.cmpge(-reach).all()
        });
        Ok(())
    }

    /// GeoJSON in the scene's own coordinates, which reads back as this very map.
    pub fn to_geojson(&self) -> Vec<u8> {
        let line = |line: &Vec<DVec2>| Value::from_iter(line.iter().map(|it| json!([it.x, it.y])));
        let lines = |lines: &Vec<Vec<DVec2>>| Value::from_iter(lines.iter().map(line));
        let features = self.features.iter().map(|feature| {
            let polygons = Value::from_iter(feature.polygons.iter().map(lines));
            let geometries = [
                ("MultiPoint", line(&feature.points)),
                ("MultiLineString", lines(&feature.lines)),
                ("MultiPolygon", polygons),
            ];
            let present = geometries.into_iter().filter(|(_, all)| !all[0].is_null());
            let geometries = present.map(|(kind, all)| json!({"type": kind, "coordinates": all}));
            let geometry =
                json!({"type": "GeometryCollection", "geometries": Value::from_iter(geometries)});
            json!({"type": "Feature", "properties": feature.properties, "geometry": geometry})
                .to_string()
        });
        format!(
            "{{\"type\":\"FeatureCollection\",\"crs\":{},\"openstreetmap\":{},\"features\":[\n{}\n]}}\n",
            json!({"type": "name", "properties": {"name": SCENE_CRS}}),
            self.is_tagged,
            Vec::from_iter(features).join(",\n")
        )
        .into_bytes()
    }
}

fn is_sound(place: &DVec2) -> bool {
    place.abs().cmple(DVec2::splat(FARTHEST)).all()
}

impl Feature {
    /// The value of one of OpenStreetMap's keys, unless it is absent or "no".
    pub fn tag(&self, key: &str) -> Option<&str> {
        match self.properties.get(key)? {
            Value::String(text) => Some(text.as_str()).filter(|it| !["", "no"].contains(it)),
            Value::Bool(false) | Value::Null => None,
            _ => Some("yes"),
        }
    }

    /// Such as `way/123`.
    pub fn osm_id(&self) -> Option<&str> {
        let is_osm = |id: &&str| ["way/", "relation/", "node/"].iter().any(|it| id.starts_with(it));
        ["@id", "id"].iter().find_map(|key| self.tag(key).filter(is_osm))
    }

    fn has_tags(&self) -> bool {
        // A table of buildings may well name the highway that each is on.
        self.tag("building").or(self.tag("building:part")).is_some()
            || (self.tag("highway").is_some() && !self.lines.is_empty())
            || self.osm_id().is_some()
            || matches!(self.tag("natural"), Some("wood" | "tree" | "water"))
            || self.tag("landuse") == Some("forest")
    }

    fn places(&self) -> impl Iterator<Item = &DVec2> {
        let lines = self.lines.iter().chain(self.polygons.iter().flatten());
        self.points.iter().chain(lines.flatten())
    }

    fn places_mut(&mut self) -> impl Iterator<Item = &mut DVec2> {
        let lines = self.lines.iter_mut().chain(self.polygons.iter_mut().flatten());
        self.points.iter_mut().chain(lines.flatten())
    }

    /// Makes its geometry what its fields promise, and counts the rings that are past mending.
    fn mend(&mut self, is_tagged: bool) -> usize {
        let mut broken = 0;
        self.points.retain(is_sound);
        if is_tagged {
            let is_area = self.tag("area").is_some()
                || (self.tag("highway").is_none()
                    && self.tag("natural") != Some("tree_row")
                    && AREA_KEYS.iter().any(|key| self.tag(key).is_some()));
            let closed = self.lines.extract_if(.., |line| is_area && line.first() == line.last());
            self.polygons.extend(closed.map(|ring| vec![ring]));
            if self.tag("building").or(self.tag("building:part")).is_some() {
                broken += usize::from(!std::mem::take(&mut self.lines).is_empty());
            }
        }
        let runs = self.lines.iter().flat_map(|line| line.split(|place| !is_sound(place)));
        self.lines = runs.map(<[DVec2]>::to_vec).collect();
        self.lines.iter_mut().for_each(Vec::dedup);
        self.lines.retain(|line| line.len() >= 2);
        self.polygons.retain_mut(|polygon| {
            let mut is_outer = true;
            let mut is_whole = !polygon.is_empty();
            polygon.retain_mut(|ring| {
                let is_mended = ring.iter().all(is_sound) && rings::mend(ring, is_outer);
                is_whole &= is_mended || !is_outer;
                broken += usize::from(!is_mended);
                is_outer = false;
                is_mended
            });
            is_whole
        });
        broken
    }
}
