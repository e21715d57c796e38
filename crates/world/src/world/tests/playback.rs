//! A coarse model's levels, laid on a finer terrain and played.

use glam::DVec2;

use super::results::figures;
use super::*;
use crate::world::{Drifter, Player};

const SIDE: i32 = 64;
/// Metres across a model's cell.
const CELL: i32 = 8;

/// Writes the level at the centre of each cell, for times 100 s apart; NaN is dry.
fn played(
    ground: impl Fn(Vec2) -> f32,
    times: usize,
    level: impl Fn(Vec2, usize) -> f32,
) -> (Fixture, World) {
    let site = Fixture::new(SIDE, ground);
    std::fs::create_dir(site.0.path().join("level")).unwrap();
    for time in 0..times {
        let count = SIDE / CELL;
        let mut text = format!(
            "ncols {count}\nnrows {count}\nxllcorner 500000\nyllcorner 4000000\ncellsize {CELL}\n"
        );
        for at in Window::of_size(IVec2::splat(count)).samples() {
            let level = level((at * CELL + (CELL - SIDE) / 2).as_vec2(), time);
            writeln!(text, "{}", if level.is_nan() { -9999.0 } else { level }).unwrap();
        }
        site.write(&format!("level/{}.asc", 100 * time), &text);
    }
    let world = World::survey_only(&site.scene("[flow]\nresults = 'level'").unwrap()).unwrap();
    (site, world)
}

/// The x and z of each sample that has water at a time, and its level.
fn wet(world: &World, time: f64) -> Vec<(Vec2, f32)> {
    let water = world.flow.as_ref().unwrap().playback.as_ref().unwrap().snapshot(time).unwrap();
    let cells = water.grid.cells().filter(|&it| water.at(it).depth > 0.02);
    cells.map(|it| (water.grid.middle(it).as_vec2(), water.at(it).level)).collect()
}

fn if_wet(is_wet: bool, level: f32) -> f32 {
    if is_wet { level } else { f32::NAN }
}

#[test]
fn the_terrain_cuts_the_shore_and_the_water_does_not_climb() {
    let (_site, world) = played(bowl, 1, |at, _| if_wet(bowl(at) < 11.0, 11.0));
    let wet = wet(&world, 0.0);
    assert!(wet.iter().all(|(_, level)| *level < 11.001));
    let area = std::f32::consts::PI * 22_f32.powi(2);
    assert!((wet.len() as f32 / area - 1.0).abs() < 0.03, "{}", wet.len());
    assert!(wet.iter().all(|(at, level)| at.length() > 18.0 || *level > 10.99));
}

#[test]
fn a_pool_in_the_lowest_part_of_a_steep_cell_is_not_tilted_away() {
    let hillside = |at: Vec2| 20.0 - 0.25 * at.x;
    let (_site, world) = played(hillside, 1, |at, _| hillside(at) - 0.4);
    let wet = wet(&world, 0.0);
    let column = |at: Vec2| (at.x as i32 + SIDE / 2 - i32::from(at.x < 0.0)) / CELL;
    assert!((0..SIDE / CELL).all(|cell| wet.iter().any(|(at, _)| column(*at) == cell)));
}

#[test]
fn no_cell_shows_as_a_step() {
    let level = |at: Vec2| 10.0 - 0.02 * at.x + 0.01 * at.y + 3e-4 * at.x * at.x;
    let (_site, world) = played(|_| 0.0, 1, |at, _| level(at));
    let inner = wet(&world, 0.0).into_iter().filter(|(at, _)| at.abs().max_element() < 20.0);
    let misses = Vec::from_iter(inner.map(|(at, drawn)| drawn - level(at)));
    // From cell to cell the levels differ by up to 0.25 m.
    assert!(misses.len() == 1600 && misses.iter().all(|it| it.abs() < 0.01));
}

#[test]
fn water_neither_leaks_through_a_levee_nor_dives_at_it_nor_stands_in_a_dry_hollow() {
    // The levee runs aslant through the cells, with a polder beyond it. The hollow is in the river's bank.
    let across = |at: Vec2| at.x - 0.3 * at.y;
    let is_hollow = |at: Vec2| at.distance(Vec2::new(-22.0, 2.0)) < 2.0;
    let ground = |at: Vec2| match across(at) {
        _ if is_hollow(at) => 0.0,
        ..-17.0 | 3.0..5.0 => 6.0,
        _ => 0.0,
    };
    // The cells that the levee crosses have the level of the one side, or of the other.
    for (polder, edge) in [(f32::NAN, 7.0), (1.0, 7.0), (f32::NAN, 2.0), (1.0, 2.0)] {
        let (_site, world) =
            played(ground, 1, |at, _| if across(at) < edge { 5.0 } else { polder });
        let wet = wet(&world, 0.0);
        let in_river = |at: Vec2| (-17.0..3.0).contains(&across(at));
        assert!(wet.iter().all(|&(at, _)| !is_hollow(at)));
        assert!(
            wet.iter().filter(|it| in_river(it.0)).all(|it| (it.1 - 5.0).abs() < 1e-3),
            "{polder} {edge}"
        );
        assert!(wet.iter().filter(|it| !in_river(it.0)).all(|it| it.1 < polder + 1e-3), "{polder}");
        assert!(wet.iter().filter(|it| in_river(it.0)).count() > 19 * 64);
    }
}

#[test]
fn a_dry_cell_stays_dry_though_its_ground_is_under_the_water_beside_it() {
    let hole = Vec2::new(-4.0, 4.0);
    let (_site, world) = played(|_| 0.0, 1, |at, _| if_wet(at.x < 24.0 && at != hole, 1.0));
    let wet = wet(&world, 0.0);
    assert!(
        wet.len() > 55 * 64 && wet.iter().all(|(at, _)| at.x < 27.0 && at.distance(hole) > 1.0)
    );
}

#[test]
fn between_two_times_the_water_rises_level_and_a_front_advances() {
    let (_site, world) = played(bowl, 2, |_, time| [5.0, 13.0][time]);
    assert!(wet(&world, 50.0).iter().all(|(_, level)| (level - 9.0).abs() < 0.05));
    let (_site, world) = played(|_| 0.0, 2, |at, time| if_wet(at.x < [-24.0, 24.0][time], 1.0));
    let front = |time| wet(&world, time).iter().map(|it| it.0.x).fold(f32::MIN, f32::max);
    let fronts = [0.0, 25.0, 50.0, 75.0, 100.0].map(front);
    assert!(fronts.array_windows().all(|[a, b]| (4.0..16.0).contains(&(b - a))), "{fronts:?}");
}

#[test]
fn a_bed_on_another_datum_or_in_another_unit_is_told_and_drawn_on_the_terrain() {
    let bed = |at: Vec2| 100.0 + 0.1 * (at.x + 20.0) + 0.02 * (20.0 - at.y);
    let keys = format!(
        "crs = 'EPSG:32631'\n[flow]\nresults = {:?}\ngauge = [{{ name = 'a', at = [-5, 15] }}]",
        super::results::sample("mixed_map.nc")
    );
    for (scale, offset, told) in
        [(1.0, 0.0, ""), (1.0, 30.0, "30.00 m below"), (1.0 / 0.3048, 0.0, "3.28")]
    {
        let world = Fixture::new(40, |at| bed(at) * scale + offset).load(&keys);
        assert_eq!(world.notices.len(), usize::from(!told.is_empty()), "{:?}", world.notices);
        assert!(world.notices.concat().contains(told), "{:?}", world.notices);
        assert!((figures(&world, 600.0).gauges[0].level - 103.02).abs() < 1e-3);
        let drawn =
            wet(&world, 600.0).into_iter().find(|it| it.0 == Vec2::new(-5.5, 14.5)).unwrap();
        assert!((drawn.1 - 103.02 * scale - offset).abs() < 0.1, "{drawn:?}");
    }
}

#[test]
fn levels_with_no_bed_that_miss_the_terrain_are_told() {
    for (shift, told) in [(0.0, None), (-30.0, Some("m below")), (30.0, Some("m or more above"))] {
        let (_site, world) = played(bowl, 1, |at, _| if_wet(bowl(at) < 11.0, 11.0 + shift));
        let notice = world.notices.iter().find(|it| it.contains("another datum"));
        assert!(
            notice.is_some() == told.is_some()
                && notice.zip(told).is_none_or(|(a, b)| a.contains(b))
        );
    }
}

#[test]
fn a_gauge_reads_a_rasters_own_depth_on_a_steep_terrain_with_other_cells() {
    let site = Fixture::new(8, |at| 2.0 * at.x);
    let header = "ncols 4\nnrows 4\nxllcorner 500002.4\nyllcorner 4000002\ncellsize 1\n";
    site.write("depth.asc", &format!("{header}{}", "0.25 ".repeat(16)));
    let world =
        site.load("[flow]\nresults = 'depth.asc'\ngauge = [{ name = 'a', at = [0.2, 0.3] }]");
    assert_eq!(figures(&world, 0.0).gauges[0].depth, 0.25);
}

#[test]
fn a_moment_is_the_same_however_it_is_reached() {
    let tide = |time: usize| 4.0 + (time as f32 * 0.3).sin() + 0.02 * time as f32;
    let (_site, world) = played(|at| at.y.abs() / 5.0, 80, |at, time| tide(time) - 2e-4 * at.x);
    let flow = world.flow.as_ref().unwrap();
    let boat = [Drifter { place: Vec2::new(-30.0, 0.0), heading: 0.0, draught: 0.5 }];
    let seen = |player: &mut Player, time, waits| loop {
        let shown = player.seek(time, waits).unwrap();
        if shown.is_exact {
            break (
                shown.interval.depths.clone(),
                shown.history.unwrap().records.clone(),
                shown.drifts[0].position,
            );
        }
        std::thread::yield_now();
    };
    let mut wanderer = Player::new(flow, &boat).unwrap();
    for time in [7900.0, 1550.0, 20.0, 4000.0] {
        assert!(
            seen(&mut wanderer, time, false)
                == seen(&mut Player::new(flow, &boat).unwrap(), time, true)
        );
    }
    let middle = flow.grid.index(flow.grid.cell_at(DVec2::ZERO).unwrap()).unwrap();
    assert!(
        (f32::from(seen(&mut wanderer, 1550.0, true).1[middle][0]) - (tide(5) - 0.1)).abs() < 0.02
    );
    let [x, y, z] = seen(&mut wanderer, 20.0, true).2;
    assert!(x > -25.0 && (y - 4.06).abs() < 0.05 && z.abs() < 1.0, "{x} {y} {z}");
}

#[test]
fn plants_keep_out_of_a_river_but_not_out_of_its_flood() {
    let is_open = |times: usize, x: f32| {
        let (_site, world) = played(bowl, times, |_, time| [5.0, 13.0][time]);
        world.flow.as_ref().unwrap().playback.as_ref().unwrap().is_open_water(Vec2::X * x)
    };
    assert!(is_open(2, 0.0) && !is_open(2, 15.0) && !is_open(1, 0.0));
}

#[test]
fn a_pack_holds_only_what_is_on_the_cropped_terrain() {
    let (site, _) = played(bowl, 2, |_, time| [5.0, 13.0][time]);
    let keys = format!(
        "crop = [500000, 4000000, 500019, 4000019]\n[flow]\nresults = {:?}",
        super::results::sample("mixed_map.nc")
    );
    let pack = site.0.path().join("part.eyewall");
    std::fs::write(&pack, site.load(&keys).pack().unwrap()).unwrap();
    let packed = World::survey_only(&Scene::open(pack).unwrap()).unwrap();
    let mesh = &packed.flow.as_ref().unwrap().playback.as_ref().unwrap().results.mesh;
    assert_eq!(mesh.bounds()[1], DVec2::new(500_020.0, 4_000_020.0));
}

#[test]
fn the_default_camera_looks_at_the_flood() {
    let pond = Vec2::new(20.0, -20.0);
    let (site, _) = played(|_| 0.0, 2, |at, time| if_wet(time > 0 && at.distance(pond) < 9.0, 1.0));
    let camera = site.load("[flow]\nresults = 'level'").view(None, 0.0).unwrap().camera;
    let toward = glam::Vec3::new(pond.x, 0.0, pond.y) - camera.position.as_vec3();
    assert!(toward.normalize().dot(camera.forward()) > 0.99);
}
