//! Keeps input in order when frames are slow. Hotkeys and drags act at once, but egui sees a button
//! only in the next frame, so whatever follows a button waits for that frame.

use std::collections::VecDeque;

use winit::event::{TouchPhase, WindowEvent};

#[derive(Default)]
pub(super) struct EventQueue {
    events: VecDeque<WindowEvent>,
    awaits_frame: bool,
}

impl EventQueue {
    pub(super) fn push(&mut self, event: WindowEvent) {
        self.events.push_back(event);
    }

    /// The next event, if its turn has come.
    pub(super) fn pop(&mut self) -> Option<WindowEvent> {
        let event = self.events.pop_front_if(|_| !self.awaits_frame)?;
        self.awaits_frame = match &event {
            WindowEvent::MouseInput { .. } => true,
            WindowEvent::Touch(touch) => touch.phase != TouchPhase::Moved,
            _ => false,
        };
        Some(event)
    }

    /// egui has seen all that was popped.
    pub(super) fn on_frame(&mut self) {
        self.awaits_frame = false;
    }
}
