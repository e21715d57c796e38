//! What a feature's properties say: OpenStreetMap's tags, and the like in other files.

use serde_json::Value;

use super::{Land, RoadClass, Roof, Usage};
use crate::geo::metres_in;
use crate::import::{Feature, Properties};
use crate::scene::{self, BuildingHeight, Color};

pub(super) const STOREY_M: f32 = 3.0;
const TALLEST_M: f32 = 1000.0;
const HEIGHT_NAMES: [&str; 9] = [
    "height",
    "building:height",
    "est_height",
    "height_m",
    "height_ft",
    "measuredheight",
    "hauteur",
    "hoehe",
    "altura",
];
const STOREY_NAMES: [&str; 7] =
    ["building:levels", "levels", "num_floors", "numfloors", "floors", "storeys", "stories"];
/// In a property's name or after a number, these make it a count of storeys.
const STOREY_WORDS: [&str; 7] =
    ["level", "floor", "storey", "stories", "story", "etage", "geschoss"];

/// What is stated of a building. Heights are metres from the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stated {
    pub top: Option<f32>,
    pub eaves: Option<f32>,
    pub bottom: f32,
    pub storeys: Option<f32>,
    /// From the eaves to the ridge.
    pub rise: Option<f32>,
    pub roof: Option<Roof>,
    pub usage: Option<Usage>,
    pub wall_color: Option<[u8; 3]>,
    pub roof_color: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Height {
    Metres(f32),
    Storeys(f32),
}

impl Height {
    /// From a number, or from text such as `12 m`, `12,5`, `40 ft`, `12'6"` or `3 storeys`. A bare
    /// number is in the unit that the property's name gives.
    pub(super) fn parse(name: &str, value: &Value) -> Option<Self> {
        let text = match value {
            Value::Number(number) => number.to_string(),
            // Of several values, the first.
            Value::String(text) => text.split(';').next()?.trim().to_lowercase().replace(',', "."),
            _ => return None,
        };
        let (number, unit) = leading_number(&text)?;
        let name = name.to_lowercase();
        let counts_storeys = |text: &str| STOREY_WORDS.iter().any(|word| text.contains(word));
        let is_in_feet = name.ends_with("_ft") || name.contains("feet") || name.contains("(ft)");
        let height = match unit {
            "" if is_in_feet => Self::Metres(number * metres_in("ft")? as f32),
            "" if counts_storeys(&name) && !name.contains("height") => Self::Storeys(number),
            "" => Self::Metres(number),
            _ if counts_storeys(unit) => Self::Storeys(number),
            _ => Self::Metres(match unit.strip_prefix(['\'', '′']) {
                Some(inches) => {
                    let inches = leading_number(inches.trim()).map_or(0.0, |(inches, _)| inches);
                    (number + inches / 12.0) * metres_in("ft")? as f32
                }
                None => number * metres_in(unit)? as f32,
            }),
        };
        Some(height).filter(|it| it.metres() > 0.0 && it.metres() <= TALLEST_M)
    }

    fn metres(self) -> f32 {
        match self {
            Self::Metres(metres) => metres,
            Self::Storeys(count) => count * STOREY_M,
        }
    }
}

fn leading_number(text: &str) -> Option<(f32, &str)> {
    let end = text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim()))
}

/// Shapefiles and spreadsheets change the case of names.
pub(super) fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a Value> {
    let alike = || properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    properties.get(name).or_else(|| alike().map(|(_, value)| value))
}

pub(super) fn height(feature: &Feature, name: &str) -> Option<Height> {
    Height::parse(name, property(&feature.properties, name)?)
}

pub(super) fn metres(feature: &Feature, name: &str) -> Option<f32> {
    height(feature, name).map(Height::metres)
}

impl Stated {
    pub(super) fn of(feature: &Feature, keys: &scene::Town) -> Self {
        let first = |names: &[&str]| names.iter().find_map(|name| height(feature, name));
        let named = match &keys.height {
            Some(BuildingHeight::Metres(metres)) => Some(Height::Metres(*metres as f32)),
            Some(BuildingHeight::Property(name)) => height(feature, name),
            None => None,
        };
        let (top, storeys) = match (named.or_else(|| first(&HEIGHT_NAMES)), first(&STOREY_NAMES)) {
            (Some(Height::Metres(top)), Some(Height::Storeys(count))) => (Some(top), Some(count)),
            (Some(Height::Metres(top)), _) | (None, Some(Height::Metres(top))) => (Some(top), None),
            (Some(Height::Storeys(count)), _) | (None, Some(Height::Storeys(count))) => {
                (None, Some(count))
            }
            (None, None) => (None, None),
        };
        let color = |keys: [&str; 2]| keys.iter().find_map(|key| color(feature.tag(key)?));
        Self {
            top,
            storeys,
            eaves: keys.eaves.as_ref().and_then(|name| metres(feature, name)),
            bottom: first(&["min_height", "building:min_level"]).map_or(0.0, Height::metres),
            rise: first(&["roof:height", "roof:levels"]).map(Height::metres),
            roof: feature.tag("roof:shape").or(feature.tag("roof_shape")).and_then(roof),
            usage: usage(feature),
            wall_color: color(["building:colour", "facade_color"]),
            roof_color: color(["roof:colour", "roof_color"]),
        }
    }
}

fn roof(shape: &str) -> Option<Roof> {
    Some(match shape {
        "flat" => Roof::Flat,
        "gabled" | "gambrel" | "saltbox" | "round" | "pitched" => Roof::Gabled(None),
        "hipped" | "half-hipped" | "mansard" => Roof::Hipped,
        "skillion" | "lean_to" => Roof::Skillion(None),
        "pyramidal" | "cone" => Roof::Pyramidal,
        "dome" | "onion" => Roof::Dome,
        _ => return None,
    })
}

fn usage(feature: &Feature) -> Option<Usage> {
    Some(match feature.tag("building").or(feature.tag("building:part"))? {
        "house" | "detached" | "semidetached_house" | "terrace" | "bungalow" | "cabin" | "farm" => {
            Usage::House
        }
        "apartments" | "dormitory" | "hotel" => Usage::Apartments,
        "office" | "commercial" | "school" | "university" | "hospital" | "civic" => Usage::Offices,
        "industrial" | "warehouse" | "retail" | "supermarket" | "hangar" | "barn" | "parking"
        | "farm_auxiliary" | "sports_hall" => Usage::Warehouse,
        "garage" | "garages" | "shed" | "hut" | "kiosk" | "service" => Usage::Garage,
        "church" | "cathedral" | "chapel" | "mosque" | "synagogue" | "temple" => Usage::Church,
        "roof" | "carport" | "canopy" => Usage::Canopy,
        _ if feature.tag("amenity") == Some("place_of_worship") => Usage::Church,
        _ => return None,
    })
}

/// Mappers pick purer colours than walls and roofs have, so these are duller than CSS's.
fn color(text: &str) -> Option<[u8; 3]> {
    Some(match text.to_lowercase().as_str() {
        "white" => [228, 226, 220],
        "black" => [48, 48, 52],
        "grey" | "gray" => [134, 134, 134],
        "lightgrey" | "lightgray" | "silver" => [186, 186, 184],
        "darkgrey" | "darkgray" => [88, 88, 92],
        "red" => [156, 76, 58],
        "darkred" | "maroon" => [116, 56, 46],
        "brown" => [122, 88, 66],
        "orange" => [196, 122, 74],
        "yellow" => [218, 192, 126],
        "beige" | "tan" | "cream" => [210, 194, 164],
        "green" => [102, 136, 112],
        "blue" => [110, 134, 164],
        "pink" => [214, 168, 156],
        other => {
            let color = glam::Vec3::from(Color::try_from(other.to_owned()).ok()?.0.map(f32::from));
            let grey = glam::Vec3::splat(color.element_sum() / 3.0);
            (color.lerp(grey, 0.3) * 0.8 + 22.0).to_array().map(|it| it as u8)
        }
    })
}

/// Its class, and the metres between its kerbs. None for what is not drawn.
pub(super) fn road(feature: &Feature) -> Option<(RoadClass, f32)> {
    const LANE_M: f32 = 3.2;
    const WIDEST_M: f32 = 40.0;
    let is_crossing = feature.tag("footway") == Some("crossing");
    let (class, both_ways, one_way) = match feature.tag("highway").or(feature.tag("railway"))? {
        "motorway" | "trunk" => (RoadClass::Motorway, 10.0, 10.0),
        "motorway_link" | "trunk_link" => (RoadClass::Motorway, 7.0, 6.0),
        "primary" | "secondary" => (RoadClass::Main, 10.0, 7.5),
        "tertiary" | "primary_link" | "secondary_link" | "tertiary_link" | "busway" => {
            (RoadClass::Main, 8.0, 6.0)
        }
        "residential" | "unclassified" | "living_street" | "road" => {
            (RoadClass::Residential, 7.0, 6.0)
        }
        "service" => (RoadClass::Service, 4.0, 3.6),
        "pedestrian" => (RoadClass::Footway, 8.0, 8.0),
        "footway" if is_crossing => (RoadClass::Crossing, 3.0, 3.0),
        "footway" | "path" | "cycleway" | "steps" | "track" | "bridleway" => {
            (RoadClass::Footway, 2.4, 2.4)
        }
        "rail" | "light_rail" | "narrow_gauge" => (RoadClass::Railway, 4.0, 4.0),
        _ => return None,
    };
    let usual = if is_one_way(feature) { one_way } else { both_ways };
    let lanes = metres(feature, "lanes").map(|lanes| (lanes * LANE_M + 1.0).max(0.8 * usual));
    Some((class, metres(feature, "width").or(lanes).unwrap_or(usual).clamp(1.5, WIDEST_M)))
}

pub(super) fn is_one_way(feature: &Feature) -> bool {
    feature.tag("oneway").is_some() || feature.tag("junction") == Some("roundabout")
}

/// In a tunnel, indoors, or under the street.
pub(super) fn is_hidden(feature: &Feature) -> bool {
    feature.tag("tunnel").or(feature.tag("indoor")).is_some()
        || feature.tag("location") == Some("underground")
        || feature.tag("parking") == Some("underground")
}

pub(super) fn land(feature: &Feature) -> Option<Land> {
    let is = |key, values: &[&str]| feature.tag(key).is_some_and(|it| values.contains(&it));
    let fields = ["grass", "meadow", "farmland", "village_green", "recreation_ground", "cemetery"];
    Some(if is("natural", &["wood"]) || is("landuse", &["forest"]) {
        Land::Wood
    } else if is("natural", &["water"]) || is("waterway", &["riverbank", "dock"]) {
        Land::Water
    } else if is("amenity", &["parking", "fuel"]) {
        Land::CarPark
    } else if is("highway", &["pedestrian", "footway", "platform", "service"])
        || is("amenity", &["marketplace"])
        || is("landuse", &["industrial", "retail", "commercial", "railway"])
    {
        Land::Paved
    } else if is("landuse", &fields)
        || is("leisure", &["park", "garden", "pitch", "playground", "golf_course"])
        || is("natural", &["grassland"])
    {
        Land::Green
    } else if is("landuse", &["residential"]) {
        Land::Settled
    } else {
        return None;
    })
}
