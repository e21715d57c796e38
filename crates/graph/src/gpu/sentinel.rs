//! Proof that every submission ran to its end. On Metal, work that the watchdog kills still counts
//! as done (wgpu issue 9545), which would leave a broken picture and no error.
//!
//! Each submission ends by moving a sentinel value from one buffer to the other. One that is cut
//! short loses the value for good, and the next readback finds it gone.

use wgpu::BufferUsages as Use;

pub(super) const VALUE: [u8; 4] = *b"done";

pub(super) struct Sentinel {
    /// The first holds the value.
    buffers: [wgpu::Buffer; 2],
}

impl Sentinel {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let buffers = [(); 2].map(|()| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("sentinel"),
                size: VALUE.len() as u64,
                usage: Use::COPY_SRC | Use::COPY_DST,
                mapped_at_creation: false,
            })
        });
        queue.write_buffer(&buffers[0], 0, &VALUE);
        Self { buffers }
    }

    pub(super) fn copy_to(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer, at: u64) {
        encoder.copy_buffer_to_buffer(&self.buffers[0], 0, to, at, VALUE.len() as u64);
    }

    pub(super) fn end_submission(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.copy_to(encoder, &self.buffers[1], 0);
        encoder.clear_buffer(&self.buffers[0], 0, None);
        self.buffers.reverse();
    }
}
