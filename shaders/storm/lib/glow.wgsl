// What the orb and the bolts share: they are quads that add light to any kind of view.

#import lib/frame

// The view before the storm was drawn on it.
var light: texture_2d<f32>;

// Like `clip_of`, but with no near plane on the water, and for the environment view too.
fn glow_clip(position: vec3f) -> vec4f {
    let offset = position - view.eye;
    if view.kind == ENVIRONMENT_VIEW {
        let ray = normalize(offset);
        return vec4f(vec2f(ray.x, -ray.z) / max(1.0 + ray.y, 0.2), 0.5, 1.0);
    }
    let clip = clip_of(position);
    return vec4f(clip.xy, 0.05, clip.w);
}

// Whether a point this far along a pixel's ray is in the open air, in front of the surface there.
fn is_in_sight(pixel: vec2f, metres: f32) -> bool {
    return metres < textureLoad(light, vec2i(pixel), 0).a * M_PER_KM && metres > ray_start(ray_at(pixel / view.size));
}
