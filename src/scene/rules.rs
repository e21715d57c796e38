//! The rules that tie one key to another, which a schema cannot say.

use std::collections::HashSet;

use super::check::Fault;
use super::{Keys, Viewpoint};

pub(super) fn check(keys: &Keys) -> Result<(), Fault> {
    if let Some(camera) = &keys.camera {
        viewpoint(camera, "camera")?;
    }
    let mut names = HashSet::new();
    for (index, view) in keys.view.iter().enumerate() {
        viewpoint(&view.viewpoint, &format!("view.{index}"))?;
        let message = "two views have this name; rename one";
        forbid(!names.insert(&view.name), format!("view.{index}.name"), message)?;
    }
    Ok(())
}

fn viewpoint(view: &Viewpoint, table: &str) -> Result<(), Fault> {
    forbid(
        view.position.is_some() && view.position == view.look_at,
        format!("{table}.look_at"),
        "the camera looks at itself; move `look_at` away from `position`",
    )
}

fn forbid(is_broken: bool, key: String, message: &str) -> Result<(), Fault> {
    if is_broken { Err(Fault { key, message: message.to_owned() }) } else { Ok(()) }
}
