//! Lays the levels of coarse cells on the terrain, as one smooth surface that the ground cuts.
//! Cornel and others (2019) describe the faults to avoid: water that climbs, dives or leaks.

use std::collections::VecDeque;

use glam::{UVec2, Vec2};

use super::cells::NONE;
use super::smoothing::{Ends, Runs};
use super::{FILM_DEPTH_M, Playback};
use crate::math::ramp;

/// Where no bank stops it, the water thins to nothing as its share of the low ground around falls
/// through these.
const FRONT_SHARES: [f32; 2] = [0.42, 0.72];
/// Metres. Water on either side of a greater step is two bodies.
const FALL: f32 = 0.15;
/// Of a dry cell, by water that a bank holds.
const MOST_COVER: f32 = 0.75;
/// A cell is tilted less as the share of its water that this would leave it falls through these.
const TILTING_VOLUME_SHARES: [f32; 2] = [0.2, 0.6];
const LEVEL_BLURS: usize = 2;

/// For each sample of the flow's grid.
#[derive(Default)]
pub(super) struct Surface {
    pub depths: Vec<f32>,
    /// Two values that the cells give their water, such as its velocity.
    pub carried: [Vec<f32>; 2],
}

impl Surface {
    pub(super) fn carried_at(&self, sample: usize) -> Vec2 {
        Vec2::new(self.carried[0][sample], self.carried[1][sample])
    }
}

/// The samples that share a side with one.
#[inline]
pub(super) fn beside(sample: usize, size: UVec2) -> impl Iterator<Item = usize> {
    let (columns, count) = (size.x as usize, size.element_product() as usize);
    let x = sample % columns;
    let sides = [
        (x > 0, sample.wrapping_sub(1)),
        (x + 1 < columns, sample + 1),
        (sample >= columns, sample.wrapping_sub(columns)),
        (sample + columns < count, sample + columns),
    ];
    sides.into_iter().filter_map(|(is_inside, it)| is_inside.then_some(it))
}

/// Grows `region` from its last sample. `takes` is given a sample of it and one beside that, and must
/// accept each only once.
pub(super) fn grow(
    region: &mut Vec<u32>,
    size: UVec2,
    mut takes: impl FnMut(usize, usize) -> bool,
) {
    let mut next = region.len() - 1;
    while let Some(&sample) = region.get(next) {
        region.extend(
            beside(sample as usize, size)
                .filter(|&it| takes(sample as usize, it))
                .map(|it| it as u32),
        );
        next += 1;
    }
}

impl Playback {
    /// From each cell's level, its depth, and what it carries.
    pub(super) fn lay(&self, levels: &[f32], depths: &[f32], carried: &[Vec2]) -> Surface {
        let (cells, count) = (&self.cells, self.ground.len());
        // A film has no level to speak of: it only wets the ground.
        let levels = levels
            .iter()
            .zip(depths)
            .map(|(&it, &depth)| if depth >= FILM_DEPTH_M { it } else { f32::NAN });
        let levels = Vec::from_iter(levels);
        let mut elevations = self.planes(&levels);
        let mut surface =
            Surface { depths: vec![0.0; count], carried: [(); 2].map(|()| vec![0.0; count]) };
        for (sample, cell) in cells.samples().filter(|&(_, cell)| depths[cell] > 0.0) {
            [surface.carried[0][sample], surface.carried[1][sample]] = carried[cell].to_array();
            if levels[cell].is_nan() && !self.results.header.is_subgrid {
                surface.depths[sample] = depths[cell];
            }
        }
        let (mut shares, mut pools) = (Vec::new(), Vec::new());
        if cells.is_coarse {
            self.drop_cut_off_water(&mut elevations);
            pools.clone_from(&elevations);
            let extension = self.extend_over_low_ground(&mut elevations, &mut surface.carried);
            shares = self.held_water(&levels, &elevations, &extension);
            let radius = |it: usize| {
                (!elevations[it].is_nan()).then(|| cells.radii[cells.owners[it] as usize])
            };
            let runs = Runs::new(self.grid.size, radius);
            (0..LEVEL_BLURS).for_each(|_| runs.blur(&mut elevations, Ends::Centred));
            // Once only, so that a single dry cell stays dry at its centre.
            runs.blur(&mut shares, Ends::Clipped);
            surface.carried.iter_mut().for_each(|it| runs.blur(it, Ends::Clipped));
        }
        for (sample, elevation) in elevations.into_iter().enumerate().filter(|it| !it.1.is_nan()) {
            let [none, all] = FRONT_SHARES;
            let share =
                shares.get(sample).map_or(1.0, |it| ((it - none) / (all - none)).clamp(0.0, 1.0));
            let depth = (elevation - self.ground[sample]) * share * (2.0 - share);
            surface.depths[sample] = surface.depths[sample].max(depth);
        }
        if cells.is_coarse {
            self.restore_lost_pools(&pools, &mut surface.depths);
        }
        surface
    }

    /// Smoothing can thin a narrow pool to nothing, but a cell that the model flooded must not be dry.
    fn restore_lost_pools(&self, pools: &[f32], depths: &mut [f32]) {
        let pool = |sample: usize| (pools[sample] - self.ground[sample]).max(0.0);
        // For each cell, its deepest water before and after.
        let mut deepest = vec![Vec2::ZERO; self.cells.areas.len()];
        for (sample, cell) in self.cells.samples() {
            deepest[cell] = deepest[cell].max(Vec2::new(pool(sample), depths[sample]));
        }
        for (sample, cell) in self.cells.samples() {
            if deepest[cell].x > FALL && deepest[cell].y < FILM_DEPTH_M {
                depths[sample] = pool(sample);
            }
        }
    }

    /// Each cell's water as a plane, at the samples that are under it; NaN elsewhere.
    fn planes(&self, levels: &[f32]) -> Vec<f32> {
        if !self.cells.is_coarse {
            return self.tilted(levels, &[]);
        }
        // On a hillside a cell's water is a pool in its lowest corner, which a tilt would put under the ground.
        let mut gradients = self.limited_gradients(levels);
        let [level, tilted] =
            [&[], &gradients[..]].map(|it| self.volumes(&self.tilted(levels, it)));
        for ((gradient, level), tilted) in gradients.iter_mut().zip(level).zip(tilted) {
            let [none, all] = TILTING_VOLUME_SHARES;
            *gradient *= if level > 0.0 { ramp(none, all, tilted / level) } else { 1.0 };
        }
        self.tilted(levels, &gradients)
    }

    /// For each cell, the sum of its samples' depths.
    fn volumes(&self, elevations: &[f32]) -> Vec<f32> {
        let mut volumes = vec![0.0; self.cells.areas.len()];
        for (sample, cell) in self.cells.samples() {
            volumes[cell] += (elevations[sample] - self.ground[sample]).max(0.0);
        }
        volumes
    }

    /// With no gradients, the planes are level.
    fn tilted(&self, levels: &[f32], gradients: &[Vec2]) -> Vec<f32> {
        let elevation = |((at, &cell), &ground): ((_, &u32), &f32)| {
            let level = levels.get(cell as usize).copied().unwrap_or(f32::NAN);
            let tilt = gradients.get(cell as usize).filter(|_| !level.is_nan());
            let rise = tilt.map_or(0.0, |it| {
                it.dot(self.grid.middle(at).as_vec2() - self.cells.centres[cell as usize])
            });
            Some(self.fit.on_terrain(level + rise)).filter(|&it| it > ground).unwrap_or(f32::NAN)
        };
        self.grid.cells().zip(&self.cells.owners).zip(&self.ground).map(elevation).collect()
    }

    /// A cell has one level, but a levee may run through it, or a hollow lie in it. Its water is the
    /// greatest of the bodies that reach into it, and a body that is no cell's water is not there.
    fn drop_cut_off_water(&self, elevations: &mut [f32]) {
        let (mut seen, mut samples, mut bodies) =
            (vec![false; elevations.len()], Vec::new(), Vec::new());
        // For each cell, the volume of its greatest body, and which that is.
        let mut greatest = vec![(0.0, NONE); self.cells.areas.len()];
        for seed in 0..elevations.len() {
            let mut takes = |from: usize, to: usize| {
                let is_joined = (elevations[from] - elevations[to]).abs() < FALL
                    || (self.cells.owners[from] == self.cells.owners[to]
                        && !elevations[to].is_nan());
                is_joined && !std::mem::replace(&mut seen[to], true)
            };
            if !takes(seed, seed) {
                continue;
            }
            let start = samples.len();
            samples.push(seed as u32);
            grow(&mut samples, self.grid.size, takes);
            let body = || samples[start..].iter().map(|&it| it as usize);
            let volume: f64 = body().map(|it| f64::from(elevations[it] - self.ground[it])).sum();
            for cell in body().map(|it| self.cells.owners[it] as usize) {
                if volume > greatest[cell].0 {
                    greatest[cell] = (volume, bodies.len() as u32);
                }
            }
            bodies.push((start..samples.len(), false));
        }
        greatest.iter().filter(|it| it.1 != NONE).for_each(|it| bodies[it.1 as usize].1 = true);
        for (range, _) in bodies.into_iter().filter(|(_, is_kept)| !is_kept) {
            samples[range].iter().for_each(|&it| elevations[it as usize] = f32::NAN);
        }
    }

    /// About a cell's side, in samples.
    fn reach(&self, sample: usize) -> u16 {
        2 * u16::from(self.cells.radii[self.cells.owners[sample] as usize]) + 1
    }

    fn is_in_mesh_and_under(&self, sample: usize, elevation: f32) -> bool {
        self.ground[sample] < elevation && self.cells.owners[sample] != NONE
    }

    /// Carries the water on, level, over lower ground for about a cell, so that it does not end at a
    /// face. Gives the samples that it adds.
    fn extend_over_low_ground(
        &self,
        elevations: &mut [f32],
        carried: &mut [Vec<f32>; 2],
    ) -> Vec<usize> {
        let wet = (0..elevations.len()).filter(|&it| !elevations[it].is_nan());
        let shore =
            wet.filter(|&it| beside(it, self.grid.size).any(|next| elevations[next].is_nan()));
        let (mut queue, mut added) =
            (VecDeque::from_iter(shore.map(|it| (it, self.reach(it)))), Vec::new());
        while let Some((sample, reach)) = queue.pop_front() {
            for next in beside(sample, self.grid.size).filter(|_| reach > 0) {
                if elevations[next].is_nan() && self.is_in_mesh_and_under(next, elevations[sample])
                {
                    elevations[next] = elevations[sample];
                    carried.iter_mut().for_each(|it| it[next] = it[sample]);
                    queue.push_back((next, reach - 1));
                    added.push(next);
                }
            }
        }
        added
    }

    /// For each sample, 1 if its water stays. An extension stays where a bank holds it, but not near
    /// where it would run on, nor where it would cover a cell that the model left dry.
    fn held_water(&self, levels: &[f32], elevations: &[f32], extension: &[usize]) -> Vec<f32> {
        let (mut held, mut is_added) = (vec![1.0; elevations.len()], vec![false; elevations.len()]);
        // The square metres that it adds to each cell.
        let (mut covered, owners) = (vec![0.0; levels.len()], &self.cells.owners);
        for &sample in extension {
            is_added[sample] = true;
            covered[owners[sample] as usize] += self.grid.cell_size.element_product() as f32;
        }
        let is_swamped = |cell: usize| {
            levels[cell].is_nan() && covered[cell] > MOST_COVER * self.cells.areas[cell]
        };
        let runs_on = |&sample: &usize| {
            beside(sample, self.grid.size).any(|next| {
                let is_lower =
                    elevations[next].is_nan() || elevations[next] < elevations[sample] - FALL;
                is_lower && self.is_in_mesh_and_under(next, elevations[sample])
            })
        };
        let open =
            extension.iter().copied().filter(|it| is_swamped(owners[*it] as usize) || runs_on(it));
        let mut queue = VecDeque::from_iter(open.map(|it| (it, self.reach(it))));
        while let Some((sample, reach)) = queue.pop_front() {
            if std::mem::take(&mut is_added[sample]) {
                held[sample] = 0.0;
                queue.extend(
                    beside(sample, self.grid.size).filter(|_| reach > 0).map(|it| (it, reach - 1)),
                );
            }
        }
        held
    }
}
