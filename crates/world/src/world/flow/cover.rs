//! What covers the ground: each cell's roughness, and how fast it takes in water.

use glam::IVec2;

use super::FlowGrid;
use super::ground::Ground;
use crate::diagnostic::Result;
use crate::geo::Resampling;
use crate::scene::{FlowKeys, Roughness, Series};
use crate::world::World;

/// Millimetres an hour, in a raster.
const MOST_INFILTRATION: f32 = 60_000.0;
/// A cell has the roughness of its ground under this many metres of water at its lowest point.
const TYPICAL_DEPTH: f32 = 1.0;

/// The indices of the samples in a cell that have data.
fn samples_in<'a>(
    ground: &'a Ground,
    grid: &FlowGrid,
    cell: IVec2,
) -> impl Iterator<Item = usize> + use<'a> {
    let samples = grid.finer_within(cell, &ground.grid).samples();
    samples.filter_map(|at| ground.grid.index(at)).filter(|&it| !ground.heights[it].is_nan())
}

impl World {
    /// Millimetres an hour for each cell; empty unless `infiltration` is a raster.
    pub(super) fn soil(
        &mut self,
        keys: &FlowKeys,
        grid: &FlowGrid,
        ground: &Ground,
    ) -> Result<Vec<f32>> {
        let key = "flow.infiltration";
        let Some(path) = keys.infiltration.as_ref().and_then(Series::raster) else {
            return Ok(Vec::new());
        };
        let mut rates =
            self.raster(key, path, (&ground.grid.lattice(), Resampling::Nearest), None)?;
        // Ground with no value is sealed.
        rates.iter_mut().filter(|rate| rate.is_nan()).for_each(|rate| *rate = 0.0);
        if let Some(rate) = rates.iter().find(|rate| !(0.0..=MOST_INFILTRATION).contains(*rate)) {
            let message =
                format!("it holds {rate}, but must be from 0 to {MOST_INFILTRATION} mm/h");
            return Err(self.scene.error_at(key, message));
        }
        let mean = |cell| {
            let own = || samples_in(ground, grid, cell);
            own().map(|index| rates[index]).sum::<f32>() / own().count().max(1) as f32
        };
        Ok(grid.cells().map(mean).collect())
    }

    /// Manning's n for each cell. Its samples count by their conveyance, so a channel keeps its own.
    pub(super) fn roughness(
        &mut self,
        keys: &FlowKeys,
        grid: &FlowGrid,
        ground: &Ground,
    ) -> Result<Vec<f32>> {
        let (key, usual) = ("flow.roughness", Roughness::USUAL as f32);
        let values = match &keys.roughness {
            Roughness::Uniform(value) => {
                return Ok(vec![*value as f32; grid.size.element_product() as usize]);
            }
            Roughness::Raster(path) => {
                self.raster(key, path, (&ground.grid.lattice(), Resampling::Nearest), None)?
            }
        };
        let used =
            || values.iter().zip(&ground.heights).filter(|it| !it.1.is_nan()).map(|it| *it.0);
        if let Some(value) = used().find(|&value| !value.is_nan() && !(0.0..=1.0).contains(&value))
        {
            let message = format!(
                "it holds {value}, but Manning's n is from 0 to 1; turn classes of land cover \
                 into n first"
            );
            return Err(self.scene.error_at(key, message));
        }
        match used().filter(|value| value.is_nan()).count() {
            0 => {}
            missing => self.notices.push(format!(
                "flow.roughness has no value for {missing} samples, which take {usual}"
            )),
        }
        let of_cell = |cell| {
            let own = || samples_in(ground, grid, cell);
            let level =
                own().map(|it| ground.heights[it]).fold(f32::INFINITY, f32::min) + TYPICAL_DEPTH;
            let (mut sum, mut conveyance) = (0.0, 0.0);
            for index in own().filter(|&it| ground.heights[it] < level) {
                let weight = f64::from(level - ground.heights[index]).powf(5.0 / 3.0);
                let roughness = if values[index].is_nan() { usual } else { values[index] };
                (sum, conveyance) = (sum + weight, conveyance + weight / f64::from(roughness));
            }
            if sum > 0.0 { (sum / conveyance) as f32 } else { usual }
        };
        Ok(grid.cells().map(of_cell).collect())
    }
}
