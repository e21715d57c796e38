//! The rules that tie one key to another, which a schema cannot say.

use std::collections::HashSet;

use super::check::Fault;
use super::{Height, Keys, Position, Terrain, Viewpoint};
use crate::geo::Crs;

pub(super) fn check(keys: &Keys) -> Result<(), Fault> {
    if let Some(camera) = &keys.camera {
        viewpoint(camera, "camera")?;
    }
    if let Some(keys) = &keys.terrain {
        terrain(keys)?;
    }
    for (index, prop) in keys.prop.iter().enumerate() {
        position(prop.position, || format!("prop.{index}.position"))?;
    }
    if let Some(flow) = &keys.flow {
        flow.check()?;
    }
    let mut names = HashSet::new();
    for (index, view) in keys.view.iter().enumerate() {
        viewpoint(&view.viewpoint, &format!("view.{index}"))?;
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

fn viewpoint(view: &Viewpoint, table: &str) -> Result<(), Fault> {
    position(view.position, || format!("{table}.position"))?;
    position(view.look_at, || format!("{table}.look_at"))?;
    forbid(
        view.position.is_some() && view.position == view.look_at,
        format!("{table}.look_at"),
        "the camera looks at itself; move `look_at` away from `position`",
    )
}

fn forbid(is_broken: bool, key: String, message: &str) -> Result<(), Fault> {
    if is_broken { Err(Fault { key, message: message.to_owned() }) } else { Ok(()) }
}
