//! The device, and what it takes to run a shader on it.

#[cfg(target_arch = "wasm32")]
pub mod browser;
mod compiler;
mod lavapipe;
mod layout;
pub mod pipelines;
pub mod program;
pub mod readback;
mod sentinel;
pub mod shaders;
#[cfg(test)]
mod tests;
pub mod uniform;
#[cfg(not(target_arch = "wasm32"))]
mod worker;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use readback::{Belt, Destination, Source};
use sentinel::Sentinel;

use crate::{Error, Result};

#[cfg(target_arch = "wasm32")]
const NO_ADAPTER: &str = "this browser has WebGPU, but lets it use no graphics adapter";
#[cfg(not(target_arch = "wasm32"))]
const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's Vulkan driver; with no \
    GPU, install Mesa's software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error since the last check. wgpu would otherwise panic with it.
    failure: Arc<Mutex<Option<String>>>,
    /// Why the device can no longer be used.
    loss: Arc<OnceLock<String>>,
    sentinel: Arc<Mutex<Sentinel>>,
    belt: Belt,
    waits: Arc<AtomicU64>,
    is_lavapipe: bool,
    filters_anisotropically: bool,
}

/// A point in the queue.
pub struct Fence(Arc<AtomicBool>);

impl Fence {
    /// Whether the GPU had finished all before it, when the device was last polled.
    pub fn is_passed(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Gpu {
    pub fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        if let Some(display) = display {
            descriptor = descriptor.with_display_handle(display);
        }
        wgpu::Instance::new(descriptor.with_env())
    }

    pub fn headless() -> Result<Self> {
        pollster::block_on(Self::request(&Self::instance(None), None))
    }

    pub fn for_surface(instance: &wgpu::Instance, surface: &wgpu::Surface) -> Result<Self> {
        pollster::block_on(Self::request(instance, Some(surface)))
    }

    pub async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter =
            instance.request_adapter(&options).await.map_err(|_| Error::from(NO_ADAPTER))?;
        let offered = adapter.limits();
        let mut wanted = wgpu::Features::TIMESTAMP_QUERY;
        wanted.set(wgpu::Features::SUBGROUP, adapter.get_info().driver == "llvmpipe");
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("eyewall"),
            required_features: adapter.features() & wanted,
            // WebGPU's default limits, but for sizes, which take what there is.
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
                ..wgpu::Limits::default().using_resolution(offered.clone())
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            Error::from(format!("{} cannot run eyewall: {cause}", adapter.get_info().name))
        })?;

        let failure = Arc::new(Mutex::new(None));
        let slot = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            locked(&slot).get_or_insert(error.to_string());
        }));
        let loss = Arc::new(OnceLock::new());
        let slot = loss.clone();
        device.set_device_lost_callback(move |reason, cause| {
            _ = slot.set(if cause.is_empty() { format!("{reason:?}") } else { cause });
        });
        let sentinel = Arc::new(Mutex::new(Sentinel::new(&device, &queue)));
        let (belt, waits) = Default::default();
        let is_lavapipe = adapter.get_info().driver == "llvmpipe";
        let filters_anisotropically =
            !is_lavapipe || lavapipe::has_quick_anisotropy(&adapter.get_info().driver_info);
        Ok(Self {
            adapter,
            device,
            queue,
            failure,
            loss,
            sentinel,
            belt,
            waits,
            is_lavapipe,
            filters_anisotropically,
        })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// With its version and its graphics API.
    pub fn driver(&self) -> String {
        let wgpu::AdapterInfo { driver, driver_info, backend, .. } = self.adapter.get_info();
        format!("{driver} {driver_info} ({backend})").trim().to_owned()
    }

    /// A texture to draw in, as a window's is.
    pub fn target(&self, size: glam::UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The least size of a subgroup on Mesa's software driver, and 0 where shaders may not use them.
    pub fn software_lanes(&self) -> u32 {
        let has_subgroups = self.device.features().contains(wgpu::Features::SUBGROUP);
        if has_subgroups { self.adapter.get_info().subgroup_min_size } else { 0 }
    }

    /// Stays true once it is: only a new device can draw after that.
    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// How far into its range of a buffer a uniform's fields must begin.
    pub fn uniform_lead(&self) -> usize {
        if self.is_lavapipe { lavapipe::LEAD_BYTES as usize } else { 0 }
    }

    /// Whether anisotropic samplers can be afforded.
    pub fn filters_anisotropically(&self) -> bool {
        self.filters_anisotropically
    }

    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// The readbacks see what the encoder's commands leave.
    pub(crate) fn submit(
        &self,
        mut encoder: wgpu::CommandEncoder,
        reads: &[(Source, Destination)],
    ) {
        let mut sentinel = locked(&self.sentinel);
        for (source, destination) in reads {
            readback::record(self, &mut encoder, &sentinel, *source, destination.clone());
        }
        sentinel.end_submission(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// After all that has been submitted.
    pub fn fence(&self) -> Fence {
        let is_passed = Arc::new(AtomicBool::new(false));
        let fence = Fence(is_passed.clone());
        self.queue.on_submitted_work_done(move || is_passed.store(true, Ordering::Release));
        fence
    }

    /// Reports what went wrong on the device since the last call.
    pub fn check(&self) -> Result<()> {
        let failure = locked(&self.failure).take();
        match (self.is_lost(), failure) {
            (true, _) => Err(self.lose("")),
            (_, Some(cause)) => Err(Error::from(format!("the GPU refused the frame: {cause}"))),
            (_, None) => Ok(()),
        }
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        if cfg!(target_arch = "wasm32") {
            return Err(Error::from("a browser cannot wait for the GPU"));
        }
        self.waits.fetch_add(1, Ordering::Relaxed);
        self.poll_as(wgpu::PollType::wait_indefinitely())
    }

    /// How often `wait` has been called.
    pub(crate) fn waits(&self) -> u64 {
        self.waits.load(Ordering::Relaxed)
    }

    /// Delivers the readbacks and passes the fences that the GPU has reached, without blocking.
    pub(crate) fn poll(&self) -> Result<()> {
        self.poll_as(wgpu::PollType::Poll)
    }

    fn poll_as(&self, kind: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics if the device is lost meanwhile.
        catch_unwind(AssertUnwindSafe(|| self.device.poll(kind)))
            .map_err(|_| self.lose("it failed while drawing"))?
            .map_err(|cause| Error::from(format!("the GPU stopped answering: {cause}")))?;
        self.check()
    }

    /// Gives the device up. The first cause stands.
    fn lose(&self, cause: &str) -> Error {
        Error::from(format!("the GPU was lost: {}", self.loss.get_or_init(|| cause.to_owned())))
    }
}
