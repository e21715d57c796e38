//! The water, measured from the GPU's own output.

mod heavy;
mod mirrors;
mod optics;
mod surf;
mod waves;

use std::fmt::Write;

use glam::{DVec3, UVec2, Vec2, Vec3};
use image::Rgb32FImage;

use crate::camera::Camera;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

/// Still, black water under a plain sky, so that only what a test adds shows in it.
const STILL_SEA: &str = "[wind]\nspeed = 0\n[sky]\nclouds = 0\nhaze = 0\n[sun]\nazimuth = 180\nelevation = 40\n\
    [ocean]\ncolor = '#000000'\nclarity = 1000\n";

/// A scene with the files that it needs.
struct Setting {
    folder: tempfile::TempDir,
    text: String,
}

impl Setting {
    fn new(text: &str) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), text: text.to_owned() }
    }

    /// Adds a box that glows and reflects nothing. `placement` is its `position` or `at` key.
    fn with_box(mut self, placement: &str, size: [f32; 3], [r, g, b]: [f32; 3]) -> Self {
        let name = format!("box{}", self.text.len());
        let mut obj = format!("mtllib {name}.mtl\nusemtl glow\n");
        for corner in 0..8 {
            let [x, y, z] = [1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 });
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
        obj += "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
        std::fs::write(self.folder.path().join(format!("{name}.obj")), obj).unwrap();
        std::fs::write(
            self.folder.path().join(format!("{name}.mtl")),
            format!("newmtl glow\nKd 0 0 0\nNs 0\nKe {r} {g} {b}\n"),
        )
        .unwrap();
        writeln!(self.text, "[[prop]]\nmodel = '{name}.obj'\n{placement}\nscale = {size:?}")
            .unwrap();
        self
    }

    /// Adds 129 x 129 samples of bare ground.
    fn with_ground(mut self, cell_size: f32, height: impl Fn(Vec2) -> f32) -> Self {
        let places = (0..129 * 129)
            .map(|index| (UVec2::new(index % 129, index / 129).as_vec2() - 64.0) * cell_size);
        let bytes: Vec<u8> = places.flat_map(|place| height(place).to_le_bytes()).collect();
        std::fs::write(self.folder.path().join("ground.r32"), bytes).unwrap();
        let keys =
            "heightmap = 'ground.r32'\nheight_range = [0, 1]\nsurround = false\nscatter = false";
        writeln!(self.text, "[terrain]\n{keys}\ncell_size = {cell_size}").unwrap();
        self
    }

    fn world(&self) -> World {
        let path = self.folder.path().join("scene.toml");
        std::fs::write(&path, &self.text).unwrap();
        World::load(&Scene::open(path).unwrap()).unwrap()
    }
}

fn shot(world: &World, position: [f64; 3], look_at: [f64; 3], [width, height]: [u32; 2]) -> Shot {
    let mut shot =
        Shot::new(world, None).unwrap().with_quality(Quality::Medium).with_size(width, height);
    shot.camera = Camera::looking_at(position.into(), look_at.into(), 60.0);
    shot.effects.bloom = false;
    shot
}

/// A square picture, north up, of `span` metres about a place. Its rays are nearly parallel.
fn map_shot(world: &World, [x, z]: [f64; 2], span: f64, side: u32) -> Shot {
    let mut shot = shot(world, [x, span * 5.0, z], [x, 0.0, z], [side; 2]);
    shot.camera.fov = 2.0 * 0.1_f32.atan().to_degrees();
    shot
}

fn light(world: &World, shot: &Shot) -> Rgb32FImage {
    renderer().render_linear(world, shot).unwrap()
}

/// One of the graph's textures, at the picture's size.
fn shown(world: &World, shot: &Shot, texture: &str) -> Rgb32FImage {
    light(world, &Shot { show: Some(texture.into()), ..shot.clone() })
}

/// Where a point falls in the picture, by plain trigonometry.
fn pixel_of(shot: &Shot, point: [f64; 3]) -> Vec2 {
    let Shot { camera, size, .. } = shot;
    let offset = (DVec3::from(point) - camera.position).as_vec3();
    let pixels_per_unit =
        size.y as f32 / 2.0 / (camera.fov.to_radians() / 2.0).tan() / offset.dot(camera.forward());
    size.as_vec2() / 2.0
        + Vec2::new(offset.dot(camera.right()), -offset.dot(camera.up())) * pixels_per_unit
}

fn color_at(picture: &Rgb32FImage, pixel: Vec2) -> Vec3 {
    picture.get_pixel(pixel.x as u32, pixel.y as u32).0.into()
}

/// How much redder than any sky or water a pixel is.
fn redness(pixel: &image::Rgb<f32>) -> f32 {
    (pixel[0] - pixel[1] - 0.002).max(0.0)
}

fn mean_difference(a: &Rgb32FImage, b: &Rgb32FImage) -> f32 {
    a.iter().zip(b.iter()).map(|(a, b)| (a.min(1.0) - b.min(1.0)).abs()).sum::<f32>()
        / a.len() as f32
}
