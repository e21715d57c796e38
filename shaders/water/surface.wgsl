// Shades the water's G-buffer: Fresnel between what is mirrored and what lies under, glints, the
// light in crests, and foam.

#import lib/fullscreen
#import water/lib/foam
#import water/lib/screen_space
#import water/lib/submerged
#import water/lib/toon

// The kinds of pixel. The first level's pass also takes water that has no mirror.
const FIRST_LEVEL = 0u;
const SECOND_LEVEL = 1u;
const FROM_BELOW = 2u;
const TOON = 3u;

var reflection: texture_2d<f32>;
var refraction: texture_2d<f32>;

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
    let afar = ramp_over(HANDOVER_M, point.sheet.distance);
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
    let gust = 1.0 + gusts_at(point) * select(LAKE_GUSTINESS, SEA_GUSTINESS, point.sheet.body == OCEAN);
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
        let shallows = select(point.shallows, sea_shallows(point.place), point.sheet.body == OCEAN && !HAS_FLOW);
        let surf = surf_at(body, point.place, shallows);
        if point.sheet.body == OCEAN && surf.presence > 0.0 {
            breaker = surf_slope(surf, point.place, shallows, point.footprint_minor * 2.0);
        }
        let depth = min(
            point.sheet.thickness * abs(point.ray.y) + LEAST_DEPTH_M, max(point.shallows.x, 0.0) + DEPTH_SLACK_M,
        );
        let resolved = ramp_over(SURF_FOOTPRINTS_M, point.footprint_minor);
        foam = max(foam, surf_foam(body, surf, depth, shallows.y) * resolved);
    }
    var riffles = Riffles();
    var carried = vec2f(0.0);
    if HAS_FLOW {
        let footprint = pow(point.footprint_major / point.footprint_minor, 0.35) * point.footprint_minor;
        var stream = point.stream;
        stream.foam *= body.foam;
        riffles = riffles_at(point.place, point.stream, footprint);
        carried = carried_foam(point.place, stream, riffles, footprint);
    }
    let slope = waves.slope + breaker + riffles.slope + point.wake.xy + point.rain.xy;
    return Facet(
        normal_of(slope),
        mix(waves.broad_slope + riffles.broad_slope, slope, RIPPLES_IN_LENS) + point.wake.xy * WAKE_IN_LENS,
        waves.variance + riffles.variance + point.rain.z,
        max(foam, point.wake.z) * body.foam,
        whitecaps.y * body.foam,
        carried,
    );
}

fn mirror_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(reflection, clamped, uv, 0.0);
}

// What the mirror shows along a reflected ray, and how far that can be trusted.
fn planar_reflection(point: ShadingPoint, bounce: vec3f, spread: f32) -> vec4f {
    const MISALIGNED_SINES = vec2f(0.55, 0.15);
    const OFF_PLANE_RAD = vec2f(0.25, 0.1);
    const FARTHEST_RATIO = 1.5;
    const FARTHEST_EXTRA_M = 10.0;
    const SMEAR_PER_SLOPE = 0.16;
    const MOST_SMEAR_RAD = 0.02;
    const TAP_SPREAD = 0.6;
    const SCREEN_FADE = vec2f(0.75, 0.5);
    const SCATTERED_RAD = vec2f(0.05, 0.2);
    const RAD_PER_WAVE_M = 0.2;
    // A wave that stands well off the mirror's plane would show things where they cannot be.
    let off_plane = abs(point.position.y - point.body.level) / point.sheet.distance;
    let aligned = ramp_over(MISALIGNED_SINES, abs(bounce.y + point.ray.y)) * ramp_over(OFF_PLANE_RAD, off_plane);
    if aligned == 0.0 {
        return vec4f(0.0);
    }
    // Near things move less in the mirror than far ones, so a post stays on its own reflection.
    let behind = clamp(
        mirror_at(point.uv).a * M_PER_KM - point.sheet.distance,
        0.0,
        point.sheet.distance * FARTHEST_RATIO + FARTHEST_EXTRA_M,
    );
    let image = point.ray * point.sheet.distance + bounce * vec3f(1.0, -1.0, 1.0) * behind;
    let clip = water.reflection_from_relative * vec4f(image, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    // Rough water draws a reflection out toward the eye.
    let smear = vec2f(
        0.0, min(spread * SMEAR_PER_SLOPE * behind / (behind + point.sheet.distance), MOST_SMEAR_RAD) / length(view.up),
    );
    let seen = (mirror_at(uv - smear * TAP_SPREAD) + mirror_at(uv + smear * TAP_SPREAD)) * 0.5;
    let on_screen = ramp_over(SCREEN_FADE, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    // The sky's light comes truer from the environment map, once waves throw rays far about.
    let scattered = ramp_over(
        SCATTERED_RAD,
        spread + distance(bounce, point.ray * vec3f(1.0, -1.0, 1.0)) * 0.5 + point.body.wave_height * RAD_PER_WAVE_M,
    );
    let distant = saturate(seen.a / SKY_KM);
    return vec4f(seen.rgb, on_screen * (1.0 - distant * scattered) * aligned);
}

fn reflected(point: ShadingPoint, facet: Facet) -> vec3f {
    const RISE_PER_VARIANCE = 0.9;
    const TRUE_RAY_SHARE = 0.6;
    const RISING_SINES = vec2f(0.0, 0.05);
    let spread = sqrt(facet.variance);
    var bounce = reflect(point.ray, facet.normal);
    // A ray that would dive meets the next wave and rises again.
    bounce.y = sqrt(square(bounce.y) + facet.variance * RISE_PER_VARIANCE);
    bounce = normalize(bounce);
    var mirror = vec4f(0.0);
    if water.reflection == 1u && point.mirrored > 0.0 {
        mirror = planar_reflection(
            point,
            normalize(
                mix(
                    bounce,
                    reflect(point.ray, facet.normal),
                    TRUE_RAY_SHARE * ramp_over(RISING_SINES, reflect(point.ray, facet.normal).y),
                ),
            ),
            spread,
        );
    }
    if mirror.a * point.mirrored == 1.0 {
        return mirror.rgb;
    }
    var around = environment_light(bounce, spread);
    if HAS_FLOW && water.reflection == 1u && point.mirrored < 1.0 {
        let seen = screen_space_reflection(point, bounce, spread);
        around = mix(around, seen.rgb, seen.a * (1.0 - point.mirrored));
    }
    return mix(around, mirror.rgb, mirror.a * point.mirrored);
}

// The light that comes up through the surface.
fn transmitted(point: ShadingPoint, facet: Facet, behind: vec4f, light: vec3f) -> vec3f {
    const OPAQUE_DEPTH_M = 4.0;
    const DEEPEST_LENS_M = 2.5;
    const SHIFT_PER_SLOPE = 0.4;
    const PATH_SLACK_M = 3.0;
    const HANDOVER_STARTS = 0.4;
    const LEAST_SINE = 0.08;
    let thickness = point.sheet.thickness;
    if water.refraction == 0u {
        let has_no_alpha = point.sheet.body == OCEAN || point.sheet.is_flowing;
        let alpha = select(point.sheet.alpha, saturate(point.shallows.x / OPAQUE_DEPTH_M), has_no_alpha);
        return mix(
            behind.rgb, point.body.scatter * light, select(1.0, alpha, point.sheet.shows_land && behind.a > 0.0),
        );
    }
    var bed = vec4f(behind.rgb, thickness);
    let shift = facet.lens * min(thickness * abs(point.ray.y), DEEPEST_LENS_M) * -SHIFT_PER_SLOPE;
    if HAS_FLOW && (point.sheet.is_flowing || point.sheet.body != OCEAN) {
        bed = vec4f(screen_space_refraction(point, shift, behind.rgb), thickness);
    } else if point.mirrored > 0.0 {
        let entry = point.ray * point.sheet.distance;
        let on_bed = (entry - vec3f(shift.x, 0.0, shift.y)) * (1.0 + clamp(thickness / point.sheet.distance, 0.0, 9.0));
        let uv = uv_of_clip(water.refraction_from_relative * vec4f(on_bed, 1.0));
        let seen = textureSampleLevel(refraction, clamped, uv, 0.0);
        let seen_thickness = seen.a * M_PER_KM - distance(entry, water.refraction_eye);
        // Where the view saw nothing its colour is black, and the path through the water is long.
        let path = select(
            clamp(seen_thickness, thickness * 0.5, max(thickness, 0.0) * 2.0 + PATH_SLACK_M),
            thickness,
            seen_thickness < 0.0,
        );
        bed = mix(bed, vec4f(seen.rgb, path), ramp(THIN_WATER * HANDOVER_STARTS, THIN_WATER, thickness));
    }
    // By Snell's law the ray bends down as it enters, and so reaches the bed's depth sooner than it seems to.
    let dip = sqrt(1.0 - (1.0 - square(point.ray.y)) / square(WATER_IOR));
    return through_water(point.body, bed.rgb, bed.a * max(abs(point.ray.y), LEAST_SINE) / dip, dip, light);
}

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
    const REACH_WAVE_HEIGHTS = 18.0;
    let body = point.body;
    let rise = saturate(
        (point.position.y - body.level) / (body.wave_height * CREST_SHARE + LEAST_CREST_M) + AT_MEAN_LEVEL,
    );
    let face = saturate(LEVEL_FACE - FACE_PER_SLOPE * dot(facet.normal.xz, point.ray.xz));
    let backlit = square(square(0.5 + 0.5 * dot(point.ray, frame.toward_sun)));
    let tint = exp(-body.extinction_per_m * CREST_PATH_M) * mix(CREST_GREEN, normalize(body.scatter + 1e-4), BODY_HUE);
    let light = point.sunlight * (FRONT_LIT + BACK_LIT * backlit) + ambient_light(UP) * SKY_LIT;
    // Far off, only the tops of waves are seen, and all of them would glow.
    return tint * light * rise * rise * face * saturate(body.wave_height)
        / (1.0 + square(point.sheet.distance / (body.wave_height * REACH_WAVE_HEIGHTS + 1.0)));
}

fn with_foam(point: ShadingPoint, facet: Facet, clear: vec3f, light: vec3f) -> vec3f {
    const UNRESOLVED_TILES = vec2f(0.003, 0.03);
    const NO_LACE = vec3f(0.0, 0.8, 0.0);
    const LEAST_LACE_TILE_M = 3.5;
    const LACE_PER_WAVE = 4.0;
    const MOST_LACE_TILE_M = 8.0;
    const LACE_SHARPENING = 0.7;
    const FOAM_FACING = 0.7;
    const FOAM_WRAP = 0.3;
    const FOAM_ALBEDO = vec3f(0.8, 0.9, 0.92);
    // Thin foam takes the mud's colour, and the brightest is white.
    const MUDDY_FOAM_ALBEDO = vec3f(0.62, 0.47, 0.3);
    const STAIN_FADES = 1.5;
    // Whitecaps too far off to make out still pale the sea.
    let distant = water.sea.whitecap_cover * point.body.cascades.x * point.body.foam
        * ramp_over(UNRESOLVED_TILES, point.footprint_minor / water.sea.tiles.x);
    var lace = NO_LACE;
    if facet.foam > 0.0 {
        lace = foam_lace(
            point.place,
            facet.foam,
            facet.streaks,
            min(LEAST_LACE_TILE_M + LACE_PER_WAVE * point.body.pattern_height, MOST_LACE_TILE_M),
            sqrt(point.footprint_minor * point.footprint_major) * LACE_SHARPENING,
        );
    }
    let facing = saturate((dot(facet.normal, frame.toward_sun) + lace.z) * FOAM_FACING + FOAM_WRAP);
    let white = (light + ambient_light(facet.normal) - ambient_light(UP)) * (1.0 + 0.3 * lace.z)
        + point.sunlight * (facing - max(frame.toward_sun.y, 0.0)) / PI;
    let stained = mix(FOAM_ALBEDO, MUDDY_FOAM_ALBEDO, point.stream.mud * saturate(STAIN_FADES - facet.carried_foam.y));
    let carrying = mix(clear, white * facet.carried_foam.y * stained, facet.carried_foam.x);
    return mix(carrying, white * lace.y * FOAM_ALBEDO, saturate(max(lace.x, distant)));
}

fn from_above(point: ShadingPoint, facet: Facet, behind: vec4f) -> vec3f {
    const BUBBLE_ALBEDO = 0.16;
    const MUD_RELIEF = 0.7;
    const BRIGHTEST_GLINT = 60.0;
    const FILM_DEPTHS_M = vec2f(0.0, 0.015);
    const FILM_LEAST_SINE = 0.05;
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
        * saturate(facet.foam + point.stream.foam * point.body.foam);
    // Mud sends light back from so near the surface that waves shade it, as they would ground.
    let relief = (max(dot(facet.normal, frame.toward_sun), 0.0) - max(frame.toward_sun.y, 0.0)) * point.stream.mud;
    let under = transmitted(point, facet, behind, light + point.sunlight * relief * MUD_RELIEF / PI)
        + subsurface_scattering(point, facet) + bubbles;
    let reflectance = rough_fresnel(-dot(point.ray, facet.normal), facet.variance);
    let clear = mix(under, reflected(point, facet), mix(reflectance, 1.0, ring_sheen(point.rain, point.ray)))
        + min(glints, vec3f(BRIGHTEST_GLINT / frame.exposure));
    // The last millimetres are a film, so the edge is soft even where the water mirrors brightly.
    let film = ramp_over(FILM_DEPTHS_M, point.sheet.thickness * max(abs(point.ray.y), FILM_LEAST_SINE))
        * select(1.0, point.sheet.alpha, point.sheet.is_flowing);
    return mix(behind.rgb, with_foam(point, facet, clear, light), select(1.0, film, point.sheet.shows_land));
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
        behind.a > 0.0 && point.sheet.thickness < NEAR_LAND_M,
    );

    const DEEP_GAIN = 1.3;
    const MIRROR_SHIFT = 0.12;
    const OPEN_WATER_M = 1e4;
    const LIGHT_THROUGH_FOAM = 0.3;
    var deep = point.body.scatter * light * DEEP_GAIN;
    if water.reflection == 1u && point.mirrored > 0.0 {
        let seen = mirror_at(point.uv + facet.normal.xz * MIRROR_SHIFT);
        let path = select(max(seen.a * M_PER_KM - point.sheet.distance, point.shallows.x), OPEN_WATER_M, seen.a == 0.0);
        deep = through_water(point.body, seen.rgb, path, 0.0, light * DEEP_GAIN);
    }
    return with_foam(point, facet, mix(sky, deep, mirrors), light * LIGHT_THROUGH_FOAM);
}

fn land_at(pixel: vec2f, sheet: Sheet) -> vec4f {
    if !sheet.shows_land {
        return vec4f(0.0);
    }
    return textureLoad(land, min(whole2(pixel), textureDimensions(land) - 1u), 0);
}

// Copies the land, and gives each kind of water a depth, so that its shader runs on no other pixel.
@fragment
fn classify(pixel: Pixel) -> Classified {
    let sheet = sheet_at(pixel.position.xy);
    var kind = select(FIRST_LEVEL, SECOND_LEVEL, water.bodies[sheet.body].level == water.mirrored_levels.y);
    kind = select(select(kind, FROM_BELOW, sheet.from_below), TOON, water.bodies[sheet.body].toon == 1u);
    return Classified(land_at(pixel.position.xy, sheet), select(depth_of_class(kind), 1.0, sheet.distance == 0.0));
}

fn point_at(pixel: Pixel) -> ShadingPoint {
    return shading_point(sheet_at(pixel.position.xy), pixel.uv);
}

fn light_texel(light: vec3f, point: ShadingPoint) -> vec4f {
    return vec4f(min(light, vec3f(BRIGHTEST)), point.sheet.distance / M_PER_KM);
}

@fragment
fn above(pixel: Pixel) -> @location(0) vec4f {
    let point = point_at(pixel);
    return light_texel(from_above(point, facet_of(point), land_at(pixel.position.xy, point.sheet)), point);
}

@fragment
fn below(pixel: Pixel) -> @location(0) vec4f {
    let point = point_at(pixel);
    return light_texel(from_below(point, facet_of(point), land_at(pixel.position.xy, point.sheet)), point);
}

@fragment
fn toon(pixel: Pixel) -> @location(0) vec4f {
    let point = point_at(pixel);
    return light_texel(toon_water(point), point);
}
