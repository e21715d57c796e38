//! What the keyboard and the pointer are doing.

use glam::Vec2;
use winit::keyboard::ModifiersState;

use super::lake_tool::LakeDrag;

#[derive(Default)]
pub(super) struct Input {
    pub modifiers: ModifiersState,
    /// In pixels.
    pub pointer: Vec2,
    pub is_looking: bool,
    /// With where the pointer was when it began.
    pub lake_drag: Option<(LakeDrag, Vec2)>,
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
