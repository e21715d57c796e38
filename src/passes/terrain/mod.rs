//! The ground: patches that read their heights from a texture, and the maps baked from it.

mod cover;
pub(super) mod fields;
mod hollows;
mod lod;
mod skirts;
mod skyline;
#[cfg(test)]
mod tests;

pub(super) use cover::{Land, Spot};
pub(super) use fields::random;
use glam::{UVec2, Vec2};
use hollows::Hollows;
use wgpu::TextureFormat::{R32Float, Rg8Unorm, Rgba8Unorm};

use super::surfaces::Canvas;
use super::{HALF, Stage, scatter};
use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape, bits};
use crate::world::{Shared, World};

uniform! {
    #[derive(Default)]
    struct GroundUniform {
        unread: u32,
        size: Vec2,
        cell_size: Vec2,
        core_half: Vec2,
        growth: f32,
        shores_stride: f32,
        horizon_stride: f32,
        hollows_stride: f32,
        tree_line: f32,
        snow_line: f32,
        forest: f32,
        broad_tile: f32,
        tree_reach: f32,
        highest_water: f32,
        casts_shadows: bool,
    }
}

/// Shares what `terrain/lib/ground.wgsl` reads.
pub(crate) fn share(graph: &mut Graph, stage: &mut Stage) {
    let world = stage.world;
    stage
        .shared
        .constant("HAS_GROUND", world.ground.is_some())
        .constant("DRAPED", world.drape.is_some());
    let shores = world.shores.as_ref().map(|shores| {
        graph.baked("shores", shores.id, |graph| {
            graph.upload_texture("shores", TextureShape::flat(shores.size, HALF), &shores.texels)
        })
    });
    let drape = world
        .drape
        .as_ref()
        .map(|image| graph.baked("drape", image.id, |graph| upload_drape(graph, image)));
    stage.shared.read_or_blank("shores", shores.as_ref()).read_or_blank("drape", drape.as_ref());
    let Some(land) = Land::of(graph, stage) else {
        stage.shared.uniform(graph, "ground", &GroundUniform::default());
        for name in ["heights", "relief", "sun_horizon"] {
            stage.shared.read_or_blank(name, None);
        }
        return;
    };

    let (ground, layout) = (land.ground, land.ground.layout);
    let horizon_stride =
        layout.size.max_element().div_ceil(stage.shot.quality.pick([800, 800, 1600, 1600]));
    let settings = GroundUniform {
        unread: 0,
        size: layout.size.as_vec2(),
        cell_size: layout.cell_size,
        core_half: (layout.size - 1).as_vec2() / 2.0 - layout.margin as f32,
        growth: layout.growth,
        shores_stride: world.shores.as_ref().map_or(1.0, |shores| shores.stride as f32),
        horizon_stride: horizon_stride as f32,
        hollows_stride: land.hollows.stride as f32,
        tree_line: land.tree_line,
        snow_line: land.snow_line,
        forest: land.forest,
        broad_tile: land.broad_tile,
        tree_reach: scatter::tree_reach(stage),
        highest_water: highest_water(world),
        casts_shadows: stage.shot.effects.shadows,
    };
    let heights = graph.baked("heights", ground.id, |graph| {
        graph.upload_texture("heights", TextureShape::flat(layout.size, R32Float), &ground.heights)
    });
    stage.shared.uniform(graph, "ground", &settings).read("heights", &heights);

    let coarse = TextureShape::flat((layout.size - 1) / horizon_stride + 1, HALF);
    let relief = graph
        .baked("relief", ground.id, |graph| bake_relief(graph, stage, layout.size, &land.hollows));
    let sun = stage.daylight.toward_sun.extend(stage.floor());
    let sun_horizon = stage.shot.effects.shadows.then(|| {
        graph.baked("sun horizon", (ground.id, horizon_stride, bits(sun.to_array())), |graph| {
            let mut map = graph.texture("sun horizon", coarse);
            graph
                .pass("terrain shadows", "terrain/bake::toward_sun")
                .with(&stage.shared)
                .write("coarse", &mut map)
                .dispatch(coarse.size);
            map
        })
    });
    stage.shared.read("relief", &relief).read_or_blank("sun_horizon", sun_horizon.as_ref());
}

pub(crate) fn draw(graph: &mut Graph, stage: &Stage, view: &View, canvas: &mut Canvas) {
    let Some(ground) = &stage.world.ground else { return };
    let tree = graph.memo("terrain tree", ground.id, || lod::Node::root(ground));
    let tolerance = stage.shot.quality.pick([4.5, 2.8, 2.0, 0.9])
        * if view.kind == ViewKind::Main { 1.0 } else { 1.3 };
    let mut patches = tree.select(view, tolerance);
    let draws = skirts::draws(view, &ground.layout, &mut patches);
    let indices = graph.baked("terrain patch", (), |graph| {
        graph.upload_buffer("terrain patch", &skirts::triangles())
    });
    canvas
        .pass(graph, stage, view, "terrain", ["terrain/patches", "terrain/patches::depth"])
        .primitive(view.front_faces())
        .indices(&indices)
        .instances(&patches)
        .draw_all(draws);
}

fn highest_water(world: &World) -> f32 {
    let sea = world.scene.keys.ocean.iter().map(|ocean| ocean.level as f32);
    let lakes = world.lakes.iter().map(|lake| lake.level as f32);
    let rivers = world.rivers.iter().map(|river| river.bounds[1].y);
    sea.chain(lakes).chain(rivers).fold(f32::MIN, f32::max)
}

/// Normals at full resolution, with how open and how hollow the ground is at a coarser one.
fn bake_relief(graph: &mut Graph, stage: &Stage, size: UVec2, hollows: &Hollows) -> Texture {
    let hollows = graph.upload_texture(
        "hollows",
        TextureShape::flat(hollows.size, Rg8Unorm),
        &hollows.texels,
    );
    let mut relief = graph.texture("relief", TextureShape::flat(size, Rgba8Unorm).with_mips(8));
    graph
        .pass("terrain relief", "terrain/bake::normals")
        .with(&stage.shared)
        .read("hollows", &hollows)
        .write("fine", &mut relief)
        .dispatch_2d(size);
    graph.mipmaps("terrain relief", &mut relief);
    relief
}

fn upload_drape(graph: &mut Graph, image: &Shared<image::RgbaImage>) -> Texture {
    let full = UVec2::from(image.dimensions());
    let size = full.min(UVec2::splat(graph.largest_side()));
    let smaller = (size != full).then(|| {
        log::warn!("the drape is drawn at {}x{}, the most that this adapter holds", size.x, size.y);
        image::imageops::thumbnail(&**image, size.x, size.y)
    });
    let shape = TextureShape::flat(size, Rgba8Unorm).with_mips(u32::MAX);
    let mut drape =
        graph.upload_texture("drape", shape, smaller.as_ref().unwrap_or(image).as_raw());
    graph.mipmaps("drape", &mut drape);
    drape
}
