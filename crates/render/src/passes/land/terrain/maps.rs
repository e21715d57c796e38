//! The textures that are made from the ground's heights, and the uniform that lays them out.

use std::borrow::Cow;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use wgpu::TextureFormat::{R32Float, Rg8Unorm, Rgba8Unorm};

use super::occlusion::Occlusion;
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, PassBuilder, Persistent, Texture, TextureShape};
use crate::passes::HALF;
use crate::world::{Ground, Shared};

uniform! {
    #[derive(Default)]
    pub(super) struct GroundUniform {
        pub size: Vec2,
        pub cell_size: Vec2,
        pub core_half: Vec2,
        pub growth: f32,
        pub shores_stride: f32,
        pub horizon_stride: f32,
        pub occlusion_stride: f32,
        pub tree_line: f32,
        pub snow_line: f32,
        pub forest: f32,
        pub broad_tile: f32,
        pub tree_reach: f32,
        pub highest_water: f32,
        pub casts_shadows: bool,
        pub lush: Vec3,
        pub exaggeration: f32,
        pub dry: Vec3,
        pub is_clay: bool,
        pub rock_tint: Vec3,
        pub leaf_tint: Vec3,
        pub first_sill: Vec2,
    }
}

uniform! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct SunUniform {
        pub toward: Vec3,
        pub floor: f32,
    }
}

uniform! {
    struct KnownUniform {
        reach: f32,
    }
}

/// Texels of the horizon map that its first pass looks across, and how many times farther each
/// later pass sees. `terrain/bake.wgsl` covers a little more than both.
const MARCHED_TEXELS: f32 = 24.0;
const EXTENSION: f32 = 4.0;

/// The ground on both the CPU and the GPU, and how coarse its lesser maps are.
#[derive(Clone, PartialEq)]
pub(super) struct Heightfield {
    pub ground: Shared<Ground>,
    pub heights: Persistent<Texture>,
    pub occlusion: Shared<Occlusion>,
}

#[derive(PartialEq)]
pub(super) struct HorizonInputs {
    pub field: Heightfield,
    pub stride: u32,
    pub sun: SunUniform,
}

impl Heightfield {
    /// With nothing in it but where the samples stand.
    pub(super) fn uniform(&self, horizon_stride: u32) -> GroundUniform {
        let layout = self.ground.layout;
        GroundUniform {
            size: layout.size.as_vec2(),
            cell_size: layout.cell_size,
            core_half: (layout.size - 1).as_vec2() / 2.0 - layout.margin as f32,
            growth: layout.growth,
            horizon_stride: horizon_stride as f32,
            occlusion_stride: self.occlusion.stride as f32,
            ..Default::default()
        }
    }

    fn pass<'graph, 'runtime>(
        &self,
        graph: &'graph mut Graph<'runtime>,
        name: &'static str,
        shader: &'static str,
        horizon_stride: u32,
    ) -> PassBuilder<'graph, 'runtime> {
        let heights = graph.resume(&self.heights);
        graph
            .pass(name, shader)
            .uniform("ground", &self.uniform(horizon_stride))
            .read("heights", &heights)
    }
}

pub(super) fn upload_heights(graph: &mut Graph, ground: &Shared<Ground>) -> Texture {
    graph.upload_texture(
        "heights",
        TextureShape::flat(ground.layout.size, R32Float),
        &ground.heights,
    )
}

/// Normals at full resolution, with ambient occlusion and curvature from a coarser one.
pub(super) fn bake_normals(graph: &mut Graph, field: &Heightfield) -> Texture {
    let (size, coarse) = (field.ground.layout.size, &*field.occlusion);
    let shape = TextureShape::flat(coarse.size, Rg8Unorm);
    let occlusion = graph.upload_texture("terrain occlusion", shape, &coarse.texels);
    let mut normals =
        graph.texture("terrain normals", TextureShape::flat(size, Rgba8Unorm).with_mips(8));
    let pass = field.pass(graph, "terrain normals", "terrain/bake::normals", 1);
    pass.read("occlusion", &occlusion).write("fine", &mut normals).dispatch_2d(size);
    graph.mipmaps("terrain normals", &mut normals);
    normals
}

/// How high the land stands toward the sun, which gives its own shadows.
pub(super) fn bake_horizon(graph: &mut Graph, inputs: &HorizonInputs) -> Texture {
    let HorizonInputs { field, stride, sun } = inputs;
    let size = (field.ground.layout.size - 1) / stride + 1;
    let mut map = graph.texture("horizon map", TextureShape::flat(size, HALF));
    let pass = field.pass(graph, "terrain shadows", "terrain/bake::horizon", *stride);
    pass.uniform("sun", sun).write("coarse", &mut map).dispatch_2d(size);

    // No shadow is longer than the grid, or than the highest ground can cast on the lowest. The
    // range leaves out the margin, which is smooth enough to be judged by a few samples.
    let Ground { layout, heights, range, .. } = &*field.ground;
    let (low, high) = heights
        .iter()
        .step_by(101)
        .fold((range[0], range[1]), |(low, high), &height| (low.min(height), high.max(height)));
    let cast = (high - low.min(sun.floor)) * sun.toward.xz().length() / sun.toward.y.max(1e-6);
    let longest = cast.min(2.0 * layout.place(Vec2::ZERO).length());
    let mut reach = MARCHED_TEXELS * layout.cell_size.max_element() * *stride as f32;
    while reach < longest {
        let mut farther = graph.texture_like(&map);
        let pass = field.pass(graph, "terrain shadows", "terrain/bake::extend_horizon", *stride);
        let pass = pass.uniform("sun", sun).uniform("known", &KnownUniform { reach });
        pass.read("nearer_horizon", &map).write("coarse", &mut farther).dispatch_2d(size);
        (map, reach) = (farther, reach * EXTENSION);
    }
    map
}

pub(super) fn upload_drape(graph: &mut Graph, image: &Shared<image::RgbaImage>) -> Texture {
    let full = UVec2::from(image.dimensions());
    let size = full.min(UVec2::splat(graph.largest_side()));
    let smaller = (size != full).then(|| {
        log::warn!("the drape is drawn at {}x{}, the most that this adapter holds", size.x, size.y);
        image::imageops::thumbnail(&**image, size.x, size.y)
    });
    let shape = TextureShape::flat(size, Rgba8Unorm).with_mips(u32::MAX);
    // Multiplied by alpha, so that what is clear adds no colour to its mips.
    let mut pixels = Cow::Borrowed(smaller.as_ref().unwrap_or(image).as_chunks::<4>().0);
    if pixels.iter().any(|pixel| pixel[3] < u8::MAX) {
        for [color @ .., alpha] in pixels.to_mut() {
            *color = color.map(|it| ((u16::from(it) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }
    let mut drape = graph.upload_texture("drape", shape, pixels.as_flattened());
    graph.mipmaps("drape", &mut drape);
    drape
}
