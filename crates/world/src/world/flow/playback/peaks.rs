//! The most that each cell has seen so far. It takes every earlier stored time to know that, so a
//! few checkpoints make going back cheap.

use std::sync::Arc;

use glam::Vec2;
use half::f16;

use super::water::Water;
use super::{Drift, Drifter, Playback};
use crate::diagnostic::Result;

const CHECKPOINT_BYTES: usize = 64 << 20;
const MOST_CHECKPOINTS: usize = 32;
/// A scan stops after reading about so many cells, in case another time is wanted by then.
const CELLS_AT_ONCE: usize = 4_000_000;

/// For each cell, up to and with one stored time.
#[derive(Clone)]
pub(super) struct Peaks {
    index: usize,
    /// NaN where it has never been wet.
    pub levels: Vec<f32>,
    pub depths: Vec<f32>,
    /// Depth times speed; and the simulated seconds at which it was first deeper than `wet_depth`, or
    /// else first wet.
    pub hazards_and_arrivals: Vec<Vec2>,
    drifts: Vec<Drift>,
}

impl Peaks {
    pub(super) fn at_first(playback: &Playback, wet_depth: f32, drifters: &[Drifter]) -> Self {
        let count = playback.cells.areas.len();
        let mut peaks = Self {
            index: 0,
            levels: vec![f32::NAN; count],
            depths: vec![0.0; count],
            hazards_and_arrivals: vec![Vec2::ZERO; count],
            drifts: drifters.iter().map(Drifter::at_rest).collect(),
        };
        peaks.raise([&playback.first.0; 2], [0.0; 2], wet_depth);
        peaks
    }

    /// Takes in the next stored time, given the water of its own and of that one.
    pub(super) fn advance(&mut self, playback: &Playback, waters: [&Water; 2], wet_depth: f32) {
        self.raise(waters, playback.span(self.index).map(|it| it as f32), wet_depth);
        self.index += 1;
    }

    fn raise(&mut self, [before, now]: [&Water; 2], [start, end]: [f32; 2], wet_depth: f32) {
        for (cell, &depth) in now.depths.iter().enumerate().filter(|(_, depth)| **depth > 0.0) {
            let Vec2 { x: hazard, y: arrival } = &mut self.hazards_and_arrivals[cell];
            if depth > wet_depth && self.depths[cell] <= wet_depth {
                let share =
                    (wet_depth - before.depths[cell]) / (depth - before.depths[cell]).max(1e-9);
                *arrival = start + (end - start) * share.clamp(0.0, 1.0);
            } else if self.depths[cell] == 0.0 {
                *arrival = end;
            }
            *hazard = hazard.max(now.velocities.get(cell).map_or(0.0, |it| it.length() * depth));
            self.levels[cell] = self.levels[cell].max(now.levels[cell]);
            self.depths[cell] = self.depths[cell].max(depth);
        }
    }

    /// The same with the greatest speed in place of the hazard, since a cell's depth is not each
    /// sample's own.
    pub(super) fn speeds_and_arrivals(&self) -> Vec<Vec2> {
        let cells = self.hazards_and_arrivals.iter().zip(&self.depths);
        cells.map(|(it, depth)| it.with_x(it.x / depth.max(1e-6))).collect()
    }
}

/// What came before an interval, and what floats through it.
pub struct History {
    /// For each sample: the greatest depth, the greatest depth times speed, and the water's arrival as
    /// a share of the duration or -1.
    pub records: Vec<[f16; 4]>,
    pub(super) span: [f64; 2],
    pub(super) tracks: Vec<Vec<Drift>>,
}

pub(super) struct Scan {
    drifters: Vec<Drifter>,
    wet_depth: f32,
    duration: f32,
    /// With the water of its own stored time.
    latest: Option<(Peaks, Arc<Water>)>,
    /// Evenly spaced, from time 0.
    checkpoints: Vec<Peaks>,
}

impl Scan {
    pub(super) fn new(drifters: &[Drifter], wet_depth: f64, duration: f64) -> Self {
        let (wet_depth, duration) = (wet_depth as f32, duration as f32);
        Self {
            drifters: drifters.to_vec(),
            wet_depth,
            duration,
            latest: None,
            checkpoints: Vec::new(),
        }
    }

    /// Goes some of the way to an interval. Gives its history once it is there.
    pub(super) fn toward(
        &mut self,
        playback: &Playback,
        interval: usize,
    ) -> Result<Option<History>> {
        let cells = playback.cells.areas.len();
        let room = (CHECKPOINT_BYTES / (4 * size_of::<f32>() * cells)).clamp(1, MOST_CHECKPOINTS);
        let spacing = playback.seconds().len().div_ceil(room);
        if self.checkpoints.is_empty() {
            self.checkpoints.push(Peaks::at_first(playback, self.wet_depth, &self.drifters));
        }
        let nearest = &self.checkpoints[(interval / spacing).min(self.checkpoints.len() - 1)];
        let (mut peaks, mut water) = match self.latest.take() {
            Some(latest) if (nearest.index..=interval).contains(&latest.0.index) => latest,
            _ => (nearest.clone(), playback.water(nearest.index)?),
        };
        for _ in 0..(interval - peaks.index).min(CELLS_AT_ONCE.div_ceil(cells)) {
            let next = playback.water(peaks.index + 1)?;
            let tracks = self.tracks(playback, &peaks, &water)?;
            peaks.drifts = tracks.iter().filter_map(|it| it.last().copied()).collect();
            peaks.advance(playback, [&water, &next], self.wet_depth);
            water = next;
            if peaks.index == self.checkpoints.len() * spacing {
                self.checkpoints.push(peaks.clone());
            }
        }
        let history = (peaks.index == interval).then(|| self.history(playback, &peaks, &water));
        self.latest = Some((peaks, water));
        history.transpose()
    }

    fn tracks(&self, playback: &Playback, peaks: &Peaks, water: &Water) -> Result<Vec<Vec<Drift>>> {
        if self.drifters.is_empty() {
            return Ok(Vec::new());
        }
        let next = playback.water(playback.ends(peaks.index)[1])?;
        Ok(playback.tracks(peaks.index, [water, &next], &self.drifters, &peaks.drifts))
    }

    fn history(&self, playback: &Playback, peaks: &Peaks, water: &Water) -> Result<History> {
        let laid = playback.lay(&peaks.levels, &peaks.depths, &peaks.speeds_and_arrivals());
        let record = |(sample, &depth): (usize, &f32)| {
            let Vec2 { x: speed, y: seconds } = laid.carried_at(sample);
            let arrival = if depth > self.wet_depth { seconds / self.duration } else { -1.0 };
            [depth, depth * speed, arrival, 0.0].map(f16::from_f32)
        };
        Ok(History {
            records: laid.depths.iter().enumerate().map(record).collect(),
            span: playback.span(peaks.index),
            tracks: self.tracks(playback, peaks, water)?,
        })
    }
}
