//! Basins that a scene has dug into the survey: inside an outline, or beneath a lake that the file
//! stores as its flat surface. Each is a bowl, deepest where it is farthest from its shore.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::Lake;
use super::site::LakeSite;
use super::spill::Spill;
use crate::diagnostic::Result;
use crate::import::Heightmap;
use crate::scene::{Level, Scene};
use crate::world::raster::distance::{NO_POINT, spread_nearest};
use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};

/// Metres, for an outline that is given none.
const DEFAULT_DEPTH: f32 = 4.0;
/// A stored surface is level to within this many metres.
const RIPPLE: f32 = 0.15;
/// Fewer level samples than this are level by chance.
const LEAST_SAMPLES: usize = 9;

/// The survey with every lake's basin dug, in order.
pub(in crate::world) fn dug(
    scene: &Scene,
    sites: &[LakeSite],
    survey: &Heightmap,
) -> Result<Heightmap> {
    let mut dug = survey.clone();
    let grid = Grid::of_survey(survey);
    for (index, (keys, site)) in scene.keys.lake.iter().zip(sites).enumerate() {
        let fail =
            |key: &str, message: &str| scene.error_at(&format!("lake.{index}.{key}"), message);
        let (inside, window, surface) = if keys.outline.is_some() {
            let (inside, window) = site.outlined(&grid);
            if !inside.has_any(window) {
                let message = "the outline holds none of the terrain's samples; draw it on the \
                               terrain, and wider than a cell";
                return Err(fail("outline", message));
            }
            let level = match keys.level {
                Level::Metres(level) => Some(level as f32),
                Level::Word(_) => Spill::over_rim(&grid, &inside, window).map(|rim| rim.level),
            };
            let message =
                "the outline has no ground around it to spill over; give the level in metres";
            (inside, window, level.ok_or_else(|| fail("level", message))?)
        } else if keys.depth.is_some() {
            let message = "the terrain stores no flat surface under this lake; give it an `outline` \
                           to dig, or remove `depth`";
            flat_surface(&grid, &Lake::fill(scene, index, site, survey)?)
                .ok_or_else(|| fail("depth", message))?
        } else {
            continue;
        };
        let depth = keys.depth.unwrap_or(DEFAULT_DEPTH);
        for (at, share) in bowl(&grid, &inside, window) {
            let height = &mut dug.heights[grid.index(at)];
            *height = height.min(surface - depth * share);
        }
    }
    Ok(dug)
}

/// The wet samples at the lake's commonest height, a box that holds them, and that height.
fn flat_surface(grid: &Grid, lake: &Lake) -> Option<(Mask, Window, f32)> {
    let (wet, window) = (&lake.flood.wet, lake.flood.bounds);
    let heights = || window.samples().filter(|&at| wet.has(at)).map(|at| grid.height(at));
    let mut counts = BTreeMap::new();
    for height in heights() {
        let (count, sum) = counts.entry((height / RIPPLE).round() as i32).or_insert((0, 0.0));
        (*count, *sum) = (*count + 1, *sum + f64::from(height));
    }
    let (count, sum) = counts.into_values().rev().max_by_key(|&(count, _)| count)?;
    let surface = (sum / f64::from(count)) as f32;
    let is_flat = |height: f32| (height - surface).abs() <= RIPPLE;
    let flat = heights().filter(|&height| is_flat(height)).count();
    let deeper = heights().filter(|&height| height < surface - RIPPLE).count();
    let inside = || Mask::from_fn(window, |at| wet.has(at) && is_flat(grid.height(at)));
    (flat >= LEAST_SAMPLES.max(deeper)).then(|| (inside(), window, surface))
}

/// Each sample that is `inside`, and its share of the greatest depth.
fn bowl(grid: &Grid, inside: &Mask, window: Window) -> Vec<(IVec2, f32)> {
    let (window, grown) = (window.padded(1).within(grid.window()), inside.grown());
    let place = |at: IVec2| grid.place(at).as_vec2();
    let mut shore: Vec<Vec2> = Vec::new();
    let mut nearest = vec![NO_POINT; window.size().element_product() as usize];
    for (at, nearest) in window.samples().zip(&mut nearest) {
        if grown.has(at) && !inside.has(at) {
            *nearest = shore.len() as u32;
            shore.push(place(at));
        }
    }
    let xs = Vec::from_iter((window.min.x..=window.max.x).map(|x| grid.xs[x as usize] as f32));
    let zs = Vec::from_iter((window.min.y..=window.max.y).map(|z| grid.zs[z as usize] as f32));
    spread_nearest(&mut nearest, &xs, &zs, &shore);
    let wet = window.samples().zip(nearest).filter(|&(at, _)| inside.has(at));
    let distance =
        |at, point: u32| shore.get(point as usize).map_or(1.0, |it| it.distance(place(at)));
    let mut samples = Vec::from_iter(wet.map(|(at, point)| (at, distance(at, point))));
    let farthest = samples.iter().fold(f32::MIN_POSITIVE, |most, &(_, it)| most.max(it));
    for (_, share) in &mut samples {
        *share = 1.0 - (1.0 - *share / farthest).powi(2);
    }
    samples
}
