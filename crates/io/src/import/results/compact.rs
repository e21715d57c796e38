//! A run as a pack holds it: one file for the mesh, and beside it one for each stored time.

use std::sync::Arc;

use glam::{DAffine2, DVec2, UVec2};
use serde::{Deserialize, Serialize};

use super::frame::beds_in_metres;
use super::times::{LONGEST, MAX_TIMES};
use super::{Frame, Frames, Mesh, Results, ResultsHeader, VolumeCurves};
use crate::diagnostic::{Error, Result};
use crate::import::Location;
use crate::pack::{ArrayReader, ArrayWriter};

const RUN: &str = "run";
const TIME: &str = "fields";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct RunHeader {
    version: u32,
    /// Columns and rows, and their place on the map; absent for a mesh of polygons.
    grid: Option<([u32; 2], [f64; 6])>,
    run: ResultsHeader,
}

#[derive(Serialize, Deserialize)]
struct TimeHeader {}

fn time_name(index: usize) -> String {
    format!("{index:05}.{TIME}")
}

impl Results {
    /// Gives `add` each file's name within `folder` and its bytes, and returns the name to open.
    pub fn write_compact(
        &self,
        folder: &str,
        mut add: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Result<String> {
        let (grid, starts, corners) = match &self.mesh {
            Mesh::Grid { size, map_from_cell } => {
                (Some((size.to_array(), map_from_cell.to_cols_array())), &[][..], &[][..])
            }
            Mesh::Polygons { starts, corners, .. } => (None, &starts[..], &corners[..]),
        };
        let header = RunHeader { version: VERSION, grid, run: self.header.clone() };
        let run = ArrayWriter::new(RUN, &header).with(self.mesh.nodes()).with(starts).with(corners);
        let run = run.with(&self.beds).with(&self.curves.starts).with(&self.curves.points);
        let name = format!("{folder}/mesh.{RUN}");
        add(&name, &run.finish()?)?;
        for index in 0..self.header.seconds.len() {
            let mut frame = self.without_repeats(self.frame(index)?);
            let (at_sites, at_cells) = frame.lists();
            let file = ArrayWriter::new(TIME, &TimeHeader {});
            let file = at_sites.into_iter().chain(at_cells).fold(file, |file, it| file.with(it));
            add(&format!("{folder}/{}", time_name(index)), &file.finish()?)?;
        }
        Ok(name)
    }

    /// Without its depths or its levels, if the one follows exactly from the other.
    fn without_repeats(&self, frame: Frame) -> Frame {
        let bits = |it: &Frame| bytemuck::cast_vec::<_, u32>([&it.levels[..], &it.depths].concat());
        let is_enough = |less: &Frame| {
            let again = less.clone().completed(1.0, &self.beds, self.mesh.cell_count());
            again.is_some_and(|again| bits(&again) == bits(&frame))
        };
        let without_depths = Frame { depths: Vec::new(), ..frame.clone() };
        let without_levels = Frame { levels: Vec::new(), ..frame.clone() };
        [without_depths, without_levels].into_iter().find(is_enough).unwrap_or(frame)
    }
}

struct Files {
    folder: Location,
    beds: Vec<f32>,
    cells: usize,
}

impl Frames for Files {
    fn read(&self, index: usize) -> Result<Frame> {
        let file = self.folder.join(time_name(index));
        let damaged = || Error::new(format!("{file}: it is damaged; download or export it again"));
        let (mut arrays, mut frame) =
            (ArrayReader::open(&file, TIME)?.ok_or_else(damaged)?, Frame::default());
        let (at_sites, at_cells) = frame.lists();
        for list in at_sites.into_iter().chain(at_cells) {
            *list = arrays.array()?;
        }
        // With both lists, it was not completed over the bed, and must not be now.
        if !frame.levels.is_empty() && !frame.depths.is_empty() {
            frame.beds = vec![f32::NAN; self.beds.len()];
        }
        frame.completed(1.0, &self.beds, self.cells).ok_or_else(damaged)
    }
}

/// None for a file of any other kind.
pub(super) fn open(file: &Location) -> Result<Option<Results>> {
    let Some(mut arrays) = ArrayReader::open(file, RUN)? else { return Ok(None) };
    let RunHeader { version, grid, run: header } = arrays.header()?;
    arrays.require(version <= VERSION, "a later eyewall wrote it")?;
    let (nodes, starts, corners): (Vec<DVec2>, _, _) =
        (arrays.array()?, arrays.array()?, arrays.array()?);
    let mesh = match grid {
        Some((size, place)) => {
            Mesh::Grid { size: UVec2::from(size), map_from_cell: DAffine2::from_cols_array(&place) }
        }
        None => Mesh::Polygons { nodes, starts, corners },
    };
    arrays.require(mesh.fault().is_none(), "its mesh is broken")?;
    let beds = beds_in_metres(arrays.array()?, 1.0);
    let curves = VolumeCurves { starts: arrays.array()?, points: arrays.array()? };
    let (cells, seconds) = (mesh.cell_count(), &header.seconds);
    let sites = if header.is_at_nodes { mesh.nodes().len() } else { cells };
    arrays.require(beds.len() == sites && sites > 0, "its bed does not fit its mesh")?;
    let is_clock = seconds.first() == Some(&0.0)
        && seconds.len() <= MAX_TIMES
        && seconds.array_windows().all(|&[early, late]| early < late && late <= LONGEST);
    arrays.require(is_clock, "its times do not rise from 0")?;
    let frames = Arc::new(Files { folder: file.parent(), beds: beds.clone(), cells });
    Ok(Some(Results { header, mesh, beds, curves, frames }))
}
