//! The floating props nearest the camera, as the water has to know them: to keep out of each, by a
//! map of its bottom, and to be thrown from its bow.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use half::f16;

use super::buoyancy::half_hull;
use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Graph, Texture, TextureShape};
use crate::import::Model;
use crate::passes::{Stage, binds};
use crate::scene::{self, UpAxis};
use crate::world::{Moment, Pose, Prop, Shared};

const MOST_HULLS: usize = 4;
const MOST_MAPS: usize = 64;
/// Texels across a map.
const SIDE: usize = 48;
/// The bottom where there is no hull, in the model's heights.
const NO_HULL: f32 = 2.0;

pub(crate) type State = Bake<Vec<(Shared<Model>, UpAxis)>, Texture>;

uniform! {
    #[derive(Clone, Copy, Default)]
    struct Hull {
        map_from_offset: Mat4,
        origin: Vec3,
        floater: i32,
        ahead: Vec2,
        half_size: Vec2,
        radius: f32,
        layer: u32,
        speed: f32,
        body: u32,
    }
}

uniform! {
    #[derive(Default)]
    struct HullsUniform {
        all: [Hull; MOST_HULLS],
        count: u32,
    }
}

/// What `water/lib/hulls.wgsl` reads.
pub(crate) struct Hulls {
    /// None if no prop of the scene can float.
    pub(crate) count: Option<u32>,
    bindings: Bindings,
}
binds!(Hulls);

/// Takes a model into the unit cube, upright.
fn map_from_model(model: &Model, up: UpAxis) -> Mat4 {
    let upright = if up == UpAxis::Z {
        Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::Y, Vec4::W)
    } else {
        Mat4::IDENTITY
    };
    let [least, greatest] = model.bounds;
    upright
        * Mat4::from_scale((greatest - least).max(Vec3::splat(1e-6)).recip())
        * Mat4::from_translation(-least)
}

pub(crate) struct Inputs<'a> {
    models: &'a [Shared<Model>],
    /// These three are in the same order.
    props: &'a [Prop],
    poses: &'a [Pose],
    keys: &'a [scene::Prop],
    has_water: bool,
}

impl<'a> From<&'a Moment<'a>> for Inputs<'a> {
    fn from(Moment { world, keys, props, poses, .. }: &'a Moment) -> Self {
        Self { models: &world.models, props, poses, keys: &keys.prop, has_water: world.has_water() }
    }
}

impl Hulls {
    /// `buoyancy` holds the pose of each floating prop.
    pub(crate) fn float(
        graph: &mut Graph,
        stage: &Stage,
        Inputs { models, props, poses, keys, has_water }: Inputs,
        state: &mut State,
        buoyancy: Option<&Texture>,
    ) -> Self {
        let kind = |index: usize| (models[props[index].model].clone(), keys[index].up);
        let mut kinds = Vec::new();
        for index in (0..keys.len()).filter(|&it| keys[it].position.is_none() && has_water) {
            if kinds.len() < MOST_MAPS && !kinds.contains(&kind(index)) {
                kinds.push(kind(index));
            }
        }
        let afloat = (0..).zip(poses).filter_map(|(index, pose)| Some((index, pose, pose.afloat?)));
        let mut hulls =
            Vec::from_iter((0..).zip(afloat).filter_map(|(floater, (index, pose, body))| {
                let (prop, (model, up)) = (&props[index], kind(index));
                let offset_from_model =
                    Mat4::from_rotation_y(-pose.bearing) * Mat4::from(prop.local_from_model);
                Some(Hull {
                    map_from_offset: map_from_model(&model, up) * offset_from_model.inverse(),
                    origin: pose.position.as_vec3(),
                    floater,
                    ahead: -Vec2::from_angle(pose.bearing).perp(),
                    half_size: half_hull(prop),
                    radius: prop.bounds[0].xz().abs().max(prop.bounds[1].xz().abs()).length(),
                    layer: kinds.iter().position(|it| *it == kind(index))? as u32,
                    speed: pose.speed,
                    body: body.number(),
                })
            }));
        let smallness = |hull: &Hull| hull.origin.distance(stage.main.eye) / hull.radius;
        hulls.sort_by(|a, b| smallness(a).total_cmp(&smallness(b)));
        hulls.truncate(MOST_HULLS);
        let mut settings = HullsUniform { count: hulls.len() as u32, ..Default::default() };
        settings.all[..hulls.len()].copy_from_slice(&hulls);

        let maps = state.get_if(graph, Some(kinds).filter(|it| !it.is_empty()), |graph, kinds| {
            let shape =
                TextureShape::flat(UVec2::splat(SIDE as u32), wgpu::TextureFormat::Rg16Float);
            let texels =
                Vec::from_iter(kinds.iter().flat_map(|(model, up)| bottom_map(model, *up)));
            graph.upload_texture("hull maps", shape.with_layers(kinds.len() as u32), &texels)
        });
        let mut bindings = Bindings::default();
        bindings
            .uniform(graph, "hulls", &settings)
            .constant("HAS_HULLS", maps.is_some())
            .read_or_blank("hull_maps", maps.as_ref())
            .read_or_blank("buoyancy", buoyancy);
        Self { count: maps.map(|_| settings.count), bindings }
    }
}

/// For each texel, the height of the model's lowest face and of its gunwale, as shares of its own.
fn bottom_map(model: &Model, up: UpAxis) -> Vec<[f16; 2]> {
    let matrix =
        Mat4::from_scale(Vec3::new(SIDE as f32, 1.0, SIDE as f32)) * map_from_model(model, up);
    let mut spans = vec![[NO_HULL, 0.0]; SIDE * SIDE];
    for corners in model.indices.as_chunks::<3>().0 {
        let corners =
            corners.map(|it| matrix.transform_point3(model.vertices[it as usize].position.into()));
        // An upright side covers no texel, so its edges give its height.
        for (from, to) in [0, 1, 2].map(|it| (corners[it], corners[(it + 1) % 3])) {
            let steps = from.xz().distance(to.xz()).ceil().max(1.0);
            for point in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
                let texel = point.xz().as_uvec2().min(UVec2::splat(SIDE as u32 - 1));
                let top = &mut spans[texel.y as usize * SIDE + texel.x as usize][1];
                *top = point.y.max(*top);
            }
        }
        let [a, b, c] = corners.map(|it| it.xz() - 0.5);
        let (first, last) = (a.min(b).min(c).ceil().as_uvec2(), a.max(b).max(c).as_uvec2());
        for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
            let [a, b, c] = [a, b, c].map(|it| it - UVec2::new(x, z).as_vec2());
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            if weights.cmpge(Vec3::splat(-1e-4)).all() && weights.is_finite() {
                let (height, span) = (
                    weights.dot(corners.map(|it| it.y).into()),
                    &mut spans[z as usize * SIDE + x as usize],
                );
                *span = [span[0].min(height), span[1].max(height)];
            }
        }
    }
    // The gunwale is as high as most of the outline, whatever a mast or a boom does.
    let is_hull = |x: usize, z: usize| x < SIDE && z < SIDE && spans[z * SIDE + x][0] < NO_HULL;
    let outline = (0..SIDE * SIDE).map(|it| (it % SIDE, it / SIDE)).filter(|&(x, z)| {
        let around = [(x + 1, z), (x.wrapping_sub(1), z), (x, z + 1), (x, z.wrapping_sub(1))];
        is_hull(x, z) && !around.into_iter().all(|(x, z)| is_hull(x, z))
    });
    let mut tops = Vec::from_iter(outline.map(|(x, z)| spans[z * SIDE + x][1]));
    tops.sort_by(f32::total_cmp);
    let gunwale = tops.get(tops.len() * 2 / 3).copied().unwrap_or(0.0);
    spans.iter().map(|span| [span[0], gunwale].map(f16::from_f32)).collect()
}
