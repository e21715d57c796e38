//! Fingers on the scene: one is the left button, and two pan and pinch.

use glam::{Vec2, vec2};
use winit::event::{ElementState, MouseButton, Touch, TouchPhase};

use super::app::App;
use super::input::Drag;
use super::orbit;

/// Those that are down, the earliest first, with their pixels.
#[derive(Default)]
pub(super) struct Fingers(Vec<(u64, Vec2)>);

impl Fingers {
    /// Midway between the first two, and how far apart they are.
    fn pinch(&self) -> Option<(Vec2, f32)> {
        let [(_, first), (_, second), ..] = self.0[..] else { return None };
        Some((first.midpoint(second), first.distance(second).max(1.0)))
    }
}

impl App {
    pub(super) fn on_touch(&mut self, touch: &Touch) {
        let pixel = vec2(touch.location.x as f32, touch.location.y as f32);
        let fingers = &mut self.input.fingers;
        let before = fingers.pinch();
        match (touch.phase, fingers.0.iter().position(|(id, _)| *id == touch.id)) {
            (TouchPhase::Started, None) => fingers.0.push((touch.id, pixel)),
            (TouchPhase::Moved, Some(index)) => fingers.0[index].1 = pixel,
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(index)) => _ = fingers.0.remove(index),
            _ => return,
        }
        match (touch.phase, before, fingers.pinch()) {
            (TouchPhase::Moved, Some((_, was_apart)), Some((middle, apart))) => {
                self.on_move(middle);
                if let (Some((Drag::Pan(pivot), _)), Some(session)) =
                    (&self.input.drag, &mut self.session)
                {
                    let notches = orbit::notches_to_magnify(apart / was_apart);
                    orbit::zoom(&mut session.shot.camera, &session.world, *pivot, notches);
                }
            }
            (TouchPhase::Moved, ..) => self.on_move(pixel),
            (_, _, Some((middle, _))) => self.press_at(middle, MouseButton::Middle),
            (TouchPhase::Started, ..) => self.press_at(pixel, MouseButton::Left),
            (phase, ..) => {
                self.input.drag.take_if(|_| phase == TouchPhase::Cancelled);
                self.on_button(MouseButton::Left, ElementState::Released);
            }
        }
    }

    fn press_at(&mut self, pixel: Vec2, button: MouseButton) {
        self.input.pointer = pixel;
        self.on_button(button, ElementState::Pressed);
    }
}
