//! A flood's figures, for the labels and the panel that quote them.

use std::sync::Arc;

use super::Renderer;
use crate::diagnostic::Result;
use crate::shot::Shot;
use crate::solver::LateSnapshot;
use crate::world::{FloodFigures, FlowEvent, Gauge, World};

/// All that figures depend on.
#[derive(Clone, PartialEq)]
struct Subject {
    /// Of the flow, the lakes and the town, which outlast most edits; and the gauges.
    world: ([u64; 3], Vec<Gauge>),
    /// Simulated seconds; none while the solver is still on its way to them.
    time: Option<f64>,
    events: Vec<FlowEvent>,
}

#[derive(Default)]
pub(super) struct State {
    last: Option<(Subject, Arc<FloodFigures>)>,
    /// One at a time, since each holds the whole grid.
    pending: Option<(Subject, LateSnapshot)>,
}

impl State {
    fn exactly(&self, subject: &Subject) -> Option<Arc<FloodFigures>> {
        let (known, figures) = self.last.as_ref()?;
        (known == subject && subject.time.is_some()).then(|| figures.clone())
    }
}

impl Renderer {
    /// Of the flow, which has been brought to the shot's time. It waits for the GPU.
    pub(super) fn flood_figures(
        &mut self,
        world: &World,
        shot: &Shot,
    ) -> Result<Option<Arc<FloodFigures>>> {
        let Some(subject) = self.subject(world, shot) else { return Ok(None) };
        if self.figures.exactly(&subject).is_none() {
            let snapshot = self.simulation.snapshot(&mut self.runtime, world, shot.time)?;
            self.figures.last = snapshot.and_then(|it| Some((subject, it.figures(world)?.into())));
        }
        Ok(self.figures.last.as_ref().map(|(_, figures)| figures.clone()))
    }

    /// The same with no wait, and so a frame or two old. Also says whether they are the shot's own.
    pub fn late_flood_figures(
        &mut self,
        world: &World,
        shot: &Shot,
    ) -> Result<(Option<Arc<FloodFigures>>, bool)> {
        let Some(subject) = self.subject(world, shot) else { return Ok((None, true)) };
        let state = &mut self.figures;
        state.pending.take_if(|(asked, _)| asked.world != subject.world);
        state.last.take_if(|(known, _)| known.world != subject.world);
        if let Some(snapshot) = state.pending.as_ref().and_then(|(_, late)| late.get()) {
            let asked = state.pending.take().map(|(asked, _)| asked);
            state.last = asked.zip(snapshot.figures(world).map(Arc::new));
        }
        if let Some(figures) = state.exactly(&subject) {
            return Ok((Some(figures), true));
        }
        if state.pending.is_none() {
            let late = self.simulation.request_snapshot(&mut self.runtime, world, shot.time)?;
            state.pending = late.map(|late| (subject, late));
        }
        Ok((state.last.as_ref().map(|(_, figures)| figures.clone()), false))
    }

    fn subject(&self, world: &World, shot: &Shot) -> Option<Subject> {
        let town = world.town.as_ref().map_or(0, |town| town.id);
        let ids = [world.flow.as_ref()?.id, world.lakes.id, town];
        Some(Subject {
            world: (ids, world.gauges.clone()),
            time: self.simulation.is_exact().then(|| world.flow_time(shot.time)),
            events: shot.flow_events.clone(),
        })
    }
}
