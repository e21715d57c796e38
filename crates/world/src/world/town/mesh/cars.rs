//! Parked cars, which give the water its scale.

use glam::{DVec2, Vec3};

use super::builder::{Builder, CORNERS, at_height};
use super::{Detail, Stretch, TownSite, TownTile, tile_at};
use crate::math::mix;
use crate::world::Polygon;
use crate::world::raster::mask::Window;
use crate::world::town::outline::{self, Rectangle};
use crate::world::town::palette::{Material, Paint};
use crate::world::town::{RoadClass, random, seed_at};

pub(super) const SIZE_M: f32 = 2.0;
const BAY_M: DVec2 = DVec2::new(5.8, 2.6);
const HALF_WIDTH_M: f32 = 0.88;
#[rustfmt::skip]
const COLORS: [[u8; 3]; 12] = [
    [200, 200, 197], [186, 188, 190], [160, 164, 168], [140, 144, 148], [84, 88, 94], [34, 36, 40],
    [40, 42, 48], [150, 34, 30], [36, 62, 116], [104, 132, 156], [58, 84, 70], [186, 172, 142],
];
const GLASS: Paint = Material::Glass.of([44, 54, 60]);
const RUBBER: Paint = Material::Plain.of([30, 30, 32]);
/// The ground under a car, which the sky does not reach.
const SHADE: Paint = Material::Marking.of([24, 24, 26]);
const HUB: Paint = Material::Gloss.of([150, 152, 156]);

/// A section across a body: metres from its middle toward the front, and the heights of its waist and of its roof.
type Section = [f32; 3];
#[rustfmt::skip]
const BODIES: [[Section; 6]; 3] = [
    // A hatchback, a saloon and a van.
    [[-2.02, 0.72, 0.72], [-1.92, 0.98, 0.98], [-1.42, 0.96, 1.45], [0.22, 0.92, 1.47], [1.05, 0.92, 0.92], [2.05, 0.68, 0.68]],
    [[-2.28, 0.92, 0.92], [-1.62, 0.98, 0.98], [-0.92, 0.95, 1.41], [0.32, 0.92, 1.43], [1.12, 0.92, 0.92], [2.28, 0.68, 0.68]],
    [[-2.36, 0.7, 0.7], [-2.34, 1.16, 1.16], [-2.24, 1.16, 1.9], [0.98, 1.12, 1.9], [1.62, 1.1, 1.1], [2.38, 0.84, 0.84]],
];

pub(super) fn along_road(mesh: &mut Builder, stretch: &Stretch, detail: Detail) {
    let (road, along, streets) = (stretch.road, stretch.direction(), stretch.site.town.streets());
    if !matches!(road.class, RoadClass::Main | RoadClass::Residential) {
        return;
    }
    let half = f64::from(road.width) / 2.0;
    for (middle, _) in stretch.pieces(BAY_M.x).filter(|(_, length)| *length > 0.85 * BAY_M.x) {
        // A narrow street has them on one side.
        for side in [1.0, -1.0].into_iter().take(if road.width < 6.9 { 1 } else { 2 }) {
            let (place, outward) =
                (middle + along.perp() * side * (half - 1.1), along.perp() * side);
            let has_kerb = |by: f64| {
                streets.at((place + outward * 2.2 + along * by).as_vec2()).to_asphalt > 0.0
            };
            let chance = mix(0.0, 0.32, (stretch.site.town.density.at(place) * 3.5).min(1.0));
            if [-5.0, 0.0, 5.0].into_iter().all(has_kerb) {
                park(mesh, stretch.site, (place, along * side), chance, detail);
            }
        }
    }
}

/// Where there is no map of the roads: before any wall that has a street's width of asphalt.
pub(super) fn before_building(
    mesh: &mut Builder,
    site: &TownSite,
    polygon: &Polygon,
    detail: Detail,
) {
    let streets = site.town.streets();
    for [a, b] in outline::edges(&outline::simplified(polygon, 0.5)) {
        let (count, along) = ((a.distance(b) / BAY_M.x).floor(), (b - a).normalize_or_zero());
        for bay in 0..count as u32 {
            let foot = a.lerp(b, (f64::from(bay) + 0.5) / count);
            let is_street = |[by, out]: [f64; 2]| {
                streets.at((foot + along * by + along.perp() * out).as_vec2()).to_asphalt < 0.0
            };
            // A courtyard does not go on for so long.
            let is_through = [-14.0, 14.0].into_iter().all(|by| is_street([by, 4.0]));
            if is_through && [[-2.3, 2.6], [2.3, 2.6], [0.0, 7.2]].into_iter().all(is_street) {
                park(mesh, site, (foot + along.perp() * 3.0, -along), 0.36, detail);
            }
        }
    }
}

/// In pairs of rows, with an aisle between each pair and the next.
pub(super) fn in_car_park(
    mesh: &mut Builder,
    site: &TownSite,
    polygon: &Polygon,
    tile: &TownTile,
    detail: Detail,
) {
    let (frame, [least, most]) = (Rectangle::around(&polygon[0]), tile.square());
    let spacing = DVec2::new(BAY_M.y, 5.3);
    let corners = [least, most, least.with_x(most.x), least.with_y(most.y)]
        .map(|it| (frame.local(it) + frame.half_size) / spacing);
    let [min, max] = crate::import::rings::bounds(&corners).map(|it| it.floor().as_ivec2());
    let bays = Window { min, max }
        .within(Window::of_size((2.0 * frame.half_size / spacing).as_ivec2() + 1));
    for bay in bays.samples().filter(|bay| bay.y % 3 != 1) {
        let place = frame.place((bay.as_dvec2() + 0.5) * spacing - frame.half_size);
        let heading = frame.axis.perp() * if bay.y % 3 == 0 { -1.0 } else { 1.0 };
        if tile_at(place) == tile.at
            && [-2.2, 2.2].iter().all(|by| outline::holds(polygon, place + heading * by))
        {
            park(mesh, site, (place, heading), 0.4, detail);
        }
    }
}

fn park(
    mesh: &mut Builder,
    site: &TownSite,
    (place, heading): (DVec2, DVec2),
    chance: f32,
    detail: Detail,
) {
    let roll = |purpose| random(seed_at(place), purpose);
    let is_clear = |by: f64| site.town.streets().at((place + heading * by).as_vec2()).to_wall > 1.3;
    if roll(0) >= chance
        || !(is_clear(-2.0) && is_clear(2.0))
        || place.abs().cmpgt(site.town.half_size - 3.0).any()
    {
        return;
    }
    let slope = |direction: DVec2| {
        let rise = site.height_at(place + direction) - site.height_at(place - direction);
        at_height(direction, rise / 2.0).normalize()
    };
    let (origin, forward, right) =
        (at_height(place, site.height_at(place)), slope(heading), slope(heading.perp()));
    let up = right.cross(forward).normalize();
    if up.y < 0.96 {
        return;
    }
    let point = |x: f32, y: f32, z: f32| origin + forward * x + up * y + right * z;
    let body = &BODIES[[0, 0, 0, 0, 1, 1, 1, 2][(roll(1) * 8.0) as usize]];
    let paint = Material::Gloss.of(COLORS[(roll(2) * COLORS.len() as f32) as usize]);
    mesh.begin(SIZE_M, origin.y - 0.2);
    add_body(mesh, body, paint, detail, &point);
    if detail == Detail::Fine {
        mesh.begin(0.5, origin.y - 0.2);
        add_wheels_and_lamps(mesh, body, &point);
        let shade = CORNERS
            .map(|it| point(it.x as f32 * (body[5][0] - 0.05), 0.01, it.y as f32 * HALF_WIDTH_M));
        mesh.face(&shade, SHADE);
    }
}

/// `point` takes metres forward, up and to the right.
fn add_body(
    mesh: &mut Builder,
    body: &[Section; 6],
    paint: Paint,
    detail: Detail,
    point: &dyn Fn(f32, f32, f32) -> Vec3,
) {
    const SILL_M: f32 = 0.22;
    const ROOF_HALF_WIDTH_M: f32 = 0.66;
    let outline = |[back, front]: [f32; 2], [low, high]: [f32; 2], half: f32| {
        [
            point(back, low, -half),
            point(back, low, half),
            point(front, high, half),
            point(front, high, -half),
        ]
    };
    let [tail, rear, roof_back, roof_front, cowl, nose] = *body;
    let roof =
        outline([roof_back[0], roof_front[0]], [roof_back[2], roof_front[2]], ROOF_HALF_WIDTH_M);
    let waist = outline([rear[0], cowl[0]], [rear[1], cowl[1]], HALF_WIDTH_M);
    if detail != Detail::Fine {
        let [lower, upper] = [[0.05; 2], [rear[1], 0.5 * (cowl[1] + nose[1])]]
            .map(|it| outline([tail[0], nose[0]], it, HALF_WIDTH_M));
        mesh.prism(&lower, &upper, paint, paint);
        return mesh.prism(&waist.map(|it| it - Vec3::Y * 0.1), &roof, GLASS, paint);
    }
    let crown = outline(
        [roof_back[0] + 0.14, roof_front[0] - 0.2],
        [roof_back[2], roof_front[2]],
        ROOF_HALF_WIDTH_M - 0.1,
    );
    let roof = roof.map(|it| it - Vec3::Y * 0.08);
    mesh.prism(&waist, &roof, GLASS, paint);
    mesh.prism(&roof, &crown, paint, paint);
    let sections =
        [(tail, 0.86), (rear, 1.0), (cowl, 1.0), (nose, 0.82)].map(|([x, height, _], width)| {
            let half = HALF_WIDTH_M * width;
            [
                point(x, SILL_M, half),
                point(x, height, half),
                point(x, height, -half),
                point(x, SILL_M, -half),
            ]
        });
    for [back, front] in sections.array_windows() {
        (0..3).for_each(|side| {
            mesh.face(&[back[side], front[side], front[side + 1], back[side + 1]], paint)
        });
    }
    let [a, b, c, d] = sections[3];
    mesh.face(&sections[0], paint);
    mesh.face(&[d, c, b, a], paint);
    // The pillars between the windows.
    for (low, high) in (0..4).map(|it| (it, (it + 1) % 4)) {
        let out = (waist[high] - waist[low]).cross(Vec3::Y).normalize_or_zero() * 0.015;
        for (share, width) in
            [(0.0, 0.06), (0.94, 0.06), (0.48, 0.04)].into_iter().take(2 + low % 2)
        {
            let at = |ring: &[Vec3; 4], by: f32| ring[low].lerp(ring[high], share + by) + out;
            mesh.face(
                &[at(&waist, 0.0), at(&waist, width), at(&roof, width), at(&roof, 0.0)],
                paint,
            );
        }
    }
}

fn add_wheels_and_lamps(
    mesh: &mut Builder,
    body: &[Section; 6],
    point: &dyn Fn(f32, f32, f32) -> Vec3,
) {
    const RADIUS_M: f32 = 0.33;
    let (tail, nose) = (body[0], body[5]);
    for side in [1.0, -1.0] {
        for axle in [tail[0] + 0.78, nose[0] - 0.84] {
            let disc = |radius: f32, out: f32| -> [Vec3; 8] {
                std::array::from_fn(|it| {
                    let (sin, cos) =
                        (side * (it as f32 + 0.5) * std::f32::consts::FRAC_PI_4).sin_cos();
                    point(
                        axle + radius * cos,
                        RADIUS_M - 0.03 + radius * sin,
                        side * (HALF_WIDTH_M + out),
                    )
                })
            };
            let (outer, inner) = (disc(RADIUS_M, 0.02), disc(RADIUS_M, -0.22));
            let arch = disc(RADIUS_M + 0.07, 0.008)
                .map(|it| it.with_y(it.y.max(point(axle, 0.22, side).y)));
            mesh.face(&arch, RUBBER.shaded(0.5));
            mesh.face(&outer, RUBBER);
            mesh.face(&disc(0.19, 0.03), HUB);
            // Only the tread that shows under the body.
            let under = if side > 0.0 { [4, 6] } else { [0, 2] };
            for it in under {
                mesh.face(&[inner[it], inner[it + 1], outer[it + 1], outer[it]], RUBBER);
            }
        }
    }
    for ([x, height, _], way, color) in [(nose, 1.0, [226, 228, 226]), (tail, -1.0, [150, 20, 18])]
    {
        let mut panel = |[from, to]: [f32; 2], [low, high]: [f32; 2], paint| {
            let corners = [(to, low), (from, low), (from, high), (to, high)];
            mesh.face(&corners.map(|(z, y)| point(x + way * 0.01, y, way * z)), paint);
        };
        panel([-0.7, 0.7], [0.22, 0.36], RUBBER);
        panel([-0.25, 0.25], [0.39, 0.5], Material::Plain.of([214, 212, 196]));
        for sides in [[-0.7, -0.38], [0.38, 0.7]] {
            panel(sides, [height - 0.17, height - 0.03], Material::Gloss.of(color));
        }
    }
}
