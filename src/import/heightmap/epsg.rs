//! The units of coordinate systems that a file names only by their code in the EPSG registry.

use super::placement::{FOOT, US_SURVEY_FOOT};

/// Inclusive ranges of projected systems in US survey feet, mostly State Plane zones.
const IN_US_SURVEY_FEET: &[(u16, u16)] = &[];

/// Inclusive ranges of projected systems in international feet.
const IN_FEET: &[(u16, u16)] = &[];

pub(super) fn metres_in_unit(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(US_SURVEY_FOOT),
        9005 => Some(0.304_797_265_4),
        9036 => Some(1000.0),
        1033 => Some(0.01),
        1025 => Some(0.001),
        _ => None,
    }
}

pub(super) fn metres_in_projected_unit(system: u16) -> f64 {
    let among = |ranges: &[(u16, u16)]| ranges.iter().any(|&(a, b)| (a..=b).contains(&system));
    match (among(IN_US_SURVEY_FEET), among(IN_FEET)) {
        (true, _) => US_SURVEY_FOOT,
        (_, true) => FOOT,
        _ => 1.0,
    }
}

pub(super) fn metres_in_vertical_unit(system: u16) -> Option<f64> {
    match system {
        0 | 32_767 => None,
        5702 | 6358..=6360 | 8052 | 8053 => Some(US_SURVEY_FOOT),
        5614 | 5754 | 6130..=6132 | 7962 | 8050 | 8051 | 8228 => Some(FOOT),
        _ => Some(1.0),
    }
}

pub(super) fn is_web_mercator(system: u16) -> bool {
    matches!(system, 3785 | 3857)
}

/// Whether a description, in EPSG's or ESRI's words, is of Web Mercator.
pub(super) fn names_web_mercator(description: &str) -> bool {
    let words = description.to_lowercase().replace(['_', '-'], " ");
    words.contains("pseudo mercator") || words.contains("web mercator")
}
