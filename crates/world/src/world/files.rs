//! Reads the files that a scene names, and remembers them, so that a reload reads again only those
//! that have changed on disk.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::Shared;
use super::flow::{bed_survey, read_results};
use super::pack::Readings;
use super::terrain::{generate, repair};
use super::town::TownFiles;
use crate::diagnostic::Result;
use crate::import::{self, Heightmap, Lut, Model, Record, Results};
use crate::inputs::Metadata;
use crate::scene::{Location, Paths, ResultsKeys, Scene, Terrain, Town};

/// None for a file that is missing.
type Stamp = Option<Metadata>;

fn stamp(location: &Location) -> Stamp {
    location.metadata().ok()
}

/// Something made from files.
pub(super) struct Loaded<T> {
    pub value: Shared<T>,
    /// As the scene names them.
    named: Vec<Location>,
    sources: Vec<(Location, Stamp)>,
    notices: Vec<String>,
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        let Self { value, named, sources, notices } = self;
        Self {
            value: value.clone(),
            named: named.clone(),
            sources: sources.clone(),
            notices: notices.clone(),
        }
    }
}

impl<T> Loaded<T> {
    /// `previous` if it came from `named` and none of its files has changed, or else what `read` gives.
    fn new(
        named: &[Location],
        previous: Option<&Self>,
        read: impl FnOnce(&mut Record) -> Result<T>,
    ) -> Result<Self> {
        let is_current = |known: &&Self| {
            known.named == named
                && known.sources.iter().all(|(source, then)| stamp(source) == *then)
        };
        if let Some(known) = previous.filter(is_current) {
            // They are inputs of this scene too, though it does not read them again.
            known.sources.iter().for_each(|(source, _)| source.recorded_with(&named[0]).record());
            return Ok(known.clone());
        }
        // Stamped before they are read, so that a change meanwhile is noticed next time.
        let stamped = |location: &Location| (location.clone(), stamp(location));
        let (mut sources, mut record) =
            (Vec::from_iter(named.iter().map(stamped)), Record::default());
        let value = Shared::new(read(&mut record)?);
        let mut seen = HashSet::<_>::from_iter(named);
        sources.extend(record.sources.iter().filter(|other| seen.insert(other)).map(stamped));
        Ok(Self { value, named: named.to_vec(), sources, notices: record.notices })
    }

    /// The one file that a key names, if it names one.
    fn of_key(
        scene: &Scene,
        (key, path): (&str, &Option<String>),
        previous: &Option<Self>,
        read: impl FnOnce(&Location) -> Result<T>,
    ) -> Result<Option<Self>> {
        let loaded = path.as_ref().map(|path| {
            let named = [scene.locate(path)];
            Self::new(&named, previous.as_ref(), |_| read(&named[0]))
        });
        loaded.transpose().map_err(|error| scene.error_at(key, error))
    }
}

fn locate(scene: &Scene, paths: &Paths) -> Vec<Location> {
    paths.all().iter().map(|path| scene.locate(path)).collect()
}

#[derive(Clone, Default)]
pub(super) struct Files {
    pub survey: Option<Loaded<Heightmap>>,
    /// The keys that shaped the survey.
    survey_keys: Option<Terrain>,
    pub results: Option<Loaded<Results>>,
    /// With the keys of the terrain, where the results are its ground too.
    results_keys: Option<(ResultsKeys, Option<Terrain>)>,
    pub town: Option<Loaded<TownFiles>>,
    town_keys: Option<Town>,
    pub models: Vec<Loaded<Model>>,
    /// For each prop, an index into `models`.
    pub model_of_prop: Vec<usize>,
    pub drape: Option<Loaded<image::RgbaImage>>,
    pub panorama: Option<Loaded<image::Rgb32FImage>>,
    pub lut: Option<Loaded<Lut>>,
    pub post: Option<Loaded<String>>,
    /// Lines and rasters, which are read on every load.
    pub others: Vec<Location>,
    pub readings: Readings,
}

impl Files {
    pub(super) fn read(scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<Self> {
        let mut files = Self::default();
        files.read_survey(scene, known, stage)?;
        files.read_results(scene, known, stage)?;
        files.read_town(scene, known, stage)?;
        files.read_models(scene, known, stage)?;
        let drape = scene.keys.terrain.as_ref().and_then(|terrain| terrain.drape.as_ref());
        if let Some((paths, survey)) = drape.zip(files.survey.as_ref().map(|it| &it.value)) {
            let is_on_it = |_: &&_| known.survey.as_ref().is_some_and(|old| old.value == *survey);
            let named = locate(scene, paths);
            let drape = Loaded::new(&named, known.drape.as_ref().filter(is_on_it), |record| {
                stage("reading the drape");
                import::drape(&named, survey, record)
            });
            files.drape = Some(drape.map_err(|error| scene.error_at("terrain.drape", error))?);
        }
        let (sky, picture) = (&scene.keys.sky, &scene.keys.picture);
        files.panorama = Loaded::of_key(scene, ("sky.hdr", &sky.hdr), &known.panorama, |file| {
            stage("reading the sky");
            import::panorama(file)
        })?;
        files.lut = Loaded::of_key(scene, ("picture.lut", &picture.lut), &known.lut, import::lut)?;
        files.post =
            Loaded::of_key(scene, ("picture.post", &picture.post), &known.post, import::shader)?;
        Ok(files)
    }

    fn read_survey(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        let Some(keys) = scene.keys.terrain.as_ref().filter(|_| !scene.keys.is_on_model_bed())
        else {
            return Ok(());
        };
        self.survey_keys = Some(Terrain {
            drape: None,
            surround: true,
            scatter: true,
            forest: 0.0,
            tree_line: None,
            snow_line: None,
            ..keys.clone()
        });
        let previous = known.survey.as_ref().filter(|_| known.survey_keys == self.survey_keys);
        self.survey = Some(match &keys.heightmap {
            Some(paths) => {
                let named = locate(scene, paths);
                Loaded::new(&named, previous, |record| {
                    stage("reading the terrain");
                    let mut survey = import::heightmap(&named, &keys.raster_options(), record)?;
                    repair::fill_voids(&mut survey, keys.voids);
                    Ok(survey)
                })
                .map_err(|error| scene.error_at("terrain.heightmap", error))?
            }
            None => previous.cloned().unwrap_or_else(|| {
                stage("generating the terrain");
                let survey = generate::terrain(keys, &keys.noise.clone().unwrap_or_default());
                let (named, sources, notices) = Default::default();
                Loaded { value: Shared::new(survey), named, sources, notices }
            }),
        });
        Ok(())
    }

    /// With no terrain, their bed is the survey.
    fn read_results(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        let Some(keys) = scene.keys.results() else { return Ok(()) };
        let terrain = self.survey.as_ref().map(|it| &it.value);
        let place =
            |it: &Terrain| Terrain { crop: it.crop, crs: it.crs.clone(), ..Terrain::default() };
        let bare =
            terrain.is_none().then(|| scene.keys.terrain.as_ref().map(place).unwrap_or_default());
        self.results_keys = Some((keys.clone(), bare));
        let known_survey = known.survey.as_ref().map(|it| &it.value);
        let is_same = known.results_keys == self.results_keys
            && terrain.is_none_or(|it| Some(it) == known_survey);
        let previous = known.results.as_ref().filter(|_| is_same);
        let fail = |error| scene.error_at("flow.results", error);
        let results = Loaded::new(&[scene.locate(&keys.table().file)], previous, |record| {
            stage("reading the results");
            read_results(scene, terrain.map(|it| &**it), record)
        });
        let results = self.results.insert(results.map_err(fail)?);
        if terrain.is_none() {
            let is_same = previous.is_some_and(|old| old.value == results.value);
            let bed = |_: &mut Record| bed_survey(&results.value);
            self.survey = Some(
                Loaded::new(&[], known.survey.as_ref().filter(|_| is_same), bed).map_err(fail)?,
            );
        }
        Ok(())
    }

    /// The scene with what it leaves to its results: the duration, and a terrain of their bed.
    pub(super) fn completed(&self, mut scene: Scene) -> Scene {
        /// Simulated seconds, of a flood of one time.
        const STILL: f64 = 1.0;
        const FEW_TREES: f32 = 0.15;
        const WET_SHARE_OF_A_SEA: f32 = 0.4;
        /// A cut block that is more times as long as it is wide looks like a plank.
        const LONGEST_BLOCK: f64 = 5.0;
        if let Some((flow, results)) = scene.keys.flow.as_mut().zip(self.results.as_ref()) {
            let last = results.value.header.seconds.last().copied().filter(|&it| it > 0.0);
            if flow.duration == 0.0 {
                flow.duration = last.unwrap_or(STILL);
            }
            if scene.keys.is_on_model_bed() {
                let document = scene.source.document().unwrap_or_default();
                let is_given =
                    |key| document.get("terrain").is_some_and(|it| it.get(key).is_some());
                let terrain = scene.keys.terrain.get_or_insert_default();
                // Invented woods would hide the flood, and invented land would stand in for its sea.
                if !is_given("forest") {
                    terrain.forest = FEW_TREES;
                }
                if !is_given("surround") {
                    let [least, most] = results.value.mesh.bounds();
                    terrain.surround = results.value.header.wet_share < WET_SHARE_OF_A_SEA
                        || (most - least).max_element()
                            > LONGEST_BLOCK * (most - least).min_element();
                }
            }
        }
        scene
    }

    fn read_town(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        self.town_keys.clone_from(&scene.keys.town);
        let survey = match (&self.survey, &self.town_keys) {
            (Some(survey), _) => &survey.value,
            (None, None) => return Ok(()),
            (None, Some(_)) => {
                return Err(
                    scene.error_at("town", "a town needs ground to stand on; add a [terrain]")
                );
            }
        };
        let is_same = known.town_keys == self.town_keys
            && known.survey.as_ref().is_some_and(|old| old.value == *survey);
        let named =
            Vec::from_iter(self.town_keys.iter().flat_map(Town::paths).map(|it| scene.locate(it)));
        let read = |record: &mut Record| TownFiles::read(scene, survey, record, stage);
        self.town = Some(Loaded::new(&named, known.town.as_ref().filter(|_| is_same), read)?);
        Ok(())
    }

    /// The survey, without the buildings and trees of a surface model.
    pub(super) fn bare_ground(&self) -> Option<&Shared<Heightmap>> {
        let bare = self.town.as_ref().and_then(|town| town.value.bare_ground.as_ref());
        bare.or(self.survey.as_ref().map(|survey| &survey.value))
    }

    fn read_models(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        let mut indices = HashMap::new();
        // Each file, and the first prop to name it.
        let mut wanted = Vec::new();
        for (prop, keys) in scene.keys.prop.iter().enumerate() {
            let mut model = scene.locate(&keys.model);
            model.trusted_folder =
                keys.textures.as_ref().map(|it| scene.locate(it).path().to_owned());
            let index = indices.entry(model).or_insert_with_key(|location| {
                wanted.push((location.clone(), prop));
                wanted.len() - 1
            });
            self.model_of_prop.push(*index);
        }
        let known: HashMap<_, _> = known.models.iter().map(|it| (&it.named[0], it)).collect();
        if wanted.iter().any(|(location, _)| !known.contains_key(location)) {
            stage("reading the models");
        }
        let read = |(location, prop): &(Location, usize)| {
            Loaded::new(std::slice::from_ref(location), known.get(location).copied(), |record| {
                let model = import::model(location, &mut record.notices)?;
                record.sources.clone_from(&model.sources);
                Ok(model)
            })
            .map_err(|error| scene.error_at(&format!("prop.{prop}.model"), error))
        };
        self.models = super::in_order(wanted.par_iter().map(read))?;
        Ok(())
    }

    /// The sources and the notices of everything that was read.
    fn records(&self) -> impl Iterator<Item = (&Vec<(Location, Stamp)>, &Vec<String>)> {
        (self.survey.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.results.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.town.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.models.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.drape.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.panorama.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.lut.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.post.iter().map(|it| (&it.sources, &it.notices)))
    }

    pub(super) fn sources(&self) -> Vec<Location> {
        let stamped = self.records().flat_map(|(sources, _)| sources).map(|(it, _)| it);
        stamped.chain(&self.others).cloned().collect()
    }

    pub(super) fn notices(&self) -> Vec<String> {
        self.records().flat_map(|(_, notices)| notices).cloned().collect()
    }
}
