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

fn sheet_opacity(p: vec3f, radius: f32) -> f32 {
    let level = p.xz + vec2f(-p.z, p.x) * (p.y * SLANT * clamp(storm.curl, -1.0, 1.0) / radius);
    let shower = textureSampleLevel(storm_detail, tiled, vec3f(level.x, radius, level.y) / 4300.0, 0.0).a;
    let streaks = textureSampleLevel(storm_detail, tiled, vec3f(level.x, p.y * 0.07, level.y) / 1000.0 + vec3f(0.0, storm.rise, 0.0), 0.0).g;
    let present = ramp(260.0, 0.0, p.y) * ramp(storm.ground - 1.0, storm.ground * 0.85, p.y);
    return ramp(0.42, 0.72, shower + (streaks - 0.5) * 0.3) * present * 0.8;
}

// The sheets that a ray crosses before `limit`, merged into one.
fn curtain_along(origin: vec3f, direction: vec3f, limit: f32) -> Curtain {
    let level_squared = max(dot(direction.xz, direction.xz), 1e-6);
    let closest = -dot(origin.xz, direction.xz) / level_squared;
    let miss = origin.xz + direction.xz * closest;
    var merged = Curtain(0.0, 0.0);
    for (var sheet = 0u; sheet < SHEETS; sheet++) {
        let radius = RADIUS * (1.08 + 0.3 * f32(sheet));
        let half_chord = sqrt(max(radius * radius - dot(miss, miss), 0.0) / level_squared);
        let along = closest + half_chord;
        let p = origin + direction * along;
        if p.y < 260.0 && along < limit {
            // A sheet fades as the eye nears it or sees it edge on, so that it never shows as flat.
            let opacity = sheet_opacity(p, radius) * ramp(0.0, 700.0, min(along, half_chord)) * saturate(storm.extinction * 40.0);
            let share = opacity * (1.0 - merged.opacity);
            merged = Curtain(merged.opacity + share, merged.along + along * share);
        }
    }
    return Curtain(merged.opacity, merged.along / max(merged.opacity, 1e-6));
}

fn curtain_light(p: vec3f) -> vec3f {
    let lamps = storm.orb_light * lamp_falloff(storm.orb - p, 150.0) + storm.flash_light * lamp_falloff(storm.flash - p, 500.0);
    return eye_light() * 0.55 + lamps * 0.06;
}
