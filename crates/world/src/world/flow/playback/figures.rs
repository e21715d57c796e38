//! The model's own figures: the water at a place, its volume, and the area that it has flooded.

use glam::{DVec2, IVec2, Vec2};

use super::water::{Water, between_nodes};
use super::{Playback, polygon};
use crate::diagnostic::{Result, as_written};
use crate::world::{CellWater, FloodFigures, Gauge};

/// A place in a model's mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelPlace {
    cell: usize,
    /// Of each of its corners, if the values are at the nodes.
    shares: Vec<f32>,
    /// On the model's datum: its bed, or the terrain where the model leaves the ground to that.
    ground: f32,
}

/// The level, the depth and the velocity at a place whose cell is wet. Its ground may be above the water.
type Reading = (f32, f32, Vec2);

impl Playback {
    pub(in crate::world) fn gauge(&self, name: &str, place: DVec2) -> Gauge {
        let cell =
            self.grid.cell_at(place.clamp(self.grid.corner, -self.grid.corner)).unwrap_or_default();
        let in_model = self.place(place);
        let ground = in_model.as_ref().map_or(self.ground_near(place.as_vec2()), |it| it.ground);
        Gauge { name: name.to_owned(), cell, ground: as_written(ground), above_bed: 0.0, in_model }
    }

    /// None outside the mesh.
    fn place(&self, place: DVec2) -> Option<ModelPlace> {
        let (mesh, cells) = (&self.results.mesh, &self.cells);
        let mut outline = Vec::new();
        let at = ((place - self.grid.corner) / self.grid.cell_size).as_ivec2();
        let around =
            (0..9).filter_map(|it| self.grid.index(at + IVec2::new(it % 3 - 1, it / 3 - 1)));
        // A cell that is smaller than a sample may have none.
        let is_near = |&cell: &usize| {
            cells.centres[cell].distance_squared(place.as_vec2()) < 100.0 * cells.areas[cell]
        };
        let candidates =
            around.map(|it| cells.owners[it] as usize).filter(|&it| it < mesh.cell_count());
        let cell = candidates.chain((0..mesh.cell_count()).filter(is_near)).find(|&cell| {
            cells.placement.outline(mesh, cell, &mut outline);
            polygon::contains(&outline, place)
        })?;
        let header = &self.results.header;
        let shares =
            Vec::from_iter(polygon::weights(&outline, place).filter(|_| header.is_at_nodes));
        let at_nodes = shares
            .iter()
            .zip(mesh.nodes_of(cell))
            .map(|(share, &it)| share * self.results.beds[it as usize]);
        let bed = if header.is_at_nodes { at_nodes.sum() } else { cells.beds[cell] };
        let is_on_terrain = bed.is_nan() || (header.is_subgrid && self.has_terrain);
        let ground =
            if is_on_terrain { self.fit.in_model(self.ground_near(place.as_vec2())) } else { bed };
        Some(ModelPlace { cell, shares, ground })
    }

    fn reading(&self, place: &ModelPlace, water: &Water) -> Option<Reading> {
        let ModelPlace { cell, ground, .. } = *place;
        let velocity = water.velocities.get(cell).copied().unwrap_or_default();
        let (mut level, mut depth, mut velocity) =
            (water.levels[cell], water.depths[cell], velocity);
        if depth < CellWater::LEAST_DEPTH_M {
            return None;
        }
        let nodes = self.results.mesh.nodes_of(cell);
        if !place.shares.is_empty() {
            let between = between_nodes(&water.frame, cell, nodes, place.shares.iter().copied());
            (level, depth) =
                (if between.0.is_nan() { ground + between.1 } else { between.0 }, between.1);
            velocity = self.cells.axes * between.2;
            let is_at_shore = nodes.iter().any(|&it| water.frame.depths[it as usize] == 0.0);
            if is_at_shore || depth.is_nan() {
                depth = depth.min(level - ground);
            }
        } else if (self.results.header.is_subgrid && self.has_terrain)
            || water.leaves_depth_to_terrain.get(cell) == Some(&true)
        {
            depth = level - ground;
        }
        Some((level, depth, velocity))
    }

    /// What a gauge reads, a share of the way from one stored time to another. With no velocity in the
    /// model, its speed is NaN.
    pub(super) fn read_gauge(&self, gauge: &Gauge, waters: [&Water; 2], share: f32) -> CellWater {
        let readings = waters.map(|it| self.reading(gauge.in_model.as_ref()?, it));
        let drained =
            |(level, depth, velocity): Reading| (level - depth.max(0.0), depth.min(0.0), velocity);
        let (start, end) = match readings {
            [Some(start), Some(end)] => (start, end),
            [Some(start), None] => (start, drained(start)),
            [None, Some(end)] => (drained(end), end),
            [None, None] => Default::default(),
        };
        let blend = |start: f32, end: f32| start * (1.0 - share) + end * share;
        let (depth, unknown) =
            (blend(start.1, end.1).max(0.0), if self.has_velocity() { 0.0 } else { f32::NAN });
        match depth >= CellWater::LEAST_DEPTH_M {
            true => CellWater {
                level: blend(start.0, end.0),
                depth,
                speed: start.2.lerp(end.2, share).length() + unknown,
            },
            false => CellWater { level: gauge.ground as f32, depth: 0.0, speed: unknown },
        }
    }

    fn counted_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.areas.len()).filter(|&cell| self.cells.counts(cell, &self.grid))
    }

    /// Cubic metres.
    pub(super) fn volume(&self, water: &Water) -> f64 {
        let volume = |cell: usize| {
            let area = self.cells.areas[cell];
            let by_curve = || Some(self.results.curves.at(cell, water.levels[cell], area)?[0]);
            water
                .frame
                .volumes
                .get(cell)
                .copied()
                .or_else(by_curve)
                .unwrap_or(area * water.depths[cell])
        };
        self.counted_cells()
            .filter(|&cell| water.depths[cell] > 0.0)
            .fold(0.0, |sum, it| sum + f64::from(volume(it)))
    }

    /// Square metres that are deeper than `wet_depth` and were not at time 0, given each cell's
    /// level, its depth, and its wet area if the model gives that.
    pub(super) fn flooded_area(
        &self,
        wet_depth: f32,
        now: impl Fn(usize) -> (f32, f32, Option<f32>),
    ) -> f64 {
        let deep_area = |cell: usize, (level, depth, wet_area): (f32, f32, Option<f32>)| {
            let area = self.cells.areas[cell];
            let by_curve = || Some(self.results.curves.at(cell, level - wet_depth, area)?[1]);
            if depth > wet_depth { wet_area.or_else(by_curve).unwrap_or(area) } else { 0.0 }
        };
        let first = &self.first.0;
        let newly = |cell: usize| {
            let at_first =
                (first.levels[cell], first.depths[cell], first.frame.wet_areas.get(cell).copied());
            let before = if self.has_before() { deep_area(cell, at_first) } else { 0.0 };
            f64::from((deep_area(cell, now(cell)) - before).max(0.0))
        };
        self.counted_cells().map(newly).sum()
    }

    /// At a simulated time.
    pub(in crate::world) fn figures(
        &self,
        time: f64,
        gauges: &[Gauge],
        wet_depth: f64,
    ) -> Result<FloodFigures> {
        let (index, share) = self.locate(time);
        let [start, end] = self.ends(index);
        let water = |index| self.water(index);
        let (start, end) = (
            water(if share == 1.0 { end } else { start })?,
            water(if share == 0.0 { start } else { end })?,
        );
        let blend = |start: f32, end: f32| start * (1.0 - share) + end * share;
        let volume =
            self.volume(&start) * f64::from(1.0 - share) + self.volume(&end) * f64::from(share);
        let flooded_area = self.flooded_area(wet_depth as f32, |cell| {
            let depth = blend(start.depths[cell], end.depths[cell]);
            let [first, last] = [&start, &end].map(|it| it.levels[cell] - it.depths[cell]);
            let wet_areas = start.frame.wet_areas.get(cell).zip(end.frame.wet_areas.get(cell));
            (first.min(last) + depth, depth, wet_areas.map(|(&first, &last)| blend(first, last)))
        });
        let gauges = gauges.iter().map(|it| self.read_gauge(it, [&start, &end], share)).collect();
        Ok(FloodFigures { flooded_area, volume, gauges, lakes: Vec::new(), wet_buildings: None })
    }
}
