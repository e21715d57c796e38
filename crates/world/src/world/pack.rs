//! A world as a pack: its scene, with each path leading to what was read there.

use std::collections::BTreeMap;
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
}

/// By key, written as for `--set`.
pub(super) type Readings = BTreeMap<String, Reading>;

/// A pack that is being made.
pub(super) struct Packer {
    files: PackWriter,
    scene: BareScene,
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

    /// Adds a file that is named after a key, and makes that key lead to it.
    pub(super) fn replace(&mut self, key: &str, extension: &str, bytes: &[u8]) -> Result<()> {
        let name = file_name(key, extension);
        self.add(&name, bytes)?;
        self.set(key, &name)
    }
}

fn file_name(key: &str, extension: &str) -> String {
    format!("{}.{extension}", key.replace('.', "-"))
}

impl World {
    /// The bytes of a pack that gives this world.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let scene = BareScene::of(&self.scene.source)?;
        let mut pack = Packer { files: PackWriter::new()?, scene };
        self.pack_terrain(&mut pack)?;
        self.pack_town(&mut pack)?;
        self.pack_pictures(&mut pack)?;
        self.pack_models(&mut pack)?;
        self.pack_readings(&mut pack)?;
        let bytes = pack.files.finish(&pack.scene.to_string())?;
        check(&bytes).map_err(|cause| cannot_pack(format_args!("it would not open: {cause}")))?;
        Ok(bytes)
    }

    fn pack_terrain(&self, pack: &mut Packer) -> Result<()> {
        let is_read = self.scene.keys.terrain.as_ref().is_some_and(|it| it.heightmap.is_some());
        // The world's own survey has the lakes' basins dug into it.
        let Some(survey) = self.files.survey.as_ref().filter(|_| is_read) else { return Ok(()) };
        RASTER_KEYS.iter().for_each(|key| pack.remove(&format!("terrain.{key}")));
        pack.replace("terrain.heightmap", packed::GRID, &packed::survey(&survey.value)?)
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
                    pack.add(&file_name(&key, &extension), &bytes)?;
                }
            }
            let stem = stems.entry(model).or_insert_with(|| key.clone());
            pack.set(&key, &file_name(stem, packed::MESH))?;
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
    World::survey_only(&Scene::from_source(source)?).map(drop)
}
