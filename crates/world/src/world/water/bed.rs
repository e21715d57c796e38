//! Surveys store a lake or the sea as its flat surface. Drawn at the water's level, that would
//! flicker and have no depth, so it is given a bed that deepens away from the shore.

use glam::{IVec2, Vec2};

use super::Lake;
use super::fill::{Dams, Fill};
use crate::import::Heightmap;
use crate::world::raster::distance::{NO_POINT, spread_nearest};
use crate::world::raster::field::Field;
use crate::world::raster::mask::{Mask, Window};
use crate::world::terrain::GroundLayout;
use crate::world::terrain::layout::SurveySamples;

const BED_SLOPE: f32 = 0.06;
const BED_DEPTH: f32 = 30.0;
/// Fewer level samples than this are level by chance.
const LEAST_SAMPLES: i32 = 12;
/// A coast's first samples are within these metres, plus this share of a cell, of the sea's level.
const COAST: (f32, f32) = (2.0, 0.3);
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// The samples of the drawn ground at which the survey shows a surface of water.
#[derive(Clone, PartialEq)]
pub(in crate::world) struct FlatWater {
    flat: Mask,
    bounds: Window,
    /// The level of any that the survey left as a gap.
    sea_level: f32,
}

impl FlatWater {
    pub(in crate::world) fn find(
        survey: &Heightmap,
        layout: &GroundLayout,
        lakes: &[Lake],
        sea_level: Option<f32>,
    ) -> Self {
        let (core, surveyed) = (layout.core(), layout.survey_samples(survey));
        // How far under the level a surface may lie: users give a level just above it.
        let slack = (0.02 * layout.cell_size.min_element()).clamp(0.1, 1.0);
        let slack = slack.max(0.6 * survey.height_step);
        let mut surfaces = Self {
            flat: Mask::new(core),
            bounds: Window::EMPTY,
            sea_level: sea_level.unwrap_or(0.0),
        };
        for lake in lakes.iter().filter(|lake| lake.cells > 0) {
            let window = surveyed.covering(lake.flood.bounds);
            let lowest = lake.basin.level.min(lake.levels[0] as f32);
            let is_wet =
                |at| lake.flood.wet.has(surveyed.nearest(at)) && surveyed.height(at) <= lowest;
            surfaces.add(&surveyed, window, core, lowest - slack, is_wet);
        }
        if let Some(level) = sea_level {
            let is_low = |at| surveyed.height(at) <= level || surveyed.height(at).is_nan();
            let sea = Fill::new(core, &Dams::default(), is_low).flood(core.border());
            surfaces.add(&surveyed, sea.bounds, core, level - slack, |at| sea.wet.has(at));
            let coast = level + COAST.0 + COAST.1 * layout.cell_size.min_element();
            surfaces.add_unsurveyed_sea(&surveyed, core, coast);
        }
        surfaces
    }

    /// Adds each level patch of wet ground above `floor`, unless it is a terrace on the way down.
    fn add(
        &mut self,
        surveyed: &SurveySamples,
        window: Window,
        core: Window,
        floor: f32,
        is_wet: impl Fn(IVec2) -> bool,
    ) {
        let is_shallow = |at: IVec2| surveyed.height(at) >= floor && is_wet(at);
        let dams = Dams::default();
        let mut fill = Fill::new(window, &dams, is_shallow);
        for seed in window.samples().filter(|&at| is_shallow(at)) {
            let mut runs = Vec::new();
            fill.spread(seed, |run| runs.push(run));
            let patch = || runs.iter().flat_map(|run| run.samples());
            let (mut samples, mut level, mut higher, mut deeper) = (0, 0, 0, 0);
            for at in patch() {
                let beside = beside(surveyed, core, at);
                samples += 1;
                level += i32::from(beside[0] == surveyed.height(at));
                higher += beside.iter().filter(|&&height| height > surveyed.height(at)).count();
                deeper += beside.iter().filter(|&&height| height < floor).count();
            }
            if level >= LEAST_SAMPLES.max(samples / 2) && deeper * 4 <= higher {
                patch().for_each(|at| self.include(at));
            }
        }
    }

    /// Adds each gap that runs in from the edge, if most of the ground around it is below `coast`.
    fn add_unsurveyed_sea(&mut self, surveyed: &SurveySamples, core: Window, coast: f32) {
        let dams = Dams::default();
        let mut fill = Fill::new(core, &dams, |at| surveyed.height(at).is_nan());
        for seed in core.border() {
            let mut runs = Vec::new();
            fill.spread(seed, |run| runs.push(run));
            let gap = || runs.iter().flat_map(|run| run.samples());
            let around = || gap().flat_map(|at| beside(surveyed, core, at));
            if around().filter(|&it| it <= coast).count()
                > around().filter(|&it| it > coast).count()
            {
                gap().for_each(|at| self.include(at));
            }
        }
    }

    fn include(&mut self, at: IVec2) {
        self.flat.add(at);
        self.bounds = self.bounds.including(at);
    }

    /// Lowers the `core` of the ground beneath them. It may still have gaps.
    pub(in crate::world) fn dig(
        &self,
        core: &mut Field,
        layout: &GroundLayout,
        survey: &Heightmap,
    ) {
        if self.bounds == Window::EMPTY {
            return;
        }
        let (surveyed, inside) = (layout.survey_samples(survey), layout.core());
        // Water does not end where the data does.
        let is_water = |at: IVec2| self.flat.has(at) || surveyed.height(at).is_nan();
        let window = self.bounds.padded(1).within(inside);
        let place = |at: IVec2| at.as_vec2() * layout.cell_size;
        let mut shore: Vec<Vec2> = Vec::new();
        let mut nearest = vec![NO_POINT; window.size().element_product() as usize];
        for (at, nearest) in window.samples().zip(&mut nearest) {
            if !is_water(at) && SIDES.iter().any(|&side| self.flat.has(at + side)) {
                *nearest = shore.len() as u32;
                shore.push(place(at));
            }
        }
        let xs: Vec<f32> = (window.min.x..=window.max.x).map(|x| place(IVec2::X * x).x).collect();
        let zs: Vec<f32> = (window.min.y..=window.max.y).map(|z| place(IVec2::Y * z).y).collect();
        spread_nearest(&mut nearest, &xs, &zs, &shore);
        let depths = Field::from_fn(window.size(), |at| {
            let point = shore.get(nearest[(at.y * window.size().x + at.x) as usize] as usize);
            let at = at + window.min;
            let distance = point.map_or(f32::INFINITY, |point| point.distance(place(at)));
            let share = -(-distance * BED_SLOPE / BED_DEPTH).exp_m1();
            if is_water(at) { BED_DEPTH * share } else { 0.0 }
        })
        .blurred();
        core.update(|at, height| match at + inside.min {
            at if self.flat.has(at) => {
                let surface = Some(surveyed.height(at)).filter(|surface| !surface.is_nan());
                height.min(surface.unwrap_or(self.sea_level)) - depths.at(at - window.min)
            }
            _ => height,
        });
    }
}

/// The heights of the four samples beside one.
fn beside(surveyed: &SurveySamples, core: Window, at: IVec2) -> [f32; 4] {
    SIDES.map(|side| surveyed.height((at + side).clamp(core.min, core.max)))
}
