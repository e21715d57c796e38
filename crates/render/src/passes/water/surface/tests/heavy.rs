//! Spray, breakers, and the water about a hull.

use super::waves::heights;
use super::*;
use crate::graph::Runtime;
use crate::passes::Stage;
use crate::passes::noise::Noise;

#[test]
fn spray_blows_off_a_gale_and_not_off_a_breeze() {
    let sprayed = |wind_speed: u32| {
        let world =
            Setting::new(&format!("[ocean]\nwave_height = 8\n[wind]\nspeed = {wind_speed}\n"))
                .world();
        let mut shot = shot(&world, [0.0, 30.0, 0.0], [0.0, 0.0, -90.0], [96, 54]);
        let with = light(&world, &shot);
        shot.effects.spray = false;
        mean_difference(&with, &light(&world, &shot))
    };
    assert!(sprayed(10) == 0.0 && sprayed(30) > 1e-3, "{}", sprayed(30));
}

#[test]
fn water_pours_off_a_deck_in_a_high_sea_and_not_in_a_low_one() {
    // This wind is too light to blow any crest off.
    let poured = |height: f32| {
        let sea = format!("[ocean]\nwave_height = {height}\n[wind]\nspeed = 13.5\n");
        let world = Setting::new(&sea).with_box("at = [0, 0]", [5.0, 4.0, 16.0], [0.0; 3]).world();
        let mut shot = shot(&world, [16.0, 8.0, 0.0], [0.0; 3], [96, 54]);
        let with = light(&world, &shot);
        shot.effects.spray = false;
        mean_difference(&with, &light(&world, &shot))
    };
    assert!(poured(0.5) == 0.0 && poured(5.0) > 1e-4, "{}", poured(5.0));
}

#[test]
fn from_below_a_hull_shades_the_water_under_it() {
    // One that is put at a position is no hull.
    let [afloat, fixed] = ["at = [0, 0]", "position = [0, 0, 0]"].map(|placement| {
        let setting = Setting::new("[ocean]\n[wind]\nspeed = 0\n");
        let world = setting.with_box(placement, [4.0, 1.0, 8.0], [0.0; 3]).world();
        let picture = light(&world, &shot(&world, [6.0, -7.0, 0.0], [0.0, -0.5, 0.0], [32; 2]));
        let middle = (0..16).map(|it| picture.get_pixel(14 + it % 4, 14 + it / 4)[1]);
        middle.fold(f32::MAX, f32::min)
    });
    assert!(afloat < 0.75 * fixed, "{afloat} against {fixed}");
}

#[test]
fn surf_runs_up_a_beach_and_drains_back() {
    let world =
        Setting::new("[ocean]\nwave_height = 2\n").with_ground(2.0, |place| place.x / 20.0).world();
    let reaches = (0..8).map(|second| {
        let mut shot = shot(&world, [0.0, 12.0, 0.0], [0.0; 3], [64; 2]).at_time(second.into());
        shot.camera.fov = 90.0;
        let texels: Vec<[u32; 4]> = renderer().texels(&world, &shot, "water surfaces");
        texels[32 * 64..33 * 64].iter().filter(|texel| texel[0] != 0).count() as f32 * 24.0 / 64.0
            - 12.0
    });
    let [least, most] = reaches.fold([f32::MAX, f32::MIN], |[a, b], it| [a.min(it), b.max(it)]);
    assert!(least < -0.3 && most > 1.5, "{least} {most}");
}

#[test]
fn a_ship_raises_real_waves() {
    let path = "path = [[0, 0], [0, -9000], [9000, -9000], [9000, 9000], [0, 9000]]\nspeed = 5";
    let world = Setting::new(STILL_SEA).with_box(path, [4.0, 1.0, 16.0], [0.0; 3]).world();
    let mut shot = shot(&world, [0.0, 14.0, 24.0], [0.0, 0.0, 24.0], [64; 2]);
    shot.camera.fov = 90.0;
    let tallest = |shot: &Shot| heights(&world, shot).into_iter().map(f32::abs).fold(0.0, f32::max);
    assert!(tallest(&shot) > 0.05, "{}", tallest(&shot));
    shot.effects.wakes = false;
    assert!(tallest(&shot) < 1e-3);
}

#[test]
fn no_water_shows_inside_an_open_hull() {
    let wet_share = |placement: &str| {
        let setting = Setting::new(STILL_SEA).with_box(placement, [4.0, 1.0, 4.0], [0.0; 3]);
        for file in setting.folder.path().read_dir().unwrap().flatten() {
            let without_lid =
                std::fs::read_to_string(file.path()).unwrap().replace("f 3 7 8 4\n", "");
            std::fs::write(file.path(), without_lid).unwrap();
        }
        let world = setting.world();
        let layers =
            renderer().render_layers(&world, &map_shot(&world, [0.0; 2], 3.0, 16)).unwrap();
        layers.water.iter().sum::<f32>() / 256.0
    };
    // One that is put at a position does not float, and has sunk.
    assert_eq!(["at = [0, 0]", "position = [0, 0, 0]"].map(wet_share), [0.0, 1.0]);
}

#[test]
fn streaks_of_foam_are_not_sheared() {
    const COUNT: u32 = 1 << 15;
    let world = Setting::new("[ocean]\n[wind]\nspeed = 30\n").world();
    let (moment, shot) = (world.at(0.0), Shot::new(&world, None).unwrap());
    let library = crate::shaders::builtin().with("windrows", include_str!("windrows.wgsl"));
    let mut runtime = Runtime::new(crate::testing::runtime().gpu, library);
    let mut graph = runtime.graph();
    let stage = Stage::new(&mut graph, &mut Default::default(), &moment, &shot);
    let noise = Noise::bake(&mut graph, &mut Default::default());
    let mut lanes = graph.buffer("lanes", COUNT as usize * 4);
    let pass = graph.pass("test", "windrows").with(&stage).with(&noise);
    pass.write("lanes", &mut lanes).dispatch(glam::uvec3(COUNT, 1, 1));
    graph.keep(&lanes);
    let lanes: Vec<f32> = graph.run().unwrap().read(&lanes).unwrap();
    let step = lanes.windows(2).map(|it| (it[0] - it[1]).abs()).fold(0.0, f32::max);
    assert!(lanes.iter().any(|&it| it > 0.8) && step < 0.1, "{step}");
}
