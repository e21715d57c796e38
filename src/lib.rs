//! A real-time water and weather renderer.
//!
//! A [`Scene`] is a file that has been read. A [`World`] is its terrain, loaded and flooded, and a
//! [`Renderer`] draws a [`Shot`] of that.
//!
//! ```no_run
#![doc = include_str!("../examples/still.rs")]
//! ```

mod camera;
mod diagnostic;
mod geo;
mod hashing;
mod inputs;
mod lettering;
mod math;
mod output;

mod scene;

mod import;

mod world;

mod export;

mod quality;
mod sampling;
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
pub use quality::Quality;
pub use renderer::Renderer;
pub use scene::Scene;
pub use shot::Shot;
pub use world::{Lake, World};
