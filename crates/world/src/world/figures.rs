//! The world in numbers: what `info --json` prints, and labels quote.

use serde_json::{Value, json};

use super::World;
use crate::diagnostic::as_written;
use crate::geo::Georeference;
use crate::import::Model;

impl World {
    pub fn figures(&self) -> Value {
        let terrain = self.survey.as_deref().map(|survey| {
            let (min, max, nodata) = survey.extremes();
            json!({
                "columns": survey.columns,
                "rows": survey.rows,
                "cell_size": survey.cell_size.to_array(),
                "min": as_written(min),
                "max": as_written(max),
                "nodata": nodata,
                "crs": survey.crs_code(),
                "bounds": survey.georeference.as_ref().map(Georeference::bounds),
            })
        });
        let lakes = self.lakes.iter().zip(self.survey.iter().cycle()).map(|(lake, survey)| {
            let mut figures = lake.figures(survey);
            figures["triangles"] = (lake.mesh.indices.len() / 3).into();
            figures
        });
        let props = self.prop_models().map(|(name, model)| {
            json!({
                "model": name,
                "triangles": model.indices.len() / 3,
                "bounds": model.bounds.map(|corner| corner.to_array().map(as_written)),
            })
        });
        json!({
            "terrain": terrain,
            "lakes": Value::from_iter(lakes),
            "props": Value::from_iter(props),
            "sun": self.sun_figures(&self.scene.keys.sun),
            "ocean": self.ocean_figures(),
        })
    }

    pub(super) fn sun_figures(&self, keys: &crate::scene::Sun) -> Value {
        let [azimuth, elevation] = self.true_sun(keys);
        let shown = |format| keys.at.map(|date| date.0.format(format).to_string());
        json!({"azimuth": azimuth, "elevation": elevation, "date": shown("%F"), "clock": shown("%R")})
    }

    pub(super) fn ocean_figures(&self) -> Value {
        self.scene.keys.ocean.as_ref().map(|ocean| json!({"level": ocean.level})).into()
    }

    /// Each prop's file, as the scene writes it, and its model.
    pub fn prop_models(&self) -> impl Iterator<Item = (&str, &Model)> {
        let placed = self.scene.keys.prop.iter().zip(self.props.iter());
        placed.map(|(keys, prop)| (keys.model.as_str(), &*self.models[prop.model]))
    }
}
