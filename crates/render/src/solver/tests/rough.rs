//! Terrain that breaks solvers. `Site::run` checks the balance, and that nothing is negative or NaN.

use super::*;

#[test]
fn a_flood_over_cliffs_pits_gaps_and_buildings_is_no_faster_than_its_fall() {
    let bed = |place: DVec2| match noise(place) {
        0.0..0.03 => f64::NAN,
        0.03..0.08 => 400.0,
        0.08..0.12 => -40.0,
        _ if place.x < -10.0 => 300.0,
        _ => 0.0,
    };
    let site = Site::new([40, 40], 2.0, bed)
        .with("initial_level", |place| if place.x < -20.0 { 320.0 } else { f64::NAN });
    for keys in [
        "roughness = 0\nedges = { west = 'closed', nodata = 'closed' }",
        "rain = 500\nedges.nodata = 'fall'",
        "cell_size = 7",
    ] {
        let report = site.run(&format!("duration = 10\n{keys}"));
        println!("{keys:?}: {} steps, {} m/s", report.steps, greatest(&report.max_speed));
        assert!(greatest(&report.max_speed) < (2.0 * GRAVITY * 360.0).sqrt());
        assert!(
            report.arrival.iter().filter(|time| !time.is_nan()).count() * 8
                > report.arrival.len() * 5
        );
    }
}

#[test]
fn rain_on_whole_metre_terrain_raises_no_false_speeds() {
    let bed = |place: DVec2| (0.04 * place.x.abs() - 0.02 * place.y + 3.0 * noise(place)).round();
    let report = Site::new([32, 32], 30.0, bed).run("duration = 3600\nrain = 100");
    println!("{} steps, {} m/s", report.steps, greatest(&report.max_speed));
    assert!(report.volume.lost > 0.0 && greatest(&report.max_speed) < 4.0);
}

#[test]
fn a_wave_crosses_the_deepest_ocean_at_its_true_speed() {
    let site =
        Site::new([200, 2], 2000.0, |place| if place.x > 190e3 { 8000.0 } else { -11_000.0 });
    let report = site.run(
        "duration = 900\nedges = 'closed'\n[ocean]\n[[flow.gauge]]\nname = 'g'\nat = [1000, 0]\n\
         [flow.sea]\nedge = 'west'\nlevel = [[0, 0], [100, 0.5]]",
    );
    let half = report.gauges[0].iter().position(|&depth| depth > 11_000.25).unwrap();
    assert_near(report.times[half] - 50.0, 202e3 / (GRAVITY * 11_000.0).sqrt(), 0.01);
    assert_near(site.at(&report.max_depth, 0.0, 0.0) - 11_000.0, 0.5, 0.03);
}

#[test]
fn water_past_the_range_of_heights_is_an_error() {
    let keys =
        "duration = 10\nedges = 'closed'\n[[flow.source]]\nat = [0, 0]\nradius = 99\nrate = 1e6";
    let flow = Site::new([4, 4], 10.0, |_| 0.0).world(keys).flow.unwrap();
    let error = run_to_end(&mut runtime(), &flow, &[], &[], |_| Ok(())).err().unwrap();
    assert!(error.to_string().contains("units of its sources"), "{error}");
}

#[test]
fn keys_at_the_ends_of_their_ranges_still_balance() {
    let site = Site::new([12, 12], 10.0, |place| 5.0 * noise(place) + 0.1 * place.length());
    for keys in [
        "duration = 0.001\nwet_depth = 0\nrain = 1e6",
        "duration = 20\nroughness = 1\nrain = 1e6\nwet_depth = 100",
        "duration = 20\nrain = 1e6\ninfiltration = 1e6\nroughness = 0",
        "duration = 1e4\ncell_size = 120\nedges = 'closed'\n[[lake]]\nlevel = 20",
        "duration = 1\n[[flow.source]]\nat = [0, 0]\nradius = 1e7\nrate = -1e9\n[[lake]]\nlevel = 1e5",
        "duration = 2\n[flow.sea]\nedge = 'north'\nlevel = [[-1e10, 0], [0, -1e5], [1, 1e5], [1e10, 0]]",
    ] {
        let volume = site.run(keys).volume;
        assert!(volume.initial + volume.added > 0.0, "{keys}");
    }
}
