//! Files that list each cell's own corners, and have no nodes: 3Di's, and D-Flow FM's before UGRID.

use glam::DVec2;

use super::netcdf::{Current, NetCdf, Series, Variables};
use super::{Adapted, Mesh};
use crate::diagnostic::Result;

const EASTINGS: [&str; 2] = ["Mesh2DContour_x", "FlowElemContour_x"];
const NORTHINGS: [&str; 2] = ["Mesh2DContour_y", "FlowElemContour_y"];
/// Of `Mesh2DNode_type`. The others are groundwater, and cells beyond a boundary.
const SURFACE_WATER: f64 = 1.0;

pub(super) fn is_of(file: &NetCdf) -> bool {
    file.any(&EASTINGS).is_some() && file.any(&NORTHINGS).is_some()
}

pub(super) fn open(file: NetCdf) -> Result<Adapted> {
    let [x, y] = [EASTINGS, NORTHINGS].map(|names| file.any(&names).unwrap_or_default());
    let [(_, cells), (_, most @ 1..)] = file.dimensions(&x)[..] else {
        return Err(file.lacks("the corners of its 2D cells"));
    };
    let (xs, ys) = (file.numbers(&x, None)?, file.numbers(&y, None)?);
    let nodes = Vec::from_iter(xs.iter().zip(&ys).map(|(&x, &y)| DVec2::new(x, y)));
    let kinds = file.any(&["Mesh2DNode_type"]).map(|it| file.numbers(&it, None)).transpose()?;
    let is_surface = |cell| kinds.as_ref().is_none_or(|it| it.get(cell) == Some(&SURFACE_WATER));
    let is_given = |node: &usize| {
        nodes
            .get(*node)
            .is_some_and(|it| it.abs().max_element() < 1e9 && *it != DVec2::splat(-9999.0))
    };
    let polygons = (0..cells).map(|cell| {
        let count = if is_surface(cell) { most } else { 0 };
        (cell * most..).take(count).filter(is_given).map(|it| it as u32)
    });
    let mesh = Mesh::of_polygons(nodes.clone(), polygons);
    let velocity = file.any(&["Mesh2D_ucx", "ucx"]).zip(file.any(&["Mesh2D_ucy", "ucy"]));
    let variables = Variables {
        level: file.any(&["Mesh2D_s1", "s1"]),
        depth: file.any(&["waterdepth"]),
        bed: file.any(&["Mesh2DFace_zcc", "FlowElem_bl"]),
        current: velocity.map_or(Current::None, |it| Current::Velocity(it.into())),
        volume: file.any(&["Mesh2D_vol"]),
        wet_area: file.any(&["Mesh2D_su"]),
        site_dimensions: 1,
        ..Variables::default()
    };
    let is_3di = x == EASTINGS[0];
    let mut adapted =
        Series { file, variables }.adapted(if is_3di { "3di" } else { "dflow-fm" }, mesh, &x)?;
    adapted.header.is_subgrid = is_3di;
    Ok(adapted)
}
