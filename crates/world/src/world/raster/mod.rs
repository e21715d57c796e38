//! Grids of samples, and the algorithms on them that know nothing of ground or water.

pub(super) mod bintree;
pub(super) mod contour;
pub(super) mod distance;
pub(super) mod field;
pub(super) mod grid;
pub(super) mod mask;
pub(super) mod simplify;
