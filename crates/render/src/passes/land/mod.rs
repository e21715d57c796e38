//! Solid things, which are drawn into the G-buffer.

pub(crate) mod block;
pub(crate) mod dams;
pub(crate) mod gbuffer;
pub(crate) mod grid;
pub(crate) mod props;
pub(crate) mod scatter;
pub(crate) mod terrain;
pub(crate) mod town;
