//! Which ground belongs to a cell, and how much water that holds.

use glam::{IVec2, Vec2};

use super::pieces::{Patch, Piece, Terrain};
use super::terraces::{LEVEL, Step, Terraces};
use super::{CREST, Node, Plan};
use crate::world::flow::minmod;
use crate::world::raster::mask::Window;

/// A piece that belongs to another cell than the one it lies in.
#[derive(Clone, Copy)]
pub(super) struct Ceded {
    pub at: IVec2,
    pub piece: Piece,
    pub owner: IVec2,
}

pub(super) struct Storage {
    /// Elevations: of its lowest terrace, and of its water at time 0.
    pub bed: f32,
    pub level: f64,
    pub terraces: Terraces,
    /// The slope that was taken out of its ground.
    pub tilt: Vec2,
}

impl Piece {
    fn is_behind_crest(&self) -> bool {
        self.access > self.height + CREST
    }
}

impl Terrain<'_> {
    /// None if most of the cell has no data. Its trend is still to be found.
    pub(super) fn node(&self, cell: IVec2) -> Option<Node> {
        let mut patch = self.patch(cell, cell, true);
        let window = patch.window;
        let area = |patch: &Patch, is: &dyn Fn(&Piece) -> bool| -> f64 {
            let chosen = window.samples().zip(&patch.pieces).filter(|(_, piece)| is(piece));
            chosen.map(|(at, _)| self.pieces.size(at).element_product()).sum()
        };
        let known = area(&patch, &|it| it.height.is_finite());
        if known < area(&patch, &|_| true) / 2.0 {
            return None;
        }
        // Among buildings, it is on the ground that the cell keeps.
        let plan = self.structures.buildings.as_ref().filter(|plan| plan.touches(cell));
        let keeps = |plan: &Plan, at: IVec2| plan.keeps(self.pieces.middle(at));
        let plan = plan.filter(|plan| {
            window
                .samples()
                .zip(&patch.pieces)
                .any(|it| it.1.height.is_finite() && keeps(plan, it.0))
        });
        let lowest = |patch: &Patch, is: &dyn Fn(&Piece) -> bool| {
            let away = |at: IVec2| (2 * at - window.min - window.max).length_squared();
            let chosen = window.samples().zip(&patch.pieces).filter(|(_, piece)| is(piece));
            let chosen = chosen.filter(|(at, _)| plan.is_none_or(|plan| keeps(plan, *at)));
            let order = |a: &(IVec2, &Piece), b: &(IVec2, &Piece)| {
                a.1.height.total_cmp(&b.1.height).then_with(|| away(a.0).cmp(&away(b.0)))
            };
            chosen.min_by(order).map(|(at, piece)| (at, *piece))
        };
        let (bottom, floor) = lowest(&patch, &|_| true)?;
        // Water that is there at time 0 must have a cell to be in.
        let (seed, start) = lowest(&patch, &|it| it.level > it.height).unwrap_or((bottom, floor));
        patch.flood(window, &[seed]);
        let mut piece = lowest(&patch, &|it| it.access <= start.height.max(start.level))?.0;
        // A sliver beyond a crest gives way to the rest of the cell, unless it is a channel.
        if let Some((other, rest)) = lowest(&patch, &Piece::is_behind_crest)
            && (start.level.is_nan() || rest.level > rest.height)
            && rest.height - start.height < 0.15 * (rest.access - start.height).min(2.0)
            && area(&patch, &Piece::is_behind_crest) > area(&patch, &|it| it.access < rest.access)
        {
            piece = other;
        }
        Some(Node { piece, lowest: floor.height, trend: Vec2::ZERO })
    }

    /// The pieces of a cell that water reaches sooner from one of the cells around it.
    pub(super) fn ceded<'a>(
        &self,
        cell: IVec2,
        node: impl Fn(IVec2) -> Option<&'a Node>,
    ) -> Vec<Ceded> {
        let mut own = self.patch(cell, cell, true);
        own.flood(own.window, node(cell).map(|it| it.piece).as_slice());
        if !own.pieces.iter().any(Piece::is_behind_crest) {
            return Vec::new();
        }
        let around = Window { min: cell, max: cell }.padded(1).within(self.grid.window());
        let (owners, seeds): (Vec<_>, Vec<_>) =
            around.samples().filter_map(|it| Some((it, node(it)?.piece))).unzip();
        let mut wide = self.patch(around.min, around.max, true);
        wide.flood(wide.window, &seeds);
        let ceded = own.window.samples().zip(&own.pieces).filter_map(|(at, kept)| {
            let piece = *wide.at(at);
            let owner = *owners.get(usize::from(piece.seed))?;
            (owner != cell && piece.access + CREST < kept.access).then_some(Ceded {
                at,
                piece,
                owner,
            })
        });
        ceded.collect()
    }

    /// `around` has the pieces that the cell gives and takes. It may slope along the axes of `trend`.
    pub(super) fn storage<'a>(
        &self,
        (cell, node): (IVec2, &Node),
        trend: Vec2,
        around: impl Iterator<Item = &'a Ceded>,
    ) -> Option<Storage> {
        let mut patch = self.patch(cell, cell, true);
        let window = patch.window;
        patch.flood(window, &[node.piece]);
        let tilt = minmod(trend, self.fitted_slope(&patch));
        let mut taken = Vec::new();
        for ceded in around {
            if ceded.owner == cell {
                taken.push((ceded.at, ceded.piece));
            } else if window.contains(ceded.at) {
                let index = patch.index(ceded.at);
                patch.pieces[index].height = f32::INFINITY;
            }
        }
        let level = patch.at(node.piece).level;
        let all = window.samples().zip(patch.pieces).chain(taken).map(|(at, mut piece)| {
            // Dry ground behind a crest holds nothing until the crest is overtopped.
            if piece.level.is_nan() && piece.height < level && piece.access >= level {
                piece.height = piece.access;
            }
            (at, piece)
        });
        let pieces = Vec::from_iter(all.filter(|(_, piece)| piece.height.is_finite()));

        let (middle, area) = (self.grid.middle(cell), self.grid.cell_size.element_product());
        let share = |at: IVec2| self.pieces.size(at).element_product() / area;
        let height = |&(at, piece): &(IVec2, Piece), tilt: Vec2| {
            piece.height - tilt.dot((self.pieces.middle(at) - middle).as_vec2())
        };
        let is_under = |piece: &Piece| piece.level == level;
        let is_level = !level.is_nan()
            && pieces
                .iter()
                .all(|(_, it)| is_under(it) || (it.level.is_nan() && it.height >= level));
        // A level shore must have the survey's own volume.
        let is_shore =
            is_level && pieces.iter().any(|it| it.1.height.max(height(it, tilt)) >= level);
        let tilt = if is_shore { Vec2::ZERO } else { tilt };
        let step =
            |it: &(IVec2, Piece)| Step { height: height(it, tilt), share: share(it.0) as f32 };
        let mut steps = Vec::from_iter(pieces.iter().map(step));
        let (bed, terraces) = Terraces::fit(&mut steps, is_shore.then_some(level))?;

        let depth = |(at, piece): &(IVec2, Piece)| {
            share(*at) * f64::from(piece.level - piece.height).max(0.0)
        };
        let held = || f64::from(bed) + terraces.depth_holding(pieces.iter().map(depth).sum());
        Some(Storage { bed, level: if is_level { level.into() } else { held() }, terraces, tilt })
    }

    /// By least squares; none if the cell has gaps.
    fn fitted_slope(&self, patch: &Patch) -> Vec2 {
        let window = patch.window;
        let [first, last] =
            [window.min, window.max].map(|at| (self.pieces.middle(at), self.pieces.size(at)));
        let middle = (first.0 - first.1 / 2.0).midpoint(last.0 + last.1 / 2.0);
        let base = patch.pieces[0].height;
        let (mut moment, mut spread) = (Vec2::ZERO, Vec2::splat(LEVEL * LEVEL));
        for (at, piece) in window.samples().zip(&patch.pieces) {
            let offset = (self.pieces.middle(at) - middle).as_vec2();
            let weighed = offset * self.pieces.size(at).element_product() as f32;
            (moment, spread) =
                (moment + weighed * (piece.height - base), spread + weighed * offset);
        }
        Some(moment / spread).filter(|it| it.is_finite()).unwrap_or_default()
    }
}
