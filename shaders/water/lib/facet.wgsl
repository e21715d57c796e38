// The waves and the foam at one pixel, from the wind, the surf, the current, wakes and rain.

#import water/lib/foam
#import water/lib/shading_point

// One pixel's waves.
struct Facet {
    normal: vec3f,
    // The slope that shifts the bed. All of the ripples' would scramble it.
    lens: vec2f,
    variance: f32,
    foam: f32,
    // The opacity of foam that the wind has drawn out.
    streaks: f32,
    // The share of the pixel under foam that the current carries, and its brightness.
    carried_foam: vec2f,
    // Multiplies the light that comes up through it.
    upwelling: f32,
    footprint: Footprint,
}

// Gusts roughen the water in drifting patches, most of all on lakes. From afar, where their tile
// would show, they hand over to calms and breezes kilometres wide.
fn gusts_at(point: ShadingPoint) -> f32 {
    const GUST_TILE_M = 610.0;
    const DRIFT_TILES_PER_S = 0.002;
    const MEAN_GUST = 0.7;
    const HANDOVER_M = vec2f(1200.0, 4000.0);
    const BREEZE_TILE_M = 47e3;
    const BREEZE_STRENGTH = 0.7;
    let near = pattern(
        SMOOTH_NOISE,
        point.place / GUST_TILE_M + drift_downwind(DRIFT_TILES_PER_S),
        round(log2(point.footprint_major * 0.4)),
    );
    let gust = near.a + near.b * 0.4 - MEAN_GUST;
    let afar = ramp_over(HANDOVER_M, point.sample.distance);
    if afar == 0.0 {
        return gust;
    }
    return mix(gust, (pattern(SMOOTH_NOISE, point.place / BREEZE_TILE_M, 1.0).a - 0.5) * BREEZE_STRENGTH, afar);
}

// A current piles up white against whatever stands in it. Something does where the ray ends long before the bed.
fn bow_wave_foam(point: ShadingPoint) -> f32 {
    const PILING_M_PER_S = vec2f(0.5, 3.5);
    const REACH_S = 0.35;
    const LEAST_REACH_M = 0.4;
    const BED_SHARES = vec2f(0.8, 0.4);
    let speed = length(point.stream.velocity);
    let thickness = point.sample.thickness;
    return f32(point.sample.is_flood) * ramp_over(PILING_M_PER_S, speed)
        * ramp(LEAST_REACH_M + REACH_S * speed, 0.0, thickness)
        * ramp_over(BED_SHARES, thickness * abs(point.ray.y) / max(point.shallows.x, 1e-3));
}

// A river in flood brings foam from upstream, which marks its current even where it does not break.
fn scum(point: ShadingPoint) -> f32 {
    const CARRYING_M_PER_S = vec2f(0.25, 1.2);
    const MOST_FOAM = 0.15;
    return f32(point.sample.is_flood) * MOST_FOAM * ramp_over(CARRYING_M_PER_S, length(point.stream.velocity));
}

fn facet_of(point: ShadingPoint) -> Facet {
    const ANISOTROPY_EXPONENT = 0.45;
    const LAKE_GUSTINESS = 3.2;
    const SEA_GUSTINESS = 1.5;
    const CALMEST = 0.15;
    const ROUGHEST = 1.7;
    const GUST_BY_CASCADE = vec4f(0.0, 0.2, 0.8, 1.0);
    let body = point.body;
    let gusts = gusts_at(point);
    let gust = 1.0 + gusts * select(LAKE_GUSTINESS, SEA_GUSTINESS, point.sample.body == OCEAN);
    let shares = cascade_shares(body, point.shallows.x)
        * mix(vec4f(1.0), vec4f(clamp(gust, CALMEST, ROUGHEST)), GUST_BY_CASCADE);
    let footprint = footprint_in(point, ANISOTROPY_EXPONENT);
    let waves = waves_at(point.place, shares, footprint);

    const LEAST_DEPTH_M = 0.02;
    const DEPTH_SLACK_M = 0.3;
    const SURF_FOOTPRINTS_M = vec2f(30.0, 4.0);
    const RIPPLES_IN_LENS = 0.3;
    const WAKE_IN_LENS = 0.7;
    const SURF_REACH_M = 250.0;
    const CREST_BRIGHTENING = vec2f(0.1, 0.17);
    const SLOPE_BRIGHTENING = 0.8;
    const CLOUDED_COVERS = vec2f(0.0, 0.03);
    let whitecaps = whitecap_foam(point.place, waves, shares, gusts, footprint);
    var foam = whitecaps.x;
    var breaker = vec2f(0.0);
    if point.shallows.y < SURF_REACH_M {
        let shallows = select(point.shallows, sea_shallows(point.place), point.sample.body == OCEAN && !HAS_FLOW);
        let surf = surf_at(body, point.place, shallows);
        if point.sample.body == OCEAN && surf.presence > 0.0 {
            breaker = surf_slope(surf, point.place, shallows, point.footprint_minor * 2.0);
        }
        let depth = min(
            point.sample.thickness * abs(point.ray.y) + LEAST_DEPTH_M, max(point.shallows.x, 0.0) + DEPTH_SLACK_M,
        );
        let resolved = ramp_over(SURF_FOOTPRINTS_M, point.footprint_minor);
        foam = max(foam, surf_foam(body, surf, depth, shallows.y) * resolved);
    }
    var riffles = Riffles();
    var carried = vec2f(0.0);
    // The water is brighter toward the horizon than straight down, and where a short crest has left it bubbles.
    let short_slope = dot(waves.slope - waves.long_slope, point.ray.xz);
    let short_crest = dot(waves.compression.yz / water.sea.deviations.yz, CREST_BRIGHTENING);
    var upwelling = 1.0 + clamp(short_crest - SLOPE_BRIGHTENING * short_slope, -0.6, 0.9)
        * ramp_over(CLOUDED_COVERS, water.sea.whitecap_cover) * saturate(body.wave_height * shares.x);
    if HAS_FLOW || HAS_RIVERS && point.river.share > 0.0 {
        let advection = advection_in(point);
        var stream = point.stream;
        stream.foam = max(stream.foam, max(bow_wave_foam(point), scum(point))) * body.foam;
        riffles = riffles_at(advection, point.stream, point.shallows.x);
        let load = load_of(advection, stream, riffles, point.shallows.x);
        carried = load.foam;
        upwelling *= load.silt;
        let of_fall = vec2f(point.river.white, point.river.tone * BRIGHTEST_FALL);
        carried = mix(carried, of_fall, falling(point.sample.descent));
    }
    let slope = waves.slope + breaker + riffles.slope + point.wake.xy + point.rain.xy;
    return Facet(
        normalize(point.normal - vec3f(slope.x, 0.0, slope.y)),
        mix(waves.broad_slope + riffles.broad_slope, slope, RIPPLES_IN_LENS) + point.wake.xy * WAKE_IN_LENS,
        waves.variance + riffles.variance + point.rain.z,
        max(foam, point.wake.z) * body.foam,
        whitecaps.y * body.foam,
        carried,
        upwelling,
        footprint,
    );
}
