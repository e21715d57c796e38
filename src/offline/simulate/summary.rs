//! What a finished run comes to, as JSON and in words.

use serde_json::{Value, json};

use super::Simulated;
use crate::diagnostic::as_written;
use crate::solver::Hydrograph;

/// Of a curve in a site.
const MOST_POINTS: usize = 500;

/// What a gauge saw.
pub(super) struct GaugeRecord<'a> {
    pub name: &'a str,
    bed: f64,
    /// At each of the report's times.
    depths: &'a [f32],
    peak_depth: f64,
    arrival: Option<f64>,
}

impl GaugeRecord<'_> {
    pub(super) fn levels(&self) -> Vec<f64> {
        self.depths.iter().map(|&depth| rounded(self.bed + f64::from(depth))).collect()
    }
}

pub(super) struct SectionRecord<'a> {
    pub name: &'a str,
    hydrograph: &'a Hydrograph,
}

impl SectionRecord<'_> {
    pub(super) fn discharges(&self) -> Vec<f64> {
        self.hydrograph.discharges.iter().map(|&it| as_written(it) + 0.0).collect()
    }
}

impl Simulated {
    pub(super) fn gauges(&self) -> impl Iterator<Item = GaugeRecord<'_>> {
        let Self { world, flow, report, .. } = self;
        let all = world.gauges.iter().zip(&report.peaks).zip(&report.gauges);
        all.filter_map(|((gauge, &peak), depths)| {
            let arrival = Some(as_written(report.arrival[flow.grid.index(gauge.cell)?]));
            // Ground above its cell's bed is reached later, at a time that only the table has.
            let row = || depths.iter().position(|&it| f64::from(it) > flow.wet_depth);
            // A played flood's table is its model's own, while its map is smoothed.
            let is_in_table = gauge.above_bed > 0.0 || flow.playback.is_some();
            let arrival = if is_in_table { row().map(|it| report.times[it]) } else { arrival };
            let (name, arrival) = (&gauge.name, arrival.filter(|time| !time.is_nan()));
            Some(GaugeRecord { name, bed: gauge.ground, depths, peak_depth: peak.into(), arrival })
        })
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = SectionRecord<'_>> {
        let all = self.world.sections.iter().zip(&self.report.sections);
        all.map(|(section, hydrograph)| SectionRecord { name: &section.name, hydrograph })
    }

    /// How many there are, and how many were flooded.
    fn buildings(&self) -> Option<[usize; 2]> {
        let (town, depths) = (self.world.building_gauges.as_ref()?, &self.building_depths);
        Some([depths.len(), town.count_flooded(depths)])
    }

    fn flooded_area(&self) -> f64 {
        self.extent.properties["flooded_area"].as_f64().unwrap_or_default()
    }

    pub(crate) fn json(&self) -> Value {
        let Self { flow, report, .. } = self;
        let gauges = self.gauges().map(|GaugeRecord { name, bed, peak_depth, arrival, .. }| {
            json!({
                "name": name,
                "peak_level": rounded(bed + peak_depth),
                "peak_depth": rounded(peak_depth),
                "arrival": arrival,
            })
        });
        let sections = self.sections().map(|SectionRecord { name, hydrograph }| {
            json!({"name": name, "peak": as_written(hydrograph.peak), "volume": hydrograph.volume})
        });
        json!({
            "columns": flow.grid.size.x,
            "rows": flow.grid.size.y,
            "cell_size": flow.grid.cell_size.to_array(),
            "steps": report.steps,
            "cell_updates": report.cell_updates,
            "seconds": report.elapsed.as_secs_f64(),
            "volume": {
                "initial": report.volume.initial,
                "added": report.volume.added,
                "lost": report.volume.lost,
                "final": report.volume.remaining,
            },
            "flooded_area": self.flooded_area(),
            "gauges": Vec::from_iter(gauges),
            "sections": Vec::from_iter(sections),
            "buildings": self.buildings().map(|[count, flooded]| json!({"count": count, "flooded": flooded})),
        })
    }

    /// For a site: the same, with the curves of its gauges and sections.
    pub(crate) fn json_with_curves(&self) -> Value {
        let (mut json, times) = (self.json(), &self.report.times);
        let last = times.len().saturating_sub(1);
        let rows = (0..last).step_by(times.len().div_ceil(MOST_POINTS - 1).max(1)).chain([last]);
        let thinned = |values: &[f64]| {
            Value::from_iter(rows.clone().filter_map(|it| values.get(it).copied()))
        };
        for (index, gauge) in self.gauges().enumerate() {
            let depths = Vec::from_iter(gauge.depths.iter().map(|&it| rounded(it.into())));
            json["gauges"][index]["levels"] = thinned(&gauge.levels());
            json["gauges"][index]["depths"] = thinned(&depths);
        }
        for (index, section) in self.sections().enumerate() {
            json["sections"][index]["discharges"] = thinned(&section.discharges());
        }
        json["caption"] = self.world.caption.clone().into();
        json["times"] = thinned(times);
        json["duration"] = self.flow.duration.into();
        json["speed"] = self.world.scene.keys.flow.as_ref().map(|keys| keys.speed).into();
        json["start"] = self.flow.start.map(String::from).into();
        // The same scene gives the same site.
        json.as_object_mut().map(|fields| fields.shift_remove("seconds"));
        json
    }

    pub(crate) fn text(&self) -> String {
        let Self { flow, report, .. } = self;
        let (size, cell, volume) = (flow.grid.size, flow.grid.cell_size, report.volume);
        let mut lines = vec![
            format!(
                "{} x {} cells of {:.2} x {:.2} m: {} steps in {:.1} s",
                size.x,
                size.y,
                cell.x,
                cell.y,
                report.steps,
                report.elapsed.as_secs_f64()
            ),
            format!(
                "cubic metres: {:.1} at first, {:.1} added, {:.1} lost, {:.1} at the end",
                volume.initial, volume.added, volume.lost, volume.remaining
            ),
            format!("flooded: {:.0} square metres", self.flooded_area()),
        ];
        lines.extend(
            self.buildings().map(|[count, wet]| format!("buildings: {wet} of {count} flooded")),
        );
        lines.extend(self.gauges().map(
            |GaugeRecord { name, bed, peak_depth: depth, arrival, .. }| {
                let arrival =
                    arrival.map_or("never reached".into(), |it| format!("reached at {it:.1} s"));
                format!(
                    "gauge {name:?}: peak level {:.2} m, {depth:.2} m deep, {arrival}",
                    bed + depth
                )
            },
        ));
        lines.extend(self.sections().map(|SectionRecord { name, hydrograph }| {
            let Hydrograph { peak, volume, .. } = hydrograph;
            format!("section {name:?}: peak {peak:.2} cubic metres a second, {volume:.1} in all")
        }));
        lines.join("\n")
    }
}

/// Metres to a hundredth of a millimetre, under which water counts as none.
fn rounded(metres: f64) -> f64 {
    (metres * 1e5).round() / 1e5 + 0.0
}
