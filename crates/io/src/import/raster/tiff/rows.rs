//! The rows of a TIFF's strip or tile: decompressed as a stream, with their predictor undone, and read
//! as numbers. The `tiff` crate's own decoder holds whole strips, inverts or refuses elevations
//! that are tagged for display, and gives up on some valid LZW tiles; `tiff-reader` refuses
//! those too, and strips that are padded.

use std::io::{self, BufRead, Cursor, Read};

use half::f16;
use ruzstd::decoding::StreamingDecoder;
use weezl::{BitOrder, LzwStatus};

use super::codecs;

pub(super) const UNSIGNED: u64 = 1;
pub(super) const SIGNED: u64 = 2;
pub(super) const FLOAT: u64 = 3;

#[derive(Clone, PartialEq)]
pub(super) enum Compression {
    None,
    PackBits,
    Lzw,
    Deflate,
    Zstandard,
    /// Within another compression, which may be none.
    Lerc(Box<Compression>),
    /// With the tables that its chunks share.
    Jpeg(Vec<u8>),
    WebP,
}

impl Compression {
    /// The bytes of a chunk of so many columns and rows, of `stride` values each.
    fn unpack<'a>(
        &self,
        chunk: Box<dyn BufRead + 'a>,
        size: [usize; 2],
        stride: usize,
    ) -> io::Result<Box<dyn Read + 'a>> {
        let whole = |bytes| Box::new(Cursor::new(bytes));
        Ok(match self {
            Self::None => Box::new(chunk),
            Self::PackBits => whole(unpack_bits(chunk)?),
            Self::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(chunk)),
            Self::Lzw => {
                let decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
                Box::new(Lzw { chunk, decoder })
            }
            Self::Zstandard => Box::new(StreamingDecoder::new(chunk).map_err(io::Error::other)?),
            Self::Lerc(outer) => {
                whole(codecs::lerc(outer.unpack(chunk, size, stride)?, size, stride)?)
            }
            Self::Jpeg(tables) => whole(codecs::jpeg(chunk, tables, size, stride)?),
            Self::WebP => whole(codecs::webp(chunk, size, stride)?),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictor {
    None,
    /// Each value is stored less the one to its left, as an integer.
    Horizontal,
    /// A row's bytes are sorted from most significant to least, and then differenced.
    FloatingPoint,
}

/// How numbers become a chunk's bytes.
pub(super) struct Coding {
    pub compression: Compression,
    pub predictor: Predictor,
    pub big_endian: bool,
    /// `UNSIGNED`, `SIGNED` or `FLOAT`.
    pub format: u64,
    /// Of one value: up to 16, or 32 or 64.
    pub bits: usize,
    /// Values to a sample within a chunk.
    pub stride: usize,
}

impl Coding {
    pub(super) fn row_bytes(&self, columns: usize) -> usize {
        (columns * self.stride * self.bits).div_ceil(8)
    }
}

pub(super) struct Rows<'a> {
    coding: &'a Coding,
    stream: Box<dyn Read + 'a>,
    row: Vec<u8>,
    words: Vec<u64>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        chunk: impl BufRead + 'a,
        coding: &'a Coding,
        size: [usize; 2],
    ) -> io::Result<Self> {
        let stream = coding.compression.unpack(Box::new(chunk), size, coding.stride)?;
        let row = vec![0; coding.row_bytes(size[0])];
        Ok(Self { coding, stream, row, words: Vec::new() })
    }

    pub(super) fn skip(&mut self, rows: usize) -> io::Result<()> {
        (0..rows).try_for_each(|_| self.stream.read_exact(&mut self.row))
    }

    /// Replaces `values` with those of the next row.
    pub(super) fn read(&mut self, values: &mut Vec<f32>) -> io::Result<()> {
        self.stream.read_exact(&mut self.row)?;
        self.words.clear();
        match self.coding.bits {
            8 => self.gather::<1>(),
            16 => self.gather::<2>(),
            32 => self.gather::<4>(),
            64 => self.gather::<8>(),
            bits => self.gather_bits(bits),
        }
        let (words, unused_bits) = (self.words.iter(), 64 - self.coding.bits);
        values.clear();
        match (self.coding.format, self.coding.bits) {
            (FLOAT, 16) => values.extend(words.map(|&word| f16::from_bits(word as u16).to_f32())),
            (FLOAT, 32) => values.extend(words.map(|&word| f32::from_bits(word as u32))),
            (FLOAT, _) => values.extend(words.map(|&word| f64::from_bits(word) as f32)),
            (SIGNED, _) => values
                .extend(words.map(|word| ((word << unused_bits) as i64 >> unused_bits) as f32)),
            _ => values.extend(words.map(|word| (word << unused_bits >> unused_bits) as f32)),
        }
        Ok(())
    }

    /// Values that are not whole bytes run on from one to the next, high bit first.
    fn gather_bits(&mut self, bits: usize) {
        let (mut window, mut held) = (0_u64, 0);
        for &byte in &self.row {
            (window, held) = (window << 8 | u64::from(byte), held + 8);
            while held >= bits {
                held -= bits;
                self.words.push(window >> held);
            }
        }
    }

    /// Puts each value's bits in the low `BYTES` of a word.
    fn gather<const BYTES: usize>(&mut self) {
        let Coding { predictor, stride, big_endian, .. } = *self.coding;
        let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        if predictor == Predictor::FloatingPoint {
            accumulate(&mut self.row, stride, u8::wrapping_add);
            self.words.resize(self.row.len() / BYTES, 0);
            for plane in self.row.chunks(self.words.len()) {
                self.words
                    .iter_mut()
                    .zip(plane)
                    .for_each(|(word, byte)| *word = append(*word, byte));
            }
        } else {
            self.words.extend(self.row.as_chunks::<BYTES>().0.iter().map(|bytes| {
                let mut word = [0; 8];
                word[..BYTES].copy_from_slice(bytes);
                if big_endian {
                    u64::from_be_bytes(word) >> (64 - 8 * BYTES)
                } else {
                    u64::from_le_bytes(word)
                }
            }));
        }
        if predictor == Predictor::Horizontal {
            accumulate(&mut self.words, stride, u64::wrapping_add);
        }
    }
}

/// Undoes differencing, for each of `stride` interleaved bands.
fn accumulate<T: Copy + Default>(differences: &mut [T], stride: usize, add: impl Fn(T, T) -> T) {
    for band in 0..stride {
        let mut sum = T::default();
        for value in differences[band..].iter_mut().step_by(stride) {
            sum = add(sum, *value);
            *value = sum;
        }
    }
}

/// Runs of one byte, between stretches that are stored as they are.
fn unpack_bits(mut chunk: impl Read) -> io::Result<Vec<u8>> {
    let (mut plain, mut byte) = (Vec::new(), [0]);
    while chunk.read(&mut byte)? > 0 {
        match byte[0] {
            count @ ..128 => {
                chunk.by_ref().take(u64::from(count) + 1).read_to_end(&mut plain)?;
            }
            128 => {}
            count => {
                chunk.read_exact(&mut byte)?;
                plain.resize(plain.len() + 257 - usize::from(count), byte[0]);
            }
        }
    }
    Ok(plain)
}

struct Lzw<R> {
    chunk: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.chunk.fill_buf()?, buffer);
            self.chunk.consume(step.consumed_in);
            // The decoder looks ahead, so its status counts only once it gives nothing more.
            if step.consumed_out > 0
                || !matches!(step.status.map_err(io::Error::other)?, LzwStatus::Ok)
            {
                return Ok(step.consumed_out);
            }
        }
    }
}
