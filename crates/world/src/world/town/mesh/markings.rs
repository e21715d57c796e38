//! What lies on a road or stands beside it: centre lines, zebra crossings, rails and street lamps.

use glam::{DVec2, Vec3};

use super::Stretch;
use super::builder::{Builder, CORNERS, at_height};
use crate::world::town::RoadClass;
use crate::world::town::palette::{Material, Paint};

const WHITE: Paint = Material::Marking.of([206, 204, 194]);
const RAIL: Paint = Material::Marking.of([84, 66, 56]);
const IRON: Paint = Material::Gloss.of([48, 54, 54]);
const LANTERN: Paint = Material::Lamp.of([222, 218, 200]);
const MARKING_SIZE_M: f32 = 0.7;

pub(super) fn add(mesh: &mut Builder, stretch: &Stretch) {
    let (Stretch { site, road, .. }, along) = (stretch, stretch.direction());
    let (streets, half) = (site.town.streets(), f64::from(road.width) / 2.0);
    let is_asphalt = |place: DVec2| streets.at(place.as_vec2()).to_asphalt < 0.0;
    let mut stripe = |middle: DVec2, half_size: DVec2, paint| {
        let corners = CORNERS.map(|it| middle + along.rotate(it * half_size));
        mesh.begin(MARKING_SIZE_M, site.height_at(middle) - 0.5);
        mesh.face(&corners.map(|it| at_height(it, site.height_at(it) + 0.01)), paint);
    };
    match road.class {
        RoadClass::Motorway | RoadClass::Main | RoadClass::Residential if road.width >= 6.9 => {
            for (middle, length) in stretch.pieces(6.0).filter(|(_, length)| *length > 3.5) {
                // At a junction there is asphalt beyond the kerbs.
                let beyond = [-1.0, 1.0].map(|side| middle + along.perp() * side * (half + 1.2));
                if !beyond.into_iter().any(is_asphalt) || road.class == RoadClass::Motorway {
                    stripe(middle, DVec2::new(0.23 * length, 0.065), WHITE);
                }
            }
        }
        RoadClass::Crossing => {
            let on_road = stretch
                .pieces(1.0)
                .filter(|(middle, _)| streets.at(middle.as_vec2()).to_asphalt < -0.3);
            on_road.for_each(|(middle, length)| {
                stripe(middle, DVec2::new(0.25 * length, half), WHITE)
            });
        }
        RoadClass::Railway => {
            for (middle, length) in stretch.pieces(5.0) {
                for side in [-0.72, 0.72] {
                    stripe(middle + along.perp() * side, DVec2::new(length / 2.0, 0.07), RAIL);
                }
            }
        }
        _ => {}
    }
    if road.sidewalk() > 0.0 {
        for (middle, _) in stretch.pieces(28.0).filter(|(_, length)| *length > 14.0) {
            let outward = along.perp()
                * if crate::world::town::seed_at(middle) & 1 == 0 { 1.0 } else { -1.0 };
            let place = middle + outward * (half + 0.5);
            let point = streets.at(place.as_vec2());
            if point.to_asphalt > 0.1 && point.to_wall > 0.7 && site.town.density.at(place) > 0.05 {
                add_lamp(mesh, place, -outward, site.height_at(place));
            }
        }
    }
}

fn add_lamp(mesh: &mut Builder, place: DVec2, toward_road: DVec2, ground: f32) {
    const HEIGHT_M: f32 = 4.4;
    let ring = |half: f64, height: f32| {
        CORNERS.map(|it| at_height(place + toward_road.rotate(it * half), ground + height))
    };
    mesh.begin(1.0, ground - 0.2);
    mesh.prism(&ring(0.075, -0.5), &ring(0.04, HEIGHT_M), IRON, IRON);
    let (foot, brim) = (ring(0.1, HEIGHT_M), ring(0.2, HEIGHT_M + 0.45));
    mesh.prism(&foot, &brim, LANTERN, IRON);
    mesh.prism(
        &ring(0.24, HEIGHT_M + 0.45),
        &ring(0.03, HEIGHT_M + 0.45).map(|it| it + Vec3::Y * 0.2),
        IRON,
        IRON,
    );
}
