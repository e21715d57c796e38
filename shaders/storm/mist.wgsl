// The mist in the eye, summed front to back along a coarse grid of the view's rays. Where the rim
// shades it there are shafts; the orb and flashes give it halos. This is volumetric fog in froxels (Wronski 2014).

#import storm/lib/air
#import storm/lib/light
#import volumetrics/lib/phase

override STEPS_PER_SLICE: u32;

var result: texture_storage_3d<rgba16float, write>;

// Per model unit.
const EYE_MIST = 4.5e-5;
const RAIN_MIST = 2.2e-4;
const SHAFT_STRENGTH = 13.0;
const MIST_HEIGHT = 3000.0;
const MIST_TINT = vec3f(0.8, 0.97, 1.2);

// The mean of `lamp_falloff` along a stretch of a ray, in closed form, so that halos have no bands (Sun et al. 2005).
fn mean_falloff(to_lamp: vec3f, direction: vec3f, stretch: f32, size: f32) -> f32 {
    const SQUARE_KM = 1e6;
    let along = dot(to_lamp, direction);
    let miss_squared = max(dot(to_lamp, to_lamp) - along * along, 0.0) + size * size;
    let miss = sqrt(miss_squared);
    return SQUARE_KM * atan2(stretch * miss, miss_squared - along * (stretch - along)) / (miss * stretch);
}

// Extinction in x; in y, how far the point is into the daylight that comes in under the deck.
fn mist_at(p: vec3f) -> vec2f {
    const WALL_STARTS = 0.85;
    const WALL_WHOLE = 1.4; // in the eye's radii
    const RAIN_HEIGHTS_M = vec2f(250.0, 0.0);
    const OUTER_AIR = 0.5;
    // From outside, it is dark under the storm.
    const DAYLIGHT_ENDS_M = vec2f(23000.0, 18000.0);
    const DAYLIGHT_STARTS = 1.5;
    const DAYLIGHT_WHOLE = 4.0;
    let radius = length(p.xz);
    let under_wall = ramp(RADIUS * WALL_STARTS, RADIUS * WALL_WHOLE, radius) * ramp_over(RAIN_HEIGHTS_M, p.y)
        * ramp(SHELF_RADIUS, BODY_RADIUS, radius);
    let open_air = EYE_MIST * exp(-max(p.y, 0.0) / MIST_HEIGHT) * ramp(CEILING, DECK_BOTTOM, p.y);
    let daylight = ramp(RADIUS * DAYLIGHT_STARTS, RADIUS * DAYLIGHT_WHOLE, radius)
        * ramp_over(DAYLIGHT_ENDS_M, radius);
    let thinning = mix(1.0, OUTER_AIR, ramp(OUTER_FACE_M.x, BODY_RADIUS, radius));
    return vec2f(open_air * thinning + RAIN_MIST * under_wall, under_wall * daylight);
}

fn sunlight_in_air(position: vec3f) -> f32 {
    const DIRECT_STRENGTH = 0.8;
    let light = storm_shadows(position);
    return light.r * DIRECT_STRENGTH + light.b * SHAFT_STRENGTH;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const FARTHEST_START_M = 1e6;
    const ANISOTROPY = 0.6;
    const ISOTROPIC_SHARE = 0.6;
    const SKY_AT_HORIZON = 0.6;
    const SUN_AT_HORIZON = vec3f(0.12, 0.13, 0.11);
    let size = textureDimensions(result);
    if any(id.xy >= size.xy) {
        return;
    }
    let ray = ray_at((vec2f(id.xy) + 0.5) / vec2f(size.xy));
    let start = view.eye + ray * min(ray_start(ray), FARTHEST_START_M);
    let origin = model_position(start);
    let heading = model_direction(ray);
    let direction = normalize(heading);
    let sunlight = frame.sunlight
        * mix(henyey_greenstein(dot(ray, frame.toward_sun), ANISOTROPY), 0.25 / PI, ISOTROPIC_SHARE);
    let horizon_light = frame.skylight * SKY_AT_HORIZON + frame.sunlight * SUN_AT_HORIZON;

    const ORB_HALO_M = 90.0;
    var sum = vec4f(0.0, 0.0, 0.0, 1.0);
    var near = 0.0;
    textureStore(result, vec3u(id.xy, 0u), sum);
    for (var slice = 1u; slice < size.z; slice++) {
        let far = square(f32(slice) / f32(size.z - 1u)) * storm_light.mist_range;
        var sunlit = 0.0;
        for (var i = 0u; i < STEPS_PER_SLICE; i++) {
            sunlit += sunlight_in_air(start + ray * mix(near, far, (f32(i) + 0.5) / f32(STEPS_PER_SLICE)));
        }
        let p = origin + heading * near;
        let stretch = (far - near) * length(heading);
        let mist = mist_at(p + direction * stretch * 0.5);
        let lamps = storm.orb_light * mean_falloff(storm.orb - p, direction, stretch, ORB_HALO_M)
            + storm.flash_light * mean_falloff(storm.flash - p, direction, stretch, FLASH_SIZE_M);
        let lit = (sunlight * sunlit / f32(STEPS_PER_SLICE) + lamps * 0.25 / PI) * MIST_TINT + eye_light();
        let transmittance = exp(-mist.x * storm.mist * stretch);
        sum = vec4f(sum.rgb + mix(lit, horizon_light, mist.y) * sum.a * (1.0 - transmittance), sum.a * transmittance);
        textureStore(result, vec3u(id.xy, slice), sum);
        near = far;
    }
}
