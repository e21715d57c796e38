//! A played flood from end to end: its maps, its gauges' curves, and where to look for it.

use glam::{DVec2, IVec2, Vec2};

use super::Playback;
use super::peaks::Peaks;
use super::water::Water;
use crate::diagnostic::Result;
use crate::world::{CellWater, Flow, FlowSection, Gauge};

/// The maps are on the flow's grid. Those of speed are empty if the model has no velocity.
#[derive(Default)]
pub struct Summary {
    /// The stored times within the duration, and its end.
    pub times: Vec<f64>,
    /// At each of those: the cubic metres of water, each gauge's reading, and each section's discharge.
    pub volumes: Vec<f64>,
    pub gauges: Vec<Vec<CellWater>>,
    pub discharges: Vec<Vec<f64>>,
    pub flooded_area: f64,
    pub depth: Vec<f32>,
    pub max_depth: Vec<f32>,
    /// On the model's datum; NaN where the water never came.
    pub max_level: Vec<f32>,
    pub max_speed: Vec<f32>,
    pub hazard: Vec<f32>,
    /// NaN where the water never came.
    pub arrival: Vec<f32>,
}

impl Playback {
    /// Reads each stored time once. `progress` hears of the simulated seconds, and its error ends that.
    pub fn summary(
        &self,
        flow: &Flow,
        (gauges, sections): (&[Gauge], &[FlowSection]),
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<Summary> {
        let (wet_depth, count) = (flow.wet_depth as f32, self.cells.areas.len());
        let sections = if self.has_velocity() { sections } else { &[] };
        let mut summary = Summary {
            gauges: vec![Vec::new(); gauges.len()],
            discharges: vec![Vec::new(); sections.len()],
            ..Summary::default()
        };
        let (mut peaks, mut before) = (Peaks::at_first(self, wet_depth, &[]), self.water(0)?);
        let (mut speeds, mut wet_areas) = (vec![Vec2::ZERO; count], Vec::new());
        for (index, &stored) in self.seconds().iter().enumerate() {
            let (time, mut water) = (stored.min(flow.duration), self.water(index)?);
            let share = if time < stored { self.locate(time).1 } else { 1.0 };
            let curves = summary.gauges.iter_mut().zip(gauges);
            curves.for_each(|(curve, gauge)| {
                curve.push(self.read_gauge(gauge, [&before, &water], share))
            });
            let volumes = [&before, &water].map(|it| self.volume(it));
            summary
                .volumes
                .push(volumes[0] * f64::from(1.0 - share) + volumes[1] * f64::from(share));
            if share < 1.0 {
                water = blended([&before, &water], share).into();
            }
            if index > 0 {
                peaks.advance(self, [&before, &water], wet_depth);
            }
            speeds
                .iter_mut()
                .zip(&water.velocities)
                .for_each(|(most, it)| most.x = most.x.max(it.length()));
            wet_areas.resize(wet_areas.len().max(water.frame.wet_areas.len()), 0.0);
            wet_areas
                .iter_mut()
                .zip(&water.frame.wet_areas)
                .for_each(|(most, it): (&mut f32, _)| *most = most.max(*it));
            if !sections.is_empty() {
                let laid = self.lay_water(&water);
                let unit_discharge = |at: IVec2| {
                    self.grid
                        .index(at)
                        .map_or(Vec2::ZERO, |it| laid.carried_at(it) * laid.depths[it])
                };
                let curves = summary.discharges.iter_mut().zip(sections);
                curves.for_each(|(curve, section)| {
                    curve.push(section.discharge(&self.grid, unit_discharge))
                });
            }
            summary.times.push(time);
            before = water;
            progress(time)?;
            if stored >= flow.duration {
                break;
            }
        }

        summary.flooded_area = self.flooded_area(wet_depth, |it| {
            (peaks.levels[it], peaks.depths[it], wet_areas.get(it).copied())
        });
        summary.depth = self.snapshot(flow.duration)?.depths;
        let laid = self.lay(&peaks.levels, &peaks.depths, &peaks.speeds_and_arrivals());
        let map = |value: &dyn Fn(usize, f32) -> f32| -> Vec<f32> {
            laid.depths.iter().enumerate().map(|(sample, &depth)| value(sample, depth)).collect()
        };
        let if_over =
            |depth: f32, least: f32, value: f32| if depth > least { value } else { f32::NAN };
        summary.max_level =
            map(&|it, depth| if_over(depth, 0.0, self.fit.in_model(self.ground[it] + depth)));
        summary.arrival = map(&|it, depth| if_over(depth, wet_depth, laid.carried[1][it]));
        summary.max_depth = map(&|it, depth| depth.max(summary.depth[it]));
        if self.has_velocity() {
            let fastest = self.lay(&peaks.levels, &peaks.depths, &speeds);
            summary.max_speed = map(&|it, depth| fastest.carried[0][it] * f32::from(depth > 0.0));
            summary.hazard = map(&|it, depth| laid.carried[0][it] * depth);
        }
        Ok(summary)
    }

    /// From a few of its stored times.
    pub(super) fn find_subject(&self) -> Vec<DVec2> {
        const VISIBLE_DEPTH_M: f32 = 0.1;
        const TIMES: usize = 4;
        const PLACES: usize = 600;
        /// A long, thin flood is shown only so far from its middle, in sides of a square of its area.
        const REACH: f64 = 1.2;
        let mut depths = vec![0.0_f32; self.cells.areas.len()];
        let indices = (0..self.seconds().len()).rev().step_by(self.seconds().len().div_ceil(TIMES));
        for water in indices.filter_map(|index| self.water(index).ok()) {
            depths.iter_mut().zip(&water.depths).for_each(|(most, it)| *most = most.max(*it));
        }
        let least =
            VISIBLE_DEPTH_M.min(depths.iter().fold(0.0, |most: f32, &it| most.max(it)) / 2.0);
        let wet = Vec::from_iter(
            self.cells.samples().filter(|&(_, cell)| depths[cell] > least).map(|it| it.0 as u32),
        );
        let place = |&sample: &u32| {
            self.grid.middle(IVec2::new(
                (sample % self.grid.size.x) as i32,
                (sample / self.grid.size.x) as i32,
            ))
        };
        // An odd stride does not keep to one column.
        let mut places = Vec::from_iter(wet.iter().step_by((wet.len() / PLACES) | 1).map(place));
        let reach = REACH * (wet.len() as f64 * self.grid.cell_size.element_product()).sqrt();
        let mean = places.iter().sum::<DVec2>() / places.len() as f64;
        let company =
            |it: &DVec2| places.iter().filter(|other| other.distance(*it) < reach).count();
        let rank = |it: &DVec2| (company(it), -(it.distance(mean) as i64));
        let middle = places.iter().copied().max_by_key(rank).unwrap_or_default();
        places.retain(|it| it.distance(middle) <= reach);
        places
    }
}

/// The cells' water part of the way from one stored time to the next.
fn blended([start, end]: [&Water; 2], share: f32) -> Water {
    let cells = 0..start.depths.len();
    let depths = Vec::from_iter(
        cells.clone().map(|it| start.depths[it] * (1.0 - share) + end.depths[it] * share),
    );
    let bed =
        |it: usize| (start.levels[it] - start.depths[it]).min(end.levels[it] - end.depths[it]);
    Water {
        levels: cells.map(|it| bed(it) + depths[it]).collect(),
        velocities: start
            .velocities
            .iter()
            .zip(&end.velocities)
            .map(|(a, &b)| a.lerp(b, share))
            .collect(),
        depths,
        ..Water::default()
    }
}
