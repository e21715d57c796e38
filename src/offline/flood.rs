//! A flow run to one time with no picture, for `info` and `export`.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::diagnostic::{Result, tell};
use crate::gpu::Gpu;

use crate::graph::Runtime;
use crate::solver::{FlowMoment, Simulation};
use crate::world::{FloodSnapshot, World};

/// Parts of the progress bar.
const PARTS: u64 = 10_000;
/// A log hears of the time left this soon.
const FIRST_LINE: Duration = Duration::from_secs(5);
const BETWEEN_REPORTS: Duration = Duration::from_millis(500);

/// The water at a scene time, if the world has a flow. Only solving it needs a GPU.
pub(crate) fn flood_at(world: &World, time: f64) -> Result<Option<FloodSnapshot>> {
    if world.flow_time(time) == 0.0 {
        return Ok(world.flow.as_deref().map(FloodSnapshot::initial));
    }
    if let Some(playback) = world.flow.as_ref().and_then(|it| it.playback.as_ref()) {
        return playback.snapshot(world.flow_time(time)).map(Some);
    }
    let (runtime, mut simulation) = (&mut solver_runtime()?, Simulation::default());
    let mut progress = progress_bar(world.flow_time(time));
    let moment = FlowMoment { time, ..FlowMoment::default() };
    while let reached = simulation.seek(runtime, world, moment, Some(BETWEEN_REPORTS))?
        && reached < time
    {
        runtime.wait()?;
        progress(world.flow_time(reached));
    }
    // The last batch was only a guess at the steps that were left.
    simulation.seek(runtime, world, moment, None)?;
    simulation.snapshot(runtime, world, time)
}

pub(super) fn solver_runtime() -> Result<Runtime> {
    Ok(Runtime::new(Gpu::headless()?, crate::shaders::builtin()))
}

/// A terminal gets a bar. A log gets a line for each tenth, and more if those are far apart.
pub(super) fn progress_bar(duration: f64) -> impl FnMut(f64) {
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
