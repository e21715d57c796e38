//! Everything but the world that decides a picture.

use glam::{DVec3, UVec2};

use crate::camera::Camera;
use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::scene::{Effects, Sun};
use crate::world::{FlowEvent, World};

/// One picture of a world: its camera, moment, size and quality.
#[derive(Clone, Debug)]
pub struct Shot {
    pub(crate) camera: Camera,
    pub(crate) sun: Sun,
    /// Seconds of scene time.
    pub(crate) time: f64,
    /// Seconds that the frame stands for, over which flashes are averaged.
    pub(crate) interval: f64,
    pub(crate) size: UVec2,
    /// The share of `size` that is really drawn, which the viewer lowers to hold its frame rate.
    pub(crate) resolution: f32,
    pub(crate) quality: Quality,
    pub(crate) effects: Effects,
    /// A frame graph texture to show in place of the picture.
    pub(crate) show: Option<String>,
    /// Times, in rising order, at which the user called for lightning.
    pub(crate) called_strikes: Vec<f64>,
    pub(crate) splashes: Vec<Splash>,
    /// What the user has done to the flow, in rising time.
    pub(crate) flow_events: Vec<FlowEvent>,
    /// Asks also for the passes that only another place would need, so that they are compiled.
    pub(crate) warming_up: bool,
}

/// Something that touched the water and makes rings for `Splash::LIFE` seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Splash {
    /// On the mean surface.
    pub position: DVec3,
    pub time: f64,
    /// 1 is a thrown stone.
    pub size: f32,
}

impl Splash {
    pub(crate) const LIFE: f64 = 8.0;
}

impl Shot {
    /// The scene's own camera, or that of one of its named views, at time 0, 1280x720 and high quality.
    pub fn new(world: &World, view: Option<&str>) -> Result<Self> {
        let (camera, sun) = world.view(view)?;
        Ok(Self {
            camera,
            sun,
            time: 0.0,
            interval: 1.0 / 30.0,
            size: UVec2::new(1280, 720),
            resolution: 1.0,
            quality: Quality::High,
            effects: world.scene.keys.effects,
            show: None,
            called_strikes: Vec::new(),
            splashes: Vec::new(),
            flow_events: Vec::new(),
            warming_up: false,
        })
    }

    /// Sets the scene time, in seconds.
    #[must_use]
    pub fn at_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Sets the picture's size, in pixels.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    /// Sets the quality preset.
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }
}
