//! eyewall's passes, its flood solver and its frame. Start reading at `renderer/frame.rs`.

mod passes;
pub mod renderer;
pub mod shaders;
pub mod solver;
#[cfg(test)]
mod testing;

use eyewall_graph::{gpu, graph};
use eyewall_io::{builtin, diagnostic, import, math};
use eyewall_world::{camera, export, lettering, quality, sampling, scene, shot, world};

pub use passes::water::surface::beaufort_height;
