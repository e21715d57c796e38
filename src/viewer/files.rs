//! What a file that is opened or dropped is for, and the list of recent scenes.

use std::path::{Path, PathBuf};

use glam::Vec3Swizzles;
use serde_json::json;

use super::orbit;
use super::session::Session;
use super::tools::Tool;
use super::tools::hydrograph::is_series;
use crate::diagnostic::{Error, Result};
use crate::import::{Location, is_in_color, is_map};
use crate::inputs::Inputs;
use crate::output::write_whole;
use crate::scene::Origin;

const MOST_RECENT: usize = 8;

/// The key of the open scene that a file is for. None if it is a scene or a terrain of its own.
pub(super) fn key_for(path: &Path) -> Option<&'static str> {
    match &*path.extension()?.to_string_lossy().to_lowercase() {
        "obj" | "glb" | "gltf" => Some("prop"),
        "hdr" => Some("sky.hdr"),
        "cube" => Some("picture.lut"),
        "wgsl" => Some("picture.post"),
        "jpg" | "jpeg" => Some("terrain.drape"),
        "tif" | "tiff" | "png" | "webp" if is_in_color(&Location::disk(path)) => {
            Some("terrain.drape")
        }
        "csv" | "tsv" | "txt" | "dat" | "rdb" if is_series(&Location::disk(path)) => {
            Some("flow.source")
        }
        // A GeoPackage may hold either, and the Flood tab takes one as a map.
        "gpkg" => None,
        _ => is_map(path).then_some("town.features"),
    }
}

impl Session {
    /// Gives a file to a key, such as `key_for` names. A model stands in the middle of the picture, a
    /// source takes its hydrograph, and `picture.map` the run that it is to show the change from.
    pub(super) fn add_file(&mut self, key: &str, path: &Path) -> Result<()> {
        let whole = |path: &Path| {
            std::path::absolute(path).map_err(|cause| Error::file("open", path, cause))
        };
        let (file, folder) = (whole(path)?, whole(&self.document.scene().folder.join("."))?);
        let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy().into_owned();
        if key == "prop" {
            let camera = self.shot.camera;
            let point = orbit::pivot(&camera, &self.now(), camera.forward());
            self.tools.model = Some(name);
            return self.place(
                Tool::Prop,
                point.with_y(self.now().surface_at(point.xz().as_vec2()).into()),
            );
        }
        if key == "terrain.drape" && self.keys().terrain.is_none() {
            return Err(Error::new(
                "A photo is laid over a terrain; open its elevation file first",
            ));
        }
        let changes = match key {
            "town.features" => return self.add_map(name),
            "flow.source" => return self.add_hydrograph(name),
            "compare.scene" => vec![("compare", json!(null)), (key, json!(name))],
            "picture.map" => vec![("picture.against", json!(name)), (key, json!("change"))],
            _ => vec![(key, json!(name))],
        };
        self.edit_in_one_step(&Vec::from_iter(
            changes.into_iter().map(|(key, value)| (key.to_owned(), value)),
        ))
    }
}

fn recent_list() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("eyewall/recent.json"))
}

/// The latest first. Those that are gone are left out.
pub(super) fn recent() -> Vec<PathBuf> {
    let listed = recent_list()
        .and_then(|it| serde_json::from_slice::<Vec<PathBuf>>(&std::fs::read(it).ok()?).ok());
    listed.into_iter().flatten().filter(|path| path.exists()).collect()
}

/// Gives the list with this at its head. It is a convenience, so a failure to keep it is not reported.
pub(super) fn remember(origin: &Origin) -> Vec<PathBuf> {
    let mut paths = recent();
    if let (Origin::File(path) | Origin::Heightmap(path) | Origin::Pack(path), Some(list)) =
        (origin, recent_list())
        && let Ok(path) = std::path::absolute(path)
    {
        paths.retain(|other| *other != path);
        paths.insert(0, path);
        paths.truncate(MOST_RECENT);
        let _ =
            write_whole(&list, &Inputs::default(), |file| Ok(serde_json::to_writer(file, &paths)?));
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::{open, settle};

    #[test]
    fn a_photo_and_a_model_join_the_scene_and_a_grey_picture_is_a_terrain() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for extension in ["png", "tif"] {
            image::GrayImage::new(9, 9).save(path(&format!("grey.{extension}"))).unwrap();
            image::RgbImage::new(9, 9).save(path(&format!("photo.{extension}"))).unwrap();
            assert_eq!(key_for(&path(&format!("grey.{extension}"))), None);
        }
        std::fs::write(path("a.OBJ"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
        std::fs::write(path("scene.toml"), "terrain.noise.samples = 9").unwrap();
        let mut session = open(Scene::open(path("scene.toml")).unwrap());
        for name in ["photo.png", "photo.tif", "a.OBJ"] {
            session.add_file(key_for(&path(name)).unwrap(), &path(name)).unwrap();
            settle(&mut session);
        }
        assert!(session.world.drape.is_some() && session.keys().prop[0].model == "a.OBJ");
    }

    #[test]
    fn another_models_results_open_as_a_scene_that_takes_a_gauge() {
        let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/results");
        for name in ["feet.p01.hdf", "french.slf", "depths.xmdf", "nodes.nc"] {
            assert_eq!(key_for(&results.join(name)), None);
            let mut session = open(Scene::open(results.join(name)).unwrap());
            session.use_tool(Tool::Gauge, glam::DVec3::ZERO).unwrap();
            settle(&mut session);
            assert!(session.plays_results() && session.end() > Some(0.0), "{name}");
            assert_eq!((session.error(), session.world.gauges.len()), (None, 1));
        }
    }
}
