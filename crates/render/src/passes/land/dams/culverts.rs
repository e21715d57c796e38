//! A culvert's mouths: a headwall about the opening, wing walls and an apron.

use std::f32::consts::TAU;

use glam::Vec2;

use super::mesh::{Material, Vertex};
use super::walls::{FOOTING_M, Frame, Sweeper};
use crate::world::{Culvert, Ground};

const FACETS: u8 = 24;
/// How far each wing wall is turned from the barrel's line, in radians.
const FLARE: f32 = 0.5;

pub(super) fn add(vertices: &mut Vec<Vertex>, culvert: &Culvert, ground: &Ground) {
    let Vec2 { x: width, y: height } = culvert.size;
    let thickness = 0.3 + 0.1 * height;
    let shell = 0.3 * thickness;
    let [from, to] = culvert.mouths.each_ref().map(|mouth| mouth.place.as_vec2());
    // Each faces out of the barrel, from the floor of its opening.
    let frames = [(from, to), (to, from)].map(|(place, other)| Frame {
        place,
        right: (place - other).normalize_or(Vec2::X).perp(),
        crest: ground.height_at(place) + 0.04,
        along: 0.0,
    });
    // Over the top from the left, at a distance from the bore. A box has corners at every sixth.
    let ring = |by: f32, material| {
        Vec::from_iter((0..=FACETS).map(|facet| {
            let toward = Vec2::from_angle(TAU * (0.625 - f32::from(facet) / f32::from(FACETS)));
            let scale = if culvert.is_round { 1.0 } else { toward.abs().max_element() };
            let offset = toward / scale * (culvert.size / 2.0 + by);
            (offset.x, offset.y + height / 2.0, material)
        }))
    };
    let mut mesh = Sweeper { vertices, width: thickness };
    // The barrel shows wherever nothing covers it.
    let (barrel, far) = (ring(shell, Material::Coping), frames[1].moved(-0.9 * thickness));
    let near =
        Frame { right: far.right, along: -from.distance(to), ..frames[0].moved(-0.9 * thickness) };
    mesh.join([(near, &barrel), (far, &barrel)], [false; 2]);

    let (half, top) = (width / 2.0 + 1.2 * thickness, height + 1.1 * thickness);
    for front in frames {
        let back = front.moved(-thickness);
        let outline = Vec::from_iter((0..=FACETS).map(|facet| {
            let toward = Vec2::from_angle(TAU * (0.625 - f32::from(facet) / f32::from(FACETS)));
            let Vec2 { x, y } = toward / toward.abs().max_element();
            (
                x * half,
                height / 2.0 + y * (height / 2.0 + if y > 0.0 { top - height } else { FOOTING_M }),
                Material::Coping,
            )
        }));
        // The bore is shallow, or the ground behind it would show inside.
        let (lip, bore) = (ring(shell, Material::Coping), ring(0.0, Material::Coping));
        let (proud, deep) = (front.moved(0.04), front.moved(-0.8 * thickness));
        mesh.join([(back, &outline), (front, &outline)], [true, false]);
        mesh.join([(front, &outline), (front, &lip)], [false; 2]);
        mesh.join([(front, &lip), (proud, &lip)], [false; 2]);
        mesh.join([(proud, &lip), (proud, &bore)], [false; 2]);
        let dark = ring(0.0, Material::Bore);
        mesh.join([(proud, &dark), (deep, &dark)], [false, true]);
        let cap = [back.moved(-0.06), front.moved(0.06)];
        mesh.block(cap, half + 0.06, [top - 0.02, top + 0.14], Material::Coping);

        let (forward, length) = (-front.right.perp(), 1.4 * top);
        for side in [-1.0, 1.0] {
            let right = Vec2::from_angle(side * FLARE).rotate(front.right);
            let place = front.place + front.right * side * (half - 0.4 * thickness) - forward * 0.1;
            let root = Frame { place, right, crest: front.crest + top - 0.05, along: 0.0 };
            let tip = Frame { crest: front.crest + 0.25 * height, ..root.moved(length) };
            mesh.block([root, tip], 0.4 * thickness, [-top - FOOTING_M, 0.0], Material::Coping);
        }
        let end = front.moved(length * FLARE.cos() - 0.2);
        let end = Frame { crest: end.crest.min(ground.height_at(end.place) + 0.04), ..end };
        let [inner, outer] = [0.0, length * FLARE.sin() - 0.2].map(|wider| {
            let half = half - 0.4 * thickness + wider;
            let corners = [(-half, -FOOTING_M), (-half, 0.0), (half, 0.0), (half, -FOOTING_M)];
            corners.map(|(offset, rise)| (offset, rise, Material::Coping))
        });
        mesh.join([(front, &inner), (end, &outer)], [false, true]);
    }
}
