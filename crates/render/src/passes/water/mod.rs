//! The sea, lakes, floods and rivers.

pub(crate) mod floodwater;
pub(crate) mod puffs;
pub(crate) mod rivers;
pub(crate) mod surface;
