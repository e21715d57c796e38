//! Copies results back to the CPU, waiting for the GPU to finish them.

use super::Gpu;
use super::relay::BATON;
use crate::{Error, Result};

/// The texels of a texture's largest mip, tightly packed, layer after layer.
pub fn texture(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let size = texture.size();
    let row_bytes = size.width * texture.format().block_copy_size(None).unwrap_or(4);
    let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows = u64::from(size.height * size.depth_or_array_layers);
    let padded = fetch(gpu, u64::from(padded_row_bytes) * rows, |encoder, buffer| {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row_bytes),
            rows_per_image: Some(size.height),
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
    })?;
    let rows: Vec<_> =
        padded.chunks(padded_row_bytes as usize).map(|row| &row[..row_bytes as usize]).collect();
    Ok(rows.concat())
}

pub fn buffer(gpu: &Gpu, source: &wgpu::Buffer) -> Result<Vec<u8>> {
    fetch(gpu, source.size(), |encoder, staging| {
        encoder.copy_buffer_to_buffer(source, 0, staging, 0, source.size());
    })
}

fn fetch(
    gpu: &Gpu,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Result<Vec<u8>> {
    let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size: size + BATON.len() as u64,
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    copy(&mut encoder, &staging);
    let mut relay = gpu.relay();
    relay.show(&mut encoder, &staging);
    relay.hand_on(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
    drop(relay);
    staging.map_async(wgpu::MapMode::Read, .., |_| ());
    gpu.wait()?;
    let bytes = staging.get_mapped_range(..).map_err(|cause| {
        Error::from(format!("could not read a result back from the GPU: {cause}"))
    })?;
    let whole = bytes.strip_suffix(&BATON).ok_or_else(|| {
        gpu.lose("the system stopped its work halfway; try a smaller picture or a lower quality")
    })?;
    Ok(whole.to_vec())
}
