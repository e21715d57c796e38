//! The model's own bed, as a terrain.

use glam::{DAffine2, DVec2, UVec2};

use super::cells::{radius, typical_side};
use super::polygon;
use super::smoothing::{Ends, Runs};
use crate::geo::{Crs, Georeference, MapUnit};
use crate::import::{Heightmap, Results};
use crate::world::FlowGrid;

/// A small model gets several samples to a cell's side, for a smooth shore.
const MOST_SAMPLES_A_SIDE: f64 = 8.0;
/// One of only a few cells gets more, so as to have this many across it.
const LEAST_ACROSS: f64 = 96.0;
/// The samples that a small model is given, and the most for one with no more cells than that.
const SAMPLES: [f64; 2] = [4e5, 1.1e6];

/// None if it has no bed anywhere.
pub(super) fn survey(results: &Results) -> Option<Heightmap> {
    let (mesh, [least, most]) = (&results.mesh, results.mesh.bounds());
    let (width, side) =
        (most - least, typical_side(mesh, |cell, outline| mesh.outline(cell, outline)));
    let spacing = |samples: f64| (width.element_product() / samples).sqrt();
    let finest = MOST_SAMPLES_A_SIDE.max((LEAST_ACROSS * side / width.max_element()).round());
    let step = side / (side / spacing(SAMPLES[0])).floor().clamp(1.0, finest);
    let step = step.max(spacing(SAMPLES[1].max(mesh.cell_count() as f64)));
    let size =
        (width / step).round().as_uvec2().clamp(UVec2::splat(2), UVec2::splat(FlowGrid::MAX_SIDE));
    let step = width / size.as_dvec2() * DVec2::new(1.0, -1.0);
    let first = DVec2::new(least.x, most.y) + step / 2.0;

    let mut heights = vec![f32::NAN; size.element_product() as usize];
    let (mut radii, mut outline) = (vec![0; heights.len()], Vec::new());
    for cell in 0..mesh.cell_count() {
        mesh.outline(cell, &mut outline);
        outline.iter_mut().for_each(|it| *it = (*it - first) / step);
        let radius = radius(polygon::area(&outline).sqrt() as f32);
        polygon::rasterize(&outline, size, |at| {
            let sample = (at.y * size.x + at.x) as usize;
            if results.header.is_at_nodes {
                let shares = polygon::weights(&outline, at.as_dvec2()).zip(mesh.nodes_of(cell));
                heights[sample] =
                    shares.map(|(share, &node)| share * results.beds[node as usize]).sum();
            } else {
                (heights[sample], radii[sample]) = (results.beds[cell], radius);
            }
        });
    }
    // Over a cell's own width, a blur interpolates between the cells' centres.
    let runs = Runs::new(size, |sample| (!heights[sample].is_nan()).then_some(radii[sample]));
    runs.blur(&mut heights, Ends::Clipped);

    let place = Georeference {
        size: size.as_ivec2(),
        map_from_sample: DAffine2::from_scale_angle_translation(step, 0.0, first),
        crs: results.header.crs.clone().unwrap_or(Crs::unnamed(MapUnit::Length(1.0))),
    };
    let cell_size = place.cell_size()?;
    heights.iter().any(|it| !it.is_nan()).then_some(Heightmap {
        columns: size.x as usize,
        rows: size.y as usize,
        cell_size,
        heights,
        height_step: 0.0,
        height_unit: 1.0,
        georeference: Some(place),
    })
}
