// Reads the disturbance texture.

#import lib/frame
#import water/lib/settings

// Slope along x and z, foam, and height.
var wakes: texture_2d<f32>;

fn wake_at(position: vec3f) -> vec4f {
    const EDGE_FADE = vec2f(0.5, 0.48);
    const LEAST = vec4f(-0.8, -0.8, 0.0, -2.0);
    const MOST = vec4f(0.8, 0.8, 1.2, 2.0);
    if water.wakes == 0u {
        return vec4f(0.0);
    }
    let clip = water.wake_clip_from_relative * vec4f(position - water.wake_eye, 1.0);
    let uv = uv_of_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
    let texel = textureSampleLevel(wakes, clamped, uv, 0.0)
        * ramp_over(EDGE_FADE, max(abs(uv.x - 0.5), abs(uv.y - 0.5)));
    // However many wakes cross, water can only be so steep.
    return clamp(texel, LEAST, MOST);
}
