//! Lays tiles on one grid, north up, and reads what the crop keeps of each. A single file is a
//! mosaic of one tile.

use glam::{BVec2, DVec2, IVec2};
use rayon::prelude::*;

use super::gaps;
use super::scale::Scaling;
use crate::diagnostic::{Error, Result};
use crate::geo::{Area, Crs, Georeference, MapUnit, Resampling, Warp};
use crate::import::RasterOptions;
use crate::import::context::ReadContext;
use crate::import::raster::Raster;
use crate::import::source::MAX_SIDE;

/// A tile is on the grid if its samples are within this fraction of a cell of the grid's.
const ALIGNED: f64 = 0.05;
/// Samples a side of the crop that is suggested for a terrain past the limit: all of them are drawn.
const SUGGESTED_SIDE: i32 = 4096;

struct Tile<'a> {
    raster: &'a Raster,
    /// Once it is north up.
    place: Option<Georeference>,
    /// The axes that are reversed to make it so.
    mirrored: BVec2,
    /// The samples of the grid that it covers.
    area: Area,
    /// Whether its own samples are those, so that they need no resampling.
    is_aligned: bool,
}

pub(super) struct Mosaic<'a> {
    /// Each lies over those before it: fine over coarse, and otherwise later over earlier.
    tiles: Vec<Tile<'a>>,
    /// That of the finest tile on the first one's map, carried on without end.
    grid: Option<Georeference>,
    /// The samples of the grid that are kept.
    area: Area,
}

impl<'a> Mosaic<'a> {
    /// `given` is the map of files that do not name theirs.
    pub(super) fn new(
        rasters: &'a [Raster],
        given: Option<&Crs>,
        keys: &RasterOptions,
        context: &ReadContext,
    ) -> Result<Self> {
        let assumed = given.or(rasters.iter().find_map(|raster| raster.crs.as_ref()));
        let mut tiles = Vec::from_iter(rasters.iter().map(|it| Tile::new(it, assumed, context)));
        if let Some(unplaced) = tiles.iter().find(|tile| tile.place.is_none()) {
            let source = &unplaced.raster.source;
            if rasters.len() > 1 || keys.crop.is_some() {
                let what = if rasters.len() > 1 { "joined to other tiles" } else { "cropped" };
                let message = format!(
                    "it has no map coordinates, so it cannot be {what}; give it a world file"
                );
                return Err(source.error(message));
            }
            let area = unplaced.area;
            source.check_sides(area.end.x as u64, area.end.y as u64)?;
            return Ok(Self { tiles, grid: None, area });
        }
        let first = tiles[0].place.clone();
        let shares_map = |tile: &&Tile| {
            tile.place.as_ref().zip(first.as_ref()).is_some_and(|(a, b)| a.crs.is_same_map(&b.crs))
        };
        let finest =
            tiles.iter().filter(shares_map).min_by_key(|tile| tile.coarseness(first.as_ref()));
        let grid = finest.and_then(|tile| tile.place.clone());
        tiles.sort_by_cached_key(|tile| -tile.coarseness(grid.as_ref()));
        let mut mosaic = Self { area: tiles[0].area, tiles, grid: grid.clone() };
        if let Some(grid) = grid {
            mosaic.lay_on(&grid, keys)?;
        }
        Ok(mosaic)
    }

    fn lay_on(&mut self, grid: &Georeference, keys: &RasterOptions) -> Result<()> {
        self.tiles.iter_mut().try_for_each(|tile| tile.lay_on(grid))?;
        let areas = self.tiles.iter().map(|tile| tile.area);
        let whole = areas.reduce(Area::including).unwrap_or(self.area);
        self.area = whole;
        if let Some([west, south, east, north]) = keys.crop {
            let centre = DVec2::new(west + east, south + north) / 2.0;
            // Its corners are found from its centre, so that none goes round the globe alone.
            let axes = grid.map_from_sample.matrix2.inverse();
            let corners = [[west, south], [west, north], [east, south], [east, north]];
            let corners = corners.map(|it| grid.sample(centre) + axes * (DVec2::from(it) - centre));
            self.area = whole.within(Area::around(corners));
            if self.tiles.iter().all(|tile| tile.area.within(self.area).count() == 0) {
                return Err(self.error(format!(
                    "terrain.crop holds none of its samples; they lie within {} (west, south, \
                     east, north)",
                    crop(grid, whole)
                )));
            }
        }
        let size = self.size();
        if size.max_element() as u64 > MAX_SIDE {
            return Err(self.error(format!(
                "{} x {} samples is past the limit of 16,385 a side; keep a part of it, such as \
                 terrain.crop = {}",
                size.x,
                size.y,
                crop(grid, self.suggested_crop())
            )));
        }
        Ok(())
    }

    /// An area within the limit, around the data nearest to the middle.
    fn suggested_crop(&self) -> Area {
        let middle = |area: Area| area.first + area.size() / 2;
        let parts = self.tiles.iter().map(|tile| tile.area.within(self.area));
        let centres = parts.filter(|part| part.count() > 0).map(middle);
        let away = |at: &IVec2| (*at - middle(self.area)).abs().max_element();
        let centre = centres.min_by_key(away).unwrap_or_default();
        Area { first: centre, end: centre }.padded(SUGGESTED_SIDE / 2).within(self.area)
    }

    fn error(&self, message: String) -> Error {
        let first = &self.tiles[0].raster.source;
        match self.tiles.len() - 1 {
            0 => first.error(message),
            more => Error::new(format!("{first} with {more} more: {message}")),
        }
    }

    pub(super) fn size(&self) -> IVec2 {
        self.area.size()
    }

    pub(super) fn georeference(&self) -> Option<Georeference> {
        self.grid.as_ref().map(|grid| grid.part(self.area))
    }

    /// The heights, and the metres between those that can be stored. `width` is in metres too.
    pub(super) fn read(
        &self,
        width: f64,
        keys: &RasterOptions,
        context: &ReadContext,
    ) -> Result<(Vec<f32>, f32)> {
        let parts = self.tiles.iter().map(|tile| (tile, tile.area.within(self.area)));
        let parts = Vec::from_iter(parts.filter(|(_, part)| part.count() > 0));
        let read = |&(tile, part): &(&Tile, Area)| {
            let map_unit = tile.place.as_ref().map(|place| place.crs.unit);
            let scaling = Scaling { raster: tile.raster, map_unit, width, keys, context };
            tile.read_onto(self.grid.as_ref(), part, &scaling)
        };
        if let [only] = &parts[..]
            && only.1 == self.area
        {
            return read(only);
        }
        let (mut heights, mut step) = (vec![f32::NAN; self.area.count()], f32::MAX);
        // A few at a time, so that the tiles are never all in memory beside the whole.
        for batch in parts.chunks(2 * rayon::current_num_threads()) {
            for (&(tile, part), values) in
                batch.iter().zip(batch.par_iter().map(read).collect::<Vec<_>>())
            {
                let (values, own_step) = values?;
                if self.paste(&values, part, &mut heights) {
                    self.refuse_duplicate(tile)?;
                }
                step = step.min(own_step);
            }
        }
        parts[0].0.clear_collar(&mut heights, self.area, keys, context);
        Ok((heights, step))
    }

    /// Says whether it changed most of the ground that it lies over.
    fn paste(&self, values: &[f32], part: Area, heights: &mut [f32]) -> bool {
        let (part, columns) = (part.moved(-self.area.first), self.size().x as usize);
        let rows = heights.chunks_mut(columns).skip(part.first.y as usize);
        let (mut covered, mut changed) = (0_usize, 0);
        for (row, values) in rows.zip(values.chunks(part.size().x as usize)) {
            for (old, &new) in row[part.first.x as usize..].iter_mut().zip(values) {
                if !new.is_nan() {
                    covered += usize::from(!old.is_nan());
                    changed += usize::from((*old - new).abs() > 0.01);
                    *old = new;
                }
            }
        }
        changed * 2 > covered
    }

    /// A folder may hold two layers of the same ground, such as bare earth and roofs.
    fn refuse_duplicate(&self, tile: &Tile) -> Result<()> {
        let is_duplicate = |other: &&Tile| {
            other.raster.source.location != tile.raster.source.location
                && (other.raster.is_found && tile.raster.is_found)
                && (other.area, other.raster.size) == (tile.area, tile.raster.size)
        };
        self.tiles.iter().find(is_duplicate).map_or(Ok(()), |duplicate| {
            Err(tile.raster.source.error(format!(
                "it gives other heights for the same ground as {}; list the files to use in \
                 terrain.heightmap",
                duplicate.raster.source
            )))
        })
    }
}

impl<'a> Tile<'a> {
    fn new(raster: &'a Raster, assumed: Option<&Crs>, context: &ReadContext) -> Self {
        let mut mirrored = BVec2::FALSE;
        let place = raster.georeference(assumed).map(|stored| {
            let axes = stored.map_from_sample.matrix2;
            mirrored.x = axes.x_axis.x < 0.0;
            mirrored.y = (axes.determinant() > 0.0) != mirrored.x;
            let first = DVec2::select(mirrored, (stored.size - 1).as_dvec2(), DVec2::ZERO);
            let step = DVec2::select(mirrored, DVec2::NEG_ONE, DVec2::ONE);
            let upright = stored.resampled(stored.size, first, step);
            let turn = upright.map_from_sample.matrix2.x_axis.to_angle().to_degrees();
            if turn.abs() > 0.5 {
                let message = format!(
                    "its grid is turned {turn:.1} degrees from the map's, so its top is taken as north"
                );
                context.notice(&raster.source, message);
            }
            upright
        });
        Self { raster, place, mirrored, area: Area::of_size(raster.size), is_aligned: true }
    }

    /// The area of its cells in those of a grid, as a logarithm in steps of about 4%.
    fn coarseness(&self, grid: Option<&Georeference>) -> i32 {
        let ratio = self.place.as_ref().zip(grid).and_then(|(own, grid)| {
            let [a, b, c] = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|at| grid.sample_of(own, at));
            Some((b? - a?).perp_dot(c? - a?).abs())
        });
        (ratio.unwrap_or(1.0).log2() * 16.0).round().clamp(-1e6, 1e6) as i32
    }

    fn lay_on(&mut self, grid: &Georeference) -> Result<()> {
        let Some(place) = &self.place else { return Ok(()) };
        let is_angle = |crs: &Crs| matches!(crs.unit, MapUnit::Angle(_));
        let is_apart =
            place.crs.is_same_map(&grid.crs) && is_angle(&place.crs) != is_angle(&grid.crs);
        self.area = grid.area_of(place);
        if is_apart || self.area.end.x < self.area.first.x {
            let message = "it cannot be placed on the map of the other tiles; leave it out";
            return Err(self.raster.source.error(message));
        }
        let last = (place.size - 1).as_dvec2();
        let is_in_step = |at: DVec2| {
            let wanted = at + self.area.first.as_dvec2();
            grid.sample_of(place, at).is_some_and(|found| found.distance(wanted) <= ALIGNED)
        };
        self.is_aligned = self.area.size() == place.size
            && [DVec2::ZERO, last.with_y(0.0), last].into_iter().all(is_in_step);
        Ok(())
    }

    /// Metres on a part of the grid, and the step between them.
    fn read_onto(
        &self,
        grid: Option<&Georeference>,
        part: Area,
        scaling: &Scaling,
    ) -> Result<(Vec<f32>, f32)> {
        let Some((place, grid)) = self.place.as_ref().zip(grid).filter(|_| !self.is_aligned) else {
            return self.read(part.moved(-self.area.first), scaling);
        };
        let onto = grid.part(part);
        let own = place.area_of(&onto).padded(1).within(Area::of_size(place.size));
        if own.count() == 0 {
            return Ok((vec![f32::NAN; part.count()], f32::MAX));
        }
        let (heights, step) = self.read(own, scaling)?;
        Ok((Warp::new(&place.part(own), &onto).resample(&heights, Resampling::Bilinear), step))
    }

    /// Metres on an area of its own samples, north up.
    fn read(&self, area: Area, scaling: &Scaling) -> Result<(Vec<f32>, f32)> {
        let Scaling { keys, context, .. } = *scaling;
        let stored = Area {
            first: IVec2::select(self.mirrored, self.raster.size - area.end, area.first),
            end: IVec2::select(self.mirrored, self.raster.size - area.first, area.end),
        };
        let (mut heights, step) = scaling.metres(self.raster.read(stored, keys, context)?)?;
        if self.mirrored.y {
            heights.reverse();
        }
        if self.mirrored.x != self.mirrored.y {
            heights.chunks_mut(area.size().x as usize).for_each(<[f32]>::reverse);
        }
        self.clear_collar(&mut heights, area, keys, context);
        Ok((heights, step))
    }

    fn clear_collar(
        &self,
        heights: &mut [f32],
        area: Area,
        keys: &RasterOptions,
        context: &ReadContext,
    ) {
        let is_real = self.raster.band_info.is_survey
            && self.place.as_ref().is_some_and(|place| place.crs.is_on_earth());
        if is_real
            && keys.nodata.is_none()
            && let Some(message) = gaps::clear_collar(heights, area.size().x as usize)
        {
            context.notice(&self.raster.source, message);
        }
    }
}

/// The crop that keeps an area, to a tenth of a cell.
fn crop(grid: &Georeference, area: Area) -> String {
    let axes = grid.map_from_sample.matrix2;
    let decimals = (1.0 - axes.x_axis.length().min(axes.y_axis.length()).log10()).ceil();
    let edges = grid
        .part(area)
        .bounds()
        .map(|edge| format!("{edge:.0$}", decimals.clamp(0.0, 12.0) as usize));
    format!("[{}]", edges.join(", "))
}
