//! Every model that is scattered, generated into one mesh.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::mesh::{Dice, Material, Mesh, Vertex, on_sphere};
use super::trees::{Crown, Spire};

/// Faces around a stone, at each level of detail.
pub(super) const STONE_SIDES: [u32; 4] = [4, 7, 14, 36];

/// Numbered as in `scatter/lib/item.wgsl`. Plants come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Spruce,
    Fir,
    Pine,
    Oak,
    Beech,
    Birch,
    Bush,
    Grass,
    TallGrass,
    Flowers,
    Cobble,
    Boulder,
    Crag,
}

impl Shape {
    pub(super) const PLANTS: usize = Self::Cobble as usize;
    pub(super) const ALL: [Self; 13] = {
        use Shape::*;
        [
            Spruce, Fir, Pine, Oak, Beech, Birch, Bush, Grass, TallGrass, Flowers, Cobble, Boulder,
            Crag,
        ]
    };
}

pub(super) struct Shapes {
    pub mesh: Mesh,
    /// Each shape's indices, at each level of detail. A plant has one.
    pub levels: Vec<Vec<Range<u32>>>,
    /// Each shape's natural width for its height. The models themselves are 1 by 1.
    pub widths: Vec<f32>,
    /// Each shape's height beside a real one's. A cartoon's trees are squat.
    pub statures: [f32; Shape::ALL.len()],
}

impl Shapes {
    pub(super) fn new(toon: bool) -> Self {
        let is_squat = |shape| toon && (shape as usize) < Shape::Bush as usize;
        let statures = Shape::ALL.map(|shape| if is_squat(shape) { 0.5 } else { 1.0 });
        let mut all =
            Self { mesh: Mesh::default(), levels: Vec::new(), widths: Vec::new(), statures };
        for shape in Shape::ALL {
            let is_plant = (shape as usize) < Shape::PLANTS;
            let (mut levels, mut width) = (Vec::new(), 1.0);
            for &sides in &STONE_SIDES[..if is_plant { 1 } else { STONE_SIDES.len() }] {
                let mut mesh = model(shape, sides, toon);
                if is_plant {
                    width = mesh.fit();
                }
                let first = all.mesh.indices.len() as u32;
                all.mesh.add(mesh.vertices, &mesh.indices);
                levels.push(first..all.mesh.indices.len() as u32);
            }
            all.levels.push(levels);
            all.widths.push(width);
        }
        all
    }
}

fn model(shape: Shape, stone_sides: u32, toon: bool) -> Mesh {
    let dice = &mut Dice::new(shape as u32);
    let oak = Crown {
        material: Material::Leaves,
        trunk_radius: 0.019,
        middle: 0.56,
        radii: Vec2::new(0.3, 0.3),
        lobes: 15,
        lobe_radii: Vec2::new(0.1, 0.075),
        cards_a_lobe: 10,
        card_radius: 0.088,
    };
    let spire = |spire: Spire, dice| if toon { spire.cartoon() } else { spire.grow(dice) };
    let crown = |crown: Crown, dice| if toon { crown.cartoon(dice) } else { crown.grow(dice) };
    match shape {
        Shape::Spruce => spire(Spire { boughs: 110, foot: 0.17, radius: 0.19, droop: 0.45 }, dice),
        Shape::Fir => spire(Spire { boughs: 100, foot: 0.12, radius: 0.23, droop: 0.2 }, dice),
        Shape::Pine => {
            let (radii, lobe_radii) = (Vec2::new(0.16, 0.26), Vec2::new(0.07, 0.025));
            let pine =
                Crown { material: Material::Needles, trunk_radius: 0.014, middle: 0.68, ..oak };
            crown(Crown { radii, lobe_radii, cards_a_lobe: 12, card_radius: 0.05, ..pine }, dice)
        }
        Shape::Oak => crown(oak, dice),
        Shape::Beech => crown(Crown { middle: 0.52, radii: Vec2::new(0.22, 0.36), ..oak }, dice),
        Shape::Birch => {
            let (radii, lobe_radii) = (Vec2::new(0.13, 0.33), Vec2::new(0.06, 0.075));
            let birch = Crown { trunk_radius: 0.011, middle: 0.58, card_radius: 0.066, ..oak };
            crown(Crown { radii, lobe_radii, cards_a_lobe: 8, ..birch }, dice)
        }
        Shape::Bush => {
            let (radii, lobe_radii) = (Vec2::new(0.42, 0.32), Vec2::splat(0.18));
            let bush = Crown { middle: 0.33, lobes: 8, cards_a_lobe: 7, card_radius: 0.28, ..oak };
            crown(Crown { radii, lobe_radii, ..bush }, dice)
        }
        Shape::Grass if toon => tuft(7, 0.25, 0.11, dice),
        Shape::TallGrass if toon => tuft(5, 0.12, 0.08, dice),
        Shape::Grass => tuft(120, 0.8, 0.014, dice),
        Shape::TallGrass => tuft(60, 0.28, 0.009, dice),
        Shape::Flowers => flowers(if toon { 0.11 } else { 0.04 }, dice),
        Shape::Cobble => stone(stone_sides, 9, 7.0, dice),
        Shape::Boulder => stone(stone_sides, 16, if toon { 7.0 } else { 22.0 }, dice),
        Shape::Crag => stone(stone_sides, 13, if toon { 9.0 } else { 50.0 }, dice),
    }
}

/// Blades that lean out from a disc of radius `spread`.
fn tuft(blades: u32, spread: f32, half_width: f32, dice: &mut Dice) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..blades {
        let roll = dice.roll();
        let root = on_sphere(roll.x * TAU, 0.0) * roll.y.sqrt() * spread;
        let height = (0.3 + 0.7 * roll.z) * (1.0 - 0.55 * roll.y);
        let lean = (root / spread * 0.3 + dice.direction().with_y(0.0) * 0.7) * height;
        let across = on_sphere(dice.roll().x * TAU, 0.0) * half_width;
        let corners = [(-1.0, 0.0), (1.0, 0.0), (-0.9, 0.6), (0.9, 0.6), (0.0, 1.0)];
        let vertices = corners.map(|(side, up): (f32, f32)| {
            let position = root + Vec3::Y * height * up + lean * up * up + across * side;
            let exposure = (0.2 + 0.8 * up) * (0.4 + 0.6 * roll.w);
            Vertex::new(position, Vec3::Y + lean * 1.2, Vec2::ZERO, exposure, Material::Plain)
        });
        mesh.add(vertices, &[0, 1, 2, 2, 1, 3, 2, 3, 4]);
    }
    mesh
}

/// Round heads on stalks. The stalks are its bark.
fn flowers(head_radius: f32, dice: &mut Dice) -> Mesh {
    let mut mesh = Mesh::default();
    for _ in 0..9 {
        let roll = dice.roll();
        let root = on_sphere(roll.x * TAU, 0.0) * roll.y.sqrt() * 0.5;
        let head = root * 1.3 + Vec3::Y * (0.55 + 0.45 * roll.z);
        mesh.limb(3, &[(root, 0.008), (head, 0.006)]);
        mesh.ball(6, |out| {
            let position = head + out * head_radius * Vec3::new(1.0, 0.55, 1.0);
            Vertex::new(position, out + Vec3::Y, Vec2::ZERO, 1.0, Material::Plain)
        });
    }
    mesh
}

/// A ball 1 across, half buried, with `faces` flats cut from it. The edges are as keen as `sharpness`.
fn stone(sides: u32, faces: u32, sharpness: f32, dice: &mut Dice) -> Mesh {
    let cuts = Vec::from_iter((0..faces).map(|_| dice.direction() / (0.52 + 0.3 * dice.roll().x)));
    let mut mesh = Mesh::default();
    mesh.ball(sides, |out| {
        // A high power of each cut's nearness makes a rounded minimum of them all.
        let (mut total, mut normal) = (1.0, out);
        for cut in &cuts {
            let weight = cut.dot(out).max(0.0).powf(sharpness);
            total += weight;
            normal += cut.normalize() * weight;
        }
        let position = out * total.powf(-1.0 / sharpness) * Vec3::new(0.62, 1.0, 0.62);
        let exposure = 0.45 + position.y * 1.3;
        Vertex::new(
            position + Vec3::Y * 0.15,
            normal / total,
            Vec2::ZERO,
            exposure,
            Material::Plain,
        )
    });
    mesh
}
