//! One step of `shaders/flow/step.wgsl` on the CPU, face by face and in doubles, for flat cells within walls.

use glam::{DVec4, Vec4Swizzles};

use super::super::forcing::Forcing;
use super::super::forcing::sites::Sites;
use super::super::layout::{Cell, Clock, TILE};
use super::super::state::STEPS;
use super::super::{FlowMoment, Simulation};
use super::*;

const DRY_DEPTH: f64 = 1e-5;
const RAIN: usize = 2;
const INFILTRATION: usize = 3;

struct Twin {
    cells: Vec<Cell>,
    sites: Sites,
    controls: Vec<i32>,
    /// From a cell's index to that of the next to the east, and to the south.
    strides: [usize; 2],
    spacing: f64,
    quantum: f64,
    clock: Clock,
}

/// A cell half a step on. Each vector is surface, depth, and velocity along x and z.
struct Profile {
    middle: DVec4,
    half_slopes: [DVec4; 2],
}

/// Through a face in a step: quanta, and momentum for the cell before and the cell after.
struct Transfer {
    quanta: i32,
    momentum: [DVec2; 2],
    is_shut: bool,
}

impl Twin {
    fn values(&self, index: usize) -> DVec4 {
        let Cell { quanta, surface, velocity: [u, v] } = self.cells[index];
        let depth = Some(f64::from(quanta) * self.quantum).filter(|&depth| depth >= DRY_DEPTH);
        DVec4::new(f64::from(surface) * self.quantum, depth.unwrap_or(0.0), u.into(), v.into())
    }

    /// What friction takes from each metre a second of speed, squared, in a step.
    fn slowing(&self, index: usize, depth: f64) -> f64 {
        let roughness = f64::from(self.sites.cells[index].roughness) / 65_536.0;
        f64::from(self.clock.seconds) * GRAVITY * roughness.powi(2)
            / depth.max(DRY_DEPTH).powf(4.0 / 3.0)
    }

    fn courant(&self) -> f64 {
        f64::from(self.clock.seconds) / self.spacing
    }

    fn profile(&self, index: usize) -> Profile {
        let cell = self.values(index);
        let half_slopes = self.strides.map(|stride| {
            let (before, after) = (self.values(index - stride), self.values(index + stride));
            let minmod =
                |a: f64, b: f64| if a * b <= 0.0 { 0.0 } else { a.abs().min(b.abs()).copysign(a) };
            let slopes = std::array::from_fn(|it| minmod((cell - before)[it], (after - cell)[it]));
            let is_smooth = cell.y > 0.0 && before.y.min(after.y) >= cell.y / 4.0;
            if is_smooth { DVec4::from_array(slopes) / 2.0 } else { DVec4::ZERO }
        });
        let ([x, z], u) = (half_slopes.map(|slopes| slopes * self.courant()), cell.zw());
        let lift = -(u.x * x.y + u.y * z.y + cell.y * (x.z + z.w));
        let gain = -(u.x * x.zw() + u.y * z.zw() + GRAVITY * DVec2::new(x.x, z.x));
        let slowing = self.slowing(index, cell.y);
        let stiffness = 1.0 + slowing * (u.length() + gain.abs().element_sum());
        let change = (gain - slowing * u.length() * u / 2.0) / stiffness.powi(2);
        Profile { middle: cell + DVec4::new(lift, lift, change.x, change.y), half_slopes }
    }

    /// The quanta that may leave a cell along an axis, forward (1) or backward (-1).
    fn allowance(&self, index: usize, axis: usize, direction: f64) -> f64 {
        let (cell, quanta) = (self.values(index), f64::from(self.cells[index].quanta));
        let half_wave = (GRAVITY * cell.y).sqrt() / 2.0;
        let claim = (direction * cell.zw()[axis]).max(0.0) + half_wave;
        0.999 * quanta * claim / (cell.zw().abs().element_sum() + 4.0 * half_wave + 1e-20)
    }

    /// Through the face after a cell.
    fn transfer(&self, index: usize, axis: usize) -> Transfer {
        let cells = [index, index + self.strides[axis]];
        let [a, b] = cells.map(|index| self.profile(index));
        let sides = [a.middle + a.half_slopes[axis], b.middle - b.half_slopes[axis]];
        let beds = sides.map(|side| side.x - side.y.max(0.0));
        let is_wall = cells.iter().any(|&cell| self.sites.sources_at(cell).is_none());
        let sill = if is_wall { f64::INFINITY } else { 0.0 };
        let h = sides.map(|side| (side.x - beds[0].max(beds[1]).max(sill)).max(0.0));
        let (u, c) = (sides.map(|side| side.zw()[axis]), h.map(|h| (GRAVITY * h).sqrt()));
        let (slow, fast) = match h.map(|h| h > 0.0) {
            [true, true] => ((u[0] - c[0]).min(u[1] - c[1]), (u[0] + c[0]).max(u[1] + c[1])),
            [true, false] => (u[0] - c[0], u[0] + 2.0 * c[0]),
            [false, true] => (u[1] - 2.0 * c[1], u[1] + c[1]),
            [false, false] => {
                return Transfer { quanta: 0, momentum: [DVec2::ZERO; 2], is_shut: true };
            }
        };
        let (slow, fast) = (slow.min(0.0), fast.max(0.0));
        let hll = |state: [f64; 2], flux: [f64; 2]| {
            (fast * flux[0] - slow * flux[1] + slow * fast * (state[1] - state[0])) / (fast - slow)
        };
        let (q, pressure) = ([h[0] * u[0], h[1] * u[1]], h.map(|h| GRAVITY * h * h / 2.0));
        let wanted = self.courant() * hll(h, q);
        let pushed = self.courant() * hll(q, [0, 1].map(|side| q[side] * u[side] + pressure[side]));

        let (donor, direction) = if wanted > 0.0 { (0, 1.0) } else { (1, -1.0) };
        let allowance = self.allowance(cells[donor], axis, direction);
        let moved = direction * wanted.abs().min(allowance * self.quantum);
        let quanta = (moved.abs() / self.quantum + f64::from(self.clock.dither)).min(allowance);
        let momentum = [0, 1].map(|side| {
            let fall = (beds[side] - sides[1 - side].x).clamp(0.0, self.spacing);
            let own = self.courant() * (pressure[side] + GRAVITY * h[side] * fall);
            let mut momentum = moved * sides[donor].zw();
            momentum[axis] = pushed - (wanted - moved) * u[donor] - own;
            momentum
        });
        Transfer { quanta: direction as i32 * quanta as i32, momentum, is_shut: false }
    }

    /// A cell of the terrain after the step: its quanta and its velocity.
    fn stepped(&self, index: usize) -> (i32, DVec2) {
        let (cell, Profile { middle, half_slopes }) = (self.values(index), self.profile(index));
        let (mut quanta, mut momentum, mut is_free) =
            (self.cells[index].quanta, cell.y * cell.zw(), DVec2::ONE);
        for axis in 0..2 {
            let (from, to) =
                (self.transfer(index - self.strides[axis], axis), self.transfer(index, axis));
            quanta += from.quanta - to.quanta;
            momentum += from.momentum[1] - to.momentum[0];
            momentum[axis] -= self.courant() * GRAVITY * middle.y * 2.0 * half_slopes[axis].x;
            is_free[axis] = f64::from(!(from.is_shut && to.is_shut));
        }
        let list = self.sites.sources_at(index).unwrap();
        let inflow = if list == 0 { 0 } else { self.controls[self.controls[list] as usize] };
        quanta += self.controls[RAIN] + inflow.max(0);
        let velocity = is_free * momentum / (f64::from(quanta) * self.quantum);
        let quanta = (quanta - self.controls[INFILTRATION] + inflow.min(0)).max(0);
        let depth = f64::from(quanta) * self.quantum;
        let root = (1.0 + 4.0 * self.slowing(index, depth) * velocity.length()).sqrt();
        (quanta, if depth < DRY_DEPTH { DVec2::ZERO } else { velocity * 2.0 / (1.0 + root) })
    }
}

/// Those of `STEPS` that this adapter can run, with the first standing in for the other.
fn shaders() -> [&'static str; 2] {
    [STEPS[0], STEPS[usize::from(runtime().gpu.software_lanes() >= TILE)]]
}

#[test]
fn a_step_agrees_with_its_twin() {
    let bed = |place: DVec2| match noise(place) {
        0.0..0.02 => f64::NAN,
        0.02..0.05 => 9.0,
        chance => 0.6 * chance - 0.05 * place.x,
    };
    let site = Site::new([30, 20], 4.0, bed)
        .with("roughness", |place| 0.02 + 0.05 * noise(-place))
        .with("initial_level", |place| if place.x < -25.0 { 6.0 } else { f64::NAN });
    let world = site.world(
        "duration = 30\nrain = 900\ninfiltration = 200\n\
         edges = { west = 'closed', east = 'closed', north = 'closed', south = 'closed', nodata = 'closed' }\n\
         [[flow.source]]\nat = [10, 10]\nradius = 6\nrate = [[0, 20], [20, -5]]",
    );
    let (shaders, mut runtime, mut simulation) = (shaders(), runtime(), Simulation::default());
    for (time, shader) in [0.5, 4.0, 8.0, 12.0, 25.0].into_iter().zip(shaders.iter().cycle()) {
        simulation.run.iter_mut().for_each(|run| run.solver.shader = shader);
        simulation
            .seek(&mut runtime, &world, FlowMoment { time, ..FlowMoment::default() }, None)
            .unwrap();
        let solver = &simulation.run.as_ref().unwrap().solver;
        let mut graph = runtime.side_graph();
        let water = solver.resume(&mut graph);
        let results = graph.run().unwrap();
        let twin = Twin {
            cells: results.read(&water.before).unwrap(),
            sites: Forcing::new(&solver.flow, &solver.grid, &[], &[], false).sites,
            controls: results.read(&water.controls).unwrap(),
            strides: [1, solver.grid.size.x as usize],
            spacing: 4.0,
            quantum: solver.flow.heights.quantum,
            clock: solver.progress.clock,
        };
        let after: Vec<Cell> = results.read(&water.after).unwrap();
        let inside = (0..after.len()).filter(|&it| twin.sites.sources_at(it).is_some());
        let mut moving = 0;
        for index in inside {
            let ((quanta, velocity), cell) = (twin.stepped(index), after[index]);
            let slip = velocity.distance(cell.velocity.map(f64::from).into());
            let is_same =
                (quanta - cell.quanta).abs() <= 2 && slip <= 2e-3 * (0.1 + velocity.length());
            assert!(is_same, "cell {index} at {time} s: {cell:?}, not {quanta} and {velocity}");
            moving += usize::from(velocity.length() > 0.01);
        }
        assert!(moving > 100);
    }
}

/// The other tests run only the one that suits this adapter.
#[test]
fn both_shaders_take_the_same_steps_past_dams_terraces_and_edges() {
    let site = Site::new([60, 40], 2.0, |place| 0.8 * noise(place) - 0.05 * place.x);
    let world = site.world(
        "duration = 20\ncell_size = 5\nrain = 300\nedges = { west = 'closed', north = 'fall' }\n\
         [[lake]]\nat = [-50, 2]\nlevel = 6\ndams = [[[-30, -50], [-20, 50]]]\n\
         [[flow.breach]]\nduration = 5\nat = [-25, 0]\nwidth = 8\n\
         [flow.sea]\nedge = 'east'\nlevel = [[0, -3], [20, -1]]",
    );
    let [tiles, columns] = shaders().map(|shader| {
        let (mut runtime, mut simulation) = (runtime(), Simulation::default());
        for time in [0.0, 15.0] {
            let moment = FlowMoment { time, ..FlowMoment::default() };
            simulation.seek(&mut runtime, &world, moment, None).unwrap();
            simulation.run.as_mut().unwrap().solver.shader = shader;
        }
        simulation.snapshot(&mut runtime, &world, 15.0).unwrap().unwrap().depths
    });
    let differences = tiles.iter().zip(&columns).map(|(a, b)| (a - b).abs());
    assert!(differences.sum::<f32>() < 1e-3 * columns.iter().sum::<f32>());
    assert!(columns.iter().filter(|&&depth| depth > 0.05).count() > 100);
}
