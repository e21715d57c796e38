//! A river's line on the map. Between the scene's points it keeps to low ground, by the cheapest
//! of many paths. The line is then followed as by a boat that can turn only so tightly, which is
//! what keeps the ribbon from folding over on a bend.

use glam::Vec2;

use super::Setting;
use crate::world::terrain::relief::Relief;

/// Points nearer than this count as one.
pub(super) const SAME_POINT_M: f32 = 0.01;
/// The tightest bend's radius, in widths.
const TIGHTEST_BEND: f32 = 1.25;
/// Stations are spread out to keep within about this many.
const MOST_STATIONS: f32 = 40_000.0;
/// Paths tried on each side of the straight line between two points.
const LANES: usize = 24;
/// How far the outermost lies from that line, as a share of its length.
const WIDEST_DETOUR: f32 = 0.25;
/// In widths.
const MEANDER_LENGTH: f32 = 13.0;

pub(super) struct Course {
    /// x and z at even steps; at least three.
    pub stations: Vec<Vec2>,
    pub step: f32,
    pub width: f32,
}

impl Course {
    /// Two of the `points` must differ.
    pub(super) fn steer(setting: &Setting, points: &[Vec2], width: f32) -> Self {
        let mut points = points.to_vec();
        points.dedup_by(|a, b| a.distance(*b) < SAME_POINT_M);
        let mut line = vec![points[0]];
        for &[from, to] in points.array_windows() {
            line.extend(low_road(setting, from, to, width));
        }
        for _end in 0..2 {
            line.reverse();
            line.extend(lead_into_water(setting, &line, width));
        }
        for _ in 0..3 {
            line = with_corners_cut(&line);
        }
        let length: f32 = line.array_windows().map(|[a, b]| a.distance(*b)).sum();
        // Steps stay well above the rounding of the coordinates.
        let least = (length / MOST_STATIONS).max(setting.cell() / 16.0);
        let step = (width / 8.0).min(setting.cell() / 2.0).max(least);
        let radius = (width * TIGHTEST_BEND).max(2.0 * step);
        Self { stations: pursue(&evenly_spaced(&line, step), step, radius), step, width }
    }

    /// The unit x and z toward the right bank.
    pub(super) fn rightward(&self, station: usize) -> Vec2 {
        let [before, after] = [station.max(1) - 1, (station + 1).min(self.stations.len() - 1)];
        (self.stations[after] - self.stations[before]).normalize_or(Vec2::X).perp()
    }

    /// How many steps span these metres; at least one.
    pub(super) fn steps(&self, metres: f32) -> usize {
        ((metres / self.step).ceil() as usize).max(1)
    }
}

/// The places after `from` on the way to `to`, by dynamic programming over lanes beside the
/// straight line. Height costs; so do a hollow that it could not leave, and straying from a meander.
fn low_road(setting: &Setting, from: Vec2, to: Vec2, width: f32) -> Vec<Vec2> {
    let length = from.distance(to);
    let stages = ((length / width.max(setting.cell())) as usize).clamp(1, 400);
    let lane_width = length * WIDEST_DETOUR / LANES as f32;
    let most_shift = ((length / stages as f32 / lane_width) as usize).clamp(1, LANES);
    let aside = (to - from).perp() / length;
    let offset = |lane: usize| (lane as f32 - LANES as f32) * lane_width;
    let on_line = |stage: usize| from.lerp(to, stage as f32 / stages as f32);
    let (floor, bends) = (setting.surface_at(to), Relief::new(0));
    let scale = width.max(setting.cell());

    let mut costs = [f32::INFINITY; 2 * LANES + 1];
    costs[LANES] = 0.0;
    let mut came_from = Vec::new();
    for stage in 1..=stages {
        let meander = bends.wave(on_line(stage) / (scale * MEANDER_LENGTH), 0) * scale * 1.2;
        let best: [(f32, usize); 2 * LANES + 1] = std::array::from_fn(|lane| {
            let rise = setting.surface_at(on_line(stage) + aside * offset(lane)) - floor;
            let here = rise.max(-3.0 * rise) + 0.03 * (offset(lane) - meander).abs();
            let near = lane.saturating_sub(most_shift)..=(lane + most_shift).min(2 * LANES);
            let swerve = |last: usize| 0.04 * (offset(lane) - offset(last)).powi(2) / scale;
            let ways = near.map(|last| (costs[last] + swerve(last) + here, last));
            ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        });
        costs = best.map(|(cost, _)| cost);
        came_from.push(best.map(|(_, last)| last));
    }
    let mut lane = LANES;
    let mut places = Vec::from_iter((1..=stages).rev().map(|stage| {
        let place = on_line(stage) + aside * offset(lane);
        lane = came_from[stage - 1][lane];
        place
    }));
    places.reverse();
    places
}

/// A place farther out in the water that the line ends in, which gives it room to fade.
fn lead_into_water(setting: &Setting, line: &[Vec2], width: f32) -> Option<Vec2> {
    let &[before, end] = line.last_chunk()?;
    let onward = end + (end - before).normalize_or_zero() * (2.0 * width + setting.cell());
    let level = (setting.water_at)(onward)?;
    [end, end.midpoint(onward)].map(setting.water_at).contains(&Some(level)).then_some(onward)
}

/// One round of Chaikin's smoothing.
fn with_corners_cut(line: &[Vec2]) -> Vec<Vec2> {
    let inner = line.array_windows().flat_map(|[a, b]| [a.lerp(*b, 0.25), a.lerp(*b, 0.75)]);
    line.first().copied().into_iter().chain(inner).chain(line.last().copied()).collect()
}

fn evenly_spaced(line: &[Vec2], step: f32) -> Vec<Vec2> {
    let (mut places, mut ahead) = (Vec::new(), 0.0);
    for &[from, to] in line.array_windows() {
        let length = from.distance(to);
        while ahead < length {
            places.push(from.lerp(to, ahead / length));
            ahead += step;
        }
        ahead -= length;
    }
    places.extend(line.last());
    places
}

/// Chases a mark that runs ahead along `line`, never turning more tightly than `radius`.
fn pursue(line: &[Vec2], step: f32, radius: f32) -> Vec<Vec2> {
    let (last, lead) = (line.len() - 1, 1.5 * radius);
    let mut mark = ((lead / step) as usize).min(last);
    let (mut place, mut heading) = (line[0], (line[mark] - line[0]).normalize_or(Vec2::X));
    let mut stations = vec![place];
    // The bound ends a chase that could only circle its mark.
    for _ in 0..4 * line.len() + 4 {
        while mark < last && line[mark].distance(place) < lead {
            mark += 1;
        }
        let to_mark = line[mark] - place;
        let has_arrived = mark == last && to_mark.length() < lead && to_mark.dot(heading) < step;
        if has_arrived && stations.len() > 2 {
            break;
        }
        let bearing = heading.perp_dot(to_mark).atan2(heading.dot(to_mark));
        let turn = (2.0 * bearing / lead).clamp(-1.0 / radius, 1.0 / radius) * step;
        heading = Vec2::from_angle(turn).rotate(heading).normalize();
        place += heading * step;
        stations.push(place);
    }
    stations
}
