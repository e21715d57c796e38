//! The seed fill. It spreads in 8 directions a row's run at a time, with a stack of its own in
//! place of recursion. Beside a dam it goes a sample at a time, and takes no step that crosses it.

use glam::{DVec2, IVec2};

use crate::world::raster::grid::Grid;
use crate::world::raster::mask::{Mask, Window};

/// Step `i` is the reverse of step `7 - i`.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, 1),
    IVec2::new(0, 1),
    IVec2::new(1, 1),
];

/// The samples that a fill reached.
#[derive(Clone, Debug)]
pub(in crate::world) struct FloodFill {
    pub wet: Mask,
    /// The least box that holds them.
    pub bounds: Window,
}

/// For each sample, a bit for each of `STEPS` that touches a dam; empty where there are no dams.
#[derive(Default)]
pub(in crate::world) struct Dams {
    columns: usize,
    barred: Vec<u8>,
}

impl Dams {
    pub(in crate::world) fn new(grid: &Grid, walls: &[[DVec2; 2]]) -> Self {
        let samples = if walls.is_empty() { 0 } else { grid.heights.len() };
        let mut dams = Self { columns: grid.xs.len(), barred: vec![0; samples] };
        for &wall in walls {
            for at in samples_beside(grid, wall) {
                for (bit, step) in STEPS.into_iter().enumerate().skip(4) {
                    let next = at + step;
                    if grid.window().contains(next) && meet(wall, [at, next].map(|p| grid.place(p)))
                    {
                        dams.barred[grid.index(at)] |= 1 << bit;
                        dams.barred[grid.index(next)] |= 1 << (7 - bit);
                    }
                }
            }
        }
        dams
    }

    #[inline]
    pub(in crate::world) fn barred(&self, at: IVec2) -> u8 {
        self.barred.get(at.y as usize * self.columns + at.x as usize).copied().unwrap_or(0)
    }

    /// Whether a dam parts a sample from the neighbour that is `step` away.
    pub(in crate::world) fn bars(&self, at: IVec2, step: IVec2) -> bool {
        STEPS.iter().position(|&it| it == step).is_some_and(|bit| self.barred(at) >> bit & 1 == 1)
    }
}

/// Every sample from which a step east or south might touch the wall.
fn samples_beside<'a>(grid: &'a Grid, [a, b]: [DVec2; 2]) -> impl Iterator<Item = IVec2> + 'a {
    let near =
        move |a: DVec2, b: DVec2| grid.between(a.min(b), a.max(b)).padded(2).within(grid.window());
    let rows = near(a, b);
    (rows.min.y..=rows.max.y).flat_map(move |row| {
        let [north, south] = [row, (row + 1).min(rows.max.y)].map(|row| grid.zs[row as usize]);
        let crossing = |z: f64| a.lerp(b, ((z - a.y) / (b.y - a.y)).clamp(0.0, 1.0));
        let columns = if a.y == b.y { rows } else { near(crossing(north), crossing(south)) };
        (columns.min.x..=columns.max.x).map(move |column| IVec2::new(column, row))
    })
}

/// Whether two segments cross or touch.
pub(in crate::world) fn meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let straddles = |from: DVec2, to: DVec2, p: DVec2, q: DVec2| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) <= 0.0
    };
    a.min(b).max(c.min(d)).cmple(a.max(b).min(c.max(d))).all()
        && straddles(a, b, c, d)
        && straddles(c, d, a, b)
}

/// A fill in progress over the samples of `window` that are open.
pub(in crate::world) struct Fill<'a, F> {
    window: Window,
    dams: &'a Dams,
    is_open: F,
    flood: FloodFill,
}

impl<'a, F: Fn(IVec2) -> bool> Fill<'a, F> {
    pub(in crate::world) fn new(window: Window, dams: &'a Dams, is_open: F) -> Self {
        Self {
            window,
            dams,
            is_open,
            flood: FloodFill { wet: Mask::new(window), bounds: Window::EMPTY },
        }
    }

    #[inline]
    fn can_enter(&self, at: IVec2) -> bool {
        self.window.contains(at) && !self.flood.wet.has(at) && (self.is_open)(at)
    }

    /// Floods what connects to `seed`, and tells `on_run` of each run of samples within a row.
    pub(in crate::world) fn spread(&mut self, seed: IVec2, mut on_run: impl FnMut(Window)) {
        let mut pending = Vec::new();
        let mut next = Some(seed);
        while let Some(at) = next {
            if self.can_enter(at) {
                let run = self.flood_run(at);
                on_run(run);
                match self.dams.barred(at) {
                    0 => self.queue_around(run, &mut pending),
                    barred => pending.extend(
                        (0..8).filter(|bit| barred >> bit & 1 == 0).map(|bit| at + STEPS[bit]),
                    ),
                }
            }
            next = pending.pop();
        }
    }

    fn flood_run(&mut self, start: IVec2) -> Window {
        let mut ends = [start; 2];
        self.flood.wet.add(start);
        if self.dams.barred(start) == 0 {
            for (end, step) in ends.iter_mut().zip([IVec2::NEG_X, IVec2::X]) {
                while self.can_enter(*end + step) && self.dams.barred(*end + step) == 0 {
                    *end += step;
                    self.flood.wet.add(*end);
                }
            }
        }
        self.flood.bounds = self.flood.bounds.including(ends[0]).including(ends[1]);
        Window { min: ends[0], max: ends[1] }
    }

    /// Queues one sample of each run that touches this one.
    fn queue_around(&self, run: Window, pending: &mut Vec<IVec2>) {
        pending.extend([run.min - IVec2::X, run.max + IVec2::X]);
        for row in [run.min.y - 1, run.min.y + 1] {
            let mut is_in_run = false;
            for column in run.min.x - 1..run.max.x + 2 {
                let at = IVec2::new(column, row);
                let can_enter = self.can_enter(at);
                let joins_runs = can_enter && self.dams.barred(at) == 0;
                if can_enter && !(is_in_run && joins_runs) {
                    pending.push(at);
                }
                is_in_run = joins_runs;
            }
        }
    }

    /// Floods from every one of `seeds` that is open.
    pub(in crate::world) fn flood(mut self, seeds: impl IntoIterator<Item = IVec2>) -> FloodFill {
        for seed in seeds {
            if self.can_enter(seed) {
                self.spread(seed, |_| ());
            }
        }
        FloodFill { wet: self.flood.wet.reframed(self.flood.bounds), bounds: self.flood.bounds }
    }
}
