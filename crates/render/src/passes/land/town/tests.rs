//! A town in the frame.

use glam::{DVec3, Vec2, Vec3};
use image::Rgb32FImage;

use super::*;
use crate::camera::Camera;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

/// Level ground at 0 m, with a flat-roofed block 12 m high and a road to the east of it.
fn world(terrain: &str, rest: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    let map = r#"{"type":"FeatureCollection","crs":{"properties":{"name":"eyewall:scene"}},"features":[
        {"type":"Feature","properties":{"building":"apartments","height":12,"roof:shape":"flat","building:colour":"white"},
         "geometry":{"type":"Polygon","coordinates":[[[-10,-10],[10,-10],[10,10],[-10,10],[-10,-10]]]}},
        {"type":"Feature","properties":{"highway":"service","width":12},
         "geometry":{"type":"LineString","coordinates":[[30,-70],[30,70]]}},
        {"type":"Feature","properties":{"natural":"wood"},
         "geometry":{"type":"Polygon","coordinates":[[[-60,-60],[60,-60],[60,-30],[-60,-30],[-60,-60]]]}}]}"#;
    let scene = format!(
        "[town]\nfeatures = 'map.geojson'\n[sky]\nclouds = 0\n[terrain]\ncell_size = 2\n{terrain}\n[terrain.noise]\n\
         samples = 65\nlandform = [{{ at = [0, 0], radius = 1000, elevation = 0 }},\
         {{ at = [0, 42], radius = 18, blend = 4, elevation = -3 }}]\n{rest}"
    );
    std::fs::write(folder.path().join("map.geojson"), map).unwrap();
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    image::RgbImage::from_pixel(4, 4, [30, 60, 200].into())
        .save(folder.path().join("blue.png"))
        .unwrap();
    World::load(&Scene::open(folder.path().join("scene.toml")).unwrap()).unwrap()
}

fn shot(world: &World, position: [f64; 3], look_at: [f64; 3]) -> Shot {
    let camera = Camera::looking_at(DVec3::from(position), DVec3::from(look_at), 50.0);
    Shot { camera, ..Shot::new(world, None).unwrap() }
        .with_size(96, 96)
        .with_quality(Quality::Medium)
}

fn from_above(world: &World) -> Shot {
    shot(world, [0.0, 100.0, 0.1], [0.0; 3])
}

/// With the town, and without.
fn pictures(world: &World, shot: &Shot) -> [Rgb32FImage; 2] {
    [true, false].map(|is_on| {
        let mut shot = shot.clone();
        shot.effects.town = is_on;
        renderer().render_linear(world, &shot).unwrap()
    })
}

fn color_at(picture: &Rgb32FImage, shot: &Shot, point: [f32; 3]) -> Vec3 {
    let pixel = View::main(&shot.camera, shot.size, 1.0).pixel_of(point.into()).unwrap();
    Vec3::from(picture.get_pixel(pixel.x as u32, pixel.y as u32).0)
}

#[test]
fn a_building_stands_at_its_height_and_casts_a_shadow_beside_a_grey_road() {
    let world = world("scatter = false", "[sun]\nazimuth = 90\nelevation = 30");
    let shot = from_above(&world);
    let z = renderer().render_layers(&world, &shot).unwrap().z;
    assert!((z[48 * 96 + 48] - 88.0).abs() < 0.2, "{}", z[48 * 96 + 48]);
    let [with, without] = pictures(&world, &shot);
    let dimmed = |x: f32| {
        color_at(&with, &shot, [x, 0.0, 0.0]).y / color_at(&without, &shot, [x, 0.0, 0.0]).y
    };
    assert!(dimmed(-22.0) < 0.6 && dimmed(-40.0) > 0.85, "{} {}", dimmed(-22.0), dimmed(-40.0));
    let [road, grass] = [&with, &without].map(|it| color_at(it, &shot, [30.0, 0.0, 0.0]));
    assert!(road.z > 0.8 * road.y && grass.z < 0.6 * grass.y, "{road} {grass}");
}

#[test]
fn a_building_shows_in_a_mirror_and_in_the_rains_shelter() {
    let world = world(
        "scatter = false",
        "[wind]\nspeed = 0\n[[lake]]\nat = [0, 42]\nlevel = -0.5\n[rain]\nrate = 5",
    );
    let shot = shot(&world, [0.0, 3.0, 58.0], [0.0, 0.0, 0.0]);
    for texture in ["reflection", "rain shelter"] {
        let [with, without] = [true, false].map(|is_on| {
            let mut shot = Shot { show: Some(texture.to_owned()), ..shot.clone() };
            shot.camera.position.z = if texture == "reflection" { 58.0 } else { 18.0 };
            shot.effects.town = is_on;
            renderer().render(&world, &shot).unwrap()
        });
        let changed = with.pixels().zip(without.pixels()).filter(|(a, b)| a != b).count();
        assert!(changed > 200, "{texture}: {changed}");
    }
}

#[test]
fn windows_light_at_dusk() {
    let brightest_over_median = |elevation: i32| {
        let world =
            world("scatter = false", &format!("[sun]\nazimuth = 0\nelevation = {elevation}"));
        let picture = renderer()
            .render_linear(&world, &shot(&world, [0.0, 6.0, 22.0], [0.0, 6.0, 0.0]))
            .unwrap();
        let mut reds = Vec::from_iter(picture.pixels().map(|it| it[0]));
        reds.sort_by(f32::total_cmp);
        reds[reds.len() * 99 / 100] / reds[reds.len() / 2]
    };
    let [day, dusk] = [30, -4].map(brightest_over_median);
    assert!(day < 2.0 && dusk > 4.0, "{day} {dusk}");
}

#[test]
fn a_roof_takes_its_colour_from_a_photo() {
    let world = world("drape = 'blue.png'", "");
    let shot = from_above(&world);
    let roof = color_at(&pictures(&world, &shot)[0], &shot, [0.0, 12.0, 0.0]);
    assert!(roof.z > 3.0 * roof.x, "{roof}");
}

#[test]
fn trees_fill_a_wood_and_keep_off_roofs_and_roads() {
    let world = world("forest = 1", "");
    let scenery = renderer()
        .scenery(&world, &from_above(&world), IVec2::splat(9), Vec2::splat(128.0))
        .unwrap();
    let within = |least: [f32; 2], most: [f32; 2]| {
        let places = scenery.plants.iter().map(|it| Vec2::new(it.position.x, it.position.z));
        places.filter(|it| it.cmpgt(least.into()).all() && it.cmplt(most.into()).all()).count()
    };
    assert!(within([-60.0; 2], [20.0, -30.0]) > 25);
    assert_eq!([within([-11.0; 2], [11.0; 2]), within([24.0, -60.0], [36.0, 60.0])], [0; 2]);
}

#[test]
fn a_farther_view_takes_coarser_tiles_and_in_the_end_none() {
    let world = world("", "");
    let site = TownSite::of(&world).unwrap();
    let pages = Pages { tiles: site.tiles(), site, pages: HashMap::default(), frame: 0 };
    let finest = [25.0, 100.0, 190.0, 400.0, 4000.0].map(|height| {
        let shot = shot(&world, [0.0, height, 0.1], [0.0; 3]);
        pages
            .select(&View::main(&shot.camera, shot.size, 1.0), 1.6, None)
            .iter()
            .map(|(key, _)| key.0)
            .min()
    });
    assert_eq!(
        finest,
        [Some(Detail::Fine), Some(Detail::Medium), Some(Detail::Coarse), Some(Detail::Boxes), None]
    );
}

#[test]
fn a_flood_stains_a_wall_as_high_as_it_has_stood() {
    let source = "[[flow.source]]\nat = [0, -15]\nradius = 4\nrate = [[0, 120], [8, 120], [9, 0]]";
    let world =
        world("scatter = false", &format!("[sun]\nazimuth = 0\n[flow]\nduration = 60\n{source}"));
    let shot = shot(&world, [0.0, 2.0, -15.0], [0.0, 2.0, 0.0]);
    let [before, after] = [0.0, 60.0]
        .map(|time| renderer().render_linear(&world, &shot.clone().at_time(time)).unwrap());
    let [low, high] = [0.5, 4.0].map(|y| {
        let red = |picture| {
            (-2..=2).map(|x| color_at(picture, &shot, [x as f32, y, -10.0]).x).sum::<f32>()
        };
        red(&after) / red(&before)
    });
    assert!(low < 0.7 && (high - 1.0).abs() < 0.05, "{low} {high}");
}
