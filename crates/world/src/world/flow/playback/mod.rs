//! Another model's flood, played back. Its figures are read from the model's own cells. For the
//! picture, each stored time is laid on the terrain, and two of those are blended.

mod bed;
mod build;
mod cells;
mod datum;
mod drift;
mod figures;
mod interval;
mod peaks;
mod player;
mod polygon;
mod slopes;
mod smoothing;
mod summary;
mod surface;
mod water;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::DVec2;

pub(in crate::world) use build::{bed_survey, read_results};
pub use drift::{Drift, Drifter};
pub use figures::ModelPlace;
pub use interval::Interval;
pub use peaks::History;
pub use player::{Player, Shown};
pub use summary::Summary;

use super::FlowGrid;
use crate::diagnostic::Result;
use crate::import::Results;
use crate::world::Shared;
use cells::Cells;
use datum::Fit;
use surface::Surface;
use water::Water;

/// As in `floodwater/lib/field.wgsl`: shallower water is drawn only as wet ground.
const FILM_DEPTH_M: f32 = 0.02;

/// It has no play head, so any number of `Player`s can share it.
pub struct Playback {
    pub results: Shared<Results>,
    pub grid: FlowGrid,
    /// The terrain's elevation at each of the grid's cells, which are called samples here to tell
    /// them from the model's.
    pub ground: Vec<f32>,
    /// Of the survey that it was laid on.
    survey: u64,
    /// Whether that is a terrain of the user's, and not the model's own bed.
    has_terrain: bool,
    cells: Cells,
    fit: Fit,
    /// What the user is told, if the model's bed is not the terrain.
    disagreement: Option<String>,
    /// Places spread evenly over the main part of the flood.
    pub(in crate::world) subject: Vec<DVec2>,
    /// Time 0, which every figure is measured from.
    first: (Arc<Water>, Arc<Surface>),
    /// The stored times that anything still holds.
    held: Mutex<Vec<(usize, Weak<Water>)>>,
}

impl Playback {
    /// The stored times.
    pub fn seconds(&self) -> &[f64] {
        &self.results.header.seconds
    }

    /// If not, a current is derived for the picture, and none is reported.
    pub fn has_velocity(&self) -> bool {
        self.results.header.has_velocity
    }

    /// The stored time that begins the interval which a time is in, and the share of that which has passed.
    fn locate(&self, time: f64) -> (usize, f32) {
        let seconds = self.seconds();
        let index = seconds.partition_point(|&it| it <= time).min(seconds.len() - 1).max(1) - 1;
        (index, share_of(self.span(index), time))
    }

    /// The stored times at an interval's ends, which are the same in a flood of one time.
    fn ends(&self, interval: usize) -> [usize; 2] {
        [interval, (interval + 1).min(self.seconds().len() - 1)]
    }

    fn span(&self, interval: usize) -> [f64; 2] {
        self.ends(interval).map(|index| self.seconds()[index])
    }

    /// Reads a stored time, unless it is in memory already.
    fn water(&self, index: usize) -> Result<Arc<Water>> {
        let held = || self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let known = held().iter().filter(|it| it.0 == index).find_map(|it| it.1.upgrade());
        if let Some(water) = known.or_else(|| (index == 0).then(|| self.first.0.clone())) {
            return Ok(water);
        }
        let water = Arc::new(Water::new(self, self.results.frame(index)?));
        let mut held = held();
        held.retain(|it| it.1.strong_count() > 0);
        held.push((index, Arc::downgrade(&water)));
        Ok(water)
    }
}

/// The share of a span that has passed at a time.
fn share_of([start, end]: [f64; 2], time: f64) -> f32 {
    const ROUNDING: f64 = 1e-9;
    let share = if end > start { (time - start) / (end - start) } else { 0.0 };
    if share < ROUNDING { 0.0 } else { share.min(1.0) as f32 }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("header", &self.results.header).finish_non_exhaustive()
    }
}
