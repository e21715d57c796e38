//! A map in GeoJSON, or in a sequence of it. Unlike the `geojson` crate, this keeps the rest of a
//! file when one ring is faulty, and makes no allocation for each point.

use std::fmt;

use glam::DVec2;
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;

use super::{Feature, Map, Properties};
use crate::diagnostic::Result;
use crate::import::source::Source;

/// A collection, a feature or a geometry.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    #[serde(rename = "type")]
    kind: Option<String>,
    features: Option<Vec<Option<Object>>>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    coordinates: Option<Coordinates>,
    properties: Option<Box<Value>>,
    id: Option<Box<Value>>,
    crs: Option<Box<Value>>,
    /// As `Map::to_geojson` writes it.
    openstreetmap: bool,
}

enum Coordinates {
    /// NaN for whatever else stands in a number's place.
    Number(f64),
    Point(DVec2),
    List(Vec<Coordinates>),
}

/// What may stand between the texts of a sequence (RFC 8142).
pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{1e}'
}

pub(super) fn parse(source: &Source, text: &str) -> Result<Map> {
    let not_geojson = |cause: &dyn fmt::Display| {
        source.error(format!("it is not GeoJSON ({cause}); export it again as GeoJSON"))
    };
    let mut map = Map::default();
    for text in text.split('\u{1e}') {
        let texts = serde_json::Deserializer::from_str(text);
        // Scripts often save a bare list of features.
        let objects: Result<Vec<Object>, _> = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(text),
            false => texts.into_iter().collect(),
        };
        for object in objects.map_err(|cause| not_geojson(&cause))? {
            if object.kind.is_none() || object.is("Topology") {
                return Err(not_geojson(&"it is JSON of another kind"));
            }
            object.add_to(&mut map);
        }
    }
    Ok(map)
}

impl Object {
    /// Scripts write `"polygon"` too, which GDAL takes.
    fn is(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(kind))
    }

    fn add_to(mut self, map: &mut Map) {
        if let Some(crs) = &self.crs {
            let code = crs["properties"]["code"].as_u64().map(|code| format!("EPSG:{code}"));
            map.crs = crs["properties"]["name"].as_str().map(str::to_owned).or(code);
        }
        map.is_tagged |= self.openstreetmap;
        if let Some(features) = self.features.take() {
            return features.into_iter().flatten().for_each(|feature| feature.add_to(map));
        }
        let mut properties = match self.properties.take().map(|it| *it) {
            Some(Value::Object(properties)) => properties,
            _ => Properties::new(),
        };
        // Older exports of OpenStreetMap nest their tags.
        if let Some(Value::Object(tags)) = properties.get("tags").cloned() {
            properties.shift_remove("tags");
            properties.extend(tags);
        }
        unpack_other_tags(&mut properties);
        if let Some(id) = self.id.take() {
            properties.entry("id").or_insert(*id);
        }
        let mut feature = Feature { properties, ..Feature::default() };
        self.add_geometry(&mut feature);
        if feature.places().next().is_some() {
            map.features.push(feature);
        } else {
            map.broken += feature.polygons.len();
        }
    }

    fn add_geometry(&self, feature: &mut Feature) {
        let inner = self.geometry.as_deref().into_iter().chain(self.geometries.iter().flatten());
        inner.for_each(|geometry| geometry.add_geometry(feature));
        let Some(all) = &self.coordinates else { return };
        let parts = match self.kind.as_deref().is_some_and(|it| it.starts_with(['M', 'm'])) {
            true => all.items(),
            false => std::slice::from_ref(all),
        };
        if self.is("Point") || self.is("MultiPoint") {
            feature.points.extend(parts.iter().map(Coordinates::point));
        } else if self.is("LineString") || self.is("MultiLineString") {
            feature.lines.extend(parts.iter().map(Coordinates::line));
        } else if self.is("Polygon") || self.is("MultiPolygon") {
            let rings =
                |polygon: &Coordinates| polygon.items().iter().map(Coordinates::line).collect();
            feature.polygons.extend(parts.iter().map(rings));
        }
    }
}

/// GDAL gives most of OpenStreetMap's tags in one property, as `"height"=>"12","roof:shape"=>"flat"`.
fn unpack_other_tags(properties: &mut Properties) {
    let Some(Value::String(packed)) = properties.get("other_tags") else { return };
    let object = format!("{{{}}}", packed.replace("\"=>\"", "\":\""));
    if let Ok(tags) = serde_json::from_str::<Properties>(&object) {
        properties.shift_remove("other_tags");
        properties.extend(tags);
    }
}

impl Coordinates {
    fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    fn point(&self) -> DVec2 {
        if let Self::Point(point) = self { *point } else { DVec2::NAN }
    }

    fn line(&self) -> Vec<DVec2> {
        self.items().iter().map(Self::point).collect()
    }
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("coordinates")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Coordinates, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Coordinates, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Coordinates, E> {
        self.visit_f64(text.trim().parse().unwrap_or(f64::NAN))
    }

    fn visit_unit<E: Error>(self) -> Result<Coordinates, E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            if let (Coordinates::Number(x), true) = (&item, list.is_empty()) {
                let Some(Coordinates::Number(y)) = items.next_element()? else {
                    return skip_rest(items, DVec2::NAN);
                };
                return skip_rest(items, DVec2::new(*x, y));
            }
            list.push(item);
        }
        Ok(Coordinates::List(list))
    }
}

/// Past a point's elevation and measure.
fn skip_rest<'de, A: SeqAccess<'de>>(mut items: A, point: DVec2) -> Result<Coordinates, A::Error> {
    while items.next_element::<serde::de::IgnoredAny>()?.is_some() {}
    Ok(Coordinates::Point(point))
}
