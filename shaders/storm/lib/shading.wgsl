// The light that a point in the cloud scatters toward the eye.

#import lib/sky
#import storm/lib/air
#import storm/lib/cloud
#import storm/lib/light
#import storm/lib/phase

// Of the march toward the sun, which covers SUN_REACH. The shadow volume has the rest.
override SUN_STEPS: u32 = 4;

var storm_openness: texture_3d<f32>;
var storm_detail_slopes: texture_3d<f32>;

const SUN_REACH = 900.0;
// Each octave stands for light that has scattered more often: it is fainter, and goes deeper.
const OCTAVE_SHARES = vec4f(2.0, 0.75, 0.24, 0.07);
const OCTAVE_DEPTHS = vec4f(0.7, 0.24, 0.08, 0.025);
// The deeper octaves lean to blue, as water takes the red from light that wanders far in it.
const OCTAVE_TINTS = mat4x3f(1.12, 0.97, 0.86, 1.08, 0.97, 0.9, 0.95, 0.98, 1.08, 0.68, 0.95, 1.45);
// A share of the sun that is not worth a march toward it.
const FAINTEST_SUN = 1e-4;
const GRAZING_TINT = vec3f(1.25, 0.92, 0.62);

// The optical depth toward the sun, in steps that grow. The first half of them see the detail.
fn depth_toward_sun(p: vec3f, distance: f32) -> f32 {
    let soft = softness(p.y);
    // A point that a coarse march has put too deep is lit as if it were not, which leaves no speckle.
    let lift = max(-distance - soft - 12.0, 0.0);
    var previous = vec2f(0.0, distance + lift);
    var sum = 0.0;
    for (var i = 1u; i <= SUN_STEPS; i++) {
        let along = SUN_REACH * (exp2(4.6 * f32(i) / f32(SUN_STEPS)) - 1.0) / (exp2(4.6) - 1.0);
        let point = p + storm.toward_sun * along;
        var next = 0.0;
        if along < 100.0 {
            next = cloud_distance(point);
        } else if along < 450.0 {
            next = coarse_distance(point);
        } else {
            next = shape_distance(point);
        }
        next += lift * saturate(1.0 - along / 400.0);
        // The beam widens as it goes, which softens the shadows of far billows.
        let spread = (along + previous.x) * 0.1;
        sum += (along - previous.x) * mean_density(previous.y - spread * 0.3, next - spread * 0.3, soft + spread);
        previous = vec2f(along, next);
    }
    return sum * storm.extinction * length(storm.toward_sun / storm.scale);
}

fn sunlight_at(p: vec3f, world: vec3f, distance: f32, form: f32, phases: vec4f) -> vec3f {
    let beyond = storm_shadows(world + frame.toward_sun * (SUN_REACH / length(model_direction(frame.toward_sun))));
    let arriving = vec4f(beyond.xx, mix(beyond.x, beyond.y, 0.3), beyond.y) * mix(vec4f(1.0), vec4f(form), vec4f(0.9, 1.0, 1.0, 0.8));
    var color = arriving * phases * OCTAVE_SHARES;
    // It fades out before it is skipped, so that no line shows.
    let worth = ramp(FAINTEST_SUN, 2.0 * FAINTEST_SUN, dot(color, vec4f(1.0)));
    if worth == 0.0 {
        return vec3f(0.0);
    }
    color *= exp(-depth_toward_sun(p, distance) * OCTAVE_DEPTHS) * worth;
    // Light that has grazed the rim is redder, and moonlight is held back so that night stays dark.
    let tint = mix(GRAZING_TINT, vec3f(1.0), max(beyond.x, 1.0 - beyond.y)) * (1.0 - 0.55 * frame.night);
    return frame.sunlight * tint * (OCTAVE_TINTS * color);
}

// Per tile of the detail.
fn detail_slope(place: vec3f, depths: vec2f) -> vec3f {
    let slopes = (textureSampleLevel(storm_detail_slopes, tiled, place, 0.0) - 0.5) * (2.0 * STEEPEST_DETAIL);
    return slopes.xyz * depths.x + UP * slopes.w * depths.y;
}

// Points out of the cloud. It is short where the cloud has no clear surface.
fn slope_at(p: vec3f, shape_normal: vec3f) -> vec3f {
    const BACK = vec2f(1.0, -1.0);
    var carved = turned(detail_slope(coarse_place(p), coarse_depths(p.y)), combing(p.y) * BACK);
    if FINE_DETAIL {
        carved += detail_slope(fine_place(p), fine_depths(p.y)).yzx * FINE_SCALE * 0.4 * crispness(p.y);
    }
    let slope = shape_normal + turned(carved, storm.detail_turn * BACK) * (0.8 / DETAIL_TILE);
    return slope * inverseSqrt(dot(slope, slope) + 0.25);
}

// Light wraps far round a cloud, so a face turned away from it still gets some.
fn wrapped(slope: vec3f, toward: vec3f) -> f32 {
    return square(0.55 + 0.45 * dot(slope, toward * inverseSqrt(dot(toward, toward) + 1.0)));
}

// From the sky, and from the sunlit wall across the eye.
fn ambient_at(p: vec3f, slope: vec3f, seen: vec3f) -> vec3f {
    let height = saturate(p.y / HEIGHT);
    let sky_share = (seen.r * (0.45 + 0.75 * seen.r) + 0.06 * seen.g + 0.02) * mix(0.8, 0.55, height) * (1.0 - 0.5 * frame.night);
    let from_sky = frame.skylight * vec3f(0.88, 1.0, 0.98) * (sky_share * square(0.85 + 0.5 * slope.y) + 0.16 * height * height * height);
    let sunlit_wall = vec3f(0.0, HEIGHT, 0.0) - storm.toward_sun * vec3f(RADIUS * 1.3, 0.0, RADIUS * 1.3);
    let from_wall = frame.sunlight * vec3f(0.6, 0.98, 1.4) * 0.017 * wrapped(slope, sunlit_wall - p) * (0.2 * seen.g + seen.r);
    return from_sky + from_wall;
}

fn lamplight_at(p: vec3f, slope: vec3f, seen: vec3f) -> vec3f {
    let orb = lamp_falloff(storm.orb - p, 150.0) * wrapped(slope, storm.orb - p) * (0.08 * seen.g + seen.b);
    let flash = lamp_falloff(storm.flash - p, 500.0) * wrapped(slope, storm.flash - p) * seen.g;
    // Light from within leaks out through the creases, and leaves the billows' heads dark against it.
    let to_glow = storm.glow - p;
    let glow = lamp_falloff(to_glow, 400.0) * exp(length(to_glow) / -900.0) * wrapped(slope, to_glow) * square(1.5 - seen.g);
    return (storm.orb_light * orb + storm.flash_light * flash + storm.glow_light * glow) / PI;
}

// `p` and `world` are one point, in model and world space.
fn cloud_light(p: vec3f, world: vec3f, phases: vec4f) -> vec3f {
    let carved = coarse_carving(p) + fine_carving(p);
    let shape = baked_shape(unswelled(p));
    let distance = shape.w + carved;
    let slope = slope_at(p, shape.xyz);
    let seen = textureSampleLevel(storm_openness, tiled, volume_place(unswelled(p)).xyz, 0.0).rgb;
    // The detail's creases see less than the shape that they are cut into.
    let exposed = clamp(1.0 - carved / 190.0, 0.5, 1.25);
    let form = mix(0.1, 1.6, pow(wrapped(slope, storm.toward_sun * 100.0), 1.5)) * mix(0.3, 1.0, seen.g) * mix(0.3, 1.0, exposed);
    return sunlight_at(p, world, distance, form, phases) + (ambient_at(p, slope, seen) + lamplight_at(p, slope, seen)) * exposed;
}

// Far off, a texel covers whole billows of the deck's top, and one point's light would sparkle.
// This is the share of it that gives way to their mean.
fn deck_blur(p: vec3f, direction: vec3f, footprint: f32) -> f32 {
    let on_top = ramp(1.2, 1.6, length(p.xz) / rim_radius()) * f32(direction.y < 0.0 && p.y > DECK_BOTTOM);
    return ramp(70.0, 260.0, footprint) * on_top * 0.85;
}

// Looking toward the sun, one sees the billows' shaded sides.
fn mean_deck_light(direction: vec3f, phases: vec4f) -> vec3f {
    let reached = vec4f(0.26, 0.5, 0.7, 0.9) * square(0.95 - 0.4 * dot(direction, storm.toward_sun));
    return (frame.sunlight * (OCTAVE_TINTS * (reached * phases * OCTAVE_SHARES))) * (1.0 - 0.55 * frame.night) + frame.skylight * vec3f(0.72, 1.08, 1.0);
}
