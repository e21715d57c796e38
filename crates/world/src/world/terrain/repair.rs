//! Makes a survey fit to draw. Gaps and terraces are both smoothed from coarse to fine, so that a
//! wide one costs no more than a narrow one.

use glam::IVec2;

use crate::import::Heightmap;
use crate::scene::{Voids, VoidsWord};
use crate::world::raster::field::Field;
use crate::world::raster::mask::Window;

/// Blurs at each scale: of gaps, and of terraces.
const PASSES: (usize, usize) = (8, 4);
/// A step less than this share of a cell does not show as a terrace.
const LEAST_STEP: f32 = 0.002;

/// Gives the survey itself ground where it has no data, if the scene asks for that.
pub(in crate::world) fn fill_voids(survey: &mut Heightmap, voids: Voids) {
    match voids {
        Voids::Word(VoidsWord::Dry) => {}
        Voids::Word(VoidsWord::Fill) => {
            let values = std::mem::take(&mut survey.heights);
            survey.heights = without_gaps(Field { size: survey.size(), values }).values;
        }
        Voids::Elevation(metres) => {
            survey.heights.iter_mut().filter(|it| it.is_nan()).for_each(|it| *it = metres);
        }
    }
}

/// The survey at `size`, gaps and all.
pub(in crate::world) fn resampled(survey: &Heightmap, size: IVec2) -> Field {
    averaged(&survey.heights, IVec2::new(survey.columns as i32, survey.rows as i32), size)
}

/// Heights taken from `survey`, with no gaps or terraces.
pub(in crate::world) fn repaired(heights: Field, survey: &Heightmap) -> Field {
    let heights = without_gaps(heights);
    if survey.height_step > LEAST_STEP * survey.cell_size.min_element() as f32 {
        without_terraces(&heights, survey.height_step / 2.0)
    } else {
        heights
    }
}

/// Shrinks a grid by averaging those of its samples that are numbers.
fn averaged(values: &[f32], size: IVec2, smaller: IVec2) -> Field {
    if size == smaller {
        return Field { size, values: values.to_vec() };
    }
    let scale = (size - 1).as_vec2() / (smaller - 1).as_vec2();
    Field::from_fn(smaller, |at| {
        let centre = at.as_vec2() * scale;
        let near = Window { min: (centre - scale).as_ivec2(), max: (centre + scale).as_ivec2() };
        let near = near.within(Window::of_size(size));
        let tent = |offset: f32, radius: f32| (1.0 - offset.abs() / radius).max(0.0);
        let (mut sum, mut weights) = (0.0, 0.0);
        for row in near.min.y..near.max.y + 1 {
            let row_weight = tent(row as f32 - centre.y, scale.y);
            for column in near.min.x..near.max.x + 1 {
                let value = values[(row * size.x + column) as usize];
                if !value.is_nan() {
                    let weight = f64::from(row_weight * tent(column as f32 - centre.x, scale.x));
                    (sum, weights) = (sum + f64::from(value) * weight, weights + weight);
                }
            }
        }
        (sum / weights) as f32
    })
}

/// Stretches a membrane over each gap, so that it never rises or sinks past the ground around it.
pub(in crate::world) fn without_gaps(mut known: Field) -> Field {
    if !known.values.iter().any(|value| value.is_nan()) {
        return known;
    }
    if known.half_size() == known.size {
        let any = known.values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0);
        known.update(|_, value| if value.is_nan() { any } else { value });
        return known;
    }
    let coarse = without_gaps(averaged(&known.values, known.size, known.half_size()));
    relaxed(coarse.resized(known.size), PASSES.0, |at, smooth| {
        if known.at(at).is_nan() { smooth } else { known.at(at) }
    })
}

/// The smoothest ground within `slack` of the stored heights.
fn without_terraces(stored: &Field, slack: f32) -> Field {
    let guess = if stored.size.min_element() > 16 {
        without_terraces(&stored.blurred().resized(stored.half_size()), slack).resized(stored.size)
    } else {
        stored.clone()
    };
    relaxed(guess, PASSES.1, |at, smooth| {
        smooth.clamp(stored.at(at) - slack, stored.at(at) + slack)
    })
}

/// Blurs a guess again and again, each time putting it back within what is known.
fn relaxed(mut guess: Field, passes: usize, constrain: impl Fn(IVec2, f32) -> f32 + Sync) -> Field {
    guess.update(&constrain);
    for _ in 0..passes {
        guess = guess.blurred();
        guess.update(&constrain);
    }
    guess
}
