//! Foam at the shore, and wakes.

use super::*;
use crate::shot::Splash;

#[test]
fn foam_travels_toward_coasts_that_face_all_four_ways() {
    let island = |place: Vec2| (60.0 - place.abs().max_element()) * 0.05;
    let world = Setting::new("[ocean]\n[wind]\nspeed = 6\n").with_ground(2.0, island).world();
    for seaward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        // Foam against distance from the shore, half a metre a step.
        let [before, after] = [3.0, 3.7].map(|time| {
            let mut shot =
                map_shot(&world, (seaward * 76.0).as_dvec2().into(), 32.0, 64).at_time(time);
            let with = light(&world, &shot);
            shot.effects.foam = false;
            let without = light(&world, &shot);
            let foam = |out: i32, along: i32| {
                let pixel =
                    32.0 + seaward * (out as f32 + 0.5) + seaward.perp() * (along as f32 + 0.5);
                color_at(&with, pixel).x - color_at(&without, pixel).x
            };
            Vec::from_iter(
                (-28..32).map(|out| (-16..16).map(|along| foam(out, along)).sum::<f32>()),
            )
        });
        let likeness = |shift: i32| {
            (8..52)
                .map(|index| before[index as usize] * after[(index + shift) as usize])
                .sum::<f32>()
        };
        let shift = (-8..=8).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))).unwrap();
        assert!(shift < 0, "facing {seaward}: {shift}");
    }
}

#[test]
fn a_far_shallow_shoreline_holds_still() {
    let world = Setting::new("[ocean]\n")
        .with_ground(40.0, |place| -place.y / 200.0 + place.x / 900.0)
        .world();
    let wet = |step: f64| {
        let shot = shot(&world, [step, 300.0 + step, 5000.0 + step], [0.0; 3], [320, 180]);
        Vec::from_iter(
            renderer()
                .texels::<[u32; 4]>(&world, &shot, "water surfaces")
                .iter()
                .map(|texel| texel[0] != 0),
        )
    };
    let first = wet(0.0);
    assert!(first[88 * 320 + 160..].iter().step_by(320).take(4).eq(&[false, false, true, true]));
    for step in [0.01, 0.02, -0.01] {
        assert!(wet(step).iter().zip(&first).filter(|(a, b)| a != b).count() <= 2);
    }
}

fn steepness(pixel: &image::Rgb<f32>) -> f32 {
    pixel[0].hypot(pixel[1])
}

#[test]
fn rings_spread_and_die_away() {
    let world = Setting::new(STILL_SEA).world();
    let mut shot = map_shot(&world, [0.0; 2], 20.0, 256);
    shot.splashes.push(Splash { position: DVec3::ZERO, time: 0.0, size: 1.0 });
    let [young, old, dying] = [1.0, 4.0, 7.9].map(|age| {
        let picture = shown(&world, &shot.clone().at_time(age), "wakes");
        let radii = picture
            .enumerate_pixels()
            .filter(|(.., pixel)| steepness(pixel) > 0.003)
            .map(|(x, ..)| x.abs_diff(128));
        (radii.max().unwrap_or(0), picture.pixels().map(steepness).fold(0.0, f32::max))
    });
    assert!(
        old.0 > 2 * young.0 && old.1 < young.1 / 2.0 && dying.1 < 0.001,
        "{young:?} {old:?} {dying:?}"
    );
}

#[test]
fn a_boat_leaves_kelvins_v_at_any_time() {
    let path = "path = [[0, 0], [0, -9000], [9000, -9000], [9000, 9000], [0, 9000]]\nspeed = 3";
    let world = Setting::new(STILL_SEA).with_box(path, [2.0, 1.0, 6.0], [0.0; 3]).world();
    for time in [0.0, 604_800.0] {
        let pose = world.at(0.0).pose(0, time);
        let mut shot =
            map_shot(&world, [pose.position.x, pose.position.z], 120.0, 400).at_time(time);
        shot.camera.yaw = pose.bearing;
        let picture = shown(&world, &shot, "wakes");
        // The projector sees 144 m, and the boat heads up the picture.
        let half_width = |behind: f32| {
            let row = (200.0 + behind * 400.0 / 144.0) as u32;
            (0..400)
                .filter(|&x| steepness(picture.get_pixel(x, row)) > 0.004)
                .map(|x| x.abs_diff(200))
                .max()
                .unwrap_or(0) as f32
                * 144.0
                / 400.0
        };
        let spread = (half_width(25.0) - half_width(5.0)) / 20.0;
        assert!(
            (0.3..0.48).contains(&spread) && half_width(65.0) == 0.0 && half_width(-8.0) == 0.0,
            "{time} s: {spread}"
        );
        assert!(picture.get_pixel(200, 225)[2] > 0.2, "foam follows the stern");
    }
}

#[test]
fn wakes_stay_finite_at_extremes_of_speed_and_count() {
    let boat = |setting: Setting, index: usize| {
        let speed = [200.0, 1e-9, 3.0][index % 3];
        setting.with_box(
            &format!("path = [[0, 0], [{}, 1], [0, 2]]\nspeed = {speed}", index % 7 + 1),
            [[0.001, 1.0, 40.0][index % 5 % 3]; 3],
            [0.0; 3],
        )
    };
    let world = (0..60).fold(Setting::new("[ocean]\n"), boat).world();
    let picture = light(&world, &shot(&world, [0.0, 90.0, 60.0], [0.0; 3], [64, 36]).at_time(77.0));
    assert!(picture.iter().all(|value| value.is_finite()));
}
