//! Brings a shot's camera, sun and lens up to its time: along tracks and flights, behind a prop, and
//! over the waves. What only the GPU knows is either waited for, or taken from earlier frames.

use std::time::Duration;

use glam::{DVec2, Vec3Swizzles};

use super::Renderer;
use crate::diagnostic::Result;
use crate::passes::water::floodwater::{self, FloodReadback};
use crate::scene::Viewpoint;
use crate::shot::{Aim, Shot};
use crate::solver::FlowMoment;
use crate::world::{Moment, World};

/// All that a frame is declared from.
pub(super) struct Aimed<'a> {
    pub moment: Moment<'a>,
    pub shot: Shot,
    pub readback: Option<FloodReadback>,
}

impl Renderer {
    /// Waits for the GPU, so the result depends on nothing that came before.
    pub(super) fn aim<'a>(&mut self, world: &'a World, shot: &Shot) -> Result<Aimed<'a>> {
        self.seek_flow(world, shot, None)?;
        let (mut aimed, mut floating) = self.aim_over_flood(world, shot, false)?;
        // A camera that follows a drifting prop moves, so the water is read again where it ends up.
        for _ in 0..if world.flow.is_some() { 2 } else { 0 } {
            let (floodwater, eye) = (&mut self.state.floodwater, aimed.shot.camera.position);
            floodwater.request_readback(&mut self.runtime, world, shot.time, eye)?;
            floodwater.wait(&mut self.runtime)?;
            (aimed, floating) = self.aim_over_flood(world, shot, true)?;
        }
        if aimed.needs_flood_figures() {
            aimed.moment.flood = self.flood_figures(world, shot)?;
        }
        if let Some(keys) = floating {
            aimed.shot.camera.position.y += aimed.rise(&keys) + self.heave(&mut aimed, &keys)?;
        }
        Ok(aimed)
    }

    /// Waits for nothing. Gives none until the first readbacks have arrived, and says whether the
    /// result is the very one that `aim` would give. `is_playing` says that later times will follow.
    pub(super) fn aim_late<'a>(
        &mut self,
        world: &'a World,
        shot: &Shot,
        is_playing: bool,
    ) -> Result<Option<(Aimed<'a>, bool)>> {
        if self.sought.take() != Some((world.id(), shot.time)) {
            self.runtime.poll()?;
            self.seek_flow(world, shot, Some(Duration::MAX))?;
        }
        let (mut aimed, floating) = self.aim_over_flood(world, shot, true)?;
        let (floodwater, eye) = (&mut self.state.floodwater, aimed.shot.camera.position);
        let mut is_exact = floodwater.request_readback(&mut self.runtime, world, shot.time, eye)?
            && self.simulation.is_exact();
        if world.flow.is_some() && aimed.readback.is_none() {
            return Ok(None);
        }
        if aimed.needs_flood_figures() {
            let (figures, are_own) = self.late_flood_figures(world, shot)?;
            aimed.moment.flood = figures;
            is_exact &= are_own;
        }
        if let Some(keys) = floating {
            let Some((heave, is_own)) = self.late_heave(&mut aimed, shot, &keys, is_playing)?
            else {
                return Ok(None);
            };
            aimed.shot.camera.position.y += aimed.rise(&keys) + heave;
            is_exact &= is_own;
        }
        Ok(Some((aimed, is_exact)))
    }

    /// As `Simulation::seek`, and has the result drawn.
    pub(super) fn seek_flow(
        &mut self,
        world: &World,
        shot: &Shot,
        budget: Option<Duration>,
    ) -> Result<f64> {
        let drifters = &floodwater::drifters(world);
        let moment = FlowMoment { time: shot.time, events: &shot.flow_events, drifters };
        let reached = self.simulation.seek(&mut self.runtime, world, moment, budget);
        self.state.floodwater.show(self.simulation.fields().cloned());
        reached
    }

    /// All but the waves, with or without the flood's last readback. Also gives the view's keys if
    /// its camera floats.
    pub(super) fn aim_over_flood<'a>(
        &self,
        world: &'a World,
        shot: &Shot,
        has_flood: bool,
    ) -> Result<(Aimed<'a>, Option<Viewpoint>)> {
        let mut moment =
            Moment { time: shot.time, ..world.at(shot.keys_time.unwrap_or(shot.time)) };
        let readback = has_flood.then(|| self.state.floodwater.apply(&mut moment)).flatten();
        let mut shot = shot.clone();
        // A shot that was made for another world keeps what it has.
        let keys = moment.view_keys(shot.view.as_deref()).ok();
        let carried = keys.as_ref().filter(|keys| shot.aim == Aim::View && moment.is_moving(keys));
        let setup = match (&shot.aim, &keys) {
            (Aim::Flight(flight), _) => Some(flight.at(world, shot.time)?),
            (_, keys) => keys.as_ref().map(|keys| moment.view(keys)).transpose()?,
        };
        if let Some(setup) = setup {
            (shot.sun, shot.lens) = (setup.sun, setup.lens);
            if carried.is_some() || matches!(shot.aim, Aim::Flight(_)) {
                shot.camera = setup.camera;
            }
        }
        let floating = carried.map(|keys| &keys.viewpoint).filter(|keys| keys.float).cloned();
        Ok((Aimed { moment, shot, readback }, floating))
    }
}

impl Aimed<'_> {
    fn needs_flood_figures(&self) -> bool {
        self.shot.effects.labels && !self.shot.warming_up && self.moment.labels_need_flood()
    }

    pub(super) fn place(&self) -> DVec2 {
        self.shot.camera.position.xz()
    }

    /// How far a track or the flow has raised the water under the camera since time 0, unless the
    /// camera's own keys have already raised it with that.
    fn rise(&self, keys: &Viewpoint) -> f64 {
        let (moment, place) = (&self.moment, self.place());
        let surface = moment.surface_at(place.as_vec2());
        let is_above_water = keys.position.is_some_and(|it| it.split().1.above_ground.is_some());
        match self.readback.as_ref().and_then(|it| it.eye) {
            _ if keys.follow.is_some() => 0.0,
            Some(water) if water.depth > 0.0 || moment.water_at(place).is_some() => {
                (water.level - surface).into()
            }
            _ if is_above_water => 0.0,
            _ => (surface - moment.world.at(0.0).surface_at(place.as_vec2())).into(),
        }
    }
}
