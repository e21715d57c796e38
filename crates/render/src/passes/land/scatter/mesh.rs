//! Building blocks for the models of plants and stones.

use std::f32::consts::{PI, TAU};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::passes::noise::fields::random;

/// The turn from one leaf or bough to the next that never lines two up.
pub(super) const GOLDEN_ANGLE: f32 = 2.399_963;

/// What a face is covered with. The first four are the cells of `scatter/foliage_cards.wgsl`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Material {
    Bough,
    Leaves,
    Needles,
    Bark,
    /// Solid, in the colour of the leaves.
    Plain,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    /// From deep inside the plant, 0, to its sunlit outside, 1.
    exposure: f32,
    material: u32,
}

impl Vertex {
    pub(super) fn new(
        position: Vec3,
        normal: Vec3,
        uv: Vec2,
        exposure: f32,
        material: Material,
    ) -> Self {
        Self {
            position: position.into(),
            normal: normal.normalize_or(Vec3::Y).into(),
            uv: uv.into(),
            exposure: exposure.clamp(0.0, 1.0),
            material: material as u32,
        }
    }
}

#[derive(Default)]
pub(super) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// The same random numbers for the same seed.
pub(super) struct Dice(UVec3);

impl Dice {
    pub(super) fn new(seed: u32) -> Self {
        Self(UVec3::new(seed, 0, 0))
    }

    /// Four numbers from 0 to 1.
    pub(super) fn roll(&mut self) -> Vec4 {
        self.0.y += 1;
        random(self.0)
    }

    pub(super) fn direction(&mut self) -> Vec3 {
        let roll = self.roll();
        on_sphere(roll.x * TAU, roll.y * 2.0 - 1.0)
    }
}

/// The unit vector at a bearing whose y is `height`.
pub(super) fn on_sphere(bearing: f32, height: f32) -> Vec3 {
    let level = Vec2::from_angle(bearing) * (1.0 - height * height).max(0.0).sqrt();
    Vec3::new(level.x, height, level.y)
}

impl Mesh {
    pub(super) fn add(&mut self, vertices: impl IntoIterator<Item = Vertex>, indices: &[u32]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.indices.extend(indices.iter().map(|index| first + index));
    }

    /// `rings` rings of `sides` faces, from the bottom up. `vertex` is given the share of the way
    /// round, and the ring.
    pub(super) fn lathe(&mut self, sides: u32, rings: u32, vertex: impl Fn(f32, u32) -> Vertex) {
        let around = sides + 1;
        let vertices = (0..around * rings)
            .map(|index| vertex((index % around) as f32 / sides as f32, index / around));
        let corners = (0..sides * (rings - 1)).map(|quad| quad / sides * around + quad % sides);
        let indices = corners
            .flat_map(|corner| [0, around, around + 1, 0, around + 1, 1].map(|step| corner + step));
        self.add(vertices, &Vec::from_iter(indices));
    }

    /// A trunk or a branch through points, each with its radius.
    pub(super) fn limb(&mut self, sides: u32, path: &[(Vec3, f32)]) {
        let along = (path[path.len() - 1].0 - path[0].0).normalize();
        let (first, second) = along.any_orthonormal_pair();
        self.lathe(sides, path.len() as u32, |round, ring| {
            let (centre, radius) = path[ring as usize];
            let normal = first * (round * TAU).cos() - second * (round * TAU).sin();
            let uv = Vec2::new(round * 2.0, centre.distance(path[0].0) * 14.0);
            Vertex::new(centre + normal * radius, normal, uv, 0.6, Material::Bark)
        });
    }

    /// A closed surface whose point in each direction `surface` gives.
    pub(super) fn ball(&mut self, sides: u32, surface: impl Fn(Vec3) -> Vertex) {
        let bands = sides.div_ceil(2);
        self.lathe(sides, bands + 1, |round, ring| {
            surface(on_sphere(round * TAU, -(ring as f32 / bands as f32 * PI).cos()))
        });
    }

    /// Fits it to a cylinder 1 wide and 1 tall, and returns the width that it had for its height.
    pub(super) fn fit(&mut self) -> f32 {
        let positions = self.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let Vec2 { x: width, y: height } = positions
            .map(|position| Vec2::new(2.0 * position.xz().length(), position.y))
            .fold(Vec2::ZERO, Vec2::max);
        for vertex in &mut self.vertices {
            vertex.position =
                (Vec3::from(vertex.position) / Vec3::new(width, height, width)).into();
        }
        width / height
    }
}
