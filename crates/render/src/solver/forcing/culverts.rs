//! Culverts, as `shaders/flow/culverts.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{IVec2, Vec2};

use crate::solver::layout::Grid;
use crate::world::Flow;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::solver) struct Culvert {
    size: Vec2,
    inverts: [i32; 2],
    cells: [u32; 3],
    is_round: u32,
    length: f32,
    roughness: f32,
    padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(in crate::solver) struct MouthCell {
    cell: IVec2,
    share: f32,
    place: u32,
}

/// The cells of each mouth of each culvert, in the order of their places in `controls`.
pub(super) fn mouth_cells(flow: &Flow) -> impl Iterator<Item = IVec2> {
    flow.culverts.iter().flat_map(|it| &it.mouths).flat_map(|mouth| mouth.cells.iter().copied())
}

pub(in crate::solver) fn tables(flow: &Flow, first_place: u32) -> (Vec<Culvert>, Vec<MouthCell>) {
    let mut users = HashMap::<_, f32>::default();
    mouth_cells(flow).for_each(|cell| *users.entry(cell).or_default() += 1.0);
    let cells = mouth_cells(flow).zip(first_place..).map(|(cell, place)| MouthCell {
        cell: Grid::texel(cell),
        share: users[&cell].recip(),
        place,
    });
    let mut end = 0;
    let culverts = flow.culverts.iter().map(|culvert| {
        let [from, to] = &culvert.mouths;
        Culvert {
            size: culvert.size,
            inverts: [from.invert, to.invert],
            cells: [0, from.cells.len(), to.cells.len()].map(|count| {
                end += count as u32;
                end
            }),
            is_round: culvert.is_round.into(),
            length: culvert.length() as f32,
            roughness: culvert.roughness,
            padding: [0; 2],
        }
    });
    (culverts.collect(), cells.collect())
}
