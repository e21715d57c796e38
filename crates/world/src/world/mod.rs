//! A scene with its files loaded and its water generated. Nothing here needs a GPU.

mod build;
mod climate;
mod compare;
mod figures;
mod files;
mod flight;
mod flow;
mod framing;
mod labels;
mod lights;
mod moment;
mod pack;
mod places;
mod props;
mod query;
mod raster;
mod subject;
mod sun;
mod terrain;
#[cfg(test)]
mod tests;
mod town;
mod valleys;
mod view;
mod water;
mod water_maps;
mod weather;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::iter::ParallelIterator;

pub use climate::Climate;
pub use compare::{Compared, Pane};
pub use figures::{
    BuildingGauges, CellWater, FloodFigures, FloodSnapshot, Gauge, MAX_DEPTH_FILE, MAX_LEVEL_FILE,
    Outline, WallGauge, max_depths_in,
};
pub use flight::Flight;
pub use flow::*;
pub use lights::PlacedLight;
pub use moment::Moment;
pub use props::*;
pub use raster::contour::Polygon;
pub use raster::simplify::simplified;
pub use sun::{SunAngles, bearing_of_north};
pub use terrain::{Ground, GroundLayout};
pub use town::{
    Building, Detail, StreetMap, StreetPoint, Town, TownMesh, TownSite, TownTile, TownVertex, Tree,
};
pub use valleys::*;
pub use view::{Mount, ViewSetup};
pub use water::Lake;
pub use water::river::*;
pub use water::trial::LakePreview;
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

/// A scene, loaded and flooded. It never changes: water on a track is at its highest in it.
#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    /// The elevations as the files or the noise give them, with the lakes' basins dug: the source of
    /// every reported figure.
    pub survey: Option<Shared<Heightmap>>,
    pub ground: Option<Shared<Ground>>,
    /// Present with a `[town]`, or when the heightmap is a surface model. `survey` is then the bare ground.
    pub town: Option<Shared<Town>>,
    /// Present when there is both ground and water.
    pub shores: Option<Shared<Shores>>,
    /// Present when a level over ground is on a track.
    pub sills: Option<Shared<Sills>>,
    /// In the order of the scene's.
    pub lakes: Shared<Vec<Lake>>,
    /// In the order of the scene's.
    pub rivers: Shared<Vec<River>>,
    pub flow: Option<Shared<Flow>>,
    pub gauges: Vec<Gauge>,
    pub sections: Vec<FlowSection>,
    /// Present when there is both a town and a flow.
    pub building_gauges: Option<Shared<BuildingGauges>>,
    /// The greatest depth over each cell's bed in the run that `picture.against` names; negative
    /// where that has no data.
    pub against: Option<Shared<Vec<f32>>>,
    /// Each prop that the flow carries, and how it lies at time 0.
    pub adrift: Vec<(usize, Pose)>,
    pub dams: Shared<Vec<DamWall>>,
    pub models: Shared<Vec<Shared<Model>>>,
    /// In the order of the scene's.
    pub props: Shared<Vec<Prop>>,
    pub drape: Option<Shared<image::RgbaImage>>,
    pub panorama: Option<Shared<image::Rgb32FImage>>,
    pub lut: Option<Shared<Lut>>,
    /// The text of the user's own pass.
    pub post: Option<Shared<String>>,
    /// The case that is drawn beside this one, and what this one is then called.
    pub compared: Option<Arc<Compared>>,
    pub caption: Option<String>,
    /// What the user should know about how the files were read.
    pub notices: Vec<String>,
    files: files::Files,
    sites: places::ResolvedPlaces,
    labels: Arc<[labels::Template]>,
    /// Found when it is first needed. Each load has its own.
    framing: Shared<OnceLock<framing::Framing>>,
    land: Option<build::NaturalGround>,
    /// Where the ocean lies on the drawn ground.
    sea: Option<Arc<water::fill::FloodFill>>,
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

    pub fn at(&self, time: f64) -> Moment<'_> {
        Moment::new(self, time)
    }

    /// A named view, or else the scene's own camera, at `time`: but for what waves and a flow do to it.
    pub fn view(&self, name: Option<&str>, time: f64) -> Result<ViewSetup> {
        let moment = self.at(time);
        moment.view(&moment.view_keys(name)?)
    }

    /// The drawn ground's elevation.
    pub fn ground_at(&self, place: DVec2) -> f32 {
        self.ground.as_ref().map_or(0.0, |ground| ground.height_at(place.as_vec2()))
    }

    /// Where a ray first meets the ground, through any water.
    pub fn pick_ground(&self, origin: DVec3, direction: Vec3) -> Option<DVec3> {
        let direction = direction.as_dvec3().try_normalize()?;
        Some(origin + direction * self.ground.as_ref()?.hit(origin, direction)?)
    }

    /// How far the terrain's own samples reach along x and z.
    pub fn half_size(&self) -> Vec2 {
        self.ground.as_ref().map_or(Vec2::ZERO, |ground| ground.layout.core_size() / 2.0)
    }

    pub fn has_water(&self) -> bool {
        self.scene.keys.ocean.is_some() || !self.lakes.is_empty()
    }

    /// The lowest and highest that the ocean or a lake ever stands.
    pub fn levels_of(&self, body: Body) -> Option<[f64; 2]> {
        match body {
            Body::Ocean => self.scene.sea_levels(),
            Body::Lake(index) => self.lakes.get(index).map(|lake| lake.levels),
            Body::Floodwater => None,
        }
    }

    /// Whether a track moves, turns or scales prop `index`.
    pub fn is_prop_tracked(&self, index: usize) -> bool {
        !self.scene.timeline.is_empty() && self.scene.timeline.moves(&format!("prop.{index}"))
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
