//! A cell's ground as a bitboard: eight rows of eight bits, from the north-west.

use glam::{DVec2, IVec2};

use crate::world::flow::FlowGrid;

pub(super) type Bits = u64;

/// Bits along a cell's side.
pub(super) const SIDE: i32 = 8;
pub(super) const ALL: Bits = Bits::MAX;
/// To the cells beside one.
pub(super) const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
const WEST: Bits = 0x0101_0101_0101_0101;
const EAST: Bits = WEST << 7;

/// The cell and the bit of a column and row, counted in bits over the whole grid.
#[inline]
pub(super) fn split(at: IVec2) -> (IVec2, Bits) {
    (at >> 3, 1 << ((at.y & 7) * SIDE + (at.x & 7)))
}

/// A place in bits from the grid's corner.
#[inline]
pub(super) fn scaled(grid: &FlowGrid, place: DVec2) -> DVec2 {
    (place - grid.corner) / grid.cell_size * f64::from(SIDE)
}

/// The cell and the bit that hold a place, or the nearest.
#[inline]
pub(super) fn at(grid: &FlowGrid, place: DVec2) -> (IVec2, Bits) {
    split(scaled(grid, place).as_ivec2().clamp(IVec2::ZERO, grid.size.as_ivec2() * SIDE - 1))
}

pub(super) fn share(bits: Bits) -> f32 {
    bits.count_ones() as f32 / Bits::BITS as f32
}

/// With the bits beside them.
#[inline]
pub(super) fn grown(bits: Bits) -> Bits {
    bits | (bits << 1 & !WEST) | (bits >> 1 & !EAST) | bits << 8 | bits >> 8
}

/// Those of `open` that `seeds` lead to.
#[inline]
pub(super) fn connected(seeds: Bits, open: Bits) -> Bits {
    let mut reached = seeds & open;
    while open != ALL && grown(reached) & open != reached {
        reached = grown(reached) & open;
    }
    if open == ALL && reached != 0 { ALL } else { reached }
}

pub(super) fn components(mut open: Bits) -> impl Iterator<Item = Bits> {
    std::iter::from_fn(move || {
        let component = connected(open & open.wrapping_neg(), open);
        open &= !component;
        (component != 0).then_some(component)
    })
}

/// The bits that these touch in the cell that is one of `STEPS` away.
#[inline]
pub(super) fn across(bits: Bits, step: IVec2) -> Bits {
    match step.to_array() {
        [1, _] => (bits & EAST) >> 7,
        [-1, _] => (bits & WEST) << 7,
        [_, 1] => bits >> 56,
        _ => bits << 56,
    }
}

/// The parts of a face, eight to a bit, beside those of these that lie along the side `step`.
#[inline]
pub(super) fn along_face(bits: Bits, step: IVec2) -> Bits {
    let firsts = match step.to_array() {
        [0, z] => {
            let row = if z > 0 { bits >> 56 } else { bits };
            (0..8).map(|column| (row >> column & 1) << (8 * column)).sum()
        }
        [x, _] => (if x > 0 { bits >> 7 } else { bits }) & WEST,
    };
    firsts * 0xff
}

/// How many there are in each column (axis 0) or row.
#[inline]
pub(super) fn counts(bits: Bits, axis: usize) -> [u32; 8] {
    let line = |index: usize| if axis == 0 { WEST << index } else { 0xff << (8 * index) };
    std::array::from_fn(|index| (bits & line(index)).count_ones())
}

/// From the cell's middle to theirs, in cells.
pub(super) fn centroid(bits: Bits) -> glam::Vec2 {
    let moment = |axis| counts(bits, axis).iter().zip(0..).map(|(count, at)| count * at).sum();
    let moments = glam::UVec2::new(moment(0), moment(1)).as_vec2();
    (moments / bits.count_ones().max(1) as f32 + 0.5) / SIDE as f32 - 0.5
}
