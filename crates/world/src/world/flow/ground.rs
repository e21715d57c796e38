//! The ground that the flow runs on, at the survey's resolution or the cells', whichever is finer.

use std::borrow::Cow;

use glam::IVec2;
use rayon::prelude::*;

use super::FlowGrid;
use crate::import::Heightmap;
use crate::scene::{Voids, VoidsWord};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::Mask;
use crate::world::terrain::repair;
use crate::world::water::fill::{Dams, Fill};

pub(super) struct Ground {
    pub grid: FlowGrid,
    /// Row by row; NaN with no data.
    pub heights: Vec<f32>,
    /// Of the water at time 0; NaN where it is dry.
    pub levels: Vec<f32>,
    /// Whether gaps in the survey were given ground.
    pub has_filled_gaps: bool,
}

impl Ground {
    /// Dry. With `fill_gaps`, the no-data that does not reach the survey's border is given ground.
    pub(super) fn new(survey: &Heightmap, cells: &FlowGrid, fill_gaps: bool) -> Self {
        let grid = FlowGrid::over(survey, cells.cell_size.min(survey.cell_size));
        let known = if fill_gaps { without_inner_gaps(survey) } else { Cow::Borrowed(survey) };
        let has_filled_gaps = matches!(known, Cow::Owned(_));
        let heights = match grid.cell_size == survey.cell_size {
            true => known.into_owned().heights,
            false => refined(&known, &grid),
        };
        Self { grid, levels: vec![f32::NAN; heights.len()], heights, has_filled_gaps }
    }

    /// A sample's height and its water's level.
    #[inline]
    pub(super) fn column(&self, sample: IVec2) -> (f32, f32) {
        let index = sample.y as usize * self.grid.size.x as usize + sample.x as usize;
        (self.heights[index], self.levels[index])
    }

    pub(super) fn as_grid(&self) -> Grid<'_> {
        self.grid.of_heights(&self.heights)
    }

    /// Raises a sample's water to a level, if that is not under the ground.
    #[inline]
    pub(super) fn cover(&mut self, index: usize, level: f32) {
        if level >= self.heights[index] {
            self.levels[index] = self.levels[index].max(level);
        }
    }
}

/// The samples with no data that reach the survey's border.
pub(super) fn outer_gaps(survey: &Heightmap) -> Mask {
    let samples = Grid::of_survey(survey);
    let (window, walls) = (samples.window(), Dams::default());
    Fill::new(window, &walls, |at| samples.height(at).is_nan()).flood(window.border()).wet
}

fn without_inner_gaps(survey: &Heightmap) -> Cow<'_, Heightmap> {
    let (samples, outer) = (Grid::of_survey(survey), outer_gaps(survey));
    if !samples.window().samples().any(|at| samples.height(at).is_nan() && !outer.has(at)) {
        return Cow::Borrowed(survey);
    }
    let mut filled = survey.clone();
    repair::fill_voids(&mut filled, Voids::Word(VoidsWord::Fill));
    let heights = samples.window().samples().zip(&mut filled.heights);
    heights.filter(|(at, _)| outer.has(*at)).for_each(|(_, height)| *height = f32::NAN);
    Cow::Owned(filled)
}

/// Each sample as a plane with the lesser of its slopes to each side. Unlike interpolation, that
/// keeps a crest or a ditch that is one sample wide at its full height or depth.
fn refined(survey: &Heightmap, grid: &FlowGrid) -> Vec<f32> {
    let samples = Grid::of_survey(survey);
    let height = |cell: IVec2| {
        let place = survey.sample(grid.middle(cell));
        let at = place.round().as_ivec2().clamp(IVec2::ZERO, samples.window().max);
        let rise = |step: IVec2| {
            let next = Some(at + step).filter(|&it| samples.window().contains(it))?;
            Some(samples.height(next) - samples.height(at)).filter(|it| !it.is_nan())
        };
        let slope = super::limited_slope(rise);
        samples.height(at) + slope.dot((place - at.as_dvec2()).as_vec2())
    };
    let row = |z| (0..grid.size.x as i32).map(move |x| height(IVec2::new(x, z)));
    (0..grid.size.y as i32).into_par_iter().flat_map_iter(row).collect()
}
