//! The drawn ground: repairs, the margin, and generated terrain.

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::{Fixture, height};
use crate::import::Heightmap;
use crate::scene::Scene;
use crate::world::World;
use crate::world::raster::mask::Window;
use crate::world::terrain::relief::Relief;
use crate::world::terrain::{GroundLayout, repair};

fn generated(keys: &str) -> World {
    World::survey_only(&Scene::parse(&format!("[terrain.noise]\nsamples = 65\n{keys}")).unwrap())
        .unwrap()
}

fn survey(columns: usize, rows: usize, heights: Vec<f32>) -> Heightmap {
    let cell_size = DVec2::new(2.0, 3.0);
    Heightmap {
        columns,
        rows,
        cell_size,
        heights,
        height_step: 0.0,
        height_unit: 1.0,
        georeference: None,
    }
}

#[test]
fn a_gap_is_filled_without_spikes() {
    let slope = |place: Vec2| 100.0 + 0.3 * place.x;
    let site =
        Fixture::new(81, |place| if place.length() < 20.0 { f32::NAN } else { slope(place) });
    let world = site.load("surround = false");
    for x in (-25..25).map(|x| x as f32) {
        let rise = height(&world, x + 1.0, 3.0) - height(&world, x, 3.0);
        assert!((0.1..0.6).contains(&rise), "{rise} at {x}");
    }
}

#[test]
fn whole_metres_do_not_terrace() {
    for slope in [0.04, 0.15, 0.6] {
        let world = Fixture::new(161, |place| (place.x * slope).round()).load("surround = false");
        for x in (-50..50).map(|x| x as f32) {
            let rise = height(&world, x + 1.0, 0.0) - height(&world, x, 0.0);
            assert!((rise / slope - 1.0).abs() < 0.5, "{rise} for {slope} at {x}");
        }
    }
}

#[test]
fn the_margin_carries_on_the_edges_height_and_slope_to_the_horizon() {
    let hills = |place: Vec2| 8.0 * (place.x / 11.0).sin() * (place.y / 17.0).cos() + 0.1 * place.x;
    let world = Fixture::new(101, hills).load("");
    let ground = world.ground.as_ref().unwrap();
    for at in Window::of_size(IVec2::splat(103)).border() {
        let place = at.as_vec2() - 51.0;
        assert!((ground.height_at(place) - hills(place)).abs() < 0.35, "{place}");
    }
    assert!((ground.layout.place(Vec2::ZERO).x / -60_050.0 - 1.0).abs() < 0.01);
}

/// The lowest and the highest ground on a circle about the origin.
fn range_at(world: &World, radius: f32) -> [f32; 2] {
    let places = (0..400_u16).map(|step| Vec2::from_angle(step.into()) * radius);
    let heights = places.map(|place| height(world, place.x, place.y));
    heights.fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

#[test]
fn no_peak_is_invented_around_a_survey_but_generated_hills_carry_on() {
    // A valley whose sides are still climbing at the edge, where they reach 40 m.
    let valley = |place: Vec2| 0.7 * place.x.abs() + 5.0 * (place.y / 7.0).sin();
    for keys in ["", "[ocean]\nlevel = -20"] {
        let world = Fixture::new(101, valley).load(keys);
        let highest = world.ground.as_ref().unwrap().heights.iter().copied().fold(0.0, f32::max);
        assert!(highest < 42.5, "{highest}");
        for radius in [200.0, 400.0, 5000.0] {
            let [low, high] = range_at(&world, radius);
            assert!(low > -5.1 && high < 0.0, "{low} to {high} at {radius}");
        }
    }
    let hills = "terrain = { cell_size = 2, height_range = [0, 40], noise.samples = 51 }";
    let [low, high] = range_at(&World::load(&Scene::parse(hills).unwrap()).unwrap(), 400.0);
    assert!((8.0..120.0).contains(&(high - low)), "{low} to {high}");
}

#[test]
fn a_large_survey_is_drawn_with_fewer_samples_over_the_same_ground() {
    for (columns, rows) in [(16_385, 16_385), (10_812, 10_812), (8000, 3), (4097, 4097)] {
        let layout = GroundLayout::new(&survey(columns, rows, Vec::new()), true);
        let width = Vec2::new(2.0 * (columns - 1) as f32, 3.0 * (rows - 1) as f32);
        assert!(layout.size.max_element() <= 8192 && layout.core_size().abs_diff_eq(width, 0.01));
        assert_eq!(layout.core().size().x == columns as i32, columns == 4097);
    }
    let ramp = survey(100, 4, (0..400).map(|index| (index % 100) as f32).collect());
    let fewer = repair::resampled(&ramp, IVec2::new(34, 2));
    assert!((1..33).all(|x| (fewer.at(IVec2::new(x, 1)) - 3.0 * x as f32).abs() < 1e-3));

    let site = Fixture::new(2, |_| 0.0);
    let heights = (0..8400 * 3).map(|index| format!("{} ", (index % 8400 - 4200_i32).abs()));
    let header = "ncols 8400\nnrows 3\nxllcorner 500000\nyllcorner 4000000\ncellsize 1\n";
    site.write("ground.asc", &(header.to_owned() + &heights.collect::<String>()));
    let world = site.load("surround = false\n[[lake]]\nlevel = 100");
    assert!(world.notices.iter().any(|notice| notice.contains("downsampled")));
    assert_eq!(world.lakes()[0].cells, 201 * 3);
    assert!(
        world.at(0.0).water_at(DVec2::X * 99.0).is_some()
            && world.at(0.0).water_at(DVec2::X * 103.0).is_none()
    );
}

#[test]
fn noise_has_the_strength_that_it_claims() {
    let relief = Relief::new(7);
    for shape in [Relief::wave, Relief::ridge, Relief::rough] {
        let places = Window::of_size(IVec2::splat(100)).samples();
        let values: Vec<f32> = places.map(|at| shape(&relief, at.as_vec2() * 1.37, 1)).collect();
        let mean = values.iter().sum::<f32>() / 1e4;
        let deviation = (values.iter().map(|value| value * value).sum::<f32>() / 1e4).sqrt();
        assert!(mean.abs() < 0.06 && (deviation - 1.0).abs() < 0.1, "{mean}, {deviation}");
    }
}

#[test]
fn generated_land_follows_its_keys() {
    let heights = |keys: &str| generated(keys).survey.unwrap().heights.clone();
    let plain = heights("");
    assert_eq!(plain, heights(""));
    assert_ne!(plain, heights("seed = 2"));
    assert_eq!(plain.iter().copied().fold(0.0, f32::max), 400.0);

    let island = heights("island = true\nlandform = [{at = [0, 0], radius = 9, elevation = 77}]");
    assert!(island[..65].iter().all(|&edge| edge == 0.0));
    assert_eq!(island[65 * 32 + 30..][..5], [77.0; 5]);
}

#[test]
fn the_chosen_camera_looks_at_the_data_of_a_survey_that_is_mostly_gaps() {
    let middle = Vec2::new(70.0, -60.0);
    for radius in [4.0, 25.0] {
        let site =
            Fixture::new(201, |at| if at.distance(middle) < radius { 5.0 } else { f32::NAN });
        let camera = site.load("").view(None, 0.0).unwrap().camera;
        let to_middle = Vec3::new(middle.x, 5.0, middle.y) - camera.position.as_vec3();
        assert!(to_middle.angle_between(camera.forward()) < 0.1, "{camera:?}");
        assert!(to_middle.length() < 4.0 * radius.max(8.0), "{camera:?}");
    }
}
