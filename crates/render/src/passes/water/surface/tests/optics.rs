//! Fresnel, absorption, and the view from under water.

use super::*;

#[test]
fn the_surface_reflects_what_fresnel_says() {
    let world = Setting::new(STILL_SEA).world();
    for (degrees, expected) in [(0.0_f64, 0.0204), (60.0, 0.0597), (80.0, 0.348)] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let [water, sky] = [-cos, cos].map(|rise| {
            let picture =
                light(&world, &shot(&world, [0.0, 5.0, 0.0], [0.0, 5.0 + rise, -sin], [65, 65]));
            picture.get_pixel(32, 32)[2]
        });
        assert!((water / sky / expected - 1.0).abs() < 0.03, "{degrees} degrees: {}", water / sky);
    }
}

fn bed_at(depth: f32) -> World {
    Setting::new(STILL_SEA)
        .with_box(&format!("position = [0, {}, 0]", -depth - 0.5), [60.0, 1.0, 60.0], [1.0; 3])
        .world()
}

#[test]
fn clear_water_absorbs_as_pure_water_does() {
    let [shallow, deep] = [1.0, 5.0].map(|depth| {
        let world = bed_at(depth);
        color_at(
            &light(&world, &shot(&world, [0.0, 4.0, 0.0], [0.0; 3], [33, 33])),
            Vec2::splat(16.0),
        )
    });
    let per_metre = (shallow / deep).map(f32::ln) / 4.0;
    assert!(per_metre.abs_diff_eq(Vec3::new(0.340, 0.0565, 0.0092), 0.004), "{per_metre}");
}

#[test]
fn the_bed_has_one_colour_at_the_centre_and_the_edge_of_the_picture() {
    let world = bed_at(3.0);
    let point = [0.0, -3.0, -6.0];
    let [centre, edge] = [point, [6.5, -3.0, -3.0]].map(|aim| {
        let shot = shot(&world, [0.0, 4.0, 0.0], aim, [320, 180]);
        color_at(&light(&world, &shot), pixel_of(&shot, point))
    });
    assert!((edge / centre).abs_diff_eq(Vec3::ONE, 0.015), "{centre} against {edge}");
}

#[test]
fn snells_window_is_97_degrees_across() {
    let world = Setting::new(STILL_SEA).world();
    let mut shot = shot(&world, [0.0, -2.0, 0.0], [0.0; 3], [200, 200]);
    shot.camera.fov = 120.0;
    let picture = light(&world, &shot);
    let bright = (0..200).filter(|&column| picture.get_pixel(column, 100)[2] > 0.03).count();
    let across = 2.0 * (bright as f32 / 200.0 * 3_f32.sqrt()).atan().to_degrees();
    assert!((across - 97.2).abs() < 1.5, "{across}");
}

#[test]
fn a_lens_that_is_half_in_shows_one_clean_waterline() {
    let world = Setting::new(STILL_SEA).world();
    let picture = light(&world, &shot(&world, [0.0, 0.05, 0.0], [0.0, 0.05, -9.0], [64, 180]));
    for column in 0..64 {
        let in_air: Vec<bool> =
            (0..180).map(|row| picture.get_pixel(column, row)[2] > 0.002).collect();
        assert!(
            in_air[0] && in_air.windows(2).filter(|pair| pair[0] != pair[1]).count() == 1,
            "{in_air:?}"
        );
    }
}

#[test]
fn caustics_move_light_about_the_bed_without_adding_much() {
    let world = Setting::new("[ocean]\n[wind]\nspeed = 3\n")
        .with_ground(1.0, |place| place.x * 0.01 - 2.0)
        .world();
    let mut shot = shot(&world, [0.0, 6.0, 0.0], [0.0; 3], [96, 96]);
    let [with, without] = [true, false].map(|on| {
        shot.effects.caustics = on;
        shown(&world, &shot, "refraction")
    });
    let [mean_with, mean_without] =
        [&with, &without].map(|picture| picture.iter().sum::<f32>() / picture.len() as f32);
    assert!((mean_with / mean_without - 1.0).abs() < 0.12, "{mean_with} against {mean_without}");
    assert!(mean_difference(&with, &without) > 0.1 * mean_without);
}
