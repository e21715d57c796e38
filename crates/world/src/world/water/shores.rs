//! How each place on the ground stands to the nearest water. The shoreline is found between
//! samples, where the ground crosses the level, so that distances to it have no stair steps.

use glam::{DVec2, IVec2, UVec2, Vec2};
use half::f16;
use rayon::prelude::*;

use super::fill::{Dams, Fill, FloodFill, meet};
use crate::world::Body;
use crate::world::raster::distance::{NO_POINT, spread_nearest};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::terrain::Ground;

const MAX_SIDE: u32 = 2048;
/// Nearly the most that a half float holds.
const FAR: f32 = 60_000.0;
/// In place of an index into the waters.
const DRY: u16 = u16::MAX;

/// How each place on the ground stands to the nearest water. Texel (i, j) describes the ground's
/// sample (i, j) * `stride`.
#[derive(Clone)]
pub struct Shores {
    /// At most 2048 a side.
    pub size: UVec2,
    pub stride: u32,
    /// Row by row: the nearest water's level less the ground's elevation; metres to its shore,
    /// positive in the water; its `Body::number`, or a river's from `FIRST_RIVER` on; and 1 where
    /// the ocean may be drawn, but 0 on land below sea level that it does not reach. All finite.
    pub texels: Vec<[f16; 4]>,
}

/// A lake or the ocean, on the drawn ground.
#[derive(Clone, Copy)]
pub(in crate::world) struct Water<'a> {
    pub body: Body,
    pub level: f64,
    pub flood: &'a FloodFill,
    /// Its dams' segments.
    pub walls: &'a [[DVec2; 2]],
}

/// The sea fills from the terrain's edge, and all the low ground of the margin.
pub(in crate::world) fn flood_sea(ground: &Ground, level: f32) -> FloodFill {
    let grid = ground.grid();
    let rings = (0..=ground.layout.margin as i32).map(|ring| ground.layout.core().padded(ring));
    Fill::new(grid.window(), &Dams::default(), |at| grid.height(at) <= level)
        .flood(rings.flat_map(Window::border))
}

/// A short, straight piece of shoreline.
struct Piece {
    /// From its middle to one end.
    half: Vec2,
    water: u16,
}

/// The ground at the texels, and which water stands on each.
struct Map<'a> {
    grid: Grid<'a>,
    window: Window,
    stride: i32,
    waters: &'a [Water<'a>],
    cover: Vec<u16>,
    xs: Vec<f32>,
    zs: Vec<f32>,
}

impl Shores {
    /// With no water anywhere.
    pub(in crate::world) fn dry(ground: &Ground) -> Self {
        let cells = ground.layout.size - 1;
        let stride = cells.max_element().div_ceil(MAX_SIDE - 1);
        let size = cells.map(|cells| cells.div_ceil(stride)) + 1;
        let texel = [-FAR, -FAR, 0.0, 1.0].map(f16::from_f32);
        Self { size, stride, texels: vec![texel; size.element_product() as usize] }
    }

    /// `waters` holds at least one.
    pub(in crate::world) fn new(ground: &Ground, waters: &[Water]) -> Self {
        let Self { size, stride, mut texels } = Self::dry(ground);
        let map = Map::new(ground, waters, size.as_ivec2(), stride as i32);
        let (mut nearest, middles, pieces) = map.shoreline();
        spread_nearest(&mut nearest, &map.xs, &map.zs, &middles);

        let sea = waters.iter().find(|water| water.body == Body::Ocean);
        texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(row, texels)| {
            for (column, texel) in texels.iter_mut().enumerate() {
                let at = IVec2::new(column as i32, row as i32);
                let point = nearest[map.index(at)] as usize;
                let piece = pieces.get(point);
                let distance =
                    piece.map_or(FAR, |piece| piece.distance(map.place(at) - middles[point]));
                let (water, distance) = match map.cover[map.index(at)] {
                    DRY => (piece.map_or(0, |piece| piece.water), -distance),
                    water => (water, distance),
                };
                let water = waters[usize::from(water)];
                *texel = [
                    f16::from_f32((water.level as f32 - map.height(at)).clamp(-FAR, FAR)),
                    f16::from_f32(distance.clamp(-FAR, FAR)),
                    f16::from_f32(water.body.number() as f32),
                    if sea.is_none_or(|sea| map.admits(sea, at)) { f16::ONE } else { f16::ZERO },
                ];
            }
        });
        Self { size, stride, texels }
    }
}

impl Piece {
    fn distance(&self, from_middle: Vec2) -> f32 {
        let along = from_middle.dot(self.half) / self.half.length_squared().max(f32::MIN_POSITIVE);
        from_middle.distance(self.half * along.clamp(-1.0, 1.0))
    }
}

impl<'a> Map<'a> {
    fn new(ground: &'a Ground, waters: &'a [Water<'a>], size: IVec2, stride: i32) -> Self {
        let grid = ground.grid();
        let axis = |places: &[f64], count: i32| {
            let last = places.len() - 1;
            (0..count).map(|index| places[last.min((index * stride) as usize)] as f32).collect()
        };
        let (xs, zs) = (axis(&grid.xs, size.x), axis(&grid.zs, size.y));
        let cover = vec![DRY; size.element_product() as usize];
        let mut map = Self { grid, window: Window::of_size(size), stride, waters, cover, xs, zs };
        for (index, water) in waters.iter().enumerate() {
            let Window { min, max } = water.flood.bounds;
            let near = Window { min: min / stride, max: max / stride + 1 }.within(map.window);
            near.samples().for_each(|at| {
                let texel = map.index(at);
                let other = waters.get(usize::from(map.cover[texel]));
                if water.flood.wet.has(map.sample(at))
                    && other.is_none_or(|other| other.level < water.level)
                {
                    map.cover[texel] = index as u16;
                }
            });
        }
        map
    }

    #[inline]
    fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.xs.len() + at.x as usize
    }

    #[inline]
    fn sample(&self, at: IVec2) -> IVec2 {
        (at * self.stride).min(self.grid.window().max)
    }

    #[inline]
    fn height(&self, at: IVec2) -> f32 {
        self.grid.height(self.sample(at))
    }

    #[inline]
    fn place(&self, at: IVec2) -> Vec2 {
        Vec2::new(self.xs[at.x as usize], self.zs[at.y as usize])
    }

    /// A piece between each wet texel and each dry one beside it: which is at each texel, their
    /// middles, and the pieces.
    fn shoreline(&self) -> (Vec<u32>, Vec<Vec2>, Vec<Piece>) {
        let mut nearest = vec![NO_POINT; self.cover.len()];
        let (mut middles, mut pieces) = (Vec::<Vec2>::new(), Vec::new());
        for step in [IVec2::X, IVec2::Y] {
            Window { min: IVec2::ZERO, max: self.window.max - step }.samples().for_each(|at| {
                let (wet, dry) = match [at, at + step].map(|at| self.cover[self.index(at)] == DRY) {
                    [false, true] => (at, at + step),
                    [true, false] => (at + step, at),
                    _ => return,
                };
                let (middle, piece) = self.piece(wet, dry);
                for end in [wet, dry] {
                    let (known, place) = (&mut nearest[self.index(end)], self.place(end));
                    let other = middles.get(*known as usize);
                    if other.is_none_or(|other| other.distance(place) > middle.distance(place)) {
                        *known = middles.len() as u32;
                    }
                }
                middles.push(middle);
                pieces.push(piece);
            });
        }
        (nearest, middles, pieces)
    }

    fn piece(&self, wet: IVec2, dry: IVec2) -> (Vec2, Piece) {
        let water = self.cover[self.index(wet)];
        let level = self.waters[usize::from(water)].level as f32;
        let (depth, rise) = (level - self.height(wet), self.height(dry) - self.height(wet));
        // At a dam the ground does not cross the level.
        let is_natural = rise > depth && depth >= 0.0;
        let across = self.place(dry) - self.place(wet);
        let step = [wet, dry].map(|at| self.place(at).as_dvec2());
        let mut walls = self.waters[usize::from(water)].walls.iter();
        if !is_natural && let Some(&[a, b]) = walls.find(|&&wall| meet(wall, step)) {
            let along = (b - a).as_vec2().normalize_or_zero();
            let share = along.perp_dot((a - step[0]).as_vec2()) / along.perp_dot(across);
            let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 };
            return (
                self.place(wet) + across * share,
                Piece { half: along * across.length() / 2.0, water },
            );
        }
        let share = if is_natural { depth / rise } else { 0.5 };
        let [a, b] = [1, -1]
            .map(|side| (wet + (dry - wet).perp() * side).clamp(IVec2::ZERO, self.window.max));
        let along = self.place(a) - self.place(b);
        let tilt = if is_natural { (self.height(a) - self.height(b)) / rise } else { 0.0 };
        let half = (along - across * tilt.clamp(-8.0, 8.0)) / (2.0 * tilt.abs().clamp(2.0, 8.0));
        (self.place(wet) + across * share, Piece { half, water })
    }

    /// Whether the sea may be drawn at a texel: not on low ground that it does not reach, nor on
    /// the banks of that ground.
    fn admits(&self, sea: &Water, at: IVec2) -> bool {
        let is_sea = |at: IVec2| sea.flood.wet.has(self.sample(at));
        let is_low = |at: IVec2| self.height(at) <= sea.level as f32;
        if is_low(at) {
            return is_sea(at);
        }
        let beside = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .map(|side| (at + side).clamp(IVec2::ZERO, self.window.max));
        !beside.iter().any(|&at| is_low(at)) || beside.iter().any(|&at| is_sea(at))
    }
}
