//! The mean of a frame's samples. It is summed in place, so any number of them takes the same memory.

use crate::gpu::uniform::uniform;
use crate::graph::{Graph, Persistent, Texture, TextureShape};
use crate::passes::HALF;
use crate::passes::post::tone_map::HdrFrame;
use crate::sampling::SMOOTH_SAMPLES;

uniform! {
    struct SumUniform {
        is_first: bool,
        taming: f32,
    }
}

#[derive(Default)]
pub(crate) struct Accumulation {
    /// Weighted red, green and blue, and the weight: a layer each.
    sums: Option<Persistent<Texture>>,
    pub count: u32,
}

impl Accumulation {
    /// `is_tamed` lets bright samples count for less (Karis 2014), as they will after the tone curve.
    /// Otherwise one glint would outweigh all else in its pixel, and keep its jagged edge.
    pub(crate) fn add(&mut self, graph: &mut Graph, frame: &HdrFrame, is_tamed: bool) {
        let size = frame.light.size();
        let shape = TextureShape::flat(size, wgpu::TextureFormat::R32Float).with_layers(4);
        let mut sums = crate::passes::lasting(graph, &mut self.sums, "sample sums", shape);
        let settings = SumUniform {
            is_first: self.count == 0,
            taming: if is_tamed { frame.gain } else { 0.0 },
        };
        let pass = graph.pass("samples", "accumulation::add").uniform("settings", &settings);
        pass.read("light", &frame.light).write("sums", &mut sums).dispatch_2d(size);
        self.count += 1;
    }

    /// `frame` is the last that was added, or one like it.
    pub(crate) fn mean(&self, graph: &mut Graph, frame: HdrFrame) -> HdrFrame {
        let Some(sums) = self.sums.as_ref().map(|sums| graph.resume(sums)) else { return frame };
        let mut light = graph.texture("mean light", TextureShape::flat(sums.size(), HALF));
        let pass = graph.pass("samples", "accumulation::mean").read("totals", &sums);
        pass.target(&mut light).draw_fullscreen();
        HdrFrame { light, is_smooth: self.count >= SMOOTH_SAMPLES, ..frame }
    }
}
