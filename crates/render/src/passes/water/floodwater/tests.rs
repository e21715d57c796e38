//! What is drawn is what the solver holds, and is a function of the scene and its time.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::camera::Camera;
use crate::graph::TextureShape;
use crate::passes::HALF;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::solver::{Drift, FlowFields};
use crate::testing::{DAMMED_TROUGH, renderer};
use crate::world::World;

/// Large enough that the mesh has a vertex for every cell.
const SIDE: u32 = 256;
const EYE: DVec3 = DVec3::new(0.0, 120.0, 0.0);

fn breached(more: &str) -> World {
    let text = format!("{DAMMED_TROUGH}[[flow.breach]]\nlake = 0\nstart = 1\n{more}");
    World::load(&Scene::parse(&text).unwrap()).unwrap()
}

fn from_above(world: &World, time: f64) -> Shot {
    let shot = Shot::new(world, None).unwrap().with_size(SIDE, SIDE).with_quality(Quality::Medium);
    Shot { camera: Camera::looking_at(EYE, DVec3::ZERO, 40.0), ..shot.at_time(time) }
}

#[test]
fn the_drawn_surface_is_the_solvers_and_frames_do_not_depend_on_their_order() {
    let (world, renderer) = (breached(""), &mut *renderer());
    let mut wet_pixels = Vec::new();
    for time in [0.0, 3.0, 25.0] {
        let shot = from_above(&world, time);
        let layers = renderer.render_layers(&world, &shot).unwrap();
        wet_pixels.push(layers.water.iter().sum::<f32>());
        for index in (0..SIDE * SIDE).step_by(367) {
            let pixel = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5;
            let ray = shot.camera.ray((pixel / SIDE as f32 - 0.5) * Vec2::new(2.0, -2.0), 1.0);
            let point =
                EYE + (ray * layers.z[index as usize] / ray.dot(shot.camera.forward())).as_dvec3();
            let is_drawn = layers.water[index as usize] == 1.0;
            let around =
                [DVec2::ZERO, DVec2::ONE, DVec2::NEG_ONE, DVec2::X - DVec2::Y, DVec2::Y - DVec2::X]
                    .map(|step| (point.xz() + 3.0 * step).extend(0.0).xzy())
                    .map(|ground| [ground.with_y(EYE.y), ground])
                    .map(|plumb| renderer.probe_flood(&world, plumb, true).unwrap().unwrap().1);
            if around.iter().all(|it| it.depth > 0.1) && point.x.abs() > 4.0 {
                // Fast water heaves about its level.
                let slack = 0.02 + 0.12 * f64::from(around[0].speed);
                let error = (point.y - f64::from(around[0].level)).abs();
                assert!(is_drawn && error < slack, "{time} s, {point}: {:?}", around[0]);
            } else if around.iter().all(|it| it.depth == 0.0) {
                assert!(!is_drawn, "{time} s, {point}");
            }
        }
    }
    assert!(wet_pixels[0] > 5000.0 && wet_pixels[2] > 1.5 * wet_pixels[0], "{wet_pixels:?}");

    let again =
        |renderer: &mut Renderer| renderer.render(&world, &from_above(&world, 3.0)).unwrap();
    let after_going_back = again(renderer);
    renderer.seek(&breached(""), &from_above(&world, 0.0), std::time::Duration::MAX).unwrap();
    assert!(again(renderer) == after_going_back);
}

#[test]
fn a_muddy_torrent_carries_logs_and_a_lake_at_rest_has_none() {
    let world = breached("");
    let pixels_of_logs = |time| {
        let [with, without] = [true, false].map(|spray| {
            let mut shot = from_above(&world, time);
            shot.effects.spray = spray;
            renderer().render(&world, &shot).unwrap()
        });
        // Spray itself only brightens.
        with.pixels().zip(without.pixels()).filter(|(a, b)| a[1].saturating_add(40) < b[1]).count()
    };
    let (at_rest, torrent) = (pixels_of_logs(0.0), [3.0, 4.0, 5.0, 6.0].map(pixels_of_logs));
    assert!(at_rest == 0 && torrent.iter().sum::<usize>() > 20, "{at_rest}, and then {torrent:?}");
}

#[test]
fn a_flood_is_as_muddy_where_the_grids_edge_cuts_it() {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/packs/version-1/played.eyewall");
    let world = World::load(&Scene::open(pack).unwrap()).unwrap();
    let shot = Shot::new(&world, None).unwrap().with_size(640, 280).with_quality(Quality::Low);
    let layers = renderer().render_layers(&world, &shot.at_time(30.0).with_samples(1)).unwrap();
    let water = layers.light.pixels().zip(&layers.water).filter(|(_, share)| **share == 1.0);
    let clear = water.clone().filter(|(light, _)| light[1] > 3.0 * light[0]).count();
    assert!(water.count() > 3000 && clear == 0, "{clear} pixels are of clear water");
}

#[test]
fn a_boat_drifts_downstream_and_a_moored_one_only_sinks_with_its_lake() {
    let boat = "[[prop]]\nmodel = 'builtin:boat.obj'\n";
    let world = breached(&format!("{boat}at = [-6, 0]\n{boat}at = [-15, 5]\ndrifts = false\n"));
    let [start, later] =
        [0.0, 12.0].map(|time| renderer().poses(&world, &from_above(&world, time)));
    assert!(start[0].position.distance(DVec3::new(-6.0, 4.0, 0.0)) < 1e-3, "{start:?}");
    assert!(later[0].position.x > 3.0, "{later:?}");
    assert_eq!(later[1].position.xz(), DVec2::new(-15.0, 5.0));
    assert!((0.1..3.5).contains(&later[1].position.y), "{later:?}");
}

#[test]
fn a_surge_leaves_no_surf_on_the_shore_that_it_drowns() {
    let text = "wind.speed = 5\n[ocean]\n[flow]\nduration = 400\nsea.level = [[0, 0], [300, 9]]\n\
        [terrain]\ncell_size = 8\nscatter = false\n[terrain.noise]\nsamples = 33\nlandform = [\
        { at = [0, 0], radius = 1000, elevation = -3 }, { at = [0, 0], radius = 10, blend = 30, elevation = 2 }]";
    let world = World::load(&Scene::parse(text).unwrap()).unwrap();
    let foamy_pixels = |time| {
        let [with, without] = [true, false].map(|foam| {
            let mut shot = from_above(&world, time).with_size(64, 64);
            shot.effects.foam = foam;
            renderer().render(&world, &shot).unwrap()
        });
        with.pixels().zip(without.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 20).count()
    };
    let [before, drowned] = [0.0, 400.0].map(foamy_pixels);
    assert!(before > 50 && drowned < before / 10, "{before} pixels of foam, and then {drowned}");
}

#[test]
fn a_torrent_raises_standing_waves_and_bow_waves_and_fells_trees_and_a_slow_flood_does_not() {
    const COUNT: u32 = 128;
    let world = World::load(&Scene::default()).unwrap();
    let (moment, shot) = (world.at(0.0), Shot::new(&world, None).unwrap());
    let library = crate::shaders::builtin().with("probe", include_str!("probe.wgsl"));
    let mut runtime = crate::graph::Runtime::new(crate::testing::runtime().gpu, library);
    let mut graph = runtime.graph();
    let stage = crate::passes::Stage::new(&mut graph, &mut Default::default(), &moment, &shot);
    // Dry ground, a slow flood and a torrent, along a grid of three cells.
    let shape = TextureShape::flat(glam::uvec2(3, 1), HALF);
    let [current, history] = [
        [[0.0; 4], [0.3, 0.0, 1.0, 0.0], [8.0, 0.0, 3.0, 0.0]],
        [[0.0; 4], [1.0, 0.3, 0.0, 0.0], [3.0, 24.0, 0.0, 0.0]],
    ]
    .map(|cells| {
        graph.upload_texture("cells", shape, &cells.map(|it| it.map(half::f16::from_f32)))
    });
    let (cell_size, size) = (Vec2::splat(41.0), Vec2::new(3.0, 1.0));
    let flood = super::FloodUniform { corner: Vec2::ZERO, cell_size, size, speed: 1.0 };
    let mut found = graph.buffer("found", COUNT as usize * 16);
    let mut climbs = graph.buffer("climbs", 16);
    (stage.pass(&mut graph, &stage.main, "test", "probe").constant("HAS_FLOW", true))
        .uniform("flood", &flood)
        .read("flow_current", &current)
        .read("flow_history", &history)
        .write("found", &mut found)
        .write("climbs", &mut climbs)
        .dispatch(glam::uvec3(COUNT, 1, 1));
    graph.keep(&found);
    graph.keep(&climbs);
    let results = graph.run().unwrap();
    let found: Vec<[f32; 4]> = results.read(&found).unwrap();
    let climbs: Vec<f32> = results.read(&climbs).unwrap();
    // Half the head of 8 m/s over that of 1 m/s.
    assert!((climbs[0] - 1.606).abs() < 0.01 && climbs[1..3] == [0.0; 2], "{climbs:?}");

    let crests = found.windows(2).filter(|it| it[0][0] < 0.0 && it[1][0] >= 0.0).count();
    assert!(crests >= 4 && found.iter().any(|it| it[0] > 0.2), "{found:?}");
    assert!(found.iter().all(|it| it[1] == 0.0));
    let [dry, slow, torrent] = [10, 61, 110].map(|metre| Vec2::from_slice(&found[metre][2..]));
    assert!(dry == Vec2::ZERO && slow.length() < 0.3, "{dry} {slow}");
    assert!(torrent.x > 8.0 && torrent.y < -5.0, "{torrent}");
}

#[test]
fn fields_that_no_solver_filled_are_a_flood_too() {
    let (world, mut runtime) = (breached(""), crate::testing::runtime());
    let (size, mut graph) = (world.flow.as_ref().unwrap().grid.size, runtime.side_graph());
    let levels = vec![[9.5_f32, 8.0]; size.element_product() as usize];
    let shape = TextureShape::flat(size, wgpu::TextureFormat::Rg32Float);
    let level = graph.upload_texture("level", shape, &levels);
    let still = graph.persistent_texture("still", TextureShape::flat(size, HALF));
    let fields = FlowFields {
        level: graph.persist(&level),
        current: still.clone(),
        history: still,
        drifters: graph.persistent_buffer("drifters", size_of::<Drift>()),
        version: FlowFields::new_version(),
    };
    graph.run().unwrap();

    let mut state = super::State::default();
    state.show(Some(fields));
    state.request_readback(&mut runtime, &world, 0.0, EYE).unwrap();
    state.wait(&mut runtime).unwrap();
    let flood = state.apply(&mut world.at(0.0)).unwrap();
    let eye = flood.eye.unwrap();
    assert_eq!(
        (eye.level, eye.depth, flood.flooded_tiles().count()),
        (9.5, 1.5, flood.tiles.len())
    );
}
