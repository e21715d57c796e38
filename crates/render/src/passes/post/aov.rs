//! A picture as data: how far off the nearest thing is at each pixel, and whether it is water.

use glam::{IVec2, UVec2, Vec2};

use crate::camera::View;
use crate::graph::{Graph, Texture, TextureShape};

/// What the camera's view drew, as far as it drew any.
pub(crate) struct Nearest {
    pub size: UVec2,
    pub depth: Option<Texture>,
    pub water_gbuffer: Option<Texture>,
}

/// Reversed depth at each pixel that was drawn, negated where it is water's.
pub(crate) fn gather(graph: &mut Graph, nearest: &Nearest) -> Texture {
    let shape = TextureShape::flat(nearest.size, wgpu::TextureFormat::R32Float);
    let mut samples = graph.texture("signed depth", shape);
    graph
        .pass("data", "aov")
        .read_or_blank("depth", nearest.depth.as_ref())
        .read_or_blank("water_gbuffer", nearest.water_gbuffer.as_ref())
        .target(&mut samples)
        .draw_fullscreen();
    samples
}

/// The texels that [`gather`] made. There may be more of them than the picture has pixels.
pub(crate) struct Samples {
    pub size: UVec2,
    pub texels: Vec<f32>,
}

impl Samples {
    /// For each pixel of a picture of `size`: metres along the camera's axis at its centre, and
    /// the share of it that is water.
    pub(crate) fn resolve(&self, size: UVec2) -> (Vec<f32>, Vec<f32>) {
        let scale = self.size.as_vec2() / size.as_vec2();
        let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2()));
        let resolved = pixels.map(|pixel| {
            let z = View::distance_of_depth(self.depth_at((pixel + 0.5) * scale));
            (z, self.water_share(pixel * scale, (pixel + 1.0) * scale))
        });
        resolved.unzip()
    }

    fn texel(&self, at: IVec2) -> f32 {
        let at = at.max(IVec2::ZERO).as_uvec2().min(self.size - 1);
        self.texels[at.y as usize * self.size.x as usize + at.x as usize]
    }

    /// Reversed depth is linear across a plane, so it is interpolated; but never across an
    /// outline, where that would give a depth at which there is nothing.
    fn depth_at(&self, place: Vec2) -> f32 {
        let corner = (place - 0.5).floor();
        let (share, corner) = (place - 0.5 - corner, corner.as_ivec2());
        let along = |depths: [f32; 4], share: f32| {
            let [before, step, after] =
                [0, 1, 2].map(|index| (depths[index + 1] - depths[index]).abs());
            let is_smooth = depths[1].min(depths[2]) > 0.0 && step <= 2.0 * before.max(after);
            match is_smooth {
                true => depths[1] + (depths[2] - depths[1]) * share,
                false => depths[if share < 0.5 { 1 } else { 2 }],
            }
        };
        const AROUND: [i32; 4] = [-1, 0, 1, 2];
        let row = |y| along(AROUND.map(|x| self.texel(corner + IVec2::new(x, y)).abs()), share.x);
        along(AROUND.map(row), share.y)
    }

    fn water_share(&self, least: Vec2, greatest: Vec2) -> f32 {
        let (mut water, mut all) = (0.0, 0.0);
        for y in least.y as i32..greatest.y.ceil() as i32 {
            for x in least.x as i32..greatest.x.ceil() as i32 {
                let corner = IVec2::new(x, y).as_vec2();
                let area = (greatest.min(corner + 1.0) - least.max(corner)).element_product();
                water += area * f32::from(self.texel(IVec2::new(x, y)) < 0.0);
                all += area;
            }
        }
        water / all
    }
}
