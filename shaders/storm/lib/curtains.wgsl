// Rain that hangs under the wall: streaked sheets on a few cylinders about the axis.

#import storm/lib/air
#import storm/lib/cloud

const SHEETS = 3u;
// How far the rain trails behind the turning cloud for each metre that it falls.
const SLANT = 0.55;

struct Curtain {
    opacity: f32,
    // In model units along the ray.
    along: f32,
}

const CURTAIN_TOP_M = 330.0;

fn sheet_opacity(p: vec3f, radius: f32) -> f32 {
    const SHOWER_TILE_M = 4300.0;
    const STREAK_SQUASH = 0.07;
    const STREAK_TILE_M = 1500.0;
    const SHOWER_NOISE = vec2f(0.42, 0.72);
    const STREAKINESS = 0.3;
    const MOST_OPACITY = 0.8;
    let level = p.xz + vec2f(-p.z, p.x) * (p.y * SLANT * clamp(storm.curl, -1.0, 1.0) / radius);
    let shower = textureSampleLevel(cloud_detail, tiled, vec3f(level.x, radius, level.y) / SHOWER_TILE_M, 0.0).a;
    let streaks = textureSampleLevel(
        cloud_detail,
        tiled,
        vec3f(level.x, p.y * STREAK_SQUASH, level.y) / STREAK_TILE_M + vec3f(0.0, storm.rise, 0.0),
        0.0,
    ).g;
    let present = ramp(CURTAIN_TOP_M, 0.0, p.y) * ramp(storm.ground - 1.0, storm.ground * 0.85, p.y);
    return ramp_over(SHOWER_NOISE, shower + (streaks - 0.5) * STREAKINESS) * present * MOST_OPACITY;
}

// How far along a ray it passes nearest to the axis, and half of its length within this radius.
fn chord_of(origin: vec3f, direction: vec3f, radius: f32) -> vec2f {
    let level_squared = max(dot(direction.xz, direction.xz), 1e-6);
    let closest = -dot(origin.xz, direction.xz) / level_squared;
    let miss = origin.xz + direction.xz * closest;
    return vec2f(closest, sqrt(max(radius * radius - dot(miss, miss), 0.0) / level_squared));
}

// The sheets that a ray crosses before `limit`, merged into one: those about the eye or, from outside, those behind
// the shelf cloud.
fn curtain_along(origin: vec3f, direction: vec3f, limit: f32) -> Curtain {
    const FIRST_SHEET = 1.06;
    const SHEET_SPACING = 0.3; // in the eye's radii
    const FADE_M = vec2f(0.0, 700.0);
    const OPAQUE_PATH_M = 40.0;
    let beyond = length(origin.xz) - OUTER_FACE_M.x;
    let side = select(1.0, -1.0, beyond > 0.0);
    let first = select(RADIUS * FIRST_SHEET, BODY_RADIUS + RADIUS * 0.5, beyond > 0.0);
    let strength = saturate(storm.extinction * OPAQUE_PATH_M) * saturate(abs(beyond) / RADIUS);
    var merged = Curtain(0.0, 0.0);
    for (var sheet = 0u; sheet < SHEETS; sheet++) {
        let radius = first + side * RADIUS * SHEET_SPACING * f32(sheet);
        let chord = chord_of(origin, direction, radius);
        let along = chord.x + side * chord.y;
        let p = origin + direction * along;
        if p.y < CURTAIN_TOP_M && along < limit {
            // A sheet fades as the eye nears it or sees it edge on, so that it never shows as flat.
            let fading = ramp_over(FADE_M, min(along, chord.y * RADIUS / radius));
            let opacity = sheet_opacity(p, radius) * fading * strength;
            let share = opacity * (1.0 - merged.opacity);
            merged = Curtain(merged.opacity + share, merged.along + along * share);
        }
    }
    return Curtain(merged.opacity, merged.along / max(merged.opacity, 1e-6));
}

fn curtain_light(p: vec3f, sunlit: f32) -> vec3f {
    const SUN_ALBEDO = 0.035;
    const AMBIENT_ALBEDO = 0.55;
    const LAMP_ALBEDO = 0.06;
    let lamps = storm.orb_light * lamp_falloff(storm.orb - p, ORB_SIZE_M)
        + storm.flash_light * lamp_falloff(storm.flash - p, FLASH_SIZE_M);
    // The shelf cloud shades its own rain, which the storm's shadow leaves out.
    let sunlight = frame.sunlight * sunlit * f32(length(p.xz) < OUTER_FACE_M.x);
    return eye_light() * AMBIENT_ALBEDO + lamps * LAMP_ALBEDO + sunlight * SUN_ALBEDO;
}
