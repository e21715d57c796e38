//! A town's triangles, merged by square tiles at four levels of detail. Within a tile they run from
//! the largest thing to the smallest, so that a view draws only as many as it can make out.

mod bridges;
mod builder;
mod buildings;
mod cars;
mod markings;
mod roofs;
mod skeleton;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};
use image::RgbaImage;
use rayon::prelude::*;

use builder::Builder;
pub use builder::TownVertex;

use super::palette::Material;
use super::{Land, Road, Town, outline};
use crate::import::rings::bounds;
use crate::math::linear_from_srgb;
use crate::world::raster::mask::Window;
use crate::world::terrain::surround::Surround;
use crate::world::{Ground, GroundLayout, Polygon, Shared, World};

const TILE_M: f64 = 96.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// With eaves, parapets, lamps and road markings.
    Fine,
    /// True outlines and roofs, with chimneys and plain cars.
    Medium,
    /// Simplified outlines and roofs.
    Coarse,
    /// All but the largest buildings are boxes.
    Boxes,
}

/// All that a town's triangles are made from.
#[derive(Clone, PartialEq)]
pub struct TownSite {
    pub town: Shared<Town>,
    pub ground: Shared<Ground>,
    /// For the colours of roofs.
    pub photo: Option<Shared<RgbaImage>>,
}

/// The things whose middles lie in one square.
pub struct TownTile {
    pub at: IVec2,
    pub bounds: [Vec3; 2],
    /// Metres, of the largest thing in it.
    pub largest: f32,
    parts: Vec<u32>,
    /// Each road's index, and that of an edge of it.
    edges: Vec<(u32, u32)>,
    car_parks: Vec<u32>,
}

/// Of some tiles.
#[derive(Default)]
pub struct TownMesh {
    pub vertices: Vec<TownVertex>,
    pub indices: Vec<u32>,
    /// For each tile: its first index, and each thing's size with the end of its indices.
    tiles: Vec<(u32, Vec<(f32, u32)>)>,
}

impl TownMesh {
    /// The indices of the things in one of its tiles that are larger than `least` metres.
    pub fn larger_than(&self, tile: usize, least: f32) -> Range<u32> {
        let (first, things) = &self.tiles[tile];
        let count = things.partition_point(|(size, _)| *size > least);
        *first..things[..count].last().map_or(*first, |(_, end)| *end)
    }
}

fn tile_at(place: DVec2) -> IVec2 {
    (place / TILE_M).floor().as_ivec2()
}

impl TownSite {
    /// None unless the world has a town, and ground to draw.
    pub fn of(world: &World) -> Option<Self> {
        Some(Self {
            town: world.town.clone()?,
            ground: world.ground.clone()?,
            photo: world.drape.clone(),
        })
    }

    /// The same, though the world was loaded with no ground to draw.
    pub fn for_export(world: &World) -> Option<Self> {
        Self::of(world).or_else(|| {
            let (town, survey) = (world.town.clone()?, world.survey.as_deref()?);
            let surround = Surround { sea_level: None, is_surveyed: true };
            let ground = Ground::new(survey, GroundLayout::new(survey, false), |_| (), surround);
            Some(Self { town, ground: Shared::new(ground), photo: world.drape.clone() })
        })
    }

    fn height_at(&self, place: DVec2) -> f32 {
        self.ground.height_at(place.as_vec2())
    }

    /// Those that hold anything, row by row.
    pub fn tiles(&self) -> Vec<TownTile> {
        /// A car, a lamp or a bridge reaches no farther from the tile that it belongs to.
        const MARGIN_M: f32 = 24.0;
        let town = &*self.town;
        let mut tiles = BTreeMap::new();
        let mut add = |at: IVec2, size: f32, change: &dyn Fn(&mut TownTile)| {
            let tile = tiles.entry((at.y, at.x)).or_insert_with(|| {
                let (parts, edges, car_parks) = Default::default();
                let square = Window { min: 4 * at, max: 4 * at + 4 }
                    .samples()
                    .map(|it| it.as_dvec2() * TILE_M / 4.0);
                let points =
                    square.map(|it| Vec3::new(it.x as f32, self.height_at(it), it.y as f32));
                let bounds = points.fold([Vec3::MAX, Vec3::MIN], |[a, b], it| {
                    [a.min(it - MARGIN_M / 3.0), b.max(it + MARGIN_M / 3.0)]
                });
                TownTile { at, bounds, largest: 0.0, parts, edges, car_parks }
            });
            tile.largest = tile.largest.max(size);
            change(tile);
        };
        for (index, part) in (0..).zip(&town.parts) {
            let [least, most] = bounds(&part.polygon[0]).map(|it| it.as_vec2());
            let heights = part.polygon[0].iter().map(|it| self.height_at(*it));
            let [low, high] =
                heights.fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)]);
            add(tile_at(outline::middle(&part.polygon)), buildings::size(part), &|tile| {
                tile.parts.push(index);
                tile.bounds[0] = tile.bounds[0].min(least.extend(low).xzy() - 3.0);
                tile.bounds[1] = tile.bounds[1].max(most.extend(high + part.top).xzy() + 3.0);
            });
        }
        let terrain = [-town.half_size, town.half_size];
        for (index, road) in (0..).zip(&town.roads) {
            for (number, edge) in (0..).zip(road.line.array_windows()) {
                let Some([a, b]) = outline::clipped(*edge, terrain) else { continue };
                let steps = (a.distance(b) / 8.0).ceil().max(1.0);
                let mut crossed = Vec::from_iter(
                    (0..=steps as u32).map(|it| tile_at(a.lerp(b, f64::from(it) / steps))),
                );
                crossed.dedup();
                let deck = road.is_bridge.then(|| bridges::highest(self, road));
                for at in crossed {
                    add(at, if road.is_bridge { bridges::SIZE_M } else { cars::SIZE_M }, &|tile| {
                        tile.edges.push((index, number));
                        if let Some(deck) = deck {
                            let [least, most] =
                                tile.square().map(|it| it.as_vec2().extend(deck).xzy());
                            tile.bounds = [
                                tile.bounds[0].min(least - MARGIN_M),
                                tile.bounds[1].max(most + MARGIN_M),
                            ];
                        }
                    });
                }
            }
        }
        for (index, (_, polygon)) in (0..).zip(&town.areas).filter(|(_, it)| it.0 == Land::CarPark)
        {
            let [min, max] =
                bounds(&polygon[0]).map(|it| tile_at(it.clamp(terrain[0], terrain[1])));
            for at in (Window { min, max }).samples() {
                add(at, cars::SIZE_M, &|tile| tile.car_parks.push(index));
            }
        }
        tiles.into_values().collect()
    }

    pub fn mesh(&self, tiles: &[&TownTile], detail: Detail) -> TownMesh {
        // Made here, since the threads below would otherwise wait on one that waits for them.
        self.town.streets();
        let built = Vec::from_par_iter(tiles.par_iter().map(|tile| self.build(tile, detail, true)));
        let mut mesh = TownMesh::default();
        for Builder { vertices, indices, mut things, .. } in built {
            things.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (first_vertex, first) = (mesh.vertices.len() as u32, mesh.indices.len() as u32);
            let ends = things.into_iter().map(|(size, range)| {
                mesh.indices.extend(indices[range].iter().map(|index| index + first_vertex));
                (size, mesh.indices.len() as u32)
            });
            let ends = ends.collect();
            mesh.tiles.push((first, ends));
            mesh.vertices.extend(vertices);
        }
        mesh
    }

    fn build(&self, tile: &TownTile, detail: Detail, with_traffic: bool) -> Builder {
        let (town, mut mesh) = (&*self.town, Builder::default());
        let has_traffic = with_traffic && detail < Detail::Coarse;
        for &index in &tile.parts {
            buildings::add(&mut mesh, self, index as usize, detail);
            if has_traffic && town.lacks_roads() {
                cars::before_building(&mut mesh, self, &town.parts[index as usize].polygon, detail);
            }
        }
        for &(index, number) in &tile.edges {
            let road = &town.roads[index as usize];
            let stretch = Stretch { site: self, road, edge: number as usize, tile };
            if road.is_bridge {
                bridges::add(&mut mesh, &stretch);
            } else if has_traffic {
                cars::along_road(&mut mesh, &stretch, detail);
                if detail == Detail::Fine {
                    markings::add(&mut mesh, &stretch);
                }
            }
        }
        for &index in tile.car_parks.iter().filter(|_| has_traffic) {
            let polygon: &Polygon = &town.areas[index as usize].1;
            cars::in_car_park(&mut mesh, self, polygon, tile, detail);
        }
        mesh
    }

    /// For other programs: the buildings and bridges by material. Each has a name, a linear colour,
    /// and the position and normal of its triangles' corners.
    pub fn by_material(&self) -> Vec<(String, Vec3, Vec<[Vec3; 2]>)> {
        /// Colours that agree in the bits above these share a material.
        const MERGED_BITS: u8 = 5;
        let built = Vec::from_par_iter(
            self.tiles().par_iter().map(|tile| self.build(tile, Detail::Medium, false)),
        );
        let mut groups = BTreeMap::<(Material, [u8; 3]), (Vec3, Vec<[Vec3; 2]>)>::new();
        for mesh in &built {
            for (&index, paint) in mesh.indices.iter().map(|it| (it, mesh.paints[*it as usize])) {
                let vertex = &mesh.vertices[index as usize];
                let (mean, corners) = groups
                    .entry((paint.material, paint.color.map(|it| it >> MERGED_BITS)))
                    .or_default();
                corners.push([vertex.position, vertex.normal()]);
                let color =
                    Vec3::from(paint.color.map(|it| linear_from_srgb(f32::from(it) / 255.0)));
                *mean = mean.lerp(color, 1.0 / corners.len() as f32);
            }
        }
        let named =
            groups.into_iter().enumerate().map(|(number, ((material, _), (color, corners)))| {
                (format!("town {material:?} {number}").to_lowercase(), color, corners)
            });
        named.collect()
    }
}

impl TownTile {
    fn square(&self) -> [DVec2; 2] {
        [self.at, self.at + 1].map(|it| it.as_dvec2() * TILE_M)
    }
}

/// An edge of a road, as far as it lies in a tile.
struct Stretch<'a> {
    site: &'a TownSite,
    road: &'a Road,
    edge: usize,
    tile: &'a TownTile,
}

impl Stretch<'_> {
    fn ends(&self) -> [DVec2; 2] {
        [self.road.line[self.edge], self.road.line[self.edge + 1]]
    }

    fn direction(&self) -> DVec2 {
        (self.ends()[1] - self.ends()[0]).normalize_or(DVec2::X)
    }

    /// Cuts the whole edge into equal pieces of about `spacing` metres, and gives the middle and the
    /// length of those that belong to the tile.
    fn pieces(&self, spacing: f64) -> impl Iterator<Item = (DVec2, f64)> {
        let ([a, b], at, half_size) = (self.ends(), self.tile.at, self.site.town.half_size);
        let count = (a.distance(b) / spacing).round().max(1.0);
        let length = a.distance(b) / count;
        let [first, last] = outline::clipped([a, b], self.tile.square())
            .map_or([1, 0], |ends| ends.map(|end| (a.distance(end) / length) as u32));
        let middles = (first..=last.min(count as u32 - 1))
            .map(move |it| a.lerp(b, (f64::from(it) + 0.5) / count));
        middles
            .filter(move |it| tile_at(*it) == at && it.abs().cmple(half_size).all())
            .map(move |it| (it, length))
    }
}
