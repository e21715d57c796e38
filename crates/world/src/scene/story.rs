//! The keys of `[[track]]`, `[[label]]` and `[[light]]`.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::timing::table;
use super::{Color, Place, Position};

/// Moves one key over time. It holds its first value before its first time, and its last after.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Track {
    /// The key that moves, written as for `--set`: "lake.0.level".
    pub key: String,
    /// Seconds of scene time, rising.
    #[schemars(length(min = 1, max = 4096), inner(range(min = -1e9, max = 1e9)))]
    pub times: Vec<f64>,
    /// One for each time: numbers, lists of numbers, places, colours or dates.
    #[schemars(schema_with = "any_values")]
    pub values: Vec<serde_json::Value>,
    /// "smooth" starts and ends at rest, and passes through the values between without overshooting.
    #[serde(default)]
    pub ease: Ease,
}

/// They are checked against the key that they are for.
fn any_values(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": { "title": "value" } })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ease {
    #[default]
    Smooth,
    Linear,
    Step,
}

table! {
    /// Words over the picture.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct Label {
        /// Braces take `time` or a field of `info --json`, as in "{lakes.0.level:.1} m". "{{" is a brace.
        pub text: String,
        /// Labels in one corner stand under each other. Absent: "top-left", unless it has `at`.
        pub corner: Option<Corner> => Uniform,
        /// What it is pinned to, in place of a corner. A place is on the ground or the water.
        pub at: Option<Anchor> => Uniform,
        /// The first and last second at which it shows. Absent: always.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        pub times: Option<[f64; 2]> => Uniform,
        /// The height of its letters, as a share of the picture's.
        #[serde(default = "label_size")]
        #[schemars(range(min = 0.005, max = 0.5))]
        pub size: f32 => Uniform,
        /// Of its letters. Absent: white.
        pub color: Option<Color> => Uniform,
    }
}

fn label_size() -> f32 {
    0.04
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "place or position")]
pub enum Anchor {
    Position(Position),
    Place(Place),
}

table! {
    /// A lamp.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct Light {
        /// Where it is; on a prop, metres to its right, above it and behind it. Absent: the prop's origin.
        pub position: Option<Position> => Uniform,
        /// The `name` or index of the prop that carries it.
        pub on: Option<PropName>,
        /// Absent: a warm white.
        pub color: Option<Color> => Uniform,
        /// All of its light: 800 is a household bulb, and 20,000 a floodlight.
        #[serde(default = "lumens")]
        #[schemars(range(min = 0, max = 1e8))]
        pub lumens: f32 => Uniform,
        /// Degrees across its beam. Absent: it shines all round.
        #[schemars(range(min = 1, max = 360))]
        pub cone: Option<f32> => Uniform,
        /// What its beam points at; on a prop, an offset too. Absent: straight down.
        pub look_at: Option<Position> => Uniform,
        /// Of its glowing bulb, in metres. 0 shows none.
        #[serde(default = "bulb_radius")]
        #[schemars(range(min = 0, max = 100))]
        pub radius: f32 => Uniform,
    }
}

impl Light {
    pub const DEFAULT_COLOR: Color = Color([0xff, 0xe2, 0xbd]);
}

fn lumens() -> f32 {
    4000.0
}

fn bulb_radius() -> f32 {
    0.08
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum PropName {
    Index(#[schemars(range(max = 9999))] u32),
    Name(String),
}
