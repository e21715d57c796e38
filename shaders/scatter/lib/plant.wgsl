// What a plant's model and its billboard have in common: its colours, its sway and its portraits.

#import scatter/lib/item

// A column for each plant, and a row for each elevation from level to overhead.
const PORTRAITS = vec2f(f32(COBBLE), 4.0);
const PORTRAIT_SIDE = 256.0;
// Room around a portrait, so that its mips do not run into its neighbour's.
const PORTRAIT_MARGIN = 1.06;
// A portrait shows bark as exposure 0, and leaves as no less than this.
const LEAST_EXPOSURE = 0.16;

fn row_elevation(row: f32) -> f32 {
    return row / (PORTRAITS.y - 1.0) * PI / 2.0;
}

// Half the width and height of a model that is seen from an elevation with this cosine and sine.
fn half_outline(elevation: vec2f) -> vec2f {
    return vec2f(1.0, elevation.x + elevation.y) * 0.5 * PORTRAIT_MARGIN;
}

fn is_herb(item: Item) -> bool {
    return item.shape >= GRASS;
}

fn foliage_color(item: Item) -> vec3f {
    if item.shape == FLOWERS {
        let rarer = select(vec3f(0.75, 0.55, 0.04), vec3f(0.3, 0.16, 0.55), item.variety > 0.8);
        return select(rarer, vec3f(0.7, 0.7, 0.62), item.variety < 0.45);
    }
    let tree = select(leaf_color(item.variety), needle_color(item.variety), item.shape < OAK) * stand_tint(item.dryness, item.mottle);
    return select(tree, grass_color(item.dryness + (item.variety - 0.45) * 0.3, item.mottle) * 1.3, is_herb(item));
}

// A flower's bark is its stalk.
fn bark_color(item: Item) -> vec3f {
    let wood = select(vec3f(0.1, 0.075, 0.055), vec3f(0.25, 0.11, 0.04), TOON_WORLD);
    return select(select(wood, vec3f(0.4, 0.39, 0.35), item.shape == BIRCH), grass_color(item.dryness, item.mottle), is_herb(item));
}

// How far the wind moves a plant's top. Gusts travel across the land.
fn sway(item: Item) -> vec3f {
    let downwind = dot((item.relative + view.eye).xz, frame.wind_toward);
    let gust = sin(TAU * (cycle(0.19) - downwind * 0.035)) + 0.6 * sin(TAU * (cycle(0.57) + item.turn));
    let give = select(0.02, 0.3, is_herb(item)) * frame.wind_speed / (frame.wind_speed + 9.0);
    return vec3f(frame.wind_toward.x, 0.0, frame.wind_toward.y) * item.scale.y * give * (0.7 + 0.5 * gust);
}

// Herbs lie on the slope and are lit much as it is, so that they thin into it unseen.
fn lie_of(item: Item) -> vec3f {
    return select(vec3f(0.0), item.ground_normal * 2.0 - UP * 0.5, is_herb(item));
}

fn plant_texel(relative: vec3f, normal: vec3f, foliage: vec3f, bark: vec3f, exposure: f32, woodiness: f32) -> vec4u {
    let shade = select(0.2 + exposure, 0.6 + 0.4 * exposure, TOON_WORLD);
    let albedo = mix(foliage * shade, bark, woodiness);
    let translucency = select(0.45, 0.1, TOON_WORLD) * (1.0 - woodiness);
    return pack_surface(Surface(view.eye + relative, normal, albedo, 1.0, 1.0, vec3f(0.0), translucency, PLANT));
}

// The alpha below which a texel is cut away. Mips thin foliage, so they are cut more gently.
fn cut_at(lod: f32) -> f32 {
    return 0.5 - 0.05 * clamp(lod, 0.0, 3.5);
}
