//! What a dam is made of, whole or breached: its body, what stands on it, and what falls from it.

use std::f32::consts::TAU;

use glam::{Quat, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::mesh::{Builder, Corner, Material, Vertex};
use crate::math::{mix, ramp};
use crate::passes::noise::fields::random;
use crate::world::{DamGap, DamWall, Ground};

const BLOCK: usize = DamWall::STATIONS_A_BLOCK;
/// Faces across the top, and down the downstream side.
const TOP_FACES: u8 = 4;
const SLOPE_FACES: u8 = 12;
/// The share of a gap's half width over which its sides step down.
const SHOULDER: f32 = 0.35;
/// A dam lower than these metres is a plain wall or bank, with no road.
const LEAST_ROAD_HEIGHT_M: f32 = 7.0;
const PARAPET_M: Vec2 = Vec2::new(0.35, 1.1);
const LAMP_POST_M: Vec2 = Vec2::new(0.22, 6.0);
/// The share of a breach's time for which a piece is falling.
const FALL: f32 = 0.3;

struct Shape<'a> {
    mesh: Builder<'a>,
    wall: &'a DamWall,
    ground: &'a Ground,
    gaps: Vec<DamGap>,
    /// The blocks that water would spill over.
    spillway: std::ops::Range<usize>,
}

pub(super) fn add(vertices: &mut Vec<Vertex>, wall: &DamWall, ground: &Ground, gaps: &[DamGap]) {
    let blocks = wall.stations.len() / BLOCK;
    let deepest = wall.stations.iter().map(|it| (wall.crest - it.foot).max(0.0).powi(4));
    let moment = deepest.clone().zip(0_u16..).map(|(it, at)| it * f32::from(at)).sum::<f32>();
    let middle = (moment / deepest.sum::<f32>()) as usize / BLOCK;
    let bays =
        if wall.is_earth || wall.height() < LEAST_ROAD_HEIGHT_M { 0 } else { (blocks / 4).min(3) };
    let first = middle.saturating_sub(bays / 2).min(blocks - bays);
    let gaps = gaps.iter().filter(|gap| gap.lake == wall.lake).copied().collect();
    let mesh = Builder { wall, vertices };
    let mut shape = Shape { mesh, wall, ground, gaps, spillway: first..first + bays };
    for slice in 0..blocks * BLOCK {
        shape.body(slice);
        if wall.height() >= LEAST_ROAD_HEIGHT_M && shape.is_whole(slice) {
            shape.furniture(slice);
        }
        if !wall.is_earth {
            shape.rubble(slice);
        }
    }
}

fn dice(slice: usize, which: u32) -> Vec4 {
    random(UVec3::new(slice as u32, which, 77))
}

impl Shape<'_> {
    /// The elevation that is left at a station, and how far the gap that took the rest has gone.
    fn top(&self, station: f32) -> (f32, f32) {
        let place = self.mesh.point(station, 0.0, 0.0).xz();
        let worn = self.gaps.iter().map(|gap| {
            // The shoulders lie within the gap, since the dam beyond it still holds water.
            let share = gap.stretch.map_or(1.0, |(middle, width)| {
                let reach = (width as f32 / 2.0).max(self.wall.spacing);
                ramp(1.0, 1.0 - SHOULDER, place.distance(middle.as_vec2()) / reach)
            });
            (mix(self.wall.crest, gap.sill as f32, share), gap.progress)
        });
        worn.fold((self.wall.crest, 0.0), |lowest, it| if it.0 < lowest.0 { it } else { lowest })
    }

    fn is_whole(&self, slice: usize) -> bool {
        self.top(slice as f32 + 0.5).0 >= self.wall.crest
    }

    /// An elevation under all the ground that a station's section stands on.
    fn base(&self, station: usize) -> f32 {
        let (it, height) = (self.wall.stations[station], self.wall.height());
        let lower = |base: f32, _| {
            let under = self
                .wall
                .faces_at(base)
                .map(|by| self.ground.height_at(it.place + it.downstream * by));
            base.min(under[0]).min(under[1]).max(self.wall.floor - height)
        };
        (0..4).fold(it.foot.min(self.wall.crest), lower) - 0.15 * height
    }

    /// The body up to `top`, which is jagged by `roughness` metres if it is broken.
    fn section(
        &self,
        station: usize,
        top: f32,
        roughness: impl Fn(u8) -> f32,
        slope: Material,
    ) -> Vec<Corner> {
        let wall = self.wall;
        let (base, is_whole) = (self.base(station), top >= wall.crest);
        let (upstream, broken) = if wall.is_earth {
            (Material::Riprap, Material::Soil)
        } else {
            (Material::Concrete, Material::Broken)
        };
        let paving = if wall.height() < LEAST_ROAD_HEIGHT_M { slope } else { Material::Road };
        let tops = Vec::from_iter((0..=TOP_FACES).map(|at| (top - roughness(at)).max(base)));
        let last = tops[usize::from(TOP_FACES)];
        let [heel, toe] = [wall.faces_at(tops[0])[0], wall.faces_at(last)[1]];
        let across = (0..TOP_FACES).map(|at| {
            let offset = mix(heel, toe, f32::from(at) / f32::from(TOP_FACES));
            (offset, tops[usize::from(at)], if is_whole { paving } else { broken })
        });
        // Every section bends at the same elevations, so that neighbours' faces line up.
        let down = (0..=SLOPE_FACES).map(|at| {
            let depth = 2.2 * wall.height() * (f32::from(at) / f32::from(SLOPE_FACES)).powi(2);
            let elevation = (wall.crest - depth).min(last).max(base);
            (wall.faces_at(elevation)[1], elevation, slope)
        });
        [(wall.faces_at(base)[0], base, upstream)].into_iter().chain(across).chain(down).collect()
    }

    /// Concrete breaks off in steps, and earth washes out smoothly.
    fn body(&mut self, slice: usize) {
        let wall = self.wall;
        let (slope, broken) = match (wall.is_earth, self.spillway.contains(&(slice / BLOCK))) {
            (true, _) => (Material::Turf, Material::Soil),
            (_, true) => (Material::Chute, Material::Broken),
            _ => (Material::Concrete, Material::Broken),
        };
        let [first, second] = [slice, slice + 1].map(|station| {
            let (top, _) =
                self.top(if wall.is_earth { station as f32 } else { slice as f32 + 0.5 });
            let ragged = (0.5 * (wall.crest - top)).min(0.3 * wall.width);
            let step = if wall.is_earth { 0.0 } else { dice(slice, 0).x };
            let roughness = |at: u8| ragged * (step + dice(station, 1 + u32::from(at)).x);
            self.section(station, top, roughness, slope)
        });
        let last = wall.stations.len() - 2;
        let ends =
            [slice.checked_sub(1), (slice < last).then_some(slice + 1)].map(
                |beside| match beside {
                    None => Some(slope),
                    Some(beside) if wall.is_earth || self.is_whole(beside) => None,
                    Some(_) => Some(broken),
                },
            );
        self.mesh.sweep([slice as f32, slice as f32 + 1.0], [&first, &second], ends);
    }

    /// Parapets, lamp posts, ribs and the spillway's gates, which give the eye its size.
    fn furniture(&mut self, slice: usize) {
        let DamWall { crest, width, spacing, is_earth, .. } = *self.wall;
        let (from, half) = (slice as f32, width / 2.0);
        let (whole, metre) = ([from, from + 1.0], 1.0 / spacing);
        let overhang = if is_earth { 0.0 } else { 0.1 * width };
        let parapet = [crest - overhang.max(0.3), crest + PARAPET_M.y];
        self.mesh.cuboid(
            whole,
            [-half - 0.4 * overhang, PARAPET_M.x - half],
            parapet,
            Material::Concrete,
        );
        if slice % (2 * BLOCK) == BLOCK {
            let (post, inside) = ([from, from + LAMP_POST_M.x * metre], PARAPET_M.x - half);
            let top = crest + LAMP_POST_M.y;
            self.mesh.cuboid(post, [inside - LAMP_POST_M.x, inside], [crest, top], Material::Metal);
            self.mesh.cuboid(
                post,
                [inside, inside + 1.4],
                [top - LAMP_POST_M.x, top],
                Material::Metal,
            );
        }
        if is_earth {
            return;
        }
        self.mesh.cuboid(
            whole,
            [half + overhang - PARAPET_M.x, half + overhang],
            parapet,
            Material::Concrete,
        );
        self.mesh.cuboid(
            whole,
            [half, half + overhang - PARAPET_M.x],
            [parapet[0], crest],
            Material::Concrete,
        );

        let block = slice / BLOCK;
        let is_bay = self.spillway.contains(&block);
        if is_bay {
            let gate = [crest - 0.75 * width, parapet[0]];
            self.mesh.cuboid(whole, [half, self.wall.faces_at(gate[0])[1]], gate, Material::Metal);
        }
        if !slice.is_multiple_of(BLOCK) || slice == 0 || !self.is_whole(slice - 1) {
            return;
        }
        let is_side =
            !self.spillway.is_empty() && [self.spillway.start, self.spillway.end].contains(&block);
        let (thickness, proud, lowest) = match (is_side, is_bay) {
            (true, _) => (0.12 * width, 0.4 * width, f32::MIN),
            (_, true) => (0.09 * width, 0.25 * width, crest - 1.8 * width),
            _ => (0.08 * width, 0.16 * width, f32::MIN),
        };
        let mut rib = self
            .section(slice, crest, |_| 0.0, Material::Concrete)
            .split_off(usize::from(TOP_FACES) + 1);
        rib.retain(|corner| corner.1 > lowest);
        rib.iter_mut().for_each(|it| *it = (it.0 + proud, it.1.min(parapet[0]), it.2));
        let inner = [
            (0.0, rib[rib.len() - 1].1, Material::Concrete),
            (0.0, parapet[0], Material::Concrete),
        ];
        let around = |metres: f32| [from - metres * metre, from + metres * metre];
        self.mesh.prism(around(thickness), &[&inner[..], &rib].concat());
        if is_side {
            self.tower(around(0.3 * width), around(0.36 * width));
        }
    }

    /// A gate house on the upstream face, under a slab.
    fn tower(&mut self, walls: [f32; 2], roof: [f32; 2]) {
        let DamWall { crest, floor, width, .. } = *self.wall;
        let (near, far, eaves) = (-0.45 * width, -1.15 * width, crest + 3.0 + 0.45 * width);
        let (lip, band) = (0.06 * width, eaves - 1.3);
        self.mesh.cuboid(walls, [far, near], [floor, band], Material::Concrete);
        self.mesh.cuboid(walls, [far + lip, near - lip], [band, eaves], Material::Metal);
        self.mesh.cuboid(roof, [far - lip, near + lip], [eaves, eaves + lip], Material::Concrete);
    }

    /// The pieces that the slice has lost tumble downstream, and come to rest.
    fn rubble(&mut self, slice: usize) {
        const PIECES: u32 = 3;
        let (wall, station) = (self.wall, slice as f32 + 0.5);
        let (_, progress) = self.top(station);
        let height = wall.crest - wall.stations[slice].foot;
        for piece in (0..PIECES).filter(|_| height > 0.0) {
            let (roll, turn) = (dice(slice, 20 + piece), dice(slice, 30 + piece));
            let loosed = (piece as f32 + roll.x) / PIECES as f32 * (1.0 - FALL);
            let flown = ((progress - loosed) / FALL).min(1.0);
            if flown <= 0.0 {
                continue;
            }
            let size = wall.width * (0.07 + 0.25 * roll.y.powi(3));
            let start = (wall.crest - wall.height() * loosed - size).max(wall.stations[slice].foot);
            let thrown = wall.faces_at(wall.floor)[1] + wall.height() * 1.4 * roll.z * roll.z;
            let from = self.mesh.point(station, wall.faces_at(start)[1] - 2.0 * size, start);
            let to = self.mesh.point(station + 2.0 * roll.w - 1.0, thrown, 0.0);
            let rest = self.ground.height_at(to.xz()) + 0.4 * size;
            let centre = from.lerp(to, flown).with_y(mix(start, rest, flown * flown));
            let axis = (turn.truncate() - 0.5).normalize_or(Vec3::X);
            self.boulder(
                centre,
                Quat::from_axis_angle(axis, flown * TAU * turn.w),
                size,
                slice * 8 + piece as usize,
            );
        }
    }

    /// A cube with its corners knocked about.
    fn boulder(&mut self, centre: Vec3, turn: Quat, size: f32, seed: usize) {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corner = |at: u32| {
            let side = Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
            let offset = side * (0.55 + 0.6 * dice(seed, 40 + at).truncate()) * size;
            (centre + turn * (offset * Vec3::new(1.2, 0.7, 1.0)), offset + 2.0 * size)
        };
        for (index, face) in FACES.into_iter().enumerate() {
            let ([a, b, c, d], material) =
                (face.map(corner), if index == 3 { Material::Concrete } else { Material::Broken });
            self.mesh.triangle([a, b, c], material);
            self.mesh.triangle([a, c, d], material);
        }
    }
}
