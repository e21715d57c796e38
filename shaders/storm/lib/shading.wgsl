// The light that a point in the cloud scatters toward the eye.

#import lib/sky
#import storm/lib/air
#import storm/lib/cloud
#import storm/lib/light
#import volumetrics/lib/phase

// Of the march toward the sun, which covers SUN_REACH. The shadow volume has the rest.
override SUN_STEPS: u32;

var storm_ao: texture_3d<f32>;

const SUN_REACH = 900.0;
// Each octave stands for light that has scattered more often: it is fainter, and goes deeper
// (Wrenninge et al. 2013).
const OCTAVE_SHARES = vec4f(2.0, 0.75, 0.24, 0.07);
const OCTAVE_DEPTHS = vec4f(0.7, 0.24, 0.08, 0.025);
// The deeper octaves lean to blue, as water takes the red from light that wanders far in it.
const OCTAVE_TINTS = mat4x3f(1.12, 0.97, 0.86, 1.08, 0.97, 0.9, 0.95, 0.98, 1.08, 0.68, 0.95, 1.45);
// A share of the sun that is not worth a march toward it.
const FAINTEST_SUN = 1e-4;
const GRAZING_TINT = vec3f(1.25, 0.92, 0.62);
// Moonlight is held back by this share, so that night stays dark.
const MOON_DIMMING = 0.55;

// The optical depth toward the sun, in steps that grow. The first half of them see the detail.
fn optical_depth_to_sun(p: vec3f, distance: f32) -> f32 {
    const DEEPEST_LIT_M = 12.0;
    const STEP_DOUBLINGS = 4.6;
    const FINE_REACH_M = 100.0;
    const COARSE_REACH_M = 450.0;
    const LIFT_FADE_M = 400.0;
    const BEAM_SPREAD = 0.1;
    const BEAM_OUTSET = 0.3;
    let soft = softness(p.y);
    // A point that a coarse march has put too deep is lit as if it were not, which leaves no speckle.
    let lift = max(-distance - soft - DEEPEST_LIT_M, 0.0);
    var previous = vec2f(0.0, distance + lift);
    var sum = 0.0;
    for (var i = 1u; i <= SUN_STEPS; i++) {
        let along = SUN_REACH * (exp2(STEP_DOUBLINGS * f32(i) / f32(SUN_STEPS)) - 1.0) / (exp2(STEP_DOUBLINGS) - 1.0);
        let point = p + storm.toward_sun * along;
        var next = 0.0;
        if along < FINE_REACH_M {
            next = cloud_distance(point);
        } else if along < COARSE_REACH_M {
            next = coarse_distance(point);
        } else {
            next = shape_distance(point);
        }
        next += lift * saturate(1.0 - along / LIFT_FADE_M);
        // The beam widens as it goes, which softens the shadows of far billows.
        let spread = (along + previous.x) * BEAM_SPREAD;
        sum += (along - previous.x)
            * mean_density(previous.y - spread * BEAM_OUTSET, next - spread * BEAM_OUTSET, soft + spread);
        previous = vec2f(along, next);
    }
    return sum * storm.extinction * length(storm.toward_sun / storm.scale);
}

fn sunlight_at(p: vec3f, world: vec3f, distance: f32, form: f32, phases: vec4f) -> vec3f {
    const THIRD_OCTAVE_SEEPING = 0.3;
    const OCTAVE_MODELLING = vec4f(0.9, 1.0, 1.0, 0.8);
    let beyond = storm_shadows(world + frame.toward_sun * (SUN_REACH / length(model_direction(frame.toward_sun))));
    let arriving = vec4f(beyond.xx, mix(beyond.x, beyond.y, THIRD_OCTAVE_SEEPING), beyond.y)
        * mix(vec4f(1.0), vec4f(form), OCTAVE_MODELLING);
    var color = arriving * phases * OCTAVE_SHARES;
    // It fades out before it is skipped, so that no line shows.
    let worth = ramp(FAINTEST_SUN, 2.0 * FAINTEST_SUN, dot(color, vec4f(1.0)));
    if worth == 0.0 {
        return vec3f(0.0);
    }
    color *= exp(-optical_depth_to_sun(p, distance) * OCTAVE_DEPTHS) * worth;
    // Light that has grazed the rim is redder.
    let tint = mix(GRAZING_TINT, vec3f(1.0), max(beyond.x, 1.0 - beyond.y)) * (1.0 - MOON_DIMMING * frame.night);
    return frame.sunlight * tint * (OCTAVE_TINTS * color);
}

// Points out of the cloud. It is short where the cloud has no clear surface.
fn slope_at(p: vec3f, shape_normal: vec3f) -> vec3f {
    const BACK = vec2f(1.0, -1.0);
    const FINE_SLOPE = 0.4;
    const DETAIL_SLOPE = 0.8;
    const NORMAL_SOFTENING = 0.25;
    var carved = rotate_y(detail_slope(coarse_place(p), coarse_depths(p.y)), combing(p.y) * BACK);
    if FINE_DETAIL {
        carved += detail_slope(fine_place(p), fine_depths(p.y)).yzx * FINE_SCALE * FINE_SLOPE * crispness(p.y);
    }
    let slope = shape_normal + rotate_y(carved, storm.detail_turn * BACK) * (DETAIL_SLOPE / DETAIL_TILE);
    return slope * inverseSqrt(dot(slope, slope) + NORMAL_SOFTENING);
}

// Light wraps far round a cloud, so a face turned away from it still gets some.
fn wrap_lighting(slope: vec3f, toward: vec3f) -> f32 {
    const SIDE_ON = 0.55;
    const WRAP = 0.45;
    return square(SIDE_ON + WRAP * dot(slope, toward * inverseSqrt(dot(toward, toward) + 1.0)));
}

// From the sky, and from the sunlit wall across the eye.
fn ambient_at(p: vec3f, slope: vec3f, visibility: vec3f) -> vec3f {
    const SKY_GAIN = vec2f(0.8, 0.55); // at the foot, and at the rim
    const SKY_TINT = vec3f(0.88, 1.0, 0.98);
    const RIM_SKYLIGHT = 0.16;
    const WALL_RADII = 1.3;
    const BOUNCE_TINT = vec3f(0.6, 0.98, 1.4);
    const BOUNCE_SHARE = 0.017;
    let height = saturate(p.y / HEIGHT);
    let sky_share = (visibility.r * (0.45 + 0.75 * visibility.r) + 0.06 * visibility.g + 0.02)
        * mix_over(SKY_GAIN, height) * (1.0 - 0.5 * frame.night);
    let from_sky = frame.skylight * SKY_TINT
        * (sky_share * square(0.85 + 0.5 * slope.y) + RIM_SKYLIGHT * height * height * height);
    let sunlit_wall = vec3f(0.0, HEIGHT, 0.0) - storm.toward_sun * vec3f(RADIUS * WALL_RADII, 0.0, RADIUS * WALL_RADII);
    let from_wall = frame.sunlight * BOUNCE_TINT * BOUNCE_SHARE * wrap_lighting(slope, sunlit_wall - p)
        * (0.2 * visibility.g + visibility.r);
    return from_sky + from_wall;
}

fn lamplight_at(p: vec3f, slope: vec3f, visibility: vec3f) -> vec3f {
    const ORB_LEAK = 0.08;
    const GLOW_SIZE_M = 400.0;
    const GLOW_REACH_M = 900.0;
    let orb = lamp_falloff(storm.orb - p, ORB_SIZE_M) * wrap_lighting(slope, storm.orb - p)
        * (ORB_LEAK * visibility.g + visibility.b);
    let flash = lamp_falloff(storm.flash - p, FLASH_SIZE_M) * wrap_lighting(slope, storm.flash - p) * visibility.g;
    // Light from within leaks out through the creases, and leaves the billows' heads dark against it.
    let to_glow = storm.glow - p;
    let glow = lamp_falloff(to_glow, GLOW_SIZE_M) * exp(length(to_glow) / -GLOW_REACH_M) * wrap_lighting(slope, to_glow)
        * square(1.5 - visibility.g);
    return (storm.orb_light * orb + storm.flash_light * flash + storm.glow_light * glow) / PI;
}

// `p` and `world` are one point, in model and world space.
fn cloud_light(p: vec3f, world: vec3f, phases: vec4f) -> vec3f {
    const CREASE_DEPTH_M = 190.0;
    const MOST_EXPOSED = 1.25;
    const FACING_GAIN = vec2f(0.1, 1.6);
    const FACING_EXPONENT = 1.5;
    const OCCLUDED_GAIN = vec2f(0.3, 1.0);
    let carved = coarse_carving(p) + fine_carving(p);
    let shape = baked_shape(unswelled(p));
    let distance = shape.w + carved;
    let slope = slope_at(p, shape.xyz);
    let visibility = textureSampleLevel(storm_ao, tiled, volume_place(unswelled(p)).xyz, 0.0).rgb;
    // The detail's creases see less than the shape that they are cut into.
    let exposed = clamp(1.0 - carved / CREASE_DEPTH_M, 0.5, MOST_EXPOSED);
    let form = mix_over(FACING_GAIN, pow(wrap_lighting(slope, storm.toward_sun * 100.0), FACING_EXPONENT))
        * mix_over(OCCLUDED_GAIN, visibility.g) * mix_over(OCCLUDED_GAIN, exposed);
    return sunlight_at(p, world, distance, form, phases)
        + (ambient_at(p, slope, visibility) + lamplight_at(p, slope, visibility)) * exposed;
}

// Far off, a texel covers whole billows of the deck's top, and one point's light would sparkle.
// This is the share of it that gives way to their mean.
fn deck_blur(p: vec3f, direction: vec3f, footprint: f32) -> f32 {
    const DECK_RIM_RADII = vec2f(1.2, 1.6);
    const BLURRED_FOOTPRINTS_M = vec2f(70.0, 260.0);
    const MOST_BLUR = 0.85;
    let on_top = ramp_over(DECK_RIM_RADII, length(p.xz) / rim_radius()) * f32(direction.y < 0.0 && p.y > DECK_BOTTOM);
    return ramp_over(BLURRED_FOOTPRINTS_M, footprint) * on_top * MOST_BLUR;
}

// Looking toward the sun, one sees the billows' shaded sides.
fn mean_deck_light(direction: vec3f, phases: vec4f) -> vec3f {
    const OCTAVES_REACHING = vec4f(0.26, 0.5, 0.7, 0.9);
    const SIDE_LIT = 0.95;
    const BACKLIT_LOSS = 0.4;
    const DECK_SKY_TINT = vec3f(0.72, 1.08, 1.0);
    let reached = OCTAVES_REACHING * square(SIDE_LIT - BACKLIT_LOSS * dot(direction, storm.toward_sun));
    return (frame.sunlight * (OCTAVE_TINTS * (reached * phases * OCTAVE_SHARES))) * (1.0 - MOON_DIMMING * frame.night)
        + frame.skylight * DECK_SKY_TINT;
}
