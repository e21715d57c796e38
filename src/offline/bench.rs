//! Frame and pass times, and what a frame costs. Each frame is waited for, so that none overlaps the next.

use std::fmt;
use std::time::Instant;

use serde::Serialize;

use crate::diagnostic::Result;
use crate::graph::Budget;
use crate::renderer::Renderer;
use crate::scene::Effects;
use crate::shot::{Aim, Shot};
use crate::world::World;

/// As the viewer chooses for its window.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const FRAME_SECONDS: f64 = 1.0 / 60.0;
const WARM_UP_FRAMES: u32 = 3;

const FLYING_METRES_A_SECOND: f32 = 20.0;
const FLYING_RADIANS_A_SECOND: f32 = 0.2;

/// The fields of `bench --json`.
#[derive(Serialize)]
pub(crate) struct Report {
    adapter: String,
    driver: String,
    size: [u32; 2],
    quality: &'static str,
    frames: u32,
    first_frame_s: f64,
    frame_ms: Spread,
    cpu_ms: Spread,
    gpu_bytes: u64,
    #[serde(with = "BudgetFields")]
    budget: Budget,
    passes: Vec<Pass>,
}

#[derive(Serialize)]
#[serde(remote = "Budget")]
struct BudgetFields {
    waits: u64,
    passes: u64,
    draws: u64,
    triangles: u64,
    traffic_bytes: u64,
}

#[derive(Debug, PartialEq, Serialize)]
struct Spread {
    median: f64,
    p95: f64,
}

#[derive(Serialize)]
struct Pass {
    name: &'static str,
    /// The mean over all frames, those in which it did not run included.
    ms: f64,
}

pub(crate) fn bench(
    renderer: &mut Renderer,
    world: &World,
    start: &Shot,
    frames: u32,
    fly: bool,
    launched: Instant,
) -> Result<Report> {
    let target = renderer.gpu().target(start.size, FORMAT);
    let start = Shot { interval: FRAME_SECONDS, ..start.clone() };
    renderer.time_passes(true);
    time_frame(renderer, world, &start, &target)?;
    let first_frame_s = launched.elapsed().as_secs_f64();
    if fly {
        (0..Renderer::WARM_UP_STEPS)
            .try_for_each(|step| renderer.warm_up(world, &start, FORMAT, step))?;
    } else {
        renderer.warm_up_tracks(world, &start, FORMAT)?;
    }

    let (mut cpu_ms, mut frame_ms, mut passes) = (Vec::new(), Vec::new(), Vec::<Pass>::new());
    let mut budgets = Vec::new();
    for frame in 1..=WARM_UP_FRAMES + frames {
        let mut shot = start.clone().at_time(start.time + f64::from(frame) * FRAME_SECONDS);
        if fly {
            act_as_a_user(&mut shot, frame);
        }
        let (cpu, whole, budget) = time_frame(renderer, world, &shot, &target)?;
        let times = renderer.pass_times()?;
        if frame <= WARM_UP_FRAMES {
            continue;
        }
        cpu_ms.push(cpu);
        frame_ms.push(whole);
        budgets.push(budget);
        for (name, ms) in times {
            match passes.iter_mut().find(|pass| pass.name == name) {
                Some(pass) => pass.ms += ms,
                None => passes.push(Pass { name, ms }),
            }
        }
    }
    for pass in &mut passes {
        pass.ms = tidy(pass.ms / f64::from(frames));
    }
    Ok(Report {
        adapter: renderer.gpu().name(),
        driver: renderer.gpu().driver(),
        size: start.size.to_array(),
        quality: start.quality.name(),
        frames,
        first_frame_s: tidy(first_frame_s),
        frame_ms: Spread::of(frame_ms),
        cpu_ms: Spread::of(cpu_ms),
        gpu_bytes: renderer.gpu_bytes(),
        budget: Budget::mean(&budgets),
        passes,
    })
}

/// Milliseconds until submission, and until the GPU has finished; and what it cost.
fn time_frame(
    renderer: &mut Renderer,
    world: &World,
    shot: &Shot,
    target: &wgpu::Texture,
) -> Result<(f64, f64, Budget)> {
    let began = Instant::now();
    let budget = renderer.count_costs(|it| it.draw(world, shot, target).map(drop))?;
    let submitted = began.elapsed();
    renderer.gpu().wait()?;
    Ok((submitted.as_secs_f64() * 1e3, began.elapsed().as_secs_f64() * 1e3, budget))
}

/// Flies a level curve, and flips each effect in turn for one frame in three.
fn act_as_a_user(shot: &mut Shot, frame: u32) {
    shot.aim = Aim::Steered;
    let right_at_start = shot.camera.right();
    shot.camera.yaw += FLYING_RADIANS_A_SECOND * frame as f32 * FRAME_SECONDS as f32;
    let radius = FLYING_METRES_A_SECOND / FLYING_RADIANS_A_SECOND;
    shot.camera.position += ((right_at_start - shot.camera.right()) * radius).as_dvec3();
    if frame.is_multiple_of(3) {
        let name = Effects::NAMES[frame as usize / 3 % Effects::NAMES.len()];
        shot.effects.set(name, !shot.effects.is_on(name));
    }
}

impl Spread {
    /// By nearest rank. There is at least one value.
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let at = |percent: usize| tidy(values[(values.len() * percent).div_ceil(100) - 1]);
        Self { median: at(50), p95: at(95) }
    }
}

/// Drops the digits that no timer can vouch for.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// In Markdown, for a report. All were run alike.
pub(crate) fn table(reports: &[(&str, Report)]) -> String {
    let mut text = reports.first().map_or(String::new(), |(_, it)| it.heading() + "\n\n");
    text += "| Scene | Frame, ms | p95, ms | CPU, ms | Memory, MB | Waits | Passes | Draws | Triangles | Traffic, MB |\n";
    text += &format!("{}|\n", "| --- ".repeat(10));
    for (scene, Report { frame_ms: Spread { median, p95 }, cpu_ms, gpu_bytes, budget, .. }) in
        reports
    {
        let Budget { waits, passes, draws, triangles, traffic_bytes } = budget;
        let (cpu, [memory, traffic]) = (cpu_ms.median, [gpu_bytes, traffic_bytes].map(megabytes));
        text += &format!(
            "| {scene} | {median:.2} | {p95:.2} | {cpu:.2} | {memory:.0} | {waits} | {passes} | {draws} | {triangles} | {traffic:.0} |\n"
        );
    }
    text
}

fn megabytes(bytes: &u64) -> f64 {
    *bytes as f64 / 1e6
}

impl Report {
    fn heading(&self) -> String {
        let Self { adapter, driver, size: [width, height], quality, frames, .. } = self;
        format!("{adapter}; {driver}; {width}x{height}, {quality}, {frames} frames")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        writeln!(f, "{:<28}{:>9.2} s", "first frame", self.first_frame_s)?;
        for (name, Spread { median, p95 }) in [("frame", &self.frame_ms), ("CPU", &self.cpu_ms)] {
            writeln!(f, "{name:<28}{median:>9.2} ms median, {p95:.2} ms p95")?;
        }
        writeln!(f, "{:<28}{:>9.1} MB", "GPU memory", megabytes(&self.gpu_bytes))?;
        let Budget { waits, passes, draws, triangles, traffic_bytes } = self.budget;
        let counts =
            [("waits", waits), ("passes", passes), ("draws", draws), ("triangles", triangles)];
        counts.iter().try_for_each(|(name, count)| writeln!(f, "{name:<28}{count:>9}"))?;
        writeln!(f, "{:<28}{:>9.1} MB\n", "traffic", megabytes(&traffic_bytes))?;
        self.passes.iter().try_for_each(|Pass { name, ms }| writeln!(f, "{name:<28}{ms:>9.2} ms"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let falling = (1..=60).rev().map(f64::from).collect();
        assert_eq!(Spread::of(falling), Spread { median: 30.0, p95: 57.0 });
        assert_eq!(Spread::of(vec![7.0]), Spread { median: 7.0, p95: 7.0 });
    }
}
