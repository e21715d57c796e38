//! The floors of the valleys: a smooth sheet under the ridges, on which mist lies.

use glam::{IVec2, Vec2};

use super::raster::mask::Window;
use super::{Ground, Lake};

/// Texels along a side, and the ground's width that they span.
pub const VALLEY_SIDE: i32 = 96;
pub const VALLEY_SPAN: f32 = 1.5;
/// A ridge narrower than twice this many texels has no floor of its own.
const REACH: i32 = 4;

/// Row by row, the elevation of the lowest ground or water near each texel.
pub fn valley_floors(ground: &Ground, lakes: &[Lake], sea_level: Option<f32>) -> Vec<f32> {
    let window = Window::of_size(IVec2::splat(VALLEY_SIDE));
    let surface = |at: IVec2| {
        let share: Vec2 = (at.as_vec2() + 0.5) / VALLEY_SIDE as f32 - 0.5;
        let place = share * ground.layout.core_size() * VALLEY_SPAN;
        let sample = ground.layout.sample(place).round().as_ivec2();
        let over =
            lakes.iter().filter(|it| it.drawn_flood.as_ref().is_some_and(|it| it.wet.has(sample)));
        over.map(|lake| lake.level as f32).chain(sea_level).fold(ground.height_at(place), f32::max)
    };
    let filtered = |values: Vec<f32>, combine: fn(&mut dyn Iterator<Item = f32>) -> f32| {
        [IVec2::X, IVec2::Y].into_iter().fold(values, |values, step| {
            let value = |at: IVec2| {
                values[at.clamp(window.min, window.max).dot(IVec2::new(1, VALLEY_SIDE)) as usize]
            };
            window
                .samples()
                .map(|at| combine(&mut (-REACH..=REACH).map(|by| value(at + step * by))))
                .collect()
        })
    };
    let surfaces = Vec::from_iter(window.samples().map(surface));
    let lowest = filtered(surfaces.clone(), |near| near.fold(f32::MAX, f32::min));
    let smooth = filtered(lowest, |near| near.sum::<f32>() / (2 * REACH + 1) as f32);
    smooth.into_iter().zip(surfaces).map(|(floor, surface)| floor.min(surface)).collect()
}
