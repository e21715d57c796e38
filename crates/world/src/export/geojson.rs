//! Outlines of water as GeoJSON (RFC 7946).

use glam::DVec2;
use serde_json::{Value, json};

use crate::import::Heightmap;
use crate::world::Outline;

/// In longitude and latitude, or on the terrain's own map if it is not tied to the Earth.
pub fn geojson(outlines: Vec<Outline>, survey: &Heightmap) -> Value {
    let map = survey.georeference_of(&survey.lattice());
    let centre = survey.lon_lat(DVec2::ZERO).map(|it| it.x - 360.0 * (it.x / 360.0).round());
    let position = |&place: &DVec2| {
        let point = match centre {
            // An outline stays whole across the antimeridian.
            Some(centre) => survey
                .lon_lat(place)
                .map(|it| it.with_x(it.x + 360.0 * ((centre - it.x) / 360.0).round()))?,
            None => map.map(survey.sample(place)),
        };
        Some(((point * 1e9).round() / 1e9).to_array())
    };
    let features = outlines.into_iter().map(|Outline { properties, polygons }| {
        let ring = |ring: &Vec<DVec2>| Vec::from_iter(ring.iter().filter_map(position));
        let polygons =
            Vec::from_iter(polygons.iter().map(|it| Vec::from_iter(it.iter().map(ring))));
        let geometry = match &polygons[..] {
            [only] => json!({"type": "Polygon", "coordinates": only}),
            several => json!({"type": "MultiPolygon", "coordinates": several}),
        };
        json!({"type": "Feature", "properties": properties, "geometry": geometry})
    });
    json!({"type": "FeatureCollection", "features": Value::from_iter(features)})
}
