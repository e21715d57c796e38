//! Cases with closed forms. Each prints its figure, which `--nocapture` shows.

use super::*;

const FRICTIONLESS: &str = "roughness = 0\nedges = 'closed'";

/// The depth in the fan that runs back into a reservoir of this depth, at x over t.
fn fan(depth: f64, pace: f64) -> f64 {
    let wave = (GRAVITY * depth).sqrt();
    (2.0 * wave - pace.clamp(-wave, 2.0 * wave)).powi(2) / (9.0 * GRAVITY)
}

/// The order of convergence between each error and the next, on cells half the size.
fn orders(errors: &[f64]) -> Vec<f64> {
    errors.windows(2).map(|pair| (pair[0] / pair[1]).log2()).collect()
}

#[test]
fn ritters_dam_break_on_a_dry_bed() {
    for axis in 0..2 {
        let size = if axis == 0 { [600, 2] } else { [2, 600] };
        let level = |place: DVec2| if place[axis] < 0.0 { 10.0 } else { f64::NAN };
        let site = Site::new(size, 1.0, |_| 0.0).with("initial_level", level);
        let report = site.run(&format!("duration = 12\n{FRICTIONLESS}"));
        let error = site.misplaced(&report.depth, |place| fan(10.0, place[axis] / 12.0));
        println!("Ritter: {:.3}% of the volume misplaced", 100.0 * error);
        assert!(error < 0.004);
        assert!(greatest(&report.max_speed) < 2.0 * (GRAVITY * 10.0).sqrt());
    }
}

#[test]
fn stokers_dam_break_on_a_wet_bed() {
    let (high, low, time) = (10.0, 2.0, 20.0);
    // Behind the bore, the fan's velocity and the bore's jump condition agree.
    let velocity = |depth: f64| 2.0 * ((GRAVITY * high).sqrt() - (GRAVITY * depth).sqrt());
    let jump = |depth: f64| (depth - low) * (GRAVITY * (depth + low) / (2.0 * depth * low)).sqrt();
    let [middle, _] = (0..60).fold([low, high], |[a, b], _| {
        let half = f64::midpoint(a, b);
        if velocity(half) > jump(half) { [half, b] } else { [a, half] }
    });
    let bore = middle * velocity(middle) / (middle - low);
    let exact = |x: f64| if x > bore * time { low } else { fan(high, x / time).max(middle) };

    let errors = [150, 300, 600].map(|cells| {
        let site = Site::new([cells, 2], 600.0 / f64::from(cells), |_| 0.0)
            .with("initial_level", |place| if place.x < 0.0 { high } else { low });
        let depths = site.run(&format!("duration = {time}\n{FRICTIONLESS}")).depth;
        assert_near(site.at(&depths, 80.0, 0.0), middle, 0.003);
        site.misplaced(&depths, |place| exact(place.x))
    });
    println!("Stoker: errors {errors:.5?}, orders {:.2?}", orders(&errors));
    // No scheme passes first order across a bore.
    assert!(errors[2] < 0.002 && orders(&errors).iter().all(|&order| order > 0.8));
}

#[test]
fn thackers_bowl() {
    // A paraboloid of radius a and depth h, in which a curved surface rises and falls (Thacker 1981).
    let (a, h, swing) = (100.0, 2.0, 0.2_f64);
    let frequency = (8.0 * GRAVITY * h).sqrt() / a;
    let bed = |place: DVec2| h * (place.length_squared() / (a * a) - 1.0);
    let level = |place: DVec2, time: f64| {
        let stretch = (1.0 - swing * swing).sqrt() / (1.0 - swing * (frequency * time).cos());
        h * (stretch - 1.0 - place.length_squared() / (a * a) * (stretch * stretch - 1.0))
    };
    let half_period = std::f64::consts::PI / frequency;
    let errors = |time: f64, radius: f64| {
        [30, 60, 120].map(|cells| {
            let site = Site::new([cells; 2], 240.0 / f64::from(cells), bed)
                .with("initial_level", |place| level(place, 0.0));
            let depths = site.run(&format!("duration = {time}\n{FRICTIONLESS}")).depth;
            site.misplaced(&depths, |place| match place.length() < radius {
                true => (level(place, time) - bed(place)).max(0.0),
                false => f64::NAN,
            })
        })
    };
    // The moving shore is of first order. Its error has not reached the middle in an eighth of a period.
    let (whole, smooth) = (errors(half_period, f64::INFINITY), errors(half_period / 4.0, a / 2.0));
    for (name, errors) in [("whole", whole), ("smooth", smooth)] {
        println!("Thacker, {name}: errors {errors:.6?}, orders {:.2?}", orders(&errors));
    }
    assert!(whole[2] < 0.01 && orders(&whole).iter().all(|&order| order > 1.2));
    assert!(orders(&smooth).iter().all(|&order| order > 1.8));
}

#[test]
fn a_smooth_wave_converges_at_second_order() {
    // Over a sloping bed and with friction, so each grid is compared with the next finer.
    let depth = |cells: i32| {
        let site =
            Site::new([cells, 2], 400.0 / f64::from(cells), |place| 0.2 * (place.x / 50.0).tanh())
                .with("initial_level", |place| 4.0 - 0.5 * (place.x / 30.0).tanh());
        site.run("duration = 10\nroughness = 0.03\nedges = 'closed'").depth[..cells as usize]
            .to_vec()
    };
    let errors = Vec::from_iter([100, 200, 400, 800].map(depth).windows(2).map(|pair| {
        let finer = pair[1].chunks(2).map(|two| f64::from(two[0] + two[1]) / 2.0);
        let differences =
            finer.zip(&pair[0]).map(|(fine, &coarse)| (fine - f64::from(coarse)).abs());
        differences.sum::<f64>() / pair[0].len() as f64
    }));
    println!("smooth wave: differences {errors:.6?}, orders {:.2?}", orders(&errors));
    assert!(orders(&errors).iter().all(|&order| order > 1.8));
}

#[test]
fn a_lake_among_peaks_at_3000_m_stays_still() {
    let bed = |place: DVec2| 2950.0 + 0.2 * place.length() + 60.0 * noise(place);
    let site = Site::new([48, 48], 20.0, bed).with("initial_level", |_| 3021.37);
    // Sleeping tiles could not move. Rain of next to nothing keeps them all awake.
    let report = site.run("duration = 60\nedges = 'closed'\nrain = 1e-12");
    println!("still lake: {} m/s", greatest(&report.max_speed));
    assert!(report.steps > 100 && report.cell_updates > u64::from(report.steps) * 48 * 48);
    assert_eq!(greatest(&report.max_speed), 0.0);
    assert_eq!(report.depth, report.max_depth);
}

#[test]
fn rain_on_a_plane_runs_at_mannings_depth() {
    for slope in [0.3, 0.02] {
        let site = Site::new([60, 2], 5.0, |place| 2000.0 - slope * place.x);
        let edges = "edges = { west = 'closed', north = 'closed', south = 'closed' }";
        let report = site.run(&format!("duration = 3000\nrain = 100\nroughness = 0.03\n{edges}"));
        for x in [-47.5, 2.5, 102.5] {
            let discharge = 0.1 / 3600.0 * (x + 150.0);
            let right = (discharge * 0.03 / f64::sqrt(slope)).powf(0.6);
            let depth = site.at(&report.depth, x, 0.0);
            println!("rain on a slope of {slope}: {:+.2}%", 100.0 * (depth / right - 1.0));
            assert_near(depth, right, 0.02);
        }
    }
}

#[test]
fn light_rain_on_a_deep_lake_all_stays() {
    let site = Site::new([24, 24], 100.0, |place| 1000.0 + place.length_squared() / 1e4);
    let report = site.run("duration = 1800\nrain = 2\nedges = 'closed'\n[[lake]]\nlevel = 1050");
    let (fallen, kept) = (0.001 * 2400.0 * 2400.0, report.volume.remaining - report.volume.initial);
    println!("rain on a lake: {:+.4}%", 100.0 * (kept / fallen - 1.0));
    assert_near(kept, fallen, 0.002);
}
