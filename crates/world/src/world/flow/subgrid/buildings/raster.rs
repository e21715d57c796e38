//! Draws footprints into the cells' bitboards.

use foldhash::HashSet;
use glam::{DVec2, IVec2};

use super::bits::{self, Bits, SIDE};
use super::{Cells, Plan};
use crate::world::flow::FlowGrid;
use crate::world::flow::ground::Ground;
use crate::world::raster::mask::Window;
use crate::world::{Building, Polygon};

/// Outlines are widened by these metres, since those of neighbours seldom meet exactly.
const PARTY_WALL: f64 = 0.05;

/// Where an outline crosses a line: the line, how far along it in cells, and the edge's ends.
type Crossing = (i32, f64, [DVec2; 2]);

struct Raster<'a> {
    grid: &'a FlowGrid,
    solid: Cells<Bits>,
    roofs: Cells<f32>,
    faces: Cells<[Bits; 2]>,
    crossings: Vec<Crossing>,
    /// Where a corner has passed between two bits: the axis, and the second of them.
    corners: HashSet<(usize, IVec2)>,
    /// What has passed between two bits from side to side, with its roof.
    thin: Vec<(usize, IVec2, f32)>,
}

impl Plan {
    /// None if no building stands on the grid.
    pub(super) fn drawn(buildings: &[Building], ground: &Ground, grid: &FlowGrid) -> Option<Self> {
        let standing = || buildings.iter().filter(|it| it.is_on_ground);
        let places = standing().flat_map(|it| it.polygons.iter().flatten().flatten());
        let window = places.fold(Window::EMPTY, |all, &it| all.including(bits::at(grid, it).0));
        if window == Window::EMPTY {
            return None;
        }
        let window = window.padded(2);
        let mut raster = Raster {
            grid,
            solid: Cells::new(window, 0),
            roofs: Cells::new(window, f32::MIN),
            faces: Cells::new(window, [bits::ALL; 2]),
            crossings: Vec::new(),
            corners: HashSet::default(),
            thin: Vec::new(),
        };
        for building in standing() {
            for polygon in &building.polygons {
                let samples = polygon.iter().flatten().map(|&it| bits::at(&ground.grid, it).0);
                let foot = samples.map(|it| ground.column(it).0).fold(f32::MIN, f32::max);
                for axis in 0..2 {
                    raster.fill(polygon, axis, foot + building.height);
                    raster.cover_faces(polygon, axis);
                }
            }
        }
        // Water could pass through these, were neither bit solid.
        for (axis, after, roof) in std::mem::take(&mut raster.thin) {
            let is_solid = |(cell, bit): (IVec2, Bits)| raster.solid.get(cell) & bit != 0;
            if ![after - IVec2::AXES[axis], after].map(bits::split).into_iter().any(is_solid) {
                raster.set(after, after, roof);
            }
        }
        let open = raster.solid.map(|solid| !solid);
        Some(Self {
            grid: *grid,
            kept: open.clone(),
            open,
            roofs: raster.roofs,
            faces: raster.faces,
            parts: Vec::new(),
        })
    }
}

impl Raster<'_> {
    /// In pairs, by the even-odd rule, with lines along an axis: so many to a cell, from `first` of
    /// their own spacing on.
    fn cross(
        &mut self,
        polygon: &Polygon,
        axis: usize,
        (count, first): (i32, f64),
    ) -> Vec<Crossing> {
        let (grid, across) = (self.grid, 1 - axis);
        let lines = grid.size[across] as i32 * count + i32::from(first == 0.0);
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.clear();
        for ends in polygon.iter().flat_map(|ring| ring.array_windows::<2>()) {
            let [a, b] = ends.map(|it| (it - grid.corner) / grid.cell_size);
            let [from, to] = [a, b].map(|it| it[across] * f64::from(count) - first);
            let [start, end] =
                [from.min(to), from.max(to)].map(|it| (it.ceil() as i32).clamp(0, lines));
            let along =
                |line: i32| a[axis] + (f64::from(line) - from) / (to - from) * (b - a)[axis];
            crossings.extend((start..end).map(|line| (line, along(line), *ends)));
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        crossings
    }

    /// The first and last of so many parts to a cell whose middles are between two crossings.
    fn parts_between(&self, [from, to]: [f64; 2], axis: usize, count: i32) -> (i32, i32) {
        let slack = PARTY_WALL / self.grid.cell_size[axis];
        let [from, to] = [from - slack, to + slack].map(|it| it * f64::from(count) - 0.5);
        (from.ceil() as i32, to.floor() as i32)
    }

    /// The faces that lie along an axis.
    fn cover_faces(&mut self, polygon: &Polygon, axis: usize) {
        const PARTS: i32 = Bits::BITS as i32;
        let crossings = self.cross(polygon, axis, (1, 0.0));
        for [(line, from, _), (_, to, _)] in crossings.as_chunks().0 {
            let (first, last) = self.parts_between([*from, *to], axis, PARTS);
            let (first, last) = (first.max(0), last.min(self.grid.size[axis] as i32 * PARTS - 1));
            for along in (first / PARTS..=last / PARTS).filter(|_| first <= last) {
                let [from, to] = [first, last].map(|it| (it - along * PARTS).clamp(0, PARTS - 1));
                let covered = bits::ALL << from & bits::ALL >> (PARTS - 1 - to);
                let cell = IVec2::AXES[axis] * along + IVec2::AXES[1 - axis] * (line - 1);
                self.faces.change(cell, |it| it[1 - axis] &= !covered);
            }
        }
        self.crossings = crossings;
    }

    /// Along each row (axis 0) or column of bits.
    fn fill(&mut self, polygon: &Polygon, axis: usize, roof: f32) {
        let (size, across) = (self.grid.size.as_ivec2() * SIDE, 1 - axis);
        let crossings = self.cross(polygon, axis, (SIDE, 0.5));
        for [(line, from, entry), (_, to, exit)] in crossings.as_chunks().0 {
            let bit = |along: i32| IVec2::AXES[axis] * along + IVec2::AXES[across] * *line;
            let (first, last) = self.parts_between([*from, *to], axis, SIDE);
            if last < 0 || first >= size[axis] {
                continue;
            }
            if first <= last {
                self.set(bit(first.max(0)), bit(last.min(size[axis] - 1)), roof);
            } else if !entry.iter().any(|it| exit.contains(it))
                || !self.corners.insert((axis, bit(first)))
            {
                // One corner is no wall, but two that meet are.
                self.thin.push((axis, bit(first), roof));
            }
        }
        self.crossings = crossings;
    }

    /// Makes a run of bits solid.
    fn set(&mut self, first: IVec2, last: IVec2, roof: f32) {
        for cell in (Window { min: first >> 3, max: last >> 3 }).samples() {
            let [from, to] = [first.max(cell * SIDE), last.min(cell * SIDE + 7)].map(bits::split);
            let line =
                if first.y == last.y { bits::ALL } else { 0x0101_0101_0101_0101 << (first.x & 7) };
            if let Some(index) = self.solid.index(cell) {
                self.solid.values[index] |= line & (to.1 - from.1 + to.1);
                self.roofs.values[index] = self.roofs.values[index].max(roof);
            }
        }
    }
}
