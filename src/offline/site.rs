//! `export --web`: a static site of the player, a pack, a poster and a flood's figures.

use std::path::{Path, PathBuf};
use std::{env, fs};

use image::DynamicImage;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use super::Progress;
use crate::diagnostic::{Error, Result};
use crate::export::tell_sources;
use crate::output::{GENERATOR, OutputFolder};
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::shot::Shot;
use crate::world::World;

const PAGE: &str = "index.html";
const PROGRAM: &str = "eyewall_bg.wasm";
const PACK: &str = "scene.eyewall";
const POSTER: &str = "poster.jpg";
const FIGURES: &str = "figures.json";
/// It also lists the checksums of the others.
const SETTINGS: &str = "site.json";
const PLAYER_TITLE: &str = "<title>eyewall</title>";
const POSTER_SIZE: [u32; 2] = [1280, 720];
const POSTER_JPEG_QUALITY: u8 = 85;
const STEPS: u64 = 100;

/// The page starts at the view and the time of `start`. Without a `title` it has the scene's name.
pub(crate) fn export_site(
    world: &World,
    start: &Shot,
    title: Option<&str>,
    path: &Path,
    progress: Progress,
) -> Result<()> {
    let mut files = player_files(&find_player()?)?;
    let name = PathBuf::from(world.scene.source.origin.name());
    let name = name.file_stem().unwrap_or_default().to_string_lossy();
    for (_, page) in files.iter_mut().filter(|(name, _)| name == PAGE) {
        *page = titled(&String::from_utf8_lossy(page), title.unwrap_or(&name)).into_bytes();
    }
    let figures = world.flow.is_some().then_some(FIGURES);
    let names =
        files.iter().map(|(name, _)| &**name).chain([PACK, POSTER, SETTINGS]).chain(figures);
    let mut folder = OutputFolder::begin(path, world.scene.inputs(), names, SETTINGS)?;

    progress(0, STEPS)?;
    files.push((PACK.to_owned(), world.pack()?));
    progress(STEPS / 10, STEPS)?;
    files.push((POSTER.to_owned(), poster(world, start)?));
    if figures.is_some() {
        let mut progress =
            |done, all: u64| progress(STEPS / 5 + done * (STEPS / 4 * 3) / all, STEPS);
        files
            .push((FIGURES.to_owned(), figures_of(world, &mut progress)?.to_string().into_bytes()));
    } else {
        folder.remove(FIGURES);
    }
    for (name, bytes) in &files {
        folder.add(name, |file| file.write_all(bytes))?;
    }
    folder.finish(|file, checksums| {
        let settings = json!({
            "generator": GENERATOR,
            "scene": PACK,
            "view": start.view,
            "time": start.time,
            "figures": figures,
            "checksums": checksums,
        });
        writeln!(file, "{settings:#}")
    })?;
    tell_sources(world);
    Ok(())
}

/// With those of the case that it is compared with, if that has a flow.
fn figures_of(world: &World, progress: Progress) -> Result<Value> {
    let other = world.compared.as_ref().map(|it| &it.world).filter(|it| it.flow.is_some());
    let runs = 1 + u64::from(other.is_some());
    let mut run = |world: &World, number: u64| {
        let mut progress = |done, all: u64| progress(number * all + done, runs * all);
        super::simulate::run(world, &mut progress).map(|it| it.json_with_curves())
    };
    let mut figures = run(world, 0)?;
    figures["compared"] = other.map(|it| run(it, 1)).transpose()?.into();
    Ok(figures)
}

fn find_player() -> Result<PathBuf> {
    const REMEDY: &str = "build it with `scripts/web` in eyewall's source, and set EYEWALL_PLAYER \
                          to its `target/web`";
    let is_player = |folder: &PathBuf| [PAGE, PROGRAM].iter().all(|it| folder.join(it).is_file());
    if let Some(given) =
        env::var_os("EYEWALL_PLAYER").filter(|it| !it.is_empty()).map(PathBuf::from)
    {
        let cause = format!("EYEWALL_PLAYER is {}, which holds no web player", given.display());
        return Some(given).filter(is_player).ok_or(Error::new(format!("{cause}; {REMEDY}")));
    }
    // Cargo puts the binary in a folder of `target`.
    let program = env::current_exe().unwrap_or_default();
    let near = program.ancestors().skip(1).take(2).map(|folder| folder.join("web"));
    let found = near.chain(["target/web".into()]).find(is_player);
    found.ok_or(Error::new(format!("there is no web player; {REMEDY}")))
}

/// Each one's name and bytes, without those that belong to some other scene's site.
fn player_files(player: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let read = || {
        let mut files = Vec::new();
        for entry in fs::read_dir(player)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_of_a_site =
                [POSTER, FIGURES, SETTINGS].contains(&&*name) || crate::pack::is_pack(&path);
            if path.is_file() && !is_of_a_site && !name.starts_with('.') {
                files.push((name, fs::read(&path)?));
            }
        }
        files.sort();
        Ok(files)
    };
    read().map_err(|cause: std::io::Error| Error::file("read", player, cause))
}

fn titled(page: &str, title: &str) -> String {
    let text = title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    page.replacen(PLAYER_TITLE, &format!("<title>{text}</title>"), 1)
}

fn poster(world: &World, start: &Shot) -> Result<Vec<u8>> {
    let shot =
        start.clone().with_size(POSTER_SIZE[0], POSTER_SIZE[1]).with_quality(Quality::Medium);
    let picture = DynamicImage::from(Renderer::new()?.with_bake_cache().render(world, &shot)?);
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, POSTER_JPEG_QUALITY);
    let encoded = picture.into_rgb8().write_with_encoder(encoder);
    encoded.map(|()| bytes).map_err(|cause| Error::file("write", POSTER.as_ref(), cause))
}
