//! The reflection and refraction views.

use super::*;

const RED: [f32; 3] = [1.0, 0.0, 0.0];

#[test]
fn a_reflection_is_within_a_pixel_and_a_half_at_every_pitch() {
    let world = Setting::new(STILL_SEA).with_box("position = [0, 3, 0]", [0.5; 3], RED).world();
    let cameras = [
        ([1.0, 18.0, 4.0], -9.0),
        ([3.0, 8.0, 14.0], -1.0),
        ([-4.0, 1.5, 25.0], 4.0),
        ([2.0, 0.3, 30.0], -6.0),
    ];
    for (position, aim) in cameras {
        let shot = shot(&world, position, [1.5, aim, 0.0], [640, 360]);
        let expected = pixel_of(&shot, [0.0, -3.0, 0.0]);
        let picture = shown(&world, &shot, "lit water");
        let pixels = picture
            .enumerate_pixels()
            .map(|(x, y, pixel)| (Vec2::new(x as f32, y as f32) + 0.5, redness(pixel)));
        let near = pixels.filter(|(pixel, _)| pixel.distance(expected) < 14.0);
        let sum: Vec3 = near.map(|(pixel, weight)| pixel.extend(1.0) * weight).sum();
        let found = sum.truncate() / sum.z;
        assert!(found.distance(expected) < 1.5, "from {position:?}: {found}, not {expected}");
    }
}

#[test]
fn each_view_holds_only_its_side_of_the_water() {
    let red_in = |height: f32, texture: &str| {
        let world = Setting::new(STILL_SEA)
            .with_box(&format!("position = [0, {height}, 0]"), [1.0; 3], RED)
            .world();
        shown(&world, &shot(&world, [0.0, 3.0, 7.0], [0.0; 3], [96, 54]), texture)
            .pixels()
            .any(|pixel| redness(pixel) > 0.1)
    };
    assert!(red_in(0.6, "reflection") && !red_in(-0.6, "reflection"));
    assert!(red_in(-0.6, "refraction") && !red_in(0.6, "refraction"));
}

#[test]
fn a_prop_can_stay_out_of_the_mirror() {
    let world = Setting::new(STILL_SEA)
        .with_box("position = [0, 1, 0]\nmirrored = false", [1.0; 3], RED)
        .world();
    let reflection =
        shown(&world, &shot(&world, [0.0, 3.0, 7.0], [0.0; 3], [96, 54]), "reflection");
    assert!(reflection.pixels().all(|pixel| redness(pixel) == 0.0));
}

#[test]
fn recolouring_a_dry_prop_leaves_the_refraction_unchanged() {
    let [red, green] = [RED, [0.0, 1.0, 0.0]].map(|color| {
        let setting =
            Setting::new(STILL_SEA).with_box("position = [0, -2, 0]", [9.0, 1.0, 9.0], [0.5; 3]);
        let world = setting.with_box("position = [0, 1, 2]", [1.0; 3], color).world();
        shown(&world, &shot(&world, [0.0, 3.0, 7.0], [0.0; 3], [96, 54]), "refraction")
    });
    assert!(red == green && red.iter().any(|&value| value > 0.1));
}

#[test]
fn a_camera_on_the_plane_gives_finite_pixels() {
    for scene in [STILL_SEA, "[ocean]\n"] {
        let world = Setting::new(scene).with_box("position = [0, 0, 0]", [2.0; 3], RED).world();
        for height in [1.0, 1e-4, 0.0, -1e-4, -1.0] {
            for aim in [-1e3, 0.0, 1e3] {
                let picture = light(
                    &world,
                    &shot(&world, [0.0, height, 8.0], [0.0, height + aim, 0.0], [48, 27]),
                );
                assert!(
                    picture.iter().all(|value| value.is_finite()),
                    "{height} m up, aiming {aim}"
                );
            }
        }
    }
}

#[test]
fn a_post_touches_its_reflection() {
    let world =
        Setting::new(STILL_SEA).with_box("position = [0, 1.49, 0]", [0.6, 3.0, 0.6], RED).world();
    let shot = shot(&world, [0.0, 1.5, 10.0], [0.0; 3], [320, 180]);
    let picture = light(&world, &shot);
    let [top, bottom] = [2.5, -2.5].map(|height| pixel_of(&shot, [0.0, height, 0.3]).y as u32);
    assert!((top..bottom).all(|row| redness(picture.get_pixel(160, row)) > 0.02));
}

#[test]
fn two_lakes_each_mirror_at_their_own_level() {
    let lakes = "[wind]\nspeed = 0\n[[lake]]\nat = [-30, 0]\nlevel = 2\n[[lake]]\nat = [30, 0]\nlevel = 6\n";
    let bowls = |place: Vec2| {
        ((place.abs() - Vec2::X * 30.0).length_squared() / 60.0 + 4.0 * f32::from(place.x > 0.0)
            - 4.0)
            .min(7.0)
    };
    let setting = Setting::new(lakes).with_ground(1.0, bowls);
    let world = setting
        .with_box("position = [-30, 12, -8]", [3.0; 3], RED)
        .with_box("position = [30, 12, -8]", [3.0; 3], RED)
        .world();
    let shot = shot(&world, [0.0, 35.0, 60.0], [0.0; 3], [320, 180]);
    let picture = light(&world, &shot);
    for image in [[-30.0, -8.0, -8.0], [30.0, 0.0, -8.0]] {
        let [on, beside] =
            [0.0, 14.0].map(|step| color_at(&picture, pixel_of(&shot, image) + Vec2::X * step).x);
        assert!(on > beside + 0.03, "{image:?}: {on} against {beside}");
    }
}

#[test]
fn a_lakes_refraction_holds_its_bed_and_not_the_valley_below_it() {
    // A bowl about x = -30, whose eastern rim falls away to a plain far below the water.
    let ground = |place: Vec2| {
        let bowl = ((place - Vec2::X * -30.0).length_squared() / 40.0).min(8.0);
        bowl - (place.x + 8.0).clamp(0.0, 12.0)
    };
    let lake = "[wind]\nspeed = 0\n[[lake]]\nat = [-30, 0]\nlevel = 4\n";
    let setting = Setting::new(lake).with_ground(1.0, ground);
    let world = setting.with_box("position = [30, -2, 0]", [4.0; 3], RED).world();
    let shot = shot(&world, [0.0, 80.0, 1.0], [0.0; 3], [160, 90]);
    let [whole, refraction] = [light(&world, &shot), shown(&world, &shot, "refraction")];
    let at = |picture, point| color_at(picture, pixel_of(&shot, point)).max_element();
    assert!(at(&refraction, [-30.0, 0.0, 0.0]) > 0.0);
    for dry in [[30.0, 0.0, 0.0], [10.0, -4.0, 0.0], [-6.0, 3.0, 25.0]] {
        assert!(at(&whole, dry) > 0.0 && at(&refraction, dry) == 0.0, "{dry:?}");
    }
}

#[test]
fn lakes_a_few_millimetres_apart_share_a_mirror() {
    let bowls = |place: Vec2| ((place.abs() - Vec2::X * 30.0).length_squared() / 60.0).min(7.0);
    let mirrors = |level: f32| {
        let lakes = format!(
            "[[lake]]\nat = [-30, 0]\nlevel = 2\n[[lake]]\nat = [30, 0]\nlevel = {level}\n"
        );
        let world = Setting::new(&lakes).with_ground(1.0, bowls).world();
        let shot = shot(&world, [0.0, 35.0, 60.0], [0.0; 3], [64, 36]);
        1 + usize::from(renderer().diagram(&world, &shot).unwrap().contains("second reflection"))
    };
    assert_eq!([2.004, 2.5].map(mirrors), [1, 2]);
}
