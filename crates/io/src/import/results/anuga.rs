//! ANUGA's `.sww`: the stage and the momenta at the nodes of triangles.

use glam::DVec2;

use super::netcdf::{Current, NetCdf, Series, Variables};
use super::{Adapted, Mesh};
use crate::diagnostic::Result;
use crate::geo::Crs;

pub(super) fn is_of(file: &NetCdf) -> bool {
    file.variable("volumes").is_some() && file.variable("x").is_some()
}

pub(super) fn open(file: NetCdf) -> Result<Adapted> {
    let origin = ["xllcorner", "yllcorner"].map(|it| file.number("", it).unwrap_or(0.0));
    let (xs, ys) = (file.numbers("x", None)?, file.numbers("y", None)?);
    let nodes = xs.iter().zip(&ys).map(|(&x, &y)| DVec2::from(origin) + DVec2::new(x, y));
    let corners = file.numbers("volumes", None)?;
    let triangles = corners.as_chunks::<3>().0.iter().map(|it| it.map(|node| node as i64 as u32));
    let mesh = Mesh::of_polygons(nodes.collect(), triangles);
    let momenta = file.any(&["xmomentum"]).zip(file.any(&["ymomentum"]));
    let variables = Variables {
        level: file.any(&["stage"]),
        bed: file.any(&["elevation", "z"]),
        current: momenta.map_or(Current::None, |it| Current::Momentum(it.into())),
        site_dimensions: 1,
        ..Variables::default()
    };
    let zone = utm_zone(&file);
    let mut adapted = Series { file, variables }.adapted("anuga", mesh, "x")?;
    adapted.header.crs = adapted.header.crs.or(zone);
    adapted.header.is_at_nodes = true;
    Ok(Adapted { unit: Some(1.0), ..adapted })
}

fn utm_zone(file: &NetCdf) -> Option<Crs> {
    let zone = file.number("", "zone").filter(|it| (1.0..=60.0).contains(it))? as u32;
    let is_south = match file.text("", "hemisphere").as_deref() {
        Some("northern") => false,
        Some("southern") => true,
        _ => file.number("", "false_northing")? > 0.0,
    };
    Some(Crs::from_code(if is_south { 32_700 } else { 32_600 } + zone))
}
