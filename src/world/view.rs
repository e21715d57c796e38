//! Cameras: those that the scene gives, and the one that frames it when it gives none.

use glam::{DVec3, Vec2, Vec3Swizzles};

use super::World;
use super::raster::mask::Window;
use super::terrain::Ground;
use crate::camera::{Camera, direction};
use crate::diagnostic::{Error, Result, suggest};
use crate::scene::{Sun, Viewpoint};

const DEFAULT_FOV: f32 = 60.0;
/// Degrees that the framing view looks down: little enough to leave some sky in the picture.
const TILT: f32 = 21.0;
/// The compass bearing that it prefers: near north, like a map, but not square to the grid.
const BEARING: f32 = -15.0;
/// Its distance from what it frames, in radii of that.
const DISTANCE: f32 = 1.55;
/// Metres above open water.
const EYE_HEIGHT: f64 = 6.0;

impl World {
    /// The camera and sun of a named view, or else the scene's own.
    pub(crate) fn view(&self, name: Option<&str>) -> Result<(Camera, Sun)> {
        let keys = &self.scene.keys;
        let Some(name) = name else {
            return Ok((
                self.camera(&keys.camera.clone().unwrap_or_default(), "camera")?,
                keys.sun,
            ));
        };
        let Some(index) = keys.view.iter().position(|view| view.name == name) else {
            let hint = match keys.view.is_empty() {
                true => "it has none, so add a [[view]]".to_owned(),
                false => suggest(name, keys.view.iter().map(|view| view.name.as_str())),
            };
            let scene = self.scene.source.origin.name();
            return Err(Error::new(format!("{scene} has no view called `{name}`; {hint}")));
        };
        let view = &keys.view[index];
        Ok((self.camera(&view.viewpoint, &format!("view.{index}"))?, view.sun.unwrap_or(keys.sun)))
    }

    fn camera(&self, given: &Viewpoint, table: &str) -> Result<Camera> {
        let [position, target] = match (given.position, given.look_at) {
            (Some(position), Some(target)) => [position.into(), target.into()],
            (position, target) => {
                let framing = self.framing();
                [position.map_or(framing[0], DVec3::from), target.map_or(framing[1], DVec3::from)]
            }
        };
        if position == target {
            let message = "the camera looks at itself; give a `look_at` away from its `position`";
            return Err(self.scene.error_at(table, message));
        }
        Ok(Camera::looking_at(position, target, given.fov.unwrap_or(DEFAULT_FOV)))
    }

    /// A position and a point to look at.
    fn framing(&self) -> [DVec3; 2] {
        match &self.ground {
            Some(ground) => self.frame_ground(ground),
            None if !self.props.is_empty() => self.frame_props(),
            None => self.frame_horizon(),
        }
    }

    fn frame_horizon(&self) -> [DVec3; 2] {
        let keys = &self.scene.keys;
        let level = keys.ocean.as_ref().map_or(0.0, |ocean| ocean.level);
        // Stay above the crests, which grow as the square of the wind.
        let height = EYE_HEIGHT + 0.03 * f64::from(keys.wind.speed).powi(2);
        let position = DVec3::new(0.0, level + height, 0.0);
        let (position, bearing, pitch) = match &keys.storm {
            Some(storm) => {
                let south = storm.center[1] + 0.6 * f64::from(storm.radius);
                (DVec3::new(storm.center[0], position.y, south), 0.0, 18_f32)
            }
            None => (position, keys.sun.azimuth + 25.0, -4.0),
        };
        [position, position + direction(bearing.to_radians(), pitch.to_radians()).as_dvec3() * 1e3]
    }

    fn frame_props(&self) -> [DVec3; 2] {
        let (mut least, mut greatest) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (index, prop) in self.props.iter().enumerate() {
            let position = self.pose(index, 0.0).position;
            least = least.min(position + prop.bounds[0].as_dvec3());
            greatest = greatest.max(position + prop.bounds[1].as_dvec3());
        }
        let (centre, size) = (least.midpoint(greatest), least.distance(greatest).max(0.1));
        let toward = direction(-0.6, -0.25).as_dvec3();
        [self.lifted(centre - toward * size * 1.25, 1.0), centre]
    }

    /// Looks at the largest lake, or else all the land, from the side that shows most of it.
    fn frame_ground(&self, ground: &Ground) -> [DVec3; 2] {
        let points = self.subject(ground);
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let spread = points.iter().map(|point| point.distance_squared(centre)).sum::<f64>();
        let radius = (2.0 * spread / points.len() as f64).sqrt() as f32;
        let radius = radius.max(8.0 * ground.layout.cell_size.max_element());
        let candidates = [0, 1, -1, 2, -2, 3, -3, 4].map(|turn: i32| {
            let toward = direction((BEARING + 45.0 * turn as f32).to_radians(), -TILT.to_radians());
            let wanted = centre - (toward * radius * DISTANCE).as_dvec3();
            let position = self.lifted(wanted, f64::from(radius) * 0.15);
            let is_seen = |point: &&DVec3| {
                let hit = ground.hit(position, (**point - position).normalize());
                hit.is_none_or(|distance| distance > 0.95 * point.distance(position))
            };
            let sample = points.iter().step_by(points.len().div_ceil(40));
            let seen = sample.clone().filter(is_seen).count() as f64 / sample.count() as f64;
            let climb = (position.y - wanted.y) / f64::from(radius);
            (seen - 0.05 * f64::from(turn.abs()) - climb, position)
        });
        let best = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        [best.map_or(centre + DVec3::Y, |(_, position)| position), centre]
    }

    /// Points spread evenly over what is worth looking at.
    fn subject(&self, ground: &Ground) -> Vec<DVec3> {
        let lattice = |[least, greatest]: [Vec2; 2]| {
            Window::of_size(glam::IVec2::splat(24)).samples().map(move |at| {
                let place = least + (greatest - least) * (at.as_vec2() + 0.5) / 24.0;
                self.lifted(glam::dvec3(place.x.into(), f64::MIN, place.y.into()), 0.0)
            })
        };
        let half = ground.layout.core_size() / 2.0;
        let lake = self.lakes.iter().max_by_key(|lake| lake.cells);
        let wanted: Vec<DVec3> = match lake.filter(|_| self.scene.keys.ocean.is_none()) {
            Some(lake) => lattice(lake.mesh.bounds).filter(|point| point.y == lake.level).collect(),
            None => lattice([-half, half]).filter(|at| self.water_at(at.xz()).is_none()).collect(),
        };
        if wanted.is_empty() { lattice([-half, half]).collect() } else { wanted }
    }

    /// The position, raised if need be to `clearance` above ground and water.
    fn lifted(&self, position: DVec3, clearance: f64) -> DVec3 {
        let water = self.water_at(position.xz()).map(|(_, level)| level);
        let ground = || Some(self.ground.as_ref()?.height_at(position.xz().as_vec2()).into());
        let floor = water.or_else(ground).map_or(f64::MIN, |surface| surface + clearance);
        position.with_y(position.y.max(floor))
    }
}
