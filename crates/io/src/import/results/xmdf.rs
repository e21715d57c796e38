//! TUFLOW's XMDF: values at the nodes of a mesh that is in a `.2dm` file of its own.

use std::io::BufRead;

use glam::{DVec2, DVec3};

use super::hdf5::Hdf5;
use super::{Adapted, Frame, Frames, Mesh, ResultsOptions, narrowed, times};
use crate::diagnostic::Result;
use crate::geo::metres_in;
use crate::import::context::ReadContext;
use crate::import::source::{Source, quoted};

/// The groups of its datasets.
struct Run {
    file: Hdf5,
    level: Option<String>,
    depth: Option<String>,
    velocity: Option<String>,
    bed: Option<String>,
}

pub(super) fn is_of(file: &Hdf5) -> bool {
    file.first_string("File Type").is_some_and(|it| it.eq_ignore_ascii_case("xmdf"))
}

/// From either of its two files.
pub(super) fn open(
    named: &Source,
    options: &ResultsOptions,
    context: &ReadContext,
) -> Result<Adapted> {
    let beside = |extension: &str, what: &str| {
        let name = format!("{}.{extension}", named.stem());
        let message = format!("it needs its {what}, {name}, in the same folder");
        context.beside(named, &name).ok_or(message)
    };
    let (source, mesh) = match &options.mesh {
        _ if named.extension() == "2dm" => {
            (beside("xmdf", "results").map_err(|it| named.error(it))?, named.clone())
        }
        Some(mesh) => (named.clone(), context.source(mesh)?),
        None => {
            let remedy = |it| named.error(format!("{it}, or else named as flow.results.mesh"));
            (named.clone(), beside("2dm", "mesh").map_err(remedy)?)
        }
    };
    let run = Run::find(Hdf5::open(&source)?)?;
    let (nodes, polygons) = read_2dm(&mesh)?;
    let group = run.main();
    if run
        .file
        .shape(&format!("{group}/Values"))
        .is_none_or(|it| it.get(1) != Some(&(nodes.len() as u64)))
    {
        return Err(source.error(format!(
            "it does not have a value for each of the {} nodes of {mesh}; name this run's own mesh \
             as flow.results.mesh",
            nodes.len()
        )));
    }
    let clock = run.file.text(group, "TimeUnits").and_then(|it| times::seconds_in(&it));
    let seconds = run.file.numbers(&format!("{group}/Times"), None)?;
    let seconds = seconds.iter().map(|it| it * clock.unwrap_or(3600.0)).collect();
    let unit = run.file.text(group, "DatasetUnits").and_then(|it| metres_in(&it));
    let has_velocity = run.velocity.is_some();
    let beds = nodes.iter().map(|it| it.z as f32).collect();
    let mesh = Mesh::of_polygons(nodes.iter().map(|it| DVec2::new(it.x, it.y)).collect(), polygons);
    let mut adapted = Adapted::new("tuflow-xmdf", mesh, seconds, run);
    (adapted.header.is_at_nodes, adapted.header.has_velocity) = (true, has_velocity);
    Ok(Adapted { beds, unit, ..adapted })
}

impl Run {
    /// The series if there is one, or else the maxima, as a flood of one time.
    fn find(file: Hdf5) -> Result<Self> {
        let within = |path: &String| {
            Vec::from_iter(file.groups(path).into_iter().map(|name| format!("{path}/{name}")))
        };
        let runs = Vec::from_iter(file.groups("/").into_iter().take(64));
        let mut folders =
            Vec::from_iter(runs.iter().flat_map(within).take(256).chain(runs.clone()));
        folders.sort_by_key(|path| (!path.ends_with("/Temporal"), !path.ends_with("/Maximums")));
        let found = folders.iter().find_map(|folder| {
            let groups = within(folder);
            let find = |name: &str| {
                let is_it = |path: &&String| path[folder.len() + 1..].eq_ignore_ascii_case(name);
                groups.iter().find(is_it).cloned()
            };
            let found = ["Water Level", "Depth", "Vector Velocity", "Bed Elevation"].map(find);
            (found[0].is_some() || found[1].is_some()).then_some(found)
        });
        let Some([level, depth, velocity, bed]) = found else {
            return Err(file.source.error(
                "it has no `Water Level` or `Depth`; add h or d to the model's Map Output Data Types",
            ));
        };
        Ok(Self { file, level, depth, velocity, bed })
    }

    fn main(&self) -> &str {
        self.level.as_deref().or(self.depth.as_deref()).unwrap_or_default()
    }
}

impl Frames for Run {
    fn read(&self, index: usize) -> Result<Frame> {
        let row = |group: Option<&str>, name: &str, index: usize| match group {
            Some(group) => self.file.numbers(&format!("{group}/{name}"), Some(index)).map(narrowed),
            None => Ok(Vec::new()),
        };
        let values = |group: &Option<String>| row(group.as_deref(), "Values", index);
        let rows =
            |group: &str, name: &str| self.file.shape(&format!("{group}/{name}"))?.first().copied();
        let is_fixed = self.bed.as_ref().is_some_and(|it| rows(it, "Values") == Some(1));
        let pairs = values(&self.velocity)?;
        Ok(Frame {
            levels: values(&self.level)?,
            depths: values(&self.depth)?,
            velocities: [0, 1].map(|axis| pairs.iter().skip(axis).step_by(2).copied().collect()),
            active: row(
                Some(self.main()).filter(|it| rows(it, "Active").is_some()),
                "Active",
                index,
            )?,
            beds: row(self.bed.as_deref(), "Values", if is_fixed { 0 } else { index })?,
            ..Frame::default()
        })
    }
}

/// Its nodes and its elements' corners, each in the order of their numbers.
fn read_2dm(source: &Source) -> Result<(Vec<DVec3>, Vec<Vec<u32>>)> {
    let (mut nodes, mut elements) = (Vec::new(), Vec::new());
    for (index, line) in source.open()?.split(b'\n').enumerate() {
        let line = line.map_err(|cause| source.damaged(cause))?;
        let line = String::from_utf8_lossy(&line);
        let mut words = line.split([' ', '\t', '\r', ',', '\u{feff}']).filter(|it| !it.is_empty());
        let card = words.next().unwrap_or_default().to_ascii_uppercase();
        let mut number = || {
            let word = words.next().unwrap_or_default();
            let message = || format!("{} is not a number; export the mesh again", quoted(word));
            word.parse::<f64>().map_err(|_| source.error_at(index + 1, message()))
        };
        // A quadratic element has a node between each two corners.
        let (corners, step) = match card.as_str() {
            "ND" => {
                nodes.push((number()? as u64, DVec3::new(number()?, number()?, number()?)));
                continue;
            }
            "E2L" | "E3L" => (0, 1),
            "E3T" => (3, 1),
            "E4Q" => (4, 1),
            "E6T" => (3, 2),
            "E8Q" | "E9Q" => (4, 2),
            _ => continue,
        };
        let id = number()? as u64;
        let listed = (0..corners * step).map(|_| number()).collect::<Result<Vec<_>>>()?;
        elements.push((id, Vec::from_iter(listed.iter().step_by(step).map(|&it| it as u64))));
    }
    if nodes.is_empty() || elements.is_empty() {
        return Err(source.error("it has no nodes or no elements; give the run's .2dm mesh"));
    }
    nodes.sort_by_key(|node| node.0);
    elements.sort_by_key(|element| element.0);
    let index =
        |id: u64| nodes.binary_search_by_key(&id, |it| it.0).map_or(u32::MAX, |it| it as u32);
    let polygons = elements.into_iter().map(|(_, ids)| ids.into_iter().map(index).collect());
    let polygons = polygons.collect();
    Ok((nodes.into_iter().map(|(_, node)| node).collect(), polygons))
}
