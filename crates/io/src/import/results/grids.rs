//! An even grid in NetCDF, which may be turned: SFINCS's, TUFLOW's, or any other.

use glam::{DAffine2, DMat2, DVec2, UVec2};

use super::netcdf::{Current, NetCdf, Series, Variables};
use super::{Adapted, Frames, Mesh};
use crate::diagnostic::Result;

const LEVELS: [&str; 5] = ["zs", "water_level", "waterlevel", "zsmax", "maximum_water_level"];
const DEPTHS: [&str; 6] = ["water_depth", "waterdepth", "depth", "h", "hmax", "maximum_depth"];

/// A plain `depth` or `h` with no time is a sounding of the sea, and so a terrain.
fn series(file: &NetCdf, names: &[&str]) -> Option<String> {
    let is_series = |name: &&str| match file.dimensions(name).len() {
        2 => name.len() > "depth".len() || name.starts_with("zs"),
        count => count == 3,
    };
    names.iter().copied().find(is_series).map(str::to_owned)
}

pub(super) fn is_of(file: &NetCdf) -> bool {
    series(file, &LEVELS).or_else(|| series(file, &DEPTHS)).is_some()
}

pub(super) fn open(file: NetCdf) -> Result<Adapted> {
    let [level, depth] = [&LEVELS[..], &DEPTHS].map(|names| series(&file, names));
    // A maximum does not go with a series.
    let is_maximum = |name: &Option<String>| name.as_ref().map(|it| it.contains("max"));
    let (level, depth) = match (is_maximum(&level), is_maximum(&depth)) {
        (Some(true), Some(false)) => (None, depth),
        (Some(false), Some(true)) => (level, None),
        _ => (level, depth),
    };
    let main = level.clone().or(depth.clone()).unwrap_or_default();
    let (x, mesh) = grid(&file, &main)?;
    let bed = file.any(&["zb", "bed_level", "bed_elevation"]);
    let pair = |first, second| {
        let is_along = |name: &String| file.dimensions(name) == file.dimensions(&main);
        let pair: [String; 2] = file.any(&[first]).zip(file.any(&[second]))?.into();
        pair.iter().all(is_along).then_some(pair)
    };
    let polar = pair("magnitude_of_velocity", "direction_of_velocity");
    let velocity = pair("u", "v").map(Current::Velocity);
    let mask =
        file.any(&["msk"]).map(|it| file.numbers(&it, None)).transpose()?.unwrap_or_default();
    let variables = Variables {
        // SFINCS's depth is wrong where a cell has a sub-grid.
        depth: depth.filter(|_| level.is_none() || bed.is_none()),
        level,
        bed,
        current: polar.clone().map(Current::Angle).or(velocity).unwrap_or_default(),
        site_dimensions: 2,
        masked: (0..mask.len()).filter(|&site| mask[site] == 0.0).collect(),
        ..Variables::default()
    };
    let format = match file.text("", "source") {
        _ if main.starts_with("zs") || file.variable("zb").is_some() => "sfincs",
        Some(source) if source.contains("TUFLOW") => "tuflow-netcdf",
        _ => "netcdf",
    };
    let middle = file.dimensions(&main)[0].1 / 2;
    let mut series = Series { file, variables };
    if let Some(names) = polar.filter(|_| runs_downhill_as_bearings(&series, &mesh, middle)) {
        series.variables.current = Current::Bearing(names);
    }
    series.adapted(format, mesh, &x)
}

/// The name of its eastings, and the even grid that fits the centres of a variable's cells.
fn grid(file: &NetCdf, main: &str) -> Result<(String, Mesh)> {
    let dimensions = file.dimensions(main);
    let (x, y) = (file.any(&["x", "lon", "longitude"]), file.any(&["y", "lat", "latitude"]));
    let (Some(x), Some(y), &[.., rows, columns]) = (x, y, &dimensions[..]) else {
        return Err(file.lacks("the `x` and `y` of its cells"));
    };
    if rows.1.saturating_mul(columns.1) > Mesh::MAX_CELLS {
        return Err(file.source.error("its grid is past the limit of 16.7 million cells"));
    }
    // How far a coordinate's index moves with each column, and with each row.
    let strides = |name: &str| match file.dimensions(name)[..] {
        [only] if only == columns => Ok([1, 0]),
        [only] if only == rows => Ok([0, 1]),
        [first, second] if [first, second] == [rows, columns] => Ok([1, columns.1]),
        [first, second] if [first, second] == [columns, rows] => Ok([rows.1, 1]),
        _ => Err(file.lacks("an `x` and a `y` for each of its cells")),
    };
    let axes = [(strides(&x)?, file.numbers(&x, None)?), (strides(&y)?, file.numbers(&y, None)?)];
    let centre = |column: usize, row: usize| {
        let value = |(strides, values): &([usize; 2], Vec<f64>)| {
            values[column * strides[0] + row * strides[1]]
        };
        (DVec2::new(column as f64, row as f64), DVec2::from(axes.each_ref().map(value)))
    };
    let centres = || {
        let all = (0..rows.1).flat_map(|row| (0..columns.1).map(move |column| centre(column, row)));
        all.filter(|(_, point)| point.abs().max_element() < 1e9 && point.is_finite())
    };
    // By least squares, since coordinates in single precision may be half a metre out.
    let count = centres().count() as f64;
    let add = |sum: (DVec2, DVec2), it: (DVec2, DVec2)| (sum.0 + it.0, sum.1 + it.1);
    let (cells, points) = centres().fold(Default::default(), add);
    let (mean_cell, mean_point) = (cells / count, points / count);
    let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
    let (spread, covariance) = centres().fold((DMat2::ZERO, DMat2::ZERO), |sums, (cell, point)| {
        let cell = cell - mean_cell;
        (sums.0 + outer(cell, cell), sums.1 + outer(point - mean_point, cell))
    });
    let axes = covariance * spread.inverse_or_zero();
    let map_from_cell = DAffine2::from_mat2_translation(axes, mean_point - axes * mean_cell);
    let spacing = axes.x_axis.length().min(axes.y_axis.length());
    let slack = 0.25 * spacing + mean_point.length() * f64::from(f32::EPSILON);
    if centres().any(|(cell, point)| map_from_cell.transform_point2(cell).distance(point) > slack) {
        return Err(file
            .source
            .error("its cells are not evenly spaced; export it as UGRID or as rasters"));
    }
    Ok((x, Mesh::Grid { size: UVec2::new(columns.1 as u32, rows.1 as u32), map_from_cell }))
}

/// TUFLOW writes directions as angles or as bearings, and does not say which. The one is the other
/// with east and north exchanged, and water mostly runs down its own surface.
fn runs_downhill_as_bearings(series: &Series, mesh: &Mesh, index: usize) -> bool {
    let (Mesh::Grid { size, map_from_cell }, Ok(frame)) = (mesh, series.read(index)) else {
        return false;
    };
    let slope_from_rise = map_from_cell.matrix2.inverse_or_zero().transpose();
    let value = |list: &[f32], site: usize| list.get(site).map_or(f64::NAN, |&it| it.into());
    let gains = (0..frame.levels.len()).map(|site| {
        let rise = [1, size.x as usize].map(|step| value(&frame.levels, site + step));
        let uphill = slope_from_rise * (DVec2::from(rise) - value(&frame.levels, site));
        let velocity = DVec2::from(frame.velocities.each_ref().map(|it| value(it, site)));
        uphill.normalize_or_zero().dot(velocity - DVec2::new(velocity.y, velocity.x))
    });
    gains.filter(|it| it.is_finite()).sum::<f64>() > 0.0
}
