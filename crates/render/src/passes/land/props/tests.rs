//! Glass, wrap modes and levels of detail.

use glam::Vec3;
use image::{Rgb32FImage, RgbImage};

use super::meshes::Meshes;
use crate::import::{Location, model};
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::{Shared, World};

const SIDE: u32 = 32;
const CLAY: &str = "[terrain]\nscatter = false\ncover = 'clay'\ncell_size = 2\n[terrain.noise]\nsamples = 33\n\
                    landform = [{ at = [0, 0], radius = 1000, elevation = 0 }]\n";
/// Each is 8 m square. The first stands on y = 0 and faces +z, and the second is level.
const WALL: &str = "v -4 0 0\nv 4 0 0\nv 4 8 0\nv -4 8 0\n";
const ROOF: &str = "v -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\n";

/// Squares, each with its material and position. Their texture runs from -1 to 2 along u, and is
/// red on its left and green on its right.
fn picture(keys: &str, squares: &[(&str, &str, [i32; 3])]) -> Rgb32FImage {
    let folder = tempfile::tempdir().unwrap();
    let halves =
        RgbImage::from_fn(16, 16, |x, _| if x < 8 { [255, 0, 0] } else { [0, 255, 0] }.into());
    halves.save(folder.path().join("halves.png")).unwrap();
    let mut text = keys.to_owned();
    for (number, (corners, material, position)) in squares.iter().enumerate() {
        let path = folder.path().join(format!("{number}.obj"));
        std::fs::write(&path, format!("{corners}vt -1 0\nvt 2 0\nf 1/1 2/2 3/2 4/1")).unwrap();
        std::fs::write(path.with_extension("mtl"), format!("newmtl a\n{material}")).unwrap();
        text += &format!("\n[[prop]]\nmodel = '{}'\nposition = {position:?}", path.display());
    }
    let world = World::load(&Scene::parse(&text).unwrap()).unwrap();
    let mut shot =
        Shot::new(&world, None).unwrap().with_size(SIDE, SIDE).with_quality(Quality::Medium);
    shot.effects.bloom = false;
    renderer().render_linear(&world, &shot).unwrap()
}

fn middle(picture: &Rgb32FImage) -> Vec3 {
    picture[(SIDE / 2, SIDE / 2)].0.into()
}

#[test]
fn glass_passes_the_light_behind_it_in_any_order_and_in_a_mirror() {
    let direct = "camera = { position = [0, 6, 20], look_at = [0, 6, 0], fov = 10 }";
    let mirrored = "camera = { position = [0, 3, 20], look_at = [0, -6, 0], fov = 10 }\n\
                    wind.speed = 0\nocean.waves = 0";
    for view in [direct, mirrored] {
        let lamp = (WALL, "Kd 0\nKe 0.3 0 0\nPr 1", [0, 2, 0]);
        let [near, far] = [2, 1].map(|z| (WALL, "Kd 0\nd 0.4\nPr 1", [0, 2, z]));
        let red = |squares: &[_]| middle(&picture(view, squares)).x;
        let dark = red(&[(WALL, "Kd 0\nPr 1", [0, 2, 0])]);
        let share = |squares: &[_]| (red(squares) - dark) / (red(&[lamp]) - dark);
        let found = [share(&[lamp, near]), share(&[lamp, near, far]), share(&[far, near, lamp])];
        assert!(
            Vec3::from(found).abs_diff_eq(Vec3::new(0.6, 0.36, 0.36), 0.04),
            "{view}: {found:?}"
        );
    }
}

#[test]
fn glass_mirrors_more_of_the_sky_at_a_slant() {
    let mirrored = |eye: &str| {
        let view = format!(
            "sun.elevation = 45\nsun.azimuth = 90\nsky.clouds = 0\n\
                            camera = {{ position = {eye}, look_at = [0, 1, 0], fov = 2 }}"
        );
        let black = (ROOF, "Kd 0\nPr 1", [0, 0, 0]);
        let glass = (ROOF, "Kd 0\nd 0.2\nPr 0", [0, 1, 0]);
        let [with, without] = [&[black, (ROOF, black.1, [0, 0, -8]), glass][..], &[black]];
        let without = [without, &[(ROOF, black.1, [0, 0, -8])]].concat();
        middle(&picture(&view, with)).z - middle(&picture(&view, &without)).z
    };
    let [steep, slanting] = ["[0, 20, 5]", "[0, 4, 20]"].map(mirrored);
    assert!(steep > 0.005 && slanting > 5.0 * steep, "{steep} {slanting}");
}

#[test]
fn clear_glass_casts_no_shadow() {
    let view = format!(
        "sun.elevation = 89\nsky.clouds = 0\ncamera = {{ position = [0, 4, 9], look_at = [0, 0, 0], fov = 10 }}\n{CLAY}"
    );
    let ground = |material, x| middle(&picture(&view, &[(ROOF, material, [x, 6, 0])])).y;
    let open = ground("d 1", 20);
    let [glass, slate] = ["d 0.3", "d 1"].map(|material| ground(material, 0) / open);
    assert!(glass > 0.97 && slate < 0.5, "{glass} {slate}");
}

#[test]
fn a_clamped_texture_does_not_repeat() {
    let view = "camera = { position = [0, 4, 40], look_at = [0, 4, 0], fov = 11.4 }";
    for (option, expected) in [("off", "rgrgrg"), ("on", "rrrggg")] {
        let picture =
            picture(view, &[(WALL, &format!("map_Kd -clamp {option} halves.png"), [0; 3])]);
        let colors = (0..6).map(|sixth| picture[((2 * sixth + 1) * SIDE / 12, SIDE / 2)]);
        assert_eq!(
            String::from_iter(colors.map(|it| if it[0] > it[1] { 'r' } else { 'g' })),
            expected
        );
    }
}

fn meshes_of(location: &Location) -> Meshes {
    Meshes::of(&[Shared::new(model(location, &mut Vec::new()).unwrap())])
}

fn meshes_of_text(obj: &str) -> Meshes {
    let file = tempfile::NamedTempFile::with_suffix(".obj").unwrap();
    std::fs::write(&file, obj).unwrap();
    meshes_of(&Location::disk(file.path()))
}

#[test]
fn a_crown_of_small_leaves_keeps_them_at_every_level() {
    let leaf = |number: u32| {
        let (x, y) = (number % 30, number / 30);
        format!("v {x} {y} 0\nv {x}.5 {y} 0\nv {x} {y}.5 0\nf -3 -2 -1\n")
    };
    let levels = meshes_of_text(&String::from_iter((0..900).map(leaf))).levels.remove(0);
    assert!(levels.iter().all(|level| level.all().len() >= 3 * 450));
}

#[test]
fn the_coarsest_level_of_a_built_in_model_has_under_a_quarter_of_its_triangles() {
    for name in ["boat.obj", "house.obj", "lighthouse.obj", "ship.obj"] {
        let levels = meshes_of(&Location::builtin(name)).levels.remove(0);
        let counts = Vec::from_iter(levels.iter().map(|level| level.all().len() / 3));
        assert!((1..counts[0] / 4).contains(&counts[counts.len() - 1]), "{name}: {counts:?}");
    }
}

#[test]
fn each_level_of_a_sphere_keeps_within_its_error() {
    const STEPS: u16 = 48;
    let mut obj = String::new();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..STEPS).map(move |column| (row, column))) {
        let [down, round] =
            [row, 2 * column].map(|it| f32::from(it) * std::f32::consts::PI / f32::from(STEPS));
        obj += &format!(
            "v {} {} {}\n",
            down.sin() * round.cos(),
            down.cos(),
            down.sin() * round.sin()
        );
        let [a, b] = [column, (column + 1) % STEPS].map(|it| row * STEPS + it + 1);
        obj.extend((row > 0).then(|| format!("f {} {} {b} {a}\n", a - STEPS, b - STEPS)));
    }
    let Meshes { vertices, indices, levels, .. } = meshes_of_text(&obj);
    let deepest = Vec::from_iter(levels[0].iter().map(|level| {
        let corners = level
            .all()
            .map(|at| Vec3::from(vertices[indices[at as usize] as usize].shape.position));
        let centres = Vec::from_iter(corners)
            .chunks(3)
            .map(|it| it.iter().sum::<Vec3>() / 3.0)
            .collect::<Vec<_>>();
        (centres.iter().map(|centre| 1.0 - centre.length()).fold(0.0, f32::max), level.error)
    }));
    assert!(deepest.len() > 3, "{deepest:?}");
    assert!(deepest.iter().all(|(depth, error)| depth - deepest[0].0 <= *error), "{deepest:?}");
}
