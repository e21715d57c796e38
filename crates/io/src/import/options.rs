//! What a caller can say about a raster, where its file says nothing or is wrong.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each field is the `[terrain]` key of that name.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct RasterOptions {
    pub crop: Option<[f64; 4]>,
    pub crs: Option<String>,
    pub nodata: Option<f64>,
    pub height_scale: Option<f64>,
    pub height_offset: Option<f64>,
    pub cell_size: Option<CellSize>,
    pub height_range: Option<[f64; 2]>,
    pub encoding: Option<Encoding>,
    pub raw_size: Option<[u32; 2]>,
    pub byte_order: Option<ByteOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum CellSize {
    Square(#[schemars(range(min = 1e-3, max = 1e5))] f64),
    PerAxis(#[schemars(inner(range(min = 1e-3, max = 1e5)))] [f64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    TerrainRgb,
    Terrarium,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ByteOrder {
    Little,
    Big,
}
