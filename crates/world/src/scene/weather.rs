//! The keys of `[wind]`, `[rain]` and `[storm]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::timing::table;
use super::{Color, Place};

table! {
    /// The wind, which drives waves and slants rain.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Wind {
        /// Metres a second. 0, with no rain, gives a perfect mirror.
        #[schemars(range(min = 0, max = 100))]
        pub speed: f32 => Uniform,
        /// The compass bearing that it blows from.
        #[schemars(range(min = -720, max = 720))]
        pub from: f32 => Uniform,
    }
}

impl Default for Wind {
    fn default() -> Self {
        Self { speed: 4.0, from: 270.0 }
    }
}

impl Wind {
    /// The unit x, z that the wind blows toward.
    pub fn toward(&self) -> glam::Vec2 {
        let (sin, cos) = self.from.to_radians().sin_cos();
        glam::vec2(-sin, cos)
    }
}

table! {
    /// Rain: streaks, splashes, ripples and wet ground.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Rain {
        /// Millimetres an hour: 2 is a drizzle, 50 a downpour.
        #[schemars(range(min = 0, max = 1000))]
        pub rate: f32 => Rebaked,
        /// Multiplies the haze that rain adds.
        #[schemars(range(min = 0, max = 10))]
        pub haze: f32 => Uniform,
    }
}

impl Default for Rain {
    fn default() -> Self {
        Self { rate: 25.0, haze: 1.0 }
    }
}

table! {
    /// The eye of a storm.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(default)]
    pub struct Storm {
        /// Where its axis stands. Absent: the origin or, on a terrain over 38 km wide, its lake or land.
        pub center: Option<Place> => Rebaked,
        /// Of the eye, at its foot. Absent: 2500, or wide enough to hold the terrain.
        #[schemars(range(min = 10, max = 1e5))]
        pub radius: Option<f32> => Rebaked,
        /// Elevation of the wall's foot. Absent: 400 above the ground or sea, and more in an eye that was widened.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub base: Option<f32> => Rebaked,
        /// Elevation of the rim. Absent: 4600 above the base, and more in an eye that was widened.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub top: Option<f32> => Rebaked,
        /// How much wider the eye is at the rim, in radii. 0 gives a plain cylinder.
        #[schemars(range(min = 0, max = 4))]
        pub lean: f32 => Rebaked,
        /// Twist of the wall, which is greatest at its foot. 0 is none.
        #[schemars(range(min = -4, max = 4))]
        pub curl: f32 => Rebaked,
        /// Degrees a second, anticlockwise from above.
        #[schemars(range(min = -30, max = 30))]
        pub spin: f64 => Uniform,
        /// Degrees that the storm has turned at time 0.
        #[schemars(range(min = -1e9, max = 1e9))]
        pub phase: f64 => Uniform,
        /// The cloud's extinction, per metre.
        #[schemars(range(min = 0, max = 1))]
        pub density: f32 => Uniform,
        /// How much the wall's edges churn. 0 is smooth.
        #[schemars(range(min = 0, max = 3))]
        pub warp: f32 => Rebaked,
        /// Elevation of the orb. Absent: a quarter of the way up the wall.
        #[schemars(range(min = -1e5, max = 1e5))]
        pub orb_height: Option<f32> => Rebaked,
        /// The orb's colour.
        pub orb_color: Color => Uniform,
        /// Lightning events a minute. Never more than one a second is shown.
        #[schemars(range(min = 0, max = 6000))]
        pub strike_rate: f32 => Uniform,
        /// Each seed gives other clouds and lightning.
        pub seed: u32 => Rebaked,
    }
}

impl Default for Storm {
    fn default() -> Self {
        Self {
            center: None,
            radius: None,
            base: None,
            top: None,
            lean: 1.4,
            curl: 1.0,
            spin: 1.15,
            phase: 0.0,
            density: 0.03,
            warp: 1.0,
            orb_height: None,
            orb_color: Color([0xa8, 0xd8, 0xff]),
            strike_rate: 12.0,
            seed: 1,
        }
    }
}
