//! All that acts on the water from outside, in the form that the shaders read. Each thing that
//! varies is a *control*: a series over ticks, whose value the clock's pass works out once a step.

mod culverts;
pub(super) mod sites;

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::IVec2;

use super::layout::{COURANT, Grid, LAST_TICK, tick_at};
use crate::math::GRAVITY;
use crate::world::{Breach, CrossSection, DamFace, Flow, FlowEvent, Inflow, Series, Weir};
use sites::{Gate, IS_WALL, Sites, packed};

/// As in `shaders/flow/clock.wgsl`: the kinds of control.
const HEIGHT: u32 = 0;
const RATE: u32 = 1;
const SILL: u32 = 2;
/// As in `shaders/flow/lib/update.wgsl`: the kinds of entry in a cell's list.
const SOURCE: u32 = 0;
const METER: u32 = 1;
const MOUTH: u32 = 2;
/// A breach's knots: before it begins, and as it does. At 0 it is done.
const STANDING: f64 = i32::MAX as f64;
const UNWORN: f64 = (1 << 30) as f64;
/// However still the water, a step is no longer than suits a wave of these metres a second, or
/// than this share of the run.
const SLOWEST_WAVE: f64 = 0.1;
pub(super) const LONGEST_SHARE: f64 = 1.0 / 200.0;
/// The most that a source or the rain is to add to a cell in a step.
const MOST_QUANTA: f64 = (1 << 26) as f64;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Knot {
    tick: u32,
    value: u32,
}

/// `Series` in `shaders/flow/clock.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Control {
    first: u32,
    last: u32,
    kind: u32,
    breach: u32,
    sills: [i32; 4],
    beside: [[i32; 2]; 2],
}

pub(super) struct Forcing {
    pub sites: Sites,
    pub knots: Vec<Knot>,
    /// The first holds the longest step from each of its knots on.
    pub controls: Vec<Control>,
    /// A word for each control's value, four for each metered cell, one for each cell of a culvert's
    /// mouth, and then the cells' lists.
    pub values: Vec<u32>,
    pub first_meter: u32,
    pub culverts: (Vec<culverts::Culvert>, Vec<culverts::MouthCell>),
}

impl Forcing {
    /// With what the user has done so far, each at its simulated time.
    pub(super) fn new(
        flow: &Flow,
        grid: &Grid,
        events: &[(f64, FlowEvent)],
        metered: &[IVec2],
        has_plain_pass: bool,
    ) -> Self {
        let pours = Vec::from_iter(events.iter().filter_map(|(time, it)| flow.pour(it, *time)));
        let sources = Vec::from_iter(flow.sources.iter().chain(&pours));
        let breaks =
            Vec::from_iter(events.iter().filter_map(|(time, it)| flow.user_breach(it, *time)));
        let breaches = Vec::from_iter(flow.breaches.iter().chain(&breaks));

        let mut forcing = Self {
            sites: Sites::new(flow, grid),
            knots: Vec::new(),
            controls: Vec::new(),
            values: Vec::new(),
            first_meter: 0,
            culverts: Default::default(),
        };
        let limits = step_limits(flow, &sources, &breaches).into_iter();
        forcing.add(limits.map(|(tick, seconds)| (tick, (seconds as f32).to_bits())), HEIGHT);
        let calm = Series::constant(flow.heights.datum);
        let sea = &flow.sea.as_ref().map_or(&calm, |sea| &sea.level).points;
        let heights =
            sea.iter().map(|it| (tick_at(flow, it[0]), flow.heights.height(it[1]) as u32));
        forcing.add(heights, HEIGHT);
        forcing.add_rate(flow, &flow.rain);
        forcing.add_rate(flow, &flow.infiltration);
        forcing.add_walls(flow);
        forcing.add_gates(flow, &breaches);
        let inflows = Vec::from_iter(sources.iter().map(|it| forcing.add_rate(flow, &it.rate)));
        forcing.first_meter = forcing.controls.len() as u32;
        let first_mouth = forcing.first_meter + 4 * metered.len() as u32;
        forcing.culverts = culverts::tables(flow, first_mouth);
        forcing.values = vec![0; first_mouth as usize + forcing.culverts.1.len()];
        for (cell, place) in culverts::mouth_cells(flow).zip(first_mouth..) {
            forcing.sites.mark_mouth(cell);
            forcing.list(&[cell], MOUTH, place);
        }
        for (source, control) in sources.iter().zip(inflows) {
            forcing.list(&source.cells, SOURCE, control);
        }
        for (&cell, index) in metered.iter().zip(0..) {
            forcing.list(&[cell], METER, forcing.first_meter + 4 * index);
        }
        if has_plain_pass {
            forcing.sites.mark_plain_tiles();
        }
        forcing
    }

    /// Puts a place in `values` at the head of each cell's list. Cells with the same list share it, and
    /// lists share their tails.
    fn list(&mut self, cells: &[IVec2], kind: u32, place: u32) {
        let mut lists = HashMap::default();
        for &cell in cells {
            let list = self.sites.sources_of(cell);
            *list = *lists.entry(*list).or_insert_with(|| {
                self.values.extend([place, *list, kind]);
                self.values.len() as u32 - 3
            });
        }
    }

    /// Each face of a wall has a gate of no width, for its `facing`.
    fn add_walls(&mut self, flow: &Flow) {
        let section = packed(flow, &CrossSection::OPEN);
        for &Weir { face, facing, .. } in flow.walls.iter().flat_map(|wall| &wall.weirs) {
            if face.cells().iter().all(|&cell| flow.bed(cell).is_some()) {
                let gate = Gate { section, span: [0.0; 2], facing, control: IS_WALL };
                self.sites.add_gates(face, &[gate]);
            }
        }
    }

    /// A dam's face is cut where each breach in it begins and ends, and each part that goes is a gate.
    fn add_gates(&mut self, flow: &Flow, breaches: &[&Breach]) {
        type Spans = Vec<(usize, [f64; 2])>;
        let key = |it: &DamFace| (it.face.cell.to_array(), it.face.axis);
        let mut faces: BTreeMap<_, (DamFace, Spans)> = BTreeMap::new();
        for face in flow.dams.iter().filter(|dam| dam.crest.is_some()).flat_map(|dam| &dam.faces) {
            faces.insert(key(face), (*face, Vec::new()));
        }
        for (index, breach) in breaches.iter().enumerate() {
            for (face, span) in &breach.faces {
                faces.entry(key(face)).or_insert((*face, Vec::new())).1.push((index, *span));
            }
        }
        let mut controls = HashMap::default();
        for (face, spans) in faces.into_values() {
            let mut cuts = Vec::from_iter(spans.iter().flat_map(|it| it.1));
            cuts.sort_by(f64::total_cmp);
            let parts =
                cuts.array_windows().filter(|[from, to]| to > from).filter_map(|&[from, to]| {
                    let over = spans.iter().filter(|(_, span)| span[0] <= from && to <= span[1]);
                    let mut over = Vec::from_iter(over.map(|it| it.0));
                    over.sort_by(|&a, &b| breaches[a].start.total_cmp(&breaches[b].start));
                    Some((breaches[*over.first()?].start, to - from, over))
                });
            // What goes first takes the lowest ground.
            let mut parts = Vec::from_iter(parts);
            parts.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A wide breach in a slanting dam opens a staircase of whole faces, which the flow crosses
            // aslant. It cannot do so in a narrow one, whose faces get only the dam's own width.
            let widths =
                spans.iter().map(|it| breaches[it.0].stretch.map_or(f64::INFINITY, |it| it.1));
            let cells = widths.reduce(f64::max).unwrap_or(f64::INFINITY)
                / flow.grid.cell_size.max_element();
            let scale = face.facing + (1.0 - face.facing) * ((cells - 2.0) / 3.0).clamp(0.0, 1.0);
            let (section, facing) =
                (packed(flow, &face.ground), (face.facing / scale.max(1e-6)) as f32);
            if !parts.is_empty() {
                self.sites.keep_awake(face.face.cell);
            }
            let (mut opened, mut gates) = (0.0, Vec::new());
            for (_, width, over) in parts {
                let control = *controls
                    .entry(over)
                    .or_insert_with_key(|it| self.add_sill(flow, breaches, it));
                let span = [opened, opened + width].map(|it| (it * scale) as f32);
                gates.push(Gate { section, span, facing, control });
                opened += width;
            }
            // A dam that never goes has a gate of no width, for its `facing`.
            if gates.is_empty() {
                gates.push(Gate { section, span: [0.0; 2], facing, control: 0 });
            }
            self.sites.add_gates(face.face, &gates);
        }
    }

    /// The sill under some of the breaches, the earliest first: that of the one that has gone furthest.
    fn add_sill(&mut self, flow: &Flow, breaches: &[&Breach], over: &[usize]) -> u32 {
        let wearing = Vec::from_iter(over.iter().map(|&index| {
            let start = f64::from(tick_at(flow, breaches[index].start));
            let end =
                start + (breaches[index].duration / flow.duration * f64::from(LAST_TICK)).round();
            let begun = [start + 1.0, UNWORN];
            let points = [[start, STANDING]].into_iter().chain((end > begun[0]).then_some(begun));
            Series { points: points.chain([[end.max(begun[0]), 0.0]]).collect() }
        }));
        let mut ticks = Vec::from_iter(wearing.iter().flat_map(|it| &it.points).map(|it| it[0]));
        ticks.sort_by(f64::total_cmp);
        ticks.dedup();
        let least = |tick| [tick, wearing.iter().map(|it| it.at(tick)).fold(STANDING, f64::min)];
        let left = Series { points: ticks.into_iter().map(least).collect() }
            .clipped(LAST_TICK.into(), 1.0);
        let control = self.add(left.points.iter().map(|it| (it[0] as u32, it[1] as u32)), SILL);

        let (first, all) = (breaches[over[0]], over.iter().map(|&index| breaches[index]));
        let floor =
            flow.heights.height(all.clone().map(|it| it.sills[1]).fold(f64::INFINITY, f64::min));
        // A section knows its lowest ground, but not which part of it a stretch is on.
        let is_on_part =
            all.clone().all(|it| it.stretch.is_some() && it.faces[0].0.ground.sill.is_finite());
        // Only the scene's own breaches take time, and so only they have a level to keep.
        let follows_level = first.follows_level && over[0] < flow.breaches.len();
        let top = flow.heights.height(first.sills[0]);
        let own = &mut self.controls[control as usize];
        own.sills = [top, floor, if is_on_part { floor } else { 0 }, follows_level.into()];
        own.breach = over[0] as u32;
        own.beside = first.faces[0].0.face.cells().map(|cell| Grid::texel(cell).to_array());
        control
    }

    /// From metres a second over seconds.
    fn add_rate(&mut self, flow: &Flow, rate: &Series) -> u32 {
        let quanta = |metres: f64| ((metres / flow.heights.quantum) as f32).to_bits();
        self.add(rate.points.iter().map(|it| (tick_at(flow, it[0]), quanta(it[1]))), RATE)
    }

    /// From knots that begin at tick 0. Those that share a tick are spread over the next ones.
    fn add(&mut self, knots: impl Iterator<Item = (u32, u32)>, kind: u32) -> u32 {
        let first = self.knots.len() as u32;
        let mut earliest = 0;
        for (tick, value) in knots {
            let tick = tick.max(earliest);
            self.knots.push(Knot { tick, value });
            earliest = tick + 1;
        }
        if let Some(&last) = self.knots.last().filter(|_| earliest <= LAST_TICK) {
            self.knots.push(Knot { tick: LAST_TICK, ..last });
        }
        let last = self.knots.len() as u32 - 1;
        self.controls.push(Control { first, last, kind, ..Control::default() });
        self.controls.len() as u32 - 1
    }
}

/// Ticks that no step passes, and the longest step in seconds from each. The waves of the step
/// before cannot tell of water that is yet to fall on dry ground, or of a dam that is yet to go.
fn step_limits(flow: &Flow, sources: &[&Inflow], breaches: &[&Breach]) -> Vec<(u32, f64)> {
    let reach = COURANT * flow.grid.cell_size.min_element();
    // Water rises faster in a channel that is narrower than its cell.
    let narrowest = |cells: &[IVec2]| {
        cells.iter().map(|&cell| flow.subgrid.storage(cell).wet_share(0.1)).fold(1.0, f64::min)
    };
    let rates =
        sources.iter().map(|it| (&it.rate, narrowest(&it.cells))).chain([(&flow.rain, 1.0)]);
    let inflows = Vec::from_iter(rates.filter_map(|(rate, share)| {
        // The depth that a step adds must make a wave that the step can follow.
        let peak = rate.range()[1] / share;
        let longest = (reach * reach / (f64::from(GRAVITY) * peak)).cbrt();
        let [start, end] = rate.positive_span()?.map(|time| tick_at(flow, time));
        Some((start..end, longest.min(MOST_QUANTA * flow.heights.quantum / peak)))
    }));
    let mut stops = BTreeSet::from([0, LAST_TICK]);
    stops.extend(inflows.iter().flat_map(|(span, _)| [span.start, span.end]));
    stops.extend(breaches.iter().map(|breach| tick_at(flow, breach.start)));
    let usual = (reach / SLOWEST_WAVE).min(flow.duration * LONGEST_SHARE);
    let longest = |tick: u32| {
        inflows.iter().filter(|(span, _)| span.contains(&tick)).map(|it| it.1).fold(usual, f64::min)
    };
    stops.into_iter().map(|tick| (tick, longest(tick))).collect()
}
