//! Normals for vertices that have none. Each corner averages the faces that meet at its position,
//! weighted by their angles there, leaving out those across a crease.

use std::collections::HashMap;

use glam::Vec3;

use crate::import::ModelVertex;

/// Faces that meet more sharply than this many degrees keep a hard edge.
const CREASE_ANGLE: f32 = 40.0;
/// Where more corners than this meet, each keeps its face's normal, which bounds the work.
const MAX_VALENCE: usize = 128;

/// Replaces zero normals, splitting the vertices that lie on creases.
pub(super) fn generate_missing(vertices: &mut Vec<ModelVertex>, indices: &mut [u32]) {
    let lacks_normal = |vertex: &ModelVertex| vertex.normal == [0.0; 3];
    if !vertices.iter().any(lacks_normal) {
        return;
    }
    let position = |corner: usize| Vec3::from(vertices[indices[corner] as usize].position);
    // Adding zero makes -0 and +0 the same.
    let place = |&corner: &usize| (position(corner) + 0.0).to_array().map(f32::to_bits);
    let normal_and_angle = |&corner: &usize| {
        let [next, previous] = [1, 2].map(|step| corner / 3 * 3 + (corner + step) % 3);
        let [a, b] =
            [next, previous].map(|end| position(end).as_dvec3() - position(corner).as_dvec3());
        let area = a.cross(b);
        (area.normalize_or_zero().as_vec3(), area.length().atan2(a.dot(b)) as f32)
    };

    let mut corners: Vec<usize> = (0..indices.len()).collect();
    corners.sort_by_cached_key(place);
    let mut normals = vec![Vec3::Y; indices.len()];
    let least_cosine = CREASE_ANGLE.to_radians().cos();
    for meeting in corners.chunk_by(|a, b| place(a) == place(b)) {
        let faces: Vec<_> = meeting.iter().map(normal_and_angle).collect();
        let neighbours = if faces.len() <= MAX_VALENCE { &faces[..] } else { &[] };
        for (&corner, &(own, _)) in meeting.iter().zip(&faces) {
            let smooth = neighbours.iter().filter(|(normal, _)| normal.dot(own) >= least_cosine);
            let sum: Vec3 = smooth.map(|&(normal, angle)| normal * angle).sum();
            normals[corner] = sum.normalize_or(own.normalize_or(Vec3::Y));
        }
    }

    let original = std::mem::take(vertices);
    let mut index_of = HashMap::new();
    for (index, normal) in indices.iter_mut().zip(normals) {
        let mut vertex = original[*index as usize];
        if lacks_normal(&vertex) {
            vertex.normal = normal.into();
        }
        *index = *index_of.entry((*index, vertex.normal.map(f32::to_bits))).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        });
    }
}
