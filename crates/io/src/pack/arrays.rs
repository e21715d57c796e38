//! A pack's own kind of file: a header in TOML, and arrays of numbers in a form that deflates well.
//!
//! As in TIFF's floating-point predictor, an array is split into planes of bytes, and each byte is
//! stored less the one before it. Numbers are little-endian, as on every machine that eyewall runs on.

use std::fmt::Display;
use std::io::{BufRead, Read};

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cannot_pack;
use crate::diagnostic::{Error, Result};
use crate::inputs::{Location, Reader};

const MAX_HEADER_BYTES: u64 = 16 << 20;

fn signature(kind: &str) -> String {
    format!("# eyewall {kind}\n")
}

pub struct ArrayWriter(Result<Vec<u8>>);

impl ArrayWriter {
    /// The file's extension must be `kind`.
    pub fn new(kind: &str, header: &impl Serialize) -> Self {
        let header = toml_edit::ser::to_string(header).map_err(cannot_pack);
        Self(header.map(|header| format!("{}{header}\0", signature(kind)).into_bytes()))
    }

    #[must_use]
    pub fn with<T: Pod>(mut self, values: &[T]) -> Self {
        let Ok(file) = &mut self.0 else { return self };
        let bytes: &[u8] = bytemuck::cast_slice(values);
        file.extend((values.len() as u64).to_le_bytes());
        file.reserve(bytes.len());
        for plane in 0..size_of::<T>() {
            let mut last = 0;
            let values = bytes.chunks_exact(size_of::<T>());
            file.extend(
                values.map(|it| it[plane].wrapping_sub(std::mem::replace(&mut last, it[plane]))),
            );
        }
        self
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0
    }
}

pub struct ArrayReader {
    location: Location,
    file: Box<dyn Reader>,
    header: Vec<u8>,
    /// Bytes that have not been read.
    left: u64,
}

impl ArrayReader {
    /// None unless the file has the extension `kind`, and begins as one of that kind does.
    pub fn open(location: &Location, kind: &str) -> Result<Option<Self>> {
        if location.path().extension().is_none_or(|it| it != kind) || location.is_folder() {
            return Ok(None);
        }
        let failure = |cause| Error::file("read", location.path(), cause);
        location.record();
        let length = location.metadata().map_err(failure)?.length;
        let mut file = location.open().map_err(failure)?;
        if !file.fill_buf().map_err(failure)?.starts_with(signature(kind).as_bytes()) {
            return Ok(None);
        }
        let mut header = Vec::new();
        (&mut file).take(MAX_HEADER_BYTES).read_until(0, &mut header).map_err(failure)?;
        let left = length.saturating_sub(header.len() as u64);
        let is_whole = header.pop() == Some(0);
        let reader = Self { location: location.clone(), file, header, left };
        reader.require(is_whole, "its header has no end").map(|()| Some(reader))
    }

    pub fn header<H: DeserializeOwned>(&self) -> Result<H> {
        toml_edit::de::from_slice(&self.header).map_err(|cause| self.damaged(cause.message()))
    }

    /// The next one.
    pub fn array<T: Pod>(&mut self) -> Result<Vec<T>> {
        let mut count = [0; 8];
        self.read(&mut count)?;
        let count = u64::from_le_bytes(count);
        self.require(count <= self.left / size_of::<T>() as u64, "it is cut short")?;
        let (mut values, mut deltas) = (vec![T::zeroed(); count as usize], vec![0; count as usize]);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        for plane in 0..size_of::<T>() {
            self.read(&mut deltas)?;
            let mut last = 0_u8;
            for (value, delta) in bytes.chunks_exact_mut(size_of::<T>()).zip(&deltas) {
                last = last.wrapping_add(*delta);
                value[plane] = last;
            }
        }
        Ok(values)
    }

    /// A pack may come from anyone, so each reader checks all that its caller relies on.
    pub fn require(&self, is_sound: bool, otherwise: &str) -> Result<()> {
        if is_sound { Ok(()) } else { Err(self.damaged(otherwise)) }
    }

    fn read(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.left = self.left.saturating_sub(bytes.len() as u64);
        self.file.read_exact(bytes).map_err(|cause| self.damaged(cause))
    }

    fn damaged(&self, cause: impl Display) -> Error {
        Error::new(format!(
            "{}: it is damaged ({cause}); download or export it again",
            self.location
        ))
    }
}
