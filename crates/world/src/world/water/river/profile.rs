//! A river's level along its course: the lowest that the ground has yet been, smoothed, met to
//! the water that it joins, and turned into free falls where it is steep. Every step keeps it from
//! rising.

use std::ops::Range;

use glam::Vec2;

use super::Setting;
use super::course::Course;
use crate::math::{GRAVITY, mix, ramp};

/// Slopes at which a fall begins, and at which it has ended.
const FALL_SLOPES: [f32; 2] = [0.7, 0.35];
/// At which water leaves a lip.
const LIP_METRES_PER_SECOND: f32 = 2.8;
/// Water that a river meets may be this much above the last, as where it crosses another river.
const LEVEL_SLACK_M: f32 = 1.0;

/// A value for each station.
pub(super) struct Profile {
    pub levels: Vec<f32>,
    /// The level of the other water that is there already.
    pub waters: Vec<Option<f32>>,
    /// The stations from each lip to where its water lands.
    pub falls: Vec<Range<usize>>,
}

/// Where a river would have to cut too deep, or rise into other water.
#[derive(Debug)]
pub(super) struct Climb {
    pub place: Vec2,
    pub metres: f32,
}

/// Metres from the water up to the top of an ordinary bank.
pub(super) fn freeboard(width: f32) -> f32 {
    (0.25 + 0.025 * width).min(1.5)
}

impl Profile {
    pub(super) fn descend(setting: &Setting, course: &Course) -> Result<Self, Climb> {
        let waters = course.stations.iter().map(|&place| (setting.water_at)(place)).collect();
        let mut profile = Self { levels: Vec::new(), waters, falls: Vec::new() };
        profile.follow_ground(setting, course)?;
        profile.smooth(course.steps(0.5 * course.width.max(setting.cell())));
        profile.meet_waters(course.steps(1.5 * setting.cell()));
        for steep in profile.steep_reaches(course) {
            profile.let_fall(steep, course, setting.cell());
        }
        Ok(profile)
    }

    fn follow_ground(&mut self, setting: &Setting, course: &Course) -> Result<(), Climb> {
        let deepest_cut = 6.0 + 0.5 * course.width.min(60.0) + 0.7 * setting.cell();
        let (mut level, mut lowest, mut last_water) = (f32::MAX, f32::MAX, f32::MAX);
        let mut worst: Option<Climb> = None;
        for (station, (&place, &water)) in course.stations.iter().zip(&self.waters).enumerate() {
            let surface = water.unwrap_or_else(|| setting.ground.height_at(place));
            let to_bank = course.rightward(station) * course.width / 2.0;
            let banks = [place - to_bank, place + to_bank].map(|bank| setting.surface_at(bank));
            lowest = lowest.min(surface);
            let climbs_into_water = water.is_some_and(|water| water > last_water + LEVEL_SLACK_M);
            let metres = surface - lowest;
            if (metres > deepest_cut || climbs_into_water)
                && worst.as_ref().is_none_or(|worst| metres > worst.metres)
            {
                worst = Some(Climb { place, metres });
            }
            last_water = last_water.min(water.unwrap_or(f32::MAX));
            level = match water {
                Some(_) => last_water,
                None => level.min(surface.min(banks[0]).min(banks[1]) - freeboard(course.width)),
            };
            self.levels.push(level);
        }
        worst.map_or(Ok(()), Err)
    }

    /// Takes the edges off the steps, only ever by lowering them.
    fn smooth(&mut self, reach: usize) {
        self.back_up();
        let mut sums = vec![0.0];
        sums.extend(self.levels.iter().scan(0.0, |sum, &level| {
            *sum += f64::from(level);
            Some(*sum)
        }));
        let (count, mut lowest) = (self.levels.len(), f32::MAX);
        for (station, level) in self.levels.iter_mut().enumerate() {
            let (first, end) = (station.saturating_sub(reach), (station + reach + 1).min(count));
            let mean = ((sums[end] - sums[first]) / (end - first) as f64) as f32;
            lowest = lowest.min(mean).min(*level);
            *level = lowest;
        }
    }

    /// Puts it level with other water, and keeps it so for `hold` stations after leaving that.
    fn meet_waters(&mut self, hold: usize) {
        let mut left: Option<(usize, f32)> = None;
        for (station, (level, water)) in self.levels.iter_mut().zip(&self.waters).enumerate() {
            if let Some(water) = *water {
                left = Some((station, left.map_or(water, |(_, last)| water.min(last))));
            }
            if let Some((shore, water)) = left {
                let freedom = ramp(1.0, 3.0, (station - shore) as f32 / hold as f32);
                *level = mix(water, *level, freedom).min(water);
            }
        }
        self.back_up();
    }

    /// Raises it wherever it is below what lies downstream.
    fn back_up(&mut self) {
        let mut highest = f32::MIN;
        for level in self.levels.iter_mut().rev() {
            highest = highest.max(*level);
            *level = highest;
        }
    }

    fn steep_reaches(&self, course: &Course) -> Vec<Range<usize>> {
        let (mut reaches, mut lip) = (Vec::new(), None);
        for (station, [here, next]) in self.levels.array_windows().enumerate() {
            let slope = (here - next) / course.step;
            let is_last = station + 2 == self.levels.len();
            match lip {
                None if slope > FALL_SLOPES[0] => lip = Some(station),
                Some(start) if slope < FALL_SLOPES[1] || is_last => {
                    let is_tall = self.levels[start] - here > 1.5 + 0.1 * course.width;
                    reaches.extend(is_tall.then_some(start..station));
                    lip = None;
                }
                _ => (),
            }
        }
        reaches
    }

    /// Makes a steep reach into one fall or a stair of them, each a parabola into a level pool.
    fn let_fall(&mut self, steep: Range<usize>, course: &Course, cell: f32) {
        let tiers = steep.len().div_ceil(course.steps((4.0 * course.width).max(7.0 * cell)));
        for tier in 0..tiers {
            let [lip, foot] = [tier, tier + 1].map(|end| steep.start + steep.len() * end / tiers);
            let (top, bottom) = (self.levels[lip], self.levels[foot]);
            let thrown = LIP_METRES_PER_SECOND * (2.0 * (top - bottom) / GRAVITY).sqrt();
            // The ground under it cannot be steeper than its cells allow.
            let run = course.steps(thrown.max(1.2 * cell)).min(foot - lip);
            for (along, level) in self.levels[lip..foot].iter_mut().enumerate() {
                *level = mix(top, bottom, (along as f32 / run as f32).powi(2)).clamp(bottom, top);
            }
            self.falls.push(lip..lip + run);
        }
    }
}
