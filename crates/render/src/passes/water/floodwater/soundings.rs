//! What the CPU reads back from the flow to plan a frame: where there is water to mesh, how high
//! the lakes now stand, whether the camera is in it, and where it has taken what floats.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::State;
use crate::diagnostic::Result;
use crate::graph::{Bindings, Buffer, Graph, Runtime};
use crate::shot::Shot;
use crate::solver::{Drift, Drifter};
use crate::world::{Body, FlowGrid, Moment, Pose, World};

/// As in `floodwater/lib/cells.wgsl`.
pub(super) const TILE_CELLS: u32 = 8;

/// The water in a square of cells, as `floodwater/soundings.wgsl` writes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Tile {
    pub lowest: f32,
    pub highest: f32,
    pub speed: f32,
    pub foam: f32,
    pub is_inshore: f32,
}

/// The water at a place.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Sounding {
    /// The elevation of its surface, or of the bed if it is dry.
    pub level: f32,
    /// 0 on ground that is dry or only wet.
    pub depth: f32,
    pub speed: f32,
    /// From 0 to 1.
    pub mud: f32,
}

pub(crate) struct Soundings {
    pub grid: FlowGrid,
    /// Row by row.
    pub(super) tiles: Vec<Tile>,
    /// Under or around the camera, if the flow has data there.
    pub eye: Option<Sounding>,
    /// In the middle of each lake.
    pub lakes: Vec<Option<Sounding>>,
    /// The ocean's level beyond the grid.
    pub sea_level: Option<f64>,
}

impl Soundings {
    pub(super) fn tile_count(grid: &FlowGrid) -> UVec2 {
        grid.size / TILE_CELLS + 1
    }

    /// Each with the cell of its first vertex.
    pub(super) fn flooded_tiles(&self) -> impl Iterator<Item = (Vec2, &Tile)> {
        let columns = Self::tile_count(&self.grid).x;
        let flooded = (0..).zip(&self.tiles).filter(|(_, tile)| tile.lowest <= tile.highest);
        flooded.map(move |(index, tile)| {
            ((UVec2::new(index % columns, index / columns) * TILE_CELLS).as_vec2() - 1.0, tile)
        })
    }

    /// The box around so many cells from a first one, between two elevations.
    pub(super) fn bounds(&self, origin: Vec2, cells: f32, [low, high]: [f32; 2]) -> [Vec3; 2] {
        let place = |index: Vec2, y| {
            let place = self.grid.corner + (index.as_dvec2() + 0.5) * self.grid.cell_size;
            Vec3::new(place.x as f32, y, place.y as f32)
        };
        [place(origin, low), place(origin + cells, high)]
    }
}

pub(super) fn drifters(world: &World) -> Vec<Drifter> {
    let drifter = |&(index, pose): &(usize, Pose)| Drifter {
        place: pose.position.xz().as_vec2(),
        heading: world.scene.keys.prop[index].heading.to_radians(),
        draught: -world.props[index].bounds[0].y,
    };
    world.adrift.iter().map(drifter).collect()
}

fn sound(graph: &mut Graph, cells: &Bindings, places: &[DVec2]) -> Buffer {
    let mut soundings = graph.buffer("soundings", places.len() * size_of::<Sounding>());
    let places = Vec::from_iter(places.iter().map(|place| place.as_vec2()));
    let buffer = graph.upload_buffer("sounded places", &places);
    (graph.pass("soundings", "floodwater/soundings::sound").with(cells))
        .read("places", &buffer)
        .write("soundings", &mut soundings)
        .dispatch(UVec3::new(places.len() as u32, 1, 1));
    graph.keep(&soundings);
    soundings
}

fn with_data(sounding: Sounding) -> Option<Sounding> {
    (sounding.depth >= 0.0).then_some(sounding)
}

pub(super) fn at(
    runtime: &mut Runtime,
    state: &mut State,
    world: &World,
    place: DVec2,
) -> Result<Option<Sounding>> {
    let mut graph = runtime.side_graph();
    let cells = state.cells(&mut graph, world);
    let soundings = sound(&mut graph, &cells, &[place]);
    Ok(graph.run()?.read(&soundings)?.into_iter().next().and_then(with_data))
}

/// Also moves the moment's floating props.
pub(super) fn take(
    runtime: &mut Runtime,
    state: &mut State,
    moment: &mut Moment,
    shot: &Shot,
) -> Result<Option<Soundings>> {
    let world = moment.world;
    let Some(flow) = &world.flow else { return Ok(None) };
    let mut graph = runtime.side_graph();
    let Some(fields) = state.simulation.fields(&mut graph) else { return Ok(None) };
    let cells = state.cells(&mut graph, world);
    let count = Soundings::tile_count(&flow.grid);
    let bytes = count.element_product() as usize * size_of::<Tile>();
    let mut tiles = graph.buffer("flood tiles", bytes);
    (graph.pass("soundings", "floodwater/soundings::survey_tiles").with(&cells))
        .write("tiles", &mut tiles)
        .dispatch_2d(count);
    let middles = flow.lake_middles.iter().copied();
    let berths = moment.poses.iter().map(|pose| pose.position.xz());
    let places = Vec::from_iter(middles.chain([shot.camera.position.xz()]).chain(berths));
    let soundings = sound(&mut graph, &cells, &places);
    graph.keep(&tiles);
    graph.keep(&fields.drifters);
    let done = graph.run()?;

    let mut soundings = done.read(&soundings)?.into_iter().map(with_data);
    let lakes = soundings.by_ref().take(world.lakes.len()).collect();
    let eye = soundings.next().flatten();
    let sea_level = flow.sea_level(world.flow_time(moment.time));
    for ((pose, prop), sounding) in moment.poses.iter_mut().zip(moment.props.iter()).zip(soundings)
    {
        match (pose.afloat, sounding) {
            (Some(Body::Ocean), _) => pose.position.y = sea_level.unwrap_or(pose.position.y),
            (Some(_), Some(sounding)) => {
                let aground = world.ground_at(pose.position.xz()) - prop.bounds[0].y.min(0.0);
                pose.position.y = sounding.level.max(aground).into();
                pose.afloat = (sounding.level > aground).then_some(Body::Floodwater);
            }
            _ => {}
        }
    }
    for (&(index, start), drift) in world.adrift.iter().zip(done.read::<Drift>(&fields.drifters)?) {
        let has_data = flow.grid.cell_at(start.position.xz()).and_then(|cell| flow.bed(cell));
        if has_data.is_some() {
            moment.poses[index] = drifted(moment, index, &drift, sea_level);
        }
    }
    Ok(Some(Soundings { grid: flow.grid, tiles: done.read(&tiles)?, eye, lakes, sea_level }))
}

fn drifted(moment: &Moment, index: usize, drift: &Drift, sea_level: Option<f64>) -> Pose {
    let world = moment.world;
    let mut position = Vec3::from(drift.position).as_dvec3();
    let is_at_sea = matches!(moment.water_at(position.xz()), Some((Body::Ocean, _)));
    let resting = world.ground_at(position.xz()) - world.props[index].bounds[0].y.min(0.0);
    // The survey may show the water's surface as its bed, and a boat does not stand on that.
    let is_aground = drift.aground > 0.5 && position.y < f64::from(resting) + 0.5;
    let afloat = match sea_level {
        _ if is_aground => None,
        Some(level) if is_at_sea => {
            position.y = level;
            Some(Body::Ocean)
        }
        _ => Some(Body::Floodwater),
    };
    if afloat != Some(Body::Ocean) {
        position.y = position.y.max(resting.into());
    }
    let bearing = drift.heading - world.scene.keys.prop[index].heading.to_radians();
    Pose { position, bearing, speed: 0.0, afloat }
}
