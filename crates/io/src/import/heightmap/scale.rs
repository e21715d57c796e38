//! From the numbers that a file stores to metres above the datum.

use rayon::prelude::*;

use super::gaps::{self, MAX_ELEVATION};
use crate::diagnostic::Result;
use crate::geo::{FOOT, MapUnit};
use crate::import::context::ReadContext;
use crate::import::raster::{BandInfo, Raster, Samples, Storage};
use crate::import::{Encoding, RasterOptions};

/// The relief of a file with no vertical scale, as a share of its width, and at most in metres.
const DEFAULT_RELIEF: (f64, f64) = (0.12, 3000.0);

/// Metres = `offset` + `factor` * value.
#[derive(Clone, Copy)]
pub(in crate::import) struct Scale {
    factor: f64,
    offset: f64,
}

impl Scale {
    const METRES: Self = Self { factor: 1.0, offset: 0.0 };

    /// As a file says, for values in a unit of so many metres.
    pub(in crate::import) fn stated(band_info: &BandInfo, metres: f64) -> Self {
        let metres = if band_info.vertical.is_depth { -metres } else { metres };
        Self {
            factor: band_info.factor.unwrap_or(1.0) * metres,
            offset: band_info.offset.unwrap_or(0.0) * metres,
        }
    }

    pub(in crate::import) fn apply(self, values: &mut [f32]) {
        values.par_chunks_mut(1 << 16).for_each(|values| {
            for value in values {
                let metres = self.offset + self.factor * f64::from(*value);
                *value = if metres.abs() <= MAX_ELEVATION { metres as f32 } else { f32::NAN };
            }
        });
    }
}

/// The metres in the unit of a file's heights, as `Scaling` reads them.
pub(super) fn height_unit(raster: &Raster, map_unit: Option<MapUnit>, keys: &RasterOptions) -> f64 {
    let unit = match (keys.height_scale, map_unit) {
        (Some(scale), _) => scale,
        (None, _) if let Some(stated) = raster.band_info.vertical.metres => return stated,
        (None, Some(MapUnit::Length(metres))) if keys.height_range.is_none() => metres,
        _ => 1.0,
    };
    if is_foot(unit) { unit } else { 1.0 }
}

fn is_foot(metres: f64) -> bool {
    (metres - FOOT).abs() < 1e-3
}

/// All that decides what one file's values mean.
pub(super) struct Scaling<'a> {
    pub raster: &'a Raster,
    pub map_unit: Option<MapUnit>,
    /// Metres across the whole terrain.
    pub width: f64,
    pub keys: &'a RasterOptions,
    pub context: &'a ReadContext,
}

impl Scaling<'_> {
    /// The samples in metres, and the metres between the values that can be stored.
    pub(super) fn metres(&self, mut samples: Samples) -> Result<(Vec<f32>, f32)> {
        if self.keys.encoding.is_some() && !matches!(samples.storage, Storage::Packed(_)) {
            let message = "it is not an 8-bit colour image; remove terrain.encoding";
            return Err(self.raster.source.error(message));
        }
        if let Some(no_data) = self.keys.nodata {
            samples.clear(no_data as f32);
        }
        if let Some(message) = gaps::clear_marks(&mut samples.values) {
            self.notice(message);
        }
        let own = self.own_scale(&samples);
        let scale = Scale {
            factor: self.keys.height_scale.unwrap_or(own.factor),
            offset: self.keys.height_offset.unwrap_or(own.offset),
        };
        let step = (self.stored_step(&samples) * scale.factor.abs()).min(MAX_ELEVATION);
        scale.apply(&mut samples.values);
        Ok((samples.values, step as f32))
    }

    fn notice(&self, message: impl std::fmt::Display) {
        self.context.notice(&self.raster.source, message);
    }

    /// Whether the file holds lengths by its own account.
    fn is_measured(&self) -> bool {
        let BandInfo { factor, offset, vertical, is_survey, .. } = self.raster.band_info;
        is_survey || factor.or(offset).or(vertical.metres).is_some()
    }

    /// Before `height_scale` and `height_offset` override it.
    fn own_scale(&self, samples: &Samples) -> Scale {
        let keys = self.keys;
        let spanning = |[low, high]: [f64; 2]| Scale {
            factor: (high - low) / samples.storage.full_scale(),
            offset: low,
        };
        if let Storage::Packed(encoding) = samples.storage {
            if keys.height_range.is_some() {
                self.notice("its colours hold metres, so terrain.height_range is not used");
            }
            return match encoding {
                Encoding::TerrainRgb => Scale { factor: 0.1, offset: -10_000.0 },
                Encoding::Terrarium => Scale { factor: 1.0 / 256.0, offset: -32_768.0 },
            };
        }
        if let Some(range) = keys.height_range {
            return spanning(range);
        }
        if self.is_measured() {
            let metres = self.raster.band_info.vertical.metres.unwrap_or_else(|| self.guess_unit());
            return Scale::stated(&self.raster.band_info, metres);
        }
        if keys.height_scale.or(keys.height_offset).is_some() {
            return Scale::METRES;
        }
        let beyond_a_fraction = |value: &f32| (2.0..MAX_ELEVATION as f32).contains(&value.abs());
        if samples.storage == Storage::Float && samples.values.iter().any(beyond_a_fraction) {
            self.notice("its values are taken as metres; terrain.height_range scales them");
            return Scale::METRES;
        }
        let relief = (self.width * DEFAULT_RELIEF.0).min(DEFAULT_RELIEF.1).ceil();
        self.notice(format!(
            "it gives no heights in metres, so 0 to {relief} m is taken; set terrain.height_range"
        ));
        spanning([0.0, relief])
    }

    /// The metres in a unit of height that is not named: a map in feet nearly always has its
    /// heights in feet.
    fn guess_unit(&self) -> f64 {
        match self.map_unit {
            Some(MapUnit::Length(metres)) if is_foot(metres) => {
                if self.keys.height_scale.is_none() {
                    self.notice(
                        "its map is in feet, so its heights are taken as feet too; if they are \
                         metres, set terrain.height_scale = 1",
                    );
                }
                metres
            }
            _ => 1.0,
        }
    }

    /// The interval between stored values, which shows as terraces unless it is smoothed.
    fn stored_step(&self, samples: &Samples) -> f64 {
        let all_multiples_of =
            |step: f32| samples.values.par_iter().all(|it| it.is_nan() || it % step == 0.0);
        match samples.storage {
            // An 8-bit image that was saved with 16.
            Storage::Integer { full_scale: 65_535.0 } if all_multiples_of(257.0) => 257.0,
            Storage::Integer { .. } | Storage::Packed(_) => 1.0,
            Storage::Float if self.is_measured() && all_multiples_of(1.0) => 1.0,
            Storage::Float => 0.0,
        }
    }
}
