//! eyewall's files: rasters, models, lines and series from bytes, coordinate systems, and safe output.

pub mod builtin;
pub mod diagnostic;
pub mod geo;
pub mod import;
pub mod inputs;
pub mod math;
pub mod output;
pub mod pack;
#[cfg(test)]
mod testing;
