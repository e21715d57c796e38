//! The report of a played flood, which needs no GPU.

use web_time::Instant;

use super::report::Volume;
use super::{Hydrograph, Report, Stops};
use crate::diagnostic::Result;
use crate::world::{CellWater, Flow, FlowSection, Gauge, Playback};

/// As `run_to_end`. A model does not say where its water came from, so what was added and what was
/// lost are the rises and the falls of its volume from one stored time to the next.
pub fn play_to_end(
    (flow, playback): (&Flow, &Playback),
    gauges: &[Gauge],
    sections: &[FlowSection],
    stops: Option<Stops>,
    progress: impl FnMut(f64) -> Result<()>,
) -> Result<Report> {
    let began = Instant::now();
    let summary = playback.summary(flow, (gauges, sections), progress)?;
    if let Some(Stops { times, visit }) = stops {
        times.iter().try_for_each(|&time| visit(time, &playback.snapshot(time)?.depths))?;
    }
    let (times, volumes) = (summary.times, summary.volumes);
    let changes = || volumes.array_windows().map(|[early, late]| late - early);
    let over_ground = |(gauge, curve): (&Gauge, &Vec<CellWater>)| {
        Vec::from_iter(curve.iter().map(|it| it.level - gauge.ground as f32))
    };
    let curves = Vec::from_iter(gauges.iter().zip(&summary.gauges).map(over_ground));
    let hydrograph = |discharges: &Vec<f64>| {
        let steps = discharges.array_windows().zip(times.array_windows());
        let volume =
            steps.map(|([first, last], [start, end])| first.midpoint(*last) * (end - start)).sum();
        Hydrograph::new(discharges.iter().map(|&it| it as f32).collect(), volume)
    };
    Ok(Report {
        steps: 0,
        cell_updates: 0,
        elapsed: began.elapsed(),
        volume: Volume {
            initial: volumes[0],
            added: changes().fold(0.0, |sum, it| sum + it.max(0.0)),
            lost: changes().fold(0.0, |sum, it| sum - it.min(0.0)),
            remaining: volumes[volumes.len() - 1],
        },
        flooded_area: Some(summary.flooded_area),
        depth: summary.depth,
        max_depth: summary.max_depth,
        max_level: summary.max_level,
        max_speed: summary.max_speed,
        hazard: summary.hazard,
        arrival: summary.arrival,
        peaks: curves.iter().map(|it| it.iter().copied().fold(0.0, f32::max)).collect(),
        gauges: curves,
        sections: summary.discharges.iter().map(hydrograph).collect(),
        times,
    })
}
