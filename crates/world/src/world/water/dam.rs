//! The structures that stand on a lake's dam lines: where each runs, how high, and which way it faces.

use glam::Vec2;

use super::Lake;
use crate::import::Heightmap;
use crate::scene::{self, DamStyle};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Window;
use crate::world::terrain::Ground;

/// The most places at which a line is searched for ground below the crest.
const MOST_PROBES: f32 = 20_000.0;
/// The most blocks in one structure.
const MOST_BLOCKS: f32 = 150.0;
/// Without a `crest`, the top stands over the lake by this share of its depth, within these metres.
const FREEBOARD: (f32, [f32; 2]) = (0.05, [0.3, 4.0]);

/// One unbroken dam, from bank to bank.
#[derive(Clone, Debug, PartialEq)]
pub struct DamWall {
    pub lake: usize,
    pub is_earth: bool,
    /// Elevations: of its top, the lake behind it, and the lowest ground on its line.
    pub crest: f32,
    pub level: f32,
    pub floor: f32,
    /// Metres across its top.
    pub width: f32,
    /// Metres from one station to the next.
    pub spacing: f32,
    /// `STATIONS_A_BLOCK` for each block, and one more. Downstream is to their right.
    pub stations: Vec<Station>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// x and z of the middle of the top.
    pub place: Vec2,
    /// Of unit length.
    pub downstream: Vec2,
    /// The elevation of the ground there.
    pub foot: f32,
}

/// Points, with the metres along the line to each.
struct Line(Vec<(f32, Vec2)>);

impl Line {
    fn all(lake: &Lake) -> impl Iterator<Item = Self> {
        lake.dams.iter().filter_map(|line| {
            let mut points = vec![(0.0, line.first()?.as_vec2())];
            for next in line {
                let (along, last) = points[points.len() - 1];
                let farther = along + last.distance(next.as_vec2());
                points.extend((farther > along).then_some((farther, next.as_vec2())));
            }
            (points.len() > 1).then_some(Self(points))
        })
    }

    fn length(&self) -> f32 {
        self.0[self.0.len() - 1].0
    }

    /// Past its ends it runs straight on.
    fn at(&self, along: f32) -> Vec2 {
        let next = self.0.partition_point(|point| point.0 < along).clamp(1, self.0.len() - 1);
        let [(from, a), (to, b)] = [self.0[next - 1], self.0[next]];
        a.lerp(b, (along - from) / (to - from))
    }

    /// To its right, averaged over `reach` each way.
    fn right(&self, along: f32, reach: f32) -> Vec2 {
        (self.at(along + reach) - self.at(along - reach)).normalize_or(Vec2::X).perp()
    }
}

impl DamWall {
    /// A block is what is cast in one piece, between two joints.
    pub const STATIONS_A_BLOCK: usize = 4;

    /// One for each stretch of the lake's dam lines that holds its water back, or may hold a
    /// flood. `flooded` is the survey, if the scene has a flow.
    pub(in crate::world) fn of_lake(
        index: usize,
        lake: &Lake,
        keys: &scene::Lake,
        (ground, flooded): (&Ground, Option<&Heightmap>),
    ) -> Vec<Self> {
        let (level, (share, [least, most])) = (lake.level as f32, FREEBOARD);
        let freeboard = (share * lake.max_depth as f32).clamp(least, most);
        let crest = keys.crest.map_or(level + freeboard, |crest| crest as f32);
        let plan = Self {
            lake: index,
            is_earth: keys.dam_style == DamStyle::Earth,
            crest,
            level,
            floor: crest,
            width: 0.0,
            spacing: 0.0,
            stations: Vec::new(),
        };
        let lines = Line::all(lake).filter(|_| keys.dam_style != DamStyle::None);
        let walls = lines.flat_map(|line| {
            let holding = plan.along(&line, lake, ground, None);
            let Some(survey) = flooded.filter(|_| holding.is_empty()) else { return holding };
            let seed = Grid::of_survey(survey).place(lake.seed).as_vec2();
            // A dam that the lake does not reach will still hold a flood, up to the lower of its ends.
            let [first, last] = [0.0, line.length()].map(|along| ground.height_at(line.at(along)));
            let crest = keys.crest.map_or(first.min(last).max(crest), |_| crest);
            Self { crest, level: crest, ..plan.clone() }.along(&line, lake, ground, Some(seed))
        });
        walls.collect()
    }

    /// With a place `upstream`, also where the lake does not reach it.
    fn along(
        &self,
        line: &Line,
        lake: &Lake,
        ground: &Ground,
        upstream: Option<Vec2>,
    ) -> Vec<Self> {
        let cell = ground.layout.cell_size.max_element();
        // It carries on a little past the line's ends, to key into the banks.
        let overrun = 2.0 * cell + 3.0 * (self.crest - self.level).max(0.0);
        let step = (cell / 2.0).max((line.length() + 2.0 * overrun) / MOST_PROBES);
        let count = ((line.length() + 2.0 * overrun) / step) as u32;
        let probes = Vec::from_iter((0..=count).map(|index| index as f32 * step - overrun));
        let edge = -ground.layout.place(Vec2::ZERO);
        let is_low = |along: &f32| {
            let place = line.at(*along);
            place.abs().cmple(edge).all() && ground.height_at(place) < self.crest
        };
        let is_wet = |place: Vec2| {
            let at = ground.layout.sample(place).round().as_ivec2();
            lake.drawn_flood.as_ref().is_some_and(|it| it.wet.has_any(Window { min: at, max: at }))
        };
        let runs = probes.chunk_by(|a, b| is_low(a) == is_low(b)).filter(|run| is_low(&run[0]));
        let walls = runs.filter_map(|run| {
            let [left, right] = [-cell, cell].map(|side| {
                let beside =
                    run.iter().map(|&along| line.at(along) + line.right(along, cell) * side);
                beside.filter(|&place| is_wet(place)).count()
            });
            let mut ends = [run[0] - step, run[run.len() - 1] + step];
            let halfway = run[run.len() / 2];
            let is_right =
                |place: Vec2| line.right(halfway, cell).dot(place - line.at(halfway)) > 0.0;
            if right > left || (left == right && upstream.is_some_and(is_right)) {
                ends.reverse();
            }
            let floor = run.iter().map(|&along| ground.height_at(line.at(along)));
            let floor = floor.fold(self.crest, f32::min);
            (left + right > 0 || upstream.is_some()).then(|| self.built(line, ends, floor, ground))
        });
        walls.collect()
    }

    fn built(&self, line: &Line, [first, last]: [f32; 2], floor: f32, ground: &Ground) -> Self {
        let height = self.crest - floor;
        let width = (1.2 * height.sqrt()).clamp(0.6, 14.0);
        let wall = Self { floor, width, ..self.clone() };
        let forward = (last - first).signum();
        let downstream = |along: f32| line.right(along, 2.0 * width + 0.5 * height) * forward;
        // Where the valley opens out, its slopes are still in the open when its top has met the bank.
        let is_exposed = |along: &f32| {
            let ground_at = |by: f32| ground.height_at(line.at(*along) + downstream(*along) * by);
            let mut elevations = (1..8_u8).map(|step| floor + height * f32::from(step) / 8.0);
            ground_at(0.0) >= self.crest
                && elevations.any(|it| wall.faces_at(it).iter().any(|&by| ground_at(by) < it))
        };
        let [first, last] = [(first, -forward), (last, forward)].map(|(end, outward)| {
            let beyond = (0..24_u8).map(|step| end + outward * height * f32::from(step) / 8.0);
            beyond.take_while(is_exposed).last().map_or(end, |it| it + outward * height / 8.0)
        });
        let blocks = ((last - first).abs() / (1.7 * width)).ceil().clamp(1.0, MOST_BLOCKS);
        let count = blocks as usize * Self::STATIONS_A_BLOCK;
        let step = (last - first) / count as f32;
        let stations = (0..=count).map(|index| {
            let along = first + step * index as f32;
            // Corners are rounded only so far that the water's edge stays inside the wall.
            let near = [-2.0, -1.0, 1.0, 2.0].map(|widths| line.at(along + widths * width));
            let rounding = near.iter().sum::<Vec2>() / 4.0 - line.at(along);
            let place = line.at(along) + rounding.clamp_length_max(0.35 * width);
            Station { place, downstream: downstream(along), foot: ground.height_at(place) }
        });
        Self { spacing: step.abs(), stations: stations.collect(), ..wall }
    }

    pub fn height(&self) -> f32 {
        self.crest - self.floor
    }

    /// Metres downstream of its line at which its two faces stand, at an elevation.
    pub fn faces_at(&self, elevation: f32) -> [f32; 2] {
        let (depth, half) = ((self.crest - elevation).max(0.0), self.width / 2.0);
        if self.is_earth {
            return [-half - 2.5 * depth, half + 2.0 * depth];
        }
        // A gravity section: sheer at the top, and curving out to a slope of 0.8.
        let neck = 0.3 * self.height();
        [-half - 0.03 * depth, half + 0.8 * (depth.hypot(neck) - neck)]
    }

    /// Boxes of x and z that together hold it.
    pub fn footprints(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.stations.array_windows().flat_map(|[a, b]| {
            let [heel, toe] = self.faces_at(a.foot.min(b.foot) - 0.1 * self.height());
            let count = ((toe - heel) / self.width).ceil();
            (0..count as u32).map(move |index| {
                let offsets = [index, index + 1].map(|it| heel + (toe - heel) * it as f32 / count);
                let corners = [a, b].map(|it| offsets.map(|by| it.place + it.downstream * by));
                let corners = corners.into_iter().flatten();
                [corners.clone().fold(Vec2::MAX, Vec2::min), corners.fold(Vec2::MIN, Vec2::max)]
            })
        })
    }
}
