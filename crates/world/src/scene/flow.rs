//! The keys of `[flow]`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check::Fault;
use super::{Date, Line, Place, ResultsKeys, Series};

/// Water that moves, by the shallow-water equations. The lakes and the ocean are the water at time 0. A series is a number, a list of [seconds, value], a file of times or dates and values, or { file, column, unit, date_order }; it is linear between its points and holds beyond them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlowKeys {
    /// Another model's result file, or a folder of its rasters, to play in place of solving; or { file, mesh, crs, unit, interval }, for what the file does not say.
    pub results: Option<ResultsKeys>,
    /// Simulated seconds. After them the water holds still. Absent: those of `results`.
    // Then it is 0 in a scene, and the file's in the scene of a world.
    #[serde(default, skip_serializing_if = "is_absent")]
    #[schemars(range(min = 1e-3, max = 1e9))]
    pub duration: f64,
    /// The date of time 0, with its offset from UTC. Absent: the earliest first row of the scene's dated series.
    pub start: Option<Date>,
    /// Simulated seconds for each second of scene time.
    #[serde(default = "real_time")]
    #[schemars(range(min = 1e-3, max = 1e6))]
    pub speed: f64,
    /// Metres across a cell. Absent: the terrain's, coarsened past 4,097 cells a side.
    #[schemars(range(min = 1e-3, max = 1e5))]
    pub cell_size: Option<f64>,
    /// Manning's n, or a raster of it.
    #[serde(default)]
    pub roughness: Roughness,
    /// At the data's edge: "open", as if the ground went on; "closed", a wall; or "fall", a free overfall. A table sets `west`, `east`, `north`, `south` and `nodata` each on its own. The flow crosses gaps within the survey unless `nodata` is set.
    #[serde(default)]
    pub edges: Edges,
    /// A raster of the water's surface at time 0, besides the lakes and the ocean. It is in the unit that it states, or else in the terrain file's.
    pub initial_level: Option<String>,
    /// The same of the water's depth, such as an earlier run's `depth.tif`.
    pub initial_depth: Option<String>,
    /// A series of millimetres an hour, or true for the scene's `rain.rate`. Absent: none.
    pub rain: Option<Rainfall>,
    /// A series of millimetres an hour that the ground takes in wherever it is wet, or a raster of them. Absent: none.
    pub infiltration: Option<Series>,
    /// The depth that counts as the water's arrival.
    #[serde(default = "ankle_deep")]
    #[schemars(range(min = 0, max = 100))]
    pub wet_depth: f64,
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub source: Vec<FlowSource>,
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub breach: Vec<Breach>,
    pub sea: Option<Sea>,
    #[serde(default)]
    #[schemars(length(max = 4096))]
    pub gauge: Vec<Gauge>,
    #[serde(default)]
    #[schemars(length(max = 1024))]
    pub wall: Vec<WallKeys>,
    #[serde(default)]
    #[schemars(length(max = 1024))]
    pub culvert: Vec<CulvertKeys>,
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub section: Vec<SectionKeys>,
}

fn is_absent(duration: &f64) -> bool {
    *duration == 0.0
}

fn real_time() -> f64 {
    1.0
}

fn ankle_deep() -> f64 {
    0.1
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Rainfall {
    AsDrawn(bool),
    Series(Series),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Roughness {
    Uniform(#[schemars(range(min = 0, max = 1))] f64),
    Raster(String),
}

impl Roughness {
    /// Of pasture, or of a clean natural channel.
    pub const USUAL: f64 = 0.033;
}

impl Default for Roughness {
    fn default() -> Self {
        Self::Uniform(Self::USUAL)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Boundary {
    #[default]
    Open,
    Closed,
    Fall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    West,
    East,
    North,
    South,
    Nodata,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Edges {
    All(Boundary),
    Each(EachEdge),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EachEdge {
    pub west: Boundary,
    pub east: Boundary,
    pub north: Boundary,
    pub south: Boundary,
    pub nodata: Option<Boundary>,
}

impl Default for Edges {
    fn default() -> Self {
        Self::All(Boundary::Open)
    }
}

impl Edges {
    pub fn boundary(self, edge: Edge) -> Boundary {
        match self {
            Self::All(boundary) => boundary,
            Self::Each(EachEdge { west, east, north, south, nodata }) => {
                [west, east, north, south, nodata.unwrap_or_default()][edge as usize]
            }
        }
    }

    /// If not, a gap within the survey is ground that was missed.
    pub fn names_nodata(self) -> bool {
        matches!(self, Self::Each(EachEdge { nodata: Some(_), .. }))
    }
}

/// A spring, a river that comes in, or a drain. Its rate is shared evenly among its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlowSource {
    /// Its middle.
    pub at: Option<Place>,
    /// Of the circle about `at` that it covers. Absent: one cell.
    #[schemars(range(min = 0, max = 1e7))]
    pub radius: Option<f64>,
    /// In place of `at`: a line that it lies along.
    pub line: Option<Line>,
    /// A series of cubic metres a second. A negative rate drains what water there is.
    pub rate: Series,
}

/// The failure of a lake's dams, which are walls until then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Breach {
    /// The lake's index or name.
    pub lake: IndexOrName,
    /// Simulated seconds at which it begins.
    #[schemars(range(min = 0, max = 1e9))]
    pub start: f64,
    /// Seconds in which the dam wears down evenly to the ground; 0 is at once.
    #[schemars(range(min = 0, max = 1e9))]
    pub duration: f64,
    /// The middle of the only stretch that goes. Absent: all of the dams.
    pub at: Option<Place>,
    /// Of that stretch.
    #[schemars(range(min = 1e-3, max = 1e7))]
    pub width: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum IndexOrName {
    Index(#[schemars(range(max = 255))] u32),
    Name(String),
}

impl Default for IndexOrName {
    fn default() -> Self {
        Self::Index(0)
    }
}

/// A tide or a surge, which sets the level at an edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sea {
    /// Where it comes in. Absent: wherever the ocean meets the data's edge.
    pub edge: Option<Edge>,
    /// A series of elevations.
    pub level: Series,
}

/// A place whose level `eyewall simulate` records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gauge {
    /// The heading of its column.
    pub name: String,
    /// It reads the water that stands at this place.
    pub at: Place,
}

/// A flood wall or a levee. It holds water up to its crest, and then spills as a weir.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WallKeys {
    /// Along the middle of its top.
    pub line: Line,
    /// The elevation of its top.
    #[schemars(range(min = -1e5, max = 1e5))]
    pub crest: Option<f64>,
    /// In place of `crest`: the metres that its top stands above the ground.
    #[schemars(range(min = 1e-2, max = 1e3))]
    pub height: Option<f64>,
    /// How it is drawn. The flow is the same for both.
    #[serde(default)]
    pub style: WallStyle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WallStyle {
    #[default]
    Concrete,
    Earth,
}

/// A pipe or a box with square headwalls. It carries water either way, under whatever lies between its ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CulvertKeys {
    /// One mouth. Its floor is on the ground there.
    pub from: Place,
    /// The other.
    pub to: Place,
    /// Of a pipe.
    #[schemars(range(min = 0.05, max = 30))]
    pub diameter: Option<f64>,
    /// Of a box, in place of `diameter`.
    #[schemars(range(min = 0.05, max = 200))]
    pub width: Option<f64>,
    /// Of that box.
    #[schemars(range(min = 0.05, max = 30))]
    pub height: Option<f64>,
    /// Manning's n of the barrel: 0.013 for concrete, 0.024 for corrugated metal.
    #[serde(default = "concrete")]
    #[schemars(range(min = 0, max = 1))]
    pub roughness: f64,
}

fn concrete() -> f64 {
    0.013
}

/// A line across which `eyewall simulate` records the discharge, positive towards its right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SectionKeys {
    /// The heading of its column.
    pub name: String,
    /// Its right is as seen from above, going from its first point to its last.
    pub line: Line,
}

impl FlowKeys {
    /// The rules that tie one of its keys to another.
    pub(super) fn check(&self) -> Result<(), Fault> {
        let fault = |key: String, message: &str| Err(Fault { key, message: message.to_owned() });
        for (index, source) in self.source.iter().enumerate() {
            let key = format!("flow.source.{index}");
            if source.at.is_some() == source.line.is_some() {
                return fault(key, "a source needs either `at` or `line`");
            }
            if source.line.is_some() && source.radius.is_some() {
                return fault(key + ".radius", "`radius` goes with `at`; a line has none");
            }
        }
        for (index, breach) in self.breach.iter().enumerate() {
            if breach.at.is_some() != breach.width.is_some() {
                let message = "a stretch needs both `at` and `width`; with neither, all of it goes";
                return fault(format!("flow.breach.{index}"), message);
            }
        }
        let mut names = HashSet::from(["time"]);
        for (index, gauge) in self.gauge.iter().enumerate() {
            if !names.insert(&gauge.name) {
                let message = "another gauge, or the column of times, has this name; rename it";
                return fault(format!("flow.gauge.{index}.name"), message);
            }
        }
        for (index, wall) in self.wall.iter().enumerate() {
            if wall.crest.is_some() == wall.height.is_some() {
                let message = "a wall needs either a `crest`, which is an elevation, or a `height`";
                return fault(format!("flow.wall.{index}"), message);
            }
        }
        for (index, culvert) in self.culvert.iter().enumerate() {
            if !matches!(
                (culvert.diameter, culvert.width, culvert.height),
                (Some(_), None, None) | (None, Some(_), Some(_))
            ) {
                let message = "a culvert needs either a `diameter`, or a `width` and a `height`";
                return fault(format!("flow.culvert.{index}"), message);
            }
        }
        let mut names = HashSet::from(["time"]);
        for (index, section) in self.section.iter().enumerate() {
            if !names.insert(&section.name) {
                let message = "another section, or the column of times, has this name; rename it";
                return fault(format!("flow.section.{index}.name"), message);
            }
        }
        Ok(())
    }
}
