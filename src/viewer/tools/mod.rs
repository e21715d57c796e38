//! What a click on the ground makes or moves. Each tool's work can be undone.

pub(super) mod items;
pub(super) mod lake;
mod lines;

use glam::{DVec3, Vec3Swizzles};

use super::session::Session;
use crate::diagnostic::Result;
use crate::world::Body;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Lake,
    Dam,
    River,
    Outline,
    Prop,
    Light,
    Source,
    Gauge,
    /// These two act on the running flow, and are in the timeline.
    Pour,
    Breach,
}

impl Tool {
    pub(super) fn acts_on_flow(self) -> bool {
        matches!(self, Self::Pour | Self::Breach)
    }

    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::Lake => {
                "Click the ground to fill what is shown. Drag up or down, there or on any lake, to set its level."
            }
            Self::Dam => {
                "Click one side of a valley, then the other, and press Enter. A lake fills behind it."
            }
            Self::River => "Click along its course, and press Enter.",
            Self::Outline => "Click around a lake's shore, and press Enter. A basin is dug for it.",
            Self::Prop => "Click to put the model down. On water, it floats.",
            Self::Light => "Click to stand a lamp there.",
            Self::Source => "Click where water is to well up.",
            Self::Gauge => "Click where the flood's level is to be recorded.",
            Self::Pour => "Click where water is to be poured.",
            Self::Breach => "Click on a dam to break it.",
        }
    }
}

#[derive(Default)]
pub(super) struct Tools {
    current: Option<Tool>,
    /// Whether things have handles to be dragged by.
    pub shows_handles: bool,
    /// The points so far of a line that is being drawn.
    pub line: Vec<DVec3>,
    /// The key of the lake, river, prop, light, source or gauge that was last made or taken hold of.
    pub selected: String,
    /// What the next prop is made from, if not the first built-in model.
    pub model: Option<String>,
    /// The ground or the water under the pointer.
    pub hover: Option<(DVec3, Option<Body>)>,
    pub preview: lake::Preview,
}

impl Tools {
    pub(super) fn current(&self) -> Option<Tool> {
        self.current
    }

    pub(super) fn take_up(&mut self, tool: Option<Tool>) {
        if std::mem::replace(&mut self.current, tool) != tool {
            self.line.clear();
        }
    }
}

impl Session {
    /// Says whether the picture is to be drawn again for it.
    pub(super) fn point_at(&mut self, hover: Option<(DVec3, Option<Body>)>) -> bool {
        self.tools.hover = hover;
        let dry =
            hover.filter(|(_, body)| body.is_none() && self.tools.current == Some(Tool::Lake));
        self.tools.preview.follow(&self.world, dry.map(|(point, _)| point.xz()))
    }

    /// A second click on the last point of a line ends it.
    pub(super) fn use_tool(&mut self, tool: Tool, point: DVec3) -> Result<()> {
        const SAME_POINT_RAD: f64 = 0.008;
        let reach = SAME_POINT_RAD * point.distance(self.shot.camera.position);
        match tool {
            Tool::Dam | Tool::River | Tool::Outline => match self.tools.line.last() {
                Some(last) if last.distance(point) < reach => self.finish_line(),
                _ => {
                    self.tools.line.push(point);
                    Ok(())
                }
            },
            _ => self.place(tool, point),
        }
    }
}
