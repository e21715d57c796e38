//! The shadow that a model casts from its own lamps, so that none shines through a hull or a roof.
//! Each lamp gets a small octahedral map (Cigolle et al. 2014) of how much of it each direction sees,
//! and of how far off the model ends that way. They turn with the prop, so they are made once.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use half::f16;
use rayon::prelude::*;

/// Texels across a map.
pub(crate) const SIDE: u32 = 32;
/// Rays across a face of the cube that is cast around a lamp.
const RAYS: i32 = 32;
/// What lies within so many of a lamp's radii is its housing. That hides only a part of the glowing
/// ball, so it casts no shadow unless it is all but closed.
const HOUSING_RADII: f32 = 2.5;
const CLOSED_SHARE: f32 = 0.97;

/// For each ray, face by face, the distances to the nearest triangle and to the nearest that is no
/// housing; infinite where there is none.
struct Cube(Vec<Vec2>);

/// Turns a face of the cube toward +z.
fn toward_face(face: usize, v: Vec3) -> Vec3 {
    [v.yzx(), v.zxy(), v][face / 2] * if face.is_multiple_of(2) { 1.0 } else { -1.0 }
}

impl Cube {
    fn cast(triangles: impl Iterator<Item = [Vec3; 3]>, radius: f32) -> Self {
        let mut cube = Self(vec![Vec2::INFINITY; (6 * RAYS * RAYS) as usize]);
        for corners in triangles {
            for face in 0..6 {
                cube.draw(face, corners.map(|it| toward_face(face, it)), radius * HOUSING_RADII);
            }
        }
        cube
    }

    fn draw(&mut self, face: usize, [a, b, c]: [Vec3; 3], housing: f32) {
        let all = |outside: fn(Vec3) -> bool| outside(a) && outside(b) && outside(c);
        if all(|v| v.x > v.z) || all(|v| -v.x > v.z) || all(|v| v.y > v.z) || all(|v| -v.y > v.z) {
            return;
        }
        // One that reaches behind the lamp may cover any part of the face.
        let [least, greatest] = match all(|v| v.z > 0.0) {
            true => {
                let [a, b, c] = [a, b, c].map(|v| v.xy() / v.z);
                [a.min(b).min(c), a.max(b).max(c)]
            }
            false => [Vec2::NEG_ONE, Vec2::ONE],
        };
        let in_rays = |place: Vec2| (place + 1.0) * RAYS as f32 / 2.0 - 0.5;
        let first = in_rays(least).ceil().as_ivec2().max(IVec2::ZERO);
        let last = in_rays(greatest).floor().as_ivec2().min(IVec2::splat(RAYS - 1));
        // The planes through the lamp and each edge. Neighbours share them, so no ray slips between.
        let (planes, volume) = ([b.cross(c), c.cross(a), a.cross(b)], a.dot(b.cross(c)));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let ray =
                    ((IVec2::new(x, y).as_vec2() + 0.5) * 2.0 / RAYS as f32 - 1.0).extend(1.0);
                let sides = Vec3::from(planes.map(|plane| plane.dot(ray))) * volume.signum();
                let distance = volume.abs() / sides.element_sum() * ray.length();
                if sides.min_element() >= 0.0 && distance > 0.0 {
                    let beyond = if distance > housing { distance } else { f32::INFINITY };
                    let nearest = &mut self.0[(face as i32 * RAYS * RAYS + y * RAYS + x) as usize];
                    *nearest = nearest.min(Vec2::new(distance, beyond));
                }
            }
        }
    }

    fn along(&self, direction: Vec3) -> Vec2 {
        let axis = direction.abs().max_position();
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        let v = toward_face(face, direction);
        let ray = ((v.xy() / v.z + 1.0) * RAYS as f32 / 2.0).as_ivec2().min(IVec2::splat(RAYS - 1));
        self.0[(face as i32 * RAYS * RAYS + ray.y * RAYS + ray.x) as usize]
    }
}

/// The direction at a point of the map, from -1 to 1 each way, with up in the middle.
fn octahedral(point: Vec2) -> Vec3 {
    let y = 1.0 - point.abs().element_sum();
    let level = point - point.signum() * (-y).max(0.0);
    Vec3::new(level.x, y, level.y)
}

/// The map of a lamp at the origin: the share of it that is seen, and the distance in its own radii
/// past which that holds. Nearer than that, it is all seen.
pub(crate) fn bake(triangles: impl Iterator<Item = [Vec3; 3]>, radius: f32) -> Vec<[f16; 2]> {
    let cube = Cube::cast(triangles, radius);
    let blocked = cube.0.iter().filter(|hits| hits.x.is_finite()).count();
    let which = usize::from((blocked as f32) < CLOSED_SHARE * cube.0.len() as f32);
    let texel = |index: u32| {
        let centre = glam::uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5;
        let (mut seen, mut farthest) = (0.0, 0.0_f32);
        for tap in (0..49).map(|tap| IVec2::new(tap % 7 - 3, tap / 7 - 3)) {
            // Distance is taken as far out as filtering reads it, or a floor would shadow itself.
            let point = (centre + tap.as_vec2() * 0.4) * 2.0 / SIDE as f32 - 1.0;
            let hit = cube.along(octahedral(point))[which];
            if hit.is_finite() {
                farthest = farthest.max(hit / radius);
            } else if tap.abs().max_element() <= 1 {
                seen += 1.0 / 9.0;
            }
        }
        [seen, farthest.min(6e4)].map(f16::from_f32)
    };
    (0..SIDE * SIDE).into_par_iter().map(texel).collect()
}
