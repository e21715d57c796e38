//! Where a strike is, and its bolt: a channel made jagged by midpoint displacement, from which
//! ever fainter branches fork.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::model::{HEIGHT, Model, RADIUS};
use super::strikes::Schedule;
use crate::camera::View;
use crate::passes::Stage;
use crate::passes::atmosphere::volumetrics::Random;

/// In model units, as is the next.
const SEGMENT_LENGTH: f32 = 22.0;
const CHANNEL_WIDTH: f32 = 3.4;
const LEAST_SEGMENT_PIXELS: f32 = 3.0;
/// How far a midpoint strays, as a share of the length that it divides.
const JAGGEDNESS: f32 = 0.2;
/// For the channel, its branches and theirs: the chance of a fork at each segment.
const FORK_CHANCES: [f32; 3] = [0.1, 0.07, 0.0];

/// The lightning in one frame. Positions are in upright space.
pub(super) struct Flash {
    /// 1 at the peak of a pulse.
    pub brightness: f32,
    /// Inside the cloud, where it glows from.
    pub heart: Vec3,
    /// In the open, where the rest of the scene is lit from.
    pub lamp: Vec3,
    /// Where its bolt meets the ground, if it has one.
    pub foot: Option<Vec3>,
    seed: u64,
}

/// A straight piece of a bolt, in the world.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Segment {
    start: Vec3,
    width: f32,
    end: Vec3,
    brightness: f32,
}

impl Flash {
    pub(super) fn of(stage: &Stage, inputs: &super::Inputs, model: &Model) -> Option<Self> {
        let (shot, most) = (stage.shot, inputs.peak_strike_rate);
        let schedule = Schedule {
            seed: model.keys.seed,
            per_minute: most as f32,
            share: &|time| {
                (inputs.strike_rate_at)(time).map_or(1.0, |rate| rate.min(60.0) / most.min(60.0))
            },
            calls: &shot.called_strikes,
        };
        let (strike, brightness) =
            schedule.flash(shot.time, shot.interval).filter(|_| shot.effects.lightning)?;

        let mut random = Random::new(strike.seed);
        let angle = random.between(0.0, TAU);
        let at = |angle: f32, radius: f32, height: f32| {
            let level = Vec2::from_angle(angle) * radius;
            Vec3::new(level.x, height, level.y)
        };
        let height = HEIGHT
            * if strike.has_bolt { random.between(0.22, 0.34) } else { random.between(0.15, 0.7) };
        let heart = at(angle, model.wall_radius(height) + 350.0, height);
        let foot = strike.has_bolt.then(|| {
            let foot = at(
                angle + random.between(-0.1, 0.1) * PI,
                RADIUS * random.between(0.45, 0.75),
                0.0,
            );
            foot.with_y(
                ((inputs.surface_at)(model.world_from_upright(foot).xz()) - model.origin.y)
                    * model.scale.y,
            )
        });
        let lamp = foot.map_or(heart * Vec3::new(0.78, 1.0, 0.78), |foot| {
            foot.lerp(heart, 0.3).with_y(height * 0.55)
        });
        Some(Self { brightness, heart, lamp, foot, seed: random.bits() })
    }

    /// The bolt, if there is one, with its channel this bright.
    pub(super) fn bolt(&self, model: &Model, brightness: f32) -> Vec<Segment> {
        let Some(foot) = self.foot else { return Vec::new() };
        let mut bolt =
            Bolt { model, random: Random::new(self.seed), segments: Vec::new(), lowest: foot.y };
        // It leaves the leaning wall nearly level, and then dives.
        let bend = foot.lerp(self.heart, 0.38).with_y(foot.y + (self.heart.y - foot.y) * 0.68);
        bolt.grow(&[self.heart, bend, foot], 0, [brightness; 2]);
        bolt.segments
    }
}

impl Segment {
    fn light(&self) -> f32 {
        self.brightness * self.width * self.start.distance(self.end)
    }
}

/// Joins segments that follow each other until they are long enough for a view to tell apart.
pub(super) fn simplify(bolt: &mut Vec<Segment>, view: &View) {
    bolt.dedup_by(|next, last| {
        let shortest = LEAST_SEGMENT_PIXELS * view.pixel_size(last.start.distance(view.eye));
        let joins = next.start == last.end && last.start.distance(next.end) < shortest;
        if joins {
            // The straighter way is shorter, and has to give as much light.
            let light = last.light() + next.light();
            last.end = next.end;
            last.brightness *= light / last.light().max(f32::MIN_POSITIVE);
        }
        joins
    });
}

struct Bolt<'a> {
    model: &'a Model<'a>,
    random: Random,
    segments: Vec<Segment>,
    lowest: f32,
}

impl Bolt<'_> {
    /// Adds a limb through some points, and all that forks from it. It fades from one brightness to another.
    fn grow(&mut self, through: &[Vec3], generation: usize, [first, last]: [f32; 2]) {
        let mut points = vec![through[0]];
        through.windows(2).for_each(|pair| self.jag(pair[0], pair[1], &mut points));
        let (count, course) = (points.len() as f32, through[through.len() - 1] - through[0]);
        let limb = || {
            points.windows(2).enumerate().map(|(index, pair)| {
                let along = index as f32 / count;
                (pair, along, first + (last - first) * along)
            })
        };
        for (pair, along, brightness) in limb() {
            let width = CHANNEL_WIDTH * 0.55_f32.powi(generation as i32) * (1.0 - 0.35 * along)
                / self.model.scale.y;
            let [start, end] = [pair[0], pair[1]].map(|point| self.model.world_from_upright(point));
            self.segments.push(Segment { start, width, end, brightness });
        }
        for (pair, along, brightness) in limb() {
            // Few forks leave the start of a limb, or they would crowd there like a spider's legs.
            if self.random.unit() < FORK_CHANCES[generation] * (along * 3.0).min(1.0) {
                let heading = (course.normalize_or_zero() + self.random.offset() - Vec3::Y * 0.8)
                    .normalize_or_zero();
                let reach = course.length().min(HEIGHT)
                    * self.random.between(0.15, 0.6)
                    * (1.0 - 0.7 * along);
                let tip = pair[1] + heading * reach;
                let strength = brightness * self.random.between(0.08, 0.3);
                self.grow(
                    &[pair[1], tip.with_y(tip.y.max(self.lowest))],
                    generation + 1,
                    [strength, 0.0],
                );
            }
        }
    }

    /// Appends a crooked way from `start` to `end`, leaving out `start`.
    fn jag(&mut self, start: Vec3, end: Vec3, points: &mut Vec<Vec3>) {
        let length = start.distance(end);
        // The count bounds the work for a storm that stands far above its ground.
        if length < SEGMENT_LENGTH * 1.5 || points.len() > 512 {
            return points.push(end);
        }
        let stray = self.random.offset().reject_from(end - start) * length * JAGGEDNESS;
        let middle = start.lerp(end, self.random.between(0.4, 0.6)) + stray;
        self.jag(start, middle, points);
        self.jag(middle, end, points);
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, UVec2};

    use super::*;
    use crate::camera::Camera;

    #[test]
    fn a_distant_bolt_has_fewer_segments_and_the_same_ends_and_light() {
        let point =
            |step: u8| Vec3::new(f32::from(step % 2) * 8.0, f32::from(step) * 10.0, -3000.0);
        let segment = |step| Segment {
            start: point(step),
            width: 2.0,
            end: point(step + 1),
            brightness: 5.0,
        };
        let mut bolt = Vec::from_iter((0..100).map(segment));
        let light = |bolt: &[Segment]| bolt.iter().map(Segment::light).sum::<f32>();
        let before = light(&bolt);
        let camera = Camera::looking_at(DVec3::ZERO, DVec3::NEG_Z, 60.0);
        simplify(&mut bolt, &View::main(&camera, UVec2::splat(100), 1.0));
        assert!(bolt.len() < 15 && (light(&bolt) / before - 1.0).abs() < 1e-4);
        assert_eq!([bolt[0].start, bolt[bolt.len() - 1].end], [point(0), point(100)]);
    }
}
