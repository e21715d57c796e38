//! What a flow is given, and what its author is told before it runs.

use glam::DVec2;

use super::*;
use crate::scene::Location;
use crate::world::Flow;

const FLOW: &str = "[flow]\nduration = 100\n";
const DAMMED: &str =
    "[[lake]]\nname = 'Mere'\nat = [-4, 0]\nlevel = 5\ndams = [[[0.5, -20], [0.5, 20]]]\n";

fn holed(place: Vec2) -> f32 {
    if place == Vec2::new(15.0, 15.0) { f32::NAN } else { bowl(place) }
}

#[test]
fn a_bad_flow_is_refused_with_its_cause() {
    let site = Fixture::new(41, holed);
    site.write("bad.csv", "time,rate\n0,1\n60,lots");
    for (keys, words) in [
        ("[[flow.gauge]]\nname = 'far'\nat = [30, 0]", "\"far\" is 9.5 m outside the terrain"),
        (
            "edges.nodata = 'closed'\n[[flow.gauge]]\nname = 'gap'\nat = [15, 15]",
            "no data at the gauge",
        ),
        ("[[flow.gauge]]\nname = 'time'\nat = [0, 0]", "has this name"),
        ("[[flow.source]]\nat = [30, 0]\nrate = 1", "source is outside"),
        ("[[flow.source]]\nrate = 1", "either `at` or `line`"),
        ("[[flow.source]]\nat = [0, 0]\nrate = 'bad.csv'", "bad.csv:3: \"lots\""),
        ("[[flow.source]]\nat = [0, 0]\nrate = 'none.csv'", "none.csv"),
        ("rain = [[0, 1], [9, 2], [5, 3]]", "5 s follows 9 s"),
        ("[[flow.wall]]\nline = [[0, 0], [9, 0]]", "either a `crest`"),
        ("[[flow.wall]]\nline = [[90, 0], [99, 0]]\nheight = 1", "wall is outside"),
        ("[[flow.wall]]\nline = [[1, 1], [1, 1]]\ncrest = 1", "has no length"),
        ("[[flow.culvert]]\nfrom = [0, 0]\nto = [9, 0]\nwidth = 1", "either a `diameter`"),
        ("[[flow.culvert]]\nfrom = [0, 0]\nto = [90, 0]\ndiameter = 1", "mouth is outside"),
        ("[[flow.culvert]]\nfrom = [0, 0]\nto = [0, 0]\ndiameter = 1", "in the same water"),
        ("[[flow.section]]\nname = 'time'\nline = [[0, 0], [9, 0]]", "has this name"),
        ("[[flow.section]]\nname = 'far'\nline = [[90, 0], [99, 0]]", "crosses no surveyed"),
        ("[[flow.section]]\nname = 'none'\nline = []", "crosses no surveyed"),
        ("rain = []", "at least 1"),
        ("rain = -1", "must stay from 0"),
        ("rain = true", "add a [rain]"),
        ("roughness = 'ground.asc'", "Manning's n is from 0 to 1"),
        ("edges = 'shut'", "\"closed\" or \"fall\""),
        ("edges = { wets = 'open' }", "did you mean `west`?"),
        ("cell_size = 0.001", "use at least 0.011 m"),
        ("cell_size = 50", "wider than the terrain"),
        ("[flow.sea]\nlevel = 1", "add an [ocean]"),
        ("[[flow.breach]]", "no [[lake]]"),
        ("[[flow.breach]]\n[[lake]]\nlevel = 2", "give it `dams`"),
        ("[[flow.breach]]\nwidth = 3", "both `at` and `width`"),
        (&format!("[[flow.breach]]\nlake = 'mere'\n{DAMMED}"), "did you mean `Mere`?"),
        (&format!("[[flow.breach]]\nlake = 1\n{DAMMED}"), "there is no lake 1"),
        (&format!("[[flow.breach]]\nat = [-19, 0]\nwidth = 2\n{DAMMED}"), "m from the dam"),
    ] {
        let message = site.error(&format!("{FLOW}{keys}"));
        assert!(message.contains(words), "{keys}: {message}");
    }
    for endless in ["duration = 1e9", "duration = 3e5\ncell_size = 0.05\nrain = 1"] {
        assert!(site.error(&format!("[flow]\n{endless}")).contains("shorten flow.duration"));
    }
    let message = World::load(&Scene::parse(FLOW).unwrap()).err().unwrap().to_string();
    assert!(message.contains("add a [terrain]"), "{message}");
}

#[test]
fn the_ocean_is_not_drawn_on_low_ground_behind_a_wall() {
    let site = Fixture::new(41, |place| 0.05 * place.x - 2.0);
    let is_sea = |crest: f64, x: f32| {
        let wall = format!("[[flow.wall]]\nline = [[0.5, -20], [0.5, 20]]\ncrest = {crest}");
        let world = site.load(&format!("[ocean]\n{FLOW}{wall}"));
        let sample = world.ground.as_ref().unwrap().layout.sample(Vec2::new(x, 0.0));
        world.sea.as_ref().unwrap().wet.has(sample.round().as_ivec2())
    };
    assert_eq!([is_sea(1.0, -5.0), is_sea(1.0, 5.0), is_sea(-0.5, 5.0)], [true, false, true]);
}

#[test]
fn lakes_that_will_not_hold_what_they_seem_to_are_named() {
    let notices = |height: fn(Vec2) -> f32, keys: &str| {
        Fixture::new(41, height).load(&format!("{FLOW}{keys}")).notices.join("\n")
    };
    let flat = |place| bowl(place).max(5.0);
    assert!(notices(flat, "[[lake]]\nlevel = 5.05").contains("give it a `depth`"));
    assert!(notices(bowl, "edges = 'fall'\n[[lake]]\nlevel = 11").contains("open edge"));
    for said in [
        notices(bowl, "[[lake]]\nlevel = 5"),
        notices(bowl, "[[lake]]\nlevel = 11"),
        notices(bowl, "edges = 'closed'\n[[lake]]\nlevel = 11"),
    ] {
        assert!(!said.contains("lake 0"), "{said}");
    }
}

#[test]
fn another_cell_size_keeps_the_corner_and_the_slope() {
    let site = Fixture::new(40, |place| 0.5 * place.x + 0.25 * place.y);
    for (size, cells) in [(4.0, 10), (0.5, 80), (3.0, 13)] {
        let flow = site.load(&format!("{FLOW}cell_size = {size}")).flow.unwrap();
        assert_eq!((flow.grid.size.x, flow.grid.corner), (cells, DVec2::splat(-20.0)));
        assert_eq!(flow.grid.cell_at(DVec2::splat(19.9)), Some(IVec2::splat(cells as i32 - 1)));
        let (cell, middle) = (IVec2::new(3, 7), flow.grid.middle(IVec2::new(3, 7)));
        let bed = flow.heights.elevation(flow.bed(cell).unwrap());
        assert!((bed - middle.dot(DVec2::new(0.5, 0.25))).abs() < 1e-5, "{size}: {bed}");
    }
}

#[test]
fn a_flow_outlasts_edits_that_do_not_touch_it_and_follows_its_files() {
    let site = Fixture::new(21, bowl);
    site.write("rain.csv", "0,36");
    let keys = format!("{FLOW}rain = 'rain.csv'\n");
    let first = site.load(&keys);
    assert!(first.sources().contains(&Location::disk(site.0.path().join("rain.csv"))));
    let again =
        |keys: &str| World::reload(&site.scene(keys).unwrap(), Some(&first), &|_| ()).unwrap();
    assert!(again(&format!("{keys}speed = 9\n[sun]\nazimuth = 3")).flow == first.flow);
    site.write("rain.csv", "0,72");
    assert!((again(&keys).flow.unwrap().rain.at(5.0) - 2e-5).abs() < 1e-12);
}

#[test]
fn an_obstacle_is_part_of_the_bed_with_or_without_drawn_ground() {
    let site = Fixture::new(41, |_| 3.0);
    let shed = "v -2.5 0 -1.5\nv 2.5 4 -1.5\nv 2.5 4 1.5\nv -2.5 0 1.5\nf 1 4 3 2\n";
    site.write("shed.obj", shed);
    let prop = |keys| format!("{FLOW}[[prop]]\nmodel = 'shed.obj'\n{keys}");
    let flow = |keys, load: fn(&Scene) -> crate::diagnostic::Result<World>| {
        load(&site.scene(&prop(keys)).unwrap()).unwrap().flow.unwrap()
    };
    // Cubic metres that it takes from water which covers it.
    let displaced = |flow: &Flow| {
        let held = |cell| {
            let bed = flow.heights.elevation(flow.bed(cell).unwrap());
            flow.subgrid.storage(cell).mean_depth(13.0 - bed)
        };
        flow.grid.cells().map(|cell| 10.0 - held(cell)).sum::<f64>()
    };
    let standing = "at = [5, 0]\nobstacle = true";
    assert!((displaced(&flow(standing, World::load)) - 30.0).abs() < 0.1);
    assert_eq!(flow(standing, World::load).columns, flow(standing, World::survey_only).columns);
    assert!(displaced(&flow("at = [5, 0]", World::load)).abs() < 1e-3);
    assert!(site.error(&prop("path = [[0, 0], [9, 0]]\nobstacle = true")).contains("travels"));
}

#[test]
fn levels_are_in_the_terrains_unit_and_those_that_wet_nothing_are_named() {
    let site = Fixture::new(5, |_| 300.0);
    let ground = std::fs::read_to_string(site.0.path().join("ground.asc")).unwrap();
    site.write("surface.asc", &ground.replace("300", "310"));
    site.write("depths.asc", &ground.replace("300", "10"));
    let load = |keys: &str| site.load(&format!("height_scale = 0.3048\n{FLOW}{keys}"));
    for keys in ["initial_level = 'surface.asc'", "initial_depth = 'depths.asc'"] {
        let flow = load(keys).flow.unwrap();
        let [bed, surface] = flow.column(IVec2::ONE).unwrap();
        assert!((f64::from(surface - bed) * flow.heights.quantum - 3.048).abs() < 1e-4, "{keys}");
    }
    assert!(load("initial_level = 'depths.asc'").notices.join("").contains("flow.initial_depth"));
}

#[test]
fn a_dam_that_only_a_flood_will_reach_is_drawn() {
    let puddle = "[[lake]]\nat = [0, 0]\nlevel = 0.2\ndams = [[[8, -16], [8, 16]]]\n";
    let site = Fixture::new(41, bowl);
    assert!(site.load(puddle).dams.is_empty());
    let dams = site.load(&format!("{FLOW}{puddle}")).dams;
    assert!((dams[0].crest - bowl(Vec2::new(8.0, 16.0))).abs() < 0.3, "{}", dams[0].crest);
    assert!(dams[0].stations.iter().all(|station| station.downstream.x > 0.9));
}

#[test]
fn an_ocean_with_no_level_begins_at_its_tides() {
    let site = Fixture::new(9, |_| -3.0);
    let depth = |ocean: &str| {
        let flow = site
            .load(&format!("{FLOW}[flow.sea]\nlevel = [[0, 1.5], [90, 1]]\n[ocean]\n{ocean}"))
            .flow
            .unwrap();
        flow.column(IVec2::ONE)
            .map(|[bed, surface]| f64::from(surface - bed) * flow.heights.quantum)
    };
    assert_eq!([depth(""), depth("level = 0")], [Some(4.5), Some(3.0)]);
}

#[test]
fn a_channel_within_a_cell_keeps_its_own_roughness() {
    let site = Fixture::new(10, |place| if place.x == 3.5 { 7.0 } else { 9.0 });
    let ground = std::fs::read_to_string(site.0.path().join("ground.asc")).unwrap();
    let (header, heights) = ground.split_at(ground.find("\n9\n").unwrap());
    site.write("n.asc", &format!("{header}{}", heights.replace('7', "0.02").replace('9', "0.1")));
    let flow = site.load(&format!("{FLOW}cell_size = 5\nroughness = 'n.asc'")).flow.unwrap();
    assert_eq!(flow.roughness, [0.1, 0.02, 0.1, 0.02]);
}
