//! Lakes, the ocean and rivers: where they lie on the ground, and their meshes.

pub(super) mod basin;
pub(super) mod bay;
pub(super) mod bed;
mod dam;
pub(super) mod dig;
pub(super) mod fill;
mod lake;
pub(super) mod mesh;
mod ocean;
mod outline;
mod rising;
pub(super) mod river;
mod seed;
pub(super) mod shores;
pub(super) mod site;
mod spill;
pub(super) mod trial;

pub use dam::DamWall;
pub use lake::Lake;
pub use mesh::WaterMesh;
pub use rising::Sills;
pub use shores::Shores;
