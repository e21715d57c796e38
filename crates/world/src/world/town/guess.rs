//! What a map leaves out about a building, guessed from its footprint and from how closely its
//! neighbours stand.

use glam::{DVec2, IVec2};

use super::outline::{self, Rectangle};
use super::tags::{STOREY_M, Stated};
use super::{Part, Roof, Usage, random};
use crate::import::rings::bounds;
use crate::math::{mix, ramp};
use crate::world::Polygon;
use crate::world::raster::field::{Field, bilinear};

/// The shares of the ground under roofs between which a suburb becomes a town's centre.
pub(super) const URBAN_SHARES: [f32; 2] = [0.24, 0.36];
const LOWEST_EAVES_M: f32 = 2.5;

/// The share of the ground that is built on, within about 60 m.
pub(super) struct Density {
    shares: Field,
    corner: DVec2,
    cell: f64,
}

impl Density {
    pub(super) fn of<'a>(polygons: impl Iterator<Item = &'a Polygon> + Clone) -> Self {
        const CELL_M: f64 = 40.0;
        const MOST_CELLS: f64 = 1024.0;
        const MARGIN: i32 = 4;
        let [least, most] = bounds(polygons.clone().flat_map(|it| &it[0]));
        let [least, most] = if least.x > most.x { [DVec2::ZERO; 2] } else { [least, most] };
        let cell = CELL_M.max((most - least).max_element() / MOST_CELLS);
        let corner = ((least / cell).floor() - f64::from(MARGIN)) * cell;
        let size = ((most - corner) / cell).as_ivec2() + MARGIN + 2;
        let mut values = vec![0.0; size.element_product() as usize];
        for polygon in polygons {
            let area = outline::area(polygon);
            // A large one is spread over the cells that it covers.
            let side = (3.0 * area.sqrt() / cell) as u32;
            let mut places = Vec::from_iter(outline::points_within(polygon, side));
            places.extend(places.is_empty().then(|| outline::middle(polygon)));
            for place in &places {
                let at: IVec2 = ((place - corner) / cell).round().as_ivec2();
                values[(at.y * size.x + at.x) as usize] +=
                    (area / cell / cell) as f32 / places.len() as f32;
            }
        }
        Self { shares: Field { size, values }.blurred().blurred(), corner, cell }
    }

    pub(super) fn at(&self, place: DVec2) -> f32 {
        bilinear(
            &self.shares.values,
            self.shares.size,
            ((place - self.corner) / self.cell).as_vec2(),
        )
    }

    /// 0 in a suburb, and 1 in a town's centre.
    pub(super) fn urban(&self, place: DVec2) -> f32 {
        ramp(URBAN_SHARES[0], URBAN_SHARES[1], self.at(place))
    }
}

/// All that is not `stated` is guessed.
pub(super) fn part(polygon: Polygon, stated: &Stated, density: &Density, seed: u64) -> Part {
    let (area, roll) = (outline::area(&polygon) as f32, |purpose| random(seed, purpose));
    let share = density.at(outline::middle(&polygon));
    let is_urban = share > URBAN_SHARES[1];
    let height = stated.top.or(stated.storeys.map(|count| count * STOREY_M));
    // A department store is no shed.
    let is_storeyed = |usage: &Usage| *usage == Usage::Warehouse && is_urban && height > Some(14.0);
    let usage = stated.usage.filter(|it| !is_storeyed(it)).unwrap_or(match height {
        Some(38.0..) => Usage::Offices,
        Some(..3.6) if area < 70.0 => Usage::Garage,
        Some(..10.0) if area > 450.0 => Usage::Warehouse,
        Some(..11.5) if area <= 450.0 => Usage::House,
        Some(_) if area > 900.0 && roll(0) < 0.5 => Usage::Offices,
        Some(_) => Usage::Apartments,
        None if area < 32.0 => Usage::Garage,
        None if area < 260.0 && !is_urban => Usage::House,
        None if area > 900.0 && !is_urban => Usage::Warehouse,
        None if area > 1200.0 && roll(0) < 0.5 => Usage::Offices,
        None => Usage::Apartments,
    });
    let pitched = if roll(1) < 0.3 && !is_urban { Roof::Hipped } else { Roof::Gabled(None) };
    let stated_rise = stated.top.zip(stated.eaves).map(|(top, eaves)| top - eaves).or(stated.rise);
    let is_pitched = stated_rise.map(|rise| rise > 0.3).unwrap_or(match usage {
        Usage::House => height.is_none_or(|it| it > 3.4),
        Usage::Church => true,
        Usage::Apartments => height.is_none_or(|it| it < 34.0) && area < 2500.0 && roll(2) < 0.85,
        Usage::Garage => roll(2) < 0.4,
        Usage::Offices | Usage::Warehouse | Usage::Canopy => false,
    });
    let roof = stated.roof.unwrap_or(if is_pitched { pitched } else { Roof::Flat });

    let half_width = Rectangle::around(&polygon[0]).half_size.y as f32;
    let rise = match roof {
        Roof::Flat => 0.0,
        Roof::Dome | Roof::Pyramidal => stated_rise.unwrap_or(half_width),
        _ => stated_rise.unwrap_or(match usage {
            Usage::Church => (half_width * 1.1).min(9.0),
            Usage::House => (half_width * mix(0.6, 0.95, roll(3))).min(4.2),
            _ => (half_width * mix(0.4, 0.6, roll(3))).min(3.2),
        }),
    };
    let usual_storeys = match usage {
        Usage::House => {
            if roll(4) < 0.25 {
                1.0
            } else {
                2.0
            }
        }
        Usage::Apartments | Usage::Offices => {
            (mix(2.4, 5.0, ramp(0.25, 0.6, share)) + 1.8 * (roll(4) - 0.4)).round()
        }
        Usage::Warehouse => 2.0 + roll(4),
        Usage::Church => 4.0,
        Usage::Garage => 0.85,
        Usage::Canopy => 1.6,
    };
    let walls = stated.storeys.map_or(stated.bottom + usual_storeys * STOREY_M, |it| it * STOREY_M);
    let top = stated.top.unwrap_or(stated.eaves.unwrap_or(walls) + rise).max(stated.bottom + 0.3);
    let lowest_eaves = (stated.bottom + LOWEST_EAVES_M * f32::from(stated_rise.is_none())).min(top);
    let eaves = (top - rise.max(0.0)).max(lowest_eaves);
    let is_aloft = usage == Usage::Canopy && stated.bottom == 0.0;
    Part {
        polygon,
        bottom: if is_aloft { (eaves - 0.5).max(0.1) } else { stated.bottom },
        eaves,
        top,
        roof: if top - eaves < 0.2 { Roof::Flat } else { roof },
        usage,
        storeys: stated.storeys,
        wall_color: stated.wall_color,
        roof_color: stated.roof_color,
        seed,
    }
}
