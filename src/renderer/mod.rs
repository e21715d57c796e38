//! Turns a world and a shot into a picture. It sees no clock, window or input.

#[cfg(test)]
mod data_tests;
#[cfg(test)]
mod extremes;
mod frame;
mod heap;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod weather_tests;

use std::path::Path;
use std::time::Duration;

use glam::DVec2;
use image::{Rgb32FImage, RgbaImage};

use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::shaders::Library;
use crate::graph::{Graph, Runtime, Texture, TextureList, TextureShape};
use crate::passes::aov::{self, Nearest};
pub(crate) use crate::passes::floodwater::Sounding;
use crate::passes::{post, show};
use crate::scene::Effects;
use crate::shot::Shot;
use crate::world::{Moment, World};

pub(crate) const LARGEST_PICTURE: u32 = 8192;
const BYTES: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws worlds. It keeps compiled shaders and baked textures, so make one and use it again.
pub struct Renderer {
    runtime: Runtime,
    state: frame::State,
    textures: TextureList,
    trimmer: heap::Trimmer,
}

/// A picture as data. Each channel runs row by row.
pub(crate) struct Layers {
    /// Linear light: exposed, but not tone mapped.
    pub light: Rgb32FImage,
    /// Metres along the camera's axis to the nearest ground, prop or water; infinite for sky.
    pub z: Vec<f32>,
    /// The share of the pixel in which that is water.
    pub water: Vec<f32>,
}

/// A frame that has been declared, and can be run.
struct Declared<'a> {
    graph: Graph<'a>,
    picture: Texture,
    nearest: Nearest,
}

impl Renderer {
    /// Opens the best graphics adapter. It needs no window or display.
    pub fn new() -> Result<Self> {
        Ok(Self::on(Gpu::headless()?))
    }

    /// Draws one picture, in sRGB.
    pub fn render(&mut self, world: &World, shot: &Shot) -> Result<RgbaImage> {
        let Declared { graph, picture, .. } = self.declare_as(world.at(shot.time), shot, BYTES)?;
        let bytes = graph.run()?.read(&picture)?;
        RgbaImage::from_raw(shot.size.x, shot.size.y, bytes)
            .ok_or_else(|| Error::new("the GPU returned part of a picture"))
    }

    pub(crate) fn on(gpu: Gpu) -> Self {
        Self {
            runtime: Runtime::new(gpu, Library::embedded()),
            state: Default::default(),
            textures: Default::default(),
            trimmer: Default::default(),
        }
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.runtime.gpu
    }

    pub(crate) fn render_layers(&mut self, world: &World, shot: &Shot) -> Result<Layers> {
        self.layers_at(world.at(shot.time), shot)
    }

    #[cfg(test)]
    pub(crate) fn render_linear(&mut self, world: &World, shot: &Shot) -> Result<Rgb32FImage> {
        self.render_layers(world, shot).map(|layers| layers.light)
    }

    fn layers_at(&mut self, moment: Moment, shot: &Shot) -> Result<Layers> {
        let Declared { mut graph, picture, nearest } =
            self.declare_as(moment, shot, post::LINEAR_FORMAT)?;
        let samples = aov::gather(&mut graph, &nearest);
        graph.keep(&samples);
        let frame = graph.run()?;
        let (z, water) =
            aov::Samples { size: samples.size(), texels: frame.read(&samples)? }.resolve(shot.size);
        let texels: Vec<[half::f16; 4]> = frame.read(&picture)?;
        let light = Rgb32FImage::from_fn(shot.size.x, shot.size.y, |x, y| {
            let [r, g, b, _] = texels[(y * shot.size.x + x) as usize].map(f32::from);
            [r, g, b].into()
        });
        Ok(Layers { light, z, water })
    }

    /// Records and submits a frame into a texture of the shot's size, without waiting for it.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        shot: &Shot,
        target: &wgpu::Texture,
    ) -> Result<()> {
        let import = |graph: &mut Graph| graph.import("picture", target);
        self.declare(world.at(shot.time), shot, import)?.graph.run().map(drop)
    }

    /// Runs a world's flow toward the shot's time for about `budget`, and gives the time reached.
    /// Drawing at that time then has no wait.
    pub(crate) fn seek(&mut self, world: &World, shot: &Shot, budget: Duration) -> Result<f64> {
        self.state.floodwater.seek(&mut self.runtime, world, shot, Some(budget))
    }

    /// The water of the last frame at a place, if its flow has data there.
    pub(crate) fn sound(&mut self, world: &World, place: DVec2) -> Result<Option<Sounding>> {
        self.state.floodwater.sound(&mut self.runtime, world, place)
    }

    /// One for the shot as it is, and one for each effect flipped.
    pub(crate) const WARM_UP_STEPS: usize = Effects::NAMES.len() + 1;

    /// Draws a small frame. After every step has, no hotkey has to wait for a compiler.
    pub(crate) fn warm_up(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
        step: usize,
    ) -> Result<()> {
        let mut small = Shot { show: None, warming_up: true, ..shot.clone() }.with_size(64, 36);
        small.splashes.push(crate::shot::Splash {
            position: shot.camera.position,
            time: shot.time,
            size: 1.0,
        });
        small.called_strikes = vec![shot.time - 0.05];
        if let Some(name) = Effects::NAMES.get(step) {
            small.effects.set(name, !shot.effects.is_on(name));
        }
        self.declare_as(world.at(small.time), &small, format)?.graph.run()?;
        self.gpu().wait()
    }

    pub(crate) fn time_passes(&mut self, on: bool) {
        self.runtime.timings.enable(&self.runtime.gpu, on);
    }

    /// Milliseconds that each pass of the last frame took. Waits for the GPU.
    pub(crate) fn pass_times(&mut self) -> Vec<(String, f64)> {
        self.runtime.timings.read(&self.runtime.gpu)
    }

    pub(crate) fn gpu_bytes(&self) -> u64 {
        self.runtime.bytes()
    }

    /// What `Shot::show` could have named in the last frame.
    pub(crate) fn texture_names(&self) -> Vec<String> {
        show::names(&self.textures)
    }

    /// The frame's graph, as Mermaid.
    pub(crate) fn diagram(&mut self, world: &World, shot: &Shot) -> Result<String> {
        self.declare_as(world.at(shot.time), shot, BYTES)?.graph.diagram()
    }

    /// Takes shaders from a folder in place of the embedded ones, unless one of them is broken.
    pub(crate) fn load_shaders(&mut self, folder: &Path) -> Result<()> {
        let mut runtime = Runtime::new(self.gpu().clone(), Library::from_folder(folder)?);
        runtime.timings = std::mem::take(&mut self.runtime.timings);
        (self.runtime, self.state) = (runtime, Default::default());
        Ok(())
    }

    /// Of each prop, once the flow has moved it.
    #[cfg(test)]
    pub(crate) fn poses(&mut self, world: &World, shot: &Shot) -> Vec<crate::world::Pose> {
        let mut moment = world.at(shot.time);
        self.state.floodwater.advance(&mut self.runtime, &mut moment, shot).unwrap();
        moment.poses
    }

    /// The texels of one of the frame's textures.
    #[cfg(test)]
    pub(crate) fn texels<T: bytemuck::Pod>(
        &mut self,
        world: &World,
        shot: &Shot,
        name: &str,
    ) -> Vec<T> {
        let mut graph = self.declare_as(world.at(shot.time), shot, BYTES).unwrap().graph;
        let texture = graph.find_texture(name).expect(name);
        graph.keep(&texture);
        graph.run().unwrap().read(&texture).unwrap()
    }

    fn declare_as(
        &mut self,
        moment: Moment,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> Result<Declared<'_>> {
        self.declare(moment, shot, |graph| {
            graph.texture("picture", TextureShape::flat(shot.size, format))
        })
    }

    fn declare(
        &mut self,
        mut moment: Moment,
        shot: &Shot,
        target: impl FnOnce(&mut Graph) -> Texture,
    ) -> Result<Declared<'_>> {
        if shot.size.min_element() == 0 || shot.size.max_element() > LARGEST_PICTURE {
            return Err(Error::new(format!(
                "a picture of {}x{} cannot be drawn: each side must be from 1 to the limit of 8,192 pixels",
                shot.size.x, shot.size.y
            )));
        }
        if !shot.time.is_finite() {
            return Err(Error::new("the time must be a finite number of seconds"));
        }
        self.trimmer.on_frame(moment.world);
        let soundings = self.state.floodwater.advance(&mut self.runtime, &mut moment, shot)?;
        let mut graph = self.runtime.graph();
        let (frame, nearest) =
            frame::declare(&mut graph, &mut self.state, &moment, shot, soundings);
        let mut picture = target(&mut graph);
        // A texture that is shown takes the picture's place, but may be one of those that develop it.
        let mut unseen = shot.show.as_ref().map(|_| graph.texture_like(&picture));
        post::develop(&mut graph, shot, &frame, unseen.as_mut().unwrap_or(&mut picture));
        self.textures = graph.texture_list();
        if let Some(name) = &shot.show {
            show::draw(&mut graph, name, &frame, &mut picture)?;
        }
        graph.keep(&picture);
        Ok(Declared { graph, picture, nearest })
    }
}
