// Bakes the light that turns with the storm, by tracing cones through the distance field.
// Red: how much sky a point sees. Green: how open it is to all sides. Blue: how much of the orb.

#import storm/lib/cloud
#import storm/lib/slab

const CONES = 7u;
const CONE_STEPS = 4u;
const GOLDEN_ANGLE = 2.39996323;

// The share of a cone that is clear, out to `reach`.
fn clearance(start: vec3f, direction: vec3f, reach: f32, spread: f32, steps: u32) -> f32 {
    let growth = pow(reach / 110.0, 1.0 / f32(steps - 1u));
    var along = 110.0;
    var clear = 1.0;
    for (var i = 0u; i < steps; i++) {
        clear = min(clear, 0.5 + baked_distance(start + direction * along) / min(along * spread * 2.0, 2.0 * NEAR_REACH));
        along *= growth;
    }
    return saturate(clear);
}

fn sky_seen(p: vec3f) -> f32 {
    var sum = 0.0;
    for (var i = 0u; i < CONES; i++) {
        let sine = sqrt((f32(i) + 0.5) / f32(CONES));
        let around = cos_sin(f32(i) * GOLDEN_ANGLE) * sine;
        sum += clearance(p, vec3f(around.x, sqrt(1.0 - sine * sine), around.y), 2600.0, 0.45, CONE_STEPS);
    }
    return sum / f32(CONES);
}

fn room(p: vec3f, normal: vec3f) -> f32 {
    var sum = 0.0;
    for (var along = 110.0; along < 1000.0; along *= 2.0) {
        sum += saturate(baked_distance(p + normal * along) / along);
    }
    return sum / 4.0;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let voxel = voxel_of(id);
    let centre = voxel_position(voxel);
    let form = baked_shape(centre);
    let distance = form.w;
    var seen = vec3f(f32(distance > 0.0));
    if distance > 5.0 - NEAR_REACH && distance < 2.0 * NEAR_REACH {
        // Voxels near the surface take its light, so that filtering across it darkens nothing.
        let normal = normalize(form.xyz + UP * 0.02);
        let p = centre + normal * (25.0 - min(distance, 25.0));
        let to_orb = storm.orb - p;
        let orb_range = max(length(to_orb), 120.0);
        seen = vec3f(sky_seen(p), room(p, normal), clearance(p, to_orb / orb_range, orb_range * 0.7, 0.3, 7u));
    }
    textureStore(result, voxel, vec4f(seen, 0.0));
}
