//! Wind waves after Tessendorf: the spectrum at this moment, an inverse FFT, and from its result
//! the maps that the surface reads. Nothing is carried over from earlier frames.

use std::f32::consts::TAU;

use glam::{UVec2, UVec3, Vec4};

use super::spectrum::{CASCADES, MOST_CYCLES, Spectrum};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::{HALF, Stage};

/// How far crests draw together; 1 is a Gerstner wave.
const CHOPPINESS: f32 = 1.25;
/// Along each side of the spectrum: 0 to 31 cycles, then -32 to -1.
pub(super) const FREQUENCIES: u32 = 64;

uniform! {
    pub(super) struct SeaUniform {
        tiles: Vec4,
        slope_variances: Vec4,
        trail_lengths: Vec4,
        peak_wavenumber: f32,
        tail_gain: f32,
        strength: f32,
        max_cycles: f32,
        min_cycles: f32,
        choppiness: f32,
        unresolved_variance: f32,
        compression_deviation: f32,
        breaking: f32,
        whitecap_cover: f32,
    }
}

impl From<&Spectrum> for SeaUniform {
    fn from(spectrum: &Spectrum) -> Self {
        let slope_variances = spectrum.slope_variances();
        // Foam trails behind a crest for half the length of the cascade's longer waves.
        let trail_lengths = Vec4::from_array(std::array::from_fn(|cascade| {
            0.5 * TAU
                / (1.5 * spectrum.band(cascade)[0].max(spectrum.peak_wavenumber))
                / spectrum.tiles[cascade]
        }));
        // Crests break where they are squeezed by more deviations than all but the covered share.
        let tail = (-2.0 * spectrum.whitecap_cover().max(1e-9).ln()).sqrt();
        let deviations =
            tail - (2.308 + 0.271 * tail) / (1.0 + 0.992 * tail + 0.0448 * tail * tail);
        Self {
            tiles: spectrum.tiles,
            slope_variances,
            trail_lengths,
            peak_wavenumber: spectrum.peak_wavenumber,
            tail_gain: spectrum.tail_gain,
            strength: spectrum.strength,
            max_cycles: MOST_CYCLES,
            min_cycles: spectrum.band(1)[0] * spectrum.tiles[1] / TAU,
            choppiness: CHOPPINESS,
            unresolved_variance: (spectrum.slope_variance() - slope_variances.element_sum())
                .max(0.0),
            compression_deviation: (CHOPPINESS * slope_variances.truncate().element_sum().sqrt())
                .max(1e-4),
            breaking: deviations,
            whitecap_cover: spectrum.whitecap_cover(),
        }
    }
}

/// A layer for each cascade.
pub(super) struct Waves {
    /// Metres along x, y and z.
    pub displacement: Texture,
    /// Slope along x and z, its square, and how much the water is or lately was squeezed.
    pub slopes: Texture,
}

/// Every size of map holds the same waves; larger ones interpolate them better.
pub(super) fn simulate(graph: &mut Graph, stage: &Stage, water: &Bindings) -> Waves {
    let side = stage.quality.water.fft_side;
    let mut spectrum = graph.texture("wave spectrum", complex(FREQUENCIES, FREQUENCIES));
    let size = spectrum.shape.size;
    graph
        .pass("waves", "water/waves::spectrum")
        .with(stage)
        .with(water)
        .constant("MAP_SIDE", side)
        .write("result", &mut spectrum)
        .dispatch(size);
    let mut displacement = inverse_fft(graph, &spectrum, side);
    graph.mipmaps("waves", &mut displacement);

    let shape = displacement.shape.with_mips(u32::MAX);
    let mut slopes = graph.texture("wave slopes", shape);
    graph
        .pass("waves", "water/waves::slopes")
        .with(stage)
        .with(water)
        .read("displaced", &displacement)
        .write("map", &mut slopes)
        .dispatch(shape.size);
    graph.mipmaps("waves", &mut slopes);
    Waves { displacement, slopes }
}

/// Two complex numbers a texel, and a layer for each cascade.
pub(super) fn complex(width: u32, height: u32) -> TextureShape {
    TextureShape::flat(UVec2::new(width, height), wgpu::TextureFormat::Rgba32Float)
        .with_layers(CASCADES as u32)
}

/// Samples a square of `FREQUENCIES` at `side` places each way.
pub(super) fn inverse_fft(graph: &mut Graph, spectrum: &Texture, side: u32) -> Texture {
    let mut step = |shader, source: &Texture, (binding, name), shape| {
        let mut result = graph.texture(name, shape);
        graph
            .pass("waves", shader)
            .read("source", source)
            .write(binding, &mut result)
            .dispatch(UVec3::new(source.size().x, side / 8, CASCADES as u32));
        result
    };
    let between = ("result", "wave transform");
    let field = step("water/fft::first_step", spectrum, between, complex(FREQUENCIES, side));
    let field = step("water/fft::second_step", &field, between, complex(side, FREQUENCIES));
    let field = step("water/fft::first_step", &field, between, complex(side, side));
    let map = TextureShape { format: HALF, ..complex(side, side) }.with_mips(6);
    step("water/fft::last_step", &field, ("halves", "wave displacement"), map)
}
