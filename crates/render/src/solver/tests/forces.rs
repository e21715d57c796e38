//! Dams, sources, the sea, the ground and the edges.

use super::*;

/// A lake 4 m deep west of a dam across a flat channel of 200 by 40 m.
const RESERVOIR: &str = "edges = 'closed'\n\
    [[lake]]\nname = 'pond'\nat = [-50, 0]\nlevel = 4\ndams = [[[0, -30], [0, 30]]]\n";

fn channel() -> Site {
    Site::new([50, 10], 4.0, |_| 0.0)
}

fn volume_east(site: &Site, report: &Report) -> f64 {
    let east = site.places().zip(&report.depth).filter(|(place, _)| place.x > 0.0);
    east.map(|(_, &depth)| f64::from(depth) * site.cell * site.cell).sum()
}

#[test]
fn a_dam_holds_until_it_is_breached_and_then_gives_ritters_discharge() {
    let site = channel();
    let breach =
        "[[flow.breach]]\nlake = 'pond'\nstart = 500\n[[flow.gauge]]\nname = 'foot'\nat = [2, 0]";
    let report = site.run(&format!("duration = 510\nroughness = 0\n{RESERVOIR}{breach}"));
    assert_near(report.volume.initial, 100.0 * 40.0 * 4.0, 1e-6);
    assert!((500.0..500.5).contains(&site.at(&report.arrival, 2.0, 0.0)));
    assert_eq!(site.at(&report.arrival, -50.0, 0.0), 0.0);
    let discharge = 8.0 / 27.0 * 4.0 * (GRAVITY * 4.0).sqrt() * 40.0;
    assert_near(volume_east(&site, &report), 10.0 * discharge, 0.03);

    let mut gauge = report.times.iter().zip(&report.gauges[0]);
    assert!(gauge.all(|(&time, &depth)| (depth > 0.0) == (time > 500.0)));
    assert_eq!(
        report.gauges[0].last().copied().map(f64::from),
        Some(site.at(&report.depth, 2.0, 0.0))
    );
}

#[test]
fn a_slanting_dam_holds_the_lakes_own_volume_on_any_grid() {
    let site = Site::new([40, 40], 5.0, |place| 0.1 * place.y.abs() + 0.00037 * place.x * place.x);
    let lake = "[[lake]]\nat = [-50, 0]\nlevel = 3\ndams = [[[-31, -90], [23, 90]]]";
    let volume = site.world(&format!("duration = 1\n{lake}")).lakes()[0].volume();
    for (cell_size, share) in [(5.0, 1e-6), (2.0, 0.03), (8.0, 0.001)] {
        let report = site.run(&format!("duration = 30\ncell_size = {cell_size}\n{lake}"));
        assert_near(report.volume.initial, volume, share);
        assert_eq!(greatest(&report.max_speed), 0.0);
    }
}

#[test]
fn a_stretch_or_a_slow_breach_lets_less_through() {
    let site = channel();
    let run =
        |breach: &str| site.run(&format!("duration = 10\n{RESERVOIR}[[flow.breach]]\n{breach}"));
    let whole = volume_east(&site, &run(""));
    let stretch = run("at = [1, 12]\nwidth = 8");
    assert!((0.18..0.35).contains(&(volume_east(&site, &stretch) / whole)));
    assert!(
        site.at(&stretch.arrival, 2.0, 12.0) < 0.5 && site.at(&stretch.max_depth, 2.0, -18.0) < 1.0
    );

    // Over a broad-crested weir whose sill sinks 0.1 m a second. The outflow draws the lake down by q / c.
    let discharge = |time: f64| {
        let head = |q: f64| (0.1 * time - q / (GRAVITY * 4.0).sqrt()).max(0.0);
        (0..20).fold(0.0, |q, _| (2.0 / 3.0 * head(q)).powf(1.5) * GRAVITY.sqrt())
    };
    let volume: f64 = (0..100).map(|step| 4.0 * discharge(0.1 * f64::from(step) + 0.05)).sum();
    assert_near(volume_east(&site, &run("duration = 40")), volume, 0.08);
}

#[test]
fn a_slow_breach_of_a_dam_with_no_crest_begins_at_the_level_that_the_lake_has_reached() {
    let site = channel();
    let source =
        "[[flow.source]]\nat = [-50, 0]\nradius = 45\nrate = [[0, 0], [200, 80], [400, 0]]";
    let breach = "[[flow.breach]]\nstart = 500\nduration = 8000";
    let report = site.run(&format!("duration = 600\n{RESERVOIR}{breach}\n{source}"));
    // In 100 s its sill sinks 0.1 m, of the 8 m that the lake then holds.
    assert!((1.0..400.0).contains(&volume_east(&site, &report)), "{}", volume_east(&site, &report));
}

#[test]
fn a_raster_of_infiltration_dries_only_its_own_ground() {
    let site = Site::new([12, 4], 200.0, |place| if place.x.abs() < 200.0 { 9.0 } else { 0.0 })
        .with("initial_depth", |place| if place.x.abs() < 200.0 { 0.0 } else { 0.05 })
        .with("infiltration", |place| if place.x < 0.0 { 20.0 } else { f64::NAN });
    let report = site.run("duration = 3600\nedges = 'closed'");
    assert_near(site.at(&report.depth, -700.0, 0.0), 0.03, 0.002);
    assert_near(site.at(&report.depth, 700.0, 0.0), 0.05, 1e-5);
}

#[test]
fn a_filling_lake_runs_over_its_crest_only_if_it_has_one() {
    let site = channel();
    let source = "[[flow.source]]\nat = [-80, 0]\nradius = 10\nrate = 20";
    let run = |crest: &str| site.run(&format!("duration = 200\n{RESERVOIR}{crest}\n{source}"));
    assert_eq!(volume_east(&site, &run("")), 0.0);
    assert!((500.0..2000.0).contains(&volume_east(&site, &run("crest = 4.5"))));
}

#[test]
fn sources_bring_the_integral_of_their_series_and_drains_take_what_there_is() {
    let site = channel();
    let report = site.run(
        "duration = 300\nedges = 'closed'\n\
         [[flow.source]]\nat = [-60, 0]\nradius = 9\nrate = [[100, 0], [100.01, 6], [200, 0]]\n\
         [[flow.source]]\nline = [[-70, -15], [-50, 15]]\nrate = [[0, 0], [150, 1]]\n\
         [[flow.source]]\nat = [-42, 2]\nrate = -1000",
    );
    assert_near(report.volume.added, 300.0 + 225.0, 1e-5);
    assert!(report.volume.lost > 0.0 && report.volume.remaining > 0.0);
    assert_eq!(site.at(&report.depth, -42.0, 2.0), 0.0);

    let drain = "[[flow.source]]\nat = [-50, 0]\nrate = -2";
    assert_near(site.run(&format!("duration = 20\n{RESERVOIR}{drain}")).volume.lost, 40.0, 1e-5);
}

#[test]
fn the_ground_takes_in_water_until_there_is_none() {
    let site = Site::new([12, 12], 200.0, |_| 7.0);
    let keys = "edges = 'closed'\nrain = [[1800, 30], [1800.001, 0]]\ninfiltration = 10";
    assert_near(greatest(&site.run(&format!("duration = 3600\n{keys}")).depth), 0.005, 1e-3);
    let later = site.run(&format!("duration = 7200\n{keys}"));
    assert_eq!(later.volume.remaining, 0.0);
    assert_near(greatest(&later.max_depth), 0.01, 0.01);
}

#[test]
fn water_falls_over_the_edges_that_are_named_alone() {
    let hole = |place: DVec2| if place.length() < 10.0 { f64::NAN } else { 0.0 };
    let site = Site::new([14, 14], 5.0, hole).with("initial_level", |_| 1.0);
    assert_eq!(site.run("duration = 5\nedges = 'closed'").volume.lost, 0.0);
    let names = ["west", "east", "north", "south", "nodata"];
    let beside = [[-33.0, 0.0], [33.0, 0.0], [0.0, -33.0], [0.0, 33.0], [12.0, 0.0]];
    for open in names {
        let closed = names.into_iter().filter(|&name| name != open);
        let edges = String::from_iter(closed.map(|name| format!("edges.{name} = 'closed'\n")));
        let report = site.run(&format!("duration = 2\nedges.{open} = 'fall'\n{edges}"));
        for (name, [x, z]) in names.into_iter().zip(beside) {
            assert_eq!(site.at(&report.depth, x, z) < 0.9, name == open, "{name} with {open} open");
        }
    }
}

#[test]
fn a_tide_floods_a_beach_to_its_level_and_leaves_again() {
    let site = Site::new([30, 4], 20.0, |place| place.x / 100.0);
    for edge in ["", "edge = 'west'"] {
        let report = site.run(&format!(
            "duration = 3600\nedges = 'closed'\n[ocean]\n[[flow.gauge]]\nname = 'g'\nat = [-290, 0]\n\
             [flow.sea]\n{edge}\nlevel = [[0, 0], [1200, 1], [1800, 1], [3000, 0]]"
        ));
        let rising = report.times.iter().position(|&time| time == 600.0).unwrap();
        assert_near(f64::from(report.gauges[0][rising]) - 2.9, 0.5, 0.01);
        assert_near(site.at(&report.max_depth, 50.0, 0.0), 0.5, 0.15);
        assert!(site.at(&report.arrival, 130.0, 0.0).is_nan());
        assert_near(report.volume.remaining, report.volume.initial, 0.02);
    }
}

#[test]
fn a_calm_ocean_neither_drains_through_open_edges_nor_keeps_what_it_is_given() {
    let site = Site::new([20, 12], 20.0, |place| place.x / 40.0);
    let calm = site.run("duration = 100\n[ocean]\nlevel = 0.3");
    assert_eq!([calm.volume.added, calm.volume.lost, greatest(&calm.max_speed)], [0.0; 3]);
    let river = "[[flow.source]]\nat = [-100, 0]\nrate = [[0, 200], [50, 0]]";
    let fed = site.run(&format!("duration = 300\n[ocean]\nlevel = 0.3\n{river}"));
    assert_near(fed.volume.remaining, fed.volume.initial, 0.002);
}

#[test]
fn rougher_ground_holds_a_deeper_sheet() {
    let site = Site::new([60, 2], 5.0, |place| -0.05 * place.x)
        .with("roughness", |place| if place.x < 0.0 { 0.02 } else { 0.1 });
    let report = site.run(
        "duration = 900\nedges = { west = 'closed', north = 'closed', south = 'closed' }\n\
         [[flow.source]]\nline = [[-148, -4], [-148, 4]]\nrate = 1",
    );
    for (x, roughness) in [(-70.0, 0.02), (70.0, 0.1)] {
        let right = f64::powf(0.1 * roughness / 0.05_f64.sqrt(), 0.6);
        assert_near(site.at(&report.depth, x, 0.0), right, 0.01);
    }
}

#[test]
fn dry_ground_and_still_water_are_not_stepped() {
    let work = |side: i32| {
        let site = Site::new([side, side], 5.0, |place| {
            0.05 * place.length().min(150.0) - 9.0 * f64::from(place.x > 200.0)
        })
        .with("initial_level", |place| if place.x > 200.0 { 0.0 } else { f64::NAN });
        let report =
            site.run("duration = 400\nedges = 'closed'\n[[flow.source]]\nat = [2, 2]\nrate = 30");
        report.cell_updates as f64
    };
    assert!(work(224) < 1.1 * work(64));
}
