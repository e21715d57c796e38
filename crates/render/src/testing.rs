//! What the unit tests share.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use proptest::test_runner::{Config, RngSeed};

use crate::gpu::Gpu;
use crate::graph::Runtime;
use crate::renderer::Renderer;

/// Property tests try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1023), failure_persistence: None, ..Config::default() }
}

/// One renderer for all tests, so that each pipeline is compiled once. No test sees another's frames.
pub(crate) fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
    let mut renderer = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
    renderer.forget_frames();
    renderer
}

/// For running a few passes on their own and reading them back. lavapipe compiles on one thread a
/// device, so this is not the renderer's device.
pub(crate) fn runtime() -> Runtime {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
    Runtime::new(GPU.clone(), crate::shaders::builtin())
}

pub(crate) const DAMMED_TROUGH: &str = include_str!("../../../tests/trough.toml");
