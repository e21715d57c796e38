//! The keys of `[compare]`, and the second case that they describe.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::check::Fault;
use super::{Change, Paths, Scene, Source, edit, schema};
use crate::diagnostic::Result;

/// A second case, drawn to the left of this scene under the same camera, sun, clock and map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Compare {
    /// A scene file, or anything else that opens as a scene. Absent: this one.
    pub scene: Option<String>,
    /// Keys that it leaves out, written as for `--set`: "flow.wall", or "flow.wall.0" for one.
    pub without: Option<Paths>,
    /// The captions of that case and of this one. Absent: what differs, or the files' names.
    pub names: Option<[String; 2]>,
}

impl Compare {
    pub fn left_out(&self) -> &[String] {
        self.without.as_ref().map_or(&[], Paths::all)
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        if self.scene.is_none() && self.without.is_none() {
            let message = "name another `scene`, or what this one is to be shown `without`";
            return Err(Fault { key: "compare".to_owned(), message: message.to_owned() });
        }
        let fault = |message| Fault { key: "compare.without".to_owned(), message };
        self.left_out().iter().try_for_each(|key| schema::find(key).map(drop).map_err(fault))
    }
}

impl Scene {
    /// The case that `[compare]` describes, and the captions of that and of this one.
    pub fn compared(&self) -> Result<Option<(Self, [String; 2])>> {
        let Some(keys) = &self.keys.compare else { return Ok(None) };
        let other = self.other_case(keys).map_err(|error| self.compare_error(&error))?;
        let names = keys.names.clone().unwrap_or_else(|| match keys.scene {
            Some(_) => [&other, self].map(stem),
            None => {
                let things = Vec::from_iter(keys.left_out().iter().map(|it| self.in_words(it)));
                ["Without", "With"].map(|word| format!("{word} {}", things.join(" and ")))
            }
        });
        Ok(Some((other, names)))
    }

    pub(crate) fn compare_error(&self, cause: &impl std::fmt::Display) -> crate::diagnostic::Error {
        self.error_at("compare", format_args!("in the case to compare with: {cause}"))
    }

    fn other_case(&self, keys: &Compare) -> Result<Self> {
        let source = match &keys.scene {
            Some(path) => Source::open_in(self.inputs().clone(), self.locate(path).path())?,
            None => Source::clone(&self.source),
        };
        let text = source.overridden_text()?;
        let mut removed = Vec::from_iter(keys.left_out().iter().map(String::as_str));
        // Removing an entry renumbers those after it.
        removed.sort_by_key(|key| std::cmp::Reverse((key.len(), *key)));
        removed.dedup();
        removed.push("compare");
        let removed = Vec::from_iter(removed.into_iter().map(|key| (key.to_owned(), Value::Null)));
        let with = |more: &[Change]| {
            let text = edit::apply(&text, &[&removed, more].concat())?;
            Self::from_source(Source { text, overrides: Vec::new(), ..source.clone() })
        };
        let mut changes = self.shared_map();
        let no_map = Vec::from_iter(changes.iter().map(|(key, _)| (key.clone(), Value::Null)));
        let plain = with(&no_map)?;
        let speed = self.keys.flow.as_ref().filter(|_| plain.keys.flow.is_some());
        changes.extend(speed.map(|flow| ("flow.speed".to_owned(), json!(flow.speed))));
        // It may have nothing to draw this scene's map from.
        with(&changes).or_else(|_| with(&[&no_map, &changes[no_map.len()..]].concat()))
    }

    /// A map of change is of this case against another, and so that one shows its own depths.
    fn shared_map(&self) -> Vec<Change> {
        let picture = json!(self.keys.picture);
        let (map, top) = match picture["map"].as_str() {
            Some("change") => (json!("max-depth"), Value::Null),
            _ => (picture["map"].clone(), picture["map_max"].clone()),
        };
        [("map", map), ("map_max", top), ("against", Value::Null)]
            .map(|(key, value)| (format!("picture.{key}"), value))
            .into()
    }

    /// "flow.wall" is "the wall" or "the walls", and "flow.wall.2" is "wall 2".
    fn in_words(&self, key: &str) -> String {
        let mut parts = key.rsplit('.');
        let name = parts.next().unwrap_or_default().replace('_', " ");
        if name.parse::<usize>().is_ok() {
            return format!("{} {name}", parts.next().unwrap_or_default());
        }
        let keys = json!(self.keys);
        let list = keys.pointer(&format!("/{}", key.replace('.', "/"))).and_then(Value::as_array);
        let ending = match list {
            Some(list) if list.len() > 1 && name.ends_with("ch") => "es",
            Some(list) if list.len() > 1 && !name.ends_with('s') => "s",
            _ => "",
        };
        format!("the {name}{ending}")
    }
}

fn stem(scene: &Scene) -> String {
    let name = scene.source.origin.name();
    std::path::Path::new(&name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
