// The ground's colour and fine relief, from its cover and the baked patterns.

#import lib/footprint
#import lib/gbuffer
#import terrain/lib/cover
#import terrain/lib/drape
#import terrain/lib/palette
#import town/lib/streets

const EARTH = vec3f(0.15, 0.115, 0.07);
const LEAF_LITTER = vec3f(0.1, 0.082, 0.042);
const SEA_SAND = vec3f(0.56, 0.48, 0.34);
const SEA_WEED = vec3f(0.09, 0.11, 0.06);
const GRAVEL = vec3f(0.21, 0.19, 0.15);
const SILT = vec3f(0.13, 0.125, 0.075);
const SNOW = vec3f(0.8, 0.82, 0.85);
const CLAY = vec3f(0.46, 0.44, 0.41);
const TOON_SAND = vec3f(0.72, 0.55, 0.22);

// A material, as a change to the bare slope.
struct Material {
    albedo: vec3f,
    // Added to the normal.
    tilt: vec3f,
    ao: f32,
    roughness: f32,
}

// A pattern's texel about 0: its tilt, its height and its tint.
struct Detail {
    tilt: vec3f,
    height: f32,
    tint: f32,
}

fn blend_materials(under: Material, over: Material, share: f32) -> Material {
    return Material(
        mix(under.albedo, over.albedo, share),
        mix(under.tilt, over.tilt, share),
        mix(under.ao, over.ao, share),
        mix(under.roughness, over.roughness, share),
    );
}

fn pattern_detail(layer: i32, position: vec3f, axes: mat2x3f, tile: f32, footprint: Footprint) -> Detail {
    let texel = filtered(patterns, NOISE_SIDE, layer, position * axes, axes, tile, footprint) - 0.5;
    return Detail(axes * texel.xy * -2.0, texel.z, texel.w);
}

// Spurs and gullies smaller than the grid's cells, which grow sixfold at a time as the cells do.
fn spurs_at(position: vec3f, site: Site, land: Relief, footprint: Footprint) -> Detail {
    const LEAST_CELL_M = 4.0;
    const TILE_GROWTH = 6.0;
    const TILE_CELLS = 48.0;
    const HANDOVER = vec2f(0.5, 0.4);
    const CLIFF_COSINES = vec2f(0.25, 0.6);
    const BASE_GAIN = 1.2;
    const COARSE_CELLS_M = vec2f(10.0, 100.0);
    const MOST_TILT = 0.75;
    let finest = max(ground.cell_size.x, max(ground.cell_size.y, LEAST_CELL_M));
    let growth = log2(max(max(site.cell.x, site.cell.y) / finest, 1.0)) / log2(TILE_GROWTH);
    let spurs = pattern_detail(
        RIDGE_NOISE, position, LEVEL, finest * TILE_CELLS * exp2(log2(TILE_GROWTH) * round(growth)), footprint,
    );
    // They are laid on from above, and so would run down a cliff in smears.
    let strength = ramp_over(HANDOVER, abs(growth - round(growth))) * ramp_over(CLIFF_COSINES, land.normal.y);
    let slope = length(land.normal.xz) * (BASE_GAIN + min(growth, 2.0) + ramp_over(COARSE_CELLS_M, finest));
    return Detail(spurs.tilt * strength * min(slope, MOST_TILT), spurs.height * strength, spurs.tint * strength);
}

// Sharpens a share into a ragged edge, which `height` pushes back and forth.
fn height_blend(share: f32, height: f32) -> f32 {
    const EDGE_SHARES = vec2f(0.25, 0.75);
    const HEIGHT_GAIN = 6.0;
    return ramp_over(EDGE_SHARES, share + height * share * (1.0 - share) * HEIGHT_GAIN);
}

fn meadow_layer(cover: Cover, lumps: Detail, fine: Detail) -> Material {
    const WORN_RANGE = vec2f(0.75, 1.15);
    const EARTH_OPACITY = 0.8;
    const BLADE_TILT = 0.45;
    const TUSSOCK_TILT = 0.3;
    let grass = grass_color(cover.dryness + lumps.tint * 0.7 + fine.height * 0.3, cover.mottle)
        * (1.0 + fine.tint * 1.2 + lumps.height * 0.3);
    let worn = ramp_over(
        WORN_RANGE, cover.dryness * 0.6 + cover.rock * 0.7 + lumps.height * 0.5 + lumps.tint - fine.height,
    );
    return Material(
        mix(grass, EARTH * (1.0 + fine.tint), worn * EARTH_OPACITY),
        fine.tilt * BLADE_TILT + lumps.tilt * TUSSOCK_TILT,
        1.0,
        1.0,
    );
}

// Blades and tufts stand up, so they keep their contrast at a low angle, where a flat pattern would blur. This is
// a change of brightness about 0, from the two octaves of the pattern that a pixel can just resolve.
fn sward(position: vec3f, footprint: Footprint) -> f32 {
    const TEXEL_PIXELS = 1.1;
    const COARSER = 3.0;
    const CONTRAST = 3.2;
    const FADING_PIXELS_M = vec2f(0.2, 0.0);
    let pixel = max(length(footprint.across), 1e-4);
    let octave = log2(pixel * TEXEL_PIXELS * NOISE_SIDE);
    let wider = Footprint(footprint.across * COARSER * 2.0, footprint.along * COARSER, 0.0);
    var sum = 0.0;
    for (var index = 0.0; index < 2.0; index += 1.0) {
        let tile = exp2(floor(octave) + index);
        let sharp = level_pattern(SOIL_NOISE, position.xz, tile, footprint).w;
        let blurred = level_pattern(SOIL_NOISE, position.xz, tile, wider).w;
        sum += (sharp - blurred) * sqrt(max(select(1.0 - fract(octave), fract(octave), index > 0.0), 1e-4));
    }
    let change = sum * CONTRAST * sqrt(min(length(footprint.along) / pixel, MOST_ANISOTROPY));
    return clamp(change, -0.7, 0.7) * ramp_over(FADING_PIXELS_M, pixel);
}

// Crowns from afar, and the floor where scattered trees stand over it.
fn forest_layer(cover: Cover, crowns: Detail, fine: Detail, afar: f32, ray: vec3f) -> Material {
    const CONIFER_BELT = vec2f(-2.9, -1.2);
    const CONIFER_PATCHINESS = 4.0;
    const CROWN_SHADE = 0.55;
    const CROWN_CONTRAST = 0.85;
    const CROWN_TILT = 0.8;
    const LEAN_TO_EYE = vec3f(0.3, 0.0, 0.3);
    const CANOPY_AO = 0.8;
    const UNDERGROWTH_DRYNESS = 0.1;
    const UNDERGROWTH_SHADE = 0.85;
    const UNDERGROWTH_NOISE = vec2f(-0.25, 0.05);
    const FLOOR_AO = 0.9;
    // As `conifer_share` in crates/render/src/passes/land/scatter/layers.rs has it.
    let conifers = ramp_over(CONIFER_BELT, cover.above_trees + cover.patches.x * CONIFER_PATCHINESS);
    let variety = saturate(0.5 + crowns.tint);
    let foliage = mix(leaf_color(variety), needle_color(variety), conifers) * stand_tint(cover.dryness, cover.mottle);
    // What shows of each crown is the side that faces the eye.
    let canopy = Material(
        foliage * (CROWN_SHADE + crowns.height * CROWN_CONTRAST),
        crowns.tilt * CROWN_TILT - ray * LEAN_TO_EYE,
        CANOPY_AO,
        1.0,
    );
    let litter = mix(
        LEAF_LITTER,
        grass_color(UNDERGROWTH_DRYNESS, cover.mottle) * UNDERGROWTH_SHADE,
        ramp_over(UNDERGROWTH_NOISE, cover.patches.z + fine.height * 0.4 + crowns.tint * 0.9),
    );
    return blend_materials(
        Material(litter * (1.0 + fine.tint * 1.4 + crowns.height), fine.tilt * 0.5 + crowns.tilt * 0.4, FLOOR_AO, 1.0),
        canopy,
        afar,
    );
}

// Sand by the sea, with weed on its bed. By fresh water, gravel that gives way to silt.
fn strand_layer(cover: Cover, shore: Shore, lumps: Detail, fine: Detail) -> Material {
    const WEED_NOISE = vec2f(0.1, 0.2);
    const SCOURED_DEPTHS_M = vec2f(5.0, 1.0);
    const RIPPLED_DEPTHS_M = vec2f(0.0, 0.6);
    const DUNE_DEPTHS_M = vec2f(-1.0, -2.0);
    const WEED_OPACITY = 0.8;
    const SAND_ROUGHNESS = 0.9;
    const SILT_DEPTHS_M = vec2f(0.5, 3.5);
    const SILT_MOTTLE_M = 4.0;
    const SILT_OPACITY = 0.8;
    const GRAVEL_TILT = 0.8;
    const GRAVEL_ROUGHNESS = 0.85;
    let depth = -shore.level_below;
    if shore.body == OCEAN {
        let weed = ramp_over(
            WEED_NOISE,
            cover.patches.w + cover.patches.z * 0.4 + lumps.tint * 0.4 - 0.5 * ramp_over(SCOURED_DEPTHS_M, depth),
        );
        let sand = SEA_SAND * (1.0 + fine.tint * 0.4 + lumps.tint * 0.2 + cover.mottle * 0.15);
        let rippled = 0.12 + 0.3 * ramp_over(RIPPLED_DEPTHS_M, depth) + 0.25 * ramp_over(DUNE_DEPTHS_M, depth);
        return Material(
            mix(sand, SEA_WEED, weed * WEED_OPACITY), fine.tilt * rippled + lumps.tilt * 0.1, 1.0, SAND_ROUGHNESS,
        );
    }
    let silted = ramp_over(SILT_DEPTHS_M, depth + cover.mottle * SILT_MOTTLE_M);
    let gravel = GRAVEL * (1.0 + fine.tint * 1.5) * (0.95 + fine.height * 0.9);
    return Material(
        mix(gravel, SILT, silted * SILT_OPACITY) * (1.0 + cover.mottle * 0.5 + lumps.tint * 0.5),
        fine.tilt * (GRAVEL_TILT - 0.5 * silted),
        1.0,
        GRAVEL_ROUGHNESS,
    );
}

// Dark on its crags, and pale with scree in its gullies.
fn rock_layer(position: vec3f, land: Relief, cover: Cover, spurs: Detail, crags: Detail, blocks: Detail) -> Material {
    const SCREE_CONCAVITY = vec2f(0.05, 0.5);
    const SCREE_COSINES = vec2f(0.66, 0.8);
    const FOLD_M = 150.0;
    const WRINKLE_M = 14.0;
    const SPUR_SHIFT_M = 8.0;
    const STRATA_RAD_PER_M = 0.11;
    const SPACING_RAD_PER_M = 0.043;
    const STRATA_COSINES = vec2f(0.85, 0.6);
    const BASE_TONE = 0.45;
    const FACE_AO = 0.85;
    const COOL_ROCK = vec3f(0.94, 1.0, 1.06);
    const RUSTY_ROCK = vec3f(1.12, 1.0, 0.84);
    const CRAG_TILT = 0.9;
    const BLOCK_TILT = 1.2;
    const ROCK_ROUGHNESS = 0.85;
    const SCREE_TONE = 0.7;
    const SCREE_TILT = 0.7;
    const SCREE_ROUGHNESS = 0.95;
    const SCREE_OPACITY = 0.7;
    let scree = ramp_over(SCREE_CONCAVITY, land.concavity * 0.6 - spurs.height)
        * ramp_over(SCREE_COSINES, land.normal.y);
    let bedding = position.y + cover.regions.x * FOLD_M + cover.patches.x * WRINKLE_M + spurs.height * SPUR_SHIFT_M;
    let strata = fast_sin(bedding * STRATA_RAD_PER_M + 2.0 * fast_sin(vec2f(bedding * SPACING_RAD_PER_M))).x
        * ramp_over(STRATA_COSINES, land.normal.y);
    let tone = BASE_TONE + crags.tint * 0.9 + blocks.tint * 0.8 + spurs.tint * 0.6 + cover.regions.z * 0.7
        + strata * 0.1;
    let ao = saturate(FACE_AO + crags.height * 1.2 + blocks.height * 1.3);
    let rust = mix(COOL_ROCK, RUSTY_ROCK, saturate(0.5 + cover.regions.y * 1.5 + cover.patches.w));
    let face = Material(
        rock_color(tone) * rust * (0.2 + 0.8 * ao),
        crags.tilt * CRAG_TILT + blocks.tilt * BLOCK_TILT,
        ao,
        ROCK_ROUGHNESS,
    );
    return blend_materials(
        face,
        Material(
            rock_color(SCREE_TONE + blocks.tint + cover.mottle * 0.5), blocks.tilt * SCREE_TILT, 1.0, SCREE_ROUGHNESS,
        ),
        scree * SCREE_OPACITY,
    );
}

fn natural_layer(
    position: vec3f, site: Site, land: Relief, shore: Shore, cover: Cover, footprint: Footprint, ray: vec3f,
) -> Material {
    const LEAST_TREE_REACH_M = 60.0;
    const CANOPY_STARTS = 0.15;
    const CANOPY_WHOLE = 0.6;
    const PATCH_SHIFT_M = vec3f(9.0, 3.0, -7.0);
    const REGION_SHIFT_M = vec3f(-110.0, 0.0, 140.0);
    let reach = max(ground.tree_reach, LEAST_TREE_REACH_M);
    let afar = ramp(CANOPY_STARTS * reach, CANOPY_WHOLE * reach, distance(position, view.eye));
    // Shifting the patterns about hides that they repeat.
    let shifted = position + cover.patches.xxx * PATCH_SHIFT_M + cover.regions.xxx * REGION_SHIFT_M;
    let spurs = spurs_at(shifted, site, land, footprint);
    let rockiness = cover.rock + (spurs.height + spurs.tint + cover.patches.z) * cover.rock * (1.0 - cover.rock) * 4.0;

    const WOODED_SHARE = 0.3;
    const TUSSOCK_TILE_M = 61.0;
    const CANOPY_TILE_M = 230.0;
    const FINE_TILE_M = 3.1;
    const ROCK_TILES_M = vec2f(113.0, 17.0);
    const FINE_SHIFT_M = vec3f(0.5, 0.0, 0.3);
    // Each size of pattern is fetched once, for whichever material is uppermost.
    let is_rock = rockiness > 0.5;
    let is_wooded = cover.forest * afar > WOODED_SHARE;
    var axes = LEVEL;
    var layers = vec2i(select(SOIL_NOISE, CANOPY_NOISE, is_wooded), SOIL_NOISE);
    var tiles = vec2f(select(TUSSOCK_TILE_M, CANOPY_TILE_M, is_wooded), FINE_TILE_M);
    if is_rock {
        axes = triplanar_axes(land.normal, cover.mottle * 0.5);
        layers = vec2i(ROCK_NOISE);
        tiles = ROCK_TILES_M;
    } else if cover.sand > 0.5 {
        layers.y = select(GRAVEL_NOISE, SAND_NOISE, shore.body == OCEAN);
    }
    let coarse = pattern_detail(layers.x, shifted, axes, tiles.x, footprint);
    let fine = pattern_detail(
        layers.y, shifted + coarse.height * f32(!is_rock) * FINE_SHIFT_M, axes, tiles.y, footprint,
    );

    const FOREST_BLUR_M = vec2f(3.0, 25.0);
    const LEDGE_TILTS = vec2f(0.1, 0.2);
    const SHEER_COSINES = vec2f(0.65, 0.35);
    const TURF_ABOVE_WATER_M = vec2f(2.0, 8.0);
    const ROCK_EDGE = vec2f(0.42, 0.58);
    const TURF_OPACITY = 0.85;
    const SNOW_TILT = 0.2;
    const SNOW_ROUGHNESS = 0.65;
    const FAR_CELL_GROWTH = vec2f(4.0, 12.0);
    var top = meadow_layer(cover, coarse, fine);
    let wooded = mix(height_blend(cover.forest, coarse.height), cover.forest, ramp_over(FOREST_BLUR_M, footprint.size));
    if wooded > 0.0 {
        top = blend_materials(top, forest_layer(cover, coarse, fine, afar, ray), wooded);
    }
    if FINE_FILTERING {
        top.albedo *= 1.0 + sward(position, footprint) * vec3f(1.1, 1.0, 0.9);
    }
    if cover.sand > 0.0 {
        top = blend_materials(
            top, strand_layer(cover, shore, coarse, fine), height_blend(cover.sand, fine.tint + coarse.tint),
        );
    }
    // Turf and snow lodge on ledges.
    let ledge = normalize(land.normal + spurs.tilt + coarse.tilt * 0.7).y - land.normal.y;
    let rocky = ramp_over(ROCK_EDGE, rockiness + fine.height * 0.25);
    if rocky > 0.0 {
        let turf = ramp_over(
            LEDGE_TILTS,
            ledge + fine.height * 0.1 + cover.patches.y * 0.3 - 0.25 * ramp_over(SHEER_COSINES, land.normal.y),
        ) * ramp(1.0, 0.0, cover.above_trees) * ramp_over(TURF_ABOVE_WATER_M, shore.level_below);
        let rock = rock_layer(position, land, cover, spurs, coarse, fine);
        top = blend_materials(top, rock, rocky * (1.0 - turf * TURF_OPACITY));
    }
    // Far beyond the data, slopes are too gentle to shed any snow of themselves.
    let coarseness = length(site.cell) / length(ground.cell_size);
    top = blend_materials(
        top,
        Material(SNOW, top.tilt * SNOW_TILT, 1.0, SNOW_ROUGHNESS),
        height_blend(
            cover.snow * (1.0 - 0.5 * ramp_over(FAR_CELL_GROWTH, coarseness)), ledge * 1.5 - spurs.height * 0.8,
        ),
    );
    top.tilt += spurs.tilt;
    return top;
}

// Flat colours with clean edges.
fn toon_layer(position: vec3f, cover: Cover) -> Material {
    const LEDGE_SPACING_M = 9.0;
    const EDGE = vec2f(0.45, 0.55);
    let ledge = abs(fract(position.y / LEDGE_SPACING_M + cover.patches.x * 2.0) - 0.5) * 2.0;
    var albedo = grass_color(cover.dryness, 0.0);
    albedo = mix(albedo, leaf_color(0.3), ramp_over(EDGE, cover.forest));
    albedo = mix(albedo, TOON_SAND, ramp_over(EDGE, cover.sand));
    albedo = mix(albedo, rock_color(ledge), ramp_over(EDGE, cover.rock));
    return Material(mix(albedo, SNOW, ramp_over(EDGE, cover.snow)), vec3f(0.0), 1.0, 1.0);
}

// The photo gives the colour. Where its texels are larger than a pixel, or it has ended, the bare material
// under it gives the grain, as a share of its own mean.
fn draped(under: Material, bare: Cover, photo: Photo) -> Material {
    const GRAIN = 0.7;
    const PHOTO_TILT = 0.15;
    const PHOTO_ROUGHNESS = 0.95;
    let usual = mix(grass_color(bare.dryness, 0.0), rock_color(0.4), bare.rock);
    let grain = clamp(luminance(under.albedo) / luminance(usual), 0.4, 1.7);
    let lent = max(photo.softness, photo.beyond);
    let tilt = under.tilt * mix(PHOTO_TILT, GRAIN, lent);
    let albedo = photo.albedo * mix(1.0, grain, GRAIN * lent);
    return blend_materials(under, Material(albedo, tilt, 1.0, PHOTO_ROUGHNESS), photo.cover);
}

// A town has lawns where there would be forest or rock, and woods of its own. `LandCover` does the same.
fn settled(wild: Cover, shares: vec2f) -> Cover {
    var cover = wild;
    cover.forest = wild.forest * (1.0 - shares.x) + shares.y;
    cover.rock *= 1.0 - shares.x;
    return cover;
}

fn paved(under: Material, paving: Paving, shore: Shore) -> Material {
    // The bed of a river is not paved, however closely the houses stand to it.
    let share = paving.share * ramp(-2.5, -1.5, shore.level_below);
    var top = blend_materials(under, Material(paving.albedo, vec3f(0.0), 1.0, 0.88), share);
    top.ao *= paving.ao;
    return top;
}

fn ground_surface(position: vec3f, site: Site, shore: Shore, pixel_size: f32, ray: vec3f) -> Surface {
    const LEAST_AO = 0.4;
    let land = relief_at(site, pixel_size);
    let footprint = footprint_on(land.normal, ray, pixel_size);
    var cover = cover_at(position, land, shore, footprint.size);
    var photo: Photo;
    if DRAPED {
        photo = photo_at(position.xz, footprint);
        // A photo has its own trees, shores and snow.
        let left = 1.0 - photo.cover;
        cover.forest *= left;
        cover.sand *= left;
        cover.snow *= left;
    }
    var paving: Paving;
    if HAS_STREETS {
        let texel = street_texel(position.xz, 0.0, footprint.size);
        cover = settled(cover, street_cover(texel));
        paving = paving_at(position.xz, texel, footprint, pixel_size, ray);
    }
    var top: Material;
    if TOON_WORLD {
        top = toon_layer(position, cover);
    } else {
        top = natural_layer(position, site, land, shore, cover, footprint, ray);
    }
    if ground.is_clay == 1u {
        top = Material(CLAY, vec3f(0.0), 1.0, 1.0);
    }
    if DRAPED {
        top = draped(top, cover, photo);
    }
    if HAS_STREETS {
        top = paved(top, paving, shore);
    }
    // Land that hides the sky gives back some light of its own.
    return Surface(
        position,
        normalize(normalize(land.normal * vec3f(ground.exaggeration, 1.0, ground.exaggeration)) + top.tilt),
        top.albedo,
        top.roughness,
        mix(LEAST_AO, 1.0, land.ao) * top.ao,
        vec3f(0.0),
        0.0,
        GROUND,
    );
}
