//! Chooses the two water levels that cover most of the picture, and the views that serve them.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Inputs;
use super::bodies::BodyLook;
use super::meshes::bounds;
use crate::camera::View;
use crate::passes::Stage;
use crate::passes::water::floodwater::FloodReadback;
use crate::world::Body;

/// Rays across and down the picture, by which each level's share of it is judged.
const PROBES: UVec2 = UVec2::new(12, 12);
/// How far a view reaches past still water, to hide the seam.
const OVERLAP_M: f32 = 0.03;
/// Ripples move the image of the bed by less than this.
const REFRACTION_SHIFT_M: f32 = 2.0;
/// A lake's waves move what it mirrors by less than this.
const REFLECTION_SHIFT_RAD: f32 = 0.15;
/// Water this close to a mirror's level shares it.
const SAME_LEVEL_M: f32 = 0.01;

const NAMES: [[&str; 2]; 2] =
    [["reflection", "refraction"], ["second reflection", "second refraction"]];

/// From this wave height on, `water/lib/reflection.wgsl` takes no sky from a mirror.
const ROUGH_M: f32 = 1.0;
/// From this one on, it takes nothing.
const UNMIRRORED_M: f32 = 9.0;

/// How a mirror's water is seen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MirrorSurface {
    Calm,
    Rough,
    FromBelow,
}

/// The offscreen views of one water level, each with its name: a planar reflection, and a refraction.
pub(crate) struct Mirror {
    pub level: f32,
    pub surface: MirrorSurface,
    pub reflection: Option<(&'static str, View)>,
    pub refraction: Option<(&'static str, View)>,
}

pub(super) fn choose(
    stage: &Stage,
    inputs: &Inputs,
    bodies: &[BodyLook],
    nearby: Option<Body>,
    flow: Option<&FloodReadback>,
) -> Vec<Mirror> {
    let view = &stage.main;
    let sea = inputs.ocean.map(|_| Body::Ocean);
    let is_empty =
        |index: usize| flow.and_then(|it| it.lakes[index]).is_some_and(|it| it.depth == 0.0);
    let lakes = inputs.lakes.iter().enumerate();
    let lakes = lakes.filter(|&(index, lake)| {
        view.sees(bounds(lake, bodies[index + 1].level)) && lake.cells > 0 && !is_empty(index)
    });
    let in_view = sea.into_iter().chain(lakes.map(|(index, _)| Body::Lake(index)));
    let look = |body: Body| &bodies[body.number() as usize];
    let reach = |body: Body| if body == Body::Ocean { look(body).reach() } else { 0.0 };
    let is_overhead = |body: Body| view.eye.y < look(body).level - reach(body) * 0.5;

    if let Some(body) = nearby.filter(|&body| is_overhead(body)) {
        return Vec::from_iter(
            (!look(body).toon)
                .then(|| Mirror::new(stage, inputs, NAMES[0], look(body).level, reach(body), true)),
        );
    }
    let realistic = in_view.filter(|&body| !look(body).toon && !is_overhead(body));
    let mut levels: Vec<(f32, f32)> =
        realistic.map(|body| (look(body).level, reach(body))).collect();
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    levels.dedup_by(|(level, reach), kept| {
        let is_shared = is_level_with(*level, kept.0);
        kept.1 = if is_shared { kept.1.max(*reach) } else { kept.1 };
        is_shared
    });
    if levels.len() > 1 {
        levels.sort_by_cached_key(|&(level, _)| {
            std::cmp::Reverse(coverage(stage, inputs, bodies, level))
        });
    }
    let mirror = |(&(level, reach), names)| {
        let mut mirror = Mirror::new(stage, inputs, names, level, reach, false);
        let served = bodies.iter().filter(|it| is_level_with(it.level, level));
        let lowest_waves = served.map(|it| it.wave_height).fold(f32::MAX, f32::min);
        // A flood takes the sea's number as far as its shore, and may be calm.
        if lowest_waves >= ROUGH_M && flow.is_none() {
            mirror.surface = MirrorSurface::Rough;
            mirror.reflection = mirror.reflection.filter(|_| lowest_waves < UNMIRRORED_M);
        }
        if !is_level_with(level, bodies[0].level) {
            // The flow's surface is not level, and finds its bed in the camera's own picture.
            let refraction = mirror.refraction.filter(|_| flow.is_none());
            let region = under_lakes(inputs, bodies, level);
            let flooded = flow.into_iter().flat_map(|it| it.tiles_level_with(level, view.eye));
            let [least, greatest] =
                flooded.fold(region, |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
            let surface = [least.with_y(level), greatest.with_y(level)];
            let margin = REFLECTION_SHIFT_RAD / view.up.length();
            mirror.reflection =
                mirror.reflection.map(|(name, view)| (name, view.around(surface, margin)));
            mirror.refraction = refraction.map(|(name, view)| (name, view.within(region)));
        }
        mirror
    };
    levels.iter().zip(NAMES).map(mirror).collect()
}

/// A box around all that is under the lakes at this level. Land below their level may lie far beyond them.
fn under_lakes(inputs: &Inputs, bodies: &[BodyLook], level: f32) -> [Vec3; 2] {
    let lakes = inputs.lakes.iter().zip(&bodies[1..]);
    let boxes =
        lakes.filter(|(_, it)| is_level_with(it.level, level)).map(|(it, _)| bounds(it, level));
    let [least, greatest] =
        boxes.fold([Vec3::MAX, Vec3::MIN], |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
    [(least - REFRACTION_SHIFT_M).with_y(f32::MIN), greatest + REFRACTION_SHIFT_M]
}

/// The number of the mirror that serves water at this level, from 1; or 0. Shaders go by this.
pub(super) fn number_for(mirrors: &[Mirror], level: f32) -> u32 {
    mirrors.iter().position(|it| is_level_with(it.level, level)).map_or(0, |index| index as u32 + 1)
}

fn is_level_with(a: f32, b: f32) -> bool {
    (a - b).abs() < SAME_LEVEL_M
}

/// How many of the probing rays meet water at this level.
fn coverage(stage: &Stage, inputs: &Inputs, bodies: &[BodyLook], level: f32) -> usize {
    let view = &stage.main;
    let points =
        (0..PROBES.element_product()).map(|index| UVec2::new(index % PROBES.x, index / PROBES.x));
    let rays =
        points.map(|point| view.ray((point.as_vec2() + 0.5) / PROBES.as_vec2() * 2.0 - Vec2::ONE));
    let places = rays
        .filter(|ray| ray.y < 0.0)
        .map(|ray| (view.eye + ray * (level - view.eye.y) / ray.y).xz());
    places
        .filter(|place| {
            let found = (inputs.water_at)(*place);
            found
                .is_some_and(|(body, _)| is_level_with(bodies[body.number() as usize].level, level))
        })
        .count()
}

impl Mirror {
    fn new(
        stage: &Stage,
        inputs: &Inputs,
        names: [&'static str; 2],
        level: f32,
        reach: f32,
        from_below: bool,
    ) -> Self {
        let (main, shot) = (&stage.main, stage.shot);
        let size = |chosen: Option<f32>, usual: f32| {
            let scale =
                chosen.map_or(usual, |share| share * shot.size.y as f32 / main.size.y as f32);
            stage.scaled_size(scale.min(1.0))
        };
        let quality = &stage.quality.water;
        let sharpness =
            if reach > 0.5 { quality.rough_reflection_scale } else { quality.reflection_scale };
        // In a trough the camera is under the mean level, yet looks down on the water.
        let plane = if from_below { level } else { level.min(main.eye.y - reach * 0.25) };
        let reflection =
            main.reflection(plane, OVERLAP_M, size(inputs.reflection_scale, sharpness));
        let refraction = main.refraction(
            plane,
            OVERLAP_M + reach * 0.25,
            size(inputs.refraction_scale, quality.refraction_scale),
        );
        Self {
            level,
            surface: if from_below { MirrorSurface::FromBelow } else { MirrorSurface::Calm },
            reflection: shot.effects.reflection.then_some((names[0], reflection)),
            refraction: (shot.effects.refraction && !from_below).then_some((names[1], refraction)),
        }
    }
}
