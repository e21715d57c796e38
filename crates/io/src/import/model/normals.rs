//! Normals for vertices that have none. Each corner averages the faces that meet at its position,
//! weighted by their angles there, leaving out those across a crease.

use glam::Vec3;
use rayon::prelude::*;

use crate::import::ModelVertex;

/// Faces that meet more sharply than this many degrees keep a hard edge.
const CREASE_ANGLE: f32 = 40.0;
/// Where more corners than this meet, each keeps its face's normal, which bounds the work.
const MAX_VALENCE: usize = 128;
const MISSING: [f32; 3] = [0.0; 3];

/// Replaces zero normals, splitting the vertices that lie on creases.
pub(super) fn generate_missing(vertices: &mut Vec<ModelVertex>, indices: &mut [u32]) {
    let was_missing: Vec<bool> = vertices.iter().map(|vertex| vertex.normal == MISSING).collect();
    if !was_missing.contains(&true) {
        return;
    }
    let (corners, ends) = corners_by_place(vertices, indices);

    let (mut faces, mut start) = (Vec::new(), 0);
    for end in ends {
        let meeting = &corners[std::mem::replace(&mut start, end as usize)..end as usize];
        let meeting = || meeting.iter().map(|&corner| corner as usize);
        faces.clear();
        faces.extend(meeting().map(|corner| normal_and_angle(vertices, indices, corner)));
        let neighbours = if faces.len() <= MAX_VALENCE { &faces[..] } else { &[] };
        for (corner, &(own, _)) in meeting().zip(&faces) {
            if was_missing[indices[corner] as usize] {
                let normal = smoothed(own, neighbours).into();
                indices[corner] = with_normal(vertices, indices[corner], normal, neighbours.len());
            }
        }
    }
    // These belong only to faces with no area.
    for vertex in vertices.iter_mut().filter(|vertex| vertex.normal == MISSING) {
        vertex.normal = Vec3::Y.into();
    }
}

/// All corners, with those at each position together, and where each such run ends.
fn corners_by_place(vertices: &[ModelVertex], indices: &[u32]) -> (Vec<u32>, Vec<u32>) {
    // Adding zero makes -0 and +0 the same.
    let place = |vertex: &ModelVertex| vertex.position.map(|x| (x + 0.0).to_bits());
    let mut sorted: Vec<([u32; 3], u32)> = vertices.iter().map(place).zip(0..).collect();
    sorted.par_sort_unstable();
    let mut first_there = vec![0; vertices.len()];
    for twins in sorted.chunk_by(|a, b| a.0 == b.0) {
        twins.iter().for_each(|&(_, vertex)| first_there[vertex as usize] = twins[0].1);
    }
    drop(sorted);

    // A counting sort, in which each run's count becomes its start and then its end.
    let runs = || indices.iter().map(|&index| first_there[index as usize] as usize);
    let mut ends = vec![0; vertices.len()];
    runs().for_each(|run| ends[run] += 1);
    ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut corners = vec![0; indices.len()];
    for (run, corner) in runs().zip(0..) {
        corners[ends[run] as usize] = corner;
        ends[run] += 1;
    }
    (corners, ends)
}

/// Of a triangle, at one of its corners.
fn normal_and_angle(vertices: &[ModelVertex], indices: &[u32], corner: usize) -> (Vec3, f32) {
    let [here, next, previous] = [0, 1, 2].map(|step| {
        let index = indices[corner / 3 * 3 + (corner + step) % 3];
        Vec3::from(vertices[index as usize].position).as_dvec3()
    });
    let (a, b) = (next - here, previous - here);
    let area = a.cross(b);
    (area.normalize_or_zero().as_vec3(), area.length().atan2(a.dot(b)) as f32)
}

fn smoothed(own: Vec3, neighbours: &[(Vec3, f32)]) -> Vec3 {
    let least_cosine = CREASE_ANGLE.to_radians().cos();
    let smooth = neighbours.iter().filter(|(normal, _)| normal.dot(own) >= least_cosine);
    let sum: Vec3 = smooth.map(|&(normal, angle)| normal * angle).sum();
    sum.normalize_or(own.normalize_or(Vec3::Y))
}

/// The vertex itself, unless it was given another normal. Then it is a copy, which may be among
/// the `recent` last.
fn with_normal(
    vertices: &mut Vec<ModelVertex>,
    index: u32,
    normal: [f32; 3],
    recent: usize,
) -> u32 {
    let original = &mut vertices[index as usize];
    let wanted = ModelVertex { normal, ..*original };
    if original.normal == MISSING || *original == wanted {
        *original = wanted;
        return index;
    }
    let copy = (0..vertices.len()).rev().take(recent).find(|&copy| vertices[copy] == wanted);
    copy.unwrap_or_else(|| {
        vertices.push(wanted);
        vertices.len() - 1
    }) as u32
}
