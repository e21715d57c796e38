//! What tracks do to the world: its water, its props, its sun and its labels.

use glam::{DVec2, DVec3, Vec2};
use proptest::prelude::*;

use super::{Fixture, seeded};
use crate::scene::Scene;
use crate::world::{SunAngles, World};

fn world(text: &str) -> World {
    World::load(&Scene::parse(text).unwrap()).unwrap()
}

fn track(key: &str, times: &str, values: &str) -> String {
    format!("[[track]]\nkey = '{key}'\ntimes = {times}\nvalues = {values}\nease = 'linear'\n")
}

/// Two bowls, whose floors are at 2 and at 0, and between them a ridge at 6.
fn two_bowls() -> Fixture {
    Fixture::new(41, |at: Vec2| match at.x {
        0.0 => 6.0 + at.y.abs(),
        _ => (at.abs() - Vec2::X * 10.0).length() * 0.6 + if at.x < 0.0 { 2.0 } else { 0.0 },
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_rising_lake_has_the_figures_of_one_filled_to_its_level(seed: u32, x in -100.0..100.0, time in 0.0..1.0) {
        let land = format!(
            "terrain = {{ height_range = [0, 40], surround = false, noise = {{ samples = 65, seed = {seed}, wavelength = 40 }} }}\n\
             lake = [{{ at = [{x}, 5], dams = [[[-130, 30], [130, 50]]] }}]\n"
        );
        let rising = world(&(land + &track("lake.0.level", "[0, 1]", "[0, 40]")));
        let filled = World::survey_only(&rising.scene.held_at(time)).unwrap();
        let (lake, expected) = (rising.at(time).lakes[0].clone(), &filled.lakes[0]);
        prop_assert_eq!((lake.level, lake.cells, lake.area), (expected.level, expected.cells, expected.area));
        prop_assert!((lake.volume - expected.volume).abs() < 1e-3 && (lake.max_depth - expected.max_depth).abs() < 1e-6);
    }
}

#[test]
fn a_lake_starts_empty_and_a_hollow_stays_dry_until_it_spills_into_it() {
    let site = two_bowls();
    let world = site
        .load(&format!("[[lake]]\nat = [-10, 0]\n{}", track("lake.0.level", "[0, 8]", "[0, 8]")));
    let is_wet =
        |time: f64| [-10.0, 10.0].map(|x| world.at(time).water_at(DVec2::new(x, 0.0)).is_some());
    assert_eq!([1.0, 5.0, 7.9].map(is_wet), [[false, false], [true, false], [true, true]]);
    assert_eq!(World::load(&world.scene.held_at(1.0)).unwrap().lakes[0].volume, 0.0);
}

#[test]
fn a_rising_sea_stays_out_of_a_polder_until_it_tops_the_dyke() {
    let site =
        Fixture::new(41, |at: Vec2| if (9.0..13.0).contains(&at.length()) { 3.0 } else { -1.0 });
    let world = site.load(&format!("[ocean]\n{}", track("ocean.level", "[0, 4]", "[0, 4]")));
    let is_wet =
        |time: f64| [18.0, 0.0].map(|x| world.at(time).water_at(DVec2::new(x, 0.0)).is_some());
    assert_eq!([0.0, 2.0, 3.5].map(is_wet), [[true, false], [true, false], [true, true]]);
}

#[test]
fn a_prop_travels_the_integral_of_its_speed_and_the_camera_and_a_light_go_with_it() {
    let scene = "ocean = {}\ncamera = { follow = 'a', position = [1, 2, 10], look_at = [1, 2, 0] }\n\
                 light = [{ on = 0, position = [0, 3, -4] }]\n\
                 prop = [{ name = 'a', model = 'builtin:boat.obj', path = [[0, 0], [90, 0], [90, 90]], speed = 1 }]\n";
    let (steady, hastening) =
        (world(scene), world(&(scene.to_owned() + &track("prop.0.speed", "[0, 10]", "[0, 6]"))));
    let (pose, expected) = (hastening.at(12.0).pose(0, 12.0), steady.at(0.0).pose(0, 30.0 + 12.0));
    assert!(pose.position.abs_diff_eq(expected.position, 1e-6) && pose.speed == 6.0);

    let ahead = crate::camera::direction(pose.bearing, 0.0).as_dvec3();
    let camera = hastening.view(None, 12.0).unwrap().camera;
    let expected = pose.position - ahead * 10.0 + ahead.cross(DVec3::Y) + DVec3::Y * 2.0;
    assert!(
        camera.position.abs_diff_eq(expected, 1e-4)
            && camera.forward().as_dvec3().abs_diff_eq(ahead, 1e-4)
    );
    let light = hastening.at(12.0).lights().next().unwrap().unwrap().position;
    assert!(light.abs_diff_eq(pose.position + ahead * 4.0 + DVec3::Y * 3.0, 1e-4));
}

/// The worked example of Reda and Andreas 2004, which is for thinner air.
#[test]
fn the_sun_is_where_nrel_puts_it() {
    let world = world("sun = { at = 2003-10-17T12:30:30-07:00, lon = -105.1786, lat = 39.742476 }");
    let [azimuth, elevation] =
        SunAngles::from_true_north(&world.scene.keys.sun, world.survey.as_deref());
    assert!((azimuth - 194.340_24).abs() < 0.001 && (90.0 - elevation - 50.111_62).abs() < 0.005);
    let nowhere = World::load(&Scene::parse("sun.at = 2003-10-17T12:30:30Z").unwrap());
    assert!(nowhere.err().unwrap().to_string().contains("`lon` and a `lat`"));
}

#[test]
fn a_dated_sun_is_turned_with_the_map_and_sets_without_a_jump() {
    // 36.1 degrees north, and 3.3 east of the central meridian.
    let site = Fixture::new(5, |_| 0.0);
    let grid = std::fs::read_to_string(site.0.path().join("ground.asc")).unwrap();
    site.write("ground.asc", &grid.replace("500000", "800000"));
    let evening = track("sun.at", "[0, 3600]", "[2024-03-20T17:40:00-08:00, 2024-03-21T02:40:00Z]");
    let world = site.load(&format!("crs = 'EPSG:32610'\n{evening}"));
    let turn = f64::from(world.view(None, 0.0).unwrap().sun.azimuth)
        - SunAngles::from_true_north(&world.scene.keys.sun, world.survey.as_deref())[0];
    assert!((turn + 1.965).abs() < 0.02, "{turn}");

    let elevations = Vec::from_iter(
        (0..120).map(|step| world.view(None, f64::from(step) * 30.0).unwrap().sun.elevation),
    );
    assert!(elevations[0] > 2.0 && elevations[119] < -4.0, "{elevations:?}");
    assert!(
        elevations.array_windows().all(|[a, b]| (0.05..0.16).contains(&(a - b))),
        "{elevations:?}"
    );
}

#[test]
fn labels_quote_the_moment_and_keep_to_their_times() {
    let labels = "[[label]]\ntext = '{time:.1} s: {lakes.0.name} at {lakes.0.level:.2}, of {terrain.columns}'\n\
                  [[label]]\ntext = 'spills at {lakes.0.spill_level:.0}'\ntimes = [4, 6]\n";
    let keys = format!(
        "[[lake]]\nname = '{{time}}'\nat = [-10, 0]\n{labels}{}",
        track("lake.0.level", "[0, 8]", "[0, 4]")
    );
    let world = two_bowls().load(&keys);
    let said = |time| Vec::from_iter(world.at(time).labels(None).into_iter().map(|it| it.2));
    assert_eq!(said(1.0), ["1.0 s: {time} at 0.50, of 41"]);
    assert_eq!(said(6.0), ["6.0 s: {time} at 3.00, of 41", "spills at 7"]);
}

#[test]
fn a_flow_takes_its_rain_from_the_track() {
    let keys = format!(
        "[rain]\n[flow]\nduration = 100\nspeed = 10\nrain = true\n{}",
        track("rain.rate", "[0, 8]", "[0, 72]")
    );
    let world = two_bowls().load(&keys);
    assert!((world.flow.as_ref().unwrap().rain.at(40.0) - 1e-5).abs() < 1e-9);
}
