// The marched cumulus, at a view's own resolution.

#import cumulus/lib/occlusion
#import lib/sky
#import volumetrics/lib/composite

override MARCHES_CUMULUS: bool;

var cumulus_far: texture_2d<f32>;
var cumulus_near: texture_2d<f32>;
var cumulus_between: texture_2d<f32>;

// Its premultiplied light and its transmittance, in front of a surface this far away.
fn cumulus_before(uv: vec2f, kilometres: f32) -> vec4f {
    if !MARCHES_CUMULUS || sky.shows_clouds == 0u {
        return NO_CLOUD;
    }
    return cloud_before(cumulus_far, cumulus_near, cumulus_between, uv, kilometres);
}
