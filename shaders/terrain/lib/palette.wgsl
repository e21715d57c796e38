// The colours that the ground shares with what is scattered on it.

#import terrain/lib/ground

fn grass_color(dryness: f32, mottle: f32) -> vec3f {
    const TOON_LUSH = vec3f(0.1, 0.33, 0.03);
    const TOON_DRY = vec3f(0.17, 0.39, 0.035);
    const TOON_EDGE = vec2f(0.42, 0.44);
    const MOTTLING = 0.6;
    if TOON_WORLD {
        return mix(TOON_LUSH, TOON_DRY, ramp_over(TOON_EDGE, dryness));
    }
    return mix(ground.lush, ground.dry, dryness) * (1.0 + mottle * MOTTLING);
}

// `variety` is from 0 to 1, and differs from tree to tree.
fn needle_color(variety: f32) -> vec3f {
    const TOON_DARK = vec3f(0.018, 0.17, 0.05);
    const TOON_PALE = vec3f(0.04, 0.24, 0.05);
    const DARK = vec3f(0.042, 0.072, 0.034);
    const PALE = vec3f(0.072, 0.105, 0.038);
    if TOON_WORLD {
        return mix(TOON_DARK, TOON_PALE, variety);
    }
    return mix(DARK, PALE, variety);
}

fn leaf_color(variety: f32) -> vec3f {
    const TOON_DARK_LEAF = vec3f(0.035, 0.24, 0.03);
    const TOON_PALE_LEAF = vec3f(0.12, 0.35, 0.025);
    const DARK_LEAF = vec3f(0.058, 0.105, 0.03);
    const PALE_LEAF = vec3f(0.12, 0.155, 0.038);
    if TOON_WORLD {
        return mix(TOON_DARK_LEAF, TOON_PALE_LEAF, variety);
    }
    return mix(DARK_LEAF, PALE_LEAF, variety * variety);
}

fn rock_color(tone: f32) -> vec3f {
    const TOON_DARK_ROCK = vec3f(0.24, 0.145, 0.08);
    const TOON_PALE_ROCK = vec3f(0.36, 0.24, 0.125);
    const TOON_ROCK_EDGE = vec2f(0.48, 0.52);
    const DARK_ROCK = vec3f(0.07, 0.07, 0.07);
    const PALE_ROCK = vec3f(0.28, 0.27, 0.25);
    if TOON_WORLD {
        return mix(TOON_DARK_ROCK, TOON_PALE_ROCK, ramp_over(TOON_ROCK_EDGE, tone));
    }
    return mix(DARK_ROCK, PALE_ROCK, saturate(tone)) * ground.rock_tint;
}

// How a whole stand of trees differs from the next.
fn stand_tint(dryness: f32, mottle: f32) -> vec3f {
    const LUSH_TINT = vec3f(0.8, 0.92, 0.95);
    const DRY_TINT = vec3f(1.3, 1.1, 1.0);
    const STAND_MOTTLING = 0.7;
    if TOON_WORLD {
        return vec3f(1.0);
    }
    return mix(LUSH_TINT, DRY_TINT, dryness) * (1.0 + mottle * STAND_MOTTLING) * ground.leaf_tint;
}

// Triplanar mapping with one fetch. The axes along which rock's pattern lies on a face: that of the four
// sides that it leans toward. `waver` keeps the joins between sides from being straight.
fn triplanar_axes(normal: vec3f, waver: f32) -> mat2x3f {
    const CLIFF_COSINE = 0.55;
    let faces_x = abs(normal.x) + waver > abs(normal.z);
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), faces_x);
    let uphill = across.zyx * select(1.0, -1.0, dot(normal, across.zyx) > 0.0);
    // On a cliff that runs aslant, a leaning axis would shear the pattern into streaks.
    return mat2x3f(across, select(uphill * 0.6 + UP * 0.8, UP, normal.y + waver * 0.3 < CLIFF_COSINE));
}
