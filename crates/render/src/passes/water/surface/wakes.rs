//! The disturbance texture: wakes, rings from splashes, and foam where props stand in the water.
//! Each is drawn in closed form from the last seconds of its cause, so any moment is exact.
//! The texture lies on the water as a projector beside the camera sees it, and so is finest nearby.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Inputs;
use super::bodies::BodyLook;
use super::buoyancy::half_hull;
use crate::camera::View;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};
use crate::shot::Splash;
use crate::world::{Pose, Prop};

const WAKE_SEGMENTS: u32 = 28;
/// Kelvin's wedge, and a little more for its edge to fade in.
const WAKE_SPREAD: f32 = 0.46;
/// For how long the water that a hull has churned can be seen, for each metre of its beam, and at most.
const LANE_SECONDS: (f32, f32) = (12.0, 120.0);
const MOST_PATCHES: usize = 20_000;

/// A quadrilateral of disturbed water, as `water/wakes.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Patch {
    ends: [End; 2],
    level: f32,
    kind: u32,
    /// For a wake: the hull's half length and half beam, its speed, and the wake's length.
    /// For a lane: the same, with the lane's length. For rings: size and age. For foam: size and strength.
    form: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct End {
    middle: Vec2,
    /// From the middle to one side.
    across: Vec2,
    /// Metres along the pattern.
    along: f32,
}

const WAKE: u32 = 0;
const RINGS: u32 = 1;
const FOAM: u32 = 2;
const LANE: u32 = 3;

/// The camera, widened to cover water that waves lift into view, and kept off the surface.
pub(super) fn projector(stage: &Stage, nearest: &BodyLook) -> View {
    let mut camera = stage.shot.camera;
    let clearance = nearest.reach() + 0.3;
    if (stage.main.eye.y - nearest.level).abs() < clearance {
        camera.position.y = f64::from(nearest.level + clearance);
    }
    camera.fov = (camera.fov * 1.2).min(170.0);
    let size = stage.scaled_size(stage.quality.water.wake_scale);
    View::main(&camera, size, stage.shot.size.x as f32 / stage.shot.size.y as f32)
        .exaggerated(stage.exaggeration)
}

/// Those in the projector's view. None if the scene has nothing that could disturb its water.
pub(super) fn patches(
    stage: &Stage,
    inputs: &Inputs,
    projector: &View,
    bodies: &[BodyLook],
) -> Option<Vec<Patch>> {
    let shot = stage.shot;
    let (mut patches, mut has_causes) = (Vec::new(), false);
    for (index, (prop, pose)) in inputs.props.iter().zip(inputs.poses).enumerate() {
        // A flow may have taken the water away.
        let stands_in = || {
            let (body, level) = (inputs.water_at)(pose.position.xz().as_vec2())?;
            let fall = (bodies[body.number() as usize].level - level as f32).abs();
            (!prop.waterline.is_empty() && fall < prop.bounds[1].y.abs().max(0.1)).then_some(body)
        };
        let Some(body) = pose.afloat.or_else(stands_in) else { continue };
        let BodyLook { level, wave_height, .. } = bodies[body.number() as usize];
        let level = if pose.afloat.is_some() { pose.position.y as f32 } else { level };
        has_causes |= shot.effects.foam;
        if shot.effects.wakes && pose.speed > 0.0 {
            wake(&mut patches, prop, pose, level, |age| {
                (inputs.pose_at)(index, shot.time - f64::from(age))
            });
        }
        let size = prop.waterline_spacing * 1.5 + 0.25 + 0.4 * wave_height.min(3.0);
        if shot.effects.foam
            && size > 0.5 * projector.pixel_size(projector.eye.distance(pose.position.as_vec3()))
        {
            let turn = Vec2::from_angle(pose.bearing);
            let strength = prop.waterline_spacing / size
                * (0.3 + 0.3 * wave_height.min(1.0) + 0.2 * pose.speed.min(2.5));
            let places = prop
                .waterline
                .iter()
                .map(|&point| pose.position.xz().as_vec2() + turn.rotate(point));
            patches.extend(
                places.map(|place| Patch::round(FOAM, place, level, size, [size, strength])),
            );
        }
    }
    for splash in shot.splashes.iter().filter(|_| shot.effects.wakes) {
        let age = shot.time - splash.time;
        if (0.0..Splash::LIFE).contains(&age) {
            let (place, age) = (splash.position.as_vec3(), age as f32);
            patches.push(Patch::round(
                RINGS,
                place.xz(),
                place.y,
                splash.size * (0.8 + 1.3 * age),
                [splash.size, age],
            ));
        }
    }
    if patches.is_empty() && !has_causes {
        return None;
    }
    patches.retain(|patch| projector.sees(patch.bounds()));
    patches.truncate(MOST_PATCHES);
    Some(patches)
}

/// Slope along x and z, foam, and height.
pub(super) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    projector: &View,
    patches: &[Patch],
) -> Texture {
    let mut disturbance = graph.texture("wakes", TextureShape::flat(projector.size, HALF));
    stage
        .pass(graph, projector, "wakes", "water/wakes")
        .instances(patches)
        .add_to(&mut disturbance)
        .draw_quads(patches.len() as u32);
    disturbance
}

/// Two widening ribbons from the bow back along the way that the prop has come: its waves, and the
/// longer lane of its foam.
fn wake(
    patches: &mut Vec<Patch>,
    prop: &Prop,
    now: &Pose,
    level: f32,
    pose_at_age: impl Fn(f32) -> Pose,
) {
    let half = half_hull(prop);
    let length = (now.speed * (10.0 + half.y * 2.0)).min(half.y * 24.0) + half.y * 3.0;
    let lane = now.speed * (LANE_SECONDS.0 * 2.0 * half.x).min(LANE_SECONDS.1) + half.y * 3.0;
    for (kind, length, spread) in [(WAKE, length, WAKE_SPREAD), (LANE, lane, 0.05)] {
        let end = |segment: u32| {
            let behind_bow = length * (segment as f32 / WAKE_SEGMENTS as f32).powf(1.5);
            let pose = pose_at_age((behind_bow - half.y) / now.speed.max(1e-3));
            End {
                middle: pose.position.xz().as_vec2(),
                across: Vec2::from_angle(pose.bearing) * (half.x * 1.6 + behind_bow * spread),
                along: behind_bow,
            }
        };
        let ends = Vec::from_iter((0..=WAKE_SEGMENTS).map(end));
        let form = [half.y, half.x, now.speed.max(1e-3), length];
        patches.extend(ends.array_windows().map(|&ends| Patch { ends, level, kind, form }));
    }
}

impl Patch {
    fn round(kind: u32, middle: Vec2, level: f32, radius: f32, [first, second]: [f32; 2]) -> Self {
        let ends = [-radius, radius].map(|along| End {
            middle: middle + Vec2::Y * along,
            across: Vec2::X * radius,
            along,
        });
        Self { ends, level, kind, form: [first, second, 0.0, 0.0] }
    }

    fn bounds(&self) -> [Vec3; 2] {
        let [a, b] = self.ends;
        let reach = a.across.abs().max(b.across.abs());
        [a.middle.min(b.middle) - reach, a.middle.max(b.middle) + reach]
            .map(|corner| Vec3::new(corner.x, self.level, corner.y))
    }
}
