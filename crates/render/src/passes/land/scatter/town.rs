//! Plants in a town: none on its roofs and roads, and its own trees where its map or survey has them.

use glam::{IVec2, Vec2};

use super::layers::{Choice, Kind, LAYERS, Layer};
use super::shapes::Shape;
use super::tiles::{Placed, Placer};
use crate::passes::noise::fields::random;
use crate::world::Tree;

/// Trees taller than each of these belong to a layer that is seen from farther.
const HEIGHT_CLASSES_M: [f32; 3] = [5.0, 9.0, 16.0];
const TALLEST_BUSH_M: f32 = 3.5;

impl Placer {
    /// Whether something `radius` metres wide that the scatter has invented may stand at a place.
    pub(super) fn fits_town(&self, layer: &Layer, place: Vec2, radius: f32) -> bool {
        /// A crown may reach over the kerb and brush the wall.
        const OVERHANG: f32 = 0.7;
        self.cover.town.as_ref().is_none_or(|town| {
            let point = town.streets().at(place);
            point.to_paving > (OVERHANG * radius).min(1.0)
                && point.to_wall > (OVERHANG * radius).clamp(0.5, 9.0)
                && (layer.kind == Kind::Grass || !town.has_every_tree_at(place))
        })
    }

    /// The town's own trees in a tile of a layer.
    pub(super) fn town_trees(&self, number: usize, at: IVec2) -> Vec<Placed> {
        let layer = &LAYERS[number];
        let Some(town) = self.cover.town.as_ref().filter(|_| layer.kind == Kind::Tree) else {
            return Vec::new();
        };
        let class = LAYERS[..number].iter().filter(|it| it.kind == Kind::Tree).count();
        let is_own = |tree: &&Tree| {
            HEIGHT_CLASSES_M.partition_point(|it| *it < tree.height) == class
                && town.streets().at(tree.place).to_asphalt > 0.0
        };
        let square = [at, at + 1].map(|corner| corner.as_vec2() * layer.tile_side());
        let placed = town.trees_within(square).filter(is_own).map(|tree| {
            let roll = random((tree.place * 4.0).as_ivec2().as_uvec2().extend(0));
            let shape = match (tree.height < TALLEST_BUSH_M, tree.is_conifer) {
                (true, _) => Shape::Bush,
                (false, true) => [Shape::Spruce, Shape::Fir][(roll.x * 2.0) as usize],
                (false, false) => [Shape::Oak, Shape::Beech][(roll.x * 2.0) as usize],
            };
            let choice = Choice { shape, scale: Vec2::ONE };
            let mut item = self.item(layer, &self.cover.point_at(tree.place), choice, roll.y);
            item.size = Vec2::new(tree.width, tree.height / self.exaggeration);
            Placed { item, reach: layer.reach * (1.0 - 0.3 * roll.z), floods_at: None }
        });
        placed.collect()
    }
}
