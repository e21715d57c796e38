//! The sea, lakes, floods and rivers.

pub(crate) mod floodwater;
mod rivers;
pub(crate) mod spray;
pub(crate) mod surface;
