//! How long each pass takes on the GPU, by timestamp queries. The times arrive a few frames late.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use crate::gpu::readback::{Readback, Source};
use crate::gpu::{Fence, Gpu};

/// Passes beyond this many in one graph go untimed.
const MOST_PASSES: u32 = 512;
/// Graphs beyond this many in flight go untimed. Metal allows 32 query sets.
const MOST_GRAPHS: usize = 24;

/// Milliseconds under each pass's name, in order.
pub type PassTimes = Vec<(&'static str, f64)>;

/// The milliseconds that all of one graph's passes took, once that is known.
pub type GraphTime = Arc<OnceLock<f64>>;

/// The start and the end of each pass.
type Ticks = Readback<[u64; 2]>;

#[derive(Default)]
pub struct Timings {
    /// Whether every graph is timed. It has no effect on an adapter without timestamps.
    pub is_on: bool,
    /// Whether passes that could be one are kept apart meanwhile, so that each name has its own time.
    pub is_by_name: bool,
    spare: Vec<(wgpu::QuerySet, wgpu::Buffer)>,
    in_flight: VecDeque<(Timer, Fence, Option<Ticks>)>,
    /// Of the side graphs since the last frame.
    partial: PassTimes,
    last_frame: Option<PassTimes>,
}

/// The queries of one graph, and the buffer that they resolve to.
pub(super) struct Timer {
    queries: (wgpu::QuerySet, wgpu::Buffer),
    names: Vec<&'static str>,
    total: GraphTime,
    ends_frame: bool,
    pub is_by_name: bool,
}

impl Timer {
    /// The query set, and the first of the pass's two queries.
    pub(super) fn begin_pass(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let number = Some(self.names.len() as u32).filter(|&number| number < MOST_PASSES)?;
        self.names.push(name);
        Some((&self.queries.0, number * 2))
    }

    fn resolve(&self, gpu: &Gpu) -> Ticks {
        let ((set, buffer), mut encoder) = (&self.queries, gpu.encoder());
        encoder.resolve_query_set(set, 0..self.names.len() as u32 * 2, buffer, 0);
        let ticks = Readback::new();
        gpu.submit(encoder, &[(Source::Buffer(buffer), ticks.destination.clone())]);
        ticks
    }
}

impl Timings {
    /// Those of the last frame that has come back since the last call, with the work before it.
    pub fn take(&mut self) -> Option<PassTimes> {
        self.last_frame.take()
    }

    pub(super) fn is_pending(&self) -> bool {
        !self.in_flight.is_empty()
    }

    /// `total` is given if the graph is to be timed even when others are not.
    pub(super) fn begin(
        &mut self,
        gpu: &Gpu,
        total: Option<GraphTime>,
        ends_frame: bool,
    ) -> Option<Timer> {
        let is_wanted = self.is_on || total.is_some();
        (is_wanted && gpu.has_timestamps() && self.in_flight.len() < MOST_GRAPHS).then(|| Timer {
            queries: self.spare.pop().unwrap_or_else(|| create_queries(&gpu.device)),
            names: Vec::new(),
            total: total.unwrap_or_default(),
            ends_frame,
            is_by_name: self.is_on && self.is_by_name,
        })
    }

    /// After the graph's last submission.
    pub(super) fn end(&mut self, gpu: &Gpu, timer: Timer) {
        match timer.names.is_empty() {
            true => self.spare.push(timer.queries),
            false => self.in_flight.push_back((timer, gpu.fence(), None)),
        }
    }

    pub(super) fn poll(&mut self, gpu: &Gpu) {
        // Metal resolves queries without waiting for the passes that write them (wgpu issue 9414).
        for (timer, _, ticks) in self.in_flight.iter_mut().filter(|it| it.1.is_passed()) {
            ticks.get_or_insert_with(|| timer.resolve(gpu));
        }
        let ms_per_tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        while let Some(ticks) = self.in_flight.front().and_then(|it| it.2.as_ref()?.get())
            && let Some((timer, ..)) = self.in_flight.pop_front()
        {
            let mut total = 0.0;
            for (&name, [start, end]) in timer.names.iter().zip(ticks) {
                // Metal leaves the timestamps of a pass with no work at 0.
                let ticks = if start == 0 { 0 } else { end.saturating_sub(start) };
                let ms = ticks as f64 * ms_per_tick;
                total += ms;
                match self.partial.iter_mut().find(|(earlier, _)| *earlier == name) {
                    Some((_, sum)) => *sum += ms,
                    None => self.partial.push((name, ms)),
                }
            }
            _ = timer.total.set(total);
            if timer.ends_frame || !self.is_on {
                self.last_frame = Some(std::mem::take(&mut self.partial)).filter(|_| self.is_on);
            }
            self.spare.push(timer.queries);
        }
    }
}

fn create_queries(device: &wgpu::Device) -> (wgpu::QuerySet, wgpu::Buffer) {
    let (label, count) = (Some("pass timings"), MOST_PASSES * 2);
    let ty = wgpu::QueryType::Timestamp;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size: u64::from(count * wgpu::QUERY_SIZE),
        usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    (device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count }), buffer)
}
