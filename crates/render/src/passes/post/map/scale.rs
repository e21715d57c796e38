//! A map's scale: the values that its legend marks, and their colours.

use glam::Vec3;

use crate::math::GRAVITY;
use crate::scene::Map;
use crate::world::Moment;

pub(crate) const MARKS: usize = 6;

/// In sRGB, one for each mark.
type Colors = [Vec3; MARKS];

/// Each is darker than the last and they run from yellow to blue, so they keep their order with any
/// kind of colour blindness, and in grey.
const WATER: Colors = [
    Vec3::new(0.93, 0.92, 0.66),
    Vec3::new(0.58, 0.82, 0.55),
    Vec3::new(0.22, 0.67, 0.65),
    Vec3::new(0.13, 0.48, 0.68),
    Vec3::new(0.17, 0.28, 0.6),
    Vec3::new(0.15, 0.08, 0.35),
];

/// The same from yellow to red, for harm.
const HARM: Colors = [
    Vec3::new(0.95, 0.92, 0.62),
    Vec3::new(0.95, 0.73, 0.3),
    Vec3::new(0.92, 0.5, 0.17),
    Vec3::new(0.78, 0.26, 0.15),
    Vec3::new(0.54, 0.1, 0.2),
    Vec3::new(0.25, 0.04, 0.2),
];
/// Blue for less and red for more, which those who confuse red and green still tell apart.
const CHANGE: Colors = [
    Vec3::new(0.1, 0.27, 0.55),
    Vec3::new(0.33, 0.6, 0.8),
    Vec3::new(0.84, 0.87, 0.88),
    Vec3::new(0.89, 0.86, 0.83),
    Vec3::new(0.9, 0.5, 0.3),
    Vec3::new(0.6, 0.08, 0.12),
];

/// In m²/s. Cars float off from about the second, adults fall from the third, and houses fail by the last.
const HAZARD_MARKS: [f32; MARKS] = [0.0, 0.3, 0.6, 1.0, 2.0, 4.0];
/// In metres: from the doorstep to the ceiling.
const BUILDING_MARKS: [f32; MARKS] = [0.0, 0.25, 0.5, 1.0, 2.0, 3.0];
/// In metres, or as shares of `map_max`.
const CHANGE_MARKS: [f32; MARKS] = [-1.0, -0.25, -0.05, 0.05, 0.25, 1.0];
/// For a flow that starts with no deep water.
const USUAL_FLOOD_DEPTH_M: f32 = 5.0;
/// Of a run: by then the water has arrived nearly everywhere that it will.
const ARRIVAL_SHARE: f32 = 0.4;
const FASTEST_M_PER_S: f32 = 20.0;
/// Each in seconds, with the longest run that it serves.
const TIME_UNITS: [(&str, f32, f32); 3] =
    [("s", 1.0, 600.0), ("min", 60.0, 36e3), ("h", 3600.0, f32::MAX)];

/// Colours run evenly from each mark to the next.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    pub title: String,
    /// Rising, in the title's unit.
    pub marks: [f32; MARKS],
    pub colors: &'static Colors,
    /// Of metres or seconds, in that unit.
    pub unit: f32,
}

/// 1, 2 and 5 times each power of ten, numbered from 1.
fn round_number(index: i32) -> f32 {
    ([1.0, 2.0, 5.0][index.rem_euclid(3) as usize] * 10_f64.powi(index.div_euclid(3))) as f32
}

fn index_of_round_above(value: f32) -> i32 {
    (-30..60).find(|&index| round_number(index) >= value * 0.98).unwrap_or(0)
}

impl Scale {
    /// It holds for all of a clip.
    pub fn of(moment: &Moment, map: Map) -> Self {
        let (world, keys) = (moment.world, &moment.keys);
        let bed = world.ground.as_ref().map_or(f32::MAX, |ground| ground.range[0]);
        let sea = world.scene.sea_levels().map(|[_, highest]| highest as f32 - bed);
        let deepest =
            world.lakes.iter().map(|lake| lake.deepest as f32).chain(sea).fold(0.1, f32::max);
        let deepest = if keys.flow.is_some() { deepest.max(USUAL_FLOOD_DEPTH_M) } else { deepest };
        let fixed = |title: &str, usual: [f32; MARKS], colors| {
            let marks = match keys.picture.map_max {
                None => usual,
                Some(most) if usual[0] < 0.0 => usual.map(|share| share * most),
                Some(most) => std::array::from_fn(|it| most * it as f32 / (MARKS - 1) as f32),
            };
            Self { title: title.to_owned(), marks, colors, unit: 1.0 }
        };
        let has_ended =
            keys.flow.as_ref().is_some_and(|flow| world.flow_time(moment.time) >= flow.duration);
        let (name, unit, fitted) = match map {
            Map::Hazard => return fixed("Hazard: depth × speed (m²/s)", HAZARD_MARKS, &HARM),
            Map::Buildings => {
                return fixed("Greatest depth at building (m)", BUILDING_MARKS, &HARM);
            }
            Map::Change if has_ended => {
                return fixed("Change in greatest depth (m)", CHANGE_MARKS, &CHANGE);
            }
            // The other run is known only as a whole, so the water is short of it until it has peaked.
            Map::Change => return fixed("So far, less the other run (m)", CHANGE_MARKS, &CHANGE),
            Map::Depth => ("Depth", ("m", 1.0), deepest),
            Map::MaxDepth => ("Greatest depth", ("m", 1.0), deepest),
            Map::Speed => {
                ("Speed", ("m/s", 1.0), (0.5 * GRAVITY * deepest).sqrt().min(FASTEST_M_PER_S))
            }
            Map::Arrival => {
                let duration = keys.flow.as_ref().map_or(1.0, |flow| flow.duration as f32);
                let longest = keys.picture.map_max.unwrap_or(duration * ARRIVAL_SHARE);
                let unit =
                    TIME_UNITS.into_iter().find(|unit| longest <= unit.2).unwrap_or(TIME_UNITS[0]);
                ("Arrival", (unit.0, unit.1), longest)
            }
        };
        let (steps, top) = (MARKS as i32 - 1, fitted / unit.1);
        let mark = |mark: i32| match keys.picture.map_max {
            Some(most) => most / unit.1 * mark as f32 / steps as f32,
            // Most water is far shallower, slower and sooner than at its extreme.
            None if mark > 0 => round_number(index_of_round_above(top) - steps + mark),
            None => 0.0,
        };
        Self {
            title: format!("{name} ({})", unit.0),
            marks: std::array::from_fn(|it| mark(it as i32)),
            colors: &WATER,
            unit: unit.1,
        }
    }

    /// In sRGB, at a share of the way along it.
    pub fn color_at(&self, share: f32) -> Vec3 {
        let place = share.clamp(0.0, 1.0) * (MARKS - 1) as f32;
        let before = (place as usize).min(MARKS - 2);
        self.colors[before].lerp(self.colors[before + 1], place - before as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::linear_from_srgb;

    /// The brightness that each kind of eye sees, from the matrices of Machado, Oliveira and Fernandes 2009.
    #[test]
    fn colours_darken_steadily_to_every_kind_of_eye() {
        let eyes = [
            [0.2126, 0.7152, 0.0722],
            [0.114, 0.783, 0.103],
            [0.278, 0.667, 0.055],
            [0.211, 0.699, 0.09],
        ];
        for (weights, colors) in
            eyes.iter().flat_map(|&it| [WATER, HARM].map(|to| (Vec3::from(it), to)))
        {
            let lightness =
                colors.map(|color| 116.0 * color.map(linear_from_srgb).dot(weights).cbrt());
            assert!(lightness.array_windows().all(|[a, b]| a - b > 10.0), "{lightness:?}");
        }
    }
}
