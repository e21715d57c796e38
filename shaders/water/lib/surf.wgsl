// Surf: waves that steepen as the bed rises, curl, plunge, run in as a bore, and wash up the beach.

#import floodwater/lib/field
#import water/lib/shore

// The map of shores is of time 0. Under a surge the old shore is far out to sea, and has no surf.
fn surged_shallows(place: vec2f, still: vec2f) -> vec2f {
    const UNNOTICED_M = 0.5;
    const BEACH_RUN_PER_RISE = 20.0;
    let index = flood_index(place);
    if !HAS_FLOW || !is_on_flood_grid(index) {
        return still;
    }
    let risen = max(flood_linear(flow_current, index).z - max(still.x, 0.0) - UNNOTICED_M, 0.0);
    return still + risen * vec2f(1.0, BEACH_RUN_PER_RISE);
}

// Depth, and distance to the shore.
fn sea_shallows(place: vec2f) -> vec2f {
    return surged_shallows(place, sampled_shallows_at(site_at(place)));
}

struct Surf {
    // Rises from 0 to 1 as a crest leaves this place behind, on its way to the shore.
    since_crest: f32,
    // How much of a breaker there is here, from 0 to 1.
    presence: f32,
    // From trough to crest.
    height: f32,
    // Its height over the most that the depth can hold: it curls as this passes 1.
    breaking: f32,
    // Metres of `offshore_of` from one crest to the next.
    wavelength: f32,
    depth: f32,
}

fn breaker_size(body: Body) -> f32 {
    const TALLEST_M = 7.0;
    const SHARE = 0.75;
    return min(body.wave_height * SHARE, TALLEST_M);
}

// Breakers run down a ramp that is made of depth and distance, so they reach every coast head on.
fn offshore_of(shallows: vec2f) -> f32 {
    const WEIGHTS = vec2f(2.5, 0.85);
    return dot(max(shallows, vec2f(0.0)), WEIGHTS);
}

// How that ramp rises along x and z.
fn seaward_at(place: vec2f, shallows: vec2f) -> vec2f {
    const STEP_M = 3.0;
    let beside = vec2f(
        offshore_of(sea_shallows(place + vec2f(STEP_M, 0.0))), offshore_of(sea_shallows(place + vec2f(0.0, STEP_M))),
    );
    let rise = (beside - offshore_of(shallows)) / STEP_M;
    return rise / max(length(rise), 1.0);
}

fn surf_at(body: Body, place: vec2f, shallows: vec2f) -> Surf {
    const SPACING_PER_ROOT_M = 10.0;
    const UNEVEN_CYCLES = 0.16;
    const BREAKER_HZ = 0.14;
    const SEEN_SPACINGS = vec2f(6.5, 2.5);
    // A wave breaks in water this many times its height (McCowan 1894).
    const BREAKING_DEPTH = 1.28;
    const SWASH_SHARE = 0.2;
    let size = breaker_size(body);
    let spacing = 1.0 + SPACING_PER_ROOT_M * sqrt(min(body.pattern_height, 9.0));
    let offshore = offshore_of(shallows);
    let along = place / spacing;
    let uneven = dot(fast_sin(along * vec2f(0.41, 0.47) + fast_sin(along.yx * vec2f(0.33, 0.29)) * 2.0), vec2f(1.0));
    let root = sqrt(offshore / spacing + 0.1);
    let phase = 2.0 * root + uneven * UNEVEN_CYCLES + cycle(BREAKER_HZ);
    let presence = ramp_over(SEEN_SPACINGS, offshore / spacing);
    // A crest is higher in some stretches, which break first.
    let stretch = fast_sin(vec2f(uneven * 3.0 + TAU * cycle(BREAKER_HZ / 3.0) + root)).x;
    let unbroken = size * presence * (0.75 + 0.25 * stretch);
    let holds = max(shallows.x, 0.0) / BREAKING_DEPTH;
    let height = min(unbroken, holds + SWASH_SHARE * unbroken);
    return Surf(fract(phase), presence, height, unbroken / (holds + 0.01), root * spacing, shallows.x);
}

// How far into the curl a breaker is: 0 before it, 1 as its lip is thrown, and 0 again once it is a bore.
fn curl_of(surf: Surf) -> f32 {
    return ramp(0.55, 1.0, surf.breaking) * ramp(1.9, 1.2, surf.breaking);
}

// From 0 in the trough to 1 on the crest, and its rate over the phase. The face is never steeper than
// `blur` metres can show.
fn breaker_profile(surf: Surf, blur: f32) -> vec2f {
    const BACK_PHASES = 0.27;
    const FACE_PHASES = vec2f(0.2, 0.075); // in deep water, and breaking
    let from_crest = fract(surf.since_crest + 0.4) - 0.4;
    let face = clamp(blur / surf.wavelength, mix_over(FACE_PHASES, saturate(surf.breaking)), FACE_PHASES.x);
    let width = select(BACK_PHASES, face, from_crest < 0.0);
    return exp(-square(from_crest / width)) * vec2f(1.0, -2.0 * from_crest / (width * width));
}

// For a mesh of this `spacing`.
fn surf_displacement(surf: Surf, place: vec2f, shallows: vec2f, spacing: f32) -> vec3f {
    const MEAN_PROFILE = 0.32;
    const RESOLVED_WAVELENGTHS = vec2f(0.4, 0.15);
    const CURLING_HEIGHTS = vec2f(1.6, 0.6);
    const LIP_THROW = 1.5;
    const LIP_DROP = 0.28;
    if surf.presence == 0.0 {
        return vec3f(0.0);
    }
    let crest = breaker_profile(surf, 1.3 * spacing).x;
    let curl = curl_of(surf) * ramp_over(CURLING_HEIGHTS, spacing / (surf.height + 1e-3));
    let lip = square(crest) * crest;
    let thrown = -seaward_at(place, shallows) * lip * curl * LIP_THROW;
    let rise = crest - MEAN_PROFILE - LIP_DROP * curl * square(square(lip)) * saturate(surf.breaking * 3.0 - 2.5);
    return vec3f(thrown.x, rise, thrown.y) * surf.height * ramp_over(RESOLVED_WAVELENGTHS, spacing / surf.wavelength);
}

// For a pixel `footprint` metres across.
fn surf_slope(surf: Surf, place: vec2f, shallows: vec2f, footprint: f32) -> vec2f {
    const STEEPEST = 1.3;
    let rate = breaker_profile(surf, footprint).y * surf.height / surf.wavelength;
    return seaward_at(place, shallows) * clamp(rate * (1.0 + curl_of(surf)), -STEEPEST, STEEPEST);
}
