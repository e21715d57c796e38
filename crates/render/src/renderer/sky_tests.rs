//! Cumulus, and the shadows of lights other than the sun.

use half::f16;
use image::Rgb32FImage;

use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

const CLAY: &str = "terrain = { cover = 'clay', height_range = [0, 0.001], cell_size = 400, noise.samples = 65 }\n\
    sky.haze = 0\neffects.bloom = false\n";

fn open(text: &str) -> (World, Shot) {
    let world = World::load(&Scene::parse(text).unwrap()).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_size(64, 64).with_quality(Quality::Medium);
    (world, shot)
}

fn light(world: &World, shot: &Shot) -> Rgb32FImage {
    renderer().render_linear(world, shot).unwrap()
}

/// The share of the pixels that are less than 0.7 times as bright as with shadows off.
fn shadowed(text: &str) -> f32 {
    let (world, mut shot) = open(text);
    let with = light(&world, &shot);
    shot.effects.shadows = false;
    with.pixels().zip(light(&world, &shot).pixels()).filter(|(a, b)| a[1] < 0.7 * b[1]).count()
        as f32
        / 4096.0
}

#[test]
fn mist_is_finite_straight_away_from_the_sun() {
    for step in 0..24_u8 {
        let (azimuth, elevation) = (f64::from(step) * 14.7, 5.0 + f64::from(step));
        let sun = format!("sun = {{ azimuth = {azimuth}, elevation = {elevation} }}");
        let (world, mut shot) = open(&format!("{CLAY}sky.mist = 1\n{sun}"));
        let ([sine, cosine], up) =
            (<[f64; 2]>::from(azimuth.to_radians().sin_cos()), elevation.to_radians());
        let toward_sun = glam::dvec3(sine * up.cos(), up.sin(), -cosine * up.cos());
        // So narrow that many rays round to just past the opposite of the sun.
        shot.camera = crate::camera::Camera::looking_at(toward_sun * 50.0, glam::DVec3::ZERO, 0.1);
        assert!(light(&world, &shot).iter().all(|it| (1e-3..10.0).contains(it)), "{sun}");
    }
}

#[test]
fn cloud_lights_the_ground_alike_at_every_preset() {
    let camera = "camera = { position = [0, 9, 0], look_at = [0, 0, -1] }";
    let (world, shot) = open(&format!("{CLAY}sky.cumulus = 0.5\nsun.elevation = 12\n{camera}"));
    let [low, medium, high] = [Quality::Low, Quality::Medium, Quality::High].map(|quality| {
        light(&world, &shot.clone().with_quality(quality)).pixels().map(|it| it[1]).sum::<f32>()
    });
    assert!([low, medium].iter().all(|it| (it / high - 1.0).abs() < 0.04), "{low} {medium} {high}");
}

#[test]
fn cumulus_covers_and_shades_the_share_that_was_asked() {
    for cover in [0.15, 0.6] {
        let sky = format!("{CLAY}sky.cumulus = {cover}\nsun.elevation = 89\n");
        let (world, shot) = open(&format!(
            "{sky}camera = {{ position = [0, 4e4, 0], look_at = [0, 0, 0], fov = 29 }}"
        ));
        let texels: Vec<[f16; 4]> = renderer().texels(&world, &shot.with_size(256, 256), "cumulus");
        let covered =
            texels.iter().filter(|it| f32::from(it[3]) < 0.5).count() as f32 / texels.len() as f32;
        let below = "sky.cloud_base = 2e4\ncamera = { position = [0, 1e4, 0], look_at = [0, 0, 0], fov = 90 }";
        let shaded = shadowed(&format!("{sky}{below}"));
        assert!(
            (covered - cover).abs() < 0.1 && (shaded - cover).abs() < 0.1,
            "{covered} {shaded}"
        );
    }
}

#[test]
fn cumulus_has_a_level_base() {
    let sky = "sky = { cumulus = 0.5, cloud_base = 1000 }\n";
    let covered = |elevation: u32| {
        let (world, shot) = open(&format!(
            "{sky}camera = {{ position = [0, {elevation}, 0], look_at = [9, {elevation}, 0], fov = 1 }}"
        ));
        let texels: Vec<[f16; 4]> = renderer().texels(&world, &shot, "cumulus");
        // These rays are level, or sink a little.
        texels[texels.len() / 2..].iter().any(|it| f32::from(it[3]) < 0.5)
    };
    assert!(covered(1060) && !covered(920));
}

const LOOKING_UP: &str = "wind.speed = 20\neffects.bloom = false\n\
    camera = { position = [0, 9, 0], look_at = [0, 59, -90], fov = 50 }\n";

/// The mean difference between two pictures' values.
fn difference<T: Copy + Into<f32>>(a: &[T], b: &[T]) -> f32 {
    a.iter().zip(b).map(|(&a, &b)| (a.into() - b.into()).abs()).sum::<f32>() / a.len() as f32
}

#[test]
fn the_default_sky_has_the_same_clouds_at_medium_and_high() {
    let (world, shot) = open(LOOKING_UP);
    let shot = shot.with_size(128, 128);
    let [medium, high, other] =
        [(Quality::Medium, 0.0), (Quality::High, 0.0), (Quality::High, 40.0)].map(
            |(quality, time)| light(&world, &shot.clone().with_quality(quality).at_time(time)),
        );
    let [settling, drifting] = [medium, other].map(|it| difference(&it, &high));
    assert!(settling < 0.3 * drifting, "{settling} {drifting}");
}

#[test]
fn the_viewers_map_of_the_sky_follows_the_clouds_drift() {
    let (world, shot) = open(LOOKING_UP);
    let shot = Shot { interval: 0.1, ..shot.with_size(96, 96) };
    let mut renderer = renderer();
    let target = renderer.gpu().target(shot.size, super::BYTES);
    for frame in 0..=50 {
        renderer.draw(&world, &shot.clone().at_time(f64::from(frame) * 0.1), &target).unwrap();
    }
    let shown = crate::gpu::readback::texture(renderer.gpu(), &target).unwrap();
    let [then, now] = [0.0, 5.0].map(|time| {
        difference(&shown, &renderer.render(&world, &shot.clone().at_time(time)).unwrap())
    });
    assert!(now < 0.5 * then, "{now} {then}");
}

#[test]
fn the_default_sky_neither_hides_nor_shades_the_land() {
    let above = "camera = { position = [0, 1e4, 0], look_at = [0, 0, 0], fov = 90 }";
    let (world, shot) = open(&format!("{CLAY}{above}"));
    let picture = light(&world, &shot);
    let greens = || picture.pixels().map(|it| it[1]);
    let (darkest, brightest) = (greens().fold(f32::MAX, f32::min), greens().fold(0.0, f32::max));
    assert!(darkest > 0.7 * brightest, "{darkest} {brightest}");
}

#[test]
fn cumulus_is_in_the_mirror_and_costs_nothing_where_there_is_none() {
    let passes = |keys: &str| {
        let (world, shot) = open(&format!(
            "ocean = {{}}\ncamera = {{ position = [0, 9, 0], look_at = [0, 0, -90] }}\n{keys}"
        ));
        renderer().diagram(&world, &shot).unwrap()
    };
    assert!(passes("sky.cumulus = 0.4").contains("cumulus mirror march"));
    for keys in
        ["sky.clouds = 0", "effects.clouds = false", "sky.cumulus = 0.4\neffects.clouds = false"]
    {
        assert!(!passes(keys).contains("cumulus") && !passes(keys).contains("spray"));
    }
}

#[test]
fn a_lamp_the_orb_and_a_flash_cast_shadows() {
    let night = format!(
        "{CLAY}sun.elevation = -90\nsky.clouds = 1\ncamera = {{ position = [0, 30, 0], look_at = [0, 0, 0] }}\n\
         prop = [{{ model = 'builtin:house.obj', at = [0, 0] }}]\n"
    );
    let storm = "storm = { center = [900, 0], radius = 2500, strike_rate = 0 }";
    // The lamp is barely above a roof 29 m long, which by ray casting hides two thirds of the view
    // from it. Faces that are turned away are dark with or without shadows, and so do not count.
    let lamp = "light = [{ position = [9, 14, 0], lumens = 1e6 }]";
    for (lights, most) in [(lamp, 0.6), (storm, 0.4)] {
        let share = shadowed(&format!("{night}{lights}"));
        assert!((0.01..most).contains(&share), "{lights}: {share}");
    }
    let (world, mut shot) = open(&format!("{night}effects.orb = false\n{storm}"));
    let layers =
        |shot: &Shot| renderer().texels::<u16>(&world, shot, "shadow maps").len() / (512 * 512);
    let calm = layers(&shot);
    shot.called_strikes = vec![-0.02];
    assert_eq!(layers(&shot), calm + 1);
}

#[test]
fn a_probe_gives_the_values_of_the_texture_on_show() {
    let (world, shot) =
        open("ocean = {}\nwind.speed = 0\ncamera = { position = [0, 30, 0], look_at = [0, 0, 0] }");
    let (mut renderer, probe) = (renderer(), Some(glam::Vec2::splat(0.5)));
    let probed = Shot { show: Some("water surfaces".into()), probe, ..shot.clone() };
    renderer.render(&world, &probed).unwrap();
    assert!((renderer.probed_texel().unwrap()[0] - 30.0).abs() < 0.01);
    renderer.render(&world, &shot).unwrap();
    assert_eq!(renderer.probed_texel(), None);
}
