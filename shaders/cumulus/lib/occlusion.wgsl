// Thick cumulus stands for a surface to a storm, which is laid over it.

#import lib/frame

override STORM_BEHIND_CUMULUS: bool;

// Kilometres to it times its opacity, and that opacity.
var cumulus_depth: texture_2d<f32>;

// The kilometres to a surface, or to cumulus of this opacity in front of it.
fn stopped_by_cumulus(uv: vec2f, kilometres: f32, opacity: f32) -> f32 {
    if !STORM_BEHIND_CUMULUS {
        return kilometres;
    }
    let depth = textureSampleLevel(cumulus_depth, clamped, uv, 0.0);
    return select(kilometres, min(kilometres, depth.x / max(depth.y, 1e-3)), depth.y > opacity);
}
