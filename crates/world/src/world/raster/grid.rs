//! Elevations with the x of each column and the z of each row: what water is filled and meshed
//! over, be it the evenly spaced survey or the drawn ground with its growing margin.

use glam::{DVec2, IVec2};

use super::mask::Window;
use crate::import::Heightmap;

pub(in crate::world) struct Grid<'a> {
    pub heights: &'a [f32],
    pub xs: Vec<f64>,
    pub zs: Vec<f64>,
}

impl<'a> Grid<'a> {
    pub(in crate::world) fn of_survey(survey: &'a Heightmap) -> Self {
        let axis = |count: usize, cell: f64| {
            (0..count).map(|index| (index as f64 - (count - 1) as f64 / 2.0) * cell).collect()
        };
        Self {
            heights: &survey.heights,
            xs: axis(survey.columns, survey.cell_size.x),
            zs: axis(survey.rows, survey.cell_size.y),
        }
    }

    pub(in crate::world) fn window(&self) -> Window {
        Window::of_size(IVec2::new(self.xs.len() as i32, self.zs.len() as i32))
    }

    #[inline]
    pub(in crate::world) fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.xs.len() + at.x as usize
    }

    #[inline]
    pub(in crate::world) fn height(&self, at: IVec2) -> f32 {
        self.heights[self.index(at)]
    }

    #[inline]
    pub(in crate::world) fn place(&self, at: IVec2) -> DVec2 {
        DVec2::new(self.xs[at.x as usize], self.zs[at.y as usize])
    }

    /// The samples that stand within a box of x and z.
    pub(in crate::world) fn between(&self, least: DVec2, greatest: DVec2) -> Window {
        let first = |axis: &[f64], from: f64| axis.partition_point(|&p| p < from) as i32;
        let last = |axis: &[f64], to: f64| axis.partition_point(|&p| p <= to) as i32 - 1;
        Window {
            min: IVec2::new(first(&self.xs, least.x), first(&self.zs, least.y)),
            max: IVec2::new(last(&self.xs, greatest.x), last(&self.zs, greatest.y)),
        }
    }
}
