//! Readers for the files that a scene names: heightmaps, photos, lines, models and images.

mod context;
mod geojson;
mod heightmap;
mod images;
mod lut;
mod map;
mod model;
mod options;
mod overlay;
pub mod packed;
mod photo;
mod raster;
mod results;
mod series;
mod source;
#[cfg(test)]
mod tests;
mod tiff_size;

pub use context::Record;
pub use geojson::lines;
pub use heightmap::{Heightmap, Lattice, heightmap};
pub use images::{is_in_color, panorama};
pub use lut::{Lut, lut, shader};
pub use map::{Feature, Map, Properties, is_map, map, rings};
pub use model::{Model, ModelPart, ModelVertex, Transparency, Wrap, model};
pub use options::{ByteOrder, CellSize, Encoding, RasterOptions};
pub use overlay::overlay;
pub use photo::{drape, picture};
pub use results::{Frame, Mesh, Results, ResultsHeader, ResultsOptions, VolumeCurves};
pub use series::{
    DateOrder, Quantity, SeriesFile, TimeSeries, Timestamp, interpolate, out_of_order,
};
pub use source::{Location, builtin_models};
