//! `eyewall info`: what was loaded, in words.

use glam::{DVec2, Vec3};

use crate::import::Heightmap;
use crate::scene::{Line, Track};
use crate::world::{CellWater, Gauge, Lake, Moment, SunAngles};

pub(super) fn text(moment: &Moment) -> String {
    let (world, keys) = (moment.world, &moment.keys);
    let mut lines = vec![world.survey.as_deref().map_or("terrain: none".to_owned(), terrain_line)];
    lines.extend(world.survey.as_deref().and_then(map_line));
    lines.extend(world.town.as_ref().map(|town| {
        let figures = town.figures();
        let area = figures["footprint_area"].as_f64().unwrap_or_default();
        let [buildings, roads, trees] = ["buildings", "roads", "trees"].map(|it| &figures[it]);
        format!("town: {buildings} buildings on {area:.0} m², {roads} roads, {trees} trees")
    }));
    lines.extend(lakes(moment).map(|(lake, survey)| {
        let Lake { name, level, cells, area, volume, max_depth, .. } = lake;
        format!(
            "lake {name:?}: level {level} m, area {area:.0} m², volume {volume:.0} m³, \
             deepest {max_depth:.2} m, {cells} cells, {} triangles\n  {}",
            triangles(lake),
            spill_line(lake, survey)
        )
    }));
    lines.extend(moment.sea_level().map(|level| format!("ocean: level {level} m")));
    lines.extend(flood_lines(moment));
    lines.extend(keys.river.iter().enumerate().map(|(index, river)| {
        let name = river.name.as_ref().map_or(index.to_string(), |name| format!("{name:?}"));
        let course = match &river.path {
            Line::Points(points) => format!("{} points", points.len()),
            Line::File(path) => format!("along {path:?}"),
        };
        format!("river {name}: {} m wide, {course}", river.width)
    }));
    lines.extend(moment.prop_models().map(|(name, model)| {
        let Vec3 { x, y, z } = model.bounds[1] - model.bounds[0];
        format!("prop {name:?}: {} triangles, {x:.2} x {y:.2} x {z:.2}", model.indices.len() / 3)
    }));
    lines.extend(keys.sun.at.map(|date| {
        let [azimuth, elevation] = SunAngles::from_true_north(&keys.sun, world.survey.as_deref());
        format!("sun at {}: azimuth {azimuth:.2}°, elevation {elevation:.2}°", String::from(date))
    }));
    lines.extend(keys.track.iter().map(|Track { key, times, .. }| {
        format!(
            "track {key:?}: {} values, from {} to {} s",
            times.len(),
            times[0],
            times[times.len() - 1]
        )
    }));
    lines.extend(keys.view.iter().map(|view| format!("view {:?}", view.name)));
    lines.join("\n")
}

fn terrain_line(survey: &Heightmap) -> String {
    let (min, max, nodata) = survey.extremes();
    let Heightmap { columns, rows, cell_size, .. } = survey;
    format!(
        "terrain: {columns} x {rows} samples of {:.2} x {:.2} m, elevation {min:.2} to {max:.2} m, \
         {nodata} with no data",
        cell_size.x, cell_size.y
    )
}

fn map_line(survey: &Heightmap) -> Option<String> {
    let place = survey.georeference.as_ref()?;
    let name = survey.crs_code().or(place
        .crs
        .definition()
        .filter(|_| place.crs.wkt.is_some())
        .map(str::to_owned));
    let centre = lon_lat(survey, DVec2::ZERO).map_or(String::new(), |it| format!(", centre {it}"));
    Some(format!(
        "  map: {}, bounds {:?}{centre}",
        name.as_deref().unwrap_or("not named"),
        place.bounds()
    ))
}

/// As a scene takes it.
fn lon_lat(survey: &Heightmap, place: DVec2) -> Option<String> {
    survey.lon_lat(place).map(|it| format!("{{ lon = {:.6}, lat = {:.6} }}", it.x, it.y))
}

fn spill_line(lake: &Lake, survey: &Heightmap) -> String {
    let Some(spill) = lake.spill(survey) else { return "it never spills".to_owned() };
    let on_globe = lon_lat(survey, spill.at).map_or(String::new(), |it| format!(" or {it}"));
    format!(
        "it spills at {} m, over the pass at [{:.1}, {:.1}]{on_globe}",
        spill.level, spill.at.x, spill.at.y
    )
}

fn flood_lines(moment: &Moment) -> Vec<String> {
    let Some(flood) = &moment.flood else { return Vec::new() };
    let whole = format!(
        "flow at {} s: {:.0} m² flooded, {:.0} m³ of water in all",
        moment.world.flow_time(moment.time),
        flood.flooded_area,
        flood.volume
    );
    let gauges =
        moment.world.gauges.iter().zip(&flood.gauges).map(|(Gauge { name, .. }, water)| {
            let CellWater { level, depth, speed } = water;
            if water.is_wet() {
                let speed =
                    if speed.is_nan() { String::new() } else { format!(", {speed:.2} m/s") };
                format!("  gauge {name:?}: level {level:.2} m, {depth:.2} m deep{speed}")
            } else {
                format!("  gauge {name:?}: dry")
            }
        });
    let played = moment.world.flow.iter().flat_map(|it| &it.playback).map(|playback| {
        let (results, seconds) = (&playback.results, playback.seconds());
        format!(
            "results: {}, {} stored times over {} s, {} velocity",
            results.header.format,
            seconds.len(),
            seconds[seconds.len() - 1],
            if playback.has_velocity() { "with" } else { "with no" }
        )
    });
    played.chain([whole]).chain(gauges).collect()
}

fn lakes<'a>(moment: &'a Moment) -> impl Iterator<Item = (&'a Lake, &'a Heightmap)> {
    moment.lakes_in_flood().iter().zip(moment.world.survey.as_deref().into_iter().cycle())
}

fn triangles(lake: &Lake) -> usize {
    lake.mesh.indices.len() / 3
}
