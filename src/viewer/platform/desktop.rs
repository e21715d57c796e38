//! A window of its own, threads, signals and the disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowAttributes};

use crate::diagnostic::{Error, Result};
use crate::gpu::Gpu;
use crate::options::DEFAULT_SIZE;
use crate::scene::Scene;
use crate::viewer::Handler;
use crate::viewer::app::App;
use crate::viewer::keys::Action;

/// Returns when the user quits.
pub(in crate::viewer) fn run(event_loop: EventLoop<()>, mut handler: Handler) -> Result<()> {
    event_loop
        .run_app(&mut handler)
        .map_err(|cause| Error::new(format!("the window failed: {cause}")))?;
    handler.outcome
}

pub(in crate::viewer) fn window(
    event_loop: &ActiveEventLoop,
    size: Option<UVec2>,
) -> WindowAttributes {
    let is_dense = event_loop.available_monitors().any(|monitor| monitor.scale_factor() >= 1.5);
    let UVec2 { x, y } = size.unwrap_or(DEFAULT_SIZE);
    let size: Size = match size {
        None if is_dense => LogicalSize::new(x, y).into(),
        _ => PhysicalSize::new(x, y).into(),
    };
    Window::default_attributes().with_title("eyewall").with_inner_size(size)
}

pub(in crate::viewer) fn gpu(instance: &wgpu::Instance, surface: &wgpu::Surface) -> Result<Gpu> {
    Ok(Gpu::for_surface(instance, surface)?)
}

/// A flag that Ctrl+C, SIGTERM or SIGHUP sets.
pub(in crate::viewer) fn interruption() -> Arc<AtomicBool> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in crate::output::ending_signals() {
        // A second signal ends a viewer that is stuck.
        let _ = signal_hook::flag::register_conditional_default(signal, is_interrupted.clone());
        let _ = signal_hook::flag::register(signal, is_interrupted.clone());
    }
    is_interrupted
}

pub(in crate::viewer) fn open(path: &Path) -> Result<Scene> {
    Scene::open(path)
}

/// `work` is told whether it can go ahead.
pub(in crate::viewer) fn spawn(
    _needs_models: bool,
    work: impl FnOnce(Result<()>) + Send + 'static,
) {
    std::thread::spawn(|| work(Ok(())));
}

/// Says whether it has carried the action out, in the viewer's place.
pub(in crate::viewer) fn act(_: &mut App, _: &Action) -> bool {
    false
}
