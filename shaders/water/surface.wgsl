// Shades the water's G-buffer, for the ocean, lakes, floods and rivers alike: Fresnel between what is mirrored and
// what lies under, glints, the light in crests, and foam.

#import water/lib/reflection
#import water/lib/submerged
#import water/lib/toon

// Sunlight that enters the back of a wave and leaves through its face.
fn subsurface_scattering(point: ShadingPoint, facet: Facet) -> vec3f {
    const CREST_SHARE = 0.8;
    const LEAST_CREST_M = 0.05;
    const AT_MEAN_LEVEL = 0.3;
    const LEVEL_FACE = 0.2;
    const FACE_PER_SLOPE = 3.0;
    const CREST_PATH_M = 5.0;
    const CREST_GREEN = vec3f(0.25, 1.0, 0.5);
    const BODY_HUE = 0.18;
    const FRONT_LIT = 0.02;
    const BACK_LIT = 0.21;
    const SKY_LIT = 0.22;
    const THICK_CRESTS_M = vec2f(4.0, 10.0);
    const THICK_CREST_SHARE = 0.5;
    const REACH_WAVE_HEIGHTS = 18.0;
    let body = point.body;
    let rise = saturate(
        (point.position.y - body.level) / (body.wave_height * CREST_SHARE + LEAST_CREST_M) + AT_MEAN_LEVEL,
    );
    let face = saturate(LEVEL_FACE - FACE_PER_SLOPE * dot(facet.normal.xz, point.ray.xz));
    let backlit = square(square(0.5 + 0.5 * dot(point.ray, frame.toward_sun)));
    let tint = exp(-body.extinction_per_m * CREST_PATH_M) * mix(CREST_GREEN, normalize(body.scatter + 1e-4), BODY_HUE);
    let light = point.sunlight * (FRONT_LIT + BACK_LIT * backlit) + ambient_light(UP) * SKY_LIT;
    // The crests of a high sea are too thick to pass much.
    let thin = mix(1.0, THICK_CREST_SHARE, ramp_over(THICK_CRESTS_M, body.wave_height));
    // Far off, only the tops of waves are seen, and all of them would glow.
    return tint * light * rise * rise * face * thin * saturate(body.wave_height)
        / (1.0 + square(point.sample.distance / (body.wave_height * REACH_WAVE_HEIGHTS + 1.0)));
}

fn with_foam(point: ShadingPoint, facet: Facet, clear: vec3f, light: vec3f) -> vec3f {
    const UNRESOLVED_TILES = vec2f(0.003, 0.03);
    const LEAST_LACE_TILE_M = 3.5;
    const LACE_PER_WAVE = 4.0;
    const MOST_LACE_TILE_M = 8.0;
    const LACE_SHARPENING = 0.8;
    const FOAM_FACING = 0.7;
    const FOAM_WRAP = 0.3;
    // The water tints the light that thin foam passes and gets back.
    const FILM_ALBEDO = vec3f(0.48, 0.61, 0.62);
    const FOAM_ALBEDO = vec3f(0.84, 0.89, 0.9);
    // In a waterfall it is more air than water, and so has no tint.
    const FALL_ALBEDO = vec3f(0.92, 0.94, 1.0);
    // Thin foam takes the mud's colour, and the brightest is white.
    const MUDDY_FOAM_ALBEDO = vec3f(0.5, 0.37, 0.23);
    const SHADOW_TINT = vec3f(0.3, 0.4, 0.44);
    const STAIN_FADES = 1.55;
    // Whitecaps too far off to make out still pale the sea.
    let distant = water.sea.whitecap_cover * point.body.cascades.x * point.body.foam
        * ramp_over(UNRESOLVED_TILES, point.footprint_minor / water.sea.tiles.x);
    var lace = NO_LACE;
    if facet.foam > 0.0 {
        var footprint = facet.footprint;
        footprint.size *= LACE_SHARPENING;
        let tile = min(LEAST_LACE_TILE_M + LACE_PER_WAVE * point.body.pattern_height, MOST_LACE_TILE_M);
        lace = foam_lace(point.place, facet.foam, facet.streaks, tile, footprint);
    }
    let facing = saturate((dot(facet.normal, frame.toward_sun) + lace.relief) * FOAM_FACING + FOAM_WRAP);
    let white = (light + ambient_light(facet.normal) - ambient_light(UP)) * (1.0 + 0.2 * lace.relief)
        + point.sunlight * (facing - max(frame.toward_sun.y, 0.0)) / PI;
    let clean = mix(FOAM_ALBEDO, FALL_ALBEDO, falling(point.sample.descent) * saturate(facet.carried_foam.y));
    let stained = mix(clean, MUDDY_FOAM_ALBEDO, point.stream.mud * saturate(STAIN_FADES - facet.carried_foam.y));
    let carrying = mix(clear, white * facet.carried_foam.y * stained, facet.carried_foam.x);
    let foam = max(white, vec3f(0.0)) * mix(FILM_ALBEDO, FOAM_ALBEDO, lace.thickness);
    return mix(carrying, foam, saturate(max(lace.cover, distant))) * mix(vec3f(1.0), SHADOW_TINT, lace.shadow);
}

fn from_above(point: ShadingPoint, facet: Facet, behind: vec4f) -> vec3f {
    const BUBBLE_ALBEDO = 0.16;
    const MUD_RELIEF = 0.7;
    const BRIGHTEST_GLINT = 60.0;
    const FILM_DEPTHS_M = vec2f(0.0, 0.015);
    const FILM_LEAST_SINE = 0.05;
    const WET_ROCK = 0.36;
    var light = downwelling(point.sunlight);
    var glints = glint(
        facet.normal, -point.ray, facet.variance, Light(frame.toward_sun, point.sunlight, SUN_GLINT_RADIUS_RAD),
    );
    for (var index = 0u; index < lamp_count(); index++) {
        var lamp = lamp_at(index, point.position);
        if lamp.irradiance.g > 0.0 {
            lamp.irradiance *= lamp_visibility(index, point.position, UP, lamp.toward);
            glints += glint(facet.normal, -point.ray, facet.variance, lamp);
            light += lamp.irradiance * max(lamp.toward.y, 0.0) / PI;
        }
    }
    // Bubbles under foam turn the water milky.
    let bubbles = exp(-point.body.extinction_per_m * BUBBLE_PATH_M) * light * BUBBLE_ALBEDO
        * saturate(facet.foam + point.stream.foam * point.body.foam * saturate(point.shallows.x * 2.0));
    // Mud sends light back from so near the surface that waves shade it, as they would ground.
    let relief = (max(dot(facet.normal, frame.toward_sun), 0.0) - max(frame.toward_sun.y, 0.0)) * point.stream.mud;
    var under = transmitted(point, facet, behind, (light + point.sunlight * relief * MUD_RELIEF / PI) * facet.upwelling)
        + (subsurface_scattering(point, facet) + bubbles) * facet.upwelling;
    // Between a waterfall's strands is wet, dark rock.
    under = mix(under, behind.rgb * WET_ROCK, falling(point.sample.descent));
    let reflectance = rough_fresnel(-dot(point.ray, facet.normal), facet.variance);
    let clear = mix(under, reflected(point, facet), mix(reflectance, 1.0, ring_sheen(point.rain, point.ray)))
        + min(glints, vec3f(BRIGHTEST_GLINT / frame.exposure));
    // The last millimetres are a film, so the edge is soft even where the water mirrors brightly.
    let film = ramp_over(FILM_DEPTHS_M, point.sample.thickness * max(abs(point.ray.y), FILM_LEAST_SINE))
        * select(1.0, point.sample.alpha, point.sample.is_flood);
    let alpha = select(select(1.0, film, point.sample.shows_land), point.sample.alpha, point.sample.is_river);
    return mix(behind.rgb, with_foam(point, facet, clear, light), alpha);
}

// The whole sky crowds into Snell's window. Outside it, the surface mirrors the deep.
fn from_below(point: ShadingPoint, facet: Facet, behind: vec4f) -> vec3f {
    const LEAST_BLUR_RAD = 0.004;
    const SUN_GAIN = 0.03;
    const SUN_SHARPNESS = 4.0;
    const SUN_CORE = 0.002;
    const NEAR_LAND_M = 4.0;
    let light = downwelling(point.sunlight);
    let cosine = max(dot(point.ray, facet.normal), 1e-3);
    let blur = sqrt(facet.variance) * 0.5 + LEAST_BLUR_RAD;
    let mirrors = (
        fresnel(max(cosine - blur, 1e-3), 1.0 / WATER_IOR) + fresnel(min(cosine + blur, 1.0), 1.0 / WATER_IOR)
    ) * 0.5;
    let leaving = normalize(
        refract(point.ray, -facet.normal, WATER_IOR) + point.ray * vec3f(1e-3, 0.0, 1e-3) + UP * 1e-4,
    );
    let sun = point.sunlight * SUN_GAIN
        / (square(distance(leaving, frame.toward_sun)) * SUN_SHARPNESS + SUN_CORE + facet.variance);
    let sky = select(
        environment_light(leaving, blur) * square(WATER_IOR) + sun,
        behind.rgb,
        behind.a > 0.0 && point.sample.thickness < NEAR_LAND_M,
    );

    const DEEP_GAIN = 1.3;
    const MIRROR_SHIFT = 0.12;
    const OPEN_WATER_M = 1e4;
    const LIGHT_THROUGH_FOAM = 0.3;
    var deep = point.body.scatter * light * DEEP_GAIN;
    if water.reflection == 1u && point.mirrored > 0.0 {
        let seen = mirror_at(point.uv + facet.normal.xz * MIRROR_SHIFT);
        let beyond = max(seen.a * M_PER_KM - point.sample.distance, point.shallows.x);
        let path = select(beyond, OPEN_WATER_M, seen.a == 0.0);
        deep = through_water(point.body, seen.rgb, path, 0.0, light * DEEP_GAIN);
    }
    return with_foam(point, facet, mix(sky, deep, mirrors), light * LIGHT_THROUGH_FOAM);
}

fn light_texel(light: vec3f, point: ShadingPoint) -> vec4f {
    return vec4f(min(light, vec3f(BRIGHTEST)), point.sample.distance / M_PER_KM);
}

@fragment
fn above(pixel: Pixel) -> @location(0) vec4f {
    let point = shading_point(pixel);
    return light_texel(from_above(point, facet_of(point), land_at(pixel.position.xy, point.sample)), point);
}

@fragment
fn below(pixel: Pixel) -> @location(0) vec4f {
    let point = shading_point(pixel);
    return light_texel(from_below(point, facet_of(point), land_at(pixel.position.xy, point.sample)), point);
}

@fragment
fn toon(pixel: Pixel) -> @location(0) vec4f {
    let point = shading_point(pixel);
    let alpha = select(1.0, point.sample.alpha, point.sample.is_river);
    return light_texel(mix(land_at(pixel.position.xy, point.sample).rgb, toon_water(point), alpha), point);
}
