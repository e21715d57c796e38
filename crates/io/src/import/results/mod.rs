//! Other models' results. Each format is an adapter to one model: a mesh, its stored times, and a
//! `Frame` of fields for each. Opening a file reads its mesh; a frame is read when it is asked for.

mod anuga;
mod compact;
mod contours;
mod cut;
mod frame;
mod grids;
mod hdf5;
mod hec_ras;
mod mesh;
mod netcdf;
mod raster_names;
mod rasters;
mod selafin;
mod times;
mod ugrid;
mod xmdf;

use std::io::Read;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use frame::Frame;
pub use hec_ras::VolumeCurves;
pub use mesh::Mesh;

use super::context::{ReadContext, Record};
use super::source::Source;
use crate::diagnostic::{Error, Result};
use crate::geo::{Crs, FOOT, MapUnit};
use crate::import::{Heightmap, Location};
use netcdf::NetCdf;

const EXTENSIONS: [&str; 11] =
    ["hdf", "h5", "hdf5", "xmdf", "2dm", "sww", "slf", "ser", "srf", "res", "wd"];

/// What a scene says of its results, where the file does not.
#[derive(Clone, Default)]
pub struct ResultsOptions<'a> {
    pub mesh: Option<Location>,
    pub crs: Option<Crs>,
    /// Metres in the unit of its levels and depths.
    pub unit: Option<f64>,
    /// Seconds from one raster to the next.
    pub interval: Option<f64>,
    pub terrain: Option<&'a Heightmap>,
}

/// A run of another model. A *site* is where it keeps its values: a node, or else a cell.
#[derive(Clone)]
pub struct Results {
    pub header: ResultsHeader,
    pub mesh: Mesh,
    /// Metres, for each site; NaN where the model does not say.
    pub beds: Vec<f32>,
    pub curves: VolumeCurves,
    frames: Arc<dyn Frames>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ResultsHeader {
    pub format: String,
    /// The stored times, rising from 0. There is at least one.
    pub seconds: Vec<f64>,
    /// The date of the first, in seconds since 1970.
    pub start: Option<f64>,
    pub crs: Option<Crs>,
    pub is_at_nodes: bool,
    pub has_velocity: bool,
    /// Whether a cell's bed is only its lowest point, and the terrain has the rest.
    pub is_subgrid: bool,
    /// The share of its sites that are flooded, at its first time or its last.
    pub wet_share: f32,
}

trait Frames: Send + Sync {
    fn read(&self, index: usize) -> Result<Frame>;
}

/// What an adapter gives: all is as the file has it, unchecked and in its own units.
struct Adapted {
    /// With the file's own clock, and `start` the date of its 0.
    header: ResultsHeader,
    mesh: Mesh,
    /// Empty if the file has none.
    beds: Vec<f32>,
    curves: VolumeCurves,
    /// Metres in its unit of height, if it says.
    unit: Option<f64>,
    frames: Box<dyn Frames>,
}

impl Adapted {
    fn new(format: &str, mesh: Mesh, seconds: Vec<f64>, frames: impl Frames + 'static) -> Self {
        let header = ResultsHeader { format: format.to_owned(), seconds, ..Default::default() };
        let (beds, curves) = Default::default();
        Self { header, mesh, beds, curves, unit: None, frames: Box::new(frames) }
    }
}

impl Results {
    pub fn open(file: &Location, options: &ResultsOptions, record: &mut Record) -> Result<Self> {
        if let Some(results) = compact::open(file)? {
            return Ok(results);
        }
        // The linker then leaves the other models' formats out of the player.
        if cfg!(target_arch = "wasm32") {
            return Err(Error::new(
                "a browser plays another model's results only from a pack; make one with `eyewall \
                 export SCENE -o name.eyewall`",
            ));
        }
        Self::of_model(file, options, record)
            .map_err(|error| hdf5::cut_short(file).unwrap_or(error))
    }

    fn of_model(file: &Location, options: &ResultsOptions, record: &mut Record) -> Result<Self> {
        let mut adapted = ReadContext::run(record, |context| adapt(file, options, context))?;
        let crs = options.crs.clone().or(adapted.header.crs.take());
        let map_unit = crs.as_ref().and_then(|crs| match crs.unit {
            MapUnit::Length(metres) if (metres - FOOT).abs() < 1e-3 => Some(metres),
            _ => None,
        });
        let assumed = options.terrain.map(|it| it.height_unit).or(map_unit);
        let unit = options.unit.or(adapted.unit).or(assumed).unwrap_or(1.0);
        adapted.header.crs = crs.or(Some(Crs::unnamed(MapUnit::Length(unit))));
        times::checked(adapted, unit, file, &mut record.notices)
    }

    /// The fields of a stored time, in metres and seconds.
    pub fn frame(&self, index: usize) -> Result<Frame> {
        self.frames.read(index)
    }

    /// Whether a file or a folder that is given as a scene holds results, and not a terrain.
    pub fn is_at(file: &Location) -> bool {
        if file.is_folder() {
            return raster_names::is_series(file) || only_run_in(file).is_some();
        }
        let extension = file.path().extension().unwrap_or_default().to_string_lossy();
        match (&*extension.to_lowercase(), file.is_file().then(|| Source::new(file))) {
            (extension, _) if EXTENSIONS.contains(&extension) => true,
            _ if cfg!(target_arch = "wasm32") => false,
            ("nc" | "nc4", Some(Ok(source))) => {
                // No terrain could be read from a file that cannot be opened.
                NetCdf::open(&source).map_or(true, |it| netcdf::adapter(&it).is_some())
            }
            (_, Some(Ok(source))) => start(&source).is_ok_and(|it| selafin::begins(&it)),
            _ => false,
        }
    }
}

fn adapt(file: &Location, options: &ResultsOptions, context: &ReadContext) -> Result<Adapted> {
    if file.is_folder() {
        return match only_run_in(file) {
            Some(run) => adapt(&run, options, context),
            None => rasters::open(file, options, context),
        };
    }
    let source = context.source(file)?;
    let start = start(&source)?;
    match source.extension().as_str() {
        "xmdf" | "2dm" => xmdf::open(&source, options, context),
        _ if selafin::begins(&start) => selafin::open(&source, context),
        _ if start.starts_with(b"CDF") => netcdf::open(&source),
        "nc" | "nc4" | "sww" => netcdf::open(&source),
        extension
            if start.starts_with(b"\x89HDF") || matches!(extension, "hdf" | "h5" | "hdf5") =>
        {
            match hdf5::Hdf5::open(&source)? {
                file if hec_ras::is_of(&file) => hec_ras::open(file),
                file if xmdf::is_of(&file) => xmdf::open(&source, options, context),
                _ => netcdf::open(&source),
            }
        }
        "slf" | "ser" | "srf" | "res" => Err(source.damaged("it does not begin as Selafin does")),
        _ => rasters::open(file, options, context),
    }
}

/// The one file of results in a folder that has no rasters.
fn only_run_in(folder: &Location) -> Option<Location> {
    let files = folder.list().ok().filter(|_| raster_names::series_in(folder).is_empty())?;
    // Only these are opened to find out, so that a folder of a terrain's tiles costs nothing.
    let may_be = |it: &Location| {
        let extension = it.path().extension().unwrap_or_default().to_string_lossy().to_lowercase();
        extension == "nc" || (extension != "2dm" && EXTENSIONS.contains(&&*extension))
    };
    let files = files.into_iter().map(|name| folder.join(name)).filter(may_be);
    let runs = Vec::from_iter(files.take(2));
    <[_; 1]>::try_from(runs).ok().map(|[run]| run).filter(|it| it.is_file() && Results::is_at(it))
}

fn start(source: &Source) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.open()?.take(88).read_to_end(&mut bytes).map_err(|cause| source.damaged(cause))?;
    Ok(bytes)
}

fn narrowed(values: Vec<f64>) -> Vec<f32> {
    values.iter().map(|&it| it as f32).collect()
}
