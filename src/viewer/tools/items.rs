//! Putting props, lights, labels and gauges down, and dragging them and the points of lines about.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::Tool;
use crate::diagnostic::Result;
use crate::import::builtin_models;
use crate::scene::{Place, Position};
use crate::viewer::session::{Session, rounded};

const LAMP_HEIGHT_M: f64 = 4.0;
/// In a scene with more, the nearest have handles.
const MOST_HANDLES: usize = 300;

/// Where something can be taken hold of.
#[derive(Clone, Debug)]
pub(in crate::viewer) struct Handle {
    /// The table that it belongs to, and the key that it moves.
    pub owner: String,
    key: String,
    pub point: DVec3,
    /// Above the ground or water, if its key is a position.
    height: Option<f64>,
}

fn written<const N: usize>(metres: [f64; N]) -> Value {
    json!(metres.map(|it| rounded(it, 2)).as_slice())
}

impl Session {
    pub(in crate::viewer) fn place(&mut self, tool: Tool, point: DVec3) -> Result<()> {
        let (keys, at) = (self.keys(), ("at", written(point.xz().to_array())));
        let (table, values) = match tool {
            Tool::Light => {
                let position = written((point + DVec3::Y * LAMP_HEIGHT_M).to_array());
                (format!("light.{}", keys.light.len()), vec![("position", position)])
            }
            Tool::Gauge => self.flood_part(tool, at.1),
            Tool::Label => {
                self.tools.take_up(None);
                (format!("label.{}", self.keys().label.len()), vec![("text", json!("Label")), at])
            }
            _ => {
                let model = self.tools.model.clone().or(builtin_models().next());
                (format!("prop.{}", keys.prop.len()), vec![("model", json!(model)), at])
            }
        };
        self.add(table, values)
    }

    /// Of all that the scene places by its own keys, and not on a prop or from a file.
    pub(in crate::viewer) fn handles(&self) -> Vec<Handle> {
        let (scene, now) = (self.document.scene().held_at(self.shot.time), self.now());
        let keys = &scene.keys;
        let mut found: Vec<(String, String, Value)> = Vec::new();
        let mut add = |list: &str, tables: Value, names: &[&str]| {
            for (index, table) in tables.as_array().into_iter().flatten().enumerate() {
                for name in names.iter().filter(|_| table["on"].is_null()) {
                    let owner = format!("{list}.{index}");
                    points_in(&table[name], format!("{owner}.{name}"), &mut |key, value| {
                        found.push((owner.clone(), key, value.clone()));
                    });
                }
            }
        };
        add("prop", json!(keys.prop), &["at", "position", "path"]);
        add("light", json!(keys.light), &["position"]);
        add("lake", json!(keys.lake), &["dams", "outline"]);
        add("river", json!(keys.river), &["path"]);
        add("label", json!(keys.label), &["at"]);
        let mut flow = json!(keys.flow);
        for list in super::flood::LISTS {
            let tables = flow.get_mut(list).map(Value::take).unwrap_or_default();
            add(&format!("flow.{list}"), tables, &["at", "line", "from", "to"]);
        }
        let surface = |place: DVec2| f64::from(now.surface_at(place.as_vec2()));
        let mut handles = Vec::from_iter(found.into_iter().filter_map(|(owner, key, value)| {
            let has_height = ["elevation", "above_ground"].iter().any(|it| value[it].is_number());
            if key.ends_with("position") || has_height || value[2].is_number() {
                let point =
                    now.position("", serde_json::from_value::<Position>(value).ok()?).ok()?;
                return Some(Handle {
                    owner,
                    key,
                    point,
                    height: Some(point.y - surface(point.xz())),
                });
            }
            let place = now.world.place("", serde_json::from_value::<Place>(value).ok()?).ok()?;
            Some(Handle { owner, key, point: place.extend(surface(place)).xzy(), height: None })
        }));
        let away = |handle: &Handle| handle.point.distance_squared(self.shot.camera.position);
        handles.sort_by(|a, b| away(a).total_cmp(&away(b)));
        handles.truncate(MOST_HANDLES);
        handles
    }

    /// Onto a point of the ground or the water. It keeps its height above them.
    pub(in crate::viewer) fn drag_handle(&mut self, handle: &Handle, point: DVec3) -> Result<()> {
        let raised = |height: f64| written((point + DVec3::Y * height).to_array());
        self.edit(&[(
            handle.key.clone(),
            handle.height.map_or(written(point.xz().to_array()), raised),
        )])
    }

    pub(in crate::viewer) fn remove_selected(&mut self) -> Result<()> {
        let key = std::mem::take(&mut self.tools.selected);
        self.document.end_gesture();
        self.edit(&[(key, Value::Null)])?;
        self.document.end_gesture();
        Ok(())
    }
}

/// Visits each place or position in a value, which may be a line or a list of lines.
fn points_in(value: &Value, key: String, visit: &mut dyn FnMut(String, &Value)) {
    match value {
        Value::Array(items) if !items.first().is_some_and(Value::is_number) => {
            (0..)
                .zip(items)
                .for_each(|(index, item)| points_in(item, format!("{key}.{index}"), visit));
        }
        Value::Array(_) | Value::Object(_) => visit(key, value),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::{open, settle};

    #[test]
    fn each_thing_is_put_down_dragged_removed_and_brought_back() {
        let mut session = open(
            Scene::parse("terrain = { noise.samples = 33, height_range = [0, 0.001] }").unwrap(),
        );
        for tool in [Tool::Prop, Tool::Light, Tool::Label, Tool::Gauge] {
            let own = |session: &Session, owner: &str| {
                session.handles().into_iter().find(|it| it.owner == owner)
            };
            session.use_tool(tool, DVec3::new(3.0, 0.0, 4.0)).unwrap();
            settle(&mut session);
            let owner = session.tools.selected.clone();
            let handle = own(&session, &owner).unwrap();
            session.drag_handle(&handle, DVec3::new(-9.0, 0.0, 8.0)).unwrap();
            session.remove_selected().unwrap();
            assert!(own(&session, &owner).is_none());
            session.undo().unwrap();
            settle(&mut session);
            let expected = DVec3::new(-9.0, handle.point.y, 8.0);
            assert!(own(&session, &owner).unwrap().point.abs_diff_eq(expected, 0.01), "{tool:?}");
            assert_eq!(session.error(), None);
        }
    }

    #[test]
    fn a_dams_end_is_dragged_within_its_line() {
        let text =
            "terrain.noise.samples = 33\nlake = [{ level = 400, dams = [[[-9, 0], [9, 0]]] }]";
        let mut session = open(Scene::parse(text).unwrap());
        let end = session.handles().into_iter().find(|it| it.point.x == 9.0).unwrap();
        session.drag_handle(&end, DVec3::new(20.0, 0.0, 5.0)).unwrap();
        assert_eq!(json!(session.keys().lake[0].dams), json!([[[-9.0, 0.0], [20.0, 5.0]]]));
    }
}
