//! Prints a scene's lakes and renders it to `still.png`: `cargo run --example still -- lake`.

use eyewall::{Quality, Renderer, Scene, Shot, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scene = Scene::open(std::env::args().nth(1).unwrap_or_else(|| "lake".to_owned()))?;
    let world = World::load(&scene)?;
    for lake in world.lakes() {
        println!("{} holds {:.0} cubic metres", lake.name(), lake.volume());
    }

    let shot = Shot::new(&world, None)?.at_time(4.0).with_quality(Quality::Medium);
    Renderer::new()?.render(&world, &shot)?.save("still.png")?;
    Ok(())
}
