//! What the keyboard and the pointer are doing.

use glam::{DVec3, Vec2};
use winit::keyboard::ModifiersState;

use super::tools::items::Handle;
use super::tools::lake::LakeDrag;
use super::touch::Fingers;

#[derive(Default)]
pub(super) struct Input {
    pub modifiers: ModifiersState,
    /// In pixels.
    pub pointer: Vec2,
    /// With where the pointer was when it began.
    pub drag: Option<(Drag, Vec2)>,
    pub fingers: Fingers,
}

/// What a held button does.
pub(super) enum Drag {
    /// It is a click, unless the pointer moves; then it orbits this point.
    Undecided(DVec3),
    Orbit(DVec3),
    Pan(DVec3),
    Look,
    Level(LakeDrag),
    Handle(Handle),
}

impl Input {
    pub(super) fn is_shifted(&self) -> bool {
        self.modifiers.shift_key()
    }

    /// Ctrl, or Command on a Mac.
    pub(super) fn has_control(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }
}
