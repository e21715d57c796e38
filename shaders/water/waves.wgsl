// FFT ocean waves (Tessendorf 2001): what goes into the FFT, and what is made of its result.

#import lib/frame
#import water/lib/settings

// Texels across a finished map.
override MAP_SIDE: u32;

var result: texture_storage_2d_array<rgba32float, write>;
var displaced: texture_2d_array<f32>;
var past: texture_2d_array<f32>;
var map: texture_storage_2d_array<rgba16float, write>;

// Height variance per unit of wavenumber: the twin of Spectrum::density. It is the spectrum of Hasselmann
// et al. 1973, with a raised tail.
fn spectral_density(wavenumber: f32) -> f32 {
    const TAIL_RISES_OVER = 1.6;
    const PEAK_NARROWNESS = 50.0;
    const HALF_PHILLIPS_CONSTANT = 0.00405;
    let past_peak = wavenumber / water.sea.peak_wavenumber;
    let peak = 1.0 + water.sea.enhancement * exp(-PEAK_NARROWNESS * square(sqrt(past_peak) - 1.0));
    let in_tail = saturate((wavenumber / water.sea.tail_starts - 1.0) / TAIL_RISES_OVER);
    return mix(water.sea.peak_gain * peak, water.sea.tail_gain, in_tail) * HALF_PHILLIPS_CONSTANT
        / (wavenumber * wavenumber * wavenumber) * exp(-1.25 / square(past_peak));
}

// Height variance per unit of area about a wavevector. Each swell is a narrow bell.
fn swell_density(wavevector: vec2f) -> f32 {
    var sum = 0.0;
    for (var i = 0; i < 4; i++) {
        let swell = water.sea.swells[i];
        let spread = square(swell.z) + 1e-12;
        sum += swell.w * exp(-0.5 * square(distance(wavevector, swell.xy)) / spread) / (TAU * spread);
    }
    return sum;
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
    const FILTER_LOSS = 4.5;
    const MOST_LOSS = 0.45;
    let count = length(cycles);
    if count < select(water.sea.min_cycles, 0.5, cascade == 0u) || count >= water.sea.max_cycles {
        return vec2f(0.0);
    }
    let step = TAU / water.sea.tiles[cascade];
    let wavenumber = count * step;
    let of_wind = spectral_density(wavenumber)
        * directional_spreading(dot(cycles / count, frame.wind_toward), wavenumber) / wavenumber;
    let variance = (of_wind + swell_density(cycles * step)) * step * step;
    let phase = hash3(vec3u(vec2u(cycles + 512.0), cascade + 7u)).x - cycle(frequency(wavenumber));
    // Filtering between texels will flatten the shortest waves by about this much.
    let flattening = 1.0 + min(FILTER_LOSS * square(count / f32(MAP_SIDE)), MOST_LOSS);
    return cos_sin(TAU * phase) * sqrt(variance * 0.5) * flattening;
}

// In hertz, by deep water's dispersion.
fn frequency(wavenumber: f32) -> f32 {
    return sqrt(GRAVITY * wavenumber) / TAU;
}

fn cycles_of(texel: vec2u) -> vec2f {
    let side = f32(textureDimensions(result).x);
    return vec2f(texel) - side * step(vec2f(side / 2.0), vec2f(texel));
}

const CONJUGATE = vec2f(1.0, -1.0);

// Two complex fields: displacement along x + i * height, and along z + i * compression, which is minus
// the divergence of the displacement and so stands for Tessendorf's Jacobian.
@compute @workgroup_size(8, 8)
fn spectrum(@builtin(global_invocation_id) id: vec3u) {
    let cycles = cycles_of(id.xy);
    let count = max(length(cycles), 1.0);
    let height = wave(cycles, id.z) + wave(-cycles, id.z) * CONJUGATE;
    let compression = water.sea.choppiness * count * TAU / water.sea.tiles[id.z];
    let toward_crest = water.sea.choppiness * cycles / count;
    let fields = vec4f(
        rotate(height, vec2f(0.0, toward_crest.x + 1.0)), rotate(height, vec2f(0.0, toward_crest.y + compression)),
    );
    textureStore(result, id.xy, id.z, fields);
}

// Periods of a breaking wave between the moments of `past_spectrum`.
const PAST_STEP = 0.3;

// The compression at four earlier moments. From them foam has a true age, though no frame is remembered.
@compute @workgroup_size(8, 8)
fn past_spectrum(@builtin(global_invocation_id) id: vec3u) {
    let cycles = cycles_of(id.xy);
    let wavenumber = length(cycles) * TAU / water.sea.tiles[id.z];
    let back = cos_sin(TAU * frequency(wavenumber) * water.sea.breaker_periods[id.z] * PAST_STEP);
    var waves = vec4f(wave(cycles, id.z), wave(-cycles, id.z)) * water.sea.choppiness * wavenumber;
    var fields = vec4f(0.0);
    for (var pair = 0; pair < 2; pair++) {
        let first = vec4f(rotate(waves.xy, back), rotate(waves.zw, back));
        waves = vec4f(rotate(first.xy, back), rotate(first.zw, back));
        let both = first.xy + first.zw * CONJUGATE + rotate(waves.xy + waves.zw * CONJUGATE, vec2f(0.0, 1.0));
        fields = vec4f(fields.zw, both);
    }
    textureStore(result, id.xy, id.z, fields);
}

// The most that the water at a texel's corner has lately been squeezed, in deviations and less its age: once
// for foam that is still thick, and once for the lace that outlasts it. Between two moments, the crest that
// passed is found a little downwind.
fn trail(texel: vec2u, cascade: u32) -> vec2f {
    const TAPS = 3;
    const FADING_A_STEP = vec2f(0.75, 0.22);
    let uv = (vec2f(texel) + 0.5) / vec2f(textureDimensions(map));
    let stride = frame.wind_toward * water.sea.breaker_lengths[cascade] * PAST_STEP / water.sea.tiles[cascade];
    var most = vec2f(-9.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let since = f32(tap) / f32(TAPS);
        let at = uv + stride * since;
        let now = textureSampleLevel(displaced, tiled, at + 0.5 / vec2f(textureDimensions(displaced)), cascade, 0.0).w;
        let then = textureSampleLevel(past, tiled, at + 0.5 / vec2f(textureDimensions(past)), cascade, 0.0);
        let strains = then / water.sea.deviations[cascade];
        var here = vec2f(now / water.sea.deviations[cascade]);
        for (var moment = 0; moment < 4; moment++) {
            here = max(here, strains[moment] - FADING_A_STEP * f32(moment + 1));
        }
        most = max(most, here - FADING_A_STEP * since);
    }
    return most;
}

// A texel of slopes lies at the corner between four of displacement.
@compute @workgroup_size(8, 8)
fn slopes(@builtin(global_invocation_id) id: vec3u) {
    const LEAST_STRETCH = 0.45;
    if id.z >= u32(FIRST_TRAIL) {
        textureStore(map, id.xy, id.z, vec4f(trail(id.xy, id.z - u32(FIRST_TRAIL)), 0.0, 0.0));
        return;
    }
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
    let compression = (north_west.w + north_east.w + south_west.w + south_east.w) * 0.25;
    textureStore(map, id.xy, id.z, vec4f(slope, dot(slope, slope), compression));
}
