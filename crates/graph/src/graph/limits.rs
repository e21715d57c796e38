//! A graph against the limits of a device other than its own.

use super::Graph;
use super::resource::Shape;

impl Graph<'_> {
    /// The textures and buffers that are too large for a device with these limits. A buffer is
    /// bound whole, so it has to fit a binding.
    pub fn oversized(&self, limits: &wgpu::Limits) -> Vec<&'static str> {
        let fits = |shape: Shape| match shape {
            Shape::Buffer { bytes } => bytes <= limits.max_storage_buffer_binding_size,
            Shape::Texture(it) if it.dimension == wgpu::TextureDimension::D3 => {
                it.size.max_element() <= limits.max_texture_dimension_3d
            }
            Shape::Texture(it) => {
                it.size.truncate().max_element() <= limits.max_texture_dimension_2d
                    && it.size.z <= limits.max_texture_array_layers
            }
        };
        self.resources.iter().filter(|it| !fits(it.shape)).map(|it| it.name).collect()
    }
}
