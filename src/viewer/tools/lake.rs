//! Placing a lake with a click, seeing first what that would flood, and dragging its level up and down.

use std::time::Duration;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::json;

use crate::diagnostic::{Error, Result};
use crate::viewer::load::Load;
use crate::viewer::session::{Session, rounded};
use crate::world::{Body, LakePreview, World};

/// A new lake's depth at its seed, as a share of the terrain's relief.
const FIRST_DEPTH: f64 = 0.02;
/// Metres by which a level stays above the seed's ground, whatever rounding does.
const LEAST_DEPTH: f64 = 0.02;

/// What a click would make at a place.
pub(in crate::viewer) struct Proposal {
    at: DVec2,
    pub trial: LakePreview,
}

impl Proposal {
    /// It stops short of its spill level, unless its seed is above that already.
    fn at(world: &World, at: DVec2) -> Result<Self> {
        let level = |ground: f64, spill: Option<f64>| {
            let brim =
                spill.map(|it| it - LEAST_DEPTH / 2.0).filter(|&it| it > ground + LEAST_DEPTH);
            rounded((ground + relief(world) * FIRST_DEPTH).min(brim.unwrap_or(f64::MAX)), 2)
        };
        Ok(Self { at, trial: world.try_lake(at, &[], level)? })
    }

    /// Whether the water would run out of the data, and flood all that lies below it on the way.
    pub(in crate::viewer) fn runs_off(&self) -> bool {
        self.trial.spill_level.is_some_and(|it| it < self.trial.lake.level())
    }
}

/// The proposal for the ground under the pointer, which is worked out on another thread.
#[derive(Default)]
pub(in crate::viewer) struct Preview {
    pub shown: Option<Proposal>,
    asked: Option<(u64, DVec2)>,
    load: Option<Load<Proposal>>,
}

impl Preview {
    /// Says whether there is more to come.
    pub(super) fn follow(&mut self, world: &World, place: Option<DVec2>) -> bool {
        let Some(at) = place.map(seed_at) else {
            *self = Self::default();
            return false;
        };
        if let Some(outcome) = self.load.as_mut().and_then(|load| load.finish(Duration::ZERO)) {
            (self.shown, self.load) = (outcome.ok(), None);
            return true;
        }
        if self.load.is_none() && self.asked.replace((world.id(), at)) != Some((world.id(), at)) {
            let world = world.clone();
            self.load = Some(Load::of("flooding", move |_| Proposal::at(&world, at)));
        }
        self.load.is_some()
    }
}

fn seed_at(place: DVec2) -> DVec2 {
    place.map(|metres| rounded(metres, 2))
}

fn relief(world: &World) -> f64 {
    let [low, high] = world.ground.as_ref().map_or([0.0; 2], |ground| ground.range);
    f64::from(high - low).max(1.0)
}

pub(in crate::viewer) struct LakeDrag {
    pub lake: usize,
    first_level: f64,
    /// Metres for a drag of the window's whole height.
    reach: f64,
}

impl LakeDrag {
    /// Takes hold of the lake at a point that was clicked, or else makes one there.
    pub(in crate::viewer) fn begin(
        session: &mut Session,
        point: DVec3,
        body: Option<Body>,
    ) -> Result<Self> {
        let reach = point.distance(session.shot.camera.position).min(relief(&session.world));
        if let Some(Body::Lake(lake)) = body
            && lake < session.keys().lake.len()
        {
            let first_level = session.now().lakes[lake].level;
            return Ok(Self { lake, first_level, reach });
        }

        if body.is_some() {
            return Err(Error::new("A lake needs dry ground within the terrain's data"));
        }
        let (at, lake) = (seed_at(point.xz()), session.keys().lake.len());
        let shown = session.tools.preview.shown.take().filter(|it| it.at == at);
        let first_level =
            shown.map_or_else(|| Proposal::at(&session.world, at), Ok)?.trial.lake.level();
        session.edit(&[
            (format!("lake.{lake}.at"), json!(at.to_array())),
            (format!("lake.{lake}.level"), json!(first_level)),
        ])?;
        Ok(Self { lake, first_level, reach })
    }

    /// `rise` is how far the pointer is above where it began, in heights of the window.
    pub(in crate::viewer) fn drag(&self, session: &mut Session, rise: f64) -> Result<()> {
        let Some(lowest) = lowest_level(session, self.lake) else { return Ok(()) };
        let level = rounded((self.first_level + rise * self.reach).max(lowest), 2);
        session.edit(&[(format!("lake.{}.level", self.lake), json!(level))])
    }
}

/// The lowest that a lake can go before its seed is dry.
pub(in crate::viewer) fn lowest_level(session: &Session, lake: usize) -> Option<f64> {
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
    use super::*;
    use crate::scene::Scene;
    use crate::viewer::session::tests::{open, settle};

    #[test]
    fn a_lake_follows_the_drag_never_runs_dry_and_is_undone_at_once() {
        let mut session = open(Scene::parse("terrain.noise.samples = 65").unwrap());
        assert!(LakeDrag::begin(&mut session, DVec3::X * 1e4, None).is_err());

        let promised = Proposal::at(&session.world, DVec2::new(10.0, -20.0)).unwrap();
        let drag = LakeDrag::begin(&mut session, DVec3::new(10.0, 0.0, -20.0), None).unwrap();
        let volumes = [0.0, 0.2, -50.0].map(|rise| {
            drag.drag(&mut session, rise).unwrap();
            settle(&mut session);
            assert_eq!(session.error(), None);
            session.world.lakes()[0].volume
        });
        assert_eq!(volumes[0], promised.trial.lake.volume());
        assert!(volumes[2] <= volumes[0] && volumes[0] < volumes[1], "{volumes:?}");

        session.undo().unwrap();
        assert!(session.keys().lake.is_empty() && !session.document.is_edited());
    }
}
