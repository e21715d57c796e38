//! The few things that are wanted from well-known text besides its projection, which `proj4wkt`
//! reads; and the lists of keywords that ArcInfo writes in its place.

use super::units::{MapUnit, US_SURVEY_FOOT, Vertical, metres_in};

const PROJECTED: [&str; 4] = ["PROJCS[", "PROJCRS[", "LOCAL_CS[", "ENGCRS["];
const GEOGRAPHIC: [&str; 3] = ["GEOGCS[", "GEOGCRS[", "GEODCRS["];
const VERTICAL: [&str; 3] = ["VERT_CS[", "VERTCS[", "VERTCRS["];
/// Deeper than any real system nests.
const MAX_DEPTH: usize = 16;

/// The first node that begins with one of `names`, to its closing bracket.
fn node<'a>(text: &'a str, names: &[&str]) -> Option<&'a str> {
    let upper = text.to_ascii_uppercase();
    let text = &text[names.iter().find_map(|name| upper.find(name))?..];
    let (mut depth, mut is_quoted) = (0, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'[' if depth == MAX_DEPTH => return None,
            b'[' => depth += 1,
            b']' if depth == 1 => return Some(&text[..=at]),
            b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

pub(super) fn horizontal(text: &str) -> Option<&str> {
    node(text, &PROJECTED).or_else(|| geographic(text))
}

pub(super) fn geographic(text: &str) -> Option<&str> {
    node(text, &GEOGRAPHIC)
}

/// The EPSG code that closes a node, which is that of the node itself and not of a part.
pub(super) fn code(node: &str) -> Option<u32> {
    let compact = node.replace([' ', '\n', '\r', '\t', '"'], "").to_ascii_uppercase();
    let (before, code) = compact.rsplit_once("[EPSG,")?;
    let is_own = before.matches('[').count() == before.matches(']').count() + 1;
    code.split([']', ',']).next().filter(|_| is_own)?.parse().ok()
}

/// The names of a system, of its geographic base and of its datum, in a form in which ESRI's
/// spelling and EPSG's agree.
pub(super) fn names(system: &str) -> [String; 3] {
    let base = if system.contains("GEOGCRS[") { "GEOGCRS[\"" } else { "GEOGCS[\"" };
    ["[\"", base, "DATUM[\""].map(|opening| {
        let name = system.split_once(opening).and_then(|(_, rest)| rest.split('"').next());
        let name = name.unwrap_or_default().trim_start_matches("GCS_").trim_start_matches("D_");
        let kept = name.chars().filter(|&letter| letter.is_ascii_alphanumeric() || letter == '+');
        let name = kept.collect::<String>().to_lowercase();
        name.replace("northamericandatum", "nad").replace("northamerican", "nad").replace("19", "")
    })
}

/// Whether a description, in EPSG's or ESRI's words, is of Web Mercator.
pub(super) fn names_web_mercator(description: &str) -> bool {
    let words = description.to_lowercase().replace(['_', '-'], " ");
    words.contains("pseudo mercator") || words.contains("web mercator")
}

/// A system's own unit follows those of the systems that it is built on.
fn last_unit(node: &str) -> Option<f64> {
    let upper = node.to_ascii_uppercase();
    let size: f64 = upper.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?.trim().parse().ok()?;
    (size.is_normal() && size > 0.0).then_some(size)
}

/// The word after one of ArcInfo's keywords.
fn keyword(text: &str, name: &str) -> Option<String> {
    let mut words = text.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case(name));
    words.nth(1).map(str::to_ascii_uppercase)
}

fn keyword_length(text: &str, name: &str) -> Option<f64> {
    let unit = keyword(text, name)?;
    if unit == "FEET" { Some(US_SURVEY_FOOT) } else { metres_in(&unit) }
}

pub(super) fn map_unit(text: &str) -> Option<MapUnit> {
    if let Some(projected) = node(text, &PROJECTED) {
        return last_unit(projected).map(MapUnit::Length);
    }
    if !text.to_ascii_uppercase().contains("GEOG") {
        return keyword_length(text, "units").map(MapUnit::Length);
    }
    let degrees = node(text, &GEOGRAPHIC).and_then(last_unit).map(f64::to_degrees);
    Some(MapUnit::Angle(match degrees {
        Some(grad) if (grad - 0.9).abs() < 1e-3 => 0.9,
        _ if keyword(text, "units").is_some_and(|unit| unit == "DS") => 1.0 / 3600.0,
        _ => 1.0,
    }))
}

pub(super) fn vertical(text: &str) -> Vertical {
    let Some(system) = node(text, &VERTICAL) else {
        return Vertical { metres: keyword_length(text, "zunits"), is_depth: false };
    };
    let compact = system.replace(char::is_whitespace, "").to_ascii_uppercase();
    let is_depth = compact.contains(",DOWN") || compact.contains("\"DIRECTION\",-1");
    Vertical { metres: last_unit(system), is_depth }
}
