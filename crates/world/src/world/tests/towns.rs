//! Towns, from maps and from surface models.

use glam::{DVec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::world::{Detail, Town, TownMesh, TownSite};

const KEYS: &str = "surround = false\n[town]\nfeatures = 'map.geojson'\n";

fn ring([west, north]: [f64; 2], [east, south]: [f64; 2]) -> Value {
    json!([[west, north], [east, north], [east, south], [west, south], [west, north]])
}

fn feature(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

fn block(properties: Value, least: [f64; 2], most: [f64; 2]) -> Value {
    feature(properties, "Polygon", json!([ring(least, most)]))
}

/// With a map in the scene's own x and z.
fn site(height: impl Fn(Vec2) -> f32, features: &[Value]) -> Fixture {
    let (site, crs) = (Fixture::new(101, height), json!({"properties": {"name": "eyewall:scene"}}));
    site.write(
        "map.geojson",
        &json!({"type": "FeatureCollection", "crs": crs, "features": features}).to_string(),
    );
    site
}

fn town(world: &World) -> &Town {
    world.town.as_ref().unwrap()
}

fn mesh(world: &World, detail: Detail) -> TownMesh {
    let site = TownSite::of(world).unwrap();
    site.mesh(&Vec::from_iter(&site.tiles()), detail)
}

fn triangles(mesh: &TownMesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices
        .as_chunks()
        .0
        .iter()
        .map(|corners| corners.map(|it| mesh.vertices[it as usize].position))
}

/// Of the highest triangle over a place that faces up.
fn roof_at(mesh: &TownMesh, place: [f32; 2]) -> Option<f32> {
    let heights = triangles(mesh).filter_map(|corners| {
        let [a, b, c] = corners.map(|it| it.xz() - Vec2::from(place));
        let areas = glam::vec3(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
        (areas.min_element() >= 0.0 && areas.element_sum() > 1e-4)
            .then(|| areas.dot(corners.map(|it| it.y).into()) / areas.element_sum())
    });
    heights.reduce(f32::max)
}

#[test]
fn heights_are_read_as_people_write_them() {
    let cases = [
        (json!({"height": "12 m"}), 12.0),
        (json!({"HEIGHT": 7.5}), 7.5),
        (json!({"height": "12,5"}), 12.5),
        (json!({"height": "40 ft"}), 12.192),
        (json!({"height": "12'6\""}), 3.81),
        (json!({"Height_ft": 100}), 30.48),
        (json!({"height": "4 storeys"}), 12.0),
        (json!({"height": -1, "building:levels": "2.5"}), 7.5),
        (json!({"height": "tall", "num_floors": 3}), 9.0),
    ];
    let features = (0..).zip(&cases).map(|(index, (properties, _))| {
        let (mut properties, west) = (properties.clone(), f64::from(index) * 10.0 - 45.0);
        properties["roof:shape"] = "flat".into();
        block(properties, [west, 0.0], [west + 8.0, 8.0])
    });
    let site = site(|_| 0.0, &Vec::from_iter(features));
    let heights = |keys: &str| {
        Vec::from_iter(
            town(&site.load(&format!("{KEYS}{keys}"))).buildings.iter().map(|it| it.height),
        )
    };
    for (found, (properties, wanted)) in heights("").into_iter().zip(&cases) {
        assert!((found - wanted).abs() < 1e-3, "{properties}: {found}");
    }
    assert_eq!(heights("height = 20"), [20.0; 9]);
    let error = site.error(&format!("{KEYS}height = 'num_flors'"));
    assert!(error.contains("did you mean `num_floors`"), "{error}");
}

#[test]
fn tags_say_what_is_a_building_and_without_them_every_polygon_is_one() {
    let parts = json!([
        [ring([-40.0; 2], [-10.0; 2]), ring([-30.0; 2], [-20.0; 2])],
        [ring([0.0; 2], [10.0; 2])]
    ]);
    let features = |tags: [Value; 4]| {
        let [school, canopy, wood, road] = tags;
        [
            feature(school, "MultiPolygon", parts.clone()),
            block(canopy, [20.0, 0.0], [30.0, 5.0]),
            block(wood, [0.0, 20.0], [40.0, 40.0]),
            feature(road, "LineString", json!([[-90, 15], [90, 15]])),
            block(json!({}), [200.0; 2], [210.0; 2]),
        ]
    };
    let tags = [
        json!({"building": "school"}),
        json!({"building": "roof"}),
        json!({"natural": "wood"}),
        json!({"highway": "primary"}),
    ];
    let world = site(|_| 0.0, &features(tags.clone())).load(KEYS);
    let tagged = town(&world);
    assert_eq!(
        world.at(0.0).figures()["town"],
        json!({"buildings": 2, "footprint_area": 950.0, "roads": 1, "trees": 0})
    );
    assert_eq!(Value::from(tagged.buildings[0].properties()), tags[0]);
    assert!(tagged.buildings[0].is_on_ground && !tagged.buildings[1].is_on_ground);
    assert_eq!(
        [-35.0, -25.0, 5.0].map(|it| tagged.building_at(DVec2::splat(it))),
        [Some(0), None, Some(0)]
    );
    let street = |z: f32| tagged.streets().at(Vec2::new(20.0, z));
    assert!(
        (street(10.5).to_asphalt + 0.5).abs() < 0.05
            && street(8.5).to_paving < 0.0
            && street(8.5).to_asphalt > 0.0
    );
    assert!(street(30.0).wood > 0.99 && street(-10.0).wood < 0.01);

    let plain = site(|_| 0.0, &features([1, 2, 3, 4].map(|id| json!({"id": id})))).load(KEYS);
    assert_eq!(
        town(&plain).figures(),
        json!({"buildings": 3, "footprint_area": 1750.0, "roads": 0, "trees": 0})
    );
}

#[test]
fn roofs_have_their_shapes_and_courtyards_stay_open_at_every_level_of_detail() {
    let roofed = |shape: &str| json!({"building": "church", "height": 10, "roof:height": 4, "roof:shape": shape});
    let features = [
        block(roofed("gabled"), [-40.0, -4.0], [-20.0, 4.0]),
        block(roofed("hipped"), [-10.0, -4.0], [10.0, 4.0]),
        block(roofed("flat"), [20.0, -4.0], [23.0, 4.0]),
        feature(
            roofed("hipped"),
            "Polygon",
            json!([ring([-15.0, 15.0], [15.0, 45.0]), ring([-7.0, 23.0], [7.0, 37.0])]),
        ),
    ];
    let world = site(|_| 5.0, &features).load(KEYS);
    for detail in [Detail::Fine, Detail::Medium, Detail::Coarse] {
        let mesh = mesh(&world, detail);
        for (place, wanted) in [
            ([-39.5, 0.0], 15.0),
            ([-30.0, 2.0], 13.0),
            ([0.0, 0.0], 15.0),
            ([8.0, 0.0], 13.0),
            ([22.0, 1.0], 15.0),
            ([0.0, 19.1], 14.9),
            ([9.0, 30.0], 13.0),
        ] {
            let found = roof_at(&mesh, place).unwrap_or(0.0);
            assert!((found - wanted).abs() < 0.25, "{detail:?} at {place:?}: {found}");
        }
        assert_eq!(roof_at(&mesh, [0.0, 30.0]), None);
    }
}

#[test]
fn walls_reach_into_sloping_ground_and_roofs_stay_above_it() {
    let world = site(|at| 0.5 * at.x, &[block(json!({"height": 4}), [-20.0, -5.0], [20.0, 5.0])])
        .load(KEYS);
    let mesh = mesh(&world, Detail::Coarse);
    let lowest = triangles(&mesh).flatten().map(|it| it.y).fold(f32::MAX, f32::min);
    assert!(lowest < -10.0 && roof_at(&mesh, [19.9, 4.9]).unwrap() > 12.0, "{lowest}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_hipped_roof_covers_any_footprint_once(radii in prop::collection::vec(8.0..30.0_f64, 5..24), has_yard: bool) {
        let corners = (0..=radii.len()).map(|it| {
            let index = it % radii.len();
            (DVec2::from_angle(index as f64 / radii.len() as f64 * std::f64::consts::TAU) * radii[index]).to_array()
        });
        let mut rings = vec![json!(Vec::from_iter(corners))];
        rings.extend(has_yard.then(|| ring([-3.0; 2], [3.0; 2])));
        let properties = json!({"building": "church", "height": 12, "roof:height": 4, "roof:shape": "hipped"});
        let world = site(|_| 0.0, &[feature(properties, "Polygon", rings.into())]).load(KEYS);
        let mesh = mesh(&world, Detail::Medium);
        let upward = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y.abs() / 2.0;
        let area = f64::from(triangles(&mesh).map(upward).sum::<f32>());
        prop_assert!((area / town(&world).buildings[0].area - 1.0).abs() < 0.04, "{area}");
        prop_assert!(triangles(&mesh).any(|it| upward(it) > 1.0 && it[0].y != it[1].y));
    }
}

fn slope(at: Vec2) -> f32 {
    20.0 + 0.04 * at.x
}

/// Two gabled houses that lie aslant, a flat-roofed shed, a tree, a flood wall and a bank.
fn surface_model(at: Vec2) -> f32 {
    let houses = [Vec2::new(-25.0, -20.0), Vec2::new(20.0, -20.0)].map(|middle| {
        let within = Vec2::from_angle(0.5).rotate(at - middle).abs();
        if within.cmplt(Vec2::new(10.0, 6.0)).all() {
            slope(middle) + 10.0 - 0.6 * within.y
        } else {
            0.0
        }
    });
    let shed = if (at - Vec2::new(-20.0, 15.0)).abs().max_element() < 9.5 { 25.0 } else { 0.0 };
    let leaves = 1.5 * (at.x * 12.9 + at.y * 7.3 + at.x * at.y).sin();
    let from_trunk = at.distance(Vec2::new(20.0, 15.0));
    let tree = if from_trunk < 4.0 {
        slope(at) + 13.0 - 0.3 * from_trunk * from_trunk + leaves
    } else {
        0.0
    };
    let wall = if at.y == 32.0 && at.x.abs() < 40.0 { 23.0 } else { 0.0 };
    let bank = slope(at) + 2.0 - 0.5 * (at.y - 42.0).abs();
    [houses[0], houses[1], shed, tree, wall, bank].into_iter().fold(slope(at), f32::max)
}

fn assert_taken_apart(world: &World) {
    let (town, mesh) = (town(world), mesh(world, Detail::Coarse));
    assert_eq!(town.buildings.len(), 3);
    for (place, area, top) in
        [([-25.0, -20.0], 240.0, 29.0), ([20.0, -20.0], 240.0, 30.8), ([-20.0, 15.0], 361.0, 25.0)]
    {
        let building = &town.buildings[town.building_at(Vec2::from(place).as_dvec2()).unwrap()];
        assert!(
            (building.area / area - 1.0).abs() < 0.12 && building.polygons[0][0].len() == 5,
            "{building:?}"
        );
        let found = roof_at(&mesh, place).unwrap();
        assert!((found - top).abs() < 0.4, "at {place:?}: {found}");
        assert!((height(world, place[0], place[1]) - slope(place.into())).abs() < 0.25);
    }
    let eaves = Vec2::new(20.0, -20.0) + Vec2::from_angle(-0.5).rotate(Vec2::Y * 5.0);
    assert!((roof_at(&mesh, eaves.into()).unwrap() - 27.8).abs() < 0.4);
    let trees = Vec::from_iter(town.trees_within([Vec2::splat(-50.0), Vec2::splat(50.0)]));
    assert!(
        !trees.is_empty()
            && trees
                .iter()
                .all(|it| it.place.distance(Vec2::new(20.0, 15.0)) < 4.0 && it.height > 8.0),
        "{trees:?}"
    );
    assert!((height(world, 20.0, 15.0) - 20.8).abs() < 0.2);
}

#[test]
fn a_surface_model_is_taken_apart_but_keeps_its_walls_and_banks() {
    let site = Fixture::new(101, surface_model);
    let world = site.load("surround = false");
    assert_taken_apart(&world);
    assert!(world.notices.iter().any(|it| it.contains("town.surface = false")));
    assert_eq!([height(&world, 0.0, 32.0), height(&world, 0.0, 42.0)], [23.0, 22.0]);

    let kept = site.load("surround = false\n[town]\nsurface = false");
    assert!(kept.town.is_none() && height(&kept, -20.0, 15.0) == 25.0);
    let terraces = Fixture::new(101, |at| 4.0 * (at.x / 12.0).floor());
    let dyke = Fixture::new(101, |at| 4.0 * f32::from((25.0..35.0).contains(&at.length())));
    assert!([terraces, dyke].iter().all(|site| site.load("surround = false").town.is_none()));
}

#[test]
fn a_surface_model_of_its_own_measures_footprints_and_finds_them_if_there_are_none() {
    let site = site(surface_model, &[block(json!({}), [-29.5, 5.5], [-10.5, 24.5])]);
    std::fs::rename(site.0.path().join("ground.asc"), site.0.path().join("tops.asc")).unwrap();
    site.survey(101, slope);
    assert_taken_apart(&site.load("surround = false\n[town]\nsurface = 'tops.asc'"));

    let world = site.load(&format!("{KEYS}surface = 'tops.asc'"));
    let heights = Vec::from_iter(town(&world).buildings.iter().map(|it| it.height));
    assert!(heights.len() == 1 && (heights[0] - 5.8).abs() < 0.1, "{heights:?}");
}

#[test]
fn a_pack_holds_the_town_and_nothing_else_of_its_map() {
    let features = [
        block(
            json!({"building": "yes", "name": "Mill", "path": "C:\\Users\\me\\map.shp"}),
            [0.0; 2],
            [10.0; 2],
        ),
        block(json!({"building": "yes", "name": "Far away"}), [500.0; 2], [510.0; 2]),
    ];
    let site = site(|_| 0.0, &features);
    let world =
        site.load(&KEYS.replace("'map.geojson'", "['map.geojson']\nsurface = 'ground.asc'"));
    let path = site.0.path().join("town.eyewall");
    std::fs::write(&path, world.pack().unwrap()).unwrap();
    let packed = World::load(&Scene::open(path).unwrap()).unwrap();
    assert_eq!(town(&packed).figures(), town(&world).figures());
    assert_eq!(
        Value::from(town(&packed).buildings[0].properties()),
        json!({"building": "yes", "name": "Mill"})
    );
}

#[test]
fn a_reload_keeps_the_town_until_its_keys_change() {
    let site = site(|_| 0.0, &[block(json!({}), [0.0; 2], [10.0; 2])]);
    let world = site.load(KEYS);
    let reloaded = |keys: &str| {
        World::reload(&site.scene(&format!("{KEYS}{keys}")).unwrap(), Some(&world), &|_| ())
            .unwrap()
            .town
    };
    assert!(reloaded("[wind]\nspeed = 9") == world.town && reloaded("height = 9") != world.town);
}

#[test]
fn a_table_of_buildings_loses_none_in_silence_and_keeps_its_ids() {
    let load = |first: Value| {
        let mut features =
            [block(first, [0.0; 2], [9.0; 2]), block(json!({}), [20.0; 2], [29.0; 2])];
        features[0]["id"] = "b7".into();
        let world = site(|_| 0.0, &features).load(KEYS);
        assert_eq!(town(&world).buildings[0].properties()["id"], "b7");
        let is_told = world.notices.iter().any(|it| it.contains("left out 1 "));
        (town(&world).buildings.len(), is_told)
    };
    assert_eq!(load(json!({"highway": "A7"})), (2, false));
    assert_eq!(load(json!({"building": "barn"})), (1, true));
}

#[test]
fn overlapping_exports_give_a_building_once_with_the_tags_that_gdal_packed() {
    let tags = json!({"@id": "way/1", "building": "yes", "other_tags": "\"height\"=>\"31\""});
    let site = site(|_| 0.0, &[block(tags, [0.0; 2], [9.0; 2])]);
    let world = site.load(&KEYS.replace("'map.geojson'", "['map.geojson', 'map.geojson']"));
    let [building] = &town(&world).buildings[..] else { panic!("it is there twice") };
    assert_eq!(building.properties()["height"], "31");
}

#[test]
fn letters_that_are_not_utf_8_are_not_lost_in_silence() {
    let site = site(|_| 0.0, &[block(json!({"name": "~glise"}), [0.0; 2], [9.0; 2])]);
    let file = site.0.path().join("map.geojson");
    let latin =
        std::fs::read(&file).unwrap().into_iter().map(|it| if it == b'~' { 0xc9 } else { it });
    std::fs::write(&file, Vec::from_iter(latin)).unwrap();
    assert!(site.load(KEYS).notices.iter().any(|it| it.contains("not UTF-8")));
}
