//! The command line: results go to stdout, messages to stderr, and failures into the exit status.

mod args;
mod info;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};

use crate::diagnostic::{Error, Result, tell};
use crate::offline::{self, Clip, Flight, Target};
use crate::options::Options;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::scene::schema::SCHEMA;
use crate::shot::Shot;
use crate::world::World;
use args::{BenchArgs, Command, CommandLine, RenderArgs, SceneArgs};

/// The whole of the `eyewall` program.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("eyewall=warn"))
        .format(|stderr, record| match record.level() {
            log::Level::Warn => writeln!(stderr, "warning: {}", record.args()),
            level => writeln!(stderr, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();
    match run(CommandLine::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(line: CommandLine) -> Result<()> {
    if line.command.is_some() {
        crate::output::remove_drafts_on_signals();
    }
    match line.command {
        None => crate::viewer::run(line.scene.open()?, line.options),
        Some(Command::Render(args)) => render(&args),
        Some(Command::Info { scene, json }) => {
            let world = survey(&scene)?;
            print(if json { format!("{:#}", info::json(&world)) } else { info::text(&world) })
        }
        Some(Command::Export { scene, output, terrain }) => {
            crate::export::write(&survey(&scene)?, &output, terrain)
        }
        Some(Command::Simulate { scene, output, json }) => {
            let run = offline::simulate(&survey(&scene)?, &output)?;
            print(if json { format!("{:#}", run.json()) } else { run.text() })
        }
        Some(Command::Bench(args)) => bench(&args),
        Some(Command::Graph { scene, options }) => {
            let (mut renderer, world, shot) = prepare(&scene, &options, Quality::High)?;
            print(renderer.diagram(&world, &shot)?)
        }
        Some(Command::Schema) => print(format!("{:#}", *SCHEMA)),
    }
}

fn render(args: &RenderArgs) -> Result<()> {
    let target = Target::choose(&args.output, args.frames.clone(), args.resume)
        .unwrap_or_else(|remedy| wrong_command_line("render", &remedy));
    let (mut renderer, world, mut shot) = prepare(&args.scene, &args.options, Quality::High)?;
    shot.interval = 1.0 / args.fps;
    let flight = args.fly.then(|| Flight::new(&world, args.options.view.as_deref(), args.leg));
    let clip = Clip { world: &world, start: shot, fps: args.fps, flight: flight.transpose()? };
    target.write(&mut renderer, &clip, &args.output)
}

fn bench(args: &BenchArgs) -> Result<()> {
    let launched = Instant::now();
    let (mut renderer, world, shot) = prepare(&args.scene, &args.options, Quality::Medium)?;
    let report = offline::bench(&mut renderer, &world, &shot, args.frames, args.fly, launched)?;
    print(if args.json { format!("{:#}", serde_json::json!(report)) } else { report.to_string() })
}

/// Loads no more than `info`, `export` and `simulate` need.
fn survey(scene: &SceneArgs) -> Result<World> {
    World::survey_only(&scene.open()?).inspect(tell_notices)
}

/// The scene comes before the GPU, so that its errors show on any machine.
fn prepare(
    scene: &SceneArgs,
    options: &Options,
    quality: Quality,
) -> Result<(Renderer, World, Shot)> {
    let world = World::load(&scene.open()?).inspect(tell_notices)?;
    let shot = options.shot(&world, quality)?;
    let mut renderer = Renderer::new()?;
    if let Some(folder) = &options.shaders {
        renderer.load_shaders(folder)?;
    }
    Ok((renderer, world, shot))
}

fn tell_notices(world: &World) {
    for notice in &world.notices {
        tell(format_args!("warning: {notice}"));
    }
}

/// A reader that has heard enough, such as `head`, is no failure.
fn print(text: String) -> Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Exits as clap does, with the usage of `command` and status 2.
fn wrong_command_line(command: &str, remedy: &str) -> ! {
    let mut line = CommandLine::command();
    line.build();
    let mut command = line.find_subcommand(command).unwrap_or(&line).clone();
    command.error(clap::error::ErrorKind::ValueValidation, remedy).exit()
}
