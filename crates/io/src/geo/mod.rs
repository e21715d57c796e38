//! Where grids lie on the Earth: coordinate reference systems, and the way from one grid's samples
//! to another's.

mod crs;
mod datum;
mod georeference;
mod stored;
#[cfg(test)]
mod tests;
mod units;
mod warp;
mod wkt;

pub use crs::Crs;
pub use georeference::{Area, Georeference};
pub use units::{FOOT, MapUnit, Vertical, metres_in, metres_in_unit};
pub use warp::{Resampling, Warp};
