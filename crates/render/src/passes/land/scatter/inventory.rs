//! Every tree and rock of the terrain at once, for an engine.

use glam::{IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::Inputs;
use super::layers::{Kind, LAYERS};
use super::shapes::{Shape, Shapes};
use super::tiles::Placer;
use crate::diagnostic::tell;
use crate::export::Plant;

use crate::passes::land::terrain::Terrain;
use crate::world::Shared;

/// Lower stones are pebbles.
const LEAST_HEIGHT_M: f32 = 1.0;
/// A layer with more points than this on the terrain is left out.
const MOST_POINTS: f32 = 8e6;

/// Within a box of `extent` about the origin.
pub(crate) fn inventory(inputs: Option<Inputs>, terrain: &Terrain, extent: Vec2) -> Vec<Plant> {
    let Some((Inputs { footprints, levels, .. }, cover)) = inputs.zip(terrain.cover.clone()) else {
        return Vec::new();
    };
    let shapes = Shared::new(Shapes::new(false));
    let placer = Placer { cover, shapes, exaggeration: 1.0, footprints };
    let wanted = (0..LAYERS.len())
        .filter(|&it| LAYERS[it].kind != Kind::Bush && LAYERS[it].height >= LEAST_HEIGHT_M);
    let (kept, too_dense): (Vec<_>, Vec<_>) =
        wanted.partition(|&it| (extent / LAYERS[it].spacing).element_product() <= MOST_POINTS);
    if !too_dense.is_empty() {
        tell(format_args!(
            "warning: the terrain is too large for plants.csv to list every tree; crop it to 24 km a side"
        ));
    }
    let tiles = Vec::from_iter(kept.into_iter().flat_map(|layer| {
        let half = (extent / 2.0 / LAYERS[layer].tile_side()).ceil().as_ivec2();
        (-half.y..half.y)
            .flat_map(move |y| (-half.x..half.x).map(move |x| (layer, IVec2::new(x, y))))
    }));
    let placed = tiles.into_par_iter().flat_map_iter(|(layer, at)| placer.place(layer, at));
    let standing = Vec::from_par_iter(placed).into_iter().filter(|placed| {
        let is_dry =
            placed.floods_at.is_none_or(|(body, drowning)| levels[body as usize] < drowning);
        is_dry && placed.item.position.xz().abs().cmple(extent / 2.0).all()
    });
    let plants = standing.map(|placed| Plant {
        kind: format!("{:?}", Shape::ALL[usize::from(placed.item.shape)]).to_lowercase(),
        position: placed.item.position,
        size: placed.item.size,
        turn: f32::from(placed.item.turn) / 255.0 * 360.0,
    });
    plants.collect()
}
