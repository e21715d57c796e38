//! From what an adapter gives to `Results`: which of its stored times can be played.

use std::sync::Arc;

use super::frame::beds_in_metres;
use super::{Adapted, Frame, Frames, Results};
use crate::diagnostic::{Error, Result};
use crate::import::{Location, Timestamp};

pub(super) const MAX_TIMES: usize = 1_000_000;
/// Seconds from the first stored time to the last: the longest `flow.duration`.
pub(super) const LONGEST: f64 = 1e9;
/// A file with no bed has one made from this many of its stored times.
const TIMES_FOR_A_BED: usize = 8;

/// An adapter's frames, at the times that are played.
struct Completed {
    file: Location,
    frames: Box<dyn Frames>,
    indices: Vec<usize>,
    unit: f32,
    beds: Vec<f32>,
    cells: usize,
}

impl Frames for Completed {
    fn read(&self, index: usize) -> Result<Frame> {
        let frame = self.frames.read(self.indices[index])?;
        frame.completed(self.unit, &self.beds, self.cells).ok_or_else(|| {
            Error::new(format!(
                "{}: it does not have a value for each of the mesh's {} cells or nodes; give the \
                 mesh that this run was made on",
                self.file,
                self.beds.len()
            ))
        })
    }
}

pub(super) fn checked(
    adapted: Adapted,
    unit: f64,
    file: &Location,
    notices: &mut Vec<String>,
) -> Result<Results> {
    let Adapted { mut header, mesh, beds, curves, frames, .. } = adapted;
    let fail = |message: String| Error::new(format!("{file}: {message}"));
    if let Some(fault) = mesh.fault() {
        return Err(fail(format!("{fault}; it needs the whole mesh of a 2D run")));
    }
    let (cells, unit) = (mesh.cell_count(), unit as f32);
    let sites = if header.is_at_nodes { mesh.nodes().len() } else { cells };
    let has_beds = beds.len() == sites;
    let beds = if has_beds { beds_in_metres(beds, unit) } else { vec![f32::NAN; sites] };

    let clock = std::mem::take(&mut header.seconds);
    let indices = rising(&clock);
    let Some(first) = indices.first().map(|&index| clock[index]) else {
        let causes = "it was cut short before the first, or the model ran with its 2D output off";
        return Err(fail(format!("it has no stored times; {causes}")));
    };
    let mut frames = Completed { file: file.clone(), frames, indices, unit, beds, cells };
    let flooded_at_first = flooded_share(&frames.read(0)?);
    // A run that was cut short has lost its last times, so a search finds where it ends.
    let all = Vec::from_iter(0..frames.indices.len());
    let is_whole = |&index: &usize| index == 0 || frames.read(index).is_ok();
    let count = if is_whole(&(all.len() - 1)) { all.len() } else { all.partition_point(is_whole) };
    frames.indices.truncate(count);
    header.seconds = frames.indices.iter().map(|&index| elapsed(first, clock[index])).collect();
    header.start = header.start.map(|date| date + elapsed(0.0, first));
    if count < clock.len() {
        notices.push(format!(
            "{file}: it is unfinished or cut short, so only {count} of its stored times play, as \
             far as {} s",
            header.seconds[count - 1]
        ));
    }
    let last = frames.read(count - 1)?;
    header.wet_share = flooded_at_first.max(flooded_share(&last));
    let beds = if has_beds {
        without_placeholders(&frames.beds, &last)
    } else {
        beds_under_water(&frames)?
    };
    Ok(Results { header, mesh, beds, curves: curves.in_metres(unit), frames: Arc::new(frames) })
}

/// An unfinished run leaves zeros or fill values for the times that it did not reach.
fn rising(clock: &[f64]) -> Vec<usize> {
    let mut indices: Vec<usize> = Vec::new();
    for (index, &time) in clock.iter().enumerate().filter(|(_, time)| time.abs() < 1e13) {
        let is_later = indices.last().is_none_or(|&last| {
            let since_first = elapsed(clock[indices[0]], time);
            since_first > elapsed(clock[indices[0]], clock[last]) && since_first <= LONGEST
        });
        indices.extend(is_later.then_some(index));
    }
    indices
}

/// Without the error of a clock that counts hours or days in single precision.
fn elapsed(first: f64, time: f64) -> f64 {
    let (seconds, error) = (time - first, first.abs().max(time.abs()) * f64::from(f32::EPSILON));
    if (seconds - seconds.round()).abs() <= error.min(0.25) && seconds.round() != 0.0 {
        seconds.round()
    } else {
        (seconds * 1e6).round() / 1e6
    }
}

fn flooded_share(frame: &Frame) -> f32 {
    const ANKLE_DEEP_M: f32 = 0.1;
    frame.depths.iter().filter(|&&it| it > ANKLE_DEEP_M).count() as f32 / frame.depths.len() as f32
}

/// TUFLOW leaves one great value as the bed of some nodes along a boundary, far above their own water.
fn without_placeholders(beds: &[f32], frame: &Frame) -> Vec<f32> {
    const FAR_ABOVE_M: f32 = 10.0;
    let sites = || beds.iter().zip(&frame.levels).zip(&frame.depths);
    let placeholder =
        sites().map(|it| it.0).find(|&(&bed, level)| bed > level + FAR_ABOVE_M).map(|it| it.0);
    sites()
        .map(|((bed, level), depth)| if Some(bed) == placeholder { level - depth } else { *bed })
        .collect()
}

/// The level less the depth, where the water is deepest.
fn beds_under_water(frames: &Completed) -> Result<Vec<f32>> {
    let (mut beds, mut deepest) = (frames.beds.clone(), vec![0.0; frames.beds.len()]);
    let count = frames.indices.len();
    for index in (0..count).rev().step_by(count.div_ceil(TIMES_FOR_A_BED)) {
        let Frame { levels, depths, .. } = frames.read(index)?;
        let mut wet = levels.iter().zip(&depths).filter(|(_, depth)| **depth != 0.0);
        if wet.next().is_some_and(|(level, depth)| (level - depth).is_nan()) {
            break;
        }
        for (site, &depth) in depths.iter().enumerate() {
            if depth > deepest[site] {
                (beds[site], deepest[site]) = (levels[site] - depth, depth);
            }
        }
    }
    Ok(beds)
}

/// The seconds in a unit such as `Hours`.
pub(super) fn seconds_in(unit: &str) -> Option<f64> {
    match unit.trim().to_lowercase().as_str() {
        "ms" | "millisecond" | "milliseconds" => Some(1e-3),
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(3600.0),
        "d" | "day" | "days" => Some(86_400.0),
        _ => None,
    }
}

/// Seconds since 1970, of the date that a text ends with.
pub(super) fn date(text: &str) -> Option<f64> {
    let words = Vec::from_iter(text.split_whitespace().take(8));
    let parse = |first| Timestamp::parse(&words[first..].join(" "), None);
    (0..words.len()).find_map(parse).map(Timestamp::seconds)
}

/// Of `09APR2025 01:00:00`, or of `09APR2025 01 00 00` as a file's name has it.
pub(super) fn hec_date(text: &str) -> Option<f64> {
    let (day, clock) = text.trim().split_once(' ')?;
    let (number, month, year) = (day.get(..2)?, day.get(2..5)?, day.get(5..)?);
    let clock = clock.get(..8)?.replace(' ', ":");
    Timestamp::parse(&format!("{number} {month} {year} {clock}"), None).map(Timestamp::seconds)
}
