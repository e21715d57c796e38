//! Brings a shot's camera, sun and lens up to its time: along tracks and flights, behind a prop, and
//! over the waves.

use glam::{DVec2, Vec2, Vec3Swizzles};
use half::f16;

use super::{Renderer, frame};
use crate::diagnostic::Result;
use crate::passes::water::floodwater::Soundings;
use crate::passes::water::surface::Floater;
use crate::scene::Viewpoint;
use crate::shot::{Aim, Shot};
use crate::world::{Body, Moment, World};

/// All that a frame is declared from.
pub(super) struct Aimed<'a> {
    pub moment: Moment<'a>,
    pub shot: Shot,
    pub soundings: Option<Soundings>,
}

impl Renderer {
    pub(super) fn aim<'a>(&mut self, world: &'a World, shot: &Shot) -> Result<Aimed<'a>> {
        let (time, keys_time) = (shot.time, shot.keys_time.unwrap_or(shot.time));
        let now = || Moment { time, ..world.at(keys_time) };
        let (mut shot, mut moment) = (shot.clone(), now());
        // A shot that was made for another world keeps what it has.
        let keys = moment.view_keys(shot.view.as_deref()).ok();
        let carried = keys.as_ref().filter(|keys| shot.aim == Aim::View && moment.is_moving(keys));
        let outlook = match (&shot.aim, &keys) {
            (Aim::Flight(flight), _) => Some(flight.at(world, shot.time)?),
            (_, keys) => keys.as_ref().map(|keys| moment.view(keys)).transpose()?,
        };
        if let Some(outlook) = outlook {
            (shot.sun, shot.lens) = (outlook.sun, outlook.lens);
            if carried.is_some() || matches!(shot.aim, Aim::Flight(_)) {
                shot.camera = outlook.camera;
            }
        }
        let mut soundings = self.state.floodwater.advance(&mut self.runtime, &mut moment, &shot)?;
        // The flow has moved the prop, and is sounded again under where that takes the camera.
        if let Some(keys) =
            carried.filter(|keys| keys.viewpoint.follow.is_some() && soundings.is_some())
        {
            shot.camera = moment.view(keys)?.camera;
            moment = now();
            soundings = self.state.floodwater.advance(&mut self.runtime, &mut moment, &shot)?;
        }
        if shot.effects.labels && moment.labels_need_flood() {
            moment.flood = self.flood_figures(world, &shot)?;
        }
        let mut aimed = Aimed { moment, shot, soundings };
        if let Some(keys) = carried.filter(|keys| keys.viewpoint.float) {
            aimed.shot.camera.position.y +=
                aimed.rise(&keys.viewpoint) + self.heave(&mut aimed, &keys.viewpoint)?;
        }
        Ok(aimed)
    }

    /// How far waves lift the camera. Only the GPU has them, so they are raised once before the frame.
    fn heave(&mut self, aimed: &mut Aimed, keys: &Viewpoint) -> Result<f64> {
        let Some((floater, from_middle)) = aimed.floater(keys) else { return Ok(0.0) };
        let mut graph = self.runtime.side_graph();
        let Some(lies) = frame::float(&mut graph, &mut self.state, aimed, floater) else {
            return Ok(0.0);
        };
        graph.keep(&lies);
        let texels = graph.run()?.read::<[f16; 4]>(&lies)?;
        let [lift, along_x, along_z, _] =
            texels.first().copied().unwrap_or_default().map(f32::from);
        Ok((lift + from_middle.dot(Vec2::new(along_x, along_z))).into())
    }
}

impl Aimed<'_> {
    fn place(&self) -> DVec2 {
        self.shot.camera.position.xz()
    }

    /// The hull that the camera is aboard and where on it, or else the water beneath it.
    fn floater(&self, keys: &Viewpoint) -> Option<(Floater, Vec2)> {
        let aboard =
            keys.follow.as_ref().and_then(|name| self.moment.keys.find_prop(name)).and_then(
                |index| {
                    let (prop, pose) = (&self.moment.props[index], &self.moment.poses[index]);
                    let from_middle = (self.place() - pose.position.xz()).as_vec2();
                    let reach = prop.bounds[0].xz().abs().max(prop.bounds[1].xz().abs()).length();
                    Some((Floater::of(prop, pose)?, from_middle))
                        .filter(|_| from_middle.length() <= reach)
                },
            );
        let is_flooded =
            self.soundings.as_ref().and_then(|it| it.eye).is_some_and(|it| it.depth > 0.0);
        let body = (self.moment)
            .water_at(self.place())
            .map(|(body, _)| body)
            .or(is_flooded.then_some(Body::Floodwater));
        aboard.or(body.map(|body| (Floater::buoy(self.place().as_vec2(), body), Vec2::ZERO)))
    }

    /// How far a track or the flow has raised the water under the camera since time 0, unless the
    /// camera's own keys have already raised it with that.
    fn rise(&self, keys: &Viewpoint) -> f64 {
        let (moment, place) = (&self.moment, self.place());
        let surface = moment.surface_at(place.as_vec2());
        let is_above_water = keys.position.is_some_and(|it| it.split().1.above_ground.is_some());
        match self.soundings.as_ref().and_then(|it| it.eye) {
            _ if keys.follow.is_some() => 0.0,
            Some(water) if water.depth > 0.0 || moment.water_at(place).is_some() => {
                (water.level - surface).into()
            }
            _ if is_above_water => 0.0,
            _ => (surface - moment.world.at(0.0).surface_at(place.as_vec2())).into(),
        }
    }
}
