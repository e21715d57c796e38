//! Edges that behave as if the ground went on, the sea's edge, and gaps in a survey.

use super::*;

/// Of a rectangular channel with no friction on its walls.
pub(super) fn normal_depth(discharge: f64, width: f64, slope: f64) -> f64 {
    (discharge / width * 0.033 / slope.sqrt()).powf(0.6)
}

/// A channel 40 m wide and 3 m deep that falls toward `downstream`.
fn valley(place: DVec2, downstream: DVec2, slope: f64) -> f64 {
    100.0 - slope * place.dot(downstream)
        + if place.perp_dot(downstream).abs() > 20.0 { 3.0 } else { 0.0 }
}

#[test]
fn a_river_keeps_its_depth_from_edge_to_edge() {
    for (slope, east) in [(0.001, 1.0), (0.0003, -1.0), (0.03, 1.0)] {
        let site = Site::new([50, 8], 10.0, |place| valley(place, DVec2::X * east, slope));
        let inlet = -245.0 * east;
        let source = format!("[[flow.source]]\nline = [[{inlet}, -19], [{inlet}, 19]]\nrate = 50");
        let report = site.run(&format!("duration = {}\n{source}", 2.0 / slope + 200.0));
        for x in [-100.0, 100.0, 235.0, 245.0] {
            assert_near(
                site.at(&report.depth, x * east, 5.0),
                normal_depth(50.0, 40.0, slope),
                0.02,
            );
        }
    }
}

#[test]
fn a_river_that_meets_the_edge_aslant_keeps_its_depth_too() {
    let downstream = DVec2::from_angle(0.5);
    let site = Site::new([40, 40], 5.0, |place| valley(place, downstream, 0.002));
    let report =
        site.run("duration = 900\n[[flow.source]]\nline = [[-70, -60], [-88, -28]]\nrate = 40");
    assert_near(site.at(&report.depth, 98.0, 53.0), normal_depth(40.0, 40.0, 0.002), 0.05);
}

#[test]
fn an_inflow_at_or_near_an_edge_does_not_run_back_over_it() {
    let flat = Site::new([60, 60], 10.0, |_| 0.0);
    let sloping = Site::new([150, 8], 10.0, |place| valley(place, DVec2::X, 0.0005));
    for (site, x, duration) in
        [(&flat, -295, 200), (&flat, -265, 200), (&sloping, -745, 600), (&sloping, -650, 600)]
    {
        let source = format!("[[flow.source]]\nline = [[{x}, -19], [{x}, 19]]\nrate = 20");
        let volume = site.run(&format!("duration = {duration}\n{source}")).volume;
        assert!(volume.lost < 0.01 * volume.added, "{x}: {volume:?}");
    }
}

#[test]
fn a_spring_above_the_lowest_edge_leaves_by_it() {
    let site = Site::new([30, 8], 10.0, |place| valley(place, DVec2::X, 0.002));
    let volume = site.run("duration = 1500\n[[flow.source]]\nat = [130, 0]\nrate = 2").volume;
    assert!(volume.lost > 0.8 * volume.added, "{volume:?}");
}

#[test]
fn a_wave_passes_out_and_still_water_stays() {
    let hump = |place: DVec2| 2.0 + 0.2 * (-(place.x / 25.0).powi(2)).exp();
    let site = Site::new([100, 2], 4.0, |_| 0.0).with("initial_level", hump);
    for roughness in [0.0, 0.033] {
        let report = site.run(&format!("duration = 75\nroughness = {roughness}"));
        let reflected = report.depth.iter().map(|it| (it - 2.0).abs()).fold(0.0, f32::max) / 0.1;
        println!("reflected with n = {roughness}: {:.1}%", 100.0 * reflected);
        assert!(reflected < 0.05);
    }
    // A ring of waves, against the same on ground that does go on.
    let ring = |side: i32| {
        let hump = |place: DVec2| 2.0 + 0.2 * (-(place.length() / 15.0).powi(2)).exp();
        let site = Site::new([side; 2], 4.0, |_| 0.0).with("initial_level", hump);
        let report = site.run("duration = 22");
        let within = site.places().zip(report.depth).filter(|it| it.0.abs().max_element() < 64.0);
        (Vec::from_iter(within.map(|it| it.1)), site.at(&report.max_depth, 62.0, 0.0) - 2.0)
    };
    let ((cut, _), (whole, height)) = (ring(32), ring(64));
    let reflected =
        f64::from(cut.iter().zip(whole).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)) / height;
    println!("reflected of a ring: {:.1}%", 100.0 * reflected);
    // It meets the corners at 45 degrees, where an edge that knows only its own cell reflects up to 17%.
    assert!(reflected < 0.17);

    let still =
        Site::new([10, 10], 4.0, |_| 0.0).with("initial_level", |_| 2.0).run("duration = 60");
    assert_eq!([still.volume.lost, greatest(&still.max_speed)], [0.0; 2]);
}

#[test]
fn a_flood_on_a_plain_is_as_deep_as_if_the_plain_went_on() {
    let depth = |columns: i32| {
        let site = Site::new([columns, 2], 10.0, |_| 0.0);
        let west = 5.0 - 5.0 * f64::from(columns);
        let source = format!("[[flow.source]]\nline = [[{west}, -9], [{west}, 9]]\nrate = 4");
        let report = site.run(&format!(
            "duration = 3000\nedges = {{ north = 'closed', south = 'closed' }}\n{source}"
        ));
        site.at(&report.depth, west + 290.0, 0.0)
    };
    assert_near(depth(30), depth(200), 0.1);
}

#[test]
fn a_free_overfall_is_critical() {
    let site = Site::new([30, 2], 5.0, |_| 0.0);
    let edges = "edges = { east = 'fall', north = 'closed', south = 'closed' }";
    let source = "[[flow.source]]\nline = [[-73, -4], [-73, 4]]\nrate = 10";
    let report = site.run(&format!("duration = 400\nroughness = 0.01\n{edges}\n{source}"));
    assert_near(site.at(&report.depth, 73.0, 0.0), GRAVITY.recip().cbrt(), 0.15);
}

#[test]
fn a_notch_in_the_seas_edge_drives_no_jet() {
    let is_gap =
        |place: DVec2| place.x < -200.0 || (place.x < -150.0 && (0.0..50.0).contains(&place.y));
    let site = Site::new([12, 8], 50.0, |place| if is_gap(place) { f64::NAN } else { -5.0 });
    let report = site
        .run("duration = 600\n[ocean]\nlevel = 0.5\n[flow.sea]\nlevel = [[0, 0.5], [1800, 0.4]]");
    assert!(greatest(&report.max_speed) < 0.02);
}

#[test]
fn a_river_crosses_a_gap_in_the_survey_unless_gaps_are_edges() {
    let bed = |place: DVec2| {
        if place.length() < 12.0 { f64::NAN } else { valley(place, DVec2::X, 0.002) }
    };
    let site = Site::new([40, 8], 10.0, bed);
    let below = |edges: &str| {
        let source = "[[flow.source]]\nline = [[-195, -19], [-195, 19]]\nrate = 20";
        site.at(&site.run(&format!("duration = 1200\n{edges}\n{source}")).depth, 120.0, 5.0)
    };
    let right = normal_depth(20.0, 40.0, 0.002);
    assert_near(below(""), right, 0.02);
    assert!(below("edges.nodata = 'fall'") < 0.5 * right);
}
