//! What a run notes as it goes: each gauge's depth, and the discharge across each section.

use std::collections::BTreeSet;

use glam::{IVec2, UVec3};

use super::layout::{Grid, tick_at};
use super::state::{Follower, Handles, Solver};
use crate::diagnostic::Result;
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Buffer, Graph, PassBuilder, Persistent, Runtime};
use crate::world::{Face, Flow, FlowSection, Gauge};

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
        ticks: u32,
        heads: u32,
    }
}

/// A table with a column for each gauge, and then one for each section.
pub(super) struct Gauges {
    table: Table,
    /// As `words` in `shaders/flow/gauges.wgsl`, which begin with the table's values.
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
        // A cell counts its west, east, north and south faces, unless it has no data.
        let side = |face: Face| usize::from(flow.bed(face.cell).is_none());
        let faces = sections.iter().flat_map(|section| &section.faces);
        let metered = BTreeSet::from_iter(faces.map(|it| it.0.cells()[side(it.0)].to_array()));
        let metered = Vec::from_iter(metered);
        let first = solver.meter(&mut graph, metered.iter().copied().map(IVec2::from).collect())?;
        let terms = Vec::from_iter(sections.iter().map(|section| {
            let faces = section.faces.iter().map(|&(face, share)| {
                let meter = metered.partition_point(|&it| it < face.cells()[side(face)].to_array());
                (4 * meter + 2 * face.axis + 1 - side(face), share)
            });
            let mouths = (4 * metered.len()..).zip(section.mouth_shares(&flow));
            let terms = faces.chain(mouths).filter(|(_, share)| *share != 0.0);
            Vec::from_iter(terms.flat_map(|(at, share)| [first + at as u32, share.to_bits()]))
        }));

        let cells = gauges.iter().map(|gauge| Grid::texel(gauge.cell).as_uvec2());
        let [gauges, sections, rows] =
            [gauges.len(), sections.len(), times.len()].map(|count| count as u32);
        let ticks = (gauges + sections) * rows;
        let table = Table { gauges, sections, rows, ticks, heads: ticks + rows };
        let mut words = vec![0; ticks as usize];
        words.extend(times.iter().map(|&time| tick_at(&flow, time)));
        words.extend(cells.flat_map(|cell| [cell.x, cell.y, 0, 0]));
        let mut end = table.heads + 4 * (gauges + sections);
        for own in &terms {
            words.extend([end, end + own.len() as u32, 0, 0]);
            end += own.len() as u32;
        }
        words.extend(terms.concat());
        let words = graph.upload_buffer("flow gauges", &words);
        let made = Self { table, values: graph.persist(&words) };
        graph.run()?;
        Ok(made)
    }
}

impl Follower for Gauges {
    type Handles = (Bindings, Buffer);

    fn resume(&self, graph: &mut Graph) -> Self::Handles {
        (
            Bindings::default().uniform(graph, "table", &self.table).clone(),
            graph.resume(&self.values),
        )
    }

    fn clock<'graph, 'runtime>(
        graph: &'graph mut Graph<'runtime>,
        (table, words): &mut Self::Handles,
        water: &mut Handles,
    ) -> PassBuilder<'graph, 'runtime> {
        graph
            .pass("flow", "flow/gauges")
            .with(table)
            .read("earlier", &water.after)
            .write("words", words)
    }

    fn end_batch(graph: &mut Graph, (table, words): &mut Self::Handles, water: &mut Handles) {
        (graph.pass("flow", "flow/gauges::last").with(&water.shared).with(table))
            .read("earlier", &water.before)
            .read("state", &water.after)
            .write("controls", &mut water.controls)
            .write("clock", &mut water.buffers.clock)
            .write("words", words)
            .dispatch(UVec3::ONE);
    }
}
