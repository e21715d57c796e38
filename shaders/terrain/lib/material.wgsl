// The ground's colour and fine relief, from its cover and the baked patterns.

#import lib/surface
#import terrain/lib/cover
#import terrain/lib/palette

override DRAPED: bool = false;

var drape: texture_2d<f32>;

const EARTH = vec3f(0.15, 0.115, 0.07);
const LEAF_LITTER = vec3f(0.075, 0.058, 0.03);
const SEA_SAND = vec3f(0.56, 0.48, 0.34);
const SEA_WEED = vec3f(0.09, 0.11, 0.06);
const GRAVEL = vec3f(0.21, 0.19, 0.15);
const SILT = vec3f(0.13, 0.125, 0.075);
const SNOW = vec3f(0.8, 0.82, 0.85);
const TOON_SAND = vec3f(0.8, 0.66, 0.33);

// A material, as a change to the bare slope.
struct Layer {
    albedo: vec3f,
    // Added to the normal.
    tilt: vec3f,
    openness: f32,
    roughness: f32,
}

// A pattern's texel about 0: its tilt on level ground, its height and its tint.
struct Grain {
    tilt: vec3f,
    height: f32,
    tint: f32,
}

fn layered(under: Layer, over: Layer, share: f32) -> Layer {
    return Layer(mix(under.albedo, over.albedo, share), mix(under.tilt, over.tilt, share), mix(under.openness, over.openness, share), mix(under.roughness, over.roughness, share));
}

fn grain_at(layer: i32, place: vec2f, tile: f32, footprint: f32) -> Grain {
    let texel = pattern_at(layer, place, tile, footprint) - 0.5;
    return Grain(vec3f(-texel.x, 0.0, -texel.y) * 2.0, texel.z, texel.w);
}

// Sharpens a share into a ragged edge, which `height` pushes back and forth.
fn frayed(share: f32, height: f32) -> f32 {
    return ramp(0.25, 0.75, share + height * share * (1.0 - share) * 6.0);
}

fn meadow_layer(cover: Cover, lumps: Grain, fine: Grain) -> Layer {
    let grass = grass_color(cover.dryness + lumps.tint * 0.7 + fine.height * 0.3, cover.mottle) * (1.0 + fine.tint * 1.2 + lumps.height * 0.3);
    let worn = ramp(0.75, 1.15, cover.dryness * 0.6 + cover.rock * 1.5 + lumps.height * 0.5 + lumps.tint - fine.height);
    return Layer(mix(grass, EARTH * (1.0 + fine.tint), worn * 0.8), fine.tilt * 0.45 + lumps.tilt * 0.3, 1.0, 1.0);
}

// Crowns from afar, and the floor where scattered trees stand over it.
fn forest_layer(cover: Cover, crowns: Grain, fine: Grain, afar: f32, ray: vec3f) -> Layer {
    // As `conifer_share` in src/passes/scatter/sow.rs has it.
    let conifers = ramp(-2.9, -1.2, cover.above_trees + cover.patches.x * 4.0);
    let variety = saturate(0.5 + crowns.tint);
    let foliage = mix(leaf_color(variety), needle_color(variety), conifers) * stand_tint(cover.dryness, cover.mottle);
    // What shows of each crown is the side that faces the eye.
    let canopy = Layer(foliage * (0.55 + crowns.height * 0.85), crowns.tilt * 0.8 - ray * vec3f(0.3, 0.0, 0.3), 0.8, 1.0);
    let litter = mix(LEAF_LITTER, grass_color(0.1, cover.mottle) * 0.6, ramp(-0.15, 0.15, cover.patches.z + fine.height * 0.5));
    return layered(Layer(litter * (1.0 + fine.tint * 1.4), fine.tilt * 0.6, 0.7, 1.0), canopy, afar);
}

// Sand by the sea, with weed on its bed. By fresh water, gravel that gives way to silt.
fn strand_layer(cover: Cover, shore: Shore, lumps: Grain, fine: Grain) -> Layer {
    let depth = -shore.level_below;
    if shore.body == OCEAN {
        let weed = ramp(0.1, 0.2, cover.patches.w + cover.patches.z * 0.4 + lumps.tint * 0.4 - 0.5 * ramp(5.0, 1.0, depth));
        let sand = SEA_SAND * (1.0 + fine.tint * 0.4 + lumps.tint * 0.2 + cover.mottle * 0.15);
        let rippled = 0.12 + 0.3 * ramp(0.0, 0.6, depth) + 0.25 * ramp(-1.0, -2.0, depth);
        return Layer(mix(sand, SEA_WEED, weed * 0.8), fine.tilt * rippled + lumps.tilt * 0.1, 1.0, 0.9);
    }
    let silted = ramp(0.5, 3.5, depth + cover.mottle * 4.0);
    let gravel = GRAVEL * (1.0 + fine.tint * 1.5) * (0.95 + fine.height * 0.9);
    return Layer(mix(gravel, SILT, silted * 0.8) * (1.0 + cover.mottle * 0.5 + lumps.tint * 0.5), fine.tilt * (0.8 - 0.5 * silted), 1.0, 0.85);
}

// Rock at two sizes. Its openness is also its height.
fn rock_layer(position: vec3f, normal: vec3f, footprint: f32, cover: Cover) -> Layer {
    let face = rock_face(normal, cover.mottle * 0.5);
    let place = position * face;
    let crags = pattern_at(ROCK_NOISE, place, 210.0, footprint);
    let blocks = pattern_at(ROCK_NOISE, place, 13.0, footprint);
    let tone = crags.w * 0.9 + blocks.w * 0.7 - 0.3 + cover.mottle * 0.5;
    let openness = saturate(crags.z * 0.8 + blocks.z * 0.9 - 0.1);
    return Layer(rock_color(tone) * (0.5 + 0.5 * openness), face * (1.0 - crags.xy - blocks.xy) * 1.7, openness, 0.85);
}

fn natural_layer(position: vec3f, land: Relief, shore: Shore, cover: Cover, footprint: f32, ray: vec3f) -> Layer {
    let reach = max(ground.tree_reach, 60.0);
    let afar = ramp(0.15 * reach, 0.6 * reach, distance(position, view.eye));
    // Each size of pattern is fetched once, for whichever material is uppermost.
    let is_wooded = cover.forest * afar > 0.5;
    let coarse = grain_at(select(SOIL_NOISE, CANOPY_NOISE, is_wooded), position.xz, select(61.0, 230.0, is_wooded), footprint);
    let strand_noise = select(GRAVEL_NOISE, SAND_NOISE, shore.body == OCEAN);
    let fine = grain_at(select(SOIL_NOISE, strand_noise, cover.sand > 0.5), position.xz + coarse.tilt.xz * 0.02, 3.1, footprint);

    var top = meadow_layer(cover, coarse, fine);
    top = layered(top, forest_layer(cover, coarse, fine, afar, ray), frayed(cover.forest, coarse.height));
    top = layered(top, strand_layer(cover, shore, coarse, fine), frayed(cover.sand, fine.tint + coarse.tint));
    let rock = rock_layer(position, land.normal, footprint, cover);
    top = layered(top, rock, frayed(cover.rock, rock.openness - 0.9));
    return layered(top, Layer(SNOW, top.tilt * 0.25, 1.0, 0.65), frayed(cover.snow, 0.9 - rock.openness));
}

// Flat colours with clean edges.
fn toon_layer(position: vec3f, cover: Cover) -> Layer {
    let ledge = abs(fract(position.y / 9.0 + cover.patches.x * 2.0) - 0.5) * 2.0;
    var albedo = grass_color(cover.dryness, 0.0);
    albedo = mix(albedo, leaf_color(0.3), ramp(0.45, 0.55, cover.forest));
    albedo = mix(albedo, TOON_SAND, ramp(0.45, 0.55, cover.sand));
    albedo = mix(albedo, rock_color(ledge), ramp(0.45, 0.55, cover.rock));
    return Layer(mix(albedo, SNOW, ramp(0.45, 0.55, cover.snow)), vec3f(0.0), 1.0, 1.0);
}

fn draped(under: Layer, place: vec2f, footprint: f32) -> Layer {
    let size = ground.cell_size * (ground.core_half + 0.5) * 2.0;
    let uv = place / size + 0.5;
    let texel = textureSampleLevel(drape, clamped, uv, log2(footprint * f32(textureDimensions(drape).x) / size.x));
    let inside = ramp(0.5, 0.49, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    return layered(under, Layer(linear_from_srgb(texel.rgb) * 0.8, under.tilt * 0.4, 1.0, 0.9), texel.a * inside);
}

fn ground_surface(position: vec3f, site: Site, shore: Shore, pixel_size: f32, ray: vec3f) -> Surface {
    let land = relief_at(site, pixel_size);
    // Between the two sides of a slanting pixel: sharper than its length, calmer than its width.
    let footprint = pixel_size * inverseSqrt(max(abs(dot(ray, land.normal)), 0.04));
    let cover = cover_at(position, land, shore, footprint);
    var top: Layer;
    if TOON_WORLD {
        top = toon_layer(position, cover);
    } else {
        top = natural_layer(position, land, shore, cover, footprint, ray);
    }
    if DRAPED {
        top = draped(top, position.xz, footprint);
    }
    return Surface(position, normalize(land.normal + top.tilt), top.albedo, top.roughness, land.openness * top.openness, vec3f(0.0), 0.0, GROUND);
}
