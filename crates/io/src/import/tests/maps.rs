//! Maps: OpenStreetMap's XML and GeoJSON, as they are published.

use glam::DVec2;

use super::*;
use crate::import::rings::{joined, signed_area};
use crate::import::{Map, map};

/// 200 m a side, about the point where longitude 9 crosses the equator.
fn survey(folder: &mut Folder) -> Heightmap {
    let text =
        "ncols 3\nnrows 3\nxllcenter 499900\nyllcenter -100\ncellsize 100\n0 0 0 0 0 0 0 0 0";
    folder.heightmap("ground.asc", text, "crs = 'EPSG:32632'").unwrap()
}

fn read(text: impl AsRef<[u8]>) -> Result<(Map, Vec<String>)> {
    let (mut folder, mut record) = (Folder::new(), Record::default());
    let survey = survey(&mut folder);
    Ok((map(&folder.put("map.txt", text), &survey, &mut record)?, record.notices))
}

fn areas(map: &Map) -> Vec<i64> {
    let rings = map.features.iter().flat_map(|feature| feature.polygons.iter().flatten());
    rings.map(|ring| signed_area(ring).round() as i64).collect()
}

fn polygon(rings: &str) -> String {
    format!(
        r#"{{"type":"Feature","properties":{{"id":1}},"geometry":{{"type":"Polygon","coordinates":[{rings}]}}}}"#
    )
}

const SQUARE: &str = "[[500000,0],[500010,0],[500010,10],[500000,10],[500000,0]]";

/// Nodes 1 to 4 are the corners of a square of 40 m, and 5 to 8 of one of 10 m within it.
fn osm(body: &str) -> String {
    let corners = [[0, 0], [40, 0], [40, 40], [0, 40], [10, 10], [20, 10], [20, 20], [10, 20]];
    let nodes = (1..).zip(corners).map(|(id, [east, north])| {
        let (lon, lat) = (9.0 + f64::from(east) / 111_275.0, f64::from(north) / 110_530.0);
        format!("<node id='{id}' lat='{lat}' lon='{lon}'/>\n")
    });
    format!("<?xml version='1.0'?>\n<osm version='0.6'>\n{}{body}</osm>", String::from_iter(nodes))
}

fn way(id: i32, nodes: &[i32], tags: &str) -> String {
    let nodes = String::from_iter(nodes.iter().map(|it| format!("<nd ref='{it}'/>")));
    format!("<way id='{id}'>{nodes}{tags}</way>")
}

const BUILDING: &str = "<tag k='building' v='yes'/>";

#[test]
fn a_multipolygon_is_joined_from_its_ways_whichever_way_they_run() {
    let ways =
        [way(1, &[1, 2, 3], ""), way(2, &[1, 4, 3], ""), way(3, &[5, 6, 7, 8, 5], "")].concat();
    let relation = |last: i32| {
        let members = [(1, "outer"), (last, "inner"), (2, "")]
            .map(|(id, role)| format!("<member type='way' ref='{id}' role='{role}'/>"));
        let tags = "<tag k='type' v='multipolygon'/><tag k='name' v='A &amp; B'/>";
        osm(&format!("{ways}<relation id='9'>{}{BUILDING}{tags}</relation>", members.concat()))
    };
    let (map, notices) = read(relation(3)).unwrap();
    assert_eq!((areas(&map), notices.len(), map.is_tagged), (vec![1600, -100], 0, true));
    assert_eq!(
        [map.features[0].tag("name"), map.features[0].tag("@id")],
        [Some("A & B"), Some("relation/9")]
    );

    let (map, notices) = read(relation(77)).unwrap();
    assert!(
        map.features.is_empty() && notices[0].contains("skipped 1 broken ring "),
        "{notices:?}"
    );
}

#[test]
fn a_closed_way_is_an_area_by_its_tags_and_a_missing_node_breaks_only_rings() {
    let road = "<tag k='highway' v='service'/>";
    let ways = [
        way(1, &[5, 8, 7, 6, 5], BUILDING),
        way(1, &[5, 8, 7, 6, 5], BUILDING),
        way(2, &[1, 2, 3, 4, 1], road),
        way(3, &[1, 2, 99, 3, 4], road),
        way(4, &[1, 2, 99, 4, 1], BUILDING),
        way(5, &[1, 2, 3], BUILDING),
        way(6, &[1, 2, 3, 4, 1], BUILDING).replace("<way", "<way action='delete'"),
    ];
    let (map, notices) = read(osm(&ways.concat())).unwrap();
    let lines = map.features.iter().map(|it| Vec::from_iter(it.lines.iter().map(Vec::len)));
    assert_eq!(
        (areas(&map), Vec::from_iter(lines)),
        (vec![100], vec![vec![], vec![5], vec![2, 2]])
    );
    assert!(notices[0].contains("skipped 2 broken rings"), "{notices:?}");
}

#[test]
fn every_way_of_saving_geojson_gives_the_same_map() {
    let feature = polygon(SQUARE);
    let collection = format!(r#"{{"type":"FeatureCollection","features":[null,{feature}]}}"#);
    let wide: Vec<u8> =
        format!("\u{feff}{collection}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}\r\n{collection}\r\n"),
        format!("[{feature}]"),
        format!("\u{1e}{feature}\n"),
        collection.replace("Polygon", "polygon"),
        collection.replace("Polygon", "MultiPolygon").replace(SQUARE, &format!("[{SQUARE}]")),
        collection.replace(",0]", ",0,35.5]").replace("500010", "\"500010\""),
        collection.replace(r#"{"id":1}"#, r#"{"tags":{"id":1}}"#),
    ];
    let (wanted, _) = read(&collection).unwrap();
    assert_eq!((areas(&wanted), wanted.is_tagged), (vec![100], false));
    for text in texts.map(String::into_bytes).into_iter().chain([wide, wanted.to_geojson()]) {
        assert_eq!(
            read(&text).unwrap().0.features,
            wanted.features,
            "{}",
            String::from_utf8_lossy(&text)
        );
    }
}

#[test]
fn broken_rings_are_counted_and_the_rest_is_kept() {
    let rings = [
        SQUARE,
        "[[500020,0],[500020,10],[500030,10],[500030,0]]",
        &format!("{SQUARE},[[500002,2],[500003,3],[500002,2]]"),
        "[[500000,0],[500010,10],[500010,0],[500000,14],[500000,0]]",
        "[[500000,0],[500010,null],[500010,10],[500000,0]]",
        "[[500000,0],[500010,0]]",
        "[[600000,0],[600010,0],[600010,10],[600000,0]]",
    ];
    let (map, notices) = read(rings.map(polygon).join("\n")).unwrap();
    assert_eq!(areas(&map), [100; 3]);
    assert!(notices.len() == 1 && notices[0].contains("skipped 4 broken rings"), "{notices:?}");
}

#[test]
fn what_is_no_map_is_refused_by_its_cause() {
    let whole = osm(&way(1, &[1, 2, 3, 1], BUILDING));
    for (text, cause) in [
        (" \n", "it is empty"),
        (&whole[..whole.len() - 6], "cut short"),
        (&polygon(SQUARE)[..60], "it is not GeoJSON (EOF"),
        (r#"{"version":0.6,"elements":[]}"#, "JSON of another kind"),
        ("SQLite format 3\0", "ogr2ogr map.geojson"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let (_, notices) = read(polygon("[[0,9],[0,9.001],[0.001,9],[0,9]]")).unwrap();
    assert!(notices[0].contains("longitude comes before latitude"), "{notices:?}");
}

#[test]
fn lines_join_from_both_ends() {
    let line = |xs: &[f64]| Vec::from_iter(xs.iter().map(|&x| DVec2::new(x, 0.0)));
    let pieces = vec![line(&[2.0, 3.0]), line(&[4.0, 3.0]), line(&[8.0, 9.0]), line(&[1.0, 2.0])];
    assert_eq!(joined(pieces), [line(&[1.0, 2.0, 3.0, 4.0]), line(&[8.0, 9.0])]);
}
