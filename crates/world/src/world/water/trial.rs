//! A lake that is not in the scene, filled to see what it would flood.

use glam::DVec2;
use serde_json::json;

use super::Lake;
use super::site::LakeSite;
use crate::diagnostic::{Error, Result};
use crate::world::World;

pub struct LakePreview {
    pub lake: Lake,
    /// Where it would run out of the data. None if its dams shut it in.
    pub spill_level: Option<f64>,
}

impl World {
    /// `level` chooses one, from the ground at the seed and the spill level.
    pub fn try_lake(
        &self,
        seed: DVec2,
        dams: &[Vec<DVec2>],
        level: impl FnOnce(f64, Option<f64>) -> f64,
    ) -> Result<LakePreview> {
        let found =
            self.survey.as_deref().and_then(|it| Some((it, f64::from(it.height_near(seed)?))));
        let (survey, ground) =
            found.ok_or_else(|| Error::new("A lake needs dry ground within the terrain's data"))?;
        let site = LakeSite { seed: Some(seed), dams: dams.to_vec(), ..LakeSite::default() };
        let fill = |level: f64| {
            let mut scene = self.scene.clone();
            scene.keys.lake = Vec::from_iter(serde_json::from_value(json!({"level": level})).ok());
            Lake::fill(&scene, 0, &site, survey)
        };
        let spill_level = fill(ground)?.spill(survey).map(|spill| f64::from(spill.level));
        Ok(LakePreview { lake: fill(level(ground, spill_level).max(ground))?, spill_level })
    }
}
