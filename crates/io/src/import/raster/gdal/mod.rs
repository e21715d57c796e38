//! Every other format, through the user's own GDAL: `gdalinfo` gives the header, and
//! `gdal_translate` turns the area that is wanted into a TIFF.

mod parts;
mod vrt;

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use glam::IVec2;
use serde_json::Value;

pub(super) use vrt::begins as is_vrt;

use super::{Format, Raster, from_geotransform, start};
use crate::diagnostic::Result;
use crate::geo::{Area, Vertical, metres_in};
use crate::import::context::ReadContext;
use crate::import::source::Source;

pub(super) const EXTENSIONS: [&str; 22] = [
    "vrt", "bil", "bsq", "bip", "flt", "nc", "img", "dem", "dt0", "dt1", "dt2", "grd", "bag", "bt",
    "ter", "sdat", "rst", "gpkg", "jp2", "j2k", "ecw", "sid",
];
/// Unit tests do without it, so that they are quick and alike on every machine.
const GDALINFO: &str = if cfg!(test) { "absent-gdalinfo" } else { "gdalinfo" };
/// Among several grids in a file, the heights have one of these names.
const HEIGHTS: [&str; 7] = ["elevation", "z", "height", "dem", "topo", "altitude", "band1"];
/// Turns off scripts, and the drivers of services and of indexes, whose sources cannot be checked.
const NO_NETWORK: [(&str, &str); 4] = [
    (
        "GDAL_SKIP",
        "HTTP WMS WMTS WCS OGCAPI DAAS EEDAI PLMOSAIC NGW PostGISRaster GeoRaster JPIPKAK TileDB \
         STACIT STACTA GTI GDALG MRF KMLSUPEROVERLAY DERIVED MAP TIL PRF",
    ),
    ("GDAL_VRT_ENABLE_PYTHON", "NO"),
    ("CPL_VSIL_CURL_ALLOWED_FILENAME", "-"),
    ("PROJ_NETWORK", "OFF"),
];
/// Given a proxy of an unknown kind, curl fails any other request before it connects.
const PROXIES: [&str; 6] =
    ["GDAL_HTTP_PROXY", "GDAL_HTTPS_PROXY", "all_proxy", "ftp_proxy", "http_proxy", "https_proxy"];

/// What GDAL calls a file, or a grid within one.
pub(in crate::import) struct Dataset(OsString);

/// `what` says why the file is not read without GDAL.
pub(super) fn open(source: &Source, what: &str, context: &ReadContext) -> Result<Raster> {
    if !source.location.is_on_disk() {
        return Err(source.error("it is not a grid of heights or a picture"));
    }
    // A whole path cannot be taken for an option.
    let whole = std::path::absolute(source.location.path()).map_err(|cause| source.error(cause))?;
    let mut name = whole.into_os_string();
    // GDAL opens a VRT's sources as soon as it is asked about it.
    let is_vrt = is_vrt(&start(source)?);
    if is_vrt {
        parts::check(source, None, context)?;
    }
    let mut info = describe(&name, source, what)?;
    if info["bands"][0].is_null() {
        name = choose_grid(source, &info)?.into();
        info = describe(&name, source, what)?;
    }
    if !is_vrt {
        parts::check(source, Some(&info), context)?;
    }
    let size = [0, 1].map(|axis| info["size"][axis].as_u64().unwrap_or(0));
    let mut raster = Raster::new(source, size, Format::Gdal(Dataset(name)))?;
    let transform = serde_json::from_value(info["geoTransform"].clone()).ok();
    raster.map_from_sample =
        transform.map(from_geotransform).filter(|it| it.matrix2.determinant().is_normal());
    let (crs, vertical) = context.crs(info["coordinateSystem"]["wkt"].as_str().unwrap_or_default());
    raster.crs = crs;
    let (band, band_info) = (&info["bands"][0], &mut raster.band_info);
    (band_info.factor, band_info.offset) = (band["scale"].as_f64(), band["offset"].as_f64());
    let metres = band["unit"].as_str().and_then(metres_in);
    let is_depth = band["metadata"][""]["positive"] == "down";
    band_info.vertical = Vertical { metres, is_depth }.or(vertical);
    band_info.is_survey = raster.map_from_sample.is_some()
        || !matches!(band["type"].as_str(), Some("Byte" | "UInt16"));
    Ok(raster)
}

/// What `gdalinfo` says of a dataset in `source`.
fn describe(name: &OsStr, source: &Source, what: &str) -> Result<Value> {
    let output = run(Command::new(GDALINFO).arg("-json").arg(name), source, what)?;
    serde_json::from_slice(&output)
        .map_err(|cause| source.error(format!("the output of gdalinfo is not JSON: {cause}")))
}

fn choose_grid<'a>(source: &Source, info: &'a Value) -> Result<&'a str> {
    let entries = info["metadata"]["SUBDATASETS"].as_object().into_iter().flatten();
    let names: Vec<&str> = entries
        .filter(|(key, _)| key.ends_with("_NAME"))
        .filter_map(|(_, it)| it.as_str())
        .collect();
    let variable = |name: &'a str| name.rsplit([':', '/']).next().unwrap_or(name);
    let named = |wanted: &&str| names.iter().find(|it| variable(it).eq_ignore_ascii_case(wanted));
    match (HEIGHTS.iter().find_map(named), names.first()) {
        (Some(name), _) => Ok(name),
        (None, None) => Err(source.error("it holds no grid")),
        (None, Some(first)) => Err(source.error(format!(
            "it holds several grids ({}); take one out with `gdal_translate {} OUT.tif`",
            Vec::from_iter(names.iter().map(|name| variable(name))).join(", "),
            for_shell(first)
        ))),
    }
}

impl Dataset {
    pub(super) fn translate(
        &self,
        source: &Source,
        area: Area,
        size: IVec2,
        context: &ReadContext,
    ) -> Result<Source> {
        let copy = context.scratch(source)?.join("converted.tif");
        let window = [area.first, area.size()].into_iter().flat_map(|pair| pair.to_array());
        let mut command = Command::new("gdal_translate");
        command.args(["-q", "-of", "GTiff", "-co", "BIGTIFF=IF_SAFER", "-srcwin"]);
        command.args(window.map(|number| number.to_string()));
        if size != area.size() {
            command.args(["-r", "average", "-outsize", &size.x.to_string(), &size.y.to_string()]);
        }
        run(command.arg(&self.0).arg(&copy), source, "this kind of file")?;
        Source::new(&source.location.derived(copy))
    }
}

/// One of GDAL's programs, kept from the network.
pub(in crate::import) fn offline(command: &mut Command) -> &mut Command {
    command.envs(NO_NETWORK).envs(PROXIES.map(|name| (name, "none://-")));
    command.env_remove("no_proxy").env_remove("NO_PROXY").stdin(Stdio::null())
}

/// What the command prints.
fn run(command: &mut Command, source: &Source, what: &str) -> Result<Vec<u8>> {
    let output = offline(command).output().map_err(|cause| {
        if cause.kind() != ErrorKind::NotFound {
            return source.error(format!("GDAL, which reads {what}, cannot be run: {cause}"));
        }
        let path = source.to_string();
        let converted = Path::new(&path).with_file_name(format!("{}-converted.tif", source.stem()));
        source.error(format!(
            "{what} is read through GDAL, which is not on the PATH; install it, or convert the \
             file where it is installed: `gdal_translate -co COMPRESS=DEFLATE {} {}`",
            for_shell(&path),
            for_shell(&converted.to_string_lossy())
        ))
    })?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    // GDAL goes on, and succeeds, past a part of a mosaic that it cannot read.
    // PROJ's complaints about a map that is not on the Earth do not touch the samples.
    match complaints.lines().find(|line| line.starts_with("ERROR") && !line.contains("PROJ:")) {
        None if output.status.success() => Ok(output.stdout),
        complaint => Err(source.error(format!(
            "neither eyewall nor GDAL can read it ({}); use a GeoTIFF, or another grid that \
             `gdal_translate` can convert",
            complaint.unwrap_or("GDAL gave no reason")
        ))),
    }
}

/// A path as one word of a command.
pub(in crate::import) fn for_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    if path.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
        path
    } else if cfg!(windows) {
        format!("\"{}\"", path.replace('"', "\\\""))
    } else {
        format!("'{}'", path.replace('\'', "'\\''"))
    }
}
