//! The orb and lightning, what the water shows of the storm, and the switches for all three.

use glam::{DVec3, UVec2, Vec3, Vec4};

use super::super::lightning::Flash;
use super::super::model::Model;
use super::{Picture, backdrop, looking_up, shot, world};
use crate::passes::Stage;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

/// Where the shot's bolt meets the ground, and whether that is in view.
fn bolt_foot(graph: &mut crate::graph::Graph, world: &World, shot: &Shot) -> Option<(Vec3, bool)> {
    let moment = world.at(shot.time);
    let stage = Stage::new(graph, &mut Default::default(), &moment, shot);
    let inputs = super::super::Inputs::of(&moment)?;
    let model = Model::new(&stage, &inputs);
    let foot = model.world_from_upright(Flash::of(&stage, &inputs, &model)?.foot?);
    Some((foot, stage.main.sees([foot; 2])))
}

fn with_a_bolt(shot: Shot) -> Shot {
    Shot { called_strikes: vec![shot.time], ..shot }
}

fn without(effect: &str, mut shot: Shot) -> Shot {
    shot.effects.set(effect, false);
    shot
}

#[test]
fn no_light_lingers_after_a_flash() {
    let world = world("strike_rate = 0");
    let struck = with_a_bolt(looking_up(&world));
    let frame = |shot: &Shot, time| Picture::against_sky(&world, &shot.clone().at_time(time));
    let calm = without("lightning", struck.clone());
    // The brightest frame is the one that begins with the strike.
    let peak = struck.interval - super::super::strikes::CALL_LEAD_SECONDS;
    let gain = frame(&struck, peak).mean() / frame(&calm, peak).mean();
    assert!(gain > 1.05, "{gain}");
    assert_eq!(frame(&struck, 0.7).pixels, frame(&calm, 0.7).pixels);
}

#[test]
fn frames_flash_at_most_three_times_a_second_at_the_highest_rate_with_the_key_held() {
    const RATE: usize = 30;
    let world = world("strike_rate = 6000\nspin = 0\n[sun]\nelevation = -30");
    let mut shot = Shot { interval: 1.0 / RATE as f64, ..looking_up(&world).with_size(24, 24) };
    let frames = (0..7 * RATE).map(|frame| {
        shot.time = frame as f64 / RATE as f64;
        // The key goes down after two seconds, and comes up after five.
        if (2.0..5.0).contains(&shot.time) {
            shot.called_strikes.push(shot.time);
        }
        Picture::against_sky(&world, &shot).mean()
    });
    let brightness: Vec<_> = frames.collect();
    let rising: Vec<_> = brightness.windows(2).map(|pair| pair[1] > pair[0] * 1.02).collect();
    let onsets: Vec<_> = rising.windows(2).map(|pair| usize::from(pair[1] && !pair[0])).collect();
    let most = onsets.windows(RATE).map(|second| second.iter().sum::<usize>()).max();
    assert!(most <= Some(3) && onsets.iter().sum::<usize>() >= 5, "{onsets:?}");
}

#[test]
fn the_orb_and_bolts_are_hidden_by_land_and_by_cloud() {
    let world = world("orb_height = 300\nstrike_rate = 0\n[sky]\nhaze = 0\n[sun]\nelevation = -30");
    let from = |position: [f64; 3], target: Vec3| {
        let toward = target.as_dvec3() - DVec3::from(position);
        shot(&world, position, toward.into(), 30.0)
    };
    let struck = with_a_bolt(looking_up(&world));
    let (foot, _) = bolt_foot(&mut testing::runtime().graph(), &world, &struck).unwrap();
    let orb = |position| from(position, Vec3::Y * 300.0);
    let bolt = |position| without("orb", with_a_bolt(from(position, foot + Vec3::Y * 100.0)));
    let (near, over_the_deck) = ([600.0, 50.0, 0.0], [14_000.0, 7000.0, 0.0]);
    for (open, clouded) in [(orb(near), orb(over_the_deck)), (bolt(near), bolt(over_the_deck))] {
        let seen = Picture::against_sky(&world, &open).brightest();
        let behind_land = Picture::of(&world, &open, |graph, setting| {
            let land = backdrop(graph, open.size, |_| Vec4::W * 0.1);
            setting.draw(graph, &setting.stage.main, land)
        });
        let behind_cloud = Picture::of(&world, &clouded, |graph, setting| {
            let night = backdrop(graph, clouded.size, |_| Vec4::W * 10_000.0);
            setting.draw(graph, &setting.stage.main, night)
        });
        assert!(seen > 0.0 && behind_land.brightest() == 0.0, "{seen}");
        assert!(behind_cloud.brightest() < seen * 0.1, "{} {seen}", behind_cloud.brightest());
    }
}

#[test]
fn the_environment_map_holds_cloud_orb_and_bolt() {
    let world = world("strike_rate = 0\norb_height = 600\n[sun]\nelevation = -30");
    let map = |shot: Shot| {
        Picture::in_view(&world, &shot, |stage| stage.main.environment(Vec3::X * 400.0, 128))
    };
    let dark = without("orb", looking_up(&world));
    let cloud = map(dark.clone());
    let overhead = UVec2::splat(64).dot(UVec2::new(1, 128)) as usize;
    assert!(cloud.pixels[64 * 128 + 10].z < cloud.pixels[overhead].z * 0.5);
    for (what, lit) in [("orb", looking_up(&world)), ("bolt", with_a_bolt(dark))] {
        let ratio = map(lit).brightest() / cloud.brightest();
        assert!(ratio > 1.6, "the {what} is {ratio} times as bright as the sky");
    }
}

#[test]
fn looking_straight_down_the_water_shows_cloud_haze_orb_and_bolt() {
    let sea = |keys: &str| {
        world(&format!("strike_rate = 0\norb_height = 900\n{keys}\n[ocean]\n[wind]\nspeed = 0"))
    };
    let world = sea("");
    let mut renderer = testing::renderer();
    let mut water = |world: &World, shot: &Shot| {
        let image = renderer.render_linear(world, shot).unwrap();
        let pixels = image.pixels().map(|pixel| Vec3::from(pixel.0).extend(1.0)).collect();
        Picture { size: shot.size, pixels }
    };
    let down = shot(&world, [300.0, 3.0, 0.0], [0.0, -1.0, 0.0], 140.0);
    let plain = water(&world, &down);
    for (what, other) in [
        ("cloud", water(&sea("density = 0"), &down)),
        ("haze", water(&sea("[sky]\nhaze = 6"), &down)),
        ("orb", water(&world, &without("orb", down.clone()))),
        ("bolt", water(&world, &with_a_bolt(down.clone()))),
    ] {
        assert!(plain.change_to(&other) > 0.02, "{what}: {}", plain.change_to(&other));
    }
}

#[test]
fn what_is_switched_off_runs_no_pass() {
    let world = world("[ocean]");
    let all_on = with_a_bolt(shot(&world, [0.0, 9.0, 900.0], [0.0, 0.0, -1.0], 60.0));
    let mut renderer = testing::renderer();
    for (effect, pass) in [("storm", "[\"storm"), ("orb", "storm orb"), ("lightning", "lightning")]
    {
        assert!(renderer.diagram(&world, &all_on).unwrap().contains(pass));
        let off = without(effect, all_on.clone());
        assert!(!renderer.diagram(&world, &off).unwrap().contains(pass), "{effect}");
    }
}

#[test]
fn the_night_view_sees_a_bolt_within_ten_seconds() {
    let world = World::load(&Scene::open("storm").unwrap()).unwrap();
    let night = Shot::new(&world, Some("night")).unwrap().with_quality(Quality::Low);
    let mut runtime = testing::runtime();
    let mut shots = (0..100).map(|tenths| night.clone().at_time(f64::from(tenths) / 10.0));
    assert!(
        shots.any(|shot| bolt_foot(&mut runtime.graph(), &world, &shot).is_some_and(|it| it.1))
    );
}
