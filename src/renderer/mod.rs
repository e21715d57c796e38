//! Turns a world and a shot into a picture. It sees no clock, window or input.

#[cfg(test)]
mod extremes;
mod frame;
#[cfg(test)]
mod tests;

use std::path::Path;

use image::{Rgb32FImage, RgbaImage};

use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::shaders::Library;
use crate::graph::{Graph, Runtime, Texture, TextureShape};
use crate::passes::post;
use crate::scene::Effects;
use crate::shot::Shot;
use crate::world::World;

pub(crate) const LARGEST_PICTURE: u32 = 8192;

/// Draws worlds. It keeps compiled shaders and baked textures, so make one and use it again.
pub struct Renderer {
    runtime: Runtime,
    texture_names: Vec<&'static str>,
}

impl Renderer {
    /// Opens the best graphics adapter. It needs no window or display.
    pub fn new() -> Result<Self> {
        Ok(Self::on(Gpu::headless()?))
    }

    /// Draws one picture, in sRGB.
    pub fn render(&mut self, world: &World, shot: &Shot) -> Result<RgbaImage> {
        let bytes = self.capture(world, shot, wgpu::TextureFormat::Rgba8Unorm)?;
        RgbaImage::from_raw(shot.size.x, shot.size.y, bytes)
            .ok_or_else(|| Error::new("the GPU returned part of a picture"))
    }

    pub(crate) fn on(gpu: Gpu) -> Self {
        Self { runtime: Runtime::new(gpu, Library::embedded()), texture_names: Vec::new() }
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.runtime.gpu
    }

    /// The picture in linear light: exposed, but not tone mapped.
    pub(crate) fn render_linear(&mut self, world: &World, shot: &Shot) -> Result<Rgb32FImage> {
        let texels: Vec<[half::f16; 4]> = self.capture(world, shot, post::LINEAR_FORMAT)?;
        Ok(Rgb32FImage::from_fn(shot.size.x, shot.size.y, |x, y| {
            let [r, g, b, _] = texels[(y * shot.size.x + x) as usize].map(f32::from);
            [r, g, b].into()
        }))
    }

    /// Records and submits a frame into a texture of the shot's size, without waiting for it.
    pub(crate) fn draw(
        &mut self,
        world: &World,
        shot: &Shot,
        target: &wgpu::Texture,
    ) -> Result<()> {
        let (graph, _) = self.declare(world, shot, |graph| graph.import("picture", target))?;
        graph.run().map(drop)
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
        let shape = TextureShape::flat(small.size, format);
        self.declare(world, &small, |graph| graph.texture("picture", shape))?.0.run()?;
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
        self.texture_names.iter().map(ToString::to_string).collect()
    }

    /// The frame's graph, as Mermaid.
    pub(crate) fn diagram(&mut self, world: &World, shot: &Shot) -> Result<String> {
        let shape = TextureShape::flat(shot.size, wgpu::TextureFormat::Rgba8Unorm);
        self.declare(world, shot, |graph| graph.texture("picture", shape))?.0.diagram()
    }

    /// Takes shaders from a folder in place of the embedded ones, unless one of them is broken.
    pub(crate) fn load_shaders(&mut self, folder: &Path) -> Result<()> {
        let mut runtime = Runtime::new(self.gpu().clone(), Library::from_folder(folder)?);
        runtime.timings = std::mem::take(&mut self.runtime.timings);
        self.runtime = runtime;
        Ok(())
    }

    /// The texels of one of the frame's textures.
    #[cfg(test)]
    pub(crate) fn texels<T: bytemuck::Pod>(
        &mut self,
        world: &World,
        shot: &Shot,
        name: &str,
    ) -> Vec<T> {
        let mut graph = self.runtime.graph();
        frame::declare(&mut graph, world, shot);
        let texture = graph.find_texture(name).expect(name);
        graph.keep(&texture);
        graph.run().unwrap().read(&texture).unwrap()
    }

    fn capture<T: bytemuck::Pod>(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> Result<Vec<T>> {
        let shape = TextureShape::flat(shot.size, format);
        let (graph, picture) =
            self.declare(world, shot, |graph| graph.texture("picture", shape))?;
        graph.run()?.read(&picture)
    }

    fn declare(
        &mut self,
        world: &World,
        shot: &Shot,
        target: impl FnOnce(&mut Graph) -> Texture,
    ) -> Result<(Graph<'_>, Texture)> {
        if shot.size.min_element() == 0 || shot.size.max_element() > LARGEST_PICTURE {
            return Err(Error::new(format!(
                "a picture of {}x{} cannot be drawn: each side must be from 1 to the limit of 8,192 pixels",
                shot.size.x, shot.size.y
            )));
        }
        if !shot.time.is_finite() {
            return Err(Error::new("the time must be a finite number of seconds"));
        }
        let mut graph = self.runtime.graph();
        let light = frame::declare(&mut graph, world, shot);
        self.texture_names = graph.texture_names();

        let mut picture = target(&mut graph);
        match &shot.show {
            None => post::develop(&mut graph, shot, &light, &mut picture),
            Some(name) => post::show(&mut graph, name, &light, &mut picture)?,
        }
        graph.keep(&picture);
        Ok((graph, picture))
    }
}
