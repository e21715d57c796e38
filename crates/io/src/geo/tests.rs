//! Coordinate systems, against PROJ 9.

use glam::DVec2;

use super::{Crs, metres_in};

const LAKE_DISTRICT: [[f64; 2]; 2] = [[-3.2, 54.5], [322_383.6, 512_293.6]];

/// PROJ may shift between datums by another published operation, which differs by a metre or two.
#[track_caller]
fn assert_projects(crs: &Crs, points: [[f64; 2]; 2]) {
    let [lon_lat, map] = points.map(DVec2::from);
    let found = Crs::lon_lat().convert(lon_lat, crs).unwrap();
    assert!(found.distance(map) < 3.0, "{found} is not {map}");
    assert!(crs.convert(found, Crs::lon_lat()).unwrap().distance(lon_lat) < 1e-6);
}

#[test]
fn national_grids_are_found_from_longitude_and_latitude() {
    for (code, points) in [
        (2056, [[9.85, 46.73], [2_784_294.2, 1_178_254.4]]),
        (27_700, LAKE_DISTRICT),
        (2154, [[6.0, 45.0], [936_341.3, 6_437_909.2]]),
        (28_992, [[5.0, 52.0], [128_410.1, 445_806.5]]),
        (2193, [[170.0, -44.0], [1_359_473.7, 5_123_750.9]]),
        (3413, [[-50.0, 70.0], [-190_690.5, -2_179_601.9]]),
        (5070, [[-105.0, 40.0], [-760_465.7, 1_923_014.0]]),
    ] {
        assert_projects(&Crs::from_code(code), points);
    }
}

#[test]
fn a_system_is_known_however_it_is_written() {
    let by_esri = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",
        SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],
        UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],
        PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],
        PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],
        PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]"#;
    let renamed = by_esri.replace("OSGB_1936", "Ordnance_Survey");
    let codes = ["EPSG:27700", " epsg:27700+5701", "urn:ogc:def:crs:EPSG::27700"];
    for text in codes.into_iter().chain([by_esri, &renamed]) {
        let crs = Crs::parse(text).0.unwrap();
        assert_eq!(crs.code, Some(27_700), "{text}");
        assert_projects(&crs, LAKE_DISTRICT);
    }
    let spelt = Crs::parse("+proj=utm +zone=10 +datum=WGS84").0.unwrap();
    let again = Crs::parse(spelt.wkt.as_ref().unwrap()).0.unwrap();
    for crs in [spelt, again] {
        assert_projects(&crs, [[-123.0, 36.144_718], [5e5, 4e6]]);
    }
}

#[test]
fn units_are_known_by_their_names() {
    let found = ["Meters", "cm", "Foot_US", "US survey foot", "feet"].map(metres_in);
    let survey_foot = Some(1200.0 / 3937.0);
    assert_eq!(found, [Some(1.0), Some(0.01), survey_foot, survey_foot, Some(0.3048)]);
}

#[test]
fn a_datum_is_shifted_as_in_its_own_region_or_not_converted_at_all() {
    for (code, points) in [
        (5174, [[127.0, 37.5], [199_930.3, 444_198.9]]),
        (3399, [[14.0, 51.05], [5_430_015.9, 5_657_678.5]]),
        (3168, [[101.7, 3.1], [411_713.1, 343_067.8]]),
        (5683, [[9.2, 48.8], [3_514_768.5, 5_406_965.4]]),
        (26_705, [[-150.0, 61.2], [661_319.6, 6_788_628.8]]),
    ] {
        assert_projects(&Crs::from_code(code), points);
    }
    let in_alaska = Crs::from_code(4267).convert(DVec2::new(-150.0, 61.2), &Crs::from_code(26_705));
    assert!(
        in_alaska.unwrap().distance(DVec2::new(661_203.24, 6_788_560.35)) < 0.1,
        "{in_alaska:?}"
    );

    // A projection of the user's own, on a datum that the registry knows.
    let own = r#"PROJCS["Site",GEOGCS["OSGB 1936",DATUM["OSGB_1936",SPHEROID["Airy 1830",6377563.396,
        299.3249646]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4277"]],
        PROJECTION["Transverse_Mercator"],PARAMETER["false_easting",100000],
        PARAMETER["false_northing",-100000],PARAMETER["central_meridian",-2],
        PARAMETER["scale_factor",0.9996012717],PARAMETER["latitude_of_origin",49],UNIT["metre",1]]"#;
    assert_projects(&Crs::parse(own).0.unwrap(), [LAKE_DISTRICT[0], [22_383.6, 512_293.6]]);

    assert!(!Crs::from_code(3167).is_on_earth());
    let unknown = Crs::from_proj("+proj=utm +zone=33 +ellps=bessel").unwrap();
    assert_eq!(unknown.convert(DVec2::new(5e5, 5e6), Crs::lon_lat()), None);
    assert!(unknown.convert_roughly(DVec2::new(5e5, 5e6), Crs::lon_lat()).is_some());
}

#[test]
fn depths_are_known_by_their_codes() {
    for (code, is_depth) in
        [(5715, true), (10_150, true), (10_379, true), (10_678, true), (5703, false)]
    {
        assert_eq!(Crs::parse(&format!("EPSG:32631+{code}")).1.is_depth, is_depth, "{code}");
    }
}
