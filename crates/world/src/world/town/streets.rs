//! The map that the ground is painted from within a town. Roads are signed distances (Green 2007),
//! so that a kerb stays sharp from close by; and from afar, roofs are painted in place of buildings.

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{Land, Part, Road, RoadClass, Town, Usage, outline, palette};
use crate::import::rings::bounds;
use crate::math::{mix, ramp};
use crate::world::Polygon;
use crate::world::raster::mask::Window;

const FINEST_TEXEL_M: f64 = 0.8;
const MOST_TEXELS: f64 = 4e6;
const MOST_A_SIDE: f64 = 4000.0;
/// Rows are made in bands of this many, and both sides are a multiple of it for the sake of the mips.
const BAND: i32 = 32;
/// Distances to a kerb are held up to so many texels each way, and those to a wall up to so many metres.
/// As in `town/lib/streets.wgsl`.
const KERB_TEXELS: f32 = 1.5;
const WALL_REACH_M: f32 = 10.0;
/// The cover of open ground: whatever the terrain would have, then lawns and gardens, then woods.
const CLEARED: f32 = 0.5;
/// The share of the ground under roofs from which it is all gardens.
const SETTLED_SHARES: [f32; 2] = [0.012, 0.04];

pub struct StreetMap {
    /// x and z of the first texel's outer corner.
    pub corner: Vec2,
    pub texel_size: f32,
    /// Of each of its two pictures.
    pub size: UVec2,
    /// One picture over the other. The first has nearness to asphalt, to paving and to a wall, and
    /// the cover; the second has the colours of roofs, multiplied by their share of the texel.
    pub texels: Vec<[u8; 4]>,
}

/// What the map has at a place. Distances are metres, and level off beyond their reach.
#[derive(Clone, Copy, Debug)]
pub struct StreetPoint {
    /// Negative within.
    pub to_asphalt: f32,
    pub to_paving: f32,
    /// Also 0 in mapped water, since nothing grows or parks there either.
    pub to_wall: f32,
    /// Shares from 0 to 1. A wood counts as cleared too.
    pub cleared: f32,
    pub wood: f32,
}

enum Shape<'a> {
    Area(Land, &'a Polygon),
    Road(&'a Road, [DVec2; 2]),
    Building(&'a Part),
}

#[derive(Clone, Copy)]
struct Texel {
    to_asphalt: f32,
    to_paving: f32,
    to_wall: f32,
    /// To paving that is only guessed: around a large building.
    to_forecourt: f32,
    to_green: f32,
    cover: f32,
    roof: Vec4,
}

impl Road {
    /// Metres of footway beyond each kerb.
    pub(super) fn sidewalk(&self) -> f32 {
        match self.class {
            RoadClass::Main => 2.8,
            RoadClass::Residential => 1.9,
            _ => 0.0,
        }
    }

    pub(super) fn is_for_cars(&self) -> bool {
        self.class <= RoadClass::Service
    }
}

impl Town {
    /// Made when it is first needed.
    pub fn streets(&self) -> &StreetMap {
        self.streets.get_or_init(|| StreetMap::new(self))
    }

    /// Whether a surface model says where the trees are around a place, so that none need be invented.
    pub fn has_every_tree_at(&self, place: Vec2) -> bool {
        self.surveyed.as_ref().is_some_and(|cover| cover.at(place.as_dvec2()).is_some())
    }

    /// Whether its streets have to be guessed from the gaps between its buildings.
    pub(super) fn lacks_roads(&self) -> bool {
        self.roads.is_empty()
    }

    fn shapes(&self) -> Vec<(Shape<'_>, [DVec2; 2])> {
        let terrain = [-self.half_size, self.half_size];
        let areas = self.areas.iter().map(|(land, it)| (Shape::Area(*land, it), bounds(&it[0])));
        let roads = self.roads.iter().filter(|road| !road.is_bridge).flat_map(|road| {
            let edges =
                road.line.array_windows().filter_map(move |edge| outline::clipped(*edge, terrain));
            edges.map(move |edge| (Shape::Road(road, edge), bounds(&edge)))
        });
        let buildings =
            self.parts.iter().map(|part| (Shape::Building(part), bounds(&part.polygon[0])));
        areas.chain(roads).chain(buildings).collect()
    }
}

impl StreetMap {
    fn new(town: &Town) -> Self {
        const GARDENS_M: f64 = 100.0;
        const WIDEST_ROAD_M: f64 = 26.0;
        let shapes = town.shapes();
        let whole = town.surveyed.as_ref().map(|_| [-town.half_size, town.half_size]);
        let [least, most] = bounds(shapes.iter().map(|it| &it.1).chain(&whole).flatten());
        let [least, most] =
            [least.min(most), most].map(|it| it.clamp(-town.half_size, town.half_size));
        let extent = most - least + 2.0 * GARDENS_M;
        let texel_size = FINEST_TEXEL_M
            .max((extent.element_product() / MOST_TEXELS).sqrt())
            .max(extent.max_element() / MOST_A_SIDE);
        let size = ((extent / texel_size).as_ivec2() / BAND + 1) * BAND;
        let corner = least.midpoint(most) - size.as_dvec2() * texel_size / 2.0;

        let mut bands = vec![Vec::new(); (size.y / BAND) as usize];
        let reach = WIDEST_ROAD_M + 2.0 * texel_size;
        for (shape, [least, most]) in &shapes {
            let [first, last] = [least.y - reach, most.y + reach].map(|z| {
                (((z - corner.y) / texel_size) as i32 / BAND).clamp(0, size.y / BAND - 1) as usize
            });
            bands[first..=last].iter_mut().for_each(|band| band.push(shape));
        }
        let count = size.element_product() as usize;
        let mut texels = vec![[0; 4]; 2 * count];
        let (ground, roofs) = texels.split_at_mut(count);
        let rows = (size.x * BAND) as usize;
        let pieces = ground.par_chunks_mut(rows).zip(roofs.par_chunks_mut(rows)).zip(bands);
        pieces.enumerate().for_each(|(number, ((ground, roofs), shapes))| {
            let min = IVec2::Y * number as i32 * BAND;
            let window = Window { min, max: min + IVec2::new(size.x, BAND) - 1 };
            let mut band =
                Band { town, corner, texel_size, window, texels: vec![Texel::EMPTY; rows] };
            shapes.into_iter().for_each(|shape| band.draw(shape));
            let bytes = |it: Vec4| (it.saturate() * 255.0 + 0.5).to_array().map(|it| it as u8);
            for (index, at) in window.samples().enumerate() {
                ground[index] = bytes(band.finish(at));
                roofs[index] = bytes(band.texels[index].roof);
            }
        });
        Self {
            corner: corner.as_vec2(),
            texel_size: texel_size as f32,
            size: size.as_uvec2(),
            texels,
        }
    }

    pub fn at(&self, place: Vec2) -> StreetPoint {
        let sample = (place - self.corner) / self.texel_size - 0.5;
        let (first, share) = (sample.floor().as_ivec2(), sample - sample.floor());
        let texel = |step: IVec2| {
            let at = first.saturating_add(step).as_uvec2();
            match at.cmplt(self.size).all() {
                true => {
                    Vec4::from(self.texels[(at.y * self.size.x + at.x) as usize].map(f32::from))
                }
                false => Vec4::ZERO,
            }
        };
        let along = |row: IVec2| texel(row).lerp(texel(row + IVec2::X), share.x);
        let stored = along(IVec2::ZERO).lerp(along(IVec2::Y), share.y) / 255.0;
        let to_kerb = |stored: f32| (1.0 - 2.0 * stored) * KERB_TEXELS * self.texel_size;
        StreetPoint {
            to_asphalt: to_kerb(stored.x),
            to_paving: to_kerb(stored.y),
            to_wall: (1.0 - stored.z) * WALL_REACH_M,
            cleared: (stored.w / CLEARED).min(1.0),
            wood: ((stored.w - CLEARED) / (1.0 - CLEARED)).max(0.0),
        }
    }
}

impl Texel {
    const FAR: f32 = 1e4;
    const EMPTY: Self = Self {
        to_asphalt: Self::FAR,
        to_paving: Self::FAR,
        to_wall: WALL_REACH_M,
        to_forecourt: Self::FAR,
        to_green: Self::FAR,
        cover: 0.0,
        roof: Vec4::ZERO,
    };
}

/// Some rows of the map, as they are being drawn.
struct Band<'a> {
    town: &'a Town,
    corner: DVec2,
    texel_size: f64,
    window: Window,
    texels: Vec<Texel>,
}

impl Band<'_> {
    fn place(&self, at: IVec2) -> DVec2 {
        self.corner + (at.as_dvec2() + 0.5) * self.texel_size
    }

    fn index(&self, at: IVec2) -> usize {
        ((at.y - self.window.min.y) * self.window.size().x + at.x) as usize
    }

    /// The band's texels within `reach` of a box.
    fn near(&self, [least, most]: [DVec2; 2], reach: f64) -> Window {
        let at = |place: DVec2| (place - self.corner) / self.texel_size - 0.5;
        Window {
            min: at(least - reach).ceil().as_ivec2(),
            max: at(most + reach).floor().as_ivec2(),
        }
        .within(self.window)
    }

    /// Visits each texel within `reach` of an edge, and a few more.
    fn along(&self, edge: [DVec2; 2], reach: f64, mut visit: impl FnMut(IVec2, f32)) {
        let band = [self.place(self.window.min) - reach, self.place(self.window.max) + reach];
        let Some(within) = outline::clipped(edge, band) else { return };
        for at in self.near(bounds(&within), reach).samples() {
            visit(at, outline::distance_to_edge(edge, self.place(at)) as f32);
        }
    }

    /// Gives `paint` each texel in or near a polygon, and its signed distance as far as `reach`.
    fn fill(&mut self, polygon: &Polygon, reach: f64, paint: impl Fn(&mut Texel, f32)) {
        let window = self.near(bounds(&polygon[0]), reach);
        let mut distances = vec![reach as f32; window.size().element_product() as usize];
        let mut crossings = vec![false; distances.len()];
        let index =
            |at: IVec2| ((at.y - window.min.y) * window.size().x + at.x - window.min.x) as usize;
        for edge @ [a, b] in
            outline::edges(polygon).filter(|_| !crossings.is_empty()).collect::<Vec<_>>()
        {
            self.along(edge, reach, |at, distance| {
                if window.contains(at) {
                    distances[index(at)] = distances[index(at)].min(distance);
                }
            });
            let rows = self.near(bounds(&edge), self.texel_size).within(window);
            for row in rows.min.y..=rows.max.y {
                let z = self.place(IVec2::new(0, row)).y;
                if (a.y <= z) != (b.y <= z) {
                    let x = a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y);
                    let column = ((x - self.corner.x) / self.texel_size - 0.5).ceil() as i32;
                    if column <= window.max.x {
                        crossings[index(IVec2::new(column.max(window.min.x), row))] ^= true;
                    }
                }
            }
        }
        let mut is_inside = false;
        for ((at, distance), crosses) in window.samples().zip(distances).zip(crossings) {
            is_inside = (is_inside && at.x > window.min.x) ^ crosses;
            if is_inside || distance < reach as f32 {
                let index = self.index(at);
                paint(&mut self.texels[index], if is_inside { -distance } else { distance });
            }
        }
    }

    fn draw(&mut self, shape: &Shape) {
        const VERGE_M: f32 = 3.0;
        let texel_size = self.texel_size as f32;
        let kerb_reach = KERB_TEXELS * texel_size;
        match *shape {
            Shape::Area(land, polygon) => {
                self.fill(polygon, f64::from(kerb_reach), |texel, distance| {
                    let cover = if land == Land::Wood { 1.0 } else { CLEARED };
                    texel.cover =
                        mix(texel.cover, cover, (0.5 - distance / kerb_reach).clamp(0.0, 1.0));
                    match land {
                        Land::Settled => {}
                        Land::Paved => texel.to_paving = texel.to_paving.min(distance),
                        Land::CarPark => texel.to_asphalt = texel.to_asphalt.min(distance),
                        Land::Green | Land::Wood | Land::Water => {
                            if land == Land::Water && distance < 0.0 {
                                texel.to_wall = 0.0;
                            }
                            texel.to_green = texel.to_green.min(distance);
                            texel.to_paving = texel.to_paving.max(-distance);
                        }
                    }
                })
            }
            Shape::Road(road, edge) => {
                // A road that is narrower than a texel would break up.
                let half = (road.width / 2.0).max(0.6 * texel_size);
                let (outer, mut texels) =
                    (half + road.sidewalk(), std::mem::take(&mut self.texels));
                self.along(edge, f64::from(outer + kerb_reach.max(VERGE_M)), |at, distance| {
                    let texel = &mut texels[self.index(at)];
                    if road.is_for_cars() {
                        texel.to_asphalt = texel.to_asphalt.min(distance - half);
                        texel.cover =
                            mix(texel.cover, CLEARED, ramp(VERGE_M, 0.0, distance - outer));
                    }
                    texel.to_paving = texel.to_paving.min(distance - outer);
                });
                self.texels = texels;
            }
            Shape::Building(part) => {
                let color = Vec3::from(palette::roof(part, self.town).color.map(f32::from)) / 255.0;
                let forecourt =
                    if matches!(part.usage, Usage::House | Usage::Garage) { 0.9 } else { 3.5 };
                self.fill(&part.polygon, WALL_REACH_M.max(texel_size).into(), |texel, distance| {
                    texel.to_wall = texel.to_wall.min(distance.max(0.0));
                    texel.to_forecourt = texel.to_forecourt.min(distance - forecourt);
                    let share =
                        (0.5 - distance / texel_size).clamp(0.0, 1.0 - texel.roof.w.min(1.0));
                    texel.roof += color.extend(1.0) * share;
                });
            }
        }
    }

    /// A texel of the first picture, with all that is guessed from how the buildings stand.
    fn finish(&self, at: IVec2) -> Vec4 {
        const SIDEWALK_M: f32 = 1.9;
        let (town, place, mut texel) = (self.town, self.place(at), self.texels[self.index(at)]);
        let kerb_reach = KERB_TEXELS * self.texel_size as f32;
        let beyond = (place.abs() - town.half_size).max_element() as f32;
        let density = town.density.at(place);
        let urban = town.density.urban(place);
        // In a town's centre all is paved, ever farther from the walls.
        let mut guessed = texel
            .to_forecourt
            .min(texel.to_wall + kerb_reach - urban * (WALL_REACH_M + 2.0 * kerb_reach));
        let settled = ramp(SETTLED_SHARES[0], SETTLED_SHARES[1], density).max(ramp(
            WALL_REACH_M,
            5.0,
            texel.to_wall,
        ));
        texel.cover = texel.cover.max(CLEARED * settled);
        if let Some([canopy, smoothness]) = town.surveyed.as_ref().and_then(|it| it.at(place)) {
            texel.cover = mix(CLEARED, 1.0, canopy);
            if town.lacks_roads() {
                let to_smooth = (0.5 - smoothness * ramp(0.02, 0.08, density)) * 8.0;
                guessed = texel.to_forecourt;
                texel.to_asphalt = texel.to_asphalt.min(to_smooth.max(SIDEWALK_M - texel.to_wall));
            }
        } else if town.lacks_roads() {
            let street = (SIDEWALK_M - texel.to_wall)
                .max(texel.to_wall - WALL_REACH_M + kerb_reach.min(1.5));
            texel.to_asphalt = texel.to_asphalt.min(
                street.max(guessed + SIDEWALK_M.min(0.9 * kerb_reach)).max((0.5 - urban) * 12.0),
            );
        }
        let to_paving = texel.to_paving.min(texel.to_asphalt).min(guessed.max(-texel.to_green));
        let stored = |distance: f32| 0.5 - 0.5 * distance.max(beyond) / kerb_reach;
        let fading = ramp(15.0, 0.0, beyond);
        Vec4::new(
            stored(texel.to_asphalt),
            stored(to_paving),
            1.0 - texel.to_wall / WALL_REACH_M,
            texel.cover * fading,
        )
    }
}
