//! What a town's plan leaves of each cell's storage and each face's width, and where its roofs drain.

use std::collections::VecDeque;

use foldhash::HashSet;
use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::bits::{self, Bits, SIDE, STEPS};
use super::{Cells, Parted, Plan};
use crate::world::flow::Face;
use crate::world::flow::subgrid::{CrossSection, Detail, Subgrid, Terraces};
use crate::world::raster::mask::Mask;

/// As in `shaders/flow/lib/scheme.wgsl`: a cell with less area than this times a face shortens the step.
const LARGEST_FACE: f32 = 0.7;
/// A cell that a street crosses borrows storage until it shortens the step no more than this.
const USUAL_NARROWING: f32 = 1.4;
/// What leaves a cell by one face may need another this many times as wide to come in by, at a slant.
const MOST_SLANT: f32 = 4.0;
/// A roof is at least these metres over its cell's bed.
const LOWEST_ROOF: f32 = 2.0;

/// The open share of each cell's east and south faces.
type Widths = Cells<[f32; 2]>;

impl Widths {
    fn toward(&self, cell: IVec2, step: IVec2) -> f32 {
        let face = Face::between(cell, cell + step);
        self.get(face.cell)[face.axis]
    }

    /// A cell's four, from the narrowest.
    fn around(&self, cell: IVec2) -> [f32; 4] {
        let mut faces = STEPS.map(|step| self.toward(cell, step));
        faces.sort_unstable_by(f32::total_cmp);
        faces
    }

    /// By a width for each axis.
    fn widen(&mut self, from: IVec2, to: IVec2, by: Vec2) {
        let Face { cell, axis } = Face::between(from, to);
        self.change(cell, |it| it[axis] = (it[axis] + by[axis]).min(1.0));
    }
}

impl Plan {
    /// The share of a face by which a part of a cell touches a part of the one that is `step` away.
    fn contact(&self, (cell, step): (IVec2, IVec2), own: Bits, other: Bits) -> f32 {
        let arriving = bits::across(own, step);
        if arriving & other == 0 {
            return 0.0;
        }
        // A wall that meets the face aslant may do so a bit beyond what the two share.
        let side = bits::across(bits::ALL, step);
        let near = bits::grown(bits::connected(arriving & other, (arriving | other) & side));
        let face = Face::between(cell, cell + step);
        let open = self.faces.get(face.cell)[face.axis] & bits::along_face(near, -step);
        bits::share(open).max(bits::share(1))
    }

    /// Of a cell's east or south face: that, or the narrowest gap between the two cells' middles that
    /// has wider ground on both sides.
    fn width(&self, cell: IVec2, axis: usize) -> f32 {
        let step = IVec2::AXES[axis];
        let [before, after] = [cell, cell + step].map(|it| self.kept.get(it));
        if before & after == bits::ALL {
            return 1.0;
        }
        let touching = self.contact((cell, step), before, after);
        let lines = [before, after].map(|it| bits::counts(it, axis));
        let lines = lines.as_flattened();
        let is_gap = |&at: &usize| {
            [&lines[..at], &lines[at + 1..]]
                .iter()
                .all(|side| side.iter().any(|&it| it > lines[at] + 1))
        };
        (4..12).filter(is_gap).map(|at| lines[at] as f32 / SIDE as f32).fold(touching, f32::min)
    }

    /// With the number of passages that no face can stand for.
    fn widths(&self, parted: &Parted) -> (Widths, usize) {
        let mut widths = Cells::new(self.kept.window, [1.0; 2]);
        let Cells { window, values, .. } = &mut widths;
        values.par_chunks_mut(window.size().x as usize).enumerate().for_each(|(row, values)| {
            for (value, column) in values.iter_mut().zip(0..) {
                let cell = window.min + IVec2::new(column, row as i32);
                *value = [0, 1].map(|axis| self.width(cell, axis));
            }
        });
        // What would flow through a part that its cell gave away goes between the cells that have its ends.
        let mut closed = 0;
        for part in &self.parts {
            let mut is_closed = part.owner.is_none();
            // A flow along its wall needs widths across x and across z in this proportion.
            let [west, east, north, south] = STEPS
                .map(|it| self.contact((part.cell, it), part.bits, self.open.get(part.cell + it)));
            let slant = Vec2::new(west - east, north - south).abs();
            let slant = if slant.min_element() > 0.0 { slant } else { Vec2::ONE };
            for (from, step) in STEPS.into_iter().filter_map(|step| Some((part.owner?, step))) {
                let next = part.cell + step;
                let others = parted.0.get(&next).filter(|_| step.min_element() == 0);
                let others = others.into_iter().flat_map(|it| &it.1);
                let others = others.filter_map(|it| Some((it.bits, it.owner?)));
                for (bits, to) in others.chain([(self.kept.get(next), next)]) {
                    let by = self.contact((part.cell, step), part.bits, bits) * slant
                        / slant[usize::from(step.x == 0)];
                    let is_open = |via: &IVec2| {
                        [from, to].iter().all(|&end| widths.toward(end, *via - end) > 0.0)
                    };
                    match (to - from).abs().to_array() {
                        _ if by == Vec2::ZERO || to == from => {}
                        [1, 0] | [0, 1] => widths.widen(from, to, by),
                        [1, 1] => {
                            match [from.with_x(to.x), to.with_x(from.x)].into_iter().find(is_open) {
                                Some(via) => {
                                    [from, to].iter().for_each(|&end| widths.widen(end, via, by))
                                }
                                None => is_closed = true,
                            }
                        }
                        _ => is_closed = true,
                    }
                }
            }
            closed += usize::from(is_closed && part.is_passage);
        }
        (widths, closed)
    }

    /// The share of a cell's area that each gains from others, or lends to them. A street that clips
    /// a cell's corner leaves it too little water for the flow through it, so it borrows some storage.
    fn gains(&self, widths: &Widths, is_free: impl Fn(IVec2) -> bool) -> Cells<f32> {
        let mut gains = Cells::new(self.kept.window, 0.0);
        for part in self.parts.iter().filter(|part| is_free(part.cell)) {
            part.owner
                .into_iter()
                .for_each(|it| gains.change(it, |it| *it += bits::share(part.bits)));
        }
        for cell in gains.window.samples().filter(|&cell| self.touches(cell) && is_free(cell)) {
            let area =
                |gains: &Cells<f32>, cell| bits::share(self.kept.get(cell)) + gains.get(cell);
            let own = widths.around(cell);
            let lack = LARGEST_FACE / USUAL_NARROWING * own[3].min(MOST_SLANT * own[2])
                - area(&gains, cell);
            for step in STEPS.into_iter().filter(|&step| lack > 0.0 && is_free(cell + step)) {
                let theirs = widths.around(cell + step);
                let need = (theirs.iter().sum::<f32>() / 4.0).max(LARGEST_FACE * theirs[3]);
                let need = if self.touches(cell + step) { need / USUAL_NARROWING } else { need };
                let asked = lack * widths.toward(cell, step) / own.iter().sum::<f32>();
                let lent = asked.min(area(&gains, cell + step) - need).max(0.0);
                gains.change(cell, |it| *it += lent);
                gains.change(cell + step, |it| *it -= lent);
            }
        }
        gains
    }

    /// For each cell, the nearest from which water can leave the town: itself, unless it is a roof or
    /// a closed yard.
    fn outfalls(&self, widths: &Widths, has_data: impl Fn(IVec2) -> bool) -> Cells<Option<IVec2>> {
        let window = self.kept.window;
        let mut is_outside = Cells::new(window, false);
        is_outside.beyond = true;
        let mut pending = vec![window.min];
        while let Some(cell) = pending.pop() {
            for step in STEPS {
                if !is_outside.get(cell + step) && widths.toward(cell, step) > 0.0 {
                    is_outside.change(cell + step, |it| *it = true);
                    pending.push(cell + step);
                }
            }
        }
        let mut outfalls = Cells::new(window, None);
        let mut pending = VecDeque::new();
        for cell in window.samples().filter(|&cell| is_outside.get(cell) && has_data(cell)) {
            outfalls.change(cell, |it| *it = Some(cell));
            pending.push_back(cell);
        }
        while let Some(cell) = pending.pop_front() {
            let outfall = outfalls.get(cell);
            for next in STEPS.map(|step| cell + step) {
                if window.contains(next) && outfalls.get(next).is_none() {
                    outfalls.change(next, |it| *it = outfall);
                    pending.push_back(next);
                }
            }
        }
        outfalls
    }
}

impl Subgrid {
    const NARROWING_IN_TOWNS: f32 = 2.0;

    /// The cells of `raised` have their buildings in their storage already.
    pub(in crate::world::flow::subgrid) fn add_buildings(
        &mut self,
        plan: &Plan,
        raised: &HashSet<IVec2>,
    ) {
        let (grid, window) = (self.grid, plan.kept.window);
        let bed = |cell| grid.index(cell).map(|it| self.beds[it]).filter(|it| !it.is_nan());
        let is_free = |cell| bed(cell).is_some() && !raised.contains(&cell);
        let parted = plan.parted();
        let (widths, closed) = plan.widths(&parted);
        let gains = plan.gains(&widths, is_free);
        let outfalls = plan.outfalls(&widths, |cell| bed(cell).is_some());

        // The rain that each cell gains, as a share of a cell's.
        let mut runoff = Cells::new(window, 0.0_f32);
        let mut drain = |from: IVec2, to: IVec2, share: f32| {
            let amount = if from == to { 0.0 } else { share * self.detail(from).catchment };
            runoff.change(from, |it| *it -= amount);
            runoff.change(to, |it| *it += amount);
        };
        for cell in window.samples().filter(|&cell| plan.touches(cell) && bed(cell).is_some()) {
            drain(cell, outfalls.get(cell).unwrap_or(cell), bits::share(!plan.open.get(cell)));
        }
        for part in plan.parts.iter().filter(|part| is_free(part.cell)) {
            let to = part.owner.or(outfalls.get(part.cell)).unwrap_or(part.cell);
            drain(part.cell, to, bits::share(part.bits));
        }

        let is_roof = |cell| plan.open.get(cell) == 0 && bed(cell).is_some();
        let roof = |cell| plan.roofs.get(cell).max(bed(cell).unwrap_or(f32::MIN) + LOWEST_ROOF);
        let area = |cell| (bits::share(plan.kept.get(cell)) + gains.get(cell)).max(0.0);
        let is_wall = |face: Face| {
            widths.get(face.cell)[face.axis] == 0.0 && !face.cells().into_iter().any(is_roof)
        };
        let section = |face: Face, bare: CrossSection| {
            let cells = face.cells();
            if !cells.into_iter().any(|cell| plan.touches(cell)) {
                return bare;
            }
            // A wall may be higher than a roof that it crosses.
            if let Some(top) =
                cells.into_iter().filter(|&it| is_roof(it)).map(roof).reduce(f32::max)
            {
                return if bare.sill > top { bare } else { CrossSection::OPEN };
            }
            let top = roof(cells[0]).max(roof(cells[1]));
            if is_wall(face) {
                return CrossSection { sill: bare.sill.max(top), terraces: Terraces::FLAT };
            }
            // A face may shorten the step only for water that can leave by another.
            let most = |cell| {
                let stable = area(cell) / LARGEST_FACE;
                (MOST_SLANT * widths.around(cell)[2])
                    .clamp(stable, stable * Subgrid::NARROWING_IN_TOWNS)
            };
            let open = widths.get(face.cell)[face.axis].min(most(cells[0])).min(most(cells[1]));
            let floor = cells.into_iter().filter_map(bed).fold(bare.sill, f32::max);
            let height = (top - floor).max(LOWEST_ROOF);
            match open < bare.terraces.share_under(height) {
                true => CrossSection { terraces: bare.terraces.roofed(open, 1.0, height), ..bare },
                false => bare,
            }
        };
        let built = |cell: IVec2| {
            let mut detail = if is_roof(cell) { Detail::PLAIN } else { *self.detail(cell) };
            for axis in 0..2 {
                let faces = [cell, cell - IVec2::AXES[axis]].map(|cell| Face { cell, axis });
                detail.sections[axis] = section(faces[0], *self.section(faces[0]));
                detail.is_ponded[axis] |= faces.into_iter().any(is_wall);
            }
            let Some(bed) = bed(cell).filter(|_| !is_roof(cell)) else { return detail };
            detail.catchment = (detail.catchment + runoff.get(cell)).max(0.0);
            let (kept, gain) = (plan.kept.get(cell), gains.get(cell));
            if is_free(cell) && (kept != bits::ALL || gain != 0.0) {
                let (bare, height) = (detail.storage, roof(cell) - bed);
                let open = bare.share_under(height) * bits::share(kept);
                let open = (open + gain).max(open / 4.0);
                let total = open + bits::share(!plan.open.get(cell));
                detail.storage = bare.roofed(open, total, height);
                if bare == Terraces::FLAT {
                    detail.to_node = bits::centroid(kept) * grid.cell_size.as_vec2();
                }
            }
            detail
        };

        let within = window.within(grid.window().including(IVec2::NEG_ONE));
        let row = |y| (within.min.x..=within.max.x).map(move |x| IVec2::new(x, y));
        let cells = (within.min.y..=within.max.y).into_par_iter().flat_map_iter(row);
        let mut details: Vec<_> =
            cells.map(|cell| (cell, built(cell))).filter(|it| it.1 != Detail::PLAIN).collect();
        details.extend(self.details.iter().filter(|(cell, _)| !within.contains(*cell)));
        details.sort_by_key(|(cell, _)| [cell.y, cell.x]);
        let roofs = Mask::from_fn(within, is_roof);
        let tops = within.samples().filter(|&cell| roofs.has(cell));
        let tops = Vec::from_iter(tops.filter_map(|cell| Some((grid.index(cell)?, roof(cell)))));
        tops.into_iter().for_each(|(index, top)| self.beds[index] = top);
        (self.details, self.roofs, self.parted) = (details, roofs, parted);
        self.enclosed = Mask::from_fn(within, |cell| outfalls.get(cell) != Some(cell));
        self.closed_passages = closed;
        self.most_narrowing = self.most_narrowing.max(Self::NARROWING_IN_TOWNS);
    }
}
