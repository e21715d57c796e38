//! Reads the flow's fields back as a `FloodSnapshot`.

use glam::Vec2;
use half::f16;

use super::Simulation;
use crate::diagnostic::Result;
use crate::graph::Runtime;
use crate::world::{FloodSnapshot, World};

/// Under this many metres, the depth's own half float is finer than the difference of two elevations.
const SHALLOW_M: f32 = 0.125;

impl Simulation {
    /// The water as `seek` left it at a scene time. It waits for the GPU.
    pub fn snapshot(
        &self,
        runtime: &mut Runtime,
        world: &World,
        time: f64,
    ) -> Result<Option<FloodSnapshot>> {
        let mut graph = runtime.side_graph();
        let Some((flow, fields)) = world.flow.as_ref().zip(self.fields()) else {
            return Ok(None);
        };
        let fields = fields.resume(&mut graph);
        let done = graph.run()?;
        let start = FloodSnapshot { time: world.flow_time(time), ..FloodSnapshot::initial(flow) };
        Ok(Some(decode(start, &done.read(&fields.level)?, &done.read(&fields.current)?)))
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
