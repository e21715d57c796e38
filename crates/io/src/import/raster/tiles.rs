//! From the paths that a scene gives to the grids that they hold: each file, and the tiles in each
//! folder or archive, among whatever else came with the download.

use rayon::prelude::*;

use super::{Format, Raster, archive, asc, gdal, start, tiff, xyz};
use crate::diagnostic::{Error, Result};
use crate::geo::Crs;
use crate::import::context::ReadContext;
use crate::import::source::Source;
use crate::import::{Location, RasterOptions};

/// Folders within folders, and archives within archives.
const MAX_DEPTH: usize = 6;
const MAX_FILES: usize = 100_000;
const TIFF: [&str; 2] = ["tif", "tiff"];
const TEXT: [&str; 3] = ["txt", "csv", "dat"];
/// How the names end of the layers that ASTER, ALOS and Copernicus ship beside their heights.
const OTHER_LAYERS: [&str; 9] =
    ["_num", "_msk", "_stk", "_wbm", "_edm", "_flm", "_hem", "_ql", "_hillshade"];

#[derive(Clone, Copy, PartialEq)]
pub(in crate::import) enum Wanted {
    Heights,
    Photos,
}

/// At least one, in the order of `locations` and then of their names.
pub(in crate::import) fn open(
    locations: &[Location],
    wanted: Wanted,
    keys: &RasterOptions,
    context: &ReadContext,
) -> Result<Vec<Raster>> {
    let search = Search { wanted, keys, context };
    let found = all(locations, |location| {
        if location.is_folder() || has_extension(location, &archive::EXTENSIONS) {
            return search.tiles_in(location);
        }
        Ok(vec![Raster::open(&context.source(location)?, keys, context)?])
    })?;
    let mut found: Vec<Raster> = found.into_iter().flatten().collect();
    if found.is_empty() {
        return Err(Error::new("the list is empty; name a file or a folder in it"));
    }
    let given = keys.crs.as_deref().and_then(|text| Crs::parse(text).0);
    found.iter_mut().try_for_each(|raster| raster.check_crs(given.as_ref(), keys))?;
    Ok(found)
}

/// Works in parallel, and reports the first error whichever came soonest.
fn all<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}

fn has_extension(file: &Location, extensions: &[&str]) -> bool {
    file.path()
        .extension()
        .is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

struct Search<'a> {
    wanted: Wanted,
    keys: &'a RasterOptions,
    context: &'a ReadContext,
}

impl Search<'_> {
    fn tiles_in(&self, folder: &Location) -> Result<Vec<Raster>> {
        let mut files = Vec::new();
        self.list(folder, 0, &mut files)?;
        // A download may hold its grid in several formats, and previews: the first kind found is used.
        let kinds = match self.wanted {
            Wanted::Heights => vec![
                [&TIFF[..], &["hgt", "asc", "xyz"]].concat(),
                TEXT.into(),
                gdal::EXTENSIONS.into(),
                vec!["png", "webp", "exr", "raw", "r16", "r32"],
            ],
            Wanted::Photos => {
                vec![[&TIFF[..], &["png", "jpg", "jpeg", "webp"]].concat(), gdal::EXTENSIONS.into()]
            }
        };
        let mut unplaced = Vec::new();
        for kind in kinds {
            // ArcInfo keeps a grid as a folder, which GDAL opens by its header.
            let is_of_kind = |file: &&Location| {
                has_extension(file, &kind)
                    || (kind == TEXT && file.path().extension().is_none())
                    || (kind == gdal::EXTENSIONS && file.path().ends_with("hdr.adf"))
            };
            let files = Vec::from_iter(files.iter().filter(is_of_kind));
            let tiles = all(&files, |file| self.tile(file))?.into_iter().flatten();
            let (mut placed, others): (Vec<_>, _) =
                tiles.partition(|it| it.map_from_sample.is_some());
            if placed.iter().any(|tile| self.suits(tile)) {
                placed.retain(|tile| self.suits(tile));
            }
            if !placed.is_empty() {
                for other in &others {
                    self.context
                        .notice(&other.source, "it has no map coordinates, and is left out");
                }
                return Ok(placed);
            }
            unplaced.extend(others);
        }
        // `DEM.gz` stands for the file `DEM`, which is known by its contents.
        if let ([only], [], true) = (&files[..], &unplaced[..], has_extension(folder, &["gz"])) {
            let source = Source::new(only)?;
            return Ok(vec![Raster::open(&source, self.keys, self.context)?]);
        }
        let what = if self.wanted == Wanted::Heights { "elevation files" } else { "photos" };
        match unplaced.len() {
            1 => Ok(unplaced),
            0 => Err(Error::file("read", folder.path(), format!("it holds no {what}"))),
            _ => Err(Error::file(
                "read",
                folder.path(),
                format!("its {what} have no map coordinates; name one"),
            )),
        }
    }

    fn list(&self, file: &Location, depth: usize, files: &mut Vec<Location>) -> Result<()> {
        if depth > MAX_DEPTH {
            return Ok(());
        }
        if file.is_folder() {
            self.context.note_source(file);
            let mut names = file.list().map_err(|cause| Error::file("read", file.path(), cause))?;
            // macOS packs a hidden resource file with each file.
            names.retain(|name| !name.to_string_lossy().starts_with('.') && name != "__MACOSX");
            names.iter().try_for_each(|name| self.list(&file.join(name), depth + 1, files))
        } else if has_extension(file, &archive::EXTENSIONS) {
            let folder = archive::unpack(&self.context.source(file)?, self.context)?;
            self.list(&folder, depth + 1, files)
        } else if files.len() < MAX_FILES {
            files.push(file.clone());
            Ok(())
        } else {
            Err(Error::file("read", file.path(), "its folder is past the limit of 100,000 files"))
        }
    }

    /// None for a file that is not what is wanted.
    fn tile(&self, file: &Location) -> Result<Option<Raster>> {
        let stem = file.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_LAYERS.iter().any(|ending| stem.ends_with(ending)) {
            return Ok(None);
        }
        let source = Source::new(file)?;
        if has_extension(file, &TEXT) || file.path().extension().is_none() {
            let start = start(&source)?;
            let is_points = file.path().extension().is_some() && xyz::begins(&start);
            if !asc::begins(&start) && !tiff::begins(&start) && !is_points {
                return Ok(None);
            }
        }
        let raster = Raster::open(&source, self.keys, self.context)?;
        self.context.note_source(&source.location);
        let is_exported = matches!(&raster.format, Format::Tiff(tiff) if tiff.is_ours);
        Ok((!is_exported).then_some(Raster { is_found: true, ..raster }))
    }

    /// Heights and photos may share a folder.
    fn suits(&self, raster: &Raster) -> bool {
        let Format::Tiff(tiff) = &raster.format else { return true };
        tiff.is_picture() == (self.wanted == Wanted::Photos || self.keys.encoding.is_some())
    }
}
