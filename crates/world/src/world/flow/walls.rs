//! Flood walls and levees. To the water each is a crest with no thickness, built into the sub-grid.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec2};

use super::ground::Ground;
use super::obstacles::Triangle;
use super::subgrid::{Pieces, Structures, Subgrid};
use super::{Face, FlowGrid};
use crate::diagnostic::Result;
use crate::scene::{FlowKeys, WallStyle};
use crate::world::raster::field::bilinear;
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};
use crate::world::water::fill::{Dams, Fill, FloodFill, meet};
use crate::world::{World, terrain};

/// Metres between a wall's stations, unless the ground's samples are further apart.
const SPACING: f64 = 2.0;
const MOST_STATIONS: usize = 200_000;
/// A face whose sill is within these metres of a wall's crest has that wall for its weir.
const AT_CREST: f32 = 0.25;

/// A weir takes on no more crest than this times its own.
const MOST_STRETCH: f32 = 1.5;

/// One unbroken wall.
#[derive(Clone, Debug, PartialEq)]
pub struct FloodWall {
    pub style: WallStyle,
    /// At least two.
    pub stations: Vec<WallStation>,
    /// The faces at which it parts two cells.
    pub weirs: Vec<Weir>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallStation {
    pub place: DVec2,
    /// Elevations: of its top, and of the ground.
    pub crest: f32,
    pub foot: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weir {
    pub face: Face,
    /// Metres of crest for each metre of the face: less than 1 where the wall runs aslant.
    pub facing: f32,
    /// The wall crosses it after this one.
    pub station: usize,
}

impl FloodWall {
    /// A levee's sides run these metres for each that they fall.
    pub const SIDE_SLOPE: f32 = 2.0;

    /// Metres from its line to the edge of its top, as it is drawn.
    pub fn half_width(&self) -> f32 {
        let height = self.stations.iter().map(|it| it.crest - it.foot).fold(0.0, f32::max);
        match self.style {
            WallStyle::Concrete => 0.15 + 0.03 * height.min(15.0),
            WallStyle::Earth => (0.6 * height).clamp(0.6, 2.0),
        }
    }

    /// Boxes of x and z that together hold it.
    pub fn footprints(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let (top, is_earth) = (self.half_width(), self.style == WallStyle::Earth);
        let standing = self.stations.array_windows().filter(|[a, _]| a.crest > a.foot);
        standing.map(move |[a, b]| {
            let reach = top + f32::from(is_earth) * Self::SIDE_SLOPE * (a.crest - a.foot);
            [a.place.min(b.place).as_vec2() - reach, a.place.max(b.place).as_vec2() + reach]
        })
    }

    /// The point on it that is nearest a place, within a few stations of one.
    pub fn nearest(&self, place: DVec2, station: usize) -> DVec2 {
        let points = self.around(station).map(|[a, b]| {
            a.lerp(b, ((place - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
        });
        points.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
    }

    fn around(&self, station: usize) -> impl Iterator<Item = [DVec2; 2]> {
        let near = &self.stations[station.saturating_sub(8)..self.stations.len().min(station + 10)];
        near.array_windows().map(|[a, b]| [a.place, b.place])
    }

    /// As an obstacle.
    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.stations.array_windows().map(|ends: &[WallStation; 2]| {
            let [a, b] = ends.map(|it| DVec3::new(it.place.x, it.crest.into(), it.place.y));
            [a, b, a - DVec3::Y]
        })
    }

    /// Gives each piece that it parts from its own sample the first water of one on the piece's side.
    pub(super) fn part_levels(&self, ground: &Ground, pieces: &Pieces, onto: &mut Structures) {
        let samples = &ground.grid;
        for (station, [a, b]) in self.stations.array_windows().enumerate() {
            let [least, greatest] = [
                a.place.min(b.place) - samples.cell_size,
                a.place.max(b.place) + samples.cell_size,
            ];
            let mut near = samples.between(least, greatest).samples();
            if near.all(|sample| ground.column(sample).1.is_nan()) {
                continue;
            }
            for at in (Window { min: pieces.at(least), max: pieces.at(greatest) }).samples() {
                let (place, own) = (pieces.middle(at), pieces.sample(at));
                if !meet([a.place, b.place], [place, samples.middle(own)]) {
                    continue;
                }
                let around = Window { min: own, max: own }.padded(1).within(samples.window());
                let in_sight = around.samples().filter(|&sample| {
                    !self.around(station).any(|wall| meet(wall, [place, samples.middle(sample)]))
                });
                let away = |sample: &IVec2| samples.middle(*sample).distance(place);
                let nearest = in_sight.min_by(|a, b| away(a).total_cmp(&away(b)));
                onto.cells.insert(pieces.cell(at));
                onto.levels.insert(at, nearest.map_or(f32::NAN, |it| ground.column(it).1));
            }
        }
    }

    pub(super) fn find_weirs(&mut self, grid: &FlowGrid, subgrid: &Subgrid) {
        let mut weirs = BTreeMap::new();
        for (station, [a, b]) in self.stations.array_windows().enumerate() {
            let crests = a.crest.min(b.crest) - AT_CREST..a.crest.max(b.crest) + AT_CREST;
            let (ends, reach) = ([a.place, b.place], 1.5 * grid.cell_size);
            let near = grid.between(a.place.min(b.place) - reach, a.place.max(b.place) + reach);
            for face in near.samples().flat_map(|cell| [0, 1].map(|axis| Face { cell, axis })) {
                let nodes = face.cells().map(|it| subgrid.low_point(it).unwrap_or(grid.middle(it)));
                if crests.contains(&subgrid.section(face).sill) && meet(ends, nodes) {
                    let facing = (b.place - a.place).normalize()[1 - face.axis].abs() as f32;
                    weirs.insert((face.cell.to_array(), face.axis), Weir { face, facing, station });
                }
            }
        }
        self.weirs = weirs.into_values().collect();
        self.share_length(grid, subgrid);
    }

    /// Shares each stretch of crest among the weirs near it, so that together they have its true length.
    fn share_length(&mut self, grid: &FlowGrid, subgrid: &Subgrid) {
        let indices = HashMap::from_iter(self.weirs.iter().map(|it| it.face).zip(0..));
        let (mut lengths, reach) = (vec![0.0; self.weirs.len()], 2.0 * grid.cell_size);
        let standing =
            self.stations.array_windows().filter(|[a, b]| a.crest + b.crest > a.foot + b.foot);
        for [a, b] in standing {
            let length = a.place.distance(b.place);
            let parts = (length / grid.cell_size.min_element()).ceil();
            for share in (0..parts as u32).map(|part| (f64::from(part) + 0.5) / parts) {
                let place = a.place.lerp(b.place, share);
                let crest = a.crest + (b.crest - a.crest) * share as f32;
                let near = grid.between(place - reach, place + reach).samples();
                let near = near.flat_map(|cell| [0, 1].map(|axis| Face { cell, axis }));
                let weights = Vec::from_iter(near.filter_map(|face| {
                    let index: usize = *indices.get(&face)?;
                    let [before, after] = face.cells().map(|cell| grid.middle(cell));
                    let nearness = 1.0 - ((before.midpoint(after) - place) / reach).length();
                    let is_level = (subgrid.section(face).sill - crest).abs() < AT_CREST;
                    let weight = nearness * f64::from(self.weirs[index].facing);
                    (is_level && weight > 0.0).then_some((index, weight))
                }));
                let sum: f64 = weights.iter().map(|it| it.1).sum();
                weights.iter().for_each(|&(index, it)| lengths[index] += length / parts * it / sum);
            }
        }
        for (weir, length) in self.weirs.iter_mut().zip(lengths).filter(|it| it.1 > 0.0) {
            let open = subgrid.section(weir.face).terraces.wet_share(AT_CREST.into());
            let facing = (length / (open * grid.cell_size[1 - weir.face.axis])) as f32;
            weir.facing = facing.min(MOST_STRETCH * weir.facing);
        }
    }
}

/// Takes from still water at a level all in a window that walls keep from the sample `seed`, or else
/// from its deepest.
pub(super) fn hold_back(
    wet: Mask,
    (level, seed): (f64, Option<IVec2>),
    walls: &[FloodWall],
    (heights, window): (&Grid, Window),
) -> Mask {
    let segments = walls.iter().flat_map(|wall| wall.stations.array_windows());
    let holding = segments.filter(|[a, b]| f64::from(a.crest.min(b.crest)) >= level);
    let holding = Vec::from_iter(holding.map(|[a, b]| [a.place, b.place]));
    if holding.is_empty() {
        return wet;
    }
    let deepest = || {
        let known = window.samples().filter(|&at| wet.has(at) && !heights.height(at).is_nan());
        known.min_by(|&a, &b| heights.height(a).total_cmp(&heights.height(b)))
    };
    let seed = seed.filter(|&at| wet.has(at)).or_else(deepest);
    let [joined, reached] = [Dams::default(), Dams::new(heights, &holding)]
        .map(|dams| Fill::new(window, &dams, |at| wet.has(at)).flood(seed).wet);
    Mask::from_fn(heights.window(), |at| wet.has(at) && (reached.has(at) || !joined.has(at)))
}

impl World {
    pub(in crate::world) fn has_sea_wall(&self) -> bool {
        let keys = &self.scene.keys;
        keys.ocean.is_some() && keys.flow.as_ref().is_some_and(|flow| !flow.wall.is_empty())
    }

    /// The ocean on the drawn ground, without the land that walls keep it from.
    pub(in crate::world) fn walled(
        &self,
        sea: FloodFill,
        level: f64,
        drawn: &terrain::Ground,
    ) -> FloodFill {
        let keys = self.scene.keys.flow.as_ref().filter(|_| self.has_sea_wall());
        let Some((keys, survey)) = keys.zip(self.survey.as_deref()) else { return sea };
        let ground = Ground::new(survey, &FlowGrid::over(survey, survey.cell_size), false);
        // The flow reads them again, and reports what is wrong with them.
        let walls = self.clone().walls(keys, &ground).unwrap_or_default();
        let wet = hold_back(sea.wet, (level, None), &walls, (&drawn.grid(), drawn.layout.core()));
        FloodFill { wet, ..sea }
    }

    /// Their `weirs` are still to be found.
    pub(super) fn walls(&mut self, keys: &FlowKeys, ground: &Ground) -> Result<Vec<FloodWall>> {
        let (grid, mut walls, mut count) = (&ground.grid, Vec::new(), 0);
        let spacing = grid.cell_size.min_element().max(SPACING);
        for (index, wall) in keys.wall.iter().enumerate() {
            let (key, first) = (format!("flow.wall.{index}"), walls.len());
            for line in self.lines(&format!("{key}.line"), &wall.line)? {
                let places = stations_along(grid, &line, spacing);
                count += places.len();
                if count > MOST_STATIONS {
                    let most = MOST_STATIONS as f64 * spacing / 1e3;
                    let message = format!(
                        "the walls pass the limit of {most:.0} km or {MOST_STATIONS} points; \
                         leave some out, or simplify their lines"
                    );
                    return Err(self.scene.error_at(&key, message));
                }
                let stations = Vec::from_iter(places.into_iter().map(|place| {
                    let foot = height_at(ground, place?);
                    let crest = wall.crest.unwrap_or(f64::from(foot) + wall.height.unwrap_or(0.0));
                    let station = WallStation { place: place?, crest: crest as f32, foot };
                    crest.is_finite().then_some(station)
                }));
                walls.extend(stations.split(Option::is_none).filter(|it| it.len() > 1).map(
                    |run| {
                        let stations = run.iter().flatten().copied().collect();
                        FloodWall { style: wall.style, stations, weirs: Vec::new() }
                    },
                ));
            }
            let mut stations = walls[first..].iter().flat_map(|wall| &wall.stations);
            let Some(lowest) = stations.clone().map(|it| it.foot).reduce(f32::min) else {
                let message = "the wall is outside the terrain, or has no length; move it";
                return Err(self.scene.error_at(&format!("{key}.line"), message));
            };
            if stations.all(|it| it.crest <= it.foot) {
                self.notices.push(format!(
                    "{key} is under the ground, which is at least {lowest:.2} m there, and holds \
                     nothing; `crest` is an elevation, so raise it or give a `height`"
                ));
            }
        }
        Ok(walls)
    }
}

/// Between the samples, or beside a gap that of the nearest. NaN if there is none near.
fn height_at(ground: &Ground, place: DVec2) -> f32 {
    let grid = &ground.grid;
    let sample = ((place - grid.corner) / grid.cell_size - 0.5).as_vec2();
    let smooth = (grid.size.min_element() > 1)
        .then(|| bilinear(&ground.heights, grid.size.as_ivec2(), sample))
        .filter(|it| !it.is_nan());
    smooth.unwrap_or_else(|| {
        let reach = 2.5 * grid.cell_size;
        let near = grid.between(place - reach, place + reach).samples();
        let known = near.filter(|&at| !ground.column(at).0.is_nan());
        let away = |at: &IVec2| grid.middle(*at).distance(place);
        known.min_by(|a, b| away(a).total_cmp(&away(b))).map_or(f32::NAN, |it| ground.column(it).0)
    })
}

/// With none where the line leaves the grid. An end within a sample of the edge runs on to it.
fn stations_along(grid: &FlowGrid, line: &[DVec2], spacing: f64) -> Vec<Option<DVec2>> {
    let mut line = line.to_vec();
    line.dedup_by(|a, b| a.distance(*b) < 1e-3);
    for _ in 0..2 {
        if let [.., before, end] = line[..] {
            let onward = (end - before).normalize() * grid.cell_size.max_element() * 1.5;
            let inside = grid.clipped([end, end + onward], 0.0);
            let edge = inside.map(|[_, last]| last).filter(|&last| last != end + onward);
            line.extend(edge.filter(|last| last.distance(end) > 1e-3));
        }
        line.reverse();
    }
    let mut places = Vec::new();
    for [a, b] in line.array_windows().filter_map(|&ends| grid.clipped(ends, 0.01)) {
        if places.last().copied().flatten().is_none_or(|last: DVec2| last.distance(a) > 1e-6) {
            places.extend([None, Some(a)]);
        }
        let count = (a.distance(b) / spacing).ceil() as u32;
        places.extend((1..=count).map(|step| Some(a.lerp(b, f64::from(step) / f64::from(count)))));
        if places.len() > MOST_STATIONS {
            break;
        }
    }
    places
}
