//! What holds for the frame as a whole.

use image::{DynamicImage, RgbaImage};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, FlipPool};

use super::*;
use crate::quality::Quality;
use crate::scene::Effects;
use crate::scene::Scene;
use crate::testing::renderer;

fn built_in(name: &str) -> (World, Shot) {
    let world = World::load(&Scene::open(name).unwrap()).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_size(256, 144).with_quality(Quality::Medium);
    (world, shot)
}

/// The mean FLIP error, and that of the worst hundredth: a mean alone would hide lost rain.
fn flip_errors(a: &RgbaImage, b: &RgbaImage) -> [f32; 2] {
    let [a, b] = [a, b].map(|image| {
        let rgb = DynamicImage::from(image.clone()).into_rgb8();
        FlipImageRgb8::with_data(rgb.width(), rgb.height(), &rgb)
    });
    let mut pool = FlipPool::from_image(&nv_flip::flip(a, b, DEFAULT_PIXELS_PER_DEGREE));
    [pool.mean(), pool.get_percentile(0.99, false)]
}

/// `EYEWALL_BLESS=1` renews the pictures. Look at them before committing.
#[test]
fn each_built_in_scene_matches_its_golden_picture() {
    const ALIKE: [f32; 2] = [0.025, 0.15];
    const ALIKE_ACROSS_DRIVERS: [f32; 2] = [0.08, 0.35];
    let within = |errors: [f32; 2], most: [f32; 2]| errors[0] < most[0] && errors[1] < most[1];
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/golden");
    let blesses = std::env::var_os("EYEWALL_BLESS").is_some();
    let adapter = renderer().gpu().name();
    if blesses {
        std::fs::write(folder.join("adapter.txt"), format!("{adapter}\n")).unwrap();
    }
    let made_by = std::fs::read_to_string(folder.join("adapter.txt")).unwrap();
    let most = if made_by.trim() == adapter { ALIKE } else { ALIKE_ACROSS_DRIVERS };
    let scenes = [
        ("storm", 0.0, "storm", "storm"),
        ("gale", 0.0, "spray", "waves"),
        ("lake", 0.0, "reflection", "toon"),
        ("ocean", 0.0, "foam", "waves"),
        ("rain", 0.0, "ripples", "wetness"),
        ("toon", 0.0, "waves", "wireframe"),
        ("flood", 16.0, "foam", "toon"),
        ("town", 6.0, "shadows", "town"),
    ];
    for (name, time, subtle_effect, plain_effect) in scenes {
        let (world, shot) = built_in(name);
        let shot = shot.at_time(time);
        let path = folder.join(format!("{name}.png"));
        let picture = renderer().render(&world, &shot).unwrap();
        if blesses {
            picture.save(&path).unwrap();
        }
        let golden = image::open(&path).unwrap().into_rgba8();
        let errors = flip_errors(&golden, &picture);
        assert!(within(errors, most), "{name}: {errors:?}");

        for (effect, most) in [(subtle_effect, ALIKE), (plain_effect, ALIKE_ACROSS_DRIVERS)] {
            let mut flipped = shot.clone();
            flipped.effects.set(effect, !shot.effects.is_on(effect));
            let errors = flip_errors(&golden, &renderer().render(&world, &flipped).unwrap());
            assert!(!within(errors, most), "{name} with {effect} flipped: {errors:?}");
        }
    }
}

#[test]
fn an_effect_that_is_off_runs_no_pass() {
    let (world, shot) = built_in("storm");
    let signs = [
        ("reflection", "|reflection|"),
        ("refraction", "|refraction|"),
        ("waves", "\"waves\""),
        ("bloom", "\"bloom\""),
    ];
    for (effect, sign) in signs {
        let mut without = shot.clone();
        without.effects.set(effect, false);
        let [on, off] = [&shot, &without].map(|shot| renderer().diagram(&world, shot).unwrap());
        assert!(on.contains(sign) && !off.contains(sign), "{effect}");
    }
}

#[test]
fn nothing_compiles_after_the_warm_up() {
    let (world, start) = built_in("storm");
    let start = start.with_size(48, 27);
    let mut renderer = Renderer::new().unwrap().for_window();
    let target = renderer.gpu().target(start.size, wgpu::TextureFormat::Rgba8Unorm);
    renderer.draw(&world, &start, &target).unwrap();
    for step in 0..Renderer::WARM_UP_STEPS {
        renderer.warm_up(&world, &start, wgpu::TextureFormat::Rgba8Unorm, step).unwrap();
    }
    let warm = renderer.runtime.pipelines.count();
    renderer.refine(&world, &start.settled(), &target).unwrap();
    assert_eq!(renderer.runtime.pipelines.count(), warm, "as the picture settles");
    let heights = [-30.0, 0.0, 2.0, 300.0, 9000.0].into_iter().cycle();
    for ((index, effect), height) in Effects::NAMES.iter().enumerate().zip(heights) {
        let mut shot = start.clone().at_time(index as f64 * 1.7);
        shot.camera.position.y = height;
        shot.camera.yaw += index as f32;
        for flipped in [effect, &Effects::NAMES[(index + 5) % Effects::NAMES.len()]] {
            shot.effects.set(flipped, !shot.effects.is_on(flipped));
            renderer.draw(&world, &shot, &target).unwrap();
            assert_eq!(renderer.runtime.pipelines.count(), warm, "{flipped}, {height} m up");
        }
    }
}
