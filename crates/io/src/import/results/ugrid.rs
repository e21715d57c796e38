//! A UGRID mesh with values at its faces or its nodes: D-Flow FM's, a SFINCS quadtree's, or any other.

use glam::DVec2;

use super::netcdf::{Current, NetCdf, Series, Variables};
use super::{Adapted, Mesh};
use crate::diagnostic::Result;

/// A quantity's usual names, less the mesh's own prefix, and how its CF standard names begin.
struct Quantity(&'static [&'static str], &'static [&'static str]);

const LEVEL: Quantity = Quantity(
    &["s1", "zs", "waterlevel", "water_level", "zeta", "stage", "wse"],
    &["sea_surface_height", "water_surface_height", "sea_surface_elevation"],
);
const DEPTH: Quantity = Quantity(
    &["waterdepth", "water_depth", "depth", "h"],
    &["sea_floor_depth_below_sea_surface", "flood_water_thickness"],
);
const BED: Quantity = Quantity(
    &["mor_bl", "flowelem_bl", "zb", "bed_level", "bedlevel", "face_z", "node_z"],
    &["altitude", "surface_altitude", "bedrock_altitude"],
);
const SOUNDING: Quantity =
    Quantity(&[], &["sea_floor_depth_below_geo", "sea_floor_depth_below_mean"]);
const EAST: Quantity =
    Quantity(&["ucxa", "ucx", "u"], &["sea_water_x_velocity", "eastward_sea_water_velocity"]);
const NORTH: Quantity =
    Quantity(&["ucya", "ucy", "v"], &["sea_water_y_velocity", "northward_sea_water_velocity"]);

/// The variable that describes its 2D mesh, or else any mesh.
fn topology(file: &NetCdf) -> Option<&str> {
    let names = file.variables().iter().map(|it| it.name.as_str());
    let meshes = names.filter(|it| file.text(it, "cf_role").as_deref() == Some("mesh_topology"));
    meshes.min_by_key(|it| file.number(it, "topology_dimension") != Some(2.0))
}

pub(super) fn is_of(file: &NetCdf) -> bool {
    topology(file).is_some()
}

pub(super) fn open(file: NetCdf) -> Result<Adapted> {
    let name = topology(&file).unwrap_or_default().to_owned();
    let coordinates = file.text(&name, "node_coordinates").unwrap_or_default();
    let faces = file.text(&name, "face_node_connectivity").unwrap_or_default();
    let (&[x, y, ..], &[mut face, mut corner]) =
        (&Vec::from_iter(coordinates.split_whitespace())[..], &file.dimensions(&faces)[..])
    else {
        return Err(file.lacks("a 2D mesh, with its nodes and faces"));
    };
    let is_transposed = file.text(&name, "face_dimension").as_deref() == Some(corner.0);
    if is_transposed {
        (face, corner) = (corner, face);
    }
    let (xs, ys) = (file.numbers(x, None)?, file.numbers(y, None)?);
    let nodes = Vec::from_iter(xs.iter().zip(&ys).map(|(&x, &y)| DVec2::new(x, y)));
    let corners = file.numbers(&faces, None)?;
    let counts_from_one = corners.contains(&(nodes.len() as f64));
    let first = file.number(&faces, "start_index").unwrap_or(f64::from(counts_from_one));
    let polygons = (0..face.1.min(corners.len())).map(|cell| {
        let at = move |it| if is_transposed { it * face.1 + cell } else { cell * corner.1 + it };
        let given = (0..corner.1).filter_map(|it| corners.get(at(it)).filter(|&&it| it >= first));
        Vec::from_iter(given.map(|node| (node - first) as u32))
    });
    let mesh = Mesh::of_polygons(nodes, polygons);

    let on = |dimension: &str| {
        let find =
            |quantity: &Quantity, is_timed| find(&file, &name, dimension, quantity, is_timed);
        let (level, bed) = (find(&LEVEL, true), find(&BED, false));
        let velocity = find(&EAST, true).zip(find(&NORTH, true));
        // SFINCS's depth is wrong where a cell has a sub-grid.
        let depth = find(&DEPTH, true).filter(|it| it != "h" || level.is_none() || bed.is_none());
        Variables {
            is_bed_a_depth: bed.is_none(),
            bed: bed.or_else(|| find(&SOUNDING, false)),
            current: velocity.map_or(Current::None, |it| Current::Velocity(it.into())),
            site_dimensions: 1,
            level,
            depth,
            ..Variables::default()
        }
    };
    let at_faces = on(face.0);
    let is_at_nodes = at_faces.level.is_none() && at_faces.depth.is_none();
    let at_nodes = on(file.dimensions(x).first().map_or("", |it| it.0));
    // With levels at the faces and the bed at the nodes, a face lies at the mean of its corners.
    let node_beds = match &at_nodes.bed {
        Some(bed) if !is_at_nodes && at_faces.bed.is_none() && at_faces.depth.is_none() => {
            let sign = if at_nodes.is_bed_a_depth { -1.0 } else { 1.0 };
            Some(Vec::from_iter(file.numbers(bed, None)?.iter().map(|it| (it * sign) as f32)))
        }
        _ => None,
    };
    let variables = if is_at_nodes { at_nodes } else { at_faces };
    let format = match variables.level.as_deref() {
        Some("zs") => "sfincs",
        _ if file.text("", "source").is_some_and(|it| it.contains("D-Flow")) => "dflow-fm",
        _ => "ugrid",
    };
    let mut adapted = Series { file, variables }.adapted(format, mesh, x)?;
    adapted.header.is_at_nodes = is_at_nodes;
    if let Some(beds) = node_beds {
        let mean = |cell| {
            let corners = adapted.mesh.nodes_of(cell);
            let heights =
                corners.iter().map(|&it| beds.get(it as usize).copied().unwrap_or(f32::NAN));
            heights.sum::<f32>() / corners.len() as f32
        };
        adapted.beds = (0..adapted.mesh.cell_count()).map(mean).collect();
    }
    Ok(adapted)
}

/// Among the variables along a dimension, and perhaps along time before that.
fn find(
    file: &NetCdf,
    mesh: &str,
    dimension: &str,
    quantity: &Quantity,
    is_timed: bool,
) -> Option<String> {
    let along = file.variables().iter().filter(|it| match &it.dimensions[..] {
        [_, last] => last.name == dimension,
        [only] => only.name == dimension && !is_timed,
        _ => false,
    });
    let along = Vec::from_iter(along.map(|it| it.name.as_str()));
    let is_called = |name: &str, usual: &str| {
        let short = name.strip_prefix(mesh).unwrap_or(name);
        short.trim_start_matches('_').eq_ignore_ascii_case(usual)
    };
    let by_name = quantity.0.iter().find_map(|usual| along.iter().find(|it| is_called(it, usual)));
    let is_standard = |name: &&&str| {
        let standard = file.text(name, "standard_name").unwrap_or_default();
        quantity.1.iter().any(|it| standard.starts_with(it))
    };
    by_name.or_else(|| along.iter().find(is_standard)).map(|it| it.to_string())
}
