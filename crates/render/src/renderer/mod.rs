//! Turns a world and a shot into a picture. It sees no clock, window or input.

mod aim;
mod compare;
#[cfg(test)]
mod data_tests;
#[cfg(test)]
mod edge_tests;
#[cfg(test)]
mod extremes;
mod figures;
mod frame;
mod heap;
mod heave;
#[cfg(test)]
mod lens_tests;
mod live;
#[cfg(test)]
mod live_tests;
mod scenery;
#[cfg(test)]
mod sky_tests;
#[cfg(test)]
mod story_tests;
#[cfg(test)]
mod tests;
mod warm_up;
#[cfg(test)]
mod weather_tests;

use image::{Rgb32FImage, RgbaImage};

use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::graph::{BakeCache, Budget, Graph, Latest, PassTimes, Runtime, Texture, TextureList};
use crate::import::Location;
use crate::passes::post::accumulation::Accumulation;
use crate::passes::post::aov::{self, Nearest};
use crate::passes::post::labels;
use crate::passes::post::show;
use crate::passes::post::taa::{History, MotionState};
use crate::passes::post::tone_map;
pub use crate::passes::water::floodwater::Probe;
use crate::sampling::Sample;
use crate::shaders;
use crate::shot::Shot;
use crate::solver::Simulation;
use crate::world::{Moment, World};
use aim::Aimed;
pub use compare::Case;
use frame::Seen;

pub const LARGEST_PICTURE: u32 = 8192;
const BYTES: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws worlds. It keeps compiled shaders and baked textures, so make one and use it again.
pub struct Renderer {
    runtime: Runtime,
    state: frame::State,
    simulation: Simulation,
    /// The world and the time that `seek` gave for the next frame.
    sought: Option<(u64, f64)>,
    live: live::Live,
    heave: heave::HeaveSamples,
    textures: TextureList,
    /// The texel that `Shot::probe` asks for.
    texel: Latest<(), [f32; 4]>,
    trimmer: heap::Trimmer,
    figures: figures::State,
    comparison: compare::State,
}

/// A picture as data. Each channel runs row by row.
pub struct Layers {
    /// Linear light: exposed, but not tone mapped.
    pub light: Rgb32FImage,
    /// Metres along the camera's axis to the nearest ground, prop or water; infinite for sky.
    pub z: Vec<f32>,
    /// The share of the pixel in which that is water.
    pub water: Vec<f32>,
}

/// How a frame's light is combined with that of others, before post-processing.
enum AntiAliasing<'a> {
    Single,
    /// It joins the other samples of its picture, and their mean is shown.
    Accumulated(&'a mut Accumulation),
    /// It is blended with the frames before it.
    Temporal(&'a mut History, &'a mut MotionState),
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

    /// Draws one picture, in sRGB. It never depends on what was drawn before.
    pub fn render(&mut self, world: &World, shot: &Shot) -> Result<RgbaImage> {
        if let Some(other) = self.compared(world) {
            return self.render_both((world, &other), shot);
        }
        let bytes = self.accumulate(world, shot, BYTES, |_| ())?;
        RgbaImage::from_raw(shot.size.x, shot.size.y, bytes)
            .ok_or_else(|| Error::new("the GPU returned part of a picture"))
    }

    /// Whether what a world asks of the renderer can be done. It needs no GPU.
    pub fn check(world: &World) -> Result<()> {
        user_pass(world).map_or(Ok(()), |(file, text)| {
            shaders::set_user_pass(&mut shaders::builtin(), &file, text).map(drop)
        })
    }

    pub fn on(gpu: Gpu) -> Self {
        Self {
            runtime: Runtime::new(gpu, shaders::builtin()),
            state: Default::default(),
            simulation: Default::default(),
            sought: None,
            live: Default::default(),
            heave: Default::default(),
            textures: Default::default(),
            texel: Default::default(),
            trimmer: Default::default(),
            figures: Default::default(),
            comparison: Default::default(),
        }
    }

    /// Keeps its slowest bakes in the user's cache folder, for the next launch.
    pub fn with_bake_cache(mut self) -> Self {
        self.runtime.bake_cache = BakeCache::of_user(self.gpu());
        self
    }

    pub fn gpu(&self) -> &Gpu {
        &self.runtime.gpu
    }

    pub fn render_layers(&mut self, world: &World, shot: &Shot) -> Result<Layers> {
        if let Some(other) = self.compared(world) {
            return self.render_layers_of_both((world, &other), shot);
        }
        let (mut z, mut water) = (Vec::new(), vec![0.0; shot.size.element_product() as usize]);
        let count = shot.sample_count();
        let texels: Vec<[half::f16; 4]> =
            self.accumulate(world, shot, tone_map::LINEAR_FORMAT, |samples| {
                let shares;
                (z, shares) = samples.resolve(shot.size);
                water.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            })?;
        water.iter_mut().for_each(|sum| *sum /= count as f32);
        // None of several samples is at the pixel's centre.
        if count > 1 {
            let centred = Shot { samples: Some(1), shutter: 0.0, ..shot.clone() };
            self.accumulate::<u8>(world, &centred, tone_map::LINEAR_FORMAT, |samples| {
                z = samples.resolve(shot.size).0
            })?;
        }
        let light = Rgb32FImage::from_fn(shot.size.x, shot.size.y, |x, y| {
            let [r, g, b, _] = texels[(y * shot.size.x + x) as usize].map(f32::from);
            [r, g, b].into()
        });
        Ok(Layers { light, z, water })
    }

    #[cfg(test)]
    pub fn render_linear(&mut self, world: &World, shot: &Shot) -> Result<Rgb32FImage> {
        self.render_layers(world, shot).map(|layers| layers.light)
    }

    /// Draws all of a shot's samples, and reads their mean back. For a picture of linear light,
    /// `on_depths` gets those of each sample.
    fn accumulate<T: bytemuck::Pod>(
        &mut self,
        world: &World,
        shot: &Shot,
        format: wgpu::TextureFormat,
        mut on_depths: impl FnMut(aov::Samples),
    ) -> Result<Vec<T>> {
        check_size_and_time(shot)?;
        let (samples, mut sum) = (Sample::set(shot.sample_count()), Accumulation::default());

        let middle = (shot.shutter > 0.0)
            .then(|| self.aim(world, shot))
            .transpose()?
            .map(|it| (it.moment, it.shot));
        let mut texels = Vec::new();
        for (number, &sample) in (1..).zip(&samples) {
            let time = shot.time + f64::from(sample.phase * shot.shutter) * shot.interval;

            let mut aimed = self.aim(world, &Shot { time, sample, ..shot.clone() })?;
            // The sun hardly moves in a frame, and each new one costs a sky and a map of shadows.
            aimed.shot.sun = middle.as_ref().map_or(aimed.shot.sun, |(_, shot)| shot.sun);
            let anti_aliasing = if samples.len() > 1 {
                AntiAliasing::Accumulated(&mut sum)
            } else {
                AntiAliasing::Single
            };
            let (is_last, caption) =
                (number == samples.len(), middle.as_ref().map(|(moment, shot)| (moment, shot)));
            let Declared { mut graph, picture, nearest } =
                self.declare_captioned(aimed, caption, anti_aliasing, live::picture(shot, format))?;
            let depths =
                (format == tone_map::LINEAR_FORMAT).then(|| aov::gather(&mut graph, &nearest));
            depths.iter().chain(is_last.then_some(&picture)).for_each(|it| graph.keep(it));
            let frame = graph.run()?;
            if let Some(depths) = depths {
                on_depths(aov::Samples { size: depths.size(), texels: frame.read(&depths)? });
            }
            if is_last {
                texels = frame.read(&picture)?;
            }
            // Or the samples would queue up, each with its uniforms and its geometry.
            self.gpu().wait()?;
        }
        Ok(texels)
    }

    /// It has no effect on an adapter without timestamps.
    pub fn time_passes(&mut self, is_on: bool) {
        (self.runtime.timings.is_on, self.runtime.timings.is_by_name) = (is_on, true);
    }

    /// The same where only the sum matters, which lets passes share their attachments' loads and stores.
    pub fn time_frames(&mut self, is_on: bool) {
        (self.runtime.timings.is_on, self.runtime.timings.is_by_name) = (is_on, false);
    }

    /// Milliseconds that each pass of the last frame took, and of the work before it. Waits for the GPU.
    pub fn pass_times(&mut self) -> Result<PassTimes> {
        Ok(self.runtime.wait_for_times()?)
    }

    /// What the frames that `draw` makes cost.
    pub fn count_costs(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<Budget> {
        self.runtime.begin_budget();
        let outcome = draw(self);
        let budget = self.runtime.end_budget();
        outcome.map(|()| budget)
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.runtime.bytes()
    }

    /// What `Shot::show` could have named in the last frame.
    pub fn texture_names(&self) -> Vec<String> {
        show::names(&self.textures)
    }

    /// The frame's graph, as Mermaid.
    pub fn diagram(&mut self, world: &World, shot: &Shot) -> Result<String> {
        Ok(self.declare_alone(world, shot)?.graph.diagram()?)
    }

    /// Takes shaders from a folder in place of the embedded ones, unless one of them is broken.
    pub fn load_shaders(&mut self, folder: &Location) -> Result<()> {
        let runtime = Runtime::new(self.gpu().clone(), shaders::from_folder(folder)?);
        *self = Self { runtime, ..Self::on(self.gpu().clone()) };
        Ok(())
    }

    /// Of each prop, once the flow has moved it.
    #[cfg(test)]
    pub fn poses(&mut self, world: &World, shot: &Shot) -> Vec<crate::world::Pose> {
        self.aim(world, shot).unwrap().moment.poses
    }

    /// The texels of one of the frame's textures.
    #[cfg(test)]
    pub fn texels<T: bytemuck::Pod>(&mut self, world: &World, shot: &Shot, name: &str) -> Vec<T> {
        let mut graph = self.declare_alone(world, shot).unwrap().graph;
        let texture = graph.find_texture(name).expect(name);
        graph.keep(&texture);
        graph.run().unwrap().read(&texture).unwrap()
    }

    /// One sample, with nothing of any other.
    fn declare_alone(&mut self, world: &World, shot: &Shot) -> Result<Declared<'_>> {
        let aimed = self.aim(world, shot)?;
        self.declare(aimed, AntiAliasing::Single, live::picture(shot, BYTES))
    }

    fn declare(
        &mut self,
        aimed: Aimed,
        anti_aliasing: AntiAliasing,
        target: impl FnOnce(&mut Graph) -> Texture,
    ) -> Result<Declared<'_>> {
        let mut declared = self.declare_captioned(aimed, None, anti_aliasing, target)?;
        declared.graph.keep(&declared.picture);
        Ok(declared)
    }

    /// `caption` is the middle of the frame's time, if this sample is not: labels are of that.
    fn declare_captioned(
        &mut self,
        Aimed { moment, shot, readback }: Aimed,
        caption: Option<(&Moment, &Shot)>,
        mut anti_aliasing: AntiAliasing,
        target: impl FnOnce(&mut Graph) -> Texture,
    ) -> Result<Declared<'_>> {
        check_size_and_time(&shot)?;
        self.trimmer.on_frame(moment.world);
        if let Some((file, text)) = user_pass(moment.world) {
            self.runtime
                .edit_shaders(shaders::USER_PASS, |it| shaders::set_user_pass(it, &file, text))?;
        }
        let is_dry = shot.warming_up && self.is_live();
        let mut graph = if is_dry { self.runtime.dry_graph() } else { self.runtime.graph() };
        let state = &mut self.state;
        let motion = if let AntiAliasing::Temporal(_, motion) = &mut anti_aliasing {
            Some(&mut **motion)
        } else {
            None
        };
        let Seen { frame, nearest, temporal } =
            frame::declare(&mut graph, state, &moment, &shot, readback, motion);
        let mut picture = target(&mut graph);
        let is_linear = picture.shape.format == tone_map::LINEAR_FORMAT;
        let frame = match (anti_aliasing, temporal) {
            (AntiAliasing::Accumulated(sum), _) => {
                sum.add(&mut graph, &frame, !is_linear);
                sum.mean(&mut graph, frame)
            }
            (AntiAliasing::Temporal(history, _), Some(it)) => {
                history.blend(&mut graph, moment.world.id(), &shot, frame, &it)
            }
            _ => frame,
        };

        // A texture that is shown takes the picture's place, but may be one of post-processing's own.
        let mut unseen = shot.show.as_ref().map(|_| graph.texture_like(&picture));
        let finished = unseen.as_mut().unwrap_or(&mut picture);
        let (moment, shot) = caption.unwrap_or((&moment, &shot));
        tone_map::post_process(
            &mut graph,
            &mut state.post,
            (moment, shot),
            (&frame, nearest.depth.as_ref()),
            finished,
        );
        if !is_linear {
            labels::draw(&mut graph, &mut state.labels, moment, shot, finished);
        }
        // Later frames of a sequence leave some textures out.
        let is_complete =
            shot.sample.frame_index.is_none_or(|it| it.frame == 0) || shot.show.is_some();
        if is_complete && !shot.warming_up {
            self.textures = graph.texture_list();
        }
        let shown = shot.show.as_ref();
        let texel =
            shown.map(|name| show::draw(&mut graph, name, &frame, &mut picture, shot.probe));
        match texel.transpose()?.flatten() {
            Some(texel) => self.texel.push((), texel),
            None => self.texel = Latest::default(),
        }
        Ok(Declared { graph, picture, nearest })
    }
}

fn check_size_and_time(shot: &Shot) -> Result<()> {
    if shot.size.min_element() == 0 || shot.size.max_element() > LARGEST_PICTURE {
        return Err(Error::new(format!(
            "a picture of {}x{} cannot be drawn: each side must be from 1 to the limit of 8,192 pixels",
            shot.size.x, shot.size.y
        )));
    }
    if !shot.time.is_finite() {
        return Err(Error::new("the time must be a finite number of seconds"));
    }
    Ok(())
}

/// The name and the text of the file with the user's own pass.
fn user_pass(world: &World) -> Option<(String, &str)> {
    let file = world.scene.folder.join(world.scene.keys.picture.post.as_ref()?);
    Some((file.display().to_string(), world.post.as_ref()?))
}
