//! Reads a town's files, unless neither they, its keys nor the terrain have changed.

use std::collections::HashSet;

use super::assemble::{self, Role, WIDEST_BUILDING_M};
use super::surface::{self, Surface};
use super::{Town, tags};
use crate::diagnostic::{Result, suggest};
use crate::geo::Resampling;
use crate::import::{self, Feature, Heightmap, Map, Record, packed};
use crate::scene::{self, BuildingHeight, Paths, Scene, SurfaceModel};
use crate::world::pack::Packer;
use crate::world::{Shared, World};

const MOST_BUILDINGS: usize = 1_000_000;

/// What `[town]` makes of a survey. Without that table, there is a town if the survey holds one.
pub(in crate::world) struct TownFiles {
    pub town: Option<Shared<Town>>,
    /// The survey without its buildings and trees, if it has any.
    pub bare_ground: Option<Shared<Heightmap>>,
}

impl TownFiles {
    pub(in crate::world) fn read(
        scene: &Scene,
        survey: &Heightmap,
        record: &mut Record,
        stage: &dyn Fn(&str),
    ) -> Result<Self> {
        let keys = scene.keys.town.clone().unwrap_or_default();
        if keys.features.is_some() {
            stage("reading the town");
        }
        let maps = read_maps(scene, &keys, survey, record)?;
        let features = Vec::from_iter(assemble::roles(&maps));
        check_features(scene, &keys, &features, record)?;

        let is_read = scene.keys.terrain.as_ref().is_some_and(|it| it.heightmap.is_some());
        let is_surface = match &keys.surface {
            Some(SurfaceModel::IsHeightmap(is_surface)) => *is_surface,
            Some(SurfaceModel::File(_)) => false,
            None => is_read && surface::holds_buildings(survey),
        };
        let mut bare_ground = None;
        let surface = if let Some(path) = keys.surface_file() {
            stage("reading the surface model");
            let heights = read_surface(scene, path, survey, record)?;
            Some(Surface::over(survey, surface::lattice(survey), heights))
        } else if is_surface && survey.heights.len() > surface::MOST_SAMPLES {
            let message = "the heightmap is a surface model, and is past the limit of 8,192 x 8,192 \
                           samples for taking one apart; set terrain.crop, or town.surface = false";
            let key = if keys.surface.is_some() { "town.surface" } else { "terrain.heightmap" };
            return Err(scene.error_at(key, message));
        } else if is_surface {
            stage("finding the bare ground");
            if keys.surface.is_none() {
                record.notices.push(
                    "the heightmap holds buildings, so they and its trees are taken off the ground; \
                     town.surface = false keeps it as it is".to_owned(),
                );
            }
            let footprints = features.iter().filter(|it| it.1 == Role::Building);
            let bare = surface::bare_ground(survey, footprints.flat_map(|it| &it.0.polygons));
            let surface = Surface::over(&bare, survey.lattice(), survey.heights.clone());
            bare_ground = Some(Shared::new(bare));
            Some(surface)
        } else {
            None
        };
        let ground = bare_ground.as_deref().unwrap_or(survey);
        let town = (keys.features.is_some() || surface.is_some())
            .then(|| Shared::new(assemble::town(&features, &keys, ground, surface.as_ref())));
        Ok(Self { town, bare_ground })
    }
}

impl World {
    /// Only the features that the town uses, and only those on the terrain.
    pub(in crate::world) fn pack_town(&self, pack: &mut Packer) -> Result<()> {
        let Some((keys, survey)) = self.scene.keys.town.as_ref().zip(self.files.survey.as_ref())
        else {
            return Ok(());
        };
        let (survey, record) = (&*survey.value, &mut Record::default());
        for (index, mut map) in
            read_maps(&self.scene, keys, survey, record)?.into_iter().enumerate()
        {
            let is_tagged = map.is_tagged;
            map.features.retain(|feature| Role::of(feature, is_tagged).is_some());
            for feature in &mut map.features {
                feature.properties.retain(|_, value| !value.as_str().is_some_and(is_local_path));
            }
            let key = match keys.features {
                Some(Paths::List(_)) => format!("town.features.{index}"),
                _ => "town.features".to_owned(),
            };
            pack.replace(&key, "geojson", &map.to_geojson())?;
        }
        if let Some(path) = keys.surface_file() {
            let heights = read_surface(&self.scene, path, survey, record)?;
            pack.replace(
                "town.surface",
                packed::GRID,
                &packed::overlay(&surface::lattice(survey), &heights)?,
            )?;
        }
        Ok(())
    }
}

/// A GIS writes the path of each feature's file when it merges layers, on whatever system it runs.
fn is_local_path(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/', _, ..] | [b'\\', b'\\', ..] | [_, b':', b'/' | b'\\', ..])
        || text.starts_with("file:")
}

fn read_surface(
    scene: &Scene,
    path: &str,
    survey: &Heightmap,
    record: &mut Record,
) -> Result<Vec<f32>> {
    let (grids, unit) = ((survey, &surface::lattice(survey)), Some(survey.height_unit));
    import::overlay(&scene.locate(path), grids, Resampling::Bilinear, unit, record)
        .map_err(|error| scene.error_at("town.surface", error))
}

fn read_maps(
    scene: &Scene,
    keys: &scene::Town,
    survey: &Heightmap,
    record: &mut Record,
) -> Result<Vec<Map>> {
    let paths = keys.features.iter().flat_map(|paths| paths.all());
    let maps = paths.map(|path| import::map(&scene.locate(path), survey, record));
    let mut maps: Vec<Map> =
        maps.collect::<Result<_>>().map_err(|error| scene.error_at("town.features", error))?;
    // Exports of neighbouring areas both have what lies across their border.
    let mut earlier = HashSet::<String>::new();
    for Map { features, .. } in &mut maps {
        features.retain(|it| it.osm_id().is_none_or(|id| !earlier.contains(id)));
        earlier.extend(features.iter().filter_map(Feature::osm_id).map(str::to_owned));
    }
    let unused = maps.iter().filter(|map| map.is_tagged).flat_map(|map| &map.features);
    let is_from_osm =
        |it: &Feature| it.osm_id().or(it.tag("osm_id")).or(it.tag("osm_way_id")).is_some();
    let unused = unused
        .filter(|it| !it.polygons.is_empty() && !is_from_osm(it) && Role::of(it, true).is_none());
    if let count @ 1.. = unused.count() {
        record.notices.push(format!(
            "left out {count} of the town's polygons, since the map has OpenStreetMap's tags and they have \
             no `building`; give them one, or rename the property that reads as a tag"
        ));
    }
    Ok(maps)
}

fn check_features(
    scene: &Scene,
    keys: &scene::Town,
    features: &[(&Feature, Role)],
    record: &mut Record,
) -> Result<()> {
    let with = |role| features.iter().filter(move |it| it.1 == role).map(|it| it.0);
    let too_large = with(Role::TooLarge).count();
    if too_large > 0 {
        record.notices.push(format!(
            "skipped {too_large} of the town's outlines, which are over {WIDEST_BUILDING_M} m across \
             or have over 10,000 corners, and so are no buildings"
        ));
    }
    if keys.features.is_some() && features.len() == too_large {
        let causes = String::from_iter(record.notices.iter().map(|notice| format!("; {notice}")));
        let message = format!("the map has no building, road or wood on the terrain{causes}");
        return Err(scene.error_at("town.features", message));
    }
    if with(Role::Building).count() > MOST_BUILDINGS {
        let message = "the map is past the limit of 1,000,000 buildings; set terrain.crop";
        return Err(scene.error_at("town.features", message));
    }
    let height = match &keys.height {
        Some(BuildingHeight::Property(name)) => Some(name),
        _ => None,
    };
    for (key, name) in [("town.height", height), ("town.eaves", keys.eaves.as_ref())] {
        let Some(name) = name else { continue };
        let lacking = with(Role::Building).filter(|it| tags::height(it, name).is_none()).count();
        if lacking > 0 && lacking < with(Role::Building).count() {
            record
                .notices
                .push(format!("{lacking} buildings have no usable {name:?}, which {key} names"));
        } else if lacking > 0 {
            let names = with(Role::Building).take(1000).flat_map(|it| it.properties.keys());
            let names = std::collections::BTreeSet::from_iter(names.map(String::as_str));
            let hint = match names.contains(name.as_str()) {
                true => "its values should be like 12.5, \"12 m\" or \"3 storeys\"".to_owned(),
                false if names.is_empty() => "they have no properties at all".to_owned(),
                false => suggest(name, names),
            };
            return Err(
                scene.error_at(key, format!("no building has a height in {name:?}; {hint}"))
            );
        }
    }
    Ok(())
}
