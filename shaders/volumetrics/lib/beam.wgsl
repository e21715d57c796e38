// How much cloud lies between a point and a light. Cloud has no surface, so this alone models it, and no normal does.
// The file that imports this has `cloud_at` and `shape_distance`.

#import volumetrics/lib/density
#import volumetrics/lib/detail

// Of the march toward the sun.
override SUN_STEPS: u32;

// A point that a coarse march has put too deep is lit as if it were this much shallower, which leaves no speckle.
fn lift_of(here: Cloud) -> f32 {
    const DEEPEST_SEEN = 0.7;
    const DEEPEST_SEEN_M = 12.0;
    return max(-here.distance - here.softness * DEEPEST_SEEN - DEEPEST_SEEN_M, 0.0);
}

// The length of full cloud along a `beam` from `p`, in steps that grow. Only the short ones see the detail.
fn cloud_along(p: vec3f, here: Cloud, beam: vec3f) -> f32 {
    const STEP_DOUBLINGS = 5.2;
    const FINE_SHARE = 0.07;
    const DETAILED_SHARE = 0.2;
    const LIFT_FADE_SHARE = 0.45;
    const SPREAD = 0.09;
    // Fewer steps miss more billows between them, and so take the cloud to be larger.
    let outset = min(0.4 + 1.4 / f32(SUN_STEPS), 0.9);
    let reach = length(beam);
    let lift = lift_of(here);
    var previous = vec2f(0.0, here.distance + lift);
    var sum = 0.0;
    for (var i = 1u; i <= SUN_STEPS; i++) {
        let share = (exp2(STEP_DOUBLINGS * f32(i) / f32(SUN_STEPS)) - 1.0) / (exp2(STEP_DOUBLINGS) - 1.0);
        var next = lift * saturate(1.0 - share / LIFT_FADE_SHARE);
        if share < DETAILED_SHARE {
            next += cloud_at(p + beam * share, share < FINE_SHARE).distance;
        } else {
            next += shape_distance(p + beam * share);
        }
        // The beam widens as it goes, which softens the shadows of far billows.
        let spread = (share + previous.x) * reach * SPREAD;
        sum += (share - previous.x)
            * mean_density(previous.y - spread * outset, next - spread * outset, here.softness + spread);
        previous = vec2f(share, next);
    }
    return sum * reach;
}
