//! Where a model's cells lie in the scene, and which of them has each sample of the flow's grid.

use glam::{DVec2, Mat2, UVec2, Vec2};

use super::polygon;
use crate::import::{Heightmap, Mesh, Results};
use crate::world::FlowGrid;

/// The owner of a sample that is outside the mesh.
pub(super) const NONE: u32 = u32::MAX;
/// Squares along each side of a `Placement`.
const SQUARES: usize = 64;

/// From the model's map to x and z, by way of a lattice, since a change of projection is slow.
pub(super) struct Placement {
    first: DVec2,
    step: DVec2,
    places: Vec<DVec2>,
}

impl Placement {
    /// None if the model's map does not reach the terrain's.
    pub(super) fn new(results: &Results, survey: &Heightmap) -> Option<Self> {
        let (own, [first, last]) =
            (survey.georeference_of(&survey.lattice()), results.mesh.bounds());
        let other = results.header.crs.as_ref().filter(|it| !it.is_same_map(&own.crs));
        let step = (last - first) / SQUARES as f64;
        let place = |index: usize| {
            let point = first
                + step * DVec2::new((index % (SQUARES + 1)) as f64, (index / (SQUARES + 1)) as f64);
            let point = other.map_or(Some(point), |crs| crs.convert(point, &own.crs))?;
            Some((own.sample(point) - survey.sample(DVec2::ZERO)) * survey.cell_size)
        };
        Some(Self {
            first,
            step,
            places: (0..(SQUARES + 1).pow(2)).map(place).collect::<Option<_>>()?,
        })
    }

    #[inline]
    fn place(&self, point: DVec2) -> DVec2 {
        let at = (point - self.first) / self.step;
        let square = at.as_uvec2().min(UVec2::splat(SQUARES as u32 - 1));
        let (index, share) =
            (square.y as usize * (SQUARES + 1) + square.x as usize, at - square.as_dvec2());
        let along = |index: usize| self.places[index].lerp(self.places[index + 1], share.x);
        along(index).lerp(along(index + SQUARES + 1), share.y)
    }

    /// Puts the x and z of a cell's corners in `outline`.
    pub(super) fn outline(&self, mesh: &Mesh, cell: usize, outline: &mut Vec<DVec2>) {
        mesh.outline(cell, outline);
        outline.iter_mut().for_each(|corner| *corner = self.place(*corner));
    }

    /// The directions of the map's two axes, in x and z.
    fn axes(&self) -> Mat2 {
        let middle = self.places.len() / 2;
        let axis =
            |step: usize| (self.places[middle + step] - self.places[middle]).normalize_or_zero();
        Mat2::from_cols(axis(1).as_vec2(), axis(SQUARES + 1).as_vec2())
    }

    pub(super) fn typical_side(&self, mesh: &Mesh) -> f64 {
        typical_side(mesh, |cell, outline| self.outline(mesh, cell, outline))
    }
}

/// The side of a cell that is among the mesh's smaller ones.
pub(super) fn typical_side(mesh: &Mesh, outline_of: impl Fn(usize, &mut Vec<DVec2>)) -> f64 {
    const TRIED: usize = 4096;
    let mut outline = Vec::new();
    let cells = (0..mesh.cell_count()).step_by(mesh.cell_count().div_ceil(TRIED));
    let areas = cells.map(|cell| {
        outline_of(cell, &mut outline);
        polygon::area(&outline)
    });
    let mut areas = Vec::from_iter(areas.filter(|&it| it > 0.0));
    areas.sort_by(f64::total_cmp);
    areas.get(areas.len() / 4).map_or(f64::INFINITY, |it| it.sqrt())
}

pub(super) struct Cells {
    pub placement: Placement,
    /// Turns the model's velocities into the scene's.
    pub axes: Mat2,
    pub centres: Vec<Vec2>,
    /// Square metres; 0 for a cell that is no part of the surface.
    pub areas: Vec<f32>,
    /// The model's own; NaN where it has none.
    pub beds: Vec<f32>,
    /// Half of each one's side, in whole samples.
    pub radii: Vec<u8>,
    /// For each sample, the cell that it lies in.
    pub owners: Vec<u32>,
    /// Whether any cell is much wider than a sample.
    pub is_coarse: bool,
}

impl Cells {
    pub(super) fn new(results: &Results, placement: Placement, grid: &FlowGrid) -> Self {
        let (mesh, count) = (&results.mesh, results.mesh.cell_count());
        let mut owners = vec![NONE; grid.size.element_product() as usize];
        let (mut centres, mut areas) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut outline = Vec::new();
        for cell in 0..count {
            placement.outline(mesh, cell, &mut outline);
            centres.push(polygon::centre(&outline).as_vec2());
            areas.push(polygon::area(&outline) as f32);
            outline.iter_mut().for_each(|it| *it = (*it - grid.corner) / grid.cell_size - 0.5);
            polygon::rasterize(&outline, grid.size, |at| {
                owners[(at.y * grid.size.x + at.x) as usize] = cell as u32
            });
        }
        let sample = grid.cell_size.element_product() as f32;
        let radii = Vec::from_iter(areas.iter().map(|area| radius((area / sample).sqrt())));
        let mean_bed = |cell| {
            let nodes = mesh.nodes_of(cell);
            nodes.iter().map(|&node| results.beds[node as usize]).sum::<f32>() / nodes.len() as f32
        };
        let beds = match results.header.is_at_nodes {
            true => (0..count).map(mean_bed).collect(),
            false => results.beds.clone(),
        };
        let is_coarse = radii.iter().any(|&it| it > 0);
        Self { axes: placement.axes(), placement, centres, areas, beds, radii, owners, is_coarse }
    }

    /// Each sample that is in the mesh, and its cell.
    pub(super) fn samples(&self) -> impl Iterator<Item = (usize, usize)> {
        let owned = self.owners.iter().enumerate().filter(|(_, cell)| **cell != NONE);
        owned.map(|(sample, &cell)| (sample, cell as usize))
    }

    /// Whether a cell counts in the flood's figures: those do that have their centres on the terrain.
    pub(super) fn counts(&self, cell: usize, grid: &FlowGrid) -> bool {
        self.areas[cell] > 0.0 && self.centres[cell].abs().cmple(-grid.corner.as_vec2()).all()
    }
}

/// Of a cell that is so many samples wide.
pub(super) fn radius(side: f32) -> u8 {
    (side / 2.0 + 0.25) as u8
}
