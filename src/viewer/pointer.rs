//! The pointer over the scene: clicks, drags and the wheel.

use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};
use winit::event::{ElementState, MouseButton, MouseScrollDelta};

use super::app::App;
use super::flow_tool::{breach, pour, water_along};
use super::input::Drag;
use super::session::Session;
use super::tools::Tool;
use super::tools::lake::LakeDrag;
use super::{fly_camera, orbit};
use crate::diagnostic::Result;
use crate::shot::Aim;

const PIXELS_PER_NOTCH: f32 = 50.0;
/// Pixels that a click may slip by, and within which it takes hold of a handle.
const CLICK_SLIP: f32 = 4.0;
const HANDLE_REACH: f32 = 14.0;

impl App {
    pub(super) fn is_pointer_on_scene(&self) -> bool {
        !self.interface.is_modal() && !self.screen.is_ui_at(self.input.pointer)
    }

    fn pointer_ray(&self) -> Option<Vec3> {
        Some(self.session.as_ref()?.ray_at(self.screen.size().as_vec2(), self.input.pointer))
    }

    pub(super) fn on_button(&mut self, button: MouseButton, state: ElementState) {
        let outcome = match (state.is_pressed(), self.input.drag.take()) {
            (true, _) if self.is_pointer_on_scene() => self
                .begin_drag(button)
                .map(|drag| self.input.drag = drag.map(|it| (it, self.input.pointer))),
            (false, Some((Drag::Undecided(_), _))) => self.click(),
            _ => Ok(()),
        };
        if let Some(session) = self.session.as_mut().filter(|_| self.input.drag.is_none()) {
            session.document.end_gesture();
        }
        outcome.unwrap_or_else(|error| self.interface.say(error));
    }

    fn begin_drag(&mut self, button: MouseButton) -> Result<Option<Drag>> {
        let (Some(ray), Some(session)) = (self.pointer_ray(), &mut self.session) else {
            return Ok(None);
        };
        let (camera, size) = (session.shot.camera, self.screen.size().as_vec2());
        let pivot = orbit::pivot(&camera, &session.now(), ray);
        let (view, (_, pointer)) =
            (session.view(session.pane_size(size)), session.pane_at(size, self.input.pointer));
        let may_grab = session.tools.shows_handles && session.tools.line.is_empty();
        let handles = if may_grab { session.handles() } else { Vec::new() };
        let is_near = |pixel: Vec2| pixel.distance(pointer) < HANDLE_REACH;
        let handle =
            handles.into_iter().find(|it| view.pixel_of(it.point.as_vec3()).is_some_and(is_near));
        Ok(Some(match (button, handle, session.now().pick(camera.position, ray)) {
            (MouseButton::Right, ..) => Drag::Look,
            (MouseButton::Middle, ..) => Drag::Pan(pivot),
            (MouseButton::Left, ..) if self.input.is_shifted() => Drag::Pan(pivot),
            (MouseButton::Left, Some(handle), _) => {
                session.tools.selected.clone_from(&handle.owner);
                Drag::Handle(handle)
            }
            (MouseButton::Left, _, Some((point, body)))
                if session.tools.current() == Some(Tool::Lake) =>
            {
                let drag = LakeDrag::begin(session, point, body)?;
                session.tools.selected = format!("lake.{}", drag.lake);
                Drag::Level(drag)
            }
            (MouseButton::Left, ..) => Drag::Undecided(pivot),
            _ => return Ok(None),
        }))
    }

    fn click(&mut self) -> Result<()> {
        let (Some(ray), Some(session)) = (self.pointer_ray(), &mut self.session) else {
            return Ok(());
        };
        match (session.tools.current(), session.now().pick(session.shot.camera.position, ray)) {
            (Some(tool), _) if tool.acts_on_flow() => {
                let Session { world, shot, flow, .. } = &*session;
                let event = match tool {
                    _ if world.flow_time(shot.time) == world.flow_time(f64::MAX) => {
                        self.interface.say("The flood has ended; drag its time back");
                        return Ok(());
                    }
                    Tool::Breach => breach(world, shot, ray),
                    _ => pour(world, shot, ray, flow.reading),
                };
                match event {
                    Some(event) => session.add_flow_event(event),
                    None => self.interface.say(tool.hint()),
                }
            }
            (Some(tool), Some((point, _))) => session.use_tool(tool, point)?,
            (None, Some((point, Some(_)))) => session.splash(point, 1.0),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn on_move(&mut self, pointer: Vec2) {
        let before = std::mem::replace(&mut self.input.pointer, pointer);
        let (ray, window) = (self.pointer_ray(), self.screen.size().as_vec2());
        let (Some((drag, start)), Some(session)) = (&mut self.input.drag, &mut self.session) else {
            return;
        };
        let height = session.pane_size(window).y;
        let has_slipped = pointer.distance(*start) > CLICK_SLIP;
        let (step, camera) = ((pointer - before) / height, &mut session.shot.camera);
        match drag {
            Drag::Undecided(pivot) if has_slipped => {
                orbit::orbit(camera, &session.world, *pivot, (pointer - *start) / height);
                *drag = Drag::Orbit(*pivot);
            }
            Drag::Orbit(pivot) => orbit::orbit(camera, &session.world, *pivot, step),
            Drag::Pan(pivot) => orbit::pan(camera, &session.world, *pivot, step),
            Drag::Look => fly_camera::look(camera, step),
            Drag::Level(lake) => {
                self.interface.report(lake.drag(session, ((start.y - pointer.y) / height).into()))
            }
            Drag::Handle(handle) if has_slipped || session.document.is_mid_gesture() => {
                let hit = ray.and_then(|ray| session.now().pick(session.shot.camera.position, ray));
                self.interface
                    .report(hit.map_or(Ok(()), |(point, _)| session.drag_handle(handle, point)));
            }
            _ => return,
        }
        if matches!(drag, Drag::Orbit(_) | Drag::Pan(_) | Drag::Look) {
            session.shot.aim = Aim::Steered;
        }
        self.note_motion();
    }

    /// It zooms, but sets the speed of one who is flying.
    pub(super) fn on_wheel(&mut self, delta: MouseScrollDelta) {
        let notches = match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        let (Some(ray), Some(session)) = (self.pointer_ray(), &mut self.session) else { return };
        if self.fly_camera.is_flying() || matches!(self.input.drag, Some((Drag::Look, _))) {
            self.fly_camera.turn_wheel(notches);
            let speed = self.fly_camera.metres_a_second(&session.shot.camera, &session.now());
            return self.interface.say(format!("Speed {speed:.1} m/s"));
        }
        let pivot = orbit::pivot(&session.shot.camera, &session.now(), ray);
        orbit::zoom(&mut session.shot.camera, &session.world, pivot, notches);
        session.shot.aim = Aim::Steered;
        self.note_motion();
    }

    /// Finds what is under the pointer, before a frame. Says whether the next should follow at once.
    pub(super) fn hover(&mut self) -> bool {
        let ray = self.pointer_ray().filter(|_| self.is_pointer_on_scene());
        let window = self.screen.size().as_vec2();
        let Some(session) = &mut self.session else { return false };
        let uv = session.pane_at(window, self.input.pointer).1 / session.pane_size(window);
        let uv = uv.clamp(Vec2::ZERO, Vec2::splat(0.9999));
        session.shot.probe = ray.and(session.shot.show.as_ref()).map(|_| uv);
        let eye = session.shot.camera.position;
        let hit = ray.and_then(|ray| session.now().pick(eye, ray));
        // Tools work on the ground, even behind a building.
        let sees_town = session.shot.effects.town && session.tools.current().is_none();
        let building = hit
            .filter(|_| sees_town)
            .and_then(|(point, _)| session.world.pick_building(eye, point));
        session.point_at(building.map(|point| (point, None)).or(hit))
    }

    /// Reads the flow, its curves, and any texture on show under the pointer, after a frame. Says whether they have changed.
    pub(super) fn take_reading(&mut self) -> bool {
        let ray = self.pointer_ray().filter(|_| self.is_pointer_on_scene());
        let Some(session) = &mut self.session else { return false };
        let (case, _) = session.pane_at(self.screen.size().as_vec2(), self.input.pointer);
        let (reading, is_probing) = self.renderer.for_case(case, |renderer| {
            let seen = ray.zip(case.of(&session.world, &session.shot));
            let water =
                seen.and_then(|(ray, (world, shot))| water_along(renderer, world, &shot, ray));
            (water, renderer.is_probing())
        });
        let frame = Duration::from_secs_f64(self.resolution.frame_seconds().unwrap_or(0.0));
        let is_charting = session.chart_flood(&mut self.renderer, frame, self.job.is_some());
        let texel = self.renderer.probed_texel().map(|texel| format!("{texel:.4?}"));
        let (figures, is_exact) = match self.interface.shows_lake_figures() {
            true => self
                .renderer
                .late_flood_figures(&session.world, &session.shot)
                .unwrap_or((None, true)),
            false => (None, true),
        };
        let was = std::mem::replace(&mut session.flow.figures, figures);
        let is_new =
            was.as_ref().map(Arc::as_ptr) != session.flow.figures.as_ref().map(Arc::as_ptr);
        (!is_exact || is_new || is_probing || is_charting)
            | (std::mem::replace(&mut session.flow.reading, reading) != reading)
            | (std::mem::replace(&mut self.interface.texel, texel.clone()) != texel)
    }
}
