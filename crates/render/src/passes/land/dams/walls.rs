//! Flood walls, with a coping and piers, and levees.

use glam::{Vec2, Vec3};

use super::mesh::{Corner, Material, Vertex, add_triangle};
use crate::scene::WallStyle;
use crate::world::{FloodWall, Ground};

/// Metres from pier to pier.
const PANEL_M: f32 = 5.0;
/// How far the coping overhangs, and how deep it is.
const COPING_M: Vec2 = Vec2::new(0.07, 0.16);
/// Half of a pier's length, and how far it stands out from the wall.
const PIER_M: Vec2 = Vec2::new(0.25, 0.14);
/// The ground is drawn less exactly from afar, so everything goes on under it.
pub(super) const FOOTING_M: f32 = 1.5;

/// Where a section stands. Its corners are metres to the right, and metres above `crest`.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub place: Vec2,
    /// Longer than 1 at a mitre.
    pub right: Vec2,
    pub crest: f32,
    /// Metres along the structure.
    pub along: f32,
}

impl Frame {
    pub(super) fn moved(self, metres: f32) -> Self {
        let place = self.place - self.right.perp().normalize() * metres;
        Self { place, along: self.along + metres, ..self }
    }

    pub(super) fn corner(&self, offset: f32, rise: f32) -> (Vec3, Vec3) {
        let Vec2 { x, y: z } = self.place + self.right * offset;
        (Vec3::new(x, self.crest + rise, z), Vec3::new(self.along, -rise, offset))
    }
}

pub(super) struct Sweeper<'a> {
    pub vertices: &'a mut Vec<Vertex>,
    /// Across the structure's top.
    pub width: f32,
}

impl Sweeper<'_> {
    pub(super) fn fan(&mut self, corners: &[(Vec3, Vec3)], material: Material) {
        for &[b, c] in corners[1..].array_windows() {
            let sizes = Vec3::new(PANEL_M, self.width, 0.0);
            add_triangle(self.vertices, [corners[0], b, c], sizes, material);
        }
    }

    /// Joins two sections, which go over the top from left to right, and closes the ends that are asked for.
    pub(super) fn join(&mut self, ends: [(Frame, &[Corner]); 2], closed: [bool; 2]) {
        let [mut first, second] = ends.map(|(frame, section)| {
            Vec::from_iter(section.iter().map(|&(offset, rise, _)| frame.corner(offset, rise)))
        });
        for (at, corner) in ends[0].1.iter().enumerate().take(first.len() - 1) {
            self.fan(&[first[at], first[at + 1], second[at + 1], second[at]], corner.2);
        }
        first[1..].reverse();
        for (outline, _) in [first, second].iter().zip(closed).filter(|it| it.1) {
            self.fan(outline, ends[0].1[0].2);
        }
    }

    /// A box about a frame's line, with its top's edges chamfered.
    pub(super) fn block(
        &mut self,
        frames: [Frame; 2],
        half: f32,
        [low, high]: [f32; 2],
        material: Material,
    ) {
        let section = chamfered(half, [low, high], material);
        self.join(frames.map(|frame| (frame, &section[..])), [true; 2]);
    }
}

fn chamfered(half: f32, [low, high]: [f32; 2], material: Material) -> [Corner; 7] {
    let (edge, top) = (high - 0.04, half - 0.04);
    let corners =
        [(-half, low), (-half, edge), (-top, high), (top, high), (half, edge), (half, low)];
    std::array::from_fn(|at| (corners[at % 6].0, corners[at % 6].1, material))
}

pub(super) fn add(vertices: &mut Vec<Vertex>, wall: &FloodWall, ground: &Ground) {
    let (stations, mut along) = (&wall.stations, 0.0);
    let place = |index: usize| stations[index.min(stations.len() - 1)].place.as_vec2();
    let frames = Vec::from_iter(stations.iter().enumerate().map(|(index, station)| {
        let steps = [place(index) - place(index.max(1) - 1), place(index + 1) - place(index)];
        let [before, after] = steps.map(Vec2::normalize_or_zero);
        let forward = (before + after).normalize_or(Vec2::X);
        along += steps[0].length();
        let right = forward.perp() / forward.dot(before).max(forward.dot(after)).max(0.6);
        Frame { place: place(index), right, crest: station.crest, along }
    }));
    let mut mesh = Sweeper { vertices, width: 2.0 * wall.half_width() };
    match wall.style {
        WallStyle::Concrete => concrete(&mut mesh, &frames, ground),
        WallStyle::Earth => earth(&mut mesh, &frames, ground),
    }
}

fn concrete(mesh: &mut Sweeper, frames: &[Frame], ground: &Ground) {
    let half = mesh.width / 2.0;
    let height = |frame: &Frame| frame.crest - ground.height_at(frame.place);
    let base = |frame: &Frame| -height(frame).max(0.0) - FOOTING_M;
    let pier = |mesh: &mut Sweeper, frame: Frame| {
        let ends = |by: f32| [-1.0, 1.0].map(|side| frame.moved(side * (PIER_M.x + by)));
        mesh.block(ends(0.0), half + PIER_M.y, [base(&frame), 0.0], Material::Coping);
        let cap = half + PIER_M.y + COPING_M.x;
        mesh.block(ends(COPING_M.x), cap, [-0.06, 0.09], Material::Coping);
    };
    let coping = chamfered(half + COPING_M.x, [-COPING_M.y, 0.0], Material::Coping);
    for (index, &[a, b]) in frames.array_windows().enumerate() {
        if height(&a).max(height(&b)) < -FOOTING_M {
            continue;
        }
        for side in [-1.0, 1.0] {
            let [first, second] = [a, b].map(|frame| {
                let mut face =
                    [base(&frame), -COPING_M.y].map(|it| (side * half, it, Material::Panel));
                face.rotate_left(usize::from(side > 0.0));
                face
            });
            mesh.join([(a, &first), (b, &second)], [false; 2]);
        }
        mesh.join([(a, &coping), (b, &coping)], [false; 2]);

        let right = (b.place - a.place).normalize_or(Vec2::X).perp();
        let between = |along: f32| {
            let share = (along - a.along) / (b.along - a.along);
            let crest = a.crest + (b.crest - a.crest) * share;
            Frame { place: a.place.lerp(b.place, share), right, crest, along }
        };
        let panels = (a.along / PANEL_M).ceil() as u32..(b.along / PANEL_M).ceil() as u32;
        panels.for_each(|panel| pier(mesh, between(panel as f32 * PANEL_M)));
        if index + 2 == frames.len() {
            pier(mesh, Frame { right, ..b });
        }
    }
}

fn earth(mesh: &mut Sweeper, frames: &[Frame], ground: &Ground) {
    let half = mesh.width / 2.0;
    // Metres under the crest at which a side meets the ground. Over ground that falls away it steepens.
    let toe = |frame: &Frame, outward: Vec2| {
        let depth =
            |run: f32| (frame.crest - ground.height_at(frame.place + outward * run)).max(0.1);
        let most = 2.0 * depth(0.0) + 1.0;
        let run = (0..4).fold(half, |run, _| half + FloodWall::SIDE_SLOPE * depth(run).min(most));
        (run, depth(run))
    };
    // From the middle of the top, over a rounded shoulder and a spreading foot.
    let side = |frame: &Frame, outward: Vec2| {
        let (run, depth) = toe(frame, outward);
        let down = |across: f32, share: f32| (half + (run - half) * across, -depth * share);
        let (foot, _) = down(1.3, 1.0);
        let corners = [(0.0, 0.0), (0.85 * half, -0.02), down(0.1, 0.07), down(0.8, 0.82)];
        let buried = [(foot, -depth - 0.1), (foot + FOOTING_M, -depth - FOOTING_M)];
        Vec::from_iter(corners.into_iter().chain(buried).map(|it| (it.0, it.1, Material::Bank)))
    };
    let sections = Vec::from_iter(frames.iter().map(|frame| {
        let left = side(frame, -frame.right).into_iter().rev().map(|it| (-it.0, it.1, it.2));
        Vec::from_iter(left.chain(side(frame, frame.right).into_iter().skip(1)))
    }));
    for (&[a, b], [first, second]) in frames.array_windows().zip(sections.array_windows()) {
        mesh.join([(a, first), (b, second)], [false; 2]);
    }
    // Each end is half a cone.
    const FACETS: u8 = 8;
    for (frame, sign) in [(frames[0], -1.0), (frames[frames.len() - 1], 1.0)] {
        let spokes = Vec::from_iter((0..=FACETS).map(|facet| {
            let angle = -std::f32::consts::PI * f32::from(facet) / f32::from(FACETS);
            let right = Vec2::from_angle(angle).rotate(frame.right * sign);
            (Frame { right, ..frame }, side(&frame, right))
        }));
        for [a, b] in spokes.array_windows() {
            mesh.join([(a.0, &a.1), (b.0, &b.1)], [false; 2]);
        }
    }
}
