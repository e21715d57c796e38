//! Moving water, live: keeping its clock, and what the pointer reads from it and does to it.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use glam::{DVec3, Vec3, Vec3Swizzles};

use crate::diagnostic::Result;
use crate::math::GRAVITY;
use crate::renderer::{Probe, Renderer};
use crate::shot::Shot;
use crate::world::{FloodFigures, FlowAction, FlowEvent, World};

/// A frame gives the flow as long as its drawing takes, within these; and the most while it seeks.
const BUDGETS: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(120)];
/// A pour's radius, as a share of its distance, and in cells at the least.
const POUR_RADIUS: (f64, f64) = (0.02, 1.5);
/// It wells up to this share of its radius, for so many seconds of scene time.
const POUR_DEPTH: f64 = 0.15;
const POUR_SECONDS: f64 = 2.0;
/// The share of a dam's length that a click breaks.
const BREAK_SHARE: f64 = 0.35;

#[derive(Default)]
pub(super) struct FlowTool {
    /// A scene time that the user asked for, and that the flow has not yet reached.
    pub sought: Option<f64>,
    /// Under the pointer.
    pub reading: Option<Probe>,
    /// Of the whole flood, while the panel shows some.
    pub figures: Option<Arc<FloodFigures>>,
    /// The scene time of the last frame.
    shown: Option<f64>,
}

impl FlowTool {
    /// Holds the clock back to where the flow can get in one frame.
    pub(super) fn keep_pace(
        &mut self,
        renderer: &mut Renderer,
        world: &World,
        shot: &mut Shot,
        drawing: Duration,
    ) -> Result<()> {
        let wanted = self.sought.unwrap_or(shot.time);
        let budget =
            if self.sought.is_some() { BUDGETS[1] } else { drawing.clamp(BUDGETS[0], BUDGETS[1]) };
        shot.time = wanted;
        shot.time = renderer.seek(world, shot, budget)?;
        // After an edit the flow starts over, and hurries back to where it was.
        let has_lost_ground = self.shown.is_none_or(|shown| shot.time < shown);
        let is_behind = match self.sought {
            Some(_) => !renderer.has_reached_goal(),
            None => shot.time < wanted && has_lost_ground,
        };
        (self.sought, self.shown) = (is_behind.then_some(wanted), Some(shot.time));
        Ok(())
    }
}

/// Of the dam that a ray from the camera meets, if it meets one.
pub(super) fn breach(world: &World, shot: &Shot, ray: Vec3) -> Option<FlowEvent> {
    let (place, length) = world.at(shot.time).pick_dam(shot.camera.position, ray)?;
    let action = FlowAction::Break { width: length * BREAK_SHARE };
    Some(FlowEvent { time: shot.time.max(0.0), place, action })
}

/// Onto the place that a ray from the camera meets, if the flow has data there.
pub(super) fn pour(
    renderer: &mut Renderer,
    world: &World,
    shot: &Shot,
    ray: Vec3,
) -> Result<Option<FlowEvent>> {
    let (eye, flow) =
        (shot.camera.position, world.flow.as_ref().zip(world.scene.keys.flow.as_ref()));
    Ok(flow.zip(under(renderer, world, eye, ray)?).map(|((flow, keys), (point, _))| {
        let least = POUR_RADIUS.1 * flow.grid.cell_size.max_element();
        let radius = (POUR_RADIUS.0 * eye.distance(point)).max(least);
        // It leaves its circle at the speed of a wave.
        let depth = POUR_DEPTH * radius;
        let rate = TAU * radius * depth * (f64::from(GRAVITY) * depth).sqrt();
        let action = FlowAction::Pour { radius, rate, seconds: POUR_SECONDS * keys.speed };
        FlowEvent { time: shot.time.max(0.0), place: point.xz(), action }
    }))
}

/// Where a ray meets the ground or the water as it was last drawn, and the water there.
/// It waits for the GPU.
fn under(
    renderer: &mut Renderer,
    world: &World,
    eye: DVec3,
    ray: Vec3,
) -> Result<Option<(DVec3, Probe)>> {
    let Some(ground) = world.pick_ground(eye, ray) else { return Ok(None) };
    renderer.probe_flood(world, [eye, ground], true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn a_click_pours_or_breaks_and_dragging_back_undoes_it() {
        let scene = Scene::parse(include_str!("../../tests/trough.toml")).unwrap();
        let world = &World::load(&scene).unwrap();
        let shot = &mut Shot::new(world, None).unwrap();
        let eye = shot.camera.position;
        let [lake, dam, below, plateau] =
            [[-12.0, 4.0, 0.0], [1.0, 3.0, 0.0], [12.0, 0.0, 0.0], [0.0, 8.0, 52.0]]
                .map(|target| (DVec3::from(target) - eye).normalize().as_vec3());
        let renderer = &std::cell::RefCell::new(Renderer::new().unwrap());
        let depth = |shot: &mut Shot, time: f64, ray| {
            let renderer = &mut renderer.borrow_mut();
            let mut tool = FlowTool { sought: Some(time), ..FlowTool::default() };
            while tool.sought.is_some() {
                tool.keep_pace(renderer, world, shot, Duration::ZERO).unwrap();
            }
            assert_eq!(shot.time, time);
            under(renderer, world, eye, ray).unwrap().unwrap().1.depth
        };

        assert!((depth(shot, 1.0, lake) - 4.0).abs() < 1e-3);
        let poured = pour(&mut renderer.borrow_mut(), world, shot, plateau).unwrap();
        shot.flow_events.extend(poured);
        assert!(depth(shot, 2.0, plateau) > 0.1);
        assert_eq!(depth(shot, 2.0, below), 0.0);
        assert_eq!(breach(world, shot, plateau), None);
        shot.flow_events.extend(breach(world, shot, dam));
        assert!(depth(shot, 7.0, below) > 0.2);
        assert_eq!([depth(shot, 0.5, below), depth(shot, 0.5, plateau)], [0.0; 2]);
    }
}
