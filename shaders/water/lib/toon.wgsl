// Cartoon water: one flat colour under a web of white lines, with crisp bands along its shores.

#import toon/lib/paint
#import water/lib/optics
#import water/lib/spot

// Metres across the web's tile.
const SEA_WEB_TILE = 46.0;
const POND_WEB_TILE = 26.0;

// Each coordinate is bent by three sines of the other.
fn warped(uv: vec2f, strength: f32) -> vec2f {
    let rates = vec3f(2.3, 9.1, 21.7);
    let weights = vec3f(0.05, 0.01, 0.003) * strength;
    let u = sin(uv.y * rates + TAU * vec3f(cycle(0.02), cycle(0.11), cycle(-0.19)));
    let v = sin(uv.x * rates * 0.87 + TAU * vec3f(cycle(-0.017), cycle(0.13), cycle(0.23)));
    return uv + vec2f(dot(weights, u), dot(weights, v));
}

// The share of a pixel under the web's lines. `along` is the pixel's long side in the tile, and
// `across` the length of its short one. Lines that are `thinned` by enough cells break up.
fn web(uv: vec2f, along: vec2f, across: f32, thinned: f32) -> f32 {
    let footprint = max(across, length(along) / 3.0);
    let lod = log2(footprint * NOISE_SIDE);
    let near = pattern(TOON_PATTERNS, uv - along / 3.0, lod);
    let middle = pattern(TOON_PATTERNS, uv, lod);
    let far = pattern(TOON_PATTERNS, uv + along / 3.0, lod);
    let inside = WEB_LINE - thinned - (vec3f(near.r, middle.r, far.r) - 0.5) * WEB_RANGE;
    let change = across * WEB_CELLS + (abs(inside.x - inside.y) + abs(inside.z - inside.y)) * 0.5;
    let cut = dot(saturate(0.5 + inside / change), vec3f(1.0 / 3.0));
    // Once lines are thinner than a pixel, their mip-mapped cover takes over from their outline.
    let averaged = (near.g + middle.g + far.g) / 3.0 * saturate(1.0 - thinned / (WEB_LINE * 3.0));
    return mix(cut, averaged, ramp(0.04, 0.12, footprint * WEB_CELLS)) * ramp(0.4, 0.03, footprint * WEB_CELLS) * mix(0.35, 1.0, ramp(0.06, 0.01, across * WEB_CELLS));
}

// Where the web has faded, the odd white crest comes and goes. Each keeps its size on the screen
// by belonging to a ring of distances, and fades toward that ring's edges.
fn far_crests(spot: Spot, tile: f32) -> f32 {
    let ring = log2(spot.blurred / (tile * 0.002));
    let cell = tile * 0.06 * exp2(floor(ring));
    let random = hash3(vec3u(bitcast<vec2u>(vec2i(floor(spot.place / cell))), whole(max(ring, 0.0))));
    let offset = (fract(spot.place / cell) - 0.3 - 0.4 * random.xy) * cell;
    let toward = normalize(spot.ray.xz + 1e-6);
    let reach = min(cell * 0.25, spot.sharp * 0.012 / view.pixel_angle) * sin(PI * fract(cycle(0.13) + random.z));
    let aside = dot(offset, vec2f(toward.y, -toward.x)) / (reach + 1e-4);
    let arch = (1.0 - aside * aside) * reach / spot.sharp * spot.blurred * 0.09;
    let crest = saturate(arch * 2.0 / spot.blurred) * inked(arch * 0.6 - abs(dot(offset, toward) - arch), spot.blurred);
    return crest * sin(PI * fract(ring)) * step(3.0, ring) * step(random.x + random.y, 0.9);
}

// A white hem on the shore, and bands that roll in toward it and thicken as they come.
fn shore_bands(spot: Spot, size: f32, drops: f32, pixel: f32) -> f32 {
    let wander = sin(spot.place.x / size * 0.5 + sin(spot.place.y / size * 0.31) * 2.0) + sin(spot.place.y / size * 0.43);
    let offshore = spot.shallows.y / size + (0.45 - drops) * 0.55;
    let change = pixel / size;
    let hem = inked(0.75 + 0.3 * sin(TAU * cycle(0.2) + wander) - offshore, change);
    let phase = fract((offshore + wander * 0.25) / 2.6 + cycle(0.2));
    let thickness = 0.42 * (1.0 - offshore / (5.0 + wander * 1.2));
    return max(hem, inked(thickness - abs(phase - 0.5) * 2.6, change) * saturate(thickness * 2.0 / change));
}

// The share of the pixel under a wake's pale trail, and under white. Churned water is solid white,
// and opens into round holes as it settles.
fn toon_wake(spot: Spot, drops: f32, pixel: f32) -> vec2f {
    let churned = spot.wake.z * spot.body.foam;
    let change = 0.006 + pixel * 0.15;
    let inside = churned * (0.75 + 0.5 * drops) - 0.12;
    let trail = inked(inside, change) * ramp(0.02, 0.08, churned);
    let foam = max(inked(0.04 - inside, change), inked(churned * 1.3 - drops, change * 4.0)) * trail;
    let crests = inked((spot.wake.w - 0.02) * (0.3 + drops) - length(spot.wake.xy) - 0.004, 0.003);
    return vec2f(trail, max(max(foam, crests), ramp(0.1, 0.16, length(spot.rain.xy))));
}

fn toon_water(spot: Spot) -> vec3f {
    let body = spot.body;
    let is_sea = spot.sheet.body == OCEAN;
    let tile = select(POND_WEB_TILE, SEA_WEB_TILE, is_sea);
    let calm = select(0.5, 1.0, is_sea);
    let pixel = sqrt(spot.sharp * spot.blurred);
    let uv = warped(spot.place / tile, calm) + scroll(vec2f(0.004, 0.003));
    let along = normalize(spot.ray.xz + 1e-6) * spot.blurred / tile;
    let drops = pattern(TOON_PATTERNS, uv * 4.0, log2(pixel * 4.0 * NOISE_SIDE / tile)).b;

    let size = select(0.55, 1.5, is_sea);
    let shelf = spot.shallows.x + max(spot.shallows.y, 0.0) * 0.12 + (drops - 0.5) * 0.15;
    let shallow = inked(size * 2.4 - shelf, pixel * 0.3) * 0.55 + inked(size * 4.6 - shelf, pixel * 0.3) * 0.45;
    let wake = toon_wake(spot, drops, pixel);
    var color = mix(body.scatter, toon_shallows(body.scatter), max(shallow * calm, wake.x * 0.6));
    // Crests are a little paler than troughs, and the sea deepens toward the horizon.
    color *= mix(vec3f(0.7, 0.8, 0.88), vec3f(1.0), ramp(0.0, 0.08, abs(spot.ray.y) + shallow));
    let swell = toon_swell(body, spot.place);
    color *= 1.0 + 0.22 * swell.x / (body.swell_strength + 0.3) * ramp(5.0, 1.0, spot.sheet.distance / body.swell_scale);

    // Lines come and go in broad patches, and leave the surf to its bands.
    let patches = pattern_at(SMOOTH_NOISE, spot.place, tile * 9.0, max(pixel, tile * 0.1)).r;
    let thinned = ramp(0.45, 0.8, patches) * 0.035 + ramp(size * 9.0, size * 3.0, spot.shallows.y) * 0.1 + (1.0 - calm) * 0.01 + min(spot.wake.z * 2.0, 0.1);
    color *= mix(vec3f(1.0), vec3f(0.55, 0.68, 0.78), web(uv + vec2f(0.043, 0.037), along, spot.sharp / tile, thinned * 0.5 - 0.02));
    var white = max(web(uv, along, spot.sharp / tile, thinned) * (1.0 - wake.x), wake.y);
    white = max(white, far_crests(spot, tile) * f32(is_sea));
    if body.foam > 0.0 {
        white = max(white, shore_bands(spot, size * sqrt(body.foam), drops, pixel));
        white = max(white, inked(0.12 * size - spot.sheet.thickness * abs(spot.ray.y), spot.sharp) * step(spot.sheet.thickness, 4.0 * size));
    }
    return whitened(color, white) * flat_light(spot.sunlight);
}
