use glam::DVec2;

use super::*;

const POND: &str = "[[lake]]\nlevel = 3\n[[lake]]\nlevel = 2\n[flow]\nduration = 60\nspeed = 6\n";

fn captions(world: &World) -> [&str; 2] {
    [&world.compared.as_ref().unwrap().world, world].map(|it| it.caption.as_deref().unwrap())
}

#[test]
fn a_case_leaves_out_what_it_is_without_and_keeps_its_run_through_an_edit_of_that() {
    let site = Fixture::new(41, bowl);
    let text = |rate| {
        format!(
            "{POND}source = [{{ at = [0, 0], rate = {rate} }}]\n[compare]\nwithout = 'flow.source'"
        )
    };
    let world = site.load(&text(1));
    let other = &world.compared.as_ref().unwrap().world;
    assert_eq!([&world, other].map(|it| it.flow.as_ref().unwrap().sources.len()), [1, 0]);
    assert_eq!(captions(&world), ["Without the source", "With the source"]);
    assert!(other.survey == world.survey && other.compared.is_none());

    let edited = World::reload(&site.scene(&text(2)).unwrap(), Some(&world), &|_| ()).unwrap();
    assert!(edited.flow != world.flow && edited.compared.unwrap().world.flow == other.flow);

    let world = site.load(&format!("{POND}[compare]\nwithout = ['lake.0', 'lake.1']"));
    assert!(world.compared.as_ref().unwrap().world.lakes.is_empty());
    assert_eq!(captions(&world)[0], "Without lake 0 and lake 1");
}

#[test]
fn another_scene_shares_the_place_the_clock_and_the_map() {
    let site = Fixture::new(41, bowl);
    let cropped =
        "[terrain]\nheightmap = 'ground.asc'\ncrop = [500010, 4000000, 500041, 4000041]\n";
    site.write(
        "today.toml",
        &format!("{cropped}[flow]\nduration = 9\n[compare]\nscene = 'scene.toml'"),
    );
    let keys = format!("{POND}[picture]\nmap = 'speed'\n[compare]\nscene = 'today.toml'");
    let world = site.load(&keys);
    let compared = world.compared.as_ref().unwrap();
    assert_eq!(captions(&world), ["today", "scene"]);
    assert_eq!(compared.offset, DVec2::new(-5.0, 0.0));
    assert_eq!(compared.world.flow_time(1.0), 6.0);
    assert_eq!(compared.world.scene.keys.picture.map, world.scene.keys.picture.map);
    assert!(world.sources().iter().any(|it| it.path().ends_with("today.toml")));

    site.write("today.toml", cropped);
    assert_eq!(site.load(&keys).compared.unwrap().world.scene.keys.picture.map, None);
}

#[test]
fn a_wrong_comparison_names_its_cause() {
    let site = Fixture::new(9, bowl);
    for (keys, cause) in [
        ("", "name another `scene`"),
        ("without = 'flow.sorce'", "did you mean `source`?"),
        ("scene = 'lost.toml'", "lost.toml"),
    ] {
        let error = site.error(&format!("[compare]\n{keys}"));
        assert!(error.contains(cause), "{error}");
    }
}
