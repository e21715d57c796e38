//! What it takes for a key to change while a scene is being drawn.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Each frame reads it afresh, so it can move at no cost.
    Uniform,
    /// The same world serves, but the renderer bakes something again.
    Rebaked,
    /// The world is built for all the values on its track, and moves a part of itself to each.
    Staged,
    /// The world is built from it.
    Fixed,
}

/// Whole tables, or single keys of them, without their places in lists. The first that fits holds.
const TIMINGS: &[(&str, Timing)] = {
    use Timing::*;
    &[
        ("camera.follow", Fixed),
        ("camera", Uniform),
        ("view.name", Fixed),
        ("view.follow", Fixed),
        ("view.sun", Rebaked),
        ("view", Uniform),
        ("effects", Uniform),
        ("sun", Rebaked),
        ("sky.clouds", Rebaked),
        ("sky.cumulus", Rebaked),
        ("sky.cloud_base", Uniform),
        ("ocean.wave_height", Uniform),
        ("ocean.period", Uniform),
        ("ocean.swell.height", Uniform),
        ("ocean.swell.period", Uniform),
        ("ocean.swell.from", Uniform),
        ("sky.haze", Uniform),
        ("sky.mist", Rebaked),
        ("wind", Uniform),
        ("rain.haze", Uniform),
        // It thickens the clouds.
        ("rain.rate", Rebaked),
        ("storm.lean", Rebaked),
        ("storm.curl", Rebaked),
        ("storm.warp", Rebaked),
        ("storm.seed", Rebaked),
        // These five move the orb within the cloud, whose light on it is baked.
        ("storm.orb_height", Rebaked),
        ("storm.base", Rebaked),
        ("storm.top", Rebaked),
        ("storm.center", Rebaked),
        ("storm.radius", Rebaked),
        ("storm", Uniform),
        ("terrain.cover", Rebaked),
        ("terrain.forest", Rebaked),
        ("terrain.tree_line", Rebaked),
        ("terrain.snow_line", Rebaked),
        ("terrain.scatter", Rebaked),
        ("picture.style", Rebaked),
        ("picture.lut", Fixed),
        ("picture.post", Fixed),
        ("picture", Uniform),
        ("light.on", Fixed),
        ("light", Uniform),
        ("label.text", Fixed),
        ("label", Uniform),
        ("lake.level", Staged),
        ("ocean.level", Staged),
        ("prop.position", Staged),
        ("prop.at", Staged),
        ("prop.scale", Staged),
        ("prop.heading", Staged),
        ("prop.speed", Staged),
        ("prop.mirrored", Uniform),
    ]
};

/// The keys that the ocean, lakes and rivers have alike.
const WATER_LOOK: [&str; 7] =
    ["style", "color", "clarity", "waves", "foam", "swell_scale", "swell_strength"];

impl Timing {
    /// `key` is written as for `--set`.
    pub fn of(key: &str) -> Self {
        let path = Vec::from_iter(key.split('.').filter(|part| part.parse::<usize>().is_err()));
        if matches!(path[..], ["ocean" | "lake" | "river", look] if WATER_LOOK.contains(&look)) {
            return Self::Uniform;
        }
        let fits = |listed: &str| path.starts_with(&Vec::from_iter(listed.split('.')));
        TIMINGS.iter().find(|(listed, _)| fits(listed)).map_or(Self::Fixed, |(_, timing)| *timing)
    }
}
