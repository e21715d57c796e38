//! Samples, the shutter, and the viewer's temporal anti-aliasing.

use glam::{UVec2, Vec2};
use half::f16;
use image::RgbaImage;

use super::Renderer;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Aim;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

const SIZE: UVec2 = UVec2::new(128, 72);
const FRAME: f64 = 1.0 / 30.0;

/// A sailing boat crosses a calm sea from west to east.
const CROSSING: &str = "ocean = {}\nwind.speed = 0\nsky.clouds = 0\neffects = { wakes = false, foam = false }\n\
    camera = { position = [0, 9, 16], look_at = [0, 2, 0] }\nprop = [{ model = 'builtin:sailboat.obj', heading = 90 }]\n\
    track = [{ key = 'prop.0.at', times = [0, 1], values = [[-6, 0], [6, 0]], ease = 'linear' }]\n";

fn open(text: &str) -> (World, Shot) {
    let world = World::load(&Scene::parse(text).or_else(|_| Scene::open(text)).unwrap()).unwrap();
    let shot =
        Shot::new(&world, None).unwrap().with_size(SIZE.x, SIZE.y).with_quality(Quality::Medium);
    (world, shot)
}

/// What a window shows once `draw` has had it.
fn on_screen(
    renderer: &mut Renderer,
    draw: impl FnOnce(&mut Renderer, &wgpu::Texture),
) -> RgbaImage {
    let target = renderer.gpu().target(SIZE, super::BYTES);
    renderer.live = Default::default();
    draw(renderer, &target);
    let bytes = crate::gpu::readback::texture(renderer.gpu(), &target).unwrap();
    RgbaImage::from_raw(SIZE.x, SIZE.y, bytes).unwrap()
}

/// The last of so many frames, each `step` after the one before, that lead up to the shot.
fn played(world: &World, shot: &Shot, frames: u32, step: f64) -> RgbaImage {
    on_screen(&mut renderer(), |renderer, target| {
        for left in (0..frames).rev() {
            renderer
                .draw(world, &shot.clone().at_time(shot.time - f64::from(left) * step), target)
                .unwrap();
        }
    })
}

fn rendered(world: &World, shot: &Shot, samples: u32) -> RgbaImage {
    renderer().render(world, &shot.clone().with_samples(samples)).unwrap()
}

fn greens(picture: &RgbaImage) -> impl Iterator<Item = f32> {
    picture.pixels().map(|pixel| f32::from(pixel[1]))
}

/// The root of the mean square, in steps of a byte.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    (greens(a).zip(greens(b)).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
        / SIZE.element_product() as f32)
        .sqrt()
}

#[test]
fn sixteen_samples_flicker_a_third_as_much_and_are_no_softer() {
    // The boat creeps a tenth of a pixel a frame, so all that does not change steadily is its rigging's crawl.
    const STEP: f64 = 0.0025;
    let (world, shot) = open(CROSSING);
    let clip = |samples| {
        [0.0, 1.0, 2.0]
            .map(|frame| rendered(&world, &shot.clone().at_time(0.5 + frame * STEP), samples))
    };
    let [one, sixteen] = [1, 16].map(clip);
    let flicker = |[a, b, c]: &[RgbaImage; 3]| {
        greens(a)
            .zip(greens(b))
            .zip(greens(c))
            .map(|((a, b), c)| (a - 2.0 * b + c).powi(2))
            .sum::<f32>()
    };
    let detail = |it: &RgbaImage| {
        greens(it).zip(greens(it).skip(SIZE.x as usize)).map(|(a, b)| (a - b).abs()).sum::<f32>()
    };
    assert!(flicker(&sixteen) < flicker(&one) / 3.0, "{}", flicker(&sixteen) / flicker(&one));
    // One sample's stairs and grain count as detail, so sharpness is held against the reference's.
    let reference =
        renderer().render(&world, &shot.at_time(0.5).with_quality(Quality::Reference)).unwrap();
    assert!(detail(&sixteen[0]) > detail(&reference) * 0.9);
}

#[test]
fn samples_take_no_more_memory_and_owe_nothing_to_earlier_frames() {
    let (world, shot) = open(CROSSING);
    let first = rendered(&world, &shot, 3);
    played(&world, &shot.clone().at_time(0.4), 2, FRAME);
    assert!(first == rendered(&world, &shot, 3));
    let mut renderer = renderer();
    let [few, many] = [2, 12].map(|samples| {
        renderer.render(&world, &shot.clone().with_samples(samples)).map(|_| renderer.gpu_bytes())
    });
    assert!(many.unwrap() <= few.unwrap());
}

#[test]
fn a_camera_that_rides_the_waves_takes_no_more_memory_from_frame_to_frame() {
    let (world, shot) = open(&CROSSING.replace("camera = {", "camera = { float = true,"));
    on_screen(&mut renderer(), |renderer, target| {
        // This frees what other tests have left.
        renderer.render(&world, &shot).unwrap();
        let bytes = Vec::from_iter((0..8).map(|frame| {
            renderer.draw(&world, &shot.clone().at_time(f64::from(frame) * FRAME), target).unwrap();
            renderer.gpu_bytes()
        }));
        assert!(bytes[7] <= bytes[3], "{bytes:?}");
    });
}

#[test]
fn high_takes_four_samples_where_it_cannot_supersample() {
    let shot = open("").1.with_quality(Quality::High);
    let counts = [720, 900, 1080, 2160]
        .map(|height| shot.clone().with_size(height * 16 / 9, height).sample_count());
    assert_eq!(counts, [1, 4, 4, 4]);
}

#[test]
fn an_open_shutter_gives_the_mean_of_the_times_that_it_spans() {
    let (world, shot) = open(CROSSING);
    let shot = Shot { interval: 0.4, ..shot.at_time(0.5).with_samples(8) };
    let water = |shot: &Shot| renderer().render_layers(&world, shot).unwrap().water;
    let blurred = water(&Shot { shutter: 0.5, ..shot.clone() });
    let stills =
        [0.425, 0.475, 0.525, 0.575].map(|time| water(&shot.clone().at_time(time).with_samples(2)));
    let error = |of: &[f32]| {
        (0..of.len())
            .map(|at| (of[at] - stills.iter().map(|it| it[at]).sum::<f32>() / 4.0).powi(2))
            .sum::<f32>()
    };
    assert!(
        error(&blurred) < error(&water(&shot)) / 4.0,
        "{} {}",
        error(&blurred),
        error(&water(&shot))
    );
}

#[test]
fn a_still_camera_converges_on_many_samples_even_from_a_lower_resolution() {
    let (world, shot) = open(CROSSING);
    let (shot, low) = (shot.clone().at_time(0.5), Shot { resolution: 0.64, ..shot.at_time(0.5) });
    let truth = rendered(&world, &shot, 16);
    for (shot, share) in [(&shot, 0.6), (&low, 0.9)] {
        let [alone, blended] = [rendered(&world, shot, 1), played(&world, shot, 20, 0.0)]
            .map(|it| difference(&it, &truth));
        assert!(blended < share * alone, "{blended} {alone}");
    }
    let paused = shot.with_samples(16);
    let refined = on_screen(&mut renderer(), |renderer, target| {
        while renderer.refine(&world, &paused, target).unwrap() {}
        assert_eq!(renderer.refine(&world, &paused, target), Ok(false));
    });
    assert!(refined == truth);
}

#[test]
fn neither_a_boat_nor_rain_leaves_a_ghost() {
    for rain in ["", "rain.rate = 60"] {
        let (world, shot) = open(&format!("{CROSSING}{rain}"));
        let shot = shot.at_time(0.7);
        let truth = rendered(&world, &shot, 8);
        let [alone, blended] = [rendered(&world, &shot, 1), played(&world, &shot, 10, FRAME)]
            .map(|it| difference(&it, &truth));
        assert!(blended < 0.8 * alone, "{rain}: {blended} {alone}");
    }
}

#[test]
fn motion_vectors_lead_to_where_a_boat_and_a_cloud_were() {
    let vector = |world: &World, shot: &Shot, pixel: UVec2| {
        let mut renderer = renderer();
        on_screen(&mut renderer, |renderer, target| {
            [-0.1, 0.0].iter().for_each(|by| {
                drop(renderer.draw(world, &shot.clone().at_time(shot.time + by), target))
            });
        });
        let texels: Vec<[f16; 4]> = renderer.motion_vectors();
        Vec2::from_slice(&texels[(pixel.y / 2 * SIZE.x / 2 + pixel.x / 2) as usize].map(f32::from))
    };
    let pixels_per_radian = SIZE.y as f32 / 2.0 / 30_f32.to_radians().tan();
    let (world, shot) = open(
        &CROSSING.replace("[0, 9, 16], look_at = [0, 2, 0]", "[0, 0.4, 16], look_at = [0, 0.4, 0]"),
    );
    let [hull, sea] = [SIZE / 2 - UVec2::Y, UVec2::new(5, 60)]
        .map(|pixel| vector(&world, &shot.clone().at_time(0.5), pixel));
    assert!(
        hull.abs_diff_eq(Vec2::X * -1.2 / 15.0 * pixels_per_radian, 0.4) && sea.length() < 0.02,
        "{hull} {sea}"
    );

    // Seen from its axis, a storm that turns anticlockwise runs from right to left.
    let (world, shot) = open(
        "ocean = {}\nstorm.spin = 10\neffects.orb = false\ncamera = { position = [0, 2000, 0], look_at = [0, 2000, -9] }",
    );
    let wall = vector(&world, &shot, SIZE / 2);
    assert!(wall.abs_diff_eq(Vec2::X * 1.12_f32.to_radians() * pixels_per_radian, 0.05), "{wall}");
}

#[test]
fn no_light_is_left_in_the_history_after_a_flash() {
    let (world, dark) = open(
        "ocean = {}\nsun.elevation = -20\nstorm.strike_rate = 0\ncamera = { position = [0, 9, 0], look_at = [0, 2000, -900], fov = 150 }",
    );
    let struck = Shot { called_strikes: vec![0.0], ..dark.clone() };
    let brightness = |shot: &Shot, time| {
        greens(&played(&world, &shot.clone().at_time(time), 4, 0.2)).sum::<f32>()
    };
    assert!(brightness(&struck, 0.02) > 1.1 * brightness(&dark, 0.02));
    assert!((brightness(&struck, 0.66) / brightness(&dark, 0.66) - 1.0).abs() < 0.01);
}

#[test]
fn amortised_frames_are_as_true_and_leave_render_as_it_was() {
    let (world, shot) = open("storm");
    let flown = |frame: u32| {
        let mut shot =
            Shot { aim: Aim::Steered, ..shot.clone() }.at_time(2.0 + f64::from(frame) / 60.0);
        shot.camera.position.x += f64::from(frame) * 0.1;
        shot.camera.yaw += frame as f32 * 0.005;
        shot
    };
    let (alone, truth) = (rendered(&world, &flown(12), 1), rendered(&world, &flown(12), 8));
    let mut passes = Vec::new();
    let blended = on_screen(&mut renderer(), |renderer, target| {
        renderer.time_passes(true);
        for frame in 0..=12 {
            renderer.draw(&world, &flown(frame), target).unwrap();
            passes.extend(renderer.pass_times().unwrap().into_iter().map(|(name, _)| name));
        }
        renderer.time_passes(false);
    });
    let [blended_error, error] = [&blended, &alone].map(|it| difference(it, &truth));
    assert!(blended_error < error, "{blended_error} {error}");
    assert!(alone == rendered(&world, &flown(12), 1));
    let runs = ["storm march", "storm mirror march", "storm environment march"]
        .map(|name| passes.iter().filter(|it| **it == name).count());
    // So rough a sea reads its cloud from the environment map.
    assert!(passes.is_empty() || runs == [13, 0, 4], "{runs:?}");
}

#[test]
fn a_calm_mirror_is_drawn_in_alternate_frames() {
    let (world, shot) = open("ocean.wave_height = 0.2\nstorm = {}\neffects.lightning = false");
    let mut mirrors = Vec::new();
    on_screen(&mut renderer(), |renderer, target| {
        renderer.time_passes(true);
        for frame in 0..6 {
            let shot = shot.clone().at_time(f64::from(frame) / 60.0);
            renderer.draw(&world, &shot, target).unwrap();
            let times = renderer.pass_times().unwrap();
            let has_mirror = times.iter().any(|(name, _)| *name == "storm mirror march");
            mirrors.extend((!times.is_empty()).then_some(has_mirror));
        }
        renderer.time_passes(false);
    });
    // An adapter without timestamps names no passes.
    assert!(
        mirrors.is_empty() || mirrors == [true, false, true, false, true, false],
        "{mirrors:?}"
    );
}
