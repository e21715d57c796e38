//! The keys of a scene file, but for those of terrain, water and weather.
//!
//! These types are the single description of the format: their doc comments, defaults and ranges
//! become the JSON Schema, which in turn drives validation and the scene reference. What follows a
//! `=>` says whether a track can move the key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::timing::table;
use super::{
    Compare, Date, Effects, FlowKeys, Label, Lake, Light, Line, Lines, Ocean, Place, Position,
    PropName, Rain, River, Storm, Terrain, Town, Track, Wind,
};

table! {
    /// An eyewall scene. Metres, seconds and degrees; x is east, y up and z south.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Keys {
        /// The version of the scene format. Absent: 1.
        #[schemars(range(min = 1, max = 1))]
        pub version: Option<u32>,
        pub terrain: Option<Terrain> => Table,
        pub town: Option<Town>,
        /// Where the picture is taken from. Absent: a view that frames the scene.
        pub camera: Option<Viewpoint> => Table,
        pub view: Vec<NamedView> => Table,
        pub sun: Sun => Table,
        pub sky: Sky => Table,
        pub wind: Wind => Table,
        #[schemars(length(max = 256))]
        pub lake: Vec<Lake> => Table,
        pub ocean: Option<Ocean> => Table,
        #[schemars(length(max = 256))]
        pub river: Vec<River> => Table,
        pub flow: Option<FlowKeys>,
        pub rain: Option<Rain> => Table,
        pub storm: Option<Storm> => Table,
        #[schemars(length(max = 10_000))]
        pub prop: Vec<Prop> => Table,
        #[schemars(length(max = 256))]
        pub light: Vec<Light> => Table,
        #[schemars(length(max = 256))]
        pub label: Vec<Label> => Table,
        #[schemars(length(max = 1024))]
        pub track: Vec<Track>,
        pub picture: Picture => Table,
        pub compare: Option<Compare>,
        pub effects: Effects => Uniform,
    }
}

impl Keys {
    /// The paths of the files and folders that it names, as they are written.
    pub fn paths(&self) -> Vec<&String> {
        let terrain = self.terrain.iter().flat_map(|it| it.heightmap.iter().chain(&it.drape));
        let mut paths = Vec::from_iter(terrain.flat_map(|it| it.all()).chain(&self.sky.hdr));
        paths.extend(self.picture.lut.iter().chain(&self.picture.post));
        paths.extend(self.town.iter().flat_map(Town::paths));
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

    /// The index of a prop, if there is such a one.
    pub fn find_prop(&self, name: &PropName) -> Option<usize> {
        match name {
            PropName::Index(index) => Some(*index as usize).filter(|&it| it < self.prop.len()),
            PropName::Name(name) => self.prop.iter().position(|it| it.name.as_ref() == Some(name)),
        }
    }

    pub fn exaggeration(&self) -> f32 {
        self.terrain.as_ref().map_or(1.0, |terrain| terrain.exaggeration)
    }
}

table! {
    /// A camera. What it leaves out comes from the view that frames the scene.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Viewpoint {
        /// Where the camera is.
        pub position: Option<Position> => Uniform,
        /// The point at the centre of the picture.
        pub look_at: Option<Position> => Uniform,
        /// Vertical field of view. Absent: 60.
        #[schemars(range(min = 1, max = 170))]
        pub fov: Option<f32> => Uniform,
        /// The `name` or index of a prop to travel with. `position` and `look_at` are then metres to its right, above it and behind it.
        pub follow: Option<PropName>,
        /// Whether it rises and falls with the water beneath it.
        pub float: bool => Uniform,
        /// Metres to what is sharp. Absent: everything is.
        #[schemars(range(min = 0.1, max = 1e7))]
        pub focus: Option<f32> => Uniform,
        /// The f-number of a 35 mm camera's lens, with `focus`. Absent: 2.8.
        #[schemars(range(min = 0.01, max = 128))]
        pub aperture: Option<f32> => Uniform,
    }
}

impl Viewpoint {
    pub const DEFAULT_APERTURE: f32 = 2.8;
}

table! {
    /// A named camera, for `--view` and the V key.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct NamedView {
        /// What `--view` calls it.
        pub name: String,
        #[serde(flatten)]
        pub viewpoint: Viewpoint => Flattened,
        /// The sun in this view, if it differs from the scene's.
        pub sun: Option<Sun> => Table,
    }
}

table! {
    /// The sun. Below the horizon it is night, and the moon lights the scene from the opposite side.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Sun {
        /// Compass bearing.
        #[schemars(range(min = -720, max = 720))]
        pub azimuth: f32 => Rebaked,
        /// Angle above the horizon.
        #[schemars(range(min = -90, max = 90))]
        pub elevation: f32 => Rebaked,
        /// In place of those two: where the real sun is then, as in `2024-06-21T18:30:00+02:00`.
        pub at: Option<Date> => Rebaked,
        /// Degrees east, for `at`. Absent: the terrain's.
        #[schemars(range(min = -360, max = 360))]
        pub lon: Option<f64> => Rebaked,
        /// Degrees north, for `at`. Absent: the terrain's.
        #[schemars(range(min = -90, max = 90))]
        pub lat: Option<f64> => Rebaked,
    }
}

impl Default for Sun {
    fn default() -> Self {
        Self { azimuth: 245.0, elevation: 30.0, at: None, lon: None, lat: None }
    }
}

table! {
    /// The sky and the air.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Sky {
        /// An equirectangular .hdr or .exr that lights the scene. Absent: the computed atmosphere.
        pub hdr: Option<String>,
        /// The share of the computed sky under cloud that stays overhead. Absent: 0.35, only cirrus with `cumulus`, or overcast in rain.
        #[schemars(range(min = 0, max = 1))]
        pub clouds: Option<f32> => Rebaked,
        /// The share of the sky under clouds that have volume and cast shadows.
        #[schemars(range(min = 0, max = 1))]
        pub cumulus: f32 => Rebaked,
        /// Elevation of their base. Absent: 1200 above the sea, or the lowest ground.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub cloud_base: Option<f32> => Uniform,
        /// Thickness of the haze: 0 is none, 1 a fine day.
        #[schemars(range(min = 0, max = 100))]
        pub haze: f32 => Uniform,
        /// Mist that lies in valleys and on water: 0.3 is a veil, and 1 a fog.
        #[schemars(range(min = 0, max = 10))]
        pub mist: f32 => Rebaked,
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self { hdr: None, clouds: None, cumulus: 0.0, cloud_base: None, haze: 1.0, mist: 0.0 }
    }
}

table! {
    /// A model in the scene.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct Prop {
        /// What a camera that follows it, or a light on it, calls it.
        pub name: Option<String>,
        /// A .glb, .gltf or .obj file, or one of eyewall's own as "builtin:boat.obj".
        pub model: String,
        /// A folder that the model may take textures from, besides its own and those near it.
        pub textures: Option<String>,
        /// Puts the model's origin exactly here.
        pub position: Option<Position> => Prebuilt,
        /// Where it stands on the ground, or floats if there is water.
        pub at: Option<Place> => Prebuilt,
        /// One factor, or one each for x, y and z.
        #[serde(default)]
        pub scale: Scale => Prebuilt,
        /// The compass bearing that the model's -z points to; on a path, added to the direction of travel.
        #[serde(default)]
        #[schemars(range(min = -720, max = 720))]
        pub heading: f32 => Prebuilt,
        /// The model's up axis.
        #[serde(default)]
        pub up: UpAxis,
        /// A loop that it travels.
        #[serde(default)]
        pub path: Line,
        /// Metres a second along the path.
        #[serde(default = "walking_pace")]
        #[schemars(range(min = 0, max = 200))]
        pub speed: f32 => Prebuilt,
        /// Whether it shows in the water's reflection and refraction.
        #[serde(default = "yes")]
        pub mirrored: bool => Uniform,
        /// Whether a `[flow]` carries it away. Absent: if it begins afloat, and has no path.
        pub drifts: Option<bool>,
        /// Whether a `[flow]` has to go round it, as round a building. This changes the flow's figures.
        #[serde(default)]
        pub obstacle: bool,
    }
}

fn walking_pace() -> f32 {
    2.0
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Scale {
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
pub enum UpAxis {
    #[default]
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    #[default]
    Realistic,
    Toon,
}

table! {
    /// How the picture is made.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Picture {
        /// "toon" gives sky, terrain and props banded light and simple shapes.
        pub style: Style => Rebaked,
        /// Stops of brightness added to the automatic exposure.
        #[schemars(range(min = -10, max = 10))]
        pub exposure: f32 => Uniform,
        /// Size of the reflection target as a share of the picture's. Absent: set by the quality.
        #[schemars(range(min = 0.05, max = 1))]
        pub reflection_scale: Option<f32> => Uniform,
        /// Size of the refraction target as a share of the picture's. Absent: set by the quality.
        #[schemars(range(min = 0.05, max = 1))]
        pub refraction_scale: Option<f32> => Uniform,
        /// White balance: light of so many kelvin looks white, so less gives a bluer picture. Absent: 6500.
        #[schemars(range(min = 1500, max = 40_000))]
        pub temperature: Option<f32> => Uniform,
        /// A .cube file that grades the finished sRGB picture.
        pub lut: Option<String>,
        /// A .wgsl file with your own last pass over the HDR picture.
        pub post: Option<String>,
        /// Colours the water by this, or the buildings by the depth at their walls, with a legend. All but "depth" and "max-depth" need a `[flow]`.
        pub map: Option<Map> => Uniform,
        /// A folder that `simulate` wrote: the run that "change" is measured from.
        pub against: Option<String>,
        /// The top of the map's scale, in the unit of its figure; for "arrival", simulated seconds. Absent: fitted to the scene.
        #[schemars(range(min = 0.01, max = 1e9))]
        pub map_max: Option<f32> => Uniform,
        /// Adds a north arrow and a scale bar.
        pub compass: bool => Uniform,
    }
}

impl Picture {
    /// The white balance that changes nothing.
    pub const NEUTRAL_KELVIN: f32 = 6500.0;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Map {
    Depth,
    Speed,
    Arrival,
    MaxDepth,
    Hazard,
    Change,
    Buildings,
}
