//! The readers, tried on files that the tests write themselves.

mod damage;
mod geotiffs;
mod gltfs;
mod heightmaps;
mod maps;
mod models;
mod photos;
mod pictures;
mod points;
mod results;
mod tiff_writer;
mod tiles;
mod vrts;

use std::fs;
use std::io::Cursor;

use image::{DynamicImage, ImageFormat};

use super::{Heightmap, Model, Record};
use crate::diagnostic::Result;
use crate::import::Location;

/// A temporary folder, and the notices from the last file that was read in it.
struct Folder {
    root: tempfile::TempDir,
    notices: Vec<String>,
}

impl Folder {
    fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), notices: Vec::new() }
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> Location {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        Location::disk(path)
    }

    /// A file of zeros that takes no space.
    fn put_sparse(&self, name: &str, length: u64) -> Location {
        let path = self.root.path().join(name);
        fs::File::create(&path).unwrap().set_len(length).unwrap();
        Location::disk(path)
    }

    /// `keys` is the body of a `[terrain]` table.
    fn heightmap(&mut self, name: &str, bytes: impl AsRef<[u8]>, keys: &str) -> Result<Heightmap> {
        self.put(name, bytes);
        self.survey(&[name], keys)
    }

    fn locate(&self, names: &[&str]) -> Vec<Location> {
        names.iter().map(|name| Location::disk(self.root.path().join(name))).collect()
    }

    /// From files and folders that are there already.
    fn survey(&mut self, names: &[&str], keys: &str) -> Result<Heightmap> {
        let (keys, mut record) = (toml_edit::de::from_str(keys).unwrap(), Record::default());
        let survey = super::heightmap(&self.locate(names), &keys, &mut record);
        self.notices = record.notices;
        survey
    }

    fn model(&mut self, obj: impl AsRef<[u8]>) -> Result<Model> {
        self.notices.clear();
        super::model(&self.put("model.obj", obj), &mut self.notices)
    }

    #[track_caller]
    fn assert_noticed(&self, words: &str) {
        assert!(self.notices.iter().any(|notice| notice.contains(words)), "{:?}", self.notices);
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(words), "{message}");
}

/// Within a ten-thousandth, and with gaps in the same places.
#[track_caller]
fn assert_near<T: Copy + Into<f64>>(found: &[T], wanted: &[f64]) {
    let found: Vec<f64> = found.iter().map(|&value| value.into()).collect();
    let near = |(a, b): (&f64, &f64)| {
        (a - b).abs() <= 1e-4 * b.abs().max(1.0) || (a.is_nan() && b.is_nan())
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(near), "{found:?}");
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The text as Windows editors and other hands would save it.
fn as_users_save(text: &str) -> [Vec<u8>; 6] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        text.replace(' ', "\t").into(),
        text.replace('\n', " \n\n  ").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
    ]
}
