//! Finds how thick each separate piece of a model is. Rigging and railings thinner than a
//! pixel would be drawn as scattered dots, so `props/lib/model.wgsl` widens them.

use std::f32::consts::PI;

use glam::Vec3;

use crate::import::Model;
use foldhash::HashMap;

/// Lengths to a diameter. The bars of a lantern are stouter, and would hide its flame if widened.
const LEAST_SLENDERNESS: f32 = 70.0;

/// For each vertex, the diameter of a rod with the area and length of the piece that it is in; or
/// 0 if that piece is no wire.
pub(super) fn thicknesses(model: &Model) -> Vec<f32> {
    let triangles = model.indices.as_chunks::<3>().0;
    let pieces = pieces(model);
    let mut measures: HashMap<u32, (f32, [Vec3; 2])> = HashMap::default();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| Vec3::from(model.vertices[index as usize].position));
        let (area, [least, greatest]) =
            measures.entry(pieces[triangle[0] as usize]).or_insert((0.0, [a; 2]));
        *area += (b - a).cross(c - a).length() / 2.0;
        (*least, *greatest) = (least.min(a).min(b).min(c), greatest.max(a).max(b).max(c));
    }
    let thickness = |piece| {
        let (area, [least, greatest]) = measures.get(piece).copied().unwrap_or_default();
        let length = least.distance(greatest);
        let diameter = area / (PI * length);
        if diameter * LEAST_SLENDERNESS < length { diameter } else { 0.0 }
    };
    pieces.iter().map(thickness).collect()
}

/// For each vertex, one that stands for all that are joined to it, by triangles or by their place.
fn pieces(model: &Model) -> Vec<u32> {
    let mut first_at: HashMap<[u32; 3], u32> = HashMap::default();
    let places = model.vertices.iter().map(|vertex| vertex.position.map(f32::to_bits));
    let mut parents = Vec::from_iter(
        places.zip(0..).map(|(place, index)| *first_at.entry(place).or_insert(index)),
    );
    for triangle in model.indices.as_chunks::<3>().0 {
        let roots = triangle.map(|index| root(&mut parents, index));
        roots.iter().for_each(|&root| parents[root as usize] = roots[0]);
    }
    (0..parents.len() as u32).map(|index| root(&mut parents, index)).collect()
}

fn root(parents: &mut [u32], mut index: u32) -> u32 {
    while parents[index as usize] != index {
        parents[index as usize] = parents[parents[index as usize] as usize];
        index = parents[index as usize];
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::ModelVertex;

    #[test]
    fn a_strip_is_thin_alone_but_not_as_part_of_a_wall() {
        let mut model = Model::default();
        // Each has vertices of its own. The last two meet along an edge.
        for (bottom, top) in [(9.0, 9.01), (0.0, 0.01), (0.01, 3.0)] {
            let first = model.vertices.len() as u32;
            let corners =
                [[0.0, bottom, 0.0], [4.0, bottom, 0.0], [4.0, top, 0.0], [0.0, top, 0.0]];
            model.vertices.extend(corners.map(|position| ModelVertex {
                position,
                normal: [0.0; 3],
                uv: [0.0; 2],
            }));
            model.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        let expected = [0.01 / PI, 0.0, 0.0];
        let found = thicknesses(&model);
        assert!(
            found.iter().step_by(4).zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?}"
        );
    }
}
