//! The effects that a scene, a flag or a hotkey turns on and off.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! effects {
    ($($(#[$doc:meta])* $name:ident = $default:literal,)*) => {
        /// Which effects start on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct Effects {
            $($(#[$doc])* pub $name: bool,)*
        }

        impl Default for Effects {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Effects {
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            /// Whether the effect called `name`, one of `NAMES`, is on.
            pub fn is_on(&self, name: &str) -> bool {
                $((name == stringify!($name) && self.$name))||*
            }

            pub fn set(&mut self, name: &str, is_on: bool) {
                $(if name == stringify!($name) {
                    self.$name = is_on;
                })*
            }
        }
    };
}

effects! {
    /// The mirrored camera. Off: the environment map.
    reflection = true,
    /// The camera that sees under the surface. Off: vertex alpha.
    refraction = true,
    /// Wind waves and swell.
    waves = true,
    /// Surf, whitecaps and white water.
    foam = true,
    /// Streaks and splashes.
    rain = true,
    /// The 1023 rain rings.
    ripples = true,
    /// Wet ground and puddles.
    wetness = true,
    /// The storm's eye.
    storm = true,
    /// The glowing ball on the storm's axis.
    orb = true,
    /// Bolts and flashes.
    lightning = true,
    /// Wakes and rings from things that move in the water.
    wakes = true,
    /// Sunlight focused on the bed.
    caustics = true,
    /// All water is toon.
    toon = false,
    /// The triangles of the water meshes.
    wireframe = false,
    /// Shadows of terrain and props.
    shadows = true,
    /// Glow around bright things.
    bloom = true,
    /// Labels, and the legend of a map.
    labels = true,
    /// Spray off crests, bows, rocks and white water.
    spray = true,
    /// Cumulus, and the high layer of cloud.
    clouds = true,
    /// Buildings, streets, bridges and cars. Off, the buildings still block a flow.
    town = true,
}
