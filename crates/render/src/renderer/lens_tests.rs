//! Lights, mist, the rain's haze, the grade and the user's own pass.

use std::f32::consts::PI;

use glam::Vec3;
use image::{Rgb32FImage, RgbaImage};

use crate::diagnostic::Result;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

const SIDE: u32 = 65;
const CLAY: &str = "terrain = { cover = 'clay', height_range = [0, 0.001], noise.samples = 65 }\neffects.bloom = false\n";

/// With a file called `file` beside it.
fn open(text: &str, file: &str) -> Result<(World, Shot)> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), file).unwrap();
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    let world = World::load(&Scene::open(folder.path().join("scene.toml"))?)?;
    let shot = Shot::new(&world, None)?.with_size(SIDE, SIDE).with_quality(Quality::Medium);
    Ok((world, shot))
}

fn light(text: &str, file: &str) -> Result<Rgb32FImage> {
    open(text, file).and_then(|(world, shot)| renderer().render_linear(&world, &shot.at_time(2.5)))
}

fn picture(text: &str, file: &str) -> RgbaImage {
    open(text, file).and_then(|(world, shot)| renderer().render(&world, &shot)).unwrap()
}

#[test]
fn a_light_falls_off_as_the_square_and_a_cone_gathers_it() {
    let lit = |keys: &str| {
        let camera = "camera = { position = [0, 32.5, 0], look_at = [0, 0, 0], fov = 90 }\nsun.elevation = -30\n";
        light(&format!("{CLAY}{camera}light = [{{ radius = 0, color = '#ffffff', {keys} }}]"), "")
            .unwrap()
    };
    let dark = lit("position = [0, 4, 0], lumens = 0");
    let added =
        |keys: &str, metres: u32| lit(keys)[(32 + metres, 32)][1] - dark[(32 + metres, 32)][1];
    let near = added("position = [0, 4, 0], lumens = 4e4", 0);
    assert!((added("position = [0, 8, 0], lumens = 4e4", 0) / near - 0.25).abs() < 0.01, "{near}");
    let beam = "position = [0, 4, 0], lumens = 4e4, cone = 60";
    let gathered = 2.0 / (1.0 - (PI / 6.0).cos()) / 0.75;
    assert!((added(beam, 0) / near / gathered - 1.0).abs() < 0.03 && added(beam, 3) == 0.0);
    assert!(added(&format!("{beam}, look_at = [5, 0, 0]"), 5) > near);
}

#[test]
fn mist_lies_low_and_the_rains_haze_can_be_thinned() {
    let level = format!(
        "{CLAY}camera = {{ position = [0, 150, 0], look_at = [0, 150, -9], fov = 120 }}\nsky.clouds = 0\n"
    );
    let [clear, misty] =
        ["", "sky.mist = 0.5"].map(|keys| light(&format!("{level}{keys}"), "").unwrap());
    let change = |y| (misty[(32, y)][0] / clear[(32, y)][0] - 1.0).abs();
    assert!(change(35) > 0.1 && change(35) > 4.0 * change(0), "{} {}", change(35), change(0));

    let extinction = |haze: f32| {
        let (world, shot) = open(&format!("{level}rain.haze = {haze}"), "").unwrap();
        crate::world::Weather::new(&world.at(0.0), false)
            .rain_haze_per_m(shot.camera.position.as_vec3())
    };
    assert!(extinction(1.0) > 0.0 && [0.0, 0.5].map(extinction) == [0.0, extinction(1.0) / 2.0]);
}

#[test]
fn white_balance_and_a_lut_grade_the_picture() {
    let tint = |keys: &str| Vec3::from(light(keys, "").unwrap()[(9, 9)].0);
    assert_eq!(tint("picture.temperature = 6500"), tint(""));
    let gains = tint("picture.temperature = 3200") / tint("");
    assert!(gains.x < 0.75 && gains.z > 1.8, "{gains}");

    let swap = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
    let [plain, swapped] =
        [picture("sky.clouds = 0", ""), picture("sky.clouds = 0\npicture.lut = 'file'", swap)];
    assert!(
        plain
            .pixels()
            .zip(swapped.pixels())
            .all(|(a, b)| (0..3).all(|it| a[it].abs_diff(b[2 - it]) <= 1))
    );
    assert!(plain != swapped);

    // Entries past 1 are interpolated before the result is clipped.
    let gain = swap.replace('1', "1.5");
    let gained = picture("sky.clouds = 0\npicture.lut = 'file'", &gain);
    let pairs =
        swapped.pixels().zip(gained.pixels()).flat_map(|(a, b)| a.0.into_iter().zip(b.0).take(3));
    for (before, after) in pairs {
        assert!(((f32::from(before) * 1.5).min(255.0) - f32::from(after)).abs() <= 2.0);
    }
}

#[test]
fn the_users_pass_gets_the_picture_the_depth_and_the_time_and_its_errors_name_their_line() {
    const SCENE: &str =
        "ocean = {}\nwind.speed = 0\ncamera = { position = [0, 30, 0], look_at = [0, 0, 0] }\n";
    let with = |file: &str| light(&format!("{SCENE}picture.post = 'file'"), file);
    let green = light(SCENE, "").unwrap()[(9, 9)][1];
    for (body, expected) in [
        ("vec3f(depth(uv), picture(uv).g * 2.0, time)", [30.0, green * 2.0, 2.5]),
        ("size.xyx", [65.0; 3]),
    ] {
        let seen =
            with(&format!("\u{feff}fn post(uv: vec2f) -> vec3f {{\r\n return {body};\r\n}}"))
                .unwrap()[(9, 9)];
        assert!(
            (Vec3::from(seen.0) / Vec3::from(expected)).abs_diff_eq(Vec3::ONE, 0.005),
            "{seen:?}"
        );
    }
    for (file, words) in [
        ("// mine\nfn post(uv: vec2f) -> vec3f {\n    return pictur(uv);\n}", "file:3: "),
        ("fn post(uv: vec2f) -> vec3f {\n    return 1.0;\n}", "file:2: "),
        ("fn main() {}", "must define `fn post"),
        (
            "\nvar mine: texture_2d<f32>;\nfn post(uv: vec2f) -> vec3f { return textureLoad(mine, vec2u(), 0).rgb; }",
            "file:2: nothing is bound",
        ),
    ] {
        let message = with(file).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
