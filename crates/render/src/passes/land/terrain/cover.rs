//! What covers the ground at a place: the CPU twin of `terrain/lib/cover.wgsl`.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Inputs;
use super::biome::Biome;
use super::occlusion::{Occlusion, height_of};
use crate::math::ramp;
use crate::passes::Memo;
use crate::passes::noise::fields;
use crate::world::{Body, Climate, FIRST_RIVER, Ground, Playback, Shared, Shores, Sills, Town};

const FAR_FROM_SHORE: f32 = 5000.0;
const FLATTEST_SLOPE: f32 = 0.01;
/// Broad patches of cover grow with the terrain, so that they do not repeat within it.
const LEAST_BROAD_TILE: f32 = 7300.0;

/// The ground, with all that decides its cover.
#[derive(Clone, PartialEq)]
pub(crate) struct LandCover {
    pub ground: Shared<Ground>,
    shores: Option<Shared<Shores>>,
    sills: Option<Shared<Sills>>,
    /// The lowest and highest level of the ocean and of each lake. Things are placed for the lowest.
    levels: Vec<[f64; 2]>,
    pub(super) occlusion: Shared<Occlusion>,
    pub(super) climate: Climate,
    pub biome: Biome,
    pub drape: Option<Shared<image::RgbaImage>>,
    pub town: Option<Shared<Town>>,
    pub playback: Option<Shared<Playback>>,
    pub(super) forest: f32,
    pub(super) broad_tile: f32,
}

/// A place on the ground.
pub(crate) struct GroundPoint {
    pub position: Vec3,
    pub normal: Vec3,
    pub shore: Shore,
    /// Each share lies over those before it, and meadow under them all.
    pub forest: f32,
    pub sand: f32,
    pub rock: f32,
    pub snow: f32,
    /// From lush to parched.
    pub dryness: f32,
    /// About 0, for breaking up flat colour.
    pub mottle: f32,
    /// 0 at the tree line, and 1 some 200 m above it.
    pub above_trees: f32,
    /// About 0, in patches tens of metres across.
    pub patches: Vec4,
    /// 0 within a town, and otherwise 1.
    pub wild: f32,
}

/// How a place stands to the nearest water.
pub(crate) struct Shore {
    /// Metres; negative under water, and large where that water cannot reach.
    pub above_water: f32,
    /// Positive in the water.
    pub distance: f32,
    pub is_sea: bool,
    /// Water on a track that may come near here.
    pub rising: Option<RisingWater>,
    /// Metres across a texel of the map.
    cell: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct RisingWater {
    /// Its `Body::number`.
    pub body: u32,
    /// The lowest and highest that it stands.
    pub levels: [f32; 2],
    /// Its level as it reaches the place.
    pub arrival: f32,
}

impl LandCover {
    pub(super) fn of(inputs: &Inputs, occlusion: &mut Memo<Shared<Ground>, Occlusion>) -> Self {
        let Inputs { ground, keys, climate, .. } = *inputs;
        let biome = Biome::of(climate.cover);
        Self {
            ground: ground.clone(),
            shores: inputs.shores.clone(),
            sills: inputs.sills.clone(),
            levels: inputs.level_ranges.clone(),
            occlusion: occlusion.get(ground.clone(), |ground| Occlusion::new(ground)),
            climate,
            biome,
            drape: inputs.drape.clone(),
            town: inputs.town.clone(),
            playback: inputs.playback.clone(),
            forest: keys.forest + biome.forest,
            broad_tile: (ground.layout.core_size().max_element() * 1.3).max(LEAST_BROAD_TILE),
        }
    }

    /// With any water on a track at its lowest.
    pub(crate) fn point_at(&self, place: Vec2) -> GroundPoint {
        self.spot_at_level(place, f32::MIN)
    }

    /// With such water as near to `level` as its track goes.
    pub(crate) fn spot_at_level(&self, place: Vec2, level: f32) -> GroundPoint {
        let layout = &self.ground.layout;
        let sample = layout.sample(place);
        let cell = layout.cell_size_at(place);
        let position = Vec3::new(place.x, self.drawn_height(sample), place.y);
        let normal = self.normal(sample, cell);
        let shore = self.shore((sample, cell), (position.y, normal), level);
        let Occlusion { size, stride, texels } = &*self.occlusion;
        let hollow = |at| Vec2::splat(texels[index_of(at, *size)][1].into());
        let hollowness = bilinear(sample / *stride as f32, hollow).x / 127.5 - 1.0;

        let broad = fields::at(Vec2::new(0.8, 0.6).rotate(place), self.broad_tile);
        let close = fields::at(place, 470.0);
        let ragged = broad.z * 0.7 + close.y * 0.45 + close.z * 0.3;
        let steepness = 1.0 - normal.y;
        let above_trees = (position.y - self.climate.tree_line) / 220.0 + ragged + broad.x * 1.5
            - hollowness * 0.6;
        let (top, width) = if shore.is_sea { (2.2, 80.0) } else { (0.25, 4.0) };
        let beach_top = top * (1.0 + close.x * 1.6 + close.z * 0.8).max(0.3);
        let beach_width = width + shore.cell;
        let inland = ramp(-beach_width * 0.6, -beach_width, shore.distance);
        let spray = f32::from(shore.is_sea) * ramp(12.0, 3.0, shore.above_water) * (1.0 - inland);

        let bare = steepness * (1.0 + 2.2 * spray) + ragged * 0.2 - hollowness * 0.06
            + 0.24 * ramp(-0.2, 1.6, above_trees);
        let suits_trees = (broad.w + broad.x) * 0.5
            + broad.z * 0.3
            + close.y * 0.5
            + close.z * 0.12
            + hollowness * 0.2
            + steepness.min(0.04) * 6.0
            - normal.z * 0.25
            + (self.forest - 0.55) * 1.2;
        let clear_of_water = ramp(beach_top * 1.5, beach_top * 3.0, shore.above_water).max(ramp(
            -beach_width,
            -2.0 * beach_width,
            shore.distance,
        ));
        let cold = (position.y - self.climate.snow_line) / 330.0 + ragged + hollowness * 0.55
            - normal.z * 0.6
            - ramp(0.18, 0.5, steepness) * 2.0;
        let parched = 0.35 + broad.x * 0.8 + broad.z * 0.5 + close.w * 0.6 - hollowness * 0.6;
        let street = self.town.as_ref().map(|town| town.streets().at(place));
        let (wild, wood) = street.map_or((1.0, 0.0), |it| (1.0 - it.cleared, it.wood));
        GroundPoint {
            wild,
            position,
            normal,
            forest: ramp(-0.02, 0.12, suits_trees - 0.8 * ramp(-0.8, 0.4, above_trees))
                * clear_of_water
                * wild
                + wood,
            sand: ramp(beach_top * 1.25, beach_top * 0.8, shore.above_water) * (1.0 - inland),
            rock: ramp(0.2, 0.36, bare) * wild,
            snow: ramp(-0.55, 0.05, cold),
            dryness: (parched + 0.5 * ramp(-0.5, 1.0, above_trees)).clamp(0.0, 1.0),
            mottle: close.z + broad.z * 0.5,
            above_trees,
            patches: close,
            shore,
        }
    }

    /// The elevation of the finest triangles.
    fn drawn_height(&self, sample: Vec2) -> f32 {
        let (corner, share) = (sample.as_ivec2(), sample - sample.as_ivec2().as_vec2());
        let side = if share.x > share.y { IVec2::X } else { IVec2::Y };
        let [first, between, last] =
            [IVec2::ZERO, side, IVec2::ONE].map(|step| height_of(&self.ground, corner + step));
        first + (between - first) * share.max_element() + (last - between) * share.min_element()
    }

    fn normal(&self, sample: Vec2, cell: Vec2) -> Vec3 {
        let rise = |at: IVec2, step: IVec2| {
            height_of(&self.ground, at + step) - height_of(&self.ground, at - step)
        };
        let slope = bilinear(sample, |at| Vec2::new(rise(at, IVec2::X), rise(at, IVec2::Y)));
        let slope = slope / (2.0 * cell);
        Vec3::new(-slope.x, 1.0, -slope.y).normalize()
    }

    fn shore(
        &self,
        (sample, cell): (Vec2, Vec2),
        (elevation, normal): (f32, Vec3),
        wanted_level: f32,
    ) -> Shore {
        let Some(shores) = &self.shores else {
            let far = FAR_FROM_SHORE;
            return Shore {
                above_water: far,
                distance: -far,
                is_sea: false,
                rising: None,
                cell: 1.0,
            };
        };
        let stride = shores.stride as f32;
        let texel = |at: IVec2| shores.texels[index_of(at, shores.size)];
        let Vec2 { x: mut level, y: mut distance } = bilinear(sample / stride, |at| {
            let bed = height_of(&self.ground, at * shores.stride as i32);
            Vec2::new(bed + texel(at)[0].to_f32(), texel(at)[1].to_f32())
        });
        let cell = cell.max_element() * stride;
        let body = texel((sample / stride + 0.5).as_ivec2())[2].to_f32();
        let is_lake = (1..FIRST_RIVER).contains(&(body as u32));
        let is_sea = body == Body::Ocean.number() as f32;
        let is_cut_off = |level, distance| {
            elevation < level && distance < -cell * if is_lake { 0.25 } else { 1.5 }
        };
        let levels =
            self.levels.get(body as usize).map_or([0.0; 2], |it| it.map(|level| level as f32));
        let mut rising = None;
        // The map is of the highest level. Near a lower shore, the ground's own slope gives the distance.
        if let Some(sills) =
            self.sills.as_ref().filter(|_| levels[0] < levels[1] && !is_cut_off(level, distance))
        {
            let sill = sills.at(sample.as_ivec2(), is_sea);
            rising = Some(RisingWater { body: body as u32, levels, arrival: elevation.max(sill) });
            if wanted_level < levels[1] {
                level = wanted_level.max(levels[0]);
                let slope = (normal.xz().length() / normal.y).max(FLATTEST_SLOPE);
                distance = if sill > level { -FAR_FROM_SHORE } else { (level - elevation) / slope };
            }
        }
        Shore {
            above_water: if is_cut_off(level, distance) {
                FAR_FROM_SHORE
            } else {
                elevation - level
            },
            distance,
            is_sea,
            rising,
            cell,
        }
    }
}

#[inline]
fn index_of(at: IVec2, size: UVec2) -> usize {
    let at = at.max(IVec2::ZERO).as_uvec2().min(size - 1);
    (at.y * size.x + at.x) as usize
}

#[inline]
fn bilinear(at: Vec2, value: impl Fn(IVec2) -> Vec2) -> Vec2 {
    let (corner, share) = (at.as_ivec2(), at - at.as_ivec2().as_vec2());
    let along = |first: IVec2| value(first).lerp(value(first + IVec2::X), share.x);
    along(corner).lerp(along(corner + IVec2::Y), share.y)
}
