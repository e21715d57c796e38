//! Draws 20,000 small frames with resizes and reloads, and prints the process's memory as it goes.

use eyewall::{Quality, Renderer, Scene, Shot, World};

const SCENES: [&str; 5] = ["storm", "lake", "ocean", "rain", "toon"];
const ROUNDS: u32 = 8;
const FRAMES_A_LOAD: u32 = 500;

/// As Linux reports it.
fn resident_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmRSS:")?.trim().to_owned()))
}

fn main() -> Result<(), eyewall::Error> {
    let mut renderer = Renderer::new()?;
    let mut frames = 0;
    for _ in 0..ROUNDS {
        for scene in SCENES {
            let world = World::load(&Scene::open(scene)?)?;
            for _ in 0..FRAMES_A_LOAD {
                let resizes = frames / 20;
                let shot = Shot::new(&world, None)?
                    .with_quality(Quality::Low)
                    .with_size(32 + resizes % 31, 18 + resizes % 17)
                    .at_time(f64::from(frames) / 60.0);
                renderer.render(&world, &shot)?;
                frames += 1;
            }
        }
        println!("{frames:>6} frames: {}", resident_memory().as_deref().unwrap_or("not known"));
    }
    Ok(())
}
