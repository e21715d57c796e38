//! The units of coordinate systems that a file names only by their code in the EPSG registry.

use super::placement::{FOOT, US_SURVEY_FOOT};

/// Inclusive ranges of the projected systems in feet, mostly State Plane zones, as of EPSG 12.029.
#[rustfmt::skip]
const IN_FEET: &[(u16, u16)] = &[
    (2136, 2136), (2155, 2155), (2159, 2160), (2194, 2194), (2204, 2204), (2222, 2289),
    (2314, 2314), (2867, 2930), (2964, 2968), (3080, 3080), (3102, 3102), (3404, 3404),
    (3407, 3407), (3417, 3438), (3441, 3446), (3451, 3459), (3560, 3570), (3593, 3593),
    (3605, 3605), (3683, 3683), (3728, 3739), (3753, 3760), (3991, 3992), (4217, 4217),
    (4399, 4413), (4418, 4433), (4438, 4457), (5588, 5589), (5623, 5625), (5646, 5646),
    (5654, 5655), (6128, 6141), (6200, 6202), (6391, 6391), (6510, 6510), (6625, 6627),
    (6633, 6633), (6868, 6868), (6880, 6880), (6966, 6966), (6997, 6997), (7057, 7070),
    (7119, 7128), (7132, 7132), (7587, 7645), (8035, 8036), (8065, 8068), (8177, 8177),
    (8185, 8185), (8189, 8189), (8213, 8213), (8216, 8216), (8220, 8220), (8387, 8387),
    (8518, 8540), (9748, 9749), (10481, 10516), (10622, 10622), (10911, 10916), (10980, 10987),
    (20050, 20050), (23301, 23333), (24100, 24100), (26729, 26813), (26847, 26870), (29872, 29872),
    (32001, 32058), (32064, 32077), (32099, 32099), (32164, 32167), (32664, 32667),
];

/// Ranges in which systems in feet alternate with their twins in metres.
#[rustfmt::skip]
const EVERY_OTHER_IN_FEET: &[(u16, u16)] = &[
    (2992, 2994), (3089, 3091), (3359, 3365), (3479, 3487), (3490, 3512), (3515, 3553),
    (3582, 3590), (3598, 3600), (3608, 3636), (3640, 3664), (3668, 3676), (3677, 3679),
    (3680, 3682), (3686, 3692), (3696, 3700), (6405, 6413), (6416, 6438), (6441, 6479),
    (6484, 6496), (6499, 6507), (6515, 6565), (6568, 6578), (6582, 6590), (6593, 6609),
    (6612, 6618), (6785, 6863), (6885, 6887), (6923, 6925), (7258, 7370), (8091, 8093),
    (8096, 8182), (8193, 8197), (8200, 8210), (8224, 8226), (8312, 8348), (8380, 8384),
];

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

/// The kinds of foot differ by a few parts in a million, so the commonest stands for all.
pub(super) fn metres_in_projected_unit(system: u16) -> f64 {
    let among = |ranges: &[(u16, u16)], step: u16| {
        (ranges.iter())
            .any(|&(a, b)| (a..=b).contains(&system) && (system - a).is_multiple_of(step))
    };
    if among(IN_FEET, 1) || among(EVERY_OTHER_IN_FEET, 2) { US_SURVEY_FOOT } else { 1.0 }
}

pub(super) fn metres_in_vertical_unit(system: u16) -> Option<f64> {
    match system {
        0 | 32_767 => None,
        5702 | 6358..=6360 | 8052 | 8053 | 10_919 => Some(US_SURVEY_FOOT),
        5614 | 5754 | 6130..=6132 | 8050 | 8051 | 8228 | 8897 => Some(FOOT),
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
