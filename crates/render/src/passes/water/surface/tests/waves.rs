//! The FFT, the sea that it raises, and the mesh that carries it.

use std::f64::consts::TAU;

use glam::DVec2;
use half::f16;

use super::*;
use crate::passes::water::surface::waves::{FREQUENCIES, complex, inverse_fft};

fn sea(wind_speed: f32) -> Setting {
    Setting::new(&format!("[ocean]\n[sky]\nclouds = 0\n[wind]\nspeed = {wind_speed}\n"))
}

#[test]
fn the_fft_agrees_with_a_plain_sum() {
    let value =
        |index: u32| (index.wrapping_mul(2_654_435_761) >> 8) as f32 / (1 << 23) as f32 - 1.0;
    let shape = complex(FREQUENCIES, FREQUENCIES, 2);
    let input: Vec<f32> = (0..shape.size.element_product() * 4).map(value).collect();
    let cycles = |index: u32| f64::from((index + 32) % FREQUENCIES) - 32.0;
    let mut runtime = crate::testing::runtime();
    for side in [64, 128, 256] {
        let mut graph = runtime.graph();
        let spectrum = graph.upload_texture("input", shape, &input);
        let field = inverse_fft(&mut graph, &spectrum, side, "field");
        graph.keep(&field);
        let output: Vec<[[f16; 2]; 2]> = graph.run().unwrap().read(&field).unwrap();

        for (x, y, pair) in
            [(0, 0, 0), (1, 0, 1), (5, 33, 0), (side - 1, 17, 1), (side / 2, side - 3, 0)]
        {
            let term = |(index, texel): (u32, &[Vec2; 2])| {
                let turns =
                    cycles(index) * f64::from(x) + cycles(index / FREQUENCIES) * f64::from(y);
                DVec2::from_angle(TAU * turns / f64::from(side)).rotate(texel[pair].as_dvec2())
            };
            let first_layer = (0..FREQUENCIES.pow(2)).zip(bytemuck::cast_slice(&input));
            let expected: DVec2 = first_layer.map(term).sum();
            let found = DVec2::from(output[(y * side + x) as usize][pair].map(f64::from));
            assert!(
                found.distance(expected) < 0.02 + 1e-3 * expected.length(),
                "{side}: {found}, not {expected}"
            );
        }
    }
}

/// The drawn surface's height at each pixel.
pub(super) fn heights(world: &World, shot: &Shot) -> Vec<f32> {
    let texels: Vec<[u32; 4]> = renderer().texels(world, shot, "water surfaces");
    let height = |(index, texel): (u32, &[u32; 4])| {
        let point = (UVec2::new(index % shot.size.x, index / shot.size.x).as_vec2() + 0.5)
            / shot.size.as_vec2()
            * 2.0
            - 1.0;
        shot.camera.position.y as f32
            + f32::from_bits(texel[0]) * shot.camera.ray(point * Vec2::new(1.0, -1.0), 1.0).y
    };
    (0..).zip(&texels).map(height).collect()
}

#[test]
fn the_drawn_sea_is_as_high_as_was_asked_and_its_crests_are_sharper_than_its_troughs() {
    for (ocean, wind_speed, expected) in [
        ("", 6.7, 1.0_f32),
        ("", 19.0, 5.5),
        ("wave_height = 12\nperiod = 14", 28.0, 12.0),
        ("wave_height = 1\nperiod = 12", 15.0, 1.0),
        ("wave_height = 4\nswell = [{ height = 3, period = 16, from = 10 }]", 0.0, 5.0),
    ] {
        let world =
            Setting::new(&format!("[wind]\nspeed = {wind_speed}\n[ocean]\n{ocean}\n")).world();
        let all = Vec::from_iter((0..12).map(f64::from).flat_map(|step| {
            let (x, up) = (step * 917.0, f64::from(expected) * 7.0);
            let mut shot = shot(&world, [x, up, -x], [x, 0.0, -x], [32; 2]).at_time(step * 3.7);
            (shot.camera.fov, shot.effects.spray) = (135.0, false);
            heights(&world, &shot)
        }));
        let mean = all.iter().sum::<f32>() / all.len() as f32;
        let moment =
            |power| all.iter().map(|it| (it - mean).powi(power)).sum::<f32>() / all.len() as f32;
        let (height, skew) = (4.0 * moment(2).sqrt(), moment(3) / moment(2).powf(1.5));
        assert!((height / expected - 1.0).abs() < 0.15, "{ocean:?} in {wind_speed} m/s: {height}");
        assert!(skew > 0.1 || wind_speed < 19.0, "{ocean:?} in {wind_speed} m/s: {skew}");
    }
}

#[test]
fn swell_runs_away_from_its_own_bearing() {
    let world =
        Setting::new("[wind]\nspeed = 0\n[[ocean.swell]]\nheight = 2\nperiod = 8\nfrom = 0\n")
            .world();
    let [before, after] = [0.0, 1.0].map(|time| {
        renderer().texels::<[f16; 4]>(
            &world,
            &map_shot(&world, [0.0; 2], 50.0, 8).at_time(time),
            "wave displacement",
        )
    });
    let likeness = |rows: usize| {
        (0..128 * 100)
            .map(|it| f32::from(before[it + 128 * 9][1]) * f32::from(after[it + 128 * rows][1]))
            .sum::<f32>()
    };
    // It travels 12.5 m in that second, and a row is 4.7 m.
    assert_eq!((0..19).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))), Some(12));
}

#[test]
fn waves_run_downwind() {
    let world = sea(8.0).world();
    let [before, after] = [0.0, 0.5].map(|time| {
        let shot = map_shot(&world, [0.0; 2], 50.0, 8).at_time(time);
        renderer().texels::<[f16; 4]>(&world, &shot, "wave displacement")
    });
    let likeness = |shift: usize| {
        (0..128 * 127)
            .map(|index| f32::from(before[index + 2][1]) * f32::from(after[index + shift][1]))
            .sum::<f32>()
    };
    assert!(likeness(4) > 1.3 * likeness(0), "a west wind sends them east");
}

#[test]
fn a_floating_thing_is_within_five_centimetres_of_the_drawn_surface() {
    let world = sea(10.0).with_box("at = [3, -2]", [0.2; 3], [0.0; 3]).world();
    let open_sea = sea(10.0).world();
    for time in [0.0, 1.7, 4.1, 604_800.0] {
        let shot = shot(&world, [3.0, 3.5, -2.0], [3.0, 0.0, -2.0], [33, 33]).at_time(time);
        let lift = renderer().texels::<[f32; 4]>(&world, &shot, "buoyancy")[0][0];
        let drawn = heights(&open_sea, &shot)[33 * 33 / 2];
        assert!((lift - drawn).abs() < 0.05, "{time} s: {lift} against {drawn}");
    }
}

#[test]
fn no_sky_shows_through_the_sea() {
    let world = sea(12.0).world();
    for (x, height) in [
        (0.0, 6.0),
        (47.99, 6.0),
        (48.01, 6.0),
        (80_000.0, 6.0),
        (80_063.9, 24.1),
        (-3071.9, 900.0),
    ] {
        let shot = shot(&world, [x, height, x], [x + 300.0, 0.0, x - 200.0], [320, 180]);
        let horizon = pixel_of(&shot, [x + 3e8, 0.0, x - 2e8]).y.max(0.0) as usize;
        let texels: Vec<[u32; 4]> = renderer().texels(&world, &shot, "water surfaces");
        assert!(
            texels[(horizon + 1) * 320..].iter().all(|texel| texel[0] != 0),
            "at {x}, {height}"
        );
    }
}

#[test]
fn the_sea_moves_as_smoothly_after_a_week() {
    let world = sea(9.0).world();
    let change = |time: f64| {
        let [a, b] = [time, time + 1.0 / 60.0].map(|time| {
            light(
                &world,
                &shot(&world, [0.0, 60.0, 0.0], [0.0, 0.0, -90.0], [192, 108]).at_time(time),
            )
        });
        mean_difference(&a, &b)
    };
    let early = change(10.0);
    // The second of these steps over the moment at which shaders' time wraps.
    for late in [604_800.0, 1024.0 * 590.0 - 0.01].map(change) {
        assert!(late > early * 0.6 && late < early * 1.6, "{late} against {early}");
    }
}

#[test]
fn no_tile_shows_from_above() {
    let world = sea(5.0).world();
    for span in [60.0, 600.0] {
        let picture = light(&world, &map_shot(&world, [0.0; 2], span, 128));
        // Differences between neighbours, since the sky's gradient would correlate with itself.
        let detail =
            |x: u32, y: u32| (picture.get_pixel(x, y)[2] / picture.get_pixel(x + 1, y)[2]).ln();
        let likeness = |[dx, dy]: [u32; 2]| {
            (0..64 * 64)
                .map(|i| detail(i % 64, i / 64) * detail(i % 64 + dx, i / 64 + dy))
                .sum::<f32>()
        };
        let peak = (4..60)
            .flat_map(|lag| [[lag, 0], [0, lag], [lag, lag]])
            .map(likeness)
            .fold(0.0, f32::max);
        assert!(peak < 0.4 * likeness([0, 0]), "over {span} m: {}", peak / likeness([0, 0]));
    }
}
