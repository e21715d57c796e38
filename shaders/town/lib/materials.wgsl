// What walls and roofs are made of. Each pattern fades to its mean once a pixel spans it.

#import lib/gbuffer
#import lib/noise

// The materials of crates/world/src/world/town/palette.rs.
const BRICK = 1u;
const STONE = 2u;
const CLADDING = 3u;
const TILES = 4u;
const SLATES = 5u;
const SHEET_METAL = 6u;
const FELT = 7u;
const GLOSS = 9u;
const GLASS = 10u;
const LAMP = 11u;
const MARKING = 13u;

// The share of a pixel `width` across, `offset` from the middle of a band, that the band covers.
fn band(offset: f32, half: f32, width: f32) -> f32 {
    return saturate((min(offset + 0.5 * width, half) - max(offset - 0.5 * width, -half)) / width);
}

fn rectangle(offset: vec2f, half: vec2f, width: vec2f) -> f32 {
    return band(offset.x, half.x, width.x) * band(offset.y, half.y, width.y);
}

// The same, for a band at every multiple of `period`.
fn stripes(metres: f32, period: f32, half: f32, width: f32) -> f32 {
    let offset = (fract(metres / period + 0.5) - 0.5) * period;
    return mix(band(offset, half, width), 2.0 * half / period, ramp(0.3, 0.7, width / period));
}

// Bricks, blocks or tiles in staggered courses. Gives the share of a pixel that is joint, and the block's tone about 0.
fn courses(place: vec2f, block: vec2f, joint: f32, width: vec2f) -> vec2f {
    let row = floor(place.y / block.y);
    let along = place.x + 0.5 * block.x * row;
    let is_seen = ramp(1.6, 0.6, max(width.x / block.x, width.y / block.y));
    let tone = hash3(bitcast<vec3u>(vec3i(i32(floor(along / block.x)), i32(row), 7))).x - 0.5;
    let perpends = mix(2.0 * joint / block.x, stripes(along, block.x, joint, width.x), is_seen);
    return vec2f(max(stripes(place.y, block.y, joint, width.y), perpends), tone * is_seen);
}

// `place` is metres along a wall and up it, and `width` those across a pixel.
fn walling(color: vec3f, material: u32, place: vec2f, width: vec2f) -> vec3f {
    const MORTAR = vec3f(0.36, 0.33, 0.28);
    if material == CLADDING {
        return color
            * (1.05 - 0.35 * stripes(place.x, 0.3, 0.035, width.x) - 0.3 * stripes(place.y, 2.4, 0.02, width.y));
    }
    if material == BRICK {
        let bricks = courses(place, vec2f(0.24, 0.08), 0.006, width);
        return mix(color * (0.92 + 0.6 * bricks.y), MORTAR, 0.8 * bricks.x);
    }
    if material == STONE {
        let blocks = courses(place, vec2f(0.9, 0.4), 0.009, width);
        return color * (1.0 + 0.2 * blocks.y - 0.5 * blocks.x);
    }
    return color;
}

fn roofing(bare: Surface, material: u32, footprint: f32) -> Surface {
    const LICHEN = vec3f(0.11, 0.105, 0.075);
    const SKYLIGHT_SPACING_M = vec2f(3.7, 4.6);
    const SKYLIGHT_HALF_M = vec2f(0.36, 0.55);
    const SKYLIGHT = vec3f(0.06, 0.085, 0.11);
    var surface = bare;
    let broad = pattern_at(SMOOTH_NOISE, bare.position.xz, 47.0, footprint) - 0.5;
    let sine = length(bare.normal.xz);
    if material == FELT || sine < 0.03 {
        let grit = pattern_at(SOIL_NOISE, bare.position.xz, 11.0, footprint) - 0.5;
        surface.albedo *= 1.0 + 0.3 * broad.x + 0.35 * broad.z + 0.35 * grit.w - 0.18 * ramp(0.05, 0.2, broad.y);
        surface.kind = PAVING;
        return surface;
    }
    // Metres along the eaves, and up the slope.
    let along = vec3f(bare.normal.z, 0.0, -bare.normal.x) / sine;
    let place = vec2f(dot(bare.position, along), bare.position.y / sine);
    let width = vec2f(footprint);
    let runs = pattern_at(SMOOTH_NOISE, place * vec2f(1.0, 0.22), 13.0, footprint) - 0.5;
    surface.albedo *= 1.0 + 0.35 * broad.z + 0.4 * runs.z + 0.2 * runs.x;
    if material == SHEET_METAL {
        surface.albedo *= 1.04 - 0.4 * stripes(place.x, 0.6, 0.03, footprint);
        surface.roughness = 0.55;
        return surface;
    }
    let block = select(vec2f(0.3, 0.26), vec2f(0.25, 0.35), material == TILES);
    let tiles = courses(place, block, 0.016, width);
    // Patches that were laid at different times show from farther than single tiles.
    let patches = courses(place, 4.0 * block, 0.0, width).y;
    surface.albedo *= 1.06 + 0.36 * tiles.y + 0.12 * patches - 0.55 * tiles.x;
    surface.albedo = mix(surface.albedo, LICHEN, 0.45 * ramp(0.02, 0.3, broad.y + runs.w * 0.6));
    let roll = sin(TAU * place.x / block.x * 2.0) * ramp(0.09, 0.03, footprint) * f32(material == TILES);
    surface.normal = normalize(bare.normal + along * roll * 0.3);
    surface.roughness = select(0.62, 0.85, material == TILES);

    let cell = floor(place / SKYLIGHT_SPACING_M);
    let is_glazed = hash3(bitcast<vec3u>(vec3i(vec2i(cell), 3))).x < 0.1;
    let skylight = f32(is_glazed) * rectangle(place - (cell + 0.5) * SKYLIGHT_SPACING_M, SKYLIGHT_HALF_M, width);
    surface.albedo = mix(surface.albedo, SKYLIGHT, skylight);
    surface.roughness = mix(surface.roughness, 0.15, skylight);
    return surface;
}
