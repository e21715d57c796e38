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

const CURTAIN_TOP_M = 260.0;

fn sheet_opacity(p: vec3f, radius: f32) -> f32 {
    const SHOWER_TILE_M = 4300.0;
    const STREAK_SQUASH = 0.07;
    const STREAK_TILE_M = 1000.0;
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

// The sheets that a ray crosses before `limit`, merged into one.
fn curtain_along(origin: vec3f, direction: vec3f, limit: f32) -> Curtain {
    const FIRST_SHEET = 1.08;
    const SHEET_SPACING = 0.3; // in the eye's radii
    const FADE_M = vec2f(0.0, 700.0);
    const OPAQUE_PATH_M = 40.0;
    let level_squared = max(dot(direction.xz, direction.xz), 1e-6);
    let closest = -dot(origin.xz, direction.xz) / level_squared;
    let miss = origin.xz + direction.xz * closest;
    var merged = Curtain(0.0, 0.0);
    for (var sheet = 0u; sheet < SHEETS; sheet++) {
        let radius = RADIUS * (FIRST_SHEET + SHEET_SPACING * f32(sheet));
        let half_chord = sqrt(max(radius * radius - dot(miss, miss), 0.0) / level_squared);
        let along = closest + half_chord;
        let p = origin + direction * along;
        if p.y < CURTAIN_TOP_M && along < limit {
            // A sheet fades as the eye nears it or sees it edge on, so that it never shows as flat.
            let opacity = sheet_opacity(p, radius) * ramp_over(FADE_M, min(along, half_chord))
                * saturate(storm.extinction * OPAQUE_PATH_M);
            let share = opacity * (1.0 - merged.opacity);
            merged = Curtain(merged.opacity + share, merged.along + along * share);
        }
    }
    return Curtain(merged.opacity, merged.along / max(merged.opacity, 1e-6));
}

fn curtain_light(p: vec3f) -> vec3f {
    const AMBIENT_ALBEDO = 0.55;
    const LAMP_ALBEDO = 0.06;
    let lamps = storm.orb_light * lamp_falloff(storm.orb - p, ORB_SIZE_M)
        + storm.flash_light * lamp_falloff(storm.flash - p, FLASH_SIZE_M);
    return eye_light() * AMBIENT_ALBEDO + lamps * LAMP_ALBEDO;
}
