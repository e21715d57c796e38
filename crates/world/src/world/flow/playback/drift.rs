//! Things that float on a played flood. They move as in `shaders/flow/lib/carried.wgsl`, but on the
//! CPU, so that a seek need not lay every stored time on the terrain.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::water::Water;
use super::{Interval, Playback};

/// As in the shader.
const HULL_LAG_S: f32 = 2.0;
const GROUNDING: [f32; 2] = [0.7, 1.1];
const SWING_DISTANCE_M: f32 = 60.0;
/// A step lasts while a current of this many metres a second crosses a sample.
const BRISK_CURRENT: f64 = 2.0;
const MOST_STEPS: f64 = 1024.0;

/// Something that floats, as it lies at time 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drifter {
    pub place: Vec2,
    /// A compass bearing, in radians.
    pub heading: f32,
    /// Metres of water that it needs to float.
    pub draught: f32,
}

/// As in `shaders/flow/lib/drift.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Drift {
    pub position: [f32; 3],
    pub heading: f32,
    pub velocity: [f32; 2],
    pub aground: f32,
    pub spin: f32,
}

impl Drifter {
    pub fn at_rest(&self) -> Drift {
        Drift {
            position: [self.place.x, 0.0, self.place.y],
            heading: self.heading,
            ..Drift::zeroed()
        }
    }

    /// However light it is, it needs some water.
    pub fn least_depth(&self) -> f32 {
        self.draught.max(0.01)
    }

    fn afloat(&self, depth: f32) -> f32 {
        let share = ((depth / self.least_depth() - GROUNDING[0]) / (GROUNDING[1] - GROUNDING[0]))
            .clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    }
}

/// The water between samples, and how fast it turns clockwise.
#[derive(Default)]
struct Berth {
    depth: f32,
    bed: f32,
    surface: f32,
    velocity: Vec2,
    spin: f32,
}

impl Playback {
    /// From the depth and the velocity at each sample.
    fn berth(&self, place: Vec2, water: impl Fn(usize) -> (f32, Vec2)) -> Berth {
        let (size, cell_size) = (self.grid.size, self.grid.cell_size);
        let at = ((place.as_dvec2() - self.grid.corner) / cell_size - 0.5)
            .clamp(DVec2::ZERO, (size - 1).as_dvec2());
        let (mut sum, within) = (Berth::default(), at.fract().as_vec2());
        for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let texel = (at.as_uvec2() + corner).min(size - 1);
            let sample = (texel.y * size.x + texel.x) as usize;
            let (depth, velocity) = water(sample);
            let shares = Vec2::select(corner.cmpeq(UVec2::ONE), within, 1.0 - within);
            let (share, gradient) = (
                shares.x * shares.y,
                (2.0 * corner.as_vec2() - 1.0) * Vec2::new(shares.y, shares.x),
            );
            sum.depth += share * depth;
            sum.bed += share * self.ground[sample];
            sum.surface += share * depth * (self.ground[sample] + depth);
            sum.velocity += share * depth * velocity;
            sum.spin += 0.5 * (gradient / cell_size.as_vec2()).perp_dot(velocity);
        }
        let weight = sum.depth.max(1e-9);
        Berth { surface: sum.surface / weight, velocity: sum.velocity / weight, ..sum }
    }

    /// Each drifter's track through an interval, at even steps from its start to its end.
    pub(super) fn tracks(
        &self,
        interval: usize,
        waters: [&Water; 2],
        drifters: &[Drifter],
        starts: &[Drift],
    ) -> Vec<Vec<Drift>> {
        let [start, end] = self.span(interval);
        let steps = ((end - start) * BRISK_CURRENT / self.grid.cell_size.min_element())
            .ceil()
            .clamp(1.0, MOST_STEPS);
        let (seconds, currents) =
            (((end - start) / steps) as f32, waters.map(|it| self.currents(it)));
        let water_at = |sample: usize, share: f32| {
            let cell = self.cells.owners[sample] as usize;
            let Some(levels) =
                waters[0].levels.get(cell).map(|&first| [first, waters[1].levels[cell]])
            else {
                return (0.0, Vec2::ZERO);
            };
            let depths = Vec2::from(
                levels.map(|it| (self.fit.on_terrain(it) - self.ground[sample]).max(0.0)),
            );
            let depths = depths * Vec2::new(1.0 - share, share);
            let momentum = depths.x * currents[0][cell] + depths.y * currents[1][cell];
            (depths.element_sum(), momentum / depths.element_sum().max(1e-9))
        };
        let track = |(drifter, &first): (&Drifter, &Drift)| {
            let mut track = vec![first];
            for step in 0..steps as usize {
                let (old, share) = (track[step], (step as f32 + 0.5) / steps as f32);
                let midway =
                    Vec3::from(old.position).xz() + 0.5 * seconds * Vec2::from(old.velocity);
                track.push(self.drifted(
                    drifter,
                    old,
                    &self.berth(midway, |it| water_at(it, share)),
                    seconds,
                ));
            }
            track
        };
        drifters.iter().zip(starts).map(track).collect()
    }

    /// By the midpoint rule.
    fn drifted(&self, drifter: &Drifter, old: Drift, midway: &Berth, seconds: f32) -> Drift {
        let (afloat, current) = (drifter.afloat(midway.depth), midway.velocity);
        let grip = 1.0 - (-seconds / HULL_LAG_S).exp();
        let velocity = Vec2::from(old.velocity).lerp(afloat * current, grip);
        let ahead = Vec2::new(old.heading.sin(), -old.heading.cos());
        let swing =
            -2.0 * ahead.dot(current) * ahead.perp_dot(current) / current.length().max(1e-6);
        let spin = old.spin + grip * (afloat * (midway.spin + swing / SWING_DISTANCE_M) - old.spin);
        let (place, reach) = (Vec3::from(old.position).xz(), -self.grid.corner.as_vec2());
        let moved = place + 0.5 * seconds * afloat * (Vec2::from(old.velocity) + velocity);
        let place = if place.abs().cmple(reach).all() { moved.clamp(-reach, reach) } else { place };
        let heading = old.heading + 0.5 * seconds * (old.spin + spin);
        Drift {
            position: [place.x, 0.0, place.y],
            heading,
            velocity: velocity.into(),
            aground: 0.0,
            spin,
        }
    }

    /// A drifter that is a share of the way along its track, on the water as that is drawn.
    pub(super) fn drift(
        &self,
        drifter: &Drifter,
        (track, along): (&[Drift], f32),
        (interval, share): (&Interval, f32),
    ) -> Drift {
        let steps = along * (track.len() - 1) as f32;
        let [from, to] =
            [steps as usize, steps as usize + 1].map(|it| track[it.min(track.len() - 1)]);
        let place = Vec3::from(from.position).lerp(to.position.into(), steps.fract());
        let berth = self.berth(place.xz(), |sample| (interval.depth(sample, share), Vec2::ZERO));
        let resting = berth.bed + drifter.least_depth();
        Drift {
            position: place
                .with_y(if berth.depth > 1e-6 { berth.surface.max(resting) } else { resting })
                .into(),
            heading: from.heading + steps.fract() * (to.heading - from.heading),
            aground: 1.0 - drifter.afloat(berth.depth),
            ..from
        }
    }
}
