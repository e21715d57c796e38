//! What grows or lies where. Each layer is a jittered grid, whose every point may take one thing.
//! The layers of a kind are ever sparser and seen from ever farther, so that together they thin
//! with distance as fast as the picture shrinks them.

use glam::{FloatExt, Vec2, Vec3, Vec4};

use super::shapes::Shape;
use crate::math::ramp;
use crate::passes::land::terrain::GroundPoint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Tree,
    Bush,
    Grass,
    Stone,
}

pub(super) struct Layer {
    pub kind: Kind,
    /// Metres between its points.
    pub spacing: f32,
    /// Metres from which it is seen in a small picture, before the preset's `scatter_reach`.
    pub reach: f32,
    /// Metres tall, for a typical one.
    pub height: f32,
}

pub(super) const LAYERS: [Layer; 11] = [
    Layer { kind: Kind::Grass, spacing: 0.42, reach: 11.0, height: 0.3 },
    Layer { kind: Kind::Grass, spacing: 0.85, reach: 23.0, height: 0.34 },
    Layer { kind: Kind::Grass, spacing: 1.9, reach: 48.0, height: 0.42 },
    Layer { kind: Kind::Stone, spacing: 0.7, reach: 16.0, height: 0.11 },
    Layer { kind: Kind::Stone, spacing: 3.0, reach: 70.0, height: 0.42 },
    Layer { kind: Kind::Stone, spacing: 14.0, reach: 330.0, height: 1.7 },
    Layer { kind: Kind::Bush, spacing: 5.5, reach: 190.0, height: 1.9 },
    Layer { kind: Kind::Tree, spacing: 8.5, reach: 480.0, height: 14.0 },
    Layer { kind: Kind::Tree, spacing: 14.0, reach: 900.0, height: 17.0 },
    Layer { kind: Kind::Tree, spacing: 24.0, reach: 1500.0, height: 19.0 },
    Layer { kind: Kind::Tree, spacing: 42.0, reach: 2400.0, height: 21.0 },
];

/// No thing is taller, or wider, than this many of its layer's heights.
pub(super) const LARGEST: f32 = 3.0;
/// Plants stand at least this many metres above water.
const DRY_FEET: f32 = 0.06;

pub(super) struct Choice {
    pub shape: Shape,
    /// Its width beside the shape's own, and its height beside the layer's.
    pub scale: Vec2,
}

impl Layer {
    /// What stands at a point, if anything. `plants` are the biome's, and `roll` is from 0 to 1.
    pub(super) fn choose(&self, point: &GroundPoint, plants: Vec3, roll: Vec4) -> Option<Choice> {
        let is_dry = point.shore.above_water > DRY_FEET && point.shore.distance < 0.0;
        let soil = f32::from(is_dry) * (1.0 - point.sand) * (1.0 - point.rock) * (1.0 - point.snow);
        let (chance, shape, scale) = match self.kind {
            Kind::Grass => grass(point, soil * plants.z, roll),
            Kind::Stone if point.wild < 0.5 => return None,
            Kind::Tree => tree(point, soil * soil, plants.x, roll),
            Kind::Bush => bush(point, soil * plants.y, roll),
            Kind::Stone => stone(point, self.height, roll),
        };
        (roll.x < chance).then_some(Choice { shape, scale })
    }
}

fn tree(point: &GroundPoint, soil: f32, lone: f32, roll: Vec4) -> (f32, Shape, Vec2) {
    let in_gardens = 0.26_f32;
    let in_the_open = in_gardens.lerp(0.012, point.wild)
        * lone
        * ramp(0.0, -0.5, point.above_trees)
        * ramp(1.0, 4.0, point.shore.above_water);
    let shape = if roll.y < conifer_share(point) {
        [Shape::Spruce, Shape::Fir, Shape::Spruce, Shape::Fir, Shape::Pine][(roll.z * 5.0) as usize]
    } else {
        [Shape::Oak, Shape::Beech, Shape::Oak, Shape::Beech, Shape::Birch][(roll.z * 5.0) as usize]
    };
    let is_conifer = (shape as usize) < Shape::Oak as usize;
    let vigour = (0.55 + 0.15 * point.wild).lerp(1.0, point.forest)
        * (1.0 - 0.5 * ramp(-0.7, 0.3, point.above_trees));
    let height = vigour * (0.65 + 0.6 * roll.w) * if is_conifer { 1.15 } else { 0.9 };
    let clear_of_water = ramp(-2.5, -6.0, point.shore.distance);
    (
        soil * clear_of_water * in_the_open.lerp(0.92, point.forest),
        shape,
        Vec2::new(1.2 - 0.25 * roll.w, height),
    )
}

/// As `forest_layer` in `terrain/lib/material.wgsl` has it.
fn conifer_share(point: &GroundPoint) -> f32 {
    ramp(-2.9, -1.2, point.above_trees + point.patches.x * 4.0)
}

/// Thickest along the edges of woods.
fn bush(point: &GroundPoint, soil: f32, roll: Vec4) -> (f32, Shape, Vec2) {
    let edge = 4.0 * point.forest * (1.0 - point.forest);
    let thicket = ramp(0.12, 0.3, point.patches.w);
    let chance = (0.01 + 0.5 * edge + 0.25 * point.forest + 0.3 * thicket).min(0.7);
    let scale = Vec2::new(0.85 + 0.4 * roll.z, 0.45 + roll.w * roll.w);
    let clear_of_water = ramp(-1.0, -2.5, point.shore.distance);
    (soil * chance * clear_of_water * ramp(0.8, 0.0, point.above_trees), Shape::Bush, scale)
}

/// Rank beside fresh water, and patchy under trees.
fn grass(point: &GroundPoint, soil: f32, roll: Vec4) -> (f32, Shape, Vec2) {
    let bank = f32::from(!point.shore.is_sea) * ramp(1.0, 0.3, point.shore.above_water);
    let tall = (0.04 + 0.3 * ramp(0.05, 0.25, point.patches.z)) * point.wild + 0.4 * bank;
    let flowering = 0.1 * ramp(0.0, 0.2, -point.patches.y) * (1.0 - point.forest);
    let vigour = (0.7 + 0.6 * roll.w) * (1.0 - 0.4 * ramp(-0.3, 0.8, point.above_trees));
    let (shape, scale) = match roll.y {
        share if share < flowering => (Shape::Flowers, Vec2::new(1.0, 1.15)),
        share if share > 1.0 - tall => (Shape::TallGrass, Vec2::new(1.0, 1.7 + 0.5 * bank)),
        _ => (Shape::Grass, Vec2::new(1.05, 1.05)),
    };
    (
        soil * (1.0 - point.forest * ramp(0.1, -0.1, point.patches.z)),
        shape,
        scale * Vec2::new(1.0, vigour) * (0.55 + 0.45 * point.wild),
    )
}

/// Below outcrops, above the trees, and along the shores and shallows of fresh water.
fn stone(point: &GroundPoint, height: f32, roll: Vec4) -> (f32, Shape, Vec2) {
    let shallows = ramp(-3.5, -1.0, point.shore.above_water);
    let strand = if point.shore.is_sea { 0.0 } else { point.sand * (0.12 / height).min(0.75) };
    let outcrop = (point.rock * 3.0).min(1.0) * 0.45 + 0.2 * ramp(-0.3, 0.8, point.above_trees);
    let strewn =
        (0.02 + 0.04 * point.forest + 0.12 * ramp(0.1, 0.3, point.patches.z)) * (1.0 - point.sand);
    let holds = ramp(0.55, 0.72, point.normal.y) * (1.0 - point.snow);
    let shape =
        match (roll.y < point.sand * (1.0 - point.rock) * 0.7 && height < 1.0, roll.y < 0.55) {
            (true, _) => Shape::Cobble,
            (false, true) => Shape::Boulder,
            (false, false) => Shape::Crag,
        };
    let scale = Vec2::new(1.5 + 0.7 * roll.z, 0.45 + 0.9 * roll.w * roll.w);
    ((strand + outcrop + strewn) * holds * shallows, shape, scale)
}
