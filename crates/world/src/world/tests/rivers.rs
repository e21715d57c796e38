//! Rivers in whole scenes: their falls, their mouths and their errors.

use glam::Vec2;

use super::{Fixture, height};

/// A shelf 20 m up in the north, with a pond in it, over a slope that runs down past sea level.
fn shelf(place: Vec2) -> f32 {
    let pond = (4.0 - place.distance(Vec2::new(0.0, -35.0)) / 3.0).max(0.0);
    if place.y < -10.0 { 20.0 - pond } else { (30.0 - place.y) / 10.0 }
}

fn error(site: &Fixture, path: &str) -> String {
    site.error(&format!("surround = false\n[[river]]\npath = {path}\nwidth = 4"))
}

#[test]
fn a_river_leaves_a_lake_falls_over_a_cliff_and_meets_the_sea() {
    let world = Fixture::new(101, shelf).load(
        "surround = false\n[ocean]\n[[lake]]\nat = [0, -35]\nlevel = 19\n\
         [[river]]\npath = [[0, -30], [0, 40]]\nwidth = 4",
    );
    let sections = &world.rivers[0].sections;
    let ends = [sections[0], sections[sections.len() - 1]];
    assert_eq!(ends.map(|end| (end.centre.y, end.presence)), [(19.0, 0.0), (0.0, 0.0)]);

    let feet = Vec::from_iter(sections.iter().filter(|section| section.is_foot()));
    let [foot] = feet[..] else { panic!("there are {} falls", feet.len()) };
    assert!(foot.fallen > 13.0 && (foot.centre.z + 10.0).abs() < 3.0, "{foot:?}");
    assert!(foot.metres_per_second > 3.0 * ends[0].metres_per_second);

    let gorge = sections.iter().find(|section| section.centre.z > -20.0).unwrap().centre;
    assert!(height(&world, gorge.x, gorge.z) < gorge.y);
    assert_eq!(height(&world, 40.0, -20.0), 20.0);
}

#[test]
fn a_path_needs_two_points_on_the_terrain() {
    let site = Fixture::new(101, shelf);
    for (path, cause) in [
        ("[]", "at least two"),
        ("[[0, 0]]", "at least two"),
        ("[[0, 0], [0, 0]]", "at least two"),
        ("[[0, 0], [0, 70]]", "point 2 of the river, [0, 70], is outside the terrain"),
    ] {
        let message = error(&site, path);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_deep_cut_names_its_point_and_suggests_reversing_only_if_that_would_work() {
    let uphill = error(&Fixture::new(101, |place| -place.y / 2.0), "[[0, 40], [0, 0], [0, -40]]");
    assert!(uphill.contains("point 3") && uphill.contains("reverse it"), "{uphill}");

    let ridge = Fixture::new(101, |place| (30.0 - place.y.abs()).max(0.0));
    let across = error(&ridge, "[[0, 40], [0, 2], [0, -40]]");
    assert!(across.contains("point 2") && across.contains("29 m deep, at [0, 0]"), "{across}");
    assert!(!across.contains("reverse"), "{across}");
}
