//! Props that the water has to go round, built into the flow's bed.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::grid::FlowGrid;
use crate::diagnostic::Result;
use crate::world::World;

impl World {
    /// Raises each cell whose middle is under an obstacle to the obstacle's top there.
    pub(super) fn add_obstacles(&mut self, grid: &FlowGrid, bed: &mut [f32]) -> Result<()> {
        let mut tops = Vec::new();
        for (index, (prop, keys)) in self.props.iter().zip(&self.scene.keys.prop).enumerate() {
            if !keys.obstacle {
                continue;
            }
            let ground = |place| Some(bed[grid.index(grid.cell_at(place)?)?]);
            let Some(origin) = prop.footing(|place| ground(place).unwrap_or(f32::NAN)) else {
                let message = "a prop that travels cannot be an obstacle; take away its `path`";
                return Err(self.scene.error_at(&format!("prop.{index}.obstacle"), message));
            };
            let before = tops.len();
            for corners in prop.triangles(&self.models[prop.model]) {
                let [a, b, c] = corners.map(|corner| origin + corner.as_dvec3());
                let around = grid.between(a.min(b).min(c).xz(), a.max(b).max(c).xz()).samples();
                let top = |cell| grid.index(cell).zip(height_over([a, b, c], grid.middle(cell)));
                tops.extend(around.filter_map(top).filter(|&(cell, top)| top > bed[cell]));
            }
            if tops.len() == before {
                self.notices.push(format!(
                    "prop {index} stands over the middle of no cell of the flow, so it is no \
                     obstacle; make flow.cell_size smaller"
                ));
            }
        }
        tops.into_iter().for_each(|(cell, top)| bed[cell] = bed[cell].max(top));
        Ok(())
    }
}

/// A triangle's elevation at an x and z, if it lies over that.
fn height_over([a, b, c]: [DVec3; 3], place: DVec2) -> Option<f32> {
    const ROUNDING: f64 = 1e-9;
    let area = |from: DVec3, to: DVec3| (from.xz() - place).perp_dot(to.xz() - place);
    let areas = DVec3::new(area(b, c), area(c, a), area(a, b));
    let shares = areas / areas.element_sum();
    (shares.is_finite() && shares.min_element() >= -ROUNDING)
        .then(|| shares.dot(DVec3::new(a.y, b.y, c.y)) as f32)
}
