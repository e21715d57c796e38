//! The ground as it is drawn.

use glam::Vec2;

use super::surround::{Surround, surrounded};
use super::town::Town;
use super::{GroundLayout, repair};
use crate::import::Heightmap;
use crate::world::Shared;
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
    /// Its roofs, trees and streets from above, if the survey holds buildings.
    pub town: Option<Shared<image::RgbaImage>>,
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
        let town = surround.is_surveyed.then(|| Town::find(&core, layout.cell_size)).flatten();
        let heights = match &town {
            _ if layout.margin == 0 => core.values,
            None => surrounded(core, &layout, surround),
            // Houses and trees would carry on as crags.
            Some(town) => {
                let mut heights = surrounded(town.bare_earth.blurred(), &layout, surround);
                for (at, height) in layout.core().samples().zip(core.values) {
                    heights[at.y as usize * layout.size.x as usize + at.x as usize] = height;
                }
                heights
            }
        };
        Self { layout, heights, range, town: town.map(|town| Shared::new(town.picture)) }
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
