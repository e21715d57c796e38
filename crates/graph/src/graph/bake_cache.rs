//! Slow bakes, kept on disk from one launch to the next. A file is the texels that this very program
//! made on this very driver, so it changes no picture. Any failure only means baking again.

use std::cmp::Reverse;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Graph, Readback, Texture, TextureShape};
use crate::gpu::Gpu;
use crate::hashing;

const EXTENSION: &str = "bake";
/// Beyond this, those that were used longest ago are deleted.
const MOST_BYTES: u64 = 256 << 20;

pub struct BakeCache {
    folder: PathBuf,
    /// Stands for the program and the driver.
    maker: u64,
    /// The bakes that have been looked for. Only the first of a name is, or a slider would fill the disk.
    sought: Vec<&'static str>,
    /// Bakes on their way back from the GPU, and their files.
    unwritten: Vec<(Readback<u8>, PathBuf)>,
}

impl BakeCache {
    /// In the folder that `EYEWALL_CACHE` names, if it is set; and none if it is empty.
    pub fn of_user(gpu: &Gpu) -> Option<Self> {
        let folder = match std::env::var_os("EYEWALL_CACHE") {
            Some(folder) => Some(PathBuf::from(folder)).filter(|it| it != Path::new("")),
            None => Some(dirs::cache_dir()?.join("eyewall")),
        };
        Self::in_folder(folder?, gpu)
    }

    pub(super) fn in_folder(folder: PathBuf, gpu: &Gpu) -> Option<Self> {
        let (program, driver) =
            (std::env::current_exe().ok()?.metadata().ok()?, gpu.adapter.get_info());
        let mut hasher = hashing::hasher();
        (program.len(), program.modified().ok()?, driver.name, driver.driver_info, driver.backend)
            .hash(&mut hasher);
        Some(Self { folder, maker: hasher.finish(), sought: Vec::new(), unwritten: Vec::new() })
    }

    fn file_for(
        &mut self,
        name: &'static str,
        shape: TextureShape,
        inputs: impl Hash,
    ) -> Option<PathBuf> {
        if self.sought.contains(&name) {
            return None;
        }
        self.sought.push(name);
        let mut hasher = hashing::hasher();
        (self.maker, name, shape, inputs).hash(&mut hasher);
        Some(self.folder.join(format!("{:016x}.{EXTENSION}", hasher.finish())))
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.unwritten.is_empty()
    }

    pub(super) fn write_arrived(&mut self) {
        for (readback, file) in std::mem::take(&mut self.unwritten) {
            if let Some(mut texels) = readback.get() {
                // A file that is cut short fails its checksum.
                texels.extend(crc32fast::hash(&texels).to_le_bytes());
                _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(file, texels));
                self.trim();
            } else if !readback.is_abandoned() {
                self.unwritten.push((readback, file));
            }
        }
    }

    fn trim(&self) {
        let entries = self.folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let bakes = entries.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        let mut files =
            Vec::from_iter(bakes.filter_map(|path| Some((path.metadata().ok()?, path))));
        files.sort_by_key(|(facts, _)| Reverse(facts.modified().ok()));
        let mut bytes = 0;
        for (facts, path) in files {
            bytes += facts.len();
            if bytes > MOST_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }
}

/// A file ends in the checksum of its texels.
fn read(path: &Path, shape: TextureShape) -> Option<Vec<u8>> {
    let mut texels = fs::read(path).ok()?;
    let length = (shape.size.element_product() * shape.format.block_copy_size(None)?) as usize;
    let is_whole = texels.get(length..)? == crc32fast::hash(&texels[..length]).to_le_bytes();
    texels.truncate(length);
    _ = fs::File::options()
        .write(true)
        .open(path)
        .and_then(|it| it.set_modified(SystemTime::now()));
    is_whole.then_some(texels)
}

impl Graph<'_> {
    /// The largest mip of what `bake` makes, from disk if it is there. `inputs` is all that it depends on.
    pub fn cached(
        &mut self,
        name: &'static str,
        shape: TextureShape,
        inputs: impl Hash,
        bake: impl FnOnce(&mut Self, &mut Texture),
    ) -> Texture {
        let cache = self.runtime.bake_cache.as_mut().filter(|_| !self.is_dry);
        let file = cache.and_then(|it| it.file_for(name, shape, inputs));
        if let Some(texels) = file.as_ref().and_then(|file| read(file, shape)) {
            return self.upload_texture(name, shape, &texels);
        }
        let mut texture = self.texture(name, shape);
        bake(self, &mut texture);
        self.keep(&texture);
        if let Some(file) = file {
            let unwritten = (self.read_later(&texture), file);
            self.runtime.bake_cache.as_mut().expect("it named the file").unwritten.push(unwritten);
        }
        texture
    }
}
