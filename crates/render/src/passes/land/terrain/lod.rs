//! Chooses the patches that a view draws. A binary tree halves the grid across its longer side,
//! which keeps patches square even where cells are not, and each node knows how far its patch
//! strays from the full grid. A sparse tree beside it says how far each misplaces the present shores.
//! A view takes the coarsest nodes whose errors are too small to see.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::horizon::Horizon;
use crate::camera::{View, ViewKind};
use crate::world::Ground;

/// Squares along the side of a patch.
pub(super) const QUADS: u32 = 8;
/// Blocks of more samples than this are built on two threads.
const PARALLEL_SAMPLES: u32 = 1 << 16;

/// A patch takes on its own shape in this share of the way to where it is halved in its turn.
const MORPH_SHARE: f32 = 0.35;

/// Of a view's tolerance, the share within which single vertices are left out.
const VERTEX_TOLERANCE: f32 = 0.3;
/// The camera needs a bed under the sea only for the water's thickness, so it may stray by this share of its depth.
const BED_TOLERANCE: f32 = 0.2;

/// Pixels by which the camera may see a shore out of place, at any quality.
const SHORE_TOLERANCE: f32 = 0.8;

/// A nearer neighbour strays by one tolerance, and by part of another where it leaves vertices out.
const SKIRT_TOLERANCES: f32 = 1.0 + 2.0 * VERTEX_TOLERANCE;

const NO_LEVEL: f32 = -1e9;

/// Still water: its level, and the least and greatest x and z that it reaches.
pub(super) type Level = (f32, [Vec2; 2]);

/// One instance of the patch mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Patch {
    /// Its first column and row.
    pub origin: [u32; 2],
    /// Samples between its vertices.
    pub stride: [u32; 2],
    /// How far its rim hangs down, to close the gap to a coarser neighbour.
    pub skirt: f32,
    /// Along x and z, how far every other vertex lies back toward the coarser patch that it halves.
    pub coarseness: [f32; 2],
    /// The metres of error within which a vertex may be left out.
    pub tolerance: f32,
    /// Of the water whose shore crosses it. Vertices near that all stay.
    pub shore_level: f32,
}

pub(super) struct Node {
    origin: UVec2,
    stride: UVec2,
    bounds: [Vec3; 2],
    /// Metres, up or down.
    error: f32,
    children: Box<[Node]>,
}

/// How far a node misplaces a shore, and its children likewise if a shore runs through it.
#[derive(Default)]
pub(super) struct ShoreError {
    /// On the map. On a flat coast, a small error in height is a great one in this.
    metres: f32,
    level: Option<f32>,
    children: Vec<ShoreError>,
}

/// The last column and row stand for all beyond them.
fn height(ground: &Ground, sample: UVec2) -> f32 {
    let sample = sample.min(ground.layout.size - 1);
    ground.heights[sample.y as usize * ground.layout.size.x as usize + sample.x as usize]
}

fn vertices(origin: UVec2, stride: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (0..=QUADS).flat_map(move |row| {
        (0..=QUADS).map(move |column| origin + UVec2::new(column, row) * stride)
    })
}

/// The two worst errors are seldom at one place, so they are not simply summed.
fn combined(own: f32, inherited: f32) -> f32 {
    own.max(inherited) + 0.25 * own.min(inherited)
}

impl Node {
    pub(super) fn root(ground: &Ground) -> Self {
        let stride =
            (ground.layout.size - 1).map(|cells| cells.div_ceil(QUADS).next_power_of_two());
        Self::build(ground, UVec2::ZERO, stride)
    }

    fn build(ground: &Ground, origin: UVec2, stride: UVec2) -> Self {
        let last = ground.layout.size - 1;
        let [near, far] = [origin, (origin + stride * QUADS).min(last)]
            .map(|corner| ground.layout.place(corner.as_vec2()));
        let (height, vertices) = (|sample| height(ground, sample), vertices(origin, stride));
        let bounds = |(low, high)| [Vec3::new(near.x, low, near.y), Vec3::new(far.x, high, far.y)];
        let widen = |(low, high): (f32, f32), height: f32| (low.min(height), high.max(height));
        if stride == UVec2::ONE {
            let bounds = bounds(vertices.map(height).fold((f32::MAX, f32::MIN), widen));
            return Self { origin, stride, bounds, error: 0.0, children: Box::default() };
        }

        let splits_x = stride.y == 1 || (stride.x > 1 && far.x - near.x >= far.y - near.y);
        let step = if splits_x { UVec2::X } else { UVec2::Y } * stride / 2;
        let child = |origin: UVec2| {
            origin.cmplt(last).all().then(|| Self::build(ground, origin, stride - step))
        };
        let (first, second) = match stride.element_product() * QUADS * QUADS > PARALLEL_SAMPLES {
            true => rayon::join(|| child(origin), || child(origin + step * QUADS)),
            false => (child(origin), child(origin + step * QUADS)),
        };
        let children: Box<[Node]> = first.into_iter().chain(second).collect();
        let sag =
            |at: UVec2| (height(at + step) - (height(at) + height(at + step * 2)) / 2.0).abs();
        let own_error = vertices.map(sag).fold(0.0, f32::max);
        let inherited = children.iter().map(|child| child.error).fold(0.0, f32::max);
        let heights = children.iter().flat_map(|child| child.bounds.map(|corner| corner.y));
        let bounds = bounds(heights.fold((f32::MAX, f32::MIN), widen));
        Self { origin, stride, bounds, error: combined(own_error, inherited), children }
    }

    /// It visits only the nodes along the shores, so a level that moves costs little.
    pub(super) fn shore_error(&self, ground: &Ground, levels: &[Level]) -> ShoreError {
        let [low, high] = self.bounds;
        let is_here = |(level, [least, greatest]): &Level| {
            (low.y..=high.y).contains(level)
                && least.cmple(high.xz()).all()
                && greatest.cmpge(low.xz()).all()
        };
        let here = Vec::from_iter(levels.iter().copied().filter(is_here));
        let level = here.first().map(|(level, _)| *level);
        let Some(child) = self.children.first().filter(|_| !here.is_empty()) else {
            return ShoreError { level, ..ShoreError::default() };
        };
        let step = self.stride - child.stride;
        let shifts = here.iter().flat_map(|&(level, _)| {
            vertices(self.origin, self.stride).map(move |at| {
                let [a, middle, b] = [0, 1, 2].map(|by| height(ground, at + step * by) - level);
                let shift =
                    (wet_share(a, middle) + wet_share(middle, b) - 2.0 * wet_share(a, b)).abs();
                let place = |at: UVec2| ground.layout.place(at.as_vec2());
                if shift > 0.0 { shift * place(at).distance(place(at + step)) } else { 0.0 }
            })
        });
        let children = Vec::from_iter(self.children.iter().map(|it| it.shore_error(ground, &here)));
        let inherited = children.iter().map(|child| child.metres).fold(0.0, f32::max);
        ShoreError { metres: combined(shifts.fold(0.0, f32::max), inherited), level, children }
    }

    /// The patches in sight, nearest first, none of which strays by much more than `tolerance` pixels.
    /// All ground below `sea_level` is hidden by water.
    pub(super) fn select(
        &self,
        (shores, sea_level): (&ShoreError, Option<f32>),
        view: &View,
        tolerance: f32,
    ) -> Vec<Patch> {
        let horizon = Horizon::new(view);
        let mut search = Search { view, tolerance, sea_level, horizon, found: Vec::new() };
        search.descend((self, Some(shores)), self.stride, 2.0);
        search.found
    }
}

/// The share of a straight slope between two heights that is at or below 0.
fn wet_share(a: f32, b: f32) -> f32 {
    if (a <= 0.0) == (b <= 0.0) { f32::from(a <= 0.0) } else { -a.min(b) / (a - b).abs() }
}

struct Search<'a> {
    view: &'a View,
    tolerance: f32,
    sea_level: Option<f32>,
    horizon: Horizon,
    found: Vec<Patch>,
}

impl Search<'_> {
    /// An excess is a node's error beside what is allowed.
    fn descend(
        &mut self,
        (node, shore): (&Node, Option<&ShoreError>),
        parent_stride: UVec2,
        parent_excess: f32,
    ) {
        if !self.view.sees(node.bounds) {
            return;
        }
        let outline = self.horizon.outline(node.bounds);
        if outline.as_ref().is_some_and(|outline| self.horizon.hides(outline)) {
            return;
        }
        let distance = self.view.distance_to(node.bounds);
        let allowed =
            self.allowed(distance).max(BED_TOLERANCE * self.depth_of(node.bounds[1])).max(1e-6);
        let excess = node.error / allowed;
        let excess =
            excess.max(self.shore_excess(node, shore.map_or(0.0, |it| it.metres), distance));
        if excess <= 1.0 {
            if let Some(outline) = &outline {
                self.horizon.raise(outline);
            }
            let grown = (parent_excess - 1.0) / (parent_excess - excess) / MORPH_SHARE;
            let halved = (parent_stride / node.stride - 1).as_vec2();
            let diagonal = node.bounds[0].distance(node.bounds[1]);
            return self.found.push(Patch {
                origin: node.origin.into(),
                stride: node.stride.into(),
                skirt: node.error
                    + SKIRT_TOLERANCES
                        * self
                            .allowed(distance + diagonal)
                            .max(BED_TOLERANCE * self.depth_of(node.bounds[0])),
                coarseness: (halved * (1.0 - grown).max(0.0)).into(),
                tolerance: VERTEX_TOLERANCE * allowed,
                shore_level: shore
                    .and_then(|it| it.level)
                    .filter(|_| self.view.kind == ViewKind::Main)
                    .unwrap_or(NO_LEVEL),
            });
        }
        let is_second_nearer = matches!(&*node.children, [first, second] if {
            let axis = if first.origin.x == second.origin.x { 2 } else { 0 };
            self.view.eye[axis] > second.bounds[0][axis]
        });
        for turn in 0..node.children.len() {
            let index = turn ^ usize::from(is_second_nearer);
            self.descend(
                (&node.children[index], shore.and_then(|it| it.children.get(index))),
                node.stride,
                excess,
            );
        }
    }

    /// Seen at a slant, the map is foreshortened, and a shore's error with it.
    fn shore_excess(&self, node: &Node, error: f32, distance: f32) -> f32 {
        if self.view.kind != ViewKind::Main || error == 0.0 {
            return 0.0;
        }
        let slant = ((self.view.eye.y - node.bounds[0].y).abs() / distance).min(1.0);
        error * slant / (SHORE_TOLERANCE * self.view.pixel_size(distance)).max(1e-6)
    }

    fn depth_of(&self, point: Vec3) -> f32 {
        self.sea_level.map_or(0.0, |level| level - point.y)
    }

    fn allowed(&self, distance: f32) -> f32 {
        self.tolerance * self.view.pixel_size(distance)
    }
}
