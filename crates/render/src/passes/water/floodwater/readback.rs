//! What the CPU reads back from the flow to plan a frame: where there is water to mesh, how high
//! the lakes now stand, whether the camera is in it, and where it has taken what floats.
//! The viewer plans with a readback that is a frame or two old, and extrapolates it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec2, UVec2, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::State;
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Readback, Runtime};
use crate::math::GRAVITY;
use crate::solver::{Drift, Drifter};
use crate::world::{Body, FlowGrid, Moment, Pose, World};

/// As in `floodwater/lib/cells.wgsl`.
pub(super) const TILE_CELLS: u32 = 8;
/// A readback is extrapolated by no more scene time than this, and its water by no more tiles.
const LONGEST_LAG_SECONDS: f64 = 1.0;
const MOST_RINGS: i32 = 3;

/// The water in a square of cells, as `floodwater/readback.wgsl` writes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Tile {
    pub lowest: f32,
    pub highest: f32,
    pub speed: f32,
    pub foam: f32,
    pub is_inshore: f32,
    pub lowest_bed: f32,
}

impl Tile {
    pub(super) fn is_flooded(&self) -> bool {
        self.lowest <= self.highest
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            speed: self.speed.max(other.speed),
            foam: self.foam.max(other.foam),
            is_inshore: self.is_inshore.max(other.is_inshore),
            lowest_bed: self.lowest_bed.min(other.lowest_bed),
        }
    }
}

/// The water at a place.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Probe {
    /// The elevation of its surface, or of the bed if it is dry.
    pub level: f32,
    /// 0 on ground that is dry or only wet.
    pub depth: f32,
    pub speed: f32,
    /// From 0 to 1.
    pub mud: f32,
}

impl Probe {
    fn with_data(self) -> Option<Self> {
        (self.depth >= 0.0).then_some(self)
    }
}

uniform! {
    struct Ray {
        eye: Vec3,
        ground: Vec3,
    }
}

/// The water that a ray meets, and how far along the ray that is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Hit {
    probe: Probe,
    share: f32,
}

pub(crate) struct FloodReadback {
    pub grid: FlowGrid,
    /// Row by row.
    pub(super) tiles: Vec<Tile>,
    /// Under or around the camera, if the flow has data there.
    pub eye: Option<Probe>,
    /// In the middle of each lake.
    pub lakes: Vec<Option<Probe>>,
    /// The ocean's level beyond the grid.
    pub sea_level: Option<f64>,
}

impl FloodReadback {
    pub(super) fn tile_count(grid: &FlowGrid) -> UVec2 {
        grid.size / TILE_CELLS + 1
    }

    /// Each with the cell of its first vertex.
    pub(super) fn flooded_tiles(&self) -> impl Iterator<Item = (Vec2, &Tile)> {
        let columns = Self::tile_count(&self.grid).x;
        let flooded = (0..).zip(&self.tiles).filter(|(_, tile)| tile.is_flooded());
        flooded.map(move |(index, tile)| {
            ((UVec2::new(index % columns, index / columns) * TILE_CELLS).as_vec2() - 1.0, tile)
        })
    }

    /// The boxes of the tiles whose water is near enough to a level to show its mirror, as
    /// `with_flood` in `water/lib/shading_point.wgsl` has it.
    pub(crate) fn tiles_level_with(
        &self,
        level: f32,
        eye: Vec3,
    ) -> impl Iterator<Item = [Vec3; 2]> {
        const OFF_LEVEL_M: f32 = 0.6;
        const OFF_LEVEL_PER_M: f32 = 0.004;
        self.flooded_tiles().filter_map(move |(origin, tile)| {
            let bounds = self.bounds(origin, TILE_CELLS as f32, [tile.lowest, tile.highest]);
            let slack = OFF_LEVEL_M * (1.0 + eye.distance(bounds[0]) * OFF_LEVEL_PER_M);
            (tile.lowest - slack..=tile.highest + slack).contains(&level).then_some(bounds)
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

    /// Marks the tiles that the water may have reached in so many simulated seconds since it was read.
    fn spread(&mut self, seconds: f32) {
        let count = Self::tile_count(&self.grid).as_ivec2();
        let cell = self.grid.cell_size.min_element() as f32;
        let read = self.tiles.clone();
        for (index, tile) in (0..).zip(&read).filter(|(_, tile)| tile.is_flooded()) {
            // Each tile's figures already reach a cell past its edge.
            let tiles = (tile.speed * seconds / cell - 0.5) / TILE_CELLS as f32;
            let rings = (tiles.ceil() as i32).clamp(0, MOST_RINGS);
            let at = IVec2::new(index % count.x, index / count.x);
            let (first, last) = ((at - rings).max(IVec2::ZERO), (at + rings).min(count - 1));
            let around = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y)));
            // Water climbs no higher than its energy head.
            let head = tile.highest + tile.speed.powi(2) / (2.0 * GRAVITY);
            for index in around.map(|(x, y)| (y * count.x + x) as usize) {
                if !read[index].is_flooded() && read[index].lowest_bed < head {
                    self.tiles[index] = self.tiles[index].joined(*tile);
                }
            }
        }
    }
}

/// What a readback is of.
#[derive(PartialEq)]
struct Subject {
    world: u64,
    version: u64,
    flow_time: f64,
    /// Each lake's middle, the camera, and each prop.
    places: Vec<Vec2>,
}

/// All of a readback but its tiles, which are asked for last.
pub(super) struct Request {
    subject: Subject,
    grid: FlowGrid,
    probes: Readback<Probe>,
    drifts: Readback<Drift>,
}

pub(crate) fn drifters(world: &World) -> Vec<Drifter> {
    let drifter = |&(index, pose): &(usize, Pose)| Drifter {
        place: pose.position.xz().as_vec2(),
        heading: world.scene.keys.prop[index].heading.to_radians(),
        draught: -world.props[index].bounds[0].y,
    };
    world.adrift.iter().map(drifter).collect()
}

impl State {
    /// Asks for the flood on show, at a scene time and around a camera. Says whether that very
    /// readback had already arrived.
    pub(crate) fn request_readback(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        time: f64,
        eye: DVec3,
    ) -> Result<bool> {
        let Some((flow, fields)) = world.flow.as_ref().zip(self.fields.clone()) else {
            return Ok(true);
        };
        let berths = world.at(time).poses.into_iter().map(|pose| pose.position.xz());
        let places = flow.lake_middles.iter().copied().chain([eye.xz()]).chain(berths);
        let subject = Subject {
            world: world.id(),
            version: fields.version,
            flow_time: world.flow_time(time),
            places: places.map(|place| place.as_vec2()).collect(),
        };
        if let Some((_, tiles)) = self.readbacks.newest().filter(|it| it.0.subject == subject) {
            return Ok(tiles.has_arrived());
        }
        let mut graph = runtime.side_graph();
        let cells = self.cells(&mut graph, world.into());
        let count = FloodReadback::tile_count(&flow.grid);
        let bytes = count.element_product() as usize * size_of::<Tile>();
        self.survey.take_if(|(of, _)| *of != world.id());
        let new = || (world.id(), graph.persistent_buffer("flood tiles", bytes));
        let (_, survey) = self.survey.get_or_insert_with(new);
        let mut tiles = graph.resume(survey);
        (graph.pass("flood readback", "floodwater/readback::survey_tiles").with(&cells))
            .write("tiles", &mut tiles)
            .dispatch_2d(count);
        let mut probes = graph.buffer("flood probes", subject.places.len() * size_of::<Probe>());
        (graph.pass("flood readback", "floodwater/readback::probe_places").with(&cells))
            .array("places", &subject.places)
            .write("probes", &mut probes)
            .dispatch(UVec3::new(subject.places.len() as u32, 1, 1));
        let drifts = graph.resume(&fields.drifters);
        let (probes, drifts) = (graph.read_later(&probes), graph.read_later(&drifts));
        let tiles = graph.read_later(&tiles);
        graph.submit()?;
        self.readbacks.push(Request { subject, grid: flow.grid, probes, drifts }, tiles);
        Ok(false)
    }

    /// Blocks until the last readback has arrived.
    pub(crate) fn wait(&self, runtime: &mut Runtime) -> Result<()> {
        if let Some((Request { probes, drifts, .. }, tiles)) = self.readbacks.newest() {
            runtime.wait_for(tiles)?;
            runtime.wait_for(probes)?;
            runtime.wait_for(drifts)?;
        }
        Ok(())
    }

    /// The last readback that has arrived, if it fits this world, taken on to the moment's time.
    /// It also moves the moment's floating props.
    pub(crate) fn apply(&self, moment: &mut Moment) -> Option<FloodReadback> {
        let world = moment.world;
        let (flow, (request, tiles)) = world.flow.as_ref().zip(self.readbacks.arrived())?;
        let places = flow.lake_middles.len() + 1 + moment.poses.len();
        if request.grid != flow.grid || request.subject.places.len() != places {
            return None;
        }
        let (probes, drifts) = request.probes.get().zip(request.drifts.get())?;
        let flow_time = world.flow_time(moment.time);
        let lag = (flow_time - request.subject.flow_time).min(world.flow_time(LONGEST_LAG_SECONDS));
        let lag = lag.max(0.0) as f32;

        let mut probes = probes.into_iter().map(Probe::with_data);
        let lakes = probes.by_ref().take(world.lakes.len()).collect();
        let (eye, sea_level) = (probes.next().flatten(), flow.sea_level(flow_time));
        for ((pose, prop), probe) in moment.poses.iter_mut().zip(moment.props.iter()).zip(probes) {
            match (pose.afloat, probe) {
                (Some(Body::Ocean), _) => pose.position.y = sea_level.unwrap_or(pose.position.y),
                (Some(_), Some(probe)) => {
                    let aground = world.ground_at(pose.position.xz()) - prop.bounds[0].y.min(0.0);
                    pose.position.y = probe.level.max(aground).into();
                    pose.afloat = (probe.level > aground).then_some(Body::Floodwater);
                }
                _ => {}
            }
        }
        for (&(index, start), drift) in world.adrift.iter().zip(drifts) {
            if flow.grid.cell_at(start.position.xz()).and_then(|cell| flow.bed(cell)).is_some() {
                moment.poses[index] = drifted(moment, index, (&drift, lag), sea_level);
            }
        }
        let mut readback = FloodReadback { grid: flow.grid, tiles, eye, lakes, sea_level };
        if lag > 0.0 {
            readback.spread(lag);
        }
        Some(readback)
    }

    /// As `Renderer::probe_flood`.
    pub(crate) fn probe_ray(
        &mut self,
        runtime: &mut Runtime,
        world: &World,
        ray: [DVec3; 2],
        waits: bool,
    ) -> Result<Option<(DVec3, Probe)>> {
        let Some(subject) = self.fields.as_ref().map(|it| (it.version, ray)) else {
            return Ok(None);
        };
        if self.rays.newest().is_none_or(|(known, _)| *known != subject) {
            let mut graph = runtime.side_graph();
            let cells = self.cells(&mut graph, world.into());
            let mut hit = graph.buffer("flood ray", size_of::<Hit>());
            (graph.pass("flood readback", "floodwater/readback::probe_ray").with(&cells))
                .uniform("ray", &Ray { eye: ray[0].as_vec3(), ground: ray[1].as_vec3() })
                .write("hit", &mut hit)
                .dispatch(UVec3::ONE);
            let hit = graph.read_later(&hit);
            graph.submit()?;
            self.rays.push(subject, hit);
        }
        if let Some((_, hit)) = self.rays.newest().filter(|_| waits) {
            runtime.wait_for(hit)?;
        }
        Ok(self.rays.arrived().and_then(|((_, [eye, ground]), hits)| {
            Some((eye.lerp(*ground, hits[0].share.into()), hits[0].probe.with_data()?))
        }))
    }

    pub(crate) fn is_probing(&self) -> bool {
        self.rays.is_pending()
    }
}

/// Its pose so many simulated seconds after the drift.
fn drifted(
    moment: &Moment,
    index: usize,
    (drift, lag): (&Drift, f32),
    sea_level: Option<f64>,
) -> Pose {
    let world = moment.world;
    let moved = Vec2::from(drift.velocity) * lag * (1.0 - drift.aground);
    let mut position = (Vec3::from(drift.position) + moved.extend(0.0).xzy()).as_dvec3();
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
    let bearing =
        drift.heading + drift.spin * lag - world.scene.keys.prop[index].heading.to_radians();
    Pose { position, bearing, speed: 0.0, afloat }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn a_late_readback_spreads_as_far_as_its_water_can_run_and_climb() {
        let dry = |bed| Tile { lowest: 1e9, highest: -1e9, lowest_bed: bed, ..Tile::zeroed() };
        let wet = Tile { lowest: 1.0, highest: 2.0, speed: 10.0, ..dry(0.0) };
        let grid = FlowGrid { size: UVec2::new(39, 7), cell_size: DVec2::ONE, corner: DVec2::ZERO };
        let flooded = |seconds| {
            let tiles = vec![dry(8.0), wet, dry(6.0), dry(0.0), dry(0.0)];
            let mut late =
                FloodReadback { grid, tiles, eye: None, lakes: Vec::new(), sea_level: None };
            late.spread(seconds);
            Vec::from_iter(late.tiles.iter().map(|tile| u8::from(tile.is_flooded())))
        };
        assert_eq!(flooded(0.04), [0, 1, 0, 0, 0]);
        assert_eq!(flooded(0.5), [0, 1, 1, 0, 0]);
        assert_eq!(flooded(1.0), [0, 1, 1, 1, 0]);
    }
}
