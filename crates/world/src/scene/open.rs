//! Finding a scene's text: in a file or a pack, among the built-in scenes, or made up for a bare
//! heightmap or result file.

use std::io::{ErrorKind, Read};
use std::path::Path;

use super::{Origin, Source};
use crate::diagnostic::{Error, Result, suggest};
use crate::import::Results;
use crate::inputs::{Inputs, Location};
use crate::pack;

const MAX_BYTES: u64 = 4 << 20;

#[rustfmt::skip]
const HEIGHTMAP_EXTENSIONS: [&str; 37] = [
    "tif", "tiff", "hgt", "asc", "xyz", "png", "webp", "exr", "raw", "r16", "r32", "csv", "zip", "gz",
    "tgz", "tar", "vrt", "bil", "bsq", "bip", "flt", "nc", "img", "dem", "dt0", "dt1", "dt2", "grd",
    "bag", "bt", "ter", "sdat", "rst", "gpkg", "jp2", "adf", "grid",
];

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_in(Inputs::default(), path)
    }

    /// A file wins over a built-in scene of the same name, but a folder does not.
    pub fn open_in(inputs: Inputs, path: &Path) -> Result<Self> {
        let file = inputs.locate(path);
        if pack::is_pack(path) {
            let inputs = pack::open(&file)?;
            let text = read(&inputs.locate(path.join(pack::SCENE)))?;
            let origin = Origin::Pack(path.to_owned());
            return Ok(Self { origin, text, overrides: Vec::new(), inputs });
        }
        let builtin = builtin_scenes().find(|(name, _)| path == Path::new(name) && !file.is_file());
        let (origin, text) = if let Some((name, text)) = builtin {
            (Origin::Builtin(name.to_owned()), text.to_owned())
        } else if let Some((table, key)) = bare_key(&file) {
            // `.` has no name of its own.
            let named = path.file_name().is_none().then(|| file.real_path()).flatten();
            let path = named.unwrap_or(path.to_owned());
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let text = format!("[{table}]\n{key} = {}\n", toml_edit::Value::from(&*name));
            (Origin::Heightmap(path), text)
        } else {
            (Origin::File(path.to_owned()), read(&file)?)
        };
        Ok(Self { origin, text, overrides: Vec::new(), inputs })
    }
}

/// Whether a name is that of a grid, and not of a table.
pub(super) fn is_raster(path: &str) -> bool {
    let extension =
        Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    extension != "csv" && HEIGHTMAP_EXTENSIONS.contains(&&*extension)
}

/// The table and the key that name a file which is given in place of a scene.
fn bare_key(file: &Location) -> Option<(&'static str, &'static str)> {
    let results = Results::is_at(file).then_some(("flow", "results"));
    results.or_else(|| is_heightmap(file).then_some(("terrain", "heightmap")))
}

/// A folder of tiles, a grid by its extension, or text of numbers with nothing of TOML in it.
fn is_heightmap(file: &Location) -> bool {
    let extension = file.path().extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_numbers = || {
        let mut start = Vec::new();
        file.open().and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
            && !start.contains(&b'=')
            && start.iter().filter(|byte| byte.is_ascii_digit()).count() * 8 > start.len()
    };
    file.is_folder()
        || HEIGHTMAP_EXTENSIONS.contains(&&*extension)
        || (extension != "toml" && file.is_file() && is_numbers())
}

/// Each one's name and text.
pub fn builtin_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = crate::builtin::files().scenes.iter();
    files.filter_map(|(name, text)| Some((name.strip_suffix(".toml")?, str::from_utf8(text).ok()?)))
}

pub(super) fn read(file: &Location) -> Result<String> {
    let (path, mut bytes) = (file.path(), Vec::new());
    file.record();
    file.open().and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(
        |cause| match cause.kind() {
            ErrorKind::NotFound if path.extension().is_none() => {
                let name = path.to_string_lossy();
                let hint = suggest(&name, builtin_scenes().map(|(name, _)| name));
                Error::new(format!("there is no file or built-in scene called {name}; {hint}"))
            }
            _ => Error::file("read", path, cause),
        },
    )?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        let cause = "it is neither a scene (.toml) nor a heightmap by its name; for a grid of another \
                     kind, write a scene that names it as terrain.heightmap";
        return Err(Error::file("open", path, cause));
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::file("read", path, "it is over the limit of 4 MiB for a scene file"));
    }
    if is_garbled {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let message = "the file is in another encoding, such as Windows-1252; save it as UTF-8";
        return Err(Error::in_text(&path.display().to_string(), &text, at..at + 3, message));
    }
    Ok(text.into_owned())
}
