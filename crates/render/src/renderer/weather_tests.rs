//! Light and air that could show nothing, or the wrong thing.

use std::ops::Range;

use glam::{DVec3, Vec3};
use image::Rgb32FImage;

use crate::camera::Camera;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

const SIDE: u32 = 48;
const ALL: Range<u32> = 0..SIDE;

fn world(text: &str) -> World {
    World::load(&Scene::parse(&format!("effects.bloom = false\n{text}")).unwrap()).unwrap()
}

fn picture(world: &World, camera: Option<[[f64; 3]; 2]>) -> Rgb32FImage {
    let mut shot = Shot::new(world, None).unwrap().with_size(SIDE, SIDE).with_quality(Quality::Low);
    if let Some([position, target]) = camera.map(|ends| ends.map(DVec3::from)) {
        shot.camera = Camera::looking_at(position, target, 50.0);
    }
    renderer().render_linear(world, &shot).unwrap()
}

fn mean(picture: &Rgb32FImage, columns: Range<u32>, rows: Range<u32>) -> Vec3 {
    let count = (columns.len() * rows.len()) as f32;
    let pixels = rows.flat_map(|y| columns.clone().map(move |x| picture.get_pixel(x, y).0));
    pixels.map(Vec3::from).sum::<Vec3>() / count
}

/// A plain with a mesa 600 m high, whose face is 2 km north of the origin.
const MESA: &str = "[terrain]\ncell_size = 150\nscatter = false\nsurround = false\nsnow_line = 9000\n\
    [terrain.noise]\nsamples = 65\nlandform = [{ at = [0, 0], radius = 2e4, elevation = 0 }, \
    { at = [0, -6000], radius = 3700, blend = 300, elevation = 600 }]\n";
/// Level, so that the face fills rows 12 to 23.
const FACING_MESA: Option<[[f64; 3]; 2]> = Some([[0.0, 3.0, 0.0], [0.0, 3.0, -100.0]]);

#[test]
fn the_chosen_camera_shows_a_large_terrain_through_rain() {
    for rate in [2, 25, 200] {
        let world = world(&format!(
            "terrain = {{ cell_size = 400, scatter = false, noise.samples = 65 }}\nrain.rate = {rate}"
        ));
        let picture = picture(&world, None);
        let [sky, ground] = [0..3, 28..40].map(|rows| mean(&picture, ALL, rows).y);
        assert!(ground < 0.45 * sky, "at {rate} mm/h the ground is {ground} under a sky of {sky}");
    }
}

#[test]
fn a_low_sun_does_not_glow_in_front_of_a_hill_nor_make_it_outshine_the_sky() {
    for haze in [4, 60] {
        let keys = format!(
            "sun = {{ azimuth = 0, elevation = 4 }}\nsky = {{ haze = {haze}, clouds = 0 }}"
        );
        let picture = picture(&world(&format!("{keys}\n{MESA}")), FACING_MESA);
        let [toward_sun, aside] = [22..26, 4..8].map(|columns| mean(&picture, columns, 19..23).x);
        assert!(toward_sun < 1.2 * aside, "{toward_sun} toward the sun, {aside} aside");
        let [sky, peak] = [5..8, 13..16].map(|rows| mean(&picture, 20..28, rows).y);
        assert!(peak < sky, "a peak of {peak} under a sky of {sky}");
    }
}

#[test]
fn gloss_in_a_hills_shadow_does_not_mirror_the_hidden_sun() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("plate.obj");
    let plate = "mtllib plate.mtl\nusemtl a\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";
    std::fs::write(&model, plate).unwrap();
    std::fs::write(model.with_extension("mtl"), "newmtl a\nKd 0 0 0\nNs 1000\n").unwrap();
    let [toward, away] = [0, 180].map(|azimuth| {
        let world = world(&format!(
            "sun = {{ azimuth = {azimuth}, elevation = 6 }}\nsky = {{ haze = 0, clouds = 0 }}\n{MESA}\
             [[prop]]\nmodel = {model:?}\nposition = [0, 2, -9]"
        ));
        mean(&picture(&world, FACING_MESA), 22..26, 28..31).x
    });
    assert!(toward < away, "{toward} toward the hidden sun, {away} with it behind");
}

#[test]
fn rain_hazes_hills_with_a_photographs_sky_and_not_its_land() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sky.exr");
    // Black land stands 11 degrees over the horizon.
    Rgb32FImage::from_fn(32, 16, |_, y| [f32::from(y < 7); 3].into()).save(&path).unwrap();
    let world = world(&format!("sky.hdr = {path:?}\nrain.rate = 15\n{MESA}"));
    let picture = picture(&world, FACING_MESA);
    let [sky, hill] = [0..4, 16..22].map(|rows| mean(&picture, ALL, rows).y);
    assert!((0.7..=1.02).contains(&(hill / sky)), "a hill of {hill} under a sky of {sky}");
}

#[test]
fn rain_at_sunset_is_darker_than_at_noon_and_warm_toward_the_sun() {
    let sky = |azimuth: u32, elevation: u32| {
        let sun = format!("sun = {{ azimuth = {azimuth}, elevation = {elevation} }}");
        mean(&picture(&world(&format!("{sun}\nrain.rate = 8")), FACING_MESA), 16..32, 16..22)
    };
    let (noon, toward, away) = (sky(0, 50), sky(0, 2), sky(180, 2));
    assert!(toward.x > 1.4 * toward.z && away.z > away.x, "{toward}, {away}");
    assert!(away.y < 0.25 * noon.y, "{away} at sunset, {noon} at noon");
}

#[test]
fn a_storm_that_is_switched_off_leaves_the_rain_as_it_was() {
    let [plain, off] = ["", "effects.storm = false\nstorm = {}"].map(|keys| {
        mean(&picture(&world(&format!("{keys}\nrain.rate = 30")), FACING_MESA), ALL, 0..20)
    });
    assert!(plain.abs_diff_eq(off, 0.01 * plain.y), "{plain} without, {off} switched off");
}

#[test]
fn rain_rings_stand_out_on_water_under_an_overcast() {
    let contrast = |ripples: bool| {
        let keys = format!(
            "effects.rain = false\neffects.ripples = {ripples}\nrain.rate = 30\nocean.waves = 0.1"
        );
        let picture = picture(&world(&keys), Some([[0.0, 1.2, 0.0], [0.0, 0.0, -0.8]]));
        let pairs = picture.rows().flat_map(|row| row.clone().zip(row.skip(1)));
        let change = pairs.map(|(left, right)| (left[1] - right[1]).abs()).sum::<f32>();
        change / (SIDE * SIDE) as f32 / mean(&picture, ALL, ALL).y
    };
    let [with, without] = [true, false].map(contrast);
    assert!(with > 0.06 && with > 4.0 * without, "{with} with rings, {without} without");
}

#[test]
fn deep_water_is_dim_but_shows_which_way_is_up() {
    for (clarity, depth) in [(30.0, 300.0), (30.0, 5000.0), (0.5, 20.0)] {
        let world = world(&format!("ocean.clarity = {clarity}"));
        let picture = picture(&world, Some([[0.0, -depth, 0.0], [0.0, -depth, -10.0]]));
        let [up, down] = [0..6, 42..48].map(|rows| mean(&picture, ALL, rows).max_element());
        assert!(up > 0.01 && up > 2.0 * down, "{depth} m down: {up} above, {down} below");
    }
}

#[test]
fn a_lamp_lights_only_what_its_own_model_leaves_open() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("box.mtl"), "newmtl hull\nnewmtl lamp\nKe 900 900 900\n")
        .unwrap();
    let cube = |half: f32, material: &str, faces: usize| {
        let corner = |at: usize| [1, 2, 4].map(|bit| if at & bit == 0 { -half } else { half });
        let corners = (0..8).map(corner).map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        // The last faces +x.
        let quads = [
            "-8 -7 -5 -6",
            "-4 -3 -1 -2",
            "-8 -7 -3 -4",
            "-6 -5 -1 -2",
            "-8 -6 -2 -4",
            "-7 -5 -1 -3",
        ];
        let quads = quads[..faces].iter().map(|quad| format!("f {quad}\n"));
        format!("usemtl {material}\n{}", String::from_iter(corners.chain(quads)))
    };
    let sides = |hull_faces: usize, heading: u32| {
        let model = folder.path().join(format!("box{hull_faces}.obj"));
        let text =
            format!("mtllib box.mtl\n{}{}", cube(0.1, "lamp", 6), cube(0.6, "hull", hull_faces));
        std::fs::write(&model, text).unwrap();
        let world = world(&format!(
            "sun.elevation = -30\neffects.shadows = false\n{MESA}\
             [[prop]]\nmodel = {model:?}\nposition = [0, 1, 0]\nheading = {heading}"
        ));
        let picture = picture(&world, Some([[0.0, 9.0, 0.0], [0.0; 3]]));
        [6..12, 36..42].map(|columns| mean(&picture, columns, 22..26).y)
    };
    let [closed, open, turned] = [(6, 0), (5, 0), (5, 180)].map(|(faces, turn)| sides(faces, turn));
    let dark = 1.2 * closed[0].max(closed[1]);
    assert!(
        open[0] < dark && open[1] > 10.0 * dark,
        "{closed:?} closed, {open:?} open to the east"
    );
    assert!(turned[1] < dark && turned[0] > 10.0 * dark, "{turned:?} open to the west");
}

#[test]
fn a_thin_ridge_casts_the_whole_of_its_shadow_at_every_quality() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ridge.exr");
    // Its shadow runs 1,146 cells to the east, and ends at x = 466.
    let height = |x: u32, _| [if (10..20).contains(&x) { 1.0 } else { 0.0 }; 3].into();
    Rgb32FImage::from_fn(1400, 60, height).save(&path).unwrap();
    let world = world(&format!(
        "sun = {{ azimuth = 270, elevation = 3 }}\n\
         terrain = {{ heightmap = {path:?}, cell_size = 1, height_range = [0, 60], \
         scatter = false, surround = false }}"
    ));
    for quality in [Quality::Low, Quality::High] {
        let shot = Shot::new(&world, None).unwrap().with_size(8, 8).with_quality(quality);
        let map: Vec<[half::f16; 4]> = renderer().texels(&world, &shot, "horizon map");
        let columns = map.len() / if quality == Quality::Low { 30 } else { 60 };
        for east in (60..1100).step_by(13) {
            let top = map[10 * columns + east * columns / 1400][1].to_f32();
            let expected = 60.0 - (east - 19) as f32 * 3_f32.to_radians().tan();
            assert!((top - expected).abs() < 1.0, "{quality:?}, {east} m: {top}, not {expected}");
        }
    }
}
