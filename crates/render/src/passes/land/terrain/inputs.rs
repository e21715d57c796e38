//! What the ground is drawn from.

use glam::Vec2;
use image::RgbaImage;

use super::lod;
use crate::scene;
use crate::world::{Climate, Ground, Moment, Playback, Shared, Shores, Sills, Town};

pub(crate) struct Inputs<'a> {
    pub(super) ground: &'a Shared<Ground>,
    pub(super) keys: &'a scene::Terrain,
    pub(super) climate: Climate,
    pub(super) drape: Option<Shared<RgbaImage>>,
    pub(super) town: Option<Shared<Town>>,
    pub(super) playback: Option<Shared<Playback>>,
    pub(super) shores: Option<Shared<Shores>>,
    pub(super) sills: Option<Shared<Sills>>,
    /// The lowest and highest level of the ocean, and then of each lake.
    pub(super) level_ranges: Vec<[f64; 2]>,
    /// Of the ocean and the lakes as they stand now.
    pub(super) levels: Vec<lod::Level>,
    /// Of an ocean that never leaves its bed.
    pub(super) steady_sea: Option<f32>,
    /// No water reaches ground above this.
    pub(super) highest_water: f32,
}

impl<'a> Inputs<'a> {
    /// None if the scene has no ground.
    pub(crate) fn of(Moment { world, keys, lakes, .. }: &'a Moment) -> Option<Self> {
        let (ground, terrain) = (world.ground.as_ref()?, keys.terrain.as_ref()?);
        let sea_levels = world.scene.sea_levels();
        let foot = sea_levels.map_or(ground.range[0], |[low, _]| ground.range[0].max(low as f32));
        let centre = world.survey.as_ref().and_then(|it| it.lon_lat(glam::DVec2::ZERO));
        let sea = keys.ocean.iter().map(|ocean| (ocean.level as f32, [Vec2::MIN, Vec2::MAX]));
        let levels =
            Vec::from_iter(sea.chain(lakes.iter().map(|it| (it.level as f32, it.drawn.bounds))));
        let rivers = world.rivers.iter().map(|river| river.bounds[1].y);
        let moving = rivers.chain(world.flow.iter().map(|_| f32::MAX));
        Some(Self {
            ground,
            keys: terrain,
            climate: Climate::new(terrain, centre, [foot, ground.range[1]]),
            drape: world.drape.clone(),
            town: world.town.clone(),
            playback: world.flow.as_ref().and_then(|flow| flow.playback.clone()),
            shores: world.shores.clone(),
            sills: world.sills.clone(),
            level_ranges: [sea_levels.unwrap_or_default()]
                .into_iter()
                .chain(lakes.iter().map(|it| it.levels))
                .collect(),
            steady_sea: sea_levels
                .filter(|[low, high]| low == high && world.flow.is_none())
                .map(|[level, _]| level as f32),
            highest_water: levels
                .iter()
                .map(|(level, _)| *level)
                .chain(moving)
                .fold(f32::MIN, f32::max),
            levels,
        })
    }
}
