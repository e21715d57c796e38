//! TELEMAC's Selafin: Fortran records of values at the nodes, in either byte order and precision.

use std::io::{Read, Seek, SeekFrom};

use chrono::NaiveDate;
use glam::DVec2;

use super::times::MAX_TIMES;
use super::{Adapted, Frame, Frames, Mesh, narrowed};
use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::source::{Reader, Source};

const TITLE_BYTES: u32 = 80;
/// A record has its length before it and after it.
const MARKERS: u64 = 8;

/// In English and in French.
const LEVEL: [&str; 2] = ["FREE SURFACE", "SURFACE LIBRE"];
const DEPTH: [&str; 2] = ["WATER DEPTH", "HAUTEUR D'EAU"];
const BED: [&str; 2] = ["BOTTOM", "FOND"];
const VELOCITY: [[&str; 2]; 2] = [["VELOCITY U", "VITESSE U"], ["VELOCITY V", "VITESSE V"]];
const MOMENTUM: [[&str; 2]; 2] =
    [["FLOWRATE ALONG X", "DEBIT SUIVANT X"], ["FLOWRATE ALONG Y", "DEBIT SUIVANT Y"]];

pub(super) fn begins(start: &[u8]) -> bool {
    let markers = [TITLE_BYTES.to_be_bytes(), TITLE_BYTES.to_le_bytes()];
    markers.iter().any(|it| start.starts_with(it) && start.get(84..88) == Some(it))
}

struct Records<'a> {
    source: &'a Source,
    file: Box<dyn Reader>,
    is_big_endian: bool,
}

impl<'a> Records<'a> {
    fn open(source: &'a Source) -> Result<Self> {
        let mut records = Self { source, file: source.open()?, is_big_endian: true };
        records.is_big_endian = records.marker()? == TITLE_BYTES;
        records.seek(0)?;
        Ok(records)
    }

    fn seek(&mut self, offset: u64) -> Result<u64> {
        self.file.seek(SeekFrom::Start(offset)).map_err(|cause| self.source.damaged(cause))
    }

    fn big_endian<const N: usize>(&self, mut bytes: [u8; N]) -> [u8; N] {
        if !self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    fn marker(&mut self) -> Result<u32> {
        let mut bytes = [0; 4];
        self.file.read_exact(&mut bytes).map_err(|cause| self.source.damaged(cause))?;
        Ok(u32::from_be_bytes(self.big_endian(bytes)))
    }

    fn bytes(&mut self) -> Result<Vec<u8>> {
        let (length, mut bytes) = (self.marker()?, Vec::new());
        let read = (&mut self.file).take(length.into()).read_to_end(&mut bytes);
        read.map_err(|cause| self.source.damaged(cause))?;
        if self.marker()? != length {
            return Err(self.source.damaged("a record does not end where it should"));
        }
        Ok(bytes)
    }

    fn integers(&mut self, least: usize) -> Result<Vec<i32>> {
        let bytes = self.bytes()?;
        let words = bytes.as_chunks().0.iter().map(|&it| i32::from_be_bytes(self.big_endian(it)));
        Some(Vec::from_iter(words))
            .filter(|it| it.len() >= least)
            .ok_or_else(|| self.source.damaged("a record is too short"))
    }

    /// So many of them, and the bytes that each has.
    fn reals(&mut self, count: usize) -> Result<(Vec<f64>, u64)> {
        let bytes = self.bytes()?;
        let single = |&it: &[u8; 4]| f32::from_be_bytes(self.big_endian(it)).into();
        let double = |&it: &[u8; 8]| f64::from_be_bytes(self.big_endian(it));
        match bytes.len().checked_div(count).filter(|size| size * count == bytes.len()) {
            Some(4) => Ok((bytes.as_chunks().0.iter().map(single).collect(), 4)),
            Some(8) => Ok((bytes.as_chunks().0.iter().map(double).collect(), 8)),
            _ => Err(self.source.damaged("a record has the wrong length")),
        }
    }
}

struct Run {
    source: Source,
    names: Vec<String>,
    nodes: usize,
    /// Where the first stored time begins, and the bytes in a real number.
    first: u64,
    precision: u64,
}

pub(super) fn open(source: &Source, context: &ReadContext) -> Result<Adapted> {
    let mut records = Records::open(source)?;
    records.bytes()?;
    let counts = records.integers(2)?;
    let mut names = Vec::new();
    for _ in 0..counts[0].saturating_add(counts[1]) {
        let name = records.bytes()?;
        names.push(String::from_utf8_lossy(&name[..name.len().min(16)]).trim().to_uppercase());
    }
    let parameters = records.integers(10)?;
    let date = if parameters[9] == 1 { records.integers(6)? } else { Vec::new() };
    let sizes = records.integers(3)?;
    let (nodes, corners) = (sizes[1].max(0) as usize, sizes[2] as usize);
    if parameters[6] > 1 || !(3..=4).contains(&corners) {
        return Err(source.error("it has no 2D mesh; of a 3D run, give the 2D RESULT FILE"));
    }
    let elements = records.integers(0)?;
    records.bytes()?;
    let ((xs, precision), (ys, _)) = (records.reals(nodes)?, records.reals(nodes)?);
    let origin = DVec2::new(parameters[2].into(), parameters[3].into());
    let points = xs.iter().zip(&ys).map(|(&x, &y)| origin + DVec2::new(x, y));
    let polygons = elements.chunks_exact(corners);
    let polygons = polygons.map(|it| it.iter().map(|node| node.wrapping_sub(1) as u32));
    let mesh = Mesh::of_polygons(points.collect(), polygons);

    let first = records.file.stream_position().map_err(|cause| source.damaged(cause))?;
    let run = Run { source: source.clone(), names, nodes, first, precision };
    if run.find(LEVEL).or(run.find(DEPTH)).is_none() {
        return Err(source.error(
            "it has no FREE SURFACE or WATER DEPTH; give the results file, with S or H among its \
             VARIABLES FOR GRAPHIC PRINTOUTS",
        ));
    }
    let (left, each) = (source.length.saturating_sub(first), run.offset(1, 0) - run.offset(0, 0));
    let mut seconds = Vec::new();
    for index in 0..((left / each) as usize).min(MAX_TIMES) {
        records.seek(run.offset(index, 0) - MARKERS - precision)?;
        seconds.push(records.reals(1).map_or(f64::NAN, |(time, _)| time[0]));
    }
    // Some files end with a stray byte.
    if left % each >= MARKERS {
        context.notice(
            source,
            format!("it is cut short, so only its first {} stored times play", seconds.len()),
        );
    }
    let beds = if seconds.is_empty() { Vec::new() } else { run.values(&mut records, 0, BED)? };
    let has_velocity = run.has_both(VELOCITY) || run.has_both(MOMENTUM);
    let mut adapted = Adapted::new("selafin", mesh, seconds, run);
    let header = &mut adapted.header;
    (header.is_at_nodes, header.has_velocity, header.start) = (true, has_velocity, start(&date));
    Ok(Adapted { beds, unit: Some(1.0), ..adapted })
}

fn start(date: &[i32]) -> Option<f64> {
    let [year, month, day, hour, minute, second] = *date.first_chunk()?;
    let day = NaiveDate::from_ymd_opt(year, month as u32, day as u32)?;
    Some(day.and_hms_opt(hour as u32, minute as u32, second as u32)?.and_utc().timestamp() as f64)
}

impl Run {
    fn find(&self, names: [&str; 2]) -> Option<usize> {
        self.names.iter().position(|it| names.contains(&it.as_str()))
    }

    fn has_both(&self, components: [[&str; 2]; 2]) -> bool {
        components.iter().all(|&names| self.find(names).is_some())
    }

    /// Of a variable's record. The time's own record is just before the first variable's.
    fn offset(&self, time: usize, variable: usize) -> u64 {
        let record = MARKERS + self.precision * self.nodes as u64;
        let (clock, records) = (MARKERS + self.precision, time * self.names.len() + variable);
        self.first + (time as u64 + 1) * clock + records as u64 * record
    }

    /// None at all, if it has no such variable.
    fn values(&self, records: &mut Records, time: usize, names: [&str; 2]) -> Result<Vec<f32>> {
        let Some(variable) = self.find(names) else { return Ok(Vec::new()) };
        records.seek(self.offset(time, variable))?;
        Ok(narrowed(records.reals(self.nodes)?.0))
    }
}

impl Frames for Run {
    fn read(&self, index: usize) -> Result<Frame> {
        let mut records = Records::open(&self.source)?;
        let mut values = |names| self.values(&mut records, index, names);
        let mut frame =
            Frame { levels: values(LEVEL)?, depths: values(DEPTH)?, ..Frame::default() };
        if frame.levels.is_empty() || frame.depths.is_empty() {
            frame.beds = values(BED)?;
        }
        if let Some([east, north]) = [VELOCITY, MOMENTUM].into_iter().find(|&it| self.has_both(it))
        {
            frame.velocities = [values(east)?, values(north)?];
            frame.has_momenta = east != VELOCITY[0];
        }
        Ok(frame)
    }
}
