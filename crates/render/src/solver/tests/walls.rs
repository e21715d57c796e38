//! Flood walls, against the broad-crested weir's formulas.

use super::subgrid::weir;
use super::*;

/// A wall across a flume that is 40 m wide, and its length within that.
fn across(angle: f64, top: &str) -> (String, f64) {
    let shift = 30.0 * angle.tan();
    let line = format!("[[{}, -30], [{}, 30]]", 1.3 - shift, 1.3 + shift);
    (format!("[[flow.wall]]\nline = {line}\n{top}\n"), 40.0 / angle.cos())
}

#[test]
fn a_wall_holds_up_to_its_crest_at_any_angle_and_on_any_grid() {
    for (angle, sample, cell) in
        [(0.0, 5.0, 5.0), (0.5, 10.0, 10.0), (0.9, 2.0, 8.0), (0.3, 10.0, 4.0)]
    {
        let site = Site::new([(120.0 / sample) as i32, (40.0 / sample) as i32], sample, |_| 0.0);
        let run = |top: &str, depth: f64| {
            site.run(&format!(
                "duration = 400\ncell_size = {cell}\nedges = 'closed'\n{}\
                 [[flow.source]]\nat = [-55, 0]\nrate = {}\n\
                 [[flow.gauge]]\nname = 'before'\nat = [0.1, 0]\n\
                 [[flow.gauge]]\nname = 'behind'\nat = [2.5, 0]",
                across(angle, top).0,
                depth * 61.3 * 40.0 / 400.0
            ))
        };
        for top in ["crest = 2", "height = 2"] {
            let held = run(top, 1.8);
            assert_near(last(&held.gauges[0]), 1.8, 0.04);
            assert_eq!(held.peaks[1], 0.0, "{angle}, {cell}");
        }
        assert!(run("crest = 2", 2.4).peaks[1] > 0.1, "{angle}, {cell}");
    }
}

#[test]
fn an_overtopped_wall_is_a_weir_either_way_free_or_drowned() {
    let mut errors = Vec::new();
    for (angle, cell, side, tailwater) in [
        (0.0, 4.0, 1.0, None),
        (0.0, 8.0, -1.0, None),
        (0.5, 4.0, -1.0, None),
        (0.8, 8.0, 1.0, None),
        (0.0, 4.0, 1.0, Some(2.5)),
        (0.0, 8.0, -1.0, Some(2.7)),
        (0.5, 4.0, -1.0, Some(2.5)),
    ] {
        let site = Site::new([40, 10], 4.0, |_| 0.0).with("initial_level", |it| {
            if it.x * side < -30.0 { 2.5 } else { tailwater.unwrap_or(f64::NAN) }
        });
        let (wall, length) = across(angle, "crest = 2");
        let [inlet, outlet] = if side > 0.0 { ["west", "east"] } else { ["east", "west"] };
        let sea = tailwater.map(|level| format!("[flow.sea]\nedge = '{outlet}'\nlevel = {level}"));
        let (discharge, [x, up, down]) = (0.8 * length, [-76.0, -40.0, 40.0].map(|it| it * side));
        let report = site.run(&format!(
            "duration = 1200\ncell_size = {cell}\nroughness = 0.02\n\
             edges = {{ {inlet} = 'closed', {outlet} = 'fall', north = 'closed', south = 'closed' }}\n\
             [[flow.source]]\nline = [[{x}, -19], [{x}, 19]]\nrate = {discharge}\n{wall}\
             [[flow.gauge]]\nname = 'up'\nat = [{up}, 0]\n[[flow.gauge]]\nname = 'down'\nat = [{down}, 0]\n{}",
            sea.unwrap_or_default()
        ));
        let mean = |gauge: usize| {
            report.gauges[gauge].iter().rev().take(300).map(|&it| f64::from(it)).sum::<f64>()
                / 300.0
        };
        let head = mean(0) - 2.0 + (discharge / 40.0 / mean(0)).powi(2) / (2.0 * GRAVITY);
        let tail = mean(1) - 2.0;
        assert_eq!(tail > 2.0 / 3.0 * head, tailwater.is_some());
        let drowned = tail * (2.0 * GRAVITY * (head - tail)).sqrt();
        errors.push(0.8 / if tailwater.is_some() { drowned } else { weir(head) } - 1.0);
    }
    println!("a wall's discharge is out by {errors:+.3?}");
    assert!(errors.iter().all(|error| error.abs() < 0.05));
}

#[test]
fn a_wall_keeps_a_lake_or_the_ocean_from_low_ground_at_time_0() {
    let site = Site::new([24, 8], 5.0, |place| 0.01 * place.x - 1.0);
    for water in ["[ocean]\nlevel = 0.5", "[[lake]]\nat = [-50, 0]\nlevel = 0.5"] {
        let report = site.run(&format!(
            "duration = 60\nedges = 'closed'\n{}[[flow.gauge]]\nname = 'behind'\nat = [2.4, 0]\n{water}",
            across(0.4, "crest = 1").0
        ));
        assert_eq!(report.peaks, [0.0], "{water}");
        assert_near(report.volume.initial, 61.3 * 40.0 * 1.79, 0.01);
        assert!(greatest(&report.max_speed) < 1e-3, "{}", greatest(&report.max_speed));
    }
}
