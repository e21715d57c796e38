//! No-data samples that a file has but does not declare.

use rayon::prelude::*;

/// No ground is this many metres from sea level. Beyond lie markers such as the lowest float.
pub(super) const MAX_ELEVATION: f64 = 1e6;
/// No-data values that files use without declaring them.
const COMMON_MARKERS: [f32; 5] = [-9999.0, -32_767.0, -32_768.0, -99_999.0, -999_999.0];
/// Zeros are not the sea if all other ground is more than this many metres up.
const HIGHEST_COAST: f32 = 100.0;

/// The least value that `counts`.
fn lowest(values: &[f32], counts: impl Fn(f32) -> bool + Sync) -> f32 {
    let lowest = |chunk: &[f32]| {
        chunk.iter().fold(f32::MAX, |low, &it| if it < low && counts(it) { it } else { low })
    };
    values.par_chunks(1 << 16).map(lowest).reduce(|| f32::MAX, f32::min)
}

fn clear(values: &mut [f32], mark: f32) {
    values.iter_mut().filter(|value| **value == mark).for_each(|value| *value = f32::NAN);
}

/// Takes a common no-data value as no data when it lies far below everything else. Gives a notice.
pub(super) fn clear_marks(values: &mut [f32]) -> Option<String> {
    let mark = lowest(values, |value| value > -MAX_ELEVATION as f32);
    (COMMON_MARKERS.contains(&mark) && lowest(values, |value| value > mark) > mark / 2.0).then(
        || {
            clear(values, mark);
            format!("samples of {mark} are taken as no data")
        },
    )
}

/// Takes zeros as no data when they reach the edge of a grid of high ground, as they do around one
/// that was turned or clipped. Gives a notice.
pub(super) fn clear_collar(metres: &mut [f32], columns: usize) -> Option<&'static str> {
    let ends = metres.chunks(columns).flat_map(|row| [&row[0], &row[columns - 1]]);
    let rows = [&metres[..columns], &metres[metres.len() - columns..]];
    if !ends.chain(rows.into_iter().flatten()).any(|&height| height == 0.0) {
        return None;
    }
    let ground = lowest(metres, |height| height != 0.0);
    // A wall of one height around a floor is a model, not a survey.
    (ground > HIGHEST_COAST && metres.iter().any(|&height| height > ground)).then(|| {
        clear(metres, 0.0);
        "the zeros around its high ground are taken as no data; set terrain.nodata to 0 if so, or \
         to another value if not"
    })
}
