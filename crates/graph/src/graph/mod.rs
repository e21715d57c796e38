//! The frame graph: the only way that GPU work is recorded.
//!
//! Each frame declares its resources and passes afresh, as plain data. [`plan`] drops the passes
//! whose results nothing reads and lets short-lived textures share memory, and the [`Runtime`] records
//! the rest in the order declared, unless [`merge`] has found a better one. What outlives a frame is a [`Persistent`] or a [`Bake`], held by
//! the effect that owns it.

mod bake_cache;
mod bind_groups;
mod bindings;
mod budget;
mod diagram;
mod execute;
mod limits;
mod merge;
mod names;
mod pass;
mod persistent;
mod plan;
mod record;
mod resource;
mod runtime;
#[cfg(test)]
mod tests;
mod timings;

use std::sync::Arc;

pub use bake_cache::BakeCache;
pub use bindings::{Bind, Bindings};
pub use budget::Budget;
pub use names::TextureList;
pub use pass::{Draw, PassBuilder};
pub use persistent::{Bake, Persistent};
use plan::Access;
pub use resource::{Buffer, Handle, Texture, TextureShape};
use resource::{Memory, Shape};
pub use runtime::Runtime;
pub use timings::{GraphTime, PassTimes};

use crate::Error;
use crate::gpu::Gpu;
use crate::gpu::readback::Destination;
pub use crate::gpu::readback::{Latest, Readback};
use crate::gpu::uniform::{Member, Uniform};

/// Twice the longest period of an amortised pass.
const IDLE_FRAMES: u32 = 8;
/// The coarsest offset that any adapter demands of a uniform.
const UNIFORM_ALIGNMENT: usize = 256;

/// One frame's work.
pub struct Graph<'runtime> {
    runtime: &'runtime mut Runtime,
    is_aside: bool,
    /// It will never run.
    is_dry: bool,
    /// For how many frames memory and bind groups may lie idle and still be kept.
    idle_frames: u32,
    readbacks: Vec<(usize, Destination)>,
    time: Option<GraphTime>,
    resources: Vec<Resource>,
    nodes: Vec<Node>,
    /// The part of the frame that is being declared.
    section: &'static str,
    /// How many times it has been cut.
    submission: u32,
    /// The resources that outlive the frame, and where their memory is held.
    persisted: Vec<(usize, persistent::Slot)>,
    /// Each uniform has a range of its own. A range written twice before a submit keeps only the
    /// last write, which is how a mirror would end up with the main camera.
    uniforms: Vec<u8>,
    geometry: Vec<u8>,
    /// Empty. Each pass gathers what it is offered in the same allocation.
    spare_bindings: Bindings,
    /// The first mistake in a declaration, reported when the graph runs.
    error: Option<Error>,
}

#[derive(Clone)]
struct Resource {
    name: &'static str,
    section: &'static str,
    shape: Shape,
    /// Set from the start if it is imported, and otherwise when the graph runs.
    memory: Option<Arc<Memory>>,
    kept: bool,
    /// It comes with what an earlier frame left in it.
    resumed: bool,
    /// It is the result of a `Bake`.
    is_baked: bool,
    /// A bit for each layer of it that is cleared all the same.
    redrawn_layers: u32,
    /// The fields of a buffer that is bound as a uniform.
    members: &'static [Member],
}

struct Node {
    name: &'static str,
    section: &'static str,
    submission: u32,
    job: Job,
}

enum Job {
    Pass(Box<pass::Pass>),
    Copy { from: usize, to: usize },
    Clear(usize),
}

impl Node {
    fn pass(&self) -> Option<&pass::Pass> {
        match &self.job {
            Job::Pass(pass) => Some(pass),
            _ => None,
        }
    }

    fn draws_into(&self, texture: usize, layer: u32) -> bool {
        self.pass().is_some_and(|it| it.attachments.layer == layer && it.attachments.holds(texture))
    }

    fn access(&self) -> Access {
        match self.job {
            Job::Pass(ref pass) => pass.access(),
            Job::Copy { from, to } => Access { reads: vec![from], writes: vec![to] },
            Job::Clear(buffer) => Access { reads: Vec::new(), writes: vec![buffer] },
        }
    }
}

impl<'runtime> Graph<'runtime> {
    fn new(runtime: &'runtime mut Runtime) -> Self {
        Self {
            runtime,
            is_aside: false,
            is_dry: false,
            idle_frames: 0,
            readbacks: Vec::new(),
            time: None,
            resources: Vec::new(),
            nodes: Vec::new(),
            section: "frame",
            submission: 0,
            persisted: Vec::new(),
            uniforms: Vec::new(),
            geometry: Vec::new(),
            spare_bindings: Bindings::default(),
            error: None,
        }
    }

    /// Declares a pass. `shader` is `file` or `file::entry`. Neighbouring passes with the same
    /// attachments are recorded as one, unless they are being timed by name.
    pub fn pass(&mut self, name: &'static str, shader: &'static str) -> PassBuilder<'_, 'runtime> {
        PassBuilder::new(self, name, shader)
    }

    /// Copies a buffer, or a texture's largest mip, into another of the same shape.
    pub fn copy<H: Handle>(&mut self, name: &'static str, from: &H, to: &mut H) {
        self.add(name, Job::Copy { from: from.index(), to: to.index() });
    }

    /// Fills a buffer with zeros.
    pub fn clear(&mut self, name: &'static str, buffer: &mut Buffer) {
        self.add(name, Job::Clear(buffer.index));
    }

    /// Ends a submission. Large draws are cut up by their pixels; work that is long for another
    /// reason must be declared in parts, with a cut after each, or it wakes the driver's watchdog.
    pub fn cut(&mut self) {
        self.submission += 1;
    }

    /// Says that some passes run only in some frames, so what this one leaves idle will be wanted soon.
    pub fn keep_spares(&mut self) {
        self.idle_frames = IDLE_FRAMES;
    }

    /// A texture for this frame. It costs nothing unless a pass that runs uses it.
    pub fn texture(&mut self, name: &'static str, shape: TextureShape) -> Texture {
        self.declare(name, Shape::Texture(shape), None)
    }

    /// A texture for this frame with the name and shape of another, to take its place.
    pub fn texture_like(&mut self, other: &Texture) -> Texture {
        self.texture(self.resources[other.index].name, other.shape)
    }

    /// A buffer for this frame.
    pub fn buffer(&mut self, name: &'static str, bytes: usize) -> Buffer {
        self.declare(name, Shape::Buffer { bytes: bytes as u64 }, None)
    }

    /// A buffer for this frame that one pass writes, and later ones read as a uniform. The writer
    /// must import the file that declares that uniform, and use the same struct.
    pub fn uniform_buffer<U: Uniform>(&mut self, name: &'static str) -> Buffer {
        let buffer = self.buffer(name, self.runtime.gpu.uniform_lead() + U::SIZE);
        self.resources[buffer.index].members = U::MEMBERS;
        buffer
    }

    /// A texture from outside, such as a window's.
    pub fn import(&mut self, name: &'static str, texture: &wgpu::Texture) -> Texture {
        self.adopt(name, Memory::of_texture(texture.clone()))
    }

    /// A texture whose largest mip holds `texels`. It is sent at once, so call this in a [`Bake`].
    pub fn upload_texture(
        &mut self,
        name: &'static str,
        shape: TextureShape,
        texels: &[impl bytemuck::Pod],
    ) -> Texture {
        use wgpu::TextureUsages as Use;
        let for_mips = if shape.mips > 1 { Use::STORAGE_BINDING } else { Use::empty() };
        let usage = Use::TEXTURE_BINDING | Use::COPY_DST | Use::COPY_SRC | for_mips;
        let Gpu { device, queue, .. } = &self.runtime.gpu;
        let memory = Memory::allocate(device, name, Shape::Texture(shape), usage);
        if let Some(texture) = memory.texture() {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: shape.format.block_copy_size(None).map(|bytes| bytes * shape.size.x),
                rows_per_image: Some(shape.size.y),
            };
            queue.write_texture(
                texture.as_image_copy(),
                bytemuck::cast_slice(texels),
                layout,
                texture.size(),
            );
        }
        self.adopt(name, memory)
    }

    /// A buffer that holds `contents`. It is sent at once, so call this in a [`Bake`].
    pub fn upload_buffer(&mut self, name: &'static str, contents: &[impl bytemuck::Pod]) -> Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        let Gpu { device, queue, .. } = &self.runtime.gpu;
        let memory = Memory::allocate(
            device,
            name,
            Shape::Buffer { bytes: bytes.len() as u64 },
            wgpu::TextureUsages::empty(),
        );
        if let Some(buffer) = memory.buffer() {
            queue.write_buffer(buffer, 0, bytes);
        }
        self.adopt(name, memory)
    }

    /// Fills a texture's smaller mips from its largest. It must be `Rgba16Float` or `Rgba8Unorm`.
    pub fn mipmaps(&mut self, name: &'static str, texture: &mut Texture) {
        let (shader, smaller) = match texture.shape.format {
            wgpu::TextureFormat::Rgba8Unorm => ("mipmaps::bytes", "smaller_bytes"),
            _ => ("mipmaps::halves", "smaller_halves"),
        };
        for mip in 1..texture.shape.mips {
            let size = (texture.size() >> mip).max(glam::UVec2::ONE);
            self.pass(name, shader)
                .mip("larger", texture.index, mip - 1, false)
                .mip(smaller, texture.index, mip, true)
                .dispatch(size.extend(texture.shape.size.z));
        }
    }

    /// Marks a result as wanted after the frame. Only passes that lead to such a result run.
    pub fn keep(&mut self, resource: &impl Handle) {
        self.resources[resource.index()].kept = true;
    }

    /// Copies what the graph leaves in a resource back to the CPU, some frames later.
    pub fn read_later<T: bytemuck::Pod>(&mut self, resource: &impl Handle) -> Readback<T> {
        let readback = Readback::new();
        self.keep(resource);
        self.readbacks.push((resource.index(), readback.destination.clone()));
        readback
    }

    /// Times its passes, if the adapter has timestamps.
    pub fn time(&mut self) -> Option<GraphTime> {
        self.runtime.gpu.has_timestamps().then(|| self.time.get_or_insert_default().clone())
    }

    /// Whether any pass declared so far draws into a texture.
    pub fn is_written(&self, texture: &Texture) -> bool {
        let mut attachments =
            self.nodes.iter().rev().filter_map(Node::pass).map(|pass| &pass.attachments);
        attachments.any(|each| each.holds(texture.index))
    }

    /// The same, for one of its layers.
    pub fn is_layer_written(&self, texture: &Texture, layer: u32) -> bool {
        self.nodes.iter().rev().any(|node| node.draws_into(texture.index, layer))
    }

    /// The longest side that a flat texture can have.
    pub fn largest_side(&self) -> u32 {
        self.runtime.gpu.device.limits().max_texture_dimension_2d
    }

    pub fn filters_anisotropically(&self) -> bool {
        self.runtime.gpu.filters_anisotropically()
    }

    fn add(&mut self, name: &'static str, job: Job) {
        let node = Node { name, section: self.section, submission: self.submission, job };
        merge::make_way(&mut self.nodes, &node);
        self.nodes.push(node);
    }

    fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    fn adopt<H: Handle>(&mut self, name: &'static str, memory: Arc<Memory>) -> H {
        self.declare(name, memory.shape, Some(memory))
    }

    fn declare<H: Handle>(
        &mut self,
        name: &'static str,
        shape: Shape,
        memory: Option<Arc<Memory>>,
    ) -> H {
        self.resources.push(Resource {
            name,
            section: self.section,
            shape,
            memory,
            kept: false,
            resumed: false,
            is_baked: false,
            redrawn_layers: 0,
            members: &[],
        });
        H::new(self.resources.len() - 1, shape)
    }

    fn store_bytes(&mut self, bytes: &[u8]) -> bindings::Value {
        let offset = self.uniforms.len();
        self.uniforms.extend_from_slice(bytes);
        self.uniforms.resize(offset + bytes.len().next_multiple_of(UNIFORM_ALIGNMENT), 0);
        bindings::Value::Uniform { offset: offset as u64, size: bytes.len() as u64, members: &[] }
    }

    fn store_uniform<U: Uniform>(&mut self, value: &U) -> bindings::Value {
        let (offset, lead) = (self.uniforms.len(), self.runtime.gpu.uniform_lead());
        let size = lead + U::SIZE;
        self.uniforms.resize(offset + size.next_multiple_of(UNIFORM_ALIGNMENT), 0);
        value.write(&mut self.uniforms[offset + lead..]);
        bindings::Value::Uniform { offset: offset as u64, size: size as u64, members: U::MEMBERS }
    }
}
