//! Tracks, the camera afloat, labels and maps, as they come out in pictures.

use glam::Vec3;

use super::BYTES;
use crate::passes::post::map::Scale;
use crate::quality::Quality;
use crate::scene::{Map, Scene};
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

/// A pond with its floor at 2, and beyond a ridge at 6 a hollow with its floor at 0.
const BASINS: &str = "camera = { position = [0, 110, 1], look_at = [0, 0, 0] }\n\
    lake = [{ at = [-25, 0], level = 5 }]\n[terrain]\ncell_size = 2\nscatter = false\n[terrain.noise]\nsamples = 65\nlandform = [\
    { at = [0, 0], radius = 1000, elevation = 12 }, { at = [0, 0], radius = 20, blend = 15, elevation = 6 },\
    { at = [-25, 0], radius = 8, blend = 12, elevation = 2 }, { at = [25, 0], radius = 8, blend = 12, elevation = 0 }]\n";
const FILLING: &str =
    "[[track]]\nkey = 'lake.0.level'\ntimes = [0, 9]\nvalues = [0, 9]\nease = 'linear'\n";

fn open(text: &str) -> (World, Shot) {
    let world = World::load(&Scene::parse(text).unwrap()).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_size(96, 54).with_quality(Quality::Medium);
    (world, shot)
}

fn mean_difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / a.len() as f32
}

#[test]
fn a_rising_lake_looks_as_the_still_does_and_bakes_and_compiles_nothing() {
    let (rising, shot) = open(&format!("{BASINS}{FILLING}"));
    let mut renderer = renderer();
    let target = renderer.gpu().target(shot.size, BYTES);
    renderer.warm_up_tracks(&rising, &shot, BYTES).unwrap();
    let compiled = renderer.runtime.pipelines.count();
    for time in [0.0, 3.0, 7.0] {
        renderer.draw(&rising, &shot.clone().at_time(time), &target).unwrap();
        assert!(
            !renderer
                .diagram(&rising, &shot.clone().at_time(time + 1.0))
                .unwrap()
                .contains("[bakes]")
        );
    }
    assert_eq!(renderer.runtime.pipelines.count(), compiled);

    assert!(renderer.render_layers(&rising, &shot).unwrap().water.iter().all(|it| *it == 0.0));
    for level in [3.0, 5.0, 8.0] {
        let (still, shot) = (
            open(&BASINS.replace("level = 5", &format!("level = {level}"))).0,
            shot.clone().at_time(level),
        );
        let [moved, expected] =
            [&rising, &still].map(|world| renderer.render_layers(world, &shot).unwrap());
        let errors = [
            mean_difference(&moved.water, &expected.water),
            mean_difference(&moved.light, &expected.light),
        ];
        assert!(
            expected.water.contains(&1.0) && errors[0] < 0.002 && errors[1] < 0.005,
            "{level}: {errors:?}"
        );
    }
}

#[test]
fn a_wind_that_rises_or_turns_late_in_a_clip_flings_nothing_about() {
    const SEA: &str = "ocean = {}\nwind.speed = 12\ncamera = { position = [3000, 9, 0], look_at = [3000, 5, -20] }\n";
    let change = |tracks: &str| {
        let (world, shot) = open(&format!("{SEA}{tracks}"));
        let [a, b] = [501.0, 501.02]
            .map(|time| renderer().render_linear(&world, &shot.clone().at_time(time)).unwrap());
        mean_difference(&a, &b)
    };
    let track = |key, times, values| {
        format!("[[track]]\nkey = 'wind.{key}'\ntimes = {times}\nvalues = {values}\n")
    };
    let wind =
        |times, speeds, bearings| track("speed", times, speeds) + &track("from", times, bearings);
    // The same wind, pausing on its way. Another range of speeds would give another sea, whose whitecaps
    // outweigh all else that changes.
    let steady =
        change(&wind("[500, 500.9, 501.1, 502]", "[10, 12, 12, 14]", "[260, 270, 270, 280]"));
    let rising = change(&wind("[500, 502]", "[10, 14]", "[260, 280]"));
    assert!(rising < 1.5 * steady, "{rising} {steady}");
}

#[test]
fn a_floating_camera_keeps_its_height_over_the_waves() {
    let clearances = |float: bool| {
        let camera =
            format!("position = [0, 8, 0], look_at = [0, 0, -0.01], fov = 5, float = {float}");
        let (world, shot) =
            open(&format!("ocean = {{}}\nwind.speed = 15\ncamera = {{ {camera} }}"));
        let layers = [0.0, 2.0, 4.0, 7.0]
            .map(|time| renderer().render_layers(&world, &shot.clone().at_time(time)).unwrap());
        layers.iter().map(|it| (it.z[27 * 96 + 48] - 8.0).abs()).fold(0.0, f32::max)
    };
    assert!(
        clearances(true) < 0.1 && clearances(false) > 0.5,
        "{} {}",
        clearances(true),
        clearances(false)
    );
}

#[test]
fn labels_stand_in_their_corner_or_over_their_place_and_can_be_switched_off() {
    const PLAIN: &str = "camera = { position = [0, 0, 0], look_at = [0, 0, -1], fov = 90 }\n";
    let picture = |text: &str, is_on| {
        let (world, mut shot) = open(&format!("{PLAIN}{text}"));
        shot.effects.labels = is_on;
        renderer().render(&world, &shot.with_size(200, 200)).unwrap()
    };
    let plain = picture("", true);
    let covered = |label: &str, is_on| {
        let labelled = picture(&format!("label = [{{ text = 'é', {label} }}]"), is_on);
        let changed = labelled.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != plain[(x, y)]);
        changed
            .map(|(x, y, _)| [x, y, x, y])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    };
    assert_eq!(covered("corner = 'bottom-right'", true).unwrap()[2..], [192, 192]);
    let [left, _, right, bottom] = covered("at = [5, -5, -10]", true).unwrap();
    assert!(
        left.midpoint(right).abs_diff(150) <= 1 && bottom.abs_diff(151) <= 1,
        "{left} {right} {bottom}"
    );
    for (label, is_on) in
        [("at = [0, 0, 10]", true), ("times = [1, 2]", true), ("size = 0.1", false)]
    {
        assert_eq!(covered(label, is_on), None, "{label}");
    }
}

#[test]
fn a_map_shows_the_legends_colour_for_the_depth_in_any_light() {
    for light in ["", "temperature = 4000\nexposure = 2\n[sun]\nelevation = -20"] {
        let (world, shot) = open(&format!(
            "{BASINS}[effects]\nbloom = false\n[picture]\nmap = 'depth'\nmap_max = 10\n{light}"
        ));
        let picture = renderer().render(&world, &shot).unwrap();
        let seen = Vec3::from_slice(&picture[(37, 27)].0.map(f32::from)) / 255.0;
        let wanted = Scale::of(&world.at(0.0), Map::Depth).color_at(0.3);
        assert!(seen.abs_diff_eq(wanted, 0.012), "{seen} {wanted}");
    }
}
