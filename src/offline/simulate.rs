//! `eyewall simulate`: a flow run to its end, written as maps and a table of gauges.

use std::io::Write;
use std::path::Path;

use glam::DVec2;
use serde_json::{Value, json};

use super::flood::{progress_bar, solver_runtime};
use crate::diagnostic::{Error, Result, as_written, tell};
use crate::export::{geojson, labelled_geotiff};
use crate::output::OutputFolder;
use crate::solver::{Report, run_to_end};
use crate::world::{Flow, Gauge, Outline, Shared, World};

/// A map's values from a finished run, on the flow's grid.
type Map = fn(&Report) -> &[f32];

/// Each one's name and unit.
const MAPS: &[(&str, &str, Map)] = &[
    ("depth.tif", "metre", |report| &report.depth),
    ("max_depth.tif", "metre", |report| &report.max_depth),
    ("max_level.tif", "metre", |report| &report.max_level),
    ("hazard.tif", "m2/s", |report| &report.hazard),
    ("max_speed.tif", "m/s", |report| &report.max_speed),
];
/// It also lists the checksums of the others.
const ARRIVAL: &str = "arrival.tif";
const EXTENT: &str = "extent.geojson";
const TABLE: &str = "gauges.csv";

/// A finished run.
pub(crate) struct Simulated {
    flow: Shared<Flow>,
    gauges: Vec<Gauge>,
    report: Report,
    /// Square metres that were ever flooded.
    flooded_area: f64,
}

/// What a gauge saw.
struct Peak<'a> {
    name: &'a str,
    bed: f64,
    depth: f64,
    arrival: Option<f64>,
}

/// Runs a world's flow and writes its results into a folder. Earlier results stay until all of the
/// new ones are whole.
pub(crate) fn simulate(world: &World, folder: &Path) -> Result<Simulated> {
    let (Some(flow), Some(survey)) = (&world.flow, &world.survey) else {
        return Err(Error::new(
            "the scene has nothing to simulate; add a [flow] with a `duration`",
        ));
    };
    // Tried first, so that a folder that cannot be written does not cost a run.
    let names = MAPS.iter().map(|(name, ..)| *name).chain([EXTENT, TABLE, ARRIVAL]);
    let mut folder = OutputFolder::begin(folder, world.scene.inputs(), names, ARRIVAL)?;

    let mut progress = progress_bar(flow.duration);
    let report = run_to_end(&mut solver_runtime()?, flow, &world.gauges, &[], |seconds| {
        progress(seconds);
        Ok(())
    })?;
    let extent = Outline::of_flooding(flow, &report.max_depth);
    let flooded_area = extent.properties["flooded_area"].as_f64().unwrap_or_default();
    let simulated =
        Simulated { flow: flow.clone(), gauges: world.gauges.clone(), report, flooded_area };

    let lattice = flow.grid.lattice();
    for (name, unit, map) in MAPS {
        folder.add(name, |file| {
            labelled_geotiff(file, survey, &lattice, map(&simulated.report), unit, "")
        })?;
    }
    if survey.lon_lat(DVec2::ZERO).is_none() {
        tell(format_args!(
            "warning: {EXTENT} is in the maps' own coordinates; for longitude and latitude, set terrain.crs"
        ));
    }
    folder.add(EXTENT, |file| writeln!(file, "{}", geojson(vec![extent], survey)))?;
    folder.add(TABLE, |file| simulated.write_table(file))?;
    folder.finish(|file, checksums| {
        labelled_geotiff(file, survey, &lattice, &simulated.report.arrival, "s", checksums)
    })?;
    Ok(simulated)
}

impl Simulated {
    fn peaks(&self) -> impl Iterator<Item = Peak<'_>> {
        let Self { flow, gauges, report, .. } = self;
        gauges.iter().zip(&report.peaks).zip(&report.gauges).filter_map(
            |((gauge, &depth), depths)| {
                let arrival = Some(as_written(report.arrival[flow.grid.index(gauge.cell)?]));
                // Ground above its cell's bed is reached later, at a time that only the table has.
                let row = || depths.iter().position(|&it| f64::from(it) > flow.wet_depth);
                let arrival =
                    if gauge.above_bed > 0.0 { row().map(|it| report.times[it]) } else { arrival };
                let arrival = arrival.filter(|time| !time.is_nan());
                Some(Peak { name: &gauge.name, bed: gauge.ground, depth: depth.into(), arrival })
            },
        )
    }

    fn write_table(&self, file: &mut dyn Write) -> std::io::Result<()> {
        let mut table = csv::Writer::from_writer(file);
        let names = self.peaks().map(|peak| as_text(peak.name));
        table.write_record(["time".to_owned()].into_iter().chain(names))?;
        for (row, time) in self.report.times.iter().enumerate() {
            let gauges = self.peaks().zip(&self.report.gauges);
            let levels = gauges.map(|(peak, depths)| rounded(peak.bed + f64::from(depths[row])));
            table.write_record([*time].into_iter().chain(levels).map(|value| value.to_string()))?;
        }
        table.flush()
    }

    pub(crate) fn json(&self) -> Value {
        let Self { flow, report, .. } = self;
        let gauges = self.peaks().map(|Peak { name, bed, depth, arrival }| {
            json!({
                "name": name,
                "peak_level": rounded(bed + depth),
                "peak_depth": rounded(depth),
                "arrival": arrival,
            })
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
            "flooded_area": self.flooded_area,
            "gauges": Vec::from_iter(gauges),
        })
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
            format!("flooded: {:.0} square metres", self.flooded_area),
        ];
        lines.extend(self.peaks().map(|Peak { name, bed, depth, arrival }| {
            let arrival =
                arrival.map_or("never reached".into(), |it| format!("reached at {it:.1} s"));
            format!("gauge {name:?}: peak level {:.2} m, {depth:.2} m deep, {arrival}", bed + depth)
        }));
        lines.join("\n")
    }
}

/// Metres to a hundredth of a millimetre, under which water counts as none.
fn rounded(metres: f64) -> f64 {
    (metres * 1e5).round() / 1e5 + 0.0
}

/// A spreadsheet would run a name that begins as a formula does.
fn as_text(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.to_owned() }
}
