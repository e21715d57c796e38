//! The scene's `[[light]]`s, where they are at one moment.

use glam::{DVec3, Vec3};

use super::{Moment, Mount};
use crate::diagnostic::Result;
use crate::scene::Light;

pub struct PlacedLight<'a> {
    pub keys: &'a Light,
    pub position: DVec3,
    /// The unit vector along its beam.
    pub direction: Vec3,
    pub mount: Option<Mount>,
}

impl Moment<'_> {
    pub fn lights(&self) -> impl Iterator<Item = Result<PlacedLight<'_>>> {
        self.keys.light.iter().enumerate().map(|(index, keys)| {
            let mount = keys.on.as_ref().and_then(|name| self.mount(name));
            let in_world = |point: DVec3| mount.map_or(point, |it| it.world_from_offset(point));
            let find = |name: &str, given: Option<_>| {
                given.map(|it| self.position(&format!("light.{index}.{name}"), it)).transpose()
            };
            let position = in_world(find("position", keys.position)?.unwrap_or_default());
            let target = find("look_at", keys.look_at)?.map_or(position, in_world);
            let direction = (target - position).as_vec3().normalize_or(Vec3::NEG_Y);
            Ok(PlacedLight { keys, position, direction, mount })
        })
    }
}
