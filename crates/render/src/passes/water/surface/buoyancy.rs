//! Floating props read the very textures that the ocean is drawn from, so they never miss a wave.

use glam::{UVec2, Vec2, Vec3Swizzles};

use super::Water;
use crate::graph::{Graph, Texture, TextureShape};
use crate::passes::Stage;
use crate::world::{Body, Pose, Prop};

/// Room for more than the most props that a scene can have.
const SIZE: UVec2 = UVec2::splat(128);
/// Halves would lift a deck in steps of millimetres, which a camera aboard would show.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

/// A hull, as `water/buoyancy.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Floater {
    place: Vec2,
    to_end: Vec2,
    to_side: Vec2,
    body: u32,
}

impl Floater {
    /// Something as small as a swimmer.
    pub(crate) fn buoy(place: Vec2, body: Body) -> Self {
        Self { place, to_end: Vec2::Y * 0.5, to_side: Vec2::X * 0.5, body: body.number() }
    }

    pub(crate) fn of(prop: &Prop, pose: &Pose) -> Option<Self> {
        let (half, turn) = (half_hull(prop), Vec2::from_angle(pose.bearing));
        Some(Self {
            place: pose.position.xz().as_vec2(),
            to_end: turn.perp() * half.y,
            to_side: turn * half.x,
            body: pose.afloat?.number(),
        })
    }
}

/// Half a prop's beam, and half its length.
pub(super) fn half_hull(prop: &Prop) -> Vec2 {
    ((prop.bounds[1] - prop.bounds[0]).xz() / 2.0).max(Vec2::splat(0.05))
}

pub(super) fn float(
    graph: &mut Graph,
    stage: &Stage,
    water: &Water,
    floaters: &[Floater],
    name: &'static str,
) -> Option<Texture> {
    (!floaters.is_empty()).then(|| {
        let mut poses = graph.texture(name, TextureShape::flat(SIZE, FORMAT));
        let pass = water.offer(graph.pass("buoyancy", "water/buoyancy").with(stage));
        pass.instances(floaters).target(&mut poses).draw_quads(floaters.len() as u32);
        poses
    })
}
