//! The commands and flags. Their doc comments are the text of `--help`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use crate::diagnostic::Result;
use crate::options::{Options, pair, within};
use crate::scene::{Scene, Source};
use crate::shot::MOST_SAMPLES;

/// A real-time water and weather renderer for your own terrain.
///
/// With no command it opens a window, where F1 lists the keys.
#[derive(Parser)]
#[command(name = "eyewall", version, args_conflicts_with_subcommands = true)]
#[command(mut_arg("scene", |scene| scene.required(false).default_value("storm")))]
pub(super) struct CommandLine {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Render a still, numbered frames or a video, with no window
    Render(RenderArgs),
    /// Report what was loaded, and the figures of each lake and of the flood
    Info {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        when: When,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a pack, a web site or a folder for an engine; or the water's meshes, depths or outlines
    Export {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        when: When,
        /// A pack, in a .eyewall; a folder, ending in /; meshes in a .glb, .ply or .obj; depths in a .tif; outlines in a .geojson
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Write a static site that plays the scene in a browser, from --time on
        #[arg(long, conflicts_with_all = ["terrain", "max_error"])]
        web: bool,
        /// The named view that the site starts from
        #[arg(long, value_name = "NAME", requires = "web")]
        view: Option<String>,
        /// The site's title [default: the scene's name]
        #[arg(long, value_name = "TEXT", requires = "web")]
        title: Option<String>,
        /// Write the terrain too
        #[arg(long)]
        terrain: bool,
        /// Simplify the ground, leaving no sample farther off it than this
        #[arg(long, value_name = "METRES", value_parser = within(0.0, 1e6))]
        max_error: Option<f64>,
    },
    /// Run the scene's [flow] to its end, and write its maps and gauges
    Simulate {
        #[command(flatten)]
        scene: SceneArgs,
        /// A folder for the maps, outlines and tables
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Another run's folder: also write change.tif, this run's greatest depth less that one's
        #[arg(long, value_name = "DIR")]
        against: Option<PathBuf>,
        /// Also write the depth this many simulated seconds apart, as a folder that flow.results plays
        #[arg(long, value_name = "SECONDS", value_parser = within(1e-3, 1e9))]
        every: Option<f64>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Time frames and passes, with no window
    Bench(BenchArgs),
    /// Print the frame graph as Mermaid
    Graph {
        #[command(flatten)]
        scene: SceneArgs,
        #[command(flatten)]
        options: Options,
    },
    /// Print the JSON Schema of scene files, for editors
    Schema,
}

#[derive(Args)]
pub(super) struct RenderArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// A .png or .exr (linear); or, for a clip, a folder or an .mp4, .mov, .mkv or .webm
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Render frames A to B-1 [default: to the end of the scene's flow and tracks]
    #[arg(long, value_name = "A..B", value_parser = frames)]
    pub frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, default_value_t = 30.0, value_parser = within(1e-3, 1e4))]
    pub fps: f64,
    /// Fly a loop through the scene's views
    #[arg(long)]
    pub fly: bool,
    /// Seconds of flight from one view to the next
    #[arg(long, value_name = "SECONDS", default_value_t = 5.0, requires = "fly")]
    #[arg(value_parser = within(1e-3, 1e6))]
    pub leg: f64,
    /// Keep the whole frames of this same clip that the folder already has
    #[arg(long)]
    pub resume: bool,
    /// Average so many jittered pictures for each frame [default: what the quality and size call for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SAMPLES)))]
    pub samples: Option<u32>,
    /// Spread them over this share of the frame's time, for motion blur; 0.5 is a film camera's
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = within(0.0, 1.0))]
    pub shutter: f64,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct When {
    /// The scene time at which its flood and its tracks are read
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = within(-1e12, 1e12))]
    pub time: f64,
}

#[derive(Args)]
#[command(mut_arg("scene", |scene| {
    scene.required(false).required_unless_present("all").default_value_if("all", "true", "storm")
}))]
pub(super) struct BenchArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Time every built-in scene, and print a table
    #[arg(long, conflicts_with_all = ["scene", "view"])]
    pub all: bool,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Move the camera and toggle effects meanwhile
    #[arg(long)]
    pub fly: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct SceneArgs {
    /// A scene file, a pack, a heightmap, or a built-in scene: storm, gale, flood, town, lake, ocean, rain or toon
    scene: PathBuf,
    /// Override a scene key with a TOML value, as in lake.0.level=12.5; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Flood the terrain from its lowest point up to this elevation
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    water: Option<f64>,
    /// Show another scene beside it, under the same camera and clock
    #[arg(long, value_name = "SCENE")]
    compare: Option<PathBuf>,
    /// Show it beside itself without this key, such as flow.wall; repeatable
    #[arg(long, value_name = "KEY")]
    compare_without: Vec<String>,
}

impl SceneArgs {
    pub(super) fn open(&self) -> Result<Scene> {
        self.open_as(&self.scene)
    }

    /// With the same overrides.
    pub(super) fn open_as(&self, scene: &Path) -> Result<Scene> {
        let mut source = Source::open(scene)?;
        if let Some(level) = self.water {
            source.flood(level)?;
        }
        source.compare(self.compare.as_deref(), &self.compare_without);
        for (key, value) in &self.set {
            source.set(key, value);
        }
        Scene::from_source(source)
    }
}

fn frames(text: &str) -> Result<Range<u32>, &'static str> {
    let (first, end) = pair(text, "..").ok_or("write it like 0..120")?;
    if first < end { Ok(first..end) } else { Err("A..B is frames A to B-1, so B must be above A") }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it like rain.rate=50")?;
    Ok((key.to_owned(), value.to_owned()))
}
