//! Deferred shading: resolves the shadows at each pixel of a G-buffer, and then lights it once.

use crate::camera::View;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::land::gbuffer::GBuffer;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::surface::Water;
use crate::passes::{CLASSES, HALF, Stage};

/// What else has been drawn of the view.
pub(crate) struct ScreenSpace<'a> {
    /// Pixels that it hides are not lit.
    pub water_gbuffer: Option<&'a Texture>,
    pub reflections: Option<&'a Texture>,
}

/// A world with nothing solid has no result. `water` tints and ripples the light on its bed.
pub(crate) fn shade(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    water: &Water,
    screen_space: ScreenSpace,
) -> Option<Texture> {
    if !graph.is_written(&gbuffer.packed) {
        return None;
    }
    let mut lit = graph.texture("lit land", TextureShape::flat(view.size, HALF));
    let mut classes = graph.texture("surface classes", TextureShape::flat(view.size, CLASSES));
    let shape = TextureShape::flat(view.size, wgpu::TextureFormat::R32Uint);
    let mut mask = graph.texture("shadow mask", shape);
    let mut inputs = Bindings::default();
    inputs.with(lighting).with(water).with(water.floodwater).read("gbuffer", &gbuffer.packed);
    stage
        .pass(graph, view, "shadow mask", "deferred::classify")
        .with(&inputs)
        .read_or_blank("water_gbuffer", screen_space.water_gbuffer)
        .target(&mut lit)
        .target(&mut mask)
        .depth(&mut classes)
        .draw_fullscreen();
    let has_ground = water.terrain.cover.is_some();
    // Of the classes that `deferred.wgsl` numbers.
    let is_present = [true, has_ground, has_ground, water.meets_ground()];
    for (class, _) in (0_u32..).zip(is_present).filter(|(_, is_present)| *is_present) {
        stage
            .pass(graph, view, "shading", "deferred")
            .with(&inputs)
            .constant("PIXEL_CLASS", class)
            .read("shadow_mask", &mask)
            .read_or_blank("ssr", screen_space.reflections)
            .target(&mut lit)
            .draw_class(&classes, Some(class));
    }
    Some(lit)
}
