//! An HDF5 file, read a range at once. No resolver is given for external storage or links, so a file
//! that has them leads nowhere.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use hdf5_reader::storage::DynStorage;
use hdf5_reader::{
    Attribute, Dataset, Datatype, H5Type, Hdf5File, RangeRequestStorage, SliceInfo, SliceInfoElem,
};

use super::Mesh;
use crate::diagnostic::{Error, Result};
use crate::import::Location;
use crate::import::source::Source;

/// No list that is read at once has more: the corners of the largest mesh.
pub(super) const MAX_VALUES: u64 = 8 * Mesh::MAX_CELLS as u64;

/// The file is open only during each read, so its model can still write it. The bytes in `masked`
/// are read as all ones.
pub(super) fn storage(source: &Source, masked: Range<u64>) -> DynStorage {
    let location = source.location.clone();
    let read = move |offset, length| -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (location.open()?, vec![0; length]);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        let header = bytes.iter_mut().zip(offset..masked.end);
        header.filter(|(_, at)| masked.contains(at)).for_each(|(byte, _)| *byte = u8::MAX);
        Ok(bytes)
    };
    Arc::new(RangeRequestStorage::new(source.length, move |at, length| Ok(read(at, length)?)))
}

/// The true cause of any failure to read a file that has lost its end.
pub(super) fn cut_short(file: &Location) -> Option<Error> {
    let source = Source::new(file).ok()?;
    let whole = Hdf5File::from_storage(storage(&source, 0..0)).ok()?.superblock().eof_address;
    (whole > source.length).then(|| {
        source.error(format!(
            "it is cut short, at {} of {whole} bytes, and what is left does not hold its first \
             stored time; copy it again, or run the model again",
            source.length
        ))
    })
}

pub(super) struct Hdf5 {
    file: Hdf5File,
    pub source: Source,
}

impl Hdf5 {
    pub(super) fn open(source: &Source) -> Result<Self> {
        let file = Hdf5File::from_storage(storage(source, 0..0));
        let file = file.and_then(|file| file.root_group()?.member_names().map(|_| file));
        Ok(Self { file: file.map_err(|cause| source.damaged(cause))?, source: source.clone() })
    }

    /// The names of the groups in one.
    pub(super) fn groups(&self, path: &str) -> Vec<String> {
        let names = self.file.group(path).and_then(|group| group.member_names());
        names.map(|(groups, _)| groups).unwrap_or_default()
    }

    pub(super) fn shape(&self, path: &str) -> Option<Vec<u64>> {
        Some(self.file.dataset(path).ok()?.shape().to_vec())
    }

    fn attribute(&self, path: &str, name: &str) -> Option<Attribute> {
        let of_group = self.file.group(path).and_then(|group| group.attribute(name));
        of_group.or_else(|_| self.file.dataset(path)?.attribute(name)).ok()
    }

    /// An attribute of a group or a dataset.
    pub(super) fn text(&self, path: &str, name: &str) -> Option<String> {
        self.attribute(path, name)?.read_strings().ok()?.into_iter().next()
    }

    pub(super) fn number(&self, path: &str, name: &str) -> Option<f64> {
        self.attribute(path, name)?.read_as_f64().ok()
    }

    pub(super) fn first_string(&self, path: &str) -> Option<String> {
        let dataset = self.file.dataset(path).ok()?;
        let is_small = dataset.raw_byte_len().is_ok_and(|bytes| bytes < 1 << 26);
        is_small.then(|| dataset.read_strings().ok()?.into_iter().next())?
    }

    /// All of a dataset of any kind of number, or one row of it.
    pub(super) fn numbers(&self, path: &str, row: Option<usize>) -> Result<Vec<f64>> {
        let damaged = |cause| self.source.damaged(format!("in `{path}`, {cause}"));
        let dataset = self.file.dataset(path).map_err(|cause| damaged(cause.to_string()))?;
        let sides = dataset.shape().iter().skip(usize::from(row.is_some()));
        if sides.fold(1, |count: u64, &side| count.saturating_mul(side)) > MAX_VALUES {
            return Err(damaged("there are too many values".into()));
        }
        let values = match *dataset.dtype() {
            Datatype::FloatingPoint { size: 4, .. } => self.read::<f32>(&dataset, row, f64::from),
            Datatype::FixedPoint { size: 1, signed: false, .. } => {
                self.read::<u8>(&dataset, row, f64::from)
            }
            Datatype::FixedPoint { size: 1, .. } => self.read::<i8>(&dataset, row, f64::from),
            Datatype::FixedPoint { size: 2, .. } => self.read::<i16>(&dataset, row, f64::from),
            Datatype::FixedPoint { size: 4, signed: false, .. } => {
                self.read::<u32>(&dataset, row, f64::from)
            }
            Datatype::FixedPoint { size: 4, .. } => self.read::<i32>(&dataset, row, f64::from),
            Datatype::FixedPoint { .. } => self.read::<i64>(&dataset, row, |it| it as f64),
            _ => self.read::<f64>(&dataset, row, |it| it),
        };
        values.map_err(|cause| damaged(cause.to_string()))
    }

    /// A table, and the length of its rows, which have at least so many columns.
    pub(super) fn table(&self, path: &str, columns: usize) -> Result<(Vec<f64>, usize)> {
        let values = self.numbers(path, None)?;
        match self.shape(path).as_deref() {
            Some(&[_, width]) if width >= columns as u64 => Ok((values, width as usize)),
            _ => Err(self.source.damaged(format!("`{path}` has too few columns"))),
        }
    }

    fn read<T: H5Type + Copy>(
        &self,
        dataset: &Dataset,
        row: Option<usize>,
        widen: fn(T) -> f64,
    ) -> hdf5_reader::error::Result<Vec<f64>> {
        let mut slice = SliceInfo::all(dataset.ndim());
        let mut gathered = None;
        if let Some((first, row)) = slice.selections.first_mut().zip(row.map(|it| it as u64)) {
            *first = SliceInfoElem::Index(row);
            // A slice walks all of the chunks' index, the end of which a file that is cut short has lost.
            if let (true, &[_, columns]) =
                (self.file.superblock().eof_address > self.source.length, dataset.shape())
            {
                gathered = dataset
                    .read_rows_columns_chunked((row, row + 1, 1), &Vec::from_iter(0..columns))?;
            }
        }
        let values = gathered.map_or_else(|| dataset.read_slice::<T>(&slice), Ok)?;
        Ok(values.iter().map(|&it| widen(it)).collect())
    }
}
