//! What is at a place, or along a ray.

use std::iter::successors;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::raster::mask::Window;
use super::terrain::Ground;
use super::water::shores::Water;
use super::{Body, Moment, World};
use crate::diagnostic::Result;
use crate::scene::{Height, Position};

/// Metres beyond which a ray meets nothing.
const FARTHEST: f64 = 1e8;

impl Moment<'_> {
    /// The top of the ground or water at a place.
    pub fn surface_at(&self, place: glam::Vec2) -> f32 {
        let water = self.water_at(place.as_dvec2()).map(|(_, level)| level as f32);
        water.or(self.world.ground.as_ref().map(|ground| ground.height_at(place))).unwrap_or(0.0)
    }

    /// `key` is what an error points at, written as for `--set`.
    pub fn position(&self, key: &str, position: Position) -> Result<DVec3> {
        let (place, height) = position.split();
        let place = self.world.place(key, place)?;
        let y = match height {
            Height { elevation: Some(y), .. } => y,
            Height { above_ground, .. } => {
                above_ground.unwrap_or(0.0) + f64::from(self.surface_at(place.as_vec2()))
            }
        };
        Ok(DVec3::new(place.x, y, place.y))
    }

    /// The ocean and the lakes, as they lie on the drawn ground.
    pub(super) fn waters(&self) -> impl Iterator<Item = Water<'_>> {
        let sea = self.world.sea.as_deref().zip(self.keys.ocean.as_ref());
        let sea = sea.map(|(flood, keys)| Water {
            body: Body::Ocean,
            level: keys.level,
            flood,
            walls: &[],
        });
        sea.into_iter().chain(self.lakes.iter().enumerate().filter_map(|(index, lake)| {
            let flood = lake.drawn_flood.as_deref()?;
            Some(Water {
                body: Body::Lake(index),
                level: lake.level,
                flood,
                walls: &lake.basin.walls,
            })
        }))
    }

    /// The water over this place, and its level.
    pub fn water_at(&self, place: DVec2) -> Option<(Body, f64)> {
        let place = place.as_vec2();
        let is_under = |ground: &&_| place.abs().cmple(Ground::reach(ground)).all();
        let Some(ground) = self.world.ground.as_deref().filter(is_under) else {
            return self.keys.ocean.as_ref().map(|ocean| (Body::Ocean, ocean.level));
        };
        let (corner, height) = (ground.layout.sample(place).as_ivec2(), ground.height_at(place));
        let cell = Window { min: corner, max: corner + 1 };
        let sill = |body: Body| {
            let is_moving =
                self.world.levels_of(body).is_some_and(|[lowest, highest]| lowest < highest);
            let sills = self.world.sills.as_ref().filter(|_| is_moving);
            sills.map_or(f32::MIN, |sills| sills.at(corner, body == Body::Ocean))
        };
        self.waters()
            .filter(|water| height <= water.level as f32 && water.flood.wet.has_any(cell))
            .filter(|water| sill(water.body) <= water.level as f32)
            .map(|water| (water.body, water.level))
            .reduce(|highest, next| if next.1 > highest.1 { next } else { highest })
    }

    /// Where a ray first meets ground or water, and the water if it is that.
    pub fn pick(&self, origin: DVec3, direction: Vec3) -> Option<(DVec3, Option<Body>)> {
        let direction = direction.as_dvec3().try_normalize()?;
        let sea = self.keys.ocean.iter().map(|ocean| ocean.level);
        let water = sea.chain(self.lakes.iter().map(|lake| lake.level)).filter_map(|level| {
            let distance = (level - origin.y) / direction.y;
            let (body, found) = self.water_at((origin + direction * distance).xz())?;
            (found == level && (0.0..FARTHEST).contains(&distance))
                .then_some((distance, Some(body)))
        });
        let ground = self.world.ground.as_ref().and_then(|ground| ground.hit(origin, direction));
        let hits = water.chain(ground.map(|distance| (distance, None)));
        let (distance, body) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((origin + direction * distance, body))
    }

    /// The place on a dam's line that a ray is aimed at, and that dam's length.
    pub fn pick_dam(&self, origin: DVec3, direction: Vec3) -> Option<(DVec2, f64)> {
        /// Of its height: about how far its crest stands over the lake, and its foot from its line.
        const FREEBOARD: f64 = 0.15;
        const BATTER: f64 = 0.8;
        let (hit, direction) = (self.pick(origin, direction), direction.as_dvec3());
        let mut dams =
            self.lakes.iter().flat_map(|lake| lake.dams.iter().map(move |line| (lake, line)));
        dams.find_map(|(lake, line)| {
            let place = line.windows(2).find_map(|ends| {
                let (along, from_eye) = (ends[1] - ends[0], ends[0] - origin.xz());
                let across = direction.xz().perp_dot(along);
                let (distance, share) =
                    (from_eye.perp_dot(along) / across, from_eye.perp_dot(direction.xz()) / across);
                let point = origin + direction * distance;
                let height = lake.level - f64::from(self.world.ground_at(point.xz()));
                let is_seen = hit.is_none_or(|(hit, body)| {
                    let is_on_face =
                        body.is_none() && hit.xz().distance(point.xz()) < BATTER * height;
                    hit.distance(origin) >= distance || is_on_face
                });
                let is_on_dam =
                    (0.0..=1.0).contains(&share) && point.y < lake.level + FREEBOARD * height;
                (distance > 0.0 && height > 0.0 && is_on_dam && is_seen).then_some(point.xz())
            })?;
            Some((place, line.windows(2).map(|ends| ends[0].distance(ends[1])).sum()))
        })
    }
}

impl World {
    /// Where the line from the eye to a point first enters a building.
    pub fn pick_building(&self, eye: DVec3, point: DVec3) -> Option<DVec3> {
        /// In metres, and as a share of the distance: about two pixels.
        const STEP: (f64, f64) = (0.25, 0.002);
        let (town, direction) = (self.town.as_ref()?, (point - eye).try_normalize()?);
        let distances = successors(Some(0.0), |it| Some(it + STEP.0.max(it * STEP.1)));
        let points =
            distances.take_while(|&it| it < eye.distance(point)).map(|it| eye + direction * it);
        let is_inside = |point: &DVec3| town.encloses(*point, |place| self.ground_at(place));
        points.skip_while(is_inside).find(is_inside)
    }
}

impl Ground {
    /// The greatest x and z of the grid.
    fn reach(&self) -> Vec2 {
        -self.layout.place(Vec2::ZERO)
    }

    /// Metres along a unit ray to where it goes under the ground, found by half-cell steps.
    pub(super) fn hit(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let (mut near, mut far) = (0.0, FARTHEST);
        for (axis, reach) in [(0, self.reach().x), (2, self.reach().y)] {
            let [a, b] =
                [-reach, reach].map(|side| (f64::from(side) - origin[axis]) / direction[axis]);
            (near, far) = (a.min(b).max(near), a.max(b).min(far));
        }
        let place = |distance: f64| (origin + direction * distance).xz().as_vec2();
        let is_under = |distance: f64| {
            origin.y + direction.y * distance <= f64::from(self.height_at(place(distance)))
        };
        let mut was_under = is_under(near);
        while near < far {
            let cells = direction.xz().abs() / self.layout.cell_size_at(place(near)).as_dvec2();
            let mut next = (near + 0.5 / cells.max_element()).min(far).max(near.next_up());
            let now_under = is_under(next);
            if now_under && !was_under {
                for _ in 0..48 {
                    let middle = near.midpoint(next);
                    *if is_under(middle) { &mut next } else { &mut near } = middle;
                }
                return Some(next);
            }
            (near, was_under) = (next, now_under);
        }
        None
    }
}
