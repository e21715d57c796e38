//! A session, and the helpers by which other tests drive one.

use std::fs;

use super::*;
use crate::scene::Scene;

pub(in crate::viewer) fn open(scene: Scene) -> Session {
    let world = World::load(&scene).unwrap();
    let shot = Shot::new(&world, None).unwrap();
    Session::new(Document::new(scene).unwrap(), world, shot)
}

pub(in crate::viewer) fn settle(session: &mut Session) {
    session.poll_files();
    session.poll_files();
    while session.is_loading() {
        session.poll_load();
    }
}

#[test]
fn a_new_spin_leaves_the_storm_where_it_is() {
    let mut session = open(Scene::parse("storm = { spin = 2, phase = 10 }").unwrap());
    session.shot.time = 1000.0;
    session.edit(&session.respin(-7.5)).unwrap();
    let storm = session.keys().storm.as_ref().unwrap();
    assert_eq!((storm.spin, storm.phase + storm.spin * 1000.0), (-7.5, 2010.0));
}

#[test]
fn diving_splashes_and_the_rings_are_forgotten() {
    let mut session = open(Scene::parse("ocean.level = 5").unwrap());
    session.shot.camera.position = DVec3::new(1.0, 2.0, 3.0);
    session.advance(0.1, DVec3::new(1.0, 9.0, 3.0));
    assert_eq!(session.shot.splashes[0].position, DVec3::new(1.0, 5.0, 3.0));
    session.advance(Splash::LIFE + 1.0, session.shot.camera.position);
    assert!(session.shot.splashes.is_empty());
}

#[test]
fn saving_replaces_a_composed_camera_only_when_asked() {
    const VIEW: &str = "view = [{ name = 'a', position = [7, 8, 9], look_at = [0, 0, 0] }]\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    let saved_position = || {
        let world = World::load(&Scene::open(&path).unwrap()).unwrap();
        world.view(None, 0.0).unwrap().camera.position.to_array()
    };
    fs::write(&path, VIEW).unwrap();
    let mut session = open(Scene::open(&path).unwrap());
    session.shot.camera.position = DVec3::new(1.0, 2.0, 3.0);
    assert_eq!((session.save().unwrap().1, saved_position()), (false, [1.0, 2.0, 3.0]));
    settle(&mut session);

    session.next_view().unwrap();
    assert_eq!((session.save().unwrap().1, saved_position()), (true, [1.0, 2.0, 3.0]));
    session.adopt_camera().unwrap();
    assert_eq!((session.save().unwrap().1, saved_position()), (false, [7.0, 8.0, 9.0]));
    session.undo().unwrap();
    assert_eq!((session.save().unwrap().1, saved_position()), (true, [1.0, 2.0, 3.0]));
}

#[test]
fn a_file_that_a_broken_model_names_is_watched_for() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write("scene.toml", "");
    let mut session = open(Scene::open(folder.path().join("scene.toml")).unwrap());
    write(
        "a.gltf",
        r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 1}]}"#,
    );
    for (name, text, cause) in
        [("scene.toml", "prop = [{ model = 'a.gltf' }]", "a.bin"), ("a.bin", "x", "no faces")]
    {
        write(name, text);
        settle(&mut session);
        assert!(session.error().unwrap().to_string().contains(cause));
    }
}

#[test]
fn a_broken_file_keeps_the_last_world_until_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    fs::write(&path, "sun.elevation = 10").unwrap();
    let mut session = open(Scene::open(&path).unwrap());
    session.switch("bloom", false);
    session.shot.camera.position = DVec3::ONE;

    for (text, cause) in [("sun.elevation = ", "TOML"), ("prop = [{ model = 'a.obj' }]", "a.obj")] {
        fs::write(&path, text).unwrap();
        settle(&mut session);
        assert!(session.error().unwrap().to_string().contains(cause));
        assert_eq!(session.shot.sun.elevation, 10.0);
    }
    fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    settle(&mut session);
    assert_eq!((session.error(), session.world.props.len()), (None, 1));
    assert_eq!(
        session.shot.camera.position,
        DVec3::ONE,
        "the camera stays unless the file moves it"
    );
    assert!(!session.shot.effects.bloom && !session.document.is_edited());

    fs::write(&path, "camera.position = [4, 5, 6]").unwrap();
    settle(&mut session);
    assert_eq!(session.shot.camera.position, DVec3::new(4.0, 5.0, 6.0));
}

#[test]
fn adding_a_gauge_leaves_the_flow_and_so_its_run_as_they_are() {
    let mut session = open(Scene::parse(include_str!("../../../tests/trough.toml")).unwrap());
    let before = session.world.flow.clone();
    session.use_tool(crate::viewer::tools::Tool::Gauge, DVec3::new(10.0, 0.0, 0.0)).unwrap();
    settle(&mut session);
    assert!(session.world.gauges.len() == 1 && session.world.flow == before);
}
