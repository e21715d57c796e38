//! Times filling and meshing a lake on a terrain of 4097 x 4097 samples.

use std::error::Error;
use std::path::Path;
use std::process::Command;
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

/// The quickest of a few runs, in seconds.
fn quickest<T>(work: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        let _result = work();
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(time).fold(f64::INFINITY, f64::min)
}

/// `info` reads, fills and meshes, and makes nothing for drawing.
fn info(scene: &Path) {
    let output = Command::new(env!("CARGO_BIN_EXE_eyewall")).arg("info").arg(scene).output();
    assert!(output.unwrap().status.success());
}

fn load(scene: &Path) -> World {
    World::load(&Scene::open(scene).unwrap()).unwrap()
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let heights =
        (0..SIDE * SIDE).map(|index| height((index % SIDE) as f32, (index / SIDE) as f32));
    let bytes: Vec<u8> = heights.flat_map(f32::to_le_bytes).collect();
    std::fs::write(folder.path().join("land.r32"), bytes)?;
    let terrain = "[terrain]\nheightmap = 'land.r32'\ncell_size = 2\nsurround = false";
    let [dry, flooded] = ["dry.toml", "flooded.toml"].map(|name| folder.path().join(name));
    std::fs::write(&dry, terrain)?;
    std::fs::write(&flooded, format!("{terrain}\n[[lake]]\nlevel = 25"))?;

    let share = load(&flooded).lakes()[0].area() / (2.0 * SIDE as f64).powi(2);
    println!("{SIDE} x {SIDE} samples, {:.0}% of them flooded", 100.0 * share);
    let reading = quickest(|| info(&dry));
    println!("reading the terrain        {reading:.2} s");
    println!("filling and meshing a lake {:.2} s", quickest(|| info(&flooded)) - reading);
    println!("loading it all for drawing {:.2} s", quickest(|| load(&flooded)));
    Ok(())
}
