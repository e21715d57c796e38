//! From a survey or from noise to the ground as it is drawn.

mod erosion;
pub(super) mod generate;
mod ground;
pub(super) mod layout;
pub(super) mod relief;
pub(super) mod repair;
pub(super) mod surround;

pub use ground::Ground;
pub use layout::GroundLayout;
