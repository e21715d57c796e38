//! Where a lake fills from and how high, or why it cannot.

use glam::{DVec2, IVec2};

use super::basin::Basin;
use super::fill::Dams;
use super::site::LakeSite;
use super::spill::{Spill, largest_hollow};
use crate::diagnostic::{Error, Result, as_written};
use crate::import::Heightmap;
use crate::scene::{self, Place, Scene};
use crate::world::raster::grid::Grid;

/// A hollow of fewer samples than this is a pit in the survey, not the place for a lake.
const LEAST_HOLLOW: u64 = 16;

pub(super) struct Start {
    /// At least one. The first is wet, unless the level is on a track.
    pub seeds: Vec<IVec2>,
    pub basin: Basin,
    pub dams: Dams,
    pub level: f64,
    /// If it had to be found.
    pub spill: Option<Spill>,
}

struct Request<'a> {
    scene: &'a Scene,
    index: usize,
    keys: &'a scene::Lake,
    site: &'a LakeSite,
    survey: &'a Heightmap,
    grid: Grid<'a>,
}

pub(super) fn start(
    scene: &Scene,
    index: usize,
    site: &LakeSite,
    survey: &Heightmap,
) -> Result<Start> {
    let (keys, grid) = (&scene.keys.lake[index], Grid::of_survey(survey));
    let request = Request { scene, index, keys, site, survey, grid };
    let dams = Dams::new(&request.grid, &Basin::new(keys, site, DVec2::ZERO).walls);
    let (seeds, spill) =
        if keys.outline.is_some() { request.outlined() } else { request.seeded(&dams)? };
    let mut basin = request.basin(seeds[0]);
    let level;
    (level, basin.level) = match (keys.level.metres(), spill) {
        (Some(level), _) => (level, level as f32),
        // The pass itself stays dry.
        (None, Some(spill)) => (as_written(spill.level), spill.level.next_down()),
        (None, None) => {
            let message =
                "its dams or its extent keep it from ever spilling; give the level in metres";
            return Err(request.error("level", message));
        }
    };
    let height = request.grid.height(seeds[0]);
    if height > basin.level && site.lowest.is_none() {
        return Err(request.dry(height, level));
    }
    Ok(Start { seeds, basin, dams, level, spill })
}

impl Request<'_> {
    fn error(&self, key: &str, message: impl std::fmt::Display) -> Error {
        self.scene.error_at(&format!("lake.{}.{key}", self.index), message)
    }

    fn seed_key(&self) -> &'static str {
        self.keys.seed().map_or("level", |(key, _)| key)
    }

    fn basin(&self, seed: IVec2) -> Basin {
        let given = self.site.seed.filter(|_| self.keys.outline.is_none());
        let mut basin = Basin::new(self.keys, self.site, given.unwrap_or(self.grid.place(seed)));
        // However small the extent, it holds the seed's sample and some water around it.
        let least =
            [-0.25, 0.25].map(|cells| self.grid.place(seed) + self.survey.cell_size * cells);
        basin.extent = [basin.extent[0].min(least[0]), basin.extent[1].max(least[1])];
        basin
    }

    /// Every sample inside the outline, which has been dug, the deepest first.
    fn outlined(&self) -> (Vec<IVec2>, Option<Spill>) {
        let (inside, window) = self.site.outlined(&self.grid);
        let mut seeds = Vec::from_iter(window.samples().filter(|&at| inside.has(at)));
        let height = |index: &usize| self.grid.height(seeds[*index]);
        let deepest = (0..seeds.len()).min_by(|a, b| height(a).total_cmp(&height(b)));
        seeds.swap(0, deepest.unwrap_or(0));
        (seeds, Spill::over_rim(&self.grid, &inside, window))
    }

    fn seeded(&self, dams: &Dams) -> Result<(Vec<IVec2>, Option<Spill>)> {
        let mut seed =
            self.site.seed.map_or_else(|| Ok(lowest(&self.grid)), |it| self.sample(it))?;
        if dams.barred(seed) == u8::MAX {
            let message = "the seed is on a dam; move it to the side that is to be flooded";
            return Err(self.error("dams", message));
        }
        if self.keys.level.metres().is_some() {
            return Ok((vec![seed], None));
        }
        let spill_from = |seed| {
            let [least, greatest] = self.basin(seed).extent;
            Spill::from_seed(&self.grid, dams, self.grid.between(least, greatest), seed)
        };
        let mut spill = spill_from(seed);
        // The lowest point of most surveys is where a river leaves them.
        if self.site.seed.is_none()
            && spill.is_some_and(|spill| spill.samples < LEAST_HOLLOW)
            && let Some(deepest) = largest_hollow(&self.grid, dams)
        {
            (seed, spill) = (deepest, spill_from(deepest));
        }
        Ok((vec![seed], spill))
    }

    fn sample(&self, place: DVec2) -> Result<IVec2> {
        let middle = self.grid.window().max.as_dvec2() / 2.0;
        let sample = self.survey.sample(place);
        if !(sample - middle).abs().cmple(middle + 0.5).all() {
            let message =
                format!("the seed is outside the terrain; keep it within {}", self.span());
            return Err(self.error(self.seed_key(), message));
        }
        let seed = sample.round().as_ivec2().clamp(IVec2::ZERO, self.grid.window().max);
        if self.grid.height(seed).is_nan() {
            let message = "the terrain has no data at the seed; move it to surveyed ground, or \
                           give the gap a bed with terrain.voids";
            return Err(self.error(self.seed_key(), message));
        }
        Ok(seed)
    }

    /// The terrain's corners, in the coordinates that the seed is given in.
    fn span(&self) -> String {
        let [a, b] = [IVec2::ZERO, self.grid.window().max].map(|corner| {
            let place = self.grid.place(corner);
            let converted = match self.keys.seed() {
                Some((_, Place::Map { .. })) => self.survey.map(place),
                Some((_, Place::Globe { .. })) => self.survey.lon_lat(place),
                _ => None,
            };
            converted.unwrap_or(place)
        });
        let (least, greatest) = (a.min(b).as_vec2(), a.max(b).as_vec2());
        format!("[{}, {}] to [{}, {}]", least.x, least.y, greatest.x, greatest.y)
    }

    fn dry(&self, height: f32, level: f64) -> Error {
        let message = match (self.keys.level.metres(), self.site.seed) {
            (None, _) => {
                "the ground holds no lake here, since water runs off it; add `dams`, or an \
                          `outline` to dig"
                    .to_owned()
            }
            (_, None) => {
                format!(
                    "all ground is dry at {level} m: the lowest is at {height} m; raise the level"
                )
            }
            (_, Some(_)) => format!(
                "the seed is on dry ground: the ground there is at {height} m, above the level of \
                 {level} m; raise the level or move the seed"
            ),
        };
        self.error(self.seed_key(), message)
    }
}

fn lowest(grid: &Grid) -> IVec2 {
    let mut lowest = (0, f32::INFINITY);
    for (index, &height) in grid.heights.iter().enumerate() {
        if height < lowest.1 {
            lowest = (index, height);
        }
    }
    IVec2::new((lowest.0 % grid.xs.len()) as i32, (lowest.0 / grid.xs.len()) as i32)
}
