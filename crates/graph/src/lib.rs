//! A frame graph on wgpu, with its device, shader library and readbacks. It knows nothing of weather.

pub mod gpu;
pub mod graph;
mod hashing;
#[cfg(test)]
mod testing;

/// A message that is ready to print.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T, E = Error> = std::result::Result<T, E>;
