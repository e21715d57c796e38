//! Lakes that fill to their spill level, and basins that are dug.

use glam::{DVec2, Vec2};
use proptest::prelude::*;

use super::{Fixture, bowl, seeded};
use crate::world::World;

/// A bowl whose rim, 15 m out and 7.5 m high, has a notch in the east that is down to 6 m.
fn crater(place: Vec2) -> f32 {
    let rim = 7.5 - (bowl(place) - 7.5).abs();
    if place.y == 0.0 && place.x > 0.0 {
        rim.min(6.0 - (place.x - 14.0).abs() / 100.0)
    } else {
        rim
    }
}

fn figures(world: &World) -> serde_json::Value {
    world.lakes()[0].figures(world.survey.as_ref().unwrap())
}

#[test]
fn a_lake_fills_to_its_pass() {
    let site = Fixture::new(41, crater);
    let low = figures(&site.load("[[lake]]\nlevel = 1\nat = [0, 0]"));
    assert_eq!((&low["spill_level"], &low["spill_at"]), (&6.0.into(), &vec![14.0, 0.0].into()));
    // With no seed it finds the crater, though the corners are lower.
    let full = site.load("[[lake]]\nlevel = 'spill'");
    assert_eq!((full.lakes()[0].level, full.lakes()[0].max_depth), (6.0, 6.0));
    assert!((full.lakes()[0].area / (std::f64::consts::PI * 144.0) - 1.0).abs() < 0.05);

    let dammed =
        site.load("[[lake]]\nlevel = 'spill'\nat = [0, 0]\ndams = [[[13.5, -9], [13.5, 9]]]");
    assert!((7.0..7.5).contains(&dammed.lakes()[0].level));
    assert!(site.error("[[lake]]\nlevel = 'spill'\nat = [19, 19]").contains("`outline`"));
}

#[test]
fn a_wide_lake_finds_the_same_pass_and_a_boxed_one_none() {
    let site = Fixture::new(241, |place| crater(place / 7.0));
    let spill = |keys: &str| {
        let scene = site.scene(&format!("[[lake]]\nlevel = 1\nat = [0, 0]\n{keys}")).unwrap();
        let figures = figures(&World::survey_only(&scene).unwrap());
        [figures["spill_level"].clone(), figures["spill_at"].clone()]
    };
    assert_eq!(spill(""), [6.0.into(), serde_json::json!([98.0, 0.0])]);
    assert!(spill("extent = [190, 190]").iter().all(|figure| figure.is_null()));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_spill_level_is_the_lowest_that_reaches_the_edge(heights in prop::collection::vec(1..40_u8, 81)) {
        let height = |at: Vec2| heights[((at.y + 4.0) * 9.0 + at.x + 4.0) as usize].into();
        let site = Fixture::new(9, |at| if at == Vec2::ZERO { 0.0 } else { height(at) });
        let lake = |level: f64| {
            World::survey_only(&site.scene(&format!("[[lake]]\nlevel = {level}")).unwrap()).unwrap()
        };
        let spill = figures(&lake(0.0))["spill_level"].as_f64().unwrap();
        let reaches_edge = |level| {
            let bounds = lake(level).lakes()[0].flood.bounds;
            bounds.min.min_element() == 0 || bounds.max.max_element() == 8
        };
        assert!(reaches_edge(spill) && !reaches_edge(spill - 0.5));
    }
}

#[test]
fn an_outline_is_dug_where_the_ground_holds_no_lake() {
    let site = Fixture::new(41, |place| 50.0 + place.x / 100.0);
    let ring = "outline = [[-10.5, -5.5], [10.5, -5.5], [10.5, 5.5], [-10.5, 5.5]]";
    let world = site.load(&format!("[[lake]]\nlevel = 'spill'\ndepth = 3\n{ring}"));
    let (lake, survey) = (&world.lakes()[0], world.survey.as_ref().unwrap());
    assert_eq!((lake.cells, lake.level), (21 * 11, 49.89));
    assert!((lake.max_depth - 3.0).abs() < 1e-3 && (1.5..3.0).contains(&(lake.volume / lake.area)));
    assert_eq!(survey.height_near(DVec2::new(0.0, 6.0)), Some(50.0));
    let outside = "[[lake]]\nlevel = 50\noutline = [[90, 0], [99, 0], [99, 9]]";
    assert!(site.error(outside).contains("none of the terrain's samples"));
}

#[test]
fn a_lake_stored_as_its_surface_is_given_its_depth() {
    let site = Fixture::new(41, |place| bowl(place).max(5.0));
    let [flat, deep] = ["", "depth = 7"].map(|it| site.load(&format!("[[lake]]\nlevel = 5\n{it}")));
    let (flat, deep) = (&flat.lakes()[0], &deep.lakes()[0]);
    assert_eq!((flat.volume, flat.cells), (0.0, deep.cells));
    assert!((deep.max_depth - 7.0).abs() < 0.01);
    let sloping = Fixture::new(41, |place| 8.0 * bowl(place));
    assert!(sloping.error("[[lake]]\nlevel = 9\ndepth = 7").contains("no flat surface"));
}
