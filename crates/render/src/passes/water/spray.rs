//! All spray: of the sea, of floods and of rivers. Emitters fill one buffer of particles, one pass
//! lights them, and one draws them. A particle is a function of its place, the time and the water
//! under it, so none is kept from frame to frame.

use glam::{UVec3, Vec2, Vec4};

use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture};
use crate::passes::Stage;
use crate::passes::lighting::illumination::Lighting;
use crate::passes::water::floodwater::Floodwater;
use crate::passes::water::rivers::{self, Rivers};
use crate::passes::water::surface::{Hulls, Water};

/// As `spray/lib/particle.wgsl` has it.
const PARTICLE_BYTES: usize = 64;
/// Each is twice as wide as the last. These three are as in `spray/sea.wgsl`.
const LATTICES: u32 = 4;
const PARTICLES_A_BOW: u32 = 300;
const PARTICLES_A_DECK: u32 = 192;
/// Only the nearest of a flood's tiles, and of rivers' falls and rapids, have any.
const MOST_FLOOD_TILES: usize = 600;
const MOST_RIVER_SOURCES: usize = 96;
/// As in `spray/rivers.wgsl`.
const PARTICLES_A_SOURCE: u32 = 28;

uniform! {
    struct ParticleRange {
        first: u32,
        count: u32,
    }
}

uniform! {
    struct SprayingTiles {
        corners: [Vec4; MOST_FLOOD_TILES / 2],
    }
}

uniform! {
    struct RiverSources {
        all: [Vec4; MOST_RIVER_SOURCES],
    }
}

/// A compute shader, and how many particles it places. With none it is still compiled.
type Emitter = (&'static str, u32);

/// Lays spray over the camera's `light`. `lit` and `depth` are of all that it may stand in front of.
pub(crate) fn draw(
    graph: &mut Graph,
    stage: &Stage,
    lighting: &Lighting,
    (water, hulls): (&Water, &Hulls),
    (lit, depth): (Option<&Texture>, &Texture),
    light: &mut Texture,
) {
    let (view, effects) = (&stage.main, stage.shot.effects);
    if !effects.spray || !graph.is_written(depth) {
        return;
    }
    let mut inputs = Bindings::default();
    inputs.with(lighting).with(water).with(water.floodwater).with(hulls);
    let mut emitters = Vec::new();
    if let Some(rivers) = water.rivers.as_ref().filter(|_| effects.foam) {
        emitters.push(river_emitter(graph, stage, rivers, &mut inputs));
        if let Some(draws) = rivers.toon_banks(view, |body| water.is_toon(body)) {
            let pass = stage.pass(graph, view, "spray", "spray/toon_banks").with(&inputs);
            pass.primitive(rivers::topology()).over(light).depth_test(depth).draw_all(draws);
        }
    }
    if effects.foam {
        emitters.extend(flood_emitter(graph, stage, water.floodwater, &mut inputs));
    }
    emitters.extend(sea_emitters(stage, water, hulls, &mut inputs));
    if emitters.is_empty() {
        return;
    }

    let total: u32 = emitters.iter().map(|(_, count)| count).sum();
    let room = total.max(64).next_power_of_two() as usize;
    let mut particles = graph.buffer("spray", room * PARTICLE_BYTES);
    let mut run = |shader, first, count: u32| {
        (stage.pass(graph, view, "spray", shader).with(&inputs))
            .uniform("particle_range", &ParticleRange { first, count })
            .write("particles", &mut particles)
            .dispatch(UVec3::new(count.max(1), 1, 1));
        first + count
    };
    emitters.into_iter().fold(0, |first, (shader, count)| run(shader, first, count));
    run("spray/light", 0, total);
    (stage.pass(graph, view, "spray", "spray/draw").with(&inputs))
        .read("particles", &particles)
        .read_or_blank("lit", lit)
        .over(light)
        .depth_test(depth)
        .draw(0..3 * total, 0..1);
}

/// The nearest `most` of things that come with their distances, the farthest of them first.
fn nearest<T>(mut all: Vec<(f32, T)>, most: usize) -> Vec<T> {
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().take(most).rev().map(|(_, it)| it).collect()
}

fn river_emitter(
    graph: &mut Graph,
    stage: &Stage,
    rivers: &Rivers,
    inputs: &mut Bindings,
) -> Emitter {
    // Rapids come first, so that mist lies over their splashes.
    let [rapids, falls] = rivers.spray_sources(&stage.main);
    let sources = [rapids, falls].map(|it| nearest(it, MOST_RIVER_SOURCES / 2)).concat();
    let source = |index| sources.get(index).copied().unwrap_or_default();
    let all = std::array::from_fn(|index| source(index).as_vec2().extend(0.0).extend(0.0));
    inputs.with(rivers).uniform(graph, "river_sources", &RiverSources { all });
    ("spray/rivers", sources.len() as u32 * PARTICLES_A_SOURCE)
}

/// A particle for each cell.
fn flood_emitter(
    graph: &mut Graph,
    stage: &Stage,
    floodwater: &Floodwater,
    inputs: &mut Bindings,
) -> Option<Emitter> {
    let (tiles, side) = floodwater.spraying_tiles(&stage.main)?;
    let tiles = nearest(tiles, MOST_FLOOD_TILES);
    let corner = |index: usize| tiles.get(index).copied().unwrap_or(Vec2::ZERO);
    let corners = std::array::from_fn(|pair| Vec4::from((corner(2 * pair), corner(2 * pair + 1))));
    inputs.constant("TILE_CELLS", side).uniform(graph, "spraying", &SprayingTiles { corners });
    Some(("spray/flood", tiles.len() as u32 * side * side))
}

/// Surf, spindrift, what bows throw, and what runs off decks.
fn sea_emitters(
    stage: &Stage,
    water: &Water,
    hulls: &Hulls,
    inputs: &mut Bindings,
) -> impl Iterator<Item = Emitter> + use<> {
    let side = stage.quality.water.spray_side;
    inputs.constant("LATTICE_SIDE", side);
    let on_lattices = LATTICES * side * side;
    let bows = hulls.count.filter(|_| water.has_moving_props());
    let decks = hulls.count.filter(|_| water.has_spindrift());
    let emitters = [
        water.has_surf().then_some(("spray/sea::surf", on_lattices)),
        water.has_spindrift().then_some(("spray/sea::spindrift", on_lattices)),
        decks.map(|count| ("spray/sea::deck", count * PARTICLES_A_DECK)),
        bows.map(|count| ("spray/sea::bow", count * PARTICLES_A_BOW)),
    ];
    emitters.into_iter().flatten()
}
