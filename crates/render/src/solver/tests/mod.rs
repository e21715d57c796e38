//! The flow on the real passes, over small terrains that the tests write themselves.

mod answers;
mod buildings;
mod culverts;
mod edges;
mod forces;
mod rough;
mod sections;
mod seeking;
mod subgrid;
mod twin;
mod walls;

use std::fmt::Write;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{DVec2, IVec2};
use tempfile::TempDir;

use super::{Report, run_to_end};
use crate::graph::Runtime;
use crate::scene::Scene;
use crate::world::World;

const GRAVITY: f64 = 9.81;

/// One for all of these tests, so that each pipeline is compiled once.
fn runtime() -> MutexGuard<'static, Runtime> {
    static RUNTIME: LazyLock<Mutex<Runtime>> = LazyLock::new(|| crate::testing::runtime().into());
    RUNTIME.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder with a terrain in it.
struct Site {
    folder: TempDir,
    size: IVec2,
    cell: f64,
    /// Keys of `[flow]` for the rasters that it has.
    rasters: String,
}

impl Site {
    /// With the height at each x and z; NaN is no data.
    fn new(size: [i32; 2], cell: f64, bed: impl Fn(DVec2) -> f64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let site = Self { folder, size: size.into(), cell, rasters: String::new() };
        site.write("bed", bed);
        site
    }

    /// `key` is one that takes a raster, such as `initial_level`.
    fn with(mut self, key: &str, value: impl Fn(DVec2) -> f64) -> Self {
        self.write(key, value);
        writeln!(self.rasters, "{key} = '{key}.asc'").unwrap();
        self
    }

    /// Of the cells' middles, row by row.
    fn places(&self) -> impl Iterator<Item = DVec2> {
        let cells = (0..self.size.y).flat_map(|z| (0..self.size.x).map(move |x| IVec2::new(x, z)));
        cells.map(|cell| (cell.as_dvec2() - (self.size - 1).as_dvec2() / 2.0) * self.cell)
    }

    fn write(&self, name: &str, value: impl Fn(DVec2) -> f64) {
        let Self { size, cell, .. } = self;
        let mut text = format!(
            "ncols {}\nnrows {}\nxllcorner 500000\nyllcorner 4000000\ncellsize {cell}\n\
             NODATA_value -99999\n",
            size.x, size.y
        );
        for value in self.places().map(value) {
            writeln!(text, "{}", if value.is_nan() { -99_999.0 } else { value }).unwrap();
        }
        std::fs::write(self.folder.path().join(format!("{name}.asc")), text).unwrap();
    }

    /// `keys` begin within `[flow]`.
    fn world(&self, keys: &str) -> World {
        let path = self.folder.path().join("scene.toml");
        let text = format!("[terrain]\nheightmap = 'bed.asc'\n[flow]\n{}{keys}", self.rasters);
        std::fs::write(&path, text).unwrap();
        World::survey_only(&Scene::open(path).unwrap()).unwrap()
    }

    /// Whatever the case, the volume must balance and every figure be a number.
    fn run(&self, keys: &str) -> Report {
        let world = self.world(keys);
        let report = run_to_end(
            &mut runtime(),
            &world.flow.unwrap(),
            &world.gauges,
            &world.sections,
            |_| Ok(()),
        )
        .unwrap();
        let volume = report.volume;
        let given = volume.initial + volume.added;
        assert!((given - volume.lost - volume.remaining).abs() <= 1e-12 * given, "{volume:?}");
        let maps = [&report.depth, &report.max_depth, &report.max_speed];
        let values = maps.into_iter().chain(&report.gauges).flatten();
        assert!(values.into_iter().all(|value| value.is_finite() && *value >= 0.0));
        report
    }

    /// A map's value in the cell that holds an x and z.
    fn at(&self, map: &[f32], x: f64, z: f64) -> f64 {
        let cell = (DVec2::new(x, z) / self.cell + self.size.as_dvec2() / 2.0).as_ivec2();
        map[(cell.y * self.size.x + cell.x) as usize].into()
    }

    /// The share of the right volume that a map of depths has in the wrong place, where it is given.
    fn misplaced(&self, depths: &[f32], exact: impl Fn(DVec2) -> f64) -> f64 {
        let pairs = self.places().map(exact).zip(depths).filter(|(exact, _)| !exact.is_nan());
        let (error, total) = pairs.fold((0.0, 0.0), |(error, total), (exact, &depth)| {
            (error + (f64::from(depth) - exact).abs(), total + exact)
        });
        error / total
    }
}

/// A column's last value.
fn last(values: &[f32]) -> f64 {
    values[values.len() - 1].into()
}

fn greatest(map: &[f32]) -> f64 {
    map.iter().copied().fold(0.0, f32::max).into()
}

#[track_caller]
fn assert_near(value: f64, right: f64, share: f64) {
    assert!(
        (value - right).abs() <= share * right.abs(),
        "{value} is not within {share} of {right}"
    );
}

/// From 0 to 1, and the same for a place each time.
fn noise(place: DVec2) -> f64 {
    let bits = place.x.to_bits() ^ place.y.to_bits().rotate_left(32);
    (crate::math::splitmix64(bits) >> 11) as f64 / (1_u64 << 53) as f64
}
