//! The keys of `[[lake]]`, `[ocean]` and `[[river]]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::timing::table;
use super::{Line, Lines, Place, Style};
use crate::math::linear_from_srgb;

table! {
    /// How a body of water looks.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct WaterLook {
        /// "toon" draws it flat, under a web of white lines.
        pub style: Style => Uniform,
        /// The colour of deep water, as "#rrggbb". Absent: sea blue for the ocean, green-blue inland.
        pub color: Option<Color> => Uniform,
        /// Metres that one can see down into it: 0.3 for a muddy pond, 30 for a lagoon. Absent: 18 for the ocean, 6 inland.
        #[schemars(range(min = 0.01, max = 1000))]
        pub clarity: Option<f32> => Uniform,
        /// Amount of foam: 0 is none, 1 natural.
        #[schemars(range(min = 0, max = 4))]
        pub foam: f32 => Uniform,
        /// Strength of the waves: 0 is flat, 1 what the wind raises.
        #[schemars(range(min = 0, max = 4))]
        pub waves: f32 => Uniform,
        /// Toon style: metres from one crest of the swell to the next.
        #[schemars(range(min = 1, max = 1000))]
        pub swell_scale: f32 => Uniform,
        /// Toon style: metres that the ocean's swell rises.
        #[schemars(range(min = 0, max = 20))]
        pub swell_strength: f32 => Uniform,
    }
}

impl WaterLook {
    /// Linear: the `color` of realistic water that gives none.
    pub fn usual_color(is_ocean: bool) -> glam::Vec3 {
        if is_ocean { glam::vec3(0.003, 0.03, 0.075) } else { glam::vec3(0.008, 0.036, 0.036) }
    }

    /// The `clarity` of water that gives none.
    pub fn usual_clarity(is_ocean: bool) -> f32 {
        if is_ocean { 18.0 } else { 6.0 }
    }
}

impl Default for WaterLook {
    fn default() -> Self {
        Self {
            style: Style::Realistic,
            color: None,
            clarity: None,
            foam: 1.0,
            waves: 1.0,
            swell_scale: 36.0,
            swell_strength: 0.6,
        }
    }
}

table! {
    /// A lake, filled from a seed up to a level.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct Lake {
        /// What `info` and exported meshes call it.
        pub name: Option<String>,
        /// The seed. Absent: the lowest point.
        pub at: Option<Place>,
        /// The seed in the elevation file's own coordinates, as `at = { map = [e, n] }` gives it.
        #[schemars(inner(range(min = -1e9, max = 1e9)))]
        pub map_at: Option<[f64; 2]>,
        /// Elevation of the surface; "spill" is as high as it can be without running out.
        pub level: Level => Prebuilt,
        /// The depth at which the shore alpha reaches 1.
        #[serde(default = "fade_depth")]
        #[schemars(range(min = 1e-3, max = 1e4))]
        pub fade_depth: f32,
        /// Lines that the fill does not cross.
        #[serde(default)]
        pub dams: Lines,
        /// A ring inside which a basin is dug, and which the lake then fills.
        pub outline: Option<Line>,
        /// Of the basin inside `outline` (absent: 4); or, with no outline, beneath a lake that the file stores as a flat surface.
        #[schemars(range(min = 0.01, max = 1e4))]
        pub depth: Option<f32>,
        /// What is built along `dams`.
        #[serde(default)]
        pub dam_style: DamStyle,
        /// Elevation of the dams' top, which moving water can run over. Absent: they are drawn a little above the highest level, and hold any.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub crest: Option<f64>,
        /// Width and length of a box around the seed that bounds the fill.
        #[schemars(inner(range(min = 1e-3, max = 1e8)))]
        pub extent: Option<[f64; 2]>,
        /// Alpha error allowed when merging cells; more gives a coarser mesh.
        #[serde(default = "tolerance")]
        #[schemars(range(min = 0, max = 1))]
        pub tolerance: f32,
        #[serde(flatten)]
        pub look: WaterLook => Flattened,
    }
}

impl Lake {
    /// The key that gives its seed, and where.
    pub fn seed(&self) -> Option<(&'static str, Place)> {
        self.at.map(|at| ("at", at)).or(self.map_at.map(|map| ("map_at", Place::Map { map })))
    }

    /// Whether it changes the survey.
    pub fn is_dug(&self) -> bool {
        self.outline.is_some() || self.depth.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Level {
    Metres(#[schemars(range(min = -1e5, max = 1e5))] f64),
    Word(LevelWord),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LevelWord {
    Spill,
}

impl Level {
    pub fn metres(self) -> Option<f64> {
        if let Self::Metres(metres) = self { Some(metres) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DamStyle {
    #[default]
    Concrete,
    Earth,
    None,
}

pub fn fade_depth() -> f32 {
    4.0
}

pub fn tolerance() -> f32 {
    0.05
}

table! {
    /// The sea, which fills from the terrain's edge and needs no terrain.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct Ocean {
        /// Elevation of the mean surface.
        #[serde(default)]
        #[schemars(range(min = -1e5, max = 1e5))]
        pub level: f64 => Prebuilt,
        /// Significant height of the wind's waves: the mean of the highest third. Absent: what the Beaufort scale gives for the wind.
        #[schemars(range(min = 0, max = 30))]
        pub wave_height: Option<f32> => Uniform,
        /// Seconds between the largest of them. Absent: what is usual for their height.
        #[schemars(range(min = 1, max = 25))]
        pub period: Option<f32> => Uniform,
        #[serde(default)]
        #[schemars(length(max = 4))]
        pub swell: Vec<Swell> => Table,
        #[serde(flatten)]
        pub look: WaterLook => Flattened,
    }
}

table! {
    /// Long waves from a far storm, added to the wind's.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Swell {
        /// Its significant height.
        #[schemars(range(min = 0, max = 20))]
        pub height: f32 => Uniform,
        /// Seconds from one crest to the next.
        #[schemars(range(min = 2, max = 25))]
        pub period: f32 => Uniform,
        /// The compass bearing that it comes from.
        #[schemars(range(min = -720, max = 720))]
        pub from: f32 => Uniform,
    }
}

impl Default for Swell {
    fn default() -> Self {
        Self { height: 1.0, period: 12.0, from: 270.0 }
    }
}

table! {
    /// A river that follows the ground and cuts its own bed.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    pub struct River {
        /// What exported meshes call it.
        pub name: Option<String>,
        /// Its course, from the source down.
        pub path: Line,
        /// Metres from bank to bank.
        #[serde(default = "river_width")]
        #[schemars(range(min = 0.1, max = 5000))]
        pub width: f32,
        #[serde(flatten)]
        pub look: WaterLook => Flattened,
    }
}

fn river_width() -> f32 {
    8.0
}

/// An sRGB colour, "#rrggbb".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(inline, extend("pattern" = "^#[0-9a-fA-F]{6}$"))]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The nearest to a linear colour.
    pub fn from_linear(color: glam::Vec3) -> Self {
        Self(color.to_array().map(|linear| {
            let error = |byte: &u8| (linear_from_srgb(f32::from(*byte) / 255.0) - linear).abs();
            (0..=u8::MAX).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0)
        }))
    }

    pub fn linear(self) -> glam::Vec3 {
        glam::Vec3::from(self.0.map(|byte| linear_from_srgb(f32::from(byte) / 255.0)))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|rgb| Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8]))
            .ok_or_else(|| format!("{text:?} is not a colour; write it as \"#rrggbb\""))
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b]): Color) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}
