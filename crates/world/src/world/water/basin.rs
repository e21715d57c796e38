//! The level, walls and extent that bound a body of still water.

use glam::DVec2;

use super::fill;
use super::site::{LakeSite, segments};
use crate::scene;

/// What bounds a lake and shapes its mesh.
#[derive(Clone, Debug)]
pub(in crate::world) struct Basin {
    /// Rounded as the elevations are, so that ground written at the level counts as wet.
    pub level: f32,
    pub fade_depth: f32,
    pub tolerance: f32,
    /// The segments of its dams and of its outline.
    pub walls: Vec<[DVec2; 2]>,
    /// Least and greatest x, z.
    pub extent: [DVec2; 2],
}

impl Basin {
    /// With its level still to be set.
    pub(in crate::world) fn new(keys: &scene::Lake, site: &LakeSite, seed: DVec2) -> Self {
        let half = keys.extent.map_or(DVec2::INFINITY, DVec2::from) / 2.0;
        Self {
            level: 0.0,
            fade_depth: keys.fade_depth,
            tolerance: keys.tolerance,
            walls: segments(&site.dams).chain(segments(&site.outline)).collect(),
            extent: [seed - half, seed + half],
        }
    }

    /// Moves a dry place onto the dam or the extent that parts it from the `wet` places beside it.
    pub(in crate::world) fn draw_back(
        &self,
        place: DVec2,
        wet: impl Iterator<Item = DVec2>,
    ) -> DVec2 {
        let on_walls = wet.flat_map(|wet| {
            let crossed = self.walls.iter().filter(move |&&wall| fill::meet(wall, [wet, place]));
            crossed.map(|&[a, b]| {
                let along = (place - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
                a.lerp(b, along.clamp(0.0, 1.0))
            })
        });
        let nearest = on_walls.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
        nearest.unwrap_or(place).clamp(self.extent[0], self.extent[1])
    }
}
