//! Turns the window's events into flight, clicks and actions.

use glam::{Vec2, Vec3, vec2};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::app::App;
use super::flow_tool::{disturb, under};
use super::input::Input;
use super::keys::{self, Action};
use super::lake_tool::LakeDrag;
use super::pilot;
use super::ui::Leaving;
use crate::camera::View;
use crate::shot::Aim;

const PIXELS_PER_NOTCH: f32 = 50.0;

impl App {
    pub(super) fn on_event(&mut self, event: &WindowEvent) {
        self.screen.on_event(event);
        match event {
            WindowEvent::CloseRequested => self.act(Action::Quit),
            WindowEvent::DroppedFile(path) => self.ask_to_leave(Leaving::Open(path.clone())),
            // The releases of whatever is held will go to another window.
            WindowEvent::Focused(false) => {
                self.pilot.release_all();
                self.input = Input { pointer: self.input.pointer, ..Input::default() };
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.input.modifiers = modifiers.state();
                if self.input.has_control() {
                    self.pilot.release_all();
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.on_key(event),
            WindowEvent::MouseInput { state, button, .. } => self.on_button(*button, *state),
            WindowEvent::MouseWheel { delta, .. } if self.is_pointer_on_scene() => {
                self.on_wheel(*delta)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let is_dragging = self.on_move(vec2(position.x as f32, position.y as f32));
                if is_dragging {
                    self.note_motion();
                } else if !self.interface.takes_pointer()
                    && self.session.as_ref().is_none_or(|it| it.world.flow.is_none())
                {
                    return;
                }
            }
            WindowEvent::Resized(_) => self.note_motion(),
            WindowEvent::MouseWheel { .. }
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(_)
            | WindowEvent::Touch(_)
            | WindowEvent::Ime(_) => {}
            _ => return,
        }
        self.wake();
    }

    fn on_key(&mut self, event: &KeyEvent) {
        let position = match event.physical_key {
            PhysicalKey::Code(position) => position,
            PhysicalKey::Unidentified(_) => KeyCode::Fn,
        };
        let with_control = self.input.has_control();
        if !event.state.is_pressed() {
            return self.pilot.release(position);
        }
        if (self.screen.is_typing() && !with_control) || self.input.modifiers.alt_key() {
            return;
        }
        let action = if self.interface.question.is_some() {
            keys::answer(position, &event.logical_key)
        } else {
            if !with_control && !event.repeat {
                self.pilot.press(position);
            }
            match keys::action(position, &event.logical_key, with_control) {
                Some(Action::Save) if self.input.is_shifted() => Some(Action::SaveWithCamera),
                action => action,
            }
        };
        let may_repeat = |action: &Action| matches!(action, Action::Strike | Action::Undo);
        if let Some(action) = action.filter(|action| !event.repeat || may_repeat(action)) {
            self.act(action);
        }
    }

    fn is_pointer_on_scene(&self) -> bool {
        self.interface.question.is_none() && !self.screen.is_ui_at(self.input.pointer)
    }

    fn on_button(&mut self, button: MouseButton, state: ElementState) {
        let is_down_on_scene = state.is_pressed() && self.is_pointer_on_scene();
        match button {
            MouseButton::Right => self.input.is_looking = is_down_on_scene,
            MouseButton::Left if is_down_on_scene => self.click(),
            MouseButton::Left => {
                if let (Some(_), Some(session)) = (self.input.lake_drag.take(), &mut self.session) {
                    session.document.end_gesture();
                }
            }
            _ => {}
        }
    }

    fn pointer_ray(&self) -> Option<Vec3> {
        let (size, session) = (self.screen.size().as_vec2(), self.session.as_ref()?);
        let view = View::main(&session.shot.camera, size.as_uvec2(), size.x / size.y)
            .exaggerated(session.keys().exaggeration());
        Some(view.ray((self.input.pointer / size * 2.0 - 1.0) * vec2(1.0, -1.0)))
    }

    /// Reads the flow under the pointer, and says whether that has changed.
    pub(super) fn take_reading(&mut self) -> bool {
        let ray = self.pointer_ray().filter(|_| self.is_pointer_on_scene());
        let Some(session) = self.session.as_mut().filter(|it| it.world.flow.is_some()) else {
            return false;
        };
        let eye = session.shot.camera.position;
        let found = ray.and_then(|ray| under(&mut self.renderer, &session.world, eye, ray).ok()?);
        let reading = found.map(|(_, water)| water);
        std::mem::replace(&mut session.flow.reading, reading) != reading
    }

    fn click(&mut self) {
        let (Some(ray), Some(session)) = (self.pointer_ray(), &mut self.session) else { return };
        if session.world.flow.is_some() && !self.interface.has_lake_tool() {
            let outcome = disturb(&mut self.renderer, &session.world, &mut session.shot, ray);
            let outcome =
                outcome.map(|words| words.into_iter().for_each(|it| self.interface.say(it)));
            return self.interface.report(outcome);
        }
        let Some((point, body)) = session.now().pick(session.shot.camera.position, ray) else {
            return;
        };
        if self.interface.has_lake_tool() {
            match LakeDrag::begin(session, point, body) {
                Ok(drag) => {
                    self.interface.select_lake(drag.lake);
                    self.input.lake_drag = Some((drag, self.input.pointer));
                }
                Err(error) => self.interface.say(error),
            }
        } else if body.is_some() {
            session.splash(point, 1.0);
        }
    }

    /// Says whether the move was part of a drag.
    fn on_move(&mut self, pointer: Vec2) -> bool {
        let before = std::mem::replace(&mut self.input.pointer, pointer);
        let Some(session) = &mut self.session else { return false };
        let height = session.shot.size.y as f32;
        if self.input.is_looking {
            session.shot.aim = Aim::Steered;
            pilot::look(&mut session.shot.camera, (pointer - before) / height);
        }
        if let Some((drag, start)) = &self.input.lake_drag {
            self.interface.report(drag.drag(session, ((start.y - pointer.y) / height).into()));
        }
        self.input.is_looking || self.input.lake_drag.is_some()
    }

    fn on_wheel(&mut self, delta: MouseScrollDelta) {
        self.pilot.turn_wheel(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        });
        self.interface.say(format!("Speed {:.1} m/s", self.pilot.metres_a_second));
    }
}
