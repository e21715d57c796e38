//! Triangles for a dam: sections that are swept along its line.

use glam::{Vec2, Vec3};

use crate::world::DamWall;

/// What a face is made of, as `dams.wgsl` numbers them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Material {
    Concrete,
    Chute,
    Road,
    Broken,
    Metal,
    Riprap,
    Turf,
    Soil,
    /// Of flood walls, levees and culverts.
    Panel,
    Coping,
    Bank,
    Bore,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Metres along the dam, below its crest, and downstream of its line.
    within: Vec3,
    /// Metres: a block's length, the top's width, and the lake's level below the crest.
    sizes: Vec3,
    pub material: u32,
}

/// A corner of a section: metres downstream of the line, its elevation, and the material of the face
/// that runs on to the next. They go over the top from upstream, and the first sees all the rest.
pub(super) type Corner = (f32, f32, Material);

pub(super) fn add_triangle(
    vertices: &mut Vec<Vertex>,
    corners: [(Vec3, Vec3); 3],
    sizes: Vec3,
    material: Material,
) {
    let [a, b, c] = corners.map(|corner| corner.0);
    let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
    let material = material as u32;
    vertices.extend(corners.map(|(position, within)| Vertex {
        position,
        normal,
        within,
        sizes,
        material,
    }));
}

pub(super) struct Builder<'a> {
    pub wall: &'a DamWall,
    pub vertices: &'a mut Vec<Vertex>,
}

impl Builder<'_> {
    /// `station` may have a fraction.
    pub(super) fn point(&self, station: f32, offset: f32, elevation: f32) -> Vec3 {
        let stations = &self.wall.stations;
        let index = (station as usize).min(stations.len() - 2);
        let [a, b] = [0, 1].map(|next| stations[index + next]);
        let [a, b] = [a, b].map(|it| it.place + it.downstream * offset);
        let Vec2 { x, y: z } = a.lerp(b, station - index as f32);
        Vec3::new(x, elevation, z)
    }

    /// Each corner is a position, and where that is within the dam.
    pub(super) fn triangle(&mut self, corners: [(Vec3, Vec3); 3], material: Material) {
        let DamWall { spacing, width, crest, level, .. } = *self.wall;
        let sizes = Vec3::new(spacing * DamWall::STATIONS_A_BLOCK as f32, width, crest - level);
        add_triangle(self.vertices, corners, sizes, material);
    }

    /// Joins two sections at two stations, and closes those of its ends that have a material.
    pub(super) fn sweep(
        &mut self,
        stations: [f32; 2],
        sections: [&[Corner]; 2],
        ends: [Option<Material>; 2],
    ) {
        let [first, second] = [0, 1].map(|end| {
            Vec::from_iter(sections[end].iter().map(|&(offset, elevation, _)| {
                let along = stations[end] * self.wall.spacing;
                let within = Vec3::new(along, self.wall.crest - elevation, offset);
                (self.point(stations[end], offset, elevation), within)
            }))
        });
        for at in 0..first.len() - 1 {
            let material = sections[0][at].2;
            self.triangle([first[at], first[at + 1], second[at + 1]], material);
            self.triangle([first[at], second[at + 1], second[at]], material);
            if let Some(material) = ends[0] {
                self.triangle([first[0], first[at + 1], first[at]], material);
            }
            if let Some(material) = ends[1] {
                self.triangle([second[0], second[at], second[at + 1]], material);
            }
        }
    }

    pub(super) fn prism(&mut self, stations: [f32; 2], section: &[Corner]) {
        self.sweep(stations, [section; 2], [Some(section[0].2); 2]);
    }

    /// Between two stations, two offsets and two elevations.
    pub(super) fn cuboid(
        &mut self,
        stations: [f32; 2],
        [a, b]: [f32; 2],
        [low, high]: [f32; 2],
        material: Material,
    ) {
        let corners = [(a, low), (a, high), (b, high), (b, low), (a, low)];
        self.prism(stations, &corners.map(|(offset, elevation)| (offset, elevation, material)));
    }
}
