//! What suits a place: its kind of cover, and the elevations at which trees end and snow begins.

use glam::DVec2;

use crate::math::mix;
use crate::scene::{Cover, Terrain};

/// The tree line at each latitude, after Körner 1998. Near a given latitude, coasts have it much
/// lower than this and dry interiors a little higher.
const TREE_LINES: [(f32, f32); 7] = [
    (0.0, 3900.0),
    (28.0, 3800.0),
    (36.0, 2900.0),
    (47.0, 2100.0),
    (55.0, 1150.0),
    (62.0, 850.0),
    (90.0, 700.0),
];
const TREE_LINE_SPREAD_M: [f32; 2] = [-700.0, 300.0];
/// Above the tree line of its latitude.
const SNOW_LINE_SPREAD_M: [f32; 2] = [250.0, 1000.0];
const TROPIC: f64 = 23.5;

/// West, south, east and north of the great deserts, roughly, and the elevation above which their
/// mountains are green.
const DESERTS: [([f64; 4], f32); 13] = [
    ([-17.0, 15.0, 35.0, 32.5], 9000.0),    // Sahara
    ([35.0, 13.0, 60.0, 35.0], 9000.0),     // Arabia and Iran
    ([40.5, 3.0, 51.5, 13.0], 1500.0),      // Horn of Africa
    ([60.0, 24.0, 73.0, 35.0], 2500.0),     // Baluchistan and Thar
    ([52.0, 35.0, 68.0, 47.0], 1500.0),     // Karakum and Kyzylkum
    ([76.0, 31.0, 96.0, 42.0], 9000.0),     // Tibet and Taklamakan
    ([96.0, 37.5, 112.0, 46.0], 2500.0),    // Gobi
    ([113.0, -31.0, 145.0, -19.0], 9000.0), // Australia
    ([11.5, -32.0, 24.0, -18.0], 9000.0),   // Namib and Kalahari
    ([-118.2, 26.0, -103.5, 38.5], 2200.0), // Mojave, Sonora and Chihuahua
    ([-119.5, 38.5, -109.0, 42.5], 2100.0), // Great Basin
    ([-71.5, -30.0, -66.0, -16.5], 9000.0), // Atacama
    ([-70.5, -50.0, -65.0, -30.0], 9000.0), // Patagonia
];
/// Land with no trees, in the same way.
const TUNDRAS: [[f64; 4]; 6] = [
    [-180.0, 69.0, 180.0, 90.0],
    [-180.0, -90.0, 180.0, -55.5],
    [-95.0, 58.5, -13.0, 69.0],   // Hudson Bay to Iceland
    [-180.0, 51.0, -158.0, 69.0], // the Aleutians and western Alaska
    [172.0, 51.0, 180.0, 69.0],
    [60.0, 67.0, 180.0, 69.0], // Siberia
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Climate {
    pub cover: Cover,
    pub tree_line: f32,
    pub snow_line: f32,
}

impl Climate {
    /// Of land from `foot` to `top`, at a longitude and latitude if they are known.
    pub fn new(keys: &Terrain, lon_lat: Option<DVec2>, [foot, top]: [f32; 2]) -> Self {
        let local = lon_lat.map_or(Cover::Temperate, |place| cover_at(place, foot));
        let cover = keys.cover.unwrap_or(local);
        let latitude = match (lon_lat, cover) {
            (Some(place), _) if cover == local => Some(place.y.abs() as f32),
            (_, Cover::Tropical | Cover::Arid) => Some(0.0),
            _ => None,
        };
        // Low hills reach neither line.
        let line = |share: f32, least: f32| foot + (share * (top - foot)).max(least);
        let near = |line: f32, [below, above]: [f32; 2]| {
            latitude
                .map(tree_line_at)
                .map_or(line, |usual| line.clamp(usual + below, usual + above))
        };
        let (tree_line, snow_line) = match cover {
            Cover::Polar => (line(0.25, 250.0), line(0.45, 500.0).min(1200.0)),
            _ => (
                near(line(0.55, 500.0), TREE_LINE_SPREAD_M),
                near(line(0.76, 1100.0), SNOW_LINE_SPREAD_M),
            ),
        };
        Self {
            cover,
            tree_line: keys.tree_line.unwrap_or(tree_line),
            snow_line: keys.snow_line.unwrap_or(snow_line),
        }
    }
}

fn cover_at(place: DVec2, foot: f32) -> Cover {
    let place = place.with_x((place.x + 180.0).rem_euclid(360.0) - 180.0);
    let holds = |[west, south, east, north]: [f64; 4]| {
        (west..=east).contains(&place.x) && (south..=north).contains(&place.y)
    };
    if TUNDRAS.into_iter().any(holds) {
        Cover::Polar
    } else if DESERTS.into_iter().any(|(bounds, highest)| holds(bounds) && foot < highest) {
        Cover::Arid
    } else if place.y.abs() < TROPIC && foot < 2500.0 {
        Cover::Tropical
    } else {
        Cover::Temperate
    }
}

fn tree_line_at(latitude: f32) -> f32 {
    let next = TREE_LINES.partition_point(|it| it.0 < latitude).clamp(1, TREE_LINES.len() - 1);
    let [(from, high), (to, low)] = [TREE_LINES[next - 1], TREE_LINES[next]];
    mix(high, low, (latitude - from) / (to - from))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(lon: f64, lat: f64, heights: [f32; 2]) -> Climate {
        Climate::new(&Terrain::default(), Some(DVec2::new(lon, lat)), heights)
    }

    #[test]
    fn known_places_get_their_own_cover() {
        for (name, lon, lat, foot, cover) in [
            ("Hoggar", 5.5, 23.3, 1400.0, Cover::Arid),
            ("Death Valley", -116.9, 36.3, -80.0, Cover::Arid),
            ("Uluru", 131.0, -25.3, 500.0, Cover::Arid),
            ("Everglades", -80.7, 25.9, 0.0, Cover::Temperate),
            ("San Juan Mountains", -107.7, 37.8, 2700.0, Cover::Temperate),
            ("Maui", 203.7, 20.8, 0.0, Cover::Tropical),
            ("Svalbard", 15.6, 78.2, 0.0, Cover::Polar),
            ("Bergen", 5.3, 60.4, 0.0, Cover::Temperate),
        ] {
            assert_eq!(at(lon, lat, [foot, foot + 1000.0]).cover, cover, "{name}");
        }
    }

    #[test]
    fn snow_lies_on_the_alps_and_kilimanjaro_but_on_no_tropical_hill() {
        assert!((2300.0..3200.0).contains(&at(8.0, 46.5, [600.0, 4200.0]).snow_line));
        assert!((4100.0..5200.0).contains(&at(37.4, -3.1, [900.0, 5895.0]).snow_line));
        let hill = at(-61.2, 14.8, [0.0, 2400.0]);
        assert!(hill.tree_line > 3000.0 && hill.snow_line > 4000.0, "{hill:?}");
        let keys =
            Terrain { cover: Some(Cover::Tropical), tree_line: Some(9.0), ..Terrain::default() };
        let given = Climate::new(&keys, None, [0.0, 2400.0]);
        assert!(given.tree_line == 9.0 && given.snow_line > 4000.0, "{given:?}");
    }
}
