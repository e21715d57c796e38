//! The effects. Each is a function from handles to handles, with its shader in `shaders/`.
//!
//! Geometry is drawn into a thin G-buffer and shaded once a pixel. From then on a view is one
//! *light* texture: linear radiance in rgb, where sunlit white is about 1, and in alpha the
//! distance to what is seen, in kilometres.

mod grid;
pub(crate) mod noise;
pub(crate) mod post;
pub(crate) mod props;
pub(crate) mod rain;
pub(crate) mod rivers;
pub(crate) mod scatter;
pub(crate) mod shadows;
pub(crate) mod sky;
mod stage;
pub(crate) mod storm;
pub(crate) mod surfaces;
pub(crate) mod terrain;
pub(crate) mod water;

pub(crate) use stage::Stage;

/// For light textures, and for most else that needs more than 8 bits.
pub(crate) const HALF: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// For G-buffers.
pub(crate) const PACKED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
