//! The fair-weather sky: cumulus that is always overhead, so that it neither hides nor shades the land.
//!
//! The finer presets march it for each view. The others read a map of the whole sky, of which the
//! viewer renews a few rows in each frame. Both show the same clouds in the same places.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{TILE_M, Volume};
use crate::camera::View;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Persistent, Texture, TextureShape};
use crate::passes::atmosphere::sky::Sky;
use crate::passes::atmosphere::volumetrics::{march, noise};
use crate::passes::{HALF, Stage};
use crate::quality::MarchQuality;

/// Above the eye.
const BASE_M: f32 = 1500.0;
/// The map follows the cloud's drift as if all of it were at this height, as `cumulus/lib/cirrus.wgsl` does.
const MEAN_HEIGHT_M: f32 = BASE_M + 200.0;
/// The share of the ground under cloud, for each share of the sky. Clouds hide the gaps between them.
const GROUND_PER_SKY: f32 = 0.45;
const LARGEST_MAP_SIDE: u32 = 2048;
/// The frames in which the whole map is renewed.
const RENEWAL_FRAMES: u32 = 256;
/// The height of a workgroup in `cumulus/overhead.wgsl`.
const GROUP_ROWS: u32 = 4;
/// The map is laid out again once the cloud has drifted this far, since it stretches.
const FARTHEST_DRIFT_M: f32 = 900.0;
/// Or if the cloud drifts, or the sun turns, by more than this while it is renewed.
const STALE_DRIFT_M: f32 = 400.0;
const STALE_SUN_RAD: f32 = 0.1;

uniform! {
    #[derive(Default)]
    struct OverheadUniform {
        map_shift: Vec2,
    }
}

/// The viewer's map.
pub(super) struct Map {
    texture: Persistent<Texture>,
    /// The cloud's shape and the haze.
    made_of: (Persistent<Texture>, Vec3),
    /// The cloud's drift when it was laid out.
    anchor: Vec2,
    next_row: u32,
    /// The drift and the sun when its first row was last marched.
    oldest: (Vec2, Vec3),
}

pub(crate) struct Overhead {
    cloud: Bindings,
    /// And how far the eye has moved under it.
    map: Option<(Texture, Vec2)>,
}

impl Overhead {
    pub(crate) fn prepare(
        graph: &mut Graph,
        stage: &Stage,
        sky: &Sky,
        state: &mut super::State,
        noise: &mut noise::State,
    ) -> Option<Self> {
        if !stage.weather.has_overhead_cumulus() || !stage.shot.effects.clouds {
            return None;
        }
        let cover = stage.daylight.cloud_cover * GROUND_PER_SKY;
        let Volume { origin, shape, mut bindings } =
            Volume::prepare(graph, stage, (cover, BASE_M), state, noise);
        bindings.with(sky);
        let mut overhead = Self { cloud: bindings, map: None };
        overhead.map = stage.quality.storm.sky_map_scale.map(|scale| {
            let side = ((stage.shot.size.y as f32 * scale) as u32).next_multiple_of(GROUP_ROWS);
            let side = side.clamp(GROUP_ROWS, LARGEST_MAP_SIDE);
            overhead.renew_map(graph, stage, side, (&shape, origin.xz()), &mut state.map)
        });
        Some(overhead)
    }

    fn renew_map(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        side: u32,
        (cloud, drift): (&Texture, Vec2),
        kept: &mut Option<Map>,
    ) -> (Texture, Vec2) {
        let shape = TextureShape::flat(UVec2::splat(side), HALF);
        let now = (drift, stage.daylight.toward_sun);
        let made_of = (graph.persist(cloud), stage.weather.haze_per_m());
        // The layer repeats, and its drift wraps.
        let since = |then: Vec2| then - drift - ((then - drift) / TILE_M).round() * TILE_M;
        let mut passing = None;
        let kept = if stage.frame_index.is_some() { kept } else { &mut passing };
        kept.take_if(|map| {
            !map.texture.has_shape(shape)
                || map.made_of != made_of
                || since(map.anchor).length() > FARTHEST_DRIFT_M
                || since(map.oldest.0).length() > STALE_DRIFT_M
                || map.oldest.1.distance(now.1) > STALE_SUN_RAD
        });
        let (mut texture, rows, shift) = match kept {
            Some(map) => {
                let count = side.div_ceil(RENEWAL_FRAMES).next_multiple_of(GROUP_ROWS);
                let rows = map.next_row..(map.next_row + count).min(side);
                if rows.start == 0 {
                    map.oldest = now;
                }
                map.next_row = rows.end % side;
                (graph.resume(&map.texture), rows, since(map.anchor) / MEAN_HEIGHT_M)
            }
            None => (graph.texture("sky map", shape), 0..side, Vec2::ZERO),
        };
        let view = stage.main.environment(stage.main.eye, side);
        let mut inputs = Bindings::default();
        inputs.read_or_blank("lit", None);
        inputs.uniform(graph, "overhead", &OverheadUniform { map_shift: shift });
        self.march(graph, stage, (&view, stage.quality.storm.march), &inputs, rows, &mut texture);
        if kept.is_none() && stage.frame_index.is_some() {
            let texture = graph.persist(&texture);
            *kept = Some(Map { texture, made_of, anchor: drift, next_row: 0, oldest: now });
        }
        (texture, shift)
    }

    /// Adds what `cumulus/lib/overhead.wgsl` reads to `air`, which has the view's `lit` surfaces.
    pub(crate) fn offer(
        overhead: Option<&Self>,
        graph: &mut Graph,
        stage: &Stage,
        view: &View,
        air: &mut Bindings,
    ) {
        let map = overhead.and_then(|it| it.map.as_ref());
        let map_shift = map.map_or(Vec2::ZERO, |(_, shift)| *shift);
        air.uniform(graph, "overhead", &OverheadUniform { map_shift })
            .constant("HAS_OVERHEAD_CUMULUS", overhead.is_some())
            .constant("IS_SKY_MAPPED", map.is_some());
        let marched = overhead.filter(|_| map.is_none()).map(|overhead| {
            let mut cloud = graph.texture("sky cloud", TextureShape::flat(view.size, HALF));
            let steps = (view, march::steps(stage, view));
            overhead.march(graph, stage, steps, air, 0..view.size.y, &mut cloud);
            cloud
        });
        air.read_or_blank("overhead_cumulus", marched.as_ref().or(map.map(|(map, _)| map)));
    }

    fn march(
        &self,
        graph: &mut Graph,
        stage: &Stage,
        (view, steps): (&View, MarchQuality),
        inputs: &Bindings,
        rows: Range<u32>,
        result: &mut Texture,
    ) {
        march::in_bands(graph, stage, steps, (view.size.x, rows), None, |graph, band, size| {
            let pass = stage.pass(graph, view, "sky march", "cumulus/overhead");
            let pass = pass.with(&self.cloud).with(inputs).with(band);
            pass.write("result", result).dispatch_2d(size);
        });
    }
}
