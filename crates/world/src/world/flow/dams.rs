//! Dams, as walls with no thickness between samples, and their breaches.

use std::collections::HashSet;

use glam::{DVec2, IVec2};

use super::grid::FlowGrid;
use super::ground::Ground;
use super::initial;
use super::subgrid::CrossSection;
use crate::world::Lake;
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
    /// The faces at which it holds water back.
    pub faces: Vec<DamFace>,
    /// Between each two samples that it parts: the place, and the elevation of the ground.
    footings: Vec<(DVec2, f64)>,
    walls: Vec<[DVec2; 2]>,
    /// The lake's level at time 0.
    level: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DamFace {
    pub face: Face,
    /// What is left of the face without the dam.
    pub ground: CrossSection,
    /// Metres of dam for each metre of face: less than 1 where the dam runs aslant.
    pub facing: f64,
    /// The nearest point of the dam, its direction there, and the metres of it in this face.
    middle: DVec2,
    direction: DVec2,
    length: f64,
}

/// A dam, or a stretch of it, wearing down.
#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub lake: usize,
    /// The faces that it opens, each from and to a share of its width. The first is the lowest.
    pub faces: Vec<(DamFace, [f64; 2])>,
    /// Simulated seconds.
    pub start: f64,
    pub duration: f64,
    /// The sill's elevation as it begins and as it ends.
    pub sills: [f64; 2],
    /// Whether it begins at the water's level instead, if that is higher: the dam has no crest.
    pub follows_level: bool,
    /// Its middle and its width.
    pub stretch: Option<(DVec2, f64)>,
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
    /// With the faces between the samples that it parts. Its own `faces` are still to be found.
    pub(super) fn new(
        ground: &Ground,
        index: usize,
        lake: &Lake,
        crest: Option<f64>,
    ) -> (Self, Vec<Face>) {
        let (grid, heights, walls) = (&ground.grid, ground.as_grid(), initial::walls(lake));
        let barred = Dams::new(&heights, &walls);
        let ends = || walls.iter().flatten().copied();
        let least = ends().fold(DVec2::INFINITY, DVec2::min) - grid.cell_size;
        let greatest = ends().fold(DVec2::NEG_INFINITY, DVec2::max) + grid.cell_size;
        let near = grid.between(least, greatest).samples();
        let faces = near.flat_map(|cell| [0, 1].map(|axis| Face { cell, axis }));
        let shut = faces.filter(|face| barred.bars(face.cell, IVec2::AXES[face.axis]));
        let (parted, footings) = shut
            .filter(|face| face.cells().iter().all(|&cell| !heights.height(cell).is_nan()))
            .map(|face| {
                let [a, b] = face.cells();
                let foot = heights.height(a).max(heights.height(b));
                (face, (grid.middle(a).midpoint(grid.middle(b)), f64::from(foot)))
            })
            .unzip();
        (Self { lake: index, crest, faces: Vec::new(), footings, walls, level: lake.level }, parted)
    }

    /// Takes those of the faces that dams hold which lie in the cells that this one passes through.
    pub(super) fn find_faces(&mut self, grid: &FlowGrid, dammed: &[(Face, CrossSection)]) {
        let crossed: HashSet<_> =
            self.footings.iter().filter_map(|it| grid.cell_at(it.0)).collect();
        let own =
            dammed.iter().filter(|(face, _)| face.cells().iter().any(|it| crossed.contains(it)));
        let faces = own.map(|&(face, ground)| {
            let [a, b] = face.cells().map(|cell| grid.middle(cell));
            let (middle, direction) = self.nearest_with_direction(a.midpoint(b));
            let facing = direction[1 - face.axis].abs();
            DamFace {
                face,
                ground,
                facing,
                middle,
                direction,
                length: facing * grid.cell_size[1 - face.axis],
            }
        });
        self.faces = faces.collect();
    }

    /// The point on it that is nearest a place.
    pub fn nearest(&self, place: DVec2) -> DVec2 {
        self.nearest_with_direction(place).0
    }

    fn nearest_with_direction(&self, place: DVec2) -> (DVec2, DVec2) {
        let on_walls = self.walls.iter().filter(|[a, b]| a != b).map(|&[a, b]| {
            let along = (place - a).dot(b - a) / a.distance_squared(b);
            (a.lerp(b, along.clamp(0.0, 1.0)), (b - a).normalize_or(DVec2::X))
        });
        let nearest = on_walls.min_by(|a, b| a.0.distance(place).total_cmp(&b.0.distance(place)));
        nearest.unwrap_or((place, DVec2::X))
    }

    /// A stretch is given by a place near its middle and its width, and opens that width exactly.
    pub(super) fn breach(
        &self,
        stretch: Option<(DVec2, f64)>,
        start: f64,
        duration: f64,
    ) -> Breach {
        let stretch = stretch.map(|(place, width)| (self.nearest(place), width));
        let distance = |place: DVec2| stretch.map_or(0.0, |it| place.distance(it.0));
        let reach = stretch.map_or(f64::INFINITY, |(_, width)| width / 2.0);
        let nearest = self.footings.iter().map(|it| distance(it.0)).fold(f64::INFINITY, f64::min);
        let going = self.footings.iter().filter(|it| distance(it.0) <= reach.max(nearest));
        let top = self.crest.unwrap_or(self.level);
        let (deepest, floor) =
            going.fold((DVec2::ZERO, f64::INFINITY), |a, &b| if b.1 < a.1 { b } else { a });

        let opened = |face: &DamFace| {
            let Some((middle, _)) = stretch else { return Some((*face, [0.0, 1.0])) };
            let along = distance(face.middle).copysign((middle - face.middle).dot(face.direction));
            let [from, to] =
                [-reach, reach].map(|end| ((along + end) / face.length + 0.5).clamp(0.0, 1.0));
            (face.facing > 1e-3 && to - from > 1e-6).then_some((*face, [from, to]))
        };
        let mut faces = Vec::from_iter(self.faces.iter().filter_map(opened));
        if faces.is_empty() {
            let nearest =
                self.faces.iter().min_by(|a, b| distance(a.middle).total_cmp(&distance(b.middle)));
            faces.extend(nearest.map(|face| (*face, [0.0, (2.0 * reach / face.length).min(1.0)])));
        }
        faces.sort_by(|a, b| a.0.middle.distance(deepest).total_cmp(&b.0.middle.distance(deepest)));
        let floor = self.crest.map_or(floor, |crest| floor.min(crest));
        let (sills, follows_level) = ([top.max(floor), floor], self.crest.is_none());
        Breach { lake: self.lake, faces, start, duration, sills, follows_level, stretch }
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
