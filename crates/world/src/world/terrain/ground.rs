//! The ground as it is drawn.

use glam::Vec2;

use super::surround::{Surround, surrounded};
use super::{GroundLayout, repair};
use crate::import::Heightmap;
use crate::world::raster::field::{Field, bilinear};
use crate::world::raster::grid::Grid;

/// The ground as it is drawn: the survey without gaps or terraces, inside a margin of generated
/// land whose cells grow outward, so that one grid reaches the horizon.
#[derive(Clone, PartialEq)]
pub struct Ground {
    pub layout: GroundLayout,
    /// Row by row, margins included; all finite.
    pub heights: Vec<f32>,
    /// Lowest and highest elevation inside the margin.
    pub range: [f32; 2],
}

impl Ground {
    /// `dig` may lower the resampled survey before it is smoothed.
    pub(in crate::world) fn new(
        survey: &Heightmap,
        layout: GroundLayout,
        dig: impl FnOnce(&mut Field),
        surround: Surround,
    ) -> Self {
        let mut core = repair::resampled(survey, layout.core().size());
        dig(&mut core);
        let core = repair::repaired(core, survey);
        let range = core.range();
        let heights =
            if layout.margin == 0 { core.values } else { surrounded(core, &layout, surround) };
        Self { layout, heights, range }
    }

    pub(in crate::world) fn grid(&self) -> Grid<'_> {
        let place = |index: u32| self.layout.place(Vec2::splat(index as f32)).as_dvec2();
        Grid {
            heights: &self.heights,
            xs: (0..self.layout.size.x).map(|column| place(column).x).collect(),
            zs: (0..self.layout.size.y).map(|row| place(row).y).collect(),
        }
    }

    /// The bilinear elevation at an x and z, which is clamped to the grid.
    pub fn height_at(&self, place: Vec2) -> f32 {
        bilinear(&self.heights, self.layout.size.as_ivec2(), self.layout.sample(place))
    }
}
