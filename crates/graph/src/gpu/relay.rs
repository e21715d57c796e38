//! Proof that every submission ran to its end. On Metal, work that the watchdog kills still counts
//! as done (wgpu issue 9545), which would leave a broken picture and no error.
//!
//! Each submission ends by handing a baton from one buffer to the other, and clearing the first.
//! One that is cut short drops the baton for good, and the next read-back finds it gone.

use wgpu::BufferUsages as Use;

pub(super) const BATON: [u8; 4] = *b"done";

pub(super) struct Relay {
    /// The first holds the baton.
    hands: [wgpu::Buffer; 2],
}

impl Relay {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let hands = [(); 2].map(|()| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("baton"),
                size: BATON.len() as u64,
                usage: Use::COPY_SRC | Use::COPY_DST,
                mapped_at_creation: false,
            })
        });
        queue.write_buffer(&hands[0], 0, &BATON);
        Self { hands }
    }

    /// Copies whatever is left of the baton to the end of `buffer`.
    pub(super) fn show(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let size = BATON.len() as u64;
        encoder.copy_buffer_to_buffer(&self.hands[0], 0, buffer, buffer.size() - size, size);
    }

    pub(super) fn hand_on(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.show(encoder, &self.hands[1]);
        encoder.clear_buffer(&self.hands[0], 0, None);
        self.hands.reverse();
    }
}
