//! The part of one photo that a terrain needs, at about the size at which it is drawn.

use glam::{DVec2, IVec2};

use crate::diagnostic::Result;
use crate::geo::{Area, Georeference};
use crate::import::context::ReadContext;
use crate::import::raster::tiff::{Level, Tiff};
use crate::import::raster::{Format, Raster};

pub(super) struct Crop {
    /// The photo, or GDAL's copy of the part.
    pub raster: Raster,
    /// Which of a TIFF's overviews is read.
    level: usize,
    /// Of that image.
    pub area: Area,
    /// Its pixels that are averaged into one, each way.
    pub reduction: i32,
    /// The photo's (column, row) at the outer corner of that image, and its pixels for each of the image's.
    corner: DVec2,
    scale: DVec2,
}

impl Crop {
    /// `area` of a photo, shrunk about `reduction` times.
    pub(super) fn new(
        raster: Raster,
        area: Area,
        reduction: i32,
        context: &ReadContext,
    ) -> Result<Self> {
        let corner = DVec2::splat(-0.5);
        match &raster.format {
            Format::Gdal(_) => {
                let size = (area.size() / reduction).max(IVec2::ONE);
                let copy = raster.converted(area, size, context)?;
                Ok(Self {
                    raster: Raster { map_from_sample: raster.map_from_sample, ..copy },
                    level: 0,
                    area: Area::of_size(size),
                    reduction: 1,
                    corner: corner + area.first.as_dvec2(),
                    scale: area.size().as_dvec2() / size.as_dvec2(),
                })
            }
            Format::Tiff(tiff) => {
                let scale_of = |level: &Level| raster.size.as_dvec2() / level.image.size.as_dvec2();
                let is_fit = |(index, level): &(usize, &Level)| {
                    *index == 0
                        || (scale_of(level).max_element() <= f64::from(reduction) * 1.05
                            && level.image.storage == tiff.levels[0].image.storage
                            && level.mask.is_some() == tiff.levels[0].mask.is_some()
                            && raster.mask.is_none())
                };
                let fit = tiff.levels.iter().enumerate().filter(is_fit);
                let (level, image) =
                    fit.min_by_key(|(_, it)| it.image.size.x).unwrap_or((0, &tiff.levels[0]));
                let scale = scale_of(image);
                let area = Area {
                    first: (area.first.as_dvec2() / scale).as_ivec2(),
                    end: (area.end.as_dvec2() / scale).ceil().as_ivec2().min(image.image.size),
                };
                let reduction =
                    ((f64::from(reduction) / scale.max_element()).round() as i32).max(1);
                Ok(Self { raster, level, area, reduction, corner, scale })
            }
            Format::Picture | Format::Exr => {
                Ok(Self { raster, level: 0, area, reduction, corner, scale: DVec2::ONE })
            }
            _ => Err(raster.source.error("it holds heights, not a picture")),
        }
    }

    pub(super) fn size(&self) -> IVec2 {
        (self.area.size() + self.reduction - 1) / self.reduction
    }

    /// Where its pixels lie, if the whole photo is at `whole`.
    pub(super) fn place(&self, whole: &Georeference) -> Georeference {
        let step = self.scale * f64::from(self.reduction);
        let first = self.corner + self.area.first.as_dvec2() * self.scale + step / 2.0;
        whole.resampled(self.size(), first, step)
    }

    pub(super) fn tiff(&self) -> Option<(&Tiff, &Level)> {
        let Format::Tiff(tiff) = &self.raster.format else { return None };
        Some((tiff, &tiff.levels[self.level]))
    }
}
