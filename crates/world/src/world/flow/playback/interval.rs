//! The water between two stored times. Ground that is dry at one end has a depth below zero there,
//! chosen so that a linear blend rises and spreads over it, and does not fade in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};
use half::f16;

use super::surface::{Surface, beside, grow};
use super::water::Water;
use super::{FILM_DEPTH_M, Playback};
use crate::diagnostic::Result;
use crate::world::FloodSnapshot;

/// A front reaches the furthest ground by this share of the interval, and fills it in the rest.
const LAST_FRONT: f32 = 0.85;
const LAST_ONSET: f32 = 0.99;
/// The distances to a sample beside one and to one at its corner.
const STEPS: [u32; 2] = [5, 7];

/// For each sample of the flow's grid.
pub struct Interval {
    /// Simulated seconds, at its start and its end.
    pub span: [f64; 2],
    pub depths: Vec<[f32; 2]>,
    /// Along x and z at its start, and then at its end.
    pub velocities: Vec<[f16; 4]>,
    /// Held so that the figures of these times need not read them again.
    _waters: [Arc<Water>; 2],
}

/// A stored time, laid on the terrain.
#[derive(Clone)]
pub(super) struct Laid {
    pub index: usize,
    water: Arc<Water>,
    pub surface: Arc<Surface>,
}

impl Playback {
    pub(super) fn laid(&self, index: usize) -> Result<Laid> {
        let water = self.water(index)?;
        let surface =
            if index == 0 { self.first.1.clone() } else { Arc::new(self.lay_water(&water)) };
        Ok(Laid { index, water, surface })
    }

    pub(super) fn lay_water(&self, water: &Water) -> Surface {
        self.lay(&water.levels, &water.depths, &self.currents(water))
    }

    /// The water at a simulated time, which needs no GPU.
    pub fn snapshot(&self, time: f64) -> Result<FloodSnapshot> {
        let (index, share) = self.locate(time);
        let ([start, end], samples) = (self.ends(index), 0..self.ground.len());
        let (depths, velocities): (Vec<f32>, Vec<Vec2>) = if share == 0.0 || share == 1.0 {
            let surface = self.laid(if share == 0.0 { start } else { end })?.surface;
            samples.map(|it| (surface.depths[it], surface.carried_at(it))).unzip()
        } else {
            let interval = Interval::new(self, [&self.laid(start)?, &self.laid(end)?]);
            samples.map(|it| (interval.depth(it, share), interval.velocity(it, share))).unzip()
        };
        let is_moving = |depth: f32| f32::from(depth > 0.0 && self.has_velocity());
        Ok(FloodSnapshot {
            time,
            grid: self.grid,
            levels: self.ground.iter().zip(&depths).map(|(ground, depth)| ground + depth).collect(),
            speeds: velocities
                .iter()
                .zip(&depths)
                .map(|(it, &depth)| it.length() * is_moving(depth))
                .collect(),
            depths,
        })
    }
}

impl Interval {
    pub(super) fn new(playback: &Playback, ends: [&Laid; 2]) -> Self {
        let [before, after] = ends.map(|it| &*it.surface);
        let mut depths =
            Vec::from_iter(before.depths.iter().zip(&after.depths).map(|(&a, &b)| [a, b]));
        let velocity = |(sample, &[first, last]): (usize, &[f32; 2])| {
            if first + last == 0.0 {
                return [f16::ZERO; 4];
            }
            let start =
                if first < FILM_DEPTH_M.min(last) { after } else { before }.carried_at(sample);
            let end =
                if last < FILM_DEPTH_M.min(first) { before } else { after }.carried_at(sample);
            [start.x, start.y, end.x, end.y].map(f16::from_f32)
        };
        let velocities = depths.iter().enumerate().map(velocity).collect();
        for (end, (dry, wet), last_front) in
            [(0, (before, after), LAST_FRONT), (1, (after, before), 0.0)]
        {
            let mut front = Front::new(playback.grid.size, &dry.depths, &wet.depths, last_front);
            front.find_onsets(|sample, onset| {
                depths[sample][end] = -wet.depths[sample] * onset / (1.0 - onset)
            });
        }
        let span = ends.map(|it| playback.seconds()[it.index]);
        Self { span, depths, velocities, _waters: ends.map(|it| it.water.clone()) }
    }

    /// The share of it that has passed at a simulated time.
    pub fn share(&self, time: f64) -> f32 {
        super::share_of(self.span, time)
    }

    pub(super) fn depth(&self, sample: usize, share: f32) -> f32 {
        let [start, end] = self.depths[sample];
        (start * (1.0 - share) + end * share).max(0.0)
    }

    fn velocity(&self, sample: usize, share: f32) -> Vec2 {
        let ends = self.velocities[sample].map(f32::from);
        Vec2::from_slice(&ends).lerp(Vec2::from_slice(&ends[2..]), share)
    }
}

/// Water that spreads from one set of depths to another. Ebbing is the same, backwards.
struct Front<'a> {
    size: UVec2,
    from: &'a [f32],
    to: &'a [f32],
    /// As `LAST_FRONT`; or 0, for water that follows its level alone.
    last_front: f32,
    /// From the water that was there already. A sample that is yet to be seen has 0.
    distances: Vec<u32>,
    /// How far the water that comes to each sample rises in all.
    rises: Vec<f32>,
}

impl<'a> Front<'a> {
    fn new(size: UVec2, from: &'a [f32], to: &'a [f32], last_front: f32) -> Self {
        Self {
            size,
            from,
            to,
            last_front,
            distances: vec![0; to.len()],
            rises: vec![0.0; to.len()],
        }
    }

    fn is_new(&self, sample: usize) -> bool {
        self.from[sample] < FILM_DEPTH_M && self.to[sample] >= FILM_DEPTH_M
    }

    /// Visits each sample that is newly flooded, with the share of the way at which that begins.
    fn find_onsets(&mut self, mut visit: impl FnMut(usize, f32)) {
        let (size, mut region) = (self.size, Vec::new());
        for seed in 0..self.to.len() {
            let mut takes = |_, it: usize| {
                let is_unseen = self.is_new(it) && self.distances[it] == 0;
                if is_unseen {
                    self.distances[it] = u32::MAX;
                }
                is_unseen
            };
            if !takes(seed, seed) {
                continue;
            }
            region.clear();
            region.push(seed as u32);
            grow(&mut region, size, takes);
            self.measure(&region);
            let samples = || region.iter().map(|&it| it as usize);
            let furthest = samples().map(|it| self.distances[it]).max().unwrap_or(0) + STEPS[0];
            for sample in samples() {
                let by_level = 1.0 - self.to[sample] / self.rises[sample].max(FILM_DEPTH_M);
                let by_distance =
                    self.last_front * (self.distances[sample] - STEPS[0]) as f32 / furthest as f32;
                visit(sample, by_level.max(by_distance).min(LAST_ONSET));
            }
        }
    }

    /// By Dijkstra's method: from the old shore, or else from the deepest point of a new pool.
    fn measure(&mut self, region: &[u32]) {
        let mut queue = BinaryHeap::new();
        for sample in region.iter().map(|&it| it as usize) {
            if let Some(shore) =
                beside(sample, self.size).find(|&it| self.from[it].min(self.to[it]) >= FILM_DEPTH_M)
            {
                (self.distances[sample], self.rises[sample]) =
                    (STEPS[0], self.to[shore] - self.from[shore]);
                queue.push(Reverse((STEPS[0], sample)));
            }
        }
        let deepest =
            region.iter().map(|&it| it as usize).max_by(|&a, &b| self.to[a].total_cmp(&self.to[b]));
        if let Some(sample) = deepest.filter(|_| queue.is_empty()) {
            (self.distances[sample], self.rises[sample]) = (STEPS[0], self.to[sample]);
            queue.push(Reverse((STEPS[0], sample)));
        }
        let (size, columns) = (self.size.as_ivec2(), self.size.x as usize);
        while let Some(Reverse((distance, sample))) = queue.pop() {
            let at = IVec2::new((sample % columns) as i32, (sample / columns) as i32);
            if distance > self.distances[sample] {
                continue;
            }
            for step in (0..9).map(|it| IVec2::new(it % 3 - 1, it / 3 - 1)) {
                let next = at + step;
                if next.min_element() < 0 || next.cmpge(size).any() {
                    continue;
                }
                let (next, further) = (
                    (next.y * size.x + next.x) as usize,
                    distance + STEPS[usize::from(step.x * step.y != 0)],
                );
                if further < self.distances[next] {
                    (self.distances[next], self.rises[next]) = (further, self.rises[sample]);
                    queue.push(Reverse((further, next)));
                }
            }
        }
    }
}
