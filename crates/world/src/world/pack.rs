//! A world as a pack: its scene, with each path leading to what was read there.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

use super::World;
use crate::diagnostic::Result;
use crate::geo::Resampling;
use crate::import::{self, Lattice, Location, Record, TimeSeries, packed};
use crate::inputs::{Inputs, Memory};
use crate::pack::{PackWriter, cannot_pack};
use crate::scene::{BareScene, Scene, Source};

/// The keys that say how to read the terrain's files, which a pack has no more use for.
#[rustfmt::skip]
const RASTER_KEYS: [&str; 10] = [
    "crop", "crs", "nodata", "height_scale", "height_offset", "cell_size", "height_range", "encoding",
    "raw_size", "byte_order",
];

/// What was read from the file that a key names.
#[derive(Clone)]
pub(super) enum Reading {
    Lines(Arc<[Vec<DVec2>]>),
    Series(Arc<TimeSeries>),
    /// It is read again, since its values are too large to keep.
    Raster {
        file: Location,
        lattice: Lattice,
        resampling: Resampling,
        unit: Option<f64>,
    },
    /// A raster that was put right by another file, which a pack then does not need.
    Values(Lattice, Arc<[f32]>),
}

/// By key, written as for `--set`.
pub(super) type Readings = BTreeMap<String, Reading>;

/// A pack that is being made.
pub(super) struct Packer {
    files: PackWriter,
    scene: BareScene,
    /// What the names of this scene's files begin with.
    prefix: &'static str,
    /// The name of each file that `replace` has added, by its hash.
    added: HashMap<u64, String>,
}

impl Packer {
    pub(super) fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.files.add(name, bytes)
    }

    pub(super) fn set(&mut self, key: &str, name: &str) -> Result<()> {
        self.scene.set(key, name)
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.scene.remove(key);
    }

    /// Adds a file that is named after a key, unless it has the same already, and makes the key lead to it.
    pub(super) fn replace(&mut self, key: &str, extension: &str, bytes: &[u8]) -> Result<()> {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((extension, bytes));
        if let Some(name) = self.added.get(&hash).cloned() {
            return self.set(key, &name);
        }
        let name = self.file_name(key, extension);
        self.add(&name, bytes)?;
        self.added.insert(hash, name.clone());
        self.set(key, &name)
    }

    pub(super) fn file_name(&self, key: &str, extension: &str) -> String {
        format!("{}{}.{extension}", self.prefix, key.replace('.', "-"))
    }
}

impl World {
    /// The bytes of a pack that gives this world.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let scene = BareScene::of(&self.scene.source)?;
        let mut pack =
            Packer { files: PackWriter::new()?, scene, prefix: "", added: HashMap::new() };
        self.pack_files(&mut pack)?;
        self.pack_compared(&mut pack)?;
        let bytes = pack.files.finish(&pack.scene.to_string())?;
        check(&bytes).map_err(|cause| cannot_pack(format_args!("it would not open: {cause}")))?;
        Ok(bytes)
    }

    fn pack_files(&self, pack: &mut Packer) -> Result<()> {
        self.pack_terrain(pack)?;
        self.pack_results(pack)?;
        self.pack_town(pack)?;
        self.pack_pictures(pack)?;
        self.pack_models(pack)?;
        self.pack_readings(pack)
    }

    /// A case that is this scene without some keys needs nothing of its own.
    fn pack_compared(&self, pack: &mut Packer) -> Result<()> {
        let is_named = self.scene.keys.compare.as_ref().is_some_and(|it| it.scene.is_some());
        let Some(other) = self.compared.as_ref().map(|it| &it.world).filter(|_| is_named) else {
            return Ok(());
        };
        let own = std::mem::replace(&mut pack.scene, BareScene::of(&other.scene.source)?);
        pack.prefix = "compare-";
        other.pack_files(pack)?;
        let text = std::mem::replace(&mut pack.scene, own).to_string();
        pack.prefix = "";
        // That text is already without them.
        pack.remove("compare.without");
        pack.scene.set("compare.names", vec![other.caption.clone(), self.caption.clone()])?;
        pack.replace("compare.scene", "toml", text.as_bytes())
    }

    fn pack_terrain(&self, pack: &mut Packer) -> Result<()> {
        let is_read = self.scene.keys.terrain.as_ref().is_some_and(|it| it.heightmap.is_some());
        // The world's own survey has the lakes' basins dug into it.
        let Some(survey) = self.files.survey.as_ref().filter(|_| is_read) else { return Ok(()) };
        RASTER_KEYS.iter().for_each(|key| pack.remove(&format!("terrain.{key}")));
        pack.replace("terrain.heightmap", packed::GRID, &packed::survey(&survey.value)?)
    }

    fn pack_results(&self, pack: &mut Packer) -> Result<()> {
        let Some(results) = &self.files.results else { return Ok(()) };
        let folder = pack.file_name("flow.results", "times");
        let name = results.value.write_compact(&folder, |name, bytes| pack.add(name, bytes))?;
        pack.remove("flow.results");
        pack.set("flow.results", &name)
    }

    fn pack_pictures(&self, pack: &mut Packer) -> Result<()> {
        if let Some(drape) = &self.files.drape {
            pack.replace("terrain.drape", "png", &packed::png(&drape.value)?)?;
        }
        if let Some(sky) = &self.panorama {
            pack.replace("sky.hdr", "exr", &packed::exr(sky)?)?;
        }
        if let Some(lut) = &self.lut {
            pack.replace("picture.lut", "cube", packed::cube(lut).as_bytes())?;
        }
        // A compared case is drawn with the other's pass, or with none.
        pack.remove("picture.post");
        if let Some(post) = &self.post {
            pack.replace("picture.post", "wgsl", packed::without_comments(post).as_bytes())?;
        }
        Ok(())
    }

    fn pack_models(&self, pack: &mut Packer) -> Result<()> {
        // Each model is named after the first prop that uses it.
        let mut stems = BTreeMap::new();
        for (prop, &model) in self.files.model_of_prop.iter().enumerate() {
            pack.remove(&format!("prop.{prop}.textures"));
            if self.scene.locate(&self.scene.keys.prop[prop].model).is_builtin() {
                continue;
            }
            let key = format!("prop.{prop}.model");
            if !stems.contains_key(&model) {
                for (extension, bytes) in packed::model(&self.models[model])? {
                    pack.add(&pack.file_name(&key, &extension), &bytes)?;
                }
            }
            let stem = stems.entry(model).or_insert_with(|| key.clone());
            pack.set(&key, &pack.file_name(stem, packed::MESH))?;
        }
        Ok(())
    }

    fn pack_readings(&self, pack: &mut Packer) -> Result<()> {
        for (key, reading) in &self.files.readings {
            let (extension, bytes) = match (reading, self.survey.as_deref()) {
                (Reading::Lines(lines), _) => (packed::LINES, packed::lines(lines)?),
                (Reading::Series(series), _) => (packed::SERIES, packed::series(series)?),
                (Reading::Raster { file, lattice, resampling, unit }, Some(survey)) => {
                    let (grids, record) = ((survey, lattice), &mut Record::default());
                    let values = import::overlay(file, grids, *resampling, *unit, record)?;
                    (packed::GRID, packed::overlay(lattice, &values)?)
                }
                (Reading::Raster { .. }, None) => continue,
                (Reading::Values(lattice, values), _) => {
                    (packed::GRID, packed::overlay(lattice, values)?)
                }
            };
            pack.replace(key, extension, &bytes)?;
        }
        Ok(())
    }
}

/// A path that was left in the scene leads nowhere from inside a pack, and is found here.
fn check(bytes: &[u8]) -> Result<()> {
    let name = Path::new("scene.eyewall");
    let source = Source::open_in(Inputs::new(Memory::from_iter([(name, bytes)])), name)?;
    let scene = Scene::from_source(source)?;
    let compared = scene.compared()?.map(|(other, _)| other);
    [scene].iter().chain(&compared).try_for_each(|scene| World::survey_only(scene).map(drop))
}
