//! Gathers flat-shaded faces. Corners run anticlockwise seen from outside.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec3};

use crate::import::rings::triangulated;
use crate::world::Polygon;
use crate::world::town::palette::Paint;

/// As `town/buildings.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct TownVertex {
    pub position: Vec3,
    /// Metres along a wall.
    pub along: f32,
    /// The elevation that its thing stands on, and that thing's size; then its wall's length, and
    /// the height of the eaves.
    pub sizes: [f32; 4],
    /// Of 127, and then the material.
    normal: [i8; 4],
    /// In sRGB, and then the height of a storey in 32nds of a metre.
    color: [u8; 4],
    /// The building's usage, with 128 added for a blank wall; and random bits of the building and of the wall.
    facade: [u8; 4],
}

impl TownVertex {
    pub fn normal(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| f32::from(self.normal[axis]))).normalize_or(Vec3::Y)
    }
}

/// What the shader needs to give a wall its doors and windows.
#[derive(Clone, Copy)]
pub(super) struct Facade {
    pub usage: u8,
    pub is_blank: bool,
    pub eaves: f32,
    pub storey: f32,
    pub building_seed: u16,
    pub wall_seed: u8,
}

#[derive(Default)]
pub(super) struct Builder {
    pub vertices: Vec<TownVertex>,
    /// Of each vertex.
    pub paints: Vec<Paint>,
    pub indices: Vec<u32>,
    /// Each one's size, and its indices.
    pub things: Vec<(f32, Range<usize>)>,
    /// Of the thing that is being built.
    foot_and_size: Vec2,
}

pub(super) fn at_height(place: DVec2, height: f32) -> Vec3 {
    Vec3::new(place.x as f32, height, place.y as f32)
}

impl Builder {
    /// What follows is drawn while `size` metres can be made out, and then sinks to the elevation `foot`.
    pub(super) fn begin(&mut self, size: f32, foot: f32) {
        self.foot_and_size = Vec2::new(foot, size);
        self.things.push((size, self.indices.len()..self.indices.len()));
    }

    fn add(
        &mut self,
        corners: &[Vec3],
        normal: Vec3,
        paint: Paint,
        triangles: impl Iterator<Item = [usize; 3]>,
    ) {
        const BLANK: u8 = 128;
        let (first, [r, g, b]) = (self.vertices.len(), paint.color);
        let [x, y, z] = (normal * 127.0).round().to_array().map(|it| it as i8);
        let vertex = TownVertex {
            sizes: self.foot_and_size.extend(0.0).extend(0.0).into(),
            normal: [x, y, z, paint.material as i8],
            color: [r, g, b, 96],
            facade: [BLANK, 0, 0, 0],
            ..TownVertex::default()
        };
        self.vertices.extend(corners.iter().map(|&position| TownVertex { position, ..vertex }));
        self.paints.resize(self.vertices.len(), paint);
        self.indices.extend(triangles.flatten().map(|corner| (first + corner) as u32));
        if let Some((_, range)) = self.things.last_mut() {
            range.end = self.indices.len();
        }
    }

    /// It has to be convex.
    pub(super) fn face(&mut self, corners: &[Vec3], paint: Paint) {
        let fan = || (2..corners.len()).map(|corner| [0, corner - 1, corner]);
        let area = fan().map(|[a, b, c]| (corners[b] - corners[a]).cross(corners[c] - corners[a]));
        if let Some(normal) = area.sum::<Vec3>().try_normalize() {
            self.add(corners, normal, paint, fan());
        }
    }

    /// An upright face, whose first two corners are its foot.
    pub(super) fn wall(&mut self, corners: &[Vec3], paint: Paint, facade: Facade) {
        let first = self.vertices.len();
        self.face(corners, paint);
        let along = |corner: Vec3| (corner - corners[0]).with_y(0.0).length();
        let [low, high] = facade.building_seed.to_le_bytes();
        for vertex in &mut self.vertices[first..] {
            (vertex.along, vertex.sizes[2], vertex.sizes[3]) =
                (along(vertex.position), along(corners[1]), facade.eaves);
            vertex.color[3] = (facade.storey * 32.0) as u8;
            vertex.facade =
                [facade.usage | u8::from(facade.is_blank) << 7, low, high, facade.wall_seed];
        }
    }

    /// Any polygon on a plane, seen from the side that `normal` points to. `height` is given each
    /// corner's number and place.
    pub(super) fn polygon(
        &mut self,
        polygon: &Polygon,
        normal: Vec3,
        paint: Paint,
        height: impl Fn(usize, DVec2) -> f32,
    ) {
        let (places, triangles) = triangulated(polygon);
        let corners = Vec::from_iter(
            places.iter().enumerate().map(|(index, &it)| at_height(it, height(index, it))),
        );
        let turned = triangles
            .into_iter()
            .map(|[a, b, c]| if normal.y < 0.0 { [a, c, b] } else { [a, b, c] });
        self.add(&corners, normal, paint, turned);
    }

    /// The sides between two outlines with as many corners, and a lid on the upper one.
    pub(super) fn prism(&mut self, lower: &[Vec3], upper: &[Vec3], sides: Paint, lid: Paint) {
        for (index, next) in (0..lower.len()).map(|it| (it, (it + 1) % lower.len())) {
            self.face(&[lower[index], lower[next], upper[next], upper[index]], sides);
        }
        self.face(upper, lid);
    }

    /// A box with no underside.
    pub(super) fn cuboid(
        &mut self,
        (middle, axis, half_size): (DVec2, DVec2, DVec2),
        heights: [f32; 2],
        paints: [Paint; 2],
    ) {
        let corners = CORNERS.map(|it| middle + axis.rotate(it * half_size));
        let [lower, upper] = heights.map(|height| corners.map(|it| at_height(it, height)));
        self.prism(&lower, &upper, paints[0], paints[1]);
    }
}

/// Of a square, anticlockwise seen from above.
pub(super) const CORNERS: [DVec2; 4] =
    [DVec2::new(-1.0, -1.0), DVec2::new(-1.0, 1.0), DVec2::new(1.0, 1.0), DVec2::new(1.0, -1.0)];
