//! The scene's own camera and its named views, each with its sun and its lens, at one moment.

use glam::{DVec3, Quat, Vec3};

use super::framing::Framing;
use super::{Moment, SunAngles};
use crate::camera::{Camera, Lens};
use crate::diagnostic::{Error, Result, suggest};
use crate::scene::{Position, PropName, Sun, Viewpoint};

/// What a view gives a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewSetup {
    pub camera: Camera,
    pub sun: SunAngles,
    pub lens: Lens,
}

/// The keys of `[camera]` or of a `[[view]]`.
pub struct ViewKeys {
    /// As for `--set`.
    pub table: String,
    pub viewpoint: Viewpoint,
    sun: Sun,
}

/// Where a prop is and which way it faces: what a camera's or a light's offsets are measured from.
#[derive(Clone, Copy)]
pub struct Mount {
    pub prop: usize,
    pub origin: DVec3,
    pub turn: Quat,
}

impl Mount {
    pub fn world_from_offset(&self, offset: DVec3) -> DVec3 {
        self.origin + self.turn.as_dquat() * offset
    }

    pub fn offset_from_world(&self, point: DVec3) -> DVec3 {
        self.turn.as_dquat().inverse() * (point - self.origin)
    }
}

impl Moment<'_> {
    /// Of a named view, or else of the scene's own camera.
    pub fn view_keys(&self, name: Option<&str>) -> Result<ViewKeys> {
        let keys = &self.keys;
        let Some(name) = name else {
            let viewpoint = keys.camera.clone().unwrap_or_default();
            return Ok(ViewKeys { table: "camera".to_owned(), viewpoint, sun: keys.sun });
        };
        let Some(index) = keys.view.iter().position(|view| view.name == name) else {
            let hint = match keys.view.is_empty() {
                true => "it has none, so add a [[view]]".to_owned(),
                false => suggest(name, keys.view.iter().map(|view| view.name.as_str())),
            };
            let scene = self.world.scene.source.origin.name();
            return Err(Error::new(format!("{scene} has no view called `{name}`; {hint}")));
        };
        let (view, table) = (&keys.view[index], format!("view.{index}"));
        Ok(ViewKeys { table, viewpoint: view.viewpoint.clone(), sun: view.sun.unwrap_or(keys.sun) })
    }

    /// Whether a view's camera is in different places at different times.
    pub fn is_moving(&self, ViewKeys { table, viewpoint, .. }: &ViewKeys) -> bool {
        let is_tracked = |name: &&str| self.world.scene.timeline.moves(&format!("{table}.{name}"));
        let is_above_ground = |it: &Position| it.split().1.above_ground.is_some();
        let points = [viewpoint.position, viewpoint.look_at];
        viewpoint.follow.is_some()
            || viewpoint.float
            || ["position", "look_at", "fov"].iter().any(is_tracked)
            || (self.world.scene.has_moving_levels()
                && points.iter().flatten().any(is_above_ground))
    }

    /// A prop on a path faces the way that it travels, and any other its `heading`.
    pub fn mount(&self, name: &PropName) -> Option<Mount> {
        let prop = self.keys.find_prop(name)?;
        let (keys, pose) = (&self.keys.prop[prop], &self.poses[prop]);
        let heading = if keys.path.is_empty() { keys.heading.to_radians() } else { 0.0 };
        Some(Mount {
            prop,
            origin: pose.position,
            turn: Quat::from_rotation_y(-pose.bearing - heading),
        })
    }

    pub fn view(&self, keys: &ViewKeys) -> Result<ViewSetup> {
        let Viewpoint { focus, aperture, .. } = keys.viewpoint;
        let lens = focus.map_or_else(Lens::default, |focus| Lens {
            dioptres: 1.0 / focus,
            opening: 1.0 / aperture.unwrap_or(Viewpoint::DEFAULT_APERTURE),
        });
        let sun = SunAngles::new(&keys.sun, self.world.survey.as_deref());
        Ok(ViewSetup { camera: self.camera(keys)?, sun, lens })
    }

    fn camera(&self, ViewKeys { table, viewpoint: given, .. }: &ViewKeys) -> Result<Camera> {
        let world = self.world;
        let find = |name: &str, given: Option<_>| {
            given.map(|position| self.position(&format!("{table}.{name}"), position)).transpose()
        };
        let found = (find("position", given.position)?, find("look_at", given.look_at)?);
        let Framing { position, target, fov } =
            match (found, given.follow.as_ref().and_then(|it| self.mount(it))) {
                ((position, target), Some(mount)) => {
                    let [least, greatest] = self.props[mount.prop].bounds;
                    let middle = Vec3::Y * least.y.midpoint(greatest.y);
                    let astern =
                        middle + Vec3::new(0.45, 0.3, 1.1) * least.distance(greatest).max(0.1);
                    let offsets = [
                        position.unwrap_or(astern.as_dvec3()),
                        target.unwrap_or(middle.as_dvec3()),
                    ];
                    offsets.map(|offset| mount.world_from_offset(offset)).into()
                }
                ((Some(position), Some(target)), _) => [position, target].into(),
                ((Some(position), None), _) => [position, Framing::of(world).target].into(),
                ((None, Some(target)), _) => Framing { target, ..Framing::of(world) },
                ((None, None), _) => Framing::of(world),
            };
        // On a track it may pass through what it looks at, which is no reason to stop a clip.
        if position == target && !world.scene.timeline.moves(table) {
            let message = "the camera looks at itself; give a `look_at` away from its `position`";
            return Err(world.scene.error_at(table, message));
        }
        Ok(Camera::looking_at(position, target, given.fov.unwrap_or(fov)))
    }
}
