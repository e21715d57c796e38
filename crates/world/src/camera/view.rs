//! The views that a frame is drawn from: the camera's own, its mirror image, and the one that
//! sees under water. The last two tilt their near plane onto the water, after Lengyel.

use glam::{BVec3, DMat4, DVec4, Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Camera;

const NEAR: f64 = 0.05;
/// An eye nearer than this to the plane leaves no depth range between it and the far plane.
const LEAST_PLANE_DISTANCE: f64 = 0.01;
const EVERYWHERE: [Vec3; 2] = [Vec3::NEG_INFINITY, Vec3::INFINITY];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewKind {
    Main,
    Reflection,
    Refraction,
    /// The whole sky, in stereographic projection. It has no matrix and draws no geometry.
    Environment,
    /// Parallel rays, for depth maps.
    Parallel,
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub kind: ViewKind,
    pub size: UVec2,
    pub eye: Vec3,
    /// Takes positions relative to the eye, so that precision does not fall with distance from the
    /// origin. Depth is reversed: 1 at the near plane.
    pub clip_from_relative: Mat4,
    /// The ray through clip (x, y) is `forward + x * right + y * up`.
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// The water's level, for reflection and refraction.
    pub level: f32,
    /// Sides and near plane, relative to the eye; inside is positive.
    planes: [Vec4; 5],
    /// The least and greatest corner of the part of the world that it is for.
    region: [Vec3; 2],
}

impl View {
    pub fn main(camera: &Camera, size: UVec2, aspect: f32) -> Self {
        let reach = (camera.fov.to_radians() / 2.0).tan();
        let (forward, right, up) =
            (camera.forward(), camera.right() * reach * aspect, camera.up() * reach);
        let view = Self {
            kind: ViewKind::Main,
            size,
            eye: camera.position.as_vec3(),
            clip_from_relative: Mat4::IDENTITY,
            forward,
            right,
            up,
            level: 0.0,
            planes: [Vec4::ZERO; 5],
            region: EVERYWHERE,
        };
        view.projected(view.perspective())
    }

    /// This view of a world that is stretched upward. Its rays are squashed instead, so that all that
    /// it sees stays in true metres. Its axes are then no longer square to each other.
    pub fn exaggerated(self, factor: f32) -> Self {
        if factor == 1.0 {
            return self;
        }
        let stretch = Vec3::new(1.0, factor, 1.0);
        let ahead = (self.forward * stretch).normalize();
        let up = self.right.cross(ahead).normalize() * self.up.length();
        let scale = 1.0 / (ahead / stretch).length();
        let view = Self { right: self.right * scale, up: up / stretch * scale, ..self };
        view.projected(view.perspective())
    }

    /// This view, with each ray through a point so many pixels right of and below its pixel's centre.
    pub fn jittered(self, pixels: Vec2) -> Self {
        let shift = 2.0 * pixels / self.size.as_vec2();
        let view =
            Self { forward: self.forward + self.right * shift.x - self.up * shift.y, ..self };
        view.projected(view.perspective())
    }

    /// This view mirrored in the water, seeing only the eye's own side of it and `overlap` more.
    /// A point on the surface falls on the same place of both pictures.
    pub fn reflection(&self, level: f32, overlap: f32, size: UVec2) -> Self {
        let flip = Vec3::new(1.0, -1.0, 1.0);
        let mirrored = Self {
            kind: ViewKind::Reflection,
            size,
            eye: self.eye.with_y(2.0 * level - self.eye.y),
            forward: self.forward * flip,
            right: self.right * flip,
            up: self.up * flip,
            level,
            ..*self
        };
        let side = if self.eye.y >= level { 1.0 } else { -1.0 };
        mirrored.clipped(side.into(), level - side * overlap)
    }

    /// This view, seeing only what is below `level + overlap`.
    pub fn refraction(&self, level: f32, overlap: f32, size: UVec2) -> Self {
        Self { kind: ViewKind::Refraction, size, level, ..*self }.clipped(-1.0, level + overlap)
    }

    /// This view, with all that is wholly outside a box culled.
    pub fn within(self, region: [Vec3; 2]) -> Self {
        Self { region, ..self }
    }

    /// This view, with all culled that is not within `margin` of where a box lies in its picture, in clip space.
    pub fn around(mut self, [least, greatest]: [Vec3; 2], margin: f32) -> Self {
        let corners = (0..8).map(|corner: u8| {
            let sides = BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let point = Vec3::select(sides, greatest, least);
            let clip = self.clip_from_relative * (point - self.eye).extend(1.0);
            if clip.w > 0.0 { [clip.xy() / clip.w; 2] } else { [Vec2::MIN, Vec2::MAX] }
        });
        let [low, high] =
            corners.fold([Vec2::MAX, Vec2::MIN], |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
        let [low, high] = [low - margin, high + margin].map(|it| it.clamp(-Vec2::ONE, Vec2::ONE));
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| self.clip_from_relative.row(row));
        let sides = [x - low.x * w, high.x * w - x, y - low.y * w, high.y * w - y];
        self.planes[..4].copy_from_slice(&sides);
        self
    }

    pub fn environment(&self, eye: Vec3, side: u32) -> Self {
        Self { kind: ViewKind::Environment, size: UVec2::splat(side), eye, ..*self }
    }

    /// Looks along `forward` at a box about `centre`, `radius` to each side and `depth` to front
    /// and back. The box moves in whole texels, so that edges in the map do not crawl.
    /// It is wound like a mirror: culling leaves the faces turned from the light, so lit ones cannot
    /// shadow themselves.
    pub fn parallel(centre: Vec3, forward: Vec3, radius: f32, depth: f32, side: u32) -> Self {
        Self::orthographic(centre, forward, forward.any_orthonormal_pair(), [radius, depth], side)
    }

    /// Like [`Self::parallel`], but culling leaves the faces that it meets first: roofs and the ground.
    pub fn overhead(centre: Vec3, forward: Vec3, radius: f32, depth: f32, side: u32) -> Self {
        let (up, right) = forward.any_orthonormal_pair();
        Self::orthographic(centre, forward, (right, up), [radius, depth], side)
    }

    fn orthographic(
        centre: Vec3,
        forward: Vec3,
        (right, up): (Vec3, Vec3),
        [radius, depth]: [f32; 2],
        side: u32,
    ) -> Self {
        let texel = 2.0 * radius / side as f32;
        let slip = |axis: Vec3| axis * centre.dot(axis).rem_euclid(texel);
        let rows = [
            (right / radius).extend(0.0),
            (up / radius).extend(0.0),
            (-forward / (2.0 * depth)).extend(0.5),
            Vec4::W,
        ];
        let view = Self {
            kind: ViewKind::Parallel,
            size: UVec2::splat(side),
            eye: centre - slip(right) - slip(up),
            clip_from_relative: Mat4::IDENTITY,
            forward,
            right: right * radius,
            up: up * radius,
            level: 0.0,
            planes: [Vec4::ZERO; 5],
            region: EVERYWHERE,
        };
        view.projected(rows.map(|row| row.as_dvec4()))
    }

    /// From a lamp, leaving out what is nearer than `near`.
    pub fn spot(camera: &Camera, near: f32, side: u32) -> Self {
        let view = Self::main(camera, UVec2::splat(side), 1.0);
        let mut rows = view.perspective();
        rows[2] = DVec4::W * f64::from(near);
        view.projected(rows)
    }

    /// Its matrix, for positions that are relative to another point than its eye.
    pub fn clip_from(&self, origin: Vec3) -> Mat4 {
        self.clip_from_relative * Mat4::from_translation(origin - self.eye)
    }

    /// Metres along the camera's axis at a depth of its own view; infinite at 0.
    pub fn distance_of_depth(depth: f32) -> f32 {
        NEAR as f32 / depth
    }

    /// Radians across a pixel at the picture's centre; for a parallel view, metres across it.
    pub fn pixel_angle(&self) -> f32 {
        let span = if self.kind == ViewKind::Environment { 1.5 } else { self.up.length() };
        2.0 * span / self.size.y as f32
    }

    /// Metres across a pixel at this distance from the eye.
    pub fn pixel_size(&self, distance: f32) -> f32 {
        self.pixel_angle() * if self.kind == ViewKind::Parallel { 1.0 } else { distance }
    }

    /// Whether any of a box, given by its least and greatest corner, may be in view.
    pub fn sees(&self, [least, greatest]: [Vec3; 2]) -> bool {
        let is_apart = least.cmpgt(self.region[1]).any() || greatest.cmplt(self.region[0]).any();
        !is_apart
            && self.planes.iter().all(|plane| {
                let innermost = Vec3::select(plane.truncate().cmpge(Vec3::ZERO), greatest, least);
                plane.dot((innermost - self.eye).extend(1.0)) >= 0.0
            })
    }

    pub fn distance_to(&self, [least, greatest]: [Vec3; 2]) -> f32 {
        self.eye.distance(self.eye.max(least).min(greatest))
    }

    /// Where a point falls in the picture, unless it is behind the eye.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_relative * (point - self.eye).extend(1.0);
        (clip.w > 0.0)
            .then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * self.size.as_vec2())
    }

    /// The unit ray through clip (x, y).
    pub fn ray(&self, point: Vec2) -> Vec3 {
        (self.forward + self.right * point.x + self.up * point.y).normalize()
    }

    /// The rows of a reversed, infinite projection times the view matrix.
    fn perspective(&self) -> [DVec4; 4] {
        let duals = Mat3::from_cols(self.right, self.up, self.forward).as_dmat3().inverse();
        let dual = |axis: usize| duals.row(axis).extend(0.0);
        [dual(0), dual(1), DVec4::W * NEAR, dual(2)]
    }

    /// Moves the near plane onto the level `elevation`, keeping what is above (`side` 1) or below (-1).
    fn clipped(self, side: f64, elevation: f32) -> Self {
        // The eye must be on the side that is cut away, so a plane too near is pushed off it.
        let offset = (side * f64::from(self.eye.y - elevation)).min(-LEAST_PLANE_DISTANCE);
        let plane = DVec4::new(0.0, side, 0.0, offset);
        // The far plane has to take in the corner ray that points most steeply through the water.
        let steepest =
            side * f64::from(self.forward.y) + f64::from(self.right.y.abs() + self.up.y.abs());
        let mut rows = self.perspective();
        // The margin keeps the farthest corner off depth 0, which counts as empty.
        rows[2] = rows[3] - plane / (steepest.max(1e-3) * 1.001);
        self.projected(rows)
    }

    fn projected(self, rows: [DVec4; 4]) -> Self {
        let [x, y, z, w] = rows;
        Self {
            clip_from_relative: DMat4::from_cols(x, y, z, w).transpose().as_mat4(),
            planes: [w + x, w - x, w + y, w - y, w - z].map(|plane| plane.as_vec4()),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use proptest::prelude::*;

    use super::*;

    const SIZE: UVec2 = UVec2::new(640, 360);

    fn view(height: f64, yaw: f32, pitch: f32, fov: f32) -> View {
        View::main(
            &Camera { position: DVec3::new(30.0, 7.0 + height, -20.0), yaw, pitch, fov },
            SIZE,
            16.0 / 9.0,
        )
    }

    fn clip(view: &View, point: Vec3) -> Vec4 {
        view.clip_from_relative * (point - view.eye).extend(1.0)
    }

    #[test]
    fn a_mirror_around_a_pond_sees_what_stands_behind_it_and_not_beside_it() {
        let main = view(10.0, 0.0, 0.0, 60.0);
        let ahead = |metres: f32| (main.eye + main.forward * metres).with_y(7.0);
        let pond = |at: Vec3| [at - Vec3::new(9.0, 0.0, 9.0), at + Vec3::new(9.0, 0.0, 9.0)];
        let tree = |at: Vec3| [at - 1.0, at + Vec3::new(1.0, 20.0, 1.0)];
        let mirror = main.reflection(7.0, 0.0, SIZE);
        let [behind, beside] = [0.0, 90.0].map(|by| tree(ahead(140.0) + main.right * by));
        let cropped = mirror.around(pond(ahead(100.0)), 0.1);
        assert!(mirror.sees(beside) && cropped.sees(behind) && !cropped.sees(beside));
        assert!(mirror.around(pond(ahead(0.0)), 0.1).sees(beside));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn an_oblique_view_keeps_exactly_its_side_of_the_water(
            height in 0.05..300.0, yaw in -3.2..3.2_f32, pitch in -1.57..1.57_f32, fov in 10.0..120.0_f32,
            x in -1.0..1.0_f32, y in -1.0..1.0_f32, distance in 0.2..3000.0_f32,
        ) {
            let main = view(height, yaw, pitch, fov);
            for (view, side) in [(main.reflection(7.0, 0.0, SIZE), 1.0), (main.refraction(7.0, 0.0, SIZE), -1.0)] {
                let ray = view.ray(Vec2::new(x, y));
                let point = view.eye + ray * distance;
                let [near, far] = [point, point + ray * distance].map(|point| clip(&view, point));
                prop_assert!((near.truncate().truncate() / near.w).abs_diff_eq(Vec2::new(x, y), 1e-2));
                if (point.y - 7.0).abs() > 0.01 {
                    let kept = (point.y - 7.0) * side > 0.0;
                    prop_assert_eq!(near.z > 0.0 && near.z <= near.w, kept);
                    prop_assert!(!kept || (view.sees([point - 0.01, point + 0.01]) && far.z / far.w < near.z / near.w));
                }
            }
        }

        #[test]
        fn a_camera_on_the_plane_has_finite_matrices(pitch in -1.58..1.58_f32, height in prop::sample::select(vec![-1.0, -1e-4, 0.0, 1e-4])) {
            let main = view(height, 0.3, pitch, 60.0);
            prop_assert!(main.reflection(7.0, 0.0, SIZE).clip_from_relative.is_finite());
            prop_assert!(main.refraction(7.0, 0.0, SIZE).clip_from_relative.is_finite());
        }
    }

    #[test]
    fn an_exaggerated_view_is_the_plain_view_of_a_taller_world() {
        let (eye, target) = (DVec3::new(5.0, 300.0, 900.0), DVec3::new(-40.0, 20.0, 0.0));
        let tall = DVec3::new(1.0, 3.0, 1.0);
        let of = |eye, target| View::main(&Camera::looking_at(eye, target, 50.0), SIZE, 1.5);
        let (exaggerated, plain) =
            (of(eye, target).exaggerated(3.0), of(eye * tall, target * tall));
        for point in [Vec3::new(200.0, 90.0, -100.0), Vec3::new(-300.0, -5.0, 400.0)] {
            let [seen, expected] =
                [clip(&exaggerated, point), clip(&plain, point * tall.as_vec3())]
                    .map(|clip| Vec2::new(clip.x, clip.y) / clip.w);
            assert!(seen.abs_diff_eq(expected, 1e-4), "{seen}, {expected}");
            assert!(exaggerated.ray(seen).abs_diff_eq((point - exaggerated.eye).normalize(), 1e-4));
        }
    }

    #[test]
    fn the_mirror_shows_a_point_where_the_camera_sees_its_image() {
        let main = view(5.0, 0.0, -0.3, 60.0);
        let mirrored = clip(&main.reflection(7.0, 0.0, SIZE), Vec3::new(33.0, 10.0, -50.0));
        let image = clip(&main, Vec3::new(33.0, 4.0, -50.0));
        assert!(mirrored.with_z(0.0).abs_diff_eq(image.with_z(0.0), 1e-4));
    }
}
