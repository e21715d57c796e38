//! Terrain from noise. Ridged noise says where the land rises; rivers then carve it, on a coarse
//! grid first and on ever finer ones, each of which adds the noise and the gullies that it can hold.

use glam::{DVec2, IVec2, Vec2};

use super::erosion;
use super::relief::Relief;
use crate::import::Heightmap;
use crate::math::{mix, ramp};
use crate::scene::{CellSize, Landform, Noise, Terrain};
use crate::world::raster::field::Field;

const DEFAULT_CELL_SIZE: f64 = 4.0;
const DEFAULT_RANGE: [f64; 2] = [0.0, 400.0];
/// Cells a side of the first grid, of the last on which rivers shape whole valleys, and of the last
/// that is eroded at all.
const COARSEST: i32 = 32;
const VALLEYS: i32 = 256;
const GULLIES: i32 = 1024;
/// Rounds of carving valleys on the first grid and on each finer one.
const ROUNDS: [u32; 4] = [32, 16, 8, 4];
/// Valleys are carved over more than the terrain, since all rivers end at that grid's border.
const OVERSCAN: f32 = 1.2;
/// The width of ground that feeds a stream, in wavelengths.
const HILLSIDE: f32 = 0.033;
/// Cells by which a grid is bent as it is refined: while valleys are carved, and after.
const SWAY: (f32, f32) = (0.8, 0.3);
/// The height of crags along the ridges, as a share of the ridges' own.
const CRAGS: f32 = 0.06;
/// The shortest wave that a grid is given, in its cells.
const CELLS_PER_WAVE: f32 = 3.0;
/// The height of each octave, as a share of the one before.
const PERSISTENCE: f32 = 0.46;

pub(in crate::world) fn terrain(terrain: &Terrain, keys: &Noise) -> Heightmap {
    let cell_size = match terrain.cell_size {
        Some(CellSize::Square(size)) => DVec2::splat(size),
        Some(CellSize::PerAxis(size)) => size.into(),
        None => DVec2::splat(DEFAULT_CELL_SIZE),
    };
    let cells = keys.samples as i32 - 1;
    let size = (cell_size * f64::from(cells)).as_vec2();
    let wavelength = keys.wavelength.unwrap_or(size.max_element() / 2.0);
    let land = Land { keys, size, wavelength, relief: Relief::new(keys.seed) };

    let mut heights = land.shape(cells);
    let [low, high] = terrain.height_range.unwrap_or(DEFAULT_RANGE).map(|metres| metres as f32);
    heights.update(|at, share| {
        let place = land.place(at, cells);
        let drawn = |height, form| land.drawn_toward(form, place, height);
        keys.landform.iter().fold(mix(low, high, share), drawn)
    });
    Heightmap {
        columns: keys.samples as usize,
        rows: keys.samples as usize,
        cell_size,
        heights: heights.values,
        height_step: 0.0,
        height_unit: 1.0,
        georeference: None,
    }
}

struct Land<'a> {
    keys: &'a Noise,
    size: Vec2,
    wavelength: f32,
    relief: Relief,
}

impl Land<'_> {
    fn place(&self, at: IVec2, cells: i32) -> Vec2 {
        (at.as_vec2() / cells as f32 - 0.5) * self.size
    }

    /// Heights from 0 to 1.
    fn shape(&self, cells: i32) -> Field {
        let mut heights = self.refined(&self.valleys(), (2 * VALLEYS).min(cells), OVERSCAN);
        loop {
            let side = heights.size.x - 1;
            self.roughen(&mut heights);
            if side <= GULLIES {
                erosion::cut_gullies(&mut heights, self.keys.erosion);
            }
            if side == cells {
                break;
            }
            heights = self.refined(&heights, (2 * side).min(cells), 1.0);
        }
        if self.keys.island {
            let lowest = heights.range()[0];
            heights.update(|at, height| {
                let from_edges = at.min(cells - at).as_vec2() / cells as f32;
                mix(lowest, height, from_edges.map(|it| ramp(0.0, 0.1, it)).element_product())
            });
        }
        normalized(heights)
    }

    /// The main ridges and the valleys between them, over `OVERSCAN` times the terrain's width.
    fn valleys(&self) -> Field {
        let place = |at| self.place(at, VALLEYS) * OVERSCAN;
        let size = IVec2::splat(VALLEYS + 1);
        let mut noise = normalized(Field::from_fn(size, |at| self.hills(place(at))));
        if self.keys.island {
            noise.update(|at, height| mix(0.25, 1.0, height) * self.island(place(at)));
        }
        let hillside = (HILLSIDE * self.wavelength / self.size.max_element()).clamp(1e-3, 0.1);
        let mut carved = noise.resized(IVec2::splat(COARSEST + 1));
        for (finer, rounds) in ROUNDS.into_iter().enumerate() {
            if finer > 0 {
                carved = self.refined(&carved, COARSEST << finer, 1.0);
            }
            let uplift = noise.resized(carved.size);
            erosion::carve_valleys(&mut carved, &uplift, hillside * hillside, rounds);
        }
        carved = normalized(carved);
        carved.update(|at, height| {
            let crags = self.octave(place(at), 2) + 0.5 * self.octave(place(at), 3);
            height + crags * height * height * CRAGS * self.keys.ridges
        });
        for _ in 0..((1.0 - self.keys.ridges).powi(2) * 24.0) as usize {
            carved = carved.blurred();
        }
        let share = self.keys.erosion.sqrt();
        carved.update(|at, height| mix(noise.at(at), height, share));
        normalized(carved)
    }

    /// The middle of a field on a finer grid, bent so that nothing follows the coarse one's lines.
    fn refined(&self, coarse: &Field, cells: i32, zoom: f32) -> Field {
        let coarse_cells = (coarse.size.x - 1) as f32;
        let sway = if coarse.size.x > VALLEYS { SWAY.1 } else { SWAY.0 } / coarse_cells;
        let bends = IVec2::splat(coarse.size.x.min(VALLEYS) / 2 + 1);
        let [east, south] = [0, 1].map(|axis| {
            let layer = 2 * cells.ilog2() as usize + axis;
            Field::from_fn(bends, |at| self.relief.wave(at.as_vec2() / 3.5, layer))
        });
        Field::from_fn(IVec2::splat(cells + 1), |at| {
            let share = (at.as_vec2() / cells as f32 - 0.5) / zoom + 0.5;
            let bend = Vec2::new(east.across(share), south.across(share));
            coarse.across(share + bend * sway)
        })
    }

    /// The octaves that a grid of so many cells can hold.
    fn octaves(&self, cells: i32) -> usize {
        let shortest = CELLS_PER_WAVE * self.size.max_element() / cells as f32;
        ((self.wavelength / shortest).log2() + 1.0).max(1.0) as usize
    }

    fn octave(&self, place: Vec2, octave: usize) -> f32 {
        let place = place / self.wavelength * 2_f32.powi(octave as i32);
        let ridge = self.relief.ridge(place, octave);
        mix(self.relief.wave(place, octave), ridge, self.keys.ridges)
    }

    fn hills(&self, place: Vec2) -> f32 {
        let bent = place + self.relief.bend(place / self.wavelength, 30) * 0.09 * self.wavelength;
        let mut height = 0.7 * self.relief.wave(place / self.wavelength * 0.5, 32);
        let mut strength = 1.0;
        for octave in 0..self.octaves(VALLEYS).min(8) {
            height += self.octave(bent, octave) * strength;
            strength *= PERSISTENCE;
        }
        height
    }

    /// 1 inland, falling to 0 along a ragged line short of the edges.
    fn island(&self, place: Vec2) -> f32 {
        let from_centre = place / self.size * 2.0;
        let ragged = from_centre.length() * (1.0 + 0.19 * self.relief.rough(from_centre * 1.2, 34));
        ramp(1.0, 0.15, ragged) * ramp(1.0, 0.8, from_centre.abs().max_element())
    }

    /// Adds the detail that a coarser grid could not hold, most where it is steep.
    fn roughen(&self, heights: &mut Field) {
        let (smooth, cells) = (heights.clone(), heights.size.x - 1);
        let strength = mix(0.12, 0.32, self.keys.ridges);
        heights.update(|at, height| {
            let near = |step: IVec2| smooth.at((at + step).clamp(IVec2::ZERO, IVec2::splat(cells)));
            let rise = |step: IVec2| (near(step) - near(-step)) / 2.0;
            let slope = Vec2::new(rise(IVec2::X), rise(IVec2::Y)).length();
            let place = at.as_vec2() / (2.0 * CELLS_PER_WAVE);
            height + self.relief.wave(place, cells.ilog2() as usize) * slope * strength
        });
    }

    fn drawn_toward(&self, form: &Landform, place: Vec2, height: f32) -> f32 {
        let blend = form.blend.unwrap_or(form.radius).max(1e-3);
        let outward = (place.distance(DVec2::from(form.at).as_vec2()) - form.radius) / blend;
        if outward <= 0.0 {
            return form.elevation;
        } else if outward >= 1.0 {
            return height;
        }
        // Bent most half way out, so that its contours are not circles.
        let bend = self.relief.rough(place / (form.radius + blend) * 1.3, 37).clamp(-2.0, 2.0);
        let outward = outward + 0.45 * bend * outward * (1.0 - outward);
        mix(form.elevation, height, ramp(0.0, 1.0, outward))
    }
}

fn normalized(mut field: Field) -> Field {
    let [low, high] = field.range();
    field.update(|_, value| (value - low) / (high - low).max(1e-20));
    field
}
