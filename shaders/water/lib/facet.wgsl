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

fn facet_of(point: ShadingPoint) -> Facet {
    const LAKE_GUSTINESS = 3.2;
    const SEA_GUSTINESS = 1.5;
    const CALMEST = 0.15;
    const ROUGHEST = 1.7;
    const GUST_BY_CASCADE = vec4f(0.0, 0.2, 0.8, 1.0);
    let body = point.body;
    let gust = 1.0 + gusts_at(point) * select(LAKE_GUSTINESS, SEA_GUSTINESS, point.sample.body == OCEAN);
    let shares = cascade_shares(body, point.shallows.x)
        * mix(vec4f(1.0), vec4f(clamp(gust, CALMEST, ROUGHEST)), GUST_BY_CASCADE);
    let waves = waves_at(point.place, shares, point.footprint_minor, point.footprint_major);

    const LEAST_DEPTH_M = 0.02;
    const DEPTH_SLACK_M = 0.3;
    const SURF_FOOTPRINTS_M = vec2f(30.0, 4.0);
    const RIPPLES_IN_LENS = 0.3;
    const WAKE_IN_LENS = 0.7;
    const SURF_REACH_M = 250.0;
    let whitecaps = whitecap_foam(point.place, waves, shares);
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
    if HAS_FLOW || HAS_RIVERS && point.river.share > 0.0 {
        let advection = advection_in(point);
        var stream = point.stream;
        stream.foam *= body.foam;
        riffles = riffles_at(advection, point.stream);
        carried = carried_foam(advection, stream, riffles);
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
    );
}
