// A photo on the ground.

#import lib/footprint
#import terrain/lib/ground

override DRAPED: bool;

// Multiplied by its alpha. It runs from the terrain's first sample to its last.
var drape: texture_2d<f32>;

fn finest_drape(uv: vec2f) -> vec4f {
    return textureSampleLevel(drape, clamped, uv, 0.0);
}

// Cubic B-spline magnification in four bilinear taps (Sigg and Hadwiger 2005), which shows no texel's corners.
fn magnified_drape(uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(drape));
    let centre = floor(uv * size - 0.5) + 0.5;
    let f = uv * size - centre;
    let first = (1.0 - f) * (1.0 - f) * (1.0 - f) / 6.0;
    let second = (3.0 * f * f * f - 6.0 * f * f + 4.0) / 6.0;
    let last = f * f * f / 6.0;
    let share = 1.0 - first - second;
    let low = (centre - 1.0 + second / (first + second)) / size;
    let high = (centre + 1.0 + last / share) / size;
    return mix(
        mix(finest_drape(low), finest_drape(vec2f(high.x, low.y)), share.x),
        mix(finest_drape(vec2f(low.x, high.y)), finest_drape(high), share.x),
        share.y,
    );
}

struct Photo {
    albedo: vec3f,
    cover: f32,
    // 0 where it is all detail, and 1 where its texels are so large that the ground must supply some.
    softness: f32,
    // The same, beyond the data, where only its colours carry on.
    beyond: f32,
}

fn photo_at(place: vec2f, footprint: Footprint) -> Photo {
    const PHOTO_ALBEDO = 0.8;
    const CUBIC_LODS = vec2f(-1.0, -2.5);
    const SOFT_LODS = vec2f(-1.0, -4.0);
    const BLUR_PER_M = 0.6;
    const RIM_SHARE = 0.04;
    const BEYOND_WIDTHS = vec2f(0.0, 0.03);
    let half = ground.cell_size * ground.core_half;
    let texel_size = 2.0 * half.x / f32(textureDimensions(drape).x);
    // Past the edge it is mirrored and ever more blurred, so that it stands in no frame of other colours.
    let past = max(abs(place) - half, vec2f(0.0));
    let outside = length(past);
    let uv = (clamp(place, -half, half) - sign(place) * min(past, half)) / (2.0 * half) + 0.5;
    let lod = log2(max(footprint.size, outside * BLUR_PER_M) / texel_size);
    var texel: vec4f;
    if FINE_FILTERING {
        let per_m = max(1.0, outside * BLUR_PER_M / length(footprint.across)) / (2.0 * half);
        let along = footprint.along.xz * max(1.0, outside * BLUR_PER_M / length(footprint.along)) / (2.0 * half);
        texel = textureSampleGrad(drape, clamped_anisotropic, uv, footprint.across.xz * per_m, along);
    } else {
        texel = textureSampleLevel(drape, clamped, uv, lod);
    }
    if lod < CUBIC_LODS.x {
        texel = mix(texel, magnified_drape(uv), ramp_over(CUBIC_LODS, lod));
    }
    // A photo that stops just short of the edge is carried out to it, or a bare strip would frame it.
    let inner = half * (1.0 - RIM_SHARE);
    let in_rim = length(max(abs(place) - inner, vec2f(0.0)));
    if in_rim > 0.0 && texel.a < 1.0 {
        let nearest = clamp(place, -inner, inner) / (2.0 * half) + 0.5;
        let blur = max(lod, log2(min(in_rim, RIM_SHARE * half.x) * BLUR_PER_M * 0.5 / texel_size));
        texel += (1.0 - texel.a) * textureSampleLevel(drape, clamped, nearest, blur);
    }
    return Photo(
        linear_from_srgb(texel.rgb / max(texel.a, 1e-3)) * PHOTO_ALBEDO,
        select(texel.a, ramp(0.4, 0.9, texel.a), outside > 0.0),
        ramp_over(SOFT_LODS, log2(footprint.size / texel_size)),
        ramp_over(BEYOND_WIDTHS, outside / (half.x + half.y)),
    );
}
