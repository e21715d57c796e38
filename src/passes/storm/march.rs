//! One view's mist and cloud, at reduced resolution, and how much work each preset gives them.

use glam::{UVec2, Vec2};

use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};
use crate::shot::Quality;

uniform! {
    /// `storm/march.wgsl` says what each means.
    #[derive(Clone, Copy)]
    pub(super) struct Effort {
        unread: u32,
        step: f32,
        haste: f32,
        daring: f32,
        portion: f32,
        most_steps: u32,
    }
}

impl Effort {
    pub(super) fn of(quality: Quality) -> Self {
        Self {
            unread: 0,
            step: quality.pick([42.0, 28.0, 13.0, 7.0]),
            haste: quality.pick([1.0, 1.0, 0.6, 0.0]),
            daring: quality.pick([1.0, 0.9, 0.7, 0.5]),
            portion: quality.pick([1.0, 1.0, 0.34, 0.125]),
            most_steps: quality.pick([48, 80, 220, 2000]),
        }
    }

    /// Waves and blur hide much of what a lesser march loses in the mirror and the environment map.
    pub(super) fn in_view(quality: Quality, view: &View) -> Self {
        let lesser = quality.pick([Quality::Low, Quality::Low, Quality::Medium, quality]);
        Self::of(if view.kind == ViewKind::Main { quality } else { lesser })
    }
}

/// The cloud in front of each texel's farthest and nearest surface, and what lies between the two.
pub(super) struct Cloud {
    pub far: Texture,
    pub near: Texture,
    pub between: Texture,
}

/// The size of a view's march.
fn size(stage: &Stage, view: &View) -> UVec2 {
    let quality = stage.shot.quality;
    let most = match view.kind {
        ViewKind::Main => view.size.as_vec2() * quality.pick([1.0 / 3.0, 0.5, 1.0, 1.0]),
        ViewKind::Environment => Vec2::splat(quality.pick([24.0, 40.0, 192.0, 256.0])),
        _ => stage.main.size.as_vec2() * quality.pick([0.125, 0.2, 1.0 / 3.0, 1.0]),
    };
    (most - 1e-3).ceil().as_uvec2().clamp(UVec2::ONE, view.size)
}

/// The mist's light and transmittance, from the eye to each of a series of distances.
pub(super) fn mist(graph: &mut Graph, stage: &Stage, view: &View) -> Texture {
    let (slices, steps_per_slice) =
        stage.shot.quality.pick([(14, 1_u32), (16, 2), (32, 2), (32, 4)]);
    let size = (size(stage, view) / 6).clamp(UVec2::splat(12), UVec2::splat(192));
    let mut mist = graph.texture("storm mist", TextureShape::volume(size.extend(slices), HALF));
    let pass = stage.pass(graph, view, "storm mist", "storm/mist");
    pass.constant("STEPS_PER_SLICE", steps_per_slice).write("result", &mut mist).dispatch_2d(size);
    mist
}

pub(super) fn cloud(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    effort: Effort,
    light: &Texture,
    mist: &Texture,
) -> Cloud {
    let (pass_name, texture_name) = match view.kind {
        ViewKind::Main => ("storm march", "storm"),
        ViewKind::Environment => ("storm environment march", "storm environment"),
        _ => ("storm mirror march", "storm mirror"),
    };
    let size = size(stage, view);
    let [mut far, mut near, mut between] = [texture_name, "storm near", "storm between"]
        .map(|name| graph.texture(name, TextureShape::flat(size, HALF)));
    let quality = stage.shot.quality;
    stage
        .pass(graph, view, pass_name, "storm/march")
        .uniform("effort", &effort)
        .constant("FINE_DETAIL", quality >= Quality::High)
        .constant("SUN_STEPS", quality.pick([2_u32, 3, 6, 12]))
        .read("light", light)
        .read("storm_mist", mist)
        .write("far_result", &mut far)
        .write("near_result", &mut near)
        .write("between_result", &mut between)
        .dispatch_2d(size);
    Cloud { far, near, between }
}
