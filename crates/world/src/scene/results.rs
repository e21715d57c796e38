//! The keys of `flow.results`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Keys;
use super::check::Fault;
use crate::geo::{Crs, metres_in};

/// The keys of `[flow]` that only read the water, or say how it is shown.
const PASSIVE: [&str; 8] =
    ["results", "duration", "start", "speed", "cell_size", "wet_depth", "gauge", "section"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ResultsKeys {
    Path(String),
    Table(ResultsTable),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ResultsTable {
    /// A model's result file, or a folder of its rasters.
    pub file: String,
    /// TUFLOW's .2dm. Absent: the one of the same name.
    pub mesh: Option<String>,
    /// The model's coordinate system, written as for `terrain.crs`. Absent: the file's, or else the terrain's.
    pub crs: Option<String>,
    /// Of its levels and depths, such as "m" or "ft". Absent: the file's, or else the terrain file's.
    pub unit: Option<String>,
    /// Seconds from one raster to the next, where their names do not say.
    #[schemars(range(min = 1e-3, max = 1e9))]
    pub interval: Option<f64>,
}

impl ResultsKeys {
    pub fn table(&self) -> ResultsTable {
        match self {
            Self::Path(file) => ResultsTable { file: file.clone(), ..ResultsTable::default() },
            Self::Table(table) => table.clone(),
        }
    }
}

impl Keys {
    pub fn results(&self) -> Option<&ResultsKeys> {
        self.flow.as_ref()?.results.as_ref()
    }

    /// Whether the ground is the bed of another model, for want of any other.
    pub fn is_on_model_bed(&self) -> bool {
        self.results().is_some()
            && self.terrain.as_ref().is_none_or(|it| it.heightmap.is_none() && it.noise.is_none())
    }
}

/// A flood is either solved, for a duration, or played, with nothing that acts on its water.
/// `written` are the keys that `[flow]` gives.
pub(super) fn check(keys: &Keys, written: &[String]) -> Result<(), Fault> {
    let Some(flow) = &keys.flow else { return Ok(()) };
    let fault = |key: &str, message: &str| Err(Fault { key: key.into(), message: message.into() });
    let Some(results) = keys.results().map(ResultsKeys::table) else {
        let message = "`flow` needs the key `duration`: simulated seconds; or `results`, to play \
                       another model's flood";
        return if flow.duration > 0.0 { Ok(()) } else { fault("flow", message) };
    };
    let acting = written.iter().filter(|name| !PASSIVE.contains(&name.as_str()));
    let acting = acting.map(|name| format!("flow.{name}"));
    let lake = (!keys.lake.is_empty()).then(|| "lake.0".to_owned());
    let obstacle =
        keys.prop.iter().position(|it| it.obstacle).map(|it| format!("prop.{it}.obstacle"));
    if let Some(key) = acting.chain(lake).chain(obstacle).next() {
        let message = format!(
            "`{key}` would act on the water, but `flow.results` plays a flood that is already \
             computed; remove one of them"
        );
        return fault(&key, &message);
    }
    if results.unit.is_some_and(|it| metres_in(&it).is_none()) {
        return fault("flow.results.unit", "this unit of length is not known; use \"m\" or \"ft\"");
    }
    if results.crs.is_some_and(|text| !Crs::parse(&text).0.is_some_and(|it| it.is_on_earth())) {
        let message = "this coordinate system is not known; give a code such as \"EPSG:2056\"";
        return fault("flow.results.crs", message);
    }
    Ok(())
}
