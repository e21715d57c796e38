//! Everything but the world that decides a picture.

use std::sync::Arc;

use glam::{DVec3, UVec2};

use crate::camera::{Camera, Lens};
use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::sampling::Sample;
use crate::scene::Effects;
use crate::world::{Flight, FlowEvent, SunAngles, ViewSetup, World};

pub const MOST_SAMPLES: u32 = 4096;
/// An open shutter with fewer shows each sample as a picture of its own.
const SHUTTER_SAMPLES: u32 = 8;

/// One picture of a world: its camera, moment, size and quality.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// The named view that it is of, or else the scene's own camera.
    pub view: Option<String>,
    pub aim: Aim,
    /// The renderer brings these three up to the shot's time, as `aim` says.
    pub camera: Camera,
    pub sun: SunAngles,
    pub lens: Lens,
    /// Seconds of scene time.
    pub time: f64,
    /// For a pipeline warm-up: the time at which tracks are read, in place of `time`.
    pub keys_time: Option<f64>,
    /// Seconds that the frame stands for, over which flashes are averaged.
    pub interval: f64,
    /// The share of that for which the shutter is open, about `time`.
    pub shutter: f32,
    /// How many pictures are averaged, if the preset is not to choose.
    pub samples: Option<u32>,
    /// Which of them this is.
    pub sample: Sample,
    pub size: UVec2,
    /// The share of `size` that is really drawn, which the viewer lowers to hold its frame rate.
    pub resolution: f32,
    pub quality: Quality,
    pub effects: Effects,
    /// A frame graph texture to show in place of the picture.
    pub show: Option<String>,
    /// A place on it, from 0 to 1, whose values are wanted.
    pub probe: Option<glam::Vec2>,
    /// Times, in rising order, at which the user called for lightning.
    pub called_strikes: Vec<f64>,
    pub splashes: Vec<Splash>,
    /// What the user has done to the flow, in rising time.
    pub flow_events: Vec<FlowEvent>,
    /// Asks also for the passes that only another place would need, so that they are compiled.
    pub warming_up: bool,
}

/// What moves the camera.
#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// The view's own keys, if they move at all.
    View,
    /// The user. The sun and the lens are still the view's.
    Steered,
    Flight(Arc<Flight>),
}

/// Something that touched the water and makes rings for `Splash::LIFE` seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// On the mean surface.
    pub position: DVec3,
    pub time: f64,
    /// 1 is a thrown stone.
    pub size: f32,
}

impl Splash {
    pub const LIFE: f64 = 8.0;
}

impl Shot {
    /// The scene's own camera, or that of one of its named views, at time 0, 1280x720 and high quality.
    pub fn new(world: &World, view: Option<&str>) -> Result<Self> {
        let ViewSetup { camera, sun, lens } = world.view(view, 0.0)?;
        Ok(Self {
            view: view.map(str::to_owned),
            aim: Aim::View,
            camera,
            sun,
            lens,
            shutter: 0.0,
            samples: None,
            sample: Sample::CENTRE,
            time: 0.0,
            keys_time: None,
            interval: 1.0 / 30.0,
            size: UVec2::new(1280, 720),
            resolution: 1.0,
            quality: Quality::High,
            effects: world.scene.keys.effects,
            show: None,
            probe: None,
            called_strikes: Vec::new(),
            splashes: Vec::new(),
            flow_events: Vec::new(),
            warming_up: false,
        })
    }

    /// Sets the scene time, in seconds. Whatever is on a track follows it, the camera included.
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

    /// Sets how many jittered pictures are averaged, from 1 to 4,096, in place of the preset's choice.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self { samples: Some(samples.clamp(1, MOST_SAMPLES)), ..self }
    }

    /// What the viewer shows of it when it has all the time that it wants.
    pub fn settled(&self) -> Self {
        let (quality, samples) = self.quality.preset().settled;
        Self { quality, samples: Some(samples), resolution: 1.0, ..self.clone() }
    }

    /// Pixels drawn along each side of one of the picture's, as far as the preset's memory allows.
    pub fn supersampling(&self) -> f32 {
        let (preset, size) = (self.quality.preset(), self.size.as_vec2());
        let room = (preset.max_supersampled_pixels / size.element_product()).sqrt();
        room.min(8192.0 / size.max_element()).clamp(1.0, preset.supersampling)
    }

    pub fn sample_count(&self) -> u32 {
        let preset = self.quality.preset();
        let is_supersampled = self.supersampling() == preset.supersampling;
        let usual = if is_supersampled { 1 } else { preset.samples_in_place_of_supersampling };
        self.samples.unwrap_or(if self.shutter > 0.0 { SHUTTER_SAMPLES } else { usual })
    }
}
