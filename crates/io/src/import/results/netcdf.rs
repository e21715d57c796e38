//! A NetCDF file, and the series of variables that all of the formats in one come down to.

use std::ops::Range;

use netcdf_reader::{
    NcFile, NcMetadataMode, NcOpenOptions, NcSliceInfo, NcSliceInfoElem, NcVariable,
};

use super::hdf5::{MAX_VALUES, storage};
use super::times::{self, MAX_TIMES};
use super::{Adapted, Frame, Frames, Mesh, anuga, contours, grids, narrowed, ugrid};
use crate::diagnostic::Result;
use crate::geo::{Crs, metres_in};
use crate::import::source::{Source, quoted};

/// What NetCDF leaves where nothing was written, if the variable names no fill value.
const UNWRITTEN: f32 = 9e36;

pub(super) struct NetCdf {
    file: NcFile,
    pub source: Source,
    /// Whether it has fewer records than its header says.
    is_cut_short: bool,
}

type Adapter = fn(NetCdf) -> Result<Adapted>;

pub(super) fn adapter(file: &NetCdf) -> Option<Adapter> {
    type Recognise = fn(&NetCdf) -> bool;
    let adapters: [(Recognise, Adapter); 4] = [
        (anuga::is_of, anuga::open),
        (contours::is_of, contours::open),
        (ugrid::is_of, ugrid::open),
        (grids::is_of, grids::open),
    ];
    adapters.into_iter().find_map(|(is_of, open)| is_of(file).then_some(open))
}

pub(super) fn open(source: &Source) -> Result<Adapted> {
    let file = NetCdf::open(source)?;
    adapter(&file).ok_or_else(|| file.lacks("a 2D mesh with water levels or depths"))?(file)
}

impl NetCdf {
    pub(super) fn open(source: &Source) -> Result<Self> {
        let open = |masked: Range<u64>| {
            let options =
                NcOpenOptions { metadata_mode: NcMetadataMode::Lossy, ..Default::default() };
            let is_cut_short = !masked.is_empty();
            let file = NcFile::from_storage_with_options(storage(source, masked), options)?;
            file.variables()?;
            Ok(Self { file, source: source.clone(), is_cut_short })
        };
        // A classic file whose count of records is all ones has as many as its length holds.
        let count = match super::start(source)?.get(..4) {
            Some(b"CDF\x05") => 4..12,
            Some([b'C', b'D', b'F', _]) => 4..8,
            _ => 0..0,
        };
        open(0..0)
            .or_else(|cause| open(count).map_err(|_: netcdf_reader::Error| source.damaged(cause)))
    }

    pub(super) fn lacks(&self, what: &str) -> crate::diagnostic::Error {
        self.source
            .error(format!("it has no 2D results: it needs {what}; give the model's map output"))
    }

    pub(super) fn variables(&self) -> &[NcVariable] {
        self.file.variables().unwrap_or_default()
    }

    pub(super) fn variable(&self, name: &str) -> Option<&NcVariable> {
        self.variables().iter().find(|it| it.name == name)
    }

    /// The first of these that it has.
    pub(super) fn any(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| Some(self.variable(name)?.name.clone()))
    }

    pub(super) fn dimensions(&self, name: &str) -> Vec<(&str, usize)> {
        let dimensions = self.variable(name).into_iter().flat_map(|it| &it.dimensions);
        dimensions.map(|it| (it.name.as_str(), it.size as usize)).collect()
    }

    /// An attribute of a variable, or of the file if its name is empty.
    fn attribute(&self, variable: &str, name: &str) -> Option<&netcdf_reader::NcAttrValue> {
        let found = match variable {
            "" => self.file.global_attribute(name).ok(),
            _ => self.variable(variable)?.attribute(name),
        };
        found.map(|it| &it.value)
    }

    pub(super) fn text(&self, variable: &str, name: &str) -> Option<String> {
        Some(self.attribute(variable, name)?.as_string()?.trim_matches([' ', '\0']).to_owned())
    }

    pub(super) fn number(&self, variable: &str, name: &str) -> Option<f64> {
        let written = || self.text(variable, name)?.parse().ok();
        self.attribute(variable, name)?.as_f64().or_else(written)
    }

    /// All of a variable, or one index of its first dimension. Fill values are NaN.
    pub(super) fn numbers(&self, name: &str, index: Option<usize>) -> Result<Vec<f64>> {
        let Some(variable) = self.variable(name) else {
            return Err(self.lacks(&format!("the variable {}", quoted(name))));
        };
        let mut slice = NcSliceInfo::all(variable.ndim());
        if let Some((first, index)) = slice.selections.first_mut().zip(index) {
            *first = NcSliceInfoElem::Index(index as u64);
        }
        let sides = variable.shape().into_iter().skip(usize::from(index.is_some()));
        if sides.fold(1, u64::saturating_mul) > MAX_VALUES {
            return Err(self.source.damaged(format!("{} has too many values", quoted(name))));
        }
        let values = self.file.read_variable_slice_unpacked_masked(name, &slice);
        let damaged = |cause| self.source.damaged(format!("in {}, {cause}", quoted(name)));
        Ok(values.map_err(damaged)?.iter().copied().collect())
    }

    /// The system that any of its variables describes, or else that of its coordinate `x`.
    pub(super) fn crs(&self, x: &str) -> Option<Crs> {
        let names = || self.variables().iter().map(|it| it.name.as_str()).chain([""]);
        let described = |name: &str| {
            let texts = ["crs_wkt", "spatial_ref", "wkt", "EPSG_code", "epsg_code", "proj4_params"];
            let texts = texts.into_iter().filter_map(|it| self.text(name, it));
            let codes =
                ["epsg", "EPSG", "epsg_code"].into_iter().filter_map(|it| self.number(name, it));
            let mut all = texts.chain(codes.map(|code| format!("EPSG:{code}")));
            all.find_map(|text| Crs::parse(&text).0.filter(Crs::is_on_earth))
        };
        let is_longitude = self.text(x, "units").is_some_and(|it| it.starts_with("degree"));
        names().find_map(described).or_else(|| is_longitude.then(|| Crs::lon_lat().clone()))
    }

    /// The times along a dimension, in seconds, and the date of their 0.
    fn clock(&self, (dimension, count): (&str, usize)) -> Result<(Vec<f64>, Option<f64>)> {
        let is_along = |name: &&str| self.dimensions(name) == [(dimension, count)];
        let Some(name) = [dimension, "time", "Time", "times", "t"].into_iter().find(is_along)
        else {
            return if count == 1 { Ok((vec![0.0], None)) } else { Err(self.lacks("its `time`")) };
        };
        if count > MAX_TIMES {
            return Err(self
                .source
                .error(format!("its {count} times are past the limit of a million")));
        }
        let units = self.text(name, "units").filter(|it| !it.is_empty()).unwrap_or("s".into());
        let unit =
            units.split_whitespace().next().and_then(times::seconds_in).ok_or_else(|| {
                self.source.error(format!("its unit of time, {}, is not known", quoted(&units)))
            })?;
        // Each time is stored with its own fields, so a file that is cut short has lost the last.
        let mut values = self.numbers(name, None).unwrap_or_else(|_| {
            (0..count).map_while(|it| self.numbers(name, Some(it)).ok()?.pop()).collect()
        });
        values.resize(count + usize::from(self.is_cut_short), f64::NAN);
        Ok((values.iter().map(|it| it * unit).collect(), times::date(&units)))
    }
}

#[derive(Default)]
pub(super) enum Current {
    #[default]
    None,
    Velocity([String; 2]),
    Momentum([String; 2]),
    /// Speed, and degrees anticlockwise from east.
    Angle([String; 2]),
    /// Speed, and degrees clockwise from north.
    Bearing([String; 2]),
}

/// The variables of a run. One with more dimensions than `site_dimensions` has time as its first.
#[derive(Default)]
pub(super) struct Variables {
    pub level: Option<String>,
    pub depth: Option<String>,
    pub bed: Option<String>,
    /// Whether the bed counts downward.
    pub is_bed_a_depth: bool,
    pub current: Current,
    pub volume: Option<String>,
    pub wet_area: Option<String>,
    pub site_dimensions: usize,
    /// The sites that are no part of the model.
    pub masked: Vec<usize>,
}

pub(super) struct Series {
    pub file: NetCdf,
    pub variables: Variables,
}

impl Series {
    fn is_timed(&self, name: &str) -> bool {
        self.file.dimensions(name).len() > self.variables.site_dimensions
    }

    fn values(&self, name: Option<&String>, index: usize) -> Result<Vec<f32>> {
        let read = |name: &String| self.file.numbers(name, self.is_timed(name).then_some(index));
        name.map_or(Ok(Vec::new()), |name| read(name).map(narrowed))
    }

    fn beds(&self, index: usize) -> Result<Vec<f32>> {
        let sign = if self.variables.is_bed_a_depth { -1.0 } else { 1.0 };
        let mut beds = self.values(self.variables.bed.as_ref(), index)?;
        beds.iter_mut().for_each(|it| *it *= sign);
        Ok(beds)
    }

    /// `x` is the variable of the mesh's eastings.
    pub(super) fn adapted(self, format: &str, mesh: Mesh, x: &str) -> Result<Adapted> {
        let (file, variables) = (&self.file, &self.variables);
        let Some(main) = variables.level.as_ref().or(variables.depth.as_ref()) else {
            return Err(file.lacks("a water level or a depth on its 2D mesh"));
        };
        let (seconds, start) = match self.is_timed(main) {
            true => file.clock(file.dimensions(main)[0])?,
            false => (vec![0.0], None),
        };
        let unit = [main, x].into_iter().find_map(|it| metres_in(&file.text(it, "units")?));
        let beds = if seconds.is_empty() { Vec::new() } else { self.beds(0)? };
        let (crs, has_velocity) = (file.crs(x), !matches!(variables.current, Current::None));
        let mut adapted = Adapted::new(format, mesh, seconds, self);
        let header = &mut adapted.header;
        (header.start, header.crs, header.has_velocity) = (start, crs, has_velocity);
        Ok(Adapted { beds, unit, ..adapted })
    }
}

impl Frames for Series {
    fn read(&self, index: usize) -> Result<Frame> {
        let variables = &self.variables;
        let values = |name: &Option<String>| self.values(name.as_ref(), index);
        let pair =
            |[a, b]: &[String; 2]| Ok([self.values(Some(a), index)?, self.values(Some(b), index)?]);
        let polar = |[speeds, degrees]: [Vec<f32>; 2], parts: [fn(f32) -> f32; 2]| {
            let polar = || speeds.iter().zip(&degrees);
            parts.map(|part| polar().map(|(speed, it)| speed * part(it.to_radians())).collect())
        };
        let velocities: Result<_> = match &variables.current {
            Current::None => Ok(Default::default()),
            Current::Velocity(names) | Current::Momentum(names) => pair(names),
            Current::Angle(names) => pair(names).map(|it| polar(it, [f32::cos, f32::sin])),
            Current::Bearing(names) => pair(names).map(|it| polar(it, [f32::sin, f32::cos])),
        };
        let has_moving_bed = variables.bed.as_ref().is_some_and(|it| self.is_timed(it));
        let mut frame = Frame {
            levels: values(&variables.level)?,
            depths: values(&variables.depth)?,
            velocities: velocities?,
            volumes: values(&variables.volume)?,
            wet_areas: values(&variables.wet_area)?,
            beds: if has_moving_bed { self.beds(index)? } else { Vec::new() },
            has_momenta: matches!(variables.current, Current::Momentum(_)),
            ..Frame::default()
        };
        if index > 0 && frame.levels.iter().chain(&frame.depths).all(|&it| it > UNWRITTEN) {
            return Err(self.file.source.damaged("the run did not reach this time"));
        }
        for list in [&mut frame.levels, &mut frame.depths] {
            let count = list.len();
            variables.masked.iter().filter(|&&it| it < count).for_each(|&it| list[it] = f32::NAN);
        }
        Ok(frame)
    }
}
