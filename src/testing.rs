//! What the unit tests share.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use proptest::test_runner::{Config, RngSeed};

use crate::gpu::Gpu;
use crate::gpu::shaders::Library;
use crate::graph::Runtime;
use crate::renderer::Renderer;

/// Property tests try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1023), failure_persistence: None, ..Config::default() }
}

/// One renderer for all tests, so that each pipeline is compiled once.
pub(crate) fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For running a few passes on their own and reading them back. lavapipe compiles on one thread a
/// device, so this is not the renderer's device.
pub(crate) fn runtime() -> Runtime {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
    Runtime::new(GPU.clone(), Library::embedded())
}

/// A round hollow 8 m deep with a level floor at 0 m. A dam along x = 0 holds 4 m of water in its
/// western half, and the camera looks at that dam from the east.
pub(crate) const DAMMED_TROUGH: &str = "\
    camera = { position = [60, 45, 0], look_at = [0, 0, 0] }\n\
    [terrain]\ncell_size = 2\nscatter = false\n[terrain.noise]\nsamples = 65\nlandform = [\
    { at = [0, 0], radius = 1000, elevation = 8 }, { at = [0, 0], radius = 28, blend = 12, elevation = 0 }]\n\
    [[lake]]\nat = [-10, 0]\nlevel = 4\ndams = [[[1, -45], [1, 45]]]\n[flow]\nduration = 60\n";
