//! The depth at each building, and the maps that need a town or another run.

use glam::DVec3;
use serde_json::{Value, json};

use super::Fixture;
use crate::world::{FloodSnapshot, World};

/// West, north, east and south, as a ring on the fixture's map.
fn ring([west, north, east, south]: [f64; 4]) -> Value {
    let corners = [[west, north], [east, north], [east, south], [west, south], [west, north]];
    corners.iter().map(|[x, z]| json!([500_030.5 + x, 4_000_030.5 - z])).collect()
}

/// Ground that rises 1 in 10 to the east, under water up to x = 0.
fn street(flow: &str) -> World {
    let buildings = [
        ("deep", [-20.5, -20.5, -12.5, -12.5]),
        ("half on the bank", [-8.5, -4.5, 8.5, 4.5]),
        ("behind it", [8.5, -4.5, 14.5, 4.5]),
        ("within the first", [-18.0, -18.0, -15.0, -15.0]),
        ("dry", [15.5, 15.5, 20.5, 20.5]),
    ];
    town(&buildings, flow)
}

fn town(buildings: &[(&str, [f64; 4])], flow: &str) -> World {
    let site = Fixture::new(61, |place| place.x / 10.0);
    let features = Vec::from_iter(buildings.iter().map(|&(name, bounds)| {
        let geometry = json!({"type": "Polygon", "coordinates": [ring(bounds)]});
        json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    }));
    site.write(
        "town.geojson",
        &json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    site.load(&format!(
        "[town]\nfeatures = 'town.geojson'\nheight = 6\n[[lake]]\nlevel = 0\nat = [-28, 0]\n\
         [[label]]\ntext = '{{flow.buildings.flooded}} of {{flow.buildings.count}}'\n\
         [flow]\nduration = 1\n{flow}"
    ))
}

#[test]
fn a_building_has_the_depth_at_its_deepest_outside_wall_on_any_grid() {
    for (cells, slack) in [("", 0.051), ("cell_size = 0.5", 0.051), ("cell_size = 4", 0.25)] {
        let world = street(cells);
        let (town, flow) = (world.building_gauges.as_ref().unwrap(), world.flow.as_ref().unwrap());
        let water = FloodSnapshot::initial(flow);
        let outlines = town.outlines(&town.depths(&water.depths));
        let wanted = [
            ("deep", 2.1),
            ("half on the bank", 0.9),
            ("behind it", 0.0),
            ("within the first", 1.8),
            ("dry", 0.0),
        ];
        for (name, depth) in wanted {
            let found = outlines.iter().find(|it| it.properties["name"] == name).unwrap();
            let found = found.properties["max_depth"].as_f64().unwrap();
            assert!((found - depth).abs() < slack, "{cells}: {name}: {found}");
        }
        let mut moment = world.at(0.0);
        moment.flood = water.figures(&world).map(Into::into);
        assert_eq!(moment.labels(None)[0].2, "3 of 5");
    }
}

#[test]
fn a_house_on_a_closed_courtyard_is_as_deep_as_the_streets_water_stands_over_its_own_ground() {
    let buildings = [
        ("west", [-20.5, -14.5, -16.5, 14.5]),
        ("north", [-16.5, -14.5, 16.5, -10.5]),
        ("south", [-16.5, 10.5, 16.5, 14.5]),
        ("east", [16.5, -14.5, 20.5, 14.5]),
        ("low in the yard", [-12.0, -10.5, -6.0, -4.5]),
        ("high in the yard", [6.0, -10.5, 12.0, -4.5]),
        ("within the high end", [10.0, 11.5, 14.0, 13.5]),
    ];
    let world = town(&buildings, "");
    let (town, flow) = (world.building_gauges.as_ref().unwrap(), world.flow.as_ref().unwrap());
    let mut water = FloodSnapshot::initial(flow);
    // The lake knows nothing of buildings, and a flood would not have entered the yard.
    for (cell, depth) in flow.grid.cells().zip(&mut water.depths) {
        *depth *= f32::from(flow.grid.middle(cell).abs().cmpgt([17.0, 11.0].into()).any());
    }
    let depths = town.depths(&water.depths);
    let wanted = [2.1, 1.6, 1.6, 0.0, 1.2, 0.0, 0.0];
    assert!(depths.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.051), "{depths:?}");
}

#[test]
fn a_new_wall_in_the_same_water_shows_no_change_on_either_side() {
    let site = Fixture::new(21, |_| 0.0);
    let grid = |value: &str| {
        let values = vec![value; 21 * 21].join(" ");
        format!("ncols 21\nnrows 21\nxllcorner 500000\nyllcorner 4000000\ncellsize 1\n{values}")
    };
    std::fs::create_dir(site.0.path().join("before")).unwrap();
    site.write("before/max_depth.tif", &grid("1"));
    site.write("before/max_level.tif", &grid("1"));
    let world = site.load(
        "[picture]\nmap = 'change'\nagainst = 'before'\n[flow]\nduration = 1\n\
         wall = [{ line = [[-11, -4], [11, 3]], crest = 2 }]",
    );
    let flow = world.flow.as_ref().unwrap();
    assert!(flow.grid.cells().any(|cell| flow.subgrid.storage(cell).total > 1.2));
    let depths = world.against.as_ref().unwrap();
    assert!(depths.iter().all(|depth| (depth - 1.0).abs() < 0.002), "{:?}", **depths);
}

#[test]
fn a_line_of_sight_stops_at_a_wall_and_passes_over_a_roof() {
    let (world, behind) = (street(""), DVec3::new(0.0, 0.0, -25.0));
    let wall = world.pick_building(DVec3::new(0.0, 2.0, 20.0), behind).unwrap();
    assert!((wall.z - 4.5).abs() < 0.3, "{wall}");
    assert_eq!(world.pick_building(DVec3::new(0.0, 30.0, 20.0), behind), None);
    assert_eq!(world.pick_building(DVec3::new(0.0, 2.0, 0.0), behind), None, "from indoors");
}

#[test]
fn a_map_that_has_nothing_to_show_says_what_it_needs() {
    let site = Fixture::new(9, |place| place.x);
    for (keys, words) in [
        ("map = 'hazard'", "add a [flow]"),
        ("map = 'buildings'\n[flow]\nduration = 1", "add a [town]"),
        ("map = 'change'\n[flow]\nduration = 1", "`picture.against`"),
        ("against = 'before/'\n[flow]\nduration = 1", "with `eyewall simulate`"),
    ] {
        let message = site.error(&format!("[picture]\n{keys}"));
        assert!(message.contains(words), "{message}");
    }
}
