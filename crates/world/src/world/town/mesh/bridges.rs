//! A bridge: a cambered deck between the ground at its two ends, with parapets, on piers.

use glam::{DVec2, Vec3};

use super::builder::{Builder, at_height};
use super::{Stretch, TownSite};
use crate::world::town::Road;
use crate::world::town::palette::{Material, Paint};

pub(super) const SIZE_M: f32 = 12.0;
const SPAN_M: f64 = 18.0;
const DEPTH_M: f32 = 0.8;
const PARAPET_M: f32 = 1.0;
const MOST_CAMBER_M: f64 = 1.6;
const MASONRY: Paint = Material::Stone.of([170, 162, 146]);
const FOOTWAY: Paint = Material::Plain.of([146, 143, 136]);
const ASPHALT: Paint = Material::Asphalt.of([76, 77, 80]);

fn length(line: &[DVec2]) -> f64 {
    line.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

fn end_heights(site: &TownSite, road: &Road) -> [f32; 2] {
    [road.line[0], road.line[road.line.len() - 1]].map(|end| site.height_at(end))
}

/// No part of its deck is higher, unless the ground is.
pub(super) fn highest(site: &TownSite, road: &Road) -> f32 {
    let [first, last] = end_heights(site, road);
    first.max(last) + MOST_CAMBER_M as f32
}

pub(super) fn add(mesh: &mut Builder, stretch: &Stretch) {
    let (&Stretch { site, road, edge, .. }, [a, b], along) =
        (stretch, stretch.ends(), stretch.direction());
    let (whole, before, [first, last]) =
        (length(&road.line), length(&road.line[..=edge]), end_heights(site, road));
    let deck = |place: DVec2| {
        let share = (before + a.distance(place)) / whole;
        let camber = (0.025 * whole).min(MOST_CAMBER_M) * 4.0 * share * (1.0 - share);
        (first + (last - first) * share as f32 + camber as f32).max(site.height_at(place)) + 0.06
    };
    // Mitred where it meets the next edge.
    let across = |place: DVec2| {
        let other = match (place.distance(a) < 0.01, place.distance(b) < 0.01) {
            (true, _) => edge.checked_sub(1).map(|it| a - road.line[it]),
            (_, true) => road.line.get(edge + 2).map(|it| it - b),
            _ => None,
        };
        let sum = along + other.map_or(along, DVec2::normalize_or_zero);
        sum.perp() * 2.0 / sum.length_squared().max(1.0)
    };
    let (kerb, outer) = (road.width / 2.0, road.width / 2.0 + 0.8 * road.sidewalk() + 0.4);
    let half = [
        (0.0, 0.0, if road.is_for_cars() { ASPHALT } else { FOOTWAY }),
        (kerb, 0.0, FOOTWAY),
        (outer - 0.35, 0.1, MASONRY),
        (outer - 0.35, PARAPET_M, FOOTWAY),
        (outer, PARAPET_M, MASONRY),
        (outer, -DEPTH_M, MASONRY),
        (0.0, -DEPTH_M, MASONRY),
    ];
    for (middle, length) in stretch.pieces(SPAN_M / 2.0) {
        mesh.begin(SIZE_M, deck(middle) - DEPTH_M);
        let ends = [-0.5, 0.5].map(|by| middle + along * by * length);
        for side in [1.0, -1.0] {
            let point = |end: usize, (out, up, _): (f32, f32, Paint)| -> Vec3 {
                at_height(
                    ends[end] + across(ends[end]) * side * f64::from(out),
                    deck(ends[end]) + up,
                )
            };
            let [from, to] = if side > 0.0 { [0, 1] } else { [1, 0] };
            for &[inner, outer] in half.array_windows() {
                mesh.face(
                    &[point(from, inner), point(from, outer), point(to, outer), point(to, inner)],
                    inner.2,
                );
            }
        }
    }
    for (middle, _) in stretch.pieces(SPAN_M).filter(|(middle, length)| {
        *length > SPAN_M / 3.0 && deck(*middle) - site.height_at(*middle) > 2.0
    }) {
        mesh.begin(SIZE_M, deck(middle) - DEPTH_M);
        let heights = [site.height_at(middle) - 3.0, deck(middle) - 0.2];
        mesh.cuboid(
            (middle, along, DVec2::new(0.8, f64::from(outer) + 0.3)),
            heights,
            [MASONRY; 2],
        );
    }
}
