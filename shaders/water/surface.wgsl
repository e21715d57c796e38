// Shades the water's G-buffer: Fresnel between what is mirrored and what lies under, glints, the
// light in crests, and foam.

#import lib/fullscreen
#import water/lib/foam
#import water/lib/submerged
#import water/lib/toon

// The kinds of pixel. The first level's pass also takes water that has no mirror.
const FIRST_LEVEL = 0u;
const SECOND_LEVEL = 1u;
const FROM_BELOW = 2u;
const TOON = 3u;

// The kind that this pass shades. Both levels look alike.
override LOOK: u32 = FIRST_LEVEL;

var land: texture_2d<f32>;
var reflection: texture_2d<f32>;
var refraction: texture_2d<f32>;

// One pixel's waves.
struct Facet {
    normal: vec3f,
    // The slope that shifts the bed. All of the ripples' would scramble it.
    lens: vec2f,
    variance: f32,
    foam: f32,
}

// Gusts roughen the water in drifting patches, most of all on lakes. From afar, where their tile
// would show, they hand over to calms and breezes kilometres wide.
fn gusts_at(spot: Spot) -> f32 {
    let near = pattern(SMOOTH_NOISE, spot.place / 610.0 + scroll(frame.wind_toward * -0.002), round(log2(spot.blurred * 0.4)));
    let gust = near.a + near.b * 0.4 - 0.7;
    let afar = ramp(1200.0, 4000.0, spot.sheet.distance);
    if afar == 0.0 {
        return gust;
    }
    return mix(gust, (pattern(SMOOTH_NOISE, spot.place / 47e3, 1.0).a - 0.5) * 0.7, afar);
}

fn facet_of(spot: Spot) -> Facet {
    let body = spot.body;
    let gust = 1.0 + gusts_at(spot) * select(3.2, 1.5, spot.sheet.body == OCEAN);
    let shares = cascade_shares(body, spot.shallows.x) * mix(vec4f(1.0), vec4f(clamp(gust, 0.15, 1.7)), vec4f(0.0, 0.2, 0.8, 1.0));
    let waves = waves_at(spot.place, shares, spot.sharp, spot.blurred);

    var foam = whitecap_foam(waves.squeeze, shares);
    if spot.shallows.y < 150.0 {
        let depth = min(spot.sheet.thickness * abs(spot.ray.y) + 0.02, max(spot.shallows.x, 0.0) + 0.3);
        foam = max(foam, surf_foam(body, surf_at(body, spot.place, spot.shallows), depth) * ramp(30.0, 4.0, spot.sharp));
    }
    let slope = waves.slope + spot.wake.xy + spot.rain.xy;
    return Facet(normal_of(slope), mix(waves.broad_slope, slope, 0.3) + spot.wake.xy * 0.7, waves.variance + spot.rain.z, max(foam, spot.wake.z) * body.foam);
}

fn has_mirror(spot: Spot) -> bool {
    return any(water.mirrored_levels == vec2f(spot.body.level)) && spot.sheet.from_below == (water.mirrored_from_below == 1u);
}

fn mirror_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(reflection, clamped, uv, 0.0);
}

// What the mirror shows along a reflected ray, and how far that can be trusted.
fn mirrored(spot: Spot, bounce: vec3f, spread: f32) -> vec4f {
    // A wave that stands well off the mirror's plane would show things where they cannot be.
    let off_plane = abs(spot.position.y - spot.body.level) / spot.sheet.distance;
    let aligned = ramp(0.55, 0.15, abs(bounce.y + spot.ray.y)) * ramp(0.25, 0.1, off_plane);
    if aligned == 0.0 {
        return vec4f(0.0);
    }
    // Near things move less in the mirror than far ones, so a post stays on its own reflection.
    let behind = clamp(mirror_at(spot.uv).a * 1000.0 - spot.sheet.distance, 0.0, spot.sheet.distance * 1.5 + 10.0);
    let image = spot.ray * spot.sheet.distance + bounce * vec3f(1.0, -1.0, 1.0) * behind;
    let clip = view.clip_from_relative * vec4f(image, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    // Rough water draws a reflection out toward the eye.
    let smear = vec2f(0.0, min(spread * 0.16 * behind / (behind + spot.sheet.distance), 0.02) / length(view.up));
    let seen = (mirror_at(uv - smear * 0.6) + mirror_at(uv + smear * 0.6)) * 0.5;
    let on_screen = ramp(0.75, 0.5, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    // The sky's light comes truer from the environment map, once waves throw rays far about.
    let scattered = ramp(0.05, 0.2, spread + distance(bounce, spot.ray * vec3f(1.0, -1.0, 1.0)) * 0.5 + spot.body.wave_height * 0.2);
    let distant = saturate(seen.a / SKY_KM);
    return vec4f(seen.rgb, on_screen * (1.0 - distant * scattered) * aligned);
}

fn reflected(spot: Spot, facet: Facet) -> vec3f {
    let spread = sqrt(facet.variance);
    var bounce = reflect(spot.ray, facet.normal);
    // A ray that would dive meets the next wave and rises again.
    bounce.y = sqrt(square(bounce.y) + facet.variance * 0.9);
    bounce = normalize(bounce);
    var mirror = vec4f(0.0);
    if water.reflection == 1u && has_mirror(spot) {
        mirror = mirrored(spot, normalize(mix(bounce, reflect(spot.ray, facet.normal), 0.6 * ramp(0.0, 0.05, reflect(spot.ray, facet.normal).y))), spread);
    }
    if mirror.a == 1.0 {
        return mirror.rgb;
    }
    return mix(environment_light(bounce, spread), mirror.rgb, mirror.a);
}

// The light that comes up through the surface.
fn transmitted(spot: Spot, facet: Facet, behind: vec4f, light: vec3f) -> vec3f {
    let thickness = spot.sheet.thickness;
    if water.refraction == 0u {
        let alpha = select(spot.sheet.alpha, saturate(spot.shallows.x / 4.0), spot.sheet.body == OCEAN);
        return mix(behind.rgb, spot.body.scatter * light, select(1.0, alpha, spot.sheet.shows_land && behind.a > 0.0));
    }
    var bed = vec4f(behind.rgb, thickness);
    if has_mirror(spot) {
        let shift = facet.lens * min(thickness * abs(spot.ray.y), 2.5) * -0.4;
        let uv = uv_of_clip(view.clip_from_relative * vec4f(spot.ray * spot.sheet.distance - vec3f(shift.x, 0.0, shift.y), 1.0));
        let seen = textureSampleLevel(refraction, clamped, uv, 0.0);
        let seen_thickness = seen.a * 1000.0 - spot.sheet.distance;
        // Where the view saw nothing its colour is black, and the path through the water is long.
        let path = select(clamp(seen_thickness, thickness * 0.5, max(thickness, 0.0) * 2.0 + 3.0), thickness, seen_thickness < 0.0);
        bed = mix(bed, vec4f(seen.rgb, path), ramp(THIN_WATER * 0.4, THIN_WATER, thickness));
    }
    // The ray bends down as it enters, and so reaches the bed's depth sooner than it seems to.
    let dip = sqrt(1.0 - (1.0 - square(spot.ray.y)) / square(WATER_INDEX));
    return through_water(spot.body, bed.rgb, bed.a * max(abs(spot.ray.y), 0.08) / dip, dip, light);
}

// Sunlight that enters the back of a wave and leaves through its face.
fn crest_light(spot: Spot, facet: Facet) -> vec3f {
    let body = spot.body;
    let rise = saturate((spot.position.y - body.level) / (body.wave_height * 0.8 + 0.05) + 0.3);
    let face = saturate(0.2 - 3.0 * dot(facet.normal.xz, spot.ray.xz));
    let backlit = square(square(0.5 + 0.5 * dot(spot.ray, frame.toward_sun)));
    let tint = exp(-body.extinction_per_m * 5.0) * mix(vec3f(0.25, 1.0, 0.5), normalize(body.scatter + 1e-4), 0.18);
    let light = spot.sunlight * (0.02 + 0.26 * backlit) + ambient_light(UP) * 0.22;
    // Far off, only the tops of waves are seen, and all of them would glow.
    return tint * light * rise * rise * face * saturate(body.wave_height) / (1.0 + square(spot.sheet.distance / (body.wave_height * 18.0 + 1.0)));
}

fn with_foam(spot: Spot, facet: Facet, clear: vec3f, light: vec3f) -> vec3f {
    // Whitecaps too far off to make out still pale the sea.
    let distant = sea.whitecap_cover * spot.body.cascades.x * spot.body.foam * ramp(0.003, 0.03, spot.sharp / sea.tiles.x);
    var lace = vec2f(0.0, 0.8);
    if facet.foam > 0.0 {
        lace = foam_lace(spot.place, facet.foam, min(3.5 + 4.0 * spot.body.wave_height, 11.0), sqrt(spot.sharp * spot.blurred) * 0.7);
    }
    let white = light + spot.sunlight * (saturate(dot(facet.normal, frame.toward_sun) * 0.7 + 0.3) - max(frame.toward_sun.y, 0.0)) / PI;
    return mix(clear, white * lace.y * vec3f(0.8, 0.9, 0.92), saturate(max(lace.x, distant)));
}

fn from_above(spot: Spot, facet: Facet, behind: vec4f) -> vec3f {
    var light = downwelling(spot.sunlight);
    var glints = glint(facet.normal, -spot.ray, facet.variance, Lamp(frame.toward_sun, spot.sunlight, 0.006));
    for (var index = 0u; index < lamp_count(); index++) {
        let lamp = lamp_at(index, spot.position);
        if lamp.irradiance.g > 0.0 {
            glints += glint(facet.normal, -spot.ray, facet.variance, lamp);
            light += lamp.irradiance * max(lamp.toward.y, 0.0) / PI;
        }
    }
    // Bubbles under foam turn the water milky.
    let bubbles = exp(-spot.body.extinction_per_m * 3.0) * light * saturate(facet.foam) * 0.16;
    let under = transmitted(spot, facet, behind, light) + crest_light(spot, facet) + bubbles;
    let clear = mix(under, reflected(spot, facet), rough_fresnel(-dot(spot.ray, facet.normal), facet.variance)) + min(glints, vec3f(60.0 / frame.exposure));
    // The last millimetres are a film, so the edge is soft even where the water mirrors brightly.
    let film = ramp(0.0, 0.015, spot.sheet.thickness * max(abs(spot.ray.y), 0.05));
    return mix(behind.rgb, with_foam(spot, facet, clear, light), select(1.0, film, spot.sheet.shows_land));
}

// The whole sky crowds into Snell's window. Outside it, the surface mirrors the deep.
fn from_below(spot: Spot, facet: Facet, behind: vec4f) -> vec3f {
    let light = downwelling(spot.sunlight);
    let cosine = max(dot(spot.ray, facet.normal), 1e-3);
    let blur = sqrt(facet.variance) * 0.5 + 0.004;
    let mirrors = (fresnel(max(cosine - blur, 1e-3), 1.0 / WATER_INDEX) + fresnel(min(cosine + blur, 1.0), 1.0 / WATER_INDEX)) * 0.5;
    let leaving = normalize(refract(spot.ray, -facet.normal, WATER_INDEX) + spot.ray * vec3f(1e-3, 0.0, 1e-3) + UP * 1e-4);
    let sun = spot.sunlight * 0.03 / (square(distance(leaving, frame.toward_sun)) * 4.0 + 0.002 + facet.variance);
    let sky = select(environment_light(leaving, blur) * square(WATER_INDEX) + sun, behind.rgb, behind.a > 0.0 && spot.sheet.thickness < 4.0);

    var deep = spot.body.scatter * light * 1.3;
    if water.reflection == 1u && has_mirror(spot) {
        let seen = mirror_at(spot.uv + facet.normal.xz * 0.12);
        let path = select(max(seen.a * 1000.0 - spot.sheet.distance, spot.shallows.x), 1e4, seen.a == 0.0);
        deep = through_water(spot.body, seen.rgb, path, 0.0, light * 1.3);
    }
    return with_foam(spot, facet, mix(sky, deep, mirrors), light * 0.3);
}

fn land_at(pixel: vec2f, sheet: Sheet) -> vec4f {
    if !sheet.shows_land {
        return vec4f(0.0);
    }
    return textureLoad(land, min(whole2(pixel), textureDimensions(land) - 1u), 0);
}

// Copies the land, and gives each kind of water a depth, so that its shader runs on no other pixel.
@fragment
fn sort(pixel: Pixel) -> Sorted {
    let sheet = sheet_at(pixel.position.xy);
    var kind = select(FIRST_LEVEL, SECOND_LEVEL, bodies[sheet.body].level == water.mirrored_levels.y);
    kind = select(select(kind, FROM_BELOW, sheet.from_below), TOON, bodies[sheet.body].toon == 1u);
    return Sorted(land_at(pixel.position.xy, sheet), select(depth_of_kind(kind), 1.0, sheet.distance == 0.0));
}

@vertex
fn main_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) kind: u32) -> Pixel {
    return covering(index, depth_of_kind(kind));
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let spot = spot_of(sheet_at(pixel.position.xy), pixel.uv);
    var light: vec3f;
    if LOOK == TOON {
        light = toon_water(spot);
    } else if LOOK == FROM_BELOW {
        light = from_below(spot, facet_of(spot), land_at(pixel.position.xy, spot.sheet));
    } else {
        light = from_above(spot, facet_of(spot), land_at(pixel.position.xy, spot.sheet));
    }
    return vec4f(min(light, vec3f(BRIGHTEST)), spot.sheet.distance / 1000.0);
}
