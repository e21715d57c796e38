//! Measures the separate pieces of a model: which are wires, which are too small to see from afar,
//! and which show only their outsides.

use std::f32::consts::PI;

use foldhash::HashMap;
use glam::Vec3;

use crate::import::Model;

/// Lengths to a diameter. The bars of a lantern are stouter, and would hide its flame if widened.
const LEAST_SLENDERNESS: f32 = 70.0;
/// Of the model's diagonal. A camera may be inside a thicker piece, and a mirror's plane cuts it open.
const THICKEST_ONE_SIDED: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    /// The diameter of a rod of its area and length, or 0 if it is no wire. Rigging and railings thinner
    /// than a pixel would be drawn as scattered dots, so `props/lib/model.wgsl` widens them.
    pub thickness: f32,
    pub area: f32,
    /// About the width of the holes through which its inside shows. None unless it is thin and faces outward.
    pub opening: Option<f32>,
}

#[derive(Default)]
struct Sums {
    area: f32,
    /// Six times its volume, about its first corner.
    volume: f32,
    first: Vec3,
    bounds: [Vec3; 2],
    /// The length of its edges that have a triangle on one side only.
    boundary: f32,
}

/// For each vertex, the piece that it is in.
pub(super) fn measure(model: &Model) -> Vec<Piece> {
    let position = |index: u32| Vec3::from(model.vertices[index as usize].position);
    let welded = welded(model);
    let pieces = connect(model, welded.clone());
    let mut sums: HashMap<u32, Sums> = HashMap::default();
    let mut unpaired: HashMap<[u32; 2], i32> = HashMap::default();
    for triangle in model.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(position);
        let it = (sums.entry(pieces[triangle[0] as usize])).or_insert(Sums {
            first: a,
            bounds: [a; 2],
            ..Sums::default()
        });
        let normal = (b - a).cross(c - a);
        it.area += normal.length() / 2.0;
        it.volume += normal.dot(a - it.first);
        it.bounds = [it.bounds[0].min(a).min(b).min(c), it.bounds[1].max(a).max(b).max(c)];
        let [a, b, c] = triangle.map(|index| welded[index as usize]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *unpaired.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    // In a fixed order, so that the sums are the same in every run.
    let mut boundary = Vec::from_iter(unpaired.into_iter().filter(|(_, count)| *count != 0));
    boundary.sort_unstable();
    for ([from, to], _) in boundary {
        let length = position(from).distance(position(to));
        sums.entry(pieces[from as usize]).and_modify(|it| it.boundary += length);
    }
    let diagonal = model.bounds[0].distance(model.bounds[1]);
    let piece = |number| sums.get(number).map_or(Piece::default(), |it| it.piece(diagonal));
    pieces.iter().map(piece).collect()
}

impl Sums {
    fn piece(&self, diagonal: f32) -> Piece {
        /// Of the boundary's square to the area: a box with no bottom has 3.2, and a flat sheet over 12.
        const MOST_OPENNESS: f32 = 4.0;
        let Self { area, volume, bounds: [least, greatest], boundary, .. } = *self;
        let length = least.distance(greatest);
        let diameter = area / (PI * length);
        let is_shell = volume > 0.0 && boundary * boundary < MOST_OPENNESS * area;
        let is_thin = (greatest - least).min_element() < THICKEST_ONE_SIDED * diagonal;
        Piece {
            thickness: if diameter * LEAST_SLENDERNESS < length { diameter } else { 0.0 },
            area,
            opening: (is_shell && is_thin).then_some(boundary / (2.0 * PI)),
        }
    }
}

/// For each vertex, the first that is at its place.
fn welded(model: &Model) -> Vec<u32> {
    let mut first_at: HashMap<[u32; 3], u32> = HashMap::default();
    let places = model.vertices.iter().map(|vertex| vertex.position.map(f32::to_bits));
    places.zip(0..).map(|(place, index)| *first_at.entry(place).or_insert(index)).collect()
}

/// For each vertex, one that stands for all that are joined to it, by triangles or by their place.
fn connect(model: &Model, mut parents: Vec<u32>) -> Vec<u32> {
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
        let found = Vec::from_iter(measure(&model).iter().map(|it| it.thickness));
        assert!(
            found.iter().step_by(4).zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?}"
        );
    }

    #[test]
    fn only_a_thin_shell_that_faces_outward_has_an_inside_to_hide() {
        let opening = |faces: &[[u32; 3]], model_side: f32| {
            let corners = [Vec3::ZERO, Vec3::X * 0.1, Vec3::Y * 0.1, Vec3::Z * 9.0];
            let vertex =
                |it: Vec3| ModelVertex { position: it.into(), normal: [0.0; 3], uv: [0.0; 2] };
            let model = Model {
                vertices: corners.map(vertex).into(),
                indices: faces.concat(),
                bounds: [Vec3::ZERO, Vec3::splat(model_side)],
                ..Model::default()
            };
            measure(&model)[0].opening
        };
        let closed = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        assert_eq!(opening(&closed, 9.0), Some(0.0));
        assert_eq!(opening(&closed, 0.5), None);
        assert_eq!(opening(&closed.map(|[a, b, c]| [a, c, b]), 9.0), None);
        assert_eq!(opening(&closed[3..], 9.0), None);
        let open_end = (0.2 + 0.02_f32.sqrt()) / (2.0 * PI);
        assert!((opening(&closed[1..], 9.0).unwrap() - open_end).abs() < 1e-6);
    }
}
