//! What WebGPU in a browser needs. Effects and shaders see none of this.

mod wgsl;
mod worker;

pub use wgsl::wgsl;
pub(super) use worker::Worker;
