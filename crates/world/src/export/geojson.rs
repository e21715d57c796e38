//! The lakes' outlines as GeoJSON (RFC 7946), in longitude and latitude.

use glam::DVec2;
use serde_json::{Value, json};

use crate::import::Heightmap;
use crate::world::Lake;

/// None if the survey is not tied to the Earth.
pub(super) fn outlines(lakes: &[Lake], survey: &Heightmap) -> Option<Value> {
    let features = lakes.iter().map(|lake| {
        let geometry = geometry(lake, survey)?;
        Some(json!({"type": "Feature", "properties": lake.figures(survey), "geometry": geometry}))
    });
    Some(json!({"type": "FeatureCollection", "features": features.collect::<Option<Vec<_>>>()?}))
}

fn geometry(lake: &Lake, survey: &Heightmap) -> Option<Value> {
    let (shores, islands): (Vec<_>, Vec<_>) =
        lake.shoreline(survey).into_iter().partition(|ring| area(ring) > 0.0);
    let mut polygons = Vec::from_iter(shores.into_iter().map(|shore| vec![shore]));
    // The smallest shore around an island is its own.
    polygons.sort_by(|a, b| area(&a[0]).total_cmp(&area(&b[0])));
    for island in islands {
        let own = match &mut polygons[..] {
            [only] => Some(only),
            several => several.iter_mut().find(|polygon| holds(&polygon[0], island[0])),
        };
        own?.push(island);
    }
    // A lake stays whole across the antimeridian.
    let centre = survey.lon_lat(DVec2::ZERO)?.x;
    let centre = centre - 360.0 * (centre / 360.0).round();
    let position = |&place: &DVec2| {
        let mut lon_lat = survey.lon_lat(place)?;
        lon_lat.x += 360.0 * ((centre - lon_lat.x) / 360.0).round();
        Some(((lon_lat * 1e9).round() / 1e9).to_array())
    };
    let rings = |polygon: &Vec<Vec<DVec2>>| {
        polygon.iter().map(|ring| ring.iter().map(position).collect()).collect()
    };
    let polygons: Vec<Vec<Vec<[f64; 2]>>> = polygons.iter().map(rings).collect::<Option<_>>()?;
    Some(match &polygons[..] {
        [only] => json!({"type": "Polygon", "coordinates": only}),
        several => json!({"type": "MultiPolygon", "coordinates": several}),
    })
}

/// Positive if the ring runs anticlockwise seen from above.
fn area(ring: &[DVec2]) -> f64 {
    ring.array_windows().map(|[a, b]| b.perp_dot(*a)).sum::<f64>() / 2.0
}

fn holds(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |[a, b]: &&[DVec2; 2]| {
        (a.y <= point.y) != (b.y <= point.y)
            && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x
    };
    ring.array_windows().filter(crosses).count() % 2 == 1
}
