//! A town: its buildings, roads and trees, from maps and from a surface model.

mod assemble;
mod guess;
mod index;
mod load;
mod mesh;
mod outline;
mod palette;
mod streets;
mod surface;
mod tags;

use std::sync::OnceLock;

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use serde_json::{Value, json};

use super::Polygon;
use crate::import::Properties;
use guess::Density;
use index::Index;
pub(super) use load::TownFiles;
pub use mesh::{Detail, TownMesh, TownSite, TownTile, TownVertex};
pub use streets::{StreetMap, StreetPoint};

/// Places are the scene's x and z.
pub struct Town {
    /// Those that reach onto the terrain, in the order of their files.
    pub buildings: Vec<Building>,
    /// Those that a map or a surface model places one by one, from west to east.
    trees: Vec<Tree>,
    /// The names of the properties that could be heights.
    pub numeric_properties: Vec<String>,
    /// What is drawn of the buildings.
    parts: Vec<Part>,
    roads: Vec<Road>,
    /// The features that are roads or paths, drawn or not.
    road_count: usize,
    areas: Vec<(Land, Polygon)>,
    /// What a surface model shows of the ground, if there is one.
    surveyed: Option<surface::GroundCover>,
    density: Density,
    streets: OnceLock<StreetMap>,
    building_index: Index,
    part_index: Index,
    /// Of the terrain.
    half_size: DVec2,
    /// Degrees, which decide what roofs are made of.
    lon_lat: Option<DVec2>,
}

/// One feature of a map, or one roof of a surface model.
#[derive(Clone, Debug)]
pub struct Building {
    pub polygons: Vec<Polygon>,
    /// Square metres, less its courtyards.
    pub area: f64,
    /// Metres from the ground to its top.
    pub height: f32,
    /// False for a canopy or a bridge between houses, which water passes under.
    pub is_on_ground: bool,
    /// As JSON, which takes a tenth of the memory.
    properties: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tree {
    pub place: Vec2,
    pub height: f32,
    /// Across its crown.
    pub width: f32,
    pub is_conifer: bool,
}

/// One outline with one roof: a whole building, or a part of one. Heights are from the ground.
#[derive(Clone, Debug)]
struct Part {
    polygon: Polygon,
    bottom: f32,
    eaves: f32,
    top: f32,
    roof: Roof,
    usage: Usage,
    storeys: Option<f32>,
    /// In sRGB.
    wall_color: Option<[u8; 3]>,
    roof_color: Option<[u8; 3]>,
    /// Decides all that the map does not say. A building's parts share it.
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Roof {
    Flat,
    /// With the direction of its ridge, if that is known.
    Gabled(Option<DVec2>),
    Hipped,
    /// One slope, which rises in this direction.
    Skillion(Option<DVec2>),
    Pyramidal,
    Dome,
}

/// Numbered as in `town/lib/facade.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Usage {
    House,
    Apartments,
    Offices,
    Warehouse,
    Garage,
    Church,
    Canopy,
}

#[derive(Clone, Debug)]
struct Road {
    line: Vec<DVec2>,
    class: RoadClass,
    /// Metres between its kerbs.
    width: f32,
    is_bridge: bool,
    is_one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RoadClass {
    Motorway,
    Main,
    Residential,
    Service,
    Footway,
    Crossing,
    Railway,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Land {
    /// Built-up, with gardens.
    Settled,
    /// A park or a field.
    Green,
    Wood,
    /// The bed of a river or a pond, where nothing grows.
    Water,
    Paved,
    CarPark,
}

impl Town {
    /// The index of a building that covers a place.
    pub fn building_at(&self, place: DVec2) -> Option<usize> {
        let covers = |index: &usize| {
            self.buildings[*index].polygons.iter().any(|polygon| outline::holds(polygon, place))
        };
        self.building_index.near(place).find(covers)
    }

    /// Whether a point is within a building, whose roof is taken as level at half its rise.
    pub(super) fn encloses(&self, point: DVec3, ground_at: impl Fn(DVec2) -> f32) -> bool {
        let place = point.xz();
        self.part_index.near(place).map(|it| &self.parts[it]).any(|part| {
            let height = point.y as f32 - outline::ground_level(&part.polygon, &ground_at);
            let is_over_floor = part.bottom <= 0.0 || height > part.bottom;
            is_over_floor
                && height < part.eaves.midpoint(part.top)
                && outline::holds(&part.polygon, place)
        })
    }

    /// Those that stand in a box of x and z, or on its western or northern side.
    pub fn trees_within(&self, [least, most]: [Vec2; 2]) -> impl Iterator<Item = &Tree> {
        let [first, end] =
            [least.x, most.x].map(|x| self.trees.partition_point(|it| it.place.x < x));
        self.trees[first..end].iter().filter(move |it| (least.y..most.y).contains(&it.place.y))
    }

    pub fn figures(&self) -> Value {
        let area = self.buildings.iter().fold(0.0, |sum, building| sum + building.area);
        json!({
            "buildings": self.buildings.len(),
            "footprint_area": area,
            "roads": self.road_count,
            "trees": self.trees.len(),
        })
    }
}

impl Building {
    /// The feature's own.
    pub fn properties(&self) -> Properties {
        serde_json::from_str(&self.properties).unwrap_or_default()
    }
}

impl Part {
    /// From 0 to 1, and unrelated for each `purpose`.
    fn random(&self, purpose: u64) -> f32 {
        random(self.seed, purpose)
    }
}

fn random(seed: u64, purpose: u64) -> f32 {
    let bits = crate::math::splitmix64(seed ^ purpose.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// From a place, so that it does not depend on the order of features.
fn seed_at(place: DVec2) -> u64 {
    let [x, z] = (place * 4.0).round().as_ivec2().to_array().map(|it| u64::from(it as u32));
    crate::math::splitmix64(x << 32 | z)
}
