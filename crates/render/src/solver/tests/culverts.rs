//! Culverts, against HDS-5's formulas for inlet and outlet control.

use std::f64::consts::PI;

use super::*;

/// Each one's keys, area, hydraulic radius and height.
const PIPE: (&str, f64, f64, f64) = ("diameter = 1.2", PI * 0.36, 0.3, 1.2);
const BOX: (&str, f64, f64, f64) = ("width = 2\nheight = 1", 2.0, 1.0 / 3.0, 1.0);

/// The steady depths before and behind an embankment 8 m high, with a culvert 24 m long. The water runs
/// towards `side`, to ground that is lower by `fall`.
fn depths(
    barrel: &str,
    cell: f64,
    side: f64,
    discharge: f64,
    [fall, tailwater]: [f64; 2],
) -> [f64; 2] {
    let bed = |place: DVec2| match place.x * side {
        ..-6.0 => 0.0,
        ..6.0 => 8.0,
        _ => -fall,
    };
    let site = Site::new([42, 12], 2.0, bed);
    let [inlet, outlet] = if side > 0.0 { ["west", "east"] } else { ["east", "west"] };
    let sea = (tailwater > 0.0)
        .then(|| format!("[flow.sea]\nedge = '{outlet}'\nlevel = {}", tailwater - fall));
    let [x, up, down] = [-39.0, -25.0, 25.0].map(|it| it * side);
    let report = site.run(&format!(
        "duration = 3500\ncell_size = {cell}\n\
         edges = {{ {inlet} = 'closed', {outlet} = 'fall', north = 'closed', south = 'closed' }}\n\
         [[flow.source]]\nline = [[{x}, -11], [{x}, 11]]\nrate = {discharge}\n\
         [[flow.culvert]]\nfrom = [-12, 1]\nto = [12, 1]\n{barrel}\n\
         [[flow.section]]\nname = 'road'\nline = [[0, 3], [0, -1]]\n\
         [[flow.section]]\nname = 'outlet'\nline = [[13, 20], [13, -20]]\n\
         [[flow.gauge]]\nname = 'up'\nat = [{up}, 0]\n[[flow.gauge]]\nname = 'down'\nat = [{down}, 0]\n{}",
        sea.unwrap_or_default()
    ));
    for section in &report.sections {
        assert_near(last(&section.discharges), side * discharge, 0.03);
    }
    [0, 1].map(|gauge| last(&report.gauges[gauge]))
}

#[test]
fn a_drowned_culvert_carries_what_its_losses_allow_either_way() {
    let mut errors = Vec::new();
    for ((barrel, area, radius, _), cell, side, discharge) in
        [(PIPE, 6.0, 1.0, 2.5), (PIPE, 12.0, -1.0, 1.2), (BOX, 4.0, -1.0, 5.0)]
    {
        let [head, tail] = depths(barrel, cell, side, discharge, [0.0, 2.0]);
        let losses = 1.5 + 2.0 * GRAVITY * 0.013_f64.powi(2) * 24.0 / radius.powf(4.0 / 3.0);
        errors.push(discharge / (area * (2.0 * GRAVITY * (head - tail) / losses).sqrt()) - 1.0);
    }
    println!("a drowned culvert's discharge is out by {errors:+.3?}");
    assert!(errors.iter().all(|error| error.abs() < 0.05));
}

#[test]
fn a_steep_culvert_carries_what_its_inlet_allows_either_way() {
    let (mut errors, slope) = (Vec::new(), 1.0 / 24.0);
    for ((barrel, area, _, height), side, discharge, [c, y]) in
        [(PIPE, -1.0, 4.0, [0.0398, 0.67]), (BOX, 1.0, 6.0, [0.04, 0.8])]
    {
        let [head, _] = depths(barrel, 6.0, side, discharge, [1.0, 0.0]);
        let intensity = ((head / height - y + 0.5 * slope) / c).sqrt();
        errors.push(discharge / (intensity * area * height.sqrt() / 1.811) - 1.0);
    }
    // With its inlet free, it needs the critical energy and a little more.
    let [head, _] = depths(BOX.0, 6.0, 1.0, 1.5, [1.0, 0.0]);
    let needed = |discharge: f64| {
        1.5 * (discharge.powi(2) / 4.0 / GRAVITY).cbrt()
            + 0.061 * (1.811 * discharge / 2.0).powf(0.75)
            - 0.5 * slope
    };
    errors.push(1.5 / (0..40).fold(1.5, |guess, _| guess * head / needed(guess)) - 1.0);
    println!("a steep culvert's discharge is out by {errors:+.3?}");
    assert!(errors.iter().all(|error| error.abs() < 0.05));
}

#[test]
fn culverts_level_two_ponds_under_a_wall_and_neither_make_nor_lose_water() {
    let site = Site::new([20, 6], 2.0, |_| 0.0)
        .with("initial_level", |place| if place.x > 0.0 { 1.0 } else { f64::NAN });
    let culvert = "[[flow.culvert]]\nfrom = [-1, 0]\nto = [1, 0]\nwidth = 3\nheight = 2\n";
    let report = site.run(&format!(
        "duration = 900\nedges = 'closed'\n[[flow.wall]]\nline = [[0, -9], [0, 9]]\nheight = 3\n{}",
        culvert.repeat(4)
    ));
    assert_eq!([report.volume.added, report.volume.lost], [0.0; 2]);
    for x in [-15.0, 15.0] {
        assert_near(site.at(&report.depth, x, 0.0), 0.5, 0.04);
    }
}
