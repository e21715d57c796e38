//! The scene file: its keys, and reading, checking, overriding and saving them.

mod bare;
mod check;
mod compare;
mod curve;
mod date;
mod document;
mod edit;
mod effects;
mod flow;
mod keys;
mod merge;
mod open;
mod places;
#[cfg(test)]
mod reference;
mod results;
mod rules;
pub mod schema;
mod series;
mod source;
mod splice;
mod story;
mod terrain;
#[cfg(test)]
mod tests;
mod timeline;
pub mod timing;
mod town;
#[cfg(test)]
mod track_tests;
mod water;
mod weather;

use std::path::PathBuf;
use std::sync::Arc;

pub use bare::BareScene;
pub use compare::Compare;
pub use date::Date;
pub use document::Document;
pub use edit::Change;
pub use open::builtin_scenes;
pub use results::{ResultsKeys, ResultsTable};
pub use series::{ColumnName, Series, SeriesColumn};
pub use source::{Origin, Source};
pub use story::*;
pub use timeline::Timeline;
pub use {effects::*, flow::*, keys::*, places::*, terrain::*, town::*, water::*, weather::*};

use crate::diagnostic::{Error, Result};
pub use crate::import::Location;
use crate::inputs::Inputs;

/// A scene file that has been read and checked.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Those that are on a track have their values of time 0.
    pub keys: Keys,
    pub timeline: Arc<Timeline>,
    /// What the scene's paths are relative to.
    pub folder: PathBuf,
    pub source: Arc<Source>,
}

impl Scene {
    /// Reads a scene file, a built-in scene such as `storm`, or a bare heightmap.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_source(Source::open(path.as_ref())?)
    }

    /// Reads a scene from TOML text. Its paths are relative to the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_source(Source { text: text.to_owned(), ..Source::default() })
    }

    pub fn from_source(source: Source) -> Result<Self> {
        let mut document = source.document()?;
        date::quote_all(&mut document);
        let fault = |fault: check::Fault| source.error_at(&fault.key, &fault.message);
        let timeline = Arc::new(Timeline::take_from(&mut document).map_err(fault)?);
        check::document(&document).map_err(fault)?;
        let flow = document.get("flow").and_then(|it| it.as_table_like());
        let flow = Vec::from_iter(flow.iter().flat_map(|it| it.iter()).map(|it| it.0.to_owned()));
        let keys = toml_edit::de::from_document(document)
            .map_err(|error| source.error_at("", error.message()))?;
        results::check(&keys, &flow).map_err(fault)?;
        rules::check(&keys, &timeline).map_err(fault)?;
        Ok(Self { keys, timeline, folder: source.origin.folder(), source: Arc::new(source) })
    }

    /// The scene as a still: its tracks stay as they are at `time`.
    pub fn held_at(&self, time: f64) -> Self {
        let mut still = Self { timeline: Arc::new(self.timeline.held(time)), ..self.clone() };
        self.timeline.apply(&mut still.keys, time);
        still
    }

    /// The same for figures and exports, if a level is on a track: its water is then filled for
    /// that time alone. A flow has no such track, and needs all of its rain's.
    pub fn filled_at(self, time: f64) -> Self {
        if self.has_moving_levels() { self.held_at(time) } else { self }
    }

    /// The scene time at which its tracks and its flow have ended, if it has any.
    pub fn end(&self) -> Option<f64> {
        let flow = self.keys.flow.as_ref().map(|flow| flow.duration / flow.speed);
        self.timeline.times().last().copied().into_iter().chain(flow).reduce(f64::max)
    }

    /// The least and greatest that a number ever is, given what it is when on no track.
    pub fn span(&self, key: &str, usual: f64) -> [f64; 2] {
        self.timeline.span(key).unwrap_or([usual; 2])
    }

    /// The lowest and highest that the ocean stands.
    pub fn sea_levels(&self) -> Option<[f64; 2]> {
        Some(self.span("ocean.level", self.keys.ocean.as_ref()?.level))
    }

    pub fn has_moving_levels(&self) -> bool {
        self.timeline.keys().any(|key| key.ends_with(".level"))
    }

    /// With each level that is on a track at one that `choose` takes from its lowest and highest.
    pub fn with_water_at(&self, choose: fn([f64; 2]) -> f64) -> Self {
        let mut scene = self.clone();
        for (index, lake) in scene.keys.lake.iter_mut().enumerate() {
            let levels = self.timeline.span(&format!("lake.{index}.level"));
            lake.level = levels.map_or(lake.level, |levels| Level::Metres(choose(levels)));
        }
        if let Some((ocean, levels)) = scene.keys.ocean.as_mut().zip(self.sea_levels()) {
            ocean.level = choose(levels);
        }
        scene
    }

    /// What its files are read through, and the record of them.
    pub fn inputs(&self) -> &Inputs {
        &self.source.inputs
    }

    /// Finds a path as the scene writes it.
    pub fn locate(&self, path: &str) -> Location {
        match path.strip_prefix("builtin:") {
            Some(name) => Location::builtin(name),
            None => self.inputs().locate(self.folder.join(path.replace('\\', "/"))),
        }
    }

    /// An error that points at the line of `key`, which is written as for `--set`: `lake.0.at`.
    pub fn error_at(&self, key: &str, message: impl std::fmt::Display) -> Error {
        self.source.error_at(key, &message.to_string())
    }
}
