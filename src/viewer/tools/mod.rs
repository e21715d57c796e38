//! What a click on the ground makes or moves. Each tool's work can be undone.

pub(super) mod flood;
pub(super) mod hydrograph;
pub(super) mod items;
pub(super) mod labels;
pub(super) mod lake;
mod lines;

use glam::{DVec3, Vec3Swizzles};
use serde_json::Value;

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
    Label,
    Source,
    Wall,
    Culvert,
    Section,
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
            Self::Label => "Click where the words are to be pinned.",
            Self::Source => {
                "Click each bank where the river comes in, or one point for a spring, and press Enter."
            }
            Self::Wall => "Click along it, from high ground to high ground, and press Enter.",
            Self::Culvert => "Click its two mouths, on either side of what it passes under.",
            Self::Section => {
                "Click the right bank and then the left, looking downstream, and press Enter."
            }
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
    /// The key of the thing that was last made or taken hold of.
    pub selected: String,
    /// What the next prop is made from, if not the first built-in model.
    pub model: Option<String>,
    /// The file of a hydrograph that came before its source.
    pub hydrograph: Option<String>,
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

/// A table's keys and their values.
type Values = Vec<(&'static str, Value)>;

impl Session {
    /// Gives a table its values, as one step to undo, and selects it. What is part of a flood
    /// begins one, if the scene has none.
    fn add(&mut self, table: String, values: Values) -> Result<()> {
        let mut changes = self.flow_for(&table, &values);
        changes.extend(values.into_iter().map(|(key, value)| (format!("{table}.{key}"), value)));
        let had_flow = self.keys().flow.is_some();
        self.edit_in_one_step(&changes)?;
        if !had_flow && self.keys().flow.is_some() {
            self.shot.time = 0.0;
        }
        self.tools.selected = table;
        Ok(())
    }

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
            Tool::Prop | Tool::Light | Tool::Label | Tool::Gauge => self.place(tool, point),
            _ if self.tools.line.last().is_some_and(|last| last.distance(point) < reach) => {
                self.finish_line()
            }
            _ => {
                self.tools.line.push(point);
                let is_whole = tool == Tool::Culvert && self.tools.line.len() == 2;
                if is_whole { self.finish_line() } else { Ok(()) }
            }
        }
    }
}
