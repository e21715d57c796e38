//! Another run's greatest depths, on this flow's cells, for maps of change.

use glam::IVec2;

use crate::diagnostic::{Error, Result};
use crate::geo::Resampling;
use crate::import::{self, Heightmap, Location, Record};
use crate::scene::Map;
use crate::world::pack::Reading;
use crate::world::{Flow, Shared, World};

/// The map that is compared, in a folder that `simulate` wrote.
pub const MAX_DEPTH_FILE: &str = "max_depth.tif";
pub const MAX_LEVEL_FILE: &str = "max_level.tif";

/// Each cell's volume over its area, from a folder that `simulate` wrote; NaN where it has none.
pub fn max_depths_in(folder: &Location, flow: &Flow, survey: &Heightmap) -> Result<Vec<f32>> {
    let (grids, record) = ((survey, &flow.grid.lattice()), &mut Record::default());
    import::overlay(&map_in(folder)?, grids, Resampling::Nearest, Some(1.0), record)
}

/// A pack names the map itself.
fn map_in(folder: &Location) -> Result<Location> {
    let map = if folder.is_file() { folder.clone() } else { folder.join(MAX_DEPTH_FILE) };
    map.record();
    if !map.is_file() {
        let cause =
            "there is no such file; write the other run there first, with `eyewall simulate`";
        return Err(Error::file("read", map.path(), cause));
    }
    Ok(map)
}

/// A wall moves ground from one cell to another, so a run without it has other mean depths there
/// under the same water. These cells get what they would hold at that run's level.
fn fill_to_levels(
    flow: &Flow,
    cells: impl IntoIterator<Item = IVec2>,
    levels: &[f32],
    mean_depths: &mut [f32],
) {
    for cell in cells {
        if let Some((index, bed)) = flow.grid.index(cell).zip(flow.bed(cell))
            && levels[index].is_finite()
        {
            let depth = f64::from(levels[index]) - flow.heights.elevation(bed);
            mean_depths[index] = flow.subgrid.storage(cell).mean_depth(depth) as f32;
        }
    }
}

impl World {
    /// Reads `picture.against`, and checks that the scene has what its map shows.
    pub(in crate::world) fn prepare_map(&mut self, previous: Option<&World>) -> Result<()> {
        let (key, picture) = ("picture.against", self.scene.keys.picture.clone());
        if picture.map == Some(Map::Buildings) && self.town.is_none() {
            return Err(self.scene.error_at("picture.map", "there are no buildings; add a [town]"));
        }
        let Some((path, flow)) = picture.against.zip(self.flow.clone()) else { return Ok(()) };
        let folder = self.scene.locate(&path);
        let map = map_in(&folder).map_err(|error| self.scene.error_at(key, error))?;
        let cells = (&flow.grid.lattice(), Resampling::Nearest);
        let file = if map == folder { path.clone() } else { format!("{path}/{MAX_DEPTH_FILE}") };
        let mut depths = self.raster(key, &file, cells, Some(1.0))?;
        let along_crests = flow.subgrid.cells_along_crests();
        if !along_crests.is_empty() && folder.join(MAX_LEVEL_FILE).is_file() {
            let levels = self.raster(key, &format!("{path}/{MAX_LEVEL_FILE}"), cells, Some(1.0))?;
            fill_to_levels(&flow, along_crests, &levels, &mut depths);
            self.files
                .readings
                .insert(key.to_owned(), Reading::Values(*cells.0, depths[..].into()));
        }
        for (cell, depth) in flow.grid.cells().zip(&mut depths) {
            *depth = match *depth {
                mean if mean > 0.0 => flow.subgrid.storage(cell).depth_holding(mean.into()) as f32,
                mean if mean.is_nan() => -1.0,
                _ => 0.0,
            };
        }
        let same = previous.and_then(|old| old.against.clone()).filter(|old| **old == depths);
        self.against = Some(same.unwrap_or_else(|| Shared::new(depths)));
        Ok(())
    }
}
