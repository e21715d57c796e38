//! The figures of floods that the tests make up, so that no solver is needed.

use glam::{DVec2, Vec2};

use serde_json::{Value, json};

use super::Fixture;
use crate::world::{FloodSnapshot, Moment, Outline, World};

/// A trough with a floor 9 m wide at 0, and banks that rise 1 m with each metre. A dam at x = 0.5
/// holds 2 m of water in its western half, on 21 samples by 11 and 21 by 2 more that are just awash.
fn trough(more: &str) -> World {
    Fixture::new(41, |at: Vec2| (at.y.abs() - 4.0).max(0.0)).load(&format!(
        "[[lake]]\nat = [-10, 0]\nlevel = 2\ndams = [[[0.5, -21], [0.5, 21]]]\n\
         [flow]\nduration = 100\nspeed = 10\nedges = 'closed'\nstart = 2024-09-14T23:59:30+02:00\n\
         gauge = [{{ name = 'below', at = [10, 0] }}, {{ name = 'bank', at = [10, 9] }}]\n{more}"
    ))
}

/// With the water at one level west of the dam, and at another east of it.
fn flood(world: &World, [west, east]: [f32; 2]) -> FloodSnapshot {
    let mut flood =
        FloodSnapshot { time: 50.0, ..FloodSnapshot::initial(world.flow.as_ref().unwrap()) };
    for (index, cell) in flood.grid.cells().enumerate() {
        let bed = flood.levels[index] - flood.depths[index];
        let level = if flood.grid.middle(cell).x < 0.5 { west } else { east }.max(bed);
        (flood.levels[index], flood.depths[index]) = (level, level - bed);
    }
    flood
}

fn figures(world: &World, levels: [f32; 2]) -> Value {
    Moment { flood: flood(world, levels).figures(world).map(Into::into), ..world.at(5.0) }.figures()
}

#[test]
fn a_lake_that_has_not_moved_keeps_the_figures_of_the_survey() {
    let world = trough("");
    let still = figures(&world, [2.0, 0.0]);
    assert_eq!(still["lakes"], world.at(0.0).figures()["lakes"]);
    assert_eq!([&still["flow"]["flooded_area"], &still["flow"]["volume"]], [0.0, 21.0 * 20.0]);
    assert!(FloodSnapshot::initial(world.flow.as_ref().unwrap()).is_still_water(&world));
}

#[test]
fn a_drained_lake_and_the_flood_below_it_have_the_figures_of_that_time() {
    let world = trough("");
    let now = figures(&world, [0.0625, 1.5]);
    let lake = ["level", "area", "volume", "max_depth"].map(|name| &now["lakes"][0][name]);
    assert_eq!(lake, [0.0625, 0.0, 21.0 * 9.0 * 0.0625, 0.0]);
    let gauges = json!([
        {"name": "below", "level": 1.5, "depth": 1.5, "speed": 0.0},
        {"name": "bank", "level": null, "depth": 0.0, "speed": 0.0},
    ]);
    let flow = ["time", "flooded_area", "volume"].map(|name| &now["flow"][name]);
    assert_eq!(flow, [50.0, 20.0 * 11.0, 21.0 * 9.0 * 0.0625 + 20.0 * 14.5]);
    assert_eq!(now["flow"]["gauges"], gauges);

    let outlines = flood(&world, [0.0625, 1.5]).outlines(&world);
    let [Outline { properties, polygons }] = &outlines[..] else { panic!("{}", outlines.len()) };
    let corners =
        [DVec2::min, DVec2::max].map(|pick| polygons[0][0].iter().copied().reduce(pick).unwrap());
    assert_eq!(corners, [DVec2::new(0.5, -5.5), DVec2::new(20.5, 5.5)]);
    assert_eq!(properties["flooded_area"], 220.0);
}

#[test]
fn a_lake_that_rises_takes_in_its_banks_but_no_water_beyond_its_dam() {
    let world = trough("");
    let now = figures(&world, [3.5, 3.5]);
    let lake = ["level", "area", "volume", "max_depth"].map(|name| &now["lakes"][0][name]);
    assert_eq!(lake, [3.5, 21.0 * 15.0, 21.0 * (9.0 * 3.5 + 2.0 * (2.5 + 1.5 + 0.5)), 3.5]);
}

#[test]
fn labels_quote_the_flood_and_a_pin_sinks_with_its_lake() {
    let text = "{flow.date}, {flow.time:.0} s {flow.flooded_area:.0} {flow.gauges.below.depth} {flow.gauges.1.level}";
    let world = trough(&format!(
        "[[label]]\ntext = '{text}'\ntimes = [1, 9]\n\
         [[label]]\ntext = '{{lakes.0.volume:.0}}'\nat = [-10, 0]\ntimes = [2, 9]"
    ));
    assert!(!world.at(0.0).labels_need_flood() && world.at(1.0).labels_need_flood());
    let flood = flood(&world, [1.0, 0.5]).figures(&world).map(Into::into);
    let now = Moment { flood, ..world.at(5.0) };
    assert_eq!(
        Vec::from_iter(now.labels(None).into_iter().map(|it| it.2)),
        ["2024-09-15 00:00, 50 s 180 0.5 –", "189"]
    );
    assert_eq!(now.anchor(1, &now.keys.label[1]).unwrap().unwrap().y, 1.0);
}
