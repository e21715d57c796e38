// The storm beyond its eye: a cirrus shield in spiral bands, with a few towers through it, that spreads into an anvil
// over a shelf cloud.

#import storm/lib/form

// Domes where updraughts overshoot the shield.
fn overshooting_tops(p: vec3f, turns: f32) -> f32 {
    const TOPS = 9.0;
    const BEYOND_RIM_M = vec2f(3800.0, 13000.0);
    const GIRTHS_M = vec2f(900.0, 2300.0);
    const SUMMITS_M = vec2f(4500.0, 5200.0);
    const BILLOW_TILE_M = 5200.0;
    const BILLOW_DEPTH_M = 620.0;
    var distance = FAR_REACH;
    for (var i = -1.0; i <= 1.0; i += 1.0) {
        let sector = floor(turns * TOPS) + i;
        let random = hash3(vec3u(u32(sector + 2.0 * TOPS) % u32(TOPS), storm.seed, 7u));
        let radius = min(rim_radius() + mix_over(BEYOND_RIM_M, square(random.y)), OUTER_FACE_M.x);
        let centre = cos_sin((sector + random.x) / TOPS * TAU) * radius;
        let girth = mix_over(GIRTHS_M, 0.5 * (random.y + random.z));
        distance = min(distance, length(p - vec3f(centre.x, mix_over(SUMMITS_M, random.z) - girth, centre.y)) - girth);
    }
    return distance + billow(p / BILLOW_TILE_M) * BILLOW_DEPTH_M * min(storm.warp, 1.0);
}

// The height of the shield's top. Its bands are logarithmic spirals.
fn shield_top(polar: vec3f) -> f32 {
    const ARMS = 5.0;
    const BANDS_AN_OCTAVE = 2.0;
    const BAND_HEIGHTS_M = vec2f(400.0, 160.0); // near the eye, and in the anvil
    const ANVIL_OCTAVES = vec2f(3.8, 4.6);
    const SWELL_HEIGHT_M = 170.0;
    let across = polar.z * BANDS_AN_OCTAVE + polar.x * ARMS * sign(storm.curl);
    let uneven = eddy(vec3f(polar.x * 2.0, 0.3, polar.z * 0.35));
    let swell = eddy(vec3f(polar.x, 0.7, across / ARMS));
    // Rounded ridges, with narrow moats between them.
    let band = sqrt(0.52 + 0.5 * sin((across + 0.35 * uneven.x) * TAU)) * 2.0 - 1.3;
    let height = mix_over(BAND_HEIGHTS_M, ramp_over(ANVIL_OCTAVES, polar.z));
    return DECK + band * height * (1.0 + uneven.y) + swell.x * SWELL_HEIGHT_M;
}

// Wedges of smooth cloud, one over another, where the cold outflow lifts the air ahead of the storm.
fn shelf(polar: vec3f, radius: f32) -> f32 {
    const TIERS = 3.0;
    const TIER_HEIGHT_M = 520.0;
    const TIER_SETBACK_M = 850.0;
    const LIP_VARIETY_M = 1200.0;
    const SLOPE = 0.26;
    var distance = FAR_REACH;
    for (var tier = 0.0; tier < TIERS; tier += 1.0) {
        let uneven = eddy(vec3f(polar.x * 6.0, tier * 0.17, 0.2)) * min(storm.warp, 1.0);
        let lip = SHELF_RADIUS - tier * TIER_SETBACK_M + uneven.x * LIP_VARIETY_M;
        let above = polar.y - tier * TIER_HEIGHT_M * (1.0 + 0.3 * uneven.y) - 130.0 * (1.0 + uneven.z);
        let top = above - min((lip - radius) * SLOPE, 2.0 * TIER_HEIGHT_M);
        distance = min(distance, -smooth_min(above, -top, 120.0));
    }
    return distance;
}

fn outskirts(p: vec3f) -> Form {
    const ANVIL_VARIETY_M = 2600.0;
    const BODY_VARIETY_M = 1300.0;
    const BODY_BILLOWS_M = vec2f(1700.0, 600.0);
    const BASE_VARIETY_M = 130.0;
    let polar = log_polar(p);
    let radius = length(p.xz);
    let roughness = min(storm.warp, 1.0);
    let uneven = eddy(vec3f(polar.x * 4.0, 0.1, 0.6)) * roughness;
    let top = shield_top(polar);

    // The anvil's underside sweeps up from the body to meet its top.
    let spread = (radius - BODY_RADIUS) / (ANVIL_RADIUS + uneven.z * ANVIL_VARIETY_M - BODY_RADIUS);
    let anvil = mix(DECK_BOTTOM - 500.0, top + 150.0, 1.6 * spread / (0.6 + abs(spread))) - p.y;
    let billows = vec2f(billow(p / vec3f(15000.0, 9000.0, 15000.0)), billow(p / vec3f(7000.0, 4000.0, 7000.0)));
    let body = (radius - BODY_RADIUS - uneven.y * BODY_VARIETY_M + dot(billows, BODY_BILLOWS_M) * roughness) * 0.6;
    let wedges = shelf(polar, radius);
    let base = eddy(p / vec3f(9000.0, 6000.0, 9000.0)).y * BASE_VARIETY_M * roughness - p.y;
    let below = min(max(smooth_min(body, anvil, 300.0), base), max(wedges, base));
    let tops = overshooting_tops(p, polar.x);
    let shield = max(below, p.y - top);

    // The shield is mottled where convection lies close beneath it.
    let mottled = ramp(0.0, 0.7, eddy(vec3f(polar.x * 2.0, 0.5, polar.z * 0.5)).z);
    let boiling = ramp(200.0, -200.0, body - anvil) * ramp(OUTER_FACE_M.y, DECK_BOTTOM - 400.0, p.y);
    var kind = mix(mix(CIRRUS, TORN, 0.45 * mottled), BOILING, boiling);
    kind = mix(kind, COMBED * 0.75, ramp(150.0, -150.0, wedges - body) * ramp(2600.0, 2000.0, p.y));
    kind = mix(kind, SCUD * 0.8, ramp(380.0, 100.0, p.y));
    kind = mix(kind, BOILING, ramp(250.0, -50.0, tops - shield) * ramp(DECK_BOTTOM, DECK - 200.0, p.y));
    // There is no detail where its spacing changes.
    let from_change = max((OUTER_FACE_M.x - radius) * 0.15, p.y - OUTER_FACE_M.y);
    return Form(smooth_min(shield, tops, 220.0), kind * ramp(40.0, 260.0, abs(from_change)));
}
