//! The depth at each building, and the maps that need a town or another run.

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
    let site = Fixture::new(61, |place| place.x / 10.0);
    let buildings = [
        ("deep", [-20.5, -20.5, -12.5, -12.5]),
        ("half on the bank", [-8.5, -4.5, 8.5, 4.5]),
        ("behind it", [8.5, -4.5, 14.5, 4.5]),
        ("within the first", [-18.0, -18.0, -15.0, -15.0]),
        ("dry", [15.5, 15.5, 20.5, 20.5]),
    ];
    let features = buildings.map(|(name, bounds)| {
        let geometry = json!({"type": "Polygon", "coordinates": [ring(bounds)]});
        json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    });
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
            ("within the first", 2.1),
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
