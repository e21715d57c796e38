//! Places, positions and lines, given on the map and on the globe.

use glam::{DVec2, DVec3};

use super::{Fixture, bowl};
use crate::world::Weather;

/// The bowl's centre is at 500030.5, 4000030.5 in this zone.
const UTM: &str = "crs = 'EPSG:32610'\n";
/// By PROJ: the points at x = 10, z = -20; and at x = 5.5, 30 m north and south of the centre.
const POINT: &str = "lon = -122.99954981, lat = 36.14517339";
const DAM: &str = "[[-122.99959983, 36.14526355], [-122.99959983, 36.14472261]]";

#[test]
fn every_key_takes_a_place_on_the_map_or_the_globe() {
    let site = Fixture::new(61, bowl);
    for at in [POINT, "map = [500040.5, 4000050.5]"] {
        let world = site.load(&format!(
            "{UTM}[[prop]]\nmodel = 'builtin:boat.obj'\nat = {{ {at} }}\n[storm]\ncenter = {{ {at} }}\n\
             [camera]\nposition = {{ {at}, above_ground = 2 }}\nlook_at = {{ {at}, elevation = 0 }}"
        ));
        let camera = world.view(None, 0.0).unwrap().camera;
        assert!(camera.position.distance(DVec3::new(10.0, 13.18, -20.0)) < 0.05, "{camera:?}");
        let prop = world.at(0.0).pose(0, 0.0).position;
        for place in [
            Weather::new(&world.at(0.0), true).storm.unwrap().centre.as_dvec2(),
            DVec2::new(prop.x, prop.z),
        ] {
            assert!(place.distance(DVec2::new(10.0, -20.0)) < 0.01, "{place}");
        }
    }
}

#[test]
fn a_dam_from_geojson_holds_the_same_lake() {
    let site = Fixture::new(61, bowl);
    let cells = |dams: &str| {
        site.load(&format!("{UTM}[[lake]]\nlevel = 10\ndams = {dams}")).lakes()[0].cells
    };
    let wanted = cells("[[[5.5, -30], [5.5, 30]]]");
    assert!(wanted < cells("[]"));
    let line = format!(r#"{{"type": "linestring", "coordinates": {DAM}}}"#);
    let files = [
        format!("\u{feff}{line}\r\n"),
        format!(r#"{{"type": "FeatureCollection", "features": [{{"type": "Feature", "geometry": {line}}}]}}"#),
        format!(r#"[{{"type": "Feature", "geometry": null}}, {{"type": "Feature", "geometry": {line}}}]"#),
        r#"{"type": "MultiLineString", "crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::32610"}},
            "coordinates": [[[500036, 4000060.5, 7], [500036, 4000000.5, 7]]]}"#
            .to_owned(),
    ];
    for file in files {
        site.write("dam.geojson", &file);
        assert_eq!(cells("'dam.geojson'"), wanted, "{file}");
    }
}

#[test]
fn a_place_that_cannot_be_found_says_why() {
    let site = Fixture::new(61, bowl);
    let lake = |keys: &str, at: &str| site.error(&format!("{keys}[[lake]]\nlevel = 5\n{at}"));
    assert!(lake("", &format!("at = {{ {POINT} }}")).contains("set terrain.crs"));
    let unknown_datum = "crs = '+proj=utm +zone=10 +ellps=bessel'\n";
    assert!(lake(unknown_datum, &format!("at = {{ {POINT} }}")).contains("in map coordinates"));
    assert!(lake(UTM, "at = { lon = -123.1, lat = 36.1 }").contains("within [-122.99"));
    site.write("a.geojson", r#"{"type": "LineString", "coordinates": [[-122, 36], [-122, 37]]}"#);
    assert!(lake(UTM, "dams = 'a.geojson'").contains("outside the terrain"));
    site.write("a.geojson", r#"{"type": "Point", "coordinates": [-123, 36]}"#);
    assert!(lake(UTM, "dams = 'a.geojson'").contains("no line or polygon"));
}

#[test]
fn voids_stay_dry_or_become_ground() {
    let site = Fixture::new(21, |at| if at.length() < 2.5 { f32::NAN } else { 6.0 + at.x / 10.0 });
    let middle = |voids: &str| {
        site.load(&format!("voids = {voids}")).survey.unwrap().height_near(DVec2::ZERO)
    };
    assert_eq!([middle("'dry'"), middle("-3")], [None, Some(-3.0)]);
    assert!((middle("'fill'").unwrap() - 6.0).abs() < 0.1);
}
