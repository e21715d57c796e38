//! What is worth looking at in a terrain.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Moment;
use super::raster::mask::Window;

/// Points a side of the lattice that is searched, and of a finer one for a survey that is mostly gaps.
const SIDE: i32 = 24;
const FINE_SIDE: i32 = 240;

impl Moment<'_> {
    /// The least and greatest corner of the block, if the terrain has no surround.
    pub fn cut_block(&self) -> Option<[Vec3; 2]> {
        const PLINTH_PER_WIDTH: f32 = 0.045;
        let ground = self.world.ground.as_ref().filter(|ground| ground.layout.margin == 0)?;
        let (half, [low, high]) = (self.world.half_size(), ground.range);
        let top = self.waters().map(|water| water.level as f32).fold(high, f32::max);
        let base = low - PLINTH_PER_WIDTH * half.element_sum() / self.keys.exaggeration();
        Some([Vec3::new(-half.x, base, -half.y), Vec3::new(half.x, top, half.y)])
    }

    /// Points spread evenly over a played flood, the largest lake or else the measured land, between
    /// these x and z. There is always at least one.
    pub(super) fn subject(&self, bounds: [Vec2; 2]) -> Vec<DVec3> {
        let lattice = |[least, greatest]: [Vec2; 2], side: i32| {
            Window::of_size(IVec2::splat(side)).samples().map(move |at| {
                let place = least + (greatest - least) * (at.as_vec2() + 0.5) / side as f32;
                self.on_surface(place.as_dvec2())
            })
        };
        let played =
            self.world.flow.iter().flat_map(|it| &it.playback).flat_map(|it| it.subject.clone());
        let is_within = |it: &DVec2| it.as_vec2().clamp(bounds[0], bounds[1]) == it.as_vec2();
        let flood = Vec::from_iter(played.filter(is_within).map(|it| self.on_surface(it)));
        if !flood.is_empty() {
            return flood;
        }
        let lake = self.lakes.iter().max_by_key(|lake| lake.cells);
        let lake = lake.filter(|_| self.keys.ocean.is_none()).map(|lake| {
            let within = lake.mesh.bounds.map(|corner| corner.clamp(bounds[0], bounds[1]));
            lattice(within, SIDE).filter(|point| point.y == lake.level).collect()
        });
        let is_land = |at: &DVec3| self.is_measured(at.xz()) && self.water_at(at.xz()).is_none();
        let land = || match Vec::from_iter(lattice(bounds, SIDE).filter(is_land)) {
            few if few.len() < SIDE as usize => {
                lattice(bounds, FINE_SIDE).filter(is_land).collect()
            }
            enough => enough,
        };
        let has_points = |points: &Vec<DVec3>| !points.is_empty();
        let found = lake.filter(has_points).or_else(|| Some(land()).filter(has_points));
        found.unwrap_or_else(|| lattice(bounds, SIDE).collect())
    }

    fn is_measured(&self, place: DVec2) -> bool {
        self.world.ground.as_ref().zip(self.world.survey.as_ref()).is_some_and(
            |(ground, survey)| {
                let (layout, core) = (&ground.layout, ground.layout.core());
                let at =
                    layout.sample(place.as_vec2()).round().as_ivec2().clamp(core.min, core.max);
                !layout.survey_samples(survey).height(at).is_nan()
            },
        )
    }

    pub(super) fn on_surface(&self, place: DVec2) -> DVec3 {
        self.lifted(DVec3::new(place.x, f64::MIN, place.y), 0.0)
    }

    /// The position, raised if need be to `clearance` above ground and water.
    pub(super) fn lifted(&self, position: DVec3, clearance: f64) -> DVec3 {
        let water = self.water_at(position.xz()).map(|(_, level)| level);
        let ground = || Some(self.world.ground.as_ref()?.height_at(position.xz().as_vec2()).into());
        let floor = water.or_else(ground).map_or(f64::MIN, |surface| surface + clearance);
        position.with_y(position.y.max(floor))
    }
}

/// The one of `points` that is nearest to `place`.
pub(super) fn nearest(points: &[DVec3], place: DVec3) -> DVec3 {
    let away = |point: &&DVec3| point.distance_squared(place);
    *points.iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(&place)
}
