//! Moving water, live: keeping its clock, and what the pointer reads from it and does to it.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec3, Vec3Swizzles};

use super::curves::Chart;
use super::simulate::Figures;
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
    pub chart: Chart,
    /// What `simulate` last found.
    pub simulated: Option<Figures>,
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

/// Onto the place that a ray from the camera meets, if the flow has data there. `water` is what was
/// last read under the pointer.
pub(super) fn pour(
    world: &World,
    shot: &Shot,
    ray: Vec3,
    water: Option<Probe>,
) -> Option<FlowEvent> {
    let (eye, flow, keys) =
        (shot.camera.position, world.flow.as_ref()?, world.scene.keys.flow.as_ref()?);
    let ground = world.pick_ground(eye, ray)?;
    let level = water.filter(|it| it.depth > 0.0).map(|it| f64::from(it.level));
    let share = level
        .map(|level| (eye.y - level) / (eye.y - ground.y))
        .filter(|it| (0.0..1.0).contains(it));
    let point = eye.lerp(ground, share.unwrap_or(1.0));
    flow.bed(flow.grid.cell_at(point.xz())?)?;
    let least = POUR_RADIUS.1 * flow.grid.cell_size.max_element();
    let radius = (POUR_RADIUS.0 * eye.distance(point)).max(least);
    // It leaves its circle at the speed of a wave.
    let depth = POUR_DEPTH * radius;
    let rate = TAU * radius * depth * (f64::from(GRAVITY) * depth).sqrt();
    let action = FlowAction::Pour { radius, rate, seconds: POUR_SECONDS * keys.speed };
    Some(FlowEvent { time: shot.time.max(0.0), place: point.xz(), action })
}

/// The water that a ray from the camera meets, a frame or two ago. None behind a building.
pub(super) fn water_along(
    renderer: &mut Renderer,
    world: &World,
    shot: &Shot,
    ray: Vec3,
) -> Option<Probe> {
    let eye = shot.camera.position;
    let (flow, ground) = (world.flow.as_ref()?, world.pick_ground(eye, ray)?);
    let (point, mut water) = renderer.probe_flood(world, [eye, ground], false).ok()??;
    if shot.effects.town && world.pick_building(eye, point).is_some() {
        return None;
    }
    // A cell that holds several samples has one level, and its own depth is that of the lowest.
    let finer =
        world.survey.as_ref().filter(|it| it.cell_size.cmplt(flow.grid.cell_size * 0.99).any());
    if let Some(bed) = finer.and_then(|survey| survey.height_near(point.xz())) {
        water.depth = water.depth.min(water.level - bed).max(0.0);
    }
    Some(water)
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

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
            water_along(renderer, world, shot, ray);
            renderer.gpu().wait().unwrap();
            water_along(renderer, world, shot, ray).unwrap().depth
        };

        assert!((depth(shot, 1.0, lake) - 4.0).abs() < 1e-3);
        let water = water_along(&mut renderer.borrow_mut(), world, shot, lake);
        let on_lake = pour(world, shot, lake, water).unwrap().place;
        assert!(on_lake.abs_diff_eq([-12.0, 0.0].into(), 0.05), "{on_lake}");
        let poured = pour(world, shot, plateau, None);
        shot.flow_events.extend(poured);
        assert!(depth(shot, 2.0, plateau) > 0.1);
        assert_eq!(depth(shot, 2.0, below), 0.0);
        assert_eq!(breach(world, shot, plateau), None);
        shot.flow_events.extend(breach(world, shot, dam));
        assert!(depth(shot, 7.0, below) > 0.2);
        assert_eq!([depth(shot, 0.5, below), depth(shot, 0.5, plateau)], [0.0; 2]);
    }
}
