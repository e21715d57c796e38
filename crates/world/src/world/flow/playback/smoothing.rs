//! A box blur that stays within unbroken runs of samples, so that it never crosses a bank or a wall.
//! It costs the same at any radius.

use glam::UVec2;

/// The samples that take part, in runs along the rows and along the columns.
pub(super) struct Runs {
    /// Each run's first sample, the step to its next, and their number.
    runs: Vec<[u32; 3]>,
    radii: Vec<u8>,
}

/// What the window does near the end of a run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ends {
    /// It shrinks on both sides, which leaves a slope as it is.
    Centred,
    Clipped,
}

impl Runs {
    /// With the radius of each sample, or none where it takes no part.
    pub(super) fn new(size: UVec2, radius: impl Fn(usize) -> Option<u8>) -> Self {
        let (mut runs, mut columns) = (Vec::new(), Vec::new());
        let mut radii = vec![0; size.element_product() as usize];
        let mut down = vec![0; size.x as usize];
        // A row and a column beyond the grid end the runs that reach its edge.
        for y in 0..=size.y {
            let mut along = 0;
            for x in 0..=size.x {
                let sample = y * size.x + x;
                let found = (x < size.x && y < size.y).then(|| radius(sample as usize)).flatten();
                if let Some(radius) = found {
                    radii[sample as usize] = radius;
                    along += 1;
                    down[x as usize] += 1;
                    continue;
                }
                runs.extend((along > 1).then(|| [sample - along, 1, along]));
                along = 0;
                let length = down.get_mut(x as usize).map_or(0, std::mem::take);
                columns.extend((length > 1).then(|| [sample - length * size.x, size.x, length]));
            }
        }
        runs.append(&mut columns);
        Self { runs, radii }
    }

    /// Along the rows, and then along the columns.
    pub(super) fn blur(&self, values: &mut [f32], ends: Ends) {
        let mut sums = Vec::new();
        for run in &self.runs {
            let [first, step, length] = run.map(|it| it as usize);
            sums.clear();
            sums.push(0.0);
            (0..length).for_each(|at| sums.push(sums[at] + f64::from(values[first + at * step])));
            for at in 0..length {
                let (radius, after) = (usize::from(self.radii[first + at * step]), length - 1 - at);
                let radius = if ends == Ends::Centred { radius.min(at).min(after) } else { radius };
                let (from, to) = (at - radius.min(at), at + radius.min(after) + 1);
                values[first + at * step] = ((sums[to] - sums[from]) / (to - from) as f64) as f32;
            }
        }
    }
}
