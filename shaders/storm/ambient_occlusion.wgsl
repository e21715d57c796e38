// Bakes the storm's ambient occlusion, by tracing cones through the distance field.
// Red: how much sky a point sees. Green: how open it is to all sides. Blue: how much of the orb.

#import storm/lib/cloud
#import storm/lib/slab

const CONES = 7u;
const CONE_STEPS = 4u;
const GOLDEN_ANGLE = 2.39996323; // radians

const FIRST_STEP_M = 110.0;
const WIDEST_CONE_M = 380.0;

// The share of a cone that is clear, out to `reach`.
fn cone_trace(start: vec3f, direction: vec3f, reach: f32, spread: f32, steps: u32) -> f32 {
    let growth = pow(reach / FIRST_STEP_M, 1.0 / f32(steps - 1u));
    var along = FIRST_STEP_M;
    var clear = 1.0;
    for (var i = 0u; i < steps; i++) {
        clear = min(
            clear, 0.5 + shape_distance(start + direction * along) / min(along * spread * 2.0, WIDEST_CONE_M),
        );
        along *= growth;
    }
    return saturate(clear);
}

fn sky_visibility(p: vec3f) -> f32 {
    const SKY_REACH_M = 2600.0;
    const SKY_CONE_TANGENT = 0.45;
    var sum = 0.0;
    for (var i = 0u; i < CONES; i++) {
        let sine = sqrt((f32(i) + 0.5) / f32(CONES));
        let around = cos_sin(f32(i) * GOLDEN_ANGLE) * sine;
        sum += cone_trace(
            p, vec3f(around.x, sqrt(1.0 - sine * sine), around.y), SKY_REACH_M, SKY_CONE_TANGENT, CONE_STEPS,
        );
    }
    return sum / f32(CONES);
}

// Compares the field with the distance along the normal (Evans 2006).
fn sdf_ambient_occlusion(p: vec3f, normal: vec3f) -> f32 {
    const AO_REACH_M = 1000.0;
    var sum = 0.0;
    for (var along = FIRST_STEP_M; along < AO_REACH_M; along *= 2.0) {
        sum += saturate(shape_distance(p + normal * along) / along);
    }
    return sum / 4.0;
}

// The gradient, from the four corners of a tetrahedron.
fn normal_at(p: vec3f) -> vec3f {
    const REACH = vec2f(50.0, -50.0);
    return normalize(
        REACH.xyy * shape_distance(p + REACH.xyy) + REACH.yyx * shape_distance(p + REACH.yyx)
            + REACH.yxy * shape_distance(p + REACH.yxy) + REACH.xxx * shape_distance(p + REACH.xxx) + UP * 200.0,
    );
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const INSET_M = 5.0;
    const STANDOFF_M = 25.0;
    const LEAST_ORB_RANGE_M = 120.0;
    const ORB_REACH_SHARE = 0.7;
    const ORB_CONE_TANGENT = 0.3;
    let voxel = voxel_of(id);
    let centre = voxel_position(voxel);
    let distance = shape_distance(centre);
    var seen = vec3f(f32(distance > 0.0));
    if distance > INSET_M - NEAR_REACH && distance < 1.2 * NEAR_REACH {
        // Voxels near the surface take its light, so that filtering across it darkens nothing.
        let normal = normal_at(centre);
        let p = centre + normal * max(STANDOFF_M - distance, 0.0);
        let to_orb = storm.orb - p;
        let orb_range = max(length(to_orb), LEAST_ORB_RANGE_M);
        seen = vec3f(
            sky_visibility(p),
            sdf_ambient_occlusion(p, normal),
            cone_trace(p, to_orb / orb_range, orb_range * ORB_REACH_SHARE, ORB_CONE_TANGENT, 7u),
        );
    }
    textureStore(result, voxel, vec4f(seen, 0.0));
}
