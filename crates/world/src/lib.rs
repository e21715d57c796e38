//! eyewall's scenes, the worlds that are built from them, and their export. Nothing here needs a GPU.

pub mod camera;
pub mod export;
pub mod lettering;
pub mod quality;
pub mod sampling;
pub mod scene;
pub mod shot;
#[cfg(test)]
mod testing;
pub mod world;

use eyewall_io::{builtin, diagnostic, geo, import, inputs, math, output, pack};
