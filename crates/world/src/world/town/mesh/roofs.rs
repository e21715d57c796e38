//! The shapes of roofs. Over a compact footprint, a roof is the lowest of a few planes; over any
//! other, it follows the straight skeleton.

use glam::{DVec2, Vec3};

use super::builder::{Builder, at_height};
use super::skeleton::Skeleton;
use crate::import::rings::triangulated;
use crate::world::Polygon;
use crate::world::town::Roof;
use crate::world::town::outline::{self, Rectangle};
use crate::world::town::palette::Paint;
use crate::world::town::surface::WIDEST_SLOPE_M;

/// The shares of the rectangle around it that a footprint fills, for gables and for plain hips.
const COMPACT: [f64; 2] = [0.72, 0.94];
/// A wider roof would have to be too high or too shallow for one ridge.
const WIDEST_GABLE_M: f64 = 26.0;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    through: DVec2,
    height: f32,
    gradient: DVec2,
}

impl Plane {
    fn at(&self, place: DVec2) -> f32 {
        self.height + self.gradient.dot(place - self.through) as f32
    }
}

/// Heights are elevations.
pub(super) struct RoofShape {
    eaves: f32,
    rise: f32,
    frame: Rectangle,
    form: Form,
}

enum Form {
    Flat,
    Planes(Vec<Plane>),
    Skeleton(Skeleton),
    /// Rings toward the middle: each one's scale, and its share of the rise.
    Rings(&'static [(f64, f32)]),
}

impl RoofShape {
    /// `rim` is `walls` with the overhang, and `frontage` says how much free wall runs along a direction.
    pub(super) fn new(
        roof: Roof,
        [walls, rim]: [&Polygon; 2],
        [eaves, top]: [f32; 2],
        frontage: impl Fn(DVec2) -> f64,
    ) -> Self {
        let (frame, rise) = (Rectangle::around(&walls[0]), top - eaves);
        let fill = if walls.len() == 1 { outline::area(walls) / frame.area() } else { 0.0 };
        let along = |direction: DVec2| Rectangle::along(direction, &walls[0]);
        // A terrace's ridge runs along its street, however deep the house.
        let facing = if frontage(frame.axis.perp()) > 1.15 * frontage(frame.axis) {
            frame.turned()
        } else {
            frame
        };
        let pair = |frame: Rectangle, run: f64| {
            [-1.0, 1.0].map(|side| Plane {
                through: frame.place(DVec2::Y * side * frame.half_size.y),
                height: eaves,
                gradient: -side * frame.axis.perp() * f64::from(rise) / run,
            })
        };
        let (frame, form) = match roof {
            Roof::Flat => (frame, Form::Flat),
            Roof::Pyramidal => (frame, Form::Rings(&[(1.0, 0.0), (0.0, 1.0)])),
            Roof::Dome => (
                frame,
                Form::Rings(&[(1.0, 0.0), (0.92, 0.38), (0.71, 0.71), (0.38, 0.92), (0.0, 1.0)]),
            ),
            Roof::Skillion(uphill) => {
                let frame = uphill.map_or(facing, |it| along(-it.perp()));
                (frame, Form::Planes(vec![pair(frame, 2.0 * frame.half_size.y)[0]]))
            }
            Roof::Gabled(ridge)
                if ridge.is_some()
                    || (fill > COMPACT[0] && 2.0 * facing.half_size.y < WIDEST_GABLE_M) =>
            {
                let frame = ridge.map_or(facing, along);
                (frame, Form::Planes(pair(frame, frame.half_size.y).into()))
            }
            _ if fill > COMPACT[1] && frame.half_size.y < WIDEST_SLOPE_M => (
                frame,
                Form::Planes(
                    [frame, frame.turned()].map(|it| pair(it, frame.half_size.y)).concat(),
                ),
            ),
            _ => (frame, Skeleton::of(rim, WIDEST_SLOPE_M).map_or(Form::Flat, Form::Skeleton)),
        };
        // An outline that has no skeleton gets a flat roof at the full height.
        let (eaves, rise) = if matches!(form, Form::Flat) { (top, 0.0) } else { (eaves, rise) };
        Self { eaves, rise, frame, form }
    }

    pub(super) fn is_flat(&self) -> bool {
        matches!(self.form, Form::Flat)
    }

    pub(super) fn eaves(&self) -> f32 {
        self.eaves
    }

    /// Over a point of the outline.
    fn height_at(&self, place: DVec2) -> f32 {
        match &self.form {
            Form::Planes(planes) => {
                planes.iter().map(|plane| plane.at(place)).fold(f32::MAX, f32::min)
            }
            _ => self.eaves,
        }
    }

    /// The roof over an edge of the outline: at its ends, and at any ridge between them.
    pub(super) fn profile(&self, [a, b]: [DVec2; 2]) -> Vec<Vec3> {
        let mut shares = vec![0.0, 1.0];
        if let Form::Planes(planes) = &self.form {
            for (index, first) in planes.iter().enumerate() {
                for second in &planes[..index] {
                    let [from, to] = [a, b].map(|end| first.at(end) - second.at(end));
                    let share = f64::from(from / (from - to));
                    let is_ridge =
                        || first.at(a.lerp(b, share)) < self.height_at(a.lerp(b, share)) + 0.01;
                    shares.extend(
                        (from * to < 0.0 && from.abs().min(to.abs()) > 0.03 && is_ridge())
                            .then_some(share),
                    );
                }
            }
            shares.sort_by(f64::total_cmp);
        }
        shares
            .into_iter()
            .map(|share| a.lerp(b, share))
            .map(|it| at_height(it, self.height_at(it)))
            .collect()
    }

    pub(super) fn add(&self, mesh: &mut Builder, rim: &Polygon, paint: Paint) {
        match &self.form {
            Form::Flat => mesh.polygon(rim, Vec3::Y, paint, |_, _| self.eaves),
            Form::Planes(planes) => {
                for piece in convex_pieces(rim) {
                    for (index, plane) in planes.iter().enumerate() {
                        let others = planes.iter().enumerate().filter(|(other, _)| *other != index);
                        let own = others.fold(piece.clone(), |piece, (_, other)| {
                            clipped(&piece, |it| other.at(it) - plane.at(it))
                        });
                        mesh.face(
                            &Vec::from_iter(own.into_iter().map(|it| at_height(it, plane.at(it)))),
                            paint,
                        );
                    }
                }
            }
            Form::Skeleton(skeleton) => {
                let pitch = self.rise / skeleton.depth as f32;
                for slope in &skeleton.slopes {
                    let normal = at_height(-slope.inward * f64::from(pitch), 1.0).normalize();
                    mesh.polygon(&vec![slope.ring()], normal, paint, |index, _| {
                        self.eaves + pitch * slope.corners[index].1 as f32
                    });
                }
                for flat in &skeleton.flats {
                    mesh.polygon(flat, Vec3::Y, paint, |_, _| self.eaves + self.rise);
                }
            }
            Form::Rings(rings) => {
                let corner = |place: DVec2, (scale, share): (f64, f32)| {
                    at_height(self.frame.middle.lerp(place, scale), self.eaves + share * self.rise)
                };
                for &[a, b] in rim[0].array_windows() {
                    for &[lower, upper] in rings.array_windows() {
                        mesh.face(
                            &[
                                corner(a, lower),
                                corner(b, lower),
                                corner(b, upper),
                                corner(a, upper),
                            ],
                            paint,
                        );
                    }
                }
            }
        }
    }

    /// Places on the roof where a chimney could stand, and the way that they would lie.
    pub(super) fn chimney_sites(&self, walls: &Polygon) -> (Vec<Vec3>, DVec2) {
        let sites = match &self.form {
            Form::Planes(_) => {
                let end = (self.frame.half_size.x - 0.9).max(0.0);
                let places = [[-end, 0.2], [end, -0.25], [0.2 * end, 0.35]]
                    .map(|[x, y]| self.frame.place(DVec2::new(x, y * self.frame.half_size.y)));
                let within = places.into_iter().filter(|it| outline::holds(walls, *it));
                within.map(|it| at_height(it, self.height_at(it))).collect()
            }
            Form::Skeleton(skeleton) => {
                let highest = skeleton
                    .slopes
                    .iter()
                    .step_by(2)
                    .filter_map(|it| it.corners.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
                let inner = highest.filter(|(_, depth)| *depth > 0.6 * skeleton.depth);
                inner
                    .map(|(place, depth)| {
                        at_height(*place, self.eaves + self.rise * (depth / skeleton.depth) as f32)
                    })
                    .collect()
            }
            Form::Flat | Form::Rings(_) => Vec::new(),
        };
        (sites, self.frame.axis)
    }
}

fn convex_pieces(polygon: &Polygon) -> Vec<Vec<DVec2>> {
    let ring = &polygon[0][1..];
    let turns_left = |index: usize| {
        let [a, b, c] = [0, 1, 2].map(|by| ring[(index + by) % ring.len()]);
        (c - b).perp_dot(b - a) >= 0.0
    };
    if polygon.len() == 1 && (0..ring.len()).all(turns_left) {
        return vec![ring.to_vec()];
    }
    let (places, triangles) = triangulated(polygon);
    triangles.into_iter().map(|corners| corners.map(|it| places[it]).to_vec()).collect()
}

/// The part of a convex outline where a linear function is not negative (Sutherland and Hodgman 1974).
fn clipped(corners: &[DVec2], value: impl Fn(DVec2) -> f32) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        let [here, there] = [from, to].map(&value);
        kept.extend((here >= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.lerp(to, f64::from(here / (here - there)))));
    }
    kept
}
