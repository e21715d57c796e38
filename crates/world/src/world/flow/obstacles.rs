//! Props that the water has to go round, built into the flow's ground.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::grid::FlowGrid;
use super::ground::Ground;
use super::subgrid::{Pieces, Structures};
use crate::diagnostic::Result;
use crate::world::World;
use crate::world::raster::mask::Window;

pub(super) type Triangle = [DVec3; 3];

impl World {
    /// The triangles of every obstacle, where they stand.
    pub(super) fn obstacles(&self, ground: &Ground) -> Result<Vec<Triangle>> {
        let mut triangles = Vec::new();
        let props = self.props.iter().zip(&self.scene.keys.prop).enumerate();
        for (index, (prop, _)) in props.filter(|(_, (_, keys))| keys.obstacle) {
            let height =
                |place| ground.grid.cell_at(place).map_or(f32::NAN, |it| ground.column(it).0);
            let Some(origin) = prop.footing(height) else {
                let message = "a prop that travels cannot be an obstacle; take away its `path`";
                return Err(self.scene.error_at(&format!("prop.{index}.obstacle"), message));
            };
            let own = prop.triangles(&self.models[prop.model]);
            triangles.extend(own.map(|corners| corners.map(|corner| origin + corner.as_dvec3())));
        }
        triangles.retain(|corners| corners.iter().all(|it| it.is_finite()));
        Ok(triangles)
    }
}

/// The least and greatest x and z.
pub(super) fn footprint([a, b, c]: &Triangle) -> [DVec2; 2] {
    [a.min(*b).min(*c).xz(), a.max(*b).max(*c).xz()]
}

/// Raises each piece whose middle is under the triangle. Where it stands between two middles it is a
/// wall, so that no obstacle is too thin to hold water.
pub(super) fn add(
    structures: &mut Structures,
    (grid, pieces): (&FlowGrid, &Pieces),
    triangle: &Triangle,
) {
    let [least, greatest] = footprint(triangle);
    if least.cmpgt(-grid.corner).any() || greatest.cmplt(grid.corner).any() {
        return;
    }
    let last = pieces.at(DVec2::INFINITY);
    let around = Window { min: (pieces.at(least) - 1).max(IVec2::ZERO), max: pieces.at(greatest) };
    for at in around.samples() {
        let middle = pieces.middle(at);
        let [east, south] = [0, 1].map(|axis| {
            let next = pieces.middle((at + IVec2::AXES[axis]).min(last));
            top_between(triangle, axis, middle, next[axis])
        });
        let tops = [top_between(triangle, 0, middle, middle.x), east, south];
        if tops.iter().any(Option::is_some) {
            let known = structures.tops.entry(at).or_insert([f32::MIN; 3]);
            *known = [0, 1, 2]
                .map(|index| tops[index].map_or(known[index], |top| top.max(known[index])));
            structures.cells.insert(pieces.cell(at));
        }
    }
}

/// A triangle's highest point over the line from a place to `end`, along x or z.
fn top_between(triangle: &Triangle, axis: usize, from: DVec2, end: f64) -> Option<f32> {
    const ROUNDING: f64 = 1e-9;
    // Where its sides meet the upright plane through that line: how far along, and how high.
    let meetings = (0..3).filter_map(|corner| {
        let [a, b] = [triangle[corner], triangle[(corner + 1) % 3]];
        let [before, after] = [a, b].map(|it| (it.xz() - from)[1 - axis]);
        let share = if before.abs() <= ROUNDING { 0.0 } else { before / (before - after) };
        let point = a.lerp(b, share);
        (0.0..=1.0).contains(&share).then(|| DVec2::new(point.xz()[axis], point.y))
    });
    let pairs = meetings.clone().flat_map(|a| meetings.clone().map(move |b| [a, b]));
    let tops =
        pairs.filter(|[a, b]| a.x <= b.x && a.x <= end + ROUNDING && b.x >= from[axis] - ROUNDING);
    let tops = tops.flat_map(|[a, b]| {
        [from[axis], end]
            .map(|it| a.y + (b.y - a.y) * ((it - a.x) / (b.x - a.x).max(ROUNDING)).clamp(0.0, 1.0))
    });
    tops.reduce(f64::max).map(|top| top as f32)
}
