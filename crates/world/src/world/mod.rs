//! A scene with its files loaded and its water generated. Nothing here needs a GPU.

mod build;
mod climate;
mod figures;
mod files;
mod flight;
mod flow;
mod framing;
mod labels;
mod lights;
mod moment;
mod places;
mod props;
mod query;
mod raster;
mod subject;
mod sun;
mod terrain;
#[cfg(test)]
mod tests;
mod valleys;
mod view;
mod water;
mod water_maps;
mod weather;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::iter::ParallelIterator;

pub use climate::Climate;
pub use flight::Flight;
pub use flow::*;
pub use lights::PlacedLight;
pub use moment::Moment;
pub use props::*;
pub use raster::simplify::simplified;
pub use sun::SunAngles;
pub use terrain::{Ground, GroundLayout};
pub use valleys::*;
pub use view::{Mount, Outlook};
pub use water::Lake;
pub use water::river::*;
pub use water::trial::Trial;
pub use water::{DamWall, Shores, Sills, WaterMesh};
pub use water_maps::WaterMaps;
pub use weather::*;

use crate::diagnostic::Result;
use crate::import::{Heightmap, Lut, Model};
use crate::scene::{Location, Scene};

/// A value with a number that no other has, so that what is derived from it can be cached.
#[derive(Debug)]
pub struct Shared<T> {
    pub id: u64,
    value: Arc<T>,
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), value: Arc::new(value) }
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, value: self.value.clone() }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A scene, loaded and flooded.
#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    /// The elevations as the files or the noise give them, with the lakes' basins dug: the source of
    /// every reported figure.
    pub survey: Option<Shared<Heightmap>>,
    pub ground: Option<Shared<Ground>>,
    /// Present when there is both ground and water.
    pub shores: Option<Shared<Shores>>,
    /// Present when a level over ground is on a track.
    pub sills: Option<Shared<Sills>>,
    /// In the order of the scene's.
    pub lakes: Shared<Vec<Lake>>,
    /// In the order of the scene's.
    pub rivers: Shared<Vec<River>>,
    pub flow: Option<Shared<Flow>>,
    pub dams: Shared<Vec<DamWall>>,
    pub models: Shared<Vec<Shared<Model>>>,
    /// In the order of the scene's.
    pub props: Shared<Vec<Prop>>,
    pub drape: Option<Shared<image::RgbaImage>>,
    pub panorama: Option<Shared<image::Rgb32FImage>>,
    pub lut: Option<Shared<Lut>>,
    /// The text of the user's own pass.
    pub post: Option<Shared<String>>,
    /// What the user should know about how the files were read.
    pub notices: Vec<String>,
    files: files::Files,
    sites: places::Sites,
    labels: Arc<[labels::Template]>,
    /// Found when it is first needed. Each load has its own, which its staged copies share.
    framing: Shared<OnceLock<framing::Framing>>,
    land: Option<build::NaturalGround>,
    /// Where the ocean lies on the drawn ground.
    sea: Option<Arc<water::fill::Flood>>,
}

/// A lake, the ocean, or water that the flow has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    Ocean,
    Lake(usize),
    Floodwater,
}

impl Body {
    /// Its number in `Shores` and in shaders.
    pub fn number(self) -> u32 {
        match self {
            Self::Ocean => 0,
            Self::Lake(index) => index as u32 + 1,
            Self::Floodwater => 513,
        }
    }
}

impl World {
    /// Reads the scene's files and generates its water.
    pub fn load(scene: &Scene) -> Result<Self> {
        Self::reload(scene, None, &|_| ())
    }

    /// What tells this load from every other.
    pub fn id(&self) -> u64 {
        self.framing.id
    }

    /// The scene's lakes, in order. One whose level is on a track is at its highest.
    pub fn lakes(&self) -> &[Lake] {
        &self.lakes
    }

    /// Every file that it was made from, but for the scene itself.
    pub fn sources(&self) -> Vec<Location> {
        self.files.sources()
    }
}

/// Collects work done in parallel, and reports the first error whichever came soonest.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
