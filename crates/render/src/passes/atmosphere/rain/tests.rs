//! Rain's passes, run on the GPU and read back.

use glam::{Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, uvec2, vec2};
use tempfile::TempDir;

use super::*;
use crate::camera::View;
use crate::graph::{Runtime, TextureShape};
use crate::passes::atmosphere::daylight;
use crate::passes::atmosphere::rainfall::share_at;
use crate::passes::atmosphere::wetness::ripples::{self, RIPPLE_COUNT};
use crate::passes::land::props;
use crate::passes::land::props::Props;
use crate::passes::land::terrain::Terrain;
use crate::passes::noise::Noise;
use crate::passes::water::floodwater::Floodwater;
use crate::passes::water::surface;
use crate::passes::{HALF, noise};
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing::{self, renderer};
use crate::world::World;

/// A runtime, and what the effects that rain falls on keep between its frames.
struct Rig {
    runtime: Runtime,
    states: (daylight::State, noise::State, surface::State, props::State),
}

fn runtime() -> Rig {
    Rig { runtime: testing::runtime(), states: Default::default() }
}

const WEEK: f64 = 7.0 * 86_400.0;
const ROOF_HEIGHT: f32 = 3.0;
const ROOF_HALF_WIDTH: f32 = 4.0;

/// A floor, and a roof of no thickness above it.
fn yard(keys: &str) -> (World, TempDir) {
    let folder = TempDir::new().unwrap();
    let model = folder.path().join("square.obj");
    std::fs::write(&model, "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n").unwrap();
    let square = |height: f32, scale: f32| {
        format!("[[prop]]\nmodel = {model:?}\nposition = [0, {height}, 0]\nscale = {scale}\n")
    };
    let text = format!("{keys}\n{}{}", square(0.0, 60.0), square(ROOF_HEIGHT, ROOF_HALF_WIDTH));
    (World::load(&Scene::parse(&text).unwrap()).unwrap(), folder)
}

fn shot(world: &World, time: f64) -> Shot {
    Shot::new(world, None).unwrap().with_size(96, 64).with_quality(Quality::Medium).at_time(time)
}

fn timers(rig: &mut Rig, world: &World, shot: &Shot) -> Vec<Vec4> {
    let (mut graph, moment) = (rig.runtime.graph(), world.at(shot.time));
    let stage = Stage::new(&mut graph, &mut rig.states.0, &moment, shot);
    let timers = ripples::advance_timers(&mut graph, &stage);
    graph.keep(&timers);
    graph.run().unwrap().read(&timers).unwrap()
}

/// A light texture in which the camera sees only the floor.
fn floor_seen(graph: &mut Graph, view: &View) -> Texture {
    let texels = Vec::from_iter((0..view.size.element_product()).map(|index| {
        let uv =
            (uvec2(index % view.size.x, index / view.size.x).as_vec2() + 0.5) / view.size.as_vec2();
        let ray = view.ray((uv - 0.5) * vec2(2.0, -2.0));
        [half::f16::from_f32((view.eye.y / -ray.y / 1000.0).max(0.0)); 4]
    }));
    graph.upload_texture("floor", TextureShape::flat(view.size, HALF), &texels)
}

/// The drops and the splashes' droplets that show, and the direction that rain falls in.
fn streaks(rig: &mut Rig, world: &World, shot: &Shot) -> ([Vec<Streak>; 2], Vec3) {
    let (mut graph, moment, states) = (rig.runtime.graph(), world.at(shot.time), &mut rig.states);
    let stage = &Stage::new(&mut graph, &mut states.0, &moment, shot);
    let noise = Noise::bake(&mut graph, &mut states.1);
    let terrain = Terrain::prepare(
        &mut graph,
        stage,
        crate::passes::land::terrain::Inputs::of(&moment),
        &mut Default::default(),
        &noise,
        0.0,
    );
    let flood = Floodwater::drape(
        &mut graph,
        stage,
        moment.world.into(),
        &mut Default::default(),
        &terrain,
        None,
    );
    let water =
        Water::prepare(&mut graph, stage, (&moment).into(), &mut states.2, &terrain, &flood);
    let props = Props::place(&mut graph, stage, (&moment).into(), &mut states.3, &water);
    let wetness = Wetness::draw(&mut graph, stage, &mut Default::default(), &[&props]);
    let Rainfall { falling, splashed, shelter: View { forward: fall, .. }, .. } = stage.rainfall;
    let floor = floor_seen(&mut graph, &stage.main);
    let buffer = place(&mut graph, stage, &wetness, &water, Some(&floor));
    graph.keep(&buffer);
    let streaks: Vec<Streak> = graph.run().unwrap().read(&buffer).unwrap();
    let kinds = <[_; 2]>::from(streaks[..(falling + splashed) as usize].split_at(falling as usize));
    (kinds.map(|kind| kind.iter().copied().filter(|streak| streak.opacity > 0.0).collect()), fall)
}

const GALE: &str = "rain.rate = 40\nwind = { speed = 14, from = 270 }\n\
                    camera = { position = [3, 1.5, 5], look_at = [3, 1.5, 0] }";

#[test]
fn each_ripple_timer_runs_at_its_own_speed_and_starts_again_elsewhere() {
    const STEP: f64 = 0.125;
    let world = World::load(&Scene::parse("[rain]").unwrap()).unwrap();
    let mut runtime = runtime();
    let mut first_speeds: Option<Vec<f32>> = None;
    // The second step crosses the wrapping of the shaders' time.
    for start in [10.0, 1024.0 - STEP / 2.0, WEEK] {
        let [before, after] =
            [start, start + STEP].map(|time| timers(&mut runtime, &world, &shot(&world, time)));
        assert_eq!(before.len(), RIPPLE_COUNT as usize);
        let mut speeds = Vec::new();
        let mut restarted = 0;
        for (before, after) in before.iter().zip(&after) {
            assert!(after.xyz().min_element() >= 0.0 && after.xyz().max_element() < 1.0);
            assert_eq!(after.z < before.z, after.xy() != before.xy(), "{before} {after}");
            restarted += usize::from(after.z < before.z);
            speeds.push((after.z - before.z).rem_euclid(1.0) / STEP as f32);
        }
        assert!((110..220).contains(&restarted), "{restarted}");
        assert!(speeds.iter().all(|speed| (0.8..1.8).contains(speed)));
        assert!(
            speeds.iter().any(|&speed| speed < 1.05) && speeds.iter().any(|&speed| speed > 1.45)
        );
        let first = first_speeds.get_or_insert_with(|| speeds.clone());
        assert!(first.iter().zip(&speeds).all(|(first, now)| (first - now).abs() < 0.01));
    }
}

#[test]
fn a_thin_roof_in_strong_wind_keeps_its_lee_dry_at_any_frame_rate() {
    let (world, _folder) = yard(GALE);
    let mut runtime = runtime();
    for (time, interval) in [(0.0, 0.1), (10.1, 1.0 / 60.0), (WEEK + 0.3, 1.0 / 240.0)] {
        let shot = Shot { interval, ..shot(&world, time) };
        let ([drops, droplets], fall) = streaks(&mut runtime, &world, &shot);
        assert!(fall.x > -fall.y, "the wind should slant the rain by over 45 degrees");
        let mut blown_under = 0;
        for point in drops.iter().flat_map(|streak| [streak.head, streak.tail]) {
            assert!(point.y > -0.2, "{point} is under the floor");
            let at_roof = point + fall * (ROOF_HEIGHT - point.y) / fall.y;
            let has_passed = at_roof.xz().abs().max_element() < ROOF_HALF_WIDTH - 0.3;
            assert!(!has_passed || point.y > ROOF_HEIGHT - 0.2, "{point} came through the roof");
            blown_under +=
                usize::from(point.xz().abs().max_element() < ROOF_HALF_WIDTH && point.y < 2.0);
        }
        assert!(blown_under > 20, "rain should blow in under the windward edge");

        assert!(droplets.len() > 50, "{} droplets", droplets.len());
        for Streak { tail: point, .. } in droplets {
            assert!((-0.01..0.2).contains(&point.y), "{point} is not on the floor");
            let at_roof = point + fall * ROOF_HEIGHT / fall.y;
            assert!(
                at_roof.xz().abs().max_element() > ROOF_HALF_WIDTH - 0.7,
                "{point} is in the lee"
            );
        }
    }
}

#[test]
fn rain_after_ten_seconds_is_the_same_at_any_frame_rate() {
    let (world, _folder) = yard(GALE);
    let mut runtime = runtime();
    let [slow, usual, fast] = [10, 60, 240].map(|rate| {
        let last_frames = (10 * rate - rate / 10..=10 * rate).map(|frame| {
            let interval = 1.0 / f64::from(rate);
            let shot = Shot { interval, ..shot(&world, f64::from(frame) / f64::from(rate)) };
            (streaks(&mut runtime, &world, &shot).0, timers(&mut runtime, &world, &shot))
        });
        Vec::from_iter(last_frames)
    });
    assert!(slow[0] != slow[1] && slow[1].0[0].len() > 1000);
    assert!(slow.last() == usual.last() && usual.last() == fast.last());
}

#[test]
fn rain_grows_toward_a_storms_wall_and_stops_high_in_its_eye() {
    let world = World::load(&Scene::parse("[rain]\n[storm]\nradius = 2000").unwrap()).unwrap();
    let moment = world.at(0.0);
    let weather = crate::world::Weather::new(&moment, true);
    let [axis, between, wall] =
        [0.0, 1000.0, 2000.0].map(|x| share_at(&weather, Vec3::new(x, 5.0, 0.0)));
    assert!(0.0 < axis && axis < between && between < wall && wall == 1.0);
    assert_eq!(share_at(&weather, Vec3::new(1000.0, 4000.0, 0.0)), 0.0);
}

#[test]
fn open_ground_darkens_and_sheltered_ground_stays_dry() {
    let (world, _folder) = yard(
        "rain.rate = 25\nwind.speed = 0\neffects = { rain = false, bloom = false }\n\
         camera = { position = [4, 2.5, 0], look_at = [4, 0, 0], fov = 80 }",
    );
    let [wet, dry] = [true, false].map(|wetness| {
        let mut shot = shot(&world, 1.0);
        shot.effects.wetness = wetness;
        renderer().render_linear(&world, &shot).unwrap()
    });
    let kept = |x| wet.get_pixel(x, 32)[1] / dry.get_pixel(x, 32)[1];
    assert!((kept(16) - 1.0).abs() < 0.01, "under the roof: {}", kept(16));
    assert!((0.2..0.8).contains(&kept(80)), "in the open: {}", kept(80));
}

#[test]
fn what_is_switched_off_runs_no_pass() {
    let (world, _folder) = yard(GALE);
    let passes = [
        ("rain", ["rain drops", "rain streaks"].as_slice()),
        ("ripples", &["ripple timers", "ripple rings", "ripple blur"]),
        ("wetness", &["\"ssr\""]),
    ];
    let frame_without = |effects: &[&str]| {
        let mut shot = shot(&world, 0.0);
        for effect in effects {
            shot.effects.set(effect, false);
        }
        renderer().diagram(&world, &shot).unwrap()
    };
    for (off, _) in passes {
        let frame = frame_without(&[off]);
        for (effect, names) in passes {
            assert!(names.iter().all(|name| frame.contains(name) == (effect != off)), "{frame}");
        }
    }
    assert!(frame_without(&["rain"]).contains("rain shelter"));
    assert!(!frame_without(&["rain", "ripples", "wetness"]).contains("rain shelter"));
}
