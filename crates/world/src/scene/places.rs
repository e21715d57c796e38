//! The ways to say where something is: in the scene's metres, on the terrain's map, or on the globe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "place")]
pub enum Place {
    Local(#[schemars(inner(range(min = -1e7, max = 1e7)))] [f64; 2]),
    Map {
        /// Easting and northing, in the terrain's own coordinates.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        map: [f64; 2],
    },
    Globe {
        /// Degrees east, on WGS 84.
        #[schemars(range(min = -360, max = 360))]
        lon: f64,
        /// Degrees north, on WGS 84.
        #[schemars(range(min = -90, max = 90))]
        lat: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "position")]
pub enum Position {
    Local(#[schemars(inner(range(min = -1e7, max = 1e7)))] [f64; 3]),
    Map {
        /// Easting and northing, in the terrain's own coordinates.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        map: [f64; 2],
        #[serde(flatten)]
        height: Height,
    },
    Globe {
        /// Degrees east, on WGS 84.
        #[schemars(range(min = -360, max = 360))]
        lon: f64,
        /// Degrees north, on WGS 84.
        #[schemars(range(min = -90, max = 90))]
        lat: f64,
        #[serde(flatten)]
        height: Height,
    },
    Over {
        /// x and z.
        #[schemars(inner(range(min = -1e7, max = 1e7)))]
        at: [f64; 2],
        #[serde(flatten)]
        height: Height,
    },
}

// A position has one of the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Height {
    /// Metres above the datum: its y.
    #[schemars(range(min = -1e7, max = 1e7))]
    pub elevation: Option<f64>,
    /// Metres above the ground, or above the water where there is some.
    #[schemars(range(min = -1e7, max = 1e7))]
    pub above_ground: Option<f64>,
}

impl Position {
    pub fn split(self) -> (Place, Height) {
        match self {
            Self::Local([x, y, z]) => {
                (Place::Local([x, z]), Height { elevation: Some(y), above_ground: None })
            }
            Self::Map { map, height } => (Place::Map { map }, height),
            Self::Globe { lon, lat, height } => (Place::Globe { lon, lat }, height),
            Self::Over { at, height } => (Place::Local(at), height),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "line")]
pub enum Line {
    Points(Vec<Place>),
    File(#[schemars(title = "GeoJSON file")] String),
}

impl Line {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Points(points) if points.is_empty())
    }

    pub fn file(&self) -> Option<&String> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Default for Line {
    fn default() -> Self {
        Self::Points(Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Lines {
    List(Vec<Line>),
    File(#[schemars(title = "GeoJSON file")] String),
}

impl Default for Lines {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Paths {
    One(String),
    List(#[schemars(length(min = 1))] Vec<String>),
}

impl Paths {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::List(paths) => paths,
        }
    }
}
