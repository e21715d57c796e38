// What a plant's model and its billboard have in common: its colours, its sway and its impostors.

#import floodwater/lib/field
#import scatter/lib/item

// A column for each plant, and a row for each elevation from level to overhead.
const IMPOSTORS = vec2f(f32(COBBLE), 4.0);
const IMPOSTOR_TEXELS = 256.0;
// Room around an impostor, so that its mips do not run into its neighbour's.
const IMPOSTOR_MARGIN = 1.06;
// An impostor shows bark as exposure 0, and leaves as no less than this.
const LEAST_EXPOSURE = 0.16;

// The greatest depth so far, and the greatest depth times speed.
var flow_history: texture_2d<f32>;

fn row_elevation(row: f32) -> f32 {
    return row / (IMPOSTORS.y - 1.0) * PI / 2.0;
}

// Half the width and height of a model that is seen from an elevation with this cosine and sine.
fn half_outline(elevation: vec2f) -> vec2f {
    return vec2f(1.0, elevation.x + elevation.y) * 0.5 * IMPOSTOR_MARGIN;
}

fn is_herb(item: Item) -> bool {
    return item.shape >= GRASS;
}

fn foliage_color(item: Item) -> vec3f {
    const YELLOW_PETALS = vec3f(0.75, 0.55, 0.04);
    const VIOLET_PETALS = vec3f(0.3, 0.16, 0.55);
    const VIOLET_ABOVE = 0.8;
    const WHITE_PETALS = vec3f(0.7, 0.7, 0.62);
    const WHITE_BELOW = 0.45;
    const DRYNESS_VARIETY = 0.3;
    const BLADE_GAIN = 1.3;
    if item.shape == FLOWERS {
        let rarer = select(YELLOW_PETALS, VIOLET_PETALS, item.variety > VIOLET_ABOVE);
        return select(rarer, WHITE_PETALS, item.variety < WHITE_BELOW);
    }
    let tree = select(leaf_color(item.variety), needle_color(item.variety), item.shape < OAK)
        * stand_tint(item.dryness, item.mottle);
    return select(
        tree,
        grass_color(item.dryness + (item.variety - 0.45) * DRYNESS_VARIETY, item.mottle) * BLADE_GAIN,
        is_herb(item),
    );
}

// A flower's bark is its stalk.
fn bark_color(item: Item) -> vec3f {
    const BARK_COLOR = vec3f(0.1, 0.075, 0.055);
    const TOON_BARK_COLOR = vec3f(0.25, 0.11, 0.04);
    const BIRCH_BARK_COLOR = vec3f(0.4, 0.39, 0.35);
    let wood = select(BARK_COLOR, TOON_BARK_COLOR, TOON_WORLD);
    return select(
        select(wood, BIRCH_BARK_COLOR, item.shape == BIRCH), grass_color(item.dryness, item.mottle), is_herb(item),
    );
}

// How far the wind moves a plant's top. Gusts travel across the land.
fn sway(item: Item) -> vec3f {
    const GUST_HZ = 0.19;
    const GUSTS_PER_M = 0.035;
    const FLUTTER = 0.6;
    const FLUTTER_HZ = 0.57;
    const TREE_GIVE = 0.02;
    const HERB_GIVE = 0.3;
    const HALF_BENT_M_PER_S = 9.0;
    const MEAN_LEAN = 0.7;
    let downwind = dot((item.relative + view.eye).xz, frame.wind_toward);
    let gust = sin(TAU * (cycle(GUST_HZ) - downwind * GUSTS_PER_M))
        + FLUTTER * sin(TAU * (cycle(FLUTTER_HZ) + item.turn));
    let give = select(TREE_GIVE, HERB_GIVE, is_herb(item)) * frame.wind_speed / (frame.wind_speed + HALF_BENT_M_PER_S);
    return vec3f(frame.wind_toward.x, 0.0, frame.wind_toward.y) * item.scale.y * give * (MEAN_LEAN + 0.5 * gust);
}

// How far a flood has moved a plant's top. The current's drag bends and shakes it, and one that was ever strong enough
// has left it lying: downstream, or once the water has gone, downhill.
fn swept(item: Item) -> vec3f {
    // Depth times speed that half fells a tree, in square metres a second for each metre of its height.
    const HALF_FELLING = vec2f(0.35, 1.6);
    const FLAT_RAD = 1.35;
    const SHAKE_RAD = 0.07;
    const SHAKE_HZ = 0.8;
    let index = flood_index((item.relative + view.eye).xz);
    if !HAS_FLOW || is_herb(item) || !is_on_flood_grid(index) {
        return vec3f(0.0);
    }
    let strongest = flood_linear(flow_history, index).y;
    if strongest == 0.0 {
        return vec3f(0.0);
    }
    let current = flood_linear(flow_current, index);
    let strength = mix_over(HALF_FELLING, square(item.variety)) * item.scale.y;
    let running = saturate(length(current.xy) * current.z / strength * 4.0);
    let angle = FLAT_RAD * square(strongest) / (square(strongest) + square(strength))
        + SHAKE_RAD * running * sin(TAU * (cycle(SHAKE_HZ) + item.turn));
    let toward = normalize(current.xy + item.ground_normal.xz * 2.0 + cos_sin(item.turn * TAU) * 0.3);
    return vec3f(toward.x * sin(angle), cos(angle) - 1.0, toward.y * sin(angle)) * item.scale.y;
}

// Turns an offset from a plant's foot, so that its top is moved by `moved`.
fn leaning(item: Item, offset: vec3f, moved: vec3f) -> vec3f {
    if !HAS_FLOW || moved.y == 0.0 {
        return offset;
    }
    let up = UP + moved / max(item.scale.y, 1e-6);
    let axis = cross(UP, up);
    return offset * up.y + cross(axis, offset) + axis * dot(axis, offset) / (1.0 + up.y);
}

// Herbs lie on the slope and are lit much as it is, so that they thin into it unseen.
fn lie_of(item: Item) -> vec3f {
    return select(vec3f(0.0), item.ground_normal * 2.0 - UP * 0.5, is_herb(item));
}

fn plant_texel(relative: vec3f, normal: vec3f, foliage: vec3f, bark: vec3f, exposure: f32, woodiness: f32) -> vec4u {
    const INNER_SHADE = 0.2;
    const TOON_INNER_SHADE = 0.6;
    const LEAF_TRANSLUCENCY = 0.45;
    const TOON_TRANSLUCENCY = 0.1;
    let shade = select(INNER_SHADE + exposure, TOON_INNER_SHADE + 0.4 * exposure, TOON_WORLD);
    let albedo = mix(foliage * shade, bark, woodiness);
    let translucency = select(LEAF_TRANSLUCENCY, TOON_TRANSLUCENCY, TOON_WORLD) * (1.0 - woodiness);
    return pack_gbuffer(Surface(view.eye + relative, normal, albedo, 1.0, 1.0, vec3f(0.0), translucency, PLANT));
}

// The alpha below which a texel is cut away. Mips thin foliage, so they are cut more gently.
fn alpha_cutoff(lod: f32) -> f32 {
    const EASING_PER_MIP = 0.05;
    const LAST_EASED_MIP = 3.5;
    return 0.5 - EASING_PER_MIP * clamp(lod, 0.0, LAST_EASED_MIP);
}
