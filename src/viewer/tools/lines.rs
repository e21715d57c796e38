//! What a drawn line becomes: a dam with its lake, a river, a lake's outline, or a part of a flood.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::{Tool, Values};
use crate::diagnostic::{Error, Result};
use crate::viewer::session::{Session, rounded};
use crate::world::Body;

/// The share of a dam's height that stands above its lake.
const FREEBOARD: f64 = 0.06;
/// How far a seed lies from its dam, in cells.
const SEED_CELLS: f64 = 3.0;

fn written(line: &[DVec2]) -> Value {
    json!(Vec::from_iter(line.iter().map(DVec2::to_array)))
}

impl Session {
    pub(in crate::viewer) fn finish_line(&mut self) -> Result<()> {
        let tool = self.tools.current();
        let fewest = match tool {
            Some(Tool::Source) => 1,
            Some(Tool::Outline) => 3,
            _ => 2,
        };
        if self.tools.line.len() < fewest {
            return Err(Error::new(format!("Click at least {fewest} points first")));
        }
        let points = std::mem::take(&mut self.tools.line);
        let mut line =
            Vec::from_iter(points.iter().map(|it| it.xz().map(|metres| rounded(metres, 2))));
        let new_lake = format!("lake.{}", self.keys().lake.len());
        let (table, values) = match tool {
            Some(Tool::Dam) => self.dam(&line, &points, new_lake)?,
            Some(tool @ (Tool::Source | Tool::Wall | Tool::Culvert | Tool::Section)) => {
                self.flood_part(tool, written(&line))
            }
            Some(Tool::Outline) => {
                (new_lake, vec![("outline", written(&line)), ("level", json!("spill"))])
            }
            _ => {
                if points[0].y < points[points.len() - 1].y {
                    line.reverse();
                }
                (format!("river.{}", self.keys().river.len()), vec![("path", written(&line))])
            }
        };
        self.add(table, values)?;
        self.tools.take_up(None);
        Ok(())
    }

    /// Across a lake, it is one more of that lake's dams. On dry ground it gets a lake of its own, on
    /// whichever side holds water.
    fn dam(&self, line: &[DVec2], points: &[DVec3], new_lake: String) -> Result<(String, Values)> {
        let (world, now) = (&self.world, self.now());
        let along = Vec::from_iter(line.array_windows().flat_map(|&[a, b]| {
            (1..64).map(move |step| {
                (a.lerp(b, f64::from(step) / 64.0), (b - a).perp().normalize_or_zero())
            })
        }));
        let crossed = along.iter().find_map(|(place, _)| match now.water_at(*place)? {
            (Body::Lake(lake), _) => Some(lake),
            _ => None,
        });
        if let Some((lake, keys)) =
            crossed.and_then(|lake| Some((lake, self.keys().lake.get(lake)?)))
        {
            let mut dams = json!(keys.dams);
            dams = if let Value::Array(lines) = dams { lines } else { vec![dams] }
                .into_iter()
                .chain([written(line)])
                .collect();
            return Ok((format!("lake.{lake}"), vec![("dams", dams)]));
        }

        let height = |place: DVec2| f64::from(world.ground_at(place));
        let (floor, across) = along
            .iter()
            .copied()
            .min_by(|a, b| height(a.0).total_cmp(&height(b.0)))
            .unwrap_or_default();
        let cell = world.survey.as_ref().map_or(1.0, |survey| survey.cell_size.max_element());
        let abutment = points[0].y.min(points[points.len() - 1].y);
        let sides = [1.0, -1.0].into_iter().filter_map(|side| {
            let seed = (floor + across * side * SEED_CELLS * cell).map(|metres| rounded(metres, 2));
            let level = |ground: f64, spill: Option<f64>| {
                let brim = spill.unwrap_or(abutment).min(abutment);
                rounded(brim - FREEBOARD * (brim - ground).max(0.0), 2)
            };
            let trial = world.try_lake(seed, &[line.to_vec()], level).ok()?;
            let is_held = trial.lake.level() > height(floor)
                && trial.spill_level.is_none_or(|it| it > trial.lake.level());
            is_held.then_some((seed, trial.lake))
        });
        let (seed, lake) = sides.max_by(|a, b| a.1.level().total_cmp(&b.1.level())).ok_or_else(|| {
            Error::new("That dam would hold no water; draw it across a valley, from high on one side to high on the other")
        })?;
        let values = [
            ("at", json!(seed.to_array())),
            ("level", json!(lake.level())),
            ("dams", json!([written(line)])),
        ];
        Ok((new_lake, values.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::{open, settle};

    /// A valley that falls 1 in 10 toward the south, with sides of 1 in 2.
    fn valley(folder: &tempfile::TempDir) -> Session {
        let heights = (0..101 * 101)
            .map(|it| (it % 101 - 50_i32).abs() as f32 / 2.0 - (it / 101 - 50) as f32 / 10.0);
        let text = String::from_iter(heights.map(|it| format!("{it} ")));
        std::fs::write(
            folder.path().join("a.asc"),
            format!("ncols 101\nnrows 101\ncellsize 1\n{text}"),
        )
        .unwrap();
        open(Scene::open(folder.path().join("a.asc")).unwrap())
    }

    fn draw(session: &mut Session, tool: Tool, places: &[[f64; 2]]) -> Result<()> {
        session.tools.take_up(Some(tool));
        for &[x, z] in places {
            session.tools.line.push(DVec3::new(
                x,
                session.world.ground_at(DVec2::new(x, z)).into(),
                z,
            ));
        }
        session.finish_line()?;
        settle(session);
        session.error().cloned().map_or(Ok(()), Err)
    }

    #[test]
    fn a_dam_gets_a_lake_upstream_whichever_way_it_is_drawn() {
        let folder = tempfile::tempdir().unwrap();
        for side in [-10.0, 10.0] {
            let mut session = valley(&folder);
            assert!(draw(&mut session, Tool::Dam, &[[20.0, 0.0], [30.0, 0.0]]).is_err());
            draw(&mut session, Tool::Dam, &[[side, 20.0], [-side, 20.0]]).unwrap();
            let wet = |session: &Session| {
                [25.0, 15.0, 0.0].map(|z| session.now().water_at(DVec2::new(0.0, z)).is_some())
            };
            assert_eq!(wet(&session), [false, true, true]);
            assert!((session.world.lakes()[0].level() - 2.7).abs() < 0.2);
            draw(&mut session, Tool::Dam, &[[-20.0, 8.0], [20.0, 8.0]]).unwrap();
            assert_eq!((wet(&session), session.world.lakes().len()), ([false, true, false], 1));
        }
    }

    #[test]
    fn a_river_runs_downhill_and_an_outline_is_dug() {
        let folder = tempfile::tempdir().unwrap();
        let mut session = valley(&folder);
        draw(&mut session, Tool::River, &[[0.0, 30.0], [0.0, -30.0]]).unwrap();
        assert!(session.world.rivers[0].sections[0].centre.z < 0.0);
        draw(&mut session, Tool::Outline, &[[20.0, 0.0], [30.0, 0.0], [25.0, 20.0]]).unwrap();
        assert!(session.world.lakes()[0].volume() > 0.0 && session.tools.selected == "lake.0");
    }
}
