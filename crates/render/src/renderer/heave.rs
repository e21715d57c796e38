//! How far waves lift a floating camera. Only the GPU has the waves, so a side graph raises them and
//! the lift is read back. The viewer asks for times a few frames ahead, and interpolates between the
//! answers, so that its camera is not late for the deck that it rides.

use std::collections::VecDeque;

use glam::{Vec2, Vec3Swizzles};

use super::aim::Aimed;
use super::{Renderer, frame};
use crate::diagnostic::Result;
use crate::graph::Readback;
use crate::passes::water::surface::Floater;
use crate::scene::Viewpoint;
use crate::shot::Shot;
use crate::world::Body;

/// One more than the frames in flight.
const FRAMES_AHEAD: f64 = 3.0;
/// The lift is smooth over so short a time, and each sample costs a sea of its own.
const SPACING_SECONDS: f64 = 0.04;
/// Closer samples would magnify their rounding.
const LEAST_SPACING_SECONDS: f64 = 0.005;
const MOST_SAMPLES: usize = 8;

/// The world and the version of its flood, and the shot.
type Subject = ((u64, Option<u64>), Shot);

/// The last few that were asked for.
#[derive(Default)]
pub(super) struct HeaveSamples(VecDeque<(Subject, Heave)>);

/// The lift and the slope of a floater, and where on it the camera is. None over dry land.
struct Heave(Option<(Readback<[f32; 4]>, Vec2)>);

impl Heave {
    fn metres(&self) -> Option<f64> {
        let Some((readback, from_middle)) = &self.0 else { return Some(0.0) };
        let [lift, along_x, along_z, _] = readback.get()?[0];
        Some((lift + from_middle.dot(Vec2::new(along_x, along_z))).into())
    }
}

impl Renderer {
    /// Waits for the GPU.
    pub(super) fn heave(&mut self, aimed: &mut Aimed, keys: &Viewpoint) -> Result<f64> {
        let heave = self.request_heave(aimed, keys)?;
        if let Some((readback, _)) = &heave.0 {
            self.runtime.wait_for(readback)?;
        }
        Ok(heave.metres().unwrap_or_default())
    }

    /// From the samples that have arrived, if any has. Also says whether it is of this very shot.
    pub(super) fn late_heave(
        &mut self,
        aimed: &mut Aimed,
        shot: &Shot,
        keys: &Viewpoint,
        is_playing: bool,
    ) -> Result<Option<(f64, bool)>> {
        let world = aimed.moment.world;
        let water = (world.id(), self.simulation.fields().map(|it| it.version));
        let subject = (water, aimed.shot.clone());
        if is_playing && !self.heave.0.is_empty() {
            let needed = shot.time + FRAMES_AHEAD * shot.interval;
            let is_ahead = |time: f64| (needed..=needed + SPACING_SECONDS).contains(&time);
            if !self.heave.0.back().is_some_and(|((_, it), _)| is_ahead(it.time)) {
                // The first keeps close behind the sample that it follows.
                let spacing = if self.heave.0.len() > 1 { SPACING_SECONDS } else { 0.0 };
                let later = shot.clone().at_time(needed + spacing);
                let (mut later, _) = self.aim_over_flood(world, &later, true)?;
                // Each new sun costs a sky.
                later.shot.sun = aimed.shot.sun;
                let heave = self.request_heave(&mut later, keys)?;
                self.heave.0.push_back(((water, later.shot), heave));
            }
        } else if self.heave.0.iter().all(|(known, _)| *known != subject) {
            let heave = self.request_heave(aimed, keys)?;
            self.heave.0.push_back((subject.clone(), heave));
        }
        let samples = &mut self.heave.0;
        samples.drain(..samples.len().saturating_sub(MOST_SAMPLES));
        if let Some(own) = samples.iter().find(|it| it.0 == subject).and_then(|it| it.1.metres()) {
            return Ok(Some((own, true)));
        }
        let arrived =
            samples.iter().filter_map(|((_, it), heave)| Some((it.time, heave.metres()?)));
        Ok(interpolate(&Vec::from_iter(arrived), shot.time).map(|metres| (metres, false)))
    }

    fn request_heave(&mut self, aimed: &mut Aimed, keys: &Viewpoint) -> Result<Heave> {
        let Some((floater, from_middle)) = aimed.floater(keys) else { return Ok(Heave(None)) };
        let mut graph = self.runtime.side_graph();
        let poses = frame::float(&mut graph, &mut self.state, aimed, floater);
        let readback = poses.map(|poses| graph.read_later(&poses));
        graph.submit()?;
        Ok(Heave(readback.map(|readback| (readback, from_middle))))
    }
}

/// On the cubic through two samples on either side of a time, or as many as there are; past them all, the nearest.
/// Of two at one time, the later counts.
fn interpolate(samples: &[(f64, f64)], time: f64) -> Option<f64> {
    let mut sorted = Vec::from_iter(samples.iter().rev().copied());
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    sorted.dedup_by(|a, b| a.0 - b.0 < LEAST_SPACING_SECONDS);
    let after = sorted.partition_point(|(at, _)| *at <= time);
    if after == 0 || after == sorted.len() {
        return sorted.get(after.saturating_sub(1)).map(|(_, value)| *value);
    }
    let is_near =
        |it: &&(f64, f64)| (it.0 - time).abs() < 3.0 * (sorted[after].0 - sorted[after - 1].0);
    let near = &sorted[after.saturating_sub(2)..sorted.len().min(after + 2)];
    let near = Vec::from_iter(near.iter().filter(is_near));
    let weight = |own: f64| -> f64 {
        near.iter().filter(|it| it.0 != own).map(|it| (time - it.0) / (own - it.0)).product()
    };
    Some(near.iter().map(|(at, value)| value * weight(*at)).sum())
}

impl Aimed<'_> {
    /// The hull that the camera is aboard and where on it, or else the water beneath it.
    fn floater(&self, keys: &Viewpoint) -> Option<(Floater, Vec2)> {
        let followed = keys.follow.as_ref().and_then(|name| self.moment.keys.find_prop(name));
        let aboard = followed.and_then(|index| {
            let (prop, pose) = (&self.moment.props[index], &self.moment.poses[index]);
            let from_middle = (self.place() - pose.position.xz()).as_vec2();
            let reach = prop.bounds[0].xz().abs().max(prop.bounds[1].xz().abs()).length();
            Some((Floater::of(prop, pose)?, from_middle)).filter(|_| from_middle.length() <= reach)
        });
        let is_flooded =
            self.readback.as_ref().and_then(|it| it.eye).is_some_and(|it| it.depth > 0.0);
        let still = self.moment.water_at(self.place()).map(|(body, _)| body);
        let body = still.or(is_flooded.then_some(Body::Floodwater));
        aboard.or(body.map(|body| (Floater::buoy(self.place().as_vec2(), body), Vec2::ZERO)))
    }
}
