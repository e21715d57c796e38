//! The places at which a flood is read. They are no part of the `Flow`, so adding one leaves its run alone.

use glam::IVec2;

use super::CellWater;
use crate::diagnostic::Result;
use crate::world::{Flow, ModelPlace, Terraces, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub name: String,
    /// The cell whose water stands there.
    pub cell: IVec2,
    /// The elevation of the ground there, and its metres above that cell's bed.
    pub ground: f64,
    pub above_bed: f64,
    /// Where it is in the mesh of a played flood.
    pub in_model: Option<ModelPlace>,
}

impl Gauge {
    /// From its cell's water, to that at the gauge itself.
    pub(super) fn read(&self, flow: &Flow, water: CellWater) -> CellWater {
        let storage = flow.subgrid.storage(self.cell);
        if *storage == Terraces::FLAT {
            return water;
        }
        let depth = (storage.depth_holding(water.depth.into()) - self.above_bed).max(0.0);
        let speed = if depth > 0.0 { water.speed } else { 0.0 };
        CellWater { level: (self.ground + depth) as f32, depth: depth as f32, speed }
    }
}

pub(in crate::world) fn place_gauges(world: &World) -> Result<Vec<Gauge>> {
    let Some((flow, keys)) = world.flow.as_ref().zip(world.scene.keys.flow.as_ref()) else {
        return Ok(Vec::new());
    };
    let gauges = keys.gauge.iter().enumerate().map(|(index, gauge)| {
        let (key, name, grid) = (format!("flow.gauge.{index}.at"), &gauge.name, &flow.grid);
        let place = world.place(&key, gauge.at)?;
        // A model's own bed ends with its mesh, and beyond that it has no water.
        let is_whole_model = world.scene.keys.is_on_model_bed()
            && world.scene.keys.terrain.as_ref().is_none_or(|it| it.crop.is_none());
        if let Some(playback) =
            flow.playback.as_ref().filter(|_| is_whole_model || grid.cell_at(place).is_some())
        {
            return Ok(playback.gauge(name, place));
        }
        let place = flow.off_roofs(place);
        let message = match flow.subgrid.cell_at(place).map(|cell| (cell, flow.bed(cell))) {
            Some((cell, Some(bed))) => {
                let height = world.survey.as_ref().and_then(|survey| survey.height_near(place));
                let above_bed =
                    height.map_or(0.0, |it| flow.subgrid.above_bed(cell, place, it).into());
                let ground = flow.heights.elevation(bed) + above_bed;
                return Ok(Gauge { name: name.clone(), cell, ground, above_bed, in_model: None });
            }
            Some(_) => {
                format!("the terrain has no data at the gauge {name:?}; move it to surveyed ground")
            }
            None => {
                let metres = place.clamp(grid.corner, -grid.corner).distance(place);
                format!(
                    "the gauge {name:?} is {metres:.1} m outside the terrain; move it onto the map"
                )
            }
        };
        Err(world.scene.error_at(&key, message))
    });
    gauges.collect()
}
