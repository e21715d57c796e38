//! One stored time, cell by cell, whatever the model keeps and wherever it keeps it.

use glam::Vec2;

use super::Playback;
use crate::import::Frame;

/// Newton's method needs about this many to find the level that holds a cell's volume.
const ROUNDS: usize = 5;

#[derive(Default)]
pub(super) struct Water {
    /// On the model's datum; NaN where it is dry.
    pub levels: Vec<f32>,
    pub depths: Vec<f32>,
    /// Along x and z; empty if the model has none.
    pub velocities: Vec<Vec2>,
    /// The cells whose depth at a place is for the terrain to say: they have only a level, or a depth
    /// that is the mean over many samples. It may be empty.
    pub leaves_depth_to_terrain: Vec<bool>,
    /// The rest of what was read: values at nodes, and a sub-grid's volumes.
    pub frame: Frame,
}

impl Water {
    pub(super) fn new(playback: &Playback, mut frame: Frame) -> Self {
        let mut water = if playback.results.header.is_at_nodes {
            Self::from_nodes(playback, frame)
        } else {
            let [east, north] = std::mem::take(&mut frame.velocities);
            let velocities = east.into_iter().zip(north).map(Vec2::from).collect();
            let (levels, depths) =
                (std::mem::take(&mut frame.levels), std::mem::take(&mut frame.depths));
            Self { levels, depths, velocities, frame, ..Self::default() }
        };
        water
            .velocities
            .resize(water.depths.len() * usize::from(playback.has_velocity()), Vec2::ZERO);
        water.velocities.iter_mut().for_each(|it| *it = playback.cells.axes * *it);
        for (cell, _) in playback.cells.areas.iter().enumerate().filter(|(_, area)| **area == 0.0) {
            (water.levels[cell], water.depths[cell]) = (f32::NAN, 0.0);
        }
        water.complete_from_terrain(playback);
        water
    }

    fn from_nodes(playback: &Playback, frame: Frame) -> Self {
        let (mesh, mut water) = (&playback.results.mesh, Self::default());
        for cell in 0..mesh.cell_count() {
            let nodes = mesh.nodes_of(cell);
            let even = std::iter::repeat(1.0 / nodes.len() as f32);
            let (level, depth, velocity) = between_nodes(&frame, cell, nodes, even);
            water.levels.push(level);
            water.depths.push(depth);
            water.velocities.extend((!frame.velocities[0].is_empty()).then_some(velocity));
        }
        Self { frame, ..water }
    }

    /// With no bed of its own, a cell has only a level or only a depth, which is its volume over its area.
    fn complete_from_terrain(&mut self, playback: &Playback) {
        let lacks = |level: f32, depth: f32| depth != 0.0 && (level + depth).is_nan();
        let cells = 0..self.depths.len();
        let lacking = Vec::from_iter(cells.map(|it| lacks(self.levels[it], self.depths[it])));
        if !lacking.contains(&true) {
            return;
        }
        let (ground, fit) =
            (|sample: usize| playback.fit.in_model(playback.ground[sample]), playback.fit);
        let lacking_cells = || (0..lacking.len()).filter(|&cell| lacking[cell]);
        let has_depth = Vec::from_iter(self.levels.iter().map(|it| it.is_nan()));
        for cell in lacking_cells().filter(|&cell| has_depth[cell]) {
            self.levels[cell] = fit.in_model(playback.ground_near(playback.cells.centres[cell]))
                + self.depths[cell];
        }
        let is_left =
            |cell: usize| lacking[cell] && (!has_depth[cell] || playback.cells.radii[cell] > 0);
        self.leaves_depth_to_terrain = (0..lacking.len()).map(is_left).collect();
        let rounds = if playback.cells.is_coarse { ROUNDS } else { 1 };
        for _ in 0..rounds {
            // Each cell's samples, those that are wet, and the sum of their depths.
            let mut sums = vec![(0.0, 0.0, 0.0); lacking.len()];
            for (sample, cell) in playback.cells.samples().filter(|&(_, cell)| lacking[cell]) {
                let (depth, sum) = (self.levels[cell] - ground(sample), &mut sums[cell]);
                *sum = (sum.0 + 1.0, sum.1 + f32::from(depth >= 0.0), sum.2 + depth.max(0.0));
            }
            for cell in lacking_cells() {
                let (count, wet, sum) = sums[cell];
                if !has_depth[cell] {
                    let at_centre = || {
                        self.levels[cell]
                            - fit.in_model(playback.ground_near(playback.cells.centres[cell]))
                    };
                    self.depths[cell] =
                        if count > 0.0 { sum / count } else { at_centre().max(0.0) };
                } else if wet > 0.0 {
                    self.levels[cell] -= (sum - self.depths[cell] * count) / wet;
                }
            }
        }
        lacking_cells()
            .filter(|&cell| self.depths[cell] == 0.0)
            .for_each(|cell| self.levels[cell] = f32::NAN);
    }
}

/// The level, the depth and the velocity at a point of a cell, given each corner's share in it. A dry
/// corner has no say in the level, and one with a mere film little, or water would climb every bank.
pub(super) fn between_nodes(
    frame: &Frame,
    cell: usize,
    nodes: &[u32],
    shares: impl Iterator<Item = f32>,
) -> (f32, f32, Vec2) {
    const FULL_SAY_DEPTH_SHARE: f32 = 0.25;
    let deepest = nodes.iter().fold(0.0, |most: f32, &node| most.max(frame.depths[node as usize]));
    let (mut weights, mut level, mut depth, mut velocity) = (0.0, 0.0, 0.0, Vec2::ZERO);
    for (node, share) in nodes.iter().map(|&it| it as usize).zip(shares) {
        if frame.depths[node] != 0.0 {
            let say = (frame.depths[node] / (FULL_SAY_DEPTH_SHARE * deepest)).min(1.0);
            let weight = f64::from(share.max(1e-6) * say);
            weights += weight;
            level += weight * f64::from(frame.levels[node]);
            depth += share * frame.depths[node];
            velocity += share
                * Vec2::from(
                    frame.velocities.each_ref().map(|it| it.get(node).copied().unwrap_or(0.0)),
                );
        }
    }
    if weights == 0.0 || depth <= 0.0 || frame.active.get(cell) == Some(&0.0) {
        return (f32::NAN, 0.0, Vec2::ZERO);
    }
    ((level / weights) as f32, depth, velocity)
}

impl Playback {
    /// At the sample that is nearest to an x and z.
    pub(super) fn ground_near(&self, place: Vec2) -> f32 {
        self.ground[self.sample_near(place)]
    }

    /// Whether time 0 is before the flood. A flood of one time is measured from dry ground.
    pub(in crate::world) fn has_before(&self) -> bool {
        self.seconds().len() > 1
    }

    /// Whether a river or the sea is there before the flood.
    pub fn is_open_water(&self, place: Vec2) -> bool {
        const WADING_DEPTH_M: f32 = 0.15;
        self.has_before()
            && self.grid.cell_at(place.as_dvec2()).is_some()
            && self.first.1.depths[self.sample_near(place)] > WADING_DEPTH_M
    }

    fn sample_near(&self, place: Vec2) -> usize {
        let at = ((place.as_dvec2() - self.grid.corner) / self.grid.cell_size)
            .as_uvec2()
            .min(self.grid.size - 1);
        (at.y * self.grid.size.x + at.x) as usize
    }
}
