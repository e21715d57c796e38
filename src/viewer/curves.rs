//! A flood's figures over time, for the chart beside the timeline. Nothing here waits for the GPU.
//!
//! They are read from the flow on show, and from a second run that goes through it all in what time
//! the frames leave. So a new gauge gets its whole curve, wherever the clock is.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use web_time::Instant;

use super::load::Load;
use super::session::Session;
use crate::diagnostic::Result;
use crate::renderer::{Case, Renderer};
use crate::shot::Shot;
use crate::solver::LateSnapshot;
use crate::world::{CellWater, FlowEvent, FlowSection, Gauge, World};

/// A curve has a point at each end of so many even intervals.
const INTERVALS: usize = 120;
/// Between readings of the flow on show. Each takes the whole grid from the GPU.
const REST: Duration = Duration::from_millis(200);
const MOST_ON_THEIR_WAY: usize = 3;
/// What a frame gives the second run while the picture is paused; and while it plays, the share of
/// the frame's own time.
const PAUSED_BUDGET: Duration = Duration::from_millis(60);
const PLAYING_SHARE: f64 = 0.2;

/// What a curve is of.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Quantity {
    Depth(String),
    Discharge(String),
    FloodedArea,
    WetBuildings,
}

impl Quantity {
    pub(super) fn all(world: &World) -> Vec<Self> {
        let depths = world.gauges.iter().map(|it| Self::Depth(it.name.clone()));
        let has_velocity = world.flow.as_ref().is_some_and(|flow| flow.has_velocity());
        let discharges = world
            .sections
            .iter()
            .filter(|_| has_velocity)
            .map(|it| Self::Discharge(it.name.clone()));
        let has_buildings = world.town.as_ref().is_some_and(|town| !town.buildings.is_empty());
        let whole =
            has_buildings.then_some(Self::WetBuildings).into_iter().chain([Self::FloodedArea]);
        depths.chain(discharges).chain(whole).collect()
    }
}

/// The figures of one time.
pub(super) struct Reading {
    /// Simulated seconds.
    pub time: f64,
    flooded_area: f64,
    wet_buildings: Option<usize>,
    gauges: Vec<CellWater>,
    sections: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Chart {
    /// What the user has chosen, if anything.
    pub is_wanted: Option<bool>,
    pub quantity: Option<Quantity>,
    /// The selection that `quantity` last followed.
    pub followed: String,
    /// Whether this frame's interface has it.
    pub is_shown: bool,
    cases: [Curves; 2],
}

impl Chart {
    pub(super) fn of(&self, case: Case) -> &Curves {
        &self.cases[case as usize]
    }
}

/// All that a case's curves depend on.
#[derive(Default, PartialEq)]
struct Subject {
    flow_and_town: [Option<u64>; 2],
    gauges: Vec<Gauge>,
    sections: Vec<FlowSection>,
    /// Each with its simulated time.
    events: Vec<(f64, FlowEvent)>,
}

#[derive(Default)]
pub(super) struct Curves {
    subject: Subject,
    /// From the second run, from time 0 on.
    ahead: Vec<Reading>,
    /// From the flow on show, by interval; and the last of those.
    seen: BTreeMap<usize, Reading>,
    latest: Option<usize>,
    on_their_way: [VecDeque<Request>; 2],
    /// When the flow on show was last asked; its time then, and whether it was known to be there.
    asked: Option<(Instant, (f64, bool))>,
    has_failed: bool,
}

enum Request {
    Copying(LateSnapshot),
    Summing(Load<Option<Reading>>),
}

impl Curves {
    /// Simulated seconds and a value, in rising time.
    pub(super) fn points(&self, quantity: &Quantity) -> Vec<[f64; 2]> {
        let reached = self.ahead.last().map_or(f64::MIN, |it| it.time);
        let readings = self.ahead.iter().chain(self.seen.values().filter(|it| it.time > reached));
        readings.filter_map(|it| Some([it.time, self.value(it, quantity)?])).collect()
    }

    /// Whether they reach from the start to the end.
    pub(super) fn is_whole(&self) -> bool {
        self.ahead.len() > INTERVALS
    }

    /// Of the flow on show, a few frames ago.
    pub(super) fn now(&self, quantity: &Quantity) -> Option<f64> {
        self.value(self.seen.get(&self.latest?)?, quantity)
    }

    pub(super) fn water_now(&self, gauge: &str) -> Option<CellWater> {
        self.water(self.seen.get(&self.latest?)?, gauge)
    }

    fn water(&self, reading: &Reading, gauge: &str) -> Option<CellWater> {
        reading.gauges.get(self.subject.gauges.iter().position(|it| it.name == gauge)?).copied()
    }

    fn value(&self, reading: &Reading, quantity: &Quantity) -> Option<f64> {
        let value = match quantity {
            Quantity::Depth(name) => self.water(reading, name)?.depth.into(),
            Quantity::Discharge(name) => {
                let index = self.subject.sections.iter().position(|it| it.name == *name)?;
                *reading.sections.get(index)?
            }
            Quantity::FloodedArea => reading.flooded_area,
            Quantity::WetBuildings => reading.wet_buildings? as f64,
        };
        Some(value).filter(|it| it.is_finite())
    }

    /// Starts afresh if the flood has changed, and takes in what has arrived.
    fn follow(&mut self, world: &World, shot: &Shot) {
        let subject = Subject {
            flow_and_town: [
                world.flow.as_ref().map(|it| it.id),
                world.town.as_ref().map(|it| it.id),
            ],
            gauges: world.gauges.clone(),
            sections: world.sections.clone(),
            events: shot.flow_events.iter().map(|it| (world.flow_time(it.time), *it)).collect(),
        };
        if subject != self.subject {
            *self = Self { subject, ..Self::default() };
        }
        let duration = world.flow_time(f64::MAX).max(f64::MIN_POSITIVE);
        let [shown, ahead] = self.on_their_way.each_mut().map(|requests| arrived(requests, world));
        let (Some(shown), Some(ahead)) = (shown, ahead) else {
            *self = Self {
                subject: std::mem::take(&mut self.subject),
                has_failed: true,
                ..Self::default()
            };
            return;
        };
        self.ahead.extend(ahead);
        for reading in shown {
            let interval = (reading.time / duration * INTERVALS as f64).round() as usize;
            self.latest = Some(interval);
            self.seen.insert(interval, reading);
        }
    }

    /// Says whether there is more to come.
    fn read_shown(
        &mut self,
        renderer: &mut Renderer,
        case: Case,
        world: &World,
        time: f64,
    ) -> Result<bool> {
        let state = (world.flow_time(time), renderer.has_reached_goal());
        let is_new = self.asked.is_none_or(|(_, asked)| asked != state);
        let is_rested = self.asked.is_none_or(|(then, _)| then.elapsed() >= REST);
        if is_new && is_rested && self.on_their_way[0].is_empty() {
            self.asked = Some((Instant::now(), state));
            self.on_their_way[0]
                .extend(renderer.request_snapshot(case, world, time)?.map(Request::Copying));
        }
        Ok(is_new || !self.on_their_way[0].is_empty())
    }

    fn run_ahead(
        &mut self,
        spare: &mut Renderer,
        world: &World,
        shot: &Shot,
        budget: Duration,
    ) -> Result<()> {
        let (Some(keys), requests) = (&world.scene.keys.flow, &mut self.on_their_way[1]) else {
            return Ok(());
        };
        let began = self.ahead.len() + requests.len();
        for point in (began..=INTERVALS).take(MOST_ON_THEIR_WAY.saturating_sub(requests.len())) {
            let time = world.flow_time(f64::MAX) / keys.speed * point as f64 / INTERVALS as f64;
            if spare.seek(world, &shot.clone().at_time(time), budget)? < time
                || !spare.has_reached_goal()
            {
                break;
            }
            requests.extend(spare.request_snapshot(Case::This, world, time)?.map(Request::Copying));
        }
        Ok(())
    }
}

/// Those at the head of the queue that are done. None if one has failed.
fn arrived(requests: &mut VecDeque<Request>, world: &World) -> Option<Vec<Reading>> {
    let mut readings = Vec::new();
    while let Some(request) = requests.pop_front() {
        let mut load = match request {
            Request::Copying(snapshot) if snapshot.has_arrived() => {
                let world = world.clone();
                Load::of("reading the flood", move |_| Ok(read(&snapshot, &world)))
            }
            Request::Summing(load) => load,
            copying => {
                requests.push_front(copying);
                break;
            }
        };
        let Some(outcome) = load.finish(Duration::ZERO) else {
            requests.push_front(Request::Summing(load));
            break;
        };
        readings.push(outcome.ok()??);
    }
    Some(readings)
}

fn read(late: &LateSnapshot, world: &World) -> Option<Reading> {
    let snapshot = late.get()?;
    let figures = snapshot.figures(world)?;
    Some(Reading {
        time: snapshot.time,
        flooded_area: figures.flooded_area,
        wet_buildings: figures.wet_buildings,
        gauges: figures.gauges,
        sections: late.discharges(&snapshot, &world.sections),
    })
}

impl Session {
    /// Takes the chart's curves further, after a frame that took so long. Says whether there is more to come.
    pub(super) fn chart_flood(
        &mut self,
        renderer: &mut Renderer,
        frame: Duration,
        has_job: bool,
    ) -> bool {
        let is_shown = std::mem::take(&mut self.flow.chart.is_shown);
        // The flow on show comes first, and so does a job.
        let is_free = self.flow.sought.is_none() && !self.document.is_mid_gesture() && !has_job;
        let budget = if self.is_paused { PAUSED_BUDGET } else { frame.mul_f64(PLAYING_SHARE) };
        let (mut is_reading, mut is_running) = (false, false);
        for case in [Case::This, Case::Other].into_iter().filter(|_| is_shown) {
            let curves = &mut self.flow.chart.cases[case as usize];
            let Some((world, shot)) =
                case.of(&self.world, &self.shot).filter(|it| it.0.flow.is_some())
            else {
                *curves = Curves::default();
                continue;
            };
            curves.follow(world, &shot);
            if curves.has_failed {
                continue;
            }
            let mut outcome =
                curves.read_shown(renderer, case, world, shot.time).map(|more| is_reading |= more);
            // One case at a time, since a run takes as much memory as the one on show.
            if !curves.is_whole() && !std::mem::replace(&mut is_running, true) && is_free {
                outcome = outcome
                    .and(renderer.with_spare(|it| curves.run_ahead(it, world, &shot, budget)));
            }
            // Drawing meets the same error, and reports it.
            curves.has_failed = outcome.is_err();
        }
        if !is_running {
            renderer.free_spare();
        }
        is_reading || (is_running && !has_job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::viewer::session::tests::settle;
    use crate::viewer::tools::Tool;
    use crate::viewer::tools::flood::tests::{draw, plain};

    #[test]
    fn both_cases_get_whole_curves_while_the_clock_stands_still() {
        let folder = tempfile::tempdir().unwrap();
        let session = &mut plain(&folder);
        draw(session, Tool::Source, &[[-39.0, -36.0], [39.0, -36.0]]);
        draw(session, Tool::Wall, &[[-45.0, 0.0], [45.0, 0.0]]);
        draw(session, Tool::Section, &[[-45.0, 20.0], [45.0, 20.0]]);
        draw(session, Tool::Gauge, &[[0.0, -10.0]]);
        let changes = [
            ("flow.duration", 120.into()),
            ("flow.edges", "closed".into()),
            ("compare.without", "flow.wall".into()),
        ];
        session.edit(&changes.map(|(key, value)| (key.to_owned(), value))).unwrap();
        session.document.end_gesture();
        settle(session);
        (session.is_paused, session.flow.sought) = (true, Some(3.0));

        let renderer = &mut Renderer::new().unwrap();
        loop {
            let Session { flow, world, shot, .. } = session;
            flow.keep_pace(renderer, world, shot, Duration::ZERO).unwrap();
            flow.chart.is_shown = true;
            if !session.chart_flood(renderer, Duration::ZERO, false) {
                break;
            }
            renderer.gpu().wait().unwrap();
        }
        let [depth, discharge] = [0, 1].map(|it| Quantity::all(&session.world).remove(it));
        let [open, walled] = [Case::Other, Case::This].map(|case| session.flow.chart.of(case));
        let depths = walled.points(&depth);
        assert_eq!((depths.len(), depths[INTERVALS][0]), (INTERVALS + 1, 120.0));
        // 2,400 m³ behind the wall stand 0.75 m deep on average.
        assert!((depths[INTERVALS][1] - 0.85).abs() < 0.1, "{depths:?}");
        assert_eq!(walled.now(&depth), Some(depths[INTERVALS / 2][1]));
        let peak =
            |curves: &Curves| curves.points(&discharge).iter().map(|it| it[1]).fold(0.0, f64::max);
        assert!(peak(walled) == 0.0 && (10.0..30.0).contains(&peak(open)), "{}", peak(open));
    }
}
