//! The lines across which a flood's discharge is read. Like gauges, they are no part of the `Flow`.
//!
//! The discharge across a line is the difference of the stream function at its ends, so a path along
//! the cells' faces stands for it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DVec2, IVec2, Vec2};

use super::{Culvert, Face, Flow, FlowGrid};
use crate::diagnostic::Result;
use crate::world::World;
use crate::world::water::fill::meet;

#[derive(Clone, Debug, PartialEq)]
pub struct FlowSection {
    pub name: String,
    /// x and z. A file may hold several.
    pub lines: Vec<Vec<DVec2>>,
    /// Each with the share of its eastward or southward discharge that crosses to the right.
    pub faces: Vec<(Face, f32)>,
}

impl FlowSection {
    /// Cubic metres a second, from each cell's mean depth times its velocity: none where it is dry or
    /// has no data. The solver counts what crosses instead.
    pub fn discharge(&self, grid: &FlowGrid, unit_discharge: impl Fn(IVec2) -> Vec2) -> f64 {
        let through = |&(face, share): &(Face, f32)| {
            let cells = face.cells().map(|cell| cell.clamp(IVec2::ZERO, grid.window().max));
            let [before, after] = cells.map(|cell| unit_discharge(cell)[face.axis]);
            f64::from(share * before.midpoint(after)) * grid.cell_size[1 - face.axis]
        };
        self.faces.iter().map(through).sum()
    }

    /// For each cell of each culvert's mouths, in order: the share of what the culvert gives it that
    /// has crossed to the right.
    pub fn mouth_shares(&self, flow: &Flow) -> Vec<f32> {
        let shares = HashMap::from_iter(self.faces.iter().copied());
        let between = |mut at: IVec2, to: IVec2| {
            let mut sum = 0.0;
            while at != to {
                let step = (to - at).signum() * IVec2::AXES[usize::from(at.x == to.x)];
                let share = shares.get(&Face::between(at, at + step)).unwrap_or(&0.0);
                (sum, at) = (sum + share * step.element_sum() as f32, at + step);
            }
            sum
        };
        let of_culvert = |Culvert { mouths: [from, to], .. }: &Culvert| {
            let ends = [from.cells[0], to.cells[0]];
            let segments = self.lines.iter().flat_map(|line| line.array_windows());
            let crossed = segments.filter(|&&line| meet(line, [from.place, to.place]));
            let crossed = crossed.map(|[a, b]| (*b - *a).perp_dot(to.place - from.place).signum());
            // The faces may pass on the other side of a mouth than the line does.
            let is_beside = |&cell: &IVec2| {
                let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
                around.iter().any(|&step| between(cell, cell + step) != 0.0)
            };
            let by_faces = between(ends[0], ends[1]);
            let is_whole = (by_faces - by_faces.round()).abs() < 1e-3;
            let through = match is_whole && ends.iter().any(is_beside) {
                true => by_faces,
                false => crossed.sum::<f64>().clamp(-1.0, 1.0) as f32,
            };
            let first = from.cells.iter().map(|&cell| between(ends[0], cell));
            Vec::from_iter(first.chain(to.cells.iter().map(|&it| through + between(ends[1], it))))
        };
        flow.culverts.iter().flat_map(of_culvert).collect()
    }
}

/// A weighted sum of steps from corner to corner of the cells. A corner has the number of the cell to
/// its south-east.
#[derive(Default)]
struct Path(BTreeMap<([i32; 2], usize), f64>);

impl Path {
    /// By the steps that keep nearest the straight line.
    fn add(&mut self, from: IVec2, to: IVec2, weight: f64) {
        let (mut at, whole) = (from, to - from);
        while at != to {
            let steps = IVec2::AXES.map(|axis| axis * (to - at).signum());
            let away = |step: &IVec2| whole.perp_dot(at + *step - from).abs();
            let step = steps.into_iter().filter(|&it| it != IVec2::ZERO).min_by_key(away);
            let step = step.unwrap_or(to - at);
            let axis = usize::from(step.y == 0);
            let cell = at.min(at + step) - IVec2::AXES[axis];
            *self.0.entry((cell.to_array(), axis)).or_default() +=
                weight * f64::from(step.perp()[axis]);
            at += step;
        }
    }

    /// From the corner that is nearest a line's end on to the end itself, which points `outward`.
    fn add_end(&mut self, flow: &Flow, [end, outward]: [DVec2; 2], weight: f64) {
        let cells = in_cells(&flow.grid, end);
        let (cell, nearest) = (cells.floor().as_ivec2(), cells.round().as_ivec2());
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        if let Some(low_point) = flow.subgrid.low_point(cell) {
            // Such a cell's water runs by its low point, so the line has all of that or none.
            let away = outward * (end - low_point).dot(outward).signum();
            let lead = |it: &IVec2| {
                it.as_dvec2().dot(away) - 1e-3 * (cell + *it).as_dvec2().distance(cells)
            };
            let corner = corners.into_iter().max_by(|a, b| lead(a).total_cmp(&lead(b)));
            return self.add(nearest, cell + corner.unwrap_or_default(), weight);
        }
        for corner in corners {
            let shares = (1.0 - corner.as_dvec2() - (cells - cell.as_dvec2())).abs();
            self.add(nearest, cell + corner, weight * shares.element_product());
        }
    }
}

fn in_cells(grid: &FlowGrid, place: DVec2) -> DVec2 {
    (place - grid.corner) / grid.cell_size
}

fn faces(flow: &Flow, lines: &[Vec<DVec2>]) -> Vec<(Face, f32)> {
    let (grid, mut path) = (&flow.grid, Path::default());
    let corner = |place| in_cells(grid, place).round().as_ivec2();
    for line in lines {
        let segments = line.array_windows().filter(|[a, b]| a != b);
        let segments = Vec::from_iter(segments.filter_map(|&ends| grid.clipped(ends, 2.0)));
        segments.iter().for_each(|&[a, b]| path.add(corner(a), corner(b), 1.0));
        let ends = segments.first().zip(segments.last());
        if let Some((&[first, second], &[before, last])) = ends.filter(|(a, b)| a[0] != b[1]) {
            path.add_end(flow, [first, (first - second).normalize_or_zero()], -1.0);
            path.add_end(flow, [last, (last - before).normalize_or_zero()], 1.0);
        }
    }
    let all = path.0.into_iter().filter(|(_, share)| share.abs() > 1e-6);
    let all = all.map(|((cell, axis), share)| (Face { cell: cell.into(), axis }, share as f32));
    all.filter(|(face, _)| face.cells().iter().any(|&cell| flow.bed(cell).is_some())).collect()
}

impl World {
    pub fn place_sections(&mut self) -> Result<Vec<FlowSection>> {
        let Some((flow, keys)) = self.flow.clone().zip(self.scene.keys.flow.as_ref()) else {
            return Ok(Vec::new());
        };
        let sections = keys.section.clone().into_iter().enumerate().map(|(index, section)| {
        let (key, name) = (format!("flow.section.{index}.line"), section.name);
        let lines = self.lines(&key, &section.line)?;
        let faces = faces(&flow, &lines);
        if faces.is_empty() {
            let message = format!(
                "the section {name:?} crosses no surveyed ground; draw it from one bank to the other"
            );
            return Err(self.scene.error_at(&key, message));
        }
        Ok(FlowSection { name, lines, faces })
    });
        sections.collect()
    }
}
