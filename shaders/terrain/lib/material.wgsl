// The ground's colour and fine relief, from its cover and the baked patterns.

#import lib/surface
#import terrain/lib/cover
#import terrain/lib/palette

override DRAPED: bool = false;

var drape: texture_2d<f32>;

const EARTH = vec3f(0.15, 0.115, 0.07);
const LEAF_LITTER = vec3f(0.1, 0.082, 0.042);
const SEA_SAND = vec3f(0.56, 0.48, 0.34);
const SEA_WEED = vec3f(0.09, 0.11, 0.06);
const GRAVEL = vec3f(0.21, 0.19, 0.15);
const SILT = vec3f(0.13, 0.125, 0.075);
const SNOW = vec3f(0.8, 0.82, 0.85);
const TOON_SAND = vec3f(0.72, 0.55, 0.22);
// The axes of a pattern that is laid on from above.
const LEVEL = mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0));

// A material, as a change to the bare slope.
struct Layer {
    albedo: vec3f,
    // Added to the normal.
    tilt: vec3f,
    openness: f32,
    roughness: f32,
}

// A pattern's texel about 0: its tilt, its height and its tint.
struct Grain {
    tilt: vec3f,
    height: f32,
    tint: f32,
}

fn layered(under: Layer, over: Layer, share: f32) -> Layer {
    return Layer(mix(under.albedo, over.albedo, share), mix(under.tilt, over.tilt, share), mix(under.openness, over.openness, share), mix(under.roughness, over.roughness, share));
}

fn grain_at(layer: i32, position: vec3f, axes: mat2x3f, tile: f32, footprint: f32) -> Grain {
    let texel = pattern_at(layer, position * axes, tile, footprint) - 0.5;
    return Grain(axes * texel.xy * -2.0, texel.z, texel.w);
}

// Spurs and gullies smaller than the grid's cells, which grow sixfold at a time as the cells do.
fn spurs_at(position: vec3f, site: Site, land: Relief, footprint: f32) -> Grain {
    let finest = max(ground.cell_size.x, max(ground.cell_size.y, 4.0));
    let growth = log2(max(max(site.cell.x, site.cell.y) / finest, 1.0)) / log2(6.0);
    let spurs = grain_at(RIDGE_NOISE, position, LEVEL, finest * 48.0 * pow(6.0, round(growth)), footprint);
    // They are laid on from above, and so would run down a cliff in smears.
    let strength = ramp(0.5, 0.4, abs(growth - round(growth))) * ramp(0.25, 0.6, land.normal.y);
    let slope = length(land.normal.xz) * (1.2 + min(growth, 2.0) + ramp(10.0, 100.0, finest));
    return Grain(spurs.tilt * strength * min(slope, 0.75), spurs.height * strength, spurs.tint * strength);
}

// Sharpens a share into a ragged edge, which `height` pushes back and forth.
fn frayed(share: f32, height: f32) -> f32 {
    return ramp(0.25, 0.75, share + height * share * (1.0 - share) * 6.0);
}

fn meadow_layer(cover: Cover, lumps: Grain, fine: Grain) -> Layer {
    let grass = grass_color(cover.dryness + lumps.tint * 0.7 + fine.height * 0.3, cover.mottle) * (1.0 + fine.tint * 1.2 + lumps.height * 0.3);
    let worn = ramp(0.75, 1.15, cover.dryness * 0.6 + cover.rock * 0.7 + lumps.height * 0.5 + lumps.tint - fine.height);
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
    let litter = mix(LEAF_LITTER, grass_color(0.1, cover.mottle) * 0.85, ramp(-0.25, 0.05, cover.patches.z + fine.height * 0.4 + crowns.tint * 0.9));
    return layered(Layer(litter * (1.0 + fine.tint * 1.4 + crowns.height), fine.tilt * 0.5 + crowns.tilt * 0.4, 0.9, 1.0), canopy, afar);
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

// Dark on its crags, and pale with scree in its gullies.
fn rock_layer(position: vec3f, land: Relief, cover: Cover, spurs: Grain, crags: Grain, blocks: Grain) -> Layer {
    let scree = ramp(0.05, 0.5, land.hollowness * 0.6 - spurs.height) * ramp(0.66, 0.8, land.normal.y);
    let bedding = position.y + cover.regions.x * 150.0 + cover.patches.x * 14.0 + spurs.height * 8.0;
    let strata = sin(bedding * 0.11 + 2.0 * sin(bedding * 0.043)) * ramp(0.85, 0.6, land.normal.y);
    let tone = 0.45 + crags.tint * 0.9 + blocks.tint * 0.8 + spurs.tint * 0.6 + cover.regions.z * 0.7 + strata * 0.1;
    let openness = saturate(0.85 + crags.height * 1.2 + blocks.height * 1.3);
    let rust = mix(vec3f(0.94, 1.0, 1.06), vec3f(1.12, 1.0, 0.84), saturate(0.5 + cover.regions.y * 1.5 + cover.patches.w));
    let face = Layer(rock_color(tone) * rust * (0.2 + 0.8 * openness), crags.tilt * 0.9 + blocks.tilt * 1.2, openness, 0.85);
    return layered(face, Layer(rock_color(0.7 + blocks.tint + cover.mottle * 0.5), blocks.tilt * 0.7, 1.0, 0.95), scree * 0.7);
}

fn natural_layer(position: vec3f, site: Site, land: Relief, shore: Shore, cover: Cover, footprint: f32, ray: vec3f) -> Layer {
    let reach = max(ground.tree_reach, 60.0);
    let afar = ramp(0.15 * reach, 0.6 * reach, distance(position, view.eye));
    // Shifting the patterns about hides that they repeat.
    let shifted = position + cover.patches.xxx * vec3f(9.0, 3.0, -7.0) + cover.regions.xxx * vec3f(-110.0, 0.0, 140.0);
    let spurs = spurs_at(shifted, site, land, footprint);
    let rockiness = cover.rock + (spurs.height + spurs.tint + cover.patches.z) * cover.rock * (1.0 - cover.rock) * 4.0;

    // Each size of pattern is fetched once, for whichever material is uppermost.
    let is_rock = rockiness > 0.5;
    let is_wooded = cover.forest * afar > 0.3;
    var axes = LEVEL;
    var layers = vec2i(select(SOIL_NOISE, CANOPY_NOISE, is_wooded), SOIL_NOISE);
    var tiles = vec2f(select(61.0, 230.0, is_wooded), 3.1);
    if is_rock {
        axes = rock_face(land.normal, cover.mottle * 0.5);
        layers = vec2i(ROCK_NOISE);
        tiles = vec2f(113.0, 17.0);
    } else if cover.sand > 0.5 {
        layers.y = select(GRAVEL_NOISE, SAND_NOISE, shore.body == OCEAN);
    }
    let coarse = grain_at(layers.x, shifted, axes, tiles.x, footprint);
    let fine = grain_at(layers.y, shifted + coarse.height * f32(!is_rock) * vec3f(0.5, 0.0, 0.3), axes, tiles.y, footprint);

    var top = meadow_layer(cover, coarse, fine);
    top = layered(top, forest_layer(cover, coarse, fine, afar, ray), mix(frayed(cover.forest, coarse.height), cover.forest, ramp(3.0, 25.0, footprint)));
    top = layered(top, strand_layer(cover, shore, coarse, fine), frayed(cover.sand, fine.tint + coarse.tint));
    let rock = rock_layer(position, land, cover, spurs, coarse, fine);
    // Turf and snow lodge on ledges.
    let ledge = normalize(land.normal + spurs.tilt + coarse.tilt * 0.7).y - land.normal.y;
    let turf = ramp(0.1, 0.2, ledge + fine.height * 0.1 + cover.patches.y * 0.3 - 0.25 * ramp(0.65, 0.35, land.normal.y)) * ramp(1.0, 0.0, cover.above_trees) * ramp(2.0, 8.0, shore.level_below);
    top = layered(top, rock, ramp(0.42, 0.58, rockiness + fine.height * 0.25) * (1.0 - turf * 0.85));
    // Far beyond the data, slopes are too gentle to shed any snow of themselves.
    let coarseness = length(site.cell) / length(ground.cell_size);
    top = layered(top, Layer(SNOW, top.tilt * 0.2, 1.0, 0.65), frayed(cover.snow * (1.0 - 0.5 * ramp(4.0, 12.0, coarseness)), ledge * 1.5 - spurs.height * 0.8));
    top.tilt += spurs.tilt;
    return top;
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
        top = natural_layer(position, site, land, shore, cover, footprint, ray);
    }
    if DRAPED {
        top = draped(top, position.xz, footprint);
    }
    // Land that hides the sky gives back some light of its own.
    return Surface(position, normalize(land.normal + top.tilt), top.albedo, top.roughness, mix(0.4, 1.0, land.openness) * top.openness, vec3f(0.0), 0.0, GROUND);
}
