//! Buildings coloured by the deepest water that has stood at their walls. A pixel finds its building
//! from where it is, through a grid of bins, so the town is drawn as it always is.

use glam::{DVec2, UVec2, Vec2};

use crate::gpu::uniform::uniform;
use crate::graph::{Bake, Bindings, Buffer, Graph};
use crate::world::{Building, BuildingGauges, Shared};

/// As in `map_buildings.wgsl`: the farthest that a building's pixel is taken to be from its footprint.
const MOST_REACH_M: f64 = 4.0;
const BINS_A_SIDE: f64 = 1024.0;
const LEAST_BIN_M: f64 = 12.0;

uniform! {
    struct Bins {
        corner: Vec2,
        size: UVec2,
        metres: f32,
    }
}

impl Bins {
    fn over(extent: DVec2) -> Self {
        let metres = (extent.max_element() / BINS_A_SIDE).max(LEAST_BIN_M);
        let size = (extent / metres).ceil().as_uvec2().max(UVec2::ONE);
        Self { corner: (extent / -2.0).as_vec2(), size, metres: metres as f32 }
    }

    /// The indices of those within reach of a building.
    fn near(&self, building: &Building) -> impl Iterator<Item = usize> {
        let points = || building.polygons.iter().flatten().flatten().copied();
        let corners = [
            points().fold(DVec2::MAX, DVec2::min) - MOST_REACH_M,
            points().fold(DVec2::MIN, DVec2::max) + MOST_REACH_M,
        ];
        let [first, last] = corners
            .map(|at| ((at.as_vec2() - self.corner) / self.metres).as_uvec2().min(self.size - 1));
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| (y * self.size.x + x) as usize))
    }
}

/// The buildings, and the terrain's metres along x and z.
type Subject = (Shared<BuildingGauges>, DVec2);

pub(super) type State = Bake<Subject, Buffer>;

/// One list of words, in which each part says where the next lies: for each bin and one more, where
/// its members begin; each member is where its building begins; and a building is its counts of
/// edges and of gauges, then four floats an edge and three words a gauge.
fn words((gauges, extent): &Subject) -> Vec<u32> {
    let (bins, buildings) = (Bins::over(*extent), &gauges.town.buildings);
    let count = bins.size.element_product() as usize;
    let members = buildings
        .iter()
        .enumerate()
        .flat_map(|(index, it)| bins.near(it).map(move |bin| (bin, index)));
    let mut members = Vec::from_iter(members);
    members.sort_unstable();
    let first_member = count + 1;
    let start = |bin| (first_member + members.partition_point(|it| it.0 < bin)) as u32;
    let mut words = Vec::from_iter((0..=count).map(start));
    words.resize(first_member + members.len(), 0);

    let mut starts = Vec::new();
    for (building, gauges) in buildings.iter().zip(gauges.all()) {
        let edges =
            || building.polygons.iter().flatten().flat_map(|ring| ring.array_windows::<2>());
        starts.push(words.len() as u32);
        words.extend([edges().count() as u32, gauges.len() as u32]);
        words.extend(edges().flatten().flat_map(|at| at.as_vec2().to_array().map(f32::to_bits)));
        words.extend(
            gauges
                .iter()
                .flat_map(|it| [it.cell.x as u32, it.cell.y as u32, it.above_bed.to_bits()]),
        );
    }
    words[first_member..].iter_mut().zip(&members).for_each(|(word, it)| *word = starts[it.1]);
    words
}

/// What `map_buildings.wgsl` reads. With no subject there is none, and the last is freed.
pub(super) fn bindings(
    graph: &mut Graph,
    state: &mut State,
    subject: Option<Subject>,
) -> Option<Bindings> {
    let bins = subject.as_ref().map(|(_, extent)| Bins::over(*extent));
    let town =
        state.get_if(graph, subject, |graph, it| graph.upload_buffer("footprints", &words(it)))?;
    let mut bindings = Bindings::default();
    bindings.uniform(graph, "bins", &bins?).read("footprints", &town);
    Some(bindings)
}
