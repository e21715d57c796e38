// The sky and storm as seen from the ground, in stereographic projection.

#import lib/frame

var environment: texture_2d<f32>;

// The light from a direction, blurred over about `spread` radians. Below the horizon it is the horizon's.
fn environment_light(ray: vec3f, spread: f32) -> vec3f {
    const SIDES_PER_RAD = 0.4;
    const MARGIN_TEXELS = 1.5;
    let side = f32(textureDimensions(environment).x);
    let lod = brilinear_lod(log2(max(spread * side * SIDES_PER_RAD, 1.0)));
    let point = ray.xz / (1.0 + abs(ray.y));
    let inside = point * min(1.0, (1.0 - MARGIN_TEXELS / side) / max(length(point), 1e-4));
    return textureSampleLevel(environment, clamped, inside * 0.5 + 0.5, lod).rgb;
}
