//! `eyewall info`: what was loaded, for people and for scripts.

use glam::Vec3;
use serde_json::{Value, json};

use crate::diagnostic::as_written;
use crate::import::{Heightmap, Model};
use crate::world::{Lake, World};

pub(super) fn json(world: &World) -> Value {
    let terrain = world.survey.as_deref().map(|survey| {
        let (min, max, nodata) = extremes(survey);
        json!({
            "columns": survey.columns,
            "rows": survey.rows,
            "cell_size": survey.cell_size.to_array(),
            "min": as_written(min),
            "max": as_written(max),
            "nodata": nodata,
        })
    });
    let lakes = world.lakes().iter().map(|lake| {
        json!({
            "name": lake.name,
            "level": lake.level,
            "cells": lake.cells,
            "area": lake.area,
            "volume": lake.volume,
            "max_depth": lake.max_depth,
            "triangles": triangles(lake),
        })
    });
    let props = props(world).map(|(name, model)| {
        json!({
            "model": name,
            "triangles": model.indices.len() / 3,
            "bounds": model.bounds.map(|corner| corner.to_array().map(as_written)),
        })
    });
    json!({"terrain": terrain, "lakes": Value::from_iter(lakes), "props": Value::from_iter(props)})
}

pub(super) fn text(world: &World) -> String {
    let mut lines = vec![world.survey.as_deref().map_or("terrain: none".to_owned(), terrain_line)];
    lines.extend(world.lakes().iter().map(|lake| {
        let Lake { name, level, cells, area, volume, max_depth, .. } = lake;
        format!(
            "lake {name:?}: level {level} m, area {area:.0} m², volume {volume:.0} m³, \
             deepest {max_depth:.2} m, {cells} cells, {} triangles",
            triangles(lake)
        )
    }));
    let keys = &world.scene.keys;
    lines.extend(keys.ocean.iter().map(|ocean| format!("ocean: level {} m", ocean.level)));
    lines.extend(keys.river.iter().enumerate().map(|(index, river)| {
        let name = river.name.as_ref().map_or(index.to_string(), |name| format!("{name:?}"));
        format!("river {name}: {} m wide, {} points", river.width, river.path.len())
    }));
    lines.extend(props(world).map(|(name, model)| {
        let Vec3 { x, y, z } = model.bounds[1] - model.bounds[0];
        format!("prop {name:?}: {} triangles, {x:.2} x {y:.2} x {z:.2}", model.indices.len() / 3)
    }));
    lines.extend(keys.view.iter().map(|view| format!("view {:?}", view.name)));
    lines.join("\n")
}

fn terrain_line(survey: &Heightmap) -> String {
    let (min, max, nodata) = extremes(survey);
    let Heightmap { columns, rows, cell_size, .. } = survey;
    format!(
        "terrain: {columns} x {rows} samples of {:.2} x {:.2} m, elevation {min:.2} to {max:.2} m, \
         {nodata} with no data",
        cell_size.x, cell_size.y
    )
}

/// The lowest and highest elevation, and how many samples have none.
fn extremes(survey: &Heightmap) -> (f32, f32, u64) {
    survey.heights.iter().fold((f32::INFINITY, f32::NEG_INFINITY, 0), |(min, max, nodata), &h| {
        (min.min(h), max.max(h), nodata + u64::from(h.is_nan()))
    })
}

fn triangles(lake: &Lake) -> usize {
    lake.mesh.indices.len() / 3
}

/// Each prop's file, as the scene writes it, and its model.
fn props(world: &World) -> impl Iterator<Item = (&str, &Model)> {
    let placed = world.scene.keys.prop.iter().zip(world.props.iter());
    placed.map(|(keys, prop)| (keys.model.as_str(), &*world.models[prop.model]))
}
