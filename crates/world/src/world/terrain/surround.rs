//! Land beyond the data's edge. The terrain is split into bands of wavelength. Each band carries on
//! past the edge, with its slope, for about half a wavelength, and hands over to noise of the same
//! strength: so there is no seam, nothing is drawn out into streaks, and the relief is the
//! terrain's own. Beyond an edge that is under the sea, the bed sinks instead.
//!
//! That suits a generated terrain. Around a real place, invented peaks would pass for measured ones,
//! so there the land stays under the edge that it faces and sinks to a plain.

use glam::{DVec3, IVec2, Vec2, Vec3};

use super::GroundLayout;
use super::relief::Relief;
use crate::math::{mix, ramp, smooth_max};
use crate::world::raster::field::Field;
use crate::world::raster::mask::Window;

/// The wavelength that a band holds, in its own cells.
const CELLS_PER_WAVE: f32 = 4.0;
/// Wavelengths past the edge at which a band is all noise.
const HANDOVER: f32 = 0.5;
/// Samples a side of the map of each band's strength.
const STRENGTH_MAP: i32 = 25;
/// Bands longer than the terrain is wide, which give hills to the far distance.
const LONG_BANDS: i32 = 5;
/// Metres that those may grow to, if the terrain's own relief is less.
const FAR_HILLS: f32 = 30.0;
/// The sea bed falls at this slope toward this many metres below the edge.
const SEA_BED: (f32, f32) = (0.04, 120.0);
/// Around a survey, land sinks over so many times the border's range of heights, or so many widths
/// of the terrain if that is more.
const SINKING: (f32, f32) = (2.5, 0.05);
/// The share of its relief that it then keeps.
const FAR_RELIEF: f32 = 0.06;
/// The share of the border's range by which it stays above a sea.
const PLAIN_ABOVE_SEA: f32 = 0.01;

/// What lies around the terrain.
#[derive(Clone, Copy)]
pub(in crate::world) struct Surround {
    pub sea_level: Option<f32>,
    /// Whether the terrain is a real place, beside which nothing invented may stand tall.
    pub is_surveyed: bool,
}

/// The heights of the whole ground, with `core` in the middle.
pub(in crate::world) fn surrounded(
    core: Field,
    layout: &GroundLayout,
    surround: Surround,
) -> Vec<f32> {
    let border = Border::new(&core, surround.sea_level);
    let coast = surround.sea_level.filter(|_| border.meets_sea());
    let land = Land::new(core, layout);
    let inside = layout.core();
    let height = |at: IVec2| {
        if inside.contains(at) {
            return land.scales[0].at(at - inside.min);
        }
        let place = layout.place(at.as_vec2());
        let (distance, facing) = (place.distance(land.edge(place)), border.facing(&land, place));
        let dry = || match surround.is_surveyed {
            true => {
                let sea = surround.sea_level.unwrap_or(f32::MIN);
                border.lowered(&land, land.height(place), facing.height, distance, sea)
            }
            false => land.height(place),
        };
        let Some(level) = coast else { return dry() };
        let cell = layout.cell_size.max_element();
        let sea = ramp(0.3, 1.0, facing.wet) * ramp(0.0, 6.0 * cell, distance);
        let sunk = SEA_BED.1 * -(-distance * SEA_BED.0 / SEA_BED.1).exp_m1();
        let bed = level - facing.depth - sunk;
        if sea < 1.0 { mix(dry(), bed, sea) } else { bed }
    };
    Field::from_fn(layout.size.as_ivec2(), height).values
}

struct Band {
    wavelength: f32,
    /// Its root mean square, over the whole terrain and from place to place.
    strength: f32,
    local_strength: Option<Field>,
}

struct Land<'a> {
    layout: &'a GroundLayout,
    size: Vec2,
    /// The core, then ever blurrier halves of it, and last its mean. Band `i` is `i` less `i + 1`.
    scales: Vec<Field>,
    bands: Vec<Band>,
    mean: f32,
    deviation: f32,
    lowest: f32,
    relief: Relief,
}

impl<'a> Land<'a> {
    fn new(core: Field, layout: &'a GroundLayout) -> Self {
        let size = layout.core_size();
        let probes = core.resized(IVec2::splat(64)).values;
        let mean = probes.iter().sum::<f32>() / probes.len() as f32;
        let deviation = root_mean_square(probes.iter().map(|height| height - mean));
        let lowest = core.range()[0];
        let mut scales = vec![core];
        while let Some(last) = scales.last().filter(|last| last.size.max_element() > 5) {
            scales.push(last.blurred().resized(last.half_size()));
        }
        scales.push(Field::from_fn(IVec2::splat(2), |_| mean));
        let mut bands: Vec<Band> = scales.windows(2).map(|pair| Band::new(pair, size)).collect();
        let longest = bands.last().map_or(size.x, |band| band.wavelength);
        bands.extend((1..=LONG_BANDS).map(|octave| Band {
            wavelength: longest * 2_f32.powi(octave),
            strength: (0.4 * deviation * 1.5_f32.powi(octave)).min(FAR_HILLS.max(0.3 * deviation)),
            local_strength: None,
        }));
        Self { layout, size, scales, bands, mean, deviation, lowest, relief: Relief::new(0x5eed) }
    }

    /// The nearest place of the core.
    fn edge(&self, place: Vec2) -> Vec2 {
        place.clamp(-self.size / 2.0, self.size / 2.0)
    }

    fn height(&self, place: Vec2) -> f32 {
        let edge = self.edge(place);
        let (distance, width) = (place.distance(edge), self.size.max_element());
        let [at_edge, mirrored] = [edge, 2.0 * edge - place].map(|place| place / self.size + 0.5);
        // Turning the ground over about the edge keeps both its height and its slope.
        let continued = |scale: &Field| 2.0 * scale.across(at_edge) - scale.across(mirrored);
        let cell = self.layout.cell_size_at(place).max_element();
        let afar = ramp(0.0, 0.3 * width, distance);
        let (mut height, mut bend) = (self.mean, Vec2::ZERO);
        for (index, band) in self.bands.iter().enumerate().rev() {
            let shown = ramp(1.5 * cell, 3.5 * cell, band.wavelength);
            if shown == 0.0 {
                break;
            }
            let handed_over = ramp(0.0, HANDOVER * band.wavelength, distance);
            if let Some([fine, coarse, ..]) = self.scales.get(index..).filter(|_| handed_over < 1.0)
            {
                height += (continued(fine) - continued(coarse)) * (1.0 - handed_over);
            }
            // Far away, peaks are rough and valleys smooth.
            let ruggedness =
                (1.0 + 0.4 * (height - self.mean) / (self.deviation + 1e-6)).clamp(0.3, 1.5);
            let strength = band.local_strength.as_ref().map_or(band.strength, |local| {
                mix(local.across(at_edge), band.strength * ruggedness, afar)
            });
            let noise = self.relief.ridge((place + bend) / band.wavelength, index);
            height += noise * strength * handed_over * shown;
            bend = Vec2::splat(noise * band.wavelength * 0.04);
        }
        // Valleys fill to about the terrain's lowest ground.
        let floor = smooth_max(height, self.lowest, self.deviation);
        mix(height, floor, ramp(0.0, 0.1 * width, distance))
    }
}

impl Band {
    fn new(scales: &[Field], size: Vec2) -> Self {
        let (fine, coarse) = (&scales[0], &scales[1]);
        let cell = size.max_element() / (fine.size.max_element() - 1) as f32;
        let wavelength = CELLS_PER_WAVE * cell;
        let spacing = 1.0 / (STRENGTH_MAP - 1) as f32;
        let reach = (wavelength / size).clamp(Vec2::splat(spacing), Vec2::splat(0.5));
        let local = Field::from_fn(IVec2::splat(STRENGTH_MAP), |at| {
            let centre = (at.as_vec2() * spacing).clamp(reach, 1.0 - reach);
            let probes = Window::of_size(IVec2::splat(7)).samples();
            let probes = probes.map(|probe| centre + reach * (probe - 3).as_vec2() / 3.1);
            root_mean_square(probes.map(|probe| fine.across(probe) - coarse.across(probe)))
        });
        let strength = root_mean_square(local.values.iter().copied());
        Self { wavelength, strength, local_strength: Some(local) }
    }
}

fn root_mean_square(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), v| (sum + v * v, count + 1.0));
    f32::sqrt(sum / count)
}

/// The core's border, ready to be averaged over any stretch.
struct Border {
    window: Window,
    /// Running totals along it of heights, of samples under the sea, and of their depths.
    totals: Vec<DVec3>,
    lowest: f32,
    highest: f32,
}

/// The mean of a stretch of the border.
struct Stretch {
    height: f32,
    /// The share that is under the sea.
    wet: f32,
    depth: f32,
}

impl Border {
    fn new(core: &Field, sea_level: Option<f32>) -> Self {
        let window = Window::of_size(core.size);
        let (mut total, mut lowest, mut highest) = (DVec3::ZERO, f32::MAX, f32::MIN);
        let mut totals = vec![total];
        for height in window.border().map(|at| core.at(at)) {
            let depth = sea_level.map_or(-1.0, |level| level - height);
            total += Vec3::new(height, f32::from(depth >= 0.0), depth.max(0.0)).as_dvec3();
            totals.push(total);
            (lowest, highest) = (lowest.min(height), highest.max(height));
        }
        Self { window, totals, lowest, highest }
    }

    fn meets_sea(&self) -> bool {
        self.totals.last().is_some_and(|total| total.y > 0.0)
    }

    /// The stretch that a place outside faces, which is as long as the place is far.
    fn facing(&self, land: &Land, place: Vec2) -> Stretch {
        let (distance, width) = (place.distance(land.edge(place)), land.size.max_element());
        // Without a bend, every coast and spur would run straight out from the edge.
        let bend = land.relief.bend(place / (0.6 * width + 0.5 * distance), 40);
        let bent = place + bend.clamp_length_max(2.0) * 0.3 * distance;
        let sample = (land.edge(bent) / land.size + 0.5) * self.window.max.as_vec2();
        let reach = 1.0 + distance / land.layout.cell_size.max_element();
        let reach = reach.min(self.totals.len() as f32 / 12.0 + 1.0);
        let [height, wet, depth] = self.average(along_border(self.window, sample), reach).into();
        Stretch { height, wet, depth }
    }

    /// The means within `reach` samples of `along`.
    fn average(&self, along: f32, reach: f32) -> Vec3 {
        let length = self.totals.len() - 1;
        let total = |to: f64| {
            let (whole, part) = (to.floor() as i64, to - to.floor());
            let index = whole.rem_euclid(length as i64) as usize;
            self.totals[index].lerp(self.totals[index + 1], part)
                + self.totals[length] * whole.div_euclid(length as i64) as f64
        };
        let middle = f64::from(along) + 0.5;
        let mean = |reach: f64| (total(middle + reach) - total(middle - reach)) / (2.0 * reach);
        mean(reach.into()).midpoint(mean(f64::from(reach) * 0.5)).as_vec3()
    }

    /// Brings an invented height under the stretch that it faces, and lets it sink to a plain.
    fn lowered(&self, land: &Land, height: f32, facing: f32, distance: f32, sea: f32) -> f32 {
        // The edge's own slope carries on for this much. What would rise further is folded down,
        // which leaves a ridge where cutting it off would leave a table.
        let slack = (2.0 * land.layout.cell_size.max_element()).min(0.3 * land.deviation) + 1e-6;
        let excess = (height - facing).max(0.0);
        let height = height - excess + slack * (excess / slack).tanh()
            - 0.5 * (excess - 2.0 * slack).max(0.0);
        let drop = self.highest - self.lowest;
        let plain = self.lowest.max(sea + PLAIN_ABOVE_SEA * drop).min(facing);
        let length = (SINKING.0 * drop).max(SINKING.1 * land.size.max_element());
        let floored = mix(height, height.max(plain), ramp(0.0, 0.5 * length, distance));
        mix(plain, floored, mix(1.0, FAR_RELIEF, ramp(0.0, length, distance)))
    }
}

/// How many samples along `Window::border` a point on it is.
pub(in crate::world) fn along_border(window: Window, sample: Vec2) -> f32 {
    let (at, last) = (sample - window.min.as_vec2(), (window.max - window.min).as_vec2());
    let is_north_or_east = at.y * last.x <= at.x * last.y;
    if is_north_or_east { at.x + at.y } else { 2.0 * last.element_sum() - at.x - at.y }
}
