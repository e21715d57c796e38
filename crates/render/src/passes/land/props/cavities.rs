//! A cavity map from a normal map: hollows, such as the joints of paving, which shade and hold water.

use glam::Vec2;

/// Slopes count over about this share of the map's side.
const REACH: f32 = 1.0 / 40.0;

/// Puts in the alpha of a square, tiling normal map how far each texel stands above its
/// surroundings, about 128. Slopes are summed toward it from all four sides, the nearest counting most.
pub(super) fn store_in_alpha(texels: &mut [[u8; 4]], side: usize) {
    let slopes = Vec::from_iter(texels.iter().map(|&[x, y, z, _]| {
        // Green points up the image, against the order of its rows.
        Vec2::new(127.5 - f32::from(x), f32::from(y) - 127.5) / (f32::from(z) - 127.5).max(40.0)
    }));
    let share = (1.0 / (side as f32 * REACH)).min(1.0);
    let lead_in = ((4.0 / share) as usize).min(side);
    let mut heights = vec![0.0; texels.len()];
    for (axis, along, across) in [(0, 1, side), (1, side, 1)] {
        for (line, sign) in (0..side).flat_map(|line| [(line, 1.0), (line, -1.0)]) {
            let mut rise = 0.0;
            for (done, step) in (side - lead_in..side).chain(0..side).enumerate() {
                let index = line * across + if sign > 0.0 { step } else { side - 1 - step } * along;
                rise += (slopes[index][axis] * sign - rise) * share;
                heights[index] += if done < lead_in { 0.0 } else { rise };
            }
        }
    }
    for (texel, height) in texels.iter_mut().zip(heights) {
        texel[3] = (128.0 + height * 127.0) as u8;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_groove_either_way_is_lower_than_the_flat_beside_it() {
        const SIDE: usize = 256;
        let lean = |at: usize| match at {
            97..=99 => 80,
            101..=103 => -80,
            _ => 0,
        };
        let texel =
            |i: usize| [128 + lean(i % SIDE), 128 - lean(i / SIDE), 227, 255].map(|c: i32| c as u8);
        let mut texels = Vec::from_iter((0..SIDE * SIDE).map(texel));
        super::store_in_alpha(&mut texels, SIDE);
        let height = |x: usize, y: usize| texels[y * SIDE + x][3];
        assert!(height(100, 20) < 90 && height(20, 100) < 90);
        assert!(height(20, 20).abs_diff(128) < 3);
    }
}
