// The light that a point in the cloud scatters toward the eye.

#import lib/sky
#import storm/lib/air
#import storm/lib/cloud
#import storm/lib/light
#import volumetrics/lib/beam
#import volumetrics/lib/phase

var storm_ao: texture_3d<f32>;

// Of the march toward the sun, at the rim. The shadow volume has the rest.
const SUN_REACH = 900.0;
// Each octave stands for light that has scattered more often: it is fainter, and goes deeper
// (Wrenninge et al. 2013).
const OCTAVE_SHARES = vec4f(1.45, 0.55, 0.2, 0.065);
const OCTAVE_DEPTHS = vec4f(0.7, 0.24, 0.08, 0.025);
// The deeper octaves lean to blue, as water takes the red from light that wanders far in it.
const OCTAVE_TINTS = mat4x3f(1.06, 0.98, 0.95, 1.02, 0.98, 1.02, 0.88, 0.98, 1.25, 0.66, 0.96, 1.6);
// A share of the sun that is not worth a march toward it.
const FAINTEST_SUN = 1e-4;
const GRAZING_TINT = vec3f(1.15, 0.95, 0.8);
// Moonlight is held back by this share, so that night stays dark.
const MOON_DIMMING = 0.55;
// Below this, light reaches the wall through its rain and its veils.
const VEILED_HEIGHT_M = 1800.0;

fn sunlight_at(p: vec3f, world: vec3f, here: Cloud, openness: f32, phases: vec4f) -> vec3f {
    const THIRD_OCTAVE_SEEPING = 0.3;
    const FOOT_SUNLIGHT = 0.5;
    const RIM_M = 7000.0;
    const MOST_REACHES = 3.0;
    // Light that has scattered often comes from all sides, and less of it into a hollow.
    const OCTAVE_OCCLUSION = vec4f(0.75, 0.9, 1.0, 1.0);
    let reach = SUN_REACH * clamp(length(p.xz) / RIM_M, 1.0, MOST_REACHES);
    let metres_per_unit = length(storm.toward_sun / storm.scale);
    let beyond = storm_shadows(world + frame.toward_sun * reach * metres_per_unit);
    let arriving = vec4f(beyond.xx, mix(beyond.x, beyond.y, THIRD_OCTAVE_SEEPING), beyond.y);
    let unveiled = mix(FOOT_SUNLIGHT, 1.0, saturate(p.y / VEILED_HEIGHT_M));
    var color = arriving * phases * OCTAVE_SHARES * unveiled * mix(vec4f(1.0), vec4f(openness), OCTAVE_OCCLUSION);
    // It fades out before it is skipped, so that no line shows.
    let worth = ramp(FAINTEST_SUN, 2.0 * FAINTEST_SUN, dot(color, vec4f(1.0)));
    if worth == 0.0 {
        return vec3f(0.0);
    }
    let depth = cloud_along(p, here, storm.toward_sun * reach) * storm.extinction * metres_per_unit;
    color *= exp(-depth * OCTAVE_DEPTHS) * worth;
    // Light that has grazed the rim is redder.
    let tint = mix(GRAZING_TINT, vec3f(1.0), max(beyond.x, 1.0 - beyond.y)) * (1.0 - MOON_DIMMING * frame.night);
    return frame.sunlight * tint * (OCTAVE_TINTS * color);
}

// The share of the open eye's light that the detail about a point lets through. It is 1 on the whole.
fn exposure_at(p: vec3f, here: Cloud) -> f32 {
    const REACH_M = 90.0;
    const INWARD = 0.45;
    const SHADED_DEPTH_M = 200.0;
    const CREASE_DEPTH_M = 320.0;
    const GAINS = vec2f(1.3, 0.52);
    let inward = -p.xz * inverseSqrt(dot(p.xz, p.xz) + 1.0) * INWARD * f32(dot(p.xz, p.xz) < square(OUTER_FACE_M.x));
    let above = cloud_at(p + vec3f(inward.x, 1.0, inward.y) * REACH_M, false).distance;
    let covered = saturate(0.3 + (0.5 * here.distance - above - 0.5 * lift_of(here)) / SHADED_DEPTH_M);
    return mix_over(GAINS, covered) * clamp(1.0 - here.carved / CREASE_DEPTH_M, 0.6, 1.3);
}

// From the sky, and from the sunlit wall across the eye.
fn ambient_at(p: vec3f, visibility: vec3f) -> vec3f {
    const SKY_GAIN = vec2f(0.72, 0.52); // at the foot, and at the rim
    const SKY_TINT = vec3f(1.1, 1.0, 0.93);
    const RIM_SKYLIGHT = 0.26;
    const BOUNCE_TINT = vec3f(0.72, 0.96, 1.35);
    const BOUNCE_SHARE = 0.011;
    let height = saturate(p.y / HEIGHT);
    let sky_share = (visibility.r * (0.45 + 0.75 * visibility.r) + 0.06 * visibility.g + 0.02)
        * mix_over(SKY_GAIN, height) * (1.0 - 0.5 * frame.night);
    return frame.skylight * SKY_TINT * (sky_share + RIM_SKYLIGHT * height * height * height)
        + frame.sunlight * BOUNCE_TINT * BOUNCE_SHARE * (0.2 * visibility.g + visibility.r);
}

fn lamplight_at(p: vec3f, visibility: vec3f) -> vec3f {
    const ALBEDO = 0.6;
    const ORB_LEAK = 0.08;
    const GLOW_SIZE_M = 400.0;
    const GLOW_REACH_M = 900.0;
    const GLOW_SHARE = 0.55;
    const FLASH_SHARE = 1.3;
    let orb = lamp_falloff(storm.orb - p, ORB_SIZE_M) * (ORB_LEAK * visibility.g + visibility.b);
    let flash = lamp_falloff(storm.flash - p, FLASH_SIZE_M) * visibility.g * FLASH_SHARE;
    // Light from within leaks out through the creases, and leaves the billows' heads dark against it.
    let to_glow = storm.glow - p;
    let glow = lamp_falloff(to_glow, GLOW_SIZE_M) * exp(length(to_glow) / -GLOW_REACH_M) * square(1.5 - visibility.g);
    return (storm.orb_light * orb + storm.flash_light * flash + storm.glow_light * glow * GLOW_SHARE) * (ALBEDO / PI);
}

// `p` and `world` are one point, in model and world space.
fn cloud_light(p: vec3f, world: vec3f, phases: vec4f) -> vec3f {
    const DEPTH_GAIN = vec2f(0.55, 1.0);
    const OCCLUDED_GAIN = vec2f(0.35, 1.0);
    let here = cloud_at(p, true);
    let visibility = textureSampleLevel(storm_ao, tiled, volume_place(log_polar(p)), 0.0).rgb;
    let exposed = exposure_at(p, here) * mix_over(DEPTH_GAIN, saturate(p.y / VEILED_HEIGHT_M));
    return sunlight_at(p, world, here, mix_over(OCCLUDED_GAIN, visibility.g) * exposed, phases)
        + (ambient_at(p, visibility) + lamplight_at(p, visibility)) * exposed;
}
