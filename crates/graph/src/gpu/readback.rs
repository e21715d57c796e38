//! Copies results back to the CPU, through a belt of staging buffers that are used again.
//! Asking for a result never blocks: it arrives once the GPU has reached it, and the device is polled.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, OnceLock};

use bytemuck::Pod;

use super::sentinel::{self, Sentinel};
use super::{Gpu, locked};
use crate::{Error, Result};

/// Larger staging buffers are for single pictures, and are not kept.
const LARGEST_KEPT_BYTES: u64 = 4 << 20;
const MOST_KEPT: usize = 32;

/// Staging buffers that are unmapped and idle.
pub(super) type Belt = Arc<Mutex<Vec<wgpu::Buffer>>>;

/// Where the bytes arrive: none if the copy failed.
pub(crate) type Destination = Arc<OnceLock<Option<Vec<u8>>>>;

/// Elements on their way back from the GPU.
pub struct Readback<T> {
    pub(crate) destination: Destination,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Readback<T> {
    pub(crate) fn new() -> Self {
        Self { destination: Destination::default(), element: PhantomData }
    }

    pub fn has_arrived(&self) -> bool {
        matches!(self.destination.get(), Some(Some(_)))
    }

    /// Whether they never will, because their graph failed or was dropped.
    pub(crate) fn is_abandoned(&self) -> bool {
        Arc::strong_count(&self.destination) == 1 && !self.has_arrived()
    }

    /// None until they have arrived.
    pub fn get(&self) -> Option<Vec<T>> {
        Some(bytemuck::pod_collect_to_vec(self.destination.get()?.as_ref()?))
    }

    /// Blocks until they have. The copy must have been submitted.
    pub(crate) fn wait(&self, gpu: &Gpu) -> Result<Vec<T>> {
        gpu.wait()?;
        if !self.is_abandoned() {
            // Another thread's poll may still be delivering them.
            self.destination.wait();
        }
        gpu.check()?;
        self.get().ok_or_else(|| Error::from("could not read a result back from the GPU"))
    }
}

/// A readback that is asked for again and again, each time with a key that says what it is of.
pub struct Latest<K, T>(VecDeque<(K, Readback<T>)>);

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<K, T: Pod> Latest<K, T> {
    pub fn push(&mut self, key: K, readback: Readback<T>) {
        let outdated = self.0.iter().rposition(|(_, it)| it.has_arrived()).unwrap_or(0);
        self.0.drain(..outdated);
        self.0.push_back((key, readback));
    }

    /// The last that was asked for.
    pub fn newest(&self) -> Option<(&K, &Readback<T>)> {
        self.0.back().map(|(key, readback)| (key, readback))
    }

    /// The last that has arrived.
    pub fn arrived(&self) -> Option<(&K, Vec<T>)> {
        self.0.iter().rev().find_map(|(key, readback)| Some((key, readback.get()?)))
    }

    /// Whether a newer one than that is on its way.
    pub fn is_pending(&self) -> bool {
        self.newest().is_some_and(|(_, it)| !it.has_arrived() && !it.is_abandoned())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Buffer(&'a wgpu::Buffer),
    /// Its largest mip, tightly packed, layer after layer.
    Texture(&'a wgpu::Texture),
}

/// Blocks until the GPU has finished the texture.
pub fn texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    request(gpu, Source::Texture(texture)).wait(gpu)
}

/// In a submission of its own.
pub(crate) fn request<T: Pod>(gpu: &Gpu, source: Source) -> Readback<T> {
    let (readback, encoder) = (Readback::new(), gpu.encoder());
    gpu.submit(encoder, &[(source, readback.destination.clone())]);
    readback
}

pub(super) fn record(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    sentinel: &Sentinel,
    source: Source,
    destination: Destination,
) {
    let (rows, row_bytes, stride) = match source {
        Source::Buffer(buffer) => (1, buffer.size(), buffer.size()),
        Source::Texture(texture) => {
            let bytes = texture.width() * texture.format().block_copy_size(None).unwrap_or(4);
            let stride = bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            (texture.height() * texture.depth_or_array_layers(), bytes.into(), stride.into())
        }
    };
    let size = u64::from(rows) * stride;
    let staging = staging_buffer(gpu, size + sentinel::VALUE.len() as u64);
    match source {
        Source::Buffer(buffer) => encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size),
        Source::Texture(texture) => {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(stride as u32),
                rows_per_image: Some(texture.height()),
            };
            let to = wgpu::TexelCopyBufferInfo { buffer: &staging, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        }
    }
    sentinel.copy_to(encoder, &staging, size);

    let (belt, loss, mapped) = (Arc::downgrade(&gpu.belt), gpu.loss.clone(), staging.clone());
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |outcome| {
        let bytes = outcome.ok().and_then(|()| mapped.get_mapped_range(..).ok()).and_then(|all| {
            let (padded, rest) = all.split_at(size as usize);
            if !rest.starts_with(&sentinel::VALUE) {
                let cause =
                    "the system stopped its work halfway; try a smaller picture or a lower quality";
                _ = loss.set(cause.to_owned());
                return None;
            }
            let rows = padded.chunks(stride as usize).map(|row| &row[..row_bytes as usize]);
            Some(Vec::from_iter(rows).concat())
        });
        let is_kept = bytes.is_some() && mapped.size() <= LARGEST_KEPT_BYTES;
        if let Some(belt) = belt.upgrade().filter(|_| is_kept) {
            mapped.unmap();
            let mut belt = locked(&belt);
            belt.insert(0, mapped);
            belt.truncate(MOST_KEPT);
        } else if cfg!(target_arch = "wasm32") {
            // A browser would free it only when it next collects garbage.
            mapped.destroy();
        }
        _ = destination.set(bytes);
    });
}

fn staging_buffer(gpu: &Gpu, bytes: u64) -> wgpu::Buffer {
    let size = if bytes <= LARGEST_KEPT_BYTES { bytes.next_power_of_two() } else { bytes };
    let mut belt = locked(&gpu.belt);
    match belt.iter().position(|buffer| buffer.size() == size) {
        Some(found) => belt.remove(found),
        None => gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        }),
    }
}
