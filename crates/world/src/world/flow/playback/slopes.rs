//! How the water's surface slopes across each cell, and the current that such a slope would drive.

use std::borrow::Cow;

use glam::{Mat2, Vec2};

use super::Playback;
use super::cells::NONE;
use super::water::Water;
use crate::math::GRAVITY;
use crate::scene::Roughness;

/// Metres. A lesser rise across a cell may be only the rounding of its levels.
const ROUNDING: f32 = 3e-4;
/// Under this slope the current grows in proportion to it, so that a pond does not jitter.
const GENTLE_SLOPE: f32 = 1e-4;
const MOST_FROUDE: f32 = 1.2;

impl Playback {
    /// Visits each two cells whose water meets over the terrain, from either side, once for each
    /// sample along their face. `levels` are NaN where there is no water.
    fn for_neighbours(&self, levels: &[f32], mut visit: impl FnMut(usize, usize)) {
        let (owners, columns) = (&self.cells.owners, self.grid.size.x as usize);
        for (sample, cell) in self.cells.samples().filter(|&(_, cell)| !levels[cell].is_nan()) {
            let east = ((sample + 1) % columns != 0).then_some(sample + 1);
            for next in [east, Some(sample + columns)].into_iter().flatten() {
                let Some(other) = owners.get(next).filter(|&&it| it != NONE).map(|&it| it as usize)
                else {
                    continue;
                };
                let sill = self.ground[sample].max(self.ground[next]);
                if other != cell
                    && !levels[other].is_nan()
                    && self.fit.on_terrain(levels[cell].max(levels[other])) > sill
                {
                    visit(cell, other);
                    visit(other, cell);
                }
            }
        }
    }

    /// By least squares. Across a channel that is one cell wide, the surface is level.
    fn gradients(&self, levels: &[f32]) -> Vec<Vec2> {
        const LEVELLING: f32 = 0.01;
        let mut sums = vec![(Mat2::ZERO, Vec2::ZERO); levels.len()];
        self.for_neighbours(levels, |cell, other| {
            let (way, distance) =
                (self.cells.centres[other] - self.cells.centres[cell]).normalize_and_length();
            sums[cell].0 += Mat2::from_cols(way * way.x, way * way.y) + Mat2::IDENTITY * LEVELLING;
            sums[cell].1 += way * (levels[other] - levels[cell]) / distance.max(1e-3);
        });
        sums.into_iter().map(|(matrix, sum)| matrix.inverse_or_zero() * sum).collect()
    }

    /// Limited so that no face is higher or lower than the water around (Barth and Jespersen 1989).
    /// A pool therefore stays level up to the weir that it spills over.
    pub(super) fn limited_gradients(&self, levels: &[f32]) -> Vec<Vec2> {
        let mut gradients = self.gradients(levels);
        let mut ranges = vec![[0.0_f32; 2]; levels.len()];
        self.for_neighbours(levels, |cell, other| {
            let ([fall, rise], step) = (ranges[cell], levels[other] - levels[cell]);
            ranges[cell] = [fall.min(step), rise.max(step)];
        });
        self.for_neighbours(levels, |cell, other| {
            let step =
                gradients[cell].dot(self.cells.centres[other] - self.cells.centres[cell]) / 2.0;
            let allowed = step.clamp(ranges[cell][0], ranges[cell][1]);
            if allowed != step {
                gradients[cell] *= allowed / step;
            }
        });
        gradients
    }

    /// The model's velocities, or else those of Manning's formula, which are for the picture alone.
    pub(super) fn currents<'a>(&self, water: &'a Water) -> Cow<'a, [Vec2]> {
        if self.has_velocity() {
            return Cow::Borrowed(&water.velocities);
        }
        let cells =
            self.gradients(&water.levels).into_iter().zip(&water.depths).zip(&self.cells.areas);
        let current = |((gradient, &depth), area): ((Vec2, &f32), &f32)| {
            let slope = gradient.length() - ROUNDING / area.sqrt();
            if depth == 0.0 || slope <= 0.0 {
                return Vec2::ZERO;
            }
            let speed = (depth * depth).cbrt() * slope
                / (slope + GENTLE_SLOPE).sqrt()
                / Roughness::USUAL as f32;
            -gradient.normalize_or_zero() * speed.min(MOST_FROUDE * (GRAVITY * depth).sqrt())
        };
        let currents = Vec::from_iter(cells.map(current));
        if !self.cells.is_coarse {
            return currents.into();
        }
        // Real water has momentum, and does not answer each bump in its surface.
        let mut sums = Vec::from_iter(currents.iter().map(|it| it.extend(1.0)));
        self.for_neighbours(&water.levels, |cell, other| {
            sums[cell] += currents[other].extend(1.0) / f32::from(self.cells.radii[cell].max(1));
        });
        sums.iter().map(|it| it.truncate() / it.z).collect()
    }
}
