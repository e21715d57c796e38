//! What a run notes as it goes: each gauge's depth, and the discharge across each section.

use std::collections::BTreeMap;

use glam::UVec3;

use super::layout::{Grid, tick_at};
use super::state::{Follower, Handles, Solver};
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Buffer, Graph, Persistent, Runtime};
use crate::world::{Flow, FlowSection, Gauge};

/// What crossed a section. All of it is positive towards the right of the line.
#[derive(Clone, Debug, PartialEq)]
pub struct Hydrograph {
    /// Cubic metres a second, at each of the report's times.
    pub discharges: Vec<f32>,
    /// The one of those that is furthest from zero.
    pub peak: f32,
    /// Cubic metres, less those that came back.
    pub volume: f64,
}

impl Hydrograph {
    pub fn new(discharges: Vec<f32>, volume: f64) -> Self {
        let peak = discharges.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        Self { peak: peak.unwrap_or(0.0), discharges, volume }
    }

    /// From the quanta that crossed up to each time, since the one before.
    pub(super) fn counted(flow: &Flow, times: &[f64], quanta: &[f32]) -> Self {
        let unit = flow.heights.quantum * flow.grid.cell_size.element_product();
        let volume = |quanta: &[f32]| quanta.iter().map(|&it| f64::from(it) * unit).sum::<f64>();
        let around = |row: usize| {
            let [first, last] = [row - 1, (row + 1).min(times.len() - 1)];
            (volume(&quanta[row..=last]) / (times[last] - times[first])) as f32
        };
        // The water is at rest at time 0.
        Self::new([0.0].into_iter().chain((1..times.len()).map(around)).collect(), volume(quanta))
    }
}

uniform! {
    #[derive(Clone, Copy)]
    struct Table {
        gauges: u32,
        sections: u32,
        rows: u32,
    }
}

/// A table with a column for each gauge, and then one for each section.
pub(super) struct Gauges {
    table: Table,
    columns: Persistent<Buffer>,
    terms: Persistent<Buffer>,
    ticks: Persistent<Buffer>,
    pub values: Persistent<Buffer>,
}

impl Gauges {
    /// Has the solver count what crosses the sections' faces.
    pub(super) fn new(
        runtime: &mut Runtime,
        solver: &mut Solver,
        (gauges, sections): (&[Gauge], &[FlowSection]),
        times: &[f64],
    ) -> Result<Self> {
        let (flow, mut graph) = (solver.flow.clone(), runtime.side_graph());
        let mut metered = BTreeMap::new();
        let mut columns = Vec::from_iter(gauges.iter().map(|gauge| {
            let texel = Grid::texel(gauge.cell).as_uvec2();
            [texel.x, texel.y, 0, 0]
        }));
        let mut terms = Vec::new();
        for section in sections {
            let first = terms.len() as u32;
            for (face, share) in &section.faces {
                // A cell counts its west, east, north and south faces, unless it has no data.
                let side = usize::from(flow.bed(face.cell).is_none());
                let next = metered.len();
                let meter = *metered.entry(face.cells()[side].to_array()).or_insert(next);
                terms.push(((4 * meter + 2 * face.axis + 1 - side) as u32, *share));
            }
            columns.push([first, terms.len() as u32, 0, 0]);
        }
        let mut cells = Vec::from_iter(metered);
        cells.sort_by_key(|(_, meter)| *meter);
        let first = solver.meter(&mut graph, cells.iter().map(|it| it.0.into()).collect())?;
        let terms = Vec::from_iter(terms.iter().map(|it| [first + it.0, it.1.to_bits()]));

        let [gauges, sections, rows] =
            [gauges.len(), sections.len(), times.len()].map(|count| count as u32);
        let ticks = Vec::from_iter(times.iter().map(|&time| tick_at(&flow, time)));
        let bytes = size_of::<f32>() * columns.len() * times.len();
        let columns = graph.upload_buffer("flow gauges", &columns);
        let terms = graph.upload_buffer("flow section terms", &terms);
        let ticks = graph.upload_buffer("flow gauge ticks", &ticks);
        let made = Self {
            table: Table { gauges, sections, rows },
            columns: graph.persist(&columns),
            terms: graph.persist(&terms),
            ticks: graph.persist(&ticks),
            values: graph.persistent_buffer("flow gauge table", bytes),
        };
        graph.run()?;
        Ok(made)
    }
}

impl Follower for Gauges {
    type Handles = (u32, Bindings, Buffer, Buffer);

    fn resume(&self, graph: &mut Graph) -> Self::Handles {
        let mut shared = Bindings::default();
        shared.uniform(graph, "table", &self.table).read("ticks", &graph.resume(&self.ticks));
        shared.read("terms", &graph.resume(&self.terms));
        let count = self.table.gauges + self.table.sections;
        (count, shared, graph.resume(&self.columns), graph.resume(&self.values))
    }

    fn follow(graph: &mut Graph, own: &mut Self::Handles, water: &mut Handles) {
        let (count, shared, columns, values) = own;
        if *count > 0 {
            (graph.pass("flow", "flow/gauges").with(&water.shared).with(shared))
                .read("before", &water.before)
                .read("after", &water.after)
                .read("controls", &water.controls)
                .write("clock", &mut water.buffers.clock)
                .write("columns", columns)
                .write("values", values)
                .dispatch(UVec3::new(*count, 1, 1));
        }
    }
}
