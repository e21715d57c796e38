//! Wind waves after Tessendorf: the spectrum at this moment, an inverse FFT, and from its result
//! the maps that the surface reads. Nothing is carried over from earlier frames.

use std::f32::consts::TAU;

use glam::{UVec2, UVec3, Vec4};

use super::spectrum::{CASCADES, MOST_CYCLES, Spectrum};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::passes::HALF;

/// How far crests draw together; 1 is a Gerstner wave.
const CHOP: f32 = 1.25;

uniform! {
    pub(super) struct SeaUniform {
        tiles: Vec4,
        slope_variances: Vec4,
        trail_lengths: Vec4,
        peak_wavenumber: f32,
        tail_gain: f32,
        strength: f32,
        most_cycles: f32,
        fewest_cycles: f32,
        chop: f32,
        unresolved_variance: f32,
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
            most_cycles: MOST_CYCLES,
            fewest_cycles: spectrum.band(1)[0] * spectrum.tiles[1] / TAU,
            chop: CHOP,
            unresolved_variance: (spectrum.slope_variance() - slope_variances.element_sum())
                .max(0.0),
            breaking: (deviations * CHOP * slope_variances.truncate().element_sum().sqrt())
                .max(1e-4),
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

/// `side` is 64, 128 or 256. Every size holds the same waves; larger ones interpolate them better.
pub(super) fn simulate(graph: &mut Graph, shared: &Bindings, side: u32) -> Waves {
    let shape =
        |format| TextureShape::flat(UVec2::splat(side), format).with_layers(CASCADES as u32);
    let complex = shape(wgpu::TextureFormat::Rgba32Float);
    let mut field = graph.texture("wave spectrum", complex);
    graph
        .pass("waves", "water/waves::spectrum")
        .with(shared)
        .write("result", &mut field)
        .dispatch(complex.size);
    let field = inverse_fft(graph, field);

    let mut displacement = graph.texture("wave displacement", shape(HALF).with_mips(6));
    graph
        .pass("waves", "water/waves::displacement")
        .with(shared)
        .read("field", &field)
        .write("map", &mut displacement)
        .dispatch(complex.size);
    graph.mipmaps("waves", &mut displacement);
    let mut slopes = graph.texture("wave slopes", shape(HALF).with_mips(u32::MAX));
    graph
        .pass("waves", "water/waves::slopes")
        .with(shared)
        .read("displaced", &displacement)
        .write("map", &mut slopes)
        .dispatch(complex.size);
    graph.mipmaps("waves", &mut slopes);
    Waves { displacement, slopes }
}

uniform! {
    struct ProgressUniform {
        done: u32,
    }
}

/// Transforms two complex fields at once, in Stockham passes of radix 8 and 4 along each axis.
pub(super) fn inverse_fft(graph: &mut Graph, mut field: Texture) -> Texture {
    let UVec3 { x: side, z: layers, .. } = field.shape.size;
    for _axis in 0..2 {
        let mut done = 1;
        while done < side {
            let left = side / done;
            let radix = if left == 4 || left == 16 { 4 } else { 8 };
            let mut next = graph.texture("wave transform", field.shape);
            graph
                .pass("waves", if radix == 4 { "water/fft::radix_4" } else { "water/fft::radix_8" })
                .uniform("progress", &ProgressUniform { done })
                .read("source", &field)
                .write("result", &mut next)
                .dispatch(UVec3::new(side, side / radix, layers));
            (field, done) = (next, done * radix);
        }
    }
    field
}
