//! A flood's figures, for the labels that quote them.

use std::sync::Arc;

use super::Renderer;
use crate::diagnostic::Result;
use crate::shot::Shot;
use crate::world::{FloodFigures, FlowEvent, World};

/// The figures last read, and the world, the simulated time and the events that they are of.
pub(super) type LastFigures = Option<((u64, f64, Vec<FlowEvent>), Option<Arc<FloodFigures>>)>;

impl Renderer {
    /// Of the flow, which has been brought to the shot's time.
    pub fn flood_figures(
        &mut self,
        world: &World,
        shot: &Shot,
    ) -> Result<Option<Arc<FloodFigures>>> {
        let subject = (world.id(), world.flow_time(shot.time), shot.flow_events.clone());
        if let Some((_, figures)) = self.figures.as_ref().filter(|(known, _)| *known == subject) {
            return Ok(figures.clone());
        }
        let snapshot = self.simulation.snapshot(&mut self.runtime, world, shot.time)?;
        let figures = snapshot.and_then(|it| it.figures(world)).map(Arc::new);
        self.figures = Some((subject, figures.clone()));
        Ok(figures)
    }
}
