//! All that differs between a window on the desktop and a canvas in a page. Both modules offer the
//! same functions.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use desktop::*;
#[cfg(target_arch = "wasm32")]
pub(super) use web::*;

/// There are then no threads and no disk, and nothing can wait for the GPU.
pub(super) const IN_BROWSER: bool = cfg!(target_arch = "wasm32");
