//! Reads the files that a scene names, and remembers them, so that a reload reads again only those
//! that have changed on disk.

use std::collections::HashMap;
use std::time::SystemTime;

use rayon::prelude::*;

use super::Shared;
use super::terrain::generate;
use crate::diagnostic::Result;
use crate::import::{self, Heightmap, Model};
use crate::scene::{Location, Scene, Terrain};

/// A file's length and time of change; none for one that is missing or built in.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp(location: &Location) -> Stamp {
    let Location::Disk(path) = location else { return None };
    std::fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()))
}

/// Something made from files, the first of which the scene names.
pub(super) struct Loaded<T> {
    pub value: Shared<T>,
    sources: Vec<(Location, Stamp)>,
    notices: Vec<String>,
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        let Self { value, sources, notices } = self;
        Self { value: value.clone(), sources: sources.clone(), notices: notices.clone() }
    }
}

impl<T> Loaded<T> {
    /// `previous` if it came from `location` and none of its files has changed, or else what `read`
    /// gives, with any further files that it read.
    fn new(
        location: &Location,
        previous: Option<&Self>,
        read: impl FnOnce(&mut Vec<String>) -> Result<(T, Vec<Location>)>,
    ) -> Result<Self> {
        let is_current = |known: &&Self| {
            known.sources.first().is_some_and(|(first, _)| first == location)
                && known.sources.iter().all(|(source, then)| stamp(source) == *then)
        };
        if let Some(known) = previous.filter(is_current) {
            return Ok(known.clone());
        }
        // Stamped before it is read, so that a change meanwhile is noticed next time.
        let (mut sources, mut notices) = (vec![(location.clone(), stamp(location))], Vec::new());
        let (value, others) = read(&mut notices)?;
        let others = others.into_iter().filter(|other| other != location);
        sources.extend(others.map(|other| (other.clone(), stamp(&other))));
        Ok(Self { value: Shared::new(value), sources, notices })
    }
}

#[derive(Clone, Default)]
pub(super) struct Files {
    pub survey: Option<Loaded<Heightmap>>,
    /// The keys that shaped the survey.
    survey_keys: Option<Terrain>,
    pub models: Vec<Loaded<Model>>,
    /// For each prop, an index into `models`.
    pub model_of_prop: Vec<usize>,
    pub drape: Option<Loaded<image::RgbaImage>>,
    pub panorama: Option<Loaded<image::Rgb32FImage>>,
}

impl Files {
    pub(super) fn read(scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<Self> {
        let mut files = Self::default();
        files.read_survey(scene, known, stage)?;
        files.read_models(scene, known, stage)?;
        if let Some(path) = scene.keys.terrain.as_ref().and_then(|terrain| terrain.drape.as_ref()) {
            let location = scene.locate(path);
            let drape = Loaded::new(&location, known.drape.as_ref(), |_| {
                stage("reading the drape");
                Ok((import::picture(&location)?, Vec::new()))
            });
            files.drape = Some(drape.map_err(|error| scene.error_at("terrain.drape", error))?);
        }
        if let Some(path) = &scene.keys.sky.hdr {
            let location = scene.locate(path);
            let panorama = Loaded::new(&location, known.panorama.as_ref(), |_| {
                stage("reading the sky");
                Ok((import::panorama(&location)?, Vec::new()))
            });
            files.panorama = Some(panorama.map_err(|error| scene.error_at("sky.hdr", error))?);
        }
        Ok(files)
    }

    fn read_survey(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        let Some(keys) = &scene.keys.terrain else { return Ok(()) };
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
            Some(path) => {
                let location = scene.locate(path);
                Loaded::new(&location, previous, |notices| {
                    stage("reading the terrain");
                    Ok((import::heightmap(&location, keys, notices)?, Vec::new()))
                })
                .map_err(|error| scene.error_at("terrain.heightmap", error))?
            }
            None => previous.cloned().unwrap_or_else(|| {
                stage("generating the terrain");
                let survey = generate::terrain(keys, &keys.noise.clone().unwrap_or_default());
                Loaded { value: Shared::new(survey), sources: Vec::new(), notices: Vec::new() }
            }),
        });
        Ok(())
    }

    fn read_models(&mut self, scene: &Scene, known: &Self, stage: &dyn Fn(&str)) -> Result<()> {
        let mut indices = HashMap::new();
        // Each file, and the first prop to name it.
        let mut wanted = Vec::new();
        for (prop, keys) in scene.keys.prop.iter().enumerate() {
            let index = indices.entry(scene.locate(&keys.model)).or_insert_with_key(|location| {
                wanted.push((location.clone(), prop));
                wanted.len() - 1
            });
            self.model_of_prop.push(*index);
        }
        let known: HashMap<_, _> = known.models.iter().map(|it| (&it.sources[0].0, it)).collect();
        if wanted.iter().any(|(location, _)| !known.contains_key(location)) {
            stage("reading the models");
        }
        let read = |(location, prop): &(Location, usize)| {
            Loaded::new(location, known.get(location).copied(), |notices| {
                let model = import::model(location, notices)?;
                let sources = model.sources.clone();
                Ok((model, sources))
            })
            .map_err(|error| scene.error_at(&format!("prop.{prop}.model"), error))
        };
        self.models = super::in_order(wanted.par_iter().map(read))?;
        Ok(())
    }

    /// The sources and the notices of everything that was read.
    fn records(&self) -> impl Iterator<Item = (&Vec<(Location, Stamp)>, &Vec<String>)> {
        (self.survey.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.models.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.drape.iter().map(|it| (&it.sources, &it.notices)))
            .chain(self.panorama.iter().map(|it| (&it.sources, &it.notices)))
    }

    pub(super) fn sources(&self) -> Vec<Location> {
        self.records().flat_map(|(sources, _)| sources).map(|(it, _)| it.clone()).collect()
    }

    pub(super) fn notices(&self) -> Vec<String> {
        self.records().flat_map(|(_, notices)| notices).cloned().collect()
    }
}
