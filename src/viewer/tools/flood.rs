//! The parts of a flood: sources, walls, culverts, sections and gauges.

use glam::DVec2;
use serde_json::{Value, json};

use super::{Tool, Values};
use crate::diagnostic::Result;
use crate::scene::{Change, Line, Place};
use crate::viewer::session::Session;

/// The lists of `[flow]` whose entries lie somewhere.
pub(in crate::viewer) const LISTS: [&str; 5] = ["source", "wall", "culvert", "section", "gauge"];

/// Of a flow that its first part begins: simulated seconds, and how many pass in a second.
const NEW_FLOW: (f64, f64) = (1800.0, 20.0);
/// The scene time in which a flow that a hydrograph has timed is played.
const PLAYING_SECONDS: f64 = 30.0;
const FIRST_RATE: f64 = 20.0;
pub(in crate::viewer) const FIRST_WALL_HEIGHT_M: f64 = 2.0;
pub(in crate::viewer) const FIRST_DIAMETER_M: f64 = 1.2;
/// More would hide the picture.
const MOST_NAMES: usize = 100;

impl Session {
    /// A new part's table and values. `shape` is a gauge's place, and for the others a list of
    /// points or a file of lines.
    pub(super) fn flood_part(&mut self, tool: Tool, shape: Value) -> (String, Values) {
        let list = format!("{tool:?}").to_lowercase();
        let entries = json!(self.keys().flow)[&list].as_array().cloned().unwrap_or_default();
        let is_free = |name: &String| entries.iter().all(|it| it["name"] != **name);
        let name = ("name", json!((1..).map(|it| format!("{list} {it}")).find(is_free)));
        let values = match tool {
            Tool::Source => {
                let rate = self.tools.hydrograph.take().map_or(json!(FIRST_RATE), Value::from);
                let is_point = shape.as_array().is_some_and(|points| points.len() == 1);
                vec![
                    if is_point { ("at", shape[0].clone()) } else { ("line", shape) },
                    ("rate", rate),
                ]
            }
            Tool::Wall => vec![("line", shape), ("height", json!(FIRST_WALL_HEIGHT_M))],
            Tool::Culvert => {
                let [from, to] = [0, 1].map(|end| shape[end].clone());
                vec![("from", from), ("to", to), ("diameter", json!(FIRST_DIAMETER_M))]
            }
            Tool::Section => vec![name, ("line", shape)],
            _ => vec![name, ("at", shape)],
        };
        (format!("flow.{list}.{}", entries.len()), values)
    }

    /// The changes to `[flow]` itself that go with a table's new values. A hydrograph sets how long
    /// the flood lasts, unless the user has.
    pub(super) fn flow_for(&self, table: &str, values: &Values) -> Vec<Change> {
        let flow = self.keys().flow.as_ref();
        let file = values.iter().find(|(key, _)| *key == "rate").and_then(|(_, it)| it.as_str());
        let file = file.filter(|_| flow.is_none_or(|it| (it.duration, it.speed) == NEW_FLOW));
        let span =
            file.and_then(|file| super::hydrograph::seconds(&self.document.scene().locate(file)));
        let timing = span.map(|seconds| (seconds, (seconds / PLAYING_SECONDS).ceil()));
        let timing = timing.or((table.starts_with("flow") && flow.is_none()).then_some(NEW_FLOW));
        let changes = timing.map(|(duration, speed)| {
            [("flow.duration".to_owned(), json!(duration)), ("flow.speed".to_owned(), json!(speed))]
        });
        changes.into_iter().flatten().collect()
    }

    /// Gives a map file to the town; or, to a tool in hand that draws lines, as its line.
    pub(in crate::viewer) fn add_map(&mut self, file: String) -> Result<()> {
        if let Some(tool @ (Tool::Source | Tool::Wall | Tool::Section)) = self.tools.current() {
            let (table, values) = self.flood_part(tool, file.into());
            self.tools.take_up(None);
            return self.add(table, values);
        }
        let known = self.keys().town.as_ref().and_then(|town| town.features.as_ref());
        let mut files = known.map_or(Vec::new(), |it| it.all().to_vec());
        if !files.contains(&file) {
            files.push(file);
        }
        let features = if let [only] = &files[..] { json!(only) } else { json!(files) };
        self.edit_in_one_step(&[("town.features".to_owned(), features)])
    }

    /// The table and the course of each source, wall, culvert and section that the scene lists points for.
    pub(in crate::viewer) fn flood_lines(&self) -> Vec<(String, Vec<DVec2>)> {
        let Some(flow) = &self.keys().flow else { return Vec::new() };
        let points =
            |line: &Line| if let Line::Points(points) = line { points.clone() } else { Vec::new() };
        let lists: [(_, Vec<Vec<Place>>); 4] = [
            (
                "source",
                flow.source
                    .iter()
                    .map(|it| it.line.as_ref().map(points).unwrap_or_default())
                    .collect(),
            ),
            ("wall", flow.wall.iter().map(|it| points(&it.line)).collect()),
            ("culvert", flow.culvert.iter().map(|it| vec![it.from, it.to]).collect()),
            ("section", flow.section.iter().map(|it| points(&it.line)).collect()),
        ];
        let lines = lists.into_iter().flat_map(|(list, lines)| {
            lines.into_iter().enumerate().map(move |(index, line)| {
                let places = line.into_iter().filter_map(|place| self.world.place("", place).ok());
                (format!("flow.{list}.{index}"), places.collect())
            })
        });
        lines.collect()
    }

    /// Of each gauge and section.
    pub(in crate::viewer) fn named_places(&self) -> Vec<(&str, DVec2)> {
        let gauges = self.keys().flow.iter().flat_map(|flow| &flow.gauge);
        let gauges = gauges.filter_map(|it| Some((&*it.name, self.world.place("", it.at).ok()?)));
        let sections = self
            .world
            .sections
            .iter()
            .filter_map(|it| Some((&*it.name, *it.lines.first()?.first()?)));
        gauges.chain(sections).take(MOST_NAMES).collect()
    }

    /// Another model's file may hold none.
    pub(in crate::viewer) fn flood_has_speeds(&self) -> bool {
        self.world.flow.as_ref().is_some_and(|flow| flow.has_velocity())
    }

    /// Whether its flood is another model's, which nothing can act on.
    pub(in crate::viewer) fn plays_results(&self) -> bool {
        self.keys().results().is_some()
    }
}

#[cfg(test)]
pub(in crate::viewer) mod tests {
    use glam::{DVec3, Vec3Swizzles};

    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::{open, settle};

    /// A plain of 80 m a side that falls 1 in 100 to the south, opened bare.
    pub(in crate::viewer) fn plain(folder: &tempfile::TempDir) -> Session {
        let heights = String::from_iter(
            (0..40 * 40).map(|it| format!("{} ", 1.0 - f64::from(it / 40) / 50.0)),
        );
        let header = "ncols 40\nnrows 40\nxllcorner 500000\nyllcorner 4000000\ncellsize 2\n";
        std::fs::write(folder.path().join("plain.asc"), format!("{header}{heights}")).unwrap();
        open(Scene::open(folder.path().join("plain.asc")).unwrap())
    }

    pub(in crate::viewer) fn draw(session: &mut Session, tool: Tool, places: &[[f64; 2]]) {
        session.tools.take_up(Some(tool));
        for &[x, z] in places {
            session.use_tool(tool, DVec3::new(x, 0.0, z)).unwrap();
        }
        if !session.tools.line.is_empty() {
            session.finish_line().unwrap();
        }
        settle(session);
        assert_eq!(session.error(), None);
    }

    #[test]
    fn each_part_is_drawn_dragged_removed_brought_back_and_saved() {
        let folder = tempfile::tempdir().unwrap();
        let session = &mut plain(&folder);
        let line = [[-10.0, 0.0], [0.0, 2.0], [10.0, 0.0]];
        let parts = [
            (Tool::Source, 1),
            (Tool::Source, 2),
            (Tool::Wall, 3),
            (Tool::Culvert, 2),
            (Tool::Section, 2),
            (Tool::Gauge, 1),
        ];
        for (tool, count) in parts {
            draw(session, tool, &line[..count]);
            let owner = session.tools.selected.clone();
            let own = |it: &Session| {
                Vec::from_iter(it.handles().into_iter().filter(|it| it.owner == owner))
            };
            let handles = own(session);
            assert_eq!(handles.len(), count, "{owner}");
            session.drag_handle(&handles[0], DVec3::new(5.0, 0.0, 21.0)).unwrap();
            session.remove_selected().unwrap();
            assert!(own(session).is_empty());
            session.undo().unwrap();
            settle(session);
            assert!(
                own(session).iter().any(|it| it.point.xz().to_array() == [5.0, 21.0]),
                "{owner}"
            );
        }
        let saved = Scene::open(session.save().unwrap().0).unwrap();
        let flow = json!(saved.keys.flow);
        assert_eq!(LISTS.map(|list| flow[list].as_array().unwrap().len()), [2, 1, 1, 1, 1]);
        assert_eq!(
            (&flow["section"][0]["name"], &flow["wall"][0]["height"]),
            (&json!("section 1"), &json!(2.0))
        );
        assert_eq!(session.error(), None);
    }

    #[test]
    fn a_map_joins_the_town_unless_a_tool_is_in_hand_to_take_its_line() {
        let folder = tempfile::tempdir().unwrap();
        let session = &mut plain(&folder);
        let drop_square = |session: &mut Session, name: &str, x: u32| {
            let ring = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]
                .map(|[dx, dy]| [500_000 + x + dx, 4_000_030 + dy]);
            let path = folder.path().join(name);
            std::fs::write(&path, json!({"type": "Polygon", "coordinates": [ring]}).to_string())
                .unwrap();
            session.add_file(crate::viewer::files::key_for(&path).unwrap(), &path).unwrap();
            settle(session);
            assert_eq!(session.error(), None);
        };
        for (name, x) in [("a.geojson", 10), ("b.GeoJSON", 30), ("a.geojson", 10)] {
            drop_square(session, name, x);
        }
        session.tools.take_up(Some(Tool::Wall));
        drop_square(session, "wall.geojson", 50);
        assert_eq!(session.world.town.as_ref().unwrap().buildings.len(), 2);
        assert_eq!(json!(session.keys().flow)["wall"][0]["line"], "wall.geojson");
    }
}
