//! Handles to textures and buffers, and the memory behind them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{UVec2, UVec3};

use crate::gpu::readback::Source;

/// What a texture is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureShape {
    pub size: UVec3,
    pub format: wgpu::TextureFormat,
    pub mips: u32,
    pub dimension: wgpu::TextureDimension,
}

impl TextureShape {
    pub const fn flat(size: UVec2, format: wgpu::TextureFormat) -> Self {
        Self { size: size.extend(1), format, mips: 1, dimension: wgpu::TextureDimension::D2 }
    }

    pub const fn volume(size: UVec3, format: wgpu::TextureFormat) -> Self {
        Self { size, format, mips: 1, dimension: wgpu::TextureDimension::D3 }
    }

    pub const fn with_layers(self, layers: u32) -> Self {
        Self { size: UVec3::new(self.size.x, self.size.y, layers), ..self }
    }

    /// With this many mips, or as many as there can be.
    pub fn with_mips(self, most: u32) -> Self {
        Self { mips: most.min(self.size.x.max(self.size.y).max(1).ilog2() + 1), ..self }
    }

    pub(super) fn mip_bytes(self, mip: u32) -> u64 {
        let size = (self.size.truncate() >> mip).max(UVec2::ONE).extend(self.size.z);
        let texels: u64 = size.to_array().map(u64::from).iter().product();
        texels * u64::from(self.format.block_copy_size(None).unwrap_or(4))
    }

    pub(super) fn bytes(self) -> u64 {
        (0..self.mips).map(|mip| self.mip_bytes(mip)).sum()
    }
}

/// A texture in one frame's graph.
#[derive(Debug)]
pub struct Texture {
    pub(super) index: usize,
    pub shape: TextureShape,
}

impl Texture {
    pub fn size(&self) -> UVec2 {
        self.shape.size.truncate()
    }
}

/// A buffer in one frame's graph. It can be bound as storage, as a uniform, or as geometry.
#[derive(Debug)]
pub struct Buffer {
    pub(super) index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Texture(TextureShape),
    Buffer { bytes: u64 },
}

/// A texture or a buffer.
pub trait Handle {
    fn index(&self) -> usize;
    fn new(index: usize, shape: Shape) -> Self;
}

impl Handle for Texture {
    fn index(&self) -> usize {
        self.index
    }

    fn new(index: usize, shape: Shape) -> Self {
        let Shape::Texture(shape) = shape else {
            unreachable!("a buffer was declared as a texture")
        };
        Self { index, shape }
    }
}

impl Handle for Buffer {
    fn index(&self) -> usize {
        self.index
    }

    fn new(index: usize, _: Shape) -> Self {
        Self { index }
    }
}

/// Memory on the device.
pub(super) struct Memory {
    /// Never used twice, so that bind groups can be cached by it.
    pub id: u64,
    pub shape: Shape,
    pub usage: wgpu::TextureUsages,
    object: Object,
    is_imported: bool,
}

/// A browser would free it only when it next collects garbage, and takes no account of its size.
impl Drop for Memory {
    fn drop(&mut self) {
        // A blank is smaller, and lives on in its bind group.
        const LEAST_BYTES: u64 = 1 << 16;
        match &self.object {
            _ if !cfg!(target_arch = "wasm32")
                || self.is_imported
                || self.bytes() < LEAST_BYTES => {}
            Object::Texture { texture, .. } => texture.destroy(),
            Object::Buffer(buffer) => buffer.destroy(),
        }
    }
}

enum Object {
    Texture { texture: wgpu::Texture, attachments: Vec<OnceLock<wgpu::TextureView>> },
    Buffer(wgpu::Buffer),
}

impl Memory {
    /// `usage` is for textures: a buffer can be used in every way.
    pub(super) fn allocate(
        device: &wgpu::Device,
        label: &str,
        shape: Shape,
        usage: wgpu::TextureUsages,
    ) -> Arc<Self> {
        use wgpu::BufferUsages as Use;
        match shape {
            Shape::Texture(TextureShape { size, format, mips, dimension }) => {
                let texture = device.create_texture(&wgpu::TextureDescriptor {
                    label: Some(label),
                    size: wgpu::Extent3d {
                        width: size.x,
                        height: size.y,
                        depth_or_array_layers: size.z,
                    },
                    mip_level_count: mips,
                    sample_count: 1,
                    dimension,
                    format,
                    usage,
                    view_formats: &[],
                });
                Self::holding(texture, false)
            }
            Shape::Buffer { bytes } => {
                let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some(label),
                    size: bytes.max(1).next_multiple_of(16),
                    usage: Use::STORAGE
                        | Use::UNIFORM
                        | Use::VERTEX
                        | Use::INDEX
                        | Use::INDIRECT
                        | Use::COPY_SRC
                        | Use::COPY_DST,
                    mapped_at_creation: false,
                });
                Self::of(shape, usage, Object::Buffer(buffer), false)
            }
        }
    }

    /// One that others made, and still hold.
    pub(super) fn of_texture(texture: wgpu::Texture) -> Arc<Self> {
        Self::holding(texture, true)
    }

    fn holding(texture: wgpu::Texture, is_imported: bool) -> Arc<Self> {
        let shape = TextureShape {
            size: UVec3::new(texture.width(), texture.height(), texture.depth_or_array_layers()),
            format: texture.format(),
            mips: texture.mip_level_count(),
            dimension: texture.dimension(),
        };
        Self::of(
            Shape::Texture(shape),
            texture.usage(),
            Object::Texture { texture, attachments: vec![OnceLock::new(); shape.size.z as usize] },
            is_imported,
        )
    }

    fn of(
        shape: Shape,
        usage: wgpu::TextureUsages,
        object: Object,
        is_imported: bool,
    ) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            shape,
            usage,
            object,
            is_imported,
        })
    }

    pub(super) fn texture(&self) -> Option<&wgpu::Texture> {
        match &self.object {
            Object::Texture { texture, .. } => Some(texture),
            Object::Buffer(_) => None,
        }
    }

    pub(super) fn buffer(&self) -> Option<&wgpu::Buffer> {
        match &self.object {
            Object::Buffer(buffer) => Some(buffer),
            Object::Texture { .. } => None,
        }
    }

    pub(super) fn source(&self) -> Source<'_> {
        match &self.object {
            Object::Texture { texture, .. } => Source::Texture(texture),
            Object::Buffer(buffer) => Source::Buffer(buffer),
        }
    }

    /// One layer of the largest mip, to draw into.
    pub(super) fn attachment(&self, layer: u32) -> Option<&wgpu::TextureView> {
        let Object::Texture { texture, attachments } = &self.object else { return None };
        Some(attachments.get(layer as usize)?.get_or_init(|| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                mip_level_count: Some(1),
                base_array_layer: layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        }))
    }

    pub(super) fn bytes(&self) -> u64 {
        match self.shape {
            Shape::Buffer { bytes } => bytes,
            Shape::Texture(shape) => shape.bytes(),
        }
    }
}
