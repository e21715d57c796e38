//! Files that hold a grid. Opening one reads its header and the files beside it; its samples are
//! read later, and only those of the area that is wanted.

mod archive;
mod asc;
pub(super) mod gdal;
mod hgt;
mod openexr;
mod picture;
mod raw;
mod sidecar;
mod text;
pub(super) mod tiff;
pub(super) mod tiles;
mod xyz;

use std::io::Read;
use std::sync::Mutex;

use glam::{DAffine2, DVec2, IVec2};
use rayon::prelude::*;

use super::context::ReadContext;
use super::source::Source;
use crate::diagnostic::Result;
use crate::geo::{Area, Crs, Georeference, MapUnit, Vertical};
use crate::import::{Encoding, RasterOptions};

/// No file's side is longer, even with a crop.
const MAX_CROPPED_SIDE: u64 = 1 << 28;
/// A grid that names no unit and lies on the globe is in degrees if its cells are under this.
const COARSEST_IN_DEGREES: f64 = 0.2;

pub(super) struct Raster {
    pub source: Source,
    /// Columns and rows.
    pub size: IVec2,
    /// From (column, row), whole numbers being sample centres, to (east, north).
    pub map_from_sample: Option<DAffine2>,
    pub crs: Option<Crs>,
    pub band_info: BandInfo,
    pub format: Format,
    /// An image that is 0 where there is no data.
    pub mask: Option<(Source, tiff::Layout)>,
    /// Whether it was found in a folder, rather than named.
    pub is_found: bool,
}

pub(super) enum Format {
    Tiff(Box<tiff::Tiff>),
    /// Any that the `image` crate decodes.
    Picture,
    Asc,
    Xyz,
    Hgt,
    Exr,
    /// Headerless, and so read to find its size. The samples are handed over, not copied.
    Raw(Mutex<Option<Samples>>),
    Gdal(gdal::Dataset),
}

/// What a file says of the values of its first band.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BandInfo {
    pub factor: Option<f64>,
    pub offset: Option<f64>,
    pub vertical: Vertical,
    pub no_data: Option<f32>,
    /// Whether it is of a kind that holds lengths, rather than shades of grey.
    pub is_survey: bool,
}

/// Values as they are stored, row by row; NaN where the file declares no data.
pub(super) struct Samples {
    pub values: Vec<f32>,
    pub storage: Storage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Storage {
    Integer {
        full_scale: f64,
    },
    Float,
    /// Three bytes of colour, read as one big-endian number, which an `f32` holds exactly.
    Packed(Encoding),
}

impl Storage {
    pub(super) fn full_scale(self) -> f64 {
        match self {
            Self::Integer { full_scale } => full_scale,
            Self::Float | Self::Packed(_) => 1.0,
        }
    }
}

impl Samples {
    /// An area of a grid that is `size` in all.
    fn crop(self, size: IVec2, area: Area) -> Self {
        if area == Area::of_size(size) {
            return self;
        }
        let rows = self.values.chunks(size.x as usize).take(area.end.y as usize);
        let rows = rows.skip(area.first.y as usize);
        let values = rows.flat_map(|row| &row[area.first.x as usize..area.end.x as usize]);
        Self { values: values.copied().collect(), ..self }
    }

    pub(super) fn clear(&mut self, no_data: f32) {
        self.values.par_chunks_mut(1 << 16).for_each(|values| {
            values
                .iter_mut()
                .filter(|value| **value == no_data)
                .for_each(|value| *value = f32::NAN);
        });
    }
}

impl Raster {
    /// With nothing known of its place or its values.
    fn new(source: &Source, [columns, rows]: [u64; 2], format: Format) -> Result<Self> {
        if columns.min(rows) == 0 || columns.max(rows) > MAX_CROPPED_SIDE {
            source.check_sides(columns, rows)?;
        }
        Ok(Self {
            source: source.clone(),
            size: IVec2::new(columns as i32, rows as i32),
            map_from_sample: None,
            crs: None,
            band_info: BandInfo::default(),
            format,
            mask: None,
            is_found: false,
        })
    }

    /// Its first bytes choose the reader where they can, and its extension where they cannot.
    pub(super) fn open(
        source: &Source,
        keys: &RasterOptions,
        context: &ReadContext,
    ) -> Result<Self> {
        let (start, extension) = (start(source)?, source.extension());
        let mut raster = match extension.as_str() {
            "hgt" => hgt::open(source)?,
            "raw" | "r16" | "r32" => raw::open(source, keys, context)?,
            _ if gdal::is_vrt(&start) => return gdal::open(source, "a VRT", context),
            _ if tiff::begins(&start) => match tiff::open(source, context)? {
                Ok(raster) => raster,
                Err(what) => return gdal::open(source, &format!("a TIFF with {what}"), context),
            },
            "exr" => openexr::open(source)?,
            _ if picture::is_picture(&start, &extension) => picture::open(source)?,
            _ if asc::begins(&start) => asc::open(source)?,
            "xyz" | "csv" => xyz::open(source)?,
            // Other formats have rows of numbers too.
            _ if xyz::begins(&start) => match xyz::open(source) {
                Ok(raster) => raster,
                Err(error) if extension == "txt" => return Err(error),
                Err(error) => return gdal::open(source, "it", context).or(Err(error)),
            },
            "asc" => asc::open(source)?,
            "tif" | "tiff" => return Err(source.damaged("it does not begin as a TIFF does")),
            _ => return gdal::open(source, "this kind of file", context),
        };
        sidecar::read(&mut raster, context)?;
        raster
            .map_from_sample
            .take_if(|it| !it.is_finite() || !it.matrix2.determinant().is_normal());
        if matches!(raster.format, Format::Tiff(_)) {
            raster.band_info.is_survey |= raster.map_from_sample.is_some();
        }
        Ok(raster)
    }

    /// Refuses coordinates that cannot be those of its system, or of `given` if it names none.
    /// Its own system gives way if the keys say what to use instead.
    fn check_crs(&mut self, given: Option<&Crs>, keys: &RasterOptions) -> Result<()> {
        let Some(map_from_sample) = self.map_from_sample else { return Ok(()) };
        let last = (self.size - 1).as_dvec2();
        let corners = [DVec2::ZERO, last].map(|at| map_from_sample.transform_point2(at));
        let is_off_globe = |crs: &Crs| {
            let beyond = |corner: &DVec2, degrees: f64| {
                (corner.abs() * degrees).cmpgt([721.0, 91.0].into()).any()
            };
            matches!(crs.unit, MapUnit::Angle(degrees) if corners.iter().any(|it| beyond(it, degrees)))
        };
        self.crs.take_if(|own| is_off_globe(own) && (given.is_some() || keys.cell_size.is_some()));
        let Some(place) = self.georeference(given) else { return Ok(()) };
        let is_too_fine = self.crs.is_none()
            && given.is_some_and(|crs| matches!(crs.unit, MapUnit::Length(_)))
            && keys.cell_size.is_none()
            && matches!(guess_unit(map_from_sample, self.size), MapUnit::Angle(_));
        let (is, is_not) = match (is_off_globe(&place.crs), is_too_fine) {
            (true, _) => ("a map's", "longitude and latitude"),
            (_, true) => ("longitude and latitude", "a map's"),
            _ => return Ok(()),
        };
        Err(self.source.error(format!(
            "its coordinates, such as {}, are {is}, but its coordinate system is {is_not}; set \
             terrain.crs to the one that it is in",
            corners[0]
        )))
    }

    /// Its place, on the map `assumed` if it does not name one that is known.
    pub(super) fn georeference(&self, assumed: Option<&Crs>) -> Option<Georeference> {
        let map_from_sample = self.map_from_sample?;
        let is_named = |crs: &&Crs| crs.is_on_earth() && (crs.code.is_some() || crs.wkt.is_some());
        let crs = self.crs.as_ref().filter(is_named).or(assumed).or(self.crs.as_ref()).cloned();
        let crs = crs.unwrap_or_else(|| Crs::unnamed(guess_unit(map_from_sample, self.size)));
        Some(Georeference { size: self.size, map_from_sample, crs })
    }

    /// Its place when it is laid over a terrain, whose map it shares unless it shows otherwise.
    pub(super) fn georeference_over(&self, terrain: &Georeference) -> Option<Georeference> {
        let is_angle = |unit| matches!(unit, MapUnit::Angle(_));
        let unit =
            self.crs.as_ref().map_or(guess_unit(self.map_from_sample?, self.size), |crs| crs.unit);
        let shared = self.georeference(Some(&terrain.crs))?;
        let overlaps = shared.area_of(terrain).within(Area::of_size(self.size)).count() > 0;
        if is_angle(unit) && !overlaps { self.georeference(None) } else { Some(shared) }
    }

    /// The values of its first band, or those packed into its colours.
    pub(super) fn read(
        &self,
        area: Area,
        keys: &RasterOptions,
        context: &ReadContext,
    ) -> Result<Samples> {
        let source = &self.source;
        source.check_sides(area.size().x as u64, area.size().y as u64)?;
        let mut samples = match &self.format {
            Format::Tiff(tiff) => tiff.read(source, area, keys, context)?,
            Format::Picture => picture::read(source, keys, context)?.crop(self.size, area),
            Format::Asc => asc::read(source, area)?,
            Format::Xyz => xyz::read(self, area)?,
            Format::Hgt => hgt::read(source, self.size)?.crop(self.size, area),
            Format::Exr => openexr::read(source)?.crop(self.size, area),
            Format::Raw(samples) => {
                let samples = samples.lock().ok().and_then(|mut samples| samples.take());
                samples
                    .ok_or_else(|| source.error("it has been read already"))?
                    .crop(self.size, area)
            }
            Format::Gdal(_) => {
                let copy = self.converted(area, area.size(), context)?;
                copy.read(Area::of_size(copy.size), keys, context)?
            }
        };
        if let Some(no_data) = self.band_info.no_data
            && !matches!(samples.storage, Storage::Packed(_))
        {
            samples.clear(no_data);
        }
        if let Some((source, mask)) = &self.mask {
            mask.clear_masked(source, area, &mut samples.values, f32::NAN)?;
        }
        Ok(samples)
    }

    /// A TIFF of `size` that GDAL makes of an area.
    pub(super) fn converted(&self, area: Area, size: IVec2, context: &ReadContext) -> Result<Self> {
        let Format::Gdal(dataset) = &self.format else {
            return Err(self.source.error("it is not read through GDAL"));
        };
        let copy = dataset.translate(&self.source, area, size, context)?;
        let mut raster = tiff::open(&copy, context)?
            .map_err(|what| self.source.error(format!("it holds {what}, which are not read")))?;
        sidecar::read(&mut raster, context)?;
        Ok(raster)
    }
}

/// Enough of a file to tell its kind.
fn start(source: &Source) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.open()?.take(4096).read_to_end(&mut bytes).map_err(|cause| source.damaged(cause))?;
    Ok(bytes)
}

/// The unit of a map that names none: degrees if its numbers suit them and are too fine for metres.
fn guess_unit(map_from_sample: DAffine2, size: IVec2) -> MapUnit {
    let axes = map_from_sample.matrix2;
    let spacing = axes.x_axis.length().max(axes.y_axis.length());
    let first = map_from_sample.translation;
    // A grid with a western corner at 0, 0 is a model's.
    let corners = [DVec2::ZERO, DVec2::Y * f64::from(size.y - 1)];
    let is_at_origin =
        corners.iter().any(|&at| map_from_sample.transform_point2(at).length() < spacing);
    let is_on_globe = first.x.abs() <= 361.0 && first.y.abs() <= 91.0 && !is_at_origin;
    if is_on_globe && spacing < COARSEST_IN_DEGREES {
        MapUnit::Angle(1.0)
    } else {
        MapUnit::Length(1.0)
    }
}

/// A grid stored from the north-west, whose first sample is centred on `first`.
fn north_up(first: DVec2, spacing: DVec2) -> DAffine2 {
    DAffine2::from_scale_angle_translation(DVec2::new(spacing.x, -spacing.y), 0.0, first)
}

/// From GDAL's six numbers, which place the outer corner of the first cell.
fn from_geotransform([x, xx, xy, y, yx, yy]: [f64; 6]) -> DAffine2 {
    DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y])
        * DAffine2::from_translation(DVec2::splat(0.5))
}
