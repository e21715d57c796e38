//! The storm's fit to a terrain, the thickness of the air, and the camera that sees through both.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::scene::Scene;
use crate::world::{StormEye, Weather, World, rain_extinction_per_m};

/// Mountains that are `width` metres across.
fn mountains(width: f32, keys: &str) -> World {
    let text = format!(
        "[terrain]\ncell_size = {}\nheight_range = [900, {}]\nsurround = false\n\
         noise = {{ samples = 33, erosion = 0, wavelength = {} }}\n{keys}",
        width / 32.0,
        900.0 + (width / 8.0).min(3000.0),
        width / 2.0,
    );
    World::load(&Scene::parse(&text).unwrap()).unwrap()
}

#[test]
fn heavy_rain_takes_2_7_per_kilometre_near_the_ground() {
    assert!((rain_extinction_per_m(25.0) * 1000.0 - 2.7).abs() < 0.01);
    let world = World::load(&Scene::parse("[rain]").unwrap()).unwrap();
    let at = |height: f32| Weather::new(&world.at(0.0), true).rain_haze_per_m(Vec3::Y * height);
    assert!((at(2.0) * 1000.0 - 2.7).abs() < 0.02, "{}", at(2.0));
    assert!([1e2, 1e3, 1e5].iter().all(|&height| at(height) * height < 0.1));
}

#[test]
fn the_chosen_camera_sees_the_ground_in_any_weather_on_any_size_of_terrain() {
    let weathers = [
        "",
        "[rain]\nrate = 2",
        "[rain]\nrate = 1000",
        "[sky]\nhaze = 100",
        "[storm]",
        "[storm]\n[rain]\n[[lake]]\nlevel = 920",
        "[storm]\nradius = 300",
        "[storm]\nradius = 2500\ncenter = [9000, 0]",
        "[storm]\ncenter = [3e6, 0]\n[rain]",
    ];
    for width in [200.0, 3000.0, 30_000.0, 1e6] {
        for keys in weathers {
            let world = mountains(width, keys);
            let camera = world.view(None, 0.0).unwrap().camera;
            let now = world.at(0.0);
            let (eye, weather) = (camera.position.as_vec3(), Weather::new(&now, true));
            // The lower half of the picture, down its middle.
            let rays = (1..10_u8).map(|row| camera.ray(Vec2::NEG_Y * f32::from(row) / 10.0, 1.0));
            let hits = rays.filter_map(|ray| world.at(0.0).pick(camera.position, ray));
            let seen = hits.filter(|(hit, _)| weather.is_clear_between(eye, hit.as_vec3()));
            assert!(seen.count() >= 2, "{width} m, {keys}: {camera:?}");
            if let Some(storm) = weather.storm {
                let outward = eye.xz().distance(storm.centre) / storm.radius;
                assert!(outward < 0.6 || eye.y < storm.base, "{width} m, {keys}: in the cloud");
            }
        }
    }
}

#[test]
fn a_storm_fits_the_terrain_in_whatever_its_keys_leave_open() {
    let eye =
        |world: &World| StormEye::new(&world.at(0.0), world.scene.keys.storm.as_ref().unwrap());
    let small = eye(&mountains(500.0, "[storm]"));
    let sizes = [small.radius, small.base - small.ground, small.top - small.base];
    assert!(Vec3::from(sizes).abs_diff_eq(Vec3::new(2500.0, 400.0, 4600.0), 0.01), "{small:?}");

    let large = eye(&mountains(20_000.0, "[storm]"));
    assert!(large.radius * 0.6 > 10_000.0 * 2_f32.sqrt() && large.base > 3400.0, "{large:?}");
    assert!(((large.top - large.base) / large.radius - 4600.0 / 2500.0).abs() < 1e-3);

    let missed = eye(&mountains(20_000.0, "[storm]\nradius = 2500\ncenter = [50000, 0]"));
    assert!((missed.base - 3800.0).abs() < 1.0 && missed.radius == 2500.0, "{missed:?}");
    let given = eye(&mountains(20_000.0, "[storm]\nradius = 900\nbase = 1000\ntop = 2000"));
    assert_eq!([given.radius, given.base, given.top], [900.0, 1000.0, 2000.0]);
}

#[test]
fn only_a_storms_eye_and_its_outside_are_clear_of_the_rains_haze_and_clouds() {
    let world = World::load(&Scene::parse("[rain]\n[storm]").unwrap()).unwrap();
    let air = |shows_storm: bool, east: f32| {
        let now = world.at(0.0);
        let (weather, eye) = (Weather::new(&now, shows_storm), Vec3::new(east, 1.0, 0.0));
        (weather.cloud_cover(eye), weather.rain_haze_per_m(eye) / rain_extinction_per_m(25.0))
    };
    for (cover, haze) in [air(false, 0.0), air(true, 20_000.0)] {
        assert!(cover == 1.0 && haze > 0.99, "{cover}, {haze}");
    }
    let (cover, haze) = air(true, 0.0);
    assert!(cover == 0.0 && (0.01..0.1).contains(&haze), "{cover}, {haze}");
    assert_eq!(air(true, 40_000.0), (0.0, 0.0), "outside the storm");
}

#[test]
fn a_fair_sky_is_cumulus_under_cirrus_and_any_other_keeps_its_own_cloud() {
    for (keys, kinds) in [
        ("", (true, true)),
        ("sky.clouds = 0.6", (true, true)),
        ("sky.clouds = 0", (false, false)),
        ("sky.clouds = 0.9", (false, false)),
        ("sky.cumulus = 0.3", (false, true)),
        ("sky = { cumulus = 0.3, clouds = 0 }", (false, false)),
        ("[rain]", (false, false)),
        ("[storm]", (false, false)),
        ("picture.style = 'toon'", (false, false)),
    ] {
        let world = World::load(&Scene::parse(keys).unwrap()).unwrap();
        let now = world.at(0.0);
        let weather = Weather::new(&now, true);
        assert_eq!((weather.has_overhead_cumulus(), weather.has_cirrus()), kinds, "{keys}");
    }
}
