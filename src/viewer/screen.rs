//! The window, its surface, and egui, which draws over each finished frame.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::platform;
use crate::diagnostic::{Error, Result};
use crate::gpu::{Fence, Gpu};
use crate::options::DEFAULT_SIZE;
use crate::renderer::LARGEST_PICTURE;

/// The CPU works on one while the GPU draws the other.
pub(super) const FRAMES_IN_FLIGHT: usize = 2;

pub(super) struct Screen {
    /// Absent only while it is being replaced, since a window takes one at a time.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    instance: wgpu::Instance,
    pub gpu: Gpu,
    /// What the scene is drawn into.
    picture: Option<wgpu::Texture>,
    /// After each of the last frames.
    fences: VecDeque<Fence>,
    pub refresh_seconds: f64,
    painter: egui_wgpu::Renderer,
    egui: egui_winit::State,
    /// Textures that the last overlay was the last to use.
    spent_textures: Vec<egui::TextureId>,
    window: Arc<Window>,
    title: String,
    is_occluded: bool,
}

/// What egui has made of a frame.
pub(super) struct Overlay {
    primitives: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    /// When it wants to be drawn again.
    pub lifetime: Duration,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot open a window: {cause}; `eyewall render` needs none"))
}

fn refresh_seconds(window: &Window) -> f64 {
    let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
    1e3 / f64::from(millihertz.filter(|&it| it > 0).unwrap_or(60_000))
}

impl Screen {
    pub(super) fn open(event_loop: &ActiveEventLoop, size: Option<UVec2>) -> Result<Self> {
        let UVec2 { x, y } = size.unwrap_or(DEFAULT_SIZE);
        let attributes = platform::window(event_loop, size);
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);

        let instance = Gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        let surface = match instance.create_surface(window.clone()) {
            Ok(surface) => surface,
            // Most often there is no driver, and that error says what to install.
            Err(cause) if platform::IN_BROWSER => return Err(failure(cause)),
            Err(cause) => return Err(Gpu::headless().map_or_else(Into::into, |_| failure(cause))),
        };
        let gpu = platform::gpu(&instance, &surface)?;
        let config = surface.get_default_config(&gpu.adapter, x, y);
        let mut config = config.ok_or_else(|| failure("the adapter cannot draw to it"))?;
        // egui blends in gamma space, and the renderer encodes for either kind of format.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.usage |= wgpu::TextureUsages::COPY_DST;

        let scale = Some(window.scale_factor() as f32);
        Ok(Self {
            painter: egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default()),
            egui: egui_winit::State::new(
                super::ui::context(),
                egui::ViewportId::ROOT,
                &window,
                scale,
                None,
                None,
            ),
            surface: Some(surface),
            config,
            is_configured: false,
            instance,
            gpu,
            picture: None,
            fences: VecDeque::new(),
            refresh_seconds: refresh_seconds(&window),
            spent_textures: Vec::new(),
            window,
            title: String::new(),
            is_occluded: false,
        })
    }

    /// A second device that could draw to this window.
    pub(super) fn another_gpu(&self) -> Result<Gpu> {
        platform::gpu(&self.instance, self.surface()?)
    }

    /// Draws with another device from now on.
    pub(super) fn move_to(&mut self, gpu: Gpu) -> Result<()> {
        self.replace_surface()?;
        self.painter = egui_wgpu::Renderer::new(&gpu.device, self.format(), Default::default());
        // The letters are egui's only texture.
        let letters = self.egui.egui_ctx().fonts(|fonts| fonts.image());
        let letters = egui::epaint::ImageDelta::full(letters, egui::TextureOptions::LINEAR);
        self.painter.update_texture(&gpu.device, &gpu.queue, Default::default(), &letters);
        (self.gpu, self.picture, self.fences) = (gpu, None, VecDeque::new());
        Ok(())
    }

    fn surface(&self) -> Result<&wgpu::Surface<'static>> {
        self.surface.as_ref().ok_or_else(|| failure("its surface is lost"))
    }

    fn replace_surface(&mut self) -> Result<()> {
        (self.surface, self.is_configured) = (None, false);
        self.surface = Some(self.instance.create_surface(self.window.clone()).map_err(failure)?);
        Ok(())
    }

    pub(super) fn size(&self) -> UVec2 {
        let PhysicalSize { width, height } = self.window.inner_size();
        UVec2::new(width, height).min(UVec2::splat(LARGEST_PICTURE))
    }

    pub(super) fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.is_occluded
            || self.size().min_element() == 0
            || self.window.is_minimized() == Some(true)
    }

    pub(super) fn request_frame(&self) {
        self.window.request_redraw();
    }

    pub(super) fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub(super) fn toggle_full_screen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    pub(super) fn on_event(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.refresh_seconds = refresh_seconds(&self.window);
            }
            _ => {}
        }
        // egui's own verdict on the event is a frame old; `is_ui_at` and `is_typing` replace it.
        let _ = self.egui.on_window_event(&self.window, event);
    }

    pub(super) fn is_ui_at(&self, pixel: Vec2) -> bool {
        let context = self.egui.egui_ctx();
        let point = (pixel / context.pixels_per_point()).to_array().into();
        context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub(super) fn is_typing(&self) -> bool {
        self.egui.egui_ctx().text_edit_focused()
    }

    pub(super) fn run_ui(&mut self, mut contents: impl FnMut(&egui::Context)) -> Overlay {
        let context = self.egui.egui_ctx().clone();
        let input = self.egui.take_egui_input(&self.window);
        let mut output = context.run_ui(input, |ui| contents(ui.ctx()));
        self.egui.handle_platform_output(&self.window, output.platform_output);
        self.spent_textures.drain(..).for_each(|id| self.painter.free_texture(&id));
        self.spent_textures.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        Overlay {
            primitives: context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            lifetime: delays.min().unwrap_or(Duration::MAX),
        }
    }

    /// Whether the GPU has yet to finish as many frames as may be in flight.
    pub(super) fn is_behind(&self) -> bool {
        self.fences.iter().filter(|fence| !fence.is_passed()).count() >= FRAMES_IN_FLIGHT
    }

    /// Whether it has finished them all.
    #[cfg(target_arch = "wasm32")]
    pub(super) fn is_idle(&self) -> bool {
        self.fences.iter().all(Fence::is_passed)
    }

    /// The texture to draw the scene in, which keeps it until the window's size changes.
    pub(super) fn picture(&mut self) -> Option<wgpu::Texture> {
        let size = Some(self.size()).filter(|size| size.min_element() > 0)?;
        self.picture.take_if(|it| UVec2::new(it.width(), it.height()) != size);
        Some(self.picture.get_or_insert_with(|| self.gpu.target(size, self.config.format)).clone())
    }

    /// None if this frame has to be skipped.
    fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        if !self.is_configured || size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            self.surface()?.configure(&self.gpu.device, &self.config);
        }
        let acquired = self.surface()?.get_current_texture();
        self.is_configured =
            matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => return Ok(Some(frame)),
            Acquired::Lost => self.replace_surface()?,
            // The window may be changing size under us, so the next frame tries afresh.
            Acquired::Validation => self.gpu.check().unwrap_or_else(|error| log::warn!("{error}")),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated => {}
        }
        Ok(None)
    }

    /// Shows the overlay, on the picture or on black. Says whether the window took it.
    pub(super) fn present(&mut self, overlay: &Overlay, has_picture: bool) -> Result<bool> {
        let Some(picture) = self.picture.clone() else { return Ok(false) };
        let frame = self.acquire(UVec2::new(picture.width(), picture.height()))?;
        frame
            .iter()
            .for_each(|it| self.compose(has_picture.then_some(&picture), overlay, &it.texture));
        self.fences.retain(|fence| !fence.is_passed());
        self.fences.push_back(self.gpu.fence());
        let Some(frame) = frame else { return Ok(false) };
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Ok(true)
    }

    fn compose(
        &mut self,
        picture: Option<&wgpu::Texture>,
        overlay: &Overlay,
        frame: &wgpu::Texture,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: overlay.pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads =
            self.painter.update_buffers(device, queue, &mut encoder, &overlay.primitives, &screen);
        let mut load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        if let Some(picture) = picture {
            encoder.copy_texture_to_texture(
                picture.as_image_copy(),
                frame.as_image_copy(),
                picture.size(),
            );
            load = wgpu::LoadOp::Load;
        }
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("egui"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &overlay.primitives, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
