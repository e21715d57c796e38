//! The flow as it is drawn.

use std::time::Duration;

use glam::Vec2;
use half::f16;

use super::super::{Drift, Drifter, FlowMoment, Simulation};
use super::*;
use crate::world::{FlowAction, FlowEvent};

/// A valley that falls to the east, with a lake at its head whose dam goes at scene time 1.
const DAM_BREAK: &str = "duration = 100\nspeed = 10\n\
    [[lake]]\nat = [-120, 0]\nlevel = 8\ndams = [[[-80, -60], [-80, 60]]]\n\
    [[flow.breach]]\nstart = 10\nduration = 2\n";
const BOATS: [Drifter; 2] = [
    Drifter { place: Vec2::new(-90.0, 3.0), heading: 1.0, draught: 0.5 },
    Drifter { place: Vec2::new(0.0, 55.0), heading: 2.0, draught: 0.5 },
];

fn valley() -> Site {
    let head = |x: f64| (-140.0 - x).max(0.0) * 0.4;
    Site::new([72, 24], 5.0, |place| head(place.x) - 0.02 * place.x + 0.004 * place.y * place.y)
}

struct Drawn {
    level: Vec<[f32; 2]>,
    current: Vec<[f16; 4]>,
    history: Vec<[f16; 4]>,
    drifts: Vec<Drift>,
}

impl Drawn {
    fn at(simulation: &mut Simulation, world: &World, time: f64, events: &[FlowEvent]) -> Self {
        let (mut runtime, moment) = (runtime(), FlowMoment { time, events, drifters: &BOATS });
        assert_eq!(simulation.seek(&mut runtime, world, moment, None).unwrap(), time);
        let mut graph = runtime.side_graph();
        let fields = simulation.fields().unwrap().resume(&mut graph);
        let results = graph.run().unwrap();
        Self {
            level: results.read(&fields.level).unwrap(),
            current: results.read(&fields.current).unwrap(),
            history: results.read(&fields.history).unwrap(),
            drifts: results.read(&fields.drifters).unwrap(),
        }
    }

    fn afresh(world: &World, time: f64, events: &[FlowEvent]) -> Self {
        Self::at(&mut Simulation::default(), world, time, events)
    }

    fn bytes(&self) -> Vec<u8> {
        use bytemuck::cast_slice as raw;
        [raw(&self.level), raw(&self.current), raw(&self.history), raw(&self.drifts)].concat()
    }
}

fn channel(texels: &[[f16; 4]], index: usize) -> Vec<f32> {
    texels.iter().map(|texel| texel[index].into()).collect()
}

#[test]
fn a_moment_has_the_same_bytes_whatever_came_before() {
    let (world, mut simulation) = (valley().world(DAM_BREAK), Simulation::default());
    let times = [0.0, 1.05, 3.3, 7.0];
    let afresh = times.map(|time| Drawn::afresh(&world, time, &[]).bytes());
    assert!(afresh.windows(2).all(|pair| pair[0] != pair[1]));
    let creeping = (0..40).map(|frame| 3.3 - f64::from(39 - frame) / 60.0);
    for time in creeping.chain([20.0, 7.0, 3.31, 3.3, 1.05, 7.0, 0.0, 3.3]) {
        let drawn = Drawn::at(&mut simulation, &world, time, &[]).bytes();
        if let Some(index) = times.iter().position(|&it| it == time) {
            assert!(drawn == afresh[index], "at {time}");
        }
    }
    assert!(simulation.checkpoints.count() > 2);
}

#[test]
fn an_event_changes_only_what_comes_after_it() {
    let (world, mut simulation) = (valley().world(DAM_BREAK), Simulation::default());
    let action = FlowAction::Break { width: 10.0 };
    let crack = FlowEvent { time: 0.3, place: DVec2::new(-70.0, 0.0), action };
    let action = FlowAction::Pour { radius: 8.0, rate: 50.0, seconds: 5.0 };
    let pour = FlowEvent { time: 4.0, place: DVec2::new(100.0, 50.0), action };
    let moved = FlowEvent { place: DVec2::new(100.0, -50.0), ..pour };

    let [early, late] =
        [3.9, 6.0].map(|time| Drawn::at(&mut simulation, &world, time, &[]).bytes());
    let kept = simulation.checkpoints.before(u32::MAX / 5).map(|it| it.progress.clock.step);
    assert!(Drawn::at(&mut simulation, &world, 6.0, &[pour]).bytes() != late);
    assert!(
        kept.is_some()
            && simulation.checkpoints.before(u32::MAX / 5).map(|it| it.progress.clock.step) >= kept
    );
    assert!(Drawn::at(&mut simulation, &world, 3.9, &[pour]).bytes() == early);
    for (time, events) in [(6.0, &[pour][..]), (6.0, &[moved]), (5.0, &[crack, moved]), (6.0, &[])]
    {
        let drawn = Drawn::at(&mut simulation, &world, time, events);
        assert!(drawn.bytes() == Drawn::afresh(&world, time, events).bytes(), "{events:?}");
    }

    let site = valley();
    let depth = |time, events: &[FlowEvent], x, z| {
        site.at(&channel(&Drawn::afresh(&world, time, events).current, 2), x, z)
    };
    assert!(depth(0.9, &[], -75.0, 0.0) == 0.0 && depth(0.9, &[crack], -75.0, 0.0) > 0.5);
    assert!(depth(4.3, &[], 100.0, 50.0) == 0.0 && depth(4.3, &[pour], 100.0, 50.0) > 0.1);
    assert_eq!(world.dam_gaps(0.9, &[crack])[0].stretch, Some((DVec2::new(-80.0, 0.0), 10.0)));
    assert!(world.dam_gaps(0.9, &[]).is_empty());
    assert_near(world.dam_gaps(1.1, &[])[0].progress.into(), 0.5, 1e-6);
}

#[test]
fn what_is_drawn_is_what_is_reported() {
    let (site, mut simulation) = (valley(), Simulation::default());
    let (report, world) = (site.run(DAM_BREAK), site.world(DAM_BREAK));
    let drawn = Drawn::at(&mut simulation, &world, 10.0, &[]);
    assert_eq!(simulation.run.as_ref().unwrap().solver.progress.clock.step, report.steps);
    let arrival = Vec::from_iter(report.arrival.iter().map(|it| (it / 100.0).max(-1.0)));
    let depth = Vec::from_iter(drawn.level.iter().map(|[surface, bed]| (surface - bed).max(0.0)));
    for (drawn, reported) in [
        (depth, &report.depth),
        (channel(&drawn.current, 2), &report.depth),
        (channel(&drawn.history, 0), &report.max_depth),
        (channel(&drawn.history, 1), &report.hazard),
        (channel(&drawn.history, 2), &arrival),
    ] {
        assert!(drawn.iter().zip(reported).all(|(a, b)| (a - b).abs() <= 2e-5 + 1e-3 * b.abs()));
    }
}

#[test]
fn a_front_is_white_and_muddy_and_still_water_clears() {
    let site = valley();
    let world = site.world(&format!("edges = 'closed'\n{}", DAM_BREAK.replace("= 100", "= 4000")));
    let mut simulation = Simulation::default();
    let [calm, rushing, settled] =
        [0.9, 2.5, 200.0].map(|time| Drawn::at(&mut simulation, &world, time, &[]));
    assert_eq!([&calm.current, &calm.history].map(|it| greatest(&channel(it, 3))), [0.0; 2]);

    let (depth, foam) = (channel(&rushing.current, 2), channel(&rushing.current, 3));
    let front = (-70..170).map(f64::from).rfind(|&x| site.at(&depth, x, 0.0) > 0.2).unwrap();
    let mud = site.at(&channel(&rushing.history, 3), front - 20.0, 0.0);
    println!("front at {front}: foam {}, mud {mud}", site.at(&foam, front, 0.0));
    assert!(site.at(&foam, front, 0.0) > 0.7 && site.at(&foam, -130.0, 0.0) < 0.1 && mud > 0.6);

    let [foam, mud] =
        [&settled.current, &settled.history].map(|it| site.at(&channel(it, 3), 150.0, 0.0));
    println!("at rest: foam {foam}, mud {mud}");
    assert!(foam < 0.01 && mud < 0.5);
}

#[test]
fn a_boat_rides_the_flood_smoothly_and_one_above_it_stays() {
    let (world, mut simulation) = (valley().world(DAM_BREAK), Simulation::default());
    let mut boat = |time| Drawn::at(&mut simulation, &world, time, &[]).drifts;
    let moored = boat(0.5);
    assert_eq!((moored[0].position, moored[0].aground), ([-90.0, 8.0, 3.0], 0.0));
    let track = Vec::from_iter((0..40).map(|frame| boat(2.0 + f64::from(frame) / 100.0)[0]));
    for pair in track.windows(2) {
        let travelled = pair[1].position[0] - pair[0].position[0];
        assert_near(travelled.into(), 0.1 * f64::from(pair[0].velocity[0]), 0.1);
    }
    let end = boat(10.0);
    assert!(end[0].position[0] > 50.0 && end[0].heading != 1.0);
    assert_eq!((end[1].position, end[1].heading, end[1].aground), (moored[1].position, 2.0, 1.0));
}

#[test]
fn a_budget_gives_an_earlier_moment_that_is_as_true() {
    let (world, mut simulation) = (valley().world(DAM_BREAK), Simulation::default());
    let moment = FlowMoment { time: 9.0, events: &[], drifters: &BOATS };
    let mut seek = || {
        runtime().wait().unwrap();
        simulation.seek(&mut runtime(), &world, moment, Some(Duration::ZERO)).unwrap()
    };
    let reached = Vec::from_iter((0..80).map(|_| seek()));
    assert!(
        reached.is_sorted() && 0.0 < reached[40] && reached[40] < reached[79] && reached[79] < 9.0
    );
    let drawn = Drawn::at(&mut simulation, &world, reached[79], &[]);
    assert!(drawn.bytes() == Drawn::afresh(&world, reached[79], &[]).bytes());
}

#[test]
fn steps_that_are_sent_without_waiting_keep_time_and_give_the_same_bytes() {
    let (world, mut simulation) = (valley().world(DAM_BREAK), Simulation::default());
    let action = FlowAction::Pour { radius: 8.0, rate: 50.0, seconds: 5.0 };
    let events = &[FlowEvent { time: 2.0, place: DVec2::new(100.0, 50.0), action }];
    let mut late_frames = 0;
    for frame in 1..=150 {
        let (mut runtime, time) = (runtime(), f64::from(frame) / 30.0);
        if frame % 2 == 0 {
            runtime.wait().unwrap();
        }
        let moment = FlowMoment { time, events, drifters: &BOATS };
        let shown = simulation.seek(&mut runtime, &world, moment, Some(Duration::MAX)).unwrap();
        late_frames += u32::from(shown < time);
    }
    // It has to find its pace at the start, and again after the event.
    assert!(late_frames < 20 && simulation.checkpoints.count() > 2, "{late_frames}");
    for time in [5.0, 4.1, 3.0, 1.5] {
        let drawn = Drawn::at(&mut simulation, &world, time, events);
        assert!(drawn.bytes() == Drawn::afresh(&world, time, events).bytes(), "at {time}");
    }
}

#[test]
fn a_frame_costs_the_same_however_the_run_came_to_it() {
    let world = valley().world(DAM_BREAK);
    let passes_after = |last_jump: f64| {
        let (mut runtime, mut simulation) = (runtime(), Simulation::default());
        let at = |time| FlowMoment { time, events: &[], drifters: &BOATS };
        for time in [3.0 - last_jump, 3.0] {
            simulation.seek(&mut runtime, &world, at(time), None).unwrap();
        }
        let mut passes = Vec::from_iter((1..40).map(|frame| {
            let moment = at(3.0 + f64::from(frame) / 60.0);
            runtime.wait().unwrap();
            runtime.begin_budget();
            simulation.seek(&mut runtime, &world, moment, Some(Duration::MAX)).unwrap();
            runtime.end_budget().passes
        }));
        // The first frames find their pace.
        passes.split_off(4)
    };
    let passes = [0.02, 0.1, 0.2, 1.0].map(passes_after);
    assert!(passes.iter().all(|it| *it == passes[0]), "{passes:?}");
    let (least, most) = (passes[0].iter().min().unwrap(), passes[0].iter().max().unwrap());
    assert!(*most > least + 5, "no frame took a checkpoint: {passes:?}");
}

#[test]
fn a_cell_takes_under_100_bytes() {
    let world = Site::new([300, 300], 5.0, |_| 0.0).world("duration = 1");
    let (mut runtime, mut simulation) = (crate::testing::runtime(), Simulation::default());
    simulation.seek(&mut runtime, &world, FlowMoment::default(), None).unwrap();
    let bytes = runtime.bytes() as f64 / (300.0 * 300.0);
    println!("{bytes} bytes a cell");
    assert!((80.0..100.0).contains(&bytes));
}
