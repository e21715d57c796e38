//! What cells keep of ground that is finer than they are: crests, channels, lakes and breaches.

use super::super::{FlowMoment, Simulation};
use super::edges::normal_depth;
use super::*;

/// Of a free broad-crested weir: cubic metres a second for each metre of it.
pub(super) fn weir(head: f64) -> f64 {
    (2.0 / 3.0 * head).powf(1.5) * GRAVITY.sqrt()
}

/// Of cells of `size`, the middles and a map's values.
fn cells<'a>(site: &Site, size: f64, map: &'a [f32]) -> impl Iterator<Item = (DVec2, f64)> + 'a {
    let width = site.size.as_dvec2() * site.cell;
    let columns = (width.x / size).round() as usize;
    map.iter().enumerate().map(move |(index, &value)| {
        let cell = DVec2::new((index % columns) as f64, (index / columns) as f64);
        ((cell + 0.5) * size - width / 2.0, value.into())
    })
}

#[test]
fn a_dike_one_sample_wide_holds_on_any_grid_and_at_any_angle() {
    for (angle, size) in
        [(0.0, 10.0), (0.3, 7.0), (std::f64::consts::FRAC_PI_4, 10.0), (1.1, 24.0), (0.3, 0.8)]
    {
        let normal = DVec2::from_angle(angle);
        let side = |place: DVec2| (place - 3.0).dot(normal);
        let is_dike = |place| side(place).abs() <= normal.abs().max_element() + 1e-6;
        let samples = if size < 2.0 { 24 } else { 60 };
        let site = Site::new([samples; 2], 2.0, |place| {
            0.05 * noise(place) + 3.0 * f64::from(is_dike(place))
        });
        let ([x, z], area) = ((-normal * 15.0).to_array(), f64::from(samples * samples) * 4.0);
        let [behind_x, behind_z] = (3.0 + normal * 3.0).to_array();
        let run = |depth: f64| {
            site.run(&format!(
                "duration = 100\ncell_size = {size}\nedges = 'closed'\n\
                 [[flow.source]]\nat = [{x}, {z}]\nrate = {}\n\
                 [[flow.gauge]]\nname = 'behind'\nat = [{behind_x}, {behind_z}]\n\
                 [[flow.gauge]]\nname = 'far'\nat = [22, 22]",
                depth * area / 2.0 / 100.0
            ))
        };
        assert_eq!(run(1.5).peaks, [0.0; 2], "{angle}, {size}");
        assert!(run(4.5).peaks[0] > 0.1, "{angle}, {size}");
    }
}

#[test]
fn a_thin_obstacle_holds_and_a_gap_in_it_lets_through_its_own_width() {
    let site = Site::new([20, 4], 30.0, |_| 0.0)
        .with("initial_level", |place| if place.x < -30.0 { 2.0 } else { f64::NAN });
    let passed = |gap: f64| {
        let wall = |from: f64, to: f64| {
            format!("v -8 -1 {from}\nv -8 -1 {to}\nv -8 9 {to}\nv -8 9 {from}\nf -4 -3 -2 -1\n")
        };
        std::fs::write(
            site.folder.path().join("wall.obj"),
            wall(-70.0, 7.5) + &wall(7.5 + gap, 70.0),
        )
        .unwrap();
        let report = site.run("duration = 120\nedges = 'closed'\n[[prop]]\nmodel = 'wall.obj'\nposition = [0, 0, 0]\nobstacle = true");
        cells(&site, 30.0, &report.depth)
            .filter(|it| it.0.x > 0.0)
            .map(|it| it.1 * 900.0)
            .sum::<f64>()
    };
    assert_eq!(passed(0.0), 0.0);
    assert_near(passed(3.75), 3.75 * 120.0 * weir(2.0 * 270.0 / 292.0), 0.2);
}

#[test]
fn a_channel_narrower_than_a_cell_carries_its_river_at_mannings_depth() {
    // One that steps from row to row loses some head at each step.
    for (angle, size, share) in
        [(0.0, 13.0, 0.02), (std::f64::consts::FRAC_PI_4, 20.0, 0.05), (0.4, 20.0, 0.2)]
    {
        let along = DVec2::from_angle(angle);
        let is_channel = |place: DVec2| (0.0..6.0).contains(&along.perp_dot(place));
        let site = Site::new([200, 200], 2.0, |place| {
            -0.002 * place.dot(along) - 2.5 * f64::from(is_channel(place))
        });
        let [[x, z], [gauge_x, gauge_z]] =
            [-190.0, 30.0].map(|by| (along * by + along.perp() * 3.0).to_array());
        let report = site.run(&format!(
            "duration = 1500\ncell_size = {size}\n[[flow.source]]\nat = [{x}, {z}]\nrate = 6\n\
             [[flow.gauge]]\nname = 'g'\nat = [{gauge_x}, {gauge_z}]"
        ));
        let (depth, right) =
            (f64::from(*report.gauges[0].last().unwrap()), normal_depth(6.0, 6.0, 0.002));
        println!(
            "a channel at {angle:.2} rad in cells of {size} m: {:+.1}%",
            100.0 * (depth / right - 1.0)
        );
        assert_near(depth, right, share);
    }
}

#[test]
fn a_narrow_lake_keeps_its_volume_and_stays_still() {
    let bed = |place: DVec2| {
        0.8 * (place.y - 0.3 * place.x).abs().min(9.0)
            + (place.x / 30.0).powi(2)
            + 0.2 * noise(place)
    };
    let site = Site::new([70, 50], 2.0, bed);
    let lake = "[[lake]]\nlevel = 2.5";
    let volume = site.world(&format!("duration = 1\n{lake}")).lakes()[0].volume();
    for size in [5, 10, 30, 45] {
        let report = site.run(&format!("duration = 20\ncell_size = {size}\nrain = 1e-12\n{lake}"));
        assert_near(report.volume.initial, volume, 0.002);
        assert_eq!(greatest(&report.max_speed), 0.0);
    }
}

#[test]
fn rain_on_a_hillside_runs_as_on_the_surveys_own_grid() {
    let site = Site::new([120, 8], 2.5, |place| 100.0 - 0.1 * place.x);
    let report = site.run("duration = 3000\nrain = 100\ncell_size = 10");
    let (_, depth) = cells(&site, 10.0, &report.depth).find(|it| it.0.x == 55.0).unwrap();
    assert_near(depth, normal_depth(0.1 / 3600.0 * 205.0, 1.0, 0.1), 0.03);
}

#[test]
fn a_breach_narrower_than_a_cell_is_a_weir_of_its_true_width() {
    let native = Site::new([40, 20], 30.0, |_| 0.0);
    let fine = Site::new([120, 60], 10.0, |_| 0.0);
    for (site, slant) in [(&native, 0.0), (&native, 250.0), (&fine, 100.0)] {
        let report = site.run(&format!(
            "duration = 120\nedges = 'closed'\ncell_size = 30\n[[flow.breach]]\nat = [1, 7]\nwidth = 2\n\
             [[lake]]\nat = [-500, 0]\nlevel = 5\ndams = [[[{}, -400], [{}, 400]]]",
            1.0 - slant,
            1.0 + slant
        ));
        let passed = cells(site, 30.0, &report.max_level)
            .zip(&report.depth)
            .filter(|((_, level), _)| *level < 4.0);
        assert_near(
            passed.map(|(_, &depth)| f64::from(depth) * 900.0).sum(),
            2.0 * 120.0 * weir(5.0),
            0.05,
        );
    }
}

#[test]
fn a_crest_is_a_weir() {
    let site = Site::new([100, 10], 2.0, |place| if place.x == 5.0 { 3.0 } else { 0.0 });
    let report = site.run(
        "duration = 900\ncell_size = 20\nedges = { east = 'fall', north = 'closed', south = 'closed' }\n\
         [[flow.source]]\nat = [-90, 0]\nrate = 12\n[[flow.gauge]]\nname = 'g'\nat = [-30, 0]",
    );
    assert_near(20.0 * weir(f64::from(*report.gauges[0].last().unwrap()) - 3.0), 12.0, 0.05);
}

#[test]
fn an_earlier_runs_depths_start_a_run_with_the_same_water() {
    let bed =
        |place: DVec2| 0.05 * place.length() + 2.0 * f64::from(place.x == 7.0) + 0.3 * noise(place);
    let site = Site::new([40, 40], 2.0, bed);
    let keys = "duration = 30\nedges = 'closed'\ncell_size = 10\n";
    let first = site.run(&format!("{keys}[[flow.source]]\nat = [-20, 0]\nrate = 9"));
    let site = site.with("initial_depth", |place| {
        let cell = ((place + 40.0) / 10.0).as_uvec2();
        first.depth[(cell.y * 8 + cell.x) as usize].into()
    });
    assert_near(site.run(keys).volume.initial, 270.0, 1e-4);
}

#[test]
fn the_figures_of_a_moment_are_those_of_the_ground_and_not_of_the_cells() {
    let site = Site::new([30, 10], 2.0, |place| if place.y == 3.0 { 0.0 } else { 5.0 });
    let world = site.world(
        "duration = 400\ncell_size = 10\nedges = 'closed'\n\
         [[flow.source]]\nat = [0, 3]\nrate = [[0, 4], [60, 0]]\n\
         [[flow.gauge]]\nname = 'ditch'\nat = [9, 3]\n[[flow.gauge]]\nname = 'bank'\nat = [9, 7]",
    );
    let (mut runtime, mut simulation) = (runtime(), Simulation::default());
    let moment = FlowMoment { time: 400.0, ..FlowMoment::default() };
    simulation.seek(&mut runtime, &world, moment, None).unwrap();
    let water = simulation.snapshot(&mut runtime, &world, 400.0).unwrap().unwrap();
    let figures = water.figures(&world).unwrap();
    assert_near(figures.volume, 120.0, 0.002);
    assert_near(figures.flooded_area, 120.0, 0.002);
    assert_near(figures.gauges[0].depth.into(), 1.0, 0.02);
    assert_eq!(figures.gauges[1].depth, 0.0);
}
