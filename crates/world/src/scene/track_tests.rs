//! How tracks move keys, and what they refuse.

use proptest::prelude::*;

use super::*;

fn scene(rest: &str, key: &str, times: &str, values: &str, ease: &str) -> Result<Scene> {
    Scene::parse(&format!(
        "[[track]]\nkey = '{key}'\ntimes = {times}\nvalues = {values}\nease = '{ease}'\n{rest}"
    ))
}

#[test]
fn each_ease_holds_beyond_its_ends() {
    for (ease, expected) in [
        ("linear", [2.0, 6.0, 10.0, 18.0]),
        ("smooth", [2.0, 4.5, 10.0, 18.0]),
        ("step", [2.0, 2.0, 2.0, 18.0]),
    ] {
        let scene = scene("", "wind.speed", "[1, 5]", "[2, 18]", ease).unwrap();
        assert_eq!([-9.0, 2.0, 3.0, 5.0].map(|time| scene.held_at(time).keys.wind.speed), expected);
    }
}

#[test]
fn every_kind_of_value_moves_as_if_it_were_set() {
    for (key, values, halfway) in [
        ("rain.rate", "[0, 30]", "rain.rate = 15"),
        ("ocean.level", "[0, 3]", "ocean.level = 1.5"),
        (
            "storm.center",
            "[{ lon = 8, lat = 46 }, { lat = 48, lon = 9 }]",
            "storm.center = { lon = 8.5, lat = 47 }",
        ),
        ("storm.center", "[{ map = [0, 2] }, { map = [2, 8] }]", "storm.center = { map = [1, 5] }"),
        (
            "camera.position",
            "[{ lon = 8, lat = 46, elevation = 0 }, { lon = 9, lat = 48, elevation = 6 }]",
            "camera.position = { lon = 8.5, lat = 47, elevation = 3 }",
        ),
        ("storm.seed", "[1, 6]", "storm.seed = 4"),
        ("ocean.color", "['#000000', '#20A0ff']", "ocean.color = '#105080'"),
        ("camera.position", "[[0, 0, 0], [2, 4.5, -6]]", "camera.position = [1, 2.25, -3]"),
        (
            "camera.look_at",
            "[{ at = [0, 0], above_ground = 1 }, { above_ground = 3, at = [2, 4] }]",
            "camera.look_at = { at = [1, 2], above_ground = 2 }",
        ),
        (
            "sun.at",
            "[2024-02-28T23:00:00+01:00, '2024-03-01T00:00Z']",
            "sun.at = 2024-02-29T12:00:00+01:00",
        ),
    ] {
        let moved = scene("", key, "[0, 2]", values, "linear").unwrap().held_at(1.0).keys;
        assert_eq!(Keys { track: Vec::new(), ..moved }, Scene::parse(halfway).unwrap().keys);
    }
    let one_number =
        scene("[camera]\nposition = [1, 2, 3]", "camera.position.1", "[0, 2]", "[0, 8]", "smooth");
    assert_eq!(
        one_number.unwrap().held_at(1.0).keys.camera.unwrap().position,
        Some(Position::Local([1.0, 4.0, 3.0]))
    );
}

#[test]
fn a_track_that_cannot_be_is_refused_by_name_and_line() {
    const AGAIN: &str = "[[track]]\nkey = 'camera.position.0'\ntimes = [0]\nvalues = [0]";
    for (rest, key, times, values, line, words) in [
        ("", "terrain.noise.seed", "[0]", "[1]", 2, "`terrain.noise.seed` cannot be on a track"),
        ("", "wind.sped", "[0]", "[1]", 2, "did you mean `speed`?"),
        ("", "wind", "[0]", "[1]", 2, "is a table"),
        ("", "lake.0.level", "[0]", "[1]", 2, "has no `lake.0.level`"),
        ("", "effects.rain", "[0]", "[true]", 4, "`effects.rain` cannot follow"),
        ("[[lake]]", "lake.0.level", "[0, 1]", "[1, 'spill']", 4, "only numbers"),
        ("[[lake]]\n[flow]\nduration = 9", "lake.0.level", "[0]", "[1]", 2, "[[flow.source]]"),
        ("", "wind.speed", "[0, 1]", "[1, 900]", 4, "from 0 to 100"),
        ("", "wind.speed", "[0, 1]", "[1, nan]", 4, "not finite"),
        ("", "wind.speed", "[0, 1]", "[1]", 4, "2 times and 1 values"),
        ("", "wind.speed", "[1, 1]", "[1, 2]", 3, "later than"),
        ("", "wind.speed", "[]", "[]", 3, "1 to 4096"),
        ("", "sun.at", "[0]", "[2024-06-21T18:30:00]", 4, "offset from UTC"),
        (
            "",
            "camera.position",
            "[0, 1]",
            "[[0, 0, 0], { at = [0, 0], elevation = 1 }]",
            4,
            "same form",
        ),
        (AGAIN, "camera.position", "[0]", "[[0, 0, 0]]", 7, "another track"),
    ] {
        let message = scene(rest, key, times, values, "smooth").unwrap_err().to_string();
        assert!(
            message.contains(words) && message.contains(&format!("scene:{line}:")),
            "{message}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn a_rate_stays_within_its_values_and_its_total_is_its_integral(
        values in prop::collection::vec(-30.0..30.0_f64, 4),
        ease in prop::sample::select(vec!["smooth", "linear", "step"]),
        end in -4.0..12.0_f64,
    ) {
        let timeline = scene("", "storm.spin", "[-2, 0.5, 1, 9]", &format!("{values:?}"), ease).unwrap().timeline;
        let rates = (0..4000).map(|step| timeline.number("storm.spin", end * (f64::from(step) + 0.5) / 4000.0).unwrap());
        let [least, most] = timeline.span("storm.spin").unwrap();
        prop_assert!(rates.clone().all(|rate| (least..=most).contains(&rate)));
        prop_assert!((rates.sum::<f64>() * end / 4000.0 - timeline.total("storm.spin", 0.0, end)).abs() < 0.2);
    }
}
