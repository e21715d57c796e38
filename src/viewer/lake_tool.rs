//! Placing a lake with a click, and dragging its level up and down.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::json;

use super::session::{Session, rounded};
use crate::diagnostic::{Error, Result};
use crate::world::{Body, World};

/// A new lake's depth at its seed, as a share of the terrain's relief.
const FIRST_DEPTH: f64 = 0.02;
/// Metres by which a level stays above the seed's ground, whatever rounding does.
const LEAST_DEPTH: f64 = 0.02;

pub(super) struct LakeDrag {
    pub lake: usize,
    first_level: f64,
    /// Metres for a drag of the window's whole height.
    reach: f64,
}

impl LakeDrag {
    /// Takes hold of the lake at a point that was clicked, or else makes one there.
    pub(super) fn begin(session: &mut Session, point: DVec3, body: Option<Body>) -> Result<Self> {
        let [low, high] = session.world.ground.as_ref().map_or([0.0; 2], |ground| ground.range);
        let relief = f64::from(high - low).max(1.0);
        let reach = point.distance(session.shot.camera.position).min(relief);
        if let Some(Body::Lake(lake)) = body
            && lake < session.keys().lake.len()
        {
            let first_level = session.now().lakes()[lake].level;
            return Ok(Self { lake, first_level, reach });
        }

        let at = point.xz().map(|metres| rounded(metres, 2));
        let Some(ground) = surveyed_height(&session.world, at).filter(|_| body.is_none()) else {
            return Err(Error::new("A lake needs dry ground within the terrain's data"));
        };
        let lake = session.keys().lake.len();
        let first_level = rounded(ground + relief * FIRST_DEPTH, 2);
        session.edit(&[
            (format!("lake.{lake}.at"), json!(at.to_array())),
            (format!("lake.{lake}.level"), json!(first_level)),
        ])?;
        Ok(Self { lake, first_level, reach })
    }

    /// `rise` is how far the pointer is above where it began, in heights of the window.
    pub(super) fn drag(&self, session: &mut Session, rise: f64) -> Result<()> {
        let Some(lowest) = lowest_level(session, self.lake) else { return Ok(()) };
        let level = rounded((self.first_level + rise * self.reach).max(lowest), 2);
        session.edit(&[(format!("lake.{}.level", self.lake), json!(level))])
    }
}

/// The lowest that a lake can go before its seed is dry.
pub(super) fn lowest_level(session: &Session, lake: usize) -> Option<f64> {
    let keys = session.keys().lake.get(lake)?;
    let at = keys.seed().and_then(|(key, at)| session.world.place(key, at).ok());
    let seed = at.and_then(|at| surveyed_height(&session.world, at));
    let bed = || session.world.lakes().get(lake).map(|lake| lake.level - lake.max_depth);
    seed.or_else(bed).map(|ground| ground + LEAST_DEPTH)
}

/// The elevation of the sample that a seed here would fall on.
fn surveyed_height(world: &World, at: DVec2) -> Option<f64> {
    world.survey.as_ref()?.height_near(at).map(f64::from)
}

#[cfg(test)]
mod tests {
    use super::super::session::tests::{open, settle};
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn a_lake_follows_the_drag_never_runs_dry_and_is_undone_at_once() {
        let mut session = open(Scene::parse("terrain.noise.samples = 65").unwrap());
        assert!(LakeDrag::begin(&mut session, DVec3::X * 1e4, None).is_err());

        let drag = LakeDrag::begin(&mut session, DVec3::new(10.0, 0.0, -20.0), None).unwrap();
        let volumes = [0.0, 0.2, -50.0].map(|rise| {
            drag.drag(&mut session, rise).unwrap();
            settle(&mut session);
            assert_eq!(session.error(), None);
            session.world.lakes()[0].volume
        });
        assert!(volumes[2] < volumes[0] && volumes[0] < volumes[1], "{volumes:?}");

        session.undo().unwrap();
        assert!(session.keys().lake.is_empty() && !session.document.is_edited());
    }
}
