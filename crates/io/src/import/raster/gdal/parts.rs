//! Every file that GDAL would read for a dataset. Each is recorded as an input, and checked first:
//! a download must not cause a request, or have a file outside its folder read as raw samples.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::{describe, vrt};
use crate::diagnostic::Result;
use crate::import::context::ReadContext;
use crate::import::raster::{asc, start, tiff};
use crate::import::source::{Source, quoted};
use crate::inputs::normalized;

/// GDAL's prefixes for a file within an archive.
const ARCHIVE_PREFIXES: [&str; 3] = ["/vsizip/", "/vsigzip/", "/vsitar/"];
/// GDAL's prefixes for one grid among several in a file.
const GRID_PREFIXES: [&str; 4] = ["NETCDF:", "HDF5:", "GPKG:", "BAG:"];
/// PNG, JPEG and JPEG 2000, which like TIFF keep their samples in their own file.
const PICTURE_SIGNATURES: [&[u8]; 3] = [b"\x89PNG", b"\xff\xd8\xff", b"\0\0\0\x0cjP  "];

/// A file, and GDAL's name for the dataset in it if that is not just its path.
type Part = (Source, Option<String>);

/// Checks a file and all that it leads to, a level at a time.
pub(super) fn check(source: &Source, info: Option<&Value>, context: &ReadContext) -> Result<()> {
    let mut level = match info {
        Some(info) => companions(source, info, context)?,
        None => vec![(source.clone(), None)],
    };
    let mut seen = HashSet::new();
    while !level.is_empty() {
        level.retain(|(file, name)| seen.insert((file.location.real_path(), name.clone())));
        let found = level.par_iter().map(|part| parts_of(part, context)).collect::<Vec<_>>();
        level = found.into_iter().collect::<Result<Vec<_>>>()?.concat();
    }
    Ok(())
}

fn parts_of((file, name): &Part, context: &ReadContext) -> Result<Vec<Part>> {
    let start = start(file)?;
    let is_vrt = vrt::begins(&start);
    let is_self_contained = tiff::begins(&start)
        || asc::begins(&start)
        || PICTURE_SIGNATURES.iter().any(|signature| start.starts_with(signature));
    if name.is_none() && (is_vrt || is_self_contained) {
        // Overviews and masks may be in any format.
        let own_name = file.location.path().file_name().unwrap_or_default().to_string_lossy();
        let beside = ["ovr", "msk"].map(|it| context.beside(file, &format!("{own_name}.{it}")));
        let mut parts = Vec::from_iter(beside.into_iter().flatten().map(|file| (file, None)));
        for reference in if is_vrt { vrt::references(file)? } else { Vec::new() } {
            parts.extend(resolve(file, &reference, context)?);
        }
        return Ok(parts);
    }
    let path = file.location.real_path().unwrap_or_default();
    let name = name.as_ref().map_or(path.into_os_string(), Into::into);
    let info = describe(&name, file, "this kind of file")?;
    if info["driverShortName"] == "VRT" {
        return Err(file.error("a VRT within an archive is not read; unpack it"));
    }
    companions(file, &info, context)
}

/// Records the files that GDAL lists for a dataset, and gives those of them that are VRTs.
fn companions(file: &Source, info: &Value, context: &ReadContext) -> Result<Vec<Part>> {
    let own = file.location.real_path().unwrap_or_default();
    let named = std::path::absolute(file.location.path()).unwrap_or_default();
    // An ArcInfo grid is a folder, with its sidecars beside that.
    let up = if info["driverShortName"] == "AIG" { 2 } else { 1 };
    let folders = [&own, &named].map(|path| path.ancestors().nth(up).unwrap_or(path));
    let mut vrts = Vec::new();
    for listed in info["files"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        if ARCHIVE_PREFIXES.iter().any(|prefix| listed.starts_with(prefix)) {
            continue;
        }
        let path = std::path::absolute(listed).unwrap_or_default();
        if !folders.iter().any(|folder| normalized(&path).starts_with(normalized(folder))) {
            return Err(file.error(outside(listed)));
        }
        // One that is missing is reported when its samples are read.
        let Ok(companion) = context.source(&file.location.with_path(path)) else { continue };
        if vrt::begins(&start(&companion)?) {
            vrts.push((companion, None));
        }
    }
    Ok(vrts)
}

fn outside(name: &str) -> String {
    format!(
        "it has {} read as raw samples, and that is outside its folder; if it is meant, move it there",
        quoted(name)
    )
}

/// None for a file of raw samples, and for a tile that is missing, which a crop may never need.
fn resolve(
    vrt: &Source,
    reference: &vrt::Reference,
    context: &ReadContext,
) -> Result<Option<Part>> {
    let vrt::Reference { name, folder, is_raw } = reference;
    let refusal = || {
        vrt.error(format!(
            "it refers to {}, which is not a file on this machine, and eyewall makes no requests; \
             if you trust it, fetch it with `gdal_translate` first",
            quoted(name)
        ))
    };
    let (prefix, path, suffix) = split_name(name).ok_or_else(refusal)?;
    let mut path = folder.join(path);
    // On Windows, even looking for a file on another machine's share connects to it.
    let share = |path: &Path| match path.components().next() {
        Some(Component::Prefix(prefix)) if path.to_string_lossy().starts_with(['/', '\\']) => {
            Some(prefix.as_os_str().to_owned())
        }
        _ => None,
    };
    if share(&path).is_some() && share(&path) != share(vrt.location.path()) {
        return Err(refusal());
    }
    let dataset = (!prefix.is_empty()).then(|| format!("{prefix}{}{suffix}", path.display()));
    if ARCHIVE_PREFIXES.contains(&prefix) {
        let is_file = |path: &&Path| vrt.location.with_path(path).is_file();
        path = path.ancestors().find(is_file).map_or(path.clone(), PathBuf::from);
    }
    let location = vrt.location.with_path(path);
    if *is_raw {
        Source::new(&location)?;
        let [own, real] = [&vrt.location, &location].map(|it| it.real_path().unwrap_or_default());
        if !own.parent().is_some_and(|folder| real.starts_with(folder)) || dataset.is_some() {
            return Err(vrt.error(outside(name)));
        }
    }
    if location.is_folder() {
        let header = location.join("hdr.adf");
        return context.source(&header).map(|file| Some((file, None)));
    }
    Ok(context.source(&location).ok().filter(|_| !is_raw).map(|file| (file, dataset)))
}

/// GDAL's name for a dataset as the text before its path, the path, and the text after it. None
/// for an address, a connection string, or XML in place of a name.
fn split_name(name: &str) -> Option<(&str, &str, &str)> {
    let has_prefix = |prefix: &&&str| {
        name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let start =
        ARCHIVE_PREFIXES.iter().chain(&GRID_PREFIXES).find(has_prefix).map_or(0, |it| it.len());
    let (start, end) = match &name[start..] {
        _ if !name[..start].ends_with(':') => (start, name.len()),
        rest if rest.starts_with('"') => (start + 1, start + 1 + rest[1..].find('"')?),
        rest => (start, start + rest.rfind(':')?),
    };
    let path = &name[start..end];
    let after_drive = path.get(1..).and_then(|it| it.strip_prefix(':')).unwrap_or(path);
    let is_local = !path.contains(['<', '{'])
        && !path.replace('\\', "/").to_lowercase().trim_start_matches('/').starts_with("vsi")
        && !after_drive.split(['/', '\\']).next().unwrap_or_default().contains(':');
    is_local.then_some((&name[..start], path, &name[end..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_of_local_files_are_taken() {
        for (name, path) in [
            ("../tiles/a 12:00.tif", Some("../tiles/a 12:00.tif")),
            ("C:\\maps\\a.tif", Some("C:\\maps\\a.tif")),
            ("/vsizip/a.zip/b.tif", Some("a.zip/b.tif")),
            ("NETCDF:\"a b.nc\":z", Some("a b.nc")),
            ("GPKG:a.gpkg:z", Some("a.gpkg")),
            ("/vsicurl/http://example.invalid/a.tif", None),
            ("/vsizip//vsis3/bucket/a.zip/b.tif", None),
            ("NETCDF:\"https://example.invalid/a\":z", None),
            ("vrt://a.tif", None),
            ("PG:dbname=a", None),
            ("<GDAL_WMS/>", None),
        ] {
            assert_eq!(split_name(name).map(|(_, path, _)| path), path, "{name}");
        }
    }
}
