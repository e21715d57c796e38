//! Wind waves after Tessendorf: the spectrum at this moment, an inverse FFT, and from its result
//! the maps that the surface reads. Nothing builds up from frame to frame.

use std::f32::consts::TAU;

use glam::{UVec2, UVec3, Vec2, Vec4};

use super::spectrum::{CASCADES, MOST_CYCLES, MOST_SWELLS, Spectrum};
use crate::gpu::uniform::uniform;
use crate::graph::{Bindings, Graph, Texture, TextureShape};
use crate::math::GRAVITY;
use crate::passes::{Amortised, HALF, Schedule, Stage};

/// How far crests draw together; 1 is a Gerstner wave.
const CHOPPINESS: f32 = 1.25;
/// Along each side of the spectrum: 0 to 31 cycles, then -32 to -1.
pub(super) const FREQUENCIES: u32 = 64;

/// The longest so many cascades leave foam behind them.
const FOAMING_CASCADES: u32 = 2;
/// Less of the sea than this under whitecaps leaves no foam worth tracing.
const LEAST_FOAMING_COVER: f32 = 4e-4;

uniform! {
    pub(super) struct SeaUniform {
        tiles: Vec4,
        slope_variances: Vec4,
        deviations: Vec4,
        swells: [Vec4; MOST_SWELLS],
        breaker_lengths: Vec2,
        breaker_periods: Vec2,
        peak_wavenumber: f32,
        peak_gain: f32,
        enhancement: f32,
        tail_gain: f32,
        tail_starts: f32,
        max_cycles: f32,
        min_cycles: f32,
        choppiness: f32,
        unresolved_variance: f32,
        breaking: f32,
        whitecap_cover: f32,
        leaves_foam: bool,
    }
}

impl From<&Spectrum> for SeaUniform {
    fn from(spectrum: &Spectrum) -> Self {
        let (slope_variances, cover) = (spectrum.slope_variances(), spectrum.whitecap_cover());
        let breaker_wavenumbers = Vec2::from([0, 1].map(|cascade| {
            let [least, greatest] = spectrum.band(cascade);
            (least.max(spectrum.peak_wavenumber).min(greatest) * greatest).sqrt()
        }));
        // Crests break where they are squeezed by more deviations than all but the covered share.
        let tail = (-2.0 * cover.max(1e-9).ln()).sqrt();
        Self {
            tiles: spectrum.tiles,
            slope_variances,
            deviations: slope_variances.map(|it| (CHOPPINESS * it.sqrt()).max(1e-3)),
            swells: spectrum.swells,
            breaker_lengths: TAU / breaker_wavenumbers,
            breaker_periods: breaker_wavenumbers.map(|it| TAU / (GRAVITY * it).sqrt()),
            peak_wavenumber: spectrum.peak_wavenumber,
            peak_gain: spectrum.peak_gain,
            enhancement: spectrum.enhancement,
            tail_gain: spectrum.tail_gain,
            tail_starts: spectrum.tail_starts,
            max_cycles: MOST_CYCLES,
            min_cycles: spectrum.band(1)[0] * spectrum.tiles[1] / TAU,
            choppiness: CHOPPINESS,
            unresolved_variance: (spectrum.slope_variance() - slope_variances.element_sum())
                .max(0.0),
            breaking: tail - (2.308 + 0.271 * tail) / (1.0 + 0.992 * tail + 0.0448 * tail * tail),
            whitecap_cover: cover,
            leaves_foam: cover > LEAST_FOAMING_COVER,
        }
    }
}

/// A layer for each cascade.
pub(super) struct Waves {
    /// Metres along x, y and z, and how much the water is squeezed.
    pub displacement: Texture,
    /// Slope along x and z, its square, and the squeezing. Then a layer for each foaming cascade,
    /// with how much it lately was squeezed.
    pub slopes: Texture,
}

/// Every size of map holds the same waves; larger ones interpolate them better.
pub(super) fn simulate(
    graph: &mut Graph,
    stage: &Stage,
    strongest_wind: f32,
    past: &mut Amortised,
    water: &Bindings,
) -> Waves {
    let side = stage.quality.water.fft_side;
    let transformed = |graph: &mut Graph, shader, layers, side: u32, name| {
        let mut spectrum =
            graph.texture("wave spectrum", complex(FREQUENCIES, FREQUENCIES, layers));
        let size = spectrum.shape.size;
        let pass = graph.pass("waves", shader).with(stage).with(water).constant("MAP_SIDE", side);
        pass.write("result", &mut spectrum).dispatch(size);
        inverse_fft(graph, &spectrum, side, name)
    };
    let mut displacement =
        transformed(graph, "water/waves::spectrum", CASCADES as u32, side, "wave displacement");
    let is_foaming = Spectrum::new(strongest_wind).whitecap_cover() > LEAST_FOAMING_COVER;
    let past = past.get_if(graph, stage, Schedule::PAST_WAVES, |graph| {
        let (shader, side) = ("water/waves::past_spectrum", side.min(128));
        is_foaming.then(|| transformed(graph, shader, FOAMING_CASCADES, side, "past waves"))
    });
    graph.mipmaps("waves", &mut displacement);

    let layers = CASCADES as u32 + if is_foaming { FOAMING_CASCADES } else { 0 };
    let shape = displacement.shape.with_layers(layers).with_mips(u32::MAX);
    let mut slopes = graph.texture("wave slopes", shape);
    graph
        .pass("waves", "water/waves::slopes")
        .with(stage)
        .with(water)
        .read("displaced", &displacement)
        .read_or_blank("past", past.as_ref())
        .write("map", &mut slopes)
        .dispatch(shape.size);
    graph.mipmaps("waves", &mut slopes);
    Waves { displacement, slopes }
}

/// Two complex numbers a texel.
pub(super) fn complex(width: u32, height: u32, layers: u32) -> TextureShape {
    TextureShape::flat(UVec2::new(width, height), wgpu::TextureFormat::Rgba32Float)
        .with_layers(layers)
}

/// Samples a square of `FREQUENCIES` at `side` places each way.
pub(super) fn inverse_fft(
    graph: &mut Graph,
    spectrum: &Texture,
    side: u32,
    name: &'static str,
) -> Texture {
    let layers = spectrum.shape.size.z;
    let mut step = |shader, source: &Texture, (binding, name), shape| {
        let mut result = graph.texture(name, shape);
        graph
            .pass("waves", shader)
            .read("source", source)
            .write(binding, &mut result)
            .dispatch(UVec3::new(source.size().x, side / 8, layers));
        result
    };
    let between = ("result", "wave transform");
    let field =
        step("water/fft::first_step", spectrum, between, complex(FREQUENCIES, side, layers));
    let field = step("water/fft::second_step", &field, between, complex(side, FREQUENCIES, layers));
    let field = step("water/fft::first_step", &field, between, complex(side, side, layers));
    let map = TextureShape { format: HALF, ..complex(side, side, layers) }.with_mips(6);
    step("water/fft::last_step", &field, ("halves", name), map)
}
