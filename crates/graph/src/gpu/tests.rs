//! A device that fails gives an error, never a panic or a wrong result.

use super::readback::{self, Latest, Source};
use super::{Gpu, locked};
use crate::Result;

fn read(gpu: &Gpu, buffer: &wgpu::Buffer) -> Result<Vec<u8>> {
    readback::request(gpu, Source::Buffer(buffer)).wait(gpu)
}

fn sevens(gpu: &Gpu) -> wgpu::Buffer {
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 8,
        usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    gpu.queue.write_buffer(&buffer, 0, &[7; 8]);
    buffer
}

#[test]
fn a_submission_that_is_cut_short_spoils_every_later_read_back() {
    let gpu = Gpu::headless().unwrap();
    let buffer = sevens(&gpu);
    assert_eq!(read(&gpu, &buffer).unwrap(), [7; 8]);
    locked(&gpu.sentinel).end_submission(&mut gpu.encoder());
    (0..3).for_each(|_| gpu.submit(gpu.encoder(), &[]));
    let error = read(&gpu, &buffer).unwrap_err().to_string();
    assert!(error.contains("stopped its work halfway") && gpu.is_lost(), "{error}");
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::headless().unwrap();
    let buffer = sevens(&gpu);
    gpu.device.destroy();
    assert!(read(&gpu, &buffer).is_err());
    let error = gpu.wait().unwrap_err().to_string();
    assert!(error.contains("the GPU was lost") && gpu.is_lost(), "{error}");
}

#[test]
fn readbacks_arrive_without_a_wait_and_use_one_staging_buffer_again() {
    let gpu = Gpu::headless().unwrap();
    let (buffer, mut latest) = (sevens(&gpu), Latest::<u8, u8>::default());
    for value in 0..5 {
        gpu.queue.write_buffer(&buffer, 0, &[value; 8]);
        latest.push(value, readback::request(&gpu, Source::Buffer(&buffer)));
        while latest.is_pending() {
            gpu.poll().unwrap();
        }
        assert_eq!(latest.arrived(), Some((&value, vec![value; 8])));
    }
    assert_eq!((gpu.waits(), locked(&gpu.belt).len()), (0, 1));
}
