//! `simulate --every`: the depth over time, as a folder that `flow.results` plays.

use std::path::Path;

use crate::diagnostic::{Error, Result};

const FOLDER: &str = "depth";
const MOST_MAPS: f64 = 10_000.0;

/// From 0, and with the end.
pub(super) fn times(duration: f64, every: f64) -> Result<Vec<f64>> {
    if duration / every >= MOST_MAPS {
        return Err(Error::new(format!(
            "--every {every} would write {:.0} maps, past the limit of 10,000; give more seconds",
            duration / every + 1.0
        )));
    }
    let times = (0..).map(|count| f64::from(count) * every).take_while(|&it| it < duration);
    let mut times = Vec::from_iter(times.map(to_millisecond).chain([duration]));
    times.dedup_by_key(|it| to_millisecond(*it));
    Ok(times)
}

fn to_millisecond(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

/// Within the run's folder.
pub(super) fn name(time: f64) -> String {
    let seconds = format!("{time:09.3}");
    format!("{FOLDER}/{}.tif", seconds.trim_end_matches('0').trim_end_matches('.'))
}

/// Of whatever an earlier run may have left.
pub(super) fn present_names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(folder.join(FOLDER)).into_iter().flatten().flatten();
    entries.map(|entry| format!("{FOLDER}/{}", entry.file_name().to_string_lossy()))
}
