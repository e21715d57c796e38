//! The patch's mesh. Its outermost ring of vertices hangs down as a skirt, of which at most two
//! sides can face an eye, so there is a list of triangles for each such pair.

use glam::{BVec2, UVec2, Vec2, Vec3Swizzles};

use super::lod::{Patch, QUADS};
use crate::camera::{View, ViewKind};
use crate::graph::Draw;
use crate::passes::land::grid;
use crate::world::GroundLayout;

const INDICES: u32 = QUADS * (QUADS + 2) * 6;

/// Four lists. Bit 0 of a list's number means the west side and not the east; bit 1, the north.
pub(super) fn triangles() -> Vec<u32> {
    let side = QUADS + 2;
    let all = grid::triangles(side);
    let list = |number: u32| {
        let facing = UVec2::select(
            BVec2::new(number & 1 > 0, number & 2 > 0),
            UVec2::ZERO,
            UVec2::splat(side - 1),
        );
        let quads = (0..).zip(all.as_chunks::<6>().0).filter(move |(quad, _)| {
            let at = UVec2::new(quad % side, quad / side);
            let inside = at.cmpgt(UVec2::ZERO) & at.cmple(UVec2::splat(QUADS));
            inside.any() && (inside | at.cmpeq(facing)).all()
        });
        quads.flat_map(|(_, indices)| *indices)
    };
    (0..4).flat_map(list).collect()
}

/// Groups patches by the list that they need, keeping their order within each group.
pub(super) fn draws(view: &View, layout: &GroundLayout, patches: &mut [Patch]) -> Vec<Draw> {
    let eye = match view.kind {
        ViewKind::Parallel => view.forward.xz().signum() * Vec2::NEG_INFINITY,
        _ => layout.sample(view.eye.xz()),
    };
    let list = |patch: &Patch| eye.cmplt(UVec2::from(patch.origin).as_vec2()).bitmask();
    patches.sort_by_key(list);
    let mut end = 0;
    let draws = patches.chunk_by(|a, b| list(a) == list(b)).map(|alike| {
        let (first, start) = (list(&alike[0]) * INDICES, end);
        end += alike.len() as u32;
        Draw { elements: first..first + INDICES, instances: start..end }
    });
    draws.collect()
}
