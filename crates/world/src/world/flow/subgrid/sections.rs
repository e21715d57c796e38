//! The cross-section through which water passes from a cell to the next.

use glam::{DVec2, IVec2, Vec2};

use super::pieces::{Patch, Terrain};
use super::terraces::{Step, Terraces};
use super::{CREST, Node};
use crate::world::flow::{Face, minmod};

/// The narrowest section is sought with water this many metres over the sill.
const TRIAL_DEPTH: f32 = 1.0;
/// A cut along the flow counts this many times over. Otherwise a channel that crosses a face at a
/// shallow angle would get its own width, where the velocity across the face needs the face's.
const LENGTHWISE_COST: f32 = 4.0;
/// Each side of a gap holds more water than a channel of the gap's section and this many cells' length.
const GAP: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrossSection {
    /// The elevation of its lowest terrace: negative infinity if the cells' own beds are the only sill.
    pub sill: f32,
    pub terraces: Terraces,
}

impl CrossSection {
    pub const OPEN: Self = Self { sill: f32::NEG_INFINITY, terraces: Terraces::FLAT };
    const SHUT: Self = Self { sill: f32::INFINITY, terraces: Terraces::FLAT };
}

/// A face as the survey has it.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub section: CrossSection,
    /// Metres by which its sill stands over the low ground on both sides.
    pub crest: f32,
}

impl Crossing {
    pub(super) const OPEN: Self = Self { section: CrossSection::OPEN, crest: 0.0 };
    const SHUT: Self = Self { section: CrossSection::SHUT, crest: f32::INFINITY };
}

/// A stretch of a section: its middle, its elevation and its length.
type Segment = (DVec2, f32, f32);

impl Terrain<'_> {
    /// A face between two cells with data; and, if a dam holds water back there, the same without it.
    pub(super) fn crossing(
        &self,
        face: Face,
        nodes: [&Node; 2],
    ) -> (Crossing, Option<Box<CrossSection>>) {
        let [first, last] = face.cells();
        let patch = self.patch(first, last, true);
        let has_dam = patch.has_dam;
        let (sill, crossing) = self.cross(patch, face, nodes);
        if !has_dam {
            return (crossing, None);
        }
        let (bare_sill, bare) = self.cross(self.patch(first, last, false), face, nodes);
        if sill > bare_sill { (crossing, Some(Box::new(bare.section))) } else { (bare, None) }
    }

    /// The face on the side `step` of a cell, beyond which there is no data.
    pub(super) fn edge(&self, cell: IVec2, step: IVec2, node: &Node) -> Crossing {
        let mut patch = self.patch(cell, cell, true);
        let window = patch.window;
        patch.flood(window, &[node.piece]);
        let along = usize::from(step.x != 0);
        let mut lowest = f32::INFINITY;
        let segments = (window.min[along]..=window.max[along]).map(|lane| {
            let mut at = if step.element_sum() > 0 { window.max } else { window.min };
            at[along] = lane;
            while patch.at(at).height.is_infinite() && window.contains(at - step) {
                at -= step;
            }
            lowest = lowest.min(patch.at(at).height);
            (self.pieces.middle(at), patch.at(at).access, self.pieces.size(at)[along] as f32)
        });
        let segments = Vec::from_iter(segments);
        let sill = segments.iter().map(|it| it.1).fold(f32::INFINITY, f32::min);
        let width = segments.iter().map(|it| it.2).sum();
        // The face lies half a piece beyond the last one's middle.
        let to_face =
            node.trend.dot((step.as_dvec2() * self.ground.grid.cell_size).as_vec2()) / 2.0;
        self.fitted(&segments, width, [sill, lowest], (node.trend, to_face))
    }

    /// With the lowest level at which water crosses.
    fn cross(&self, mut patch: Patch, face: Face, nodes: [&Node; 2]) -> (f32, Crossing) {
        let windows = face.cells().map(|cell| self.pieces.within(cell, cell));
        (0..2).for_each(|side| patch.flood(windows[side], &[nodes[side].piece]));
        let (axis, across) = (face.axis, 1 - face.axis);
        let lanes = (windows[0].min[across]..=windows[0].max[across]).map(|lane| {
            let mut at = windows[0].max;
            at[across] = lane;
            at
        });
        let sill = lanes.clone().map(|at| patch.sill(at, axis)).fold(f32::INFINITY, f32::min);
        if sill.is_infinite() {
            return (sill, Crossing::SHUT);
        }
        let width = lanes.clone().map(|at| self.pieces.size(at)[across] as f32).sum();
        let trend = minmod(nodes[0].trend, nodes[1].trend);
        // The narrower of the two lines of pieces beside the face. What both leave open would be too
        // little for a channel that crosses aslant.
        let on_face = || {
            let [before, after] = [IVec2::ZERO, IVec2::AXES[axis]].map(|step| {
                Vec::from_iter(lanes.clone().map(|at| {
                    let height = patch.at(at + step).access.max(patch.at(at).walls[axis]).max(sill);
                    (self.pieces.middle(at), height, self.pieces.size(at)[across] as f32)
                }))
            });
            let area = |line: &[Segment]| -> f32 {
                line.iter().map(|it| it.2 * (sill + TRIAL_DEPTH - it.1).max(0.0)).sum()
            };
            if area(&before) < area(&after) { before } else { after }
        };
        let segments = self.gap(&patch, face, nodes, sill, trend).unwrap_or_else(on_face);
        let low_ground = patch.at(nodes[0].piece).height.max(patch.at(nodes[1].piece).height);
        let to_face = -trend[axis].abs() * self.ground.grid.cell_size[axis] as f32 / 2.0;
        (sill, self.fitted(&segments, width, [sill, low_ground], (trend, to_face)))
    }

    /// A crest or a gap between the two nodes, if there is one: the cut with the least wet area, by
    /// dynamic programming over the lanes of pieces.
    fn gap(
        &self,
        patch: &Patch,
        face: Face,
        nodes: [&Node; 2],
        sill: f32,
        trend: Vec2,
    ) -> Option<Vec<Segment>> {
        let (axis, across, window) = (face.axis, 1 - face.axis, patch.window);
        // With two pieces to a cell, each is beside a face.
        if window.size()[axis] <= 4 {
            return None;
        }
        let own = self.pieces.within(face.cell, face.cell).max[axis];
        let [before, after] = nodes.map(|node| node.piece);
        // A cut at `place` runs between that piece and the next.
        let first = before[axis].min((window.min[axis] + own + 1) / 2);
        let last = (after[axis] - 1).max((own + window.max[axis]) / 2);
        let count = (last - first + 1) as usize;
        let piece = |place: usize, lane: i32| {
            let at = IVec2::new(first + place as i32, lane);
            if axis == 0 { at } else { IVec2::new(at.y, at.x) }
        };
        // Between a piece and the next along `direction`.
        let segment = |at: IVec2, direction: usize| -> Segment {
            let length = self.pieces.size(at)[1 - direction] as f32;
            (self.pieces.middle(at), patch.sill(at, direction).max(sill), length)
        };
        let middle = self.pieces.middle(piece((own - first) as usize, window.min[across]));
        let area = |(place, height, length): Segment| {
            let fall = trend[axis] * (place - middle)[axis] as f32;
            length * (sill + TRIAL_DEPTH + fall - height).max(0.0)
        };

        let lanes = window.min[across]..=window.max[across];
        let mut costs = vec![0.0; count];
        // For each lane and place, the place in the lane before.
        let mut origins = Vec::new();
        for lane in lanes.clone() {
            let start = origins.len();
            origins.extend(0..count);
            let moves =
                (1..count).map(|to| (to - 1, to)).chain((1..count).rev().map(|to| (to, to - 1)));
            for (from, to) in moves.filter(|_| lane > window.min[across]) {
                let passed = segment(piece(from.max(to), lane - 1), across);
                let cost = costs[from] + LENGTHWISE_COST * area(passed);
                if cost < costs[to] {
                    (costs[to], origins[start + to]) = (cost, origins[start + from]);
                }
            }
            for (place, cost) in costs.iter_mut().enumerate() {
                let at = piece(place, lane);
                let is_past_node = (lane == before[across] && at[axis] < before[axis])
                    || (lane == after[across] && at[axis] >= after[axis]);
                // Of cuts that are alike, the face itself is taken.
                let preference = if at[axis] == own { 0.98 } else { 1.0 };
                *cost +=
                    if is_past_node { f32::INFINITY } else { preference * area(segment(at, axis)) };
            }
        }
        let mut place = (0..count).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        let (mut segments, mut volumes) = (Vec::new(), [0.0; 2]);
        for (lane, origins) in lanes.rev().zip(origins.chunks(count).rev()) {
            segments.push(segment(piece(place, lane), axis));
            let passed = place.min(origins[place]) + 1..=place.max(origins[place]);
            segments.extend(passed.map(|it| segment(piece(it, lane - 1), across)));
            for along in window.min[axis]..=window.max[axis] {
                let mut at = piece(place, lane);
                let side = usize::from(along > at[axis]);
                at[axis] = along;
                let floor = patch.at(at).access.max(sill);
                volumes[side] += area((
                    self.pieces.middle(at),
                    floor,
                    self.pieces.size(at).element_product() as f32,
                ));
            }
            place = origins[place];
        }
        // Any cut near a node is short. A gap has wider water on both sides of it.
        let wet: f32 = segments.iter().copied().map(area).sum();
        (volumes[0].min(volumes[1]) > GAP * wet * self.grid.cell_size[axis] as f32)
            .then_some(segments)
    }

    /// `to_face` is how far a steady slope rises from the lowest piece to the face itself.
    fn fitted(
        &self,
        segments: &[Segment],
        width: f32,
        [sill, low_ground]: [f32; 2],
        (trend, to_face): (Vec2, f32),
    ) -> Crossing {
        // A sheet on a hillside is as deep all along the face, where a pool is level.
        let [level, sloping] = [Vec2::ZERO, trend].map(|trend| {
            let step = |&(place, height, length): &Segment| Step {
                height: height - trend.dot((place - segments[0].0).as_vec2()),
                share: length / width,
            };
            let mut steps = Vec::from_iter(segments.iter().map(step));
            steps.sort_unstable_by(|a, b| a.height.total_cmp(&b.height));
            // A cut that wanders is longer than the face, so its highest parts are left out.
            let mut left = 1.0;
            steps.retain_mut(|it| {
                it.share = it.share.min(left);
                left -= it.share;
                it.share > 1e-6
            });
            let rise = |it: &Step| it.share * (it.height - steps[0].height).min(1e3);
            (steps.iter().map(rise).sum::<f32>(), steps)
        });
        let (_, mut steps) = if sloping.0 < level.0 { sloping } else { level };
        let lowest = steps[0].height;
        let Some((base, terraces)) = Terraces::fit(&mut steps, None) else { return Crossing::SHUT };
        let crest = sill - low_ground;
        let sill = sill + (base - lowest) + if crest > CREST { 0.0 } else { to_face };
        Crossing { section: CrossSection { sill, terraces }, crest }
    }
}
