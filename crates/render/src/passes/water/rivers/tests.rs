//! Rivers and toon water, as rendered from straight above.

use glam::{DVec3, IVec2};
use half::f16;
use image::RgbaImage;

use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::renderer;
use crate::world::World;

const SIDE: u32 = 96;
const PIXELS_PER_M: f64 = 4.0;
const TERRAIN: &str = "[terrain]\nheightmap = 'plane.asc'\nsurround = false\nscatter = false";

/// The camera hangs over `[0, 0]` with north up, so that water at level 0 is at `PIXELS_PER_M`.
/// `plane.asc` falls toward the south by `slope`, through level 0.
fn world(keys: &str, slope: f32) -> World {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..81).map(|row| format!("{} ", 0.5 + (40 - row) as f32 * slope).repeat(81));
    let header = "ncols 81\nnrows 81\nxllcorner 500000\nyllcorner 4000000\ncellsize 1\n";
    std::fs::write(folder.path().join("plane.asc"), format!("{header}{}", String::from_iter(rows)))
        .unwrap();
    let height = f64::from(SIDE) / PIXELS_PER_M / 2.0 / 15_f64.to_radians().tan();
    let camera =
        format!("[camera]\nposition = [0, {height}, 0.01]\nlook_at = [0, 0, 0]\nfov = 30\n");
    std::fs::write(folder.path().join("scene.toml"), camera + keys).unwrap();
    World::load(&Scene::open(folder.path().join("scene.toml")).unwrap()).unwrap()
}

fn shot(world: &World) -> Shot {
    Shot::new(world, None).unwrap().with_size(SIDE, SIDE).with_quality(Quality::Medium)
}

/// The mean difference between the middle of `first` and the part of `second` that is `shift` from it.
fn difference(first: &RgbaImage, second: &RgbaImage, shift: IVec2) -> f32 {
    let middle = (32..64).flat_map(|y| (32..64).map(move |x| IVec2::new(x, y)));
    let red = |image: &RgbaImage, at: IVec2| f32::from(image[(at.x as u32, at.y as u32)][0]);
    middle.map(|at| (red(first, at) - red(second, at + shift)).abs()).sum::<f32>() / 1024.0
}

/// How many pixels southward the pattern moves in half a second.
fn advance(path: &str, slope: f32, is_toon: bool) -> i32 {
    // Muddy water hides the bed, which stands still.
    let river = format!("[[river]]\npath = {path}\nwidth = 16\nclarity = 0.1\nfoam = 4");
    let world = world(&format!("{TERRAIN}\n{river}"), slope);
    let mut shot = shot(&world);
    shot.effects.toon = is_toon;
    let [first, second] =
        [10.0, 10.5].map(|time| renderer().render(&world, &shot.clone().at_time(time)).unwrap());
    let misfit = |shift: &i32| difference(&first, &second, IVec2::Y * *shift);
    (-16..=16).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap()
}

#[test]
fn patterns_run_downstream_and_faster_on_a_slope() {
    for is_toon in [false, true] {
        let gentle = advance("[[0, -40], [0, 40]]", 0.002, is_toon);
        let steep = advance("[[0, -40], [0, 40]]", 0.15, is_toon);
        let northward = advance("[[0, 40], [0, -40]]", -0.15, is_toon);
        assert!(0 < gentle && gentle < steep && northward < 0, "{gentle} {steep} {northward}");
    }
}

#[test]
fn a_river_is_in_the_waters_gbuffer_with_its_velocity() {
    let river = "[[river]]\npath = [[0, -40], [0, 40]]\nwidth = 10";
    let world = world(&format!("{TERRAIN}\n{river}"), 0.05);
    let sections = world.rivers[0].sections.iter();
    let middle = sections.min_by(|a, b| a.centre.z.abs().total_cmp(&b.centre.z.abs())).unwrap();
    let texels: Vec<[u32; 4]> = renderer().texels(&world, &shot(&world), "water surfaces");
    let row = &texels[(SIDE * SIDE / 2) as usize..][..SIDE as usize];
    let wet = Vec::from_iter(row.iter().filter(|texel| texel[0] != 0));
    let width = wet.len() as f32 / PIXELS_PER_M as f32;
    assert!((8.0..14.0).contains(&width), "{width} m");
    let [across, along] = bytemuck::cast::<_, [f16; 2]>(wet[wet.len() / 2][2]).map(f32::from);
    let error = along / middle.metres_per_second - 1.0;
    assert!(error.abs() < 0.05 && across.abs() < 0.3 * along, "{across}, {along}: {middle:?}");
    let layers = renderer().render_layers(&world, &shot(&world)).unwrap();
    let in_layer = layers.water[(SIDE * SIDE / 2) as usize..][..SIDE as usize].iter().sum::<f32>();
    assert_eq!(in_layer, wet.len() as f32);
}

#[test]
fn a_rivers_current_runs_on_over_the_sea_and_dies_away() {
    // The coast is 3 m north of the picture's middle.
    let sea = "[wind]\nspeed = 0\n[ocean]\nlevel = 0.95";
    let river = "[[river]]\npath = [[0, -40], [0, 30]]\nwidth = 6";
    let world = world(&format!("{sea}\n{TERRAIN}\n{river}"), 0.15);
    let shot = shot(&world);
    let surfaces: Vec<[u32; 4]> = renderer().texels(&world, &shot, "water surfaces");
    let currents: Vec<[u32; 2]> = renderer().texels(&world, &shot, "river currents");
    let down_the_middle = (0..SIDE).map(|row| (row * SIDE + SIDE / 2) as usize);
    let (bodies, shares): (Vec<_>, Vec<_>) =
        down_the_middle.map(|at| (surfaces[at][1] & 1023, currents[at][1] & 255)).unzip();
    let mouth = bodies.iter().position(|&body| body == 0).unwrap();
    assert!(mouth > 8 && bodies[mouth..].iter().all(|&body| body == 0), "{bodies:?}");
    let is_smooth = shares.windows(2).all(|it| it[0].abs_diff(it[1]) < 32);
    assert!(shares[mouth] > 224 && shares[SIDE as usize - 1] == 0 && is_smooth, "{shares:?}");
}

#[test]
fn the_toon_web_stays_put_as_the_camera_crosses_the_borders_of_tiles() {
    let world = world("[ocean]\nstyle = 'toon'\nswell_strength = 0", 0.0);
    let from = |place: DVec3| {
        let mut shot = shot(&world);
        shot.camera.position += place;
        renderer().render(&world, &shot).unwrap()
    };
    // Tiles of every size meet at the origin. The finest meet at the other place too, far out.
    for border in [DVec3::ZERO, DVec3::new(24_576.0, 0.0, -6144.0)] {
        let step = DVec3::new(3.0, 0.0, 2.0);
        let (before, after) = (from(border - step), from(border + step));
        let in_the_world = difference(&before, &after, IVec2::new(-24, -16));
        let on_the_screen = difference(&before, &after, IVec2::ZERO);
        assert!(in_the_world * 10.0 < on_the_screen, "{in_the_world} {on_the_screen}");
    }
}

#[test]
fn toon_water_runs_no_fft_and_no_mirror() {
    let world = World::load(&Scene::open("toon").unwrap()).unwrap();
    let realistic = self::world("[ocean]", 0.0);
    for (world, is_run) in [(&world, false), (&realistic, true)] {
        let diagram = renderer().diagram(world, &shot(world)).unwrap();
        for texture in ["wave slopes", "reflection"] {
            assert_eq!(diagram.contains(texture), is_run, "{texture} in {diagram}");
        }
    }
}
