//! A scene with its files loaded and its water generated. Nothing here needs a GPU.

mod build;
mod climate;
mod files;
mod flow;
mod moment;
mod places;
mod props;
mod query;
mod raster;
mod subject;
mod terrain;
#[cfg(test)]
mod tests;
mod view;
mod water;
mod weather;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::iter::ParallelIterator;

pub(crate) use climate::Climate;
pub(crate) use flow::*;
pub(crate) use moment::Moment;
pub(crate) use props::*;
pub(crate) use terrain::{Ground, GroundLayout};
pub use water::Lake;
pub(crate) use water::river::*;
pub(crate) use water::{DamWall, Shores, WaterMesh};
pub(crate) use weather::*;

use crate::diagnostic::Result;
use crate::import::{Heightmap, Model};
use crate::scene::{Location, Scene};

/// A value with a number that no other has, so that what is derived from it can be cached.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    pub id: u64,
    value: Arc<T>,
}

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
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
    pub(crate) scene: Scene,
    /// The elevations as the files or the noise give them, with the lakes' basins dug: the source of
    /// every reported figure.
    pub(crate) survey: Option<Shared<Heightmap>>,
    pub(crate) ground: Option<Shared<Ground>>,
    /// Present when there is both ground and water.
    pub(crate) shores: Option<Shared<Shores>>,
    /// In the order of the scene's.
    pub(crate) lakes: Shared<Vec<Lake>>,
    /// In the order of the scene's.
    pub(crate) rivers: Shared<Vec<River>>,
    pub(crate) flow: Option<Shared<Flow>>,
    pub(crate) dams: Shared<Vec<DamWall>>,
    pub(crate) models: Shared<Vec<Shared<Model>>>,
    /// In the order of the scene's.
    pub(crate) props: Shared<Vec<Prop>>,
    pub(crate) drape: Option<Shared<image::RgbaImage>>,
    pub(crate) panorama: Option<Shared<image::Rgb32FImage>>,
    /// What the user should know about how the files were read.
    pub(crate) notices: Vec<String>,
    files: files::Files,
    sites: places::Sites,
    land: Option<build::NaturalGround>,
    /// Where the ocean lies on the drawn ground.
    sea: Option<Arc<water::fill::Flood>>,
}

/// A lake, the ocean, or water that the flow has moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Ocean,
    Lake(usize),
    Floodwater,
}

impl Body {
    /// Its number in `Shores` and in shaders.
    pub(crate) fn number(self) -> u32 {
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

    /// The scene's lakes, in order.
    pub fn lakes(&self) -> &[Lake] {
        &self.lakes
    }

    /// Every file that it was made from, but for the scene itself.
    pub(crate) fn sources(&self) -> Vec<Location> {
        self.files.sources()
    }
}

/// Collects work done in parallel, and reports the first error whichever came soonest.
fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
