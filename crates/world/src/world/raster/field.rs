//! A grid of numbers with the filters that shaping ground needs. Its corner samples stand on the
//! corners of the area whatever its size, so fields of different sizes line up.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use crate::math::mix;

#[derive(Clone, Debug)]
pub(in crate::world) struct Field {
    /// At least 2 each way.
    pub size: IVec2,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Field {
    pub(in crate::world) fn from_fn(size: IVec2, value: impl Fn(IVec2) -> f32 + Sync) -> Self {
        let mut field = Self { size, values: vec![0.0; size.element_product() as usize] };
        field.update(|at, _| value(at));
        field
    }

    pub(in crate::world) fn update(&mut self, value: impl Fn(IVec2, f32) -> f32 + Sync) {
        let rows = self.values.par_chunks_mut(self.size.x as usize).with_min_len(16);
        rows.enumerate().for_each(|(row, values)| {
            for (column, old) in values.iter_mut().enumerate() {
                *old = value(IVec2::new(column as i32, row as i32), *old);
            }
        });
    }

    #[inline]
    pub(in crate::world) fn at(&self, at: IVec2) -> f32 {
        self.values[(at.y * self.size.x + at.x) as usize]
    }

    /// The bilinear value at a share of the way across, from (0, 0) to (1, 1).
    #[inline]
    pub(in crate::world) fn across(&self, share: Vec2) -> f32 {
        bilinear(&self.values, self.size, share * (self.size - 1).as_vec2())
    }

    pub(in crate::world) fn resized(&self, size: IVec2) -> Self {
        let step = (size - 1).as_vec2().recip();
        Self::from_fn(size, |at| self.across(at.as_vec2() * step))
    }

    /// The size with half as many cells.
    pub(in crate::world) fn half_size(&self) -> IVec2 {
        ((self.size + 1) / 2).max(IVec2::splat(2))
    }

    /// A 3 x 3 binomial blur. The border is blurred only along itself, which keeps a slope a slope.
    pub(in crate::world) fn blurred(&self) -> Self {
        let (columns, rows) = (self.size.x as usize, self.size.y as usize);
        let mut values = vec![0.0; self.values.len()];
        values.par_chunks_mut(columns).with_min_len(16).enumerate().for_each(|(row, out)| {
            let reach = usize::from(row > 0 && row + 1 < rows);
            let [north, here, south] =
                [row - reach, row, row + reach].map(|row| &self.values[row * columns..][..columns]);
            let down = |column: usize| (north[column] + south[column]) * 0.25 + here[column] * 0.5;
            let (mut west, mut middle) = (down(0), down(1));
            out[0] = west;
            for (column, value) in out[..columns - 1].iter_mut().enumerate().skip(1) {
                let east = down(column + 1);
                *value = (west + east) * 0.25 + middle * 0.5;
                (west, middle) = (middle, east);
            }
            out[columns - 1] = middle;
        });
        Self { size: self.size, values }
    }

    /// The least and greatest value.
    pub(in crate::world) fn range(&self) -> [f32; 2] {
        let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
        self.values.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widen)
    }
}

/// The value at a fractional (column, row), which is clamped to the grid.
#[inline]
pub(in crate::world) fn bilinear(values: &[f32], size: IVec2, sample: Vec2) -> f32 {
    let split = |position: f32, count: i32| {
        let whole = (position as i32).min(count - 2).max(0);
        (whole as usize, (position - whole as f32).clamp(0.0, 1.0))
    };
    let ((column, east), (row, south)) = (split(sample.x, size.x), split(sample.y, size.y));
    let along = |row: usize| {
        let first = row * size.x as usize + column;
        mix(values[first], values[first + 1], east)
    };
    mix(along(row), along(row + 1), south)
}
