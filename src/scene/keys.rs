//! The keys of a scene file, but for those of terrain, water and weather.
//!
//! These types are the single description of the format: their doc comments, defaults and ranges
//! become the JSON Schema, which in turn drives validation and the scene reference.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Effects, Flow, Lake, Line, Lines, Ocean, Place, Position, Rain, River, Storm, Terrain, Wind,
};

/// An eyewall scene. Metres, seconds and degrees; x is east, y up and z south.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Keys {
    /// The version of the scene format. Absent: 1.
    #[schemars(range(min = 1, max = 1))]
    pub version: Option<u32>,
    pub terrain: Option<Terrain>,
    /// Where the picture is taken from. Absent: a view that frames the scene.
    pub camera: Option<Viewpoint>,
    pub view: Vec<NamedView>,
    pub sun: Sun,
    pub sky: Sky,
    pub wind: Wind,
    #[schemars(length(max = 256))]
    pub lake: Vec<Lake>,
    pub ocean: Option<Ocean>,
    #[schemars(length(max = 256))]
    pub river: Vec<River>,
    pub flow: Option<Flow>,
    pub rain: Option<Rain>,
    pub storm: Option<Storm>,
    #[schemars(length(max = 10_000))]
    pub prop: Vec<Prop>,
    pub picture: Picture,
    pub effects: Effects,
}

impl Keys {
    /// The paths of the files and folders that it names, as they are written.
    pub(crate) fn paths(&self) -> Vec<&String> {
        let terrain = self.terrain.iter().flat_map(|it| it.heightmap.iter().chain(&it.drape));
        let mut paths = Vec::from_iter(terrain.flat_map(|it| it.all()).chain(&self.sky.hdr));
        for lake in &self.lake {
            match &lake.dams {
                Lines::File(path) => paths.push(path),
                Lines::List(lines) => paths.extend(lines.iter().filter_map(Line::file)),
            }
            paths.extend(lake.outline.as_ref().and_then(Line::file));
        }
        paths.extend(self.river.iter().filter_map(|river| river.path.file()));
        paths.extend(self.prop.iter().flat_map(|it| it.path.file().into_iter().chain([&it.model])));
        paths
    }

    pub(crate) fn exaggeration(&self) -> f32 {
        self.terrain.as_ref().map_or(1.0, |terrain| terrain.exaggeration)
    }
}

/// A camera. What it leaves out comes from the view that frames the scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Viewpoint {
    /// Where the camera is.
    pub position: Option<Position>,
    /// The point at the centre of the picture.
    pub look_at: Option<Position>,
    /// Vertical field of view. Absent: 60.
    #[schemars(range(min = 1, max = 170))]
    pub fov: Option<f32>,
}

/// A named camera, for `--view` and the V key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NamedView {
    /// What `--view` calls it.
    pub name: String,
    #[serde(flatten)]
    pub viewpoint: Viewpoint,
    /// The sun in this view, if it differs from the scene's.
    pub sun: Option<Sun>,
}

/// The sun. Below the horizon it is night, and the moon lights the scene from the opposite side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Sun {
    /// Compass bearing.
    #[schemars(range(min = -720, max = 720))]
    pub azimuth: f32,
    /// Angle above the horizon.
    #[schemars(range(min = -90, max = 90))]
    pub elevation: f32,
}

impl Default for Sun {
    fn default() -> Self {
        Self { azimuth: 245.0, elevation: 30.0 }
    }
}

/// The sky and the air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Sky {
    /// An equirectangular .hdr or .exr that lights the scene. Absent: the computed atmosphere.
    pub hdr: Option<String>,
    /// The share of the computed sky under high cloud. Absent: 0.35, or overcast in rain.
    #[schemars(range(min = 0, max = 1))]
    pub clouds: Option<f32>,
    /// Thickness of the haze: 0 is none, 1 a fine day.
    #[schemars(range(min = 0, max = 100))]
    pub haze: f32,
}

impl Default for Sky {
    fn default() -> Self {
        Self { hdr: None, clouds: None, haze: 1.0 }
    }
}

/// A model in the scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Prop {
    /// A .glb, .gltf or .obj file, or one of eyewall's own as "builtin:boat.obj".
    pub model: String,
    /// Puts the model's origin exactly here.
    pub position: Option<Position>,
    /// Where it stands on the ground, or floats if there is water.
    pub at: Option<Place>,
    /// One factor, or one each for x, y and z.
    #[serde(default)]
    pub scale: Scale,
    /// The compass bearing that the model's -z points to; on a path, added to the direction of travel.
    #[serde(default)]
    #[schemars(range(min = -720, max = 720))]
    pub heading: f32,
    /// The model's up axis.
    #[serde(default)]
    pub up: UpAxis,
    /// A loop that it travels.
    #[serde(default)]
    pub path: Line,
    /// Metres a second along the path.
    #[serde(default = "walking_pace")]
    #[schemars(range(min = 0, max = 200))]
    pub speed: f32,
    /// Whether it shows in the water's reflection and refraction.
    #[serde(default = "yes")]
    pub mirrored: bool,
    /// Whether a `[flow]` carries it away. Absent: if it begins afloat, and has no path.
    pub drifts: Option<bool>,
    /// Whether a `[flow]` has to go round it, as round a building. This changes the flow's figures.
    #[serde(default)]
    pub obstacle: bool,
}

fn walking_pace() -> f32 {
    2.0
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Scale {
    Uniform(#[schemars(range(min = 1e-6, max = 1e6))] f32),
    PerAxis(#[schemars(inner(range(min = 1e-6, max = 1e6)))] [f32; 3]),
}

impl Default for Scale {
    fn default() -> Self {
        Self::Uniform(1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum UpAxis {
    #[default]
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    #[default]
    Realistic,
    Toon,
}

/// How the picture is made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Picture {
    /// "toon" gives sky, terrain and props banded light and simple shapes.
    pub style: Style,
    /// Stops of brightness added to the automatic exposure.
    #[schemars(range(min = -10, max = 10))]
    pub exposure: f32,
    /// Size of the reflection target as a share of the picture's. Absent: set by the quality.
    #[schemars(range(min = 0.05, max = 1))]
    pub reflection_scale: Option<f32>,
    /// Size of the refraction target as a share of the picture's. Absent: set by the quality.
    #[schemars(range(min = 0.05, max = 1))]
    pub refraction_scale: Option<f32>,
}
