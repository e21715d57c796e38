//! Our shaders: the built-in ones, those in a folder, and a scene's own post pass.

#[cfg(test)]
mod tests;
mod user_limits;

use std::collections::BTreeMap;
use std::io::Read;

use crate::diagnostic::{Error, Result};
use crate::gpu::shaders::Library;
use crate::import::Location;

/// The program that runs a scene's own post pass, and the file that the user's replaces.
pub(crate) const USER_PASS: &str = "user/pass::eyewall";
const USER_FILE: &str = "user/lib/post";

pub fn builtin() -> Library {
    let files = crate::builtin::files().shaders.iter().filter_map(|(name, text)| {
        Some((name.strip_suffix(".wgsl")?.to_owned(), str::from_utf8(text).ok()?.to_owned()))
    });
    Library::of(files.collect())
}

/// The built-in files' namesakes in a folder, and all that they import, read and checked.
pub fn from_folder(folder: &Location) -> Result<Library> {
    let mut wanted = Vec::from_iter(builtin().files().keys().cloned());
    let mut files = BTreeMap::new();
    while let Some(name) = wanted.pop() {
        if files.contains_key(&name) {
            continue;
        }
        let (file, mut bytes) = (folder.join(format!("{name}.wgsl")), Vec::new());
        (file.open().and_then(|mut reader| reader.read_to_end(&mut bytes)))
            .map_err(|cause| Error::new(format!("{file}: {cause}")))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        let imports = text.lines().filter_map(|line| line.strip_prefix("#import "));
        wanted.extend(imports.map(|name| name.trim().to_owned()));
        files.insert(name, text);
    }
    let mut library = Library::of(files);
    library.all_modules()?;
    Ok(library)
}

/// Takes the user's own pass from the text of `file`, unless it is broken. Says whether it is new.
pub(crate) fn set_user_pass(library: &mut Library, file: &str, text: &str) -> Result<bool> {
    let own = USER_FILE;
    if library.files().get(own).is_some_and(|known| known == text) {
        return Ok(false);
    }
    user_limits::check_text(text)
        .map_err(|(line, cause)| Error::new(format!("{file}:{line}: {cause}")))?;
    let mut trial = Library::of(library.files().clone()).with(own, text);
    let program = trial.program(USER_PASS).map_err(|error| {
            let message = error.to_string();
            Error::new(match message.strip_prefix(&format!("{own}.wgsl")) {
                Some(rest) => format!("{file}{rest}"),
                None => {
                    let cause = message.lines().next().and_then(|it| it.split_once(": ")).map_or(&*message, |it| it.1);
                    format!("{file}: it must define `fn post(uv: vec2f) -> vec3f`, and leave `picture`, `depth`, `time` and `size` as they are ({cause})")
                }
            })
        })?;
    user_limits::check_module(&program.ir)
        .map_err(|cause| Error::new(format!("{file}: {cause}")))?;
    let is_foreign = |name: &&String| !name.starts_with("eyewall_") && *name != "clamped";
    if let Some(name) = program.slots.iter().map(|slot| &slot.name).find(is_foreign) {
        let line =
            text.lines().position(|it| it.contains("var") && it.contains(name)).unwrap_or(0) + 1;
        return Err(Error::new(format!(
            "{file}:{line}: nothing is bound to `{name}`; read `picture(uv)` and `depth(uv)`"
        )));
    }
    library.set(own, text);
    Ok(true)
}
