// The colours that the ground shares with what is scattered on it.

#import lib/frame

fn grass_color(dryness: f32, mottle: f32) -> vec3f {
    if TOON_WORLD {
        return mix(vec3f(0.1, 0.33, 0.03), vec3f(0.17, 0.39, 0.035), ramp(0.42, 0.44, dryness));
    }
    return mix(vec3f(0.078, 0.12, 0.034), vec3f(0.18, 0.175, 0.072), dryness) * (1.0 + mottle * 0.6);
}

// `variety` is from 0 to 1, and differs from tree to tree.
fn needle_color(variety: f32) -> vec3f {
    if TOON_WORLD {
        return mix(vec3f(0.018, 0.17, 0.05), vec3f(0.04, 0.24, 0.05), variety);
    }
    return mix(vec3f(0.042, 0.072, 0.034), vec3f(0.072, 0.105, 0.038), variety);
}

fn leaf_color(variety: f32) -> vec3f {
    if TOON_WORLD {
        return mix(vec3f(0.035, 0.24, 0.03), vec3f(0.12, 0.35, 0.025), variety);
    }
    return mix(vec3f(0.058, 0.105, 0.03), vec3f(0.12, 0.155, 0.038), variety * variety);
}

fn rock_color(tone: f32) -> vec3f {
    if TOON_WORLD {
        return mix(vec3f(0.24, 0.145, 0.08), vec3f(0.36, 0.24, 0.125), ramp(0.48, 0.52, tone));
    }
    return mix(vec3f(0.07, 0.07, 0.07), vec3f(0.28, 0.27, 0.25), saturate(tone));
}

// How a whole stand of trees differs from the next.
fn stand_tint(dryness: f32, mottle: f32) -> vec3f {
    if TOON_WORLD {
        return vec3f(1.0);
    }
    return mix(vec3f(0.8, 0.92, 0.95), vec3f(1.3, 1.1, 1.0), dryness) * (1.0 + mottle * 0.7);
}

// The axes along which rock's pattern lies on a face: that of the four sides that it leans toward.
// `waver` keeps the joins between sides from being straight.
fn rock_face(normal: vec3f, waver: f32) -> mat2x3f {
    let faces_x = abs(normal.x) + waver > abs(normal.z);
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), faces_x);
    let uphill = across.zyx * select(1.0, -1.0, dot(normal, across.zyx) > 0.0);
    // On a cliff that runs aslant, a leaning axis would shear the pattern into streaks.
    return mat2x3f(across, select(uphill * 0.6 + UP * 0.8, UP, normal.y + waver * 0.3 < 0.55));
}
