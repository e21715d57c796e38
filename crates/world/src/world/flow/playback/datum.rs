//! Compares a model's bed with the terrain, which may be on another datum or in another unit.

use super::cells::Cells;
use crate::geo::FOOT;

/// Metres. A lesser difference is told only if it is the same everywhere.
const GREAT_DIFFERENCE: f32 = 0.5;
const LEAST_DIFFERENCE: f32 = 0.15;
/// A difference is the same everywhere if its spread is under this share of it.
const EVEN: f32 = 1.0 / 3.0;
const MOST_CELLS: usize = 50_000;

/// From the model's elevations to the terrain's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fit {
    pub scale: f32,
    pub offset: f32,
}

impl Fit {
    pub(super) const NONE: Self = Self { scale: 1.0, offset: 0.0 };

    #[inline]
    pub(super) fn on_terrain(self, level: f32) -> f32 {
        level * self.scale + self.offset
    }

    pub(super) fn in_model(self, elevation: f32) -> f32 {
        (elevation - self.offset) / self.scale
    }

    /// And what the user must be told. `measured` is NaN where the terrain has no data.
    pub(super) fn find(
        cells: &Cells,
        measured: &[f32],
        is_subgrid: bool,
    ) -> (Self, Option<String>) {
        // A sub-grid model's bed is a cell's lowest point, and any other's is its mean.
        let mut grounds = vec![(0.0, f32::INFINITY, 0.0); cells.beds.len()];
        for (sample, cell) in cells.samples() {
            let (sum, lowest, count) = &mut grounds[cell];
            (*sum, *lowest, *count) =
                (*sum + f64::from(measured[sample]), lowest.min(measured[sample]), *count + 1.0);
        }
        let pairs = cells.beds.iter().zip(grounds).filter_map(|(&bed, (sum, lowest, count))| {
            let mean = (sum / count) as f32;
            (bed + mean).is_finite().then_some((bed, if is_subgrid { lowest } else { mean }))
        });
        let pairs = Vec::from_iter(pairs);
        if pairs.is_empty() {
            return (Self::NONE, None);
        }
        let fit = |scale: f32| {
            let tried = pairs.iter().step_by(pairs.len().div_ceil(MOST_CELLS));
            let differences = tried.map(|(bed, ground)| ground - bed * scale);
            let offset = median(differences.clone());
            (Self { scale, offset }, median(differences.map(|it| (it - offset).abs())))
        };
        // On level ground only the offset tells one unit from another.
        let misfit = |(fit, spread): (Self, f32)| spread + 0.01 * fit.offset.abs();
        let (shift, spread) = fit(1.0);
        let (metres, way) =
            (shift.offset.abs(), if shift.offset > 0.0 { "below" } else { "above" });
        let difference = format!("the model's bed is {metres:.2} m {way} the terrain");
        let remedies = [
            (
                FOOT,
                "if the model is in feet, set flow.results.unit = \"ft\", or its figures are wrong",
            ),
            (1.0 / FOOT, "if the terrain is in feet, set terrain.height_scale = 0.3048"),
        ];
        for (scale, remedy) in remedies {
            let scaled = fit(scale as f32);
            if metres + spread > LEAST_DIFFERENCE && misfit(scaled) < EVEN * misfit((shift, spread))
            {
                let notice = format!(
                    "{difference}, and they differ by a factor of 3.28, as feet and metres do, so \
                     the flood is drawn scaled to the terrain; {remedy}"
                );
                return (scaled.0, Some(notice));
            }
        }
        if metres > LEAST_DIFFERENCE && spread < EVEN * metres {
            let notice = format!(
                "{difference}, as on another vertical datum, so the flood is drawn moved by that \
                 much, while its figures stay the model's; to put both on the model's datum, add \
                 {:.2} to terrain.height_offset",
                -shift.offset
            );
            return (shift, Some(notice));
        }
        let notice = (metres.max(spread) > GREAT_DIFFERENCE).then(|| {
            format!(
                "{difference}, give or take {spread:.2} m, so its water may be drawn too deep or be \
                 hidden; use the terrain that the model was built on, or none"
            )
        });
        (Self::NONE, notice)
    }
}

/// For a model that gives levels and no bed. A flood is mostly above the ground, and meets it at its shore.
pub(super) fn misplaced_levels(cells: &Cells, levels: &[f32], ground: &[f32]) -> Option<String> {
    const CLEAR_OF_THE_GROUND: f32 = 5.0;
    let depths = cells.samples().map(|(sample, cell)| levels[cell] - ground[sample]);
    let mut depths = Vec::from_iter(depths.filter(|it| it.is_finite()));
    let (count, has_shore) = (depths.len(), cells.samples().any(|(_, cell)| levels[cell].is_nan()));
    let mut at_share = |share: f32| {
        *depths.select_nth_unstable_by((count as f32 * share) as usize, f32::total_cmp).1
    };
    let [shallow, usual, deep] = (count > 0).then(|| [0.02, 0.5, 0.9].map(&mut at_share))?;
    let (metres, way) = match () {
        () if deep < 0.0 => (-usual, "below"),
        () if has_shore && shallow > CLEAR_OF_THE_GROUND => (shallow, "or more above"),
        () => return None,
    };
    Some(format!(
        "the model's levels are {metres:.2} m {way} the terrain, so they seem to be on another datum \
         or in another unit; set terrain.height_offset, or flow.results.unit. If they are depths, put \
         `depth` in their names"
    ))
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values = Vec::from_iter(values);
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}
