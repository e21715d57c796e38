//! The compressions that work on a whole strip or tile. Each checks the chunk's size before it
//! decodes, and gives `stride` values to a sample.

use std::io::{self, Cursor, Read};

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

/// The last strip may have fewer rows than the others.
fn check(found: [usize; 2], [columns, rows]: [usize; 2], has_its_bands: bool) -> io::Result<()> {
    if found[0] == columns && found[1] <= rows && has_its_bands {
        return Ok(());
    }
    Err(io::Error::other("a strip or tile is not of the size or the bands that the header gives"))
}

/// Little-endian 32-bit floats, whatever the blob stores; NaN where it is masked.
pub(super) fn lerc(chunk: impl Read, size: [usize; 2], stride: usize) -> io::Result<Vec<u8>> {
    let mut blob = Vec::new();
    // No blob is larger than its samples as doubles, with a mask and a header.
    chunk.take((size[0] * size[1] * (stride * 8 + 2) + 4096) as u64).read_to_end(&mut blob)?;
    let info = lerc_reader::inspect_first(&blob).map_err(io::Error::other)?;
    let depth = info.depth as usize;
    // libtiff keeps an alpha band that is all or nothing as the mask.
    let has_its_bands = depth > 0 && (depth == stride || depth + 1 == stride);
    check([info.width as usize, info.height as usize], size, has_its_bands)?;
    let decoded = lerc_reader::decode_first_to_f64(&blob).map_err(io::Error::other)?;
    let mut bytes = Vec::with_capacity(decoded.pixels.len() / depth * stride * 4);
    for (index, pixel) in decoded.pixels.chunks(depth).enumerate() {
        let is_valid = decoded.mask.as_ref().is_none_or(|mask| mask.get(index) != Some(&0))
            && info.valid_pixel_count > 0;
        for band in 0..stride {
            let value = pixel.get(band).map_or(255.0, |&value| value as f32);
            bytes.extend_from_slice(&if is_valid { value } else { f32::NAN }.to_le_bytes());
        }
    }
    Ok(bytes)
}

/// The components as they are stored: the TIFF says what colours they are, not the JPEG.
pub(super) fn jpeg(
    mut chunk: impl Read,
    tables: &[u8],
    size: [usize; 2],
    stride: usize,
) -> io::Result<Vec<u8>> {
    // The tables' end marker and the chunk's start marker go, to make one stream.
    let mut stream = tables[..tables.len().saturating_sub(2)].to_vec();
    if !stream.is_empty() {
        chunk.read_exact(&mut [0; 2])?;
    }
    chunk.read_to_end(&mut stream)?;
    let mut decoder = JpegDecoder::new(ZCursor::new(stream));
    let options = decoder.options().set_max_width(size[0]).set_max_height(size[1]);
    decoder.set_options(options);
    decoder.decode_headers().map_err(io::Error::other)?;
    let header = decoder.dimensions().zip(decoder.input_colorspace());
    let (found, colors) = header.ok_or_else(|| io::Error::other("a JPEG has no header"))?;
    check(found.into(), size, colors.num_components() == stride)?;
    decoder.set_options(options.jpeg_set_out_colorspace(colors));
    decoder.decode().map_err(io::Error::other)
}

pub(super) fn webp(mut chunk: impl Read, size: [usize; 2], stride: usize) -> io::Result<Vec<u8>> {
    let mut stream = Vec::new();
    chunk.read_to_end(&mut stream)?;
    let mut decoder =
        image_webp::WebPDecoder::new(Cursor::new(stream)).map_err(io::Error::other)?;
    let (columns, rows) = decoder.dimensions();
    check([columns as usize, rows as usize], size, matches!(stride, 3 | 4))?;
    let bands = if decoder.has_alpha() { 4 } else { 3 };
    let mut pixels = vec![0; columns as usize * rows as usize * bands];
    decoder.read_image(&mut pixels).map_err(io::Error::other)?;
    if bands == stride {
        return Ok(pixels);
    }
    // A tile that is wholly opaque is stored without its alpha.
    let widened = |pixel: &[u8]| [pixel[0], pixel[1], pixel[2], u8::MAX].into_iter().take(stride);
    Ok(pixels.chunks(bands).flat_map(widened).collect())
}
