//! The command line: results go to stdout, messages to stderr, and failures into the exit status.

mod args;
mod info;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use serde_json::json;

use crate::diagnostic::{Error, Result, printable, tell};
use crate::offline::{self, Clip, Target};
use crate::options::Options;
use crate::quality::Quality;
use crate::renderer::Renderer;
use crate::scene::schema::SCHEMA;
use crate::scene::{Scene, builtin_scenes};
use crate::shot::{Aim, Shot};
use crate::world::{Flight, Moment, World};
use args::{BenchArgs, Command, CommandLine, RenderArgs};

/// The whole of the `eyewall` program.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    crate::embedded::provide();
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("eyewall=warn"))
        .format(|stderr, record| match record.level() {
            log::Level::Warn => writeln!(stderr, "warning: {}", printable(record.args())),
            level => {
                writeln!(stderr, "{}: {}", level.as_str().to_lowercase(), printable(record.args()))
            }
        })
        .init();
    let outcome = run(CommandLine::parse());
    // The viewer may close while another thread is still unpacking an archive.
    crate::output::remove_temporary_folders();
    match outcome {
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
        #[cfg(feature = "window")]
        None => crate::viewer::run(line.scene.open()?, line.options),
        #[cfg(not(feature = "window"))]
        None => {
            Err(crate::Error::new("this build has no window; name a command, such as `render`"))
        }
        Some(Command::Render(args)) => render(&args),
        Some(Command::Info { scene, when, json }) => {
            let world = survey(&scene.open()?.filled_at(when.time))?;
            let flood = offline::flood_at(&world, when.time)?.and_then(|it| it.figures(&world));
            let moment = Moment { flood: flood.map(Arc::new), ..world.at(when.time) };
            print(if json { format!("{:#}", moment.figures()) } else { info::text(&moment) })
        }
        Some(Command::Export { scene, when, output, web: true, view, title, .. }) => {
            let world = World::load(&scene.open()?).inspect(tell_notices)?;
            let start = Shot::new(&world, view.as_deref())?.at_time(when.time);
            offline::export_site(&world, &start, title.as_deref(), &output, &mut |_, _| Ok(()))
        }
        Some(Command::Export { scene, when, output, terrain, max_error, .. }) => {
            let (scene, max_error) = (scene.open()?, max_error.map(|metres| metres as f32));
            if offline::is_folder(&output) {
                let world = World::load(&scene).inspect(tell_notices)?;
                let shot = Shot::new(&world, None)?.at_time(when.time);
                return offline::export(&world, &shot, &output, max_error, &mut |_, _| Ok(()));
            }
            if crate::pack::is_pack(&output) {
                return crate::export::write_pack(
                    &World::load(&scene).inspect(tell_notices)?,
                    &output,
                );
            }
            let with_terrain = terrain || max_error.is_some();
            let world = survey(&scene.filled_at(when.time))?;
            let run_flow = || offline::flood_at(&world, when.time);
            crate::export::write(&world.at(when.time), run_flow, &output, with_terrain, max_error)
        }
        Some(Command::Simulate { scene, output, every, against, json }) => {
            let mut scene = scene.open()?;
            // It draws nothing, and may be about to write the run that the picture is compared with.
            scene.keys.picture = Default::default();
            let world = survey(&scene)?;
            let against = against.map(|folder| scene.inputs().on_disk(folder));
            let run =
                offline::simulate(&world, &output, against.as_ref(), every, &mut |_, _| Ok(()))?;
            print(if json { format!("{:#}", run.json()) } else { run.text() })
        }
        Some(Command::Bench(args)) => bench(&args),
        Some(Command::Graph { scene, options }) => {
            let (mut renderer, world, shot) = prepare(&scene.open()?, &options, Quality::High)?;
            print(renderer.diagram(&world, &shot)?)
        }
        Some(Command::Schema) => print(format!("{:#}", *SCHEMA)),
    }
}

fn render(args: &RenderArgs) -> Result<()> {
    let RenderArgs { output, options, fps, .. } = args;
    let choose = |frames| {
        Target::choose(output, frames, args.resume)
            .unwrap_or_else(|remedy| wrong_command_line("render", &remedy))
    };
    // A wrong command line is told before a wrong scene, unless it takes the scene to tell.
    let is_open_ended = args.frames.is_none() && Target::is_clip(output);
    if args.frames.is_none() && !is_open_ended && (args.fly || args.resume) {
        wrong_command_line(
            "render",
            "--fly and --resume are for a clip; give a folder or a video, and --frames",
        );
    }
    let target = (!is_open_ended).then(|| choose(args.frames.clone()));
    let scene = args.scene.open()?;
    let to_end = |scene: &Scene| choose(offline::frames_to_end(scene, options.time, *fps));
    // Only a world knows how long its results are.
    let target = target.or_else(|| scene.keys.results().is_none().then(|| to_end(&scene)));
    let (mut renderer, world, mut shot) = prepare(&scene, options, Quality::High)?;
    let target = target.unwrap_or_else(|| to_end(&world.scene));
    (shot.interval, shot.samples, shot.shutter) = (1.0 / fps, args.samples, args.shutter as f32);
    if args.fly {
        shot.aim = Aim::Flight(Arc::new(Flight::new(
            &world,
            options.view.as_deref(),
            shot.time,
            args.leg,
        )?));
    }
    let clip = Clip { world: &world, start: shot, fps: *fps };
    target.write(&mut renderer, &clip, &args.output, &mut offline::progress_bar())
}

fn bench(args: &BenchArgs) -> Result<()> {
    let run = |scene: Result<Scene>, launched| {
        let (mut renderer, world, shot) = prepare(&scene?, &args.options, Quality::Medium)?;
        offline::bench(&mut renderer, &world, &shot, args.frames, args.fly, launched)
    };
    if !args.all {
        let launched = Instant::now();
        let report = run(args.scene.open(), launched)?;
        return print(if args.json { format!("{:#}", json!(report)) } else { report.to_string() });
    }
    let mut reports = Vec::new();
    for (name, _) in builtin_scenes() {
        tell(format_args!("timing {name}"));
        reports.push((name, run(args.scene.open_as(name.as_ref()), Instant::now())?));
    }
    let by_name = reports.iter().map(|(name, report)| (name.to_string(), json!(report)));
    print(match args.json {
        true => format!("{:#}", serde_json::Value::from_iter(by_name)),
        false => offline::bench_table(&reports),
    })
}

/// Loads no more than `info`, `export` and `simulate` need.
fn survey(scene: &Scene) -> Result<World> {
    World::survey_only(scene)
        .inspect(tell_notices)
        .and_then(|world| Renderer::check(&world).map(|()| world))
}

/// The scene comes before the GPU, so that its errors show on any machine.
fn prepare(scene: &Scene, options: &Options, quality: Quality) -> Result<(Renderer, World, Shot)> {
    let world = World::load(scene).inspect(tell_notices)?;
    Renderer::check(&world)?;
    let shot = options.shot(&world, quality)?;
    let mut renderer = Renderer::new()?.with_bake_cache();
    if let Some(folder) = &options.shaders {
        renderer.load_shaders(&scene.inputs().on_disk(folder))?;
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
    match writeln!(std::io::stdout(), "{}", printable(text.trim_end())) {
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
