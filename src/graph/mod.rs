//! The frame graph: the only way that GPU work is recorded.
//!
//! Each frame declares its resources and passes afresh, as plain data. [`plan`] drops the passes
//! whose results nothing reads and lets short-lived textures share memory, and [`execute`] records
//! the rest in the order declared. What outlives a frame is declared through [`Graph::baked`].

mod bind_groups;
mod bindings;
mod diagram;
mod execute;
mod pass;
mod plan;
mod resource;
mod timings;

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use bindings::Bindings;
pub(crate) use pass::{Draw, PassBuilder};
pub(crate) use resource::{Buffer, Handle, Texture, TextureShape};
use resource::{Memory, Shape};

use crate::diagnostic::Error;
use crate::gpu::Gpu;
use crate::gpu::pipelines::Pipelines;
use crate::gpu::shaders::Library;
use crate::gpu::uniform::Uniform;
use crate::hashing::{self, HashMap};

/// The coarsest offset that any adapter demands of a uniform.
const UNIFORM_ALIGNMENT: usize = 256;

/// All that lasts from one frame's graph to the next.
pub(crate) struct Runtime {
    pub gpu: Gpu,
    pub timings: timings::Timings,
    pub pipelines: Pipelines,
    library: Library,
    bind_groups: bind_groups::BindGroups,
    /// The last frame's transient memory, for the next to take.
    pool: Vec<Arc<Memory>>,
    /// The uniform and geometry arenas.
    arenas: [Option<Arc<Memory>>; 2],
    baked: HashMap<&'static str, Baked<Arc<Memory>>>,
    memos: HashMap<&'static str, (u64, Arc<dyn Any + Send + Sync>)>,
}

struct Baked<T> {
    key: u64,
    results: Vec<T>,
}

impl Runtime {
    pub(crate) fn new(gpu: Gpu, library: Library) -> Self {
        Self {
            timings: Default::default(),
            pipelines: Default::default(),
            library,
            bind_groups: bind_groups::BindGroups::new(&gpu.device),
            pool: Vec::new(),
            arenas: Default::default(),
            baked: HashMap::default(),
            memos: HashMap::default(),
            gpu,
        }
    }

    /// Begins a frame.
    pub(crate) fn graph(&mut self) -> Graph<'_> {
        Graph {
            runtime: self,
            resources: Vec::new(),
            passes: Vec::new(),
            uniforms: Vec::new(),
            geometry: Vec::new(),
            baked: HashMap::default(),
            error: None,
        }
    }

    /// The size of every texture and buffer that it holds.
    pub(crate) fn bytes(&self) -> u64 {
        let baked = self.baked.values().flat_map(|baked| &baked.results);
        self.pool
            .iter()
            .chain(self.arenas.iter().flatten())
            .chain(baked)
            .map(|memory| memory.bytes())
            .sum()
    }
}

/// One frame's work.
pub(crate) struct Graph<'runtime> {
    runtime: &'runtime mut Runtime,
    resources: Vec<Resource>,
    passes: Vec<pass::Pass>,
    /// Each uniform has a range of its own. A range written twice before a submit keeps only the
    /// last write, which is how a mirror would end up with the main camera.
    uniforms: Vec<u8>,
    geometry: Vec<u8>,
    /// What this frame has baked or taken from earlier ones.
    baked: HashMap<&'static str, Baked<usize>>,
    /// The first mistake in a declaration, reported when the graph runs.
    error: Option<Error>,
}

struct Resource {
    name: &'static str,
    shape: Shape,
    /// Set from the start if it is imported, and otherwise when the graph runs.
    memory: Option<Arc<Memory>>,
    kept: bool,
}

impl<'runtime> Graph<'runtime> {
    /// Declares a pass. `shader` is `file` or `file::entry`. Neighbouring passes with one name and
    /// the same attachments are recorded as one, and timings are summed by name.
    pub(crate) fn pass(
        &mut self,
        name: &'static str,
        shader: &'static str,
    ) -> PassBuilder<'_, 'runtime> {
        PassBuilder::new(self, name, shader)
    }

    /// A texture for this frame. It costs nothing unless a pass that runs uses it.
    pub(crate) fn texture(&mut self, name: &'static str, shape: TextureShape) -> Texture {
        self.declare(name, Shape::Texture(shape), None)
    }

    /// A texture for this frame with the name and shape of another, to take its place.
    pub(crate) fn texture_like(&mut self, other: &Texture) -> Texture {
        self.texture(self.resources[other.index].name, other.shape)
    }

    /// A buffer for this frame.
    pub(crate) fn buffer(&mut self, name: &'static str, bytes: usize) -> Buffer {
        self.declare(name, Shape::Buffer { bytes: bytes as u64 }, None)
    }

    /// A texture from outside, such as a window's.
    pub(crate) fn import(&mut self, name: &'static str, texture: &wgpu::Texture) -> Texture {
        self.adopt(name, Memory::of_texture(texture.clone()))
    }

    /// A texture whose largest mip holds `texels`. It is sent at once, so call this inside `baked`.
    pub(crate) fn upload_texture(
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

    /// A buffer that holds `contents`. It is sent at once, so call this inside `baked`.
    pub(crate) fn upload_buffer(
        &mut self,
        name: &'static str,
        contents: &[impl bytemuck::Pod],
    ) -> Buffer {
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

    /// What `make` returns, made once and then kept from frame to frame until `key` changes.
    /// The key must cover all that the result depends on; floats can be given by [`bits`].
    pub(crate) fn baked<H: Handle>(
        &mut self,
        name: &'static str,
        key: impl Hash,
        make: impl FnOnce(&mut Self) -> H,
    ) -> H {
        self.baked_all(name, key, |graph| vec![make(graph)]).remove(0)
    }

    /// Like [`Self::baked`], for any number of results.
    pub(crate) fn baked_all<H: Handle>(
        &mut self,
        name: &'static str,
        key: impl Hash,
        make: impl FnOnce(&mut Self) -> Vec<H>,
    ) -> Vec<H> {
        let key = hash(key);
        if self.baked.get(name).is_none_or(|baked| baked.key != key) {
            let earlier = self.runtime.baked.get(name).filter(|baked| baked.key == key);
            let handles = match earlier.map(|baked| baked.results.clone()) {
                Some(results) => {
                    results.into_iter().map(|memory| self.adopt(name, memory)).collect()
                }
                None => {
                    self.runtime.baked.remove(name);
                    make(self)
                }
            };
            handles.iter().for_each(|handle| self.keep(handle));
            self.baked.insert(name, Baked { key, results: handles.iter().map(H::index).collect() });
        }
        self.baked[name]
            .results
            .iter()
            .map(|&index| H::new(index, self.resources[index].shape))
            .collect()
    }

    /// Like [`Self::baked`], for a value that stays on the CPU.
    pub(crate) fn memo<T: Any + Send + Sync>(
        &mut self,
        name: &'static str,
        key: impl Hash,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = hash(key);
        let earlier =
            self.runtime.memos.remove(name).filter(|(earlier_key, _)| *earlier_key == key);
        let value = earlier
            .and_then(|(_, value)| value.downcast().ok())
            .unwrap_or_else(|| Arc::new(make()));
        self.runtime.memos.insert(name, (key, value.clone()));
        value
    }

    /// Fills a texture's smaller mips from its largest. It must be `Rgba16Float` or `Rgba8Unorm`.
    pub(crate) fn mipmaps(&mut self, name: &'static str, texture: &mut Texture) {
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
    pub(crate) fn keep(&mut self, resource: &impl Handle) {
        self.resources[resource.index()].kept = true;
    }

    /// Whether any pass declared so far draws into a texture.
    pub(crate) fn is_written(&self, texture: &Texture) -> bool {
        let mut attachments = self.passes.iter().rev().map(|pass| &pass.attachments);
        attachments
            .any(|each| each.depth == Some(texture.index) || each.colors.contains(&texture.index))
    }

    /// The names of the textures declared so far.
    pub(crate) fn texture_names(&self) -> Vec<&'static str> {
        let textures =
            self.resources.iter().filter(|resource| matches!(resource.shape, Shape::Texture(_)));
        std::collections::BTreeSet::from_iter(textures.map(|resource| resource.name))
            .into_iter()
            .collect()
    }

    /// The last texture declared with this name.
    pub(crate) fn find_texture(&self, name: &str) -> Option<Texture> {
        self.resources.iter().enumerate().rev().find_map(|(index, resource)| match resource.shape {
            Shape::Texture(shape) if resource.name == name => Some(Texture { index, shape }),
            _ => None,
        })
    }

    /// The longest side that a flat texture can have.
    pub(crate) fn largest_side(&self) -> u32 {
        self.runtime.gpu.device.limits().max_texture_dimension_2d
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
        self.resources.push(Resource { name, shape, memory, kept: false });
        H::new(self.resources.len() - 1, shape)
    }

    fn store_uniform<U: Uniform>(&mut self, value: &U) -> bindings::Value {
        let offset = self.uniforms.len();
        self.uniforms.resize(offset + U::SIZE.next_multiple_of(UNIFORM_ALIGNMENT), 0);
        value.write(&mut self.uniforms[offset..]);
        bindings::Value::Uniform { offset: offset as u64, size: U::SIZE as u64, layout: U::LAYOUT }
    }
}

/// Floats in a form that a bake's key can hold.
pub(crate) fn bits<const N: usize>(values: [f32; N]) -> [u32; N] {
    values.map(f32::to_bits)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = hashing::hasher();
    value.hash(&mut hasher);
    hasher.finish()
}
