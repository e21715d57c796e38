//! Turns the places, lines and rasters that a scene names into its own x and z.

use glam::DVec2;

use super::World;
use super::pack::Reading;
use super::water::site::LakeSite;
use crate::diagnostic::Result;
use crate::geo::Resampling;
use crate::import::{self, Heightmap, Lattice};
use crate::scene::{self, Line, Lines, Place};

/// No place is more metres from the terrain's centre than a scene can write.
const FARTHEST: f64 = 1e7;
/// The pieces of a line meet if their ends are within this many metres.
const JOINED: f64 = 1.0;

/// Where the scene's water and props are, which its keys alone do not say.
#[derive(Clone, Default)]
pub(super) struct ResolvedPlaces {
    pub lakes: Vec<LakeSite>,
    pub rivers: Vec<Vec<DVec2>>,
    pub prop_paths: Vec<Vec<DVec2>>,
}

// In each of these, `key` is what an error points at, written as for `--set`.
impl World {
    /// x and z.
    pub fn place(&self, key: &str, place: Place) -> Result<DVec2> {
        let survey = self.survey.as_deref().filter(|survey| survey.georeference.is_some());
        let is_on_earth = |survey: &Heightmap| survey.lon_lat(DVec2::ZERO).is_some();
        let refuse = |message: &str| Err(self.scene.error_at(key, message));
        let found = match (place, survey) {
            (Place::Local(place), _) => return Ok(place.into()),
            (_, None) => {
                return refuse("the terrain has no map coordinates; give this place as [x, z]");
            }
            (Place::Map { map }, Some(survey)) => survey.place_from_map(map.into()),
            (Place::Globe { lon, lat }, Some(survey)) if is_on_earth(survey) => {
                survey.place_from_lon_lat(DVec2::new(lon, lat))
            }
            (Place::Globe { .. }, Some(_)) => {
                return refuse(
                    "the terrain's coordinate system, or the shift of its datum, is not known, so \
                     longitude and latitude cannot be found on it; set terrain.crs, or give this \
                     place in map coordinates, as { map = [east, north] }",
                );
            }
        };
        match found.filter(|place| place.abs().max_element() <= FARTHEST) {
            Some(place) => Ok(place),
            None => {
                refuse("this place is too far from the terrain; check the order of its numbers")
            }
        }
    }

    /// The x and z of a line's points; a file may hold several lines, and joins the sources.
    pub fn lines(&mut self, key: &str, line: &Line) -> Result<Vec<Vec<DVec2>>> {
        match line {
            Line::Points(points) => {
                let place = |(index, &point)| match point {
                    Place::Local(place) => Ok(place.into()),
                    _ => self.place(&format!("{key}.{index}"), point),
                };
                Ok(vec![points.iter().enumerate().map(place).collect::<Result<_>>()?])
            }
            Line::File(path) => {
                let location = self.scene.locate(path);
                self.files.others.push(location.clone());
                let (survey, packed) =
                    (self.survey_for(key)?, import::packed::read_lines(&location));
                let lines = packed.transpose().unwrap_or_else(|| import::lines(&location, survey));
                let lines = lines.map_err(|error| self.scene.error_at(key, error))?;
                self.files.readings.insert(key.to_owned(), Reading::Lines(lines.clone().into()));
                Ok(lines)
            }
        }
    }

    /// The values of a file at each sample of `lattice`; NaN where it has none. It joins the sources.
    pub fn raster(
        &mut self,
        key: &str,
        path: &str,
        (lattice, resampling): (&Lattice, Resampling),
        unit: Option<f64>,
    ) -> Result<Vec<f32>> {
        let mut record = import::Record::default();
        let grids = (self.survey_for(key)?, lattice);
        let file = self.scene.locate(path);
        let values = import::overlay(&file, grids, resampling, unit, &mut record);
        let reading = Reading::Raster { file, lattice: *lattice, resampling, unit };
        self.files.readings.insert(key.to_owned(), reading);
        self.notices.append(&mut record.notices);
        self.files.others.append(&mut record.sources);
        values.map_err(|error| self.scene.error_at(key, error))
    }

    fn survey_for(&self, key: &str) -> Result<&Heightmap> {
        let message = "a file needs a terrain to lie on; add a [terrain]";
        self.survey.as_deref().ok_or_else(|| self.scene.error_at(key, message))
    }

    pub(super) fn find_sites(&mut self) -> Result<()> {
        let keys = self.scene.keys.clone();
        // A frame finds this again, and has no way to report it.
        if let Some(centre) = keys.storm.as_ref().and_then(|storm| storm.center) {
            self.place("storm.center", centre)?;
        }
        for (index, lake) in keys.lake.iter().enumerate() {
            let site = self.lake_site(&format!("lake.{index}"), lake)?;
            self.sites.lakes.push(site);
        }
        for (index, river) in keys.river.iter().enumerate() {
            let key = format!("river.{index}.path");
            let mut path = self.one_line(&key, &river.path)?;
            // A river from a map runs on beyond any survey.
            if let Some(survey) = self.survey.as_ref().filter(|_| river.path.file().is_some()) {
                let inside = path.split(|point| point.abs().cmpgt(-survey.lattice().first).any());
                path = inside.max_by_key(|run| run.len()).unwrap_or_default().to_vec();
                self.files.readings.insert(key, Reading::Lines([path.clone()].into()));
            }
            self.sites.rivers.push(path);
        }
        for (index, prop) in keys.prop.iter().enumerate() {
            let path = self.one_line(&format!("prop.{index}.path"), &prop.path)?;
            self.sites.prop_paths.push(path);
        }
        Ok(())
    }

    fn lake_site(&mut self, table: &str, keys: &scene::Lake) -> Result<LakeSite> {
        let lowest = self.scene.timeline.span(&format!("{table}.level")).map(|[lowest, _]| lowest);
        let mut site = LakeSite { lowest, ..LakeSite::default() };
        if let Some((name, place)) = keys.seed() {
            site.seed = Some(self.place(&format!("{table}.{name}"), place)?);
        }
        match &keys.dams {
            Lines::File(path) => {
                site.dams = self.lines(&format!("{table}.dams"), &Line::File(path.clone()))?
            }
            Lines::List(lines) => {
                for (index, line) in lines.iter().enumerate() {
                    site.dams.extend(self.lines(&format!("{table}.dams.{index}"), line)?);
                }
            }
        }
        if let Some(outline) = &keys.outline {
            site.outline = self.lines(&format!("{table}.outline"), outline)?;
            site.outline.iter_mut().for_each(|ring| ring.extend(ring.first().copied()));
            site.outline.iter_mut().for_each(Vec::dedup);
        }
        Ok(site)
    }

    /// A file's lines, joined end to start.
    fn one_line(&mut self, key: &str, line: &Line) -> Result<Vec<DVec2>> {
        let mut pieces = self.lines(key, line)?;
        let mut whole = pieces.pop().unwrap_or_default();
        let leads_to = |a: &[DVec2], b: &[DVec2]| {
            a.last().zip(b.first()).is_some_and(|(end, start)| end.distance(*start) <= JOINED)
        };
        while !pieces.is_empty() {
            if let Some(before) = pieces.iter().rposition(|piece| leads_to(piece, &whole)) {
                whole.splice(..1, pieces.remove(before));
            } else if let Some(after) = pieces.iter().position(|piece| leads_to(&whole, piece)) {
                whole.extend(&pieces.remove(after)[1..]);
            } else {
                let message = "the file holds lines that do not join into one; keep only one";
                return Err(self.scene.error_at(key, message));
            }
        }
        Ok(whole)
    }
}
