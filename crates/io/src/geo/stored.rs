//! Coordinate systems and georeferences as a pack stores them: exactly, and with no look-up by name.

use glam::DAffine2;
use serde::{Deserialize, Serialize};

use super::{Crs, Georeference, MapUnit};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCrs {
    epsg: Option<u32>,
    /// In the map's unit, which is an angle if `is_angle`.
    metres_or_degrees: f64,
    is_angle: bool,
    wkt: Option<String>,
    proj: Option<String>,
    /// The registry's name for it.
    datum: Option<String>,
}

/// A definition may name the grid files of the machine that wrote it, though none is ever read.
fn has_path(text: &str) -> bool {
    text.contains('\\')
        || ["\"/", "=/", ":/", "@/", ",/", "~/", "./"].iter().any(|it| text.contains(it))
}

impl From<Crs> for StoredCrs {
    fn from(crs: Crs) -> Self {
        let proj = crs.definition().map(|definition| {
            Vec::from_iter(definition.split(' ').filter(|word| !word.contains(['/', '\\'])))
                .join(" ")
        });
        let wkt = match &crs.wkt {
            Some(text) if has_path(text) => proj.as_deref().and_then(|it| Crs::from_proj(it)?.wkt),
            wkt => wkt.clone(),
        };
        let (MapUnit::Length(metres_or_degrees) | MapUnit::Angle(metres_or_degrees)) = crs.unit;
        let (is_angle, datum) = (matches!(crs.unit, MapUnit::Angle(_)), crs.datum_name());
        Self { epsg: crs.code, metres_or_degrees, is_angle, wkt, proj, datum }
    }
}

impl TryFrom<StoredCrs> for Crs {
    type Error = &'static str;

    fn try_from(stored: StoredCrs) -> Result<Self, Self::Error> {
        let size = stored.metres_or_degrees;
        if !(size.is_normal() && size > 0.0) {
            return Err("its map unit is out of range");
        }
        let unit = if stored.is_angle { MapUnit::Angle(size) } else { MapUnit::Length(size) };
        let mut crs = Self::with_projection(unit, stored.proj.as_deref(), stored.datum);
        (crs.code, crs.wkt) = (stored.epsg, stored.wkt);
        Ok(crs)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredGeoreference {
    size: [i32; 2],
    /// The map's step along a row and down a column, and its place of the first sample.
    map_from_sample: [f64; 6],
    crs: Crs,
}

impl From<Georeference> for StoredGeoreference {
    fn from(Georeference { size, map_from_sample, crs }: Georeference) -> Self {
        Self { size: size.into(), map_from_sample: map_from_sample.to_cols_array(), crs }
    }
}

impl TryFrom<StoredGeoreference> for Georeference {
    type Error = &'static str;

    fn try_from(stored: StoredGeoreference) -> Result<Self, Self::Error> {
        let map_from_sample = DAffine2::from_cols_array(&stored.map_from_sample);
        if !map_from_sample.is_finite() || !map_from_sample.matrix2.determinant().is_normal() {
            return Err("its georeference is out of range");
        }
        Ok(Self { size: stored.size.into(), map_from_sample, crs: stored.crs })
    }
}
