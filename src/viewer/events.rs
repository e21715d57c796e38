//! Turns the window's events into flight and actions.

use glam::vec2;
use winit::event::{KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::app::App;
use super::input::Input;
use super::keys::{self, Action};

impl App {
    pub(super) fn on_event(&mut self, event: WindowEvent) {
        match event {
            // A hidden window has no frames for these to wait for.
            WindowEvent::Occluded(_) | WindowEvent::CloseRequested => self.handle(&event),
            event => self.event_queue.push(event),
        }
        self.catch_up();
    }

    pub(super) fn catch_up(&mut self) {
        while !self.is_done
            && let Some(event) = self.event_queue.pop()
        {
            self.handle(&event);
        }
    }

    fn handle(&mut self, event: &WindowEvent) {
        self.screen.on_event(event);
        match event {
            WindowEvent::CloseRequested => self.act(Action::Quit),
            WindowEvent::DroppedFile(path) => self.act(Action::Open(path.clone())),
            // The releases of whatever is held will go to another window.
            WindowEvent::Focused(false) => {
                self.fly_camera.release_all();
                self.input = Input { pointer: self.input.pointer, ..Input::default() };
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                self.input.modifiers = modifiers.state();
                if self.input.has_control() {
                    self.fly_camera.release_all();
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.on_key(event),
            WindowEvent::MouseInput { state, button, .. } => self.on_button(*button, *state),
            WindowEvent::MouseWheel { delta, .. } if self.is_pointer_on_scene() => {
                self.on_wheel(*delta)
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.on_move(vec2(position.x as f32, position.y as f32));
            }
            WindowEvent::Touch(touch) => self.on_touch(touch),
            WindowEvent::Resized(_) => self.note_motion(),
            WindowEvent::MouseWheel { .. }
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(_)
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
            return self.fly_camera.release(position);
        }
        if ((self.screen.is_typing() || self.interface.browser.is_some()) && !with_control)
            || self.input.modifiers.alt_key()
        {
            return;
        }
        let action = if self.interface.question.is_some() {
            keys::answer(position, &event.logical_key)
        } else {
            if !with_control && !event.repeat {
                self.fly_camera.press(position);
            }
            match keys::action(position, &event.logical_key, with_control) {
                Some(Action::Save) if self.input.is_shifted() => Some(Action::SaveWithCamera),
                Some(Action::Undo) if self.input.is_shifted() => Some(Action::Redo),
                action => action,
            }
        };
        let may_repeat =
            |action: &Action| matches!(action, Action::Strike | Action::Undo | Action::Redo);
        if let Some(action) = action.filter(|action| !event.repeat || may_repeat(action)) {
            self.act(action);
        }
    }
}
