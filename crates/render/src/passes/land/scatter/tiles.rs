//! The things of each layer, placed a tile at a time when first seen and kept while they are near.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::layers::{Choice, Kind, LARGEST, LAYERS, Layer};
use super::shapes::Shapes;

use crate::passes::land::terrain::{GroundPoint, LandCover, RisingWater};
use crate::passes::noise::fields::random;
use crate::world::Shared;
use foldhash::HashMap;

/// A layer's points along the side of a tile.
const POINTS: i32 = 16;
/// When more tiles than this are held, those that no recent frame has used are dropped.
const MOST_TILES: usize = 8000;

/// One plant or stone, as `scatter/lib/item.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Item {
    pub position: Vec3,
    /// Width and height.
    pub size: Vec2,
    pub shape: u8,
    pub turn: u8,
    pub variety: u8,
    /// The share of it that is drawn as a model; the rest is a billboard.
    pub modelled: u8,
    /// The x and z of the ground's normal about 128, its dryness, and its mottle about 128.
    pub ground: [u8; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub item: Item,
    /// The distance from which it is seen.
    pub reach: f32,
    /// For a plant: water on a track, and the level from which a still picture would not have it.
    pub floods_at: Option<(u32, f32)>,
}

struct Tile {
    bounds: [Vec3; 2],
    /// Those seen from farthest first.
    items: Option<Box<[Placed]>>,
    last_frame: u64,
}

#[derive(Default)]
pub(super) struct Tiles {
    tiles: HashMap<(u8, IVec2), Tile>,
    frame: u64,
}

/// All that placement depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Placer {
    pub cover: LandCover,
    pub shapes: Shared<Shapes>,
    /// Things are squashed by it, so that the picture shows them in their own shapes.
    pub exaggeration: f32,
    /// The least and greatest x and z of each prop that stays put, and each part of a dam.
    pub footprints: Vec<[Vec2; 2]>,
}

impl Layer {
    pub(super) fn tile_side(&self) -> f32 {
        self.spacing * POINTS as f32
    }
}

impl Tiles {
    pub(super) fn begin_frame(&mut self) {
        if self.tiles.len() > MOST_TILES {
            self.tiles.retain(|_, tile| tile.last_frame + 2 >= self.frame);
        }
        self.frame += 1;
    }

    /// A tile's items, if its bounds are `wanted`.
    pub(super) fn items(
        &mut self,
        placer: &Placer,
        layer: usize,
        at: IVec2,
        wanted: impl Fn([Vec3; 2]) -> bool,
    ) -> &[Placed] {
        let tile = self.tiles.entry((layer as u8, at)).or_insert_with(|| Tile {
            bounds: placer.bounds(&LAYERS[layer], at),
            items: None,
            last_frame: 0,
        });
        tile.last_frame = self.frame;
        if !wanted(tile.bounds) {
            return &[];
        }
        tile.items.get_or_insert_with(|| placer.place(layer, at))
    }
}

impl Placer {
    /// A box around all that a tile may hold, from a few heights and their spread.
    fn bounds(&self, layer: &Layer, at: IVec2) -> [Vec3; 2] {
        let (side, largest) = (layer.tile_side(), layer.height * LARGEST);
        let corner = at.as_vec2() * side;
        let probes =
            (0..25).map(|index| corner + IVec2::new(index % 5, index / 5).as_vec2() * side / 4.0);
        let (low, high) = probes
            .map(|place| self.cover.ground.height_at(place))
            .fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)));
        let slack = 0.25 * (high - low) + 0.05 * side;
        let (least, greatest) = (corner - largest / 2.0, corner + side + largest / 2.0);
        [
            Vec3::new(least.x, low - slack, least.y),
            Vec3::new(greatest.x, high + slack + largest, greatest.y),
        ]
    }

    pub(super) fn place(&self, number: usize, at: IVec2) -> Box<[Placed]> {
        let layer = &LAYERS[number];
        let [least, greatest] = self.bounds(layer, at).map(|corner| corner.xz());
        let props = self.footprints.iter().filter(|prop| overlap(**prop, [least, greatest]));
        let props = Vec::from_iter(props.copied());
        let edge = -self.cover.ground.layout.place(Vec2::ZERO);

        let placed = (0..POINTS * POINTS).filter_map(|index| {
            let point = at * POINTS + IVec2::new(index % POINTS, index / POINTS);
            let roll = |which: u32| random(point.as_uvec2().extend(number as u32 * 2 + which));
            let jitter = roll(0);
            let place = (point.as_vec2() + Vec2::new(jitter.x, jitter.y)) * layer.spacing;
            let is_drowned = layer.kind != Kind::Stone
                && self.cover.playback.as_ref().is_some_and(|it| it.is_open_water(place));
            if place.abs().cmpgt(edge).any() || self.is_draped(place) || is_drowned {
                return None;
            }
            let point = self.cover.point_at(place);
            let choose =
                |point: &GroundPoint| layer.choose(point, self.cover.biome.plants, roll(1));
            let item = self.item(layer, &point, choose(&point)?, jitter.z);
            let room = item.size.x * if layer.kind == Kind::Grass { 0.3 } else { 0.5 };
            let is_clear = !props.iter().any(|prop| overlap(*prop, [place - room, place + room]))
                && self.fits_town(layer, place, room);
            let floods_at =
                point.shore.rising.filter(|_| layer.kind != Kind::Stone).and_then(|water| {
                    let stands = |level| choose(&self.cover.spot_at_level(place, level)).is_some();
                    Some((water.body, last_level(water, stands)?))
                });
            is_clear.then_some(Placed {
                item,
                reach: layer.reach * (1.0 - 0.45 * jitter.w),
                floods_at,
            })
        });
        let mut placed: Box<[Placed]> = placed.chain(self.town_trees(number, at)).collect();
        placed.sort_by(|a, b| b.reach.total_cmp(&a.reach));
        placed
    }

    pub(super) fn item(
        &self,
        layer: &Layer,
        point: &GroundPoint,
        choice: Choice,
        roll: f32,
    ) -> Item {
        let height = layer.height * choice.scale.y * self.shapes.statures[choice.shape as usize];
        let width = height * choice.scale.x * self.shapes.widths[choice.shape as usize];
        let [turn, variety] = ((roll * 65536.0) as u16).to_le_bytes();
        // Grass stays lush in the shade of trees.
        let shaded = if layer.kind == Kind::Grass { point.forest } else { 0.0 };
        let dryness = point.dryness * (1.0 - shaded);
        let ground = [point.normal.x, point.normal.z, dryness * 2.0 - 1.0, point.mottle];
        Item {
            position: point.position,
            size: Vec2::new(width, height / self.exaggeration),
            shape: choice.shape as u8,
            turn,
            variety,
            modelled: 0,
            ground: ground.map(|value| (value * 127.0 + 128.0) as u8),
        }
    }

    /// A drape shows its own plants, and a photo's colours carry on past the data's edge.
    fn is_draped(&self, place: Vec2) -> bool {
        self.cover.drape.as_ref().is_some_and(|drape| {
            let uv = place / self.cover.ground.layout.core_size() + 0.5;
            let size = UVec2::from(drape.dimensions());
            let pixel = (uv * size.as_vec2()).as_uvec2().min(size - 1);
            drape.get_pixel(pixel.x, pixel.y)[3] > 127
        })
    }
}

/// The highest level at which a plant `stands`, unless it does so at every one. Plants keep clear
/// of a shore, so that is somewhat below their feet.
fn last_level(water: RisingWater, stands: impl Fn(f32) -> bool) -> Option<f32> {
    /// No plant keeps more metres above water than this.
    const CLEARANCE_M: f32 = 12.0;
    const HALVINGS: u32 = 6;
    let [lowest, highest] = water.levels;
    let [mut low, mut high] = [lowest.max(water.arrival - CLEARANCE_M), highest.min(water.arrival)];
    if low > highest || (water.arrival > highest && stands(highest)) {
        return None;
    }
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        *if stands(middle) { &mut low } else { &mut high } = middle;
    }
    Some(high)
}

fn overlap(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}
