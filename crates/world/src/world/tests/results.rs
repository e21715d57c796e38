//! Other models' files. `scripts/result-samples` writes one flood in each format and variant.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::*;
use crate::geo::FOOT;
use crate::world::FloodFigures;

const ORIGIN: DVec2 = DVec2::new(500_000.0, 4_000_000.0);
const SPEED: f32 = 0.559;

pub(super) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/results").join(name)
}

/// With no terrain. `keys` go in `[flow]`.
fn bare(file: &Path, keys: &str) -> Result<World> {
    World::survey_only(&Scene::parse(&format!("[flow]\nresults = {file:?}\n{keys}"))?)
}

fn gauges(points: &[DVec2]) -> String {
    let gauge = |(index, it): (usize, &DVec2)| {
        format!("{{ name = '{index}', at.map = [{}, {}] }},", it.x, it.y)
    };
    format!("gauge = [{}]", String::from_iter(points.iter().enumerate().map(gauge)))
}

pub(super) fn figures(world: &World, time: f64) -> FloodFigures {
    let playback = world.flow.as_ref().unwrap().playback.as_ref().unwrap();
    playback.snapshot(time).unwrap().figures(world).unwrap()
}

fn error(file: &Path, keys: &str) -> String {
    bare(file, keys).err().unwrap().to_string()
}

#[test]
fn every_variant_is_the_same_flood_and_so_is_its_pack() {
    let cases = [
        ("feet.p01.hdf", "hec-ras", true),
        ("depths.xmdf", "tuflow-xmdf", true),
        ("depths.2dm", "tuflow-xmdf", true),
        ("french.slf", "selafin", true),
        ("unshared.sww", "anuga", true),
        ("mixed_map.nc", "dflow-fm", true),
        ("groundwater.nc", "3di", true),
        ("bearings.nc", "tuflow-netcdf", true),
        ("quadtree.nc", "sfincs", false),
        ("turned.nc", "sfincs", false),
        ("nodes.nc", "ugrid", false),
    ];
    for (name, format, has_velocity) in cases {
        assert!(Scene::open(sample(name)).unwrap().keys.is_on_model_bed(), "{name}");
        let turn = DVec2::from_angle(if name == "turned.nc" { 30_f64.to_radians() } else { 0.0 });
        let unit = if name == "feet.p01.hdf" { FOOT } else { 1.0 };
        let points = [[15.0, 5.0], [15.0, 25.0], [35.0, 25.0]]
            .map(|it| (ORIGIN + turn.rotate(it.into())) / unit);
        let world = bare(&sample(name), &gauges(&points)).unwrap_or_else(|it| panic!("{it}"));
        assert_eq!(world.notices, [""; 0], "{name}");
        let flow = world.flow.as_ref().unwrap();
        let playback = flow.playback.as_ref().unwrap();
        assert_eq!(
            (&*playback.results.header.format, playback.seconds()),
            (format, &[0.0, 600.0, 1200.0][..])
        );
        assert_eq!((flow.duration, flow.has_velocity()), (1200.0, has_velocity), "{name}");

        assert!(figures(&world, 0.0).gauges.iter().all(|it| !it.is_wet()), "{name}");
        for (time, level) in [(600.0, 103.0), (900.0, 102.9), (1200.0, 102.8)] {
            let [south, north, dry] = figures(&world, time).gauges[..] else { panic!() };
            let misses = [south.level - level - 0.02, north.level - level - 0.1];
            assert!(
                misses.iter().all(|it| it.abs() < 2e-3) && !dry.is_wet(),
                "{name}: {misses:?} {dry:?}"
            );
            assert!(
                if has_velocity {
                    (south.speed - SPEED).abs() < 2e-3
                } else {
                    south.speed.is_nan()
                },
                "{name}"
            );
        }
        let mut player = crate::world::Player::new(flow, &[]).unwrap();
        let at =
            flow.grid.cell_at(world.survey.as_ref().unwrap().place_from_map(points[0]).unwrap());
        let drawn = player.seek(600.0, true).unwrap().interval.velocities
            [flow.grid.index(at.unwrap()).unwrap()];
        let drawn = Vec2::new(drawn[0].into(), drawn[1].into());
        // With none of its own, it runs down its surface, to the model's south.
        let southward = (-turn.perp() * DVec2::new(1.0, -1.0)).as_vec2();
        let wanted = if has_velocity { Vec2::new(0.5, 0.25) } else { southward };
        assert!(drawn.normalize().dot(wanted.normalize()) > 0.95, "{name}: {drawn}");

        let site = Fixture(tempfile::tempdir().unwrap());
        let pack = site.0.path().join("flood.eyewall");
        std::fs::write(&pack, world.pack().unwrap()).unwrap();
        let packed = World::survey_only(&Scene::open(pack).unwrap()).unwrap();
        let water = |world: &World| {
            let shown = crate::world::Player::new(world.flow.as_ref().unwrap(), &[])
                .unwrap()
                .seek(700.0, true)
                .unwrap();
            let figures = figures(world, 700.0);
            let figures = format!("{:?}", (figures.volume, figures.flooded_area, figures.gauges));
            (shown.interval.depths.clone(), shown.interval.velocities.clone(), figures)
        };
        assert!(water(&world) == water(&packed), "{name}");
    }
}

#[test]
fn a_sub_grid_models_volume_and_area_come_from_its_own_curves() {
    let world = bare(&sample("feet.p01.hdf"), "wet_depth = 0.3").unwrap();
    let depths =
        (0..12).map(|it| 3.0 - f64::from(it % 4) - 0.5 - 0.016 * (f64::from(it / 4) * 10.0 + 5.0));
    let flood = figures(&world, 600.0);
    assert!((flood.volume - 50.0 * depths.clone().filter(|&it| it > 0.0).sum::<f64>()).abs() < 0.5);
    assert!((flood.flooded_area - 50.0 * depths.filter(|&it| it > 0.3).count() as f64).abs() < 0.5);
    assert_eq!(world.at(0.0).figures()["flow"]["date"], "2020-01-01 00:00");
}

#[test]
fn a_run_that_stops_early_plays_as_far_as_it_goes() {
    let site = Fixture(tempfile::tempdir().unwrap());
    let cut = |name: &str, bytes: usize| {
        let (whole, path) = (std::fs::read(sample(name)).unwrap(), site.0.path().join(name));
        std::fs::write(&path, &whole[..whole.len() - bytes]).unwrap();
        path
    };
    for file in [sample("unfinished.p01.hdf"), cut("french.slf", 100), cut("unshared.sww", 700)] {
        let world = bare(&file, "").unwrap_or_else(|it| panic!("{it}"));
        assert_eq!(world.flow.as_ref().unwrap().duration, 600.0);
        assert!(world.notices[0].contains("cut short") && figures(&world, 600.0).volume > 100.0);
    }
    let world = bare(&cut("long.p01.hdf", 4000), "").unwrap_or_else(|it| panic!("{it}"));
    let count = world.flow.as_ref().unwrap().playback.as_ref().unwrap().seconds().len();
    assert!((50..150).contains(&count) && world.notices[0].contains("cut short"), "{count}");
}

#[test]
fn what_is_missing_is_named() {
    assert!(error(&sample("geometry.g01.hdf"), "").contains("no 2D results"));
    let site = Fixture::new(8, bowl);
    let alone = site.0.path().join("run.xmdf");
    std::fs::copy(sample("depths.xmdf"), &alone).unwrap();
    assert!(error(&alone, "").contains("its mesh, run.2dm"));
    let scene = format!("flow.results = {{ file = {alone:?}, mesh = {:?} }}", sample("depths.2dm"));
    assert!(World::survey_only(&Scene::parse(&scene).unwrap()).is_ok());
    site.write("run.2dm", "ND 1 0 0 0\nND 2 1 0 0\nND 3 0 1 0\nE3T 1 1 2 3 1");
    assert!(error(&alone, "").contains("each of the 3 nodes"));
    assert!(error(&site.0.path().join("ground.asc"), "").contains("terrain.heightmap"));
    assert!(site.error("[flow]\nspeed = 2").contains("`duration`"));
    let far = format!("[flow]\nresults = {:?}", sample("feet.p01.hdf"));
    assert!(site.error(&far).contains("is outside the terrain"));
}

#[test]
fn a_file_that_points_outside_itself_is_not_followed() {
    let site = Fixture(tempfile::tempdir().unwrap());
    std::fs::write(site.0.path().join("outside.bin"), bytemuck::cast_slice(&[340_f32; 64]))
        .unwrap();
    for name in ["feet.p01.hdf", "storage.p01.hdf", "link.p01.hdf"] {
        std::fs::copy(sample(name), site.0.path().join(name)).unwrap();
        assert_eq!(bare(&site.0.path().join(name), "").is_ok(), name == "feet.p01.hdf");
    }
}

#[test]
fn keys_that_would_act_on_the_water_are_refused_by_name() {
    let file = sample("quadtree.nc");
    for (keys, name) in [
        ("rain = 5", "flow.rain"),
        ("roughness = 0.033", "flow.roughness"),
        ("source = [{ at = [0, 0], rate = 1 }]", "flow.source"),
        ("[[lake]]\nlevel = 101", "lake.0"),
        ("[[prop]]\nmodel = 'builtin:house.obj'\nobstacle = true", "prop.0.obstacle"),
    ] {
        assert!(error(&file, keys).contains(&format!("`{name}` would act on the water")), "{name}");
    }
    assert!(error(&file, "[picture]\nmap = 'speed'").contains("no velocity"));
}

#[test]
fn a_gauge_beyond_the_mesh_reads_dry() {
    let world = bare(&sample("french.slf"), &gauges(&[ORIGIN - 500.0])).unwrap();
    assert!(
        !figures(&world, 600.0).gauges[0].is_wet()
            && world.notices[0].contains("outside the model")
    );
}

#[test]
fn a_model_on_another_map_is_put_on_the_terrains() {
    let site = Fixture(tempfile::tempdir().unwrap());
    // UTM zone 31 but for a false easting that is 1 km greater.
    let crs = "+proj=tmerc +lon_0=3 +k=0.9996 +x_0=501000 +datum=WGS84";
    let rows = (0..3).rev().flat_map(|y| {
        (0..4).map(move |x| format!("{} ", 100.6 + f64::from(x) + 0.2 * f64::from(y)))
    });
    site.write(
        "ground.asc",
        &format!(
            "ncols 4\nnrows 3\nxllcorner 501000\nyllcorner 4000000\ncellsize 10\n{}",
            String::from_iter(rows)
        ),
    );
    let gauge = gauges(&[ORIGIN + DVec2::new(1015.0, 25.0)]);
    let world = site
        .load(&format!("crs = '{crs}'\n[flow]\nresults = {:?}\n{gauge}", sample("groundwater.nc")));
    assert!((figures(&world, 600.0).gauges[0].level - 103.1).abs() < 1e-3);
}

#[test]
fn rasters_take_their_times_and_their_quantity_from_their_names() {
    let grid = |value: f32| {
        format!(
            "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 4\n{value} {value} 0 0"
        )
    };
    type Case<'a> = (&'a [&'a str], &'a str, [f32; 2], &'a [f64]);
    let cases: [Case; 15] = [
        (&["00000.asc", "00060.asc"], "", [1.0, 2.0], &[0.0, 60.0]),
        (&["res-0002.wd", "res-0010.wd"], "", [1.0, 2.0], &[0.0, 800.0]),
        (
            &["d_9.asc", "d_10.asc"],
            ", interval = 5, unit = 'ft'",
            [1.0 / 0.3048, 2.0 / 0.3048],
            &[0.0, 5.0],
        ),
        (
            &["WSE (09APR2025 23 00 00).Terrain.a.asc", "WSE (09APR2025 24 00 00).Terrain.a.asc"],
            "",
            [51.0, 52.0],
            &[0.0, 3600.0],
        ),
        (
            &["depth_2024-09-14T2330.asc", "depth_2024-09-15T0000.asc"],
            "",
            [1.0, 2.0],
            &[0.0, 1800.0],
        ),
        (&["max_depth.asc"], "", [2.0; 2], &[0.0]),
        (&["q100.asc"], "", [52.0; 2], &[0.0]),
        (&["d_2024-09-14T0600_v2.asc", "d_2024-09-14T0630_v2.asc"], "", [1.0, 2.0], &[0.0, 1800.0]),
        (&["depth_001_5m.asc", "depth_002_5m.asc"], ", interval = 9", [1.0, 2.0], &[0.0, 9.0]),
        (&["M01_d_000_30.asc", "M01_d_001_00.asc"], "", [1.0, 2.0], &[0.0, 1800.0]),
        (&["depth_0.5h.asc", "depth_2h.asc"], "", [1.0, 2.0], &[0.0, 5400.0]),
        (
            &["climate_change_depth_1min.asc", "climate_change_depth_2min.asc"],
            "",
            [1.0, 2.0],
            &[0.0, 60.0],
        ),
        (&["Option_D_WSE.asc"], "", [52.0; 2], &[0.0]),
        (&["surface_water_Q100.asc"], "", [2.0; 2], &[0.0]),
        (&["depth_on_dem.asc"], "", [2.0; 2], &[0.0]),
    ];
    for (names, keys, values, seconds) in cases {
        let site = Fixture::new(8, |_| 50.0);
        std::fs::create_dir(site.0.path().join("out")).unwrap();
        site.write("run.par", "DEMfile a.asc\r\nsaveint   100.0\r\n");
        site.write("out/Velocity (Max).asc", &grid(9.0));
        names
            .iter()
            .zip(values)
            .for_each(|(name, value)| site.write(&format!("out/{name}"), &grid(value)));
        let file = if names.len() == 1 { format!("out/{}", names[0]) } else { "out".into() };
        let keys = format!(
            "[flow]\nresults = {{ file = '{file}'{keys} }}\ngauge = [{{ name = 'a', at = [2, -2] }}]"
        );
        let world = site.load(&keys);
        assert_eq!(world.flow.as_ref().unwrap().playback.as_ref().unwrap().seconds(), seconds);
        let flood = figures(&world, 1e4);
        assert!(
            (flood.gauges[0].level - 52.0).abs() < 1e-3 && (flood.volume - 64.0).abs() < 0.1,
            "{names:?}"
        );
        assert!(world.notices.iter().all(|it| !it.contains("not played")), "{names:?}");
        if names.len() == 1 {
            assert_eq!(flood.flooded_area, 32.0, "{names:?}");
            let speeds = site.error("[flow]\nresults = 'out/Velocity (Max).asc'");
            assert!(speeds.contains("neither depths nor levels"), "{speeds}");
        }
        if keys.contains("interval") {
            assert!(site.error("[flow]\nresults = 'out'").contains("flow.results.interval"));
        }
        if names[0].ends_with(".wd") {
            site.write("out/res.dem", &grid(70.0));
            let world =
                World::survey_only(&Scene::open(site.0.path().join("out")).unwrap()).unwrap();
            assert_eq!(world.survey.unwrap().extremes().1, 70.0);
        }
    }
}

#[test]
fn a_raster_that_is_not_played_is_named() {
    let site = Fixture::new(8, |_| 50.0);
    std::fs::create_dir(site.0.path().join("out")).unwrap();
    for name in ["depth_0s", "depth_60s", "depth_final"] {
        let grid = "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 4\n1 1 0 0";
        site.write(&format!("out/{name}.asc"), grid);
    }
    let notices = site.load("[flow]\nresults = 'out'").notices;
    assert!(notices.iter().any(|it| it.contains("depth_final.asc")), "{notices:?}");
}

#[test]
fn a_folder_with_one_run_opens_as_it_and_its_keys_can_be_set() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["depths.xmdf", "depths.2dm"] {
        std::fs::copy(sample(name), folder.path().join(name)).unwrap();
    }
    let mut source = crate::scene::Source::open(folder.path()).unwrap();
    source.set("flow.results.unit", "ft");
    let (scene, in_feet) =
        (Scene::open(folder.path()).unwrap(), Scene::from_source(source).unwrap());
    let [metres, feet] =
        [scene, in_feet].map(|it| figures(&World::survey_only(&it).unwrap(), 600.0).volume);
    assert!(metres > 0.0 && feet < 0.31 * metres, "{metres} {feet}");
}
