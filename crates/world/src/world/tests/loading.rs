//! Loading and reloading whole scenes, their cameras, and keys at their extremes.

use glam::{Vec2, Vec3Swizzles};
use proptest::prelude::*;
use proptest::sample::select;

use super::{Fixture, bowl, seeded};
use crate::scene::Scene;
use crate::world::World;

/// The survey, the ground, the shores, and the first two lakes' meshes.
fn ids(world: &World) -> [u64; 5] {
    let [first, second] = [0, 1].map(|lake| world.lakes()[lake].mesh.id);
    let (survey, ground) = (world.survey.as_ref().unwrap(), world.ground.as_ref().unwrap());
    [survey.id, ground.id, world.shores.as_ref().unwrap().id, first, second]
}

#[test]
fn a_reload_shares_what_has_not_changed() {
    let hollows = |place: Vec2| bowl(place.abs() - 15.0);
    let site = Fixture::new(61, hollows);
    let lakes = "[[lake]]\nat = [15, 15]\nlevel = 3\n[[lake]]\nat = [-15, 15]\n";
    let before = site.load(&format!("{lakes}level = 4"));
    let shared = |keys: &str| {
        let scene = site.scene(&format!("{lakes}{keys}")).unwrap();
        let after = World::reload(&scene, Some(&before), &|_| ()).unwrap();
        assert!(*after.ground.clone().unwrap() == *World::load(&scene).unwrap().ground.unwrap());
        [0, 1, 2, 3, 4].map(|part| ids(&after)[part] == ids(&before)[part])
    };
    assert_eq!(shared("level = 4\nclarity = 2\n[sun]\nelevation = 5"), [true; 5]);
    assert_eq!(shared("level = 5"), [true, true, false, true, false]);
    assert_eq!(shared("level = 4\n[ocean]\nlevel = 8"), [true, false, false, true, true]);
    site.survey(63, hollows);
    assert_eq!(shared("level = 4"), [false; 5]);
    assert_eq!(before.sources().len(), 1);
}

#[test]
fn what_covers_the_ground_does_not_make_it_anew() {
    let scene = |keys: &str| Scene::parse(&format!("[terrain]\nnoise.samples = 17\n{keys}"));
    let before = World::load(&scene("").unwrap()).unwrap();
    for keys in ["forest = 0.9", "tree_line = 5", "snow_line = 5", "scatter = false"] {
        let after = World::reload(&scene(keys).unwrap(), Some(&before), &|_| ()).unwrap();
        assert_eq!(after.ground.unwrap().id, before.ground.as_ref().unwrap().id, "{keys}");
    }
}

#[test]
fn the_framing_view_sees_the_lake_from_above_the_ground() {
    let world = Fixture::new(101, |place| 4.0 * bowl(place - 10.0)).load("[[lake]]\nlevel = 20");
    let camera = world.view(None, 0.0).unwrap().camera;
    assert!(
        camera.position.y
            > super::height(&world, camera.position.x as f32, camera.position.z as f32).into()
    );
    let (point, body) = world.at(0.0).pick(camera.position, camera.forward()).unwrap();
    assert!(body.is_some() && point.xz().as_vec2().distance(Vec2::splat(10.0)) < 2.0);
}

#[test]
fn mistakes_name_their_cause() {
    let view = |text: &str, name| {
        let world = Scene::parse(text).and_then(|scene| World::load(&scene));
        world.and_then(|world| world.view(name, 0.0)).unwrap_err().to_string()
    };
    assert!(view("[[lake]]\nlevel = 1", None).contains("[terrain]"));
    assert!(view("[[view]]\nname = 'jetty'", Some("jety")).contains("did you mean `jetty`"));
    assert!(view("", Some("jetty")).contains("it has none"));
    assert!(
        view("[wind]\nspeed = 0\n[camera]\nlook_at = [0, 6, 0]", None).contains("looks at itself")
    );
    assert!(view("[[prop]]\nmodel = 'absent.obj'", None).contains("absent.obj"));
}

fn extreme_scene() -> impl Strategy<Value = String> {
    let choices: [&'static [&'static str]; 10] = [
        &["", "cell_size = 1e-3", "cell_size = 1e5", "cell_size = [1e-3, 1e5]"],
        &["", "height_range = [0, 0]", "height_range = [-1e5, 1e5]", "height_range = [0, 1e-30]"],
        &["", "surround = false"],
        &["noise.samples = 2", "noise.samples = 3", "noise.samples = 40"],
        &["", "noise.wavelength = 1", "noise.wavelength = 1e6\nnoise.erosion = 0"],
        &["", "noise.island = true", "noise.landform = [{at = [0, 0], radius = 0, elevation = 0}]"],
        &["", "[ocean]", "[ocean]\nlevel = 1e5", "[ocean]\nlevel = -1e5"],
        &["[[lake]]\nlevel = 1e5", "[[lake]]\nlevel = 400\ntolerance = 0\nfade_depth = 1e-3"],
        &["", "extent = [1e-3, 1e8]", "dams = [[[-1e7, 1], [1e7, 2]], [[0.3, 0.3], [0.3, 0.3]]]"],
        &[
            "",
            "[[prop]]\nmodel = 'builtin:boat.obj'\nscale = [1e-6, 1e6, 1e6]\nat = [1e7, -1e7]",
            "[[prop]]\nmodel = 'builtin:boat.obj'\npath = [[1e7, 0], [1e7, 1e-3]]\nspeed = 200",
        ],
    ];
    choices.map(select).prop_map(|lines| format!("[terrain]\n{}", lines.join("\n")))
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn extreme_keys_give_a_finite_world(text in extreme_scene()) {
        let world = World::load(&Scene::parse(&text).unwrap()).unwrap();
        assert!(world.ground.as_ref().unwrap().heights.iter().all(|height| height.is_finite()));
        assert!(world.shores.as_ref().unwrap().texels.as_flattened().iter().all(|it| it.is_finite()));
        let lake = &world.lakes()[0];
        assert!(lake.volume().is_finite() && !lake.drawn.indices.is_empty());
        let camera = world.view(None, 0.0).unwrap().camera;
        assert!(camera.position.is_finite() && camera.forward().is_finite());
        assert!(world.at(0.0).pick(camera.position, camera.forward()).is_none_or(|hit| hit.0.is_finite()));
        assert!((0..world.props.len()).all(|index| world.at(0.0).pose(index, 3e6).position.is_finite()));
    }
}

#[test]
fn a_scene_loads_from_memory_and_records_what_it_read() {
    use crate::inputs::{Inputs, Memory};
    let tile = |x| format!("ncols 2\nnrows 2\nxllcorner {x}\nyllcorner 900\ncellsize 5\n1 2 3 4");
    let scene = "terrain.heightmap = 'tiles'\nflow = { duration = 9, rain = './rain.csv' }\n\
                 [[prop]]\nmodel = 'models/a.obj'";
    let files = [
        ("models/A.MTL", "newmtl m\nKd 1 0 0".to_owned()),
        ("models/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3".to_owned()),
        ("rain.csv", "0,36".to_owned()),
        ("scene.toml", scene.to_owned()),
        ("tiles/a.asc", tile(500)),
        ("tiles/b.asc", tile(510)),
        ("unused.txt", String::new()),
    ];
    let inputs =
        Inputs::new(Memory::from_iter(files.iter().map(|(name, it)| (name, it.as_bytes()))));
    let source = crate::scene::Source::open_in(inputs.clone(), "scene.toml".as_ref()).unwrap();
    let world = World::load(&Scene::from_source(source).unwrap()).unwrap();
    assert_eq!(world.survey.as_ref().unwrap().columns, 4);
    assert_eq!(world.models[0].parts[0].color, glam::Vec3::X);
    let read = Vec::from_iter(inputs.paths().into_iter().filter(|it| inputs.locate(it).is_file()));
    let was_read = |name: &str| read.iter().any(|path| path.ends_with(name));
    assert!(files.iter().all(|(name, _)| was_read(name) == (*name != "unused.txt")), "{read:?}");
}
