//! The tiling noise that breaks the ground's cover into patches. It is made on the CPU, so that
//! plants are placed from the very texels that the ground is shaded with. A small random grid is
//! doubled by corner cutting, and roughened, until it is full size.

use std::sync::LazyLock;

use glam::{IVec2, UVec3, Vec2, Vec4};

use crate::math::splitmix64;

pub(crate) const SIDE: i32 = 512;
/// For each of the four fields: the cells across its coarsest octave, and each octave's strength
/// beside the one before.
const OCTAVES: [(i32, f32); 4] = [(8, 0.5), (16, 0.66), (64, 0.8), (16, 0.72)];
const DEVIATION: f32 = 0.15;

/// Row by row, about 128.
pub(crate) static TEXELS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
    let mut values = vec![Vec4::ZERO];
    for side in (1..=SIDE.ilog2()).map(|doublings| 1 << doublings) {
        let strength = Vec4::from(OCTAVES.map(|(first, gain)| {
            if side < first { 0.0 } else { gain.powi((side / first).ilog2() as i32) }
        }));
        let refined = (0..side * side).map(|index| {
            let at = IVec2::new(index % side, index / side);
            let smooth = bilinear(side / 2, at.as_vec2() / 2.0 - 0.25, |index| values[index]);
            smooth + (random(at.as_uvec2().extend(side as u32)) - 0.5) * strength
        });
        values = refined.collect();
    }
    let mean = values.iter().sum::<Vec4>() / values.len() as f32;
    let squares = values.iter().map(|value| (value - mean) * (value - mean)).sum::<Vec4>();
    let scale = DEVIATION / (squares / values.len() as f32).map(f32::sqrt);
    let bytes = |value: &Vec4| ((value - mean) * scale * 255.0 + 128.0).to_array().map(|v| v as u8);
    values.iter().map(bytes).collect()
});

/// The four fields, about 0, where they repeat every `tile` metres.
pub(crate) fn at(place: Vec2, tile: f32) -> Vec4 {
    let texels = &*TEXELS;
    let texel = place * (SIDE as f32 / tile) - 0.5;
    bilinear(SIDE, texel, |index| Vec4::from(texels[index].map(f32::from))) / 255.0 - 0.5
}

/// Four independent numbers from 0 to 1.
pub(crate) fn random(seed: UVec3) -> Vec4 {
    let bits = splitmix64(
        (u64::from(seed.x) << 32 | u64::from(seed.y)) ^ splitmix64(u64::from(seed.z) + 1),
    );
    let share = |shift: u32| f32::from((bits >> shift) as u16);
    Vec4::new(share(0), share(16), share(32), share(48)) / 65536.0
}

/// Between the values of a grid that wraps round. `side` is a power of two.
fn bilinear(side: i32, at: Vec2, value: impl Fn(usize) -> Vec4) -> Vec4 {
    let corner = at.floor();
    let (share, IVec2 { x, y }) = (at - corner, corner.as_ivec2());
    let value = |x: i32, y: i32| value(((y & (side - 1)) * side + (x & (side - 1))) as usize);
    let along = |y: i32| value(x, y).lerp(value(x.wrapping_add(1), y), share.x);
    along(y).lerp(along(y.wrapping_add(1)), share.y)
}
