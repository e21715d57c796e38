//! From the features of maps, and a surface model, to a town.

use std::collections::BTreeSet;

use glam::DVec2;
use rayon::prelude::*;

use super::guess::{self, Density};
use super::index::Index;
use super::surface::Surface;
use super::tags::{self, Height, Stated};
use super::{Building, Land, Part, Road, RoadClass, Town, Tree, outline, random, seed_at};
use crate::import::rings::{bounds, joined};
use crate::import::{Feature, Heightmap, Map};
use crate::scene;
use crate::world::Polygon;

/// Anything wider, or with more corners, is a district or a coast.
pub(super) const WIDEST_BUILDING_M: f64 = 2000.0;
const MOST_CORNERS: usize = 10_000;
/// A building is drawn as its parts alone if they cover this share of it.
const COVERED_SHARE: f64 = 0.7;
/// A stated `min_height` below this is a step or a plinth.
const LEAST_CLEARANCE_M: f32 = 0.05;

/// What a feature is to a town.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Building,
    Part,
    Road,
    Land(Land),
    Trees,
    /// A polygon that cannot be a building.
    TooLarge,
}

impl Role {
    pub(super) fn of(feature: &Feature, is_tagged: bool) -> Option<Self> {
        let has = |key| feature.tag(key).is_some();
        let is_area = !feature.polygons.is_empty();
        if is_area && (!is_tagged || has("building") || has("building:part")) {
            let [least, most] = bounds_of(&feature.polygons);
            let corners = feature.polygons.iter().flatten().map(Vec::len).sum::<usize>();
            let fits = (most - least).max_element() <= WIDEST_BUILDING_M && corners <= MOST_CORNERS;
            return Some(match fits {
                true if is_tagged && !has("building") => Self::Part,
                true => Self::Building,
                false => Self::TooLarge,
            });
        }
        match is_tagged {
            false => None,
            true if has("highway") && (is_area || !feature.lines.is_empty()) => Some(Self::Road),
            true if !feature.lines.is_empty() && tags::road(feature).is_some() => Some(Self::Road),
            true if matches!(feature.tag("natural"), Some("tree" | "tree_row")) => {
                Some(Self::Trees)
            }
            true => tags::land(feature).filter(|_| is_area).map(Self::Land),
        }
    }
}

fn bounds_of(polygons: &[Polygon]) -> [DVec2; 2] {
    bounds(polygons.iter().flat_map(|polygon| &polygon[0]))
}

/// Each feature that a town has a use for.
pub(super) fn roles(maps: &[Map]) -> impl Iterator<Item = (&Feature, Role)> + Clone {
    maps.iter().flat_map(|map| {
        map.features.iter().filter_map(|feature| Some((feature, Role::of(feature, map.is_tagged)?)))
    })
}

/// Without footprints in `features`, the buildings are those of the surface model.
pub(super) fn town(
    features: &[(&Feature, Role)],
    keys: &scene::Town,
    survey: &Heightmap,
    surface: Option<&Surface>,
) -> Town {
    let with = |role| features.iter().filter(move |it| it.1 == role).map(|it| it.0);
    let mut footprints = Vec::from_iter(with(Role::Building));
    let roofs = surface.filter(|_| footprints.is_empty()).map_or(Vec::new(), Surface::footprints);
    let roofs = Vec::from_iter(
        roofs.into_iter().map(|it| Feature { polygons: vec![it], ..Feature::default() }),
    );
    footprints.extend(&roofs);

    let density = Density::of(footprints.iter().flat_map(|it| &it.polygons));
    let parts_of = |feature: &Feature, seed: Option<u64>| {
        let stated = Stated::of(feature, keys);
        Vec::from_iter(feature.polygons.iter().map(|polygon| {
            let stated = surface.map_or(stated, |surface| surface.measure(polygon, stated));
            let seed = seed.unwrap_or_else(|| seed_at(outline::middle(&feature.polygons[0])));
            guess::part(polygon.clone(), &stated, &density, seed)
        }))
    };
    let building = |feature: &&Feature| {
        let parts = parts_of(feature, None);
        let building = Building {
            polygons: feature.polygons.clone(),
            area: feature.polygons.iter().map(outline::area).sum(),
            height: parts.iter().map(|part| part.top).fold(0.0, f32::max),
            is_on_ground: parts.iter().any(|part| part.bottom < LEAST_CLEARANCE_M)
                && !tags::is_hidden(feature),
            properties: serde_json::to_string(&feature.properties).unwrap_or_default().into(),
        };
        (building, if tags::is_hidden(feature) { Vec::new() } else { parts })
    };
    let (buildings, mut wholes): (Vec<_>, Vec<_>) = footprints.par_iter().map(building).unzip();
    let building_index = Index::new(buildings.iter().map(|it: &Building| bounds_of(&it.polygons)));
    let mut town = Town {
        buildings,
        building_index,
        numeric_properties: numeric_properties(&footprints),
        road_count: with(Role::Road).filter(|it| it.tag("highway").is_some()).count(),
        roads: roads(with(Role::Road)),
        areas: areas(features),
        half_size: -survey.lattice().first,
        lon_lat: survey.rough_lon_lat(),
        trees: Vec::new(),
        parts: Vec::new(),
        part_index: Index::default(),
        surveyed: None,
        streets: Default::default(),
        density: Density::of([].iter()),
    };

    // By OpenStreetMap's Simple 3D Buildings, parts take the place of the outline that holds them.
    let (mut parts, mut covered) = (Vec::new(), vec![(0.0, 0.0_f32); wholes.len()]);
    for feature in with(Role::Part).filter(|it| !tags::is_hidden(it)) {
        let inside = outline::points_within(&feature.polygons[0], 5).next();
        let owner = inside.and_then(|place| town.building_at(place));
        let whole: Option<&Part> = owner.and_then(|it| wholes[it].first());
        let stated = Stated::of(feature, keys);
        let is_measured = stated.top.or(stated.storeys).is_some() || surface.is_some();
        for mut part in parts_of(feature, whole.map(|it| it.seed)) {
            if let Some((owner, whole)) = owner.zip(whole) {
                if !is_measured && whole.eaves > part.bottom {
                    (part.eaves, part.top) = (whole.eaves, whole.eaves + part.top - part.eaves);
                }
                part.usage = stated.usage.unwrap_or(whole.usage);
                part.wall_color = part.wall_color.or(whole.wall_color);
                covered[owner].0 += outline::area(&part.polygon) * f64::from(part.bottom < 8.0);
                covered[owner].1 = covered[owner].1.max(part.top);
            }
            parts.push(part);
        }
    }
    for ((building, whole), (area, top)) in town.buildings.iter_mut().zip(&mut wholes).zip(covered)
    {
        // An outline that is taller than all of its parts is not described by them.
        if area < COVERED_SHARE * building.area || top < 0.8 * building.height {
            parts.append(whole);
        }
        building.height = building.height.max(top);
    }
    town.part_index = Index::new(parts.iter().map(|part| bounds(&part.polygon[0])));
    (town.parts, town.density) = (parts, density);

    let is_built = |place| town.building_at(place).is_some();
    let (trees, surveyed) = match surface.map(|surface| surface.vegetation(is_built)) {
        Some((trees, cover)) => (trees, Some(cover)),
        None => (Vec::new(), None),
    };
    let is_open = |tree: &Tree| {
        let place = tree.place.as_dvec2();
        place.abs().cmple(town.half_size).all()
            && !is_built(place)
            && !surface.is_some_and(|surface| surface.covers(place))
    };
    let mapped = with(Role::Trees).flat_map(|it| mapped_trees(it, town.half_size)).filter(is_open);
    let mut trees = Vec::from_iter(trees.into_iter().chain(mapped));
    trees.sort_by(|a, b| a.place.x.total_cmp(&b.place.x));
    Town { trees, surveyed, ..town }
}

fn numeric_properties(footprints: &[&Feature]) -> Vec<String> {
    const SAMPLED: usize = 2000;
    let sample = footprints.iter().step_by(footprints.len() / SAMPLED + 1);
    let numeric = sample
        .flat_map(|it| &it.properties)
        .filter(|(name, value)| Height::parse(name, value).is_some());
    BTreeSet::from_iter(numeric.map(|(name, _)| name)).into_iter().cloned().collect()
}

fn roads<'a>(features: impl Iterator<Item = &'a Feature>) -> Vec<Road> {
    let (mut roads, mut spans) = (Vec::new(), Vec::new());
    for feature in features.filter(|it| !tags::is_hidden(it)) {
        let Some((class, width)) = tags::road(feature) else { continue };
        let (is_bridge, is_one_way) = (feature.tag("bridge").is_some(), tags::is_one_way(feature));
        let road =
            |line: &Vec<DVec2>| Road { line: line.clone(), class, width, is_bridge, is_one_way };
        if is_bridge { &mut spans } else { &mut roads }.extend(feature.lines.iter().map(road));
    }
    // A bridge that is mapped in pieces would come down to the ground at each join.
    let kind = |road: &Road| (road.class.max(RoadClass::Service), road.is_one_way);
    spans.sort_by_key(kind);
    for alike in spans.chunk_by(|a, b| kind(a) == kind(b)) {
        let starts = alike
            .iter()
            .flat_map(|it| it.line.iter().skip(1).take(1).map(move |at| (seed_at(*at), it)));
        let by_point = foldhash::HashMap::from_iter(starts);
        for line in joined(alike.iter().map(|it| it.line.clone()).collect()) {
            let piece = line.iter().find_map(|at| by_point.get(&seed_at(*at)).copied());
            let Road { class, width, is_one_way, .. } = *piece.unwrap_or(&alike[0]);
            roads.push(Road { line, class, width, is_bridge: true, is_one_way });
        }
    }
    roads
}

/// Those that come later lie on top.
fn areas(features: &[(&Feature, Role)]) -> Vec<(Land, Polygon)> {
    let mut areas = Vec::new();
    for (feature, role) in features.iter().filter(|(feature, _)| !tags::is_hidden(feature)) {
        let land = match role {
            Role::Land(land) => Some(*land),
            Role::Road => tags::land(feature),
            _ => None,
        };
        areas.extend(feature.polygons.iter().filter_map(|it| Some((land?, it.clone()))));
    }
    areas.sort_by_cached_key(|(_, polygon)| -outline::area(polygon) as i64);
    areas
}

/// Those of a point, or of a row.
fn mapped_trees(feature: &Feature, half_size: DVec2) -> Vec<Tree> {
    const SPACING_M: f64 = 9.0;
    let edges = feature.lines.iter().flat_map(|line| line.array_windows().copied());
    let rows = edges.filter_map(|edge| outline::clipped(edge, [-half_size, half_size])).flat_map(
        |[a, b]| {
            let count = (a.distance(b) / SPACING_M).round().max(1.0);
            (0..count as u32).map(move |index| a.lerp(b, (f64::from(index) + 0.5) / count))
        },
    );
    let trees = feature.points.iter().copied().chain(rows).map(|place| {
        let height =
            tags::metres(feature, "height").unwrap_or(8.0 + 5.0 * random(seed_at(place), 0));
        let height = height.min(60.0);
        Tree {
            place: place.as_vec2(),
            height,
            width: tags::metres(feature, "diameter_crown").unwrap_or(0.7 * height).min(30.0),
            is_conifer: feature.tag("leaf_type") == Some("needleleaved"),
        }
    });
    trees.collect()
}
