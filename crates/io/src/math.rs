//! Maths helpers that several crates use.

pub const GRAVITY: f32 = 9.81;

#[inline]
pub fn mix(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// 0 at `start` and 1 at `end`, smoothly, as in the shaders. It may run downward.
#[inline]
pub fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let fraction = ((value - start) / (end - start)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// The greater of two values, rounded off where they are within `width` of each other.
pub fn smooth_max(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * width).max(f32::MIN_POSITIVE)
}

/// A cubic from one value to another as `fraction` goes from 0 to 1, with a slope at each end.
pub fn hermite([from, to]: [f64; 2], [leaving, arriving]: [f64; 2], fraction: f64) -> f64 {
    let square = 3.0 * (to - from) - 2.0 * leaving - arriving;
    from + fraction
        * (leaving + fraction * (square + fraction * (leaving + arriving - 2.0 * (to - from))))
}

/// The slope between two segments that keeps a cubic from overshooting (Fritsch and Butland 1984).
pub fn monotone_slope(before: f64, after: f64) -> f64 {
    if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
}

pub fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// Random bits from any bits: the finaliser of SplitMix64.
#[inline]
pub fn splitmix64(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
