//! How long each pass takes on the GPU, by timestamp queries.

use crate::gpu::{Gpu, readback};

/// Passes beyond this many in one frame go untimed.
const MOST_PASSES: u32 = 512;

#[derive(Default)]
pub struct Timings {
    /// The queries and the buffer that they resolve to, while timing is on.
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// The last frame's passes.
    names: Vec<&'static str>,
}

impl Timings {
    /// Does nothing on an adapter without timestamps.
    pub fn enable(&mut self, gpu: &Gpu, on: bool) {
        let on = on && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        if on == self.queries.is_some() {
            return;
        }
        self.names.clear();
        self.queries = on.then(|| {
            let (label, count) = (Some("pass timings"), MOST_PASSES * 2);
            let queries = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count,
            });
            let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: u64::from(count * wgpu::QUERY_SIZE),
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            (queries, buffer)
        });
    }

    /// Milliseconds that the last frame spent under each name, in order. Waits for the GPU.
    pub fn read(&self, gpu: &Gpu) -> Vec<(String, f64)> {
        let bytes =
            self.queries.as_ref().and_then(|(_, buffer)| readback::buffer(gpu, buffer).ok());
        let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes.unwrap_or_default());
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let mut times: Vec<(String, f64)> = Vec::new();
        for (&name, [start, end]) in self.names.iter().zip(ticks) {
            let ms = end.saturating_sub(start) as f64 * ms_per_tick;
            match times.iter_mut().find(|(earlier, _)| earlier == name) {
                Some((_, total)) => *total += ms,
                None => times.push((name.to_owned(), ms)),
            }
        }
        times
    }

    pub(super) fn begin_frame(&mut self) {
        self.names.clear();
    }

    /// The query set, and the first of the pass's two queries.
    pub(super) fn begin_pass(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let number = self.names.len() as u32;
        let (queries, _) = self.queries.as_ref().filter(|_| number < MOST_PASSES)?;
        self.names.push(name);
        Some((queries, number * 2))
    }

    pub(super) fn end_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some((queries, buffer)) = &self.queries {
            encoder.resolve_query_set(queries, 0..self.names.len() as u32 * 2, buffer, 0);
        }
    }
}
