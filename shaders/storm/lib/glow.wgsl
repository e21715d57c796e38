// What the orb and the bolts share: they are quads that add light to any kind of view.

#import cumulus/lib/occlusion

// The view before its air was laid over it. Its distance is 0 where there is sky.
var lit: texture_2d<f32>;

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
    let surface = textureLoad(lit, texel_within(pixel, textureDimensions(lit)), 0).a;
    let kilometres = stopped_by_cumulus(pixel / view.size, select(surface, SKY_KM, surface == 0.0), 0.5);
    return metres < kilometres * M_PER_KM && metres > ray_start(ray_at(pixel / view.size));
}
