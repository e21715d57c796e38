//! Dams, as walls with no thickness between cells, and their breaches.

use glam::{DVec2, IVec2};

use super::grid::FlowGrid;
use crate::world::water::fill::Dams;

/// The face between a cell and the next to the east (axis 0) or to the south (axis 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Face {
    pub cell: IVec2,
    pub axis: usize,
}

impl Face {
    pub fn between(a: IVec2, b: IVec2) -> Self {
        Self { cell: a.min(b), axis: usize::from(a.x == b.x) }
    }

    pub fn cells(self) -> [IVec2; 2] {
        [self.cell, self.cell + IVec2::AXES[self.axis]]
    }
}

/// All of one lake's dams.
#[derive(Clone, Debug, PartialEq)]
pub struct Dam {
    pub lake: usize,
    /// The elevation above which water runs over it; none if it holds any.
    pub crest: Option<f64>,
    /// The faces that it shuts.
    pub faces: Vec<Face>,
    /// For each of those, its middle and the elevation of the ground.
    footings: Vec<(DVec2, f64)>,
    walls: Vec<[DVec2; 2]>,
    /// The elevation from which a breach wears it down.
    top: f64,
}

/// A dam, or a stretch of it, wearing down.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub lake: usize,
    /// The faces that it opens.
    pub faces: Vec<Face>,
    /// Simulated seconds.
    pub start: f64,
    pub duration: f64,
    /// The sill's elevation as it begins and as it ends.
    pub sills: [f64; 2],
    stretch: Option<(DVec2, f64)>,
}

/// What a breach has done to a dam by some time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DamGap {
    pub lake: usize,
    /// The middle and the width of the stretch that is going; none if it is all of the dams.
    pub stretch: Option<(DVec2, f64)>,
    /// The elevation that it has worn down to.
    pub sill: f64,
    /// From 0 to 1.
    pub progress: f32,
}

impl Dam {
    pub(super) fn new(
        (grid, bed): (&FlowGrid, &[f32]),
        lake: usize,
        walls: Vec<[DVec2; 2]>,
        level: f64,
        crest: Option<f64>,
    ) -> Self {
        let ground = grid.of_heights(bed);
        let barred = Dams::new(&ground, &walls);
        let ends = || walls.iter().flatten().copied();
        let least = ends().fold(DVec2::INFINITY, DVec2::min) - grid.cell_size;
        let greatest = ends().fold(DVec2::NEG_INFINITY, DVec2::max) + grid.cell_size;
        let near = grid.between(least, greatest).samples();
        let faces = near.flat_map(|cell| [0, 1].map(|axis| Face { cell, axis }));
        let shut = faces.filter(|face| barred.bars(face.cell, IVec2::AXES[face.axis]));
        let (faces, footings) = shut
            .filter(|face| face.cells().iter().all(|&cell| !ground.height(cell).is_nan()))
            .map(|face| {
                let [a, b] = face.cells();
                let foot = ground.height(a).max(ground.height(b));
                (face, (grid.middle(a).midpoint(grid.middle(b)), f64::from(foot)))
            })
            .unzip();
        Self { lake, crest, faces, footings, walls, top: crest.unwrap_or(level) }
    }

    /// The point on it that is nearest a place.
    pub fn nearest(&self, place: DVec2) -> DVec2 {
        let on_walls = self.walls.iter().map(|&[a, b]| {
            let along = (place - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
            a.lerp(b, along.clamp(0.0, 1.0))
        });
        on_walls.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place)
    }

    /// Of a stretch, given by a place near its middle and its width, at least one face goes.
    pub(super) fn breach(
        &self,
        stretch: Option<(DVec2, f64)>,
        start: f64,
        duration: f64,
    ) -> Breach {
        let stretch = stretch.map(|(place, width)| (self.nearest(place), width));
        let distance =
            |index: &usize| stretch.map_or(0.0, |it| self.footings[*index].0.distance(it.0));
        let all = 0..self.faces.len();
        let nearest = all.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let reach = stretch.map_or(f64::INFINITY, |(_, width)| width / 2.0);
        let going = all.filter(|index| distance(index) <= reach || Some(*index) == nearest);
        let floor = going.clone().map(|index| self.footings[index].1).fold(self.top, f64::min);
        let faces = going.map(|index| self.faces[index]).collect();
        Breach { lake: self.lake, faces, start, duration, sills: [self.top, floor], stretch }
    }
}

impl Breach {
    /// None until it has begun.
    pub(super) fn gap(&self, time: f64) -> Option<DamGap> {
        let progress = ((time - self.start) / self.duration).min(1.0);
        let [top, floor] = self.sills;
        (time > self.start).then_some(DamGap {
            lake: self.lake,
            stretch: self.stretch,
            sill: top + (floor - top) * progress,
            progress: progress as f32,
        })
    }
}
