//! Every other format of map, through the user's own `ogr2ogr`.

use std::io::ErrorKind;
use std::process::Command;

use super::{Map, geojson, text};
use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::raster::gdal::{for_shell, offline};
use crate::import::source::Source;

/// Unit tests do without it, so that they are quick and alike on every machine.
const OGR2OGR: &str = if cfg!(test) { "absent-ogr2ogr" } else { "ogr2ogr" };
/// The drivers of services, and of files that only point at others.
const SKIPPED: &str =
    "OGR_VRT WFS OAPIF CSW Elasticsearch Carto AmigoCloud EEDA GMLAS GPSBabel GDALG";
/// The files that GDAL reads beside a shapefile, or beside MapInfo's.
const SIDECARS: [&str; 7] = ["shx", "dbf", "prj", "cpg", "dat", "map", "id"];

pub(super) fn parse(source: &Source, context: &ReadContext) -> Result<Map> {
    if !source.location.is_on_disk() {
        return Err(source.error("it is neither OpenStreetMap's XML nor GeoJSON"));
    }
    for extension in SIDECARS {
        context.beside(source, &format!("{}.{extension}", source.stem()));
    }
    // A whole path cannot be taken for an option.
    let whole = std::path::absolute(source.location.path()).map_err(|cause| source.error(cause))?;
    let copy = context.scratch(source)?.join("converted.geojsonl");
    let mut command = Command::new(OGR2OGR);
    // A sequence takes every layer of a file, and is always in longitude and latitude.
    command.args([
        "-f",
        "GeoJSONSeq",
        "-lco",
        "COORDINATE_PRECISION=9",
        "-nlt",
        "CONVERT_TO_LINEAR",
    ]);
    command.arg(&copy).arg(whole).env("OGR_SKIP", SKIPPED);
    let output = offline(&mut command).output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => source.error(format!(
            "it is neither OpenStreetMap's XML nor GeoJSON, and GDAL, which reads other maps, is not \
             on the PATH; install it, or convert the file where it is installed: `ogr2ogr map.geojson {}`",
            for_shell(&source.to_string())
        )),
        _ => source.error(format!("GDAL, which reads this kind of file, cannot be run: {cause}")),
    })?;
    if !output.status.success() {
        let complaints = String::from_utf8_lossy(&output.stderr);
        let complaint = complaints.lines().find(|line| line.starts_with("ERROR"));
        return Err(source.error(format!(
            "neither eyewall nor GDAL can read it as a map ({}); use OpenStreetMap's XML or GeoJSON",
            complaint.unwrap_or("GDAL knows no such format")
        )));
    }
    geojson::parse(source, &text(&Source::new(&source.location.derived(copy))?)?)
}
