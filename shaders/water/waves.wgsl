// FFT ocean waves (Tessendorf 2001): what goes into the FFT, and what is made of its result.

#import lib/frame
#import water/lib/settings

// Texels across a finished map.
override MAP_SIDE: u32;

var result: texture_storage_2d_array<rgba32float, write>;
var displaced: texture_2d_array<f32>;
var map: texture_storage_2d_array<rgba16float, write>;

// Height variance per unit of wavenumber: the twin of Spectrum::density. It is the spectrum of Pierson and
// Moskowitz 1964, with a raised tail.
fn spectral_density(wavenumber: f32) -> f32 {
    const TAIL_STARTS = 2.5;
    const TAIL_RISES_OVER = 4.0; // in peak wavenumbers
    const HALF_PHILLIPS_CONSTANT = 0.00405;
    let past_peak = wavenumber / water.sea.peak_wavenumber;
    let gain = 1.0 + (water.sea.tail_gain - 1.0) * saturate((past_peak - TAIL_STARTS) / TAIL_RISES_OVER);
    return water.sea.strength * gain * HALF_PHILLIPS_CONSTANT / (wavenumber * wavenumber * wavenumber)
        * exp(-1.25 / square(past_peak));
}

// Per radian. Long waves keep to the wind's direction, and short ones fan out: cosine-2s spreading
// (Longuet-Higgins et al. 1963).
fn directional_spreading(along_wind: f32, wavenumber: f32) -> f32 {
    const NARROW_INTEGRAL = 1.2339;
    const BROAD_SHARE = 0.85;
    const BROAD_INTEGRAL = 2.3562;
    const EVEN_SHARE = 0.15;
    const FANNING_PAST_PEAK = vec2f(1.0, 16.0);
    let lobe = square(0.5 + 0.5 * along_wind);
    let narrow = square(square(lobe)) / NARROW_INTEGRAL;
    return mix(
        narrow,
        BROAD_SHARE * lobe / BROAD_INTEGRAL + EVEN_SHARE / TAU,
        ramp_over(FANNING_PAST_PEAK, wavenumber / water.sea.peak_wavenumber),
    );
}

// The wave with so many cycles across the tile, as it is now. Only its phase is random, so that
// the sea has its proper height whatever the seed.
fn wave(cycles: vec2f, cascade: u32) -> vec2f {
    let step = TAU / water.sea.tiles[cascade];
    let wavenumber = length(cycles) * step;
    let variance = spectral_density(wavenumber)
        * directional_spreading(dot(normalize(cycles), frame.wind_toward), wavenumber) * step * step / wavenumber;
    // Deep water's dispersion: the angular frequency is sqrt(g k).
    let phase = hash3(vec3u(whole2(cycles + 512.0), cascade + 7u)).x - cycle(sqrt(GRAVITY * wavenumber) / TAU);
    return cos_sin(TAU * phase) * sqrt(variance * 0.5);
}

// Two complex fields: displacement along x + i * height, and along z + i * compression, which is minus
// the divergence of the displacement and so stands for Tessendorf's Jacobian.
@compute @workgroup_size(8, 8)
fn spectrum(@builtin(global_invocation_id) id: vec3u) {
    const FILTER_LOSS = 4.5;
    const MOST_LOSS = 0.45;
    let side = f32(textureDimensions(result).x);
    let cycles = vec2f(id.xy) - side * step(vec2f(side / 2.0), vec2f(id.xy));
    let count = length(cycles);
    var fields = vec4f(0.0);
    if count >= select(water.sea.min_cycles, 0.5, id.z == 0u) && count < water.sea.max_cycles {
        // Filtering between texels will flatten the shortest waves by about this much.
        let flattening = 1.0 + min(FILTER_LOSS * square(count / f32(MAP_SIDE)), MOST_LOSS);
        let height = (wave(cycles, id.z) + wave(-cycles, id.z) * vec2f(1.0, -1.0)) * flattening;
        let compression = water.sea.choppiness * count * TAU / water.sea.tiles[id.z];
        let toward_crest = water.sea.choppiness * cycles / count;
        fields = vec4f(
            rotate(height, vec2f(0.0, toward_crest.x + 1.0)), rotate(height, vec2f(0.0, toward_crest.y + compression)),
        );
    }
    textureStore(result, id.xy, id.z, fields);
}

// A texel of slopes lies at the corner between four of displacement.
@compute @workgroup_size(8, 8)
fn slopes(@builtin(global_invocation_id) id: vec3u) {
    const TRAIL_STEPS = 3;
    const LEAST_STRETCH = 0.45;
    let side = textureDimensions(map);
    let next = (id.xy + 1u) & (side - 1u);
    let north_west = textureLoad(displaced, id.xy, id.z, 0);
    let north_east = textureLoad(displaced, vec2u(next.x, id.y), id.z, 0);
    let south_west = textureLoad(displaced, vec2u(id.x, next.y), id.z, 0);
    let south_east = textureLoad(displaced, next, id.z, 0);
    let per_metre = 0.5 * f32(side.x) / water.sea.tiles[id.z];
    let along_x = (north_east + south_east - north_west - south_west) * per_metre;
    let along_z = (south_west + south_east - north_west - north_east) * per_metre;
    let slope = vec2f(along_x.y, along_z.y) / max(1.0 + vec2f(along_x.x, along_z.z), vec2f(LEAST_STRETCH));

    const TRAIL_SHARE = 0.6;
    const TRAIL_FADE = 0.45;
    // The crest that passed here a moment ago is now downwind, so foam needs no history.
    var compression = (north_west.w + north_east.w + south_west.w + south_east.w) * 0.25;
    if id.z < 3u {
        for (var i = 1; i <= TRAIL_STEPS; i++) {
            let age = f32(i) / f32(TRAIL_STEPS);
            let uv = (vec2f(id.xy) + 1.0) / vec2f(side)
                + frame.wind_toward * water.sea.trail_lengths[id.z] * age * TRAIL_SHARE;
            compression = max(
                compression, textureSampleLevel(displaced, tiled, uv, id.z, 0.0).w * (1.0 - TRAIL_FADE * age),
            );
        }
    }
    textureStore(map, id.xy, id.z, vec4f(slope, dot(slope, slope), compression));
}
