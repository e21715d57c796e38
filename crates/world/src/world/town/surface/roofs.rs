//! A building's height and the shape of its roof, by fitting each shape to a surface model.

use glam::DVec2;

use super::Surface;
use crate::import::rings::bounds;
use crate::world::Polygon;
use crate::world::raster::mask::Window;
use crate::world::town::Roof;
use crate::world::town::outline::{self, Rectangle};
use crate::world::town::tags::Stated;

/// A sample farther than this from a roof is of a chimney or of a branch over it.
const OUTLIER_M: f32 = 1.0;
const LEAST_RISE_M: f32 = 0.7;
/// Where the surface is lower, the building was put up after the survey.
const LOWEST_M: f32 = 1.5;
const MOST_SAMPLES: i32 = 600;
/// A hipped roof is flat from this far within its walls.
pub(in crate::world::town) const WIDEST_SLOPE_M: f64 = 7.0;

struct Fit {
    roof: Roof,
    eaves: f32,
    rise: f32,
    error: f32,
}

impl Surface {
    /// Adds what the surface shows to what is stated, which stands.
    pub(in crate::world::town) fn measure(&self, polygon: &Polygon, stated: Stated) -> Stated {
        let Some(Fit { roof, eaves, rise, .. }) = self.fit(polygon) else { return stated };
        let is_shaped = stated.roof.is_some() || stated.eaves.or(stated.rise).is_some();
        Stated {
            top: stated.top.or(stated.storeys.is_none().then_some(eaves + rise)),
            roof: if is_shaped { stated.roof } else { Some(roof) },
            rise: stated.rise.or((rise > 0.0).then_some(rise)),
            ..stated
        }
    }

    fn fit(&self, polygon: &Polygon) -> Option<Fit> {
        let [min, max] = bounds(&polygon[0]).map(|corner| self.sample(corner));
        let window = Window { min, max };
        let stride = (window.size().element_product() / MOST_SAMPLES).isqrt() + 1;
        let level = outline::ground_level(polygon, |place| self.ground.at(self.sample(place)));
        let spaced = window.samples().filter(|at| (*at - min) % stride == glam::IVec2::ZERO);
        let inside = spaced.map(|at| (self.place(at), self.top(at) - level));
        let inside =
            inside.filter(|(place, height)| !height.is_nan() && outline::holds(polygon, *place));
        let mut samples =
            Vec::from_iter(inside.map(|(place, height)| {
                (place, height, outline::distance_to_outline(polygon, place))
            }));
        // Those at the rim are as much of the street as of the roof.
        let is_clear = |it: &(DVec2, f32, f64)| it.2 > 0.7 * f64::from(self.cell());
        if samples.iter().filter(|it| is_clear(it)).count() >= 6 {
            samples.retain(is_clear);
        }
        let mut heights = Vec::from_iter(samples.iter().map(|it| it.1));
        heights.sort_by(f32::total_cmp);
        let median = *heights.get(heights.len() / 2).filter(|it| **it > LOWEST_M)?;
        let highest = heights[heights.len() - 1];

        let frame = Rectangle::around(&polygon[0]);
        let is_compact = outline::area(polygon) > 0.72 * frame.area();
        let deepest =
            samples.iter().map(|it| it.2).fold(0.0, f64::max) + 0.25 * f64::from(self.cell());
        let mut roofs = vec![Roof::Hipped];
        for axis in [frame.axis, frame.axis.perp()] {
            roofs.extend(is_compact.then_some(Roof::Gabled(Some(axis))));
            roofs.extend([axis, -axis].map(|it| Roof::Skillion(Some(it))));
        }
        let fits = roofs.into_iter().filter_map(|roof| {
            let across = |axis: DVec2, place: DVec2| {
                let side = frame.half_size[usize::from(axis.dot(frame.axis).abs() < 0.5)];
                axis.dot(place - frame.middle) / side
            };
            let shares = samples.iter().map(|&(place, height, inset)| {
                let share = match roof {
                    Roof::Gabled(Some(ridge)) => 1.0 - across(ridge.perp(), place).abs(),
                    Roof::Skillion(Some(uphill)) => 0.5 + 0.5 * across(uphill, place),
                    _ => (inset / deepest.min(WIDEST_SLOPE_M)).min(1.0),
                };
                (share as f32, height)
            });
            let fit = line(roof, &Vec::from_iter(shares))?;
            (fit.rise > LEAST_RISE_M
                && fit.eaves > LOWEST_M
                && fit.eaves + fit.rise < highest + OUTLIER_M)
                .then_some(fit)
        });
        let error = heights.iter().map(|it| (it - median).abs().min(OUTLIER_M)).sum::<f32>();
        // A pitch has to explain clearly more than a flat roof does.
        let flat = Fit { roof: Roof::Flat, eaves: median, rise: 0.0, error: 0.92 * error };
        fits.chain([flat]).min_by(|a, b| a.error.total_cmp(&b.error))
    }
}

/// Height against the share of the way up a roof, by iteratively reweighted least squares.
fn line(roof: Roof, samples: &[(f32, f32)]) -> Option<Fit> {
    let mut fit: Option<(f32, f32)> = None;
    for _ in 0..4 {
        let mut sums = [0.0; 5];
        for &(x, y) in samples {
            let residual = fit.map_or(0.0, |(eaves, rise)| y - eaves - rise * x);
            let weight = f64::from(1.0 / (1.0 + (2.0 * residual / OUTLIER_M).powi(2)));
            let terms = [1.0, x, y, x * x, x * y];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * f64::from(term));
        }
        let [count, x, y, xx, xy] = sums;
        let rise = Some((count * xy - x * y) / (count * xx - x * x)).filter(|it| it.is_finite())?;
        fit = Some((((y - rise * x) / count) as f32, rise as f32));
    }
    let (eaves, rise) = fit?;
    let error = samples.iter().map(|(x, y)| (y - eaves - rise * x).abs().min(OUTLIER_M)).sum();
    Some(Fit { roof, eaves, rise, error })
}
