//! Writes TIFFs in every layout that GIS tools use, which the `tiff` crate's encoder cannot.

use std::collections::BTreeMap;

use image::{DynamicImage, ImageFormat, RgbImage};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use tiff::encoder::compression::{CompressionAlgorithm, Deflate, Lzw, Packbits};

#[derive(Clone, Debug)]
pub(super) enum Field {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Tiff {
    pub size: [usize; 2],
    /// Each band's values, row by row.
    pub bands: Vec<Vec<f64>>,
    /// The SampleFormat tag (1 unsigned, 2 signed, 3 float), and the bits in a sample.
    pub sample: (u16, u16),
    /// The side of a tile. Absent: strips of three rows.
    pub tile: Option<usize>,
    pub planar: bool,
    pub compression: u16,
    pub predictor: u16,
    pub big_endian: bool,
    pub bigtiff: bool,
    /// Added to the usual tags, or replacing them.
    pub tags: BTreeMap<u16, Field>,
    /// An overview or a mask.
    pub next: Option<Box<Tiff>>,
}

impl Tiff {
    /// One band of floats.
    pub(super) fn new(size: [usize; 2], values: &[f64]) -> Self {
        Self {
            size,
            bands: vec![values.to_vec()],
            sample: (3, 32),
            tile: None,
            planar: false,
            compression: 1,
            predictor: 1,
            big_endian: false,
            bigtiff: false,
            tags: BTreeMap::new(),
            next: None,
        }
    }

    pub(super) fn with(mut self, tag: u16, field: Field) -> Self {
        self.tags.insert(tag, field);
        self
    }

    /// Gives the outer north-west corner, the size of a cell and the GeoTIFF keys.
    pub(super) fn placed(self, [x, y]: [f64; 2], [dx, dy]: [f64; 2], keys: &[[u16; 2]]) -> Self {
        let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
        let directory = [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect();
        self.with(33_550, Field::Doubles(vec![dx, dy, 0.0]))
            .with(33_922, Field::Doubles(vec![0.0, 0.0, 0.0, x, y, 0.0]))
            .with(34_735, Field::Shorts(directory))
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut file = vec![0; 2 * self.word()];
        let start = self.append_image(&mut file);
        let order = if self.big_endian { b"MM" } else { b"II" };
        let version: &[u64] = if self.bigtiff { &[43, 8, 0] } else { &[42] };
        let version = version.iter().flat_map(|&part| self.number(part, 2));
        file.splice(..2 * self.word(), order.iter().copied().chain(version).chain(start));
        file
    }

    /// The bytes in an offset.
    fn word(&self) -> usize {
        if self.bigtiff { 8 } else { 4 }
    }

    /// Gives the offset of its directory.
    fn append_image(&self, file: &mut Vec<u8>) -> Vec<u8> {
        let word = self.word();
        let next = self.next.as_ref().map_or(vec![0; word], |next| next.append_image(file));
        let mut append = |bytes: &[u8]| {
            file.extend(bytes);
            file.len() - bytes.len()
        };
        let (offsets, lengths) =
            self.chunks().iter().map(|chunk| (append(chunk) as u32, chunk.len() as u32)).unzip();
        let tags = self.all_tags(offsets, lengths);
        let mut directory = self.number(tags.len() as u64, if self.bigtiff { 8 } else { 2 });
        for (tag, field) in tags {
            let (kind, count, mut value) = self.field(&field);
            if value.len() > word {
                value = self.number(append(&value) as u64, word);
            }
            value.resize(word, 0);
            let count = self.number(count as u64, word);
            directory
                .extend([self.number(tag.into(), 2), self.number(kind, 2), count, value].concat());
        }
        directory.extend(next);
        self.number(append(&directory) as u64, word)
    }

    fn all_tags(&self, offsets: Vec<u32>, lengths: Vec<u32>) -> BTreeMap<u16, Field> {
        let short = |value: u16| Field::Shorts(vec![value]);
        let each_band = |value: u16| Field::Shorts(vec![value; self.bands.len()]);
        let (offsets, lengths) = (Field::Longs(offsets), Field::Longs(lengths));
        let mut tags = BTreeMap::from([
            (256, short(self.size[0] as u16)),
            (257, short(self.size[1] as u16)),
            (258, each_band(self.sample.1)),
            (259, short(self.compression)),
            (262, short(1)),
            (277, short(self.bands.len() as u16)),
            (284, short(1 + u16::from(self.planar))),
            (317, short(self.predictor)),
            (339, each_band(self.sample.0)),
        ]);
        match self.tile.map(|side| short(side as u16)) {
            Some(side) => {
                tags.extend([(322, side.clone()), (323, side), (324, offsets), (325, lengths)])
            }
            None => tags.extend([(273, offsets), (278, short(3)), (279, lengths)]),
        }
        tags.extend(self.tags.clone());
        tags
    }

    fn number(&self, value: u64, size: usize) -> Vec<u8> {
        if self.big_endian {
            value.to_be_bytes()[8 - size..].into()
        } else {
            value.to_le_bytes()[..size].into()
        }
    }

    /// Its type, its count and its bytes.
    fn field(&self, field: &Field) -> (u64, usize, Vec<u8>) {
        let (kind, size, values): (_, _, Vec<u64>) = match field {
            Field::Text(text) => (2, 1, text.bytes().chain([0]).map(u64::from).collect()),
            Field::Shorts(values) => (3, 2, values.iter().map(|&value| value.into()).collect()),
            Field::Longs(values) => (4, 4, values.iter().map(|&value| value.into()).collect()),
            Field::Doubles(values) => (12, 8, values.iter().map(|value| value.to_bits()).collect()),
        };
        (kind, values.len(), values.iter().flat_map(|&value| self.number(value, size)).collect())
    }

    fn chunks(&self) -> Vec<Vec<u8>> {
        let [columns, rows] = self.size;
        let [width, height] = self.tile.map_or([columns, 3], |side| [side; 2]);
        let mut chunks = Vec::new();
        for bands in self.bands.chunks(if self.planar { 1 } else { self.bands.len() }) {
            for top in (0..rows).step_by(height) {
                // Tiles are padded to their full size, but the last strip is not.
                let bottom =
                    if self.tile.is_some() { top + height } else { rows.min(top + height) };
                for left in (0..columns).step_by(width) {
                    let row = |y: usize| {
                        let at = |x: usize| y.min(rows - 1) * columns + x.min(columns - 1);
                        let pixel = |x| bands.iter().map(move |band| self.bits(band[at(x)]));
                        self.row((left..left + width).flat_map(pixel).collect(), bands.len())
                    };
                    let plain = (top..bottom).flat_map(row).collect();
                    chunks.push(self.compress(plain, [width, bottom - top].map(|it| it as u32)));
                }
            }
        }
        chunks
    }

    fn bits(&self, value: f64) -> u64 {
        match self.sample {
            (3, 16) => half::f16::from_f64(value).to_bits().into(),
            (3, 32) => (value as f32).to_bits().into(),
            (3, _) => value.to_bits(),
            _ => value as i64 as u64,
        }
    }

    /// Predictor 2 stores differences of samples; 3 sorts bytes by significance and differences those.
    fn row(&self, mut samples: Vec<u64>, stride: usize) -> Vec<u8> {
        let mut size = usize::from(self.sample.1 / 8);
        if self.predictor == 3 {
            let plane = |byte| samples.iter().map(move |sample| sample >> (8 * byte));
            (samples, size) = ((0..size).rev().flat_map(plane).collect(), 1);
        }
        for at in (stride..samples.len()).rev().filter(|_| self.predictor > 1) {
            samples[at] = samples[at].wrapping_sub(samples[at - stride]);
        }
        samples.iter().flat_map(|&sample| self.number(sample, size)).collect()
    }

    fn compress(&self, plain: Vec<u8>, [columns, rows]: [u32; 2]) -> Vec<u8> {
        let picture = |plain| DynamicImage::from(RgbImage::from_vec(columns, rows, plain).unwrap());
        let mut packed = Vec::new();
        match self.compression {
            5 => Lzw.write_to(&mut packed, &plain),
            8 => Deflate::default().write_to(&mut packed, &plain),
            32_773 => Packbits.write_to(&mut packed, &plain),
            7 => return super::encoded(picture(plain), ImageFormat::Jpeg),
            34_887 => return lerc(&plain, [columns, rows]),
            50_000 => return compress_to_vec(&plain[..], CompressionLevel::Fastest),
            50_001 => return super::encoded(picture(plain), ImageFormat::WebP),
            _ => return plain,
        }
        .unwrap();
        packed
    }
}

/// Little-endian floats as a blob of LERC 2.2 that stores them as they are, and masks NaN.
fn lerc(plain: &[u8], [columns, rows]: [u32; 2]) -> Vec<u8> {
    let floats = Vec::from_iter(plain.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
    let valid = Vec::from_iter(floats.iter().copied().filter(|value| !value.is_nan()));
    let byte =
        |eight: &[f32]| (0..).zip(eight).map(|(bit, it)| u8::from(!it.is_nan()) << (7 - bit)).sum();
    let bits: Vec<u8> = floats.chunks(8).map(byte).collect();
    let mut mask =
        [&(bits.len() as i16).to_le_bytes()[..], &bits, &i16::MIN.to_le_bytes()].concat();
    if valid.len() == floats.len() {
        mask.clear();
    }
    let (version, block, float, length) = (2, 8, 6, 63 + mask.len() + 4 * valid.len());
    let header = [version, rows, columns, valid.len() as u32, block, length as u32, float];
    let [least, most] =
        [f32::min, f32::max].map(|pick| valid.iter().copied().reduce(pick).unwrap());
    [
        b"Lerc2 ",
        header.map(u32::to_le_bytes).as_flattened(),
        [0.0, least.into(), most.into()].map(f64::to_le_bytes).as_flattened(),
        &(mask.len() as u32).to_le_bytes(),
        &mask,
        &[1],
        &Vec::from_iter(valid.iter().flat_map(|value| value.to_le_bytes())),
    ]
    .concat()
}
