//! `eyewall simulate`: a flow run to its end, written as maps, outlines and tables.

mod every;
mod summary;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use glam::DVec2;

use super::Progress;
use super::flood::{progress_bar, solver_runtime};
use crate::diagnostic::{Error, Result, tell};
use crate::export::{geojson, labelled_geotiff};
use crate::import::{Heightmap, Location};
use crate::output::OutputFolder;
use crate::solver::{Report, Stops, play_to_end, run_with_stops};
use crate::world::{Flow, MAX_DEPTH_FILE, MAX_LEVEL_FILE, Outline, Shared, World, max_depths_in};

/// A map's values from a finished run, on the flow's grid.
type Map = fn(&Report) -> &[f32];

/// Each one's name and unit.
const MAPS: &[(&str, &str, Map)] = &[
    ("depth.tif", "metre", |report| &report.depth),
    (MAX_DEPTH_FILE, "metre", |report| &report.max_depth),
    (MAX_LEVEL_FILE, "metre", |report| &report.max_level),
];
const MAPS_OF_SPEED: &[(&str, &str, Map)] = &[
    ("hazard.tif", "m2/s", |report| &report.hazard),
    ("max_speed.tif", "m/s", |report| &report.max_speed),
];
/// It also lists the checksums of the others.
const ARRIVAL: &str = "arrival.tif";
const CHANGE: &str = "change.tif";
const EXTENT: &str = "extent.geojson";
const BUILDINGS: &str = "buildings.geojson";
const GAUGES: &str = "gauges.csv";
const SECTIONS: &str = "sections.csv";
/// The steps that `Progress` hears of.
const STEPS: u64 = 1000;

/// A finished run.
pub(crate) struct Simulated {
    world: World,
    flow: Shared<Flow>,
    report: Report,
    /// All that was ever flooded.
    extent: Outline,
    /// The greatest beside each of a town's buildings.
    building_depths: Vec<f32>,
}

fn flow_of(world: &World) -> Result<(&Shared<Flow>, &Heightmap)> {
    let found = world.flow.as_ref().zip(world.survey.as_deref());
    found.ok_or(Error::new("the scene has nothing to simulate; add a [flow] with a `duration`"))
}

/// Runs a world's flow, and writes nothing.
pub(super) fn run(world: &World, progress: Progress) -> Result<Simulated> {
    run_stopping(world, None, progress)
}

fn run_stopping(world: &World, stops: Option<Stops>, progress: Progress) -> Result<Simulated> {
    let (flow, _) = flow_of(world)?;
    let mut bar = progress_bar(flow.duration);
    let progress = |seconds: f64| {
        bar(seconds);
        progress((seconds / flow.duration * STEPS as f64) as u64, STEPS)
    };
    let (gauges, sections) = (&world.gauges, &world.sections);
    let report = match &flow.playback {
        Some(playback) => play_to_end((flow, playback), gauges, sections, stops, progress)?,
        None => run_with_stops(&mut solver_runtime()?, flow, (gauges, sections), stops, progress)?,
    };
    let mut extent = Outline::of_flooding(flow, &report.max_depth);
    report.flooded_area.inspect(|&own| extent.properties["flooded_area"] = own.into());
    let depths = world.building_gauges.as_ref().map(|it| it.depths(&report.max_depth));
    let building_depths = depths.unwrap_or_default();
    Ok(Simulated { world: world.clone(), flow: flow.clone(), report, extent, building_depths })
}

/// Runs a world's flow and writes its results into a folder. Earlier results stay until all of the
/// new ones are whole. `against` is the folder of another run, and `every` the seconds between maps
/// of the depth.
pub(crate) fn simulate(
    world: &World,
    folder: &Path,
    against: Option<&Location>,
    every: Option<f64>,
    progress: Progress,
) -> Result<Simulated> {
    let ((flow, survey), inputs) = (flow_of(world)?, world.scene.inputs());
    // Both folders are tried first, so that a wrong one does not cost a run.
    let before = against.map(|it| max_depths_in(it, flow, survey)).transpose()?;
    let optional = [
        (CHANGE, before.is_some()),
        (BUILDINGS, world.building_gauges.is_some()),
        (SECTIONS, !world.sections.is_empty() && flow.has_velocity()),
    ];
    let of_speed = MAPS_OF_SPEED.iter().map(|(name, ..)| (*name, flow.has_velocity()));
    let optional = Vec::from_iter(optional.into_iter().chain(of_speed));
    let times = every.map(|it| every::times(flow.duration, it)).transpose()?.unwrap_or_default();
    let series = BTreeSet::from_iter(times.iter().map(|&time| every::name(time)));
    let earlier = Vec::from_iter(every::present_names(folder).filter(|it| !series.contains(it)));
    let names = MAPS.iter().map(|(name, ..)| *name).chain([EXTENT, GAUGES, ARRIVAL]);
    let names = names
        .chain(optional.iter().filter(|it| it.1).map(|it| it.0))
        .chain(series.iter().map(String::as_str));
    let mut folder = OutputFolder::begin(folder, inputs, names, ARRIVAL)?;
    optional.iter().filter(|it| !it.1).for_each(|(name, _)| folder.remove(name));

    earlier.iter().for_each(|name| folder.remove(name));

    let lattice = flow.grid.lattice();
    let mut add_map = |name: &str, unit: &str, values: &[f32]| {
        folder.add(name, |file| labelled_geotiff(file, survey, &lattice, values, unit, ""))
    };
    let visit = &mut |time, depths: &[f32]| add_map(&every::name(time), "metre", depths);
    let run = run_stopping(world, Some(Stops { times: &times, visit }), progress)?;
    let report = &run.report;
    let mut maps = MAPS.iter().chain(MAPS_OF_SPEED.iter().filter(|_| flow.has_velocity()));
    maps.try_for_each(|&(name, unit, map)| add_map(name, unit, map(report)))?;
    if let Some(before) = before {
        let change = report.max_depth.iter().zip(before).map(|(now, then)| now - then);
        add_map(CHANGE, "metre", &Vec::from_iter(change))?;
    }
    run.add_outlines(&mut folder, survey)?;
    run.add_tables(&mut folder)?;
    folder.finish(|file, checksums| {
        labelled_geotiff(file, survey, &lattice, &report.arrival, "s", checksums)
    })?;
    Ok(run)
}

impl Simulated {
    fn add_outlines(&self, folder: &mut OutputFolder, survey: &Heightmap) -> Result<()> {
        if survey.lon_lat(DVec2::ZERO).is_none() {
            tell(format_args!(
                "warning: {EXTENT} is in the maps' own coordinates; for longitude and latitude, set terrain.crs"
            ));
        }
        let mut add = |name, outlines| {
            folder.add(name, |file| writeln!(file, "{}", geojson(outlines, survey)))
        };
        add(EXTENT, vec![self.extent.clone()])?;
        let mut town = self.world.building_gauges.iter();
        town.try_for_each(|it| add(BUILDINGS, it.outlines(&self.building_depths)))
    }

    fn add_tables(&self, folder: &mut OutputFolder) -> Result<()> {
        let gauges = self.gauges().map(|gauge| (gauge.name, gauge.levels()));
        folder.add(GAUGES, |file| write_table(file, &self.report.times, gauges.collect()))?;
        if self.report.sections.is_empty() {
            return Ok(());
        }
        let sections = self.sections().map(|section| (section.name, section.discharges()));
        folder.add(SECTIONS, |file| write_table(file, &self.report.times, sections.collect()))
    }
}

/// Each column has a name, and a value at each of the times.
fn write_table(
    file: &mut dyn Write,
    times: &[f64],
    columns: Vec<(&str, Vec<f64>)>,
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(
        ["time".to_owned()].into_iter().chain(columns.iter().map(|it| as_text(it.0))),
    )?;
    for (row, &time) in times.iter().enumerate() {
        let values = columns.iter().map(|(_, values)| values[row]);
        table.write_record([time].into_iter().chain(values).map(|value| value.to_string()))?;
    }
    table.flush()
}

/// A spreadsheet would run a name that begins as a formula does.
fn as_text(name: &str) -> String {
    let is_formula =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    if is_formula { format!("'{name}") } else { name.to_owned() }
}
