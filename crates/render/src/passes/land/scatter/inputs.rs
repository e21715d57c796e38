//! What plants and stones are placed from, besides the ground's cover.

use glam::{Vec2, Vec3Swizzles};

use crate::scene::{Cover, Style, Terrain};
use crate::world::{DamWall, FloodWall, Moment};

pub(crate) struct Inputs {
    pub(super) is_toon: bool,
    /// The least and greatest x and z of each dam and wall, and of each prop that stays where it is.
    pub(super) footprints: Vec<[Vec2; 2]>,
    /// Of the ocean and the lakes, by `Body::number`.
    pub(super) levels: Vec<f32>,
}

pub(super) fn is_on(keys: Option<&Terrain>) -> bool {
    keys.is_some_and(|it| it.scatter && it.cover != Some(Cover::Clay))
}

impl Inputs {
    /// None if nothing is scattered.
    pub(crate) fn of(Moment { world, keys, lakes, props, poses, .. }: &Moment) -> Option<Self> {
        if !is_on(keys.terrain.as_ref()) {
            return None;
        }
        let stays = |&index: &usize| {
            let drifts = world.adrift.iter().any(|(adrift, _)| *adrift == index);
            keys.prop[index].path.is_empty() && !world.is_prop_tracked(index) && !drifts
        };
        let standing = (0..props.len()).filter(stays).map(|index| {
            props[index].bounds.map(|corner| (poses[index].position.as_vec3() + corner).xz())
        });
        let sea = keys.ocean.as_ref().map_or(f32::MIN, |ocean| ocean.level as f32);
        let dams = world.dams.iter().flat_map(DamWall::footprints);
        let walls = world.flow.iter().flat_map(|flow| &flow.walls);
        Some(Self {
            is_toon: keys.picture.style == Style::Toon,
            footprints: standing.chain(dams).chain(walls.flat_map(FloodWall::footprints)).collect(),
            levels: [sea].into_iter().chain(lakes.iter().map(|lake| lake.level as f32)).collect(),
        })
    }
}
