//! A real-time water and weather renderer.

mod camera;
mod diagnostic;
mod output;

mod scene;

mod import;

mod world;

mod export;

mod shot;

mod gpu;
mod graph;
mod passes;
mod renderer;
#[cfg(test)]
mod testing;

mod offline;
mod options;
mod viewer;

mod cli;

pub use cli::run_command_line;
pub use diagnostic::Error;
pub use renderer::Renderer;
pub use scene::Scene;
pub use shot::{Quality, Shot};
pub use world::{Lake, World};
