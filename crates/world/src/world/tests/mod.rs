//! Worlds made from small terrains that the tests write themselves.

mod buildings;
mod compare;
mod figures;
mod flood;
mod flow;
mod land;
mod loading;
mod packs;
mod places;
mod playback;
mod props;
mod released;
mod results;
mod rivers;
mod series;
mod spill;
mod towns;
mod tracks;
mod water;
mod weather;

use std::fmt::Write;

use glam::{IVec2, Vec2};
use tempfile::TempDir;

use crate::diagnostic::Result;
use crate::scene::Scene;
use crate::testing::seeded;
use crate::world::World;
use crate::world::raster::mask::Window;
use crate::world::water::WaterMesh;

/// A folder with a terrain in it.
struct Fixture(TempDir);

impl Fixture {
    /// `side` samples a metre apart, with the height at each x and z; NaN is no data.
    fn new(side: i32, height: impl Fn(Vec2) -> f32) -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        site.survey(side, height);
        site
    }

    fn survey(&self, side: i32, height: impl Fn(Vec2) -> f32) {
        let mut text = format!(
            "ncols {side}\nnrows {side}\nxllcorner 500000\nyllcorner 4000000\ncellsize 1\n\
             NODATA_value -9999\n"
        );
        for at in Window::of_size(IVec2::splat(side)).samples() {
            let height = height(at.as_vec2() - (side - 1) as f32 / 2.0);
            writeln!(text, "{}", if height.is_nan() { -9999.0 } else { height }).unwrap();
        }
        self.write("ground.asc", &text);
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// `keys` begin within `[terrain]`.
    fn scene(&self, keys: &str) -> Result<Scene> {
        self.write("scene.toml", &format!("[terrain]\nheightmap = 'ground.asc'\n{keys}"));
        Scene::open(self.0.path().join("scene.toml"))
    }

    fn load(&self, keys: &str) -> World {
        World::load(&self.scene(keys).unwrap()).unwrap()
    }

    fn error(&self, keys: &str) -> String {
        self.scene(keys).and_then(|scene| World::load(&scene)).err().unwrap().to_string()
    }
}

/// Ten metres high at 20 m from its middle.
fn bowl(place: Vec2) -> f32 {
    place.length() / 2.0
}

fn height(world: &World, x: f32, z: f32) -> f32 {
    world.ground.as_ref().unwrap().height_at(Vec2::new(x, z))
}

/// The mesh's alpha at a place, if it covers it.
fn alpha_at(mesh: &WaterMesh, place: Vec2) -> Option<f32> {
    mesh.indices.as_chunks::<3>().0.iter().find_map(|corners| {
        let corners = corners.map(|index| mesh.vertices[index as usize]);
        let [a, b, c] = corners.map(|vertex| Vec2::from(vertex.place) - place);
        let areas = glam::vec3(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
        let weights = areas / areas.element_sum();
        (weights.min_element() >= -1e-5).then(|| weights.dot(corners.map(|it| it.alpha).into()))
    })
}
