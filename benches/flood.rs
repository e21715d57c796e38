//! Times filling and meshing a lake on a terrain of 4097 x 4097 samples.

use std::error::Error;
use std::time::Instant;

use eyewall::{Scene, World};

const SIDE: usize = 4097;
const RUNS: usize = 3;

/// Octaves of bent waves, which give a long shore and hundreds of islands.
fn height(x: f32, z: f32) -> f32 {
    let octave = |index: i32| {
        let scale = 2_f32.powi(index);
        let (u, v) = (x * scale / 500.0, z * scale / 430.0);
        (u + v.sin() + scale).sin() * (v + (0.7 * u).cos()).cos() * 100.0 / scale
    };
    (0..7).map(octave).sum()
}

/// The quickest of a few loads, in seconds.
fn time_load(scene: &Scene) -> Result<(f64, World), eyewall::Error> {
    let mut quickest = f64::INFINITY;
    for _ in 1..RUNS {
        let start = Instant::now();
        World::load(scene)?;
        quickest = quickest.min(start.elapsed().as_secs_f64());
    }
    let start = Instant::now();
    let world = World::load(scene)?;
    Ok((quickest.min(start.elapsed().as_secs_f64()), world))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let heights =
        (0..SIDE * SIDE).map(|index| height((index % SIDE) as f32, (index / SIDE) as f32));
    let bytes: Vec<u8> = heights.flat_map(f32::to_le_bytes).collect();
    std::fs::write(folder.path().join("land.r32"), bytes)?;
    let open = |lake: &str| -> Result<Scene, Box<dyn Error>> {
        let path = folder.path().join("scene.toml");
        let terrain = "[terrain]\nheightmap = 'land.r32'\ncell_size = 2\nsurround = false";
        std::fs::write(&path, format!("{terrain}\n{lake}"))?;
        Ok(Scene::open(path)?)
    };
    let (dry, _) = time_load(&open("")?)?;
    let (flooded, world) = time_load(&open("[[lake]]\nlevel = 25")?)?;
    let share = world.lakes()[0].area() / (2.0 * SIDE as f64).powi(2);
    println!("{SIDE} x {SIDE} samples, {:.0}% of them flooded", 100.0 * share);
    println!("reading the terrain                    {dry:.2} s");
    println!("filling, meshing and mapping the shore {:.2} s", flooded - dry);
    Ok(())
}
