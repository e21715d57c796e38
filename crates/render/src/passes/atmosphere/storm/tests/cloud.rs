//! The cloud: its constants, its edges, and how it moves.

use glam::{UVec2, UVec3, Vec4};

use super::super::model::{BOTTOM, CEILING};
use super::{Picture, SKY, backdrop, looking_up, places, shot, world};
use crate::graph::TextureShape;
use crate::passes::HALF;
use crate::quality::Quality;

const NO_LIGHTS: &str = "[effects]\norb = false\nlightning = false\n";

#[test]
fn a_uniform_slab_passes_what_beer_lambert_says_at_any_step() {
    let world = world("density = 0.004");
    let shot = shot(&world, [0.0, 2400.0, 0.0], [1.0, 0.0, 0.0], 20.0);
    for (quality, metres) in Quality::ALL.into_iter().flat_map(|it| [(it, 125.0), (it, 750.0)]) {
        let picture = Picture::of(&world, &shot, |graph, setting| {
            let shape = TextureShape::volume(UVec3::ONE, wgpu::TextureFormat::Rgba8Unorm);
            let solid = graph.upload_texture("solid", shape, &[0_u32]);
            let wall = backdrop(graph, shot.size, |_| Vec4::W * metres / 1000.0);
            setting.march(graph, quality, &wall, Some(&solid))
        });
        let expected = (-0.004_f32 * metres).exp();
        for pixel in picture.pixels {
            assert!((pixel.w / expected - 1.0).abs() < 0.01, "{quality:?}: {pixel}, {expected}");
        }
    }
}

#[test]
fn every_octave_of_the_phase_function_integrates_to_one() {
    let world = world("");
    let sums = Picture::of(&world, &looking_up(&world), |graph, _| {
        let mut sums = graph.texture("sums", TextureShape::flat(UVec2::ONE, HALF));
        graph.pass("phase", "phase_sum").write("result", &mut sums).dispatch(UVec3::ONE);
        sums
    });
    assert!(sums.pixels[0].abs_diff_eq(Vec4::ONE, 0.003), "{}", sums.pixels[0]);
}

#[test]
fn a_ridge_and_a_thin_mast_stay_black_and_get_no_halo() {
    let world = world(&format!("{NO_LIGHTS}[sky]\nhaze = 0"));
    let shot = shot(&world, [0.0, 900.0, 0.0], [1.0, 0.2, 0.0], 40.0).with_size(67, 41);
    let is_solid = |at: UVec2| at.x == 22 || at.y > 20 + at.x.abs_diff(41) / 2;
    let open = Picture::against_sky(&world, &shot);
    let picture = Picture::of(&world, &shot, |graph, setting| {
        let light = backdrop(graph, shot.size, |at| if is_solid(at) { Vec4::W * 1.5 } else { SKY });
        setting.draw(graph, &setting.stage.main, light)
    });
    assert!(open.pixels.iter().all(|pixel| pixel.distance(SKY) > 0.01), "the wall fills the view");
    for (at, (seen, open)) in places(shot.size).zip(picture.brightness().zip(open.brightness())) {
        let expected = if is_solid(at) { 0.0 } else { open };
        assert!((seen - expected).abs() <= open * 0.01, "{at}: {seen}, {expected}");
    }
}

#[test]
fn no_seam_shows_where_the_angle_wraps() {
    // Warp would bend a seam out of one column. Angles wrap due east and due west.
    let world = world(&format!("warp = 0\n{NO_LIGHTS}[sun]\nelevation = 90"));
    for east in [1.0, -1.0] {
        let shot = shot(&world, [0.0, 2000.0, 0.0], [east, 0.0, 0.0], 50.0).with_size(96, 96);
        let picture = Picture::against_sky(&world, &shot);
        let brightness: Vec<_> = picture.brightness().collect();
        let step_at = |x: usize| {
            brightness.chunks(96).map(|row| (row[x + 1] - row[x - 1]).abs()).sum::<f32>()
        };
        let middle = (45..51).map(step_at).fold(0.0, f32::max);
        let elsewhere = (1..45).chain(51..95).map(step_at).fold(0.0, f32::max);
        assert!(middle <= elsewhere * 1.2, "{middle}, {elsewhere}");
    }
}

#[test]
fn with_no_lean_the_wall_is_a_plain_cylinder() {
    let world = world(&format!("lean = 0\nwarp = 0\n{NO_LIGHTS}"));
    let clear_share = |elevation: f64, toward: [f64; 3], kilometres: f32| {
        let shot = shot(&world, [0.0, elevation, 0.0], toward, 2.0).with_size(2, 2);
        let cloud = Picture::of(&world, &shot, |graph, setting| {
            let wall = backdrop(graph, shot.size, |_| Vec4::W * kilometres);
            setting.march(graph, shot.quality, &wall, None)
        });
        cloud.pixels[0].w
    };
    for elevation in [1200.0, 2500.0, 3800.0] {
        for toward in [[1.0, 0.0, 0.0], [-0.6, 0.0, 0.8], [-0.6, 0.0, -0.8]] {
            let [inside, outside] = [2.3, 2.8].map(|km| clear_share(elevation, toward, km));
            assert!(inside > 0.99 && outside < 0.05, "{elevation} {toward:?}: {inside} {outside}");
        }
    }
}

#[test]
fn from_outside_an_anvil_overhangs_a_shelf_cloud_that_juts_from_the_wall() {
    let world = world(&format!("warp = 0\n{NO_LIGHTS}"));
    let is_cloud = |place: [f64; 3], toward: [f64; 3], kilometres: f32| {
        let shot = shot(&world, place, toward, 1.0).with_size(16, 16);
        let cloud = Picture::of(&world, &shot, |graph, setting| {
            let wall = backdrop(graph, shot.size, |_| Vec4::W * kilometres);
            setting.march(graph, shot.quality, &wall, None)
        });
        cloud.pixels[0].w < 0.5
    };
    let inward = |elevation, km| is_cloud([33_000.0, elevation, 0.0], [-1.0, 0.0, 0.0], km);
    assert!(inward(700.0, 4.5) && !inward(2900.0, 4.5) && inward(2900.0, 7.0));
    let overhead = |radius| is_cloud([radius, 2.0, 0.0], [0.0, 1.0, 0.0], 9.0);
    assert!(overhead(31_000.0) && !overhead(38_000.0));
}

#[test]
fn contrast_is_the_same_after_ten_minutes_and_after_a_day() {
    let world = world(&format!("{NO_LIGHTS}[sun]\nelevation = 80"));
    let contrast = |time: f64| {
        let shot = looking_up(&world).with_size(160, 160).at_time(time);
        let picture = Picture::against_sky(&world, &shot);
        let brightness: Vec<_> = picture.brightness().collect();
        let rows = brightness.chunks(picture.size.x as usize);
        let steps = rows.flat_map(|row| row.windows(2).map(|pair| (pair[0] - pair[1]).abs()));
        steps.sum::<f32>() / brightness.iter().sum::<f32>()
    };
    let [first, later @ ..] = [0.0, 600.0, 86_400.0].map(contrast);
    assert!(later.iter().all(|later| (later / first - 1.0).abs() < 0.15), "{first} {later:?}");
}

#[test]
fn a_new_spin_with_its_phase_moves_the_cloud_by_one_frame() {
    let frame = |keys: &str, time: f64| {
        let world = world(&format!("{keys}\n{NO_LIGHTS}"));
        Picture::against_sky(&world, &looking_up(&world).at_time(time))
    };
    let (before, next) = (frame("spin = 2", 100.0), 100.0 + 1.0 / 30.0);
    let steady = before.change_to(&frame("spin = 2", next));
    let reversed = before.change_to(&frame("spin = -2\nphase = 400", next));
    let jumped = before.change_to(&frame("spin = -2", next));
    assert!(reversed < steady * 1.5 && jumped > steady * 10.0, "{steady} {reversed} {jumped}");
}

#[test]
fn nothing_pops_at_the_bounds_of_the_volume() {
    let world = world(NO_LIGHTS);
    let [bottom, ceiling] = [BOTTOM, CEILING].map(|height| f64::from(height) + 400.0);
    let side = f64::from(super::super::model::half_width(1.4));
    for (place, toward) in [
        ([500.0, bottom, 0.0], [0.0, 1.0, 0.2]),
        ([500.0, ceiling, 0.0], [0.0, -1.0, 0.2]),
        ([side, ceiling - 100.0, 0.0], [-1.0, -0.5, 0.0]),
    ] {
        let [before, after] = [-0.5, 0.5].map(|metres| {
            let position = std::array::from_fn(|axis| place[axis] + toward[axis] * metres);
            // With fewer rays than this, any step at all shows other billows.
            Picture::against_sky(&world, &shot(&world, position, toward, 110.0).with_size(256, 192))
        });
        let crossing = before.change_to(&after);
        assert!(crossing < 0.04, "{place:?}: {crossing}");
    }
}

#[test]
fn the_far_deck_does_not_sparkle_as_the_camera_moves() {
    let world = world(NO_LIGHTS);
    let [before, after] = [[9000.0, 9000.0, 0.0], [9005.0, 8998.75, 0.0]]
        .map(|place| Picture::against_sky(&world, &shot(&world, place, [1.0, -0.25, 0.0], 20.0)));
    let change = before.change_to(&after);
    assert!(change < 0.02, "{change}");
}

#[test]
fn the_axis_is_finite_straight_up_and_down() {
    let world = world("orb_height = 1500");
    for elevation in [0.0, 1500.0, 9000.0] {
        for up in [1.0, -1.0] {
            // At this size one of the march's rays runs along the axis itself.
            let shot = shot(&world, [0.0, elevation, 0.0], [0.0, up, 0.0], 90.0).with_size(17, 17);
            let picture = Picture::against_sky(&world, &shot);
            assert!(picture.pixels.iter().all(|pixel| pixel.is_finite()), "{elevation} {up}");
        }
    }
}
