//! The rules that tie one key to another, which a schema cannot say.

use std::collections::HashSet;

use super::check::Fault;
use super::{
    Anchor, Height, Keys, Label, Light, Map, Picture, Position, PropName, Sun, Terrain, Timeline,
    Viewpoint,
};
use crate::diagnostic::suggest;

use crate::geo::Crs;

const LONGEST_LABEL: usize = 1000;

pub(super) fn check(keys: &Keys, timeline: &Timeline) -> Result<(), Fault> {
    timeline.check(keys)?;
    if let Some(camera) = &keys.camera {
        viewpoint(keys, camera, "camera")?;
    }
    if let Some(keys) = &keys.terrain {
        terrain(keys)?;
    }
    sun(&keys.sun, "sun")?;
    keys.compare.iter().try_for_each(super::Compare::check)?;
    let mut names = HashSet::new();
    for (index, prop) in keys.prop.iter().enumerate() {
        let is_twin = prop.name.as_ref().is_some_and(|name| !names.insert(name));
        forbid(is_twin, format!("prop.{index}.name"), "two props have this name; rename one")?;
        position(prop.position, || format!("prop.{index}.position"))?;
    }
    if let Some(flow) = &keys.flow {
        flow.check()?;
        tracks_under_flow(keys, timeline)?;
    }
    forbid(
        keys.flow.is_none() && matches!(keys.picture.map, Some(Map::Speed | Map::Arrival)),
        "picture.map".to_owned(),
        "still water has no speed and no arrival; add a [flow], or map its \"depth\"",
    )?;
    let Picture { map, against, .. } = &keys.picture;
    forbid(
        keys.flow.is_none() && matches!(map, Some(Map::Hazard | Map::Change | Map::Buildings)),
        "picture.map".to_owned(),
        "this is a map of a flood; add a [flow]",
    )?;
    forbid(
        keys.flow.is_none() && against.is_some(),
        "picture.against".to_owned(),
        "there is no flood to compare with it; add a [flow]",
    )?;
    forbid(
        *map == Some(Map::Change) && against.is_none(),
        "picture.map".to_owned(),
        "a change needs another run; name the folder that `simulate` wrote it to in `picture.against`",
    )?;
    for (index, one) in keys.light.iter().enumerate() {
        light(keys, one, &format!("light.{index}"))?;
    }
    for (index, one) in keys.label.iter().enumerate() {
        label(one, &format!("label.{index}"))?;
    }
    let mut names = HashSet::new();
    for (index, view) in keys.view.iter().enumerate() {
        viewpoint(keys, &view.viewpoint, &format!("view.{index}"))?;
        view.sun.iter().try_for_each(|it| sun(it, &format!("view.{index}.sun")))?;
        let message = "two views have this name; rename one";
        forbid(!names.insert(&view.name), format!("view.{index}.name"), message)?;
    }
    Ok(())
}

fn terrain(keys: &Terrain) -> Result<(), Fault> {
    forbid(
        keys.crop.is_some_and(|[west, south, east, north]| west >= east || south >= north),
        "terrain.crop".to_owned(),
        "write the crop as [west, south, east, north], with the lesser of each pair first",
    )?;
    forbid(
        keys.height_range.is_some() && keys.height_scale.or(keys.height_offset).is_some(),
        "terrain.height_range".to_owned(),
        "`height_range` and `height_scale` with `height_offset` say the same thing; keep one",
    )?;
    forbid(
        keys.crs
            .as_ref()
            .is_some_and(|text| !Crs::parse(text).0.is_some_and(|it| it.is_on_earth())),
        "terrain.crs".to_owned(),
        "this coordinate system is not known; give a code such as \"EPSG:2056\", or what \
         `gdalsrsinfo -o proj4` prints for it",
    )
}

fn position(position: Option<Position>, key: impl Fn() -> String) -> Result<(), Fault> {
    let Some((_, Height { elevation, above_ground })) = position.map(Position::split) else {
        return Ok(());
    };
    let message = "give this position either an `elevation` or an `above_ground`";
    forbid(elevation.is_some() == above_ground.is_some(), key(), message)
}

/// What a flow starts from, or runs around, has to hold still.
fn tracks_under_flow(keys: &Keys, timeline: &Timeline) -> Result<(), Fault> {
    for key in timeline.keys() {
        let remedy = match Vec::from_iter(key.split('.'))[..] {
            ["lake", _, "level"] => "fill or drain it with a [[flow.source]]",
            ["ocean", "level"] => "give its levels in [flow.sea]",
            ["prop", index, ..] if index.parse().is_ok_and(|it: usize| keys.prop[it].obstacle) => {
                "an `obstacle` stays where it is"
            }
            _ => continue,
        };
        let index = keys.track.iter().position(|track| track.key.trim() == key).unwrap_or(0);
        let message = format!("`{key}` cannot be on a track in a scene with a [flow]; {remedy}");
        return Err(Fault { key: format!("track.{index}.key"), message });
    }
    Ok(())
}

fn sun(sun: &Sun, table: &str) -> Result<(), Fault> {
    let given = if sun.lon.is_some() { "lon" } else { "lat" };
    let message = "give both `lon` and `lat`, or neither";
    forbid(sun.lon.is_some() != sun.lat.is_some(), format!("{table}.{given}"), message)
}

fn label(label: &Label, table: &str) -> Result<(), Fault> {
    if let Some(Anchor::Position(at)) = label.at {
        let Height { elevation, above_ground } = at.split().1;
        position(elevation.and(above_ground).map(|_| at), || format!("{table}.at"))?;
    }
    let key = |name: &str| format!("{table}.{name}");
    let is_long = label.text.chars().count() > LONGEST_LABEL;
    forbid(is_long, key("text"), "this is past the limit of 1,000 letters; shorten it")?;
    let is_doubly_placed = label.corner.is_some() && label.at.is_some();
    forbid(is_doubly_placed, key("corner"), "give a label either a `corner` or an `at`")?;
    let is_backward = label.times.is_some_and(|[first, last]| first > last);
    forbid(is_backward, key("times"), "give the earlier time first")
}

fn light(keys: &Keys, light: &Light, table: &str) -> Result<(), Fault> {
    let is_nowhere = light.position.is_none() && light.on.is_none();
    forbid(is_nowhere, table.to_owned(), "a light needs a `position`, or a prop to be `on`")?;
    mount(keys, table, ("on", light.on.as_ref()), [light.position, light.look_at])
}

/// A `position` and a `look_at`, which are offsets if the table names a prop.
fn mount(
    keys: &Keys,
    table: &str,
    (key, prop): (&str, Option<&PropName>),
    points: [Option<Position>; 2],
) -> Result<(), Fault> {
    if let Some(name) = prop.filter(|name| keys.find_prop(name).is_none()) {
        let names = Vec::from_iter(keys.prop.iter().filter_map(|it| it.name.as_deref()));
        let message = match name {
            PropName::Name(name) if names.is_empty() => {
                format!("no prop is called `{name}`; give one that `name`")
            }
            PropName::Name(name) => format!("no prop is called `{name}`; {}", suggest(name, names)),
            PropName::Index(index) => {
                format!(
                    "there is no prop {index}: the scene has {}, numbered from 0",
                    keys.prop.len()
                )
            }
        };
        return Err(Fault { key: format!("{table}.{key}"), message });
    }
    for (name, point) in ["position", "look_at"].into_iter().zip(points) {
        let is_offset = matches!(point, None | Some(Position::Local(_)));
        let message =
            format!("with `{key}` this is an offset from the prop; write it as [x, y, z]");
        forbid(prop.is_some() && !is_offset, format!("{table}.{name}"), &message)?;
        position(point, || format!("{table}.{name}"))?;
    }
    Ok(())
}

fn viewpoint(keys: &Keys, view: &Viewpoint, table: &str) -> Result<(), Fault> {
    mount(keys, table, ("follow", view.follow.as_ref()), [view.position, view.look_at])?;
    forbid(
        view.position.is_some() && view.position == view.look_at,
        format!("{table}.look_at"),
        "the camera looks at itself; move `look_at` away from `position`",
    )
}

fn forbid(is_broken: bool, key: String, message: &str) -> Result<(), Fault> {
    if is_broken { Err(Fault { key, message: message.to_owned() }) } else { Ok(()) }
}
