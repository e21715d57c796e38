//! A real-time water and weather renderer.
//!
//! A [`Scene`] is a file that has been read. A [`World`] is its terrain, loaded and flooded, and a
//! [`Renderer`] draws a [`Shot`] of that.
//!
//! ```no_run
#![doc = include_str!("../examples/still.rs")]
//! ```

mod api;
#[cfg(feature = "cli")]
mod cli;
mod embedded;
#[cfg(feature = "cli")]
mod offline;
#[cfg(feature = "cli")]
mod options;
#[cfg(feature = "window")]
mod viewer;

#[cfg(feature = "cli")]
use {
    eyewall_graph::{gpu, graph},
    eyewall_io::{diagnostic, import, inputs, output, pack},
    eyewall_render::{renderer, shaders, solver},
    eyewall_world::{export, quality, scene, shot, world},
};
#[cfg(feature = "window")]
use {eyewall_io::math, eyewall_world::camera};

pub use api::{Lake, Renderer, Scene, Shot, World};
#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use eyewall_io::diagnostic::Error;
pub use eyewall_world::quality::Quality;
