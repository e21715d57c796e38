//! The keys of `[terrain]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Paths;
use super::timing::table;
use crate::import::RasterOptions;
pub use crate::import::{ByteOrder, CellSize, Encoding};

table! {
    /// The ground, from an elevation file or from noise.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Terrain {
        /// An elevation file, such as a .tif, .hgt, .asc, .xyz, .png or .r16; or tiles, in a list, a folder or an archive.
        pub heightmap: Option<Paths>,
        /// West, south, east and north, in the file's own coordinates: keeps the samples whose centres lie inside.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        pub crop: Option<[f64; 4]>,
        /// The coordinate system of a file that does not say: "EPSG:2056", a PROJ string or well-known text.
        pub crs: Option<String>,
        /// A stored value that means no data, besides what the file declares.
        pub nodata: Option<f64>,
        /// What becomes of samples with no data: never wet, ground from their neighbours, or ground at an elevation.
        pub voids: Voids,
        /// Metres = stored value * `height_scale` + `height_offset`. Absent: the file's own.
        #[schemars(range(min = -1e6, max = 1e6))]
        pub height_scale: Option<f64>,
        /// Metres at a stored value of 0. Absent: the file's own.
        #[schemars(range(min = -1e6, max = 1e6))]
        pub height_offset: Option<f64>,
        pub noise: Option<Noise>,
        /// Metres between samples, as one number or [dx, dz]; for files that do not say, or to override them.
        pub cell_size: Option<CellSize>,
        /// Metres at zero and at full scale (255, 65535, or 1.0 for floats).
        #[schemars(inner(range(min = -1e5, max = 1e5)))]
        pub height_range: Option<[f64; 2]>,
        /// For heights packed into colour.
        pub encoding: Option<Encoding>,
        /// Columns and rows of a headerless file that is not square.
        #[schemars(inner(range(min = 2, max = 16_385)))]
        pub raw_size: Option<[u32; 2]>,
        /// Of a headerless file. Absent: little.
        pub byte_order: Option<ByteOrder>,
        /// A photo, or a list, a folder or an archive of them: placed by its own georeference if it and the terrain have one, and otherwise stretched over the terrain.
        pub drape: Option<Paths>,
        /// Whether generated land or sea carries on from the data's edge to the horizon. Without it, the terrain is a cut block.
        pub surround: bool,
        /// Whether rocks, grass and trees are scattered on the ground.
        pub scatter: bool => Rebaked,
        /// What the land is clothed in; "clay" is a plain, matt model. Absent: chosen from where it is and how high.
        pub cover: Option<Cover> => Rebaked,
        /// Stretches the picture upward. Every key and figure stays in true metres.
        #[schemars(range(min = 0.1, max = 100))]
        pub exaggeration: f32,
        /// How wooded the land is, from open meadow to unbroken forest.
        #[schemars(range(min = 0, max = 1))]
        pub forest: f32 => Rebaked,
        /// The elevation at which forest ends. Absent: set from the terrain's latitude and heights.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub tree_line: Option<f32> => Rebaked,
        /// The elevation at which snow begins. Absent: set from the terrain's latitude and heights.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub snow_line: Option<f32> => Rebaked,
    }
}

impl Terrain {
    pub fn raster_options(&self) -> RasterOptions {
        RasterOptions {
            crs: self.crs.clone(),
            crop: self.crop,
            nodata: self.nodata,
            height_scale: self.height_scale,
            height_offset: self.height_offset,
            cell_size: self.cell_size,
            height_range: self.height_range,
            encoding: self.encoding,
            raw_size: self.raw_size,
            byte_order: self.byte_order,
        }
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self {
            heightmap: None,
            crop: None,
            crs: None,
            nodata: None,
            voids: Voids::Word(VoidsWord::Dry),
            height_scale: None,
            height_offset: None,
            noise: None,
            cell_size: None,
            height_range: None,
            encoding: None,
            raw_size: None,
            byte_order: None,
            drape: None,
            surround: true,
            scatter: true,
            cover: None,
            exaggeration: 1.0,
            forest: 0.5,
            tree_line: None,
            snow_line: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    Temperate,
    Arid,
    Tropical,
    Polar,
    Clay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Voids {
    Word(VoidsWord),
    Elevation(#[schemars(range(min = -1e5, max = 1e5))] f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum VoidsWord {
    Dry,
    Fill,
}

/// Generated ground: ridged, eroded noise. `cell_size` (absent: 4) and `height_range` (absent: 0 to 400) scale it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Noise {
    /// Each seed gives other land.
    pub seed: u32,
    /// Samples a side.
    #[schemars(range(min = 2, max = 16_385))]
    pub samples: u32,
    /// Metres from one main ridge to the next. Absent: half the terrain's width.
    #[schemars(range(min = 1, max = 1e6))]
    pub wavelength: Option<f32>,
    /// 0 gives rounded hills, 1 sharp ridges.
    #[schemars(range(min = 0, max = 1))]
    pub ridges: f32,
    /// How deeply gullies cut the slopes.
    #[schemars(range(min = 0, max = 1))]
    pub erosion: f32,
    /// Whether the land sinks to its lowest height toward the edges.
    pub island: bool,
    #[schemars(length(max = 256))]
    pub landform: Vec<Landform>,
}

impl Default for Noise {
    fn default() -> Self {
        Self {
            seed: 1,
            samples: 513,
            wavelength: None,
            ridges: 0.7,
            erosion: 0.6,
            island: false,
            landform: Vec::new(),
        }
    }
}

/// Draws generated ground toward an elevation: a basin, a shelf or a hill. Later ones lie over earlier ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Landform {
    /// x and z of its centre.
    #[schemars(inner(range(min = -1e7, max = 1e7)))]
    pub at: [f64; 2],
    /// How far from the centre it has its full effect.
    #[schemars(range(min = 0, max = 1e6))]
    pub radius: f32,
    /// Metres beyond the radius over which it fades. Absent: the radius.
    #[schemars(range(min = 0, max = 1e6))]
    pub blend: Option<f32>,
    /// The elevation that the ground is drawn to.
    #[schemars(range(min = -1e5, max = 1e5))]
    pub elevation: f32,
}
