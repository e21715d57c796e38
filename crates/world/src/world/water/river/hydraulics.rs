//! How the water runs at each station: how wide, how fast and how white. Then the stations that
//! add nothing to the ribbon's shape are left out.

use glam::Vec2;

use super::Section;
use super::course::Course;
use super::profile::Profile;
use crate::math::{GRAVITY, mix, ramp};
use crate::world::terrain::relief::Relief;

/// Metres a second on the level, and the most in rapids and in a fall.
const SPEEDS: [f32; 3] = [0.9, 3.6, 11.0];
/// Against the scene's width. At more than twice that, a tight bend would fold.
const WIDEST: f32 = 1.55;
/// The most stations from one section to the next.
const LONGEST_SPAN: usize = 64;
/// From the foot of a fall, on a river that has none.
const FAR_M: f32 = 1e6;

pub(super) fn sections(course: &Course, profile: &Profile, cell: f32) -> Vec<Section> {
    let mut sections = vec![Section::default(); course.stations.len()];
    for (station, section) in sections.iter_mut().enumerate() {
        let [before, after] = [station.max(1) - 1, (station + 1).min(profile.levels.len() - 1)];
        let fall = profile.levels[before] - profile.levels[after];
        let place = course.stations[station];
        section.centre = glam::vec3(place.x, profile.levels[station], place.y);
        section.descent = fall / fall.hypot((after - before) as f32 * course.step);
    }
    for fall in &profile.falls {
        for section in &mut sections[fall.start + 1..=fall.end] {
            section.fallen = profile.levels[fall.start] - section.centre.y;
        }
    }
    let is_foot = |station| profile.falls.binary_search_by_key(&station, |fall| fall.end).is_ok();
    for (section, metres) in sections.iter_mut().zip(metres_to(course, is_foot)) {
        section.from_foot = metres.min(FAR_M);
    }
    run(&mut sections, course);
    spread(&mut sections, course, profile, cell);
    thinned(&sections, course.width)
}

/// Speed and foam come quickly on a slope, and are slow to go.
fn run(sections: &mut [Section], course: &Course) {
    let lasting = |widths: f32| (-course.step / (widths * course.width.clamp(3.0, 40.0))).exp();
    let mut last = Section { metres_per_second: SPEEDS[0], ..sections[0] };
    // Summed apart, since an f32 of hours would round each step.
    let (mut seconds, mut metres) = (0.0, 0.0);
    for section in sections {
        let steady = (SPEEDS[0] + 5.0 * section.descent.sqrt()).min(SPEEDS[1]);
        let fallen = last.centre.y - section.centre.y;
        section.metres_per_second = if section.descent > 0.6 {
            (last.metres_per_second.powi(2) + GRAVITY * fallen).sqrt().min(SPEEDS[2])
        } else {
            mix(steady, last.metres_per_second.min(SPEEDS[1]), lasting(0.8))
        };
        let run = section.centre.distance(last.centre);
        seconds += f64::from(run / section.metres_per_second);
        metres += f64::from(run);
        (section.seconds, section.metres) = (seconds as f32, metres as f32);
        let beaten = ramp(0.0, 0.3, section.descent).powf(0.7);
        section.whiteness =
            mix(beaten, last.whiteness, lasting(if beaten > last.whiteness { 0.2 } else { 1.3 }));
        section.churn = if section.is_foot() { 1.0 } else { last.churn * lasting(1.8) };
        last = *section;
    }
}

/// It wells up narrow at a spring, swells in pools and toward a mouth, and fades into other water.
fn spread(sections: &mut [Section], course: &Course, profile: &Profile, cell: f32) {
    let (width, last, swells) = (course.width, sections.len() - 1, Relief::new(1));
    let offshore = metres_to(course, |station| profile.waters[station].is_none());
    let inland = metres_to(course, |station| profile.waters[station].is_some());
    let room = (last as f32 * course.step / 8.0).min(width);
    for (station, section) in sections.iter_mut().enumerate() {
        let [from_source, to_end] =
            [station, last - station].map(|n| n as f32 * course.step / room);
        let spring = match profile.waters[0] {
            Some(_) => 1.0,
            None => mix(0.3, 1.0, ramp(0.0, 4.0, from_source)),
        };
        let along = Vec2::new(station as f32 * course.step / width / 7.0, 0.0);
        let swell = 1.0
            + 0.1 * swells.rough(along, 0).clamp(-2.0, 2.0)
            + 0.3 * ramp(2.0 * width, 0.0, inland[station])
            + 0.3 * ramp(2.5 * width, 0.5 * width, section.from_foot);
        section.to_bank = course.rightward(station) * width / 2.0 * spring * swell.min(WIDEST);
        section.depth = (0.15 + 0.14 * section.half_width()).min(4.0) * (1.0 + section.churn);
        section.offshore = f32::from(profile.waters[station].is_some());
        let ends = ramp(0.0, 1.0, from_source.min(to_end));
        section.presence = ends * ramp(cell + 1.5 * width, cell, offshore[station]);
        section.whiteness *= ends;
        section.churn *= ends;
    }
}

/// From each station along the course to the nearest that is marked.
fn metres_to(course: &Course, is_marked: impl Fn(usize) -> bool) -> Vec<f32> {
    let count = course.stations.len();
    let (mut metres, mut since) = (vec![f32::MAX; count], f32::MAX);
    for station in (0..count).chain((0..count).rev()) {
        since = if is_marked(station) { 0.0 } else { since + course.step };
        metres[station] = metres[station].min(since);
    }
    metres
}

/// Keeps a section only where the ribbon would otherwise stray from those between.
fn thinned(sections: &[Section], width: f32) -> Vec<Section> {
    let spans = |from: usize, to: usize| {
        (from + 1..to).all(|station| {
            let share = (station - from) as f32 / (to - from) as f32;
            let (real, drawn) = (&sections[station], sections[from].lerp(&sections[to], share));
            let shades = |it: &Section| glam::vec4(it.descent, it.whiteness, it.churn, it.presence);
            !real.is_foot()
                && real.centre.distance(drawn.centre) < 0.02 * width
                && (real.centre.y - drawn.centre.y).abs() < 0.05 + 0.004 * width
                && real.to_bank.distance(drawn.to_bank) < 0.015 * width
                && (real.offshore - drawn.offshore).abs() < 0.5
                && shades(real).abs_diff_eq(shades(&drawn), 0.06)
        })
    };
    let (mut kept, mut from) = (vec![sections[0]], 0);
    while from + 1 < sections.len() {
        let farther = from + 2..sections.len().min(from + LONGEST_SPAN);
        from = farther.take_while(|&to| spans(from, to)).last().unwrap_or(from + 1);
        kept.push(sections[from]);
    }
    kept
}
