//! The colour and normal maps of all models, in texture arrays. An array's layers have one size, so a
//! few large maps get an array of their own, and the rest are not stretched to match them.

use image::RgbaImage;
use image::imageops::{self, Triangle};
use rayon::prelude::*;

use crate::import::Model;
use crate::world::Shared;

/// What every adapter holds in an array.
const MOST_MAPS: usize = 256;
const MOST_TEXELS: u64 = 32 << 20;
/// `props/lib/model.wgsl` has these two as well.
pub(super) const NO_MAP: u32 = 0xffff;
const FIRST_LARGE_MAP: u32 = 256;

#[derive(Default)]
pub(super) struct Maps {
    /// The usual maps, and the large ones.
    pub arrays: [Array; 2],
    /// Of each model's images, as the shader finds them.
    pub numbers: Vec<Vec<u32>>,
    pub has_cutouts: bool,
}

#[derive(Default)]
pub(super) struct Array {
    pub side: u32,
    /// The model and image of each.
    pub layers: Vec<(usize, usize)>,
}

impl Maps {
    pub(super) fn of(models: &[Shared<Model>]) -> Self {
        // Models often share their maps.
        let mut distinct: Vec<(&RgbaImage, (usize, usize))> = Vec::new();
        for (number, model) in models.iter().enumerate() {
            for (index, image) in model.images.iter().enumerate() {
                if distinct.len() < MOST_MAPS && distinct.iter().all(|it| it.0 != image) {
                    distinct.push((image, (number, index)));
                }
            }
        }
        let wanted = Vec::from_iter(
            distinct.iter().map(|(it, _)| it.width().max(it.height()).next_power_of_two()),
        );
        let mut arrays = sides(&wanted).map(|side| Array { side, layers: Vec::new() });
        let has_large = arrays[1].side > arrays[0].side;
        let placed = Vec::from_iter(distinct.iter().zip(wanted).map(|(&(image, source), side)| {
            let is_large = has_large && side > arrays[0].side;
            let layers = &mut arrays[usize::from(is_large)].layers;
            layers.push(source);
            (image, u32::from(is_large) * FIRST_LARGE_MAP + layers.len() as u32 - 1)
        }));
        let number = |image| {
            placed.iter().find(|it| it.0 == image).map(|it| it.1).unwrap_or_else(|| {
                log::warn!("the models have more than {MOST_MAPS} different maps; one is left out");
                NO_MAP
            })
        };
        Self {
            arrays,
            numbers: models.iter().map(|it| it.images.iter().map(number).collect()).collect(),
            has_cutouts: placed.iter().flat_map(|it| it.0.pixels()).any(|texel| texel[3] < 128),
        }
    }
}

impl Array {
    pub(super) fn texels(&self, models: &[Shared<Model>]) -> Vec<u8> {
        let side = self.side;
        let layers = self.layers.par_iter().map(|&(model, index)| {
            let (model, image) = (&models[model], &models[model].images[index]);
            let mut texels = match image.dimensions() == (side, side) {
                true => image.as_raw().clone(),
                false => imageops::resize(image, side, side, Triangle).into_raw(),
            };
            if model.parts.iter().all(|part| part.color_map != Some(index)) {
                super::cavities::store_in_alpha(texels.as_chunks_mut().0, side as usize);
            }
            texels
        });
        layers.collect::<Vec<_>>().concat()
    }
}

/// Of the two arrays, for maps that want these. They are equal if one array will do: a second costs
/// the shader a branch, so it has to halve the memory. Over the budget, the largest maps shrink first.
fn sides(wanted: &[u32]) -> [u32; 2] {
    let texels = |[usual, large]: [u32; 2]| -> u64 {
        wanted.iter().map(|&it| u64::from(if it > usual { large } else { usual }).pow(2)).sum()
    };
    let halvings = |side: u32| (0..=side.ilog2()).map(move |times| side >> times);
    let best = |large| {
        let (split, whole) =
            (halvings(large).map(|usual| [usual, large]).min_by_key(|&it| texels(it)), [large; 2]);
        split.filter(|&it| texels(it) * 2 < texels(whole)).unwrap_or(whole)
    };
    let largest = wanted.iter().copied().max().unwrap_or(1);
    halvings(largest).map(best).find(|&it| texels(it) <= MOST_TEXELS).unwrap_or([1; 2])
}

#[cfg(test)]
mod tests {
    use super::sides;

    #[test]
    fn a_few_large_maps_neither_stretch_the_rest_nor_shrink_for_them() {
        let mixed = |large, count| [vec![large; count], vec![512; 20], vec![64; 5]].concat();
        assert_eq!(sides(&mixed(512, 2)), [512, 512]);
        assert_eq!(sides(&mixed(1024, 2)), [512, 1024]);
        assert_eq!(sides(&mixed(4096, 1)), [512, 4096]);
        assert_eq!(sides(&mixed(4096, 4)), [512, 2048]);
        assert_eq!(sides(&[4096; 30]), [1024, 1024]);
        assert_eq!(sides(&[]), [1, 1]);
    }
}
