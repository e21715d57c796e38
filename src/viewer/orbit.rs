//! Moving the camera about a point of the scene: orbit, pan, zoom, and framing everything.

use glam::{DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};

use super::fly_camera::{kept_in_bounds, turn};
use crate::camera::Camera;
use crate::world::{Moment, World};

const NEARER_PER_NOTCH: f64 = 0.82;
const NEAREST_M: f64 = 1.0;
/// Radians for a drag of the window's height.
const ORBIT_RATE: f32 = 3.0;

/// What a ray meets, or else a point along it as far off as the camera is high.
pub(super) fn pivot(camera: &Camera, moment: &Moment, ray: Vec3) -> DVec3 {
    let height =
        (camera.position.y - f64::from(moment.surface_at(camera.position.xz().as_vec2()))).abs();
    let hit = moment.pick(camera.position, ray).map(|(point, _)| point.distance(camera.position));
    // Near the horizon the ground is so far that a small move would leave the scene.
    camera.position + ray.as_dvec3() * hit.unwrap_or(4.0 * height + 20.0).min(40.0 * height + 200.0)
}

fn axes(camera: &Camera) -> Mat3 {
    Mat3::from_cols(camera.right(), camera.up(), camera.forward())
}

/// The pivot keeps its place in the picture. A drag is in heights of the window.
pub(super) fn orbit(camera: &mut Camera, world: &World, pivot: DVec3, drag: Vec2) {
    let offset = axes(camera).transpose().as_dmat3() * (camera.position - pivot);
    turn(camera, drag * ORBIT_RATE);
    camera.position = kept_in_bounds(pivot + axes(camera).as_dmat3() * offset, world);
}

/// The pivot follows the pointer.
pub(super) fn pan(camera: &mut Camera, world: &World, pivot: DVec3, drag: Vec2) {
    let depth = (pivot - camera.position).as_vec3().dot(camera.forward());
    let across = drag * 2.0 * depth * (camera.fov.to_radians() / 2.0).tan();
    let shift = camera.up() * across.y - camera.right() * across.x;
    camera.position = kept_in_bounds(camera.position + shift.as_dvec3(), world);
}

pub(super) fn zoom(camera: &mut Camera, world: &World, pivot: DVec3, notches: f32) {
    let offset = (camera.position - pivot) * NEARER_PER_NOTCH.powf(notches.into());
    camera.position =
        kept_in_bounds(pivot + offset / offset.length().clamp(1e-9, NEAREST_M), world);
}

/// The zoom that makes the pivot look so many times as large.
pub(super) fn notches_to_magnify(factor: f32) -> f32 {
    -factor.log(NEARER_PER_NOTCH as f32)
}

/// Keeps its bearing, and backs off until the terrain, or else every prop, is in the picture.
pub(super) fn frame_all(camera: &mut Camera, world: &World, time: f64, aspect: f32) {
    const PITCH: f32 = -0.65;
    const MARGIN: f32 = 1.08;
    let stretch = Vec3::new(1.0, world.scene.keys.exaggeration(), 1.0);
    let land = world.ground.as_ref().map(|ground| {
        let half = ground.layout.core_size() / 2.0;
        [(-half).extend(ground.range[0]).xzy(), half.extend(ground.range[1]).xzy()]
    });
    let now = world.at(time);
    let props = now.props.iter().zip(&now.poses);
    let props = props.map(|(prop, pose)| prop.bounds.map(|it| it + pose.position.as_vec3()));
    let all = land.or(props.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]));
    let [least, greatest] = all.unwrap_or([Vec3::splat(-100.0), Vec3::splat(100.0)]);
    camera.pitch = PITCH;
    let ahead = Camera { pitch: (camera.forward() * stretch).normalize().y.asin(), ..*camera };
    let reach = (camera.fov.to_radians() / 2.0).tan() / MARGIN * Vec2::new(aspect, 1.0);
    let needed = |corner: u32| {
        let signs = glam::uvec3(corner & 1, corner >> 1 & 1, corner >> 2).as_vec3() - 0.5;
        let seen = axes(&ahead).transpose() * ((greatest - least) * signs * stretch);
        (seen.xy().abs() / reach).max_element() - seen.z
    };
    let back = ahead.forward() * (0..8).map(needed).fold(1.0, f32::max) / stretch;
    camera.position = (least.midpoint(greatest) - back).as_dvec3();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    /// From -1 to 1 up the picture, and in the same units across it.
    fn seen(camera: &Camera, point: DVec3) -> Vec2 {
        let local = axes(camera).transpose() * (point - camera.position).as_vec3();
        local.xy() / local.z / (camera.fov.to_radians() / 2.0).tan()
    }

    #[test]
    fn the_pivot_stays_under_the_pointer() {
        let world = World::load(&Scene::parse("ocean = {}").unwrap()).unwrap();
        let mut camera = Camera::looking_at(DVec3::new(0.0, 50.0, 90.0), DVec3::ZERO, 60.0);
        let point = pivot(&camera, &world.at(0.0), camera.ray(Vec2::new(0.3, -0.2), 1.0));
        let distance = point.distance(camera.position);
        orbit(&mut camera, &world, point, Vec2::new(0.2, 0.1));
        zoom(&mut camera, &world, point, 2.0);
        assert!(
            point.y.abs() < 1e-3 && seen(&camera, point).abs_diff_eq(Vec2::new(0.3, -0.2), 1e-4)
        );
        assert!((point.distance(camera.position) / distance - 0.82 * 0.82).abs() < 1e-4);
        pan(&mut camera, &world, point, Vec2::new(0.1, 0.2));
        assert!(seen(&camera, point).abs_diff_eq(Vec2::new(0.5, -0.6), 1e-4));
    }

    #[test]
    fn framing_takes_in_every_corner_and_little_more() {
        let world = World::load(
            &Scene::parse("terrain = { noise.samples = 65, height_range = [0, 1] }").unwrap(),
        )
        .unwrap();
        let mut camera = Camera::looking_at(DVec3::ONE, DVec3::new(9.0, 9.0, 3.0), 60.0);
        frame_all(&mut camera, &world, 0.0, 1.0);
        let corners = [-128.0, 128.0]
            .into_iter()
            .flat_map(|x| [-128.0, 128.0].map(|z| DVec3::new(x, 0.0, z)));
        let farthest = corners.map(|it| seen(&camera, it).abs().max_element()).fold(0.0, f32::max);
        assert!((0.85..1.0).contains(&farthest), "{farthest}");
    }
}
