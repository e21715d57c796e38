//! The public API. Each type wraps a member crate's, whose other methods are no promise.

use std::path::Path;

use eyewall_render::renderer;
use eyewall_world::{scene, shot, world};
use image::RgbaImage;

use crate::{Error, Quality, embedded};

/// A scene file that has been read and checked.
#[derive(Clone, Debug, Default)]
pub struct Scene(scene::Scene);

impl Scene {
    /// Reads a scene file, a pack, a built-in scene such as `storm`, or a bare heightmap.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        embedded::provide();
        scene::Scene::open(path).map(Self)
    }

    /// Reads a scene from TOML text. Its paths are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        embedded::provide();
        scene::Scene::parse(text).map(Self)
    }
}

/// A scene's terrain, water and props, loaded and ready to draw.
#[derive(Clone)]
pub struct World {
    inner: world::World,
    lakes: Vec<Lake>,
}

impl World {
    /// Reads the scene's files and fills its lakes. It needs no GPU.
    pub fn load(scene: &Scene) -> Result<Self, Error> {
        embedded::provide();
        let inner = world::World::load(&scene.0)?;
        Ok(Self { lakes: inner.lakes().iter().cloned().map(Lake).collect(), inner })
    }

    /// In the scene's order.
    pub fn lakes(&self) -> &[Lake] {
        &self.lakes
    }
}

/// A filled lake's figures.
#[derive(Clone)]
pub struct Lake(world::Lake);

impl Lake {
    /// As the scene names it.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The elevation of its surface, in metres.
    pub fn level(&self) -> f64 {
        self.0.level()
    }

    /// In square metres.
    pub fn area(&self) -> f64 {
        self.0.area()
    }

    /// In cubic metres.
    pub fn volume(&self) -> f64 {
        self.0.volume()
    }

    /// In metres.
    pub fn max_depth(&self) -> f64 {
        self.0.max_depth()
    }
}

/// One picture of a world: its camera, moment, size and quality.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot(shot::Shot);

impl Shot {
    /// The scene's own camera, or that of one of its named views, at time 0, 1280x720 and high quality.
    pub fn new(world: &World, view: Option<&str>) -> Result<Self, Error> {
        shot::Shot::new(&world.inner, view).map(Self)
    }

    /// Sets the scene time, in seconds. Whatever is on a track follows it, the camera included.
    #[must_use]
    pub fn at_time(self, time: f64) -> Self {
        Self(self.0.at_time(time))
    }

    /// Sets the picture's size, in pixels.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self(self.0.with_size(width, height))
    }

    /// Sets the quality preset.
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self(self.0.with_quality(quality))
    }

    /// Sets how many jittered pictures are averaged, from 1 to 4,096, in place of the preset's choice.
    #[must_use]
    pub fn with_samples(self, samples: u32) -> Self {
        Self(self.0.with_samples(samples))
    }
}

/// Draws worlds. It keeps compiled shaders and baked textures, so make one and use it again.
pub struct Renderer(renderer::Renderer);

impl Renderer {
    /// Opens the best graphics adapter. It needs no window or display.
    pub fn new() -> Result<Self, Error> {
        embedded::provide();
        renderer::Renderer::new().map(Self)
    }

    /// Draws one picture, in sRGB. It never depends on what was drawn before.
    pub fn render(&mut self, world: &World, shot: &Shot) -> Result<RgbaImage, Error> {
        self.0.render(&world.inner, &shot.0)
    }
}
