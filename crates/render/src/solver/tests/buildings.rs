//! Buildings in the flow, on cells that are larger than they are.

use serde_json::json;

use super::edges::normal_depth;
use super::*;

const TOWN: &str = "[town]\nfeatures = 'town.geojson'\nheight = 9\n";

/// Each building is given by two corners, in metres along a direction and to its right.
fn built(site: Site, along: DVec2, boxes: impl Iterator<Item = [[f64; 2]; 2]>) -> Site {
    let middle = DVec2::new(500_000.0, 4_000_000.0) + site.size.as_dvec2() * site.cell / 2.0;
    let features = boxes.map(|[[a, b], [c, d]]| {
        let ring = [[a, b], [c, b], [c, d], [a, d], [a, b]]
            .map(|it| (middle + along.rotate(it.into()) * DVec2::new(1.0, -1.0)).to_array());
        json!({"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": [ring]}})
    });
    let map = json!({"type": "FeatureCollection", "features": Vec::from_iter(features)});
    std::fs::write(site.folder.path().join("town.geojson"), map.to_string()).unwrap();
    site
}

/// Houses 5 m wide between two offsets, with a centimetre between each two.
fn terrace(
    [near, far]: [f64; 2],
    houses: std::ops::Range<i32>,
) -> impl Iterator<Item = [[f64; 2]; 2]> {
    houses.map(|house| 5.0 * f64::from(house)).map(move |at| [[at, near], [at + 4.99, far]])
}

fn gauge(name: &str, place: DVec2) -> String {
    format!("[[flow.gauge]]\nname = '{name}'\nat = {:?}\n", place.to_array())
}

#[test]
fn a_terrace_does_not_leak_until_its_roofs_are_overtopped() {
    for (angle, sample, cell, depth) in [
        (0.0, 10.0, 10.0, 6.0),
        (0.35, 10.0, 10.0, 6.0),
        (0.8, 2.0, 20.0, 6.0),
        (1.2, 30.0, 30.0, 3.0),
        (0.6, 10.0, 3.0, 8.0),
    ] {
        let (along, count) = (DVec2::from_angle(angle), (120.0 / sample) as i32);
        let site = Site::new([count; 2], sample, |place| 0.02 * noise(place));
        let site = built(site, along, terrace([1.0, 1.0 + depth], -20..20));
        let run = |metres: f64| {
            site.run(&format!(
                "duration = 200\ncell_size = {cell}\nedges = 'closed'\n\
                 [[flow.source]]\nat = {:?}\nrate = {}\n{}{}{TOWN}",
                (along.perp() * -45.0).to_array(),
                metres * 61.0 * 120.0 / 200.0,
                gauge("before", along.perp() * -1.0),
                gauge("behind", along.perp() * (3.5 + depth)),
            ))
        };
        let held = run(3.0);
        assert_near(last(&held.gauges[0]), 3.0, 0.07);
        assert_eq!(held.peaks[1], 0.0, "{angle}, {cell}");
        assert!(cell < 10.0 || run(11.0).peaks[1] > 0.1, "{angle}, {cell}");
    }
}

#[test]
fn a_street_between_terraces_carries_its_water_at_any_angle() {
    let mut errors = Vec::new();
    for (angle, cell, side) in [
        (0.0, 10.0, 2.5),
        (0.0, 10.0, -3.75),
        (0.2, 10.0, 0.0),
        (0.45, 10.0, 1.0),
        (0.785, 10.0, -3.0),
        (0.785, 10.0, 1.0),
        (1.2, 15.0, 0.0),
        (0.5, 5.0, 0.0),
    ] {
        // It is 6.25 m wide, with a wall of houses behind the source and open ground behind the terraces.
        let along = DVec2::from_angle(angle);
        let site = Site::new([60; 2], 5.0, |place| -0.004 * place.dot(along));
        let sides = [[side - 8.0, side], [side + 6.25, side + 14.25]];
        let houses = sides.into_iter().flat_map(|it| terrace(it, -26..45));
        let site =
            built(site, along, houses.chain([[[-138.0, side - 8.0], [-129.0, side + 14.0]]]));
        let place = |at: f64, by: f64| along.rotate(DVec2::new(at, side + by));
        let gauges =
            (0..6).map(|at| gauge(&at.to_string(), place(f64::from(at) * 9.0 - 60.0, 3.1)));
        let report = site.run(&format!(
            "duration = 900\ncell_size = {cell}\nedges = 'fall'\n[[flow.source]]\nat = {:?}\nrate = 4\n{}{}{TOWN}",
            place(-115.0, 3.1).to_array(),
            gauge("garden", place(-60.0, -12.0)),
            String::from_iter(gauges)
        ));
        assert_eq!(report.peaks[0], 0.0, "{angle}, {side}");
        let depth = report.gauges[1..].iter().map(|it| last(it)).sum::<f64>() / 6.0;
        errors.push(depth / normal_depth(4.0, 6.25, 0.004) - 1.0);
    }
    println!("a street's depth is out by {errors:+.3?}");
    assert!(errors[0].abs() < 0.05 && errors.iter().all(|error| error.abs() < 0.12));
}

#[test]
fn a_wall_between_two_terraces_closes_the_gap() {
    let along = DVec2::from_angle(0.5);
    let houses = terrace([-3.0, 3.0], -20..-1).chain(terrace([-3.0, 3.0], 1..20));
    let site = built(Site::new([12; 2], 10.0, |_| 0.0), along, houses);
    let run = |wall: &str| {
        site.run(&format!(
            "duration = 200\nedges = 'closed'\n[[flow.source]]\nat = [20, -40]\nrate = 40\n{wall}\n{}{TOWN}",
            gauge("behind", along.perp() * 20.0)
        ))
    };
    let line = [-6.0, 6.0].map(|at| (along * at).to_array());
    assert!(run("").peaks[0] > 0.1);
    assert_eq!(run(&format!("[[flow.wall]]\nline = {line:?}\nheight = 2")).peaks, [0.0]);
}

#[test]
fn a_wall_holds_where_it_crosses_a_lower_roof_or_runs_among_houses() {
    let along = DVec2::from_angle(0.4);
    let low = [[[-25.0, -22.0], [20.0, 22.0]]].into_iter();
    let houses =
        (-6..6).filter(|it| it % 3 == 0).flat_map(|it| terrace([-9.0, 2.0], 3 * it..3 * it + 2));
    let site = built(Site::new([15; 2], 10.0, |it| 0.5 * noise(it)), along, low.chain(houses));
    let line = [-99.0, 99.0].map(|at| (along * at).to_array());
    for cell in [10, 25] {
        let report = site.run(&format!(
            "duration = 300\ncell_size = {cell}\nedges = 'closed'\n\
             [[flow.source]]\nat = [30, -60]\nradius = 15\nrate = 150\n\
             [[flow.wall]]\nline = {line:?}\ncrest = 7\n{}{}{}",
            gauge("before", along.perp() * -45.0),
            gauge("behind", along.perp() * 45.0),
            TOWN.replace('9', "2.5")
        ));
        assert!(report.peaks[0] > 3.5 && report.peaks[1] == 0.0, "{cell}: {:?}", report.peaks);
    }
}

#[test]
fn rain_on_roofs_runs_to_the_street_and_not_into_a_closed_yard() {
    // A block 50 m square, about a yard 10 m square.
    let sides = [
        [-25.0, -25.0, 25.0, -5.0],
        [-25.0, 5.0, 25.0, 25.0],
        [-25.0, -5.0, -5.0, 5.0],
        [5.0, -5.0, 25.0, 5.0],
    ];
    let sides = sides.into_iter().map(|[a, b, c, d]| [[a, b], [c, d]]);
    let site = built(Site::new([25; 2], 4.0, |_| 0.0), DVec2::from_angle(0.3), sides);
    let report = site.run(&format!(
        "duration = 2400\nedges = 'closed'\nrain = [[1800, 200], [1800.001, 0]]\n{}{}{}{TOWN}",
        gauge("yard", DVec2::ZERO),
        gauge("street", DVec2::new(42.0, 0.0)),
        gauge("indoors", DVec2::new(19.0, 0.0)),
    ));
    assert_near(report.volume.added, 1000.0, 1e-3);
    assert_near(last(&report.gauges[0]), 0.1, 0.03);
    assert_near(last(&report.gauges[1]), 990.0 / 7500.0, 0.02);
    assert_eq!(site.at(&report.max_depth, 19.0, 0.0), 0.0);
    assert_near(last(&report.gauges[2]), last(&report.gauges[1]), 0.02);
}
