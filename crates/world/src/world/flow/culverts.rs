//! Culverts: their barrels, and the cells that each mouth draws from and feeds.

use glam::{DVec2, IVec2, Vec2};

use super::{Face, Flow};
use crate::diagnostic::Result;
use crate::scene::{CulvertKeys, FlowKeys};
use crate::world::World;

/// The most cells of a mouth.
const MOST_CELLS: usize = 1024;
/// A sill of more metres than this over both its cells parts them.
const SILL: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Culvert {
    /// The barrel's width and height. A pipe's are its diameter.
    pub size: Vec2,
    pub is_round: bool,
    /// Manning's n.
    pub roughness: f32,
    pub mouths: [Mouth; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mouth {
    pub place: DVec2,
    /// The height of its floor.
    pub invert: i32,
    /// Its own, and those around it. One alone would be drawn down, and read too low a head.
    pub cells: Vec<IVec2>,
}

impl Culvert {
    pub fn length(&self) -> f64 {
        self.mouths[0].place.distance(self.mouths[1].place)
    }
}

impl Flow {
    /// None off the data. `other` is the culvert's other end.
    fn mouth(&self, [place, other]: [DVec2; 2], size: Vec2) -> Option<Mouth> {
        let own = self.subgrid.cell_at(place)?;
        let invert = self.bed(own)?;
        let radius = f64::from(size.x / 2.0 + 1.5 * size.y);
        let radius = radius.max(1.5 * self.grid.cell_size.max_element());
        let bed = |cell| self.bed(cell).map_or(f64::INFINITY, |it| self.heights.elevation(it));
        let is_joined = |from: IVec2, to: IVec2| {
            let middle = self.subgrid.low_point(to).unwrap_or(self.grid.middle(to));
            bed(to) <= bed(own) + f64::from(size.y) / 2.0
                && f64::from(self.subgrid.section(Face::between(from, to)).sill)
                    <= bed(from).max(bed(to)) + SILL
                && self.grid.middle(to).distance(self.grid.middle(own)) <= radius
                && middle.distance(place) < middle.distance(other)
                && Some(to) != self.subgrid.cell_at(other)
        };
        let (mut cells, mut done) = (vec![own], 0);
        while let Some(&cell) = cells.get(done).filter(|_| cells.len() < MOST_CELLS) {
            for next in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| cell + step) {
                if is_joined(cell, next) && !cells.contains(&next) {
                    cells.push(next);
                }
            }
            done += 1;
        }
        Some(Mouth { place, invert, cells })
    }
}

impl World {
    pub(super) fn culverts(&self, keys: &FlowKeys, flow: &Flow) -> Result<Vec<Culvert>> {
        let culverts = keys.culvert.iter().enumerate();
        culverts
            .map(|(index, it)| self.culvert(&format!("flow.culvert.{index}"), it, flow))
            .collect()
    }

    fn culvert(&self, table: &str, keys: &CulvertKeys, flow: &Flow) -> Result<Culvert> {
        let [from_key, to_key] = ["from", "to"].map(|name| format!("{table}.{name}"));
        let [from, to] = [self.place(&from_key, keys.from)?, self.place(&to_key, keys.to)?];
        let size = [keys.width, keys.height].map(|it| it.or(keys.diameter).unwrap_or(0.0) as f32);
        let mouth = |key: &str, ends: [DVec2; 2]| {
            let message = match flow.mouth(ends, size.into()) {
                None => "this mouth is outside the terrain, or where it has no data; move it",
                Some(mouth) if flow.subgrid.is_roof(mouth.cells[0]) => {
                    "this mouth is inside a building; move it to open ground"
                }
                Some(mouth) => return Ok(mouth),
            };
            Err(self.scene.error_at(key, message))
        };
        let mouths = [mouth(&from_key, [from, to])?, mouth(&to_key, [to, from])?];
        if mouths[0].cells[0] == mouths[1].cells[0] {
            let message = "both mouths are in the same water; put one on each side of the \
                embankment, or set a smaller flow.cell_size";
            return Err(self.scene.error_at(table, message));
        }
        let (is_round, roughness) = (keys.diameter.is_some(), keys.roughness as f32);
        Ok(Culvert { size: size.into(), is_round, roughness, mouths })
    }
}
