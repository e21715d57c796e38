//! Times every view of every built-in scene, and compares its pictures with `reference`.
//! Names on the command line choose scenes: `cargo bench --bench frames -- storm`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use eyewall::{Quality, Renderer, Scene, Shot, World};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, FlipPool};
use serde_json::Value;

const SCENES: [&str; 7] = ["storm", "gale", "lake", "ocean", "rain", "toon", "flood"];
const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;

/// What `eyewall bench` reports for these arguments.
fn bench(arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eyewall"));
    command.args(["bench", "--json"]).args(arguments.split(' '));
    if !arguments.contains("--size") {
        command.args(["--size", &format!("{WIDTH}x{HEIGHT}")]);
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn figure(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap()
}

fn views(scene: &str) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/{scene}.toml"));
    let document: toml_edit::DocumentMut = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let views = document["view"].as_array_of_tables().unwrap().iter();
    views.map(|view| view["name"].as_str().unwrap().to_owned()).collect()
}

/// The milliseconds that a reference frame takes, and the mean FLIP error of low and of medium.
fn against_reference(renderer: &mut Renderer, world: &World, view: &str) -> (f64, [f32; 2]) {
    let mut picture = |quality, width, height| {
        let shot = Shot::new(world, Some(view)).unwrap().with_size(width, height);
        let image = renderer.render(world, &shot.with_quality(quality)).unwrap();
        FlipImageRgb8::with_data(width, height, &image::DynamicImage::from(image).into_rgb8())
    };
    // A reference frame takes seconds, so a small one does the compiling and baking.
    picture(Quality::Reference, WIDTH / 10, HEIGHT / 10);
    let began = Instant::now();
    let reference = picture(Quality::Reference, WIDTH, HEIGHT);
    let milliseconds = began.elapsed().as_secs_f64() * 1e3;
    let errors = [Quality::Low, Quality::Medium].map(|quality| {
        let lesser = picture(quality, WIDTH, HEIGHT);
        let map = nv_flip::flip(reference.clone(), lesser, DEFAULT_PIXELS_PER_DEGREE);
        FlipPool::from_image(&map).mean()
    });
    (milliseconds, errors)
}

fn compare_presets(scenes: &[&str]) {
    println!(
        "| View | Low, ms | Medium, ms | Reference, ms | CPU, ms | FLIP, low | FLIP, medium |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut renderer = Renderer::new().unwrap();
    for scene in scenes {
        let world = World::load(&Scene::open(scene).unwrap()).unwrap();
        for view in views(scene) {
            let reports = ["low", "medium"].map(|quality| {
                bench(&format!("{scene} --view {view} --quality {quality} --frames 20"))
            });
            let cpu = figure(&reports[1], "/cpu_ms/median");
            let [low, medium] = reports.map(|each| figure(&each, "/frame_ms/median"));
            let (reference, [low_error, medium_error]) =
                against_reference(&mut renderer, &world, &view);
            println!(
                "| `{scene}` `{view}` | {low:.0} | {medium:.0} | {reference:.0} | {cpu:.2} | {low_error:.3} | {medium_error:.3} |"
            );
        }
    }
}

fn measure_running(scenes: &[&str]) {
    println!("\n| Scene | Launch, s | p95 / median in flight | GPU memory at 1080p high, MB |");
    println!("| --- | --- | --- | --- |");
    for scene in scenes {
        let flight = bench(&format!("{scene} --fly --frames 96"));
        let launch = figure(&flight, "/first_frame_s");
        let spread = figure(&flight, "/frame_ms/p95") / figure(&flight, "/frame_ms/median");
        let large = bench(&format!("{scene} --size 1920x1080 --quality high --frames 1"));
        let megabytes = figure(&large, "/gpu_bytes") / 1e6;
        println!("| `{scene}` | {launch:.1} | {spread:.2} | {megabytes:.0} |");
    }
}

fn compare_terrain_sizes() {
    let [coarse, fine] = [(1025, 8), (4097, 2)].map(|(samples, cell_size)| {
        let land = format!("terrain.noise.samples={samples} --set terrain.cell_size={cell_size}");
        let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
        let report = bench(&format!("{} --frames 20 --set {land}", file.path().display()));
        figure(&report, "/frame_ms/median")
    });
    println!("\nThe same land at 1025 and 4097 samples a side: {coarse:.0} and {fine:.0} ms");
}

fn main() {
    let named = |scene: &&str| std::env::args().any(|argument| argument == *scene);
    let chosen = Vec::from_iter(SCENES.into_iter().filter(named));
    let scenes = if chosen.is_empty() { &SCENES[..] } else { &chosen };
    compare_presets(scenes);
    measure_running(scenes);
    if chosen.is_empty() {
        compare_terrain_sizes();
    }
}
