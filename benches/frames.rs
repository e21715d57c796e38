//! Times every view of every built-in scene, and compares its pictures with `reference`.
//! Names on the command line choose scenes: `cargo bench --bench frames -- storm`.

use std::path::Path;
use std::process::Command;

use eyewall::{Quality, Renderer, Scene, Shot, World};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, FlipPool};
use serde_json::Value;

const SCENES: [&str; 8] = ["storm", "gale", "lake", "ocean", "rain", "toon", "flood", "town"];
const WIDTH: u32 = 640;
const HEIGHT: u32 = 360;

/// What `eyewall bench` reports for these arguments.
fn bench(arguments: &str) -> Value {
    let size = if arguments.contains("--size") {
        String::new()
    } else {
        format!("--size {WIDTH}x{HEIGHT}")
    };
    report(&format!("bench {arguments} {size}"))
}

fn report(arguments: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eyewall"));
    let output = command.args(arguments.split_whitespace()).arg("--json").output().unwrap();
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

/// Past the strike that a storm opens with, and well into the flood.
fn time_of(scene: &str) -> f64 {
    if scene == "flood" { 15.0 } else { 2.0 }
}

/// The mean FLIP error of one sample at `low` and at `medium`, and of the picture that the viewer
/// settles on at `medium`.
fn against_reference(renderer: &mut Renderer, world: &World, shot: &Shot) -> [f32; 3] {
    let mut picture = |quality, samples| {
        let shot = shot.clone().with_size(WIDTH, HEIGHT).with_quality(quality);
        let image = renderer.render(world, &shot.with_samples(samples)).unwrap();
        FlipImageRgb8::with_data(WIDTH, HEIGHT, &image::DynamicImage::from(image).into_rgb8())
    };
    let reference = picture(Quality::Reference, 1);
    [(Quality::Low, 1), (Quality::Medium, 1), (Quality::High, 8)].map(|(quality, samples)| {
        let map =
            nv_flip::flip(reference.clone(), picture(quality, samples), DEFAULT_PIXELS_PER_DEGREE);
        FlipPool::from_image(&map).mean()
    })
}

fn compare_presets(scenes: &[&str]) {
    println!(
        "| View | Low, ms | Medium, ms | CPU, ms | FLIP, low | FLIP, medium | FLIP, settled |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut renderer = Renderer::new().unwrap();
    for scene in scenes {
        let (world, time) = (World::load(&Scene::open(scene).unwrap()).unwrap(), time_of(scene));
        for view in views(scene) {
            let reports = ["low", "medium"].map(|quality| {
                bench(&format!(
                    "{scene} --view {view} --time {time} --quality {quality} --frames 20"
                ))
            });
            let cpu = figure(&reports[1], "/cpu_ms/median");
            let [low, medium] = reports.map(|each| figure(&each, "/frame_ms/median"));
            let shot = Shot::new(&world, Some(&view)).unwrap().at_time(time);
            let errors =
                against_reference(&mut renderer, &world, &shot).map(|it| format!("{it:.3}"));
            println!(
                "| `{scene}` `{view}` | {low:.0} | {medium:.0} | {cpu:.2} | {} |",
                errors.join(" | ")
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
        let large = bench(&format!("{scene} --size 1920x1080 --quality high --frames 1 --time 2"));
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

fn measure_flow() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        report(&format!("simulate flood --set flow.duration=120 -o {}", folder.path().display()));
    let rate = figure(&run, "/cell_updates") / figure(&run, "/seconds");
    println!("\nThe flow of `flood`: {:.1} million cell updates a second", rate / 1e6);
}

fn main() {
    let named = |scene: &&str| std::env::args().any(|argument| argument == *scene);
    let chosen = Vec::from_iter(SCENES.into_iter().filter(named));
    let scenes = if chosen.is_empty() { &SCENES[..] } else { &chosen };
    compare_presets(scenes);
    measure_running(scenes);
    if scenes.contains(&"flood") {
        measure_flow();
    }
    if chosen.is_empty() {
        compare_terrain_sizes();
    }
}
