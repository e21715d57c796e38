//! All that acts on the water from outside, in the form that the shaders read. Each thing that
//! varies is a *control*: a series over ticks, whose value the clock's pass works out once a step.
//! A cell's *site* names the controls of its inflow and of the sills on its faces.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use super::layout::{COURANT, Grid, LAST_TICK, tick_at};
use crate::diagnostic::{Error, Result};
use crate::math::GRAVITY;
use crate::world::{Breach, Face, Flow, FlowEvent, Inflow, Series};
use foldhash::HashMap;

/// Controls that every flow has. As a sill, `OUTSIDE` is a wall.
pub(super) const NONE: u16 = 0;
pub(super) const OUTSIDE: u16 = 1;
pub(super) const SEA: u16 = 2;
const WALL: f64 = i32::MAX as f64;
const ROUGHNESS_UNITS: f32 = 65_536.0;
/// However still the water, a step is no longer than suits a wave of these metres a second, or
/// than this share of the run.
const SLOWEST_WAVE: f64 = 0.1;
pub(super) const LONGEST_SHARE: f64 = 1.0 / 200.0;
/// The most that a source or the rain is to add to a cell in a step.
const MOST_QUANTA: f64 = (1 << 26) as f64;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(super) struct Site {
    pub roughness: u16,
    pub role: u16,
    /// Of its east and south faces.
    pub gates: [u16; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Knot {
    tick: u32,
    value: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Control {
    first: u32,
    last: u32,
    is_rate: u32,
}

pub(super) struct Forcing {
    pub sites: Vec<Site>,
    pub knots: Vec<Knot>,
    /// The first holds the longest step from each of its knots on.
    pub controls: Vec<Control>,
}

impl Forcing {
    /// With what the user has done so far, each at its simulated time.
    pub(super) fn new(flow: &Flow, grid: &Grid, events: &[(f64, FlowEvent)]) -> Result<Self> {
        let pours = Vec::from_iter(events.iter().filter_map(|(time, it)| flow.pour(it, *time)));
        let sources = Vec::from_iter(flow.sources.iter().chain(&pours));
        let breaks =
            Vec::from_iter(events.iter().filter_map(|(time, it)| flow.user_breach(it, *time)));
        let breaches = Vec::from_iter(flow.breaches.iter().chain(&breaks));

        let mut forcing =
            Self { sites: sites(flow, grid), knots: Vec::new(), controls: Vec::new() };
        let limits = step_limits(flow, &sources, &breaches).into_iter();
        forcing.add(limits.map(|(tick, seconds)| (tick, (seconds as f32).to_bits())), false)?;
        forcing.add_heights(&Series::constant(WALL))?;
        let calm = Series::constant(flow.heights.datum);
        let sea = &flow.sea.as_ref().map_or(&calm, |sea| &sea.level).points;
        let heights =
            sea.iter().map(|it| (tick_at(flow, it[0]), flow.heights.height(it[1]) as u32));
        forcing.add(heights, false)?;
        forcing.add_rate(flow, &flow.rain)?;
        forcing.add_rate(flow, &flow.infiltration)?;
        forcing.add_sources(flow, grid, &sources)?;
        forcing.add_dams(flow, grid, &breaches)?;
        Ok(forcing)
    }

    /// Cells under the same sources share a control, which is their sum.
    fn add_sources(&mut self, flow: &Flow, grid: &Grid, sources: &[&Inflow]) -> Result<()> {
        let mut zone_of_cell: HashMap<usize, usize> = HashMap::default();
        let mut zones: Vec<Vec<&Series>> = vec![Vec::new()];
        for source in sources {
            let mut split = HashMap::default();
            for &cell in &source.cells {
                let zone = zone_of_cell.entry(grid.index(cell)).or_default();
                *zone = *split.entry(*zone).or_insert_with(|| {
                    zones.push([&zones[*zone][..], &[&source.rate]].concat());
                    zones.len() - 1
                });
            }
        }
        let mut controls = vec![NONE; zones.len()];
        for (index, zone) in zone_of_cell {
            if controls[zone] == NONE {
                controls[zone] = self.add_rate(flow, &combined(&zones[zone], |a, b| a + b))?;
            }
            self.sites[index].role = controls[zone];
        }
        Ok(())
    }

    /// Faces under the same dam and breaches share a control, which is the lowest of their sills.
    fn add_dams(&mut self, flow: &Flow, grid: &Grid, breaches: &[&Breach]) -> Result<()> {
        let height = |elevation: f64| flow.heights.height(elevation);
        let mut faces: HashMap<Face, (i32, Vec<usize>)> = HashMap::default();
        for dam in &flow.dams {
            for &face in &dam.faces {
                let (top, _) = faces.entry(face).or_default();
                *top = dam.crest.map_or(i32::MAX, height).max(*top);
            }
        }
        for (index, breach) in breaches.iter().enumerate() {
            breach.faces.iter().for_each(|&face| faces.entry(face).or_default().1.push(index));
        }
        let mut controls = HashMap::default();
        controls.insert((i32::MAX, Vec::new()), OUTSIDE);
        for (face, kind) in faces {
            if !controls.contains_key(&kind) {
                let top = f64::from(kind.0);
                let wearing = kind.1.iter().map(|&index| {
                    let Breach { start, duration, sills, .. } = *breaches[index];
                    let [from, to] = sills.map(|sill| f64::from(height(sill)));
                    let start = f64::from(tick_at(flow, start));
                    let end = start + (duration / flow.duration * f64::from(LAST_TICK)).round();
                    let worn =
                        [[start + 1.0, from], [end, to]].into_iter().filter(|_| end > start + 1.0);
                    let points = [[start, top]].into_iter().chain(worn).chain([[end + 1.0, 0.0]]);
                    Series { points: points.collect() }
                });
                let sills = Vec::from_iter(wearing.chain([Series::constant(top)]));
                let control = self.add_heights(&combined(&Vec::from_iter(&sills), f64::min))?;
                controls.insert(kind.clone(), control);
            }
            self.sites[grid.index(face.cell)].gates[face.axis] = controls[&kind];
        }
        Ok(())
    }

    /// From metres a second over seconds.
    fn add_rate(&mut self, flow: &Flow, rate: &Series) -> Result<u16> {
        let quanta = |metres: f64| ((metres / flow.heights.quantum) as f32).to_bits();
        self.add(rate.points.iter().map(|it| (tick_at(flow, it[0]), quanta(it[1]))), true)
    }

    /// From heights over ticks.
    fn add_heights(&mut self, heights: &Series) -> Result<u16> {
        let heights = heights.clipped(LAST_TICK.into(), 1.0);
        self.add(heights.points.iter().map(|it| (it[0] as u32, it[1] as u32)), false)
    }

    /// From knots that begin at tick 0. Those that share a tick are spread over the next ones.
    fn add(&mut self, knots: impl Iterator<Item = (u32, u32)>, is_rate: bool) -> Result<u16> {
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
        self.controls.push(Control { first, last, is_rate: is_rate.into() });
        u16::try_from(self.controls.len() - 1).map_err(|_| {
            Error::new("the flow's sources and breaches overlap in over 65,000 ways; use fewer")
        })
    }
}

/// Roughness, and walls wherever the data ends but for its openings.
fn sites(flow: &Flow, grid: &Grid) -> Vec<Site> {
    let mut sites = vec![Site { roughness: 0, role: OUTSIDE, gates: [OUTSIDE; 2] }; grid.cells()];
    for (cell, roughness) in flow.grid.cells().zip(&flow.roughness) {
        if flow.bed(cell).is_some() {
            let gates = IVec2::AXES.map(|step| flow.bed(cell + step).map_or(OUTSIDE, |_| NONE));
            let roughness = (roughness * ROUGHNESS_UNITS + 0.5) as u16;
            sites[grid.index(cell)] = Site { roughness, role: NONE, gates };
        }
    }
    for opening in &flow.openings {
        let face = Face::between(opening.inside, opening.outside);
        sites[grid.index(face.cell)].gates[face.axis] = NONE;
        if opening.is_sea {
            sites[grid.index(opening.outside)].role = SEA;
        }
    }
    sites
}

/// One series from several, with a point wherever any of them has one.
fn combined(series: &[&Series], combine: fn(f64, f64) -> f64) -> Series {
    let mut times = Vec::from_iter(series.iter().flat_map(|it| &it.points).map(|point| point[0]));
    times.sort_by(f64::total_cmp);
    times.dedup();
    let value = |time| series.iter().map(|it| it.at(time)).reduce(combine).unwrap_or(0.0);
    Series { points: times.into_iter().map(|time| [time, value(time)]).collect() }
}

/// Ticks that no step passes, and the longest step in seconds from each. The waves of the step
/// before cannot tell of water that is yet to fall on dry ground, or of a dam that is yet to go.
fn step_limits(flow: &Flow, sources: &[&Inflow], breaches: &[&Breach]) -> Vec<(u32, f64)> {
    let reach = COURANT * flow.grid.cell_size.min_element();
    let rates = sources.iter().map(|source| &source.rate).chain([&flow.rain]);
    let inflows = Vec::from_iter(rates.filter_map(|rate| {
        // The depth that a step adds must make a wave that the step can follow.
        let peak = rate.range()[1];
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
