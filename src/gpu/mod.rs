//! The device, and what it takes to run a shader on it.

pub(crate) mod layout;
pub(crate) mod pipelines;
pub(crate) mod readback;
pub(crate) mod shaders;
pub(crate) mod uniform;

use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Error, Result};

const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's Vulkan driver; with no \
    GPU, install Mesa's software one (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error since the last check. wgpu would otherwise panic with it.
    failure: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    pub(crate) fn instance(
        display: Option<winit::event_loop::OwnedDisplayHandle>,
    ) -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        if let Some(display) = display {
            descriptor = descriptor.with_display_handle(Box::new(display));
        }
        wgpu::Instance::new(descriptor.with_env())
    }

    pub(crate) fn headless() -> Result<Self> {
        Self::open(&Self::instance(None), None)
    }

    pub(crate) fn for_surface(instance: &wgpu::Instance, surface: &wgpu::Surface) -> Result<Self> {
        Self::open(instance, Some(surface))
    }

    fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let adapter =
            pollster::block_on(
                instance.request_adapter(&wgpu::RequestAdapterOptions {
                    power_preference: wgpu::PowerPreference::from_env()
                        .unwrap_or(wgpu::PowerPreference::HighPerformance),
                    compatible_surface: surface,
                    ..Default::default()
                }),
            )
            .map_err(|_| Error::new(NO_ADAPTER))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("eyewall"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            // The default limits, but for sizes: a large terrain or picture may use what there is.
            required_limits: wgpu::Limits {
                max_buffer_size: adapter.limits().max_buffer_size,
                ..wgpu::Limits::default().using_resolution(adapter.limits())
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|cause| {
            Error::new(format!("{} cannot run eyewall: {cause}", adapter.get_info().name))
        })?;

        let failure = Arc::new(Mutex::new(None));
        let slot = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            slot.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        Ok(Self { adapter, device, queue, failure })
    }

    pub(crate) fn name(&self) -> String {
        self.adapter.get_info().name
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Reports what went wrong on the device since the last call.
    pub(crate) fn check(&self) -> Result<()> {
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure
            .map_or(Ok(()), |cause| Err(Error::new(format!("the GPU refused the frame: {cause}"))))
    }

    /// Blocks until all submitted work is done.
    pub(crate) fn wait(&self) -> Result<()> {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|cause| Error::new(format!("the GPU stopped answering: {cause}")))?;
        self.check()
    }
}
