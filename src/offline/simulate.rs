//! `eyewall simulate`: a flow run to its end, written as maps and a table of gauges.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::diagnostic::{Error, Result, as_written, tell};
use crate::gpu::Gpu;
use crate::graph::Runtime;
use crate::output::Draft;
use crate::solver::{Report, run_to_end};
use crate::world::{Flow, Shared, World};

const MAPS: [&str; 4] = ["depth.tif", "max_depth.tif", "max_speed.tif", "arrival.tif"];
const TABLE: &str = "gauges.csv";
/// Parts of the progress bar.
const PARTS: u64 = 10_000;
/// A log hears of the time left this soon.
const FIRST_LINE: Duration = Duration::from_secs(5);

/// A finished run.
pub(crate) struct Simulated {
    flow: Shared<Flow>,
    report: Report,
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
    let begin = |name: &str| Draft::begin(&folder.join(name));
    MAPS.into_iter().chain([TABLE]).try_for_each(|name| begin(name).map(drop))?;

    let mut runtime = Runtime::new(Gpu::headless()?, crate::shaders::builtin());
    let report = run_to_end(&mut runtime, flow, progress_bar(flow.duration))?;
    let simulated = Simulated { flow: flow.clone(), report };

    let Report { depth, max_depth, max_speed, arrival, .. } = &simulated.report;
    let mut drafts = Vec::new();
    for (name, map) in MAPS.into_iter().zip([depth, max_depth, max_speed, arrival]) {
        let lattice = flow.grid.lattice();
        drafts
            .push(begin(name)?.write(|file| crate::export::geotiff(file, survey, &lattice, map))?);
    }
    drafts.push(begin(TABLE)?.write(|file| simulated.write_table(file))?);
    Draft::finish_all(drafts)?;
    Ok(simulated)
}

/// A terminal gets a bar. A log gets a line for each tenth, and more if those are far apart.
fn progress_bar(duration: f64) -> impl FnMut(f64) {
    let style = ProgressStyle::with_template("{wide_bar} {msg}");
    let bar = ProgressBar::new(PARTS).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let mut line_due = FIRST_LINE;
    move |seconds| {
        let (earlier, part) = (bar.position(), (seconds / duration * PARTS as f64) as u64);
        bar.set_position(part);
        // The bar's own estimate needs it to have moved, which on a long run takes minutes.
        let left = bar.elapsed().as_secs_f64() * (duration / seconds - 1.0);
        let left = HumanDuration(Duration::try_from_secs_f64(left).unwrap_or_default());
        let decimals = if duration < 100.0 { 2 } else { 0 };
        bar.set_message(format!("{seconds:.decimals$} of {duration} s, {left:#} left"));
        let is_due = part * 10 / PARTS > earlier * 10 / PARTS || bar.elapsed() > line_due;
        if is_due && !std::io::stderr().is_terminal() {
            tell(format_args!("{}", bar.message()));
            line_due = FIRST_LINE + 2 * bar.elapsed();
        }
    }
}

impl Simulated {
    fn peaks(&self) -> impl Iterator<Item = Peak<'_>> {
        let Self { flow, report } = self;
        flow.gauges.iter().filter_map(|(name, cell)| {
            let index = flow.grid.index(*cell)?;
            Some(Peak {
                name,
                bed: flow.heights.elevation(flow.bed(*cell)?),
                depth: report.max_depth[index].into(),
                arrival: Some(as_written(report.arrival[index])).filter(|time| !time.is_nan()),
            })
        })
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
        let Self { flow, report } = self;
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
            "gauges": Vec::from_iter(gauges),
        })
    }

    pub(crate) fn text(&self) -> String {
        let Self { flow, report } = self;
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
