//! Where things are placed, and which views show them.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::Scatter;
use super::layers::LAYERS;
use super::shapes::Shape;
use super::tiles::Item;
use crate::passes::Stage;
use crate::passes::land::terrain::Terrain;
use crate::passes::noise::Noise;
use crate::quality::Quality;
use crate::scene::Scene;
use crate::shot::Shot;
use crate::testing;
use crate::world::World;

/// A pond in a level wood. `terrain` goes in that table, and `rest` after everything.
fn pond(terrain: &str, rest: &str) -> World {
    let text = format!(
        "[terrain]\ncell_size = 2\nforest = 1\n{terrain}\n[terrain.noise]\nsamples = 129\nlandform = [\
         {{ at = [0, 0], radius = 1000, elevation = 3 }},\
         {{ at = [0, 0], radius = 15, blend = 20, elevation = -3 }}]\n\
         [[lake]]\nat = [0, 0]\nlevel = 0\n\
         [camera]\nposition = [0, 2, 15]\nlook_at = [0, 0, -15]\n{rest}"
    );
    World::load(&Scene::parse(&text).unwrap()).unwrap()
}

/// All that stands at time 0 within about 60 m of the origin.
fn placed(world: &World) -> Vec<Item> {
    let (shot, mut runtime) = (Shot::new(world, None).unwrap(), testing::runtime());
    let mut graph = runtime.graph();
    let moment = world.at(0.0);
    let stage = &Stage::new(&mut graph, &mut Default::default(), &moment, &shot);
    let noise = Noise::bake(&mut graph, &mut Default::default());
    let terrain = Terrain::prepare(
        &mut graph,
        stage,
        crate::passes::land::terrain::Inputs::of(&moment),
        &mut Default::default(),
        &noise,
        0.0,
    );
    let placed = Scatter::prepare(
        &mut graph,
        stage,
        crate::passes::land::scatter::Inputs::of(&moment),
        &mut Default::default(),
        &terrain,
    )
    .0
    .unwrap();
    let mut items = Vec::new();
    for (number, layer) in LAYERS.iter().enumerate() {
        let half = (60.0 / layer.tile_side()).ceil() as i32;
        for at in (-half..half).flat_map(|x| (-half..half).map(move |y| IVec2::new(x, y))) {
            let tile = placed.placer.place(number, at).into_iter();
            let standing = tile.filter(|it| {
                it.floods_at.is_none_or(|(body, last)| placed.levels[body as usize] < last)
            });
            items.extend(standing.map(|placed| placed.item));
        }
    }
    items
}

fn is_plant(item: &Item) -> bool {
    usize::from(item.shape) < Shape::PLANTS
}

#[test]
fn a_lake_on_a_track_has_the_shore_clear_of_the_same_trees_and_bushes_as_a_still_one() {
    let rising =
        "[[track]]\nkey = 'lake.0.level'\ntimes = [-1, 1]\nvalues = [-2.5, 2.5]\nease = 'linear'";
    let [still, moving] = ["", rising].map(|track| {
        let is_woody = |it: &&Item| is_plant(it) && it.size.y > 1.0;
        let near = placed(&pond("", track));
        let near = near.iter().filter(is_woody).filter(|it| it.position.xz().length() < 38.0);
        HashSet::<_>::from_iter(near.map(|it| it.position.xz().to_array().map(f32::to_bits)))
    });
    let extra = moving.difference(&still).count();
    assert!(still.len() > 20 && extra * 20 <= still.len(), "{extra} more than {}", still.len());
}

#[test]
fn only_stones_lie_in_water() {
    let world = pond("", "");
    let is_wet = |item: &Item| world.at(0.0).water_at(item.position.xz().as_dvec2()).is_some();
    let (wet, dry): (Vec<_>, Vec<_>) = placed(&world).into_iter().partition(is_wet);
    assert!(wet.len() > 100 && !wet.iter().any(is_plant));
    for shape in [Shape::Oak, Shape::Bush, Shape::Grass, Shape::Boulder] {
        assert!(dry.iter().any(|item| item.shape == shape as u8), "no {shape:?}");
    }
}

#[test]
fn nothing_grows_through_a_prop() {
    let folder = tempfile::tempdir().unwrap();
    let floor = folder.path().join("floor.obj");
    std::fs::write(&floor, "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n").unwrap();
    let prop = format!("[[prop]]\nmodel = '{}'\nat = [45, 40]", floor.display());
    let is_under = |item: &&Item| item.position.xz().abs_diff_eq(Vec2::new(45.0, 40.0), 9.0);
    assert!(placed(&pond("", "")).iter().filter(is_under).count() > 100);
    assert_eq!(placed(&pond("", &prop)).iter().filter(is_under).count(), 0);
}

/// Or every plant would be placed again in every frame.
#[test]
fn a_drifting_boat_has_no_footprint() {
    let footprints = |drifts| {
        let boat = format!("[[prop]]\nmodel = 'builtin:boat.obj'\nat = [0, 0]\ndrifts = {drifts}");
        let world = pond("", &format!("[flow]\nduration = 9\n{boat}"));
        super::Inputs::of(&world.at(0.0)).unwrap().footprints.len()
    };
    assert_eq!([false, true].map(footprints), [1, 0]);
}

#[test]
fn trees_stand_in_the_mirror_unless_the_key_turns_them_off() {
    let mut renderer = testing::renderer();
    let [with, without] = ["", "scatter = false"].map(|key| {
        let world = pond(key, "");
        let shot = Shot::new(&world, None).unwrap().with_size(96, 54).with_quality(Quality::Medium);
        let has_passes = renderer.diagram(&world, &shot).unwrap().contains("scatter");
        let shot = Shot { show: Some("reflection".to_owned()), ..shot };
        let mirror = renderer.render(&world, &shot).unwrap();
        (has_passes, mirror.pixels().filter(|pixel| pixel[1] > pixel[2]).count())
    });
    assert!(with.0 && !without.0);
    assert!(with.1 > without.1 + 400, "green pixels: {} with trees, {} without", with.1, without.1);
}
