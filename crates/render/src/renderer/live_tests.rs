//! The viewer's frames: what they cost, and that waiting for nothing leaves them true.

use glam::UVec2;

use super::{BYTES, Renderer};
use crate::gpu::readback;
use crate::graph::Budget;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::{DAMMED_TROUGH, renderer};
use crate::world::World;

const FRAME: f64 = 1.0 / 60.0;

fn open(scene: &Scene, size: UVec2, time: f64) -> (World, Shot) {
    let world = World::load(scene).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_quality(Quality::Medium);
    (world, Shot { size, time, interval: FRAME, ..shot })
}

fn later(shot: &Shot, frames: u32) -> Shot {
    shot.clone().at_time(shot.time + f64::from(frames) * FRAME)
}

/// A little over what `eyewall bench --all --size 320x180 --time 4 --frames 24` counts. Over so
/// many frames, rare work such as a flow's checkpoint has about its true share.
/// Raise one only with a reason. A sea's triangles count twice, since its top and its underside are
/// drawn apart, each culling the other's. Props are two draws for the same reason.
#[test]
fn each_built_in_scene_keeps_to_its_budget_and_never_waits() {
    // Passes, draws, thousands of triangles, and megabytes of traffic.
    let limits = [
        ("storm", [41, 74, 89, 78]),
        ("gale", [43, 54, 226, 81]),
        ("flood", [34, 69, 95, 145]),
        ("lake", [36, 84, 54, 53]),
        ("ocean", [35, 45, 57, 54]),
        ("rain", [39, 78, 110, 67]),
        ("toon", [28, 46, 39, 37]),
        ("town", [30, 72, 48, 69]),
    ];
    let mut excesses = Vec::new();
    for (name, most) in limits {
        let (world, shot) = open(&Scene::open(name).unwrap(), UVec2::new(320, 180), 4.0);
        let mut renderer = renderer();
        let target = renderer.gpu().target(shot.size, BYTES);
        let frames = Vec::from_iter((0..28).map(|frame| {
            renderer.runtime.wait().unwrap();
            renderer
                .count_costs(|it| it.draw(&world, &later(&shot, frame), &target).map(drop))
                .unwrap()
        }));
        let Budget { waits, passes, draws, triangles, traffic_bytes } = Budget::mean(&frames[4..]);
        let counts = [passes, draws, triangles.div_ceil(1000), traffic_bytes.div_ceil(1_000_000)];
        println!("{name}: {counts:?}");
        if waits > 0 || counts.iter().zip(most).any(|(&count, most)| count > most) {
            excesses.push(format!("{name}: {waits} waits, and {counts:?} against {most:?}"));
        }
    }
    assert!(excesses.is_empty(), "{excesses:#?}");
}

/// Makes the shared renderer a window's, for as long as `frames` takes.
fn in_window<T>(frames: impl FnOnce(&mut Renderer) -> T) -> (T, Budget) {
    let mut renderer = renderer();
    renderer.runtime.compiles_in_background = true;
    renderer.runtime.begin_budget();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| frames(&mut renderer)));
    renderer.runtime.compiles_in_background = false;
    (outcome.unwrap(), renderer.runtime.end_budget())
}

/// As a window's loop does, but it lets the GPU finish each frame.
fn next_frame(renderer: &mut Renderer) {
    while renderer.is_compiling() {
        renderer.poll().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let fence = renderer.gpu().fence();
    while !fence.is_passed() {
        renderer.poll().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

#[test]
fn a_window_plays_a_flood_without_a_wait_and_settles_on_what_render_gives() {
    let boat =
        "[[flow.breach]]\nlake = 0\nstart = 0\n[[prop]]\nmodel = 'builtin:boat.obj'\nat = [-4, 0]";
    let scene = Scene::parse(&format!("{DAMMED_TROUGH}{boat}")).unwrap();
    let (world, start) = open(&scene, UVec2::new(96, 54), 0.0);
    let last = later(&start, 180).with_samples(2);
    let target = renderer().gpu().target(start.size, BYTES);
    let (boat, budget) = in_window(|renderer| {
        for frame in (0..180).step_by(6) {
            renderer.draw(&world, &later(&start, frame), &target).unwrap();
            next_frame(renderer);
        }
        let (late, _) = renderer.aim_late(&world, &last, true).unwrap().unwrap();
        while renderer.refine(&world, &last, &target).unwrap() {
            next_frame(renderer);
        }
        next_frame(renderer);
        late.moment.poses[0].position
    });
    assert_eq!(budget.waits, 0);
    let shown = readback::texture(renderer().gpu(), &target).unwrap();
    // Another world's flow runs again from its start.
    let (world, _) = open(&scene, start.size, 0.0);
    assert!(shown == *renderer().render(&world, &last).unwrap());
    let [before, exact] =
        [174, 180].map(|it| renderer().poses(&world, &later(&start, it))[0].position);
    let [miss, travel] = [boat, before].map(|it| (it - exact).with_y(0.0).length());
    assert!(travel > 0.1 && miss < 0.1 * travel, "{miss} m off after {travel} m");
}

#[test]
fn a_floating_camera_is_not_late_for_its_wave() {
    let text = "ocean = {}\nwind.speed = 15\ncamera = { float = true, position = [0, 3, 0], look_at = [0, 3, -50] }";
    let (world, start) = open(&Scene::parse(text).unwrap(), UVec2::new(32, 18), 1.0);
    let target = renderer().gpu().target(start.size, BYTES);
    let (cameras, budget) = in_window(|renderer| {
        Vec::from_iter((0..12).map(|frame| {
            next_frame(renderer);
            renderer.draw(&world, &later(&start, frame), &target).unwrap()
        }))
    });
    assert_eq!(budget.waits, 0);
    let exact =
        |frame| renderer().aim(&world, &later(&start, frame)).unwrap().shot.camera.position.y;
    let miss = |frame: u32| (cameras[frame as usize].unwrap().position.y - exact(frame)).abs();
    let missed: f64 = (6..12).map(miss).sum();
    let moved: f64 = (6..12).map(|frame| (exact(frame) - exact(frame - 1)).abs()).sum();
    assert!(missed < 0.1 * moved, "{missed} m off, where a frame's lag is {moved} m");
}
