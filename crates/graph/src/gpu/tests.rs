//! A device that fails gives an error, never a panic or a wrong result.

use super::{Gpu, readback};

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
    let (buffer, encoder) =
        (sevens(&gpu), || gpu.device.create_command_encoder(&Default::default()));
    assert_eq!(readback::buffer(&gpu, &buffer).unwrap(), [7; 8]);
    gpu.relay().hand_on(&mut encoder());
    (0..3).for_each(|_| gpu.submit(encoder()));
    let error = readback::buffer(&gpu, &buffer).unwrap_err().to_string();
    assert!(error.contains("stopped its work halfway") && gpu.is_lost(), "{error}");
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::headless().unwrap();
    let buffer = sevens(&gpu);
    gpu.device.destroy();
    assert!(readback::buffer(&gpu, &buffer).is_err());
    let error = gpu.wait().unwrap_err().to_string();
    assert!(error.contains("the GPU was lost") && gpu.is_lost(), "{error}");
}
