// The ground's colour and fine relief, from its cover and the baked patterns.

#import lib/surface
#import terrain/lib/cover

override DRAPED: bool = false;

var drape: texture_2d<f32>;

const LUSH_GRASS = vec3f(0.062, 0.112, 0.026);
const DRY_GRASS = vec3f(0.175, 0.168, 0.062);
const FOREST = vec3f(0.022, 0.046, 0.017);
const SEA_SAND = vec3f(0.56, 0.48, 0.34);
const LAKE_GRAVEL = vec3f(0.2, 0.18, 0.135);
const DARK_ROCK = vec3f(0.085, 0.08, 0.078);
const PALE_ROCK = vec3f(0.29, 0.26, 0.22);
const SNOW = vec3f(0.8, 0.82, 0.85);

// A material, as a change to the bare slope.
struct Layer {
    albedo: vec3f,
    // Added to the normal.
    tilt: vec3f,
    openness: f32,
    roughness: f32,
}

fn layered(under: Layer, over: Layer, share: f32) -> Layer {
    return Layer(mix(under.albedo, over.albedo, share), mix(under.tilt, over.tilt, share), mix(under.openness, over.openness, share), mix(under.roughness, over.roughness, share));
}

fn level_tilt(texel: vec4f, strength: f32) -> vec3f {
    return vec3f(0.5 - texel.x, 0.0, 0.5 - texel.y) * 2.0 * strength;
}

// Rock at two sizes, each projected from the side that the slope leans toward.
fn rock_layer(position: vec3f, normal: vec3f, footprint: f32, mottle: f32) -> Layer {
    let faces_x = abs(normal.x) + mottle * 0.5 > abs(normal.z);
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), faces_x);
    let along = select(vec3f(0.0, 0.0, -sign(normal.z)), vec3f(-sign(normal.x), 0.0, 0.0), faces_x) * 0.6 + UP * 0.8;
    let place = vec2f(dot(position, across), dot(position, along));
    let crags = pattern_at(ROCK_NOISE, place, 210.0, footprint);
    let blocks = pattern_at(ROCK_NOISE, place, 13.0, footprint);
    let slope = (crags.xy + blocks.xy - 1.0) * 1.7;
    let tone = saturate(crags.w * 0.9 + blocks.w * 0.7 - 0.3 + mottle * 0.5);
    let openness = saturate(crags.z * 0.8 + blocks.z * 0.9 - 0.1);
    return Layer(mix(DARK_ROCK, PALE_ROCK, tone) * (0.5 + 0.5 * openness), -across * slope.x - along * slope.y, openness, 0.8);
}

fn ground_surface(position: vec3f, site: Site, shore: Shore, pixel_size: f32, ray: vec3f) -> Surface {
    let land = relief_at(site, pixel_size);
    // Between the two sides of a slanting pixel: sharper than its length, calmer than its width.
    let footprint = pixel_size * inverseSqrt(max(abs(dot(ray, land.normal)), 0.04));
    let cover = cover_at(position, land, shore, footprint);
    var soil = vec4f(0.5, 0.5, 0.33, 0.5);
    if footprint < 0.5 {
        soil = pattern_at(SOIL_NOISE, position.xz, 3.7, footprint);
    }

    let grass = mix(LUSH_GRASS, DRY_GRASS, cover.dryness) * (1.0 + cover.mottle * 0.7) * (0.55 + 0.9 * soil.w);
    var top = Layer(grass, level_tilt(soil, 0.45), 1.0, 0.95);
    if cover.forest > 0.0 {
        let crowns = pattern_at(CANOPY_NOISE, position.xz, 230.0, footprint);
        let albedo = FOREST * (0.35 + 0.7 * crowns.z + 0.6 * crowns.w + cover.mottle * 0.6);
        top = layered(top, Layer(albedo, level_tilt(crowns, 0.7), 0.5 + 0.5 * crowns.z, 1.0), cover.forest);
    }
    let stony = select(1.0, 0.12, shore.body == OCEAN);
    let sand = select(LAKE_GRAVEL, SEA_SAND, shore.body == OCEAN) * (1.0 + (soil.w - 0.5) * 1.8 * stony + cover.mottle * 0.25);
    top = layered(top, Layer(sand, level_tilt(soil, 0.1 + 0.8 * stony), 1.0, 0.85), cover.sand);
    if cover.rock > 0.0 {
        let rock = rock_layer(position, land.normal, footprint, cover.mottle);
        top = layered(top, rock, ramp(0.3, 0.7, cover.rock + (rock.openness - 0.9) * (1.0 - cover.rock) * cover.rock * 4.0));
    }
    top = layered(top, Layer(SNOW, top.tilt * 0.3, 1.0, 0.6), cover.snow);

    if DRAPED {
        let uv = position.xz / (ground.cell_size * (ground.core_half + 0.5) * 2.0) + 0.5;
        let lod = log2(footprint * f32(textureDimensions(drape).x) / (ground.cell_size.x * ground.core_half.x * 2.0));
        let texel = textureSampleLevel(drape, clamped, uv, lod);
        let inside = ramp(0.5, 0.49, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
        top = layered(top, Layer(linear_from_srgb(texel.rgb) * 0.8, level_tilt(soil, 0.3), 1.0, 0.9), texel.a * inside);
    }
    return Surface(position, normalize(land.normal + top.tilt), top.albedo, top.roughness, land.openness * top.openness, vec3f(0.0), 0.0, GROUND);
}
