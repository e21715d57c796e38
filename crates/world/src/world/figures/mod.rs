//! The world in numbers: what `info --json` prints, and labels quote.

mod against;
mod buildings;
mod flood;
mod gauges;
mod lakes;
mod snapshot;

use serde_json::{Value, json};

pub use against::{MAX_DEPTH_FILE, MAX_LEVEL_FILE, max_depths_in};
pub use buildings::{BuildingGauges, WallGauge};
pub use flood::{FloodFigures, Outline};
pub use gauges::Gauge;
pub(super) use gauges::place_gauges;
pub use snapshot::{CellWater, FloodSnapshot};

use super::{Lake, Moment, SunAngles};
use crate::diagnostic::as_written;
use crate::geo::Georeference;
use crate::import::Model;
use crate::scene::Sun;

impl Moment<'_> {
    pub fn figures(&self) -> Value {
        let survey = self.world.survey.as_deref();
        let terrain = survey.map(|survey| {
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
        let lakes =
            self.lakes_in_flood().iter().zip(survey.iter().cycle()).map(|(lake, survey)| {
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
        let mut flow = self.flow_figures();
        if let Some(playback) = self.world.flow.as_ref().and_then(|it| it.playback.as_ref()) {
            flow["results"] =
                json!({"format": playback.results.header.format, "seconds": playback.seconds()});
        }
        json!({
            "terrain": terrain,
            "town": self.world.town.as_ref().map(|town| town.figures()),
            "lakes": Value::from_iter(lakes),
            "props": Value::from_iter(props),
            "sun": self.sun_figures(&self.keys.sun),
            "ocean": self.ocean_figures(),
            "flow": flow,
        })
    }

    /// Those that change with time, under one of the scene's suns. They are cheap to find.
    pub(super) fn changing_figures(&self, sun: &Sun) -> Value {
        json!({
            "time": self.time,
            "lakes": Value::from_iter(self.lakes_in_flood().iter().map(Lake::contents)),
            "sun": self.sun_figures(sun),
            "ocean": self.ocean_figures(),
            "flow": self.flow_figures(),
        })
    }

    /// The lakes as the flow has left them, if it has been read.
    pub fn lakes_in_flood(&self) -> &[Lake] {
        self.flood.as_ref().map_or(&self.lakes, |flood| &flood.lakes)
    }

    /// The ocean's level, which a flow's tide moves.
    pub fn sea_level(&self) -> Option<f64> {
        let world = self.world;
        let tide = world.flow.as_ref().and_then(|it| it.sea_level(world.flow_time(self.time)));
        self.keys.ocean.as_ref().map(|ocean| tide.unwrap_or(ocean.level))
    }

    /// Each prop's file, as the scene writes it, and its model.
    pub fn prop_models(&self) -> impl Iterator<Item = (&str, &Model)> {
        let placed = self.keys.prop.iter().zip(self.props.iter());
        placed.map(|(keys, prop)| (keys.model.as_str(), &*self.world.models[prop.model]))
    }

    fn sun_figures(&self, keys: &Sun) -> Value {
        let [azimuth, elevation] = SunAngles::from_true_north(keys, self.world.survey.as_deref());
        let shown = |format| keys.at.map(|date| date.0.format(format).to_string());
        json!({"azimuth": azimuth, "elevation": elevation, "date": shown("%F"), "clock": shown("%R")})
    }

    fn ocean_figures(&self) -> Value {
        self.sea_level().map(|level| json!({"level": level})).into()
    }

    /// What has not been read from the flow is null.
    fn flow_figures(&self) -> Value {
        let (world, flood) = (self.world, self.flood.as_deref());
        let Some(flow) = &world.flow else { return Value::Null };
        let time = world.flow_time(self.time);
        let date = flow.start.map(|start| start.with_seconds(start.seconds() + time));
        let gauges = world.gauges.iter().enumerate().map(|(index, Gauge { name, .. })| {
            let water = flood.map(|flood| flood.gauges[index]);
            json!({
                "name": name,
                "level": water.filter(|it| it.is_wet()).map(|it| as_written(it.level)),
                "depth": water.map(|it| as_written(it.depth)),
                "speed": water.map(|it| as_written(it.speed)),
            })
        });
        let buildings = world.town.as_ref().map(|town| {
            json!({"count": town.buildings.len(), "flooded": flood.and_then(|it| it.wet_buildings)})
        });
        json!({
            "time": time,
            "date": date.map(|date| date.0.format("%F %R").to_string()),
            "flooded_area": flood.map(|it| it.flooded_area),
            "volume": flood.map(|it| it.volume),
            "gauges": Value::from_iter(gauges),
            "buildings": buildings,
        })
    }
}
