//! The keys of `[town]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Paths;

/// Buildings, roads and woods on the terrain. The buildings are obstacles to a flow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Town {
    /// A map, or a list of them: OpenStreetMap's XML, GeoJSON, or anything that `ogr2ogr` reads. Without OpenStreetMap's tags, each polygon is a building.
    pub features: Option<Paths>,
    /// The property that holds a building's height, or metres for them all. Absent: the usual tags, then `surface`, then a guess from the footprint.
    pub height: Option<BuildingHeight>,
    /// The property that holds the height of its eaves. Where they are as high as the building, the roof is flat.
    pub eaves: Option<String>,
    /// A surface model, for heights, roof shapes and trees; or whether the heightmap is one. Absent: true if walls and roofs are found in it.
    pub surface: Option<SurfaceModel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum BuildingHeight {
    Metres(#[schemars(range(min = 1, max = 1000))] f64),
    Property(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SurfaceModel {
    IsHeightmap(bool),
    File(String),
}

impl Town {
    /// The paths of its files, as they are written.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.features.iter().flat_map(Paths::all).chain(self.surface_file())
    }

    pub fn surface_file(&self) -> Option<&String> {
        if let Some(SurfaceModel::File(path)) = &self.surface { Some(path) } else { None }
    }
}
