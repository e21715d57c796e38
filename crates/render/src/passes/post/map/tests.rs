//! The maps of a flood show their legend's colour for its figure.

use std::fs;

use glam::{IVec2, Vec3};

use super::Scale;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::solver::run_to_end;
use crate::testing::{renderer, runtime};
use crate::world::World;

fn grid(value: impl Fn(i32) -> f32) -> String {
    let values = String::from_iter((0..40 * 40).map(|it| format!("{} ", value(it % 40))));
    format!("ncols 40\nnrows 40\nxllcorner 5000\nyllcorner 7000\ncellsize 1\n{values}")
}

/// Level ground 40 m across, with a step up of 2 m along its east side, seen from above at a pixel
/// a metre.
fn world(keys: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    let house = |x: i32| {
        let ring = [[0, 0], [6, 0], [6, 6], [0, 6], [0, 0]].map(|[a, b]| [5000 + x + a, 7017 + b]);
        format!(
            r#"{{"type":"Feature","properties":{{}},"geometry":{{"type":"Polygon","coordinates":[{ring:?}]}}}}"#
        )
    };
    let scene = format!(
        "camera = {{ position = [0, 229, 0.01], look_at = [0, 0, 0], fov = 10 }}\n\
         effects = {{ bloom = false, labels = false }}\n\
         terrain = {{ heightmap = 'ground.asc', scatter = false, surround = false }}\n{keys}"
    );
    for (name, text) in [
        ("ground.asc", grid(|x| if x < 30 { 0.0 } else { 2.0 })),
        ("water.asc", grid(|x| if x < 30 { 1.0 } else { 0.0 })),
        ("heap.asc", grid(|x| if x < 12 { 1.5 } else { 0.0 })),
        ("other.asc", grid(|x| [2.0, 1.0, 0.75, 0.25][x as usize / 10])),
        (
            "town.geojson",
            format!(r#"{{"type":"FeatureCollection","features":[{},{}]}}"#, house(7), house(32)),
        ),
        ("scene.toml", scene),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    World::load(&Scene::open(folder.path().join("scene.toml")).unwrap()).unwrap()
}

/// At the flow's end, across the middle of the picture.
fn colors(world: &World) -> Vec<Vec3> {
    colors_from_afar(world, 1.0)
}

/// The same view from so many times as far.
fn colors_from_afar(world: &World, times: f32) -> Vec<Vec3> {
    let mut shot = Shot::new(world, None).unwrap().with_size(40, 40).with_quality(Quality::Low);
    shot.camera.position *= f64::from(times);
    shot.camera.fov /= times;
    let picture = renderer().render(world, &shot.at_time(9.0)).unwrap();
    (0..40).map(|x| Vec3::from_slice(&picture[(x, 20)].0.map(f32::from)) / 255.0).collect()
}

#[track_caller]
fn assert_shows(world: &World, seen: Vec3, value: f32) {
    let scale = Scale::of(&world.at(9.0), world.scene.keys.picture.map.unwrap());
    let steps = scale.marks.array_windows().map(|[a, b]| ((value - a) / (b - a)).clamp(0.0, 1.0));
    let wanted = scale.color_at(steps.sum::<f32>() / 5.0);
    assert!(seen.abs_diff_eq(wanted, 0.03), "{value}: {seen} is not {wanted}");
}

const STILL: &str = "[flow]\nduration = 1\nedges = 'closed'\ninitial_depth = 'water.asc'";

#[test]
fn change_is_this_runs_greatest_depth_less_the_others_wherever_either_was_wet() {
    let world = world(&format!("picture = {{ map = 'change', against = 'other.asc' }}\n{STILL}"));
    let seen = colors(&world);
    for (x, change) in [(5, -1.0), (15, 0.0), (25, 0.25), (35, -0.25)] {
        assert_shows(&world, seen[x], change);
    }
}

#[test]
fn a_wet_building_has_the_colour_of_its_depth_and_a_dry_one_is_grey() {
    let town = "town = { features = 'town.geojson', height = 4 }";
    let world = world(&format!("picture.map = 'buildings'\n{town}\n{STILL}"));
    let seen = colors(&world);
    assert_shows(&world, seen[10], 1.0);
    assert!(seen[35].abs_diff_eq(Vec3::new(0.8, 0.8, 0.78), 0.03), "{}", seen[35]);
    assert!(seen[20].distance(seen[10]) > 0.2, "the water is left as it is");
    for from_afar in [20.0, 40.0].map(|times| colors_from_afar(&world, times)) {
        assert_shows(&world, from_afar[10], 1.0);
        assert!(from_afar[35].abs_diff_eq(seen[35], 0.03), "{}", from_afar[35]);
    }
}

#[test]
fn hazard_is_that_of_the_whole_run() {
    let flow = "[flow]\nduration = 4\nedges = 'closed'\ninitial_depth = 'heap.asc'";
    let world = world(&format!("picture = {{ map = 'hazard', map_max = 4 }}\n{flow}"));
    let (seen, flow) = (colors(&world), world.flow.as_ref().unwrap());
    let report = run_to_end(&mut runtime(), flow, &[], &[], |_| Ok(())).unwrap();
    for x in [6, 18] {
        let hazard = report.hazard[flow.grid.index(IVec2::new(x, 20)).unwrap()];
        assert!(hazard > 0.5, "{hazard}");
        assert_shows(&world, seen[x as usize], hazard);
    }
}
