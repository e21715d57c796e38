//! The effects. Each takes the results of those that it reads and returns its own, and keeps what
//! outlives a frame in its `State`. Its shaders are in `shaders/`.
//!
//! Geometry is drawn into a thin G-buffer and shaded once a pixel. From then on a view is one
//! *light* texture: linear radiance in rgb, where sunlit white is about 1, and in alpha the
//! distance to what is seen, in kilometres.

mod amortisation;
pub(crate) mod atmosphere;
pub(crate) mod land;
pub(crate) mod lighting;
mod memo;
pub(crate) mod noise;
pub(crate) mod post;
mod stage;
pub(crate) mod water;

use amortisation::{Amortised, DrawnAt, Schedule};
use memo::Memo;
pub(crate) use stage::Stage;

use crate::graph::{Graph, Persistent, Texture, TextureShape};

/// A texture as the last frame left it, or one of zeros if that had none of this shape.
fn lasting(
    graph: &mut Graph,
    kept: &mut Option<Persistent<Texture>>,
    name: &'static str,
    shape: TextureShape,
) -> Texture {
    kept.take_if(|texture| !texture.has_shape(shape));
    let texture = kept.get_or_insert_with(|| graph.persistent_texture(name, shape));
    graph.resume(texture)
}

/// Two textures that frames draw into alternately, so that each reads the last one's without a copy.
#[derive(Default)]
pub(crate) struct PingPong(pub [Option<Persistent<Texture>>; 2]);

impl PingPong {
    /// What the last frame drew, whatever its shape, and the texture for this one.
    fn swap(
        &mut self,
        graph: &mut Graph,
        name: &'static str,
        shape: TextureShape,
    ) -> (Option<Texture>, Texture) {
        self.0.reverse();
        let [own, last] = &mut self.0;
        let last = last.as_ref().map(|last| graph.resume(last));
        let mut own = lasting(graph, own, name, shape);
        graph.redraw_layer(&mut own, 0);
        (last, own)
    }
}

/// Lets a pass be declared `.with` an effect's result, which offers it its field `bindings`.
macro_rules! binds {
    ($effect:ty) => {
        impl $crate::graph::Bind for $effect {
            fn bind(&self, bindings: &mut $crate::graph::Bindings) {
                bindings.with(&self.bindings);
            }
        }
    };
}
use binds;

/// For light textures, and for most else that needs more than 8 bits.
pub(crate) const HALF: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// For G-buffers.
pub(crate) const PACKED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// For classes of pixels, as `lib/fullscreen.wgsl` numbers them.
pub(crate) const CLASSES: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
