//! The ground and its water on one even grid, as an engine's shaders want them.

use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::Moment;
use super::raster::distance::{NO_POINT, spread_nearest};
use super::raster::mask::Window;

/// Each runs row by row, from the north-west.
pub struct WaterMaps {
    /// Columns and rows.
    pub size: IVec2,
    /// Metres from the first sample to the last, about the origin.
    pub extent: Vec2,
    pub heights: Vec<f32>,
    /// 0 where it is dry.
    pub depths: Vec<f32>,
    /// Metres a second along x and z.
    pub velocities: Vec<Vec2>,
}

impl WaterMaps {
    pub fn place(&self, at: IVec2) -> Vec2 {
        (at.as_vec2() / (self.size - 1).as_vec2() - 0.5) * self.extent
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }

    /// Metres to the nearest shore: positive in the water, and negative on land. With no shore, the
    /// grid's diagonal.
    pub fn shore_distances(&self) -> Vec<f32> {
        let window = Window::of_size(self.size);
        let is_wet = |at: IVec2| self.depths[self.index(at)] > 0.0;
        let (mut nearest, mut points) = (vec![NO_POINT; self.depths.len()], Vec::new());
        for at in window.samples() {
            let crosses = |next: &IVec2| window.contains(*next) && is_wet(*next) != is_wet(at);
            for next in [at + IVec2::X, at + IVec2::Y].into_iter().filter(crosses) {
                let [wet, dry] = if is_wet(at) { [at, next] } else { [next, at] };
                let rise = self.heights[self.index(dry)] - self.heights[self.index(wet)];
                let share = self.depths[self.index(wet)] / rise;
                for beside in [at, next] {
                    nearest[self.index(beside)] = points.len() as u32;
                }
                // Against a dam the ground does not rise through the level.
                points.push(
                    self.place(wet).lerp(
                        self.place(dry),
                        if share > 0.0 && share <= 1.0 { share } else { 0.5 },
                    ),
                );
            }
        }
        let xs = Vec::from_iter((0..self.size.x).map(|it| self.place(IVec2::splat(it)).x));
        let zs = Vec::from_iter((0..self.size.y).map(|it| self.place(IVec2::splat(it)).y));
        spread_nearest(&mut nearest, &xs, &zs, &points);
        let distance = |(at, point): (IVec2, u32)| {
            let metres = points
                .get(point as usize)
                .map_or(self.extent.length(), |it| it.distance(self.place(at)));
            if is_wet(at) { metres } else { -metres }
        };
        window.samples().zip(nearest).map(distance).collect()
    }
}

impl WaterMaps {
    /// Of the drawn ground, with its lakes, its ocean and its rivers.
    pub fn new(moment: &Moment, size: IVec2, extent: Vec2) -> Self {
        let (window, count) = (Window::of_size(size), size.element_product());
        let mut maps = Self {
            size,
            extent,
            heights: Vec::new(),
            depths: Vec::new(),
            velocities: vec![Vec2::ZERO; count as usize],
        };
        let sound = |index: i32| {
            let place = maps.place(IVec2::new(index % size.x, index / size.x)).as_dvec2();
            let height = moment.world.ground_at(place);
            (height, moment.water_at(place).map_or(0.0, |(_, level)| level as f32 - height))
        };
        (maps.heights, maps.depths) = (0..count).into_par_iter().map(sound).unzip();

        let sample = |place: Vec2| (place / extent + 0.5) * (size - 1).as_vec2();
        for [from, to] in
            moment.world.rivers.iter().flat_map(|river| river.sections.array_windows())
        {
            let ([a, b], reach) = ([from, to].map(|it| it.centre.xz()), from.half_width());
            let min = sample(a.min(b) - reach).ceil().as_ivec2().max(window.min);
            let max = sample(a.max(b) + reach).as_ivec2().min(window.max);
            for at in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
                let (place, index) = (maps.place(at), maps.index(at));
                let share =
                    ((place - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0);
                let middle = from.centre.lerp(to.centre, share);
                let depth = middle.y - maps.heights[index];
                if place.distance(middle.xz()) <= reach && depth > 0.0 {
                    maps.depths[index] = maps.depths[index].max(depth);
                    maps.velocities[index] =
                        from.downstream() * from.metres_per_second * from.presence;
                }
            }
        }
        maps
    }
}
