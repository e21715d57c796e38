//! Carries samples from one grid to another. As in GDAL's approximate transformer, only a lattice
//! of points is projected, and those between are interpolated.

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::georeference::Georeference;

/// Samples from one projected point to the next.
const SPACING: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resampling {
    Nearest,
    Bilinear,
}

pub struct Warp {
    from_size: IVec2,
    onto_size: IVec2,
    columns: usize,
    /// The source's (column, row) at each point of the lattice; NaN where it has none.
    lattice: Vec<DVec2>,
}

impl Warp {
    pub fn new(from: &Georeference, onto: &Georeference) -> Self {
        let [columns, rows] = onto.size.to_array().map(|count| count as usize / SPACING + 2);
        let project = |index: usize| {
            let point = DVec2::new((index % columns) as f64, (index / columns) as f64);
            from.sample_of(onto, point * SPACING as f64).unwrap_or(DVec2::NAN)
        };
        let lattice = (0..columns * rows).into_par_iter().map(project).collect();
        Self { from_size: from.size, onto_size: onto.size, columns, lattice }
    }

    /// The four samples of the source around a sample of the target, as indices and bilinear
    /// weights, the nearest first. None where the target lies outside the source's cells.
    #[inline]
    pub fn taps(&self, column: usize, row: usize) -> Option<[(usize, f32); 4]> {
        let corner = row / SPACING * self.columns + column / SPACING;
        let share = |index: usize| (index % SPACING) as f64 / SPACING as f64;
        let along = |first: usize| self.lattice[first].lerp(self.lattice[first + 1], share(column));
        let at = along(corner).lerp(along(corner + self.columns), share(row));
        let axis = |at: f64, count: i32| {
            if !(at >= -0.500_001 && at <= f64::from(count) - 0.499_999) {
                return None;
            }
            let near = ((at + 0.5) as i32).min(count - 1);
            let offset = (at - f64::from(near)) as f32;
            let far = (near + if offset < 0.0 { -1 } else { 1 }).clamp(0, count - 1);
            Some((near as usize, far as usize, offset.abs()))
        };
        let (x, far_x, across) = axis(at.x, self.from_size.x)?;
        let (y, far_y, down) = axis(at.y, self.from_size.y)?;
        let [near_row, far_row] = [y, far_y].map(|row| row * self.from_size.x as usize);
        Some([
            (near_row + x, (1.0 - across) * (1.0 - down)),
            (near_row + far_x, across * (1.0 - down)),
            (far_row + x, (1.0 - across) * down),
            (far_row + far_x, across * down),
        ])
    }

    /// The source's values on the target. NaN is no data, and neither spreads nor shrinks.
    pub fn resample(&self, values: &[f32], resampling: Resampling) -> Vec<f32> {
        let columns = self.onto_size.x as usize;
        let mut resampled = vec![f32::NAN; columns * self.onto_size.y as usize];
        resampled.par_chunks_mut(columns.max(1)).enumerate().for_each(|(row, out)| {
            for (column, out) in out.iter_mut().enumerate() {
                let Some(taps) = self.taps(column, row) else { continue };
                *out = values[taps[0].0];
                if resampling == Resampling::Bilinear {
                    let known = taps.iter().filter(|(index, _)| !values[*index].is_nan());
                    let (rise, weights) =
                        known.fold((0.0, 0.0), |(rise, weights), &(index, weight)| {
                            (rise + (values[index] - *out) * weight, weights + weight)
                        });
                    *out += rise / weights;
                }
            }
        });
        resampled
    }
}
