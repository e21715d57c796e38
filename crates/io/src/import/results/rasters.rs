//! Rasters of depths or levels: a folder of them over time, or one alone.

use super::raster_names::{Holds, Named, When, folder_of_series, series_in};
use super::{Adapted, Frame, Frames, Mesh, ResultsOptions};
use crate::diagnostic::{Error, Result};
use crate::geo::{Area, Crs, Georeference, Resampling, Warp};
use crate::import::context::{ReadContext, Record};
use crate::import::raster::Raster;
use crate::import::{Heightmap, Location, RasterOptions};

/// For each stored time, the tiles of each quantity.
struct Rasters {
    grid: Georeference,
    /// What a raster with no place of its own is stretched over.
    terrain: Option<Georeference>,
    depths: Vec<Vec<Location>>,
    levels: Vec<Vec<Location>>,
}

pub(super) fn open(
    named: &Location,
    options: &ResultsOptions,
    context: &ReadContext,
) -> Result<Adapted> {
    let folder = &folder_of_series(named);
    let all = match folder.is_folder() {
        true => series_in(folder),
        false => vec![vec![Named::alone(named.clone())]],
    };
    context.note_source(folder);
    let Some(main) = all.first() else {
        return Err(Error::new(format!(
            "{named}: it has no 2D results; it needs rasters of depths or levels, as .tif, .asc or .wd"
        )));
    };
    if main[0].holds == Holds::Other {
        return Err(Error::new(format!(
            "{named}: by its name it holds neither depths nor levels; give a raster of those, or put \
             `depth` or `level` in place of what the name says"
        )));
    }
    let times = |series: &[Named]| Vec::from_iter(series.iter().map(|it| it.when));
    let alike = || all.iter().filter(|it| times(it) == times(main));
    if let Some(other) = alike().skip(1).find(|it| it[0].holds == main[0].holds && main.len() > 1) {
        let [a, b] = [main, other].map(|it| &it[0].file);
        return Err(Error::new(format!(
            "{a} and {b} are of two runs; keep each in a folder of its own"
        )));
    }
    let tiles = |series: &[Named]| -> Vec<Vec<Location>> {
        let times = series.chunk_by(|a, b| a.when == b.when);
        times.map(|tiles| tiles.iter().map(|it| it.file.clone()).collect()).collect()
    };
    let of =
        |holds| alike().find(|it| it[0].holds == holds).map(|it| tiles(it)).unwrap_or_default();
    let first = tiles(main).swap_remove(0);
    let first = first.iter().map(|it| open_raster(it, context)).collect::<Result<Vec<_>>>()?;
    let is_left_out = |it: &&Vec<Named>| it[0].holds == main[0].holds && times(it) != times(main);
    let is_summary = |it: &&Vec<Named>| it.len() == 1 && it[0].series.contains("max");
    if let Some(other) = all.iter().filter(is_left_out).find(|it| !is_summary(it)) {
        let other = &other[0].file;
        context
            .notice(&first[0].source, format!("{other} is not named like it, and is not played"));
    }
    let terrain = options.terrain.map(|it| it.georeference_of(&it.lattice()));
    let grid = grid(&first, options, terrain.as_ref())?;
    let mut rasters =
        Rasters { grid, terrain, depths: of(Holds::Depths), levels: of(Holds::Levels) };
    if main[0].holds > Holds::Levels {
        let all = tiles(main);
        let is_levels = are_levels(&rasters.values(all.last())?, options.terrain);
        (rasters.levels, rasters.depths) = if is_levels { (all, vec![]) } else { (vec![], all) };
    }
    for file in rasters.depths.iter().chain(&rasters.levels).flatten() {
        context.source(file)?;
    }

    let is_lisflood =
        [".wd", ".elev", ".max", ".mxe"].iter().any(|it| main[0].series.ends_with(it));
    let mut moments = times(main);
    moments.dedup();
    let seconds = seconds(&moments, options.interval, || {
        save_interval(folder, context).filter(|_| is_lisflood)
    })
    .ok_or_else(|| {
        Error::new(format!(
            "{named}: the names of its rasters do not give their times; set \
                 flow.results.interval to the seconds between them"
        ))
    })?;
    // The `.dem` that LISFLOOD-FP writes is the bed that it ran on, which its input may not be.
    let root = first[0].source.stem();
    let root = root.rsplit_once('-').map_or(&*root, |(root, _)| root);
    let dem =
        is_lisflood.then(|| context.beside(&first[0].source, &format!("{root}.dem"))).flatten();
    let beds = rasters.values(dem.map(|it| vec![it.location]).as_ref())?;
    let Georeference { size, map_from_sample, crs } = rasters.grid.clone();
    let mesh = Mesh::Grid { size: size.as_uvec2(), map_from_cell: map_from_sample };
    let mut adapted =
        Adapted::new(if is_lisflood { "lisflood-fp" } else { "rasters" }, mesh, seconds, rasters);
    adapted.header.crs = Some(crs);
    adapted.header.start = matches!(main[0].when, When::Date(_)).then_some(0.0);
    Ok(Adapted { beds, unit: first[0].band_info.vertical.metres, ..adapted })
}

fn open_raster(file: &Location, context: &ReadContext) -> Result<Raster> {
    Raster::open(&context.source(file)?, &RasterOptions::default(), context)
}

fn place(
    raster: &Raster,
    crs: Option<&Crs>,
    terrain: Option<&Georeference>,
) -> Result<Georeference> {
    let own = match (crs, terrain) {
        (None, Some(terrain)) => raster.georeference_over(terrain),
        _ => raster
            .georeference(crs)
            .map(|it| Georeference { crs: crs.cloned().unwrap_or(it.crs), ..it }),
    };
    own.or_else(|| Some(terrain?.resized(raster.size))).ok_or_else(|| {
        raster
            .source
            .error("it has no map coordinates; add a [terrain] for it to be stretched over")
    })
}

/// The first tile's cells, carried on over the other tiles, as far as they lie on the terrain.
fn grid(
    tiles: &[Raster],
    options: &ResultsOptions,
    terrain: Option<&Georeference>,
) -> Result<Georeference> {
    let place = |raster| place(raster, options.crs.as_ref(), terrain);
    let first = place(&tiles[0])?;
    let mut area = Area::of_size(first.size);
    for tile in &tiles[1..] {
        area = area.including(first.area_of(&place(tile)?));
    }
    let shown = terrain.map(|it| first.area_of(it).padded(1).within(area));
    let area = shown.filter(|it| it.count() > 0).unwrap_or(area);
    if area.count() > Mesh::MAX_CELLS {
        return Err(tiles[0].source.error(format!(
            "{} x {} of its cells are on the terrain, past the limit of 16.7 million; set terrain.crop",
            area.size().x,
            area.size().y
        )));
    }
    Ok(first.part(area))
}

/// Depths go down to nothing at a shore, while levels are never under the lowest ground.
fn are_levels(values: &[f32], terrain: Option<&Heightmap>) -> bool {
    const CLEAR_OF_ZERO: f32 = 2.0;
    let least =
        values.iter().filter(|&&it| it != 0.0 && it > -998.0).fold(f32::NAN, |a, &b| a.min(b));
    let lowest = terrain.map(|it| it.extremes().0 / it.height_unit as f32);
    lowest.is_some_and(|it| it > CLEAR_OF_ZERO && least > it - CLEAR_OF_ZERO / 2.0)
}

fn seconds(
    moments: &[When],
    interval: Option<f64>,
    saved: impl Fn() -> Option<f64>,
) -> Option<Vec<f64>> {
    let values = moments.iter().map(|it| it.value());
    let steps = values.clone().zip(values.clone().skip(1)).map(|(early, late)| late - early);
    let factor = match (moments[0], interval) {
        _ if moments.len() == 1 => 1.0,
        (_, Some(interval)) if !matches!(moments[0], When::Date(_)) => {
            interval / steps.fold(f64::INFINITY, f64::min)
        }
        (When::Count(_), _) => saved()?,
        _ => 1.0,
    };
    Some(values.map(|it| it * factor).collect())
}

/// LISFLOOD-FP's `saveint`, if the `.par` files in a folder or else in its parent agree on it.
fn save_interval(folder: &Location, context: &ReadContext) -> Option<f64> {
    let interval = |file: Location| {
        let text = context.source(&file).ok()?.text(1 << 20).ok()?;
        text.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
            [key, value, ..] if key.eq_ignore_ascii_case("saveint") => value.parse().ok(),
            _ => None,
        })
    };
    [folder.clone(), folder.join("..")].into_iter().find_map(|folder| {
        let files = folder.list().ok()?.into_iter().map(|name| folder.join(name));
        let files = files
            .filter(|it| it.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("par")));
        let found: Vec<f64> = files.filter_map(interval).collect();
        found.first().copied().filter(|&first| first > 0.0 && found.iter().all(|&it| it == first))
    })
}

impl Rasters {
    /// On the grid. None at all, with no tiles.
    fn values(&self, tiles: Option<&Vec<Location>>) -> Result<Vec<f32>> {
        let mut all = Vec::new();
        for tile in tiles.into_iter().flatten() {
            let values =
                ReadContext::run(&mut Record::default(), |context| self.tile(tile, context))?;
            match all.is_empty() {
                true => all = values,
                false => all
                    .iter_mut()
                    .zip(values)
                    .for_each(|(all, it): (&mut f32, _)| *all = all.max(it)),
            }
        }
        Ok(all)
    }

    fn tile(&self, file: &Location, context: &ReadContext) -> Result<Vec<f32>> {
        let raster = open_raster(file, context)?;
        let place = place(&raster, Some(&self.grid.crs), self.terrain.as_ref())?;
        let area = place.area_of(&self.grid).within(Area::of_size(raster.size));
        if area.count() == 0 {
            return Ok(vec![f32::NAN; Area::of_size(self.grid.size).count()]);
        }
        let mut values = raster.read(area, &RasterOptions::default(), context)?.values;
        let (factor, offset) =
            (raster.band_info.factor.unwrap_or(1.0), raster.band_info.offset.unwrap_or(0.0));
        values.iter_mut().for_each(|it| *it = (f64::from(*it) * factor + offset) as f32);
        let part = place.part(area);
        if (part.size, part.map_from_sample) == (self.grid.size, self.grid.map_from_sample) {
            return Ok(values);
        }
        Ok(Warp::new(&part, &self.grid).resample(&values, Resampling::Nearest))
    }
}

impl Frames for Rasters {
    fn read(&self, index: usize) -> Result<Frame> {
        let (levels, depths) =
            (self.values(self.levels.get(index))?, self.values(self.depths.get(index))?);
        Ok(Frame { levels, depths, ..Frame::default() })
    }
}
