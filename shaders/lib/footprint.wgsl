// The patch of a surface that one pixel covers, and textures that are filtered over it.

#import lib/noise

// The most times that a footprint is longer than wide, for the anisotropic samplers.
const MOST_ANISOTROPY = 8.0;

struct Footprint {
    // Its short and its long side, in metres.
    across: vec3f,
    along: vec3f,
    // Between the two, for a filter that is round: sharper than its length, calmer than its width.
    size: f32,
}

// `pixel_size` is the metres that a pixel spans, square to the ray.
fn footprint_on(normal: vec3f, ray: vec3f, pixel_size: f32) -> Footprint {
    const LEAST_COSINE = 0.04;
    // The samplers blur over more than a pixel, which would flatten the grain of the ground.
    const KEPT_SHARES = vec2f(0.6, 0.4);
    const KEPT_SIZE = 0.55;
    const LEAST_PIXELS = 0.85;
    let stretch = 1.0 / max(abs(dot(ray, normal)), LEAST_COSINE);
    let across = normalize(cross(ray, normal) + vec3f(1e-5, 0.0, 0.0)) * pixel_size;
    let along = cross(normal, across) * stretch;
    let size = pixel_size * max(sqrt(stretch) * KEPT_SIZE, LEAST_PIXELS);
    return Footprint(across * KEPT_SHARES.x, along * KEPT_SHARES.y, size);
}

// A level square, as of a mesh whose vertices are `side` metres apart.
fn square_footprint(side: f32) -> Footprint {
    return Footprint(LEVEL[0] * side, LEVEL[1] * side, side);
}

// A footprint as a pattern has it that is turned by the angle whose cosine and sine are `turn`.
fn turned_footprint(it: Footprint, turn: vec2f) -> Footprint {
    let across = rotate(it.across.xz, turn);
    let along = rotate(it.along.xz, turn);
    return Footprint(vec3f(across.x, 0.0, across.y), vec3f(along.x, 0.0, along.y), it.size);
}

// A layer of a map `side` texels across, which repeats every `tile` metres along two axes. `place` is along those.
fn filtered(
    map: texture_2d_array<f32>, side: f32, layer: i32, place: vec2f, axes: mat2x3f, tile: f32, footprint: Footprint,
) -> vec4f {
    if FINE_FILTERING {
        return textureSampleGrad(
            map, tiled_anisotropic, place / tile, layer, footprint.across * axes / tile, footprint.along * axes / tile,
        );
    }
    let lod = brilinear_lod(log2(footprint.size * side / tile));
    return textureSampleLevel(map, tiled, place / tile, layer, lod);
}

// The axes of a pattern that is laid on from above.
const LEVEL = mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0));

fn level_pattern(layer: i32, place: vec2f, tile: f32, footprint: Footprint) -> vec4f {
    return filtered(patterns, NOISE_SIDE, layer, place, LEVEL, tile, footprint);
}
