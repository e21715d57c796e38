//! Reads the flow's fields back as a `FloodSnapshot`.

use glam::Vec2;
use half::f16;

use super::Simulation;
use crate::diagnostic::Result;
use crate::graph::{Readback, Runtime};
use crate::world::{FloodSnapshot, Flow, FlowSection, Shared, World};

/// Under this many metres, the depth's own half float is finer than the difference of two elevations.
const SHALLOW_M: f32 = 0.125;

/// A snapshot on its way back from the GPU.
pub struct LateSnapshot {
    flow: Shared<Flow>,
    /// Simulated seconds.
    time: f64,
    levels: Readback<[f32; 2]>,
    currents: Readback<[f16; 4]>,
}

impl LateSnapshot {
    pub fn has_arrived(&self) -> bool {
        self.levels.has_arrived() && self.currents.has_arrived()
    }

    /// None until it has arrived.
    pub fn get(&self) -> Option<FloodSnapshot> {
        let currents = self.has_arrived().then(|| self.currents.get())??;
        let start = FloodSnapshot { time: self.time, ..FloodSnapshot::initial(&self.flow) };
        let mut water = decode(start, &self.levels.get()?, &currents);
        self.flow.to_mean_depths(&mut water.depths);
        Some(water)
    }

    /// Cubic metres a second across each section; none if the flood has no velocities. `water` is
    /// what `get` gave.
    pub fn discharges(&self, water: &FloodSnapshot, sections: &[FlowSection]) -> Vec<f64> {
        let is_wanted = !sections.is_empty() && self.flow.has_velocity();
        let Some(currents) = is_wanted.then(|| self.currents.get()).flatten() else {
            return Vec::new();
        };
        let unit_discharge = |cell| {
            water.grid.index(cell).map_or(Vec2::ZERO, |index| {
                let [x, z, ..] = currents[index].map(f32::from);
                Vec2::new(x, z) * water.depths[index]
            })
        };
        sections.iter().map(|it| it.discharge(&water.grid, unit_discharge)).collect()
    }
}

impl Simulation {
    /// Asks for the water as `seek` left it at a scene time.
    pub fn request_snapshot(
        &self,
        runtime: &mut Runtime,
        world: &World,
        time: f64,
    ) -> Result<Option<LateSnapshot>> {
        let Some((flow, fields)) = world.flow.clone().zip(self.fields()) else { return Ok(None) };
        let mut graph = runtime.side_graph();
        let fields = fields.resume(&mut graph);
        let (levels, currents) =
            (graph.read_later(&fields.level), graph.read_later(&fields.current));
        graph.submit()?;
        // The figures of a time that a played flood has yet to show would have to be read from its file.
        let time = self.played.as_ref().map_or(world.flow_time(time), |it| it.time());
        Ok(Some(LateSnapshot { flow, time, levels, currents }))
    }

    /// The same, but it waits for the GPU.
    pub fn snapshot(
        &self,
        runtime: &mut Runtime,
        world: &World,
        time: f64,
    ) -> Result<Option<FloodSnapshot>> {
        let late = self.request_snapshot(runtime, world, time)?;
        runtime.wait()?;
        Ok(late.and_then(|it| it.get()))
    }
}

/// Puts the texels of `FlowFields::level` and `current` into the cells that have data.
fn decode(mut water: FloodSnapshot, levels: &[[f32; 2]], currents: &[[f16; 4]]) -> FloodSnapshot {
    for (index, (&[level, bed], current)) in levels.iter().zip(currents).enumerate() {
        if !water.levels[index].is_nan() {
            let [x, z, depth, _] = current.map(f32::from);
            water.levels[index] = level;
            water.depths[index] = if depth < SHALLOW_M { depth } else { level - bed };
            water.speeds[index] = Vec2::new(x, z).length();
        }
    }
    water
}
