//! Marches one view's rays through a cloud, at reduced resolution.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::{CloudHistory, Drift};
use crate::camera::{View, ViewKind};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};
use crate::quality::MarchQuality;

/// The most steps that the rays of one submission could take between them.
const SUBMISSION_STEPS: u64 = 1 << 29;
/// The height of a workgroup in `storm/march.wgsl`.
const GROUP_ROWS: u64 = 16;

const STEP_JITTER: f32 = 0.4;

uniform! {
    struct MarchUniform {
        step: f32,
        step_growth: f32,
        skip_scale: f32,
        opacity_per_sample: f32,
        max_steps: u32,
        first_row: u32,
        block: u32,
        first_in_block: u32,
    }
}

/// The cloud in front of each texel's farthest and nearest surface, and what lies between the two.
pub(crate) struct Marched {
    /// Kilometres to it times its opacity, that opacity, and what `volumetrics/lib/march.wgsl` keeps for the next frame.
    pub depth: Texture,
    pub far: Texture,
    near: Texture,
    between: Texture,
}

impl Marched {
    /// Binds the far, the near and the between result of a cloud that may be absent.
    pub(crate) fn offer(cloud: Option<&Self>, names: [&'static str; 3], bindings: &mut Bindings) {
        let upsampled = cloud.filter(|it| it.near.shape == it.far.shape);
        let results = [
            cloud.map(|it| &it.far),
            upsampled.map(|it| &it.near),
            upsampled.map(|it| &it.between),
        ];
        for (name, texture) in names.into_iter().zip(results) {
            bindings.read_or_blank(name, texture);
        }
    }
}

/// A kind of cloud: its shader, and the names of its pass and its texture in the camera's view, a
/// mirror and the environment map.
pub(crate) struct Kind(pub &'static str, pub [[&'static str; 2]; 3]);

/// How finely a view's rays step.
pub(crate) fn steps(stage: &Stage, view: &View) -> MarchQuality {
    let quality = &stage.quality.storm;
    if view.kind == ViewKind::Main { quality.march } else { quality.lesser_march }
}

/// The size of a view's march.
pub(crate) fn size(stage: &Stage, view: &View) -> UVec2 {
    let quality = &stage.quality.storm;
    let most = match view.kind {
        ViewKind::Main => view.size.as_vec2() * quality.march_scale,
        ViewKind::Environment => Vec2::splat(quality.environment_march_side as f32),
        _ => stage.main.size.as_vec2() * quality.reflection_march_scale,
    };
    (most - 1e-3).ceil().as_uvec2().clamp(UVec2::ONE, view.size)
}

/// `inputs` has the cloud, the sky, and the view's `lit` surfaces.
pub(crate) fn cloud(
    graph: &mut Graph,
    stage: &Stage,
    view: &View,
    (Kind(shader, names), march): (&Kind, MarchQuality),
    inputs: &Bindings,
    history: Option<(&mut CloudHistory, Drift)>,
) -> Marched {
    let [pass_name, texture_name] = match view.kind {
        ViewKind::Main => names[0],
        ViewKind::Environment => names[2],
        _ => names[1],
    };
    let size = size(stage, view);
    let mut past = Bindings::default();
    let (names, shape) = ([texture_name, "cloud depth"], TextureShape::flat(size, HALF));
    let (has_history, kept) = CloudHistory::bind(history, graph, stage, (names, shape), &mut past);
    let is_kept = kept.is_some();
    let [mut far, mut depth] = kept.unwrap_or_else(|| names.map(|it| graph.texture(it, shape)));
    // A texel that is one pixel has one surface.
    let for_outlines = TextureShape::flat(if size == view.size { UVec2::ONE } else { size }, HALF);
    let [mut near, mut between] =
        ["cloud near", "cloud between"].map(|name| graph.texture(name, for_outlines));
    // Each sample of a picture steps through the cloud at other depths, unless texels of several stand side by side.
    let (view, phase) =
        if is_kept { (&stage.unjittered, 0.0) } else { (view, stage.shot.sample.phase) };
    let march = MarchQuality { step: march.step * (1.0 + STEP_JITTER * phase), ..march };
    let turn = stage.frame_index.filter(|_| has_history).map(|it| it.frame % 4);
    in_bands(graph, stage, march, (size.x, 0..size.y), turn, |graph, band, size| {
        (stage.pass(graph, view, pass_name, shader).with(inputs).with(&past).with(band))
            .write("far_result", &mut far)
            .write("near_result", &mut near)
            .write("between_result", &mut between)
            .write("depth_result", &mut depth)
            .dispatch_2d(size);
    });
    Marched { far, near, between, depth }
}

/// Calls `march` for each band of rows that one submission can take, with its settings and its
/// invocations. With a `turn`, an invocation has a block of four texels and marches that one.
pub(crate) fn in_bands(
    graph: &mut Graph,
    stage: &Stage,
    MarchQuality { step, step_growth, skip_scale, opacity_per_sample, max_steps }: MarchQuality,
    (width, rows): (u32, Range<u32>),
    turn: Option<u32>,
    mut march: impl FnMut(&mut Graph, &Bindings, UVec2),
) {
    let (block, first_in_block) = turn.map_or((1, 0), |turn| (2, turn));
    let height = SUBMISSION_STEPS / (u64::from(width) * u64::from(max_steps));
    let height = height.max(1).next_multiple_of(GROUP_ROWS) as u32 * block;
    for first_row in rows.clone().step_by(height as usize) {
        if first_row > rows.start {
            graph.cut();
        }
        let settings = MarchUniform {
            step,
            step_growth,
            skip_scale,
            opacity_per_sample,
            max_steps,
            first_row,
            block,
            first_in_block,
        };
        let mut band = Bindings::default();
        band.uniform(graph, "settings", &settings)
            .constant("FINE_DETAIL", stage.quality.storm.fine_detail)
            .constant("SUN_STEPS", stage.quality.storm.sun_steps);
        let size = UVec2::new(width, height.min(rows.end - first_row));
        march(graph, &band, (size + (block - 1)) / block);
    }
}
